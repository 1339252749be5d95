"""The `leakcast` command. Each subcommand has one file: it parses, calls the library and shows.

They reach the library through `leakcast.<name>`, which is lazy, so that one command never waits
for another's imports.
"""

import warnings
from collections.abc import Callable
from typing import Annotated

import typer

import leakcast
from leakcast.cli.build import build
from leakcast.cli.compare import compare
from leakcast.cli.evaluate import evaluate
from leakcast.cli.example import example
from leakcast.cli.explain import explain
from leakcast.cli.export import export
from leakcast.cli.import_files import import_files
from leakcast.cli.inspect import inspect
from leakcast.cli.predict import predict
from leakcast.cli.release import release
from leakcast.cli.report import report
from leakcast.cli.rose import rose
from leakcast.cli.shared import reporting_errors
from leakcast.cli.simulate import simulate
from leakcast.cli.site import site
from leakcast.cli.train import train

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

COMMANDS: tuple[Callable[..., None], ...] = (
    example,
    release,
    site,
    simulate,
    predict,
    rose,
    report,
    build,
    inspect,
    import_files,
    export,
    train,
    compare,
    evaluate,
    explain,
)
for command in COMMANDS:
    # Python keeps the name import for itself.
    app.command("import" if command is import_files else None)(reporting_errors(command))


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"leakcast {leakcast.__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Say where leaking gas is flammable. Start with: leakcast example station > leak.toml"""
    # The figure shows a box for such a character; matplotlib would say so many times over.
    warnings.filterwarnings("ignore", "Glyph .* missing from font")
