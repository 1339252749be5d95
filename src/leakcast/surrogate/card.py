"""What a model's file says about it, beside its weights."""

from typing import Annotated, Literal

from pydantic import Field

from leakcast.data.case import Record
from leakcast.surrogate.coverage import Coverage

LEAST_CALIBRATION = 19  # the largest of 19 scores exceeds a new one 95% of the time


class Bound(Record):
    margin: Annotated[float, Field(ge=0)]  # in the learner's own measure, above the best estimate
    confidence: float  # the share of new scenarios whose zones it holds, on average


class Spread(Record):
    """One figure over the test scenarios."""

    least: float
    median: float
    most: float
    median_absolute: float


class RowScores(Record):
    """Over the test rows. The last two are None if the target never varies there."""

    rows: int
    mae: float
    rmse: float
    r2: float | None
    explained_variance: float | None

    @property
    def mse(self) -> float:
        return self.rmse**2


class Counts(Record):
    """Scenarios by purpose. Those that did not settle are among them; those that failed are not."""

    training: int
    calibration: int
    test: int
    unsettled: int
    failed: int


class Card(Record):
    learner: str
    solver: str
    solver_version: int | None  # None for imported results
    coverage: Coverage
    split: Literal["scenario", "row"]
    scenarios: Counts
    has_zones: bool  # whether it answers for scenarios, and not only for rows
    bound: Bound | None = None
    scores: dict[str, Spread] = Field(default_factory=dict)
    tests_inside_bound: int | None = None
    row_scores: dict[str, RowScores] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def source_in_words(self) -> tuple[str, ...]:
        imported = f"The model learned from imported results ({self.solver}), not from our solver."
        return (imported,) if self.solver_version is None else ()

    @property
    def bound_in_words(self) -> str:
        """What the bound means, or why there is none."""
        if self.bound:
            return (
                "The upper bound is calibrated to hold the solver's zones in "
                f"{self.bound.confidence:.0%} of scenarios. It does not cover the solver's "
                "own error."
            )
        cause = (
            f"it had fewer than {LEAST_CALIBRATION} scenarios to calibrate on"
            if self.scenarios.calibration < LEAST_CALIBRATION
            else "its calibration scenarios have clouds beyond the network's reach"
        )
        return f"This model has no upper bound, because {cause}. The cloud may reach farther."
