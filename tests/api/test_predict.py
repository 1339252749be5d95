import tomllib
from dataclasses import replace

import numpy as np
import pytest

import leakcast
from leakcast.geometry import Frame
from leakcast.surrogate.model_file import shipped_model, write_model

BOX = {"min": [-60, 40, 0], "max": [-50, 50, 3]}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"leak": {"pressure": "20 MPag"}}, "leak.pressure is 20.1013 MPa abs"),
        ({"leak": {"diameter": "4 mm"}}, "is 4 mm, and the model was trained on 5 mm to 100 mm"),
        ({"leak": {"position": [0, 0, 5]}}, "leak.position.z is 5 m"),
        ({"leak": {"elevation": 5}}, "leak.elevation"),
        ({"leak": {"discharge_coefficient": 0.9}}, "leak.discharge_coefficient"),
        ({"leak": {"pressure": None, "diameter": None, "rate": "1 kg/s"}}, "no jet"),
        ({"leak": {"pressure": "0 barg"}}, "no jet"),
        ({"gas": {"name": "hydrogen"}}, "gas.composition"),
        ({"gas": {"composition": {"methane": 0.99, "hydrogen": 0.01}}}, "gas.composition"),
        ({"gas": {"name": "nitrogen"}}, "does not burn"),
        ({"gas": {"lfl": "4.4 %"}}, "gas.lfl"),
        ({"gas": {"ufl": "17 %"}}, "gas.ufl"),
        ({"gas": {"temperature": "60 degC"}}, "gas.temperature is 60 degC"),
        ({"gas": {"temperature": "20 degC"}, "weather": {"temperature": "-9 degC"}}, "weather.te"),
        ({"weather": {"wind_speed": "0 m/s"}}, "weather.wind_speed"),
        ({"weather": {"wind_from": 90}}, "180 degrees from behind the jet"),
        ({"weather": {"wind_height": "2 m"}}, "weather.wind_height"),
        ({"weather": {"stability": "B"}}, "weather.stability is B"),
        ({"weather": {"obukhov_length": "50 m"}}, "weather.obukhov_length"),
        ({"weather": {"roughness": "0.1 m"}}, "weather.roughness"),
        ({"weather": {"pressure": "90 kPa abs"}}, "weather.pressure"),
        ({"site": {"box": [BOX]}}, "the site"),
        ({"site": {"tank": [{"centre": [20, 0], "diameter": 4, "height": 5}]}}, "the site"),
        ({"site": {"name": "reference-station"}, "leak": {"position": [900, 0, 2]}}, "the site"),
        ({"run": {"duration": "60 s"}}, "run.duration"),
        ({"run": {"resolution": "fine"}}, "run.resolution"),
        ({"run": {"thresholds": ["60 %LEL", "20 %LEL"]}}, "run.thresholds has 20 %LEL"),
    ],
)
def test_what_the_model_did_not_learn_is_simulated(make_scenario, plume_solver, changes, reason):
    result = leakcast.predict(make_scenario(**changes))
    assert (result.source, len(plume_solver)) == ("simulation", 1)
    assert reason in result.fallback_reason


def test_neither_shipped_model_answers_for_the_others_leak(plume_solver, make_scenario):
    scenario = leakcast.Scenario(**tomllib.loads(leakcast.example("buried")))
    assert "buried" in leakcast.predict(scenario, model="open-ground").fallback_reason
    assert "not in soil" in leakcast.predict(make_scenario(), model="buried").fallback_reason


def test_a_model_of_another_solver_is_not_used(make_scenario, plume_solver, monkeypatch):
    monkeypatch.setattr("leakcast.surrogate.model.solver_version", lambda _: -1)
    assert "of the solver" in leakcast.predict(make_scenario()).fallback_reason


def test_a_zone_that_outruns_the_lattice_is_simulated(make_scenario, plume_solver, monkeypatch):
    monkeypatch.setattr("leakcast.surrogate.jet.field.FADED", 2.0)
    assert "beyond the region" in leakcast.predict(make_scenario()).fallback_reason


