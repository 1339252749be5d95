"""Everything that a user can choose about one training."""

from dataclasses import dataclass, fields
from typing import Any

from leakcast.data.batches import is_by_row
from leakcast.data.sampling import Sampling, check_seed
from leakcast.errors import InputError, naming
from leakcast.scenario.values import choice
from leakcast.surrogate.learners import LEARNERS, ROW_LEARNERS
from leakcast.surrogate.regressor import Regressor

EFFORTS = ("steps", "epochs")


@dataclass(frozen=True)
class Recipe:
    """What is None follows from the data, or is the learner's own."""

    learner: str | None = None
    sampling: Sampling | None = None
    targets: tuple[str, ...] = ()
    split: str = "scenario"
    held_out: float | None = None
    steps: int | None = None
    epochs: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        for name in EFFORTS:
            if (count := getattr(self, name)) is not None and count < 1:
                raise InputError(f"{name}: {count} is too few. Give 1 or more, or leave it out.")
        check_seed(self.seed or 0)
        with naming("learner"):
            object.__setattr__(self, "learner", self.learner and choice(self.learner, LEARNERS))
        object.__setattr__(self, "split", "row" if is_by_row(self.split) else "scenario")

    @property
    def by_row(self) -> bool:
        return self.split == "row"

    def check_efforts(self, learner: str) -> None:
        for name in EFFORTS:
            if getattr(self, name) and name not in settings_of(learner):
                raise InputError(f"{name}: the learner {learner!r} has none. Leave it out.")

    def regressor(self, learner: str) -> Regressor:
        chosen: dict[str, Any] = {name: getattr(self, name) for name in settings_of(learner)}
        return ROW_LEARNERS[learner](**{k: v for k, v in chosen.items() if v is not None})


def settings_of(learner: str) -> list[str]:
    if learner not in ROW_LEARNERS:
        return ["steps", "seed"]
    return [setting.name for setting in fields(ROW_LEARNERS[learner])]
