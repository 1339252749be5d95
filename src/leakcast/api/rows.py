"""A data set as rows: streamed to a learner, or written to a file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from leakcast.data.batches import Rows
from leakcast.data.rows import Table
from leakcast.data.sampling import Sampling
from leakcast.data.store import DataSet
from leakcast.files import check_writable
from leakcast.progress import Progress, silent


@dataclass(frozen=True)
class Exported:
    rows: int
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def rows(
    dataset: str | Path, sampling: Sampling | None = None, targets: Sequence[str] = ()
) -> Rows:
    """A data set's rows, to split and to stream in shuffled batches.

    Naming `targets`, such as "lfl_distance_m", gives one row for each case instead of its field.
    """
    return Rows.of(_table(dataset, sampling, targets))


def export_rows(
    dataset: str | Path,
    path: Path,
    sampling: Sampling | None = None,
    targets: Sequence[str] = (),
    progress: Progress | None = None,
) -> Exported:
    """Write the same rows, in their stored order, to a Parquet file."""
    from leakcast.data.parquet import write_parquet

    table = _table(dataset, sampling, targets)
    check_writable(path)
    count = write_parquet(table, path, partial(progress or silent, "Writing"))
    return Exported(count, sorted(table.notes))


def _table(dataset: str | Path, sampling: Sampling | None, targets: Sequence[str]) -> Table:
    names = [targets] if isinstance(targets, str) else targets
    return Table(DataSet.open(dataset), sampling or Sampling(), names)
