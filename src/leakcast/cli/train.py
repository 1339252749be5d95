"""leakcast train"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import leakcast
from leakcast.cli import sampling
from leakcast.cli.progress import progress_bar
from leakcast.cli.shared import AsJson, fail, show_json, show_rows

if TYPE_CHECKING:
    from leakcast.surrogate.card import Card

_ERROR = "error {0.median_absolute:.1%} ({0.least:+.1%} to {0.most:+.1%})"
_RATIO = "{0.median:.2f} ({0.least:.2f} to {0.most:.2f})"
_SCORES = {
    "lfl_distance_error": f"LFL distance: {_ERROR}",
    "half_lfl_distance_error": f"half-LFL distance: {_ERROR}",
    "lfl_footprint_iou": f"LFL footprint, intersection over union: {_RATIO}",
    "bound_half_lfl_distance_ratio": f"bound over half-LFL distance: {_RATIO}",
    "bound_lfl_area_ratio": f"bound over LFL footprint's area: {_RATIO}",
}


def train(
    dataset: sampling.DataSetFolder,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")
    ],
    steps: sampling.Steps = None,
    epochs: sampling.Epochs = None,
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="jet, soil, mlp, paper-mlp, xgboost or lightgbm; by default the first that suits.",
        ),
    ] = None,
    split: Annotated[
        str, typer.Option(metavar="BY", help="scenario; or row, which flatters a model.")
    ] = "scenario",
    held_out: sampling.HeldOut = None,
    method: sampling.Method = None,
    every: sampling.Every = None,
    offset: sampling.Offset = 0,
    targets: sampling.Targets = None,
    seed: sampling.OwnSeed = None,
    as_json: AsJson = False,
) -> None:
    """Fit a model to a data set, calibrate its upper bound, and score it on unseen scenarios."""
    try:
        with progress_bar(log_every_s=30) as progress:
            card = leakcast.train(
                dataset,
                output,
                steps,
                seed,
                progress,
                learner=learner,
                sampling=sampling.sampling_of(method, every, offset, seed or 0),
                targets=targets or (),
                split=split,
                held_out=held_out,
                epochs=epochs,
            )
    except OSError as error:
        fail(f"{output}: could not be written ({error.strerror}). Check the disk's space.")
    if as_json:
        show_json(card.model_dump(mode="json"))
    else:
        show_rows({label: "\n".join(lines) for label, lines in _rows(card).items()})


def _rows(card: "Card") -> dict[str, list[str]]:
    bound = [card.bound_in_words]
    if card.bound:
        bound.append(f"It held them in {card.tests_inside_bound} of {card.scenarios.test} tests.")
    rows = {
        "Learner": [f"{card.learner}, on results from {card.solver}"],
        "Scenarios": [", ".join(f"{count} {purpose}" for purpose, count in card.scenarios)],
        "Test medians": [t.format(card.scores[n]) for n, t in _SCORES.items() if n in card.scores],
        "Test rows": [
            f"{name}: MAE {s.mae:.3g}, RMSE {s.rmse:.3g}"
            + ("" if s.r2 is None else f", R² {s.r2:.4f}")
            for name, s in card.row_scores.items()
        ],
        "Bound": bound if card.has_zones else [],
        "Covers": [f"{name}: {words}" for name, words in card.coverage.described().items()],
        "Notes": [*card.notes, *(note for note, applies in _cautions(card).items() if applies)],
    }
    return {label: lines for label, lines in rows.items() if lines}


def _cautions(card: "Card") -> dict[str, bool]:
    return {
        "Nothing was held out, so there are no scores.": not (card.scores or card.row_scores),
        "The test rows come from the training scenarios, which flatters.": card.split == "row",
        "With no test on whole scenarios, predict will run the solver.": card.has_zones
        and not card.scores,
    }
