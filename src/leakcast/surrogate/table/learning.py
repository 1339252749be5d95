"""What a learner of rows was shown, and so what it may be asked."""

from typing import Any

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.batches import Batch, Rows
from leakcast.data.case import Record
from leakcast.data.features import Features
from leakcast.surrogate.coverage import Coverage
from leakcast.surrogate.zones import ON_THE_GROUND

DURATION = "run.duration"
NODES, MOST_TIMES = (32, 22, 16), 16  # each axis gets these twice: for all rows, and for the cloud


class Learning(Record):
    features: Features
    targets: tuple[str, ...]
    units: dict[str, str]
    rows: Coverage  # of each input and place
    axes: list[list[float]]  # x, y and z of a lattice that spans a field's rows
    times: list[float]
    scenario: dict[str, Any] | None  # one case's tables, if the inputs are keys of a scenario


def learning_of(rows: Rows, survey: Batch) -> Learning:
    table = rows.table
    headers = [table.headers[number] for number in rows.cases]
    coverage = Coverage.of([header.inputs for header in headers])
    times = sorted(
        {time for n in rows.cases for time in table.entries[n].times if time is not None}
    )
    axes, spans = [], {}
    if table.places:
        in_cloud = survey.features[survey.targets[:, 0] >= min(0.01, survey.targets.max())]
        axes = [_axis(survey.features[:, a - 3], in_cloud[:, a - 3], NODES[a]) for a in range(3)]
        if 0 < axes[2][0] < ON_THE_GROUND * axes[2][-1]:
            axes[2].insert(0, 0.0)
        spans = {name: (axis[0], axis[-1]) for name, axis in zip("xyz", axes, strict=True)}
    if "time" in table.places:
        spans["time"] = times[0], times[-1]
        # `predict` goes only as far as every case did, unless it is told each case's duration.
        ends = [table.entries[number].times[-1] or 0 for number in rows.cases]
        end = max(ends) if DURATION in rows.features.inputs else min(ends)
        begun = [time for time in times if 0 < time <= end] or times[:1]
        shares = np.linspace(0, 1, MOST_TIMES)
        times = np.unique(np.quantile(begun, shares, method="nearest")).tolist()
    has_scenarios = all(header.scenario for header in headers)
    return Learning(
        features=rows.features,
        targets=table.targets,
        units={
            n: table.units.get(n, "")
            for n in (*rows.features.inputs, *table.places, *table.targets)
        },
        rows=coverage.model_copy(update={"ranges": coverage.ranges | spans}),
        axes=axes,
        times=times,
        scenario=headers[0].scenario if has_scenarios else None,
    )


def _axis(everywhere: Floats, in_cloud: Floats, nodes: int) -> list[float]:
    shares = np.linspace(0, 1, nodes)
    even = np.linspace(in_cloud.min(), in_cloud.max(), nodes // 2)
    found = [np.quantile(everywhere, shares), np.quantile(in_cloud, shares[::2]), even]
    return [float(node) for node in np.unique(np.concatenate(found).astype(np.float32))]
