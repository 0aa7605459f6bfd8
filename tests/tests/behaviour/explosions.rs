//! Explosives are lit, fall and go off within budgets; blasts break cells by rays and hurt the bodies that see them.

use std::collections::BTreeSet;

use emberfield::State::{Burning, Electrified};
use emberfield::{CellBox, CellPos, EventKind, Reply, Threads, World};
use serde_json::json;

use crate::stage::*;

fn explode(world: &mut World, at: CellPos, power: f64) {
    world.command(json!({ "do": "explode", "at": at, "power": power }));
}

fn light(world: &mut World, at: CellPos, fuse: Option<u32>) -> bool {
    world.command(json!({ "do": "light", "at": at, "fuse": fuse })) == Reply::Lit(true)
}

/// The damage and the impulse of each body that the last commands hurt.
fn hurt(world: &mut World) -> Vec<(f64, [f64; 3])> {
    let hurt =
        |event| if let EventKind::Blast { damage, impulse, .. } = event { Some((damage, impulse)) } else { None };
    world.run(1).into_iter().filter_map(hurt).collect()
}

/// Sets off 16 x 16 x 16 blocks of tnt in stone, checking the books on every tick.
fn chain(threads: usize, document: &str) -> World {
    let mut world = solid("stone", [28; 3], document);
    world.set_threads(Threads::Count(threads)).unwrap();
    world.lay([6; 3], [21; 3], "tnt");
    assert!(light(&mut world, [13; 3], Some(1)));
    let (budgets, mut lit, mut before) = (world.rules().explosions.clone(), BTreeSet::new(), world.blast_counters());
    let ended = world.until(5000, |world| {
        let now = world.blast_counters();
        assert_eq!(now.exploded + now.primed + world.cells_of("tnt"), 4096);
        assert!(now.primed <= budgets.primed_explosives.into());
        assert!(now.exploded - before.exploded <= budgets.explosions_per_tick.into());
        assert!(
            now.blocks_broken + now.lit - before.blocks_broken - before.lit <= budgets.explosion_blocks_per_tick.into()
        );
        for event in world.events() {
            assert!(!matches!(event.kind, EventKind::Lit { at, .. } if !lit.insert(at)), "lit twice: {event:?}");
        }
        before = now;
        world.is_at_rest()
    });
    println!("the chain ended after {ended:?} ticks: {before:?}");
    assert!(ended.is_some() && before.exploded == lit.len() as u64 && before.exploded > 512);
    world
}

#[test]
fn a_chain_keeps_its_books_and_budgets_and_leaves_one_crater_on_any_thread_count() {
    assert_eq!(chain(1, "").hash(), chain(3, "").hash());
}

#[test]
fn with_a_table_as_large_as_the_chain_every_block_explodes_once() {
    assert_eq!(chain(2, "explosions.primed_explosives = 4096").blast_counters().exploded, 4096);
}

#[test]
fn light_says_false_and_leaves_the_block_when_it_cannot() {
    let mut world = solid("tnt", [3, 1, 1], "explosions.primed_explosives = 1");
    world.place([2, 0, 0], "stone");
    assert_eq!([0, 2, 9].map(|x| world.is_explosive([x, 0, 0])), [true, false, false]);
    assert_eq!([2, 9, 0, 1].map(|x| light(&mut world, [x, 0, 0], None)), [false, false, true, false]);
    assert_eq!([0, 1, 2].map(|x| world.made_of([x, 0, 0])), ["air", "tnt", "stone"]);
}

