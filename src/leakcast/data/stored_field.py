"""A field kept as its lattices, which are exactly what its hazard figures are measured on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Bools, Floats
from leakcast.data.block import Block
from leakcast.data.gridding import lattice_through
from leakcast.errors import InputError
from leakcast.field import Field, Lattice
from leakcast.field.protocol import as_points

SNAPSHOT_RATIO = 3
LEAST_STORED = 1e-4


@dataclass(frozen=True, eq=False)
class StoredField:
    """Known at its own times only. Each point of a lattice stands for the space nearest to it."""

    blocks: Sequence[Block]
    _gridded: dict[float, Lattice] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, solved: Field, snapshots: int | None = None) -> "StoredField":
        """A block lasts for as long as a lattice's points stay where they are.

        With a number of `snapshots` it keeps only so many times, and only the cells near gas.
        """
        runs: list[dict[float, Lattice]] = []
        for time in _thinned(solved.times)[-snapshots:] if snapshots else solved.times:
            whole = solved.lattices(time)
            near = (lattice.around(LEAST_STORED) for lattice in whole)
            for lattice in (part for part in near if part.volumes.size) if snapshots else whole:
                run = next((r for r in runs if _continues(r, lattice, time)), None)
                if run is None:
                    runs.append(run := {})
                run[time] = lattice
        return cls([_block(run) for run in runs])

    @property
    def times(self) -> Sequence[float]:
        return sorted({time for block in self.blocks for time in block.times})

    def lattices(self, time: float | None = None) -> Sequence[Lattice]:
        when = self.times[-1] if time is None or len(self.times) == 1 else time
        if when not in self.times:
            raise InputError(f"time: {when:g} s was not stored. Ask for one of the field's times.")
        now = [(b, b.mole_fraction[b.times.index(when)]) for b in self.blocks if when in b.times]
        found = [
            Lattice(b.points, np.zeros(x.shape) if b.volumes is None else b.volumes, x, b.faint)
            for b, x in now
            if not b.is_scattered
        ]
        scattered = [(b.points, x) for b, x in now if b.is_scattered]
        if scattered and when not in self._gridded:
            self._gridded[when] = lattice_through(
                *map(np.concatenate, zip(*scattered, strict=True))
            )
        return found + ([self._gridded[when]] if scattered else [])

    def mole_fraction(self, points: ArrayLike, time: float | None = None) -> Floats:
        from scipy.spatial import KDTree

        known = [(b, _stands(b)) for b in self.lattices(time)]
        tree = KDTree(np.concatenate([block.points[kept] for block, kept in known]))
        values = np.concatenate([block.mole_fraction[kept] for block, kept in known])
        return np.asarray(values[tree.query(as_points(points))[1]])

    def history(self, points: ArrayLike) -> Floats:
        return np.array([self.mole_fraction(points, time) for time in self.times])


def _thinned(times: Sequence[float]) -> list[float]:
    """The last time, and those before it that are each a third of the next or less."""
    kept = [times[-1]]
    for time in reversed(times[:-1]):
        if 0 < time <= kept[-1] / SNAPSHOT_RATIO:
            kept.append(time)
    return kept[::-1]


def _continues(run: dict[float, Lattice], lattice: Lattice, time: float) -> bool:
    first = next(iter(run.values()))
    return (
        time not in run
        and np.array_equal(first.points, lattice.points)
        and np.array_equal(first.volumes, lattice.volumes)
    )


def _block(run: dict[float, Lattice]) -> Block:
    first = next(iter(run.values()))
    values = np.array([lattice.mole_fraction for lattice in run.values()], np.float32)
    points, volumes = (part.astype(np.float32) for part in (first.points, first.volumes))
    return Block(points, list(run), values, volumes, first.faint)


def _stands(lattice: Lattice) -> Bools:
    """A value with no volume is one that another lattice knows better, unless none has any."""
    counted = lattice.volumes > 0
    return np.asarray(counted | np.isnan(lattice.mole_fraction) | ~counted.any())
