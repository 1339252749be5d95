"""Questions about a target that a model learned from rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from leakcast.arrays import Floats
from leakcast.errors import InputError, naming
from leakcast.scenario import Scenario
from leakcast.surrogate.explanation.game import Game
from leakcast.surrogate.explanation.players import Player, players_of
from leakcast.surrogate.explanation.question import Effort, Question
from leakcast.surrogate.explanation.spaces import TrainingSpace
from leakcast.surrogate.model import NotCovered
from leakcast.surrogate.table.asking import checked_columns
from leakcast.surrogate.table.learned import LearnedTable

SAMPLES, BACKGROUND = 400, 100


@dataclass(frozen=True, eq=False)
class RowTarget:
    learned: LearnedTable
    name: str

    @cached_property
    def players(self) -> list[Player]:
        return players_of(self.learned.learning.features, self.learned.learning.units)

    def __call__(self, rows: Floats) -> Floats:
        return self.learned.predict(rows)[:, self.learned.learning.targets.index(self.name)]

    def overall(self, effort: Effort) -> Question:
        rows = np.random.default_rng(effort.seed).permutation(self.learned.typical)
        return self._question(rows[: effort.samples or SAMPLES], effort.background or BACKGROUND)

    def of_row(self, given: Mapping[str, ArrayLike], effort: Effort) -> Question:
        """One row costs so little that every kept row can be its background."""
        learning = self.learned.learning
        row = learning.features.encoded(checked_columns(given, learning))
        if len(row) != 1:
            raise InputError(f"has {len(row)} values for an input. Give one.")
        return self._question(row, effort.background or len(self.learned.typical))

    def of_scenario(
        self, scenario: Scenario, place: Mapping[str, float], effort: Effort
    ) -> Question:
        tables, space = self.learned.learning.scenario, TrainingSpace(self.learned)
        if tables is None:
            raise InputError("scenario: the model's inputs are not a scenario's. Give it a row.")
        inputs, place = space.inputs(scenario), dict(place)
        if lacking := [key for key, value in inputs.items() if value == ""]:
            raise NotCovered(f"it has no {lacking[0]}, which is one of the model's inputs")
        if place and scenario.is_buried:  # soil is the same all over the plan
            here, there = (s.leaks[0].position for s in (scenario, space.scenario(inputs)))
            place |= {axis: place[axis] - here[n] + there[n] for n, axis in enumerate("xy")}
        with naming("scenario"):
            question = self.of_row(inputs | place, effort)
        if objection := space.objection(scenario):
            raise NotCovered(objection)
        return question

    def background(self, count: int) -> Floats:
        """Spread evenly over the model's answers, so that a few rows have the mean of them all."""
        typical = self.learned.typical
        count = min(count, len(typical))
        middles = ((np.arange(count) + 0.5) * len(typical) / count).astype(int)
        return np.asarray(typical[np.argsort(self(typical), kind="stable")[middles]])

    def _question(self, rows: Floats, background: int) -> Question:
        game = Game.of(self, rows, self.background(background))
        return Question(self.name, self.learned.learning.units[self.name], self.players, game)
