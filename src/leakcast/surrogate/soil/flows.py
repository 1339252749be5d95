"""A small network for what is not in the field: the leak's rate, what vents, and the uplift."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import jax
import numpy as np
import optax

from leakcast.arrays import Floats
from leakcast.data.case import Header
from leakcast.data.solving import SERIES
from leakcast.surrogate.calibration import calibrate
from leakcast.surrogate.descent import STEPS_AT_ONCE, Descent, muon, new_layers
from leakcast.surrogate.perceptron import Array, Layer, layers_named, named_tensors, perceptron
from leakcast.surrogate.soil.prior import Leak, leak_of
from leakcast.surrogate.soil.regressor import SoilRegressor

WIDTH, DEPTH, BATCH, STEPS_PER_SCENARIO, LEAST_STEPS = 64, 3, 512, 4, 1000
FIRST_S = 0.5  # earlier moments show the solver's first guess
OUTLIER = 0.02
# Each series goes by the logarithm of its sum with a floor. The two of the gas that vents are
# shares of the leak, and of the leak over the depth squared.
FLOORS = np.array([0, 0.003, 0.0003, 0.03])
HOLDING, LIFTING = 0.5, 1.25  # estimates of the uplift between these are left to the solver
UNCALIBRATED = np.log(3)  # the margin where there are too few scenarios to find one


class Series(NamedTuple):
    """As a `Seepage` has them."""

    mass_flow_kg_s: Floats
    vented_kg_s: Floats
    peak_flux_kg_m2_s: Floats
    uplift_ratios: Floats


assert Series._fields == SERIES


@dataclass(frozen=True, eq=False)
class Flows:
    layers: Sequence[Layer]
    margins: Floats  # for each series' last value, in its logarithm

    @classmethod
    def fitted(cls, soil: Any, training: Sequence[Header], calibration: Sequence[Header]) -> Self:
        numbers, targets = map(
            np.concatenate, zip(*(_rows(soil, h) for h in training), strict=True)
        )
        sizes, key = (numbers.shape[1], len(SERIES), WIDTH, DEPTH), jax.random.key(soil.seed)
        steps = max(STEPS_PER_SCENARIO * len(training), LEAST_STEPS)
        descent = Descent(_misfit, new_layers(sizes, key, len(SERIES)), steps, muon)
        shared, random = jax.device_put((numbers, targets)), np.random.default_rng(soil.seed)
        for _ in range(descent.rounds):
            descent.take_round(shared, random.integers(len(numbers), size=(STEPS_AT_ONCE, BATCH)))
        unbounded = cls(descent.weights, np.full(len(SERIES), UNCALIBRATED))
        if not calibration:
            return unbounded
        ends = (_rows(soil, header) for header in calibration)
        short = np.array(
            [truth[-1] - perceptron(unbounded.layers, seen[-1]) for seen, truth in ends]
        )
        bounds = (calibrate(column.clip(0).tolist()) for column in short.T)
        return replace(
            unbounded, margins=np.array([b.margin if b else UNCALIBRATED for b in bounds])
        )

    def series(self, soil: SoilRegressor, leak: Leak, bounded: bool = False) -> Series:
        """At each of the leak's rows. The uplift is never raised: see `could_go_either_way`."""
        unit, usual = _scales(soil, leak)
        logarithms = perceptron(self.layers, _numbers(soil, leak)) + usual
        raised = logarithms + bounded * np.append(self.margins[:-1], 0)
        rate, vented, flux, uplift = ((np.exp(raised) - FLOORS).clip(0) * unit).T
        return Series(rate, vented, flux, np.maximum.accumulate(uplift))

    def could_go_either_way(self, uplift: float) -> bool:
        """Few scenarios come near a blowout, so the margin alone would say little about those."""
        return bool(LIFTING > uplift >= min(HOLDING, np.exp(-2 * self.margins[-1])))

    def tensors(self) -> dict[str, np.ndarray]:
        return named_tensors("flows", self.layers) | {"flow_margins": self.margins}

    @classmethod
    def restored(cls, tensors: Mapping[str, np.ndarray]) -> Self:
        return cls(layers_named("flows", tensors), tensors["flow_margins"])


def _rows(soil: SoilRegressor, header: Header) -> tuple[Floats, Floats]:
    times = np.array(header.series["time_s"])
    kept = times >= min(FIRST_S, times[-1])
    places = dict.fromkeys("xyz", 0.0) | {"time": times[kept]}
    leak = leak_of(soil.columns_, soil.columns_.features.encoded(header.inputs | places))
    unit, usual = _scales(soil, leak)
    values = np.column_stack([header.series[name] for name in SERIES])[kept].clip(1e-30)
    return _numbers(soil, leak), (np.log(values / unit + FLOORS) - usual).astype("f4")


def _numbers(soil: SoilRegressor, leak: Leak) -> Floats:
    return np.asarray((leak.numbers - soil.network_.mean) / soil.network_.scale)


def _scales(soil: SoilRegressor, leak: Leak) -> tuple[Floats, Floats]:
    """What each series is measured in, and its logarithm if the network corrects nothing."""
    rate, ones = leak.rate * soil.columns_.gases.gas_density, np.ones(len(leak.rate))
    unit = np.column_stack([rate, rate, rate / leak.hole[:, 2] ** 2, ones])
    return unit, np.log(np.column_stack([ones, ones / 10, ones / 100, leak.uplift]) + FLOORS)


def _misfit(layers: Sequence[Layer], rows: tuple[Array, Array], index: Array) -> Array:
    found = perceptron(layers, rows[0][index])
    # The rate and the uplift matter most, and what vents varies most.
    misfit = optax.huber_loss(found, rows[1][index], delta=OUTLIER) * np.array(
        [1, 0.2, 0.2, 1], "f4"
    )
    return misfit.mean() / OUTLIER
