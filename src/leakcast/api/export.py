"""Write a data set or a model in a format that other programs read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from leakcast.api.rows import Exported, export_rows
from leakcast.data.sampling import Sampling
from leakcast.errors import InputError, naming
from leakcast.files import check_writable, replacing
from leakcast.progress import Progress

UNCHECKED = "The graph gives no upper bound, and does not check that a row is in what it covers."


@dataclass(frozen=True)
class ExportedModel:
    """As in the file's metadata: each has a name and a unit, and a column what it covers."""

    columns: list[dict[str, Any]]
    targets: list[dict[str, Any]]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def export(
    source: str | Path,
    file: str | Path,
    sampling: Sampling | None = None,
    targets: Sequence[str] = (),
    progress: Progress | None = None,
) -> Exported | ExportedModel:
    """A data set's rows to a .parquet file; or a model, by its file or name, to an .onnx one."""
    path = Path(file)
    if path.suffix.lower() == ".parquet":
        return export_rows(source, path, sampling, targets, progress)
    if path.suffix.lower() != ".onnx":
        raise InputError(
            f"{path}: has no known ending. Use .parquet for a data set, or .onnx for a model."
        )
    if sampling or targets:
        name = "sampling" if sampling else "targets"
        raise InputError(f"{name}: is for a data set's rows, and not for a model. Leave it out.")
    return _export_model(source, path)


def _export_model(model: str | Path, path: Path) -> ExportedModel:
    # These load JAX, which a data set's export does not need.
    from leakcast.surrogate.model_file import open_model
    from leakcast.surrogate.portable.model import onnx_model

    check_writable(path, [Path(model)])
    opened = open_model(model)
    with naming(str(model)):
        contents, metadata = onnx_model(opened)
    with replacing(path) as scratch:
        scratch.write_bytes(contents)
    return ExportedModel(metadata["columns"], metadata["targets"], [UNCHECKED])
