"""Questions about how far a whole scenario's cloud reaches.

Each distance needs a field, so the thousands of mixed scenarios in a Shapley value would take
minutes. Some are run, and a stand-in gives the rest. The distances that are explained,
and those of the background, are always the model's own.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count

import numpy as np

from leakcast.arrays import Floats
from leakcast.errors import InputError
from leakcast.hazard import limit_levels, reaches
from leakcast.hazard.reach import reach
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.surrogate.explanation.game import Game
from leakcast.surrogate.explanation.jet_space import JetSpace
from leakcast.surrogate.explanation.mixtures import Runs, fitted_stand_in, mixtures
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
SAMPLES, BACKGROUND = 128, 32
MIXED_FOR_ONE, MIXED_FOR_MANY = 9, 36  # runs of mixed scenarios, for each player
IN_SOIL = "This is the reach in intact soil. predict gives that in the air too, if it is farther."
MAY_BLOW_OUT = "This leak may lift its cover, and its open jet is not explained here."
_NOT_REBUILT = (
    "model: none of its scenarios can be rebuilt from its file. Train one with "
    "--target lfl_distance_m, and explain that."
)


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
        mixed = len(self.players) * (MIXED_FOR_ONE if self.asked else MIXED_FOR_MANY)
        shares = (min(done / (len(drawn) + mixed), 1) for done in count(1))
        run = partial(self._runs, shares=shares)
        if not len((known := run(drawn)).rows):
            raise InputError(_NOT_REBUILT)
        behind, explained = known.first(background), known.first(samples)
        if self.asked:
            row = self.space.features.encoded(self.space.inputs(self.asked))
            known = known.joined(explained := Runs(row, np.array([self.of(self.asked)])))
        offered = mixtures(explained, behind, [p.columns for p in self.players], mixed, effort.seed)
        stand_in = fitted_stand_in(known, offered, mixed, run)
        game = Game(stand_in, explained.rows, behind.rows, explained.distances, behind.distances)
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

    def _runs(self, rows: Floats, shares: Iterator[float]) -> Runs:
        """Without those that no scenario can have, as where a hole is wider than its pipe."""
        found = {}
        for number, row in enumerate(rows):
            with suppress(InputError):
                found[number] = self.of(self.scenario(row))
            self.on_share(next(shares))
        return Runs(rows[list(found)], np.array(list(found.values())))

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
