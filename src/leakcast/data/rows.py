"""A data set seen as a table. Its rows are made as they are read, and are never stored."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.block import Block
from leakcast.data.case import Header
from leakcast.data.prefetching import prefetched
from leakcast.data.sampling import Picked, Sampling
from leakcast.data.store import DataSet, Entry
from leakcast.errors import InputError, quoted, suggestion
from leakcast.release import gas_properties
from leakcast.scenario import Scenario

MOLE_FRACTION = "mole_fraction"
PLACE_UNITS = {"time": "s", "x": "m", "y": "m", "z": "m"}
METHANE_LIMITS = 0.05, 0.15  # for cases that do not say what their gas is


@dataclass(frozen=True, eq=False)
class Table:
    """A row is a case's inputs, then `places`, then `targets`.

    With no `chosen` targets those are a point of its field and the mole fraction there. Otherwise,
    or if the cases have no fields, each case is one row.
    """

    dataset: DataSet
    sampling: Sampling = field(default_factory=Sampling)
    chosen: Sequence[str] = ()
    notes: set[str] = field(default_factory=set)  # filled in as the rows are read

    @cached_property
    def entries(self) -> dict[int, Entry]:
        if not (entries := self.dataset.entries()):
            raise InputError(
                f"{self.dataset.folder}: holds no finished case. Build or import some."
            )
        return entries

    def sampled(self, sampling: Sampling) -> "Table":
        """Another sample of the same cases, which are not read again."""
        other = Table(self.dataset, sampling, self.chosen)
        other.__dict__["entries"] = self.entries
        return other

    @cached_property
    def headers(self) -> dict[int, Header]:
        return {number: entry.header for number, entry in self.entries.items()}

    @cached_property
    def targets(self) -> tuple[str, ...]:
        if set(self.chosen) <= {MOLE_FRACTION} and any(e.rows for e in self.entries.values()):
            return (MOLE_FRACTION,)
        known = list(dict.fromkeys(n for header in self.headers.values() for n in header.targets))
        for name in self.chosen:
            if name not in known:
                raise InputError(f"target: {quoted(name)} is not known. {suggestion(name, known)}")
        return tuple(dict.fromkeys(self.chosen or known))

    @cached_property
    def places(self) -> tuple[str, ...]:
        """A steady field has no column for time."""
        if self.targets != (MOLE_FRACTION,) or not any(e.rows for e in self.entries.values()):
            return ()
        is_steady = all(set(entry.times) <= {None} for entry in self.entries.values())
        return tuple(PLACE_UNITS)[is_steady:]

    @cached_property
    def limits(self) -> dict[int, tuple[float, float]]:
        """Each case's LFL and UFL."""
        return {number: _limits(header) for number, header in self.headers.items()}

    @property
    def units(self) -> dict[str, str]:
        return self.dataset.manifest.units | PLACE_UNITS | {MOLE_FRACTION: "mol/mol"}

    @property
    def width(self) -> int:
        return len(self.places) + len(self.targets) + self.sampling.is_weighted

    def __iter__(self) -> Iterator[tuple[int, Floats]]:
        """In stored order, a case's number and some of its rows: places, targets and any weight."""
        if not self.places:
            yield from self._case_rows()
            return
        rows_before = 0
        blocks = ((n, block) for n in self.headers for block in self.dataset.blocks(n))
        for number, block in prefetched(blocks):
            lfl, ufl = self.limits[number] if self.sampling.is_weighted else METHANE_LIMITS
            picked = self.sampling.pick(block, rows_before, (lfl / 2, ufl))
            rows_before += block.rows
            if picked.shifted:
                self.notes.add(
                    f"An interval of {self.sampling.every} would have dropped whole planes of "
                    "the grid, so its row was taken from a varying place in each interval."
                )
            yield number, self._rows_of(block, picked)

    def _case_rows(self) -> Iterator[tuple[int, Floats]]:
        if self.sampling.every > 1 or self.sampling.is_weighted:
            raise InputError("sample: each case is one row here, and all are used. Leave it out.")
        for number, header in self.headers.items():
            if set(self.targets) <= header.targets.keys():
                yield number, np.array([[header.targets[name] for name in self.targets]])
            else:
                self.notes.add("Cases that lack a target were left out.")

    def _rows_of(self, block: Block, picked: Picked) -> Floats:
        when, where = np.divmod(picked.rows, math.prod(block.points.shape[:-1]))
        rows, count = np.empty((len(when), self.width), np.float32), len(self.places)
        if "time" in self.places:
            rows[:, 0] = np.take(block.times, when)
        rows[:, count - 3 : count] = block.points.reshape(-1, 3).take(where, axis=0)
        rows[:, count] = block.mole_fraction.take(picked.rows)
        if picked.weights is not None:
            rows[:, -1] = picked.weights
        return rows


def _limits(header: Header) -> tuple[float, float]:
    limits = header.scenario and gas_properties(Scenario.model_validate(header.scenario)).limits
    return (limits.lfl, limits.ufl) if limits else METHANE_LIMITS
