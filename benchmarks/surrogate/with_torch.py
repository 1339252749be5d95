"""The paper's network in PyTorch. It prints rows a second for each way of running it, as JSON.

Its rows are already scaled, shuffled and in memory, which ours are not.
"""

import json
import os
import sys
import time
from itertools import pairwise

import torch

BATCH, STEPS, TRIES = 1024, 400, 3


def rows_per_second(features, threads, compiled):
    torch.set_num_threads(threads)
    layers = []
    for inputs, outputs in pairwise((features, 128, 64, 32)):
        layers += [torch.nn.Linear(inputs, outputs), torch.nn.ReLU(), torch.nn.Dropout(0.2)]
    network = torch.nn.Sequential(*layers, torch.nn.Linear(32, 1))
    adam = torch.optim.Adam(network.parameters(), 1e-3, fused=True)
    x, y = torch.randn(STEPS, BATCH, features), torch.randn(STEPS, BATCH, 1)

    def loss(x, y):
        return torch.nn.functional.mse_loss(network(x), y)

    misfit, seconds = torch.compile(loss) if compiled else loss, []
    for _ in range(1 + TRIES):
        start = time.perf_counter()
        for batch in zip(x, y, strict=True):
            adam.zero_grad()
            misfit(*batch).backward()
            adam.step()
        seconds.append(time.perf_counter() - start)
    return STEPS * BATCH / min(seconds)


if __name__ == "__main__":
    cores, features = len(os.sched_getaffinity(0)), int(sys.argv[1])
    ways = {
        "eager, 1 thread": (1, False),
        f"eager, {cores} threads": (cores, False),
        f"torch.compile, {cores} threads": (cores, True),
    }
    print(json.dumps({name: rows_per_second(features, *way) for name, way in ways.items()}))
