//! Heat follows `dT/dt = (sum of min(k, k_n) * (T_n - T) - cooling * T) / inertia`, wherever the chunks lie.

use emberfield::{CellBox, CellPos, Rules, World};
use serde_json::json;

use crate::stage::*;

/// Materials that only conduct: `sample` has the numbers of `like`.
fn samples(like: &str) -> String {
    format!(
        r#"settings = {{ builtin_rules = false, altitude_cooling = 0, fire = false, ice = false }}
        material = [
            {{ id = "sample", extends = "{like}", cooling = 0 }},
            {{ id = "quick", conductivity = 1.66, cooling = 0 }},
            {{ id = "slow", conductivity = 0.07, cooling = 0 }},
            {{ id = "heavy", conductivity = 1.66, cooling = 0, inertia = 50 }},
            {{ id = "middling", conductivity = 0.4, cooling = 0, inertia = 3 }},
        ]"#
    )
}

fn heat(world: &mut World, from: CellPos, to: CellPos, degrees: f64) {
    world.command(json!({ "do": "fill", "from": from, "to": to, "heat": degrees }));
}

fn mixed(size: [u32; 3], materials: &[&str]) -> World {
    let mut world = air(size, &samples("stone"));
    let mix: serde_json::Map<_, _> = materials.iter().map(|&name| (name.to_owned(), 1.into())).collect();
    world.command(json!({ "do": "fill", "from": [0, 0, 0], "to": world.bounds().unwrap().to, "mix": mix }));
    world
}

/// The sum of inertia times the offset from ambient.
fn total_heat(world: &World) -> f64 {
    let inertia = |cell| world.rules().material_by_id(world.material_at(cell)).unwrap().inertia;
    world.bounds().unwrap().cells().map(|cell| inertia(cell) * (world.cell(cell).heat - 18.0)).sum()
}

/// By the midpoint rule.
fn erf(x: f64) -> f64 {
    let slices = (0..1000).map(|slice| (-(x * (f64::from(slice) + 0.5) / 1000.0).powi(2)).exp());
    slices.sum::<f64>() * x / 1000.0 * 2.0 / std::f64::consts::PI.sqrt()
}

#[test]
fn a_step_in_a_slab_of_any_solid_follows_the_erf_solution() {
    let rules = Rules::elements();
    for (_, material) in rules.materials().filter(|(_, material)| !material.liquid && material.conductivity > 0.02) {
        let mut world = solid("sample", [64, 1, 1], &samples(&material.id));
        heat(&mut world, [0, 0, 0], [31, 0, 0], 1018.0);
        let diffusivity = material.conductivity / material.inertia;
        for spread in [4.0, 16.0] {
            world.run((spread / diffusivity * SECOND as f64) as u64 - world.tick());
            let width = 2.0 * (diffusivity * world.tick() as f64 / SECOND as f64).sqrt();
            let exact = |x: i32| 518.0 - 500.0 * erf((f64::from(x) - 31.5) / width);
            let worst = (0..64).map(|x| (world.cell([x, 0, 0]).heat - exact(x)).abs()).fold(0.0, f64::max);
            println!("erf error of {} at {spread}: {:.3}%", material.id, worst / 10.0);
            assert!(worst <= 10.0, "{} is {worst} degrees out", material.id);
        }
    }
}

#[test]
fn heat_is_conserved_exactly_without_cooling_or_inertia() {
    let mut world = mixed([36, 34, 4], &["quick", "slow"]);
    world.command(json!({ "do": "fill", "from": [0, 0, 0], "to": [35, 33, 3], "heat": [-200, 3000] }));
    let (total, hash) = (total_heat(&world), world.hash());
    world.run(300);
    assert_ne!(world.hash(), hash);
    assert_eq!(total_heat(&world), total);
}

#[test]
fn a_step_through_mixed_inertias_keeps_its_heat_within_a_hundredth() {
    let mut world = mixed([64, 1, 8], &["quick", "slow", "heavy", "middling", "sample"]);
    heat(&mut world, [0, 0, 0], [31, 0, 7], 1018.0);
    let total = total_heat(&world);
    for _ in 0..10 {
        world.run(1000);
        assert_near(total_heat(&world) / total, 1.0, 0.01);
    }
    println!("drift through mixed inertias: {:.4}%", (total_heat(&world) / total - 1.0) * 100.0);
    assert!(world.cell([34, 0, 4]).heat > 100.0);
}

