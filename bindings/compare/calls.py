"""The program in bindings/c/bench/rust.rs, in Python."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from emberfield import Mirror, World

SPAWNED = 1000


class Caller:
    """A world, and what earlier calls on it returned."""

    def __init__(self, world: World) -> None:
        self.world, self.snapshot = world, World((1, 1, 1)).snapshot()
        self.to = world.query("world")["bounds"]["to"]
        self.bytes, self.hash, self.materials = b"", 0, np.ones(0, np.uint16)

    def keep(self, name: str, work: Callable[[], object]) -> Callable[[], None]:
        return lambda: setattr(self, name, work())

    def prepare(self, call: str, text: str) -> Callable[[], object]:
        world, box = self.world, ((0, 0, 0), self.to)
        width, height, depth = (last + 1 for last in self.to)
        shape = (height, depth, width)
        match call:
            case "apply" | "query":
                document = json.loads(text)
                return lambda: getattr(world, call)(document)
            case "materials":
                self.materials = np.ones(shape, np.uint16)
                return lambda: world.read_materials(out=self.materials)
            case "states":
                states = np.ones(shape, np.uint8)
                return lambda: world.read_states(out=states)
            case "heat":
                heat = np.ones(shape, np.float32)
                return lambda: world.read_quantity("heat", out=heat)
            case "edit":
                at = np.arange(width * height * depth // 1000)[:, None]
                cells = (at * (7919, 31, 104_729) % (width, height, depth)).astype(np.int32)
                return lambda: world.set_cells(cells, 1)
            case "move":
                bodies = world.bodies()
                z, x = np.divmod(np.arange(len(bodies)), width)
                places = np.column_stack([x, np.ones_like(x), z]).astype(np.float64)
                return lambda: world.move_bodies(bodies, places)
        mirror = Mirror()
        calls: dict[str, Callable[[], object]] = {
            "step": world.step,
            "hash": self.keep("hash", world.hash),
            "events": world.event_array,
            "snapshot": self.keep("snapshot", world.snapshot),
            "restore": lambda: world.restore(self.snapshot),
            "save": self.keep("bytes", world.save),
            "load": lambda: world.load_save(self.bytes),
            "write": lambda: world.write_materials(self.materials),
            "spawn": lambda: world.spawn_all(1, np.ones((SPAWNED, 3))),
            "track": world.track_deltas,
            "delta": self.keep("bytes", lambda: world.delta(box)),
            "keyframe": self.keep("bytes", lambda: world.keyframe(box)),
            "mirror": lambda: mirror.apply(self.bytes),
            "unload": self.keep("bytes", lambda: world.unload(*box)),
            "reload": lambda: world.reload(self.bytes),
        }
        return calls[call]


def main() -> None:
    caller, answers = Caller(World((1, 1, 1))), []
    for line in sys.stdin.read().splitlines():
        call, _, text = line.partition(" ")
        if call == "open":
            caller = Caller(World.from_save(Path(text).read_bytes()))
            answers.append("0 0")
            continue
        work = caller.prepare(call, text)
        start = time.perf_counter()
        work()
        answers.append(f"{time.perf_counter() - start} {caller.hash:x}")
    print("\n".join(answers))


if __name__ == "__main__":
    main()
