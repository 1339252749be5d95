"""What the figures of an explanation share."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from leakcast.present import palette
from leakcast.present.explanation.labels import target_words, with_unit
from leakcast.surrogate.explanation.question import Question

WIDTH_IN, LINE_IN = 8.0, 0.32
MOST_LINES = 20
LOW_TO_HIGH = LinearSegmentedColormap.from_list("", [palette.BLUE, "#c9b8d4", palette.RED])


def page(height_in: float, rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure((max(WIDTH_IN, 3.4 * columns), height_in), layout="constrained")
    panels = list(np.ravel(figure.subplots(rows, columns)))
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def lined(labels: list[str]) -> tuple[Figure, Axes]:
    """A line for each label, from the top down."""
    figure, (axes,) = page(1.3 + LINE_IN * len(labels))
    axes.set_yticks(range(len(labels)), list(map(plain, labels)))
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    return figure, axes


def in_unit(words: str, question: Question) -> str:
    """The words stand before the target's name."""
    return plain(with_unit(f"{words} {target_words(question.target)}".strip(), question.unit))


def plain(text: str) -> str:
    """Names and levels are a user's text, and a dollar would start mathematics."""
    return text.replace("$", r"\$")