@pytest.mark.parametrize("outside", [(-20, 0, 1.5), (30, 0, 60), (5000, 0, 1)])
def test_only_probes_in_the_cloud_are_predicted(make_scenario, plume_solver, outside):
    inside = leakcast.predict(make_scenario(), [(10, 0, 1.5)])
    assert inside.source == "surrogate" and 0.05 < inside.probes[0].mole_fraction < 0.3
    assert "probe" in leakcast.predict(make_scenario(), [(10, 0, 1.5), outside]).fallback_reason


@pytest.mark.parametrize(
    "changes",
    [
        {"leak": {"pressure": "10 barg", "diameter": "10 cm", "position": [0, 0, 3]}},
        {"leak": {"pressure": "8 MPag", "diameter": "5 mm", "position": [0, 0, 1]}},
        {"leak": {"diameter": None, "rate": "2 kg/s"}},
        {"weather": {"wind_speed": "8 m/s", "wind_from": "N", "temperature": "32 degF"}},
        {"weather": {"wind_speed": "1 m/s", "wind_from": "S", "roughness": "3 cm"}},
        {"gas": {"composition": {"methane": 1}}, "run": {"thresholds": ["50 %LEL", "10 vol%"]}},
    ],
)
def test_the_ends_of_the_ranges_and_other_spellings_are_covered(make_scenario, changes):
    assert leakcast.predict(make_scenario(**changes)).fallback_reason is None


def test_moving_turning_and_mirroring_a_scenario_does_the_same_to_its_cloud(make_scenario):
    local = np.random.default_rng(0).uniform((0, -10, 0), (60, 20, 6), (2000, 3))
    plain = leakcast.predict(make_scenario(weather={"wind_from": 210}))
    moved = leakcast.predict(
        make_scenario(
            leak={"position": [500, -80, 1.5], "bearing": 350}, weather={"wind_from": 230}
        )
    )

    same = Frame(500, -80, 350).to_site(local * (1, -1, 1))

    assert plain.bearing_deg < 90  # a wind from the south-west bends it to the north
    assert moved.bearing_deg - 350 == pytest.approx(90 - plain.bearing_deg, abs=0.01)
    for one, other in ((plain.field, moved.field), (plain.bound, moved.bound)):
        assert other.mole_fraction(same) == pytest.approx(one.mole_fraction(local), abs=1e-5)
    assert (plain.bound.mole_fraction(local) >= plain.field.mole_fraction(local)).all()


@pytest.fixture
def predict_with(make_scenario, plume_solver, tmp_path):
    """Predict with the shipped network under a card that says something else."""

    def run(**facts):
        model = shipped_model()
        write_model(replace(model, card=model.card.model_copy(update=facts)), tmp_path / "model")
        return leakcast.predict(make_scenario(), model=tmp_path / "model")

    return run


def test_a_model_with_no_bound_that_fell_far_short_does_not_answer(predict_with):
    name = "half_lfl_distance_error"
    scores = {name: shipped_model().card.scores[name].model_copy(update={"least": -0.4})}
    assert predict_with(scores=scores).source == "surrogate"
    assert "40% short" in predict_with(scores=scores, bound=None).fallback_reason


def test_there_is_no_bound_between_the_levels_of_a_factorial_design(predict_with):
    known = shipped_model().card.coverage
    ranges = {name: ends for name, ends in known.ranges.items() if name != "leak.diameter"}

    def at_levels(*metres):
        levels = known.levels | {"leak.diameter": list(metres)}
        return predict_with(coverage=known.model_copy(update={"ranges": ranges, "levels": levels}))

    assert at_levels(0.02, 0.05, 0.08).upper_bound_m is not None
    between = at_levels(0.02, 0.04, 0.08)
    assert (between.source, between.upper_bound_m) == ("surrogate", None)


def test_a_prediction_counts_the_flow_of_every_leak(make_plume, monkeypatch):
    from leakcast.surrogate.model import Answer, Model

    monkeypatch.setattr(Model, "answer", lambda *_: Answer(make_plume(), None, (), None))
    leaks = [{"rate": f"{rate} kg/s", "position": [0, rate, 1]} for rate in (1, 2)]
    scenario = leakcast.Scenario(leak=leaks, weather={"wind_speed": "2 m/s", "wind_from": 270})

    result = leakcast.predict(scenario)

    assert (result.source, result.mass_flow_kg_s) == ("surrogate", pytest.approx(3))
