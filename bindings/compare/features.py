"""What timing.py times: each feature as the calls that use it, in a burning forest."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from emberfield import World

TICKS = 16


@dataclass(frozen=True)
class Feature:
    name: str
    timed: Sequence[str]
    before: Sequence[str] = ()
    # Changes the world before it is saved for the languages to open.
    prepare: Callable[[World], object] | None = None
    # What the time is divided by.
    repeats: int = 1


def apply(do: str, **keys: Any) -> str:
    return f"apply {json.dumps({'do': do, **keys})}"


def ticks(
    name: str, prepare: Callable[[World], object] | None = None, also: Sequence[str] = ()
) -> Feature:
    return Feature(name, ["step", *also] * TICKS, ["step", *also] * 2, prepare, TICKS)


def a_second_after(do: str, **keys: Any) -> Callable[[World], object]:
    def prepare(world: World) -> None:
        world.apply(do, **keys)
        world.step(20)

    return prepare


def ground(world: World, one_in: int) -> list[tuple[float, float, float]]:
    """Places on the ground, one for each so many cells."""
    width, height, depth = (last + 1 for last in world.query("world")["bounds"]["to"])
    draw = random.Random(2027).uniform
    columns = [(draw(0, width), draw(0, depth)) for _ in range(width * height * depth // one_in)]
    return [(x, world.query("ground_height", x=x, z=z) or 0, z) for x, z in columns]


def crowd(world: World) -> None:
    for x, y, z in ground(world, 1000):
        world.spawn("flesh", (x, y + 0.9, z), radius=0.9)


def crowd_in_rain(world: World) -> None:
    crowd(world)
    a_second_after("weather", preset="rain")(world)


def scatter(world: World, materials: Sequence[str], one_in: int) -> list[list[int]]:
    """Puts each of some materials in turn in the top of the ground."""
    cells = [[int(x), max(int(y) - 1, 0), int(z)] for x, y, z in ground(world, one_in)]
    ids = [world.material(name) for name in materials]
    world.set_cells(cells, [ids[cell % len(ids)] for cell in range(len(cells))])
    return cells


def many_materials(world: World) -> None:
    names = [f"plank{number}" for number in range(300)]
    world.define({"material": [{"id": name, "extends": "wood"} for name in names]})
    scatter(world, names, 300)


def users_rules(world: World) -> None:
    soot = {"id": "soot", "from": {"state": "burning"}, "range": 1.8, "add": {"poison": 0.3}}
    embers = {"id": "embers", "from": {"material": "ash", "state": "hot"}, "range": 0}
    a_second_after("define", rule=[soot, {**embers, "add": {"heat": 20}, "up_to": 35}])(world)


def batteries(world: World) -> None:
    scatter(world, ["battery"], 20_000)


def explosives(world: World) -> None:
    for number, at in enumerate(scatter(world, ["tnt"], 100_000)):
        world.apply("light", at=at, fuse=1 + number % (TICKS + 2))


def timed_fire(world: World) -> None:
    world.define({"fire_checks": {"enabled": True, "check_interval": 0.2}})
    for x, y, z in ground(world, 200_000):
        world.ignite((int(x), max(int(y) - 1, 0), int(z)), range=8)


def features(world: World) -> list[Feature]:
    """Every feature, for worlds as large as this one."""
    box = world.query("world")["bounds"]
    longer = {"settings": {"cell_reach": 3}, "rule": {"id": "fire_spreads", "range": 3}}
    events = a_second_after("set", cell_events=["state", "material", "burnt", "cell"])
    places = [{"ask": "temperature", "position": at} for at in ground(world, 10_000)]
    return [
        ticks("tick"),
        ticks("tick in rain", a_second_after("weather", preset="rain")),
        ticks("tick in a storm", a_second_after("weather", preset="storm")),
        ticks("tick in a blizzard", a_second_after("weather", preset="blizzard")),
        ticks("tick in wind", a_second_after("set", wind=[7, 0, 3])),
        ticks("tick with fire of longer range", a_second_after("define", **longer)),
        ticks("tick with users' rules", users_rules),
        ticks("tick with 300 materials", many_materials),
        ticks("tick with batteries", batteries),
        ticks("tick with explosions", explosives),
        ticks("tick with timed fire", timed_fire),
        ticks("tick with bodies", crowd),
        ticks("tick with bodies in rain", crowd_in_rain),
        ticks("tick, and read cell events", events, ["events"]),
        Feature(
            "tick, and pack a delta", ["step", "delta"] * TICKS, ["track", "step"], None, TICKS
        ),
        ticks("tick, and hash", also=["hash"]),
        ticks("tick, and snapshot", also=["snapshot"]),
        Feature(
            "restore, and tick", ["restore", "step"] * TICKS, ["step", "snapshot"], None, TICKS
        ),
        Feature("first tick after opening", ["step"]),
        Feature("spawn 1,000 bodies", ["spawn"], ["spawn"], crowd),
        Feature("move every body", ["move"], ["move"], crowd),
        Feature(
            "ask temperatures", [f"query {json.dumps(place)}" for place in places], ["step"], crowd
        ),
        Feature("scattered edits", ["edit"], ["step"]),
        Feature(
            "change a rule", [apply("define", rule={"id": "poison_fades", "add": {"poison": -1}})]
        ),
        Feature("fill with stone", [apply("fill", **box, material="stone")]),
        Feature("fill with water", [apply("fill", **box, material="water")]),
        Feature("fill with a mix", [apply("fill", **box, mix={"wood": 1, "water": 1, "air": 2})]),
        Feature("fill with heat", [apply("fill", **box, heat=90)]),
        Feature("ignite everything", [apply("fill", **box, states="burning")]),
        Feature("read materials", ["materials"]),
        Feature("read states", ["states"]),
        Feature("read heat", ["heat"]),
        Feature("write materials", ["write"], ["materials"]),
        Feature(
            "count what burns",
            [f"query {json.dumps({'ask': 'count', 'state': 'burning', **box})}"],
            ["step"],
        ),
        Feature("census", ['query {"ask": "census"}']),
        Feature("pack a keyframe", ["keyframe"]),
        Feature("apply it to a mirror", ["mirror"], ["keyframe"]),
        Feature("save", ["save"]),
        Feature("load", ["load"], ["save"]),
        Feature("unload", ["unload"]),
        Feature("reload", ["reload"], ["unload"]),
    ]
