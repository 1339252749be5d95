"""A caller's own arrays or batches, served as a data set's `Rows` are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats, Indices
from leakcast.data.batches import Batch, rebatched, scratch_file
from leakcast.errors import InputError


@dataclass(frozen=True, eq=False)
class ArrayRows:
    is_field: ClassVar[bool] = False
    inputs: ClassVar[Floats] = np.empty((1, 0), np.float32)  # one case, with nothing to pack
    _rows: Floats  # features, targets and a weight
    _features: int
    _kept: Indices

    @classmethod
    def of(cls, features: ArrayLike, targets: ArrayLike, weights: ArrayLike | None = None) -> Self:
        rows, width = _joined(features, targets, weights)
        return cls(rows, width, np.arange(len(rows)))

    @classmethod
    def spooled(cls, batches: Iterable[Any]) -> Self:
        """They go to a scratch file, so they may be larger than the memory and come only once."""
        shapes, total = set(), 0
        with scratch_file() as file:
            for batch in batches:
                if not isinstance(batch, tuple) or len(batch) < 2:
                    raise InputError("y: is missing. Give X and y, or a stream of (X, y) tuples.")
                rows, width = _joined(*batch[:3])
                shapes.add((width, rows.shape[1]))
                total += file.write(rows.tobytes()) // rows[0].nbytes
            if len(shapes) != 1:
                raise InputError("X: give one or more batches, all with the same columns.")
            file.flush()
            ((width, columns),) = shapes
            return cls(np.memmap(file, "f4", "r", shape=(total, columns)), width, np.arange(total))

    def __len__(self) -> int:
        return len(self._kept)

    @property
    def is_weighted(self) -> bool:
        return bool((self._rows[:, -1] != 1).any())

    def split(self, by: str, test: float, seed: int = 0) -> tuple[Self, Self]:
        """Always by row, as there are no scenarios."""
        order, cut = np.random.default_rng(seed).permutation(self._kept), round(test * len(self))
        return replace(self, _kept=order[cut:]), replace(self, _kept=order[:cut])

    def batches(self, size: int = 1024, seed: int = 0) -> Iterator[Batch]:
        order = np.random.default_rng(seed).permutation(self._kept)
        for start in range(0, len(order), size):
            rows, width = self._rows[order[start : start + size]], self._features
            yield Batch(rows[:, :width], rows[:, width:-1], rows[:, -1], np.zeros(len(rows), int))

    def packed(self, size: int, seed: int = 0, endless: bool = False) -> Iterator[Batch]:
        seeds = count(seed) if endless else [seed]
        return rebatched((part for each in seeds for part in self.batches(size, each)), size)


def as_columns(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"{name}: is not a table of numbers. Make any text one-hot.") from None
    if array.ndim not in (1, 2) or not array.size or not np.isfinite(array).all():
        raise InputError(f"{name}: must be rows of finite numbers, with at least one row.")
    return array.reshape(len(array), -1)


def _joined(
    features: ArrayLike, targets: ArrayLike, weights: ArrayLike | None = None
) -> tuple[Floats, int]:
    parts = [as_columns(features, "X"), as_columns(targets, "y")]
    parts.append(as_columns(np.ones(len(parts[0])) if weights is None else weights, "weights"))
    if len({len(part) for part in parts}) > 1:
        raise InputError(f"y: it and any weights must have {len(parts[0])} rows, as X has.")
    return np.hstack(parts), parts[0].shape[1]
