"""Simulate a campaign's scenarios into a data set."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from leakcast.data.campaign import Campaign, Draw
from leakcast.data.case import Header
from leakcast.data.named_files import by_content, copied
from leakcast.data.solving import TARGET_UNITS, Solved, attempt
from leakcast.data.store import MANIFEST, DataSet, Manifest
from leakcast.errors import InputError
from leakcast.files import remove_leftovers
from leakcast.progress import Progress, silent
from leakcast.simulation import solver_version

MAX_WORKERS = 1024


@dataclass(frozen=True)
class Built:
    """How many cases this call solved and found already done, and why each of the rest failed."""

    solved: int
    kept: int
    failed: dict[int, str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def build(
    campaign: str | Path,
    dataset: str | Path,
    progress: Progress | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Built:
    """Solve each case of a campaign file that the folder `dataset` does not hold yet.

    It runs on the Dask cluster whose `scheduler` address is given, or else on a local one with a
    worker for each core. With `workers=0` it solves in this process.
    """
    if workers is not None and (scheduler or not 0 <= workers <= MAX_WORKERS):
        raise InputError(f"workers: give 0 to {MAX_WORKERS}, and only when there is no scheduler.")
    plan, report = Campaign.load(Path(campaign)), progress or silent
    store, waiting = _resumed(Path(dataset), plan)
    # Now, because the originals may be edited while the campaign runs.
    waiting = [draw._replace(header=copied(draw.header, store.folder)) for draw in waiting]
    count, failed, ends = len(plan.draws), {}, list[float]()
    kept = count - len(waiting)

    def on_no_workers() -> None:
        report("Waiting for a worker", (kept + len(ends)) / count)

    report(f"{kept} of {count} cases", kept / count)
    with closing(_answers(waiting, plan, workers, scheduler, on_no_workers)) as answers:
        for done, (draw, answer) in enumerate(answers, start=kept + 1):
            if isinstance(answer, str):
                store.add_failure(draw.number, draw.header, answer)
                failed[draw.number] = answer
            else:
                store.add(draw.number, draw.header.model_copy(update=answer.facts), answer.blocks)
            ends.append(time.monotonic())
            report(f"{done} of {count} cases{_time_left(ends, count - done)}", done / count)
    return Built(len(waiting) - len(failed), kept, dict(sorted(failed.items())))


def _resumed(folder: Path, plan: Campaign) -> tuple[DataSet, list[Draw]]:
    """The data set, new or begun by this campaign and solver, and the cases that it lacks."""
    units, version = plan.units | TARGET_UNITS, solver_version(plan.draws[0].scenario)
    manifest = Manifest(solver="leakcast", solver_version=version, units=units, origin=plan.origin)
    if not (folder / MANIFEST).exists():
        return DataSet.create(folder, manifest), plan.draws
    store = DataSet.open(folder)
    sound = {n: store.entry(n).header for n in store.numbers() if store.holds(n)}
    found = store.manifest
    if found.solver_version not in (version, None):
        raise InputError(
            f"{folder}: holds another version of the solver's cases. Use a new folder."
        )
    if (
        found.solver_version is None
        or min(sound, default=0) >= len(plan.draws)
        or any(found.origin.get(key) != plan.origin[key] for key in ("lattice", "snapshots"))
        or any(_case(sound[n]) != _case(header) for n, header, _ in plan.draws if n in sound)
    ):
        raise InputError(f"{folder}: holds another campaign's cases. Use a new folder.")
    remove_leftovers(folder)
    return store.with_manifest(manifest), [d for d in plan.draws if d.number not in sound]


def _case(header: Header) -> object:
    return by_content(header).scenario, header.held_out


def _answers(
    draws: list[Draw],
    plan: Campaign,
    workers: int | None,
    scheduler: str | None,
    on_no_workers: Callable[[], None],
) -> Generator[tuple[Draw, Solved | str], None, None]:
    stored = plan.lattice, plan.snapshots
    tasks = ((draw, (draw.scenario, *stored, solver_version(draw.scenario))) for draw in draws)
    if workers == 0 or not draws:
        yield from ((draw, attempt(*arguments)) for draw, arguments in tasks)
        return
    from leakcast.data import cluster
    from leakcast.data.workers import usual_count

    wanted = min(workers or usual_count(), len(draws))
    with cluster.remote(scheduler) if scheduler else cluster.local(wanted) as running:
        yield from running.as_finished(attempt, tasks, on_no_workers)


def _time_left(ends: list[float], cases: int) -> str:
    """Counted from the first case's end, because that one may have compiled the solver."""
    if len(ends) < 3 or not cases:
        return ""
    each = (ends[-1] - ends[0]) / (len(ends) - 1)
    return f", {timedelta(seconds=round(each * cases))} left"
