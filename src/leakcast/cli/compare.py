"""leakcast compare"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import leakcast
from leakcast.cli import sampling
from leakcast.cli.progress import progress_bar
from leakcast.cli.shared import AsJson, fail, show_json, show_table

if TYPE_CHECKING:
    from leakcast.present.comparison import Comparison

Names = list[str] | None
_METRICS = {"mae": "MAE", "mse": "MSE", "rmse": "RMSE", "r2": "R²", "explained_variance": "EV"}
_GROUPS = {
    "learners": ("learner", "split"),
    "sampling": ("learner", "sample"),
    "offsets": ("learner", "offset"),
}


def compare(
    dataset: sampling.DataSetFolder,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the table and figures.")
    ] = Path("comparison"),
    paper: Annotated[
        str | None, typer.Option(metavar="NAME", help="buried: that paper's whole recipe.")
    ] = None,
    learners: Annotated[
        Names,
        typer.Option("--learner", metavar="NAME", help="soil, mlp, paper-mlp, xgboost, lightgbm."),
    ] = None,
    splits: Annotated[
        Names, typer.Option("--split", metavar="BY", help="row or scenario; both by default.")
    ] = None,
    held_out: sampling.HeldOut = None,
    method: sampling.Method = None,
    every: sampling.Every = None,
    offset: sampling.Offset = 0,
    targets: sampling.Targets = None,
    steps: sampling.Steps = None,
    epochs: sampling.Epochs = None,
    offset_epochs: Annotated[
        int | None, typer.Option(metavar="N", help="The most for the paper's three offsets.")
    ] = None,
    seed: sampling.OwnSeed = None,
    only: Annotated[
        Names, typer.Option(metavar="TRIAL", help="Run just this one, as another process may too.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train several learners on the same rows and compare them. Run it again to resume."""
    try:
        with progress_bar(log_every_s=30) as progress:
            comparison = leakcast.compare(
                dataset,
                output,
                progress,
                paper=paper,
                learners=learners or (),
                splits=splits or (),
                sampling=sampling.sampling_of(method, every, offset, seed or 0),
                targets=targets or (),
                held_out=held_out,
                steps=steps,
                epochs=epochs,
                offset_epochs=offset_epochs,
                seed=seed,
                only=only or (),
            )
    except OSError as error:
        fail(f"{output}: could not be written ({error.strerror}). Check the disk's space.")
    if as_json:
        show_json(comparison.to_dict())
    else:
        _show(comparison)
        typer.echo(f"The table, the figures and the models are in {output}.")


def _show(comparison: "Comparison") -> None:
    has_many = len({row["target"] for row in comparison.scores}) > 1
    for group, keys in _GROUPS.items():
        shown = (*keys, *["target"] * has_many)
        if rows := [_cells(row, shown) for row in comparison.scores if row["group"] == group]:
            show_table(rows)
    if spread := comparison.offsets:
        show_table(
            [
                {"over the offsets": figure}
                | {_METRICS[metric]: _number(spread[metric][figure]) for metric in spread}
                for figure in ("mean", "deviation", "variation")
            ]
        )
    flatters = any(row["split"] == "row" for row in comparison.scores)
    for note in [*["A split by row flatters a model."] * flatters, *comparison.notes]:
        typer.echo(note)


def _cells(row: dict[str, Any], keys: tuple[str, ...]) -> dict[str, str]:
    cells = {key: str(row[key]) for key in keys}
    cells |= {label: _number(row[metric]) for metric, label in _METRICS.items()}
    band = {} if row["band_rmse"] is None else {"RMSE, LFL to UFL": _number(row["band_rmse"])}
    return cells | band | {"trained on": f"{row['training_rows']:,}"}


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.5f}" if 0.9 < value <= 1 else f"{value:.3g}"
