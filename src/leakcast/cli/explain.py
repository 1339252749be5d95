"""leakcast explain"""

from pathlib import Path
from typing import Annotated, Any

import typer

import leakcast
from leakcast.cli import sampling
from leakcast.cli.answering import asked_points
from leakcast.cli.progress import progress_bar
from leakcast.cli.shared import AsJson, fail, show_json, show_table


def explain(
    model: Annotated[str, typer.Argument(help="A model's file, or open-ground or buried.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="For the figures and the values."),
    ] = None,
    scenario: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One case: its LFL distance, or see --at.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="X,Y,Z", help="Explain the scenario's mole fraction here.")
    ] = None,
    time: Annotated[
        str | None, typer.Option(help='For --at, such as "2 h"; by default the end of the run.')
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One case: a row of this table of inputs.")
    ] = None,
    row: Annotated[
        int | None, typer.Option(metavar="N", help="Of --table; the first, 1, by default.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One of the model's, or such as half_lfl_distance_m."),
    ] = None,
    pair: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Their interaction; by default particle and hole size."),
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Rows or scenarios to explain, with no case.")
    ] = None,
    background: Annotated[
        int | None, typer.Option(metavar="N", help="Rows or scenarios to compare them with.")
    ] = None,
    seed: sampling.Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Say what drives a model's answers (SHAP): overall, or for one scenario or row."""
    case = leakcast.load(scenario) if scenario else None
    try:
        with progress_bar(log_every_s=30) as progress:
            answer = leakcast.explain(
                model,
                case,
                progress,
                at=None if at is None else asked_points([at], None),
                time=time,
                table=table,
                row=row,
                target=target,
                pair=pair or (),
                samples=samples,
                background=background,
                seed=seed,
                output=output,
            ).to_dict()
    except OSError as error:
        fail(f"{output}: could not be written ({error.strerror}). Check the disk's space.")
    if as_json:
        return show_json(answer)
    (_show_steps if "steps" in answer else _show_ranking)(answer)
    for note in [*answer["notes"], *[f"The figures and values are in {output}."] * bool(output)]:
        typer.echo(note)


def _show_steps(answer: dict[str, Any]) -> None:
    heading = _with_unit(answer["target"], answer)
    lines = [
        ("base", f"the mean of {answer['background']} others", f"{answer['base']:.4g}"),
        *((step["feature"], step["shown"], f"{step['shap']:+.3g}") for step in answer["steps"]),
        ("prediction", "", f"{answer['prediction']:.4g}"),
    ]
    show_table([dict(zip(("", "this case", heading), line, strict=True)) for line in lines])


def _show_ranking(answer: dict[str, Any]) -> None:
    heading = _with_unit(f"mean |SHAP| for {answer['target']}", answer)
    show_table(
        [
            {"": str(rank), "feature": row["feature"], heading: f"{row['mean_absolute_shap']:.3g}"}
            for rank, row in enumerate(answer["ranking"], start=1)
        ]
    )
    unit = f" {answer['unit']}".rstrip()
    typer.echo(
        f"Over {answer['samples']} samples, from a base of {answer['base']:.4g}{unit}, "
        f"the mean of {answer['background']}."
    )
    if pair := answer["interaction"]:
        names = " and ".join(pair["features"])
        typer.echo(
            f"The interaction of {names} has a mean size of {pair['mean_absolute']:.3g}{unit}."
        )


def _with_unit(words: str, answer: dict[str, Any]) -> str:
    return f"{words} [{answer['unit']}]" if answer["unit"] else words
