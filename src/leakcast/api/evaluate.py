"""A model's values for a table of rows, where there is no scenario to predict."""

from collections.abc import Mapping
from pathlib import Path

from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.errors import InputError, naming
from leakcast.surrogate.model_file import open_model
from leakcast.surrogate.table.asking import checked_columns, read_columns
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.tables import open_table


def evaluate(model: str | Path, rows: str | Path | Mapping[str, ArrayLike]) -> dict[str, Floats]:
    """Each target's best estimate, for a table's file or for arrays by name in the model's units.

    A row outside what the model was trained on is refused.
    """
    learned = open_model(model).learned
    if not isinstance(learned, LearnedTable):
        raise InputError(f"{model}: answers for scenarios and not for rows. Use predict.")
    learning = learned.learning
    if isinstance(rows, Mapping):
        with naming("rows"):
            columns = checked_columns(rows, learning)
    else:
        table = open_table(rows)
        with naming(str(rows)):
            columns = checked_columns(read_columns(table, learning), learning)
    values = learned.predict(learning.features.encoded(columns))
    return dict(zip(learning.targets, values.T.astype(float), strict=True))
