//! What passes between a body and cells, or other bodies, is what the formulas for weights and walls give, worked out
//! here one pair at a time.

use std::collections::HashMap;

use emberfield::spec::{Chance, Channel, FULL, Purpose};
use emberfield::{CellBox, CellPos, World};
use serde_json::json;

use crate::stage::*;

const SEEDS: u64 = 48;
/// Covers rounding in the distance.
const DOUBT: f64 = 1e-4;

/// A number below `bound` that depends on `seed` and `which`.
fn draw(seed: u64, which: u64, bound: u32) -> u32 {
    Chance::new(seed, which, Purpose::Mix).below(bound)
}

/// One rule from what is tagged `source`, which adds a step of poison for each 64th of weight.
struct Fumes {
    range: f64,
    falloff: bool,
}

impl Fumes {
    fn drawn(seed: u64) -> Self {
        Self { range: [0.0, 1.5, 2.0, 4.0][draw(seed, 0, 4) as usize], falloff: draw(seed, 1, 2) == 0 }
    }

    fn world(&self) -> World {
        let (from, add) = (json!({ "tag": "source" }), json!({ "poison": 64.0 * SECOND as f64 / f64::from(FULL) }));
        let rule = json!({ "id": "fumes", "from": from, "range": self.range, "falloff": self.falloff, "add": add });
        let settings = json!({ "builtin_rules": false, "cell_reach": 4 });
        void(
            &json!({ "settings": settings, "rule": rule, "material": { "id": "vent", "tags": ["source"] } })
                .to_string(),
        )
    }

    /// The least and the most weight, in 64ths, across a gap. `apart` is the gap between the nearest points.
    fn weight(&self, gap: f64, apart: f64) -> [i32; 2] {
        [DOUBT, -DOUBT].map(|doubt| {
            let (near, touching) = (self.range > 0.0 && gap + doubt <= self.range, apart + doubt <= 0.0);
            let faded = (1.0 - (gap + doubt).max(0.0) / self.range).max(if touching { 0.5 } else { 0.0 });
            let weight = if self.falloff && self.range > 0.0 { faded } else { f64::from(near || touching) };
            (weight * 64.0).round() as i32
        })
    }
}

/// A sphere near the corner of eight chunks, among scattered walls.
struct Cave {
    centre: [f64; 3],
    radius: f64,
    cells: CellBox,
    /// Whether some shortest path from the centre's cell reaches each cell.
    open: HashMap<CellPos, bool>,
}

impl Cave {
    fn new(seed: u64, world: &mut World, filling: &str) -> Self {
        let centre = [2, 3, 4].map(|which| f64::from(draw(seed, which, 36_000)) * 0.0007 - 12.0);
        let radius = [0.0, 0.5, 0.9, 2.3, 9.0][draw(seed, 5, 5) as usize];
        let cells = CellBox::around(centre.map(|part| part.floor() as i32), radius as u32 + 6);
        let mix = json!({ "stone": draw(seed, 6, 6), filling: 1, "leaves": 5 });
        world.command(json!({ "do": "fill", "from": cells.from, "to": cells.to, "mix": mix }));
        Self { centre, radius, cells, open: HashMap::new() }
    }

    fn is_open(&mut self, world: &World, cell: CellPos) -> bool {
        let home = self.centre.map(|part| part.floor() as i32);
        if let Some(&open) = self.open.get(&cell) {
            return open;
        }
        let open = cell == home
            || (0..3).filter(|&axis| cell[axis] != home[axis]).any(|axis| {
                let mut nearer = cell;
                nearer[axis] += (home[axis] - cell[axis]).signum();
                (nearer == home || world.made_of(nearer) != "stone") && self.is_open(world, nearer)
            });
        *self.open.entry(cell).or_insert(open)
    }

    fn weight(&mut self, world: &World, fumes: &Fumes, cell: CellPos) -> [i32; 2] {
        let offsets = [0, 1, 2].map(|axis| (f64::from(cell[axis]) + 0.5 - self.centre[axis]).abs());
        let gap = |inset: f64| length(offsets.map(|offset| (offset - inset).max(0.0))) - self.radius;
        let weight = fumes.weight(gap(0.0), gap(0.5));
        if self.is_open(world, cell) { weight } else { [0; 2] }
    }
}

fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

fn sum(weights: impl Iterator<Item = [i32; 2]>) -> [i32; 2] {
    weights.fold([0; 2], |[least, most], weight| [least + weight[0], most + weight[1]]).map(|sum| sum.min(FULL.into()))
}

#[track_caller]
fn assert_poison(share: f64, [least, most]: [i32; 2], what: impl std::fmt::Debug) {
    let steps = (share * f64::from(FULL)).round() as i32;
    assert!((least..=most).contains(&steps), "{what:?} has {steps}, not {least} to {most}");
}

#[test]
fn a_body_reaches_each_cell_by_its_distance_unless_walls_are_between() {
    let mut reached = 0;
    for seed in 0..SEEDS {
        let (fumes, mut world) = (Fumes::drawn(seed), Fumes::drawn(seed).world());
        let mut cave = Cave::new(seed, &mut world, "air");
        world.add(json!({ "material": "vent", "at": cave.centre, "radius": cave.radius }));
        world.step();
        for cell in cave.cells.cells() {
            assert_poison(world.cell(cell).poison, cave.weight(&world, &fumes, cell), (seed, cell));
            reached += u64::from(world.raw_cell(cell)[Channel::Poison as usize] > 0);
        }
    }
    assert!(reached > 100 * SEEDS);
}

#[test]
fn a_body_gets_the_sum_of_the_cells_that_reach_it() {
    let mut reached = 0;
    for seed in 0..SEEDS {
        let (fumes, mut world) = (Fumes::drawn(seed), Fumes::drawn(seed).world());
        let mut cave = Cave::new(seed, &mut world, "vent");
        let body = world.add(json!({ "material": "flesh", "at": cave.centre, "radius": cave.radius }));
        world.step();
        let vents = cave.cells.cells().filter(|&cell| world.made_of(cell) == "vent");
        let expected = sum(vents.map(|cell| cave.weight(&world, &fumes, cell)));
        assert_poison(world.body(body).unwrap().poison, expected, seed);
        reached += u64::from(expected[0] > 0);
    }
    assert!(reached > SEEDS / 2);
}

#[test]
fn each_body_in_a_crowd_hears_each_other_once() {
    for seed in 0..24 {
        // With one source the grid has few lists, so its buckets share them.
        let period = [600, 600, 600, 600, 20, 1][seed as usize % 6];
        let (fumes, mut world) = (Fumes::drawn(seed), Fumes::drawn(seed).world());
        let place =
            |body: u64| [0, 1, 2].map(|axis| f64::from(draw(seed, 10 + 3 * body + axis, 30_000)) * 0.0007 - 10.0);
        let (radius, is_source) = (|body| [0.2, 0.5, 1.4][body as usize % 3], |body| body % period == 0);
        let material = |body| if is_source(body) { "vent" } else { "flesh" };
        let add = |body| world.add(json!({ "material": material(body), "at": place(body), "radius": radius(body) }));
        let ids: Vec<_> = (0..600).map(add).collect();
        world.step();
        for (body, &id) in (0..).zip(&ids) {
            let gaps = (0..600).filter(|&other| other != body && is_source(other)).map(|other| {
                length([0, 1, 2].map(|axis| place(body)[axis] - place(other)[axis])) - radius(body) - radius(other)
            });
            assert_poison(world.body(id).unwrap().poison, sum(gaps.map(|gap| fumes.weight(gap, gap))), (seed, body));
        }
    }
}
