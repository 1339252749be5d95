"""The features that share a prediction between them, and the columns that each one owns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from leakcast.arrays import Floats
from leakcast.data.features import Features
from leakcast.data.inputs import Value

_AXES = (".x", ".y", ".z")


class Player(NamedTuple):
    name: str
    unit: str
    columns: tuple[int, ...]
    levels: Sequence[str] = ()  # one for each column, if it is text

    def numbers(self, rows: Floats) -> Floats:
        """Its value in each row: a level's place in the list, or the mean over several axes."""
        own = rows[:, self.columns].astype(float)
        return np.asarray(own.argmax(axis=1) if self.levels else own.mean(axis=1), float)

    def value(self, row: Floats) -> Value:
        (number,) = self.numbers(row[None])
        # The shortest digits that give the same float32, so that 0.05 stays 0.05.
        return self.levels[int(number)] if self.levels else float(str(np.float32(number)))


def is_logarithmic(numbers: Floats) -> bool:
    """Whether they span a decade and crowd its low end, as an even spread from near 0 does not."""
    distinct = np.unique(numbers)
    return bool(0 < 10 * distinct[0] < distinct[-1] and np.median(distinct) < 0.38 * distinct[-1])


def players_of(features: Features, units: Mapping[str, str]) -> list[Player]:
    found, start = [], 0
    for name, levels in (features.inputs | dict.fromkeys(features.places)).items():
        end = start + len(levels or [name])
        found.append(Player(name, units.get(name, ""), tuple(range(start, end)), levels or ()))
        start = end
    return found


def with_axes_joined(players: Sequence[Player]) -> list[Player]:
    """A property that has a value along each axis, such as "soil.porosity", becomes one player."""
    families: dict[str, list[Player]] = {}
    for player in players:
        is_axis = player.name.endswith(_AXES) and ".position." not in player.name
        family = player.name[:-2] if is_axis and not player.levels else player.name
        families.setdefault(family, []).append(player)
    return [
        Player(name, first.unit, sum((p.columns for p in rest), first.columns)) if rest else first
        for name, (first, *rest) in families.items()
    ]
