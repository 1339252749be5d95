"""Split conformal calibration, with one score for each scenario."""

import math
from collections.abc import Sequence

import numpy as np

from leakcast.data.case import Case
from leakcast.hazard import Cloud, limit_levels
from leakcast.release import gas_properties
from leakcast.surrogate.card import LEAST_CALIBRATION, Bound
from leakcast.surrogate.learned import Learned

AIM = 0.98


def margin_needed(learned: Learned, case: Case) -> float:
    """The least margin at which the bound holds the simulated zones at all three limits."""
    prediction, cloud, needed = learned.prediction(case.scenario), Cloud.of(case.field), 0.0
    floor = -np.inf if case.scenario.is_buried else 0
    for _, level in limit_levels(gas_properties(case.scenario).limits):
        if len(points := cloud.span(level)):
            margins = prediction.margins(np.maximum(points, (-np.inf, -np.inf, floor)), level)
            needed = max(needed, float(np.where(np.isnan(margins), np.inf, margins).max()))
    return needed


def calibrate(margins: Sequence[float]) -> Bound | None:
    """As near to the aim as the number of scenarios allows. None if there can be no bound."""
    count = len(margins)
    if count < LEAST_CALIBRATION:
        return None
    rank = min(math.ceil(AIM * (count + 1) - 1e-9), count)
    margin = sorted(margins)[rank - 1]
    return Bound(margin=margin, confidence=rank / (count + 1)) if math.isfinite(margin) else None
