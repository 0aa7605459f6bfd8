//! Sets up scenes and runs them, so that a test reads as what it checks.

use emberfield::{
    BodyDef, BodyId, CellBox, CellPos, Command, EventKind, Reply, Result, Rules, State, Subject, Threads, World,
    WorldDef,
};
use serde_json::{Value, json};

/// Ticks in a second, by default.
pub const SECOND: u64 = 20;

/// A world of air on one thread, under `rules` with `document` applied.
pub fn world_of(rules: Rules, size: Option<[u32; 3]>, document: &str) -> World {
    let def = WorldDef { size, threads: Threads::Count(1), ..WorldDef::default() };
    World::with(rules.with(document).unwrap(), def).unwrap()
}

/// A world of air under the elements.
pub fn air(size: [u32; 3], document: &str) -> World {
    world_of(Rules::elements(), Some(size), document)
}

/// A world of one material under the elements.
pub fn solid(material: &str, size: [u32; 3], document: &str) -> World {
    let mut world = air(size, document);
    world.lay([0; 3], size.map(|edge| edge as i32 - 1), material);
    world
}

/// A world with no bounds and nothing loaded.
pub fn void(document: &str) -> World {
    world_of(Rules::elements(), None, document)
}

/// A square of dirt, with grass at y = 1 and air above.
pub fn plain(edge: i32, document: &str) -> World {
    let mut world = air([edge as u32, 5, edge as u32], document);
    world.lay([0, 0, 0], [edge - 1, 0, edge - 1], "dirt");
    world.lay([0, 1, 0], [edge - 1, 1, edge - 1], "grass");
    world
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

pub trait Stage {
    fn lay(&mut self, from: CellPos, to: CellPos, material: &str);
    fn place(&mut self, cell: CellPos, material: &str);
    fn attempt(&mut self, command: Value) -> Result<Reply>;
    fn command(&mut self, command: Value) -> Reply;
    fn add(&mut self, body: Value) -> BodyId;
    fn ball(&mut self, material: &str, at: [f64; 3]) -> BodyId;
    /// Steps, and returns the events.
    fn run(&mut self, ticks: u64) -> Vec<EventKind>;
    /// Steps until `done`, and returns the ticks that took, unless it is more than `most`.
    fn until(&mut self, most: u64, done: impl FnMut(&World) -> bool) -> Option<u64>;
    /// Steps until at rest, which must take at most `seconds` and leave no chunk awake.
    fn settle(&mut self, seconds: u64);
    fn is(&self, subject: impl Into<Subject>, state: State) -> bool;
    fn made_of(&self, subject: impl Into<Subject>) -> &str;
    fn cells_of(&self, material: &str) -> u64;
    fn cells_in(&self, state: State) -> u64;
}

impl Stage for World {
    fn lay(&mut self, from: CellPos, to: CellPos, material: &str) {
        self.fill(from, to, self.material(material).unwrap()).unwrap();
    }

    fn place(&mut self, cell: CellPos, material: &str) {
        self.lay(cell, cell, material);
    }

    fn attempt(&mut self, command: Value) -> Result<Reply> {
        self.apply(Command::parse(&command.to_string())?)
    }

    #[track_caller]
    fn command(&mut self, command: Value) -> Reply {
        self.attempt(command).unwrap()
    }

    #[track_caller]
    fn add(&mut self, body: Value) -> BodyId {
        self.spawn(&serde_json::from_value::<BodyDef>(body).unwrap()).unwrap()
    }

    fn ball(&mut self, material: &str, at: [f64; 3]) -> BodyId {
        self.add(json!({ "material": material, "at": at }))
    }

    fn run(&mut self, ticks: u64) -> Vec<EventKind> {
        let mut events = Vec::new();
        for _ in 0..ticks {
            self.step();
            events.extend(self.events().iter().map(|event| event.kind.clone()));
        }
        events
    }

    fn until(&mut self, most: u64, mut done: impl FnMut(&World) -> bool) -> Option<u64> {
        (1..=most).find(|_| {
            self.step();
            done(self)
        })
    }

    #[track_caller]
    fn settle(&mut self, seconds: u64) {
        assert!(self.until(seconds * SECOND, World::is_at_rest).is_some(), "never at rest: {:?}", self.stats());
        assert_eq!(self.stats().awake_chunks, 0);
    }

    fn is(&self, subject: impl Into<Subject>, state: State) -> bool {
        match subject.into() {
            Subject::Cell(cell) => self.cell(cell).states.has(state),
            Subject::Body(body) => self.has(body, state).unwrap(),
        }
    }

    fn made_of(&self, subject: impl Into<Subject>) -> &str {
        self.material_name(match subject.into() {
            Subject::Cell(cell) => self.material_at(cell),
            Subject::Body(body) => self.body(body).unwrap().material,
        })
    }

    fn cells_of(&self, material: &str) -> u64 {
        self.census().materials.get(&self.material(material).unwrap()).copied().unwrap_or(0)
    }

    fn cells_in(&self, state: State) -> u64 {
        self.count_in_state(state, CellBox::around([0; 3], u32::MAX))
    }
}

/// How many cells from `centre` along `step` the last one is that has caught fire.
pub fn burnt_run(world: &World, centre: CellPos, step: [i32; 3]) -> f64 {
    let cell = |steps: i32| [0, 1, 2].map(|axis| centre[axis] + steps * step[axis]);
    let caught = |&steps: &i32| world.made_of(cell(steps)) == "ash" || world.is(cell(steps), State::Burning);
    (1..256).filter(caught).max().unwrap_or(0).into()
}
