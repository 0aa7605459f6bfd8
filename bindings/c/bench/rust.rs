//! What the bindings are measured against: a step of the scene that it is given, writing and reading a box
//! of 256^3 cells, and moving 100,000 bodies. Prints one JSON object, with the best seconds of each.

use std::error::Error;
use std::time::Instant;

use emberfield::{BodyDef, MaterialId, Result, Rules, SimdLevel, Threads, World};
use emberfield_scene::Scene;

const ROUNDS: usize = 7;
const TICKS: u32 = 100;
const EDGE: u32 = 256;
const BODIES: u32 = 100_000;

fn best(
    world: &mut World,
    prepare: impl Fn(&mut World) -> Result<()>,
    mut work: impl FnMut(&mut World) -> Result<()>,
) -> Result<f64> {
    (0..ROUNDS).try_fold(f64::INFINITY, |best, _| {
        prepare(world)?;
        let start = Instant::now();
        work(world).map(|()| best.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let scene = Scene::open(std::env::args().nth(1).ok_or("usage: bench-rust SCENE")?)?;
    let mut burning = scene.build(Threads::Auto, SimdLevel::Auto)?.world;
    let start = burning.snapshot();
    let rewind = |world: &mut World| {
        world.restore(&start);
        Ok(())
    };
    let step = best(&mut burning, rewind, |world| {
        (0..TICKS).for_each(|_| world.step());
        Ok(())
    })?;

    let (world, from, to) = (&mut World::new(Rules::elements(), [EDGE; 3])?, [0; 3], [EDGE as i32 - 1; 3]);
    let mut cells: Vec<_> = (0..EDGE.pow(3)).map(|cell| MaterialId((cell % 7) as u16)).collect();
    let clear = |world: &mut World| world.fill(from, to, MaterialId::AIR);
    let write = best(world, clear, |world| world.write_materials(from, to, &cells))?;
    let read = best(world, |_| Ok(()), |world| world.read_materials(from, to, &mut cells))?;

    let places: Vec<_> = (0..BODIES).map(|body| [f64::from(body % EDGE), 1.0, f64::from(body / EDGE) / 2.0]).collect();
    let def = BodyDef::new(MaterialId(1), [1.0; 3], 0.5);
    let bodies = places.iter().map(|_| world.spawn(&def)).collect::<Result<Vec<_>>>()?;
    let origin = vec![[0.0; 3]; bodies.len()];
    let moved = best(world, |world| world.move_bodies(&bodies, &origin), |world| world.move_bodies(&bodies, &places))?;

    let (hash, step) = (format!("{:016x}", burning.hash()), step / f64::from(TICKS));
    println!("{}", serde_json::json!({ "hash": hash, "step": step, "write": write, "read": read, "move": moved }));
    Ok(())
}
