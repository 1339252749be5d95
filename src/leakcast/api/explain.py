"""Say what drives a model's answers: overall, or for one case."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from leakcast import units
from leakcast.api.probes import checked_points
from leakcast.errors import InputError, naming, quoted
from leakcast.present.explanation import Overview, Waterfall
from leakcast.present.explanation.folder import check_folder
from leakcast.progress import Progress, silent
from leakcast.scenario import Scenario
from leakcast.scenario.values import choice
from leakcast.surrogate.explanation.of_distances import DISTANCES, Distance
from leakcast.surrogate.explanation.of_rows import RowTarget
from leakcast.surrogate.explanation.question import Effort, Question, checked_players, pair_among
from leakcast.surrogate.model import Model, NotCovered
from leakcast.surrogate.model_file import open_model
from leakcast.surrogate.table.asking import read_columns
from leakcast.surrogate.table.learned import KEPT_ROWS, LearnedTable
from leakcast.tables import open_table

Row = str | Path | Mapping[str, ArrayLike]

MOST_SEED = 2**32 - 1


def explain(
    model: str | Path,
    scenario: Scenario | None = None,
    progress: Progress | None = None,
    *,
    at: ArrayLike | None = None,
    time: float | str | None = None,
    table: Row | None = None,
    row: int | None = None,
    target: str | None = None,
    pair: Sequence[str] = (),
    samples: int | None = None,
    background: int | None = None,
    seed: int = 0,
    output: str | Path | None = None,
) -> Overview | Waterfall:
    """Shapley values in the target's unit, which sum to the prediction less the base.

    With no case, they are for `samples` of what the model learned. A case is a `scenario`, whose
    LFL distance is explained, or with `at` its mole fraction there at `time`. Or it is a `row`
    (from 1) of a `table`, which is a file or values by name. `output` is a folder for the files.
    """
    is_case = scenario is not None or table is not None
    _check_together(scenario=scenario, table=table, at=at, time=time, row=row)
    if is_case and (pair or samples is not None):
        raise InputError(f"{'pair' if pair else 'samples'}: is not for one case. Leave it out.")
    effort, report = _effort(samples, background, seed), progress or silent
    if output is not None:
        check_folder(Path(output), [Path(f) for f in (model, table) if isinstance(f, str | Path)])
    opened = open_model(model)
    name = _target(opened, target, prefers_distance=scenario is not None and at is None)
    asked = _asked(opened, name, scenario, report)
    players = checked_players(asked.players)
    named = None if is_case else pair_among(players, [pair] if isinstance(pair, str) else pair)
    try:
        if isinstance(asked, Distance):
            question = _of_distance(asked, effort, at=at, time=time, table=table)
        elif scenario is not None:
            question = asked.of_scenario(scenario, _place(opened, scenario, at, time), effort)
        else:
            question = (
                asked.overall(effort) if table is None else _of_row(asked, table, row, effort)
            )
    except NotCovered as objection:
        raise InputError(f"scenario: is not covered: {objection}. Use leakcast simulate.") from None
    answer = question.answered(named, seed, partial(report, "Sharing out"))
    shown = Waterfall(answer) if is_case else Overview(answer)
    if output is not None:
        shown.save(output)
    return shown


def _check_together(**given: object) -> None:
    has = {name for name, value in given.items() if value is not None}
    if {"scenario", "table"} <= has:
        raise InputError("table: is a second case, beside the scenario. Give only one.")
    for name, needed in (("at", "scenario"), ("time", "at"), ("row", "table")):
        if name in has and needed not in has:
            raise InputError(f"{name}: needs {needed} too. Give both, or neither.")


def _effort(samples: int | None, background: int | None, seed: int) -> Effort:
    for name, count in (("samples", samples), ("background", background)):
        if count is not None:
            _check_whole(name, count, 1, KEPT_ROWS)
    _check_whole("seed", seed, 0, MOST_SEED)
    return Effort(samples, background, seed)


def _check_whole(name: str, number: object, low: int, high: int) -> None:
    if not isinstance(number, int | np.integer) or not low <= number <= high:
        raise InputError(
            f"{name}: cannot be {quoted(number)}. Give a whole number, {low} to {high}."
        )


def _target(model: Model, typed: str | None, prefers_distance: bool) -> str:
    own = model.learned.learning.targets if isinstance(model.learned, LearnedTable) else ()
    distances = tuple(DISTANCES) if model.card.has_zones else ()
    names = (*distances, *own) if prefers_distance else (*own, *distances)
    with naming("target"):
        return names[0] if typed is None else choice(typed, names)


def _asked(
    model: Model, name: str, scenario: Scenario | None, report: Progress
) -> RowTarget | Distance:
    if isinstance(model.learned, LearnedTable) and name in model.learned.learning.targets:
        return RowTarget(model.learned, name)
    return Distance(model, name, scenario, partial(report, "Running the model"))


def _of_distance(distance: Distance, effort: Effort, **unwanted: object) -> Question:
    for name in (name for name, value in unwanted.items() if value is not None):
        raise InputError(
            f"{name}: {distance.name} belongs to a whole scenario, and not to a place or a row. "
            "Leave it out, or explain the mole_fraction of a model that learned from rows."
        )
    if distance.asked is not None:
        checked_points(distance.asked, None)
        distance.model.answer(distance.asked, np.empty((0, 3)))
    return distance.question(effort)


def _place(
    model: Model, scenario: Scenario, at: ArrayLike | None, time: float | str | None
) -> dict[str, float]:
    """The values of a row that a scenario does not hold."""
    assert isinstance(model.learned, LearnedTable)
    places, points = model.learned.learning.features.places, checked_points(scenario, at)
    points = points[: len(points) - len(scenario.site.places)]
    if len(points) != bool(places):
        fix = "Give one place, as in 1,0,-0.5." if places else "Leave it out."
        raise InputError(f"at: the model learned {'a' if places else 'no'} field. {fix}")
    if model.card.has_zones:
        model.answer(scenario, points)
    place = dict(zip("xyz", points.ravel().tolist(), strict=False))
    if "time" in places:
        return place | {"time": _seconds(time, scenario)}
    if time is not None:
        raise InputError("time: the model learned steady fields. Leave it out.")
    return place


def _seconds(time: float | str | None, scenario: Scenario) -> float:
    duration = scenario.run.duration
    with naming("time"):
        if time is None and duration is None:
            raise InputError(
                'is missing, and the scenario has no run.duration. Give one, as "1 h".'
            )
        seconds = units.quantity(duration if time is None else time, units.TIME, default_unit="s")
        if duration and seconds > duration:
            raise InputError(f"is after the run's end at {duration:g} s. Lengthen run.duration.")
    return seconds


def _of_row(target: RowTarget, table: Row, row: int | None, effort: Effort) -> Question:
    if isinstance(table, Mapping):
        if row is not None:
            raise InputError("row: is for a table's file. Leave it out, and give single values.")
        with naming("table"):
            return target.of_row(table, effort)
    opened, number = open_table(table), 1 if row is None else row
    with naming(str(table)):
        columns = {k: np.ravel(v) for k, v in read_columns(opened, target.learned.learning).items()}
        _check_whole("row", number, 1, min(map(len, columns.values())))
        return target.of_row({name: cells[number - 1] for name, cells in columns.items()}, effort)
