"""leakcast export"""

from pathlib import Path
from typing import Annotated, Any

import typer

import leakcast
from leakcast.cli import sampling
from leakcast.cli.progress import progress_bar
from leakcast.cli.shared import AsJson, fail, show_json, show_rows


def export(
    source: Annotated[
        str, typer.Argument(help="A data set's folder; or a model's file, or the name buried.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help=".parquet, or .onnx for a model.")
    ],
    method: sampling.Method = None,
    every: sampling.Every = None,
    offset: sampling.Offset = 0,
    seed: sampling.Seed = 0,
    targets: sampling.Targets = None,
    as_json: AsJson = False,
) -> None:
    """Write a data set's rows, or a sample of them, as Parquet; or a model as ONNX."""
    chosen = sampling.sampling_of(method, every, offset, seed)
    try:
        with progress_bar(log_every_s=30) as progress:
            written = leakcast.export(source, output, chosen, targets or (), progress)
    except OSError as error:
        fail(f"{output}: could not be written ({error.strerror or error}). Check the disk's space.")
    if as_json:
        show_json(written.to_dict())
    else:
        notes = {"Notes": "\n".join(written.notes)} if written.notes else {}
        show_rows(_contents(written.to_dict()) | notes)


def _contents(written: dict[str, Any]) -> dict[str, str]:
    if "rows" in written:
        return {"Rows": f"{written['rows']:,}"}
    return {
        side.title(): "\n".join(
            f"{n:<3} {column['name']}" + f" [{column['unit']}]" * bool(column["unit"])
            for n, column in enumerate(written[side])
        )
        for side in ("columns", "targets")
    }
