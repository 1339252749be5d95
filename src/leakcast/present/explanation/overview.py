"""The figures of a whole model: importance, beeswarm, dependence and one pair's interaction."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter
from scipy.stats import rankdata

from leakcast.arrays import Floats
from leakcast.present import palette
from leakcast.present.explanation import canvas
from leakcast.present.explanation.canvas import LOW_TO_HIGH, MOST_LINES, in_unit, plain
from leakcast.present.explanation.labels import axis_label, short, shown_numbers
from leakcast.surrogate.explanation.players import Player, is_logarithmic
from leakcast.surrogate.explanation.question import Explanation, Interaction, Question

PANELS, ACROSS = 9, 3
SWARM_BINS, MOST_LEVEL_LABEL = 120, 16


def figures(explanation: Explanation) -> dict[str, Figure]:
    found = {
        "importance": _importance(explanation),
        "beeswarm": _beeswarm(explanation),
        "dependence": _dependence(explanation),
    }
    if explanation.interaction:
        found["interaction"] = _interaction(explanation.interaction, explanation.question)
    return found


def _ranked_lines(explanation: Explanation, title: str) -> tuple[Figure, Axes]:
    ranked = explanation.ranked
    figure, axes = canvas.lined([short(player.name) for player, _ in ranked[:MOST_LINES]])
    cut = f" (the first {MOST_LINES} of {len(ranked)})" * (len(ranked) > MOST_LINES)
    figure.suptitle(title + cut)
    return figure, axes


def _importance(explanation: Explanation) -> Figure:
    figure, axes = _ranked_lines(explanation, "How much each feature matters")
    sizes = [abs(values).mean() for _, values in explanation.ranked[:MOST_LINES]]
    bars = axes.barh(range(len(sizes)), sizes, 0.7, color=palette.BLUE)
    axes.bar_label(bars, fmt="%.3g", padding=3, fontsize=9)
    axes.margins(x=0.12)
    axes.set_xlabel(in_unit("mean size of its SHAP value for", explanation.question))
    return figure


def _beeswarm(explanation: Explanation) -> Figure:
    figure, axes = _ranked_lines(explanation, "Which way each feature pushes")
    rows, span = explanation.question.game.rows, float(np.ptp(explanation.values)) or 1
    for line, (player, values) in enumerate(explanation.ranked[:MOST_LINES]):
        ranks = (rankdata(player.numbers(rows)) - 0.5) / len(rows)
        colours = palette.GREY if player.levels else LOW_TO_HIGH(ranks)
        axes.scatter(values, line + _swarmed(values / span), 9, colours, linewidths=0)
    axes.axvline(0, color=palette.BLACK, linewidth=0.7, zorder=0)
    axes.set_xlabel(in_unit("SHAP value for", explanation.question))
    key = figure.colorbar(ScalarMappable(cmap=LOW_TO_HIGH), ax=axes, aspect=40)
    key.set_ticks([0, 1], labels=["lowest", "highest"])
    has_text = any(player.levels for player in explanation.question.players)
    key.set_label("the feature's own value" + " (grey is text)" * has_text, labelpad=-25)
    return figure


def _swarmed(shares: Floats) -> Floats:
    """Dots that would cover each other move up and down in turn."""
    bins, offsets = np.round(shares * SWARM_BINS), np.zeros(len(shares))
    for value in np.unique(bins):
        turns = np.arange(np.sum(bins == value))
        offsets[bins == value] = (turns + 1) // 2 * (-1) ** turns
    return offsets * min(0.1, 0.4 / max(offsets.max(), -offsets.min(), 1))


def _dependence(explanation: Explanation) -> Figure:
    shown, question = explanation.ranked[:PANELS], explanation.question
    lines = -(-len(shown) // ACROSS)
    figure, panels = canvas.page(2.6 * lines + 1, lines, min(len(shown), ACROSS))
    for axes, (player, values) in zip(panels, shown, strict=False):
        across = _placed(axes, player, question.game.rows)
        axes.scatter(across, values, 10, palette.BLUE, alpha=0.6, linewidths=0)
    for axes in panels[len(shown) :]:
        axes.remove()
    figure.supylabel(in_unit("SHAP value for", question), fontsize=10)
    figure.suptitle("How the effect of each leading feature follows its value")
    return figure


def _interaction(interaction: Interaction, question: Question) -> Figure:
    (first, second), rows = interaction.pair, question.game.rows
    figure, (axes,) = canvas.page(5)
    shades = shown_numbers(second, rows)
    scale = LogNorm() if _is_wide(second, shades) else Normalize()
    across = _placed(axes, first, rows)
    dots = axes.scatter(across, interaction.values, 18, shades, cmap=LOW_TO_HIGH, norm=scale)
    key = figure.colorbar(dots, label=plain(axis_label(second)))
    if isinstance(scale, LogNorm):
        _number_decades(key.ax.yaxis, shades)
    if second.levels:
        key.set_ticks(range(len(second.levels)), labels=_level_labels(second))
    axes.set_ylabel(in_unit("interaction in", question))
    figure.suptitle("What the two add together, beyond what each adds alone")
    return figure


def _placed(axes: Axes, player: Player, rows: Floats) -> Floats:
    """Lay a feature out along the x axis, and give each row's place on it."""
    across = shown_numbers(player, rows)
    axes.set_xlabel(plain(axis_label(player)))
    axes.axhline(0, color=palette.BLACK, linewidth=0.7, zorder=0)
    if player.levels:
        axes.set_xticks(range(len(player.levels)), _level_labels(player), fontsize=9)
        axes.tick_params(axis="x", labelrotation=90 * (len(player.levels) > 4))
        axes.set_xlim(-0.5, len(player.levels) - 0.5)
        return across + np.linspace(-0.2, 0.2, len(across))
    if _is_wide(player, across):
        axes.set_xscale("log")
        _number_decades(axes.xaxis, across)
    return across


def _number_decades(axis: Axis, numbers: Floats) -> None:
    """In plain numbers, with 2 and 5 too where there is room."""
    is_short = numbers.max() < 100 * numbers.min()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_short else (1,)))
    axis.set_major_formatter(FormatStrFormatter("%g"))
    axis.set_minor_formatter(NullFormatter())


def _level_labels(player: Player) -> list[str]:
    return [plain(short(level, MOST_LEVEL_LABEL)) for level in player.levels]


def _is_wide(player: Player, numbers: Floats) -> bool:
    return not player.levels and is_logarithmic(numbers)
