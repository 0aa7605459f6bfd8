//! A cell burns while it is flammable, fuelled, dry and hot enough. Fire spreads evenly, stops at walls, and ends.

use emberfield::State::Burning;
use emberfield::command::Target;
use emberfield::{CellBox, CellPos, ChunkPos, World};
use serde_json::json;

use crate::stage::*;

/// Lights one cell, and checks that no `material` is left, and no heat five minutes after the last flame.
fn burns_away(mut world: World, material: &str, lit: CellPos) {
    assert_eq!(world.ignite(lit), Ok(1));
    world.until(600 * SECOND, |world| world.tick() % SECOND == 0 && world.cells_in(Burning) == 0).unwrap();
    assert_eq!(world.cells_of(material), 0);
    world.settle(300);
    assert!(world.bounds().unwrap().cells().all(|cell| world.cell(cell).heat == world.ambient(cell)));
}

#[test]
fn one_lit_cell_burns_a_whole_grass_plain() {
    burns_away(plain(40, ""), "grass", [0, 1, 0]);
}

#[test]
fn one_lit_cell_burns_a_whole_wooden_block() {
    let mut world = air([14, 14, 14], "");
    world.lay([2; 3], [11; 3], "wood");
    burns_away(world, "wood", [6; 3]);
}

#[test]
fn one_lit_cell_burns_a_line_of_wood_one_cell_thick() {
    let mut world = air([40, 3, 3], "");
    world.lay([0, 1, 1], [39, 1, 1], "wood");
    burns_away(world, "wood", [0, 1, 1]);
}

#[test]
fn a_line_of_any_fuel_burns_at_any_tick_rate_and_cell_size() {
    for settings in ["tick_rate = 5", "tick_rate = 120", "cell_size = 0.1", "cell_size = 4"] {
        for material in ["wood", "grass", "leaves", "cloth", "oil"] {
            let mut world = air([8, 3, 3], &format!("settings.{settings}"));
            world.lay([0, 1, 1], [7, 1, 1], material);
            world.ignite([0, 1, 1]).unwrap();
            assert!(world.until(9000, |world| world.is([7, 1, 1], Burning)).is_some(), "{material}, {settings}");
        }
    }
}

#[test]
fn a_grass_fire_climbs_trees_and_burns_them_down() {
    let mut world = air([24, 10, 12], "");
    world.lay([0, 0, 0], [23, 0, 11], "grass");
    for x in [6, 17] {
        world.lay([x - 2, 5, 4], [x + 2, 7, 8], "leaves");
        world.lay([x, 1, 6], [x, 5, 6], "wood");
    }
    burns_away(world, "leaves", [0; 3]);
}

#[test]
fn a_fire_on_a_plain_is_round() {
    let mut world = plain(65, "");
    world.ignite([32, 1, 32]).unwrap();
    world.until(120 * SECOND, |world| world.is([60, 1, 32], Burning)).unwrap();
    let [axis, diagonal] = [[1, 0, 0], [1, 0, 1]].map(|step| burnt_run(&world, [32, 1, 32], step));
    println!("roundness: {:.3} after {} ticks", diagonal * 2.0_f64.sqrt() / axis, world.tick());
    assert_near(diagonal * 2.0_f64.sqrt() / axis, 1.0, 0.15);
}

#[test]
fn a_line_of_stone_stops_a_grass_fire_even_diagonally() {
    let sides: [fn(CellPos) -> i32; 2] = [|[x, ..]| x - 12, |[x, _, z]| x + z - 23];
    for (side, on_dirt) in sides.into_iter().flat_map(|side| [(side, true), (side, false)]) {
        let (mut world, y) = if on_dirt { (plain(24, ""), 1) } else { (solid("grass", [24, 1, 24], ""), 0) };
        let cells = CellBox::new([0, y, 0], [23, y, 23]);
        cells.cells().filter(|&cell| side(cell) == 0).for_each(|cell| world.place(cell, "stone"));
        world.ignite([0, y, 0]).unwrap();
        world.settle(400);
        for cell in cells.cells() {
            assert_eq!(world.made_of(cell), ["ash", "stone", "grass"][(side(cell).signum() + 1) as usize], "{cell:?}");
        }
    }
}

#[test]
fn a_cell_burns_from_its_ignition_point() {
    let mut world = solid("wood", [1, 1, 1], "");
    let ignition = world.rules().material("wood").unwrap().ignition;
    for (heat, water, burns) in [(ignition - 0.125, 0.0, false), (ignition, 0.29, true), (900.0, 0.3, false)] {
        world.command(json!({ "do": "fill", "from": [0, 0, 0], "to": [0, 0, 0], "heat": heat, "water": water }));
        assert_eq!(world.is([0; 3], Burning), burns);
    }
}

