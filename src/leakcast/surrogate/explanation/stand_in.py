"""A smooth curve through a few hundred of a slow function's values, to ask in its place.

It is a Gaussian process on the logarithm: a power law, plus a bump for each known value with a
width of its own along each column (Rasmussen and Williams 2006, sections 5.1 and 5.4).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from leakcast.arrays import Floats
from leakcast.data.features import Scaler
from leakcast.surrogate.explanation.players import is_logarithmic

FLOOR_SHARE = 0.15  # of the mean value, added so that a distance of 0 has a logarithm
MOST_TUNED, TUNING_STEPS = 300, 80  # tuning costs the cube of the values that it sees
ROWS_AT_ONCE = 1024
# The logarithms of each column's sharpness, of the bumps' variance and of the noise's.
_START, _BOUNDS = (-2.0, -1.0, -6.0), ((-7.0, 0.0), (-10.0, 4.0), (-13.0, 0.0))


@dataclass(frozen=True, eq=False)
class StandIn:
    scaler: Scaler
    floor: float
    trend: Floats  # a slope for each column, and then a constant
    sharpness: Floats
    centres: Floats
    heights: Floats
    median_miss: float  # as a share, at a known value that is left out of the fit

    @classmethod
    def through(cls, rows: Floats, values: Floats) -> Self:
        """The values are 0 or more."""
        scaler, floor = scaler_for(rows), FLOOR_SHARE * float(values.mean()) or 1.0
        x, y = scaler.scaled(rows).astype(float), np.log(values + floor)
        mean, ones = y.mean(), np.ones((len(x), 1))
        settings = np.exp(_tuned(x[-MOST_TUNED:], y[-MOST_TUNED:] - mean))
        inverse = np.linalg.inv(_covariances(settings, x)[0])
        weights = inverse @ (y - mean)
        trend = weights @ np.hstack([x, ones])
        trend[-1] += mean
        left_out = np.exp(y - weights / inverse.diagonal()) - floor
        miss = float(np.median(abs(left_out - values) / np.maximum(values, floor / 100)))
        sharpness = settings[:-2]
        return cls(scaler, floor, trend, sharpness, x * sharpness, settings[-2] * weights, miss)

    def __call__(self, rows: Floats) -> Floats:
        parts = np.array_split(self.scaler.scaled(rows), 1 + len(rows) // ROWS_AT_ONCE)
        logarithms = [
            x @ self.trend[:-1] + _bumps(x * self.sharpness, self.centres) @ self.heights
            for x in parts
        ]
        values = np.exp(np.concatenate(logarithms) + self.trend[-1]) - self.floor
        return np.asarray(values.clip(0))

    def doubts(self, rows: Floats, jitter: float) -> Floats:
        """The covariance of the bumps between these rows, as a share of that with nothing known."""
        at, centres = self.scaler.scaled(rows) * self.sharpness, self.centres
        across, known = _bumps(at, centres), _bumps(centres, centres)
        settled = across @ np.linalg.solve(known + jitter * np.eye(len(known)), across.T)
        return np.asarray(_bumps(at, at) - settled)


def scaler_for(rows: Floats) -> Scaler:
    straight = Scaler.straight(rows)
    columns = (n for n, column in enumerate(rows.T) if not is_logarithmic(column))
    return Scaler.fitted(rows, {n: (straight.centre[n], straight.knee[n]) for n in columns})


def _bumps(at: Floats, centres: Floats) -> Floats:
    exponents = at @ centres.T
    exponents -= np.sum(at**2, axis=1, keepdims=True) / 2
    exponents -= np.sum(centres**2, axis=1) / 2
    return np.asarray(np.exp(exponents, out=exponents))


def _covariances(settings: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The whole, and the bumps' part of it."""
    bumps = settings[-2] * _bumps(x * settings[:-2], x * settings[:-2])
    return bumps + x @ x.T + 1 + settings[-1] * np.eye(len(x)), bumps


def _tuned(x: Floats, y: Floats) -> Floats:
    """The settings under which the known values are likeliest."""

    def surprise(logarithms: Floats) -> tuple[float, Floats]:
        settings = np.exp(logarithms)
        whole, bumps = _covariances(settings, x)
        inverse = np.linalg.inv(whole)
        weights = inverse @ y
        slope = (inverse - np.outer(weights, weights)) / 2
        felt, sharp = slope * bumps, x * settings[:-2]
        widths = 2 * (np.sum(sharp * (felt @ sharp), axis=0) - felt.sum(axis=1) @ sharp**2)
        gradient = np.append(widths, [felt.sum(), settings[-1] * slope.trace()])
        return float(y @ weights + np.linalg.slogdet(whole)[1]) / 2, gradient

    start, bounds = (np.repeat(part, [x.shape[1], 1, 1], axis=0) for part in (_START, _BOUNDS))
    found = minimize(surprise, start, jac=True, bounds=bounds, options={"maxiter": TUNING_STEPS})
    return np.asarray(found.x)
