"""Arrays are indexed [y, z, x], come in any layout, and are never altered by a cast."""

import numpy as np
import pytest

import emberfield
from emberfield import State, World


@pytest.mark.parametrize("dtype", ["u2", ">u2", "i8", "f4"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_box_is_read_back_whatever_its_layout(dtype: str, order: str) -> None:
    world = World((40, 8, 8))
    cells = np.random.default_rng(1).integers(0, 9, (3, 4, 35)).astype(dtype, order)
    world.write_materials(cells, at=(2, 1, 3))
    assert world.query("cell", at=(2 + 34, 1 + 2, 3 + 1))["material"] == cells[2, 1, 34]
    assert np.array_equal(world.read_materials(((2, 1, 3), (36, 3, 6))), cells)
    assert np.array_equal(world.read_materials()[1:4, 3:7, 2:37], cells)


def test_block_ids_go_through_a_lookup_and_scattered_cells_are_set() -> None:
    world = World((3, 1, 1))
    wood, water = world.material("wood"), world.material("water")
    world.write_materials([[[1, 0, 0]]], lookup=[emberfield.AIR, water])
    world.set_cells([(2, 0, 0)], wood)
    assert world.read_materials().tolist() == [[[water, emberfield.AIR, wood]]]
    assert world.read_states().tolist() == [[[State.WET, 0, 0]]]
    assert world.read_quantity("water").tolist() == [[[1, 0, 0]]]


@pytest.mark.parametrize("cells", [[[[65537]]], [[[-1]]], [[[1.5]]], [[[np.nan]]], [[1]], [[[]]]])
def test_ids_that_a_cast_would_alter_and_wrong_shapes_are_refused(cells: list) -> None:
    with pytest.raises(emberfield.InvalidError, match="`cells` must"):
        World((4, 4, 4)).write_materials(cells)


def test_out_is_filled_in_place_or_refused(meadow: World) -> None:
    batch = np.zeros((2, 4, 40, 40), np.uint8)
    meadow.read_states(out=batch[1])
    assert np.count_nonzero(batch[1, 0, 31:34, 31:34] & State.BURNING) == 9
    with pytest.raises(emberfield.InvalidError, match="C-contiguous"):
        meadow.read_states(out=np.asfortranarray(batch[0]))


def test_a_huge_box_is_refused_before_it_is_allocated(meadow: World) -> None:
    with pytest.raises(emberfield.LimitError):
        meadow.read_materials(((0, 0, 0), (10**6,) * 3))


def test_bodies_move_in_one_call_until_one_is_stale(meadow: World) -> None:
    ids = [meadow.spawn("oil", (1, 2, 1)) for _ in range(3)]
    places = np.arange(9, dtype=np.float32).reshape(3, 3)
    meadow.move_bodies(ids, places)
    meadow.ignite(body=meadow.bodies()[1])
    assert np.array_equal(meadow.body_positions(ids), places)
    assert (meadow.body_states(ids) & State.BURNING).tolist() == [0, 1, 0]
    with pytest.raises(emberfield.InvalidError):
        meadow.move_bodies(ids, places[:2])
    meadow.despawn(ids[2])
    with pytest.raises(emberfield.StaleBodyError):
        meadow.move_bodies(ids, places + 1)
    assert np.array_equal(meadow.body_positions(ids[:2]), places[:2])


def test_a_crowd_is_spawned_in_one_call(meadow: World) -> None:
    places = np.arange(9).reshape(3, 3)
    ids = meadow.spawn_all("oil", places, states="burning")
    assert np.array_equal(meadow.body_positions(ids), places)
    assert (meadow.body_states(ids) & State.BURNING).all()
    with pytest.raises(emberfield.InvalidError, match="several"):
        meadow.spawn_all("oil", places, name="twin")
    assert np.array_equal(meadow.bodies(), ids)


def test_state_bits_have_the_kernels_names() -> None:
    assert list(World((1, 1, 1)).query("census")["states"]) == [s.name.lower() for s in State]
