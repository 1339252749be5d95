"""What every solver and surrogate returns, and all that hazards and figures need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.errors import InputError

# The values at some fixed points, for a time.
Sampler = Callable[[float | None], Floats]


@dataclass(frozen=True, eq=False)
class Lattice:
    """A block of points in which index neighbours are neighbours in space."""

    points: Floats  # (a, b, c, 3), site coordinates in metres
    volumes: Floats  # (a, b, c), the open m³ that each point stands for
    mole_fraction: Floats  # (a, b, c), NaN inside solids
    faint: float | None = None  # if given, log(x + faint) is linear between points, and not x

    def excess(self, values: Floats, level: float) -> Floats:
        """How far values are above a level, on the scale that is linear between points."""
        if self.faint:
            return np.asarray(np.log((values + self.faint) / (level + self.faint)))
        return values - level

    def around(self, level: float) -> "Lattice":
        """The least part that holds every point at or above a level, and their neighbours."""
        inside = self.mole_fraction >= level
        plan = np.asarray(inside.any(axis=2))
        columns = _padded(plan.any(axis=1)), _padded(plan.any(axis=0))
        crop = (*columns, _padded(inside[columns].any(axis=(0, 1))))
        return Lattice(self.points[crop], self.volumes[crop], self.mole_fraction[crop], self.faint)

    def outline(self, level: float) -> Floats:
        """Points (n, 3) that span the cloud at or above a level.

        They are the lattice points inside it, and the places between neighbours where
        interpolation crosses the level.
        """
        part = self.around(level)
        points, excess = part.points, self.excess(part.mole_fraction, level)
        found = [points[part.mole_fraction >= level]]
        for axis in range(3):
            at, value = np.moveaxis(points, axis, 0), np.moveaxis(excess, axis, 0)
            crossed = np.nonzero(value[:-1] * value[1:] < 0)
            a, b = value[:-1][crossed], value[1:][crossed]
            start, end = at[:-1][crossed], at[1:][crossed]
            found.append(start + (a / (a - b))[:, None] * (end - start))
        return np.concatenate(found)


def _padded(wanted: ArrayLike) -> slice:
    where = np.flatnonzero(wanted)
    return slice(max(where[0] - 1, 0), where[-1] + 2) if len(where) else slice(0)


class Field(Protocol):
    """Mole fraction of the leaked gas. A `time` of None means the last time."""

    @property
    def times(self) -> Sequence[float]:
        """Seconds since the leak began, ascending. A steady field has one time: infinity."""

    def mole_fraction(self, points: ArrayLike, time: float | None = None) -> Floats:
        """Values at (n, 3) site coordinates; NaN inside solids."""

    def history(self, points: ArrayLike) -> Floats:
        """Values at each of `times`, shape (len(times), n)."""

    def lattices(self, time: float | None = None) -> Sequence[Lattice]:
        """Blocks that together cover the cloud, counting no volume twice."""


def as_points(points: ArrayLike) -> Floats:
    """Check that the points are an (n, 3) array of finite numbers."""
    try:
        array = np.atleast_2d(np.asarray(points, float))
    except (TypeError, ValueError):
        raise InputError("points: each needs three numbers: x, y and z in metres.") from None
    if array.size == 0:
        return np.empty((0, 3))
    if array.ndim != 2 or array.shape[1] != 3:
        raise InputError(f"points: the shape is {array.shape}; give (n, 3): x, y and z in metres.")
    if not np.isfinite(array).all():
        raise InputError("points: a coordinate is not a finite number. Give x, y and z in metres.")
    return array


def check_within(time: float, times: Sequence[float]) -> None:
    if not times[0] <= time <= times[-1]:
        raise InputError(
            f"time: {time:g} s is outside the run, {times[0]:g} to {times[-1]:g} s. "
            "Ask for a time within it, or lengthen run.duration."
        )
