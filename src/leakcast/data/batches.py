"""Shuffled batches from a sample that may be far larger than the memory.

The sample is drawn once into a scratch file, with each case's rows in random order. A pass then
reads it in windows that take a slice of every case, so a batch mixes all the scenarios. A split is
only a span of each case's rows.
"""

import math
import tempfile
import threading
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from io import BufferedRandom
from itertools import count, groupby, repeat
from typing import Any, NamedTuple

import numpy as np
import platformdirs

from leakcast.arrays import Floats, Indices
from leakcast.data.case import Header
from leakcast.data.features import Features
from leakcast.data.prefetching import made_ahead
from leakcast.data.rows import Table
from leakcast.data.splits import HELD_OUT, held_out_cases, scenarios_among
from leakcast.data.workers import cores
from leakcast.errors import InputError, naming
from leakcast.scenario.values import choice

WINDOW_ROWS = 1 << 20
MOST_THREADS = 4  # that make windows


class Batch(NamedTuple):
    features: Floats  # (n, features), not scaled
    targets: Floats  # (n, targets)
    weights: Floats  # (n,), which make a mean over an adaptive sample unbiased
    cases: Indices  # (n,), the number of each row's case

    def each(self, change: Callable[[Any], Any]) -> "Batch":
        return Batch._make(map(change, self))

    def taken(self, rows: slice | Indices) -> "Batch":
        return self.each(lambda column: column[rows])


class _Spans(NamedTuple):
    """Runs of rows in the scratch file, each within one case."""

    cases: Indices
    starts: Indices
    sizes: Indices