#[test]
fn a_lit_block_falls_lands_counts_down_and_goes_off() {
    for (given, fuse) in [(None, 80), (Some(50), 50)] {
        let mut world = air([3, 12, 3], "");
        world.lay([0; 3], [2, 0, 2], "stone");
        world.place([1, 9, 1], "tnt");
        light(&mut world, [1, 9, 1], given);
        assert_eq!(world.run(SECOND), [EventKind::Lit { at: [1, 9, 1], material: "tnt".into(), fuse }]);
        let primed = world.primed().next().unwrap();
        assert_near(primed.position[1], 9.5 - 9.81 / 2.0, 0.3);
        assert_eq!((primed.fuse, world.run(u64::from(fuse) - SECOND - 1)), (fuse - 20, vec![]));
        assert_eq!(world.run(1), [EventKind::Explosion { position: [1.5; 3], power: 4.0, sound: "explosion".into() }]);
    }
}

#[test]
fn fire_and_charge_light_an_explosive() {
    for beside in ["lava", "battery"] {
        let mut world = solid("tnt", [2, 1, 1], "");
        world.place([1, 0, 0], beside);
        assert!(world.until(3 * SECOND, |world| world.primed().count() == 1).is_some(), "{beside}");
    }
}

#[test]
fn a_blast_lights_explosives_with_fuses_from_the_chain_range() {
    let mut world = solid("tnt", [9; 3], "");
    explode(&mut world, [4; 3], 4.0);
    let fuse = |event| if let EventKind::Lit { fuse, .. } = event { Some(fuse) } else { None };
    assert_eq!(world.run(1).into_iter().filter_map(fuse).collect::<BTreeSet<_>>(), (10..=30).collect());
}

#[test]
fn a_blast_throws_a_lit_block() {
    let mut world = air([30, 4, 1], "");
    world.place([5, 0, 0], "tnt");
    light(&mut world, [5, 0, 0], None);
    explode(&mut world, [3, 0, 0], 4.0);
    world.run(SECOND);
    assert!(world.primed().next().unwrap().position[0] > 6.5);
}

#[test]
fn blasts_over_the_budget_wait_at_fuse_0_in_table_order() {
    let mut world = air([100, 1, 1], "explosions.explosions_per_tick = 2");
    for x in [80, 0, 40, 20, 60] {
        world.place([x, 0, 0], "tnt");
        light(&mut world, [x, 0, 0], Some(1));
    }
    for waiting in [&[40.5, 20.5, 60.5][..], &[60.5], &[]] {
        world.step();
        assert!(world.primed().map(|primed| (primed.position[0], primed.fuse)).eq(waiting.iter().map(|&x| (x, 0))));
    }
}

#[test]
fn a_blast_breaks_its_nearest_cells_first_through_a_queue_that_holds_each_once() {
    let mut world = solid("dirt", [11; 3], "explosions = { explosion_blocks = 27, explosion_blocks_per_tick = 7 }");
    (0..2).for_each(|_| explode(&mut world, [5; 3], 4.0));
    assert_eq!(world.blast_counters().waiting_cells, 27);
    world.step();
    assert_eq!((world.cells_of("air"), world.blast_counters().waiting_cells, world.made_of([5, 6, 5])), (7, 20, "air"));
    world.settle(1);
    assert_eq!(world.blast_counters().blocks_broken, 27);
    assert!(CellBox::around([5; 3], 1).cells().all(|cell| world.made_of(cell) == "air"));
}

#[test]
fn a_crater_is_as_deep_as_the_rays_force_allows() {
    for (material, resistance) in [("dirt", 0.5), ("wood", 3.0), ("stone", 6.0), ("water", 100.0)] {
        let mut world =
            solid(material, [31; 3], "explosions = { explosion_blocks = 99999, explosion_blocks_per_tick = 99999 }");
        explode(&mut world, [15; 3], 12.0);
        world.step();
        // The last step that a ray has force for is this many cells out.
        let depth = |share: f64| ((12.0 * share + 0.225) / (0.225 + (resistance + 0.3) * 0.3) - 1.0_f64).floor() * 0.3;
        for cell in world.bounds().unwrap().cells() {
            let distance = cell.iter().map(|&part| f64::from(part - 15).powi(2)).sum::<f64>().sqrt();
            let broken = world.made_of(cell) == "air";
            assert!(
                if broken { distance <= depth(1.3) + 0.87 } else { distance > depth(0.7) - 0.5 },
                "{material} {cell:?}"
            );
        }
        assert_eq!(world.cells_of("air") == 0, material == "water");
    }
}

