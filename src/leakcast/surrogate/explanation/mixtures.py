"""Which mixed scenarios are worth a run of the model, so that a stand-in can give the others."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from leakcast.arrays import Floats
from leakcast.surrogate.explanation.coalitions import of_sizes
from leakcast.surrogate.explanation.game import Group, columns_taken
from leakcast.surrogate.explanation.stand_in import StandIn

OFFERED, MOST_OFFERED = 6, 1500  # mixtures to choose from, for each run and in all
_JITTER = 1e-3


class Runs(NamedTuple):
    rows: Floats
    distances: Floats

    def first(self, count: int) -> "Runs":
        return Runs(self.rows[:count], self.distances[:count])

    def joined(self, other: "Runs") -> "Runs":
        return Runs(*map(np.concatenate, zip(self, other, strict=True)))


def mixtures(
    explained: Runs, background: Runs, groups: Sequence[Group], runs: int, seed: int
) -> Floats:
    """Like those that Shapley values ask about, and more often of long clouds. None comes twice."""
    random, count = np.random.default_rng(seed), min(OFFERED * runs, MOST_OFFERED)
    sizes = explained.distances[:, None] + background.distances + 1e-9
    picks = random.choice(sizes.size, count, p=sizes.ravel() / sizes.sum())
    own, other = explained.rows[picks // sizes.shape[1]], background.rows[picks % sizes.shape[1]]
    members = of_sizes(random.integers(1, max(len(groups), 2), count), len(groups), random)
    mixed = np.where(columns_taken(members, groups, own.shape[1]), own, other)
    is_new = (mixed != own).any(axis=1) & (mixed != other).any(axis=1)
    return random.permutation(np.unique(mixed[is_new], axis=0))


def fitted_stand_in(
    known: Runs, offered: Floats, runs: int, run: Callable[[Floats], Runs]
) -> StandIn:
    """Half of the runs are at random, and the rest where those leave the most metres in doubt."""
    known, left = known.joined(run(offered[: runs // 2])), offered[runs // 2 :]
    chosen = list(_most_telling(StandIn.through(*known), left, runs - runs // 2))
    return StandIn.through(*known.joined(run(left[chosen])))


def _most_telling(stand_in: StandIn, offered: Floats, count: int) -> Iterator[int]:
    """Each next one takes the most from the variance of them all (Cohn et al. 1996)."""
    sizes = stand_in(offered) + stand_in.floor
    doubts = stand_in.doubts(offered, _JITTER) * np.outer(sizes, sizes)
    taken = np.zeros(len(offered), bool)
    for _ in range(min(count, len(offered))):
        own = doubts.diagonal() + _JITTER * sizes**2
        best = int(np.where(taken, -1, np.einsum("ij,ij->i", doubts, doubts) / own).argmax())
        doubts -= np.outer(doubts[best], doubts[best] / own[best])
        taken[best] = True
        yield best
