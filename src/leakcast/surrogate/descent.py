"""Gradient descent, as each of our own networks is fitted."""

import math
import time
from collections.abc import Callable
from typing import Any

import equinox as eqx
import jax
import numpy as np
import optax

from leakcast.arrays import Floats
from leakcast.data.batches import Batch, unpacked
from leakcast.numerics.compilation import compiled
from leakcast.surrogate.perceptron import Array, Layer
from leakcast.surrogate.regressor import Fitting, Stream

STEPS_AT_ONCE, ROWS_AT_ONCE = 250, 1 << 18
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.02
CURVE_POINTS, CHECKPOINT_S = 20, 30

Optimiser = Callable[[optax.Schedule], optax.GradientTransformation]


def adam(schedule: optax.Schedule) -> optax.GradientTransformation:
    return optax.adamw(schedule, weight_decay=WEIGHT_DECAY)


def muon(schedule: optax.Schedule) -> optax.GradientTransformation:
    """Jordan's (2024) orthogonal steps. They cost more, and reach a close fit in far fewer."""
    return optax.contrib.muon(lambda n: 2 * schedule(n), weight_decay=WEIGHT_DECAY, adam_b2=0.99)


class Descent:
    """A cosine schedule, in `rounds` of so many steps `at_once`.

    The loss takes the weights, what every step shares, and what is each step's own.
    """

    def __init__(
        self,
        loss: Callable[[Any, Any, Any], Array],
        weights: Any,
        steps: float,
        method: Optimiser = adam,
        at_once: int = STEPS_AT_ONCE,
    ) -> None:
        self.rounds = math.ceil(steps / at_once)
        total = self.rounds * at_once
        schedule = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, total // 20, total)
        optimiser = optax.chain(optax.clip_by_global_norm(1.0), method(schedule))

        def advance(state: Any, shared: Any, each: Any) -> Any:
            def step(state: Any, own: Any) -> tuple[Any, None]:
                weights, memory = state
                gradient = jax.grad(loss)(weights, shared, own)
                updates, memory = optimiser.update(gradient, memory, weights)
                return (eqx.apply_updates(weights, updates), memory), None

            return jax.lax.scan(step, state, each)[0]

        self._advance, self.state = compiled(advance), (weights, optimiser.init(weights))

    def take_round(self, shared: Any, each: Any) -> None:
        """It returns once the round before is done, so the next can be made ready meanwhile."""
        before, self.state = self.state, self._advance(self.state, shared, each)
        jax.block_until_ready(before)

    @property
    def weights(self) -> Any:
        return jax.device_get(self.state[0])


def descended(
    loss: Callable[[Any, Any, Any], Array],
    start: tuple[Any, Any],
    predict: Callable[[Any, Floats], Floats],
    rows: Stream,
    pace: tuple[int, float, int, Optimiser],
    fitting: Fitting,
) -> tuple[Any, dict[float, float]]:
    """The weights and the learning curve. A step's own part is a `Batch`.

    `start` is the first weights and what every step shares. `pace` is the batch's size, the steps,
    the seed and the optimiser.
    """
    (weights, shared), (batch, steps, seed, method) = start, pace
    at_once = min(STEPS_AT_ONCE, ROWS_AT_ONCE // batch)
    descent = Descent(
        lambda weights, shared, packed: loss(weights, shared[0], unpacked(shared[1], packed)),
        *(weights, steps, method, at_once),
    )
    shared = jax.device_put((shared, rows.inputs))
    errors, every = np.full(descent.rounds + 1, np.nan), math.ceil(descent.rounds / CURVE_POINTS)
    descent.state, errors, begun = fitting.checkpoint.resumed((descent.state, errors, 0))
    stream, saved = rows.packed(at_once * batch, seed + int(begun), True), time.monotonic()
    for done in range(int(begun) + 1, descent.rounds + 1):
        descent.take_round(shared, in_steps(next(stream), batch))
        if (descent.rounds - done) % every == 0:
            errors[done] = fitting.error(lambda features: predict(descent.weights, features))
        if time.monotonic() > saved + CHECKPOINT_S:
            fitting.checkpoint.save((descent.state, errors, done))
            saved = time.monotonic()
        fitting.on_share(done / descent.rounds)
    watched = np.flatnonzero(np.isfinite(errors)).tolist()
    return descent.weights, {n * at_once * batch / len(rows): float(errors[n]) for n in watched}


def in_steps(rows: Batch, size: int) -> Batch:
    """With a first axis for the step. A short last one is filled with rows that weigh nothing."""
    steps = -(-len(rows.cases) // size)
    if lacking := steps * size - len(rows.cases):
        rows = rows.taken(np.arange(steps * size) % len(rows.cases))
        rows.weights[-lacking:] = 0
    return rows.each(lambda column: column.reshape(steps, size, *column.shape[1:]))


def new_layers(sizes: tuple[int, int, int, int], key: Array, silent: int) -> list[Layer]:
    """`sizes` are the inputs, outputs, width and depth. The first `silent` outputs start at 0."""
    layers = eqx.nn.MLP(*sizes, key=key).layers
    *hidden, last = (Layer(layer.weight, layer.bias) for layer in layers)
    return [*hidden, Layer(*(part.at[:silent].set(0) for part in last))]
