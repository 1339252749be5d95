"""leakcast evaluate"""

from pathlib import Path
from typing import Annotated

import typer

import leakcast
from leakcast.cli.shared import AsJson, fail, show_json, show_rows
from leakcast.errors import InputError
from leakcast.files import check_writable, replacing

MOST_SHOWN = 20


def evaluate(
    model: Annotated[Path, typer.Argument(help="A model that learned from rows.")],
    rows: Annotated[Path, typer.Argument(help="A table with a column for each of its inputs.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.csv", help="The values, row for row."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give a model's best estimate, with no bound, for each row of a table."""
    if output:
        if output.suffix.lower() != ".csv":
            raise InputError(f"{output}: has no known ending. Use .csv.")
        check_writable(output, [model, rows])
    values = {name: column.tolist() for name, column in leakcast.evaluate(model, rows).items()}
    if output:
        _write(values, output)
    if as_json:
        show_json(values)
    else:
        show_rows({name: _first(column) for name, column in values.items()})


def _write(values: dict[str, list[float]], path: Path) -> None:
    from leakcast.present.table import write_rows

    rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    try:
        with replacing(path) as scratch:
            write_rows(rows, scratch)
    except OSError as error:
        fail(f"{path}: could not be written ({error.strerror}). Check the disk's space.")


def _first(column: list[float]) -> str:
    more = [f"and {len(column) - MOST_SHOWN} more"] if len(column) > MOST_SHOWN else []
    return "\n".join([*(f"{value:.4g}" for value in column[:MOST_SHOWN]), *more])
