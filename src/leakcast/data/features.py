"""Turn named inputs into a learner's numbers, and scale them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.data.case import Header, Record
from leakcast.errors import InputError


class Features(Record):
    """Each input in order, with its levels if it is text; then the places."""

    inputs: dict[str, list[str] | None]
    places: tuple[str, ...]

    @classmethod
    def of(cls, headers: Sequence[Header], places: tuple[str, ...]) -> "Features":
        inputs: dict[str, list[str] | None] = {}
        for name in dict.fromkeys(name for header in headers for name in header.inputs):
            if lacking := next((h for h in headers if name not in h.inputs), None):
                raise InputError(f"case {lacking.name}: has no {name}, which other cases have.")
            values = [header.inputs[name] for header in headers]
            is_text = any(isinstance(value, str) for value in values)
            inputs[name] = sorted(set(map(str, values))) if is_text else None
        return cls(inputs=inputs, places=places)

    @property
    def names(self) -> list[str]:
        """Of the columns. Text is one-hot, with a column such as "leak.shape=circle" per level."""
        spread = (
            [f"{n}={v}" for v in levels] if levels else [n] for n, levels in self.inputs.items()
        )
        return [*(name for group in spread for name in group), *self.places]

    def encoded(self, columns: Mapping[str, ArrayLike]) -> Floats:
        """(n, features) from arrays by name, or single values that all rows share."""
        parts: list[Any] = []
        for name, levels in (self.inputs | dict.fromkeys(self.places)).items():
            values = np.atleast_1d(columns[name])
            parts += [values.astype(str) == level for level in levels] if levels else [values]
        return np.stack(np.broadcast_arrays(*parts), axis=-1, dtype=np.float32)


class Scaler(NamedTuple):
    """(asinh((x − centre) / knee) − mean) / scale, for each column.

    That is a z-score where the knee is large, and the z-score of a logarithm where it is small.
    """

    centre: Floats
    knee: Floats
    mean: Floats
    scale: Floats

    @classmethod
    def fitted(cls, training: Floats, bends: Mapping[int, tuple[float, float]] = {}) -> "Scaler":
        """A positive column that spans a decade goes by its logarithm, and the others are straight.

        `bends` gives some columns a centre and a knee of their own.
        """
        low, high = training.min(axis=0), training.max(axis=0)
        is_wide = (low > 0) & (high > 10 * low)
        centre = np.where(is_wide, 0, (low + high) / 2)
        knee = np.where(is_wide, low / 2, np.where(high > low, 100 * (high - low), 1))
        for column, bend in bends.items():
            centre[column], knee[column] = bend
        bent = np.arcsinh((training - centre) / knee)
        scale = np.where(high > low, bent.std(axis=0, dtype=float), 1)
        parts = centre, knee, bent.mean(axis=0, dtype=float), scale
        return cls(*(part.astype(np.float32) for part in parts))

    @classmethod
    def straight(cls, training: Floats) -> "Scaler":
        """A z-score for every column."""
        ranges = enumerate(zip(training.mean(axis=0), np.ptp(training, axis=0), strict=True))
        return cls.fitted(training, {n: (mean, 100 * span or 1) for n, (mean, span) in ranges})

    def scaled(self, values: Any) -> Any:
        """This and `restored` take any library's arrays."""
        xp, ratio = values.__array_namespace__(), (values - self.centre) * (1 / self.knee)
        # The libraries' own asinh takes as long as a small network does.
        bent = xp.sign(ratio) * xp.log(xp.abs(ratio) + xp.sqrt(ratio * ratio + 1))
        return (bent - self.mean) * (1 / self.scale)

    def restored(self, scaled: Any) -> Any:
        xp = scaled.__array_namespace__()
        return xp.sinh(scaled * self.scale + self.mean) * self.knee + self.centre
