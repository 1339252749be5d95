"""The gas that seeps from a buried leak into the air.

The air answers in seconds and the soil in hours, so the air's cloud is the one that the largest
flow through the surface would keep up.
"""

from dataclasses import replace

import numpy as np

from leakcast.air.seep import SeepFeed
from leakcast.air.timeline import LONGEST_CLEARING_S
from leakcast.arrays import Floats
from leakcast.geometry import bearing_of, unit_vector
from leakcast.release.jet import GRAVITY
from leakcast.scenario import Scenario
from leakcast.simulation.in_air import atmosphere_of, disperse, levels_of, mixing_of, no_gas
from leakcast.simulation.result import Progress, Seepage, Simulation

LIGHTEST_M_S, STRONGEST_M_S = 0.5, 3.0  # of an assumed wind, whose class is F
OVER_THE_LEAK_M = 0.5
# How far the gas on the ground may exceed `SeepFeed.ground_fraction`, with room to spare.
ALLOWANCE, SHELTERED_ALLOWANCE = 2.0, 20.0
LEAST_FLOW_KG_S = 1e-12
FARTHEST = 7.0

TOO_LITTLE = "Too little gas seeps out to reach any limit or threshold in the air."


def simulate_above_ground(
    scenario: Scenario, seepage: Seepage, probes: Floats, progress: Progress
) -> Simulation:
    """The air is solved only if a point there is asked about, or its gas could reach a level."""
    air = scenario_above(scenario, seepage)
    seep = _seep(air, seepage)
    rate = seep.peak.mass_flow_kg_s
    if rate < LEAST_FLOW_KG_S or not (len(probes) or _could_matter(air, seep)):
        return replace(no_gas(air, TOO_LITTLE), mass_flow_kg_s=rate)
    return disperse(air, [seep], np.vstack(exposed(air, probes)), progress)


def farthest_in_air_m(scenario: Scenario, flow_kg_s: float, level: float) -> float:
    """Beyond how far a seep of a light gas on open ground reaches a level, in the assumed wind.

    That wind goes as the buoyant speed, so the distance goes as (Q²/g′)^⅕ over the level's root.
    In 29 of this solver's runs, from 0.1 to 550 g/s, the factor was 6.6 at most.
    """
    mixing = mixing_of(scenario.laid_bare())
    if mixing.is_heavy:
        return np.inf
    gravity = GRAVITY * (1 - mixing.gas_density / mixing.air_density)
    return float(FARTHEST * ((flow_kg_s / mixing.gas_density) ** 2 / gravity) ** 0.2 / level**0.5)


def scenario_above(scenario: Scenario, seepage: Seepage) -> Scenario:
    """The seepage as a slow leak on the ground. A wind that was not given is a cautious one."""
    bare, rate = scenario.laid_bare(), max(float(seepage.vented_kg_s.max()), LEAST_FLOW_KG_S)
    position = (*bare.leaks[0].position[:2], 0.0)
    slow = dict.fromkeys(("pressure", "diameter", "bearing")) | {"rate": rate, "elevation": 90.0}
    leak = bare.leaks[0].model_copy(update=slow | {"position": position})
    usual = _cautious_wind(bare, seepage) if "weather.wind_speed" in bare.assumed else {}
    changes = {
        "leaks": (leak,),
        "weather": bare.weather.model_copy(update=usual),
        "assumed": bare.assumed | {f"weather.{key}": _typed(key, usual[key]) for key in usual},
    }
    if mixing_of(bare).is_heavy and (duration := scenario.run.duration):  # it may never settle
        changes["run"] = bare.run.model_copy(update={"duration": min(duration, LONGEST_CLEARING_S)})
    return bare.model_copy(update=changes)


def exposed(air: Scenario, points: Floats) -> list[Floats]:
    """Where to read the gas for some points, taking the largest.

    If the wind's direction was assumed, it might as well have blown toward each of them, so a
    point is also read at its own distance downwind. A level jet sets the direction itself.
    """
    leak = air.leaks[0]
    if "weather.wind_from" not in air.assumed or abs(leak.elevation) < 90:
        return [points]
    distance = np.hypot(*(points - leak.position)[:, :2].T)[:, None]
    plan = leak.position + distance * unit_vector(air.weather.wind_from + 180)
    return [points, np.column_stack([plan[:, :2], points[:, 2]])]


def _cautious_wind(bare: Scenario, seepage: Seepage) -> dict[str, object]:
    """Light and stable, from the leak toward the strongest seep."""
    flux, (x, y, _) = seepage.surface_flux, bare.leaks[0].position
    i, j = np.unravel_index(flux.kg_m2_s.argmax(), flux.kg_m2_s.shape)
    upwind = x - flux.east_m[i], y - flux.north_m[j]
    bearing = 270 if np.hypot(*upwind) < OVER_THE_LEAK_M else round(bearing_of(*upwind))
    usual = {"wind_from": float(bearing), "stability": "F"}
    wind = {key: value for key, value in usual.items() if f"weather.{key}" in bare.assumed}
    trial = bare.model_copy(update={"weather": bare.weather.model_copy(update=wind)})
    speed = _seep(bare, seepage).worst_wind_m_s(atmosphere_of(trial), levels_of(bare)[1])
    return wind | {"wind_speed": round(min(max(speed, LIGHTEST_M_S), STRONGEST_M_S), 1)}


def _typed(key: str, value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return f"{text} m/s" if key == "wind_speed" else text


def _seep(air: Scenario, seepage: Seepage) -> SeepFeed:
    """The last pattern of flux, at the largest flow of the run."""
    flux, vented = seepage.surface_flux, seepage.vented_kg_s
    scaled = flux.kg_m2_s * (vented.max() / vented[-1] if vented[-1] > 0 else 0)
    origin = np.array([*air.leaks[0].position[:2], 0.0])
    return SeepFeed(origin, flux.edges_m[0], flux.edges_m[1], scaled, mixing_of(air))


def _could_matter(air: Scenario, seep: SeepFeed) -> bool:
    """Walls shelter the ground from the wind, and a heavy gas stills the air over it."""
    is_sheltered = seep.mixing.is_heavy or any(prism.top_m > 0 for prism in air.site.prisms)
    allowance = SHELTERED_ALLOWANCE if is_sheltered else ALLOWANCE
    return allowance * seep.ground_fraction(atmosphere_of(air)) >= min(levels_of(air))
