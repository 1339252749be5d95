"""What a prediction in soil hands to the air: the gas that seeps out, and the check on uplift."""

import numpy as np
from scipy.integrate import trapezoid

from leakcast.hazard import limit_levels
from leakcast.hazard.reach import reach
from leakcast.release import discharge, gas_properties
from leakcast.simulation.above_ground import farthest_in_air_m
from leakcast.simulation.result import Seepage, SurfaceFlux
from leakcast.surrogate.soil.prediction import Prediction

# The air solver's distance goes as the flow to the power 0.4. This adds a tenth to it, for the
# shape of the patch, which is not learned.
ALLOWANCE = 1.27
_EDGES = np.linspace(-4, 4, 34)  # of the patch's columns, in standard deviations


def seepage_of(prediction: Prediction, cautious: bool = False) -> Seepage:
    """The best estimate; or if `cautious`, the upper bounds of the flows."""
    scenario, (rate, vented, flux, uplift) = prediction.scenario, prediction.series(cautious)
    soil = prediction.setting.soil
    is_sealed = soil.is_covered and not soil.cover_permeability
    share = 0 if is_sealed else ALLOWANCE if cautious else 1
    vented, flux = share * np.minimum(vented, rate), share * flux
    return Seepage(
        prediction.field(),
        rate,
        vented,
        flux,
        uplift,
        float(trapezoid(rate, prediction.times)),
        discharge(scenario, scenario.leaks[0]).mass_flow_kg_s,
        _patch(prediction, float(vented[-1]), float(flux[-1])),
    )


def air_could_lead(prediction: Prediction, cautious: Seepage) -> bool:
    """Whether the gas above the ground might reach any level farther than that in the soil."""
    scenario, lattices = prediction.scenario, prediction.field().lattices()
    if scenario.run.thresholds or scenario.source.get("weather"):
        return True
    hole, flow_kg_s = scenario.leaks[0].position, float(cautious.vented_kg_s.max())
    return any(
        farthest_in_air_m(scenario, flow_kg_s, level) > reach(lattices, level, hole, 0).distance_m
        for _, level in limit_levels(gas_properties(scenario).limits)
    )


def _patch(prediction: Prediction, flow_kg_s: float, peak_kg_m2_s: float) -> SurfaceFlux:
    """A Gaussian with the given flow and peak, as long and wide as the cloud is."""
    lengths = prediction.clouds(prediction.times[-1:]).lengths[0, :2].astype(float)
    depth, (east, north, _) = prediction.setting.pipe.depth, prediction.scenario.leaks[0].position
    area = np.clip(flow_kg_s / (peak_kg_m2_s + 1e-300), depth**2 / 20, 1e4)
    deviations = lengths * np.sqrt(area / (2 * np.pi * lengths.prod()))
    middles = (_EDGES[1:] + _EDGES[:-1]) / 2
    bell = np.exp(-(middles**2) / 2)
    return SurfaceFlux(
        east + deviations[0] * middles,
        north + deviations[1] * middles,
        flow_kg_s / area * np.outer(bell, bell),
        (east + deviations[0] * _EDGES, north + deviations[1] * _EDGES),
    )
