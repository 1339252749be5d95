"""A trained model as ONNX, with what a stranger needs to know to feed it."""

import json
from importlib.metadata import version
from typing import Any

from leakcast.errors import InputError
from leakcast.surrogate.model import Model
from leakcast.surrogate.perceptron import Array
from leakcast.surrogate.portable.tracing import traced
from leakcast.surrogate.soil.regressor import SoilRegressor
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.surrogate.table.learning import Learning
from leakcast.surrogate.table.network import DenseRegressor

_FIX = "Train it with the learner mlp, paper-mlp or soil."


def onnx_model(model: Model) -> tuple[bytes, dict[str, Any]]:
    """The file's contents, and the metadata that is in them."""
    learned = model.learned
    if not isinstance(learned, LearnedTable):
        raise InputError(
            f"the learner {learned.name} works from a whole scenario, with gas physics that ONNX "
            f"cannot hold. {_FIX}"
        )
    regressor, learning = learned.regressor, learned.learning
    if not isinstance(regressor, DenseRegressor | SoilRegressor):
        raise InputError(f"the learner {learned.name} is trees, and only networks export. {_FIX}")

    def predict(features: Array) -> Array:
        values = regressor.forward(regressor.network_, features)  # type: ignore[arg-type]
        return values.clip(0, 1) if learning.features.places else values

    proto, metadata = traced(predict, len(learning.features.names)), _metadata(model, learning)
    proto.producer_name, proto.producer_version = "leakcast", version("leakcast")
    for key, value in metadata.items():
        proto.metadata_props.add(key=key, value=json.dumps(value))
    return proto.SerializeToString(), metadata


def _metadata(model: Model, learning: Learning) -> dict[str, Any]:
    return {
        "columns": _columns(learning),
        "targets": [{"name": name, "unit": learning.units[name]} for name in learning.targets],
        "card": model.card.model_dump(mode="json"),
    }


def _columns(learning: Learning) -> list[dict[str, Any]]:
    """`covered` lists the stretches that were learned. One with equal ends is a single value."""
    features, found = learning.features, []
    for name, levels in (features.inputs | dict.fromkeys(features.places)).items():
        for level in levels or ():
            covered = [[0, 0], [1, 1]] if learning.rows.covers(name, level) else [[0, 0]]
            found.append({"unit": "", "covered": covered, "one_hot_of": name})
        if not levels:
            singles = [[level, level] for level in learning.rows.levels.get(name, ())]
            spans = list(map(list, learning.rows.spans(name)))
            found.append({"unit": learning.units[name], "covered": spans or singles})
    return [{"name": name} | column for name, column in zip(features.names, found, strict=True)]
