"""The buried-pipeline paper on our own CFD: simulate, apply its recipe, and explain its network.

    python studies/buried/study.py out/buried [--small]

Each stage resumes, so after an interruption run the same command.
"""

import argparse
import json
import tomllib
from pathlib import Path

import cases

from leakcast.cli import app

OFFSET_EPOCHS = 1
SMALL_CASES, SMALL_STEPS = 10, {"x": 11, "y": 11, "z": 7}


def campaign(folder, small):
    """The campaign's file, written into the folder beside its table of cases."""
    tables = tomllib.loads(Path(__file__).with_name("paper.toml").read_text())
    cases.write(cases.cases("paper", SMALL_CASES if small else None), folder / tables["cases"])
    if small:
        tables["scenario"]["run"]["resolution"] = "coarse"
        for axis, steps in SMALL_STEPS.items():
            tables["lattice"][axis]["steps"] = steps
    (folder / "paper.json").write_text(json.dumps(tables))
    return folder / "paper.json"


def leakcast(*words):
    if code := app([str(word) for word in words], standalone_mode=False):
        raise SystemExit(code)


def study(folder, small):
    data, comparison = folder / "study", folder / "comparison"
    leakcast("build", campaign(folder, small), "-o", data, *["--workers", 0] * small)
    effort = ["--steps", 100, "--epochs", 3] * small
    recipe = "--paper", "buried", "--offset-epochs", OFFSET_EPOCHS, *effort
    leakcast("compare", data, "-o", comparison, *recipe)
    network = "paper-mlp_row_interval-10" + "_3-epochs" * small
    model = comparison / "trials" / f"{network}.safetensors"
    leakcast("explain", model, "-o", folder / "explanation")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--small", action="store_true", help="Ten coarse cases, in a minute.")
    options = parser.parse_args()
    study(options.folder, options.small)
