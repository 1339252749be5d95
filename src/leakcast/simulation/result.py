"""What a simulation gives back."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.field import Field
from leakcast.progress import Progress as Progress


@dataclass(frozen=True, eq=False)
class SurfaceFlux:
    """The gas that leaves the ground, at the centres of a lattice of columns."""

    east_m: Floats
    north_m: Floats
    kg_m2_s: Floats  # [east, north]
    edges_m: tuple[Floats, ...] = ()  # of the columns, east and north


@dataclass(frozen=True, eq=False)
class Seepage:
    """What a buried leak adds. The arrays hold a value for each of the history's times."""

    history: Field  # from the start, even if the steady state was asked for
    mass_flow_kg_s: Floats
    vented_kg_s: Floats  # through the surface
    peak_flux_kg_m2_s: Floats  # likewise
    uplift_ratios: Floats  # the most so far of the pressure under the cover over its weight
    released_kg: float
    free_flow_kg_s: float  # from the same hole into the open air
    surface_flux: SurfaceFlux  # at the end

    @property
    def uplift_ratio(self) -> float:
        """From 1, the cover can lift."""
        return float(self.uplift_ratios[-1])


@dataclass(frozen=True, eq=False)
class Simulation:
    field: Field
    mass_flow_kg_s: float
    converged: bool = True
    mass_balance_error: float = 0.0  # |gas held and gone, over gas leaked, less 1|
    cells: int = 0
    notes: tuple[str, ...] = ()
    velocity: Callable[[ArrayLike], Floats] | None = None  # east, north, up at the end, in m/s
    peak_flows_kg_s: tuple[float, ...] = ()  # of each leak in air
    released_kg: float | None = None  # in a timed run in air
    seepage: Seepage | None = None
    above_ground: "Simulation | None" = None  # the gas that seeps from the soil into the air
    blowout: "Simulation | None" = None  # the open jet, if a buried leak can lift its cover
