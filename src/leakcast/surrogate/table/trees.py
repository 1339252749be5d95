"""XGBoost and LightGBM with their default settings, as the buried-pipeline paper uses them.

Each bins the rows as they stream past, so they are never held as floats. There is a booster for
each target, stored in its library's own format.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.batches import Batch
from leakcast.extras import extra
from leakcast.surrogate.regressor import Fitting, Regressor, Stream

ROUNDS = 100  # the default of both libraries' regressors
ROWS_AT_ONCE = 1 << 18
WATCHED_ROUNDS = (1, 2, 3, 5, 7, *range(10, ROUNDS + 1, 10))
BINNED_ROWS = 200_000  # LightGBM's default sample for the edges of its bins

OnRound = Callable[[int], None]


@dataclass(eq=False)
class Boosted(Regressor):
    seed: int = 0

    def learn(self, rows: Stream, fitting: Fitting) -> None:
        targets, self.boosters_ = next(rows.batches(1)).targets.shape[1], list[Any]()

        def on_round(done: int) -> None:
            fitting.on_share((len(self.boosters_) + done / ROUNDS) / targets)

        for target in range(targets):
            self.boosters_.append(self._boosted(rows, target, on_round))
        self.curve_ = {
            rounds: fitting.error(lambda x, n=rounds: self.values(x, n))  # type: ignore[misc]
            for rounds in WATCHED_ROUNDS
        }

    def values(self, features: Floats, rounds: int = ROUNDS) -> Floats:
        return np.column_stack([self._predicted(b, features, rounds) for b in self.boosters_])

    def tensors(self) -> dict[str, np.ndarray]:
        saved = (self._saved(booster) for booster in self.boosters_)
        return {f"booster.{n}": np.frombuffer(text, np.uint8) for n, text in enumerate(saved)}

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        count = sum(name.startswith("booster.") for name in tensors)
        self.boosters_ = [self._loaded(tensors[f"booster.{n}"].tobytes()) for n in range(count)]

    @abstractmethod
    def _boosted(self, rows: Stream, target: int, on_round: OnRound) -> Any: ...

    @abstractmethod
    def _predicted(self, booster: Any, features: Floats, rounds: int) -> Floats: ...

    @abstractmethod
    def _saved(self, booster: Any) -> bytes: ...

    @abstractmethod
    def _loaded(self, saved: bytes) -> Any: ...


class XGBoost(Boosted):
    name = "xgboost"

    def _boosted(self, rows: Stream, target: int, on_round: OnRound) -> Any:
        xgboost, is_weighted = extra("xgboost", "study"), rows.is_weighted

        class Batches(xgboost.DataIter):  # type: ignore[misc, name-defined]
            def reset(inner) -> None:
                inner.parts = rows.batches(ROWS_AT_ONCE, self.seed)

            def next(inner, take: Callable[..., None]) -> bool:
                if part := next(inner.parts, None):
                    weights = part.weights if is_weighted else None
                    take(data=part.features, label=part.targets[:, target], weight=weights)
                return part is not None

        (batches := Batches()).reset()
        binned = xgboost.QuantileDMatrix(batches)
        booster = xgboost.Booster({"seed": self.seed}, [binned])
        for done in range(ROUNDS):
            booster.update(binned, done)
            on_round(done + 1)
        return self._loaded(self._saved(booster))  # which frees its caches

    def _predicted(self, booster: Any, features: Floats, rounds: int) -> Floats:
        return np.asarray(booster.inplace_predict(features, iteration_range=(0, rounds)))

    def _saved(self, booster: Any) -> bytes:
        return bytes(booster.save_raw("ubj"))

    def _loaded(self, saved: bytes) -> Any:
        return extra("xgboost", "study").Booster(model_file=bytearray(saved))


class LightGBM(Boosted):
    name = "lightgbm"

    def _boosted(self, rows: Stream, target: int, on_round: OnRound) -> Any:
        lightgbm = extra("lightgbm", "study")
        # These two change how it stores the rows, and not its trees. Each saves a copy of them.
        settings: dict[str, Any] = {"force_col_wise": True, "is_enable_sparse": False}
        settings |= {"seed": self.seed, "verbosity": -1}
        survey = next(rows.batches(BINNED_ROWS, self.seed))
        bins = lightgbm.Dataset(survey.features.copy(), params=settings)
        features = _InOrder(rows.batches(_InOrder.batch_size, self.seed), target, len(rows))
        lightgbm.Sequence.register(_InOrder)
        binned = lightgbm.Dataset(features, reference=bins, params=settings)
        binned.set_label(features.labels).construct().set_label(features.labels)
        if rows.is_weighted:
            binned.set_weight(features.weights)
        del features
        told = [lambda seen: on_round(seen.iteration + 1)]
        return lightgbm.train(settings, binned, ROUNDS, callbacks=told)

    def _predicted(self, booster: Any, features: Floats, rounds: int) -> Floats:
        return np.asarray(booster.predict(features, num_iteration=rounds))

    def _saved(self, booster: Any) -> bytes:
        return str(booster.model_to_string()).encode()

    def _loaded(self, saved: bytes) -> Any:
        return extra("lightgbm", "study").Booster(model_str=saved.decode())


class _InOrder:
    """A LightGBM sequence. Given its bins, it asks for each slice once and in order."""

    batch_size = ROWS_AT_ONCE

    def __init__(self, batches: Iterator[Batch], target: int, length: int) -> None:
        self._batches, self._target, self._read = batches, target, 0
        self.labels, self.weights = np.zeros(length, "f4"), np.zeros(length, "f4")

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, wanted: slice) -> Floats:
        assert wanted.start == self._read
        features, targets, self.weights[wanted], _ = next(self._batches)
        self.labels[wanted], self._read = targets[:, self._target], wanted.stop
        return np.ascontiguousarray(features)
