"""What a network says about one scenario, as a `Field`; and its upper bound, as another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.field import Lattice
from leakcast.field.protocol import as_points
from leakcast.numerics.grid import trapezoid_widths
from leakcast.surrogate.jet.leak_frame import VIRTUAL_ORIGIN, LeakFrame, Polar
from leakcast.surrogate.jet.network import FLOOR, Network, floored
from leakcast.surrogate.learned import BEYOND

FARTHEST = 6.0  # in the leak's lengths
FADED = 0.4  # of half the LFL
POINTS_AT_ONCE = 20_000

# The lattice follows the jet's course. Across it, nodes are in half widths from the axis.
_RADII = 0.06 * np.sinh(np.linspace(0.1, math.asinh(FARTHEST / 0.06), 80, dtype=np.float32))
_ACROSS = 0.8 * np.sinh(np.linspace(-2.7, 2.7, 25, dtype=np.float32))


class Reading(NamedTuple):
    """log(mole fraction + FLOOR), and the scale of its error."""

    floored: Floats
    doubt: Floats

    def raised(self, margin: float) -> Floats:
        """The mole fraction, with a margin of so many doubts."""
        return np.clip(np.exp(np.minimum(self.floored + margin * self.doubt, 1)) - FLOOR, 0, 1)


class Nodes(NamedTuple):
    """A lattice, indexed [along, across, up]."""

    points: Floats
    volumes: Floats
    reading: Reading


@dataclass(frozen=True, eq=False)
class Prediction:
    """The work that a field and its bound share."""

    network: Network
    leak: LeakFrame

    def field(self, margin: float = 0.0) -> "LearnedField":
        """A margin counts in doubts."""
        return LearnedField(self, margin)

    def margins(self, points: Floats, level: float) -> Floats:
        reading = self.at(points)
        return (math.log(level + FLOOR) - reading.floored) / reading.doubt

    def objection(self, margin: float) -> str | None:
        values, aloft = self.nodes.reading.raised(margin), self.nodes.points[:, :, 0, 2] > 0
        rim = values[-1], values[:, 0], values[:, -1], values[:, :, -1], values[:, :, 0][aloft]
        return None if all((side < self.leak.levels[-1]).all() for side in rim) else BEYOND

    def at(self, points: Floats) -> Reading:
        """NaN below the ground and beyond the lattice's last radius."""
        parts, farthest = [], _RADII[len(self.nodes.points) - 1]
        for part in np.array_split(points, 1 + len(points) // POINTS_AT_ONCE):
            polar = self.leak.to_polar(part)
            reading = self._read(polar)
            parts.append(
                np.where((polar.radius <= farthest) & (polar.height >= 0), reading, np.nan)
            )
        return Reading(*np.hstack(parts))

    @cached_property
    def nodes(self) -> Nodes:
        """Out to where the gas has faded: farther on, the solver gave nothing to learn from."""
        radius = _RADII[:, None, None]
        course = self.network.course(self.leak.conditions, radius)
        angle = np.clip(course.angle + course.half_angle * _ACROSS[:, None], -np.pi, np.pi)
        height = np.maximum(np.maximum(course.height, 0) + course.half_depth * _ACROSS, 0)
        polar = Polar(radius, angle, height)
        reading = self._read(polar)
        sizes = radius * math.prod(map(trapezoid_widths, polar, range(3)))
        peaks = reading.raised(0).max(axis=(1, 2))
        rich = peaks >= FADED * self.leak.levels[-1]
        # Another solver's gas may begin at a stand-in source, some way from the hole.
        begun = np.logical_or.accumulate(
            (peaks >= self.leak.levels[1]) & (_RADII > 2 * VIRTUAL_ORIGIN)
        )
        faded = np.append(~rich & begun, True)
        kept = slice(faded.argmax() + 1)
        points, volumes = self.leak.to_site(polar), sizes * self.leak.length_m**3
        return Nodes(points[kept], volumes[kept], Reading(*(part[kept] for part in reading)))

    def _read(self, at: Polar) -> Reading:
        estimate = self.network.estimate(self.leak.conditions, at)
        return Reading(floored(estimate.corrected), self.network.doubt(estimate))


@dataclass(frozen=True, eq=False)
class LearnedField:
    """A steady field: the best estimate, or with a calibrated `margin` its upper bound."""

    prediction: Prediction
    margin: float = 0.0

    @property
    def times(self) -> Sequence[float]:
        return (math.inf,)

    def mole_fraction(self, points: ArrayLike, time: float | None = None) -> Floats:
        at = as_points(points)
        return self.prediction.at(at).raised(self.margin).astype(float) if len(at) else np.empty(0)

    def history(self, points: ArrayLike) -> Floats:
        return self.mole_fraction(points)[None]

    def lattices(self, time: float | None = None) -> Sequence[Lattice]:
        points, volumes, reading = self.prediction.nodes
        return [Lattice(points, volumes, reading.raised(self.margin))]
