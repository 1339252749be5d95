"""A feature's name and value as people read them. Tables and JSON keep SI."""

from typing import NamedTuple

from leakcast.arrays import Floats
from leakcast.data.inputs import Value
from leakcast.present import wording
from leakcast.surrogate.coverage import WIND_ANGLE
from leakcast.surrogate.explanation.of_distances import DISTANCES
from leakcast.surrogate.explanation.players import Player

LONGEST = 44


class Scale(NamedTuple):
    unit: str
    size: float = 1.0
    zero: float = 0.0


_SCALES = {"Pa abs": Scale("MPa abs", 1e6), "K": Scale("°C", zero=273.15)}


def scale_of(player: Player) -> Scale:
    if player.name == WIND_ANGLE:
        return Scale("deg from behind the jet")
    if player.unit == "m" and any(small in player.name for small in (".diameter", ".particle_")):
        return Scale("mm", 1e-3)
    return _SCALES.get(player.unit, Scale(player.unit))


def shown_numbers(player: Player, rows: Floats) -> Floats:
    scale = scale_of(player)
    return (player.numbers(rows) - scale.zero) / scale.size


def shown_value(player: Player, value: Value) -> str:
    if isinstance(value, str):
        return short(value)
    if player.unit == "s":
        return wording.duration(value)
    unit, size, zero = scale_of(player)
    # A float32 in kelvin is a little off 0 °C.
    number = round(value - zero, 3) if zero else value / size
    return f"{wording.rounded(number + 0.0)} {unit}".strip()


def axis_label(player: Player) -> str:
    is_mean = len(player.columns) > 1 and not player.levels
    return with_unit(short(player.name) + ", mean of its axes" * is_mean, scale_of(player).unit)


def target_words(target: str) -> str:
    if target in DISTANCES:
        return f"{wording.level_name(DISTANCES[target])} distance"
    return "mole fraction" if target == "mole_fraction" else short(target)


def with_unit(name: str, unit: str) -> str:
    return f"{name} [{unit}]" if unit else name


def short(text: str, longest: int = LONGEST) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"
