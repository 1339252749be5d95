"""A trained model: it answers for a scenario, or says why it must not."""

from dataclasses import dataclass
from typing import NamedTuple

from leakcast.arrays import Floats
from leakcast.field import Field
from leakcast.hazard import threshold_levels
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.simulation import solver_version
from leakcast.surrogate.card import Card
from leakcast.surrogate.learned import Learned, Prediction

MOST_SHORTFALL = 0.25


class NotCovered(Exception):
    """An answer would be an extrapolation. The message names the input and what was learned."""


class Answer(NamedTuple):
    field: Field
    bound: Field | None
    notes: tuple[str, ...]
    prediction: Prediction


@dataclass(frozen=True, eq=False)
class Model:
    learned: Learned
    card: Card

    def answer(self, scenario: Scenario, probes: Floats) -> Answer:
        """Raises NotCovered unless the scenario, its thresholds and its probes were all learned."""
        if objection := self._objection(scenario):
            raise NotCovered(objection)
        bound, note = self.card.bound, self.card.bound_in_words
        if bound and (name := self.card.coverage.between_levels(self.learned.inputs_of(scenario))):
            bound = None
            note = (
                f"There is no upper bound, because {name} lies between the levels that it was "
                "calibrated at. The cloud may reach farther."
            )
        prediction = self.learned.prediction(scenario)
        if objection := prediction.objection(bound.margin if bound else 0):
            raise NotCovered(objection)
        field, upper = prediction.field(), prediction.field(bound.margin) if bound else None
        _check_within_cloud(upper or field, scenario, probes)
        _check_trustworthy(field, scenario, None if bound else self.card)
        return Answer(field, upper, (note, *self.card.source_in_words), prediction)

    def _objection(self, scenario: Scenario) -> str | None:
        if not self.card.has_zones:
            return "the model did not learn whole flammable clouds, and answers only for rows"
        if objection := self.learned.objection(scenario):
            return objection
        if self.card.solver_version not in (None, version := solver_version(scenario)):
            return (
                f"the model learned from version {self.card.solver_version} of the solver, "
                f"and this is version {version}"
            )
        return self.card.coverage.objection(self.learned.inputs_of(scenario))


def _check_trustworthy(field: Field, scenario: Scenario, unbounded: Card | None) -> None:
    """With no bound to make up for it, a poor fit would give a zone that is far too small."""
    if unbounded and not unbounded.scores:
        raise NotCovered("the model has no bound, and no scenario was held out to test it")
    for name, errors in unbounded.scores.items() if unbounded else ():
        if name.endswith("lfl_distance_error") and errors.least < -MOST_SHORTFALL:
            raise NotCovered(f"the model has no bound, and was {-errors.least:.0%} short in a test")
    limits = gas_properties(scenario).limits
    if limits and not any(
        (part.mole_fraction >= limits.lfl).any() for t in field.times for part in field.lattices(t)
    ):
        raise NotCovered("the model finds no flammable gas, though there must be some at the leak")


def _check_within_cloud(widest: Field, scenario: Scenario, probes: Floats) -> None:
    """The solver fits its grid to the half-LFL cloud, so leaner gas was not learned reliably."""
    limits = gas_properties(scenario).limits
    assert limits is not None
    for label, level in threshold_levels(scenario.run.thresholds, limits):
        if level < limits.lfl / 2:
            raise NotCovered(
                f"run.thresholds has {label}, and the model learned levels down to half the LFL"
            )
    inside = widest.history(probes).max(axis=0) >= limits.lfl / 2
    if not inside.all():
        raise NotCovered(
            f"the probe at {probes[inside.argmin()].tolist()} is outside the half-LFL cloud, "
            "which is the region that the model learned"
        )
