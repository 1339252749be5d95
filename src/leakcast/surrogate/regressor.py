"""What every learner of rows has in common: scikit-learn's `fit` and `predict`, and streams."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.data.array_rows import ArrayRows, as_columns
from leakcast.data.batches import Batch, Rows
from leakcast.errors import InputError, suggestion
from leakcast.surrogate.checkpoint import Checkpoint

Stream = Rows | ArrayRows


@dataclass(frozen=True, eq=False)
class Fitting:
    """What surrounds a fit. The `watched` rows give its learning curve, and never steer it."""

    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    on_share: Callable[[float], None] = lambda _: None
    watched: Batch | None = None

    def error(self, predict: Callable[[Floats], Floats]) -> float:
        """The RMSE in the first target, or NaN if nothing is watched."""
        if self.watched is None:
            return np.nan
        features, targets, weights, _ = self.watched
        errors = predict(features)[:, 0] - targets[:, 0].astype(float)
        return float(np.sqrt(np.average(errors**2, weights=weights)))


@dataclass(eq=False)
class Regressor(ABC):
    """Its fields are its settings. What it learns ends in an underscore, as in scikit-learn."""

    name: ClassVar[str]

    def fit(
        self,
        X: ArrayLike | Rows | Iterable[tuple[ArrayLike, ...]],
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """From arrays; or with no `y`, from a data set's rows or any stream of (X, y) batches."""
        given: Any = X
        if y is not None:
            given = ArrayRows.of(given, y, sample_weight)
        elif not isinstance(given, Rows):
            given = ArrayRows.spooled(given)
        self.learn(given, Fitting())
        self.n_features_in_ = next(given.batches(1)).features.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Of shape (n,) for one target, and otherwise (n, targets)."""
        if not hasattr(self, "n_features_in_"):
            raise InputError(f"{self.name}: has not been fitted. Call fit first.")
        features = as_columns(X, "X")
        if features.shape[1] != self.n_features_in_:
            raise InputError(f"X: has {features.shape[1]} columns. Give {self.n_features_in_}.")
        values = self.values(features)
        return values[:, 0] if values.shape[1] == 1 else values

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R², as a mean over the targets."""
        truth = as_columns(y, "y").astype(float)
        errors = self.predict(X).reshape(truth.shape) - truth
        return float(np.mean(1 - np.mean(errors**2, axis=0) / truth.var(axis=0)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return asdict(self)

    def set_params(self, **settings: Any) -> Self:
        known = [setting.name for setting in fields(self)]
        for name, value in settings.items():
            if name not in known:
                raise InputError(
                    f"{name}: is not a setting of {self.name}. {suggestion(name, known)}"
                )
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    @abstractmethod
    def learn(self, rows: Stream, fitting: Fitting) -> None:
        """It also sets `curve_`."""
        self.curve_: dict[float, float] = {}  # the watched error after so many passes over the rows

    @abstractmethod
    def values(self, features: Floats) -> Floats:
        """(n, targets), with no checks."""

    @abstractmethod
    def tensors(self) -> dict[str, np.ndarray]:
        """All that it has learned."""

    @abstractmethod
    def restore(self, tensors: Mapping[str, np.ndarray]) -> None: ...
