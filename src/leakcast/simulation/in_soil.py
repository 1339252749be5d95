"""A buried leak: its spread through the soil and into the air, and its jet if the cover lifts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import jax
import numpy as np

from leakcast.arrays import Floats
from leakcast.field import GridField
from leakcast.hazard import threshold_levels
from leakcast.hazard.underground import DETECTABLE
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.simulation.above_ground import exposed, simulate_above_ground
from leakcast.simulation.in_air import simulate_in_air
from leakcast.simulation.result import Progress, Seepage, Simulation, SurfaceFlux
from leakcast.soil.field import SoilField, stage_of, unfolded, whole_grid
from leakcast.soil.hole import Hole
from leakcast.soil.layout import FINENESS
from leakcast.soil.march import Moment, Watch, march
from leakcast.soil.setting import Setting

INERT_EDGE = 0.025  # the cloud that the grid follows when nothing burns
START_S = 1.0  # the rate "at the start" is read once the first surge into empty pores is over
MOST_IMBALANCE = 0.005
USUAL_SETTLING_S = 1e10  # only scales the progress shown

EXCAVATED = (
    "The pipe is excavated, so this is the open jet, and the soil's properties play no part."
)
TOO_TIGHT = (
    "The pipe's pressure cannot drive the given rate through this soil while it is intact, "
    "so the gas has a path that is not modelled, such as a crack or a duct."
)


def simulate_excavated(scenario: Scenario, probes: Floats, progress: Progress) -> Simulation:
    jet = simulate_in_air(scenario.laid_bare(), probes, progress)
    return replace(jet, notes=(*jet.notes, EXCAVATED))


def simulate_buried(scenario: Scenario, probes: Floats, progress: Progress) -> Simulation:
    soil = simulate_in_soil(scenario, probes[probes[:, 2] <= 0], progress)
    soil = with_seepage_in_air(scenario, soil, probes, progress)
    return with_blowout(scenario, soil, probes, progress)


def with_seepage_in_air(
    scenario: Scenario, soil: Simulation, probes: Floats, progress: Progress
) -> Simulation:
    assert soil.seepage is not None
    above = probes[probes[:, 2] > 0]
    air = simulate_above_ground(
        scenario, soil.seepage, above, lambda _, share: progress("Above ground", share)
    )
    return replace(soil, above_ground=air, converged=soil.converged and air.converged)


def with_blowout(
    scenario: Scenario, soil: Simulation, probes: Floats, progress: Progress
) -> Simulation:
    """With the open jet from the same hole, if the cover can lift."""
    assert soil.seepage is not None
    if soil.seepage.uplift_ratio < 1:
        return soil
    bare = scenario.laid_bare()
    points = np.vstack(exposed(bare, probes[probes[:, 2] > 0]))
    jet = simulate_in_air(bare, points, lambda _, share: progress("Blowout", share))
    return replace(soil, blowout=jet, converged=soil.converged and jet.converged)


def simulate_in_soil(
    scenario: Scenario, probes: Floats, progress: Progress, times: Sequence[float] = ()
) -> Simulation:
    """The soil as if it stayed intact, whatever the pressure in it. It resolves all the `times`."""
    setting, duration = Setting.of(scenario), scenario.run.duration
    watch, fineness = _watch(scenario, setting, probes), FINENESS[scenario.run.resolution]
    watch = watch._replace(soonest_s=min(filter(None, times), default=math.inf))
    hole, record = Hole.of(scenario, setting), _Record(faint=watch.trace / 10)
    # Permeabilities and cell sizes each span many decades, too many for float32.
    with jax.enable_x64(True):
        for moment in march(hole, watch, fineness, duration):
            record.add(moment)
            share = math.log1p(moment.time_s) / math.log1p(duration or USUAL_SETTLING_S)
            progress("Solving", min(share, 1.0))
        return record.simulation(moment, is_steady=duration is None)


def _watch(scenario: Scenario, setting: Setting, probes: Floats) -> Watch:
    limits = gas_properties(scenario).limits
    levels = [level for _, level in threshold_levels(scenario.run.thresholds, limits)]
    edge = limits.lfl / 2 if limits else min(max(levels, default=1), INERT_EDGE)
    if len(probes) or setting.buildings:
        levels.append(DETECTABLE)
    return Watch(edge, min([edge, *levels]), setting.frame.to_local(probes))


@dataclass
class _Record:
    """What is kept of each moment. A whole moment would take ten times the memory."""

    faint: float
    stages: list[GridField] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)
    vented: list[float] = field(default_factory=list)
    peak_fluxes: list[float] = field(default_factory=list)
    uplifts: list[float] = field(default_factory=list)
    _last: Moment | None = None
    _snapshots: dict[float, Floats] = field(default_factory=dict)

    def add(self, moment: Moment) -> None:
        if self._last and moment.domain is not self._last.domain:
            self._close_stage(self._last)
        self._last = moment
        self._snapshots[moment.time_s] = np.asarray(moment.state.fraction).astype(np.float32)
        self.rates.append(moment.rate)
        self.vented.append(moment.domain.setting.copies * float(moment.vented.sum()))
        self.peak_fluxes.append(float((moment.vented / moment.domain.grid.areas(2)[..., 0]).max()))
        self.uplifts.append(moment.domain.uplift(moment.state.excess))

    def simulation(self, end: Moment, is_steady: bool) -> Simulation:
        self._close_stage(end)
        domain, hole = end.domain, end.domain.hole
        history = SoilField(domain.setting, self.stages, self.faint)
        density = domain.setting.gases.gas_density
        rates = density * np.array(self.rates)
        seepage = Seepage(
            history,
            rates,
            density * np.array(self.vented),
            density * np.array(self.peak_fluxes),
            np.maximum.accumulate(self.uplifts),
            density * end.leaked,
            density * float(hole.rates[0]),
            _surface_flux(end),
        )
        imbalance = abs((end.held + end.lost) / end.leaked - 1) if end.leaked else 0.0
        needed = domain.hole_potential(end.state.potential, end.rate)
        is_forced = not len(hole.back_potentials) and needed > (hole.pipe_potential or math.inf)
        return Simulation(
            history.steady() if is_steady else history,
            float(rates[-1] if is_steady else np.interp(START_S, history.times[1:], rates[1:])),
            imbalance <= MOST_IMBALANCE and (end.settled or not is_steady),
            imbalance,
            int(np.count_nonzero(self.stages[-1].open_volumes)),
            (TOO_TIGHT,) if is_forced else (),
            seepage=seepage,
        )

    def _close_stage(self, last: Moment) -> None:
        times, fractions = zip(*self._snapshots.items(), strict=True)
        self.stages.append(stage_of(last.domain, times, fractions, self.faint))
        self._snapshots = {}


def _surface_flux(end: Moment) -> SurfaceFlux:
    setting, grid = end.domain.setting, whole_grid(end.domain)
    flux = setting.gases.gas_density * unfolded(setting, end.vented) / grid.areas(2)[..., 0]
    origin = setting.frame.east_m, setting.frame.north_m
    east, north = (grid.centres[axis] + origin[axis] for axis in (0, 1))
    return SurfaceFlux(east, north, flux, tuple(grid.faces[axis] + origin[axis] for axis in (0, 1)))