#[test]
fn a_body_is_hurt_and_pushed_by_its_distance_and_only_by_1_behind_a_wall() {
    let mut world = air([24, 9, 9], "");
    world.lay([10, 0, 0], [10, 8, 8], "stone");
    let [open, ..] = [14.5, 8.5, 21.0].map(|x| world.ball("flesh", [x, 4.5, 4.5]));
    explode(&mut world, [12, 4, 4], 4.0);
    let impact = 1.0 - 2.0 / 8.0;
    let damage = (impact * impact + impact) * 7.0 * 4.0 + 1.0;
    assert_eq!(hurt(&mut world), [(damage, [impact, 0.0, 0.0]), (1.0, [0.0; 3])]);
    assert_eq!(world.body(open).unwrap().damage, [("blast", damage)].into());
}

#[test]
fn a_body_half_behind_cover_takes_half_the_impact() {
    let mut world = air([12, 8, 8], "");
    world.lay([5, 0, 0], [5, 3, 7], "stone");
    world.ball("flesh", [6.5, 4.0, 4.5]);
    let bomb = world.ball("stone", [2.5, 4.0, 4.5]);
    world.command(json!({ "do": "explode", "body": bomb }));
    assert_eq!(hurt(&mut world)[0].1, [0.5 * (1.0 - 4.0 / 8.0), 0.0, 0.0]);
}

#[test]
fn a_blast_at_the_edge_writes_nothing_outside_and_void_stops_its_rays() {
    let mut world = solid("dirt", [6; 3], "");
    world.unload([2, 0, 0], [2, 5, 5]).unwrap();
    explode(&mut world, [0; 3], 20.0);
    world.settle(1);
    assert_eq!((world.cells_of("air"), world.cells_of("dirt"), world.chunks().len()), (2 * 36, 3 * 36, 1));
}

#[test]
fn a_wire_cut_by_a_blast_goes_dead() {
    let mut world = solid("metal", [40, 1, 1], "");
    world.place([0; 3], "battery");
    world.settle(10);
    assert!(world.is([39, 0, 0], Electrified));
    explode(&mut world, [20, 0, 0], 4.0);
    world.settle(10);
    assert_eq!([10, 39].map(|x| world.is([x, 0, 0], Electrified)), [true, false]);
}

#[test]
fn a_protected_box_is_untouched_and_so_is_everything_without_block_damage() {
    for document in ["protect = { id = 'vault', from = [0, 0, 0], to = [4, 4, 4] }", "explosions.block_damage = false"]
    {
        let mut world = solid("grass", [5; 3], document);
        world.place([2, 3, 2], "tnt");
        let before = world.cell_hash();
        world.command(json!({ "do": "explode", "at": [2, 2, 2], "power": 8, "fire": true }));
        world.settle(1);
        assert_eq!((world.cell_hash(), world.blast_counters().exploded), (before, 1));
    }
}

#[test]
fn a_blast_with_fire_lights_what_is_round_its_crater() {
    for fire in [false, true] {
        let mut world = solid("wood", [13; 3], "");
        world.command(json!({ "do": "explode", "at": [6, 6, 6], "fire": fire }));
        world.step();
        assert!(world.cells_of("air") > 0 && !world.is([0; 3], Burning));
        assert_eq!(world.cells_in(Burning) > 5, fire);
    }
}

#[test]
fn witnesses_are_the_bodies_within_view_distance() {
    let mut world = void("");
    let [near, _] = [64.0, 64.1].map(|x| world.ball("flesh", [x, 0.0, 0.0]));
    assert_eq!(world.witnesses([0.0; 3]), Ok(vec![near]));
}
