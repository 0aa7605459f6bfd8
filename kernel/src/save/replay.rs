//! Recording a run, and playing it again to see whether it comes out the same.

use serde::{Deserialize, Serialize};

use super::{Kind, damaged, pack, unpack};
use crate::bodies::Answer;
use crate::error::Result;
use crate::units::Ticks;
use crate::{Command, World};

/// One thing that came from outside, or one check.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// The world became the save with this number.
    Load(usize),
    Apply(Command),
    Schedule(Ticks, Command),
    /// What a hook said during the next entry.
    Answer(Answer),
    Steps(u64),
    Hash(u64),
}

pub(crate) struct Recorder {
    replay: Replay,
    hash_every: Ticks,
}

/// A recorded run: where it started, the commands, the hooks' answers, and hashes along the way.
///
/// ```
/// # use emberfield::{Replay, Rules, World};
/// let mut world = World::new(Rules::elements(), [16, 4, 16])?;
/// world.start_recording(1)?;
/// world.fill([0, 0, 0], [15, 0, 15], world.material("grass")?)?;
/// world.ignite([8, 0, 8])?;
/// (0..50).for_each(|_| world.step());
/// let bytes = world.stop_recording().expect("it was recording").to_bytes();
///
/// let mut again = World::new(Rules::elements(), [1, 1, 1])?;
/// assert_eq!(Replay::from_bytes(&bytes)?.play(&mut again, |_| {})?, None);
/// assert_eq!(again.hash(), world.hash());
/// # Ok::<(), emberfield::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Replay {
    entries: Vec<Entry>,
    saves: Vec<Vec<u8>>,
}

/// The first recorded hash that a replay did not reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The tick count at which it was taken.
    pub tick: Ticks,
    /// The hash in the record.
    pub recorded: u64,
    /// The hash this time.
    pub replayed: u64,
}

impl Replay {
    /// The replay as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        pack(Kind::Replay, 1 + self.saves.len(), None, |block| match block.checked_sub(1) {
            None => serde_json::to_vec(&self.entries).expect("commands have only strings for keys"),
            Some(save) => self.saves[save].clone(),
        })
    }

    /// The replay that was written as `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let blocks = unpack(Kind::Replay, bytes)?;
        let entries = serde_json::from_slice(&blocks[0].open()?).map_err(damaged)?;
        Ok(Self { entries, saves: blocks[1..].iter().map(|block| block.open()).collect::<Result<_>>()? })
    }

    /// How many steps it has.
    pub fn steps(&self) -> u64 {
        self.entries
            .iter()
            .map(|entry| if let Entry::Steps(steps) = entry { *steps } else { 0 })
            .fold(0, u64::saturating_add)
    }

    /// Turns `world` into the one that was recorded and runs it, calling `stepped` after each step.
    /// Stops at the first hash that differs.
    pub fn play(&self, world: &mut World, mut stepped: impl FnMut(&World)) -> Result<Option<Mismatch>> {
        world.clear_hooks();
        for entry in &self.entries {
            match entry {
                Entry::Load(save) => {
                    world.load_save(self.saves.get(*save).ok_or_else(|| damaged("a save is missing"))?)?
                }
                Entry::Apply(command) => drop(world.apply(command.clone())?),
                Entry::Schedule(tick, command) => world.schedule(*tick, command.clone())?,
                Entry::Answer(answer) => world.hooks.replayed.push_back(*answer),
                Entry::Steps(steps) => (0..*steps).for_each(|_| {
                    world.step();
                    stepped(world);
                }),
                &Entry::Hash(recorded) if world.hash() != recorded => {
                    return Ok(Some(Mismatch { tick: world.tick(), recorded, replayed: world.hash() }));
                }
                Entry::Hash(_) => {}
            }
        }
        Ok(None)
    }
}

impl World {
    /// Starts recording from here, with a hash every so many ticks.
    pub fn start_recording(&mut self, hash_every: Ticks) -> Result<()> {
        self.check_usable()?;
        self.recorder = Some(Recorder { replay: Replay::default(), hash_every: hash_every.max(1) });
        self.record_jump();
        Ok(())
    }

    /// Stops recording, and returns the record if there is one.
    pub fn stop_recording(&mut self) -> Option<Replay> {
        self.recorder.as_ref()?;
        self.record(Entry::Hash(self.hash()));
        self.recorder.take().map(|recorder| recorder.replay)
    }

    pub(crate) fn record(&mut self, entry: Entry) {
        let Some(Recorder { replay: Replay { entries, .. }, .. }) = &mut self.recorder else { return };
        match (entries.last_mut(), entry) {
            (Some(Entry::Steps(steps)), Entry::Steps(more)) => *steps += more,
            (_, entry) => entries.push(entry),
        }
    }

    pub(crate) fn record_answer(&mut self, answer: Answer) {
        self.record(Entry::Answer(answer));
    }

    pub(crate) fn record_step(&mut self) {
        self.record(Entry::Steps(1));
        if self.recorder.as_ref().is_some_and(|recorder| self.now.tick.is_multiple_of(recorder.hash_every)) {
            self.record(Entry::Hash(self.hash()));
        }
    }

    /// Records a change that no command spells, as a save of the whole world.
    pub(crate) fn record_jump(&mut self) {
        if let Some(Ok(save)) = self.recorder.as_ref().map(|_| self.save())
            && let Some(Recorder { replay, .. }) = &mut self.recorder
        {
            replay.entries.push(Entry::Load(replay.saves.len()));
            replay.saves.push(save);
        }
    }
}
