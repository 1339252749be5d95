"""What every learner gives, and all that calibration, scores and `predict` need of one."""

from typing import Any, Protocol

from leakcast.arrays import Floats
from leakcast.data.inputs import Value
from leakcast.field import Field
from leakcast.scenario import Scenario

BEYOND = "the cloud reaches beyond the region that the model learned"


class Prediction(Protocol):
    """What a learner says about one scenario."""

    def field(self, margin: float = 0.0) -> Field:
        """The best estimate, or with a calibrated margin its upper bound."""

    def margins(self, points: Floats, level: float) -> Floats:
        """The least margin at which the gas reaches a level at each point; NaN if none does."""

    def objection(self, margin: float) -> str | None:
        """Why it must not be used after all, such as a zone that its lattice cuts short."""


class Learned(Protocol):
    @property
    def name(self) -> str: ...

    def objection(self, scenario: Scenario) -> str | None:
        """Why it cannot describe a scenario, whatever its inputs' ranges."""

    def inputs_of(self, scenario: Scenario) -> dict[str, Value]:
        """Everything that must lie within what it was trained on."""

    def prediction(self, scenario: Scenario) -> Prediction: ...

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its arrays, and the rest as JSON can hold it."""
