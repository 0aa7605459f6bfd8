//! The director's contracts, through its public API, and the scripted players that check them.

mod endings;
mod hits;
mod player;
mod restarts;
mod settings;
mod volcano;

use emberfield_eruption::{Director, Event, Phase, Settings};

/// Ticks in a second.
const SECOND: usize = 20;

fn director(settings: Settings) -> Director {
    Director::new(7, settings).unwrap()
}

/// Settings under which no bomb is thrown.
fn calm() -> Settings {
    Settings { bomb_interval: 3600.0, ..Settings::default() }
}

fn stand(_: &Director) -> [f64; 2] {
    [0.0; 2]
}

fn toward(director: &Director, [x, z]: [f64; 2]) -> [f64; 2] {
    let [from_x, from_z] = director.player().place();
    [x - from_x, z - from_z]
}

/// Walks to each pylon in turn.
fn tour(director: &Director) -> [f64; 2] {
    let next = director.pylons().iter().find(|pylon| !pylon.armed);
    next.map_or([0.0; 2], |pylon| toward(director, [pylon.position[0], pylon.position[2]]))
}

/// Plays for some ticks, and returns the events.
fn play(director: &mut Director, ticks: usize, player: impl Fn(&Director) -> [f64; 2]) -> Vec<Event> {
    let step = |_| {
        director.step(player(director)).unwrap();
        director.events().to_vec()
    };
    (0..ticks).flat_map(step).collect()
}

/// Plays until the run ends, which the clock makes sure of, and returns the events.
fn play_out(director: &mut Director, player: impl Fn(&Director) -> [f64; 2]) -> Vec<Event> {
    let mut events = Vec::new();
    while director.phase() == Phase::Running {
        assert!(director.world().tick() < 3600, "the clock has stopped");
        events.extend(play(director, 1, &player));
    }
    events
}

fn count(director: &Director, material: &str) -> u64 {
    let world = director.world();
    world.census().materials.get(&world.material(material).unwrap()).copied().unwrap_or(0)
}
