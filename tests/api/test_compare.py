"""Comparisons on data sets that are formulas, scored again with scikit-learn."""

import csv
import json

import numpy as np
import pytest
from sklearn import metrics
from typer.testing import CliRunner

import leakcast
from leakcast import InputError
from leakcast.cli import app
from leakcast.data.block import Block
from leakcast.data.case import Header
from leakcast.data.store import DataSet, Manifest

TREES = {"learners": ["xgboost", "lightgbm"]}


def with_fields(folder, cases=10):
    """As an import would leave it: gas that falls off as rate / distance."""
    dataset = DataSet.create(folder, Manifest(solver="a formula", units={"rate": "kg/s"}))
    points = np.random.default_rng(0).uniform(1, 9, (500, 3)).astype("f4")
    for number in range(cases):
        inputs = {"rate": 0.3 + number / 10, "shape": ("round", "square")[number % 2]}
        gas = (inputs["rate"] / np.linalg.norm(points, axis=1)).astype("f4")[None]
        dataset.add(number, Header(name=str(number), inputs=inputs), [Block(points, [np.inf], gas)])
    return folder


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    data = with_fields(folder / "data")
    return data, folder / "out", leakcast.compare(data, folder / "out", **TREES)


@pytest.mark.parametrize("split", ["row", "scenario"])
def test_the_scores_are_scikit_learns_on_rows_that_were_not_trained_on(compared, split):
    data, output, comparison = compared
    (row,) = [r for r in comparison.scores if (r["learner"], r["split"]) == ("lightgbm", split)]
    training, test = leakcast.rows(data).split(split)
    ((features, truth, _, _),) = test.batches(9999)

    shape = np.where(features[:, 1], "round", "square")
    asked = {"rate": features[:, 0].astype(float).round(6), "shape": shape}
    asked |= dict(zip("xyz", features[:, 3:].T, strict=True))
    found = leakcast.evaluate(output / "trials" / f"{row['trial']}.safetensors", asked)
    truth, found = truth[:, 0], found["mole_fraction"]

    assert (row["training_rows"], row["test_rows"]) == (len(training), len(test)) == (4000, 1000)
    band = (truth >= 0.05) & (truth <= 0.15)
    expected = {
        "mae": metrics.mean_absolute_error(truth, found),
        "mse": metrics.mean_squared_error(truth, found),
        "rmse": metrics.root_mean_squared_error(truth, found),
        "r2": metrics.r2_score(truth, found),
        "explained_variance": metrics.explained_variance_score(truth, found),
        "band_rmse": metrics.root_mean_squared_error(truth[band], found[band]),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-4)


def test_the_table_and_four_figures_are_written(compared):
    _, output, comparison = compared

    with (output / "scores.csv").open() as file:
        written = [float(row["rmse"]) for row in csv.DictReader(file)]

    assert written == [row["rmse"] for row in comparison.scores] and len(written) == 4
    for name in ("scores", "parity", "residuals", "curves"):
        assert (output / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_finished_trials_are_neither_run_again_nor_overwritten(tmp_path, monkeypatch):
    monkeypatch.setattr("leakcast.present.comparison.Comparison.save", lambda *_: None)
    data, output, started = with_fields(tmp_path / "data"), tmp_path / "out", set()

    def compare(**options):
        started.clear()
        note = lambda doing, _: started.add(doing.partition("_")[0])  # noqa: E731
        return leakcast.compare(data, output, note, splits=["row"], **TREES | options).scores

    assert len(compare(only=["xgboost_row_interval-1"])) == 1 and started == {"xgboost"}
    assert len(compare()) == 2 and started == {"lightgbm"}
    with pytest.raises(InputError, match="would be lost"):
        compare(seed=1)
    (data / "case-000009.json").unlink()
    with pytest.raises(InputError, match="would be lost"):
        compare()


def test_a_table_of_cases_is_compared_from_the_command(tmp_path):
    dataset = DataSet.create(tmp_path / "data", Manifest(solver="a formula", units={"$r": "m"}))
    for number, size in enumerate(np.linspace(1, 2, 60).tolist()):
        targets = {"$r": 3 * size, "=mass": size**2}
        dataset.add(number, Header(name=str(number), inputs={"size": size}, targets=targets))
    command = ["compare", str(dataset.folder), "-o", str(tmp_path / "out"), "--learner", "XGBoost"]

    scores = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["scores"]

    assert [row["target"] for row in scores] == ["$r", "=mass"] * 2
    assert min(row["r2"] for row in scores) > 0.98
    assert "'=mass" in (tmp_path / "out" / "scores.csv").read_text()
    assert "flatters" in CliRunner().invoke(app, command).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"paper": "station"}, "paper: 'station' is not known"),
        ({"paper": "buried", "learners": ["mlp"]}, "its recipe sets the learners"),
        ({"offset_epochs": 2}, "is for a paper's recipe"),
        ({"learners": ["forest"]}, "learner: 'forest' is not known"),
        ({"learners": ["soil"]}, "'soil' does not suit"),
        ({"splits": ["column"]}, "split: 'column' is not known"),
        ({"only": ["everything"]}, "only: 'everything' is not known"),
        ({"epochs": 0}, "epochs: 0 is too few"),
    ],
)
def test_a_bad_choice_is_named(compared, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        leakcast.compare(compared[0], tmp_path / "out", **options)


def test_a_folder_of_other_files_is_left_alone(compared, tmp_path):
    (tmp_path / "scores.csv").write_text("mine")

    for output in (tmp_path, compared[0]):
        with pytest.raises(InputError, match="holds other files"):
            leakcast.compare(compared[0], output, **TREES)
    assert (tmp_path / "scores.csv").read_text() == "mine"
