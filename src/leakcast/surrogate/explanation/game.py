"""Interventional Shapley values: a player that is absent takes a background row's value."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import comb

from leakcast.arrays import Bools, Floats
from leakcast.surrogate.explanation.coalitions import Design, even_sizes, of_sizes, subsets

Function = Callable[[Floats], Floats]  # from (n, columns) to (n,)
Group = Sequence[int]  # the columns that come and go together

BACKGROUND_AT_ONCE, NUMBERS_AT_ONCE = 128, 1 << 22
PAIR_SETS = 16  # for each background row; enough to list them all beside four other players


@dataclass(frozen=True, eq=False)
class Game:
    """The function gives the worth of mixed rows. That of the unmixed ones is given with them."""

    function: Function
    rows: Floats
    background: Floats
    at_rows: Floats
    at_background: Floats

    @classmethod
    def of(cls, function: Function, rows: Floats, background: Floats) -> Self:
        ends = (function(part).astype(float) for part in (rows, background))
        return cls(function, rows, background, *ends)

    @property
    def base(self) -> float:
        return float(self.at_background.mean())

    def values(
        self,
        groups: Sequence[Group],
        seed: int = 0,
        pairs: int | None = None,
        on_share: Callable[[float], None] = lambda _: None,
    ) -> Floats:
        """(rows, groups). Each row's sum is its worth less the base, however few the `pairs`."""
        playing, random = [self._varies(group) for group in groups], np.random.default_rng(seed)
        players = [group for group, plays in zip(groups, playing, strict=True) if plays]
        found, done = np.zeros((len(self.rows), len(groups))), 0
        for part in self._background_parts() if players else ():
            design = Design.drawn(len(players), len(self.background[part]), pairs, random)
            found[:, playing] += (
                self.at_rows[:, None] - self.at_background[part]
            ) @ design.of_totals
            sides = np.stack([design.members, ~design.members])
            for rows, worths in self._worths(sides, players, part) if sides.size else ():
                contrasts = (worths[:, 0] - worths[:, 1]).reshape(len(worths), -1)
                found[rows, playing] += contrasts @ design.of_contrasts
                done += len(worths) * len(design.members)
                on_share(done / len(self.rows) / len(self.background))
        return found / len(self.background)

    def interaction(
        self, first: Group, second: Group, others: Sequence[Group], seed: int = 0
    ) -> Floats:
        """For each row, what the two add together beyond what each adds alone.

        It is Grabisch and Roubens's (1999) Shapley interaction index.
        """
        others, random = list(filter(self._varies, others)), np.random.default_rng(seed)
        found, corners = np.zeros(len(self.rows)), subsets(2)[:, None, None]
        for part in self._background_parts():
            sets, weights = _around_a_pair(len(others), len(self.background[part]), random)
            shape = len(corners), *sets.shape[:2]
            sides = np.broadcast_to(corners, (*shape, 2)), np.broadcast_to(sets, (4, *sets.shape))
            members = np.concatenate(sides, axis=-1)
            for rows, worths in self._worths(members, [first, second, *others], part):
                found[rows] += np.einsum("rcbs,c,s->r", worths, [1, -1, -1, 1], weights)
        return found / len(self.background)

    def _worths(
        self, members: Bools, players: Sequence[Group], part: slice
    ) -> Iterator[tuple[slice, Floats]]:
        """For some rows at a time, the worth of each of (sides, background, sets, players)."""
        taken = columns_taken(members, players, self.rows.shape[1]).astype(self.rows.dtype)
        # A product and a sum are as exact as np.where here, and several times faster.
        rest = (1 - taken) * self.background[part, None]
        step = max(NUMBERS_AT_ONCE // taken.size, 1)
        for start in range(0, len(self.rows), step):
            mixed = self.rows[start : start + step, None, None, None] * taken
            mixed += rest
            worths = self.function(mixed.reshape(-1, mixed.shape[-1])).astype(float)
            yield slice(start, start + step), worths.reshape(mixed.shape[:-1])

    def _background_parts(self) -> Iterator[slice]:
        for start in range(0, len(self.background), BACKGROUND_AT_ONCE):
            yield slice(start, start + BACKGROUND_AT_ONCE)

    def _varies(self, group: Group) -> bool:
        return bool(np.ptp(np.vstack([self.rows[:, group], self.background[:, group]]), 0).any())


def columns_taken(members: Bools, players: Sequence[Group], columns: int) -> Bools:
    """From sets of players to sets of columns. A column with no player is the same either way."""
    owners = np.zeros(columns, int)
    for player, group in enumerate(players):
        owners[list(group)] = player
    return members.take(owners, axis=-1)


def _around_a_pair(
    others: int, background: int, random: np.random.Generator
) -> tuple[Bools, Floats]:
    """Sets of the other players and their weights, under which every size counts the same."""
    if 2**others <= PAIR_SETS:
        sets = subsets(others)
        return np.tile(sets, (background, 1, 1)), 1 / (others + 1) / comb(others, sets.sum(axis=1))
    sizes = even_sizes(0, others, (background, PAIR_SETS // 2), random)
    sets = of_sizes(sizes, others, random)
    return np.hstack([sets, ~sets]), np.full(PAIR_SETS, 1 / PAIR_SETS)
