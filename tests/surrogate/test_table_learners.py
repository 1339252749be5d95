"""The learners of rows, against their libraries, automatic differentiation and formulas."""

import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_score
from xgboost import XGBRegressor

import leakcast
from leakcast import InputError
from leakcast.data.array_rows import ArrayRows
from leakcast.surrogate.checkpoint import Checkpoint
from leakcast.surrogate.regressor import Fitting
from leakcast.surrogate.table import paper_mlp

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(1, 3, (6000, 3)).astype("f4")
Y = 100 * np.sin(X[:, 0]) + 20 * X[:, 1] * X[:, 2]


@pytest.mark.parametrize(
    ("name", "settings"),
    [("mlp", {"steps": 500}), ("paper-mlp", {"epochs": 40}), ("xgboost", {}), ("lightgbm", {})],
)
def test_each_learns_a_formula_from_a_stream_that_comes_only_once(name, settings):
    stream = ((X[n : n + 700], Y[n : n + 700]) for n in range(0, 4900, 700))

    learner = leakcast.learner(name, **settings).fit(stream)

    score = r2_score(Y[5000:], learner.predict(X[5000:]))
    assert score > 0.97 and learner.score(X[5000:], Y[5000:]) == pytest.approx(score)


@pytest.mark.parametrize(
    ("name", "peer"), [("xgboost", XGBRegressor()), ("lightgbm", LGBMRegressor(verbosity=-1))]
)
@pytest.mark.parametrize("weights", [None, RANDOM.integers(1, 5, len(X))])
def test_streamed_trees_are_those_of_the_librarys_own_defaults(name, peer, weights, monkeypatch):
    monkeypatch.setattr("leakcast.surrogate.table.trees.ROWS_AT_ONCE", 1000)
    monkeypatch.setattr("leakcast.surrogate.table.trees._InOrder.batch_size", 1000)
    levels = X.round(1)  # so few that any sketch of them gives the same bins

    ours = leakcast.learner(name).fit(levels, Y, weights).predict(levels)

    assert ours == pytest.approx(
        clone(peer).fit(levels, Y, sample_weight=weights).predict(levels), abs=0.01
    )


def test_a_learner_works_inside_scikit_learn_and_with_several_targets():
    assert cross_val_score(leakcast.learner("lightgbm", seed=3), X, Y, cv=2).min() > 0.99
    both = np.column_stack([Y, -X[:, 0]])
    assert r2_score(both, leakcast.learner("xgboost").fit(X, both).predict(X)) > 0.99


def test_the_papers_network_has_its_layers_and_xaviers_weights():
    layers = paper_mlp.untrained(next(ArrayRows.of(X, Y).batches()), 42).layers

    assert [layer.weight.shape for layer in layers] == [(128, 3), (64, 128), (32, 64), (1, 32)]
    assert layers[1].weight.var() == pytest.approx(2 / (128 + 64), rel=0.05)


def test_dropout_keeps_four_in_five_units_independently():
    masks = np.array([paper_mlp.kept((1024, 128), jnp.uint32(n)) for n in range(8)], float)

    # Each mean is over about a million draws, so its standard error is 0.0005.
    assert masks.mean() == pytest.approx(0.8, abs=0.002)
    for axis in range(3):
        assert (masks * np.roll(masks, 1, axis)).mean() == pytest.approx(0.64, abs=0.002)


