"""Questions about how far a whole scenario's cloud reaches.

Each distance needs a field, so the thousands of mixed scenarios in a Shapley value would take
minutes. A hundred or so are run, and a stand-in gives the rest. The distances that are explained,
and those of the background, are always the model's own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from leakcast.arrays import Floats
from leakcast.errors import InputError
from leakcast.hazard import limit_levels, reaches
from leakcast.hazard.reach import reach
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.surrogate.explanation.coalitions import of_sizes
from leakcast.surrogate.explanation.game import Game, columns_taken
from leakcast.surrogate.explanation.jet_space import JetSpace
from leakcast.surrogate.explanation.players import Player, players_of, with_axes_joined
from leakcast.surrogate.explanation.question import Effort, Question
from leakcast.surrogate.explanation.spaces import Space, TrainingSpace
from leakcast.surrogate.explanation.stand_in import StandIn
from leakcast.surrogate.learners import SOIL
from leakcast.surrogate.model import Model
from leakcast.surrogate.soil.prediction import Prediction as SoilPrediction
from leakcast.surrogate.soil.seepage import seepage_of
from leakcast.surrogate.table.learned import LearnedTable

DISTANCES = {f"{level}_distance_m": level for level in ("lfl", "half_lfl", "ufl")}
SAMPLES, BACKGROUND, MIXED_PER_PLAYER = 128, 32, 9
TRIES = 4  # for each mixed scenario that is wanted
IN_SOIL = "This is the reach in intact soil. predict gives that in the air too, if it is farther."
MAY_BLOW_OUT = "This leak may lift its cover, and its open jet is not explained here."

Run = tuple[Floats, float]  # a row, and the model's distance for it


@dataclass(frozen=True, eq=False)
class Distance:
    model: Model
    name: str
    asked: Scenario | None = None
    on_share: Callable[[float], None] = lambda _: None

    @cached_property
    def space(self) -> Space:
        if isinstance(learned := self.model.learned, LearnedTable):
            return TrainingSpace(learned, self.asked)
        return JetSpace(self.model.card.coverage)

    @cached_property
    def players(self) -> list[Player]:
        return with_axes_joined(self._inputs)

    def question(self, effort: Effort) -> Question:
        """About the scenario that was asked, or else about some that the model learned."""
        samples = 0 if self.asked else effort.samples or SAMPLES
        background = effort.background or BACKGROUND
        drawn = self.space.drawn(max(samples, background), effort.seed)
        mixed = MIXED_PER_PLAYER * len(self.players) * (1 if self.asked else 2)
        runs = self._told(self._runs(drawn), 0, len(drawn) + mixed)
        if not runs:
            raise InputError("model: its scenarios cannot be rebuilt from its file. Use its rows.")
        explained = [self._own_run(self.asked)] if self.asked else runs[:samples]
        (rows, at_rows), (behind, at_behind) = _apart(explained), _apart(runs[:background])
        mixtures = self._runs(self._mixed(rows, behind, TRIES * mixed, effort.seed))
        more = self._told(islice(mixtures, mixed), len(drawn), len(drawn) + mixed)
        known = _apart(runs + more + (explained if self.asked else []))
        stand_in = StandIn.through(*known)
        game = Game(stand_in, rows, behind, at_rows, at_behind)
        return Question(self.name, "m", self.players, game, list(self._notes(stand_in)))

    def of(self, scenario: Scenario) -> float:
        """As `predict` gives it. In soil the cloud only grows, so a run's end does for the rest."""
        level = dict(limit_levels(gas_properties(scenario).limits))[DISTANCES[self.name]]
        field = self.model.learned.prediction(scenario).field()
        leaks = [leak.position for leak in scenario.leaks]
        if scenario.is_buried and scenario is not self.asked:
            return reach(field.lattices(), level, leaks, field.times[-1]).distance_m
        return reaches(field, [level], leaks)[0].distance_m

    def scenario(self, row: Floats) -> Scenario:
        return self.space.scenario({player.name: player.value(row) for player in self._inputs})

    @cached_property
    def _inputs(self) -> list[Player]:
        return players_of(self.space.features, self.space.units)

    def _own_run(self, scenario: Scenario) -> Run:
        return self.space.features.encoded(self.space.inputs(scenario))[0], self.of(scenario)

    def _runs(self, rows: Floats) -> Iterator[Run]:
        for row in rows:
            try:
                yield row, self.of(self.scenario(row))
            except InputError:  # no such scenario can exist, as with a hole wider than its pipe
                continue

    def _told(self, runs: Iterator[Run], before: int, total: int) -> list[Run]:
        done = []
        for run in runs:
            done.append(run)
            self.on_share((before + len(done)) / total)
        return done

    def _mixed(self, rows: Floats, background: Floats, count: int, seed: int) -> Floats:
        """Like those that the Shapley values ask about, with none twice and none unmixed."""
        random, groups = np.random.default_rng(seed), [player.columns for player in self.players]
        members = of_sizes(random.integers(1, max(len(groups), 2), count), len(groups), random)
        own, other = (np.resize(part, (count, rows.shape[1])) for part in (rows, background))
        mixed = np.where(
            columns_taken(members, groups, rows.shape[1]), own, random.permutation(other)
        )
        is_new = (mixed != own).any(axis=1)
        return random.permutation(np.unique(mixed[is_new], axis=0))

    def _notes(self, stand_in: StandIn) -> Iterator[str]:
        yield "This is the best estimate, not its upper bound."
        yield (
            f"Mixed scenarios are interpolated between {len(stand_in.heights)} runs of the model, "
            f"to within {stand_in.median_miss:.1%} at the median."
        )
        if self.model.learned.name == SOIL:
            yield IN_SOIL
        own = self.asked and self.model.learned.prediction(self.asked)
        if isinstance(own, SoilPrediction) and seepage_of(own, cautious=True).uplift_ratio >= 1:
            yield MAY_BLOW_OUT


def _apart(runs: list[Run]) -> tuple[Floats, Floats]:
    return np.array([row for row, _ in runs]), np.array([distance for _, distance in runs])