@dataclass(frozen=True, eq=False)
class Rows:
    """A table's sampled rows, or one side of a split of them."""

    table: Table
    features: Features
    inputs: Floats  # for each case's number, its features but for the places
    _file: BufferedRandom
    _spans: _Spans
    _reading: threading.Lock = field(default_factory=threading.Lock)  # the file has one position

    @classmethod
    def of(cls, table: Table) -> "Rows":
        features = Features.of(list(table.headers.values()), table.places)
        if not features.names:
            raise InputError(f"{table.dataset.folder}: its cases have no inputs. Import some.")
        if "time" in table.places and any(None in e.times for e in table.entries.values()):
            raise InputError(f"{table.dataset.folder}: mixes steady and timed cases. Part them.")
        width = len(features.names) - len(table.places)
        inputs = np.zeros((max(table.headers) + 1, width), np.float32)
        columns = {
            name: [h.inputs[name] for h in table.headers.values()] for name in features.inputs
        }
        encoded = features.encoded(columns | {place: [0] for place in table.places})
        inputs[list(table.headers)] = encoded[:, :width]
        file, sizes = _written(table)
        lengths = np.array(list(sizes.values()))
        spans = _Spans(np.array(list(sizes)), lengths.cumsum() - lengths, lengths)
        weakref.finalize(inputs, file.close)  # every split shares both
        return cls(table, features, inputs, file, spans)

    def __len__(self) -> int:
        return int(self._spans.sizes.sum())

    @property
    def is_field(self) -> bool:
        """Whether the last features are a place, and the target is the mole fraction there."""
        return bool(self.table.places)

    @property
    def is_weighted(self) -> bool:
        return self.table.sampling.is_weighted

    @property
    def cases(self) -> list[int]:
        return sorted(set(self._spans.cases[self._spans.sizes > 0].tolist()))

    def only(self, cases: Collection[int]) -> "Rows":
        kept = np.isin(self._spans.cases, list(cases))
        return replace(self, _spans=_Spans(*(part[kept] for part in self._spans)))

    def split(
        self, by: str = "scenario", test: float | None = None, seed: int = 0
    ) -> tuple["Rows", "Rows"]:
        """The training rows and the test rows: a fifth, or the cases that a campaign held out."""
        if test is not None and not 0 < test < 1:
            raise InputError(f"test: {test:g} is not a share. Give one such as 0.2.")
        if is_by_row(by):
            return self._cut(0, test or HELD_OUT, seed)
        held_out = held_out_cases(self._headers, test, seed)
        return self._parted({number for group in held_out for number in group})

    def folds(self, k: int, by: str = "scenario", seed: int = 0) -> list[tuple["Rows", "Rows"]]:
        """k splits, in which every row is tested exactly once."""
        groups = scenarios_among(self._headers)
        if not 2 <= k <= (most := len(self) if is_by_row(by) else len(groups)):
            raise InputError(f"folds: {k} is out of range. Give 2 to {most}.")
        if is_by_row(by):
            return [self._cut(fold / k, (fold + 1) / k, seed) for fold in range(k)]
        order = np.random.default_rng(seed).permutation(len(groups))
        return [self._parted({n for g in order[fold::k] for n in groups[g]}) for fold in range(k)]

    def batches(self, size: int = 1024, seed: int = 0) -> Iterator[Batch]:
        """One shuffled pass, with every row once. Only the last batch may be short."""
        return (unpacked(self.inputs, batch) for batch in self.packed(size, seed))

    def endless(self, size: int, seed: int = 0) -> Iterator[Batch]:
        """Pass after pass, each in a new order."""
        return (unpacked(self.inputs, batch) for batch in self.packed(size, seed, endless=True))

    def packed(self, size: int, seed: int = 0, endless: bool = False) -> Iterator[Batch]:
        """The same, with only the places for features: far less to move to a device."""
        random = np.random.default_rng(seed)
        if not endless or len(self) > WINDOW_ROWS:
            return rebatched(self._windows(repeat(random) if endless else [random]), size)
        (whole,) = self._windows([random])
        copies = np.tile(np.arange(len(self)), (-(-size // len(self)), 1))
        orders = (random.permuted(copies, axis=1).ravel() for _ in count())
        return rebatched(map(whole.taken, orders), size)

    @property
    def _headers(self) -> dict[int, Header]:
        return {number: self.table.headers[number] for number in self.cases}

    def _parted(self, test: set[int]) -> tuple["Rows", "Rows"]:
        return self.only(set(self.cases) - test), self.only(test)

    def _cut(self, low: float, high: float, seed: int) -> tuple["Rows", "Rows"]:
        """Each case is rounded its own way, so that cases of one row are shared out rightly too."""
        cases, starts, sizes = self._spans
        rounding = (np.random.default_rng(seed).permutation(len(cases)) + 0.5) / len(cases)
        first, last = (np.floor(share * sizes + rounding).astype(np.intp) for share in (low, high))
        rest = np.tile(cases, 2), np.append(starts, starts + last), np.append(first, sizes - last)
        within = _Spans(cases, starts + first, last - first)
        return replace(self, _spans=_Spans(*rest)), replace(self, _spans=within)

    def _windows(self, passes: Iterable[np.random.Generator]) -> Iterator[Batch]:
        windows = math.ceil(len(self) / WINDOW_ROWS)

        def orders() -> Iterator[tuple[Indices, Indices, np.random.Generator]]:
            for random in passes:
                phases = random.integers(max(windows, 1), size=len(sizes := self._spans.sizes))
                for window, own in enumerate(random.spawn(windows)):
                    piece = (window + phases) % windows
                    yield sizes * piece // windows, sizes * (piece + 1) // windows, own

        threads = min(max(len(cores()) // 3, 1), MOST_THREADS)
        return made_ahead(lambda order: self._window(*order), orders(), threads)

    def _window(self, first: Indices, last: Indices, random: np.random.Generator) -> Batch:
        """The rows from `first` to `last` of each span, shuffled."""
        (cases, starts, _), lengths = self._spans, last - first
        rows, done = np.empty((lengths.sum(), self.table.width), np.float32), 0
        with self._reading:
            for start, length in zip((starts + first).tolist(), lengths.tolist(), strict=True):
                if length:
                    self._file.seek(start * rows.strides[0])
                    self._file.readinto(rows[done : (done := done + length)].data)
        order = random.permutation(len(rows))
        rows, places = rows.take(order, axis=0), len(self.table.places)
        return Batch(
            rows[:, :places],
            rows[:, places : places + len(self.table.targets)],
            rows[:, -1] if self.is_weighted else np.ones(len(rows), np.float32),
            np.repeat(cases, lengths).take(order),
        )


def unpacked(inputs: Any, packed: Batch) -> Batch:
    """With each row's case's inputs before its own features. It takes any library's arrays."""
    xp = inputs.__array_namespace__()
    parts = xp.take(inputs, packed.cases, axis=0), packed.features
    return packed._replace(features=xp.concat(parts, axis=-1))


def rebatched(parts: Iterable[Batch], size: int) -> Iterator[Batch]:
    """The same rows in batches of one size, but for the last."""
    if size < 1:
        raise InputError(f"size: a batch of {size} rows is too small. Give 1 or more.")
    waiting, held = list[Batch](), 0
    for part in parts:
        start, length = 0, len(part.features)
        while start < length:
            end = min(start + size - held, length)
            waiting.append(part.taken(slice(start, end)))
            start, held = end, held + end - start
            if held == size:
                yield _together(waiting)
                waiting, held = [], 0
    if waiting:
        yield _together(waiting)


def _together(parts: list[Batch]) -> Batch:
    return parts[0] if len(parts) == 1 else Batch(*map(np.concatenate, zip(*parts, strict=True)))


def scratch_file() -> BufferedRandom:
    """It has no name, so nothing can be left over. The system's own folder is often in memory."""
    return tempfile.TemporaryFile(dir=platformdirs.user_cache_dir("leakcast", ensure_exists=True))


def is_by_row(by: str) -> bool:
    with naming("split"):
        return choice(by, ("scenario", "row")) == "row"


def _written(table: Table) -> tuple[BufferedRandom, dict[int, int]]:
    """The scratch file, and each case's rows in it."""
    file, sizes = scratch_file(), {}
    for number, parts in groupby(table, key=lambda part: part[0]):
        rows = np.concatenate([rows for _, rows in parts], dtype=np.float32)
        order = np.random.default_rng([table.sampling.seed, number]).permutation(len(rows))
        file.write(rows.take(order, axis=0).tobytes())
        sizes[number] = len(rows)
    file.flush()
    if not sum(sizes.values()):
        raise InputError(f"{table.dataset.folder}: gives no rows. Sample more of them.")
    return file, sizes
