"""An explanation's folder. Only an earlier explanation's files are ever replaced."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from leakcast.errors import InputError
from leakcast.files import check_writable, staging
from leakcast.present.table import write_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MARK = ".leakcast-explanation"
FIGURES = ("importance", "beeswarm", "dependence", "interaction", "waterfall")
TABLES = ("ranking", "values", "interaction", "waterfall")
_FILES = (*(f"{name}.png" for name in FIGURES), *(f"{name}.csv" for name in TABLES))

Rows = Sequence[Mapping[str, object]]


def check_folder(folder: Path, inputs: Iterable[Path] = ()) -> None:
    try:
        if not folder.is_dir():
            if folder.exists():
                raise InputError(f"{folder}: is a file. Give a new or empty folder.")
            return check_writable(folder)
        if any(folder.iterdir()) and not (folder / MARK).is_file():
            raise InputError(f"{folder}: holds other files. Use a new or empty folder.")
    except OSError as error:
        raise InputError(f"{folder}: cannot be used ({error.strerror}). Choose another.") from None
    for name in _FILES:
        check_writable(folder / name, inputs)


def write_folder(folder: Path, tables: Mapping[str, Rows], figures: Mapping[str, "Figure"]) -> None:
    check_folder(folder)
    with staging() as stage:
        stage(folder / MARK).touch()
        for name, rows in tables.items():
            write_rows(rows, stage(folder / f"{name}.csv"))
        for name, figure in figures.items():
            figure.savefig(stage(folder / f"{name}.png"), format="png", dpi=130)
