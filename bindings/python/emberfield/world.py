"""A world. Cells are (x, y, z) with y up, boxes include both corners, and bodies are in metres.

Arrays of cells are indexed [y, z, x], which is how the kernel stores them.
"""

import json
import warnings
import weakref
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emberfield import _native
from emberfield.arrays import EVENT, Cell, integers, room, triples
from emberfield.documents import Document, spelt, text
from emberfield.errors import InvalidError

Table = dict[str, Any]
Box = tuple[Cell, Cell]

EVERYWHERE = ((-(2**31),) * 3, (2**31 - 1,) * 3)


def _points(positions: ArrayLike) -> NDArray[np.float64]:
    return triples("positions", np.require(np.asarray(positions), np.float64, ["C", "A"]))


class World:
    """A simulated voxel world. One thread may change it, or many may read it."""

    def __init__(
        self,
        size: Cell | None = None,
        *,
        ruleset: Literal["elements", "fire-manager"] = "elements",
        document: Document | None = None,
        seed: int = 0,
        threads: int | None = None,
        simd: str = "auto",
    ) -> None:
        """Make `size` cells of air or, with None, a world with no bounds and nothing loaded.

        `document` is applied to the ruleset first. `threads` is one for each core by default.
        """
        mod = None if document is None else text(document)
        self._core = _native.Core(size, ruleset, mod, seed, threads, simd)

    @classmethod
    def _of(cls, core: _native.Core) -> Self:
        world = cls.__new__(cls)
        world._core = core
        for warning in core.warnings():
            warnings.warn(warning, stacklevel=3)
        return world

    @classmethod
    def from_scene(cls, scene: Document, *, threads: int | None = None, simd: str = "auto") -> Self:
        """Make the world of a scene, given as TOML, JSON or a mapping."""
        return cls._of(_native.Core.from_scene(text(scene), threads, simd))

    @classmethod
    def open(
        cls, name: str | PathLike[str], *, threads: int | None = None, simd: str = "auto"
    ) -> Self:
        """Make the world of a built-in scene, or of a scene file, a model file or a save."""
        return cls._of(_native.Core.open(name, threads, simd))

    @classmethod
    def from_save(cls, save: bytes, *, threads: int | None = None, simd: str = "auto") -> Self:
        """Make the world that `save` wrote."""
        world = cls._of(World(threads=threads, simd=simd)._core)
        world.load_save(save)
        return world

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        """Pickle and copy as a save, without hooks."""
        return type(self).from_save, (self.save(),)

    def __repr__(self) -> str:
        return f"<emberfield.World at tick {self.tick}, bounds {self._core.bounds()}>"

    def _repr_png_(self) -> bytes:
        return self.picture()

    def picture(self, view: str = "isometric") -> bytes:
        """Draw it as a PNG. Other views are "above", "slice:y=3" and "heat"."""
        return self._core.picture(view)

    # Commands and queries

    def apply(self, command: Document, /, **keys: Any) -> Any:
        """Run a command and return its reply: `apply("weather", preset="rain")`, or a mapping."""
        return json.loads(self._core.apply(spelt("do", command, keys)))

    def schedule(self, tick: int, command: Document, /, **keys: Any) -> None:
        """Run a command just before `tick`. If it is refused then, there is a `failed` event."""
        self._core.schedule(tick, spelt("do", command, keys))

    def query(self, query: Document, /, **keys: Any) -> Any:
        """Answer a query: `query("cell", at=(1, 0, 1))`, or a mapping."""
        return json.loads(self._core.query(spelt("ask", query, keys)))

    def define(self, document: Document) -> None:
        """Apply a mod: materials, rules, settings, zones, hooks and the rest."""
        self._core.define(text(document))

    def material(self, name: str) -> int:
        """Return the id of a material."""
        return self._core.material(name)

    def fill(self, low: Cell, high: Cell, material: str | int, **keys: Any) -> None:
        """Set every cell of a box. `keys` are those of the command `fill`."""
        self.apply("fill", from_=low, to=high, material=material, **keys)

    def ignite(self, at: Cell | None = None, **keys: Any) -> int:
        """Set fire to a cell, a `range` round it or a `body`, and return how many caught."""
        return int(self.apply("ignite", at=at, **keys) or 0)

    # Stepping

    def step(self, ticks: int = 1) -> None:
        """Run `ticks` ticks. Ctrl-C stops between two."""
        self._core.step(ticks, False)

    def step_until_rest(self, most_ticks: int = 72_000) -> bool:
        """Run until it is at rest or has run `most_ticks`, and say whether it is at rest."""
        self._core.step(most_ticks, True)
        return self.is_at_rest()

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._core.tick()

    def is_at_rest(self) -> bool:
        """Say whether stepping would change nothing but the tick count."""
        return self._core.is_at_rest()

    def hash(self) -> int:
        """Return a hash of the whole state. The command line prints it as 16 hex digits."""
        return self._core.hash()

    def events(self) -> list[Table]:
        """Return what happened during the last call to step, and by the commands before it."""
        return list(json.loads(self._core.events()))

    def event_array(self) -> NDArray[np.void]:
        """Return the same events as a read-only array of `EVENT`, without names and messages."""
        return np.frombuffer(self._core.event_records(), EVENT)

    def changed_chunks(self) -> NDArray[np.int32]:
        """Return the (x, y, z) of each chunk whose look changed over the same time."""
        return self._core.changed_chunks().reshape(-1, 3)

    def set_hooks(
        self,
        *,
        enter: Callable[[Table], bool] | None = None,
        strike: Callable[[Table], float | None] | None = None,
    ) -> None:
        """Replace both hooks. They must not call the world.

        `enter` says whether a body may take a state. `strike` returns the degrees that lightning
        adds, or None to cancel it. What a hook raises is raised once its tick or command is done.
        """

        def ask(kind: str, text: str) -> object:
            question = json.loads(text)
            if kind == "enter":
                return enter(question) if enter else True
            return strike(question) if strike else question["heat"]

        # The core holds it weakly, so that the collector can free a hook that refers to its world.
        self._core.set_hooks(weakref.proxy(ask) if enter or strike else None)
        self._ask = ask

    # Cells in bulk

    def _box(self, box: Box | None) -> Box:
        box = self._core.bounds() if box is None else box
        if box is None:
            raise InvalidError("a world with no bounds needs a `box`")
        return box

    def write_materials(
        self, cells: ArrayLike, at: Cell = (0, 0, 0), *, lookup: ArrayLike | None = None
    ) -> None:
        """Set the box whose lowest corner is `at` from material ids, or indices into `lookup`."""
        ids = integers("cells", cells, np.uint16)
        if ids.ndim != 3 or ids.size == 0:
            raise InvalidError(f"`cells` must have the shape (y, z, x), not {ids.shape}")
        y, z, x = ids.shape
        high = [int(start) + edge - 1 for start, edge in zip(at, (x, y, z), strict=True)]
        table = None if lookup is None else integers("lookup", lookup, np.uint16)
        self._core.write_materials(at, high, ids, table)

    def set_cells(self, at: ArrayLike, materials: ArrayLike, *, keep_state: bool = False) -> None:
        """Set scattered cells, given as rows of (x, y, z), to one material id or to one each."""
        cells = triples("at", integers("at", at, np.int32))
        ids = integers("materials", np.broadcast_to(materials, len(cells)), np.uint16)
        self._core.set_cells(cells, ids, keep_state)

    def read_materials(
        self, box: Box | None = None, *, out: NDArray[np.uint16] | None = None
    ) -> NDArray[np.uint16]:
        """Return the material ids between two corners, by default the whole world's."""
        low, high = self._box(box)
        out = room(low, high, np.uint16, out)
        self._core.read_materials(low, high, out)
        return out

    def read_states(
        self, box: Box | None = None, *, out: NDArray[np.uint8] | None = None
    ) -> NDArray[np.uint8]:
        """Return the bits of each cell's `State`."""
        low, high = self._box(box)
        out = room(low, high, np.uint8, out)
        self._core.read_states(low, high, out)
        return out

    def read_quantity(
        self,
        name: Literal["heat", "water", "charge", "poison"],
        box: Box | None = None,
        *,
        out: NDArray[np.float32] | None = None,
    ) -> NDArray[np.float32]:
        """Return each cell's heat in degrees, or its water, charge or poison from 0 to 1."""
        low, high = self._box(box)
        out = room(low, high, np.float32, out)
        self._core.read_quantity(name, low, high, out)
        return out

    def load(self, low: Cell, high: Cell) -> None:
        """Turn the void cells of a box into air."""
        self.apply("load", from_=low, to=high)

    def unload(self, low: Cell, high: Cell) -> bytes:
        """Turn a box into void. Its cells, timers and primed explosives wait in the bytes."""
        return self._core.unload(low, high)

    def reload(self, region: bytes) -> None:
        """Put back a box that this world, or another with the same material names, unloaded."""
        self._core.reload(region)

    # Bodies

    def spawn(self, material: str | int, at: Sequence[float], **keys: Any) -> int:
        """Add a body and return its id. `keys` are those of the command `spawn`."""
        return int(self.apply("spawn", material=material, at=at, **keys))

    def spawn_all(
        self, material: str | int, positions: ArrayLike, **keys: Any
    ) -> NDArray[np.uint64]:
        """Add a body at each row of (x, y, z), as `spawn` would, and return their ids."""
        return self._core.spawn_all(text({"material": material, **keys}), _points(positions))

    def despawn(self, body: int | str) -> None:
        """Remove a body, by id or by name."""
        self.apply("despawn", body=body)

    def bodies(self) -> NDArray[np.uint64]:
        """Return the ids of all bodies."""
        return self._core.bodies()

    def move_bodies(self, bodies: ArrayLike, positions: ArrayLike) -> None:
        """Put each body at its row of (x, y, z)."""
        self._core.move_bodies(integers("bodies", bodies, np.uint64), _points(positions))

    def body_positions(self, bodies: ArrayLike) -> NDArray[np.float64]:
        """Return a row of (x, y, z) for each body."""
        return self._core.body_positions(integers("bodies", bodies, np.uint64)).reshape(-1, 3)

    def body_states(self, bodies: ArrayLike) -> NDArray[np.uint8]:
        """Return the bits of each body's `State`."""
        return self._core.body_states(integers("bodies", bodies, np.uint64))

    # History

    def snapshot(self) -> _native.Snapshot:
        """Return the world as it is now, at the cost of only what later changes."""
        return self._core.snapshot()

    def restore(self, snapshot: _native.Snapshot) -> None:
        """Go to a snapshot of this world or of another. Threads and hooks stay as they are."""
        self._core.restore(snapshot)

    def save(self) -> bytes:
        """Return the whole world. Equal worlds give equal bytes."""
        return self._core.save()

    def load_save(self, save: bytes) -> None:
        """Become the world that was saved. Threads and hooks stay as they are."""
        self._core.load_save(save)

    def start_recording(self, hash_every: int = 20) -> None:
        """Start recording a replay, with a hash every so many ticks."""
        self._core.start_recording(hash_every)

    def stop_recording(self) -> bytes:
        """Stop recording, and return the replay."""
        return self._core.stop_recording()

    def replay(self, replay: bytes) -> int | None:
        """Become the recorded world and run it. Return the first tick whose hash differs, if any."""
        return self._core.replay(replay)

    def track_deltas(self, on: bool = True) -> None:
        """Start or stop working out a `delta` on each step."""
        self._core.track_deltas(on)

    def delta(self, box: Box = EVERYWHERE) -> bytes:
        """Return the visible changes of the last call to step, for a `Mirror`."""
        return self._core.delta(*box)

    def keyframe(self, box: Box = EVERYWHERE) -> bytes:
        """Return every loaded cell of a box, as the delta that turns void into it."""
        return self._core.keyframe(*box)


def step_all(worlds: Iterable[World], ticks: int = 1) -> None:
    """Step many worlds, in parallel on every core.

    Their hooks run on any of those threads. After Ctrl-C or an exception each world is whole, but
    some may have run fewer ticks than others.
    """
    _native.step_all([world._core for world in worlds], ticks)
