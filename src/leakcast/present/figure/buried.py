"""A buried leak's page: the surface, two sections, and the reach against time."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leakcast.present import wording
from leakcast.present.case import medium_words
from leakcast.present.figure import ink, page, view
from leakcast.present.figure.key import draw_key
from leakcast.present.figure.plan import draw_cover, draw_north, draw_rings
from leakcast.present.figure.section import PIPE, draw_section, draw_slice
from leakcast.present.figure.zones import Zone, framed_span, line_colour, zones_of
from leakcast.present.scene import BuriedScene
from leakcast.scenario.soil import SURFACE_DEPTH_M

RIGHT_COLUMN = 5.3
HATCHED: ink.Style = {"facecolor": "none", "linewidth": 1}
DEEP: ink.Style = {"facecolor": "none", "edgecolor": "#7a5c00", "linestyle": (0, (2, 1))}
AIR: dict[str, ink.Style] = {
    "blowout": {"edgecolor": ink.RED, "hatch": "xxx"},
    "above_ground": {"edgecolor": ink.BLUE, "hatch": "..."},
}
_TIME_TICKS = {
    "1 ms": 1e-3, "0.1 s": 0.1, "1 s": 1, "10 s": 10, "1 min": 60, "10 min": 600, "1 h": 3600,
    "6 h": 21600, "1 d": 86400, "7 d": 604800, "30 d": 2592000, "1 yr": 31557600,
    "30 yr": 946728000, "1000 yr": 31557600000,
}  # fmt: skip


def draw_buried(buried: BuriedScene) -> Figure:
    scene = buried.soil
    figure, zones = page.headed(scene, buried.jet), zones_of(scene)
    width = page.RIGHT - RIGHT_COLUMN
    plan = page.panel(figure, page.LEFT, 2.75, 3.75, 3.75)
    added = draw_surface(plan, buried, zones)
    draw_section(page.panel(figure, RIGHT_COLUMN, 5.0, width, 1.5), scene, zones, axis=0)
    draw_section(page.panel(figure, RIGHT_COLUMN, 2.85, width, 1.5), scene, zones, axis=1)
    draw_spread(page.panel(figure, RIGHT_COLUMN, 0.75, width, 1.45), buried, zones)
    draw_key(figure, (page.LEFT, 2.25), scene, zones + added, plan, small=True)
    return figure


def air_zones(buried: BuriedScene) -> list[Zone]:
    """The widest zone of each cloud in the air, hatched so that the soil's show through it."""
    found = []
    for medium, scene in buried.in_air.items():
        zone = zones_of(scene)[0]
        reach = zone.label.partition(": ")[2]  # the soil's entries already give the level
        label = f"{medium_words(medium, scene)}. {zone.name}" + bool(reach) * f": {reach}"
        found.append(zone._replace(label=label, style=HATCHED | AIR[medium]))
    return found


def draw_surface(axes: Axes, buried: BuriedScene, zones: list[Zone]) -> list[Zone]:
    """Returns the zones that it adds, for the key."""
    scene, centre = buried.soil, buried.soil.leaks[0, :2]
    assert scene.scenario.pipe and scene.scenario.soil
    in_air = air_zones(buried)
    reaches = (scene.cloud_limit_m or 0, *(zone.distance_m for zone in in_air))
    farthest = max(scene.distances_m(framed_span(scene)).max(), *reaches)
    half = 1.2 * max(farthest, scene.scenario.pipe.depth)
    title = f"The surface, {SURFACE_DEPTH_M:g} m down" + bool(in_air) * ", and the air above"
    view.set_window(axes, centre - half, centre + half, title, ("metres east", "metres north"))
    draw_slice(axes, scene, zones, (0, 1), -SURFACE_DEPTH_M)
    axes.axhline(centre[1], color=PIPE["edgecolor"], linewidth=0.8, dashes=(8, 3), zorder=ink.LINES)
    drawn = view.draw_zones(axes, in_air, [zone.cloud.plan(zone.level) for zone in in_air])
    # Gas spreads farther at depth, and under foundations, so this line lies over the buildings.
    widest = next(zone for zone in zones if zone.cloud is scene.cloud)
    deep = widest._replace(label=f"{widest.name} at any depth", style=DEEP)
    ink.shapes(axes, deep.cloud.plan(deep.level).geoms, ink.LINES, DEEP)
    draw_cover(axes, scene)
    drawn += draw_rings(axes, scene)
    ink.markers(axes, [centre], ink.LEAK)
    draw_north(axes)
    places = view.draw_probes(axes, scene.probes[:, :2], scene.place_names)
    dug_in = [p.footprint for p in scene.obstacles if p.bottom_m < -SURFACE_DEPTH_M]
    ink.shapes(axes, dug_in, ink.WALLS, ink.SOLID)
    view.draw_site(axes, [(prism, prism.footprint) for prism in scene.obstacles], drawn, places)
    return [deep, *in_air]


def draw_spread(axes: Axes, buried: BuriedScene, zones: list[Zone]) -> None:
    spread, scene = buried.spread, buried.soil
    times = spread.times_s[1:]
    names = {level.mole_fraction: level.name for level in scene.levels}
    for zone in zones:
        if zone.cloud is scene.cloud and (name := names[zone.level]) in spread.below_m:
            colour = line_colour(zone)
            axes.plot(times, spread.below_m[name][1:], color=colour, linewidth=1.6)
            axes.plot(times, spread.surface_m[name][1:], color=colour, linewidth=1.2, dashes=(3, 2))
    title = "Reach: solid at any depth, dashed at the surface"
    axes.set(xscale="log", xlim=(min(times[0], times[-1] / 10), times[-1]), ylim=(0, None))
    shown = {k: t for k, t in _TIME_TICKS.items() if axes.get_xlim()[0] <= t <= times[-1]}
    axes.set_xticks(list(shown.values()), list(shown))
    axes.minorticks_off()
    view.label(axes, title, ("time since the leak began", "metres"))
    if scene.limits:
        arrival = buried.surface_arrival_s["lfl"]
        if arrival:
            axes.axvline(arrival, color=ink.GREY, linewidth=0.7)
        words = wording.surfacing(arrival)
        ink.write(axes, 0.01, 0.9, words, transform=axes.transAxes, bbox=ink.BACKING)
