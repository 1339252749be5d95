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
from leakcast.surrogate.table.learning import DURATION, Learning


@dataclass(frozen=True, eq=False)
class LearnedSoil(LearnedTable):
    flows: Flows | None = None  # only if it answers for whole scenarios

    def objection(self, scenario: Scenario) -> str | None:
        first, *_, last = self.learning.times * 2
        if reason := unlearnable(scenario):
            return f"{reason}, which the model did not learn"
        is_varied = DURATION in self.learning.features.inputs  # and so checked as any input is
        if not is_varied and not first <= (scenario.run.duration or 0) <= last:
            return f"the model learned runs whose {DURATION} is {first:g} to {last:g} s"
        return None

    def inputs_of(self, scenario: Scenario) -> dict[str, Value]:
        inputs = inputs_of(scenario)
        if DURATION not in self.learning.features.inputs:
            del inputs[DURATION]
        return inputs

    def prediction(self, scenario: Scenario) -> Prediction:
        assert isinstance(self.regressor, SoilRegressor) and self.flows is not None
        values = values_of(scenario) | inputs_of(scenario)
        own = {k: values.get(k, values.get(f"{k}.x", "")) for k in self.learning.features.inputs}
        return Prediction(self.regressor, self.flows, scenario, own)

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
