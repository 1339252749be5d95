"""A data set: a folder with a manifest, and the files of each case that finished or failed.

A case's entry is written after its field, and holds a checksum of each. So a case is either whole
or known to be damaged, and the NetCDF library is never given a damaged file.
"""

import json
import math
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from leakcast.data.block import Block, read_blocks, write_blocks
from leakcast.data.case import Case, Header, Record
from leakcast.data.named_files import anchored, by_content, copied
from leakcast.data.stored_field import StoredField
from leakcast.errors import InputError
from leakcast.files import read_text, replacing

FORMAT = "leakcast data set 1"
MANIFEST = "dataset.json"
MAX_CASES = 100_000

Stored = TypeVar("Stored", bound=Record)


class Manifest(Record):
    solver: str  # "leakcast", or what the imported results came from
    solver_version: int | None = None  # of our own solver only
    units: dict[str, str] = Field(default_factory=dict)  # of the inputs and targets
    origin: dict[str, Any] = Field(default_factory=dict)  # the campaign, or the import
    written_by: str = Field(default_factory=lambda: f"leakcast {version('leakcast')}")


class Entry(Record):
    """A finished case: its header, and what is known of its field without reading it."""

    header: Header
    rows: int  # values that are not NaN
    times: list[float | None]  # None is the steady state
    field_crc32: int | None


@dataclass(frozen=True)
class DataSet:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: str | Path) -> "DataSet":
        path = Path(folder) / MANIFEST
        if not path.is_file():
            raise InputError(
                f"{folder}: is not a data set. Give a folder from leakcast build or import."
            )
        return cls(Path(folder), _read(path, Manifest))

    @classmethod
    def create(cls, folder: Path, manifest: Manifest) -> "DataSet":
        """In a new or empty folder."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(not path.name.startswith(".") for path in folder.iterdir()):
                raise InputError(f"{folder}: holds other files. Use a new or empty folder.")
            return cls(folder, manifest).with_manifest(manifest)
        except OSError as error:
            raise InputError(
                f"{folder}: cannot be made a data set ({error.strerror}). Choose another."
            ) from None

    def with_manifest(self, manifest: Manifest) -> "DataSet":
        _write(self.folder / MANIFEST, manifest)
        return DataSet(self.folder, manifest)

    def numbers(self) -> list[int]:
        """Of the finished cases."""
        return self._numbers(".json")

    def entry(self, number: int) -> Entry:
        entry = _read(self._path(number, ".json"), Entry)
        header = anchored(entry.header, self.folder)
        if by_content(header) != entry.header:
            raise _damaged(self.folder / "files")
        return entry.model_copy(update={"header": header})

    def entries(self) -> dict[int, Entry]:
        return {number: self.entry(number) for number in self.numbers()}

    def fingerprint(self) -> int:
        """It changes if any case does."""
        return _text_crc32({path.name: _crc32(path) for path in sorted(self.folder.glob("*.json"))})

    def blocks(self, number: int) -> Iterator[Block]:
        """A case's field, one block at a time. It has none if it is a row of a table of cases."""
        return read_blocks(self._path(number, ".nc")) if self._has_field(number) else iter(())

    def read(self, number: int) -> Case:
        return Case(self.entry(number).header, StoredField(list(self.blocks(number))))

    def holds(self, number: int) -> bool:
        """Whether the case is finished, and its files are sound."""
        try:
            self._has_field(number)
        except InputError:
            return False
        return True

    def add(self, number: int, header: Header, blocks: Iterable[Block] | None = None) -> Entry:
        """Store a case, whole or not at all. The blocks are written as they come."""
        rows, times, checksum = 0, set[float](), None

        def counted(blocks: Iterable[Block]) -> Iterator[Block]:
            nonlocal rows
            for block in blocks:
                rows += block.rows
                times.update(block.times)
                yield block

        if blocks is not None:
            with replacing(self._path(number, ".nc")) as scratch:
                write_blocks(counted(blocks), scratch)
                checksum = _crc32(scratch)
        stored = [time if math.isfinite(time) else None for time in sorted(times)]
        header = by_content(copied(header, self.folder))
        entry = Entry(header=header, rows=rows, times=stored, field_crc32=checksum)
        _write(self._path(number, ".json"), entry)
        self._path(number, ".failed").unlink(missing_ok=True)
        return entry

    def add_failure(self, number: int, header: Header, cause: str) -> None:
        for ending in (".json", ".nc"):
            self._path(number, ending).unlink(missing_ok=True)
        _write(self._path(number, ".failed"), _Failure(cause=cause, header=header))

    def failures(self) -> dict[int, str]:
        """The cause of each case that failed, and has not been solved since."""
        failed = sorted(set(self._numbers(".failed")) - set(self.numbers()))
        return {number: _read(self._path(number, ".failed"), _Failure).cause for number in failed}

    def describe(self) -> dict[str, Any]:
        """What `inspect` shows. Every file is checked."""
        from leakcast.data.description import description

        return {"format": FORMAT} | description(self)

    def _has_field(self, number: int) -> bool:
        path, checksum = self._path(number, ".nc"), self.entry(number).field_crc32
        if checksum is not None and not (path.is_file() and _crc32(path) == checksum):
            raise _damaged(path)
        return checksum is not None

    def _numbers(self, ending: str) -> list[int]:
        files = self.folder.glob(f"case-{'[0-9]' * 6}{ending}")
        return sorted(int(path.stem.removeprefix("case-")) for path in files)

    def _path(self, number: int, ending: str) -> Path:
        return self.folder / f"case-{number:06}{ending}"


class _Failure(Record):
    cause: str
    header: Header


def _write(path: Path, record: Record) -> None:
    fields = record.model_dump(mode="json")
    text = json.dumps({"format": FORMAT, "crc32": _text_crc32(fields)} | fields)
    with replacing(path) as scratch:
        scratch.write_text(text + "\n", "utf-8")


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        fields = json.loads(read_text(path, max_megabytes=100))
        if (fields.pop("format"), fields.pop("crc32")) != (FORMAT, _text_crc32(fields)):
            raise ValueError
        return kind.model_validate(fields)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise _damaged(path) from None


def _damaged(path: Path) -> InputError:
    again = "in a new folder" if path.name == MANIFEST else "to replace it"
    return InputError(
        f"{path}: is damaged, or is not in the format {FORMAT!r}. Build or import again {again}."
    )


def _text_crc32(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields).encode())


def _crc32(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
