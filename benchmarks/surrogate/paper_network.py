"""The buried paper's network: training against PyTorch, and inference against ONNX Runtime.

Run: python benchmarks/surrogate/paper_network.py FOLDER PYTHON_WITH_TORCH

It first builds 20 of the study's cases in the folder, and leaves the trained model there. Each side
gets the best of several tries, after any compiling.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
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
    cores = len(os.sched_getaffinity(0))

    def in_batches(size, callers):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cores // callers
        session = onnxruntime.InferenceSession(model.with_suffix(".onnx"), options)
        parts = [{"features": features[n : n + size]} for n in range(0, len(features), size)]

        def job():
            with ThreadPoolExecutor(callers) as pool:
                return np.concatenate(
                    [out[0] for out in pool.map(partial(session.run, None), parts)]
                )

        np.testing.assert_allclose(job(), learned.predict(features), atol=1e-4)
        return len(features) / best_seconds(job)

    ours = len(features) / best_seconds(lambda: learned.predict(features))
    ways = {"its own threads": 1, "a session call on each core": cores}
    theirs = {
        f"{way}, batches of {size:,}": in_batches(size, callers)
        for way, callers in ways.items()
        for size in (1024, 4096, 65_536)
    }
    show("inference", ours, "ONNX Runtime", theirs)


def show(job, ours, peer, theirs):
    print(f"{job}: leakcast {ours / 1e6:.2f} million rows a second")
    for way, rate in theirs.items():
        print(f"  {peer}, {way}: {rate / 1e6:.2f}, so we are {ours / rate:.2f} times as fast")


if __name__ == "__main__":
    model, rows = trained(Path(sys.argv[1]))
    training(rows, sys.argv[2])
    inference(model, rows)