#[test]
fn no_cell_leaves_the_starting_range() {
    let shapes: [fn(CellPos) -> bool; 3] =
        [|[x, ..]| x < 4, |cell| cell == [4, 2, 4], |[x, y, z]| (x + y + z) % 2 == 0];
    for (is_hot, materials) in
        shapes.into_iter().flat_map(|shape| [(shape, &["quick"][..]), (shape, &["quick", "heavy"])])
    {
        let mut world = mixed([8, 4, 8], materials);
        let cells = world.bounds().unwrap();
        cells.cells().for_each(|cell| heat(&mut world, cell, cell, if is_hot(cell) { 3000.0 } else { -273.0 }));
        let escaped = |world: &World| cells.cells().any(|cell| !(-273.0..=3000.0).contains(&world.cell(cell).heat));
        assert_eq!(world.until(300, escaped), None);
    }
}

#[test]
fn a_lone_cell_cools_exponentially_at_any_tick_rate_and_returns_exactly_to_ambient() {
    for rate in [5, 20, 120] {
        let mut world = solid("stone", [1, 1, 1], &format!("settings.tick_rate = {rate}"));
        heat(&mut world, [0; 3], [0; 3], 1018.0);
        world.run(10 * rate);
        let stone = world.rules().material("stone").unwrap();
        assert_near(world.cell([0; 3]).heat, 18.0 + 1000.0 * (-10.0 * stone.cooling / stone.inertia).exp(), 8.0);
        world.until(300 * rate, World::is_at_rest).unwrap();
        assert_eq!(world.cell([0; 3]).heat, 18.0);
    }
}

#[test]
fn heat_saturates_and_never_wraps() {
    let mut world = solid("stone", [1, 1, 1], "");
    for (added, range) in [(1e6, 3000.0..=4000.0), (-1e6, -273.2..=-273.0)] {
        for _ in 0..3 {
            world.command(json!({ "do": "apply", "at": [0, 0, 0], "add": { "heat": added } }));
        }
        assert!(range.contains(&world.cell([0; 3]).heat), "{:?}", world.cell([0; 3]));
    }
}

/// Runs a jumble of everything with each cell put where `moved` says, and reads it back the same way.
fn jumble(moved: impl Fn(CellPos) -> CellPos) -> Vec<(String, [i16; 8])> {
    let names =
        ["wood", "grass", "air", "metal", "leaves", "water", "stone", "air", "battery", "ice", "oil", "poison", "air"];
    let (mut world, cells) = (void("settings.altitude_cooling = 0"), CellBox::new([0; 3], [8, 5, 6]));
    for (number, cell) in cells.cells().enumerate() {
        let name = names[number * number / 7 % names.len()];
        let would_soak_the_fuel = cell[0] > 1 && ["water", "ice"].contains(&name);
        world.place(
            moved(cell),
            if number == 99 {
                "lava"
            } else if would_soak_the_fuel {
                "grass"
            } else {
                name
            },
        );
    }
    cells.cells().step_by(5).for_each(|cell| _ = world.ignite(moved(cell)).unwrap());
    world.run(6 * SECOND);
    assert!(world.cells_of("ash") > 0);
    cells.cells().map(|cell| (world.made_of(moved(cell)).to_owned(), world.raw_cell(moved(cell)))).collect()
}

#[test]
fn shifting_a_scene_shifts_the_result() {
    let expected = jumble(|cell| cell);
    for by in 1..=33 {
        assert!(jumble(|[x, y, z]| [x + by, y + by, z - by]) == expected, "shifted by {by}");
    }
}

#[test]
fn mirroring_or_turning_a_scene_does_that_to_the_result() {
    let expected = jumble(|cell| cell);
    let moves: [fn(CellPos) -> CellPos; 6] = [
        |[x, y, z]| [3 - x, y, z],
        |[x, y, z]| [x, 2 - y, z],
        |[x, y, z]| [x, y, 18 - z],
        |[x, y, z]| [z, y, -x],
        |[x, y, z]| [-y, x, z],
        |[x, y, z]| [y + 30, z + 30, x + 30],
    ];
    for (number, moved) in moves.into_iter().enumerate() {
        assert!(jumble(moved) == expected, "move {number}");
    }
}
