"""How near a distance's waterfall is to one that runs the model for every mixed scenario.

That reference is sampled too, so two of them are made, and half their difference is its own error.

Run: python benchmarks/surrogate/explaining_distances.py MODEL SCENARIO [PAIRS]
"""

import sys
import time
from dataclasses import replace

import numpy as np

import leakcast
from leakcast.surrogate.explanation.of_distances import Distance
from leakcast.surrogate.model_file import open_model


def directly(distance):
    """A hole wider than its pipe has no distance, so it is cut to the pipe's bore."""
    names = distance.space.features.names

    def function(rows):
        if "pipe.diameter" in names:
            hole, pipe = names.index("leak.diameter"), names.index("pipe.diameter")
            rows[:, hole] = np.minimum(rows[:, hole], rows[:, pipe])
        distinct, which = np.unique(rows, axis=0, return_inverse=True)
        return np.array([distance.of(distance.scenario(row)) for row in distinct])[which]

    return function


def main(model, file, pairs=64):
    scenario, opened = leakcast.load(file), open_model(model)
    start = time.perf_counter()
    waterfall = leakcast.explain(model, scenario)
    seconds, question = time.perf_counter() - start, waterfall.explanation.question
    game = replace(question.game, function=directly(Distance(opened, question.target, scenario)))
    groups = [player.columns for player in question.players]
    first, second = (game.values(groups, seed, int(pairs))[0] for seed in (1, 2))
    found, reference = waterfall.explanation.values[0], (first + second) / 2
    for name, value, wanted in zip(waterfall.features, found, reference, strict=True):
        print(f"{name:<28}{value:+9.3f} m, and directly {wanted:+9.3f} m")
    print(
        f"From {waterfall.base:.3g} to {waterfall.prediction:.3g} m in {seconds:.1f} s. "
        f"The largest error is {abs(found - reference).max():.2g} m, and the reference's own about "
        f"{abs(first - second).max() / 2:.2g} m."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
