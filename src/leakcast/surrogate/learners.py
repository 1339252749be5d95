"""Every learner, by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from leakcast.surrogate.jet.learned import LearnedJet
from leakcast.surrogate.learned import Learned
from leakcast.surrogate.regressor import Regressor
from leakcast.surrogate.soil.learned import LearnedSoil
from leakcast.surrogate.soil.regressor import SoilRegressor
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.surrogate.table.mlp import Mlp
from leakcast.surrogate.table.paper_mlp import PaperMlp
from leakcast.surrogate.table.trees import LightGBM, XGBoost

JET, SOIL, MLP = LearnedJet.name, SoilRegressor.name, Mlp.name
TABLE_LEARNERS: dict[str, type[Regressor]] = {
    kind.name: kind for kind in (Mlp, PaperMlp, XGBoost, LightGBM)
}
ROW_LEARNERS = {SOIL: SoilRegressor} | TABLE_LEARNERS
LEARNERS = (JET, *ROW_LEARNERS)


def restored(name: str, tensors: Mapping[str, np.ndarray], details: Mapping[str, Any]) -> Learned:
    if name == JET:
        return LearnedJet.restored(tensors, details)
    kind = LearnedSoil if name == SOIL else LearnedTable
    return kind.restored(ROW_LEARNERS[name](), tensors, details)
