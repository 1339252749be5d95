"""The perceptron of the buried-pipeline paper's Table 2.

Layers of 128, 64 and 32 ReLU units with a dropout of 0.2 start from Xavier's weights. Adam takes
batches of 1,024 at a fixed rate of 0.001 on the mean squared error. It stops after 100 epochs, or
after 10 in which the validation loss has not fallen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from leakcast.arrays import Floats
from leakcast.data.batches import Batch, unpacked
from leakcast.data.features import Scaler
from leakcast.errors import InputError
from leakcast.numerics.compilation import compiled
from leakcast.surrogate.descent import in_steps
from leakcast.surrogate.inference import evaluated
from leakcast.surrogate.perceptron import Array, Layer
from leakcast.surrogate.regressor import Fitting, Stream
from leakcast.surrogate.table.network import SURVEYED_ROWS, DenseRegressor, Network

HIDDEN, DROPOUT, BATCH, LEARNING_RATE, PATIENCE = (128, 64, 32), 0.2, 1024, 1e-3, 10
# The paper names no validation set. It is this share of the training rows, aiming at so many.
VALIDATION_SHARES, VALIDATION_ROWS = (0.01, 0.1), 1_000_000
STEPS_AT_ONCE = 256
_ADAM = optax.flatten(optax.adam(LEARNING_RATE))


class State(NamedTuple):
    layers: Sequence[Layer]
    memory: Any  # Adam's
    noise: Array  # a counter, from which each step's dropout follows


@dataclass(eq=False)
class PaperMlp(DenseRegressor):
    """It keeps the weights of its best epoch."""

    name = "paper-mlp"
    epochs: int = 100
    seed: int = 42

    @staticmethod
    def forward(network: Network, features: Array) -> Array:
        values, xp = network.feature_scaler.scaled(features), features.__array_namespace__()
        for weight, bias in network.layers[:-1]:
            values = xp.maximum(values @ weight.T + bias, 0)
        weight, bias = network.layers[-1]
        return network.target_scaler.restored(values @ weight.T + bias)

    def learn(self, rows: Stream, fitting: Fitting) -> None:
        share = float(np.clip(VALIDATION_ROWS / len(rows), *VALIDATION_SHARES))
        training, validation = rows.split("row", share, self.seed)
        if not len(validation):
            raise InputError(f"{self.name}: {len(rows)} rows are too few. Give it 10 or more.")
        network = untrained(next(training.batches(SURVEYED_ROWS, self.seed)), self.seed)
        checked = next(validation.batches(len(validation)))
        # For each epoch: the validation loss and the watched error.
        start = started(network, self.seed), network.layers, np.empty((0, 2))
        saved = fitting.checkpoint.resumed(start)
        state, best, history = saved if len(saved[2]) <= self.epochs else start
        while len(history) < self.epochs and not _has_stalled(history[:, 0]):
            state = after_an_epoch(state, network, training, self.seed + len(history))
            self.network_ = network._replace(layers=jax.device_get(state.layers))
            row = self._loss(checked), fitting.error(self.values)
            best = self.network_.layers if row[0] < history[:, 0].min(initial=np.inf) else best
            fitting.checkpoint.save((state, best, history := np.vstack([history, row])))
            fitting.on_share(len(history) / self.epochs)
        self.network_ = network._replace(layers=best)
        self.curve_ = dict(enumerate(history[:, 1].tolist(), start=1))

    def _loss(self, rows: Batch) -> float:
        scaled = self.network_.target_scaler.scaled
        errors = scaled(evaluated(self.forward, self.network_, rows.features)) - scaled(
            rows.targets
        )
        return float(np.average(np.mean(errors**2, axis=1, dtype=float), weights=rows.weights))


def untrained(survey: Batch, seed: int) -> Network:
    """The paper's time is a step's number. So wide columns go by their logarithm, as ours do."""
    random, layers = np.random.default_rng(seed), []
    for inputs, outputs in pairwise((survey.features.shape[1], *HIDDEN, survey.targets.shape[1])):
        weight = random.uniform(-1, 1, (outputs, inputs)) * np.sqrt(6 / (inputs + outputs))
        layers.append(Layer(weight.astype("f4"), np.zeros(outputs, "f4")))
    return Network(Scaler.fitted(survey.features), Scaler.straight(survey.targets), layers)


def started(network: Network, seed: int) -> State:
    return State(network.layers, _ADAM.init(network.layers), np.uint32(seed))


def after_an_epoch(state: State, network: Network, rows: Stream, seed: int) -> State:
    """The next batches are sent while the last are worked on."""
    features, targets, inputs = jax.device_put((*network[:2], rows.inputs))
    for part in rows.packed(STEPS_AT_ONCE * BATCH, seed):
        before, state = state, _steps(state, features, targets, inputs, in_steps(part, BATCH))
        jax.block_until_ready(before.noise)
    return state


def _has_stalled(losses: Floats) -> bool:
    return len(losses) > PATIENCE and len(losses) - 1 - int(losses.argmin()) >= PATIENCE


@compiled
def _steps(state: State, features: Scaler, targets: Scaler, inputs: Array, packed: Batch) -> State:
    def step(state: State, own: Batch) -> tuple[State, None]:
        slopes = gradient(state.layers, unpacked(inputs, own), state.noise)
        updates, memory = _ADAM.update(slopes, state.memory)
        return State(optax.apply_updates(state.layers, updates), memory, state.noise + 1), None

    # A case's inputs are scaled once, and not in each of its rows.
    width = inputs.shape[1]
    inputs = Scaler(*(part[:width] for part in features)).scaled(inputs)
    scaled = Batch(
        Scaler(*(part[width:] for part in features)).scaled(packed.features),
        targets.scaled(packed.targets),
        packed.weights / packed.weights.sum(axis=1, keepdims=True),
        packed.cases,
    )
    return jax.lax.scan(step, state, scaled)[0]


def gradient(layers: Sequence[Layer], rows: Batch, noise: Array) -> list[Layer]:
    """Backpropagation, written out: a dropped unit is 0, so no mask need be kept or made twice."""
    inputs: list[Array] = [rows.features]
    targets, weights = rows.targets, rows.weights[:, None]
    for depth, (weight, bias) in enumerate(layers[:-1]):
        sums = inputs[-1] @ weight.T + bias
        is_kept = kept(sums.shape, noise * len(HIDDEN) + depth)
        inputs.append(jnp.where(is_kept, jnp.maximum(sums, 0) / (1 - DROPOUT), 0))
    errors = inputs[-1] @ layers[-1].weight.T + layers[-1].bias - targets
    slope, found = 2 * errors * weights / targets.shape[1], []
    for layer, values in zip(layers[::-1], inputs[::-1], strict=True):
        found.append(Layer(slope.T @ values, slope.sum(axis=0)))
        slope = jnp.where(values > 0, slope @ layer.weight / (1 - DROPOUT), 0)
    return found[::-1]


def kept(shape: tuple[int, ...], counter: Array) -> Array:
    """Which units stay. JAX's own generators would take longer than the rest of the step."""
    places = jnp.arange(np.prod(shape), dtype=jnp.uint32).reshape(shape)
    return _hashed(places ^ _hashed(counter)) >= np.uint32(DROPOUT * 2**32)


def _hashed(bits: Array) -> Array:
    """Wellons's lowbias32."""
    bits = (bits ^ bits >> 16) * np.uint32(0x7FEB352D)
    bits = (bits ^ bits >> 15) * np.uint32(0x846CA68B)
    return bits ^ bits >> 16
