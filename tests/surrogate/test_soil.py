"""The shipped buried model, against today's solver. After a change to that, `make model-buried`."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import leakcast
from leakcast.cli import app
from leakcast.simulation import Simulation
from leakcast.simulation.in_air import no_gas

STANDARD = {"resolution": "standard"}
GRAVEL = {"porosity": [0.35, 0.38, 0.36], "particle_size": ["0.9 mm", "0.4 mm", "0.3 mm"]}
LIFTING = {
    "leak": {"pressure": "1.5 MPag", "diameter": "45 mm"},
    "pipe": {"depth": "0.5 m"},
    "soil": {"particle_size": "0.1 mm", "cover": "paved"},
}
NEARLY_LIFTING = LIFTING | {"leak": {"pressure": "0.1 MPag", "diameter": "20 mm"}}


@pytest.fixture
def make(make_buried):
    return lambda run=None, **tables: make_buried(run=STANDARD | (run or {}), **tables)


@pytest.fixture
def air_runs(monkeypatch):
    """Stand in for the air solver, and list what it was asked for."""
    asked = []

    def jet(scenario, *_):
        asked.append(("jet", scenario))
        return no_gas(scenario, "")

    def seep(scenario, feeds, *_):
        asked.append(("seep", feeds[0].peak.mass_flow_kg_s))
        return Simulation(no_gas(scenario, "").field, 0.0, cells=1)

    monkeypatch.setattr("leakcast.simulation.in_soil.simulate_in_air", jet)
    monkeypatch.setattr("leakcast.simulation.above_ground.disperse", seep)
    return asked


@pytest.mark.parametrize(
    "tables",
    [
        {"leak": {"position": [9000, -70]}},
        {"soil": {"particle_size": None, "class": "loam", "water_saturation": 0.3}},
        {"soil": GRAVEL | {"cover": "paved"}, "run": {"duration": "2 d"}, "gas": {}},
        {"leak": {"pressure": "0.4 MPag", "diameter": "20 mm", "direction": "left"}},
    ],
)
def test_it_agrees_with_todays_solver(make, air_runs, tables):
    scenario = make(**tables)

    predicted, solved = leakcast.predict(scenario), leakcast.simulate(scenario)

    assert predicted.source == "surrogate", predicted.fallback_reason
    # Each tolerance is about four times the model's median error.
    for name in ("ufl", "lfl", "half_lfl"):
        distance = getattr(solved.distance_m, name)
        assert getattr(predicted.distance_m, name) == pytest.approx(distance, rel=0.07)
        assert distance <= getattr(predicted.upper_bound_m, name) < 1.6 * distance
    assert predicted.mass_flow_kg_s == pytest.approx(solved.mass_flow_kg_s, rel=0.05)
    assert predicted.released_kg == pytest.approx(solved.released_kg, rel=0.05)
    assert predicted.seepage.uplift_ratio == pytest.approx(solved.seepage.uplift_ratio, abs=0.03)
    arrivals = [result.surface_arrival_s["lfl"] or np.inf for result in (predicted, solved)]
    assert arrivals[0] == pytest.approx(arrivals[1], rel=0.2)
    assert predicted.flammable_volume_m3 == pytest.approx(solved.flammable_volume_m3, rel=0.35)
    (lattice,) = solved.field.lattices()
    assert (predicted.bound.mole_fraction(lattice.outline(0.05)) >= 0.05).mean() > 0.97


def test_the_gas_in_the_pores_is_the_gas_that_leaked_under_paving(make):
    result = leakcast.predict(make(soil={"cover": "paved"}))

    (lattice,) = result.field.lattices()
    held_kg = 0.678 * np.nansum(lattice.volumes * lattice.mole_fraction)  # methane at 15 °C

    # No part of the training told the network so. The lattice leaves out the leanest gas.
    assert held_kg == pytest.approx(result.released_kg, rel=0.1)
    assert result.seepage.vented_kg_s.max() == 0 and result.above_ground is None


def test_mirror_images_are_exact_and_there_is_no_value_outside_the_soil(make, air_runs):
    left, right = (leakcast.predict(make(leak={"direction": way})) for way in ("left", "right"))
    points = np.array([(0.4, 0.3, -1.1), (-0.9, -0.5, -0.6), (1, -0.1, -1.1), (0, 0, 0.5)])

    values = left.field.mole_fraction(points, 1000)

    np.testing.assert_allclose(values, right.field.mole_fraction(points * (-1, -1, 1), 1000), 1e-4)
    assert np.isnan(values).tolist() == [False, False, True, True]
    assert left.field.mole_fraction(points[:2], 0).tolist() == [0, 0]


def test_a_probe_in_the_cloud_has_the_solvers_arrival_time(make, air_runs):
    answers = [ask(make(), [(0.8, 0.3, -0.9)]) for ask in (leakcast.predict, leakcast.simulate)]

    predicted, solved = (answer.to_dict()["probes"][0] for answer in answers)

    assert answers[0].source == "surrogate"
    assert predicted["arrival_s"] == pytest.approx(solved["arrival_s"], rel=0.2)
    assert predicted["mole_fraction"] == pytest.approx(solved["mole_fraction"], abs=0.04)


def test_a_leak_that_can_lift_its_cover_gets_the_solvers_blowout(make):
    scenario = make(**LIFTING)

    predicted, solved = leakcast.predict(scenario), leakcast.simulate(scenario)

    assert predicted.source == "surrogate" and predicted.seepage.uplift_ratio > 1
    assert predicted.blowout.distance_m.lfl == pytest.approx(solved.blowout.distance_m.lfl)
    assert predicted.upper_bound_m.half_lfl >= solved.distance_m.half_lfl
    assert predicted.fire_radius_m == solved.fire_radius_m
    assert "The solver ran only for the air" in predicted.to_html()


def test_the_air_is_solved_only_if_its_cloud_could_lead_and_then_for_more_gas(make, air_runs):
    small = leakcast.predict(make(run={"duration": "7 d"}, leak={"diameter": "1.5 mm"}))
    assert not air_runs and any("not shown" in note for note in small.notes)

    large = make(leak={"pressure": "1 MPag", "diameter": "30 mm"}, soil={"particle_size": "1.5 mm"})
    leakcast.predict(large), leakcast.simulate(large)

    (_, predicted), (_, solved) = air_runs
    assert 1.15 * solved < predicted < 1.6 * solved


@pytest.mark.parametrize(
    ("tables", "points", "cause"),
    [
        ({"leak": {"pressure": "4 MPag"}}, None, "leak.pressure is 4.10"),
        ({"leak": {"pressure": None, "rate": "1 g/s"}}, None, "given by its rate"),
        ({"gas": {"name": "hydrogen"}}, None, "gas."),
        ({"gas": {"name": "methane", "lfl": "4.4 %"}}, None, "gas.lfl"),
        ({"run": {"duration": None}}, None, "no duration"),
        ({"run": {"duration": "8 d"}}, None, "run.duration"),
        ({"run": {"resolution": "fine"}}, None, "run.resolution"),
        ({"run": {"thresholds": ["500 ppm"]}}, None, "down to half the LFL"),
        ({"soil": {"water_table": "3 m"}}, None, "soil.water_table"),
        ({"soil": {"dispersivity": "1 cm"}}, None, "soil.dispersivity"),
        ({"soil": {"cover": "frozen"}}, None, "soil.cover"),
        ({"soil": {"particle_size": ["2 mm", "1 mm", "0.1 mm"]}}, None, "ratio of the soil's"),
        ({"soil": {"porosity": [0.3, 0.3, 0.5]}}, None, "spread of the soil's"),
        ({"soil": {"particle_size": None, "permeability": "1e-16 m^2"}}, None, "particle_size"),
        ({"soil": {"layer": [{"bottom": "0.3 m", "class": "clay"}]}}, None, "layers"),
        ({"site": {"box": [{"min": [2, 2, 0], "max": [9, 9, 5]}]}}, None, "obstacles"),
        (NEARLY_LIFTING, None, "too near a blowout"),
        ({}, [(30, 0, -1.5)], "outside the half-LFL cloud"),
        ({}, [(0, 0, 1)], "outside the half-LFL cloud"),
    ],
)
def test_what_it_did_not_learn_goes_to_the_solver(
    make, make_result, monkeypatch, tables, points, cause
):
    monkeypatch.setattr("leakcast.api.predict.simulate", lambda *_: make_result())

    assert cause in leakcast.predict(make(**tables), points).fallback_reason


def test_the_command_answers_and_writes_its_files(make, tmp_path):
    (tmp_path / "leak.json").write_text(json.dumps(make(soil={"cover": "paved"}).source))
    files = [tmp_path / f"out.{ending}" for ending in ("png", "nc", "dxf", "html")]
    command = ["predict", str(tmp_path / "leak.json")]

    answer = CliRunner().invoke(app, [*command, "--json", *(f"--output={f}" for f in files)])

    assert json.loads(answer.stdout)["source"] == "surrogate"
    assert all(file.stat().st_size > 1000 for file in files)
    assert "upper bound" in CliRunner().invoke(app, command).stdout
