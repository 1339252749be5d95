"""Whether a data set's stored fields hold their clouds. If not, a model's zones would be short."""

from collections.abc import Mapping

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.case import Case
from leakcast.data.inputs import inputs_for
from leakcast.data.rows import Table
from leakcast.hazard import limit_levels, reaches
from leakcast.hazard.reach import from_nearest
from leakcast.release import gas_properties
from leakcast.scenario import Scenario

LEAST_REACH = 0.9  # of the solver's own distance, on a campaign's lattice
AT_THE_EDGE = 0.02  # of the points' extent: the outermost cells' centres are not all in one plane
AT_THE_LEAK = 0.1  # of the cloud's reach; another solver's inlet often lies in its boundary
FARTHEST_SOURCE = 0.3  # likewise; its gas often begins at a stand-in source along the jet
UNDERGROUND = 0.1  # of the cloud's height
ON_THE_GROUND = 0.05  # points this low, as a share of the highest, are cells that stand on it


def lacks_zones(table: Table, scenarios: Mapping[int, Scenario]) -> str | None:
    """Why no learner can give `predict` flammable zones from these rows."""
    if not table.places or len(scenarios) < len(table.headers):
        return "its rows are not the fields of scenarios"
    if any(not gas_properties(scenario).limits for scenario in scenarios.values()):
        return "its cases are not all flammable leaks"
    if table.dataset.manifest.origin.get("lattice"):
        for number in filter(lambda n: _is_short(table.dataset.read(n)), table.headers):
            return f"its lattice is too small or too coarse for the cloud of case {number}"
    first = table.dataset.read(next(iter(table.headers)))
    if not any(part.volumes.any() for part in first.field.lattices()):
        return "its fields are not volumes"
    if table.dataset.manifest.solver_version is None and (fault := _misplacement(first)):
        return f"{fault}. Check leak.position, and the import's --axes, --origin and --length-unit"
    return None


def hides_inputs(table: Table, scenarios: Mapping[int, Scenario]) -> str | None:
    """Why a learner of the rows' own features could not take them from a scenario."""
    if any(scenario.soil is not None for scenario in scenarios.values()):
        return "it has buried leaks, and only the learner 'soil' can check those for a blowout"
    for number, header in table.headers.items():
        found = inputs_for(scenarios[number], dict.fromkeys(header.inputs, ""))
        for name in (name for name, value in header.inputs.items() if found[name] != value):
            return f"its input {name} is not a number or a name that a scenario holds"
    return None


def is_cut_off(case: Case) -> bool:
    """Whether the half-LFL cloud reaches an edge of the stored points, other than the ground."""
    points = np.concatenate([block.points.reshape(-1, 3) for block in case.field.blocks])
    low, high, (cloud, _) = points.min(axis=0), points.max(axis=0), _cloud(case)
    distances = np.linalg.norm(cloud - case.scenario.leaks[0].position, axis=1)
    cloud = cloud[distances > AT_THE_LEAK * distances.max(initial=0)]
    rim = AT_THE_EDGE * (high - low)
    is_open = True, True, low[2] > ON_THE_GROUND * high[2]
    return bool(((cloud >= high - rim) | ((cloud <= low + rim) & is_open)).any())


def _misplacement(case: Case) -> str | None:
    """Results in another frame than their scenario's would give distances from the wrong place."""
    cloud, gas = _cloud(case)
    if not len(cloud) or case.scenario.is_buried:
        return None
    if cloud[:, 2].min() < -UNDERGROUND * np.ptp(cloud[:, 2]):
        return f"case {case.header.name} has gas below the ground"
    leaks = [leak.position for leak in case.scenario.leaks]
    distances = np.hypot(*from_nearest(leaks, cloud)[:, :2].T)
    source_m = distances[gas >= 0.9 * gas.max()].min()
    if not case.scenario.is_timed and source_m > FARTHEST_SOURCE * distances.max():
        return f"the richest gas of case {case.header.name} is {source_m:.3g} m from its leak"
    return None


def _cloud(case: Case) -> tuple[Floats, Floats]:
    """The stored points that ever reach half the LFL, and the most gas at each."""
    limits, blocks = gas_properties(case.scenario).limits, case.field.blocks
    assert limits is not None
    points = np.concatenate([block.points.reshape(-1, 3) for block in blocks])
    most = np.concatenate([np.fmax.reduce(block.mole_fraction).ravel() for block in blocks])
    return points[most >= limits.lfl / 2], most[most >= limits.lfl / 2]


def _is_short(case: Case) -> bool:
    _, *levels = limit_levels(gas_properties(case.scenario).limits)
    leaks = [leak.position for leak in case.scenario.leaks]
    stored = reaches(case.field, [level for _, level in levels], leaks)
    return any(
        reach.distance_m < LEAST_REACH * case.header.targets[f"{name}_distance_m"]
        for (name, _), reach in zip(levels, stored, strict=True)
    )
