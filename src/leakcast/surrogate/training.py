"""From a data set to a model: choose a learner, split, fit, calibrate and score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from leakcast.data.batches import Batch, Rows
from leakcast.data.sampling import Sampling
from leakcast.data.splits import Split, scenarios_among, split_by_scenario
from leakcast.errors import InputError
from leakcast.progress import Progress
from leakcast.surrogate.calibration import calibrate, margin_needed
from leakcast.surrogate.card import LEAST_CALIBRATION, Card, Counts
from leakcast.surrogate.checkpoint import Checkpoint
from leakcast.surrogate.coverage import Coverage
from leakcast.surrogate.jet import fitting as jet
from leakcast.surrogate.jet.examples import Examples
from leakcast.surrogate.jet.learned import LearnedJet
from leakcast.surrogate.learned import Learned
from leakcast.surrogate.learners import JET, MLP, SOIL
from leakcast.surrogate.model import Model
from leakcast.surrogate.recipe import Recipe
from leakcast.surrogate.regressor import Fitting
from leakcast.surrogate.row_scores import score_rows
from leakcast.surrogate.scores import count_held, score
from leakcast.surrogate.soil.flows import Flows
from leakcast.surrogate.soil.learned import LearnedSoil
from leakcast.surrogate.source import Source
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.surrogate.zones import hides_inputs

LEAST_TRAINING = 2
STEPS_PER_SCENARIO = 400  # for the jet
WATCHED_ROWS = 1 << 17


@dataclass(frozen=True, eq=False)
class Training:
    """Fields are read one at a time, so memory grows only with the rows drawn from them.

    With a sample to be `compared_on`, it is scored on that one's test rows and gets no zones.
    """

    source: Source
    recipe: Recipe
    progress: Progress
    checkpoint_file: Path | None = None
    compared_on: Sampling | None = None

    def model(self) -> Model:
        self.progress("Reading", 0.0)
        dataset, headers = self.source.dataset, self.source.table.headers
        self.source.check_version()
        self.recipe.check_efforts(self._learner)
        if len(self._split.training) < LEAST_TRAINING and not self.recipe.by_row:
            raise InputError(
                f"{dataset.folder}: has {len(self._split.training)} scenarios to train on. "
                f"Give it at least {LEAST_TRAINING} that are not held out; a good model needs 100."
            )
        learned, facts = self._fit_jet() if self._learner == JET else self._fit_rows()
        inputs = [
            learned.inputs_of(self.source.scenarios[n]) if self._has_zones else headers[n].inputs
            for n in self._split.training
        ]
        card = Card(
            learner=learned.name,
            solver=dataset.manifest.solver,
            solver_version=dataset.manifest.solver_version,
            coverage=Coverage.of(inputs),
            scenarios=Counts(
                **{purpose: len(numbers) for purpose, numbers in self._split._asdict().items()},
                unsettled=sum(not header.converged for header in headers.values()),
                failed=len(dataset.failures()),
            ),
            has_zones=self._has_zones,
            split="row" if self.recipe.by_row else "scenario",
            **facts | self._zone_facts(learned),
        )
        return Model(learned, card)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        """An interrupted fit can go on to any later epoch."""
        key = replace(self.recipe, learner=self._learner, epochs=None), self.source.fingerprint
        return Checkpoint(self.checkpoint_file, repr(key))

    @cached_property
    def training_rows(self) -> Rows:
        return self._sides(self._sampling)[0]

    @cached_property
    def test_rows(self) -> Rows:
        return self._sides(self.compared_on or self._sampling)[1]

    @cached_property
    def watched(self) -> Batch | None:
        """Some test rows, for a comparison's figures."""
        return next(self.test_rows.batches(WATCHED_ROWS), None) if self.compared_on else None

    @property
    def _seed(self) -> int:
        return self.recipe.seed or 0

    @property
    def _sampling(self) -> Sampling:
        return self.recipe.sampling or self.source.usual_sampling(self._seed)

    @cached_property
    def _learner(self) -> str:
        if not (name := self.recipe.learner):
            return next(name for name in (JET, SOIL, MLP) if not self._against(name))
        if objection := self._against(name):
            raise InputError(f"learner: {name!r} does not suit, because {objection}. Use 'mlp'.")
        return name

    def _against(self, learner: str) -> str | None:
        if learner == JET and (self.recipe.sampling or self.recipe.by_row):
            return "it draws its own rows, from whole scenarios"
        return self.source.against(learner)

    @cached_property
    def _lacks_zones(self) -> str | None:
        if self.compared_on:
            return "a comparison calibrates no zones"
        if self._learner == SOIL and not all(h.series for h in self.source.table.headers.values()):
            return "its cases do not record their uplift, so it could not check for a blowout"
        if self.source.lacks_zones or self._learner in (JET, SOIL):
            return self.source.lacks_zones
        return hides_inputs(self.source.table, self.source.scenarios)

    @property
    def _has_zones(self) -> bool:
        return not self._lacks_zones

    @cached_property
    def _split(self) -> Split:
        headers = self.source.table.headers
        if self.recipe.by_row:
            return Split(list(headers), [], [])
        least = LEAST_CALIBRATION if self._has_zones else len(headers) + 1
        return split_by_scenario(headers, least, self.recipe.held_out, self._seed)

    def _sides(self, sampling: Sampling) -> tuple[Rows, Rows]:
        rows, sides = self.source.rows(sampling), (self._split.training, self._split.test)
        if self.recipe.by_row:
            return rows.split("row", self.recipe.held_out, self._seed)
        if not rows.is_field:  # rows with the same inputs may be repeated measurements
            twins = {group[0]: group for group in scenarios_among(rows.table.headers)}
            training, test = ([n for first in side for n in twins[first]] for side in sides)
            sides = training, test
        return rows.only(sides[0]), rows.only(sides[1])

    def _notes(self) -> Iterator[str]:
        headers = self.source.table.headers.values()
        if self._lacks_zones:
            yield f"It answers through evaluate and not predict, because {self._lacks_zones}."
            if any(header.targets.get("uplift_ratio", 0) >= 1 for header in headers):
                yield "Some of its leaks can lift their cover. It knows only intact soil."
        elif self.recipe.learner is None and self._learner == MLP:
            yield f"The learner 'jet' does not suit, because {self._against(JET)}."

    def _fit_jet(self) -> tuple[Learned, dict[str, Any]]:
        cases = map(self.source.dataset.read, self._split.training)
        examples = Examples.of(cases, np.random.default_rng(self._seed))
        steps = self.recipe.steps or STEPS_PER_SCENARIO * max(len(self._split.training), 25)
        return LearnedJet(jet.fit(examples, steps, self._seed, self._on_fitting)), {}

    def _fit_rows(self) -> tuple[Learned, dict[str, Any]]:
        rows, regressor = self.training_rows, self.recipe.regressor(self._learner)
        if len(rows) < LEAST_TRAINING:
            folder = self.source.dataset.folder
            raise InputError(f"{folder}: gives too few rows to train on. Use more.")
        regressor.learn(rows, Fitting(self.checkpoint, self._on_fitting, self.watched))
        parts = LearnedTable.parts(regressor, rows)
        learned = LearnedTable(*parts)
        if self._learner == SOIL:
            headers = rows.table.headers
            seen, unseen = ([headers[n] for n in side] for side in self._split[:2])
            flows = Flows.fitted(regressor, seen, unseen) if self._has_zones else None
            learned = LearnedSoil(*parts, flows)
        return learned, {
            "row_scores": score_rows(learned.predict, self.test_rows),
            "notes": [*sorted(rows.table.notes), *self._notes()],
        }

    def _zone_facts(self, learned: Learned) -> dict[str, Any]:
        if not self._has_zones:
            return {}
        self.progress("Calibrating", 0.8)
        read = self.source.dataset.read
        bound = calibrate([margin_needed(learned, read(n)) for n in self._split.calibration])
        margin = bound.margin if bound else None
        self.progress("Scoring", 0.9)
        return {
            "bound": bound,
            "scores": score(learned, margin, map(read, self._split.test)),
            "tests_inside_bound": count_held(learned, margin, map(read, self._split.test)),
        }

    def _on_fitting(self, share: float) -> None:
        self.progress("Fitting", 0.1 + 0.7 * share)
