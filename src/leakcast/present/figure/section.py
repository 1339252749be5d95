"""Slices through the soil, with the pipe, the cover, the layers and the foundations."""

import numpy as np
import shapely
from matplotlib.axes import Axes
from scipy.ndimage import distance_transform_edt

from leakcast.arrays import Floats
from leakcast.field import Field
from leakcast.geometry import solids
from leakcast.present.figure import ink, view
from leakcast.present.figure.zones import Zone, framed_span
from leakcast.present.scene import Scene
from leakcast.scenario import BuriedLeak
from leakcast.scenario.buried import OUTWARD

PIPE: ink.Style = {"facecolor": "#8d949c", "edgecolor": "#30343a", "linewidth": 0.6}
SOIL: ink.Style = {"facecolor": "#f4efe6", "edgecolor": "none"}
WATER: ink.Style = {"facecolor": "#cfe3f4", "edgecolor": ink.BLUE, "linewidth": 0.6}
COVER: ink.Style = {"facecolor": "#44474c", "edgecolor": "none"}
OTHER_GROUND: ink.Style = {"facecolor": "none", "edgecolor": "#8a7a5c", "linewidth": 0.6}
SAMPLES = 130  # along each side of a slice
FAR_M = 1e6


def draw_section(axes: Axes, scene: Scene, zones: list[Zone], axis: int) -> None:
    """The upright plane through the hole, along the pipe (axis 0) or across it (axis 1)."""
    pipe, hole, span = scene.scenario.pipe, scene.leaks[0], framed_span(scene)
    assert pipe is not None
    depth = 1.15 * max(-span[:, 2].min(), pipe.bottom + 0.1)
    inches = view.size_inches(axes)
    true_half = 1.15 * depth * inches[0] / inches[1] / 2
    half = max(1.1 * np.abs(span[:, axis] - hole[axis]).max(), true_half)
    axes.set(xlim=(hole[axis] - half, hole[axis] + half), ylim=(-depth, 0.15 * depth))
    title = ("Along the pipe", "Across the pipe")[axis]
    if half > 1.05 * true_half:
        title += f", with depths stretched {half / true_half:.1f} times"
    view.label(axes, title, (("metres east", "metres north")[axis], "metres up"))
    ink.shapes(axes, [shapely.box(-FAR_M, -FAR_M, FAR_M, 0) & view.window(axes)], 0, SOIL)
    draw_slice(axes, scene, zones, (axis, 2), hole[1 - axis])
    for shape, style in _features(scene, axis, cover_m=0.04 * depth):
        ink.shapes(axes, _visible(axes, shape), ink.WALLS, style)
    axes.axhline(0, color=ink.BLACK, linewidth=0.8, zorder=ink.LINES)
    ink.markers(axes, [hole[[axis, 2]]], ink.LEAK | {"markersize": 9})


def draw_slice(
    axes: Axes, scene: Scene, zones: list[Zone], plane: tuple[int, int], offset: float
) -> None:
    """Everywhere that gas goes on a plane: its two site axes, and its place along the third."""
    cloud = scene.span(min(zone.level for zone in zones))
    sides = []
    for axis, (low, high) in zip(plane, (axes.get_xlim(), axes.get_ylim()), strict=True):
        margin = 0.1 * np.ptp(cloud[:, axis]) + 1e-3
        low, high = (
            max(low, cloud[:, axis].min() - margin),
            min(high, cloud[:, axis].max() + margin),
        )
        sides.append(np.linspace(low, min(high, 0) if axis == 2 else high, SAMPLES))
    points = np.full((SAMPLES, SAMPLES, 3), offset, float)
    points[..., plane[0]], points[..., plane[1]] = np.meshgrid(*sides)
    estimate = _peaks(scene.field, points)
    for zone in zones:
        bound = scene.bound if zone.cloud is scene.bounding_cloud else None
        values = _peaks(bound, points) if bound else estimate
        if np.nanmax(values, initial=0) > zone.level:
            style, levels = zone.style, [zone.level, 2]
            if style["facecolor"] != "none":
                axes.contourf(*sides, values, levels, colors=[style["facecolor"]], zorder=ink.ZONES)
            line = {"linewidths": style.get("linewidth", 1), "zorder": ink.ZONES}
            line["linestyles"] = [style.get("linestyle", "solid")]
            axes.contour(*sides, values, levels[:1], colors=[style["edgecolor"]], **line)


def _peaks(field: Field, points: Floats) -> Floats:
    values: Floats = field.history(points.reshape(-1, 3)).max(axis=0).reshape(points.shape[:2])
    # Solids are drawn over the gas, so it may run on under them and leave no gap at a wall.
    nearest = distance_transform_edt(np.isnan(values), return_distances=False, return_indices=True)
    return np.asarray(values[tuple(nearest)])


def _features(scene: Scene, axis: int, cover_m: float) -> list[tuple[shapely.Polygon, ink.Style]]:
    """What the plane cuts. The cover is drawn `cover_m` thick, so that it shows."""
    (leak,), pipe, soil = scene.scenario.leaks, scene.scenario.pipe, scene.scenario.soil
    assert pipe and soil and isinstance(leak, BuriedLeak)
    hole, other = scene.leaks[0], 1 - axis
    north, up = hole[1:] - pipe.radius * np.array(OUTWARD[leak.direction])

    def band(top: float, bottom: float, half: float = FAR_M) -> shapely.Polygon:
        return shapely.box(north - half, -bottom, north + half, -top)

    found = [(band(layer.top, layer.bottom), OTHER_GROUND) for layer in soil.layers]
    if trench := soil.trench:
        half = trench.width / 2 if axis else FAR_M
        found.append((band(trench.top, trench.bottom, half), OTHER_GROUND))
    if soil.water_table:
        found.append((band(soil.water_table, FAR_M), WATER))
    extent = np.reshape(soil.cover_extent or (-FAR_M, -FAR_M, FAR_M, FAR_M), (2, 2))
    if soil.is_covered and extent[0, other] <= hole[other] <= extent[1, other]:
        found.append((shapely.box(extent[0, axis], 0, extent[1, axis], cover_m), COVER))
    body = shapely.Point(north, up).buffer(pipe.radius) if axis else band(pipe.depth, pipe.bottom)
    found.append((body, PIPE | {"alpha": 1 if axis or north == hole[1] else 0.4}))
    along = FAR_M * np.eye(2)[axis]
    plane = shapely.LineString([hole[:2] - along, hole[:2] + along])
    for prism in solids(scene.obstacles):
        for cut in shapely.get_parts(prism.footprint & plane):
            if cut.length:
                low, high = cut.bounds[axis::2]
                found.append((shapely.box(low, prism.bottom_m, high, prism.top_m), ink.SOLID))
    return found


def _visible(axes: Axes, shape: shapely.Polygon) -> list[shapely.Polygon]:
    """Cut off a little beyond the window, so that the cut's edge is not seen."""
    low, high = np.reshape(axes.viewLim.extents, (2, 2))
    part = shape & shapely.box(*(2 * low - high), *(2 * high - low))
    return [part] if part.area > 0 else []
