"""Train several learners on the same rows, and set their scores side by side."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from leakcast.api.train import named, share_of
from leakcast.data.sampling import Sampling
from leakcast.data.store import DataSet
from leakcast.errors import InputError, naming
from leakcast.extras import extra
from leakcast.present.comparison import Comparison
from leakcast.progress import Progress, silent
from leakcast.scenario.values import choice
from leakcast.surrogate.comparison import plans, trials
from leakcast.surrogate.learners import MLP, ROW_LEARNERS, SOIL
from leakcast.surrogate.recipe import Recipe
from leakcast.surrogate.source import Source

TRIALS = "trials"  # the folder, within the output, of each trial's scores, model and checkpoint


def compare(
    dataset: str | Path,
    output: str | Path,
    progress: Progress | None = None,
    *,
    paper: str | None = None,
    learners: Sequence[str] = (),
    splits: Sequence[str] = (),
    sampling: Sampling | None = None,
    targets: Sequence[str] = (),
    held_out: float | str | None = None,
    steps: int | None = None,
    epochs: int | None = None,
    offset_epochs: int | None = None,
    seed: int | None = None,
    only: Sequence[str] = (),
) -> Comparison:
    """Write the table and figures into the folder `output`. Finished trials are not run again.

    By default our learner and the paper's three are tried under both splits. `paper="buried"` is
    that paper's whole recipe. `only` names the trials to run now; the rest are shown if finished.
    """
    usual = Recipe(None, sampling, named(targets), "row", share_of(held_out), steps, epochs, seed)
    source, report = Source(DataSet.open(dataset), usual.targets), progress or silent
    planned = _planned(source, usual, paper, named(learners), named(splits), offset_epochs)
    by_name = {trial.name: trial for trial in planned}
    with naming("only"):
        wanted = [choice(name, by_name) for name in named(only)] or list(by_name)
    folder = _made(Path(output), source.dataset.folder)
    left = [trial for trial in by_name.values() if not trials.finished(trial, source, folder)]
    waiting = [trial for trial in left if trial.name in wanted]
    for library in {trial.recipe.learner for trial in waiting} & {"xgboost", "lightgbm"}:
        extra(str(library), "study")  # now, and not after hours of other trials
    for done, trial in enumerate(waiting):

        def within(doing: str, share: float, name: str = trial.name, done: int = done) -> None:
            report(f"{name}: {doing}", (done + share) / len(waiting))

        trials.run(trial, source, folder, within)
    # Read afresh, as other processes may have finished some meanwhile.
    shown = [
        (trial, found) for trial in planned if (found := trials.finished(trial, source, folder))
    ]
    target = source.table.targets[0]
    comparison = Comparison(shown, target, source.table.units.get(target, ""))
    comparison.save(folder.parent)
    return comparison


def _planned(
    source: Source,
    usual: Recipe,
    paper: str | None,
    learners: Sequence[str],
    splits: Sequence[str],
    offset_epochs: int | None,
) -> list[plans.Trial]:
    own = MLP if source.against(SOIL) else SOIL
    if paper is not None:
        with naming("paper"):
            choice(paper, plans.PAPERS)
        if learners or splits or usual.sampling or not source.table.places:
            raise InputError(
                "paper: its recipe sets the learners, the splits and a sample of a field's rows. "
                "Leave those and any target out, or leave out the paper."
            )
        return plans.buried_paper(usual, own, offset_epochs)
    if offset_epochs is not None:
        raise InputError("offset_epochs: is for a paper's recipe. Leave it out.")
    with naming("learner"):
        chosen = [choice(name, ROW_LEARNERS) for name in learners] or [own, *plans.PAPER_LEARNERS]
    # An adaptive sample would be scored with weights, and would not be the paper's learners' own.
    every = source.usual_sampling(0).every
    usual = replace(usual, sampling=usual.sampling or Sampling("interval", every))
    return plans.side_by_side(usual, chosen, splits or plans.SPLITS)


def _made(output: Path, dataset: Path) -> Path:
    """Only an earlier comparison's files are ever replaced."""
    try:
        is_foreign = output.is_dir() and any(output.iterdir()) and not (output / TRIALS).is_dir()
        if is_foreign or output.resolve() == dataset.resolve():
            raise InputError(f"{output}: holds other files. Use a new or empty folder.")
        (output / TRIALS).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{output}: cannot be made ({error.strerror}). Choose another.") from None
    return output / TRIALS
