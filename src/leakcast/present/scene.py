"""All that a figure or an export needs to know about a result."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from leakcast.arrays import Floats
from leakcast.field import Field
from leakcast.geometry import Prism
from leakcast.hazard import Cloud, Level, Reach, from_nearest
from leakcast.hazard.underground import Spread
from leakcast.present import wording
from leakcast.release import Outflow, outflow
from leakcast.scenario import Scenario
from leakcast.simulation import Seepage

TRACER_LEVEL = Level("5 vol%", 0.05)  # shown for an inert gas when no threshold was asked for


@dataclass(frozen=True, eq=False)
class Scene:
    scenario: Scenario
    field: Field
    bound: Field | None
    source: str
    converged: bool
    mass_flow_kg_s: float
    limits: tuple[Level, ...]  # UFL, LFL and half LFL; none for an inert gas
    thresholds: tuple[Level, ...]
    reaches: Mapping[str, Reach]  # by the name of each limit and threshold
    cloud_limit_m: float | None
    fire_radius_m: float | None
    probes: Floats  # (n, 3)
    place_names: tuple[str, ...] = ()  # of the last of the probes
    notes: tuple[str, ...] = ()

    @property
    def warnings(self) -> list[str]:
        """What qualifies the headline itself, the gravest first."""
        applies = {
            wording.UNSETTLED: not self.converged or wording.UNSETTLED in self.notes,
            wording.NO_BOUND: not self.is_bounded,
            wording.BLOWOUT: wording.BLOWOUT in self.notes,
        }
        return [warning for warning in applies if applies[warning]]

    @property
    def is_bounded(self) -> bool:
        """False for a surrogate with no upper bound, whose headline is only an estimate."""
        return self.source != "surrogate" or self.bound is not None

    @property
    def levels(self) -> tuple[Level, ...]:
        """Every level to show; there is always one."""
        return self.limits + self.thresholds or (TRACER_LEVEL,)

    @cached_property
    def cloud(self) -> Cloud:
        return Cloud.of(self.field)

    @cached_property
    def bounding_cloud(self) -> Cloud | None:
        return None if self.bound is None or not self.limits else Cloud.of(self.bound)

    def bound_reach_m(self, level: float) -> float:
        assert self.bounding_cloud is not None
        return float(self.distances_m(self.bounding_cloud.span(level)).max(initial=0))

    def span(self, level: float) -> Floats:
        """Points (n, 3) that span the leaks, the cloud at a level and the upper bound."""
        spans = [self.leaks, self.cloud.span(level)]
        if self.bounding_cloud:
            spans.append(self.bounding_cloud.span(self.limits[-1].mole_fraction))
        return np.concatenate(spans)

    @property
    def leaks(self) -> Floats:
        return np.array([leak.position for leak in self.scenario.leaks], float)

    def distances_m(self, points: Floats) -> Floats:
        """On the plan, from the nearest leak to each of (n, 3) points."""
        return np.asarray(np.hypot(*from_nearest(self.leaks, points)[:, :2].T))

    @property
    def end_s(self) -> float:
        """Infinite for the steady state."""
        return self.field.times[-1]

    @cached_property
    def outflows(self) -> list[Outflow]:
        """Of each leak, into the open air."""
        return [outflow(self.scenario, leak) for leak in self.scenario.leaks]

    @cached_property
    def obstacles(self) -> list[Prism]:
        return self.scenario.site.prisms


@dataclass(frozen=True, eq=False)
class BuriedScene:
    soil: Scene
    seepage: Seepage
    spread: Spread
    surface_arrival_s: Mapping[str, float | None]  # by the name of each level
    jet: Scene | None  # the blowout
    above_ground: Scene | None = None  # the gas that seeps into the air

    @property
    def in_air(self) -> dict[str, Scene]:
        parts = {"above_ground": self.above_ground, "blowout": self.jet}
        return {medium: scene for medium, scene in parts.items() if scene}


@dataclass(frozen=True, eq=False)
class Findings:
    """A whole result: its own scene, what a buried leak adds, and its JSON `answer`."""

    scene: Scene
    buried: BuriedScene | None
    answer: Mapping[str, Any]

    @property
    def parts(self) -> dict[str, Scene]:
        """Each field that holds gas, by its medium. The result's own comes first."""
        return {"soil": self.scene, **self.buried.in_air} if self.buried else {"air": self.scene}

    @property
    def jet(self) -> Scene | None:
        return self.buried.jet if self.buried else None

    @property
    def made_by(self) -> str:
        return f"leakcast {version('leakcast')}, {wording.SOURCES[self.scene.source]}"
