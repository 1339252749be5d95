"""One case's steps from the base to its prediction."""

import numpy as np
from matplotlib.figure import Figure

from leakcast.present import palette, wording
from leakcast.present.explanation.canvas import in_unit, lined, plain
from leakcast.present.explanation.labels import short, shown_value, target_words
from leakcast.surrogate.explanation.question import Explanation

MOST_STEPS = 12


def waterfall(explanation: Explanation) -> Figure:
    question, (labels, steps) = explanation.question, _steps(explanation)
    base, prediction = question.game.base, float(question.game.at_rows[0])
    figure, axes = lined(["base: the background's mean", *labels, "prediction"])
    levels, lines = np.cumsum([base, *steps]), np.arange(len(steps) + 2)
    colours = [palette.RED if step > 0 else palette.BLUE for step in steps]
    axes.barh(lines[1:-1], steps, 0.7, levels[:-1], color=colours)
    axes.vlines(levels, lines[:-1], lines[1:], palette.GREY, linewidth=0.7, zorder=0)
    axes.scatter([base, prediction], lines[[0, -1]], 45, palette.BLACK, marker="D")
    rights = [base, *np.maximum(levels[:-1], levels[1:]), prediction]
    texts = [wording.rounded(base), *(f"{s:+.3g}" for s in steps), wording.rounded(prediction)]
    for line, right, text in zip(lines, rights, texts, strict=True):
        weight = "bold" if line in (0, lines[-1]) else "normal"
        axes.annotate(
            text.replace("-", "−"),
            (right, line),
            (7, 0),
            textcoords="offset points",
            va="center",
            fontsize=9,
            fontweight=weight,
        )
    span = np.ptp(levels) or abs(base) or 1
    axes.set_xlim(levels.min() - 0.05 * span, levels.max() + 0.2 * span)
    axes.set_xlabel(in_unit("", question))
    figure.suptitle(plain(f"How each input moves this case's {target_words(question.target)}"))
    return figure


def _steps(explanation: Explanation) -> tuple[list[str], list[float]]:
    (row,) = explanation.question.game.rows
    labels = [f"{short(p.name)} = {shown_value(p, p.value(row))}" for p, _ in explanation.ranked]
    steps = [float(values[0]) for _, values in explanation.ranked]
    if len(steps) <= MOST_STEPS + 1:
        return labels, steps
    others = f"{len(steps) - MOST_STEPS} others"
    return [*labels[:MOST_STEPS], others], [*steps[:MOST_STEPS], sum(steps[MOST_STEPS:])]
