"""What the soil networks say about one scenario, as a `Field`; and its upper bound, as another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Bools, Floats, Indices
from leakcast.data.inputs import Value
from leakcast.field import Lattice
from leakcast.field.protocol import as_points, check_within
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.simulation.in_soil import START_S
from leakcast.soil.setting import Setting
from leakcast.surrogate.learned import BEYOND
from leakcast.surrogate.soil import network as net
from leakcast.surrogate.soil.flows import Flows, Series
from leakcast.surrogate.soil.lattices import FINE, ROUGH, Fineness, Survey
from leakcast.surrogate.soil.prior import Leak, leak_of
from leakcast.surrogate.soil.regressor import SoilRegressor

TIME_RATIO = 1.35  # of each time to the one before
VALUES_AT_ONCE = 1 << 15
TURNS = 512  # the rays in half a circle that points are read from


@dataclass(frozen=True, eq=False)
class Prediction:
    """The work that a field and its bound share. A margin counts in doubts."""

    soil: SoilRegressor
    flows: Flows
    scenario: Scenario
    inputs: Mapping[str, Value]
    learned_box: Floats  # two corners of the training rows, with the hole at x = y = 0
    _fields: dict[float, "LearnedField"] = field(default_factory=dict)

    @cached_property
    def times(self) -> list[float]:
        end = self.scenario.run.duration or START_S
        steps = math.ceil(math.log(end / START_S, TIME_RATIO))
        return [0.0, *np.geomspace(START_S, end, steps + 1)[:-1].tolist(), end]

    def field(self, margin: float = 0.0) -> "LearnedField":
        return self._fields.setdefault(margin, LearnedField(self, margin))

    def margins(self, points: Floats, level: float) -> Floats:
        """At the end, whose bound is thus calibrated to hold the whole run."""
        logit, doubt = self.read(points, self.times[-1:])
        return np.asarray((math.log(level / (1 - level)) - logit[0]) / doubt[0])

    def objection(self, margin: float) -> str | None:
        if self.flows.could_go_either_way(uplift := self.series().uplift_ratios[-1]):
            return (
                f"the uplift ratio is about {uplift:.2f}, too near a blowout for a model to judge"
            )
        (lattice,) = self.field(margin).lattices()
        inside = lattice.mole_fraction >= self._leanest
        cloud = self.setting.frame.to_local(lattice.points[inside])
        is_past = (cloud < self.learned_box[0]).any() or (cloud > self.learned_box[1])[:, :2].any()
        return BEYOND if is_past or inside[-1].any() or inside[:, :, 0].any() else None

    def series(self, bounded: bool = False) -> Series:
        """At each of the `times`. The leak has its first rate from the start."""
        rate, *rest = self.flows.series(self.soil, self._leak(self.times[1:]), bounded)
        return Series(np.append(rate[0], rate), *(np.append(0, values) for values in rest))

    def clouds(self, times: Sequence[float]) -> net.Cloud:
        return net.cloud_of(self.soil.network_, self._leak(times))

    def read(self, points: Floats, times: Sequence[float]) -> Floats:
        """The logit and its doubt, of shape (2, times, points)."""
        clouds, found = self.clouds(times), np.empty((2, len(times), len(points)))
        local = self.setting.frame.to_local(points).astype(np.float32)
        span = max(VALUES_AT_ONCE // max(len(local), 1), 1)
        for start in range(0, len(local), VALUES_AT_ONCE):
            some = slice(start, start + VALUES_AT_ONCE)
            tips, ray_of = _shared_rays(local[some])
            for first in range(0, len(times), span):
                when = slice(first, first + span)
                cloud = net.Cloud(*(part[when, None] for part in clouds))
                _, rays = net.read(self.soil.network_, cloud, tips)
                plan = local[some, :2] / cloud.lengths[..., :2]
                own = net.Ray(*(part[:, ray_of] for part in rays))
                found[0, when, some] = own.logit(np.hypot(plan[..., 0], plan[..., 1]))
                found[1, when, some] = rays.doubt[:, ray_of]
        return found

    def lattices(self, times: Sequence[float], margin: float, fineness: Fineness) -> list[Lattice]:
        clouds, frame = self.clouds(times), self.setting.frame
        survey = Survey(self.soil.network_, clouds, margin, self._leanest, self.setting.in_soil)
        pores = self.setting.hole_ground.air_porosity
        return [
            replace(part, points=frame.to_site(part.points), volumes=pores * part.volumes)
            for part in survey.lattices(fineness)
        ]

    def in_soil(self, points: Floats) -> Bools:
        return self.setting.in_soil(self.setting.frame.to_local(points))

    @cached_property
    def setting(self) -> Setting:
        return Setting.of(self.scenario)

    @cached_property
    def _leanest(self) -> float:
        limits = gas_properties(self.scenario).limits
        assert limits is not None
        return limits.lfl / 2

    def _leak(self, times: Sequence[float]) -> Leak:
        """In a frame whose origin is over the hole, as site coordinates may be too large."""
        places = dict.fromkeys("xyz", 0.0) | {"time": times}
        columns = self.soil.columns_
        leak = leak_of(columns, columns.features.encoded({**self.inputs, **places}))
        return leak._replace(hole=leak.hole * np.array([0, 0, 1], np.float32))


@dataclass(frozen=True, eq=False)
class LearnedField:
    """The best estimate, or with a calibrated `margin` its upper bound. NaN where no soil is."""

    prediction: Prediction
    margin: float

    @property
    def times(self) -> Sequence[float]:
        return self.prediction.times

    def mole_fraction(self, points: ArrayLike, time: float | None = None) -> Floats:
        return np.asarray(self._values(as_points(points), [self._when(time)])[0])

    def history(self, points: ArrayLike) -> Floats:
        return self._values(as_points(points), self.times)

    def lattices(self, time: float | None = None) -> Sequence[Lattice]:
        when = self._when(time)
        if when == self.times[-1]:
            return self._last
        if when == 0:
            return [
                replace(part, mole_fraction=0 * part.mole_fraction) for part in self._earlier[:1]
            ]
        if when in self.times:
            return [self._earlier[self.times.index(when) - 1]]
        return self.prediction.lattices([max(when, START_S)], self.margin, FINE)

    @cached_property
    def _last(self) -> list[Lattice]:
        return self.prediction.lattices(self.times[-1:], self.margin, FINE)

    @cached_property
    def _earlier(self) -> list[Lattice]:
        return self.prediction.lattices(self.times[1:-1] or [START_S], self.margin, ROUGH)

    def _when(self, time: float | None) -> float:
        check_within(when := self.times[-1] if time is None else time, self.times)
        return when

    def _values(self, points: Floats, times: Sequence[float]) -> Floats:
        """Nothing was learned of the first second, so the gas at its end stands in."""
        logit, doubt = self.prediction.read(points, np.maximum(times, START_S).tolist())
        values = net.fraction_of(logit + self.margin * doubt) * (np.array(times) > 0)[:, None]
        return np.where(self.prediction.in_soil(points), values, np.nan)


def _shared_rays(points: Floats) -> tuple[Floats, Indices]:
    """A point on each of the rays that are needed, and which of them each point takes."""
    turns = np.round(np.arctan2(points[:, 1], abs(points[:, 0])) * TURNS / np.pi)
    pairs, index = np.unique(turns + 1j * points[:, 2], return_inverse=True)
    angles = pairs.real * np.pi / TURNS
    return np.column_stack([np.cos(angles), np.sin(angles), pairs.imag]).astype("f4"), index
