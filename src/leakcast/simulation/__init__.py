"""Pick the solver for a scenario and size its domain."""

from numpy.typing import ArrayLike

from leakcast.field.protocol import as_points
from leakcast.scenario import Scenario
from leakcast.simulation.in_air import simulate_in_air
from leakcast.simulation.in_soil import simulate_buried, simulate_excavated
from leakcast.simulation.result import Progress, Seepage, Simulation

# Each is raised with every change to its physics, so that models trained before it are not used.
SOLVER_VERSIONS = {"air": 1, "soil": 1}

__all__ = ["Progress", "Seepage", "Simulation", "run", "solver_version"]


def solver_version(scenario: Scenario) -> int:
    """Of the solver that gives a scenario its field."""
    return SOLVER_VERSIONS["soil" if scenario.is_buried else "air"]


def run(scenario: Scenario, probes: ArrayLike = (), progress: Progress | None = None) -> Simulation:
    """Solve a scenario on a domain that holds its cloud and every probe."""
    solve = simulate_in_air
    if scenario.soil is not None:
        solve = simulate_buried if scenario.is_buried else simulate_excavated
    return solve(scenario, as_points(probes), progress or (lambda *_: None))
