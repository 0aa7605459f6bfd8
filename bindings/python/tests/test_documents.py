"""Commands, queries and scenes cross as documents, and a refusal is an exception with its cause."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import emberfield
from emberfield import World


def test_a_command_is_the_same_as_keywords_a_mapping_or_numpy_values() -> None:
    worlds = [World((4, 4, 4)) for _ in range(3)]
    worlds[0].apply("fill", from_=(0, 0, 0), to=(3, 0, 3), material="wood")
    worlds[1].apply({"do": "fill", "from": [0, 0, 0], "to": [3, 0, 3], "material": "wood"})
    worlds[2].fill(np.zeros(3, int), np.array([3, 0, 3]), np.uint16(worlds[2].material("wood")))
    for world in worlds:
        assert world.query("census")["materials"] == {"air": 48, "wood": 16}


def test_rules_come_from_a_ruleset_and_mods() -> None:
    world = World((4, 4, 4), ruleset="fire-manager", document="settings.tick_rate = 10")
    world.define({"material": [{"id": "chêne", "extends": "wood", "fuel": 40}]})
    assert world.query("material", material="chêne")["definition"]["fuel"] == 40
    rules = world.query("rules")
    assert rules["settings"]["tick_rate"] == 10 and rules["fire_checks"]["enabled"]


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (emberfield.UnknownError, "did you mean `wood`", lambda w: w.material("wod")),
        (emberfield.UnknownError, "did you mean `ignite`", lambda w: w.apply("ignight")),
        (emberfield.UnknownError, "line 2", lambda _: World.from_scene("seed = 1\nsise = 3")),
        (emberfield.OutsideWorldError, r"\[40, 0, 0\]", lambda w: w.ignite((40, 0, 0))),
        (emberfield.InvalidError, "JSON", lambda w: w.spawn("oil", (np.nan, 0, 0))),
        (emberfield.InvalidError, "needs a `box`", lambda _: World().read_states()),
        (emberfield.LimitError, "limit", lambda _: World((10**6,) * 3)),
        (emberfield.UnreadableError, "save", lambda w: w.load_save(b"junk")),
        (emberfield.UnavailableError, "thread count", lambda _: World(threads=0)),
        (FileNotFoundError, "missing.toml", lambda _: World.open(Path("no/missing.toml"))),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(
    meadow: World, error: type[Exception], message: str, call: Callable[[World], object]
) -> None:
    before = meadow.save()
    with pytest.raises(error, match=message):
        call(meadow)
    assert meadow.save() == before


def test_what_a_scene_cannot_do_is_a_warning() -> None:
    rule = {"id": "idle", "group": "fire", "from": {"tag": "absent"}, "add": {"heat": 1}}
    with pytest.warns(UserWarning, match="absent"):
        World.from_scene({"size": [1, 1, 1], "rule": [rule]})


def test_a_notebook_gets_a_picture_of_the_present(meadow: World) -> None:
    before = meadow._repr_png_()
    meadow.step(50)
    assert before.startswith(b"\x89PNG") and meadow._repr_png_() != before
