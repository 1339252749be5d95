"""What is to be explained, and the values that answer it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leakcast.arrays import Floats
from leakcast.errors import InputError, naming
from leakcast.scenario.values import choice
from leakcast.surrogate.explanation.game import Game
from leakcast.surrogate.explanation.players import Player, with_axes_joined

MOST_FEATURES = 100
USUAL_PAIR = "soil.particle_size", "leak.diameter"

Pair = tuple[Player, Player]


class Effort(NamedTuple):
    """None is the usual number, which depends on what is explained."""

    samples: int | None = None  # of rows or scenarios to explain
    background: int | None = None
    seed: int = 0


class Interaction(NamedTuple):
    pair: Pair
    values: Floats  # for each row


@dataclass(frozen=True, eq=False)
class Question:
    target: str
    unit: str
    players: Sequence[Player]
    game: Game
    notes: Sequence[str] = ()

    def answered(
        self, pair: Pair | None, seed: int, on_share: Callable[[float], None]
    ) -> "Explanation":
        groups = [player.columns for player in self.players]
        values, interaction = self.game.values(groups, seed, on_share=on_share), None
        if pair:
            first, second = (player.columns for player in pair)
            others = [group for group in groups if group[0] not in first + second]
            interaction = Interaction(pair, self.game.interaction(first, second, others, seed))
        return Explanation(self, values, interaction)


@dataclass(frozen=True, eq=False)
class Explanation:
    question: Question
    values: Floats  # (rows, players), in the target's unit
    interaction: Interaction | None = None

    @cached_property
    def importances(self) -> Floats:
        return np.asarray(np.abs(self.values).mean(axis=0))

    @cached_property
    def ranked(self) -> list[tuple[Player, Floats]]:
        """Each player and its values, from the largest mean size to the smallest."""
        order = np.argsort(-self.importances, kind="stable")
        return [(self.question.players[n], self.values[:, n]) for n in order]


def checked_players(players: Sequence[Player]) -> Sequence[Player]:
    if not 0 < len(players) <= MOST_FEATURES:
        raise InputError(
            f"model: has {len(players)} features for this target. "
            f"Train one in which 1 to {MOST_FEATURES} vary."
        )
    return players


def pair_among(players: Sequence[Player], names: Sequence[str]) -> Pair | None:
    """With no names, particle size and hole size if there are both."""
    known = {player.name: player for player in (*players, *with_axes_joined(players))}
    if not names and not set(USUAL_PAIR) <= set(known):
        return None
    with naming("pair"):
        found = [known[choice(name, known)] for name in names or USUAL_PAIR]
        if len(found) != 2 or set(found[0].columns) & set(found[1].columns):
            raise InputError("is not two different features. Name two that share no axis.")
    return found[0], found[1]
