//! The server: the world, its recent past, and what each client has been sent.

use std::collections::{BTreeSet, VecDeque};

use emberfield::{CellBox, CellPos, ChunkPos, Command, Delta, Error, Result, Rules, Snapshot, World, WorldDef};

use crate::client::Packet;
use crate::land::{Land, cells_of, view_from};

/// How many ticks late a command may be.
const HISTORY: usize = 16;

/// The state before a tick, and that tick's inputs.
struct Turn {
    world: Snapshot,
    land: Land,
    players: Vec<CellPos>,
    commands: Vec<Command>,
}

pub struct Server {
    world: World,
    land: Land,
    history: VecDeque<Turn>,
    /// The commands for the coming tick.
    commands: Vec<Command>,
    /// What has changed since the clients last heard.
    unsent: Delta,
    /// The chunks that each client has.
    views: Vec<BTreeSet<ChunkPos>>,
}

impl Server {
    pub fn new(clients: usize) -> Result<Self> {
        let mut world = World::with(Rules::elements(), WorldDef::default())?;
        world.track_deltas(true);
        Ok(Self {
            world,
            land: Land::default(),
            history: VecDeque::new(),
            commands: Vec::new(),
            unsent: Delta::default(),
            views: vec![BTreeSet::new(); clients],
        })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Takes a command for the coming tick or a recent one, which is then run again with all after it.
    pub fn receive(&mut self, tick: u64, command: Command) -> Result<()> {
        if tick == self.world.tick() {
            self.commands.push(command);
            return Ok(());
        }
        let first = self.history.iter().position(|turn| turn.world.tick() == tick);
        let first = first.ok_or_else(|| Error::Invalid(format!("tick {tick} is not a recent one")))?;
        let mut again = self.history.split_off(first);
        again[0].commands.push(command);
        self.world.restore(&again[0].world);
        self.land = again[0].land.clone();
        again.into_iter().try_for_each(|turn| self.simulate(turn.players, turn.commands))
    }

    /// Runs a tick, and returns the packets for each player's client.
    pub fn step(&mut self, players: &[CellPos]) -> Result<Vec<Vec<Packet>>> {
        let commands = std::mem::take(&mut self.commands);
        self.simulate(players.to_vec(), commands)?;
        let delta = std::mem::take(&mut self.unsent);
        Ok(players.iter().enumerate().map(|(client, &player)| self.update(client, view_from(player), &delta)).collect())
    }

    fn simulate(&mut self, players: Vec<CellPos>, commands: Vec<Command>) -> Result<()> {
        let turn = Turn { world: self.world.snapshot(), land: self.land.clone(), players, commands };
        self.land.stream(&mut self.world, &turn.players)?;
        for command in &turn.commands {
            // A client's bad command changes nothing, and must not stop the server.
            if let Err(error) = self.world.apply(command.clone()) {
                eprintln!("refused: {error}");
            }
        }
        self.world.step();
        // The first delta after a restore also undoes what was rolled back, so clients never learn of it.
        self.unsent.merge(self.world.delta());
        self.history.push_back(turn);
        if self.history.len() > HISTORY {
            self.history.pop_front();
        }
        Ok(())
    }

    /// A keyframe for each chunk that has come into view, and a delta for each that stays.
    fn update(&mut self, client: usize, view: BTreeSet<ChunkPos>, delta: &Delta) -> Vec<Packet> {
        let known = &self.views[client];
        let mut packets: Vec<_> = known.difference(&view).copied().map(Packet::Forget).collect();
        for &chunk in &view {
            let CellBox { from, to } = cells_of(chunk);
            let cells = if known.contains(&chunk) { delta.within(from, to) } else { self.world.keyframe(from, to) };
            if !cells.is_empty() {
                packets.push(Packet::Cells(chunk, cells.to_bytes()));
            }
        }
        self.views[client] = view;
        packets
    }
}
