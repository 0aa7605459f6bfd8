"""However a world is put away and brought back, it has the same future."""

import pickle

import numpy as np

import emberfield
from emberfield import World


def future(world: World) -> int:
    world.step(30)
    return world.hash()


def test_pickles_snapshots_and_replays_have_the_same_future(meadow: World) -> None:
    pickled, snapshot = pickle.dumps(meadow), meadow.snapshot()
    meadow.start_recording(hash_every=5)
    end = future(meadow)
    other = World()
    assert other.replay(meadow.stop_recording()) is None and other.hash() == end
    assert future(pickle.loads(pickled)) == end
    meadow.restore(snapshot)
    assert meadow.tick == snapshot.tick == 0 and future(meadow) == end


def test_a_region_streams_into_a_world_with_no_bounds(meadow: World) -> None:
    box = (0, 0, 0), (39, 3, 39)
    heat, open_world = meadow.read_quantity("heat"), World()
    open_world.reload(meadow.unload(*box))
    assert np.array_equal(open_world.read_quantity("heat", box), heat)
    assert (meadow.read_materials() == emberfield.VOID).all()
    meadow.load(*box)
    assert (meadow.read_materials() == emberfield.AIR).all()


def test_a_mirror_follows_deltas_of_many_ticks(meadow: World) -> None:
    mirror = emberfield.Mirror()
    meadow.track_deltas()
    mirror.apply(meadow.keyframe())
    meadow.step(150)
    mirror.apply(meadow.delta())
    visible = meadow.read_states()[0] & 0b11_1111
    mirrored = np.array([[mirror.cell((x, 0, z)) for x in range(40)] for z in range(40)])
    assert np.count_nonzero(visible) > 9
    assert np.array_equal(mirrored, np.stack([meadow.read_materials()[0], visible], axis=-1))
