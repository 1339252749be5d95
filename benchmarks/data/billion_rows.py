"""Sample, split and shuffle a data set of the buried paper's size, beside its network's training.

Run: python benchmarks/data/billion_rows.py FOLDER [--cases 3000]

The fields are a formula, with noise in their last digits so that they compress no better than a
solver's. They are written once. The rest runs in a process of its own, so its memory is its own.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import leakcast
from leakcast.data.block import Block
from leakcast.data.case import Header
from leakcast.data.store import DataSet, Manifest

SHAPE, TIMES_S = (41, 41, 31), np.geomspace(60, 604_800, 9).tolist()  # 468,999 rows a case
NUMBERS = "pressure pipe depth hole por_x por_y por_z size_x size_y size_z temperature".split()  # noqa: SIM905
BATCH = 1024


def write(folder, cases):
    from scipy.special import erfc

    exists = (folder / "dataset.json").exists()
    dataset = DataSet.open(folder) if exists else DataSet.create(folder, Manifest(solver="formula"))
    ends = (-10, 10), (-10, 10), (-6, 0)
    axes = [np.linspace(*end, n, dtype="f4") for end, n in zip(ends, SHAPE, strict=True)]
    points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    for number in sorted(set(range(cases)) - set(dataset.numbers())):
        random = np.random.default_rng(number)
        shares = random.uniform(0.5, 1.5, len(NUMBERS)).astype("f4")
        inputs = dict(zip(NUMBERS, shares.tolist(), strict=True))
        inputs |= {name: str(random.integers(4)) for name in ("shape", "direction")}
        radius = np.linalg.norm((points + np.array([0, 0, shares[2]], "f4")) / shares[4:7], axis=-1)
        fronts = (0.1 * shares[3] * np.cbrt(TIMES_S)).astype("f4")[:, None, None, None]
        gas = erfc(3 * (radius / fronts - 1)) / 2 * (1 - 1e-3 * random.random(SHAPE, "f4"))
        dataset.add(number, Header(name=str(number), inputs=inputs), [Block(points, TIMES_S, gas)])


def stream(folder):
    start = time.perf_counter()
    training, test = leakcast.rows(folder, leakcast.Sampling("interval", 10)).split("row")
    split = time.perf_counter()
    delivered = sum(len(batch.features) for batch in training.batches(BATCH))
    end = time.perf_counter()
    stored = sum(entry.rows for entry in training.table.entries.values())
    print(f"{stored:,} rows stored; {delivered:,} to train on and {len(test):,} to test")
    scratch = (delivered + len(test)) * training.table.width * 4
    on_disk = sum(path.stat().st_size for path in folder.iterdir())
    print(f"disk: {on_disk / 1e9:.2f} GB, and {scratch / 1e9:.2f} GB of scratch while in use")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")
    print(f"sample and split: {split - start:.1f} s; one shuffled pass: {end - split:.1f} s")
    network = papers_rows_per_second(training)
    print(f"the paper's network trains on {network / 1e6:.2f} million rows a second")
    for name, seconds in {"a pass": end - split, "sampling and a pass": end - start}.items():
        rate = delivered / seconds
        print(f"{name}: {rate / 1e6:.1f} million rows a second, {rate / network:.1f} times that")


def papers_rows_per_second(rows):
    """On every core, over a hundredth of the rows."""
    import jax

    from leakcast.surrogate.table import paper_mlp

    _, some = rows.split("row", 0.01)
    network, seconds = paper_mlp.untrained(next(some.batches(100_000)), 42), []
    for _ in range(4):
        start, state = time.perf_counter(), paper_mlp.started(network, 42)
        jax.block_until_ready(paper_mlp.after_an_epoch(state, network, some, 0))
        seconds.append(time.perf_counter() - start)
    return len(some) / min(seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, default=3000)
    parser.add_argument("--stream", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.stream:
        stream(options.folder)
    else:
        write(options.folder, options.cases)
        subprocess.run([sys.executable, __file__, options.folder, "--stream"], check=True)
