"""Find a buried leak's quantities among a row's features, or among what its campaign held fixed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from leakcast.data.features import Features
from leakcast.data.inputs import Value, values_of
from leakcast.scenario import Scenario
from leakcast.soil.gases import Gases
from leakcast.surrogate.perceptron import Array

# The closed form or the frame accounts for these, so the networks are not shown them as they are.
ACCOUNTED = ("leak.", "pipe.", "run.", "soil.porosity", "soil.particle_size", "soil.water_sat")


@dataclass(frozen=True, eq=False)
class Columns:
    features: Features
    usual: Scenario  # any one case

    @cached_property
    def gases(self) -> Gases:
        return Gases.of(self.usual.gas, self.usual.ambient)

    @cached_property
    def others(self) -> list[int]:
        """The columns that the networks see directly."""
        inputs = self._names[: len(self._names) - len(self.features.places)]
        return [n for n, name in enumerate(inputs) if not name.startswith(ACCOUNTED)]

    def number(self, rows: Array, key: str) -> Array:
        """A key with no column of its own may share one with the other axes."""
        for name in (key, key.rpartition(".")[0]):
            if name in self._names:
                return rows[:, self._names.index(name)]
        return 0 * rows[:, 0] + float(self._fixed[key])

    def chosen(self, rows: Array, key: str, worths: Mapping[str, Any]) -> Array:
        """What the level of a text key is worth."""
        levels, zeros = self.features.inputs.get(key), 0 * rows[:, 0]
        if not levels:
            return zeros + float(worths[str(self._fixed[key])])
        columns = (rows[:, self._names.index(f"{key}={level}")] for level in levels)
        return sum((float(worths[v]) * c for v, c in zip(levels, columns, strict=True)), zeros)

    @cached_property
    def _names(self) -> list[str]:
        return self.features.names

    @cached_property
    def _fixed(self) -> dict[str, Value]:
        return values_of(self.usual)
