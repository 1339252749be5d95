"""A fitted learner of rows, with what it needs to answer for rows and for scenarios."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.batches import Rows
from leakcast.data.inputs import Value, inputs_for, si_unit, values_of, with_keys
from leakcast.errors import InputError
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.surrogate import learned
from leakcast.surrogate.coverage import NO_EFFECT, same
from leakcast.surrogate.regressor import Regressor
from leakcast.surrogate.table.field import Prediction
from leakcast.surrogate.table.learning import DURATION, Learning, learning_of
from leakcast.surrogate.table.network import SURVEYED_ROWS

KEPT_ROWS = 2000


@dataclass(frozen=True, eq=False)
class LearnedTable:
    regressor: Regressor
    learning: Learning
    typical: Floats  # the features of some training rows, in random order, for explanations

    @classmethod
    def parts(cls, regressor: Regressor, rows: Rows) -> tuple[Regressor, Learning, Floats]:
        """The first three fields, for a regressor that has learned from the rows."""
        survey = next(rows.batches(SURVEYED_ROWS))
        # Efraimidis and Spirakis's weighted draw, which undoes an adaptive sample's bias.
        keys = np.random.default_rng(0).exponential(size=len(survey.weights)) / survey.weights
        return regressor, learning_of(rows, survey), survey.features[keys.argsort()[:KEPT_ROWS]]

    @property
    def name(self) -> str:
        return self.regressor.name

    def predict(self, features: Floats) -> Floats:
        """(n, targets), with no check of the features' ranges."""
        values = self.regressor.values(features)
        return values.clip(0, 1) if self.learning.features.places else values

    def objection(self, scenario: Scenario) -> str | None:
        times, duration = self.learning.times, scenario.run.duration
        assert self.learning.scenario is not None  # or its card would say that it has no zones
        if scenario.soil is not None:
            return "[soil] makes this a buried leak, and the model cannot check for a blowout"
        if gas_properties(scenario).limits is None:
            return "the gas does not burn, and the model's zones are flammable ones"
        if not times and scenario.is_timed:
            return "this is a timed run, and the model learned steady ones"
        if times and not times[0] <= (duration or math.inf) <= times[-1]:
            return f"the model learned runs whose {DURATION} is {times[0]:g} to {times[-1]:g} s"
        return self._overridden(scenario, self.learning.scenario)

    def inputs_of(self, scenario: Scenario) -> dict[str, Value]:
        """The parts of the site that never varied are one input, as there may be thousands."""
        values = {k: v for k, v in values_of(scenario).items() if not k.startswith(NO_EFFECT)}
        own = self.learning.features.inputs
        fixed = [key for key in values if key.startswith("site.") and key not in own]
        site = hashlib.sha256(repr([values.pop(key) for key in fixed]).encode()).hexdigest()
        if DURATION not in own:  # a shorter run is then the start of a longer one
            values.pop(DURATION, None)
        return values | {"site": f"layout {site[:12]}"}

    def prediction(self, scenario: Scenario) -> learned.Prediction:
        inputs, limits = self._own_inputs(scenario), gas_properties(scenario).limits
        assert limits is not None

        def network_at(points: Floats, time: float) -> Floats:
            places = dict(zip("xyz", points.T, strict=True)) | {"time": time}
            return self.regressor.values(self.learning.features.encoded(inputs | places))[:, 0]

        times = [math.inf]
        if self.learning.times:
            end = scenario.run.duration or self.learning.times[-1]
            times = sorted({0.0, end, *(time for time in self.learning.times if time < end)})
        axes = [np.array(axis) for axis in self.learning.axes]
        return Prediction(network_at, axes, times, scenario.site.prisms, limits.lfl / 2)

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        tensors = self.regressor.tensors() | {"typical": self.typical}
        return tensors, self.learning.model_dump(mode="json")

    @classmethod
    def restored(
        cls, regressor: Regressor, tensors: Mapping[str, np.ndarray], details: Mapping[str, Any]
    ) -> Self:
        regressor.restore(tensors)
        return cls(regressor, Learning.model_validate(details), tensors["typical"])

    def _own_inputs(self, scenario: Scenario) -> dict[str, Value]:
        return inputs_for(scenario, dict.fromkeys(self.learning.features.inputs, ""))

    def _overridden(self, scenario: Scenario, tables: dict[str, Any]) -> str | None:
        """The network sees only its own inputs. All else must follow from them as in training."""
        typed = {
            key: value if isinstance(value, str) else f"{value!r} {si_unit(key)}"
            for key, value in self._own_inputs(scenario).items()
        }
        own = {name: scenario.source[name] for name in ("site",) if name in scenario.source}
        own["run"] = tables.get("run", {}) | {
            "duration": scenario.source.get("run", {}).get("duration")
        }
        try:
            learned = {name: table for name, table in tables.items() if name != "site"}
            expected = self.inputs_of(Scenario.model_validate(with_keys(learned | own, typed)))
        except InputError:
            return f"the model needs {', '.join(typed)}, each as its cases gave it"
        given = self.inputs_of(scenario)
        for key in sorted({*given, *expected}):
            if not same(given.get(key), expected.get(key)):
                return f"{key} is not what it was in the model's scenarios"
        return None
