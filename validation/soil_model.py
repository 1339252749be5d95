"""The shipped buried model against `simulate`, on 200 scenarios that no training has seen.

    python validation/soil_model.py FOLDER [--count 200] [--model FILE]

The solver's answers are kept in the folder, so a second model costs only its predictions.
"""

import argparse
import json
import sys
import time
import tomllib
from pathlib import Path

import numpy as np

import leakcast
from leakcast.data.campaign import Campaign

STUDY = Path(__file__).parents[1] / "studies" / "buried"
LIMITS = ("ufl", "lfl", "half_lfl")


def fresh_scenarios(folder, count):
    sys.path.insert(0, str(STUDY))
    import cases

    tables = tomllib.loads((STUDY / "shipped.toml").read_text()) | {"cases": "fresh.csv"}
    cases.write(cases.cases("fresh", count), folder / "fresh.csv")
    (folder / "fresh.json").write_text(json.dumps(tables))
    return [draw.scenario for draw in Campaign.load(folder / "fresh.json").draws]


def timed(answer, scenario, **options):
    start = time.process_time()
    return answer(scenario, **options).to_dict() | {"cpu_s": time.process_time() - start}


def simulated(scenario, path):
    if not path.exists():
        path.write_text(json.dumps(timed(leakcast.simulate, scenario)))
    return json.loads(path.read_text())


def show_errors(name, pairs, *keys):
    values = np.array([[_at(answer, keys) or np.nan for answer in pair] for pair in pairs], float)
    errors = values[:, 1] / values[:, 0] - 1
    errors, alone = errors[np.isfinite(errors)], (np.isnan(values).sum(axis=1) == 1).sum()
    median, most = np.percentile(abs(errors), [50, 95])
    print(
        f"{name}: median error {median:.1%}, 95% within {most:.1%}, from {errors.min():+.1%} to "
        f"{errors.max():+.1%}, over {len(errors)}; in {alone} only one of the two has a value"
    )


def show_bound(pairs):
    solved, bound = (
        np.array([[pair[side][key][limit] for limit in LIMITS] for pair in pairs])
        for side, key in enumerate(("distance_m", "upper_bound_m"))
    )
    for limit, truth, upper in zip(LIMITS, solved.T, bound.T, strict=True):
        ratios = upper[truth > 0] / truth[truth > 0]
        print(
            f"bound at {limit}: covers {(upper >= truth).sum()} of {len(pairs)}, at a median of "
            f"{np.median(ratios):.2f} times the reach ({ratios.min():.2f} to {ratios.max():.2f})"
        )
    print(f"bound at all three: covers {(bound >= solved).all(axis=1).sum()} of {len(pairs)}")


def report(every_pair):
    pairs = [pair for pair in every_pair if pair[1]["source"] == "surrogate"]
    print(f"{len(pairs)} of {len(every_pair)} were answered by the model")
    for solved, answer in every_pair:
        if reason := answer.get("fallback_reason"):
            print(f"  {reason} The uplift ratio is {solved['soil']['uplift_ratio']:.2f}.")
    for limit in LIMITS:
        show_errors(f"reach at {limit}", pairs, "distance_m", limit)
    show_errors("reach at lfl, in the soil alone", pairs, "soil", "distance_m", "lfl")
    show_errors("leak rate", pairs, "mass_flow_kg_s")
    show_errors("gas released", pairs, "released_kg")
    show_errors("LFL's arrival at the surface", pairs, "soil", "surface_arrival_s", "lfl")
    show_errors("flammable volume", pairs, "flammable_volume_m3")
    show_bound(pairs)
    solver, model = np.array([["blowout" in answer for answer in pair] for pair in pairs]).T
    print(
        f"blowouts: {solver.sum()}; missed {(solver > model).sum()}, added {(model > solver).sum()}"
    )
    in_air = np.array([bool(b.get("above_ground", {}).get("cells")) for _, b in pairs]) | model
    seconds = np.array([[answer["cpu_s"] for answer in pair] for pair in pairs])
    for name, rows in {"the model alone": ~in_air, "with the air solver": in_air}.items():
        solving, predicting = np.median(seconds[rows], axis=0)
        print(f"{name}, {rows.sum()}: a median of {predicting:.3f} CPU-s against {solving:.2f}")


def _at(answer, keys):
    for key in keys:
        answer = answer[key]
    return answer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--model")
    options = parser.parse_args()
    report(
        [
            (
                simulated(scenario, options.folder / f"simulated-{number}.json"),
                timed(leakcast.predict, scenario, model=options.model),
            )
            for number, scenario in enumerate(fresh_scenarios(options.folder, options.count))
        ]
    )
