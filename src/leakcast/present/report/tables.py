"""The report's tables, as words."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from leakcast.present.case import leak_words
from leakcast.present.figure.zones import MOST_THRESHOLDS
from leakcast.present.scene import Findings, Scene
from leakcast.present.table import peak_of
from leakcast.present.wording import (
    MEDIA,
    concentration,
    duration,
    leak_label,
    level_name,
    metres,
    rounded,
    rounded_up,
)

MOST_ROWS = 100
TRACE = 1e-10  # a mole fraction; a tenth of the lowest threshold allowed
NEVER = "not reached"

_Json = Mapping[str, Any]


class Row(NamedTuple):
    cells: dict[str, str]  # by heading
    alarming: bool = False


class Table(NamedTuple):
    rows: Sequence[Row]
    left_out: int = 0


def distances(findings: Findings) -> Table:
    answer, rows = findings.answer, []
    for level in findings.scene.limits[::-1] + findings.scene.thresholds:
        cells = {"Level": level_name(level.name), "Limit used": concentration(level.mole_fraction)}
        for medium, scene in findings.parts.items():
            heading = "Best estimate" if scene.source == "surrogate" else MEDIA[medium]
            reach = scene.reaches[level.name]
            cells[heading] = NEVER if reach.time_s is None else metres(reach.distance_m)
            if medium == "soil":
                surface_m = answer["soil"]["surface_distance_m"][level.name]
                cells[MEDIA["surface"]] = metres(surface_m) if surface_m else NEVER
        if findings.scene.bounding_cloud:
            bound = answer["upper_bound_m"].get(level.name)
            cells["Upper bound"] = "none" if bound is None else metres(bound)
        rows.append(Row(cells))
    return Table(rows)


def places(findings: Findings) -> Table:
    """Named places before the other probes, and each with the most gas first."""
    scene, probes, most = findings.scene, findings.answer["probes"], most_gas(findings)
    order = sorted(range(len(probes)), key=lambda i: ("name" not in probes[i], -(most[i] or 0)))
    rows = []
    for index in order[:MOST_ROWS]:
        probe, away = probes[index], scene.distances_m(scene.probes[[index]])[0]
        position = ", ".join(f"{x:g}" for x in np.round(probe["position_m"], 2))
        cells = {
            "Place": probe.get("name", f"Probe {index + 1}"),
            "East, north, up (m)": position,
            "From a leak": f"{rounded(away)} m",
        }
        if scene.limits:
            within = [name for name, radius in rings(scene).items() if away <= radius]
            cells["Within"] = "both rings" if len(within) > 1 else "".join(within) or "neither"
        rows.append(_exposed(findings, cells, most[index], probe.get("arrival_s", {})))
    return Table(rows, len(probes) - len(rows))


def rings(scene: Scene) -> dict[str, float]:
    """Rounded up, as they are drawn."""
    radii = {"cloud limit": scene.cloud_limit_m, "fire radius": scene.fire_radius_m}
    return {name: rounded_up(radius) for name, radius in radii.items() if radius}


def most_gas(findings: Findings) -> list[float | None]:
    """At each probe: the peak, or a surrogate's upper bound. None inside a solid."""
    peaks, scene = [peak_of(probe) for probe in findings.answer["probes"]], findings.scene
    if scene.bound is None:
        return peaks
    bounds = scene.bound.mole_fraction(scene.probes)
    return [p if p is None else float(np.fmax(p, b)) for p, b in zip(peaks, bounds, strict=True)]


def buildings(findings: Findings) -> Table:
    """The gas in the soil against each, for a buried leak."""
    found = findings.answer.get("soil", {}).get("buildings", [])
    rows = [
        _exposed(findings, {"Building": b["name"]}, b["peak_mole_fraction"], b["arrival_s"])
        for b in sorted(found, key=lambda b: -b["peak_mole_fraction"])
        if b["arrival_s"]["detectable"] is not None
    ]
    return Table(rows[:MOST_ROWS], len(rows[MOST_ROWS:]))


def leaks(findings: Findings) -> Table:
    scene, rows = findings.scene, []
    for index, leak in enumerate(scene.scenario.leaks):
        rate, released = scene.mass_flow_kg_s, findings.answer.get("released_kg")
        if len(scene.leaks) > 1 or leak.timed_key:
            flow = scene.outflows[index]
            rate, released = flow.peak.mass_flow_kg_s, released and flow.released_kg(scene.end_s)
        cells = {
            "Leak": leak_label(index) if len(scene.leaks) > 1 else "",
            "Description": ", ".join(leak_words(scene.scenario, leak)),
            "East, north (m)": f"{leak.position[0]:g}, {leak.position[1]:g}",
            "Highest rate" if scene.scenario.timed_key else "Rate": f"{rounded(rate)} kg/s",
            "Released in the run": "" if released is None else f"{rounded(released)} kg",
        }
        rows.append(Row({heading: cell for heading, cell in cells.items() if cell}))
    return Table(rows)


def checks(findings: Findings) -> Table:
    rows = []
    solved = {key: scene for key, scene in findings.parts.items() if scene.source == "simulation"}
    for medium, scene in solved.items():
        answer = findings.answer if scene is findings.scene else findings.answer[medium]
        error, steps = answer["mass_balance_error"], len(scene.field.times) - 1
        cells = {
            "Run": MEDIA[medium],
            "Converged": "yes" if answer["converged"] else "NO",
            "Gas unaccounted for": "unknown" if error is None else f"{error:.2%}",
            "Grid": f"{scene.scenario.run.resolution}, {answer['cells']:,} cells",
            "Time": f"{steps} steps to {duration(scene.end_s)}" if steps else "steady state",
        }
        rows.append(Row(cells, not answer["converged"]))
    return Table(rows)


def _exposed(findings: Findings, cells: dict[str, str], peak: float | None, arrivals: _Json) -> Row:
    """A row with the most gas that a place sees, and when each level arrives there."""
    scene = findings.scene
    heading = "Upper bound" if scene.bound else "Most gas" if arrivals else "Gas"
    cells[heading] = (
        "in a solid" if peak is None else concentration(peak) if peak > TRACE else "none"
    )
    levels = {level.name: level.mole_fraction for level in scene.levels}
    richer = sorted(scene.thresholds, key=lambda level: level.mole_fraction)[MOST_THRESHOLDS:]
    for name in sorted(arrivals.keys() - dict(richer), key=lambda name: levels.get(name, 0)):
        time = arrivals[name]
        heading = f"{level_name(name).replace('detectable', 'Detectable')} after"
        cells[heading] = "" if peak is None else NEVER if time is None else duration(time)
    alarm = levels.get("half_lfl", min(levels.values()))
    return Row(cells, peak is not None and peak >= alarm)
