"""Lay lattices over a predicted cloud, along its rays and just as far as it reaches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from leakcast.arrays import Bools, Floats
from leakcast.field import Lattice
from leakcast.numerics.grid import trapezoid_widths
from leakcast.scenario.soil import SURFACE_DEPTH_M
from leakcast.surrogate.soil.network import SKIN_M, Cloud, Network, Ray, fraction_of, ray_of

FADED = 0.7  # of the leanest level; a lattice ends where the gas has fallen to this
# Where the cloud's ends are looked for, in its own lengths.
_DISTANCES = np.geomspace(0.03, 40, 18, dtype=np.float32)
_COMPASS = np.radians([-90, 0, 90], dtype=np.float32)


class Fineness(NamedTuple):
    turns: int  # a multiple of 4, so that rays lie along the pipe and across it
    layers: int
    rings: int


FINE, ROUGH = Fineness(48, 36, 48), Fineness(8, 12, 20)


class Survey(NamedTuple):
    """`clouds` has a row for each time. A `margin` counts in doubts."""

    network: Network
    clouds: Cloud
    margin: float
    leanest: float
    in_soil: Callable[[Floats], Bools]

    def lattices(self, fineness: Fineness) -> list[Lattice]:
        """Indexed [ring, turn, layer]. Arrays here have a first axis for the time too."""
        turns = np.linspace(-np.pi, np.pi, fineness.turns + 1, dtype=np.float32)
        north = np.sin(turns) if self.clouds.north.any() else np.abs(np.sin(turns))
        distinct, image = np.unique(np.arcsin(north.round(5)), return_inverse=True)
        heights = self._heights(fineness.layers)
        rays = self._rays(distinct, heights)
        rings = np.linspace(0, 1, fineness.rings, dtype=np.float32) ** 0.8
        radii = rings[:, None, None] * self._outermost(rays)
        fractions = fraction_of(self._logits(rays, radii))[:, :, image]
        radii, lengths = radii[:, :, image], self.clouds.lengths[:, None, None, None]
        points = np.empty((*fractions.shape, 3))
        for axis, along in enumerate((np.cos(turns), np.sin(turns))):
            centre = self.clouds.hole[0, axis]
            points[..., axis] = centre + radii * along[:, None] * lengths[..., axis]
        points[..., 2] = heights[:, None, None]
        areas = radii * trapezoid_widths(radii, 1) * trapezoid_widths(turns, 0)[:, None]
        volumes = (
            areas * lengths[..., 0] * lengths[..., 1] * trapezoid_widths(points[:, :1, :1, :, 2], 3)
        )
        is_open = self.in_soil(points.reshape(-1, 3)).reshape(fractions.shape)
        parts = points, volumes * is_open, np.where(is_open, fractions, np.nan)
        return [Lattice(*each, self.leanest / 25) for each in zip(*parts, strict=True)]

    def _heights(self, layers: int) -> Floats:
        """Even through the gas, with layers at the hole and just under the ground too."""
        hole, length = self.clouds.hole[:, 2:], self.clouds.lengths[:, 2:]
        tried = np.minimum(hole + length * np.append(-_DISTANCES[::-1], _DISTANCES), 0)
        peaks = self._logits(self._rays(_COMPASS, tried), _DISTANCES[:4:3, None, None]).max((1, 2))
        surplus, middle = peaks - self._faded, len(_DISTANCES)
        low = _last_crossing(tried[:, :middle][:, ::-1], surplus[:, :middle][:, ::-1])
        high = _last_crossing(tried[:, middle:], surplus[:, middle:])
        even = low[:, None] + (high - low)[:, None] * np.linspace(-0.05, 1.05, layers)
        fixed = np.broadcast_to([-SURFACE_DEPTH_M, -SKIN_M, 0], (len(hole), 3))
        return np.sort(np.hstack([np.minimum(even, -2 * SKIN_M), hole, fixed], dtype=np.float32))

    def _outermost(self, rays: Ray) -> Floats:
        """For each time and turn, a little past the last gas at any height."""
        peaks = self._logits(rays, _DISTANCES[:, None, None]).max(axis=3).swapaxes(1, 2)
        logarithms = np.broadcast_to(np.log(_DISTANCES), peaks.shape)
        return 1.1 * np.exp(_last_crossing(logarithms, peaks - self._faded))[:, None, :, None]

    def _rays(self, turns: Floats, heights: Floats) -> Ray:
        clouds = Cloud(*(part[:, None, None, None] for part in self.clouds))
        east, north = np.cos(turns)[:, None], np.sin(turns)[:, None]
        return ray_of(self.network, clouds, east, north, heights[:, None, None])

    def _logits(self, rays: Ray, radii: Floats) -> Floats:
        return np.asarray(rays.logit(radii) + np.float32(self.margin) * rays.doubt)

    @property
    def _faded(self) -> float:
        return float(np.log(FADED * self.leanest))


def _last_crossing(at: Floats, surplus: Floats) -> Floats:
    """Along the last axis, where a surplus last falls below 0; or the nearer end."""
    count = surplus.shape[-1]
    last = (
        np.where(surplus >= 0, np.arange(count), 0).max(axis=-1, keepdims=True).clip(0, count - 2)
    )
    (start, end), (a, b) = (
        [np.take_along_axis(values, last + step, -1)[..., 0] for step in (0, 1)]
        for values in (at, surplus)
    )
    share = np.where(b >= 0, 1, a.clip(0) / np.maximum(a - b, 1e-9))
    return np.asarray(start + share * (end - start), np.float32)
