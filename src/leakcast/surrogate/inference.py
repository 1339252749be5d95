"""Run a network on rows: on NumPy for a few, which compiles nothing, and on JAX for many."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import jax
import numpy as np

from leakcast.arrays import Floats
from leakcast.data.prefetching import made_ahead
from leakcast.data.workers import cores
from leakcast.numerics.compilation import compiled
from leakcast.surrogate.perceptron import Array

Function = Callable[[Any, Array], Array]  # from a tree of arrays and (n, features)

CHUNK = 1 << 15  # one shape, so one compilation
IN_CACHE = 1024  # rows whose layers a processor's cache holds
MOST_THREADS = 8


def evaluated(function: Function, network: Any, features: Floats) -> Floats:
    if len(features) < CHUNK:
        parts = np.array_split(features, 1 + len(features) // IN_CACHE)
        return np.concatenate([function(network, part) for part in parts])
    run, placed = _compiled(function), jax.device_put(network)

    def from_row(start: int) -> Floats:
        first = min(start, len(features) - CHUNK)  # the last chunk overlaps the one before
        return np.asarray(run(placed, features[first : first + CHUNK]))[start - first :]

    # Such small products share cores poorly, so each core takes chunks of its own.
    threads = min(len(cores()), MOST_THREADS)
    return np.concatenate(list(made_ahead(from_row, range(0, len(features), CHUNK), threads)))


@cache
def _compiled(function: Function) -> Function:
    def run(network: Any, features: Array) -> Array:
        # A GPU would otherwise round each factor to three digits.
        with jax.default_matmul_precision("highest"):
            if jax.default_backend() != "cpu":
                return function(network, features)
            parts = features.reshape(-1, IN_CACHE, features.shape[1])
            return jax.lax.map(partial(function, network), parts).reshape(CHUNK, -1)

    return compiled(run)
