"""The buried paper's network: training against PyTorch, and inference against ONNX Runtime.

Run: python benchmarks/surrogate/paper_network.py FOLDER PYTHON_WITH_TORCH

It first builds 20 of the study's cases in the folder, and leaves the trained model there. Each side
gets the best of several tries, after any compiling.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import jax
import numpy as np
import onnxruntime

import leakcast
from leakcast.surrogate.model_file import read_model
from leakcast.surrogate.table import paper_mlp

STUDY = Path(__file__).parents[2] / "studies" / "buried"
CASES, TRIES, INFERRED_ROWS = 20, 4, 2_000_000


def trained(folder):
    table = [sys.executable, STUDY / "cases.py", "paper", folder / "paper.csv", str(CASES)]
    subprocess.run(table, check=True)
    (folder / "paper.toml").write_text((STUDY / "paper.toml").read_text())
    leakcast.build(folder / "paper.toml", folder / "data")
    model, sample = folder / "paper-mlp.safetensors", leakcast.Sampling("interval", 2)
    leakcast.train(folder / "data", model, learner="paper-mlp", sampling=sample, epochs=3)
    return model, leakcast.rows(folder / "data", sample)


def best_seconds(job):
    seconds = []
    for _ in range(1 + TRIES):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def training(rows, python_with_torch):
    """Ours is a whole epoch, with its reading, shuffling and scaling."""
    network = paper_mlp.untrained(next(rows.batches(100_000)), 42)
    state = paper_mlp.started(network, 42)
    ours = len(rows) / best_seconds(
        lambda: jax.block_until_ready(paper_mlp.after_an_epoch(state, network, rows, 0))
    )
    peer = [python_with_torch, Path(__file__).with_name("with_torch.py")]
    printed = subprocess.check_output([*peer, str(len(rows.features.names))])
    show("training", ours, "PyTorch", json.loads(printed))


def inference(model, rows):
    """Both take the raw features in one array, and give mole fractions."""
    features, learned = next(rows.batches(INFERRED_ROWS)).features, read_model(model).learned
    leakcast.export(model, model.with_suffix(".onnx"))
    session = onnxruntime.InferenceSession(model.with_suffix(".onnx"))
    name = session.get_inputs()[0].name

    def in_batches(size):
        parts = (features[start : start + size] for start in range(0, len(features), size))
        return np.concatenate([session.run(None, {name: part})[0] for part in parts])

    ours = len(features) / best_seconds(lambda: learned.predict(features))
    theirs = {
        f"batches of {size:,}": len(features) / best_seconds(lambda size=size: in_batches(size))
        for size in (1024, 4096, 16_384, 262_144)
    }
    show("inference", ours, "ONNX Runtime", theirs)
    print(
        f"  they differ by {abs(in_batches(16_384) - learned.predict(features)).max():.1e} at most"
    )


def show(job, ours, peer, theirs):
    print(f"{job}: leakcast {ours / 1e6:.2f} million rows a second")
    for way, rate in theirs.items():
        print(f"  {peer}, {way}: {rate / 1e6:.2f}, so we are {ours / rate:.2f} times as fast")


if __name__ == "__main__":
    model, rows = trained(Path(sys.argv[1]))
    training(rows, sys.argv[2])
    inference(model, rows)
