"""Stepping gives one answer however it is batched, lets other threads run, and can be stopped."""

import copy
import gc
import multiprocessing
import signal
import threading
import weakref
from pathlib import Path

import pytest

import emberfield
from emberfield import EventKind, Subject, World

SCENE = Path(__file__).parents[2] / "compare" / "parity.toml"
FOR_EVER = 10**15


def test_one_call_of_many_ticks_reports_what_single_ticks_do(meadow: World) -> None:
    twin, events, chunks = copy.copy(meadow), [], set()
    for _ in range(60):
        twin.step()
        events += twin.events()
        chunks |= set(map(tuple, twin.changed_chunks()))
    meadow.step(60)
    assert len(events) > 9 and meadow.events() == events
    assert set(map(tuple, meadow.changed_chunks())) == chunks
    assert (meadow.tick, meadow.hash()) == (60, twin.hash())


def test_records_say_what_the_tables_say() -> None:
    world = World.open(SCENE)
    world.step(120)
    kinds = set()
    for event, record in zip(world.events(), world.event_array(), strict=True):
        kinds.add(EventKind(record["kind"]))
        assert EventKind(record["kind"]).name.lower() == event["kind"]
        subject = {Subject.CELL: record["cell"].tolist(), Subject.BODY: record["body"]}
        assert subject.get(record["subject"]) == event.get("subject")
        for key in {"tick", "on", "position", "impulse", "projectile", "fuse"} & event.keys():
            assert record[key].tolist() == event[key]
        for key in {"heat", "power", "damage", "radius"} & event.keys():
            assert record["amount"] == event[key]
        for key in {"from", "to"} & event.keys():
            assert record[key] == world.material(event[key])
    assert kinds == set(EventKind) - {EventKind.CELL, EventKind.TOUCH_FIRE}


def test_many_worlds_step_as_each_would_alone(meadow: World) -> None:
    worlds = [copy.copy(meadow) for _ in range(12)]
    for x, world in enumerate(worlds):
        world.ignite((x, 0, 0))
    alone = copy.deepcopy(worlds)
    emberfield.step_all(worlds, 25)
    for world, twin in zip(worlds, alone, strict=True):
        twin.step(25)
        assert (world.hash(), world.events()) == (twin.hash(), twin.events())
    with pytest.raises(emberfield.InvalidError, match="twice"):
        emberfield.step_all([meadow, meadow])


def stepped(worlds: list[World]) -> int:
    emberfield.step_all(worlds, 10)
    return worlds[-1].hash()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_steps_without_its_parents_threads(meadow: World) -> None:
    worlds = [copy.copy(meadow) for _ in range(8)]
    expected = stepped(copy.deepcopy(worlds))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(stepped, [worlds]).get(60) == expected


@pytest.mark.parametrize("together", [False, True])
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_call(
    meadow: World, together: bool
) -> None:
    def interrupt_once_stepping() -> None:
        while True:
            try:
                meadow.is_at_rest()
            except RuntimeError:
                return signal.raise_signal(signal.SIGINT)

    # A job started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_stepping, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        emberfield.step_all([meadow], FOR_EVER) if together else meadow.step(FOR_EVER)
    assert 0 < meadow.tick < FOR_EVER
    meadow.step()


def test_a_fire_is_stepped_until_it_is_at_rest(meadow: World) -> None:
    assert not meadow.step_until_rest(5) and meadow.tick == 5
    assert meadow.step_until_rest() and "grass" not in meadow.query("census")["materials"]


def test_hooks_decide(meadow: World) -> None:
    meadow.set_hooks(enter=lambda enter: enter["name"] != "boss", strike=lambda _: 77)
    for name in ("boss", "minion"):
        meadow.spawn("oil", (1, 2, 1), name=name, states=["burning"])
    assert meadow.query("explain", subject="boss")["reason"] == "cancelled_by_hook"
    assert meadow.query("explain", subject="minion")["reason"] == "burning"
    meadow.apply("lightning", at=(20, 0, 20))
    meadow.step()
    assert [event["heat"] for event in meadow.events() if event["kind"] == "lightning"] == [77]
    meadow.set_hooks(strike=lambda _: None)
    assert meadow.apply("lightning", at=(20, 0, 20)) == 0


def test_a_hooks_exception_ends_the_call_after_its_tick(meadow: World) -> None:
    meadow.set_hooks(strike=lambda _: 1 / 0)
    meadow.schedule(3, "lightning", at=(20, 0, 20))
    with pytest.raises(ZeroDivisionError):
        meadow.step(10)
    assert meadow.tick == 4
    meadow.set_hooks(strike=lambda _: meadow.tick)
    with pytest.raises(RuntimeError, match="borrowed"):
        meadow.apply("lightning", at=(20, 0, 20))


def test_a_world_that_its_hook_refers_to_is_collected() -> None:
    def abandoned() -> weakref.ref[World]:
        world = World((1, 1, 1))
        world.set_hooks(enter=lambda _: world is not None)
        return weakref.ref(world)

    world = abandoned()
    gc.collect()
    assert world() is None
