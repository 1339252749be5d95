"""Run a network on rows: on NumPy for a few, which compiles nothing, and on JAX for many."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jax
import numpy as np

from leakcast.arrays import Floats
from leakcast.numerics.compilation import compiled
from leakcast.surrogate.perceptron import Array

Function = Callable[[Any, Array], Array]  # from a tree of arrays and (n, features)

CHUNK = 1 << 15  # one shape, so one compilation
IN_CACHE = 2048  # rows whose layers a processor's cache holds


def evaluated(function: Function, network: Any, features: Floats) -> Floats:
    if len(features) < CHUNK:
        parts = np.array_split(features, 1 + len(features) // IN_CACHE)
        return np.concatenate([function(network, part) for part in parts])
    run, placed = _compiled(function), jax.device_put(network)
    whole = len(features) - len(features) % CHUNK
    parts = [run(placed, features[start : start + CHUNK]) for start in range(0, whole, CHUNK)]
    if whole < len(features):
        parts.append(np.asarray(run(placed, features[-CHUNK:]))[whole - len(features) :])
    return np.concatenate(parts)


@cache
def _compiled(function: Function) -> Function:
    def run(network: Any, features: Array) -> Array:
        # A GPU would otherwise round each factor to three digits.
        with jax.default_matmul_precision("highest"):
            return function(network, features)

    return compiled(run)
