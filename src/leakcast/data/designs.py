"""Ways to choose a campaign's cases from what varies."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from leakcast.arrays import Floats, Indices
from leakcast.data.store import MAX_CASES
from leakcast.data.variation import Variation
from leakcast.errors import InputError, naming, quoted

# This share of a space-filling design lies on each end of each range, so that the ends are learned.
ON_EACH_END = 0.05
_YES, _NO = ("yes", "y", "true", "1", "1.0", "x"), ("no", "n", "false", "0", "0.0", "")


class Choice(NamedTuple):
    """A value for each varied key, as typed. `held_out` is as a case's header has it."""

    values: dict[str, Any]
    held_out: bool | None = None


def factorial(variations: Sequence[Variation]) -> list[Choice]:
    """Every combination of the levels."""
    for variation in variations:
        if variation.kind != "levels":
            raise InputError(
                f"vary.{variation.key}: a factorial design needs levels. "
                f"Give them, or divide the range with {variation.key}.steps = 5."
            )
    keys, levels = [v.key for v in variations], [v.values for v in variations]
    if (count := math.prod(map(len, levels))) > MAX_CASES:
        raise InputError(f"vary: gives {count} combinations. The most is {MAX_CASES}.")
    return [Choice(dict(zip(keys, row, strict=True))) for row in itertools.product(*levels)]


def listed(path: Path) -> list[Choice]:
    """A row for each case, under headings such as "leak.diameter [mm]"."""
    from leakcast.data.importing.describing import CASE_NAMES, typed_cells
    from leakcast.tables import open_table

    table = open_table(path)
    with naming(str(path)):
        table.check_only_sheet("Keep only the sheet of cases.")
        label, batch = table.find(*CASE_NAMES), table.read(max_rows=MAX_CASES)
        marks = table.find("held_out", "held out", "held-out")
        held = [None] * len(batch.lines) if not marks else _marked(batch.text(marks), batch.lines)
        columns = [column for column in table.columns if column not in (label, marks)]
        cells = {table.column(c.name).name.lower(): typed_cells(batch, c) for c in columns}
        for key, typed in cells.items():
            if "" in typed:
                line = batch.lines[typed.index("")]
                raise InputError(f"line {line} has no {key}. Every case needs each input.")
    rows = (dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True))
    return [Choice(row, is_held) for row, is_held in zip(rows, held, strict=False)]


def _marked(cells: Sequence[str], lines: Indices) -> list[bool]:
    for cell, line in zip(cells, lines, strict=True):
        if cell.strip().lower() not in _YES + _NO:
            raise InputError(f"line {line}: held_out is {quoted(cell)}. Give yes, no or nothing.")
    return [cell.strip().lower() in _YES for cell in cells]


def drawn(
    variations: Sequence[Variation], design: str, count: int, held_out: float, seed: int
) -> list[Choice]:
    """Held-out cases are random draws, spread evenly among the design's own."""
    is_held = np.diff(np.floor(np.arange(count + 1) * held_out + 1e-9)) > 0
    shares = np.array(
        [np.random.default_rng([seed, number]).random(len(variations)) for number in range(count)]
    )
    if design != "random":
        ends = np.array([ON_EACH_END * (variation.kind != "levels") for variation in variations])
        filling = _space_filling(design, int((~is_held).sum()), len(variations), seed)
        shares[~is_held] = np.clip((filling - ends) / (1 - 2 * ends), 0, 1)
    return [
        Choice({v.key: v.at(share) for v, share in zip(variations, row, strict=True)}, held)
        for row, held in zip(shares.tolist(), is_held.tolist(), strict=True)
    ]


def _space_filling(design: str, count: int, dimensions: int, seed: int) -> Floats:
    from scipy.stats import qmc

    if design == "sobol":
        return np.asarray(qmc.Sobol(dimensions, seed=seed).random_base2(count.bit_length())[:count])
    return np.asarray(qmc.LatinHypercube(dimensions, seed=seed).random(count))
