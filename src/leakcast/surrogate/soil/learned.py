"""A fitted soil learner, as the rest of the package sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from leakcast.data.inputs import Value, values_of
from leakcast.scenario import Scenario
from leakcast.surrogate.regressor import Regressor
from leakcast.surrogate.soil.columns import Columns
from leakcast.surrogate.soil.flows import Flows
from leakcast.surrogate.soil.inputs import inputs_of, unlearnable
from leakcast.surrogate.soil.prediction import Prediction
from leakcast.surrogate.soil.regressor import SoilRegressor
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.surrogate.table.learning import Learning


@dataclass(frozen=True, eq=False)
class LearnedSoil(LearnedTable):
    flows: Flows | None = None  # only if it answers for whole scenarios

    def objection(self, scenario: Scenario) -> str | None:
        if reason := unlearnable(scenario):
            return f"{reason}, which the model did not learn"
        assert self.learning.scenario is not None
        own, rows = self._own_inputs(scenario), self.learning.rows
        ranges = {name: ends for name, ends in rows.ranges.items() if name in own}
        outside = rows.model_copy(update={"ranges": ranges}).objection(own)
        return outside or self._overridden(scenario, self.learning.scenario)

    def inputs_of(self, scenario: Scenario) -> dict[str, Value]:
        """The duration is one even if it was fixed, as the bound is calibrated at a run's end."""
        return inputs_of(scenario)

    def prediction(self, scenario: Scenario) -> Prediction:
        assert isinstance(self.regressor, SoilRegressor) and self.flows is not None
        x, y, _ = self.regressor.columns_.usual.leaks[0].position
        box = np.array([(axis[0], axis[-1]) for axis in self.learning.axes]).T - (x, y, 0)
        return Prediction(self.regressor, self.flows, scenario, self._own_inputs(scenario), box)

    def _own_inputs(self, scenario: Scenario) -> dict[str, Value]:
        values = values_of(scenario) | inputs_of(scenario)
        return {k: values.get(k, values.get(f"{k}.x", "")) for k in self.learning.features.inputs}

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        tensors, details = super().stored()
        return tensors | (self.flows.tensors() if self.flows else {}), details

    @classmethod
    def restored(
        cls, regressor: Regressor, tensors: Mapping[str, np.ndarray], details: Mapping[str, Any]
    ) -> Self:
        assert isinstance(regressor, SoilRegressor)
        learning = Learning.model_validate(details)
        regressor.columns_ = Columns(learning.features, Scenario.model_validate(learning.scenario))
        regressor.restore(tensors)
        flows = Flows.restored(tensors) if "flow_margins" in tensors else None
        return cls(regressor, learning, tensors["typical"], flows)
