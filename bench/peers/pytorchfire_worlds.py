"""Time 1,024 burning worlds of 64 x 1 x 64 in Emberfield and in PyTorchFire, on the same cores.

The two fire models differ. PyTorchFire is a stochastic automaton of three states, with wind and
slope, that can be differentiated. Emberfield diffuses heat and burns fuel.

PyTorchFire has no batches, so it gets the faster of two forms: a model for each world, or all the
worlds side by side in one grid.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import time
from importlib.metadata import version

import emberfield
import numpy as np
import torch
from numpy.typing import NDArray
from pytorchfire import WildfireModel

SIDE, EDGE = 32, 64
WORLDS = SIDE * SIDE
FIRES = 16
WARM_UP = 20

Sparks = NDArray[np.bool_]


def emberfield_rates(sparks: Sparks, ticks: int) -> dict[str, float]:
    """Step every world by one tick a call, as a learner would."""
    worlds = [emberfield.World((EDGE, 1, EDGE)) for _ in sparks]
    for world, lit in zip(worlds, sparks, strict=True):
        world.fill((0, 0, 0), (EDGE - 1, 0, EDGE - 1), "grass")
        for z, x in np.argwhere(lit):
            world.ignite((x, 0, z), range=1)
    emberfield.step_all(worlds, WARM_UP)
    start = time.perf_counter()
    for _ in range(ticks):
        emberfield.step_all(worlds)
    seconds = time.perf_counter() - start
    if not all(world.query("census")["states"]["burning"] for world in worlds):
        raise SystemExit("a fire went out before the last tick; use fewer --ticks")
    swept = sum(world.query("stats")["swept_cells"] for world in worlds)
    return {"cells_per_second": sparks.size * ticks / seconds, "share_swept": swept / sparks.size}


def pytorchfire_rate(grids: Sparks, ticks: int) -> float:
    """Step a model of each grid, with no gradients. Its cost does not depend on what burns."""
    models = [
        WildfireModel({"p_veg": torch.zeros(lit.shape), "initial_ignition": torch.tensor(lit)})
        for lit in grids
    ]
    best = 0.0
    with torch.inference_mode():
        for _ in range(ticks):
            start = time.perf_counter()
            for model in models:
                model.eval().compute()
            best = max(best, grids.size / (time.perf_counter() - start))
    return best


def main() -> None:
    """Print one JSON object."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--ticks", type=int, default=100, help="Emberfield's ticks to time")
    parser.add_argument("--peer-ticks", type=int, default=5, help="of which the best counts")
    args = parser.parse_args()
    if min(args.ticks, args.peer_ticks) < 1:
        parser.error("tick counts must be at least 1")

    sparks = np.zeros((WORLDS, EDGE, EDGE), np.bool_)
    z, x = np.random.default_rng(7).integers(0, EDGE, (2, FIRES, WORLDS))
    sparks[np.arange(WORLDS), z, x] = True
    tiled = sparks.reshape(SIDE, SIDE, EDGE, EDGE).swapaxes(1, 2).reshape(1, SIDE * EDGE, -1)

    threads = emberfield.World().query("world")["threads"]
    torch.set_num_threads(threads)
    ours = emberfield_rates(sparks, args.ticks)
    theirs = {
        "separate": pytorchfire_rate(sparks, args.peer_ticks),
        "one_grid": pytorchfire_rate(tiled, args.peer_ticks),
    }
    report = {
        "peer": "pytorchfire",
        "version": version("pytorchfire"),
        "threads": threads,
        "cells_per_second": theirs,
        "emberfield": ours,
        "ratio": ours["cells_per_second"] / max(theirs.values()),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
