//! The plain run of a case, as a record that every other way of running it must match.

use emberfield::{Event, Reply, World};

use crate::case::Applied;
use crate::oracle::Oracle;
use crate::{Case, Coverage};

/// What one tick came to.
#[derive(Clone)]
pub(crate) struct Outcome {
    pub applied: Vec<Applied>,
    pub events: Vec<Event>,
    pub hash: u64,
}

pub(crate) struct Trace {
    pub ticks: Vec<Outcome>,
    /// The world after the last tick.
    pub save: Vec<u8>,
}

impl Trace {
    pub fn record(case: &Case) -> Result<(Self, Coverage), String> {
        let mut world = case.world()?;
        let mut oracle = Oracle::new(&mut world, case.extent()?);
        let (mut ticks, mut unloaded) = (Vec::new(), Vec::new());
        for tick in 0..case.ticks {
            let applied = case.apply(&mut world, &mut unloaded)?;
            let (rested, before) = (world.is_at_rest(), world.hash());
            oracle.step(&mut world, &applied).map_err(|message| format!("tick {tick}: {message}"))?;
            if rested && (world.hash() != before || !world.events().is_empty()) {
                return Err(format!("tick {tick}: a world at rest changed"));
            }
            ticks.push(Outcome { applied, events: world.events().to_vec(), hash: world.hash() });
        }
        Ok((Self { ticks, save: world.save().map_err(|error| error.to_string())? }, oracle.coverage))
    }
}

impl Outcome {
    /// Gives another world this tick's commands, which must get the same replies.
    pub fn command(&self, world: &mut World) -> Result<(), String> {
        for (command, expected) in &self.applied {
            let reply = world.apply(command.clone());
            if reply != *expected {
                let brief = |reply: &emberfield::Result<Reply>| format!("{:.200}", format!("{reply:?}"));
                let (tick, name) = (world.tick(), command.name());
                return Err(format!("tick {tick}: `{name}` replied {}, not {}", brief(&reply), brief(expected)));
            }
        }
        Ok(())
    }

    /// Steps another world, which must reach the same hash.
    pub fn step_to_hash(&self, world: &mut World) -> Result<(), String> {
        world.step();
        if world.hash() == self.hash { Ok(()) } else { Err(format!("tick {}: the hashes differ", world.tick() - 1)) }
    }

    /// The same, with the same events.
    pub fn step(&self, world: &mut World) -> Result<(), String> {
        self.step_to_hash(world)?;
        let both = |place| (world.events().get(place), self.events.get(place));
        match (0..=self.events.len()).map(both).find(|(got, expected)| got != expected) {
            Some((got, expected)) => Err(format!("tick {}: the event {got:?}, not {expected:?}", world.tick() - 1)),
            None => Ok(()),
        }
    }
}
