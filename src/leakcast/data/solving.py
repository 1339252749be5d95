"""Solve one case of a campaign. This is all that a worker runs, and it needs none of our files."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from leakcast import hazard, simulation
from leakcast.data.block import Block
from leakcast.data.fixed_lattice import FixedLattice
from leakcast.data.stored_field import StoredField
from leakcast.errors import SolverError
from leakcast.progress import silent
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.simulation.in_soil import simulate_in_soil

TARGET_UNITS = {"mass_flow_kg_s": "kg/s", "uplift_ratio": ""} | {
    f"{level}_distance_m": "m" for level in ("ufl", "lfl", "half_lfl")
}
SERIES = ("mass_flow_kg_s", "vented_kg_s", "peak_flux_kg_m2_s", "uplift_ratios")  # of a buried leak


@dataclass(frozen=True, eq=False)
class Solved:
    blocks: list[Block]
    facts: dict[str, Any]  # for the case's header


def attempt(
    scenario: Scenario, lattice: FixedLattice | None, snapshots: int | None, solver_version: int
) -> Solved | str:
    """The case, or the cause of its failure."""
    try:
        if solver_version != (own := simulation.solver_version(scenario)):
            raise SolverError(f"a worker has version {own} of the solver.")
        return _solved(scenario, lattice, snapshots)
    except Exception as error:  # whatever ends one case must not end the campaign
        return f"{type(error).__name__}: {error}".removesuffix(": ")


def _solved(scenario: Scenario, lattice: FixedLattice | None, snapshots: int | None) -> Solved:
    probes = lattice.corners if lattice else np.empty((0, 3))
    # A case has one field. A buried leak's is the soil's, and its uplift ratio says if that holds.
    if scenario.is_buried:
        run = simulate_in_soil(scenario, probes, silent, lattice.time if lattice else ())
    else:
        run = simulation.run(scenario, probes)
    blocks = (
        [lattice.block_of(run.field)] if lattice else StoredField.of(run.field, snapshots).blocks
    )
    if not all(np.isfinite(block.mole_fraction).any() for block in blocks):
        raise SolverError("the field holds no numbers.")
    facts = {"targets": _targets(scenario, run), "converged": bool(run.converged)}
    return Solved(list(blocks), facts | ({"series": _series(run.seepage)} if run.seepage else {}))


def _series(seepage: simulation.Seepage) -> dict[str, list[float]]:
    series = {"time_s": seepage.history.times} | {name: getattr(seepage, name) for name in SERIES}
    return {name: [float(f"{value:.6g}") for value in row[1:]] for name, row in series.items()}


def _targets(scenario: Scenario, run: simulation.Simulation) -> dict[str, float]:
    levels = dict(hazard.limit_levels(gas_properties(scenario).limits))
    leaks = [leak.position for leak in scenario.leaks]
    reaches = zip(levels, hazard.reaches(run.field, list(levels.values()), leaks), strict=True)
    targets = {f"{name}_distance_m": reach.distance_m for name, reach in reaches}
    targets["mass_flow_kg_s"] = run.mass_flow_kg_s
    if run.seepage:
        targets["uplift_ratio"] = run.seepage.uplift_ratio
    if not np.isfinite(list(targets.values())).all():
        raise SolverError("the result is not a number.")
    return {name: float(value) for name, value in targets.items()}
