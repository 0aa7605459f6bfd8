//! What is done to many cells at once is what doing it to each in turn would give.

use emberfield::spec::{Chance, Purpose};
use emberfield::{CellBox, MaterialId, State, States, Threads, World};
use serde_json::json;

use crate::stage::*;

const CELLS: CellBox = CellBox { from: [-37, 20, -5], to: [40, 37, 35] };

/// Parts of eighteen chunks with a hole in them, some of it burning, wet and charged.
fn ruin() -> World {
    let mut world = void(r#"climate = { id = "frost", from = [0, 0, 0], to = [20, 99, 20], temperature = -30 }"#);
    let mix = json!({ "wood": 2, "water": 1, "metal": 1, "ice": 1, "air": 4 });
    world.command(json!({ "do": "fill", "from": CELLS.from, "to": CELLS.to, "mix": mix }));
    world.command(json!({ "do": "fill", "from": [-9, 30, 3], "to": [5, 34, 20], "heat": [20, 600], "charge": [0, 1] }));
    world.unload([-32, 0, 0], [-10, 31, 31]).unwrap();
    world.run(2);
    world
}

#[test]
fn scattered_edits_give_the_world_that_single_ones_do() {
    for keep_state in [false, true] {
        let [mut together, mut singly] = [ruin(), ruin()];
        let known = ["wood", "water", "lava", "ice"].map(|name| together.material(name).unwrap());
        let edit = |number| {
            let draw = |part, bound| Chance::new(number, part, Purpose::Mix).below(bound);
            // Close enough for some cells to be set twice, and reaching into chunks that do not exist yet.
            let cell = [draw(0, 90) as i32 - 70, draw(1, 4) as i32 + 30, draw(2, 40) as i32];
            (cell, known.get(draw(3, 5) as usize).copied().unwrap_or(MaterialId::VOID))
        };
        let edits: Vec<_> = (0..5000).map(edit).collect();
        together.set_threads(Threads::Count(3)).unwrap();
        together.set_cells(&edits, keep_state).unwrap();
        edits.chunks(1).for_each(|edit| singly.set_cells(edit, keep_state).unwrap());
        for _ in 0..3 {
            assert_eq!((together.hash(), together.changed_chunks()), (singly.hash(), singly.changed_chunks()));
            together.step();
            singly.step();
        }
    }
}

#[test]
fn a_box_starts_as_its_cells_would_one_by_one() {
    let cells = CellBox::new([-3, 28, 10], [33, 33, 33]);
    for (material, keep_state) in
        ["water", "ice", "lava", "battery"].into_iter().flat_map(|name| [(name, false), (name, true)])
    {
        let [mut filled, mut singly] = [ruin(), ruin()];
        filled.command(
            json!({ "do": "fill", "from": cells.from, "to": cells.to, "material": material, "keep_state": keep_state }),
        );
        let id = singly.material(material).unwrap();
        singly.set_cells(&cells.cells().map(|cell| (cell, id)).collect::<Vec<_>>(), keep_state).unwrap();
        assert_eq!(filled.hash(), singly.hash(), "{material}");
    }
}

#[test]
fn a_keyframe_has_each_loaded_cell_of_its_box_in_order() {
    let (world, cells) = (ruin(), CellBox::new([-33, 25, -9], [35, 39, 33]));
    let loaded = cells.cells().map(|at| (at, world.cell(at))).filter(|(_, cell)| cell.material != MaterialId::VOID);
    let mut expected: Vec<_> = loaded.map(|(at, cell)| (at, cell.material, cell.states & States::VISIBLE)).collect();
    expected.sort_by_key(|&(at, ..)| emberfield::ChunkPos::of(at));
    let keyframe = emberfield::Delta::from_bytes(&world.keyframe(cells.from, cells.to).to_bytes()).unwrap();
    assert!(keyframe.changes().map(|change| (change.at, change.material, change.states)).eq(expected));
}

#[test]
fn a_count_finds_every_cell_in_a_state_before_and_after_the_next_tick() {
    let mut world = ruin();
    // These go where nothing was going on.
    world.lay([100, 0, 0], [103, 15, 3], "stone");
    world.step();
    for (cell, material) in [([101, 1, 1], "torch"), ([101, 7, 1], "battery"), ([101, 13, 1], "poison")] {
        world.place(cell, material);
    }
    for _ in 0..2 {
        for state in [State::Burning, State::Electrified, State::Poisoned, State::Wet] {
            let expected = CELLS
                .union(CellBox::new([100, 0, 0], [103, 15, 3]))
                .cells()
                .filter(|&cell| world.is(cell, state))
                .count() as u64;
            assert!(expected > 0 && world.cells_in(state) == expected, "{state:?}");
        }
        world.step();
    }
}

#[test]
fn a_keyframe_cut_to_a_box_or_put_together_from_two_is_that_of_the_box() {
    let (world, from, to) = (ruin(), [-33, 25, -3], [35, 36, 33]);
    let (whole, wanted) = (world.keyframe(CELLS.from, CELLS.to), world.keyframe(from, to));
    assert_eq!(whole.within(from, to), wanted);
    let mut joined = world.keyframe([7, from[1], from[2]], to);
    joined.merge(&world.keyframe(from, [9, to[1], to[2]]));
    assert_eq!(joined, wanted);
}

#[test]
fn the_states_of_a_box_are_those_of_its_cells_between_any_two_commands() {
    let (mut world, mut states) = (ruin(), vec![States::NONE; CELLS.volume() as usize]);
    for command in [
        json!({ "do": "douse", "at": [0, 32, 10], "range": 3 }),
        json!({ "do": "set", "temperature": 45 }),
        json!({ "do": "weather", "preset": "rain" }),
        json!({ "do": "fill", "from": [-20, 64, 0], "to": [20, 64, 20], "material": "stone" }),
    ] {
        world.command(command.clone());
        for ticks in [0, 15] {
            world.run(ticks);
            world.read_states(CELLS.from, CELLS.to, &mut states).unwrap();
            assert!(
                CELLS.cells().map(|at| world.cell(at).states).eq(states.iter().copied()),
                "{ticks} after {command}"
            );
        }
    }
}
