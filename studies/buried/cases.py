"""Write the tables of cases that the two buried campaigns read.

A campaign file varies each key on its own. Here the keys depend on each other: no hole is wider
than its pipe, and one soil is drawn and then varied along each axis.

    python studies/buried/cases.py paper out/buried/paper.csv
"""

import csv
import sys
from pathlib import Path

import numpy as np

from leakcast.data.designs import drawn
from leakcast.data.variation import read_variations
from leakcast.soil.ground import ergun_permeability_m2

POROSITY, PARTICLE_UM, HOLE_MM, MOST_ANISOTROPY = (0.25, 0.6), (10, 2000), (1, 50), 100
SHARE = {"range": [0, 1]}
PAPER = {
    "leak.pressure [kPag]": {"log_range": [5, 1600]},
    "pipe.diameter [mm]": {"log_range": [25, 800]},
    "pipe.depth [m]": {"range": [0.4, 3]},
    "leak.shape": {"levels": ["circle", "square", "rectangle", "triangle"]},
    "leak.direction": {"levels": ["up", "down", "left", "right"]},
    "soil.temperature [degC]": {"range": [0, 35]},
    "hole": SHARE,
    "porosity": {"range": list(POROSITY)},
    "particle": {"log_range": list(PARTICLE_UM)},
    "anisotropy": {"range": [-0.2, 1]},  # a sixth of the soils are the same along every axis
    **{f"{name}_{axis}": SHARE for name in ("open", "loose") for axis in "xyz"},
}
SHIPPED = PAPER | {
    "gas.name": {"levels": ["natural-gas", "methane"]},
    "gas.temperature [degC]": {"range": [0, 35]},
    "leak.discharge_coefficient": {"range": [0.6, 1]},
    "soil.cover": {"levels": ["open", "paved"]},
    "soil.water_saturation": {"range": [-0.15, 0.5]},  # about a quarter are dry
    "run.duration [s]": {"log_range": [60, 604_800]},
}
# What varies, the number of cases, the share of them that is held out, and the seed.
DESIGNS = {
    "paper": (PAPER, 3030, 0.2, 5),
    "shipped": (SHIPPED, 2000, 0.15, 2),
    "fresh": (SHIPPED, 200, 1.0, 3),
}


def cases(name, count=None):
    """Rows by heading. A smaller `count` gives the first of the same rows."""
    varied, usual, held_out, seed = DESIGNS[name]
    choices = drawn(read_variations(varied, name), "sobol", count or usual, held_out, seed)
    return [_case(dict(values)) | {"held_out": "yes" if held else "no"} for values, held in choices]


def _case(drawn):
    widest = min(HOLE_MM[1], drawn["pipe.diameter [mm]"])
    drawn["leak.diameter [mm]"] = HOLE_MM[0] * (widest / HOLE_MM[0]) ** drawn.pop("hole")
    if "soil.water_saturation" in drawn:
        drawn["soil.water_saturation"] = max(drawn["soil.water_saturation"], 0)
    for axis, porosity, particle in zip("xyz", *_soil(drawn), strict=True):
        drawn |= {f"soil.porosity.{axis}": porosity, f"soil.particle_size.{axis} [um]": particle}
    return {key: f"{v:.6g}" if isinstance(v, float) else v for key, v in drawn.items()}


def _soil(drawn):
    """The porosity moves by up to 0.05 along each axis, and the grains make up the ratio."""
    anisotropy, porosity = max(drawn.pop("anisotropy"), 0), drawn.pop("porosity")
    is_open, loose = (
        np.array([drawn.pop(f"{name}_{axis}") for axis in "xyz"]) for name in ("open", "loose")
    )
    porosities = np.clip(porosity + 0.1 * anisotropy * (loose - 0.5), *POROSITY)
    spread = (is_open - is_open.min()) / (np.ptp(is_open) or 1) - 0.5
    wanted = ergun_permeability_m2(drawn.pop("particle"), porosity)
    wanted = wanted * MOST_ANISOTROPY ** (anisotropy * spread)
    return porosities, np.clip(np.sqrt(wanted / ergun_permeability_m2(1, porosities)), *PARTICLE_UM)


def write(rows, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)


if __name__ == "__main__":
    name, path, *count = sys.argv[1:]
    write(cases(name, *map(int, count)), Path(path))
