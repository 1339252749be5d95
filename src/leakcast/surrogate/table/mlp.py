"""Our own perceptron for any rows."""

from dataclasses import dataclass

import jax
import numpy as np
import optax

from leakcast.data.batches import Batch
from leakcast.data.features import Scaler
from leakcast.surrogate.descent import adam, descended, new_layers
from leakcast.surrogate.inference import evaluated
from leakcast.surrogate.perceptron import Array, Layer, perceptron
from leakcast.surrogate.regressor import Fitting, Stream
from leakcast.surrogate.table.network import FAINT, SURVEYED_ROWS, DenseRegressor, Network

BATCH = 512
FIELD_SIZE, CASES_SIZE = (96, 4), (32, 2)  # width and depth; a table of cases has few rows
PASSES, STEPS = 100, (3000, 40_000)
OUTLIER = 0.1  # beyond this scaled error the loss is linear


@dataclass(eq=False)
class Mlp(DenseRegressor):
    """It leaves the rows' weights out of a field, so that an adaptive sample's focus is its own."""

    name = "mlp"
    steps: int | None = None
    seed: int = 0

    @staticmethod
    def forward(network: Network, features: Array) -> Array:
        scaled = perceptron(network.layers, network.feature_scaler.scaled(features))
        return network.target_scaler.restored(scaled)

    def learn(self, rows: Stream, fitting: Fitting) -> None:
        survey = next(rows.batches(SURVEYED_ROWS, self.seed))
        inputs, outputs = survey.features.shape[1], survey.targets.shape[1]
        sizes = inputs, outputs, *(FIELD_SIZE if rows.is_field else CASES_SIZE)
        network = Network(
            Scaler.fitted(survey.features, _bends(survey) if rows.is_field else {}),
            Scaler.fitted(survey.targets, {0: (0, FAINT)} if rows.is_field else {}),
            new_layers(sizes, jax.random.key(self.seed), silent=outputs),
        )

        def loss(layers: list[Layer], fixed: Network, batch: Batch) -> Array:
            features, targets, weights = batch.features, batch.targets, batch.weights[:, None]
            found = perceptron(layers, fixed.feature_scaler.scaled(features))
            misfit = optax.huber_loss(found, fixed.target_scaler.scaled(targets), delta=OUTLIER)
            return (misfit if rows.is_field else misfit * weights / survey.weights.mean()).mean()

        batch = min(BATCH, len(rows))
        steps = self.steps or np.clip(PASSES * len(rows) / batch, *STEPS)
        layers, self.curve_ = descended(
            loss,
            (network.layers, network),
            lambda layers, x: evaluated(self.forward, network._replace(layers=layers), x),
            rows,
            (batch, steps, self.seed, adam),
            fitting,
        )
        self.network_ = network._replace(layers=layers)


def _bends(survey: Batch) -> dict[int, tuple[float, float]]:
    """Positions are magnified around the richest gas, where the field changes fastest."""
    weights, bends = survey.targets[:, 0].astype(float) ** 3 + 1e-30, {}
    for column in (-3, -2, -1):
        at = survey.features[:, column]
        centre = np.average(at, weights=weights)
        spread = np.sqrt(np.average((at - centre) ** 2, weights=weights))
        bends[column] = float(centre), float(max(spread, 1e-3 * np.ptp(at), 1e-6))
    return bends
