"""The buried study's design, and the whole of it at a small size."""

import csv
import importlib
from pathlib import Path

import numpy as np
import pytest

import leakcast


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "studies" / "buried")
    return importlib.import_module


def test_the_cases_span_the_ranges_and_keep_their_constraints(script):
    cases = script("cases").cases("paper")

    def columns(*names):
        return np.array([[float(case[name]) for name in names] for case in cases])

    porosity = columns(*(f"soil.porosity.{axis}" for axis in "xyz"))
    grains = columns(*(f"soil.particle_size.{axis} [um]" for axis in "xyz"))
    hole, pipe = columns("leak.diameter [mm]", "pipe.diameter [mm]").T
    spans = {
        (5, 1600): columns("leak.pressure [kPag]"),
        (25, 800): pipe,
        (0.4, 3): columns("pipe.depth [m]"),
        (1, 50): hole,
        (0.25, 0.6): porosity,
        (10, 2000): grains,
        (0, 35): columns("soil.temperature [degC]"),
    }
    assert len(cases) >= 3000 and len(cases[0]) == 13 + 1 and (hole <= pipe).all()
    assert [(values.min(), values.max()) for values in spans.values()] == list(spans)
    kozeny = grains**2 * porosity**3 / (1 - porosity) ** 2
    ratios = kozeny.max(axis=1) / kozeny.min(axis=1)
    assert (ratios.min(), ratios.max()) == pytest.approx((1, 100), rel=1e-4)


def test_the_whole_study_runs_on_ten_coarse_cases(script, tmp_path):
    script("study").study(tmp_path, small=True)

    with (tmp_path / "comparison" / "scores.csv").open() as file:
        scores = list(csv.DictReader(file))
    rows = leakcast.rows(tmp_path / "study")
    assert len(rows.features.inputs) + len(rows.features.places) == 17
    by_row = {r["learner"]: r for r in scores if (r["group"], r["split"]) == ("learners", "row")}
    assert list(by_row) == ["soil", "paper-mlp", "xgboost", "lightgbm"]
    assert int(by_row["soil"]["training_rows"]) == pytest.approx(0.08 * len(rows), abs=10)
    assert float(by_row["soil"]["rmse"]) < float(by_row["paper-mlp"]["rmse"]) / 2
    assert len({r["test_rows"] for r in scores if r["group"] == "sampling"}) == 1
    offsets = [float(r["rmse"]) for r in scores if r["group"] == "offsets"]
    with (tmp_path / "comparison" / "offsets.csv").open() as file:
        (spread,) = [row for row in csv.DictReader(file) if row["score"] == "rmse"]
    assert len(set(offsets)) == 3
    assert float(spread["variation"]) == pytest.approx(np.std(offsets, ddof=1) / np.mean(offsets))
    assert any((tmp_path / "explanation").glob("*.png"))
