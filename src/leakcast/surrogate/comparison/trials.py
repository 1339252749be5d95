"""Run one trial into a folder, or find that it has been run."""

import platform
import sys
import time
from pathlib import Path

import jax
import psutil
from pydantic import ValidationError

from leakcast.data.case import Record
from leakcast.data.workers import cores
from leakcast.errors import InputError
from leakcast.files import replacing
from leakcast.progress import Progress
from leakcast.surrogate.card import RowScores
from leakcast.surrogate.comparison.plans import Trial
from leakcast.surrogate.model_file import write_model
from leakcast.surrogate.source import Source
from leakcast.surrogate.table.learned import LearnedTable
from leakcast.surrogate.training import Training

SHOWN_ROWS = 20_000


class Outcome(Record):
    key: str  # of the data and the trial
    training_rows: int
    scores: dict[str, RowScores]
    curve: list[tuple[float, float]]  # passes over the rows, and the RMSE on some test rows
    truth: list[float]  # of the first target, in some test rows
    found: list[float]
    seconds: float  # to fit and score, since the fit last began
    peak_memory_gb: float  # of the process, up to the trial's end
    hardware: str
    notes: list[str]


def finished(trial: Trial, source: Source, folder: Path) -> Outcome | None:
    try:
        outcome = Outcome.model_validate_json((folder / f"{trial.name}.json").read_bytes())
    except (OSError, ValidationError):
        return None
    if outcome.key != _key(trial, source):
        raise InputError(
            f"{folder.parent}: holds a comparison of other data, targets, seed or held-out share, "
            "which would be lost. Use another folder."
        )
    return outcome


def run(trial: Trial, source: Source, folder: Path, progress: Progress) -> None:
    path = folder / f"{trial.name}.json"
    training = Training(
        source, trial.recipe, progress, path.with_suffix(".checkpoint"), trial.tested_on
    )
    progress("Sampling", 0.0)
    rows, watched, start = len(training.training_rows), training.watched, time.monotonic()
    if watched is None:
        raise InputError(
            f"{source.dataset.folder}: leaves no rows to test on under the {trial.recipe.split} "
            "split. Give it more cases, or choose the other split."
        )
    model = training.model()
    assert isinstance(model.learned, LearnedTable)
    shown = watched.targets[:SHOWN_ROWS], model.learned.predict(watched.features[:SHOWN_ROWS])
    truth, found = ([float(f"{value:.5g}") for value in part[:, 0]] for part in shown)
    outcome = Outcome(
        key=_key(trial, source),
        training_rows=rows,
        scores=model.card.row_scores,
        curve=list(model.learned.regressor.curve_.items()),
        truth=truth,
        found=found,
        seconds=time.monotonic() - start,
        peak_memory_gb=_peak_bytes() / 1e9,
        hardware=_hardware(uses_jax=not hasattr(model.learned.regressor, "boosters_")),
        notes=sorted(training.training_rows.table.notes),
    )
    write_model(model, path.with_suffix(".safetensors"))
    with replacing(path) as scratch:
        scratch.write_text(outcome.model_dump_json(), "utf-8")
    training.checkpoint.remove()


def _key(trial: Trial, source: Source) -> str:
    return repr((trial.recipe, trial.tested_on, source.fingerprint))


def _peak_bytes() -> float:
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1, 1024)[sys.platform != "darwin"]


def _hardware(uses_jax: bool) -> str:
    processor = f"{len(cores())} {platform.machine()} core" + "s" * (len(cores()) > 1)
    has_gpu = uses_jax and jax.default_backend() != "cpu"
    return f"{jax.devices()[0].device_kind} and {processor}" if has_gpu else processor
