"""What a learner of rows says about one scenario, as a `Field`; and its upper bound, as another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from leakcast.arrays import Floats
from leakcast.field import Lattice
from leakcast.field.protocol import as_points, check_within
from leakcast.geometry import Prism, inside_solid
from leakcast.numerics.grid import trapezoid_widths
from leakcast.numerics.interpolation import corners
from leakcast.surrogate.learned import BEYOND
from leakcast.surrogate.table.network import FAINT

LEAST_DOUBT = 0.1


@dataclass(frozen=True, eq=False)
class Prediction:
    """Values are asinh(x / FAINT), and a margin counts in doubts."""

    network_at: Callable[[Floats, float], Floats]  # mole fractions, at points and a time
    axes: Sequence[Floats]  # of a lattice that spans the training rows
    times: Sequence[float]
    obstacles: Sequence[Prism]
    leanest: float
    _on_nodes: dict[float, Floats] = field(default_factory=dict)

    def field(self, margin: float = 0.0) -> "LearnedField":
        return LearnedField(self, margin)

    def margins(self, points: Floats, level: float) -> Floats:
        # The solver's cloud touches walls, and a point there may fall on either side of one.
        wanted, begun = np.arcsinh(level / FAINT), filter(None, self.times)
        each = [(wanted - self.at(points, t, solids=False)) / self.doubt(points, t) for t in begun]
        return np.asarray(np.min(each, axis=0))

    def objection(self, margin: float) -> str | None:
        for time in self.times:
            x = self.field(margin).lattices(time)[0].mole_fraction
            rim = x[0], x[-1], x[:, 0], x[:, -1], x[:, :, -1], x[:, :, 0] * (self.axes[2][0] > 0)
            if any((side >= self.leanest).any() for side in rim):
                return BEYOND
        return None

    def at(self, points: Floats, time: float, solids: bool = True) -> Floats:
        """asinh(x / FAINT); NaN in solids and beyond the lattice."""
        unknown = np.any((points < self._bounds[0]) | (points > self._bounds[1]), axis=1)
        if solids:
            unknown |= inside_solid(self.obstacles, points)
        values = np.arcsinh(self.network_at(points, time) / FAINT) if time else -np.inf
        return np.where(unknown, np.nan, values)

    def on_nodes(self, time: float) -> Floats:
        if time not in self._on_nodes:
            values = self.at(self.nodes.reshape(-1, 3), time)
            self._on_nodes[time] = values.reshape(self.nodes.shape[:3])
        return self._on_nodes[time]

    def doubt_on_nodes(self, time: float) -> Floats:
        """A steep edge that is slightly misplaced is a large error, so doubt follows the slope."""
        values = np.nan_to_num(self.on_nodes(time), neginf=0)
        return np.asarray(LEAST_DOUBT + ndimage.maximum_filter(values, 3, mode="nearest") - values)

    def doubt(self, points: Floats, time: float) -> Floats:
        index, weight = corners(self.axes, points)
        return np.asarray(np.sum(self.doubt_on_nodes(time).ravel()[index] * weight, axis=0))

    @cached_property
    def nodes(self) -> Floats:
        return np.stack(np.meshgrid(*self.axes, indexing="ij"), axis=-1)

    @cached_property
    def volumes(self) -> Floats:
        widths = np.einsum("i,j,k", *(trapezoid_widths(axis, 0) for axis in self.axes))
        return np.where(np.isnan(self.on_nodes(self.times[-1])), 0, widths)

    @cached_property
    def _bounds(self) -> Floats:
        return np.array([[axis[0] for axis in self.axes], [axis[-1] for axis in self.axes]])


@dataclass(frozen=True, eq=False)
class LearnedField:
    prediction: Prediction
    margin: float

    @property
    def times(self) -> Sequence[float]:
        return self.prediction.times

    def mole_fraction(self, points: ArrayLike, time: float | None = None) -> Floats:
        at, when = as_points(points), self._when(time)
        extra = self.margin and self.margin * self.prediction.doubt(at, when)
        return _fractions(self.prediction.at(at, when) + extra)

    def history(self, points: ArrayLike) -> Floats:
        return np.array([self.mole_fraction(points, time) for time in self.times])

    def lattices(self, time: float | None = None) -> Sequence[Lattice]:
        when = self._when(time)
        extra = self.margin and self.margin * self.prediction.doubt_on_nodes(when)
        values = _fractions(self.prediction.on_nodes(when) + extra)
        return [Lattice(self.prediction.nodes, self.prediction.volumes, values)]

    def _when(self, time: float | None) -> float:
        """Nothing was learned before the first time after 0, so the gas then stands in."""
        if time is None or len(self.times) == 1:
            return self.times[-1]
        check_within(time, self.times)
        return time and max(time, self.times[1])


def _fractions(values: Floats) -> Floats:
    return np.asarray(np.clip(FAINT * np.sinh(np.minimum(values, 10)), 0, 1), float)
