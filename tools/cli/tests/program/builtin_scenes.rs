//! Each built-in scene shows what its description says, at its own size and at others.

use emberfield_scene::Scene;
use serde_json::json;

use crate::{Desk, count, first};

#[test]
fn every_element_acts_in_the_yard_on_bodies_and_on_cells() {
    for (scene, kind) in [("yard", "bodies"), ("yard-cells", "probes")] {
        let things = &Desk::new().json(&format!("run {scene}"))[kind];
        let neighbours = ["crate", "rag", "oil barrel"].into_iter().flat_map(|name| [(name, "burning"), (name, "hot")]);
        for (name, state) in neighbours.chain([("bucket", "wet"), ("chain", "electrified"), ("rat", "poisoned")]) {
            assert!(first(&things[name], state) > Some(0), "{scene}: {name} should become {state}");
        }
        assert_eq!(first(&things["ice"], "frozen"), Some(0));
        assert_eq!(things["ice"]["material"], "water", "{scene}");
    }
}

#[test]
fn the_dungeon_keeps_its_walls_and_its_boss_and_shocks_a_swimmer() {
    let desk = Desk::new();
    let (start, end) = (desk.json("run dungeon --ticks 0"), desk.json("run dungeon --ticks 1200"));
    assert_eq!(end["materials"]["wood"], start["materials"]["wood"]);
    assert_eq!(end["states"]["burning"], end["materials"]["torch"]);
    assert_eq!(first(&end["bodies"]["boss"], "burning"), None);
    assert!(first(&end["probes"]["far side of the moat"], "electrified").is_some());
    assert!(end["bodies"]["swimmer"]["damage"]["electrified"].as_f64() > Some(0.0));

    let without_the_hook = desk.json("run dungeon --set hook=[]");
    assert!(first(&without_the_hook["bodies"]["boss"], "burning").is_some());
}

#[test]
fn the_circuit_goes_dead_when_cut_and_fires_its_charge_when_mended() {
    let desk = Desk::new();
    let cut = &desk.json("run circuit --ticks 400")["probes"];
    assert!(first(&cut["far wire"], "electrified").is_some());
    assert_eq!((&cut["far wire"]["states"], &cut["near wire"]["states"]), (&json!([]), &json!(["electrified"])));
    assert_eq!(first(&cut["wood on the wire"], "electrified"), None);
    assert!(count(&desk.json("run circuit")["explosions"], "exploded") > 0);
}

#[test]
fn the_demolition_sets_off_every_block() {
    let desk = Desk::new();
    let blocks = count(&desk.json("run demolition --ticks 0 --set command=[]")["materials"], "tnt");
    assert_eq!(count(&desk.json("run demolition")["explosions"], "exploded"), blocks);
}

#[test]
fn fire_on_the_windy_plain_runs_downwind_first() {
    let probes = &Desk::new().json("run windy-plain")["probes"];
    assert!(first(&probes["downwind"], "burning").unwrap() < first(&probes["upwind"], "burning").unwrap_or(u64::MAX));
}

#[test]
fn the_eruption_fills_its_crater_and_starts_fires() {
    let desk = Desk::new();
    let (start, end) = (desk.json("run eruption --ticks 0"), desk.json("run eruption --ticks 200"));
    assert!(count(&end["materials"], "lava") > count(&start["materials"], "lava"));
    assert!(count(&end["states"], "burning") > 0);
}

#[test]
fn a_forest_with_no_fires_comes_to_rest_unburnt() {
    let end = Desk::new().json("run forest --set terrain.fires=0 --set terrain.trees=0 --set size=200,40,150");
    assert_eq!(
        [count(&end["materials"], "ash"), count(&end["materials"], "leaves"), count(&end, "awake_chunks")],
        [0; 3]
    );
    assert!(count(&end["materials"], "water") > 0);
}

#[test]
fn the_dense_scenes_sweep_every_cell_on_every_tick() {
    for scene in ["dense-heat", "dense-fire"] {
        let bench =
            Desk::new().json(&format!("bench {scene} --set size=64,32,32 --threads 1,2 --warmup 0 --ticks 100"));
        assert_eq!(bench["runs"][0]["swept_cells"], 64 * 32 * 32 * 100);
        assert_eq!(bench["runs"][0]["hash"], bench["runs"][1]["hash"]);
    }
    let end = Desk::new().json("run dense-fire --set size=32,32,32");
    for state in ["burning", "wet", "electrified"] {
        assert!(count(&end["states"], state) > 32 * 32 * 32 / 20, "too few cells are {state} at the end");
    }
}

#[test]
fn bench_counts_no_sleeping_cell_and_rejects_a_dense_scene_that_sleeps() {
    let (out, _) = Desk::new().expect(1, "bench dense-heat --set size=32,32,32 --set fill=[] --threads 1 --json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&out).unwrap()["runs"][0]["swept_cells"], 0);
}

#[test]
fn every_scene_builds_at_another_size_and_from_its_printed_file() {
    let desk = Desk::new();
    for name in Scene::BUILTIN.iter().map(|scene| scene.name) {
        desk.write("copy.toml", desk.expect(0, &format!("scenes {name}")).0);
        let [own, copy] =
            [name, "copy.toml"].map(|world| desk.json(&format!("run {world} --ticks 2 --set size=45,19,33")));
        assert_eq!((&own["size"], &own["hash"]), (&json!([45, 19, 33]), &copy["hash"]));
    }
}

#[test]
fn verify_finds_one_answer_for_the_yard() {
    let (out, _) = Desk::new().expect(0, "verify yard --ticks 30");
    assert!(
        ["64 threads", "baseline", "sleeping off", "saved and loaded"].iter().all(|way| out.contains(way)),
        "{out}"
    );
}
