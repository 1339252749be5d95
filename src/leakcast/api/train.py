"""Fit, calibrate and score a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from leakcast import units
from leakcast.data.sampling import Sampling
from leakcast.data.store import DataSet
from leakcast.errors import naming
from leakcast.files import check_writable
from leakcast.progress import Progress, silent
from leakcast.scenario.values import choice, within
from leakcast.surrogate.card import Card
from leakcast.surrogate.learners import TABLE_LEARNERS
from leakcast.surrogate.model_file import write_model
from leakcast.surrogate.recipe import Recipe
from leakcast.surrogate.regressor import Regressor
from leakcast.surrogate.source import Source
from leakcast.surrogate.training import Training


def train(
    dataset: str | Path,
    model: str | Path,
    steps: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    *,
    learner: str | None = None,
    sampling: Sampling | None = None,
    targets: Sequence[str] = (),
    split: str = "scenario",
    held_out: float | str | None = None,
    epochs: int | None = None,
) -> Card:
    """Learn from a data set's folder and write the file `model`. Returns its ranges and scores.

    The `learner` is "jet" or "soil" where one suits the data, and otherwise "mlp". By default the
    `steps` of gradient descent follow the data's size, and a fifth of the scenarios are `held_out`.
    After an interruption, the same call goes on from its checkpoint.
    """
    recipe = Recipe(
        learner, sampling, named(targets), split, share_of(held_out), steps, epochs, seed
    )
    store, path = DataSet.open(dataset), Path(model)
    check_writable(path, store.folder.iterdir())
    checkpoint = path.with_name(f".{path.name}.checkpoint")
    training = Training(Source(store, recipe.targets), recipe, progress or silent, checkpoint)
    write_model(trained := training.model(), path)
    training.checkpoint.remove()
    return trained.card


def learner(name: str, **settings: Any) -> Regressor:
    """An unfitted table learner, with scikit-learn's `fit` and `predict`."""
    with naming("learner"):
        kind = TABLE_LEARNERS[choice(name, TABLE_LEARNERS)]
    return kind().set_params(**settings)


def named(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def share_of(held_out: float | str | None) -> float | None:
    with naming("held_out"):
        share = None if held_out is None else units.fraction(held_out)
        within(share or 0, 0, 0.9, held_out, 'a share up to 0.9, such as 0.2 or "20 %"')
    return share
