"""Explanations of models whose right answers are formulas, and of the shipped ones."""

import csv
import json
from itertools import permutations

import numpy as np
import pytest
from typer.testing import CliRunner

import leakcast
from leakcast import InputError
from leakcast.cli import app
from leakcast.data.case import Header
from leakcast.data.store import DataSet, Manifest
from leakcast.surrogate.explanation.of_distances import Distance
from leakcast.surrogate.model import Model
from leakcast.surrogate.model_file import open_model

HOSTILE = r"=1+$\nonsense$"
CASE = {"diameter": 0.02, "pressure": 2e6, "ground": HOSTILE}
GROUNDS = {"flat": 1, "slope": 1.5, HOSTILE: 2}


def reach(diameter, pressure, ground):
    return 900 * diameter * (pressure / 1e5) ** 0.5 * GROUNDS[ground]


def run(*arguments):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)])


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """A model of `reach` and of the hole's area, and the cases that it learned."""
    folder, random = tmp_path_factory.mktemp("table"), np.random.default_rng(0)
    units = {"diameter": "m", "pressure": "Pa abs", "reach": "m", "area": "m^2"}
    dataset = DataSet.create(folder / "data", Manifest(solver="a formula", units=units))
    cases = [
        {"diameter": 10 ** random.uniform(-2.5, -1), "pressure": random.uniform(1e6, 5e6)}
        | {"ground": ground}
        for ground in [*GROUNDS] * 20
    ]
    for number, case in enumerate(cases):
        targets = {"reach": reach(**case), "area": np.pi / 4 * case["diameter"] ** 2}
        dataset.add(number, Header(name=str(number), inputs=case, targets=targets))
    leakcast.train(dataset.folder, folder / "model", steps=1000, held_out=0)
    return folder / "model", cases


@pytest.fixture
def jet(make_scenario):
    return make_scenario(leak={"position": [3, 4, 1.5], "bearing": 45})


def test_a_scaled_target_is_explained_in_metres_that_sum_to_the_prediction(table):
    model, cases = table
    orders, wanted = list(permutations(CASE)), dict.fromkeys(CASE, 0)
    for order in orders:
        known = [{name: CASE[name] for name in order[:count]} for count in range(4)]
        worths = [np.mean([reach(**case | part) for case in cases]) for part in known]
        for name, gain in zip(order, np.diff(worths), strict=True):
            wanted[name] += gain / len(orders)

    found = leakcast.explain(model, table=CASE, target="reach")

    # The network is within about 1% of the formula, whose values here are near 200 m.
    assert found.values == pytest.approx(wanted, abs=2)
    assert found.base == pytest.approx(np.mean([reach(**case) for case in cases]), abs=2)
    assert found.prediction == pytest.approx(leakcast.evaluate(model, CASE)["reach"][0])
    assert found.base + sum(found.values.values()) == pytest.approx(found.prediction, rel=1e-12)


def test_a_one_hot_feature_has_one_entry_and_its_text_stays_text(table, tmp_path):
    outcome = run(table[0], "--target", "reach", "--pair", "diameter", "ground", "-o", tmp_path)

    assert "mean |SHAP| for reach [m]" in outcome.stdout
    ranking, values = rows_of(tmp_path / "ranking.csv"), rows_of(tmp_path / "values.csv")
    assert [row["feature"] for row in ranking] == ["diameter", "ground", "pressure"]
    grounds = {row["value"] for row in values if row["feature"] == "ground"}
    assert grounds == {"flat", "slope", f"'{HOSTILE}"}
    total = sum(float(row["shap"]) for row in values[:3])
    assert total == pytest.approx(float(values[0]["prediction"]) - float(values[0]["base"]))
    figures = {"importance", "beeswarm", "dependence", "interaction"}
    assert {path.stem for path in tmp_path.glob("*.png")} == figures


def test_a_row_of_a_file_is_read_in_its_own_units_for_the_target_named(table, tmp_path):
    (tmp_path / "ask.csv").write_text("ground,pressure [bara],diameter [mm]\nx,1,1\nflat,25,60\n")

    asked = "--table", tmp_path / "ask.csv", "--row", 2, "--target", "area"
    answer = json.loads(run(table[0], *asked, "--json", "-o", tmp_path / "why").stdout)

    first, *rest = answer["steps"]
    assert (first["feature"], first["value"], first["shown"]) == ("diameter", 0.06, "0.06 m")
    assert answer["prediction"] == pytest.approx(np.pi / 4 * 0.06**2, rel=0.05)
    assert all(abs(step["shap"]) < 0.05 * first["shap"] for step in rest)
    assert (tmp_path / "why/waterfall.png").is_file()
    assert "row: cannot be 3" in run(table[0], *asked[:3], 3).stderr


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"table": CASE | {"pressure": 2e7}}, "pressure: .* is outside what the model learned"),
        ({"table": CASE | {"pressure": [2e6, 3e6]}}, "Give one"),
        ({"table": CASE, "pair": ["diameter", "ground"]}, "pair: is not for one case"),
        ({"target": "raech"}, "Did you mean 'reach'"),
        ({"pair": ["diameter", "diameter"]}, "pair: is not two different"),
        ({"samples": 10**6}, "samples: .* 1 to 2000"),
        ({"background": 0}, "background: "),
        ({"seed": -1}, "seed: "),
        ({"at": (0, 0, 0)}, "at: needs scenario"),
        ({"scenario": "leak.toml"}, "is not a Scenario"),
    ],
)
def test_bad_input_is_named(table, given, message):
    with pytest.raises(InputError, match=message):
        leakcast.explain(table[0], **given)