def test_the_written_out_gradient_is_that_of_the_mean_squared_error():
    rows = next(ArrayRows.of(X, np.column_stack([X[:, 0], X[:, 1]])).batches(64))
    layers, noise = paper_mlp.untrained(rows, 1).layers, jnp.uint32(5)

    def loss(layers):
        values = rows.features
        for depth, (weight, bias) in enumerate(layers[:-1]):
            values = jax.nn.relu(values @ weight.T + bias)
            values = values * paper_mlp.kept(values.shape, 3 * noise + depth) / 0.8
        return jnp.mean((values @ layers[-1].weight.T + layers[-1].bias - rows.targets) ** 2)

    with jax.default_matmul_precision("highest"):
        ours = paper_mlp.gradient(layers, rows._replace(weights=rows.weights / 64), noise)
        automatic = jax.grad(loss)(layers)

    for found, expected in zip(*map(jax.tree.leaves, (ours, automatic)), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_it_stops_ten_epochs_after_its_best_and_keeps_that_one(monkeypatch):
    losses = iter([5, 3, 4, 2, *[2, 3] * 50])
    monkeypatch.setattr(paper_mlp.PaperMlp, "_loss", lambda *_: next(losses))
    stopped = leakcast.learner("paper-mlp").fit(X, Y)
    losses = iter([4, 3, 2, 1])

    assert len(stopped.curve_) == 14
    fourth = leakcast.learner("paper-mlp", epochs=4).fit(X, Y)
    np.testing.assert_allclose(stopped.predict(X), fourth.predict(X), rtol=1e-4)


class Interruption(Exception):
    pass


def fitted(name, checkpoint, stop_at=2.0, **settings):
    shares = []

    def on_share(share):
        shares.append(share)
        if share >= stop_at:
            raise Interruption

    learner = leakcast.learner(name, **settings)
    learner.learn(ArrayRows.of(X, Y), Fitting(checkpoint, on_share))
    return learner.values(X)[:, 0], shares


def test_an_interrupted_paper_network_resumes_to_the_same_weights(tmp_path):
    checkpoint = Checkpoint(tmp_path / "checkpoint", "these rows")
    with pytest.raises(Interruption):
        fitted("paper-mlp", checkpoint, 0.5, epochs=4)

    resumed, shares = fitted("paper-mlp", checkpoint, epochs=4)

    assert shares == [0.75, 1]
    np.testing.assert_allclose(resumed, fitted("paper-mlp", Checkpoint(), epochs=4)[0], rtol=1e-4)


def test_our_network_resumes_but_not_from_a_foreign_or_damaged_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr("leakcast.surrogate.descent.CHECKPOINT_S", -1)
    checkpoint = Checkpoint(tmp_path / "checkpoint", "these rows")
    with pytest.raises(Interruption):
        fitted("mlp", checkpoint, 0.5, steps=500)

    resumed, shares = fitted("mlp", checkpoint, steps=500)

    assert shares == [1] and r2_score(Y, resumed) > 0.99
    assert fitted("mlp", Checkpoint(checkpoint.path, "other rows"), steps=500)[1] == [0.5, 1]
    checkpoint.path.write_bytes(checkpoint.path.read_bytes()[:-9])
    assert fitted("mlp", Checkpoint(checkpoint.path, "other rows"), steps=500)[1] == [0.5, 1]


def test_many_rows_get_the_same_values_as_few():
    learner, many = leakcast.learner("paper-mlp", epochs=1).fit(X, Y), np.tile(X, (12, 1))

    assert learner.predict(many) == pytest.approx(np.tile(learner.predict(X), 12), abs=0.01)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: leakcast.learner("xgbost"), "xgboost"),
        (lambda: leakcast.learner("mlp", epochs=3), "epochs: is not a setting"),
        (lambda: leakcast.learner("mlp").predict(X), "not been fitted"),
        (lambda: leakcast.learner("mlp").fit(X), "y: is missing"),
        (lambda: leakcast.learner("mlp").fit(X, Y[1:]), "6000 rows"),
        (lambda: leakcast.learner("mlp").fit(X, Y * np.nan), "finite"),
        (lambda: leakcast.learner("mlp").fit([["a"]], [1]), "one-hot"),
        (lambda: leakcast.learner("mlp").fit([(X, Y), (X[:, 1:], Y)]), "same columns"),
        (lambda: leakcast.learner("paper-mlp").fit(X[:3], Y[:3]), "too few"),
        (lambda: leakcast.learner("xgboost").fit(X, Y).predict(X[:, 1:]), "Give 3"),
    ],
)
def test_misuse_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_a_missing_library_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)

    with pytest.raises(InputError, match=r'pip install "leakcast\[study\]"'):
        leakcast.learner("lightgbm").fit(X, Y)
