"""Fit the soil networks to a data set's rows. Nothing here sees a held-out row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import jax
import jax.numpy as jnp
import numpy as np

from leakcast.arrays import Floats
from leakcast.data.batches import Batch, Rows
from leakcast.scenario import Scenario
from leakcast.surrogate.descent import descended, muon, new_layers
from leakcast.surrogate.inference import evaluated
from leakcast.surrogate.perceptron import Array, layers_named, named_tensors
from leakcast.surrogate.regressor import Fitting, Regressor, Stream
from leakcast.surrogate.soil import network as net
from leakcast.surrogate.soil.columns import Columns
from leakcast.surrogate.soil.network import Network
from leakcast.surrogate.soil.prior import leak_of

SURVEYED_ROWS = 200_000
STEPS_PER_SCENARIO, LEAST_STEPS = 10, 1500
WIDTH, DEPTH, BATCH = 96, 3, 2048
LEAST_SCALE = 0.05  # a number that hardly varies is not magnified
ENTROPY_SHARE = 0.1  # cross-entropy weighs lean gas more, and keeps a gradient where a front is off
BAND, DOUBT_SHARE = (0.015, 0.25), 1e-5
_SCALERS, _PERCEPTRONS = Network._fields[:2], Network._fields[2:]


@dataclass(eq=False)
class SoilRegressor(Regressor):
    """It leaves the rows' weights out, so that an adaptive sample's focus is its own."""

    name = "soil"
    steps: int | None = None
    seed: int = 0

    def learn(self, rows: Stream, fitting: Fitting) -> None:
        assert isinstance(rows, Rows)
        usual = Scenario.model_validate(rows.table.headers[rows.cases[0]].scenario)
        self.columns_ = columns = Columns(rows.features, usual)
        numbers = leak_of(columns, next(rows.batches(SURVEYED_ROWS, self.seed)).features).numbers
        network = _untrained(numbers, self.seed)

        def loss(layers: dict[str, Array], fixed: Network, batch: Batch) -> Array:
            return _misfit(fixed._replace(**layers), columns, batch.features, batch.targets[:, 0])

        steps = self.steps or max(STEPS_PER_SCENARIO * len(rows.cases), LEAST_STEPS)
        layers, self.curve_ = descended(
            loss,
            ({name: getattr(network, name) for name in _PERCEPTRONS}, network),
            lambda layers, x: evaluated(self.forward, network._replace(**layers), x),
            rows,
            (BATCH, steps, self.seed, muon),
            fitting,
        )
        self.network_ = network._replace(**layers)

    @cached_property
    def forward(self) -> Callable[[Network, Array], Array]:
        def fractions(network: Network, features: Array) -> Array:
            cloud = net.cloud_of(network, leak_of(self.columns_, features))
            return net.fraction_of(net.read(network, cloud, features[:, -3:])[0])[:, None]

        return fractions

    def values(self, features: Floats) -> Floats:
        return evaluated(self.forward, self.network_, features)

    def tensors(self) -> dict[str, np.ndarray]:
        tensors = {name: getattr(self.network_, name) for name in _SCALERS}
        for name in _PERCEPTRONS:
            tensors |= named_tensors(name, getattr(self.network_, name))
        return tensors

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        layers = (layers_named(name, tensors) for name in _PERCEPTRONS)
        self.network_ = Network._make([*(tensors[name] for name in _SCALERS), *layers])


def _untrained(numbers: Floats, seed: int) -> Network:
    """The closed-form cloud, uncorrected."""
    cloud, ray = jax.random.split(jax.random.key(seed))
    seen = net.CONTEXT + net.PLACE_NUMBERS
    return Network(
        numbers.mean(axis=0, dtype=float).astype("f4"),
        np.maximum(numbers.std(axis=0, dtype=float), LEAST_SCALE).astype("f4"),
        new_layers((numbers.shape[1], 3 + net.CONTEXT, WIDTH, DEPTH), cloud, 3),
        new_layers((seen, net.CURVE_NUMBERS, WIDTH, DEPTH), ray, net.CURVE_NUMBERS),
    )


def _misfit(network: Network, columns: Columns, features: Array, truth: Array) -> Array:
    cloud = net.cloud_of(network, leak_of(columns, features))
    logit, ray = net.read(network, cloud, features[:, -3:])
    entropy = jnp.logaddexp(0, logit) - truth * logit
    # The usual error is the scale of a Laplace distribution.
    banded = jnp.clip(truth, *BAND)
    error = jax.lax.stop_gradient(jnp.abs(logit - jnp.log(banded / (1 - banded))))
    surprise = jnp.where(banded == truth, error / ray.usual_error + jnp.log(ray.usual_error), 0)
    misfit = (net.fraction_of(logit) - truth) ** 2 + ENTROPY_SHARE * entropy
    return 100 * (misfit + DOUBT_SHARE * surprise).mean()