def test_no_file_of_a_stranger_and_no_input_is_replaced(table, tmp_path):
    (tmp_path / "values.csv").write_text(text := "ground,pressure,diameter\nflat,2e6,0.02\n")
    assert "holds other files" in run(table[0], "-o", tmp_path).stderr

    (tmp_path / ".leakcast-explanation").touch()
    refusal = run(table[0], "--table", tmp_path / "values.csv", "-o", tmp_path)

    assert (refusal.exit_code, "is also an input" in refusal.stderr) == (2, True)
    assert (tmp_path / "values.csv").read_text() == text


def test_a_jets_waterfall_ends_at_what_predict_gives(jet):
    found = leakcast.explain("open-ground", jet, background=8)

    assert found.prediction == leakcast.predict(jet).distance_m.lfl
    assert found.base + sum(found.values.values()) == pytest.approx(found.prediction, rel=1e-12)
    assert next(iter(found.values)) == "leak.diameter"
    assert {step["feature"]: step["value"] for step in found.steps}["wind direction"] == 45


def test_a_distance_that_is_a_product_is_shared_as_its_closed_form_says(jet, monkeypatch):
    def factors(scenario):
        seen.append((900 * scenario.leaks[0].diameter, (scenario.leaks[0].pressure / 1e6) ** 0.5))
        return seen[-1]

    seen = []
    monkeypatch.setattr(Distance, "of", lambda _, scenario: np.prod(factors(scenario)))

    values = leakcast.explain("open-ground", jet).values

    (a, b), (c, d) = factors(jet), np.transpose(seen[:32])  # the background is run first
    wanted = {"leak.diameter": (a - c) * (b + d) / 2, "leak.pressure": (b - d) * (a + c) / 2}
    wanted = dict.fromkeys(values, 0) | {name: each.mean() for name, each in wanted.items()}
    assert values == pytest.approx(wanted, abs=0.002 * a * b)  # the stand-in's error


def test_an_overview_of_distances_ranks_what_they_depend_on(monkeypatch):
    monkeypatch.setattr(Distance, "of", lambda _, scenario: 900 * scenario.leaks[0].diameter)

    found = leakcast.explain("open-ground", samples=6, background=4)

    values = found.values[:, found.features.index("leak.diameter")]
    assert values == pytest.approx(found.predictions - found.predictions[:4].mean(), abs=0.1)
    assert found.ranking[1]["mean_absolute_shap"] < 0.05


def test_scenarios_are_drawn_from_all_over_what_a_jets_card_covers():
    model = open_model("open-ground")
    distance = Distance(model, "lfl_distance_m")

    drawn = [model.learned.inputs_of(distance.scenario(r)) for r in distance.space.drawn(8, 0)]

    assert not any(map(model.card.coverage.objection, drawn))
    assert {inputs["weather.stability"] for inputs in drawn} == {"D", "E", "F"}
    assert np.ptp([inputs["wind direction"] for inputs in drawn]) > 65


def test_a_buried_leak_is_explained_though_wider_holes_would_not_fit_its_pipe(make_buried):
    scenario = make_buried(pipe={"diameter": "26 mm"}, run={"resolution": None})
    model = open_model("buried")

    found = leakcast.explain("buried", scenario, target="half_lfl_distance_m", background=8)

    field = model.answer(scenario, np.empty((0, 3))).field
    cloud = field.lattices()[0].outline(0.025)
    assert found.prediction == pytest.approx(np.hypot(*cloud.T[:2]).max(), rel=0.02)
    assert found.base + sum(found.values.values()) == pytest.approx(found.prediction, rel=1e-12)
    assert "soil.particle_size" in found.values


def test_a_place_is_explained_from_wherever_the_leak_is(make_buried):
    scenario = make_buried(leak={"position": [500, -20]}, run={"resolution": None})
    at = [501, -19.8, -0.8]

    found = leakcast.explain("buried", scenario, at=at, time="40 min", background=10)

    field = open_model("buried").answer(scenario, np.empty((0, 3))).field
    assert found.prediction == pytest.approx(field.mole_fraction([at], 2400)[0], abs=1e-4)
    assert {"x", "time", "soil.particle_size.x", "leak.shape"} < set(found.values)


def test_a_model_of_rows_alone_refuses_a_scenario_unlike_its_own(make_buried, monkeypatch):
    model = open_model("buried")
    unzoned = Model(model.learned, model.card.model_copy(update={"has_zones": False}))
    monkeypatch.setattr("leakcast.api.explain.open_model", lambda _: unzoned)
    flooded = make_buried(soil={"water_table": "3 m"}, run={"resolution": None})

    with pytest.raises(InputError, match=r"soil\.water_table is 3 m, and the model was trained"):
        leakcast.explain("any", flooded, at=(1, 0, -1), background=1)
    with pytest.raises(InputError, match="at: the model learned a field"):
        leakcast.explain("any", flooded)


def test_what_a_jet_does_not_cover_is_refused(jet, make_scenario):
    with pytest.raises(InputError, match=r"leak\.pressure is 20 MPa abs, and the model was"):
        leakcast.explain("open-ground", make_scenario(leak={"pressure": "20 MPa abs"}))
    with pytest.raises(InputError, match="at: lfl_distance_m belongs to a whole scenario"):
        leakcast.explain("open-ground", jet, at=(5, 5, 1))