#[test]
fn fuel_is_seconds_of_burning_and_then_the_cell_turns_or_is_consumed() {
    for (material, into) in [("wood", "ash"), ("leaves", "air")] {
        let mut world = solid(material, [1, 1, 1], "");
        let fuel = world.rules().material(material).unwrap().fuel;
        world.ignite([0; 3]).unwrap();
        world.run(SECOND);
        assert_eq!(world.cell([0; 3]).fuel, fuel - 1.0);
        world.until(60 * SECOND, |world| world.made_of([0; 3]) == into).unwrap();
        assert_eq!(world.tick(), fuel as u64 * SECOND);
    }
}

#[test]
fn an_hour_of_fuel_fits_at_the_highest_tick_rate() {
    let world = solid("wood", [1, 1, 1], "settings.tick_rate = 120\nmaterial = { id = 'wood', fuel = 3600 }");
    assert_near(world.cell([0; 3]).fuel, 3600.0, 0.2);
}

#[test]
fn a_torch_burns_for_ever_lights_nothing_and_sleeps() {
    let mut world = solid("grass", [3, 3, 3], "");
    world.place([1; 3], "torch");
    world.settle(10);
    assert!(world.is([1; 3], Burning));
    assert_eq!((world.cells_of("grass"), world.cells_in(Burning)), (26, 1));
}

#[test]
fn extinguish_puts_out_a_cube_and_keeps_the_fuel_that_is_left() {
    let mut world = solid("wood", [3, 3, 3], "");
    let fuel = world.cell([0; 3]).fuel;
    assert_eq!(world.ignite(Target::around([1; 3], 1)), Ok(27));
    world.run(2 * SECOND);
    assert_eq!(world.extinguish(Target::around([1; 3], 1)), Ok(27));
    world.settle(10);
    assert_eq!((world.cell([0; 3]).fuel, world.cell([0; 3]).water), (fuel - 2.0, 0.0));
}

#[test]
fn new_cells_start_fresh_unless_they_keep_their_state() {
    for keep_state in [false, true] {
        let mut world = solid("wood", [1, 1, 1], "material = { id = 'open_door', extends = 'wood' }");
        world.ignite([0; 3]).unwrap();
        world.set_cells(&[([0; 3], world.material("open_door").unwrap())], keep_state).unwrap();
        assert_eq!(world.is([0; 3], Burning), keep_state);
    }
}

#[test]
fn only_chunks_whose_looks_change_are_listed() {
    let mut world = solid("stone", [96, 1, 1], "");
    world.place([40, 0, 0], "wood");
    world.step();
    world.command(json!({ "do": "apply", "at": [70, 0, 0], "add": { "heat": 500 } }));
    world.ignite([40, 0, 0]).unwrap();
    world.step();
    assert_eq!(world.changed_chunks(), [ChunkPos([1, 0, 0])]);
    world.step();
    assert_eq!(world.changed_chunks(), []);
}

#[test]
fn rock_with_ten_thousand_lava_pools_sleeps() {
    let mut world = solid("stone", [100, 16, 100], "");
    let lava = world.material("lava").unwrap();
    let pools = CellBox::new([0; 3], [49, 3, 49]).cells().map(|[x, y, z]| ([2 * x, 4 * y, 2 * z], lava));
    world.set_cells(&pools.collect::<Vec<_>>(), false).unwrap();
    world.settle(10);
    assert_eq!((world.cells_of("lava"), world.cell([0; 3]).heat), (10_000, 1100.0));
}

#[test]
fn a_protected_box_ringed_by_fire_and_lava_is_unchanged() {
    let mut world = solid("wood", [12, 3, 12], "protect = { id = 'shrine', from = [4, 0, 4], to = [7, 2, 7] }");
    world.lay([3, 1, 3], [8, 1, 8], "lava");
    world.lay([4, 1, 4], [7, 1, 7], "grass");
    world.place([4, 1, 4], "ice");
    world.place([7, 1, 7], "tnt");
    world.place([4, 1, 7], "water");
    let shrine = CellBox::new([4, 0, 4], [7, 2, 7]);
    let looks =
        |world: &World| shrine.cells().map(|cell| (world.material_at(cell), world.cell(cell).fuel)).collect::<Vec<_>>();
    let before = looks(&world);
    world.ignite(Target::around([5, 1, 5], 9)).unwrap();
    assert_eq!(world.until(40 * SECOND, |world| world.count_in_state(Burning, shrine) > 0), None);
    world.command(json!({ "do": "freeze", "at": [4, 1, 7] }));
    world.run(SECOND);
    assert!(world.cells_of("ash") > 200);
    assert_eq!(looks(&world), before);
}
