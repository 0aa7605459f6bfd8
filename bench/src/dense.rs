//! Worlds in which every cell is busy. Each job checks that every cell was swept.

use emberfield::{SimdLevel, World};
use serde_json::json;

use crate::{Job, Workload, apply, run, scene, stepping, time};

/// Conduction comes round once in this many ticks for all but the slowest materials.
const TICKS: u32 = 8;
const FLAT: u64 = 612 * 384 * TICKS as u64;

const fn cube(edge: u64) -> u64 {
    edge.pow(3) * TICKS as u64
}

pub const WORKLOADS: &[Workload] = &[
    Workload { name: "dense-heat/128", items: cube(128), prepare: || heat("128,128,128", 1) },
    Workload { name: "dense-heat/128/avx2", items: cube(128), prepare: || heat_on_avx2("128,128,128") },
    Workload { name: "dense-heat/512/avx2", items: cube(512), prepare: || heat_on_avx2("512,512,512") },
    Workload { name: "dense-heat/512", items: cube(512), prepare: || heat("512,512,512", 1) },
    Workload { name: "dense-heat/512/2-threads", items: cube(512), prepare: || heat("512,512,512", 2) },
    Workload { name: "dense-heat/512/16-threads", items: cube(512), prepare: || heat("512,512,512", 16) },
    Workload { name: "dense-heat/flat", items: FLAT, prepare: || heat("612,1,384", 1) },
    Workload { name: "dense-fire/256", items: cube(256), prepare: || dense(fire("256,256,256", 1)) },
    Workload { name: "dense-fire/256/2-threads", items: cube(256), prepare: || dense(fire("256,256,256", 2)) },
    Workload { name: "dense-fire/256/users-rule", items: cube(256), prepare: with_users_rule },
    Workload { name: "dense-fire/flat", items: FLAT, prepare: || dense(fire("612,1,384", 1)) },
    Workload { name: "dense-charge/256", items: cube(256), prepare: || charged("256,256,256") },
    Workload { name: "dense-charge/flat", items: FLAT, prepare: || charged("612,1,384") },
    Workload { name: "stream/512/2-threads", items: 512_u64.pow(3), prepare: stream },
];

fn heat(size: &str, threads: usize) -> Job {
    dense(scene("dense-heat", threads, &[&format!("size={size}")]))
}

/// On the widest level instead, where there is no AVX2.
fn heat_on_avx2(size: &str) -> Job {
    let mut world = scene("dense-heat", 1, &[&format!("size={size}")]);
    world.set_simd(SimdLevel::Avx2).unwrap_or_else(|error| eprintln!("{error}"));
    dense(world)
}

/// A solid conductor whose charge is spreading and slowly fading.
fn charged(size: &str) -> Job {
    let mut world = scene("dense-fire", 1, &[&format!("size={size}")]);
    let to = world.bounds().expect("the scene has a size").to;
    world.define(r#"material = { id = "wire", conductive = true }"#).expect("the material is valid");
    world.define(r#"rule = { id = "electricity_fades", add = { charge = -0.05 } }"#).expect("the rule is valid");
    apply(&mut world, json!({ "do": "fill", "from": [0, 0, 0], "to": to, "material": "wire", "charge": [0.5, 1] }));
    dense(world)
}

/// The memory limit: what heat moves for each cell, a byte read and two changed in place, with no arithmetic.
fn stream() -> Job {
    let halves = (vec![1_u8; 512_usize.pow(3) / 2], vec![1_i16; 512_usize.pow(3) / 2]);
    let mut halves = [halves.clone(), halves];
    Box::new(move || {
        time(|| {
            std::thread::scope(|scope| {
                for (materials, heat) in &mut halves {
                    let cells = heat.iter_mut().zip(materials);
                    scope.spawn(|| cells.for_each(|(heat, material)| *heat ^= i16::from(*material)));
                }
            });
        })
    })
}

fn fire(size: &str, threads: usize) -> World {
    scene("dense-fire", threads, &[&format!("size={size}")])
}

fn with_users_rule() -> Job {
    let mut world = fire("256,256,256", 1);
    let mut copy = serde_json::to_value(&world.rules().rules[0]).expect("a rule is a document");
    let original = std::mem::replace(&mut copy["id"], "copy".into());
    let document = json!({ "settings": { "disabled_rules": [original] }, "rule": copy });
    world.define(&document.to_string()).expect("the copy is valid");
    dense(world)
}

fn dense(mut world: World) -> Job {
    run(&mut world, 6);
    let cells = world.bounds().expect("the scene has a size").volume();
    stepping(world, TICKS, 10, move |world| assert!(world.swept_cells() >= cells, "part of a dense scene slept"))
}
