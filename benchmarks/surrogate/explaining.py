"""Our Shapley values beside those of shap's KernelExplainer, each against the exact ones.

Both get the same model function, rows and background, and a one-hot group as one feature. The
exact values take every coalition: 2^17 for each row and background row of the paper's network.

Run: python benchmarks/surrogate/explaining.py MODEL [ROWS]
"""

import sys
import time
from functools import partial
from typing import NamedTuple

import numpy as np
import shap
from scipy.special import comb
from shap.utils._legacy import DenseData

from leakcast.surrogate.explanation.coalitions import LEAST_PAIRS
from leakcast.surrogate.explanation.game import Game
from leakcast.surrogate.explanation.of_rows import RowTarget
from leakcast.surrogate.explanation.question import Effort
from leakcast.surrogate.model_file import open_model

REPEATS = 3
PEER_SAMPLES = (1024, "auto", 4096)
OUR_PAIRS = sorted({32, 40, 48, 64, 80, 96, 112, LEAST_PAIRS, 160, 192, 256, 320, 384})
MOST_FEATURES = 20


class Trial(NamedTuple):
    label: str
    error: float  # the root mean square over rows, features and repeats
    seconds: float  # the least of the repeats, with the set-up

    def __str__(self):
        return f"{self.label:<46}{self.error:<11.2e}{self.seconds:.3f}"


def exact(game, owners):
    """Straight from Shapley's formula."""
    count = owners.max() + 1
    members = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    others = members.sum(axis=1, keepdims=True) - members
    weights = np.where(members, 1, -1) / count / comb(count - 1, others)
    taken = np.ascontiguousarray(members[:, owners])
    return np.array(
        [
            sum(
                game.function(np.where(taken, row, other)).astype(float)
                for other in game.background
            )
            @ weights
            / len(game.background)
            for row in game.rows
        ]
    )


def ours(game, groups, pairs, seed):
    return Game.of(game.function, game.rows, game.background).values(groups, seed, pairs)


def peer_with_groups(game, groups, samples, seed):
    background = DenseData(game.background, list(map(str, groups)), list(map(np.array, groups)))
    return _peer(game.function, background, game.rows, samples, seed)


def peer_with_codes(game, groups, samples, seed):
    """Text as one column of codes, which takes a faster path in shap, but must be spread again."""
    owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    hot = [(column, code) for g in groups if len(g) > 1 for code, column in enumerate(g)]

    def coded(rows):
        parts = [rows[:, g].argmax(axis=1) if len(g) > 1 else rows[:, g[0]] for g in groups]
        return np.stack(parts, axis=1, dtype=np.float32, casting="unsafe")

    def function(codes):
        rows = codes.take(owners, axis=1)
        for column, code in hot:
            rows[:, column] = rows[:, column] == code
        return game.function(rows)

    return _peer(function, coded(game.background), coded(game.rows), samples, seed)


def _peer(function, background, rows, samples, seed):
    """By default it would set all but ten values to 0, which costs it accuracy and time."""
    np.random.seed(seed)
    explainer = shap.KernelExplainer(function, background)
    return explainer.shap_values(rows, nsamples=samples, l1_reg=False, silent=True)


def tried(label, method, truth):
    errors, times = [], []
    for seed in range(REPEATS):
        start = time.perf_counter()
        errors.append(method(seed) - truth)
        times.append(time.perf_counter() - start)
    trial = Trial(label, float(np.sqrt(np.mean(np.square(errors)))), min(times))
    print(trial, flush=True)
    return trial


def main(model, rows=12):
    learned = open_model(model).learned
    question = RowTarget(learned, learned.learning.targets[0]).overall(Effort(samples=int(rows)))
    game, groups = question.game, [player.columns for player in question.players]
    if len(groups) > MOST_FEATURES:
        sys.exit(
            f"{model} has {len(groups)} features, and exact values need {MOST_FEATURES} or fewer."
        )
    truth = exact(game, np.repeat(np.arange(len(groups)), list(map(len, groups))))
    print(
        f"{learned.name}, shap {shap.__version__}: {len(game.rows)} rows, {len(groups)} features, "
        f"a background of {len(game.background)}. The exact values' root mean square is "
        f"{np.sqrt(np.mean(truth**2)):.2e}.\n\n{'':<46}{'error':<11}seconds"
    )
    own = [
        tried(
            f"leakcast, {pairs} pairs" + " (the default)" * (pairs == LEAST_PAIRS),
            partial(ours, game, groups, pairs),
            truth,
        )
        for pairs in OUR_PAIRS
    ]
    peers = {
        samples: [
            tried(
                f"KernelExplainer, nsamples={samples}, {way}",
                partial(how, game, groups, samples),
                truth,
            )
            for way, how in (("groups", peer_with_groups), ("codes", peer_with_codes))
        ]
        for samples in PEER_SAMPLES
    }
    print()
    for samples, ways in peers.items():
        error, seconds = min(way.error for way in ways), min(way.seconds for way in ways)
        match = next((trial for trial in own if trial.error <= error), None)
        found = (
            match
            and f"{match.label} is as accurate, and {seconds / match.seconds:.1f} times as fast"
        )
        print(f"nsamples={samples}, at its best: {found or 'none of ours is as accurate'}")
    sums = game.values(groups).sum(axis=1) + game.base - game.at_rows
    print(f"Our values and the base miss the prediction by at most {abs(sums).max():.1e}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
