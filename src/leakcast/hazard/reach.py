"""How far a cloud reaches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.field import Field, Lattice
from leakcast.geometry import bearing_of


@dataclass(frozen=True)
class Reach:
    """The farthest point at a level, measured horizontally from the nearest leak."""

    distance_m: float = 0.0
    bearing_deg: float | None = None  # None when the gas never reaches the level
    time_s: float | None = None


def reaches(field: Field, levels: Sequence[float], leaks: ArrayLike) -> list[Reach]:
    """For each mole fraction, the farthest reach at any height and over the whole run."""
    best = [Reach() for _ in levels]
    for time in reversed(field.times):  # most clouds grow, so most earlier times can be passed over
        lattices = field.lattices(time)
        for n, level in enumerate(levels):
            parts = [lattice.around(level) for lattice in lattices]
            if not best[n].distance_m or _farthest_m(parts, leaks) >= best[n].distance_m:
                now = reach(parts, level, leaks, time)
                best[n] = now if 0 < now.distance_m >= best[n].distance_m else best[n]
    return best


def _farthest_m(lattices: Iterable[Lattice], leaks: ArrayLike) -> float:
    """Of any point from the first leak, which no reach can exceed."""
    x, y, _ = np.atleast_2d(leaks)[0]
    squares = ((p.points[..., 0] - x) ** 2 + (p.points[..., 1] - y) ** 2 for p in lattices)
    return math.sqrt(max((square.max(initial=0) for square in squares), default=0))


def reach(lattices: Iterable[Lattice], level: float, leaks: ArrayLike, time_s: float) -> Reach:
    """The reach at one time."""
    points = span(lattices, level)
    if not len(points):
        return Reach()
    offsets = from_nearest(leaks, points)
    distances = np.hypot(offsets[:, 0], offsets[:, 1])
    farthest = distances.argmax()
    return Reach(float(distances[farthest]), bearing_of(*offsets[farthest, :2]), time_s)


def from_nearest(leaks: ArrayLike, points: Floats) -> Floats:
    """The vector to each of (n, 3) points from the leak that is nearest to it on the plan."""
    offsets = points[:, None] - np.atleast_2d(leaks)
    if offsets.shape[1] == 1:
        return np.asarray(offsets[:, 0])
    nearest = np.hypot(offsets[..., 0], offsets[..., 1]).argmin(axis=1)
    return np.asarray(offsets[np.arange(len(points)), nearest])


def span(lattices: Iterable[Lattice], level: float) -> Floats:
    """Points (n, 3) that span the cloud at or above a level, up to the walls that it touches."""
    found: list[Floats] = [np.empty((0, 3))]
    for lattice in (whole.around(level) for whole in lattices):
        found.append(lattice.outline(level))
        solid = np.isnan(lattice.mole_fraction)
        if len(found[-1]) and solid.any():
            # A wall is half way from a point in the cloud to a solid one: where +1 to -1 crosses 0.
            sign = np.where(solid, -1, np.where(lattice.mole_fraction >= level, 1, np.nan))
            found.append(replace(lattice, mole_fraction=sign, faint=None).outline(0))
    return np.concatenate(found)
