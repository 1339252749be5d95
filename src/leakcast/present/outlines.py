"""Every zone of a result, as it is seen from above."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
import shapely

from leakcast.hazard import Cloud, Level
from leakcast.hazard.underground import surface_cloud
from leakcast.present.scene import Findings, Scene


class Outline(NamedTuple):
    """Where the gas reaches a level at any time of the run. The shape is empty if it never does."""

    kind: Literal["zone", "upper_bound"]
    medium: str  # one of `wording.MEDIA`
    level: Level
    shape: shapely.MultiPolygon
    distance_m: float


def outlines(findings: Findings) -> Iterator[Outline]:
    """For each medium, any upper bound and then the zones, each from the leanest level."""
    for medium, scene in findings.parts.items():
        if scene.bounding_cloud:
            bounds = findings.answer["upper_bound_m"]
            if findings.buried:  # whose own may be those of a cloud in the air
                bounds = {name: scene.bound_reach_m(level) for name, level in scene.limits}
            for level in scene.limits[::-1]:
                both = (
                    cloud.plan(level.mole_fraction) for cloud in (scene.bounding_cloud, scene.cloud)
                )
                shape = shapely.MultiPolygon(list(shapely.get_parts(shapely.union(*both))))
                yield Outline("upper_bound", medium, level, shape, bounds[level.name])
        reaches = {name: reach.distance_m for name, reach in scene.reaches.items()}
        yield from _zones(medium, scene, scene.cloud, reaches)
        if medium == "soil":
            reaches = findings.answer["soil"]["surface_distance_m"]
            yield from _zones("surface", scene, surface_cloud(scene.cloud), reaches)


def _zones(
    medium: str, scene: Scene, cloud: Cloud, reaches_m: Mapping[str, float]
) -> Iterator[Outline]:
    for level in sorted(scene.levels, key=lambda level: level.mole_fraction):
        shape = cloud.plan(level.mole_fraction)
        # The level that stands in for an inert gas with no threshold is not among the result's.
        measured = np.max(scene.distances_m(cloud.span(level.mole_fraction)), initial=0)
        yield Outline("zone", medium, level, shape, reaches_m.get(level.name, float(measured)))
