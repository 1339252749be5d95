"""Which sets of players to try, and the linear map from what they give to Shapley values.

The values are the weighted least-squares fit of an additive game (Charnes et al. 1988), as in
Lundberg and Lee's Kernel SHAP. Each set is paired with its complement, which makes the fit exact
where no more than two players interact.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import comb

from leakcast.arrays import Bools, Floats

LEAST_PAIRS, PAIRS_PER_PLAYER = 128, 7
ENUMERATED = 9  # for so few players, every pair costs at most twice what a sample would


class Design(NamedTuple):
    """For each background row, sets of its own: so their errors cancel, where shared ones add."""

    members: Bools  # (background, pairs, players)
    of_contrasts: (
        Floats  # (background × pairs, players), for each set's worth less its complement's
    )
    of_totals: Floats  # (background, players), for the worth of all less that of none

    @classmethod
    def drawn(
        cls, players: int, background: int, pairs: int | None, random: np.random.Generator
    ) -> "Design":
        """It is exact if `pairs` allows for every set."""
        usual = max(LEAST_PAIRS, PAIRS_PER_PLAYER * players)
        pairs = pairs or (2**players if players <= ENUMERATED else usual)
        if players < 4 or 2 ** (players - 1) <= pairs:
            members, weights = _every_pair(players)
            return cls._fitted(np.tile(members, (background, 1, 1)), weights[None])
        return cls._fitted(*_some_pairs(players, background, pairs, random))

    @classmethod
    def _fitted(cls, members: Bools, weights: Floats) -> "Design":
        """Each player gets an even share of the total, and a fitted part that sums to 0."""
        players, signs = members.shape[2], 2.0 * members - 1
        tilt = signs.mean(axis=2, keepdims=True)
        weighted = (signs - tilt) * weights[..., None]
        # The ones fill the direction that centring took out, and change nothing else.
        of_contrasts = weighted @ np.linalg.inv(weighted.mT @ (signs - tilt) + 1)
        of_totals = 1 / players - (tilt.mT @ of_contrasts)[:, 0]
        return cls(members, of_contrasts.reshape(-1, players), of_totals)


def subsets(players: int) -> Bools:
    """Every one, from the empty set to the full one."""
    return np.asarray(np.arange(2**players)[:, None] >> np.arange(players) & 1, bool)


def of_sizes(sizes: np.ndarray, players: int, random: np.random.Generator) -> Bools:
    """A random set for each size, along a new last axis."""
    return np.asarray(random.random((*sizes.shape, players)).argsort(axis=-1) < sizes[..., None])


def even_sizes(
    low: int, high: int, shape: tuple[int, int], random: np.random.Generator
) -> np.ndarray:
    """Each row runs evenly from `low` to `high`, from a start of its own."""
    shares = (np.arange(shape[1]) + random.random((shape[0], 1))) / shape[1]
    return np.asarray(low + (high - low + 1) * shares, int)


def _every_pair(players: int) -> tuple[Bools, Floats]:
    members = subsets(players)[1 : 2 ** (players - 1)]
    sizes = members.sum(axis=1)
    return members, _kernel(sizes, players) / comb(players, sizes)


def _some_pairs(
    players: int, background: int, pairs: int, random: np.random.Generator
) -> tuple[Bools, Floats]:
    """Every player alone, which weighs most and makes the fit solvable; then all sizes alike."""
    drawn = max(pairs - players, 1)
    sizes = even_sizes(2, players - 2, (background, drawn), random)
    alone = np.tile(np.eye(players, dtype=bool), (background, 1, 1))
    weights = (
        np.full((background, players), 2 / (players - 1) / players),
        _kernel(sizes, players) * (players - 3) / drawn,
    )
    return np.hstack([alone, of_sizes(sizes, players, random)]), np.hstack(weights)


def _kernel(sizes: np.ndarray, players: int) -> Floats:
    """The weight of all the sets of a size together."""
    return np.asarray(1 / (sizes * (players - sizes)))
