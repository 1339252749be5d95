"""The jet learner keeps no rows, so its scenarios are drawn from what its card covers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from scipy.stats import qmc

from leakcast.arrays import Floats
from leakcast.data.features import Features
from leakcast.data.inputs import Value, si_unit
from leakcast.errors import InputError
from leakcast.scenario import Scenario
from leakcast.surrogate.coverage import WIND_ANGLE, Coverage
from leakcast.surrogate.explanation.spaces import with_values
from leakcast.surrogate.jet.inputs import inputs_of

RATE, BLEND = "leak.rate", "gas.composition"  # the rate follows from the hole and the pressure
NOT_GIVEN = "not given"
TRIES = 4  # for each scenario that is wanted
_EASTWARD = {"leak": [{"position": [0, 0, 1], "bearing": 90}]}


@dataclass(frozen=True, eq=False)
class JetSpace:
    coverage: Coverage

    @cached_property
    def features(self) -> Features:
        inputs: dict[str, list[str] | None] = dict.fromkeys(self.coverage.ranges)
        for name, levels in self.coverage.levels.items():
            if len(levels) > 1:
                is_number = all(isinstance(level, float) for level in levels)
                inputs[name] = None if is_number else list(map(_text, levels))
        inputs.pop(RATE, None)
        return Features(inputs=inputs, places=())

    @property
    def units(self) -> Mapping[str, str]:
        return {name: si_unit(name) for name in self.features.inputs} | {WIND_ANGLE: "deg"}

    def inputs(self, scenario: Scenario) -> dict[str, Value]:
        known, own = inputs_of(scenario), self.features.inputs
        return {name: _text(known.get(name)) if own[name] else known[name] for name in own}

    def scenario(self, inputs: Mapping[str, Value]) -> Scenario:
        levels = self.coverage.levels
        values: dict[str, Any] = {name: first for name, (first, *_) in levels.items()}
        for name, value in inputs.items():
            texts = self.features.inputs[name]
            values[name] = levels[name][texts.index(str(value))] if texts else value
        values.pop(RATE, None)
        values["weather.wind_from"] = (270.0 - values.pop(WIND_ANGLE)) % 360
        parts = (part.rpartition(" ") for part in values[BLEND].split(", "))
        values[BLEND] = {name: float(share) for name, _, share in parts}
        return with_values(_EASTWARD, values)

    def drawn(self, count: int, seed: int) -> Floats:
        names = list(self.features.inputs)
        shares = qmc.Sobol(len(names), seed=seed).random_base2((TRIES * count).bit_length()).T
        columns = {name: self._along(name, part) for name, part in zip(names, shares, strict=True)}
        cases = (
            dict(zip(names, case, strict=True)) for case in zip(*columns.values(), strict=True)
        )
        covered = islice(filter(self._is_covered, cases), count)
        return np.array([self.features.encoded(case)[0] for case in covered])

    def _is_covered(self, inputs: Mapping[str, Value]) -> bool:
        """A hole and a pressure that are each in range may give a rate that is not."""
        try:
            return not self.coverage.objection(inputs_of(self.scenario(inputs)))
        except InputError:
            return False

    def _along(self, name: str, shares: Floats) -> list[Any]:
        """A range that spans a decade goes by its logarithm."""
        if not (spans := self.coverage.spans(name)):
            levels = self.features.inputs[name] or self.coverage.levels[name]
            return [levels[int(share * len(levels))] for share in shares]
        which, within = np.divmod(shares * len(spans), 1)
        low, high = np.array(spans)[which.astype(int)].T
        is_wide = 0 < 10 * spans[0][0] <= spans[-1][1]
        values = low * (high / low) ** within if is_wide else low + (high - low) * within
        return list(map(float, values))


def _text(level: Value | None) -> str:
    return NOT_GIVEN if level is None else str(level)
