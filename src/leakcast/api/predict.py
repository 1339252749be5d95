"""Answer from a model where it applies, and from the solver where it does not."""

from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike

from leakcast.api.buried import BuriedResult
from leakcast.api.probes import checked_points
from leakcast.api.result import Result
from leakcast.api.simulate import result_of, simulate
from leakcast.arrays import Floats
from leakcast.progress import silent
from leakcast.scenario import Scenario
from leakcast.simulation import Progress, Simulation
from leakcast.simulation.in_air import feeds_of, with_flows
from leakcast.simulation.in_soil import with_blowout, with_seepage_in_air
from leakcast.surrogate.model import Answer, NotCovered
from leakcast.surrogate.model_file import open_model, shipped_model
from leakcast.surrogate.soil.prediction import Prediction as SoilPrediction
from leakcast.surrogate.soil.seepage import air_could_lead, seepage_of

AIR_SOLVED = (
    "The gas above the ground was solved for a cautiously high estimate of the flow that seeps out."
)
AIR_SKIPPED = (
    "Gas above the ground is not shown: too little seeps out to reach farther there than in the "
    "soil. It may still be flammable within that distance, and simulate shows it."
)


def predict(
    scenario: Scenario,
    points: ArrayLike | None = None,
    progress: Progress | None = None,
    *,
    model: str | Path | None = None,
) -> Result:
    """What `simulate` gives, with an upper bound, from a `model` file or else a shipped one.

    A scenario that the model did not learn is simulated, and `fallback_reason` says why.
    """
    at = checked_points(scenario, points)
    usual = "buried" if scenario.is_buried else "open-ground"
    learned = shipped_model(usual) if model is None else open_model(model)
    try:
        answer = learned.answer(scenario, at)
    except NotCovered as objection:
        reason = f"The solver ran because {objection}."
    else:
        if scenario.is_buried:
            result = _in_soil(scenario, answer, at, progress or silent)
        else:
            predicted = Simulation(answer.field, 0.0, notes=answer.notes)
            result = _result(scenario, with_flows(predicted, scenario, feeds_of(scenario)), at)
        return replace(result, source="surrogate", bound=answer.bound)
    return replace(simulate(scenario, points, progress), fallback_reason=reason)


def _in_soil(scenario: Scenario, answer: Answer, at: Floats, progress: Progress) -> Result:
    """The air is left to its solver, which is given an upper bound of what seeps out."""
    assert isinstance(answer.prediction, SoilPrediction)
    best, cautious = (seepage_of(answer.prediction, is_cautious) for is_cautious in (False, True))
    soil = Simulation(answer.field, float(best.mass_flow_kg_s[0]), seepage=cautious)
    if air_could_lead(answer.prediction, cautious):
        soil = with_seepage_in_air(scenario, soil, at, progress)
    applies = {
        AIR_SOLVED: soil.above_ground and soil.above_ground.cells,
        AIR_SKIPPED: not soil.above_ground and best.vented_kg_s.any(),
    }
    soil = replace(soil, notes=(*answer.notes, *(note for note in applies if applies[note])))
    result = _result(scenario, with_blowout(scenario, soil, at, progress), at)
    assert isinstance(result, BuriedResult)
    return replace(result, seepage=best)


def _result(scenario: Scenario, predicted: Simulation, at: Floats) -> Result:
    return result_of(scenario, predicted, at, [place.name for place in scenario.site.places])
