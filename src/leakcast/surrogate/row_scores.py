"""The usual scores of a regression, over rows that stream past."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.batches import Rows
from leakcast.surrogate.card import RowScores

BATCH = 1 << 19
BAND = "flammable band"  # the name of a field's scores over the rows between the LFL and the UFL


def score_rows(predict: Callable[[Floats], Floats], rows: Rows) -> dict[str, RowScores]:
    """For each target, in its own unit. The rows' weights make a sample's scores the whole's."""
    tallies, band = {name: _Tally() for name in rows.table.targets}, _Tally()
    limits = np.zeros((max(rows.table.headers) + 1, 2), np.float32)
    if rows.is_field:
        limits[list(rows.table.limits)] = list(rows.table.limits.values())
    for features, targets, weights, cases in rows.batches(BATCH):
        found = predict(features)
        for column, tally in enumerate(tallies.values()):
            tally.add(found[:, column], targets[:, column], weights)
        if rows.is_field:
            within = (limits[cases, 0] <= targets[:, 0]) & (targets[:, 0] <= limits[cases, 1])
            band.add(found[within, 0], targets[within, 0], weights[within])
    return {name: tally.scores for name, tally in (tallies | {BAND: band}).items() if tally.rows}


@dataclass
class _Tally:
    rows: int = 0
    shift: float = 0.0  # one of the values, which keeps their variance exact
    sums: Floats = field(default_factory=lambda: np.zeros(6))

    def add(self, found: Floats, truth: Floats, weights: Floats) -> None:
        if len(truth) and not self.rows:
            self.shift = float(truth[0])
        error, value = found.astype(float) - truth, truth.astype(float) - self.shift
        terms = 1, abs(error), error, error**2, value, value**2
        self.sums += [np.sum(term * weights, dtype=float) for term in terms]
        self.rows += len(truth)

    @property
    def scores(self) -> RowScores:
        absolute, bias, squared, mean, second = self.sums[1:] / self.sums[0]
        variance = second - mean**2
        return RowScores(
            rows=self.rows,
            mae=absolute,
            rmse=squared**0.5,
            r2=1 - squared / variance if variance > 0 else None,
            explained_variance=1 - (squared - bias**2) / variance if variance > 0 else None,
        )
