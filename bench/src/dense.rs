//! Worlds in which every cell is busy. Each job checks that every cell was swept.

use emberfield::World;

use crate::{Job, Workload, run, scene, stepping};

/// Conduction comes round once in this many ticks for all but the slowest materials.
const TICKS: u32 = 8;
const FLAT: u64 = 612 * 384 * TICKS as u64;

const fn cube(edge: u64) -> u64 {
    edge.pow(3) * TICKS as u64
}

pub const WORKLOADS: &[Workload] = &[
    Workload { name: "dense-heat/128", items: cube(128), prepare: || heat("128,128,128", 1) },
    Workload { name: "dense-heat/512", items: cube(512), prepare: || heat("512,512,512", 1) },
    Workload { name: "dense-heat/512/2-threads", items: cube(512), prepare: || heat("512,512,512", 2) },
    Workload { name: "dense-heat/512/16-threads", items: cube(512), prepare: || heat("512,512,512", 16) },
    Workload { name: "dense-heat/flat", items: FLAT, prepare: || heat("612,1,384", 1) },
    Workload { name: "dense-fire/256", items: cube(256), prepare: || dense(fire("256,256,256", 1)) },
    Workload { name: "dense-fire/256/2-threads", items: cube(256), prepare: || dense(fire("256,256,256", 2)) },
    Workload { name: "dense-fire/256/users-rule", items: cube(256), prepare: with_users_rule },
    Workload { name: "dense-fire/flat", items: FLAT, prepare: || dense(fire("612,1,384", 1)) },
];

fn heat(size: &str, threads: usize) -> Job {
    dense(scene("dense-heat", threads, &[&format!("size={size}")]))
}

fn fire(size: &str, threads: usize) -> World {
    scene("dense-fire", threads, &[&format!("size={size}")])
}

fn with_users_rule() -> Job {
    let mut world = fire("256,256,256", 1);
    let mut copy = serde_json::to_value(&world.rules().rules[0]).expect("a rule is a document");
    let original = std::mem::replace(&mut copy["id"], "copy".into());
    let document = serde_json::json!({ "settings": { "disabled_rules": [original] }, "rule": copy });
    world.define(&document.to_string()).expect("the copy is valid");
    dense(world)
}

fn dense(mut world: World) -> Job {
    run(&mut world, 6);
    let cells = world.bounds().expect("the scene has a size").volume();
    stepping(world, TICKS, 10, move |world| assert!(world.swept_cells() >= cells, "part of a dense scene slept"))
}
