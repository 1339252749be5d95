"""The rows that a user asks a model about, in its units and within what it learned."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from leakcast import units
from leakcast.data.exports.timing import time_column
from leakcast.data.importing.describing import Describer, typed_cells
from leakcast.data.importing.placing import usual_coordinates
from leakcast.errors import InputError, naming, quoted
from leakcast.scenario.model import TABLES
from leakcast.surrogate.table.learning import Learning
from leakcast.tables import MAX_ROWS, Table, cells


def read_columns(table: Table, learning: Learning) -> dict[str, ArrayLike]:
    """Read as an import reads them. A number with no unit is in the model's."""
    inputs, places = learning.features.inputs, learning.features.places
    table.check_only_sheet("Keep only the sheet of rows.")
    usual = dict(zip("xyz", usual_coordinates(table), strict=False), time=time_column(table))
    columns = {name: table.column(name) for name in inputs}
    columns |= {name: usual.get(name) or table.column(name) for name in places}
    read = {column.place for column in columns.values()}
    names = [column.name for column in table.columns if column.place not in read]
    _check_unused([*names, *["time"] * bool(usual["time"])], learning)
    batch = table.read(list(columns.values()), max_rows=MAX_ROWS)
    typed = [typed_cells(batch, columns[name]) for name in inputs]
    rows = list(zip(*typed, strict=True))
    describer, cases = Describer(learning.scenario, dict(learning.units)), {}
    for name, levels in inputs.items():
        for level in levels or ():
            describer.level(name, level)
    for line, row in zip(batch.lines.tolist(), rows, strict=False):
        if row not in cases:
            given = {
                n: _with_unit(cell, learning.units[n]) for n, cell in zip(inputs, row, strict=True)
            }
            with naming(f"line {line}"):
                cases[row] = describer.header("", given)[0].inputs
    kinds = {name: units.TIME if name == "time" else units.LENGTH for name in places}
    return {name: np.array([cases[row][name] for row in rows]) for name in inputs} | {
        name: batch.quantities(columns[name], kind) for name, kind in kinds.items()
    }


def checked_columns(given: Mapping[str, ArrayLike], learning: Learning) -> dict[str, np.ndarray]:
    levels = learning.features.inputs | dict.fromkeys(learning.features.places)
    if missing := [name for name in levels if name not in given]:
        raise InputError(f"has no {missing[0]}. Give {', '.join(levels)}.")
    _check_unused(given, learning)
    try:
        arrays = (np.asarray(given[n], str if levels[n] else float) for n in levels)
        columns = dict(zip(levels, map(np.ravel, np.broadcast_arrays(*arrays)), strict=True))
    except (TypeError, ValueError):
        raise InputError(
            "give each input as one value, or as a list as long as the others."
        ) from None
    for name, values in columns.items():
        # Only the ends of a range need checking.
        is_span = len(learning.rows.spans(name)) == 1 and len(values)
        for value in np.array(
            [values.min(), values.max()] if is_span else np.unique(values)
        ).tolist():
            if not learning.rows.covers(name, value):
                shown = f"{quoted(value)} {learning.units[name]}".strip()
                raise InputError(
                    f"{name}: {shown} is outside what the model learned, which is "
                    f"{learning.rows.described()[name]}. It does not extrapolate."
                )
    return columns


def _check_unused(names: Iterable[str], learning: Learning) -> None:
    """Other columns may be labels or results, but these ask for something that was not learned."""
    used = *learning.features.inputs, *learning.features.places, *learning.targets
    for name in (name for name in names if name not in used):
        is_key = "." in name and name.lower().partition(".")[0] in TABLES
        if is_key or (name == "time" and learning.features.places):
            raise InputError(f"{name}: the model did not learn how this matters. Remove it.")


def _with_unit(cell: str, unit: str) -> str:
    is_bare = cells.is_value(cell) and not units.number_and_unit(cell)[1]
    return f"{cell} {unit}".strip() if is_bare else cell
