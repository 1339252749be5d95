"""Dense layers between two scalers, which is what both perceptrons learn."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.features import Scaler
from leakcast.surrogate.inference import evaluated
from leakcast.surrogate.perceptron import Array, Layer, layers_named, named_tensors
from leakcast.surrogate.regressor import Regressor

FAINT = 0.004  # a mole fraction goes by its logarithm above this, and straight below it
SURVEYED_ROWS = 1_000_000  # for the scalers


class Network(NamedTuple):
    feature_scaler: Scaler
    target_scaler: Scaler
    layers: Sequence[Layer]


class DenseRegressor(Regressor):
    network_: Network

    @staticmethod
    @abstractmethod
    def forward(network: Network, features: Array) -> Array:
        """From features to targets, each in its own unit."""

    def values(self, features: Floats) -> Floats:
        return evaluated(self.forward, self.network_, features)

    def tensors(self) -> dict[str, np.ndarray]:
        scalers = {name: np.array(getattr(self.network_, name)) for name in Network._fields[:2]}
        return named_tensors("layers", self.network_.layers) | scalers

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        features, targets = (Scaler(*tensors[name]) for name in Network._fields[:2])
        self.network_ = Network(features, targets, layers_named("layers", tensors))
