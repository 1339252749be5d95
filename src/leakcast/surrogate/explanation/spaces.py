"""The scenarios that a model learned, as rows of their inputs; and each such row as a scenario."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.features import Features
from leakcast.data.inputs import Value, inputs_for, si_unit, values_of, with_keys
from leakcast.scenario import Scenario
from leakcast.surrogate.coverage import NO_EFFECT, Coverage
from leakcast.surrogate.explanation.stand_in import scaler_for
from leakcast.surrogate.soil.inputs import inputs_of as buried_inputs
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.surrogate.table.learning import DURATION


class Space(Protocol):
    @property
    def features(self) -> Features:
        """The inputs that varied, with no places."""

    @property
    def units(self) -> Mapping[str, str]: ...

    def inputs(self, scenario: Scenario) -> dict[str, Value]: ...

    def scenario(self, inputs: Mapping[str, Value]) -> Scenario:
        """Raises InputError if no scenario can have these inputs together."""

    def drawn(self, count: int, seed: int) -> Floats:
        """At most so many rows. The first few are spread over the space as all of them are."""


@dataclass(frozen=True, eq=False)
class TrainingSpace:
    """Of a learner of rows, whose inputs are keys of a scenario."""

    learned: LearnedTable
    asked: Scenario | None = None  # gives the site, and the duration if that never varied

    @cached_property
    def features(self) -> Features:
        return Features(inputs=self.learned.learning.features.inputs, places=())

    @property
    def units(self) -> Mapping[str, str]:
        return self.learned.learning.units

    def inputs(self, scenario: Scenario) -> dict[str, Value]:
        own, known = inputs_for(scenario, dict.fromkeys(self.features.inputs, "")), _all(scenario)
        return {key: known.get(key, known.get(f"{key}.x", value)) for key, value in own.items()}

    def scenario(self, inputs: Mapping[str, Value]) -> Scenario:
        tables = dict(self.learned.learning.scenario or {})
        if self.asked:
            duration = self.asked.source.get("run", {}).get("duration")
            tables["run"] = tables.get("run", {}) | {"duration": duration}
            tables["site"] = self.asked.source.get("site")
        return with_values(tables, inputs)

    def drawn(self, count: int, seed: int) -> Floats:
        cases = np.unique(self.learned.typical[:, : len(self.features.names)], axis=0)
        return _representative(np.random.default_rng(seed).permutation(cases), count)

    def objection(self, scenario: Scenario) -> str | None:
        """The rows show only the inputs that varied. All else must be as it was in training."""
        trained = with_values(self.learned.learning.scenario or {}, self.inputs(scenario))
        expected, given = _all(trained), _all(scenario)
        if self.learned.learning.features.places:  # a shorter run is the start of a longer one
            expected.pop(DURATION, None)
            given.pop(DURATION, None)
        return Coverage.of([expected]).objection(given)


def with_values(tables: Mapping[str, Any], values: Mapping[str, object]) -> Scenario:
    """The numbers are in SI."""
    typed = {
        key: f"{value!r} {si_unit(key)}".strip() if isinstance(value, float) else value
        for key, value in values.items()
    }
    return Scenario.model_validate(with_keys(tables, typed))


def _representative(rows: Floats, count: int) -> Floats:
    """Each next row brings the chosen ones' means and spreads nearest to those of all (herding)."""
    scaled = scaler_for(rows).scaled(rows)
    moments = np.hstack([scaled, scaled**2 / 2])
    moments -= moments.mean(axis=0)
    chosen = [0]
    while len(chosen) < min(count, len(rows)):
        misses = np.sum((moments + moments[chosen].sum(axis=0)) ** 2, axis=1)
        misses[chosen] = np.inf
        chosen.append(int(misses.argmin()))
    return rows[chosen]


def _all(scenario: Scenario) -> dict[str, Value]:
    """Everything that could change the field."""
    if scenario.is_buried:
        return buried_inputs(scenario)
    return {key: v for key, v in values_of(scenario).items() if not key.startswith(NO_EFFECT)}
