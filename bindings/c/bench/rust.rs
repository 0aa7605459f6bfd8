//! Makes the calls that it reads, one to a line, and prints the seconds that each took. `bindings/compare/timing.py`
//! says what they mean, and sets the same program in each other language against this one.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use emberfield::spec::Channel;
use emberfield::{BodyDef, CellBox, Command, Delta, MaterialId, Mirror, Rules, States, World};
use emberfield_query::Query;

const SPAWNED: usize = 1000;

fn time<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new(Rules::elements(), [1; 3])?;
    let (mut snapshot, mut bytes, mut materials, mut answers) = (world.snapshot(), Vec::new(), Vec::new(), Vec::new());
    for line in std::io::read_to_string(std::io::stdin())?.lines() {
        let (call, text) = line.split_once(' ').unwrap_or((line, ""));
        let all @ CellBox { from, to } = world.bounds().ok_or("the world needs a size")?;
        let (volume, [width, height, depth], mut hash) = (all.volume() as usize, all.size(), 0);
        macro_rules! timed {
            ($work:expr) => {
                time(|| $work).0
            };
        }
        macro_rules! tried {
            ($work:expr) => {{
                let (seconds, result) = time(|| $work);
                result.map(|_| seconds)?
            }};
        }
        let seconds = match call {
            "open" => std::fs::read(text).map(|save| World::from_save(&save))?.map(|new| timed!(world = new))?,
            "apply" => tried!(Command::parse(text).and_then(|command| world.apply(command))),
            "query" => tried!(Query::parse(text).and_then(|query| query.answer(&world))),
            "step" => timed!(world.step()),
            "hash" => timed!(hash = world.hash()),
            "events" => timed!(world.events().len()),
            "snapshot" => timed!(snapshot = world.snapshot()),
            "restore" => timed!(world.restore(&snapshot)),
            "save" => tried!(world.save().map(|save| bytes = save)),
            "load" => tried!(world.load_save(&bytes)),
            "materials" => {
                materials = vec![MaterialId::VOID; volume];
                tried!(world.read_materials(from, to, &mut materials))
            }
            "states" => {
                let mut states = vec![States(1); volume];
                tried!(world.read_states(from, to, &mut states))
            }
            "heat" => {
                let mut heat = vec![1.0; volume];
                tried!(world.read_quantity(Channel::Heat, from, to, &mut heat))
            }
            "write" => tried!(world.write_materials(from, to, &materials)),
            "edit" => {
                let place =
                    |edit| [edit * 7919 % width, edit * 31 % height, edit * 104_729 % depth].map(|at| at as i32);
                let edits: Vec<_> = (0..volume / 1000).map(|edit| (place(edit), MaterialId(1))).collect();
                tried!(world.set_cells(&edits, false))
            }
            "spawn" => {
                tried!(
                    (0..SPAWNED).try_for_each(|_| world.spawn(&BodyDef::new(MaterialId(1), [1.0; 3], 0.5)).map(drop))
                )
            }
            "move" => {
                let bodies: Vec<_> = world.bodies().collect();
                let places = Vec::from_fn(bodies.len(), |body| [body % width, 1, body / width].map(|at| at as f64));
                tried!(world.move_bodies(&bodies, &places))
            }
            "track" => timed!(world.track_deltas(true)),
            "delta" => timed!(bytes = world.delta().within(from, to).to_bytes()),
            "keyframe" => timed!(bytes = world.keyframe(from, to).to_bytes()),
            "mirror" => {
                let mut mirror = Mirror::default();
                tried!(Delta::from_bytes(&bytes).map(|delta| mirror.apply(&delta)))
            }
            "unload" => tried!(world.unload(from, to).map(|region| bytes = region)),
            "reload" => tried!(world.reload(&bytes)),
            _ => return Err(format!("there is no call `{call}`").into()),
        };
        answers.push(format!("{seconds} {hash:x}"));
    }
    println!("{}", answers.join("\n"));
    Ok(())
}
