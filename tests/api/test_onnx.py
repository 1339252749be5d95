"""An exported graph, run by ONNX Runtime, against the model that it came from."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest
from typer.testing import CliRunner

import leakcast
from leakcast import InputError
from leakcast.cli import app
from leakcast.surrogate.model_file import open_model
from leakcast.surrogate.portable.tracing import traced

EFFORTS = {"mlp": {"steps": 1}, "paper-mlp": {"epochs": 1}, "xgboost": {}}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Of a small field. They are hardly trained, as only their form matters."""
    folder = tmp_path_factory.mktemp("onnx")
    (folder / "rows.csv").write_text(
        "hole [mm],shape,time,x,y,z,molef-ch4\n"
        + "".join(
            f"{hole},{shape},{time},{x},0,-1,{hole * time / 400 / (1 + x) ** 3}\n"
            for hole, shape in ((1, "circle"), (5, "square"), (20, "circle"))
            for time in (1, 20)
            for x in range(6)
        )
    )
    leakcast.import_files(folder / "rows.csv", folder / "data", inputs="all")
    for name, effort in EFFORTS.items():
        leakcast.train(folder / "data", folder / name, learner=name, split="row", **effort)
    return {name: folder / name for name in EFFORTS} | {"soil": "buried"}


def ran(graph, rows):
    return onnxruntime.InferenceSession(graph).run(["targets"], {"features": rows})[0]


@pytest.mark.parametrize("learner", ["mlp", "paper-mlp", "soil"])
def test_the_graph_gives_what_the_model_does_at_any_batch_size(models, learner, tmp_path):
    learned = open_model(models[learner]).learned

    leakcast.export(models[learner], path := tmp_path / "model.onnx")

    onnx.checker.check_model(graph := onnx.load(path), full_check=True)
    assert (graph.ir_version, graph.opset_import[0].version) == (10, 21)
    for count in (1, 3, 5000):
        rows = np.resize(learned.typical, (count, learned.typical.shape[1]))
        # Both work in float32, each with its own tanh and its own order of sums.
        assert ran(path, rows) == pytest.approx(learned.predict(rows), abs=5e-5)


def test_the_papers_network_is_plain_and_its_metadata_is_enough_to_feed_it(models, tmp_path):
    command = ["export", str(models["paper-mlp"]), "-o", str(path := tmp_path / "model.onnx")]
    assert "0   hole [m]" in CliRunner().invoke(app, command).stdout

    graph = onnx.load(path)
    operators = [node.op_type for node in graph.graph.node]
    start = operators.index("MatMul")
    assert operators[start : start + 11] == (["MatMul", "Add", "Relu"] * 4)[:11]
    metadata = {entry.key: json.loads(entry.value) for entry in graph.metadata_props}
    columns = {column["name"]: column for column in metadata["columns"]}
    assert (columns["hole"]["unit"], columns["hole"]["covered"]) == ("m", [[0.001, 0.02]])
    given = {"hole": 0.01, "time": 5, "x": 1, "y": 0, "z": -1}
    row = [(given | {"shape=circle": 0, "shape=square": 1})[name] for name in columns]
    wanted = leakcast.evaluate(models["paper-mlp"], given | {"shape": "square"})
    found = ran(path, np.array([row], np.float32))[0]
    assert found == pytest.approx(wanted[metadata["targets"][0]["name"]], abs=1e-5)


def test_a_mole_fraction_is_clipped(models, tmp_path):
    learned = open_model(models["paper-mlp"]).learned
    rows = np.random.default_rng(0).normal(0, 30, (200, learned.typical.shape[1])).astype("f4")
    assert np.ptp(learned.regressor.values(rows)) > 1

    leakcast.export(models["paper-mlp"], path := tmp_path / "model.onnx")

    assert 0 <= ran(path, rows).min() <= ran(path, rows).max() <= 1


def test_a_trace_keeps_its_rows_open_and_does_not_overflow():
    def function(rows):
        xp = rows.__array_namespace__()
        steep = xp.logaddexp(0, 100 * rows[:, 0])
        return xp.stack([steep, xp.ones_like(steep), rows[:, 1] ** -2], axis=1)

    rows = np.array([[-3, 2], [3, 4]], np.float32)
    found = ran(traced(function, 2).SerializeToString(), rows)

    assert found == pytest.approx(np.array([[0, 1, 1 / 4], [300, 1, 1 / 16]]))


def test_what_cannot_be_exported_says_why_and_leaves_no_file(models, tmp_path):
    path = tmp_path / "model.onnx"
    for model, message in ((models["xgboost"], "is trees"), ("open-ground", "whole scenario")):
        with pytest.raises(InputError, match=message):
            leakcast.export(model, path)
    with pytest.raises(InputError, match="targets: is for a data set"):
        leakcast.export("buried", path, targets=["reach"])
    with pytest.raises(InputError, match=r"or \.onnx for a model"):
        leakcast.export("buried", tmp_path / "model.pt")
    assert not list(tmp_path.iterdir())


def test_a_model_is_not_written_over(models, tmp_path):
    (path := tmp_path / "model.onnx").write_bytes(models["mlp"].read_bytes())
    with pytest.raises(InputError, match="is also an input"):
        leakcast.export(path, path)
