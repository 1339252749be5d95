"""Which zones are drawn, and how. Fills differ in lightness and lines in dashes, not just hue."""

from typing import NamedTuple

import numpy as np

from leakcast.arrays import Floats
from leakcast.hazard import Cloud, Level
from leakcast.present import palette
from leakcast.present.figure import ink
from leakcast.present.scene import Scene
from leakcast.present.wording import MEDIA, level_words, metres

MOST_THRESHOLDS = 3  # the leanest, whose zones hold the others
MOST_THRESHOLD_ZOOM = 2.0

_DASHES = (0, (6, 2)), (0, (6, 2, 1, 2)), (0, (2, 1.5))
_BOUND = {"facecolor": palette.BOUND[0], "edgecolor": ink.BLACK, "linestyle": (0, (4, 2))}


class Zone(NamedTuple):
    label: str
    cloud: Cloud
    level: float
    style: ink.Style
    distance_m: float

    @property
    def name(self) -> str:
        """The label without its concentration and distance."""
        return self.label.split(":")[0].split(" (")[0]


def zones_of(scene: Scene) -> list[Zone]:
    """In the order of drawing, so that no fill hides a smaller one."""
    if not scene.limits:
        return _filled(scene, _leanest(scene.levels), palette.INERT)
    lines = [
        _zone(scene, level, {"facecolor": "none", "edgecolor": ink.BLUE, "linestyle": dashes})
        for level, dashes in zip(_leanest(scene.thresholds), _DASHES, strict=False)
    ]
    return _bound(scene) + _filled(scene, _leanest(scene.limits), palette.FLAMMABLE) + lines


def framed_span(scene: Scene) -> Floats:
    """What the views must hold. A threshold so lean that it would dwarf the cloud runs off them."""
    if not scene.limits:
        return scene.span(_leanest(scene.levels)[0].mole_fraction)
    cloud = scene.span(scene.limits[-1].mole_fraction)
    most = MOST_THRESHOLD_ZOOM * np.ptp(cloud, axis=0).max() or np.inf
    spans = (scene.span(level.mole_fraction) for level in _leanest(scene.thresholds))
    return np.concatenate([cloud, *(span for span in spans if np.ptp(span, axis=0).max() <= most)])


def line_colour(zone: Zone) -> str:
    """For a zone's line on a chart, where the palest fill would not show."""
    fill = zone.style["facecolor"]
    darker = {palette.FLAMMABLE[0][0]: "#d4a900", palette.INERT[0][0]: "#9cc4e6"}
    return str(zone.style["edgecolor"] if fill == "none" else darker.get(fill, fill))


def _leanest(levels: tuple[Level, ...]) -> list[Level]:
    return sorted(levels, key=lambda level: level.mole_fraction)[:MOST_THRESHOLDS]


def _filled(scene: Scene, levels: list[Level], colours: tuple[tuple[str, str], ...]) -> list[Zone]:
    return [
        _zone(scene, level, {"facecolor": fill, "edgecolor": edge, "linewidth": 0.7})
        for level, (fill, edge) in zip(levels, colours, strict=False)
    ]


def _bound(scene: Scene) -> list[Zone]:
    if scene.bounding_cloud is None or scene.cloud_limit_m is None:
        return []
    level, reach, medium = scene.limits[-1].mole_fraction, scene.cloud_limit_m, ""
    if scene.scenario.is_buried:  # whose limit may be that of a cloud in the air
        reach = scene.bound_reach_m(level)
        medium = f"{MEDIA['soil']}. "
    label = f"{medium}Upper bound of half LFL: {metres(reach)}"
    return [Zone(label, scene.bounding_cloud, level, _BOUND, reach)]


def _zone(scene: Scene, level: Level, style: ink.Style) -> Zone:
    label = scene.scenario.is_buried * f"{MEDIA['soil']}. " + level_words(*level)
    if reach := scene.reaches.get(level.name):
        label += ": not reached" if reach.time_s is None else f": {metres(reach.distance_m)}"
    return Zone(label, scene.cloud, level.mole_fraction, style, reach.distance_m if reach else 0.0)
