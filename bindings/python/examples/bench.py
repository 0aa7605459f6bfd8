"""The workloads of bindings/c/bench/rust.rs, from Python. Takes the scene, and prints JSON."""

import json
import sys
import timeit
from collections.abc import Callable

import numpy as np

from emberfield import AIR, World

ROUNDS, TICKS, EDGE, BODIES = 7, 100, 256, 100_000


def best(prepare: Callable[[], object], work: Callable[[], object], times: int = 1) -> float:
    return min(timeit.repeat(work, prepare, repeat=ROUNDS, number=times)) / times


def main() -> None:
    burning = World.open(sys.argv[1])
    start = burning.snapshot()
    step = best(lambda: burning.restore(start), burning.step, TICKS)

    world = World((EDGE,) * 3)
    cells = (np.arange(EDGE**3) % 7).astype(np.uint16).reshape((EDGE,) * 3)
    write = best(
        lambda: world.fill((0, 0, 0), (EDGE - 1,) * 3, AIR), lambda: world.write_materials(cells)
    )
    read = best(lambda: None, lambda: world.read_materials(out=cells))

    places = np.array([(body % EDGE, 1, body // EDGE / 2) for body in range(BODIES)])
    bodies = np.array([world.spawn(1, (1, 1, 1)) for _ in places], np.uint64)
    move = best(
        lambda: world.move_bodies(bodies, 0 * places), lambda: world.move_bodies(bodies, places)
    )

    times = {"step": step, "write": write, "read": read, "move": move}
    print(json.dumps({"hash": f"{burning.hash():016x}", **times}))


if __name__ == "__main__":
    main()
