"""The four figures of a comparison. Each has a row of panels for each split."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leakcast.present import palette
from leakcast.surrogate.comparison.plans import Trial
from leakcast.surrogate.comparison.trials import Outcome
from leakcast.surrogate.row_scores import BAND

Trials = Sequence[tuple[Trial, Outcome]]

SPLITS = {"row": "Split by row", "scenario": "Split by scenario"}
LOOKS = list(
    zip((palette.BLUE, palette.RED, "#7a6a00", palette.GREY, "#00796b"), "osD^v", strict=True)
)
PANEL_IN = 3.1
FEW_POINTS = 500


def figures(trials: Trials, target: str, unit: str) -> Iterator[tuple[str, Figure]]:
    # A target's name is a user's text, and a dollar would start mathematics.
    label = (f"{target} [{unit}]" if unit else target).replace("$", r"\$")
    yield "scores", _scores(trials, target, label)
    yield "parity", _each(trials, _parity, f"simulated {label}", "predicted")
    yield "residuals", _each(trials, _residuals, f"simulated {label}", "predicted − simulated")
    yield "curves", _curves(trials, label)


def _by_split(trials: Trials) -> dict[str, dict[str, Outcome]]:
    found: dict[str, dict[str, Outcome]] = {}
    for trial, outcome in trials:
        found.setdefault(SPLITS[trial.recipe.split], {})[str(trial.recipe.learner)] = outcome
    return found


def _learners(trials: Trials) -> list[str]:
    return list(dict.fromkeys(str(trial.recipe.learner) for trial, _ in trials))


def _page(rows: int, columns: int, width: float = 1.0, **shared: bool) -> tuple[Figure, np.ndarray]:
    size = max(PANEL_IN * columns * width, 5), PANEL_IN * rows + 0.3
    figure = Figure(size, layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False, **shared)  # type: ignore[call-overload]
    for axes in panels.ravel():
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _scores(trials: Trials, target: str, label: str) -> Figure:
    measures = {"MAE": (target, "mae"), "RMSE": (target, "rmse"), "R²": (target, "r2")}
    if all(BAND in outcome.scores for _, outcome in trials):
        measures["RMSE, LFL to UFL"] = BAND, "rmse"
    splits, learners = _by_split(trials), _learners(trials)
    figure, panels = _page(len(splits), len(measures))
    for row, (split, outcomes) in zip(panels, splits.items(), strict=True):
        colours = [LOOKS[learners.index(name)][0] for name in outcomes]
        for axes, (title, (rows, metric)) in zip(row, measures.items(), strict=True):
            values = [getattr(outcome.scores[rows], metric) or 0 for outcome in outcomes.values()]
            bars = axes.barh(list(outcomes), values, color=colours)
            axes.bar_label(bars, fmt="%.5f" if metric == "r2" else "%.3g", padding=3, fontsize=9)
            axes.set(title=title, ylim=(len(outcomes) - 0.5, -0.5), xticks=[])
            axes.margins(x=0.4)
            axes.spines["bottom"].set_visible(False)
        row[0].set_ylabel(split, fontweight="bold")
    figure.suptitle(f"Scores on the test rows, for {label}")
    return figure


def _each(
    trials: Trials, draw: Callable[[Axes, Outcome, str], None], across: str, up: str
) -> Figure:
    splits, learners = _by_split(trials), _learners(trials)
    figure, panels = _page(len(splits), len(learners), sharex=True, sharey=True)
    for row, (split, outcomes) in zip(panels, splits.items(), strict=True):
        for axes, name, (colour, _) in zip(row, learners, LOOKS, strict=False):
            axes.set_title(f"{name}, {split.lower()}", fontsize=10)
            if name in outcomes:
                draw(axes, outcomes[name], colour)
            else:
                axes.text(0.5, 0.5, "not run", ha="center", transform=axes.transAxes)
    figure.supxlabel(across, fontsize=10)
    figure.supylabel(up, fontsize=10)
    return figure


def _dots(axes: Axes, x: Sequence[float], y: np.ndarray, colour: str) -> None:
    size, alpha = (14, 0.8) if len(x) < FEW_POINTS else (3, 0.3)
    axes.scatter(x, y, size, colour, alpha=alpha, linewidths=0)


def _parity(axes: Axes, outcome: Outcome, colour: str) -> None:
    _dots(axes, outcome.truth, np.array(outcome.found), colour)
    axes.axline((outcome.truth[0],) * 2, slope=1, color=palette.BLACK, linewidth=0.7)


def _residuals(axes: Axes, outcome: Outcome, colour: str) -> None:
    _dots(axes, outcome.truth, np.subtract(outcome.found, outcome.truth), colour)
    axes.axhline(0, color=palette.BLACK, linewidth=0.7)


def _curves(trials: Trials, label: str) -> Figure:
    splits, learners = _by_split(trials), _learners(trials)
    figure, panels = _page(1, len(splits), 1.5, sharex=True, sharey=True)
    for axes, (split, outcomes) in zip(panels[0], splits.items(), strict=True):
        for name, outcome in outcomes.items():
            colour, marker = LOOKS[learners.index(name)]
            passes, errors = np.transpose(outcome.curve)
            axes.plot(passes, errors + 1e-12, color=colour, marker=marker, markersize=3, label=name)
        axes.set(title=split, xscale="log", yscale="log")
        axes.tick_params("x", which="minor", labelbottom=False)
        axes.set_xlabel("passes over the training rows, or trees")
        axes.legend(frameon=False, fontsize=9)
    panels[0, 0].set_ylabel(f"test RMSE in\n{label}")
    return figure
