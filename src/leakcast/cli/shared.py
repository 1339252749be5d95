"""What every command shares: its common parameters, its output and its errors.

Text is written as it is, never as rich markup, because it can hold what a user typed.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, NoReturn, ParamSpec

import typer

from leakcast.errors import InputError, SolverError

FAILED, BAD_INPUT = 1, 2

Parameters = ParamSpec("Parameters")
ScenarioFile = Annotated[Path, typer.Argument(help="A scenario file, in TOML or JSON.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def reporting_errors(command: Callable[Parameters, None]) -> Callable[Parameters, None]:
    """Turn bad input, or a solver's breakdown, into one message and an exit code."""

    @wraps(command)
    def run(*args: Parameters.args, **kwargs: Parameters.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except InputError as error:
            fail(str(error), BAD_INPUT)
        except SolverError as error:
            fail(str(error) or "the solver broke down, so there is no answer.")

    return run


def fail(message: str, exit_code: int = FAILED) -> NoReturn:
    typer.echo(f"error: {message}", err=True)
    raise typer.Exit(exit_code)


def show_json(answer: Mapping[str, object]) -> None:
    typer.echo(json.dumps(answer, indent=2, allow_nan=False))


def show_rows(rows: Mapping[str, str]) -> None:
    """Labels and their values, in two columns. A value may have several lines."""
    width = max(map(len, rows)) + 2
    for label, value in rows.items():
        typer.echo(label.ljust(width) + value.replace("\n", "\n" + " " * width))


def show_table(rows: Sequence[Mapping[str, str]]) -> None:
    """Columns under their headings, and then an empty line."""
    lines = [{key: key for row in rows for key in row}, *rows]
    widths = {key: max(len(line.get(key, "")) for line in lines) for key in lines[0]}
    for line in lines:
        typer.echo("  ".join(line.get(key, "").ljust(n) for key, n in widths.items()).rstrip())
    typer.echo()


def assumed_rows(assumed: Mapping[str, str]) -> dict[str, str]:
    """The row that lists the defaults taken, if any were."""
    lines = [f"{key} = {value}" for key, value in assumed.items()]
    return {"Assumed": "\n".join(lines)} if lines else {}
