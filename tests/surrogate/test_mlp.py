"""The perceptron, on data sets whose right answers are formulas."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import leakcast
from leakcast import InputError
from leakcast.cli import app
from leakcast.data.case import Header
from leakcast.data.store import DataSet, Manifest
from leakcast.surrogate.model_file import read_model

BOX = {"min": [4, 8, 0], "max": [8, 12, 5]}
SITE = ("[vary]", f"[[scenario.site.box]]\nmin = {BOX['min']}\nmax = {BOX['max']}\n[vary]")


@pytest.fixture(scope="module")
def table_model(tmp_path_factory):
    """Reach = 900 × diameter × √(bar abs), and twice that on a slope."""
    folder, random = tmp_path_factory.mktemp("table"), np.random.default_rng(0)
    units = {"diameter": "m", "pressure": "Pa abs", "reach": "m"}
    dataset = DataSet.create(folder / "data", Manifest(solver="a formula", units=units))
    for number in range(150):
        diameter, bar = 10 ** random.uniform(-2.5, -1), random.uniform(10, 50)
        inputs = {
            "diameter": diameter,
            "pressure": 1e5 * bar,
            "ground": ("flat", "slope")[number % 2],
        }
        reach = 900 * diameter * bar**0.5 * (1 + number % 2)
        dataset.add(number, Header(name=str(number), inputs=inputs, targets={"reach": reach}))
    return folder / "model", leakcast.train(dataset.folder, folder / "model"), dataset


def test_a_table_of_cases_is_learned_and_its_scaler_saw_only_training_cases(table_model):
    model, card, dataset = table_model

    assert (card.scenarios.training, card.row_scores["reach"].rows) == (120, 30)
    assert card.row_scores["reach"].r2 > 0.999
    training, _ = leakcast.rows(dataset.folder).split()
    (batch,) = training.batches(999)
    scaled = read_model(model).learned.regressor.network_.feature_scaler.scaled(batch.features)
    assert [*scaled.mean(axis=0), *scaled.std(axis=0)] == pytest.approx([0] * 4 + [1] * 4, abs=1e-4)


def test_rows_are_answered_in_any_units(table_model, tmp_path):
    (tmp_path / "ask.csv").write_text(
        "Ground;pressure [bara];diameter (mm)\nflat;25;20\nslope;16;12,5\n"
    )

    command = ["evaluate", str(table_model[0]), str(tmp_path / "ask.csv"), "--json"]
    outcome = CliRunner().invoke(app, [*command, "-o", str(tmp_path / "out.csv")])

    assert json.loads(outcome.stdout)["reach"] == pytest.approx([90, 90], rel=0.02)
    assert np.loadtxt(tmp_path / "out.csv", skiprows=1) == pytest.approx([90, 90], rel=0.02)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pressure": [2e6, 2e7]}, "pressure: 20000000.0 Pa abs is outside"),
        ({"pressure": np.nan}, "outside"),
        ({"ground": "hill"}, "flat or slope"),
        ({"diameter": [0.01] * 3, "pressure": [2e6] * 2}, "as long as the others"),
    ],
)
def test_no_row_is_extrapolated(table_model, change, message):
    with pytest.raises(InputError, match=message):
        leakcast.evaluate(
            table_model[0], {"diameter": 0.02, "pressure": 2e6, "ground": "flat"} | change
        )


def test_a_site_with_a_building_is_learned_and_no_other_is_answered(
    make_campaign, plume_solver, make_scenario, tmp_path
):
    campaign = make_campaign(SITE, ("count = 10", "count = 36\nheld_out = 0.8"))
    leakcast.build(campaign, tmp_path / "data", workers=0)

    card = leakcast.train(tmp_path / "data", tmp_path / "model", steps=3000)

    def predict(box=BOX, **leak):
        leak = {"pressure": "3 MPa abs", "diameter": "25 mm", "position": [0, 0, 10]} | leak
        scenario = make_scenario(leak=leak, site={"box": [box]})
        return leakcast.predict(scenario, model=tmp_path / "model")

    result, exact = predict(), 20 * 3**0.5
    assert (card.learner, result.source) == ("mlp", "surrogate")
    assert result.distance_m.half_lfl == pytest.approx(exact, rel=0.1)
    assert result.distance_m.lfl == pytest.approx(exact / 2, rel=0.1)
    assert np.isnan(result.field.mole_fraction([(6, 10, 2)]))
    assert exact <= result.cloud_limit_m < 1.5 * exact
    assert "site" in predict(BOX | {"max": [8, 12, 6]}).fallback_reason
    assert "leak.bearing" in predict(bearing=80).fallback_reason
    assert "leak.pressure is 20 MPa" in predict(pressure="20 MPa abs").fallback_reason


def test_a_row_that_sets_a_key_which_was_not_learned_is_refused(table_model):
    row = {"diameter": 0.02, "pressure": 2e6, "ground": "flat", "weather.stability": "F"}
    with pytest.raises(InputError, match=r"weather\.stability: the model did not learn"):
        leakcast.evaluate(table_model[0], row)


@pytest.mark.parametrize("times", [(0,), (0, 10)])
def test_a_model_answers_for_the_table_that_it_learned(tmp_path, times):
    rows = [(hole, t, x) for hole in (5, 20) for t in times for x in range(4)]
    text = "Dia,Sh,Time,X-axis,Y-axis,Z-axis,SPMC (%)\n" + "".join(
        f"{hole},circle,{t},{x},0,-1,{hole * t / (10 + x)}\n" for hole, t, x in rows
    )
    (tmp_path / "rows.csv").write_text(text)
    (tmp_path / "ask.csv").write_text(text.replace("circle", "Circle"))
    leakcast.import_files(tmp_path / "rows.csv", tmp_path / "data", inputs="all", fraction="mole")
    leakcast.train(tmp_path / "data", tmp_path / "model", steps=1000, split="row", held_out=0.01)

    values = leakcast.evaluate(tmp_path / "model", tmp_path / "ask.csv")["mole_fraction"]

    assert values == pytest.approx([h * t / (10 + x) / 100 for h, t, x in rows], abs=0.01)


def test_a_timed_model_goes_only_as_far_as_all_its_cases(make_scenario, tmp_path):
    runs = {10: (5, 10), 20: (5, 10, 60), 30: (5, 10, 60)}
    (tmp_path / "rows.csv").write_text(
        "leak.diameter [mm],time,x,y,z,molef-ch4\n"
        + "".join(
            f"{d},{t},{x},{y},{z},0\n"
            for d in runs
            for t in runs[d]
            for x, y, z in np.ndindex(2, 2, 2)
        )
    )
    base = make_scenario(run={"duration": "60 s"})
    leakcast.import_files(tmp_path / "rows.csv", tmp_path / "data", scenario=base)
    leakcast.train(tmp_path / "data", tmp_path / "model", steps=1, held_out=0)
    assert "duration is 5 to 10 s" in read_model(tmp_path / "model").learned.objection(base)


def test_repeated_measurements_all_count_and_stay_on_one_side(tmp_path):
    rows = "".join(f"{hole},{hole + error}\n" for hole in range(1, 11) for error in (-0.5, 0.5))
    (tmp_path / "runs.csv").write_text("hole,reach\n" + rows)
    leakcast.import_files(tmp_path / "runs.csv", tmp_path / "data", targets="reach")

    card = leakcast.train(tmp_path / "data", tmp_path / "model", steps=500)

    assert (card.scenarios.test, card.row_scores["reach"].rows) == (2, 4)
    assert leakcast.evaluate(tmp_path / "model", {"hole": 5})["reach"] == pytest.approx(5, abs=0.2)
