//! The director, which alone owns a run's state and decides it.
//!
//! It registers no handler with the world: each tick it gives commands, steps, and reads the events.

use emberfield::{BodyDef, BodyId, Command, Error, EventKind, Result, Snapshot, World};

use crate::mountain::{Mountain, PYLONS, START, distance};
use crate::run::Run;
use crate::settings::ticks;
use crate::{Bomb, Event, Hazard, Lake, Outcome, Phase, Player, Pylon, Settings};

/// The game: a world, and the run that is played in it.
pub struct Director {
    world: World,
    mountain: Mountain,
    body: BodyId,
    settings: Settings,
    run: Run,
    /// What every run starts from.
    start: Moment,
    /// The events that the next step will show.
    pending: Vec<Event>,
    events: Vec<Event>,
}

/// The world and the run at one moment, to go back to.
#[derive(Clone)]
pub struct Moment {
    world: Snapshot,
    run: Run,
}

impl Moment {
    /// The tick count of the world when it was taken.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }
}

impl Director {
    /// Builds the mountain. The seed places its trees and aims its bombs.
    pub fn new(seed: u64, settings: Settings) -> Result<Self> {
        settings.check()?;
        let (mut world, mountain) = Mountain::build(seed)?;
        Lake::at(0.0).fill(&mut world)?;
        let player = Player::standing_at(on_ground(&world, &mountain, START)?);
        let body = world.spawn(&BodyDef::new("fire_suit", player.middle(), Player::RADIUS).named("player"))?;
        let pylon = |place| Ok(Pylon { position: on_ground(&world, &mountain, place)?, armed: false });
        let run = Run::idle(seed, player, PYLONS.into_iter().map(pylon).collect::<Result<_>>()?);
        let start = Moment { world: world.snapshot(), run: run.clone() };
        let mut director = Self { world, mountain, body, settings, run, start, pending: vec![], events: vec![] };
        if director.settings.auto_start {
            director.begin_run();
        }
        Ok(director)
    }

    /// Starts a run, from any phase, by going back to a snapshot. Twice is the same as once.
    pub fn begin_run(&mut self) {
        self.restore(&self.start.clone());
        self.run.phase = Phase::Running;
        self.pending.push(Event::RunStart);
    }

    /// The world and the run as they are now.
    pub fn snapshot(&mut self) -> Moment {
        Moment { world: self.world.snapshot(), run: self.run.clone() }
    }

    /// Goes back, or forward, to a snapshot of this director, and clears the events. The settings stay as they are.
    pub fn restore(&mut self, moment: &Moment) {
        self.world.restore(&moment.world);
        self.run = moment.run.clone();
        self.pending.clear();
        self.events.clear();
    }

    /// Runs one tick, a twentieth of a second, in which the player walks along `direction` (x and z).
    /// A length of 1 or more is full speed.
    pub fn step(&mut self, direction: [f64; 2]) -> Result<()> {
        if !direction.iter().all(|part| part.is_finite()) {
            return Err(Error::Invalid("must be finite".into()).within("direction"));
        }
        self.steer(direction)?;
        if self.is_running() {
            self.erupt()?;
        }
        self.world.try_step()?;
        self.run.bombs.forget_landed(&self.world);
        if self.is_running() {
            self.judge()?;
        }
        self.events = std::mem::take(&mut self.pending);
        Ok(())
    }

    /// Ends the run and clears the bombs. Does nothing unless it is running.
    pub fn finish(&mut self, result: Outcome) -> Result<()> {
        if self.is_running() {
            self.world.apply(Command::ClearProjectiles {})?;
            self.run.bombs.forget_landed(&self.world);
            self.run.phase = Phase::Over(result);
            self.pending.push(Event::RunEnd { result });
        }
        Ok(())
    }

    /// Takes a heat point, and loses the run to `cause` if it was the last. Does nothing while the player
    /// is invulnerable, or unless the run is running.
    pub fn damage(&mut self, cause: Hazard) -> Result<()> {
        if !self.is_running() || self.is_invulnerable() {
            return Ok(());
        }
        self.run.heat_points -= 1;
        self.run.vulnerable_at = self.run.age + ticks(self.settings.invulnerability);
        self.pending.push(Event::PlayerHit { cause, heat_points: self.run.heat_points });
        if self.run.heat_points == 0 {
            self.pending.push(Event::PlayerDied { cause });
            self.finish(Outcome::Lost(cause))?;
        }
        Ok(())
    }

    /// Arms a pylon, as reaching it does. Does nothing if it is armed, or unless the run is running.
    pub fn arm_pylon(&mut self, pylon: usize) -> Result<()> {
        let Some(&lamp) = self.mountain.lamps.get(pylon) else {
            return Err(Error::Invalid(format!("must be less than {}, not {pylon}", PYLONS.len())).within("pylon"));
        };
        if self.is_running() && !self.run.pylons[pylon].armed {
            self.world.fill(lamp, lamp, self.mountain.lit_lamp)?;
            self.run.pylons[pylon].armed = true;
            self.pending.push(Event::PylonArmed { pylon });
        }
        Ok(())
    }

    /// Puts the player on the ground, at rest. A place off the island is refused.
    pub fn place_player(&mut self, x: f64, z: f64) -> Result<()> {
        self.set_player(Player::standing_at(on_ground(&self.world, &self.mountain, [x, z])?))
    }

    /// Puts the player's feet anywhere, for a host that has its own physics. The next step brings a
    /// player back who is under the ground or has fallen off.
    pub fn teleport_player(&mut self, position: [f64; 3]) -> Result<()> {
        self.set_player(Player { position, ..self.run.player })
    }

    /// Changes the settings and keeps the run. With a new `duration`, the clock goes on from where it is.
    pub fn reload(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        self.settings = settings;
        Ok(())
    }

    /// The world, to draw.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change. A restart undoes every change but those of threads and hooks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Where the run stands.
    pub fn phase(&self) -> Phase {
        self.run.phase
    }

    /// The eruption clock, from 0 to 1.
    pub fn clock(&self) -> f64 {
        self.run.clock.share()
    }

    /// The lake.
    pub fn lake(&self) -> Lake {
        Lake::at(self.clock())
    }

    /// The player.
    pub fn player(&self) -> Player {
        self.run.player
    }

    /// How many of three heat points the player has left.
    pub fn heat_points(&self) -> u32 {
        self.run.heat_points
    }

    /// Whether the player was hit too lately to be hit again.
    pub fn is_invulnerable(&self) -> bool {
        self.is_running() && self.run.age < self.run.vulnerable_at
    }

    /// The pylons, in order round the mountain.
    pub fn pylons(&self) -> &[Pylon] {
        &self.run.pylons
    }

    /// How many pylons are armed.
    pub fn count_armed(&self) -> usize {
        self.run.pylons.iter().filter(|pylon| pylon.armed).count()
    }

    /// The bombs in flight, oldest first.
    pub fn bombs(&self) -> &[Bomb] {
        &self.run.bombs.flying
    }

    /// What happened during the last step, and by the calls just before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn is_running(&self) -> bool {
        self.run.phase == Phase::Running
    }

    fn set_player(&mut self, player: Player) -> Result<()> {
        if player.position != self.run.player.position {
            self.world.move_bodies(&[self.body], &[player.middle()])?;
        }
        self.run.player = player;
        Ok(())
    }

    fn steer(&mut self, direction: [f64; 2]) -> Result<()> {
        let mut player = self.run.player;
        player.walk(direction, self.settings.walk_speed);
        let has_fallen_off = player.position[1] < self.settings.fall_rescue_y;
        if has_fallen_off {
            player = Player::standing_at(player.foothold);
            self.pending.push(Event::PlayerRescued);
        }
        player.fall(self.world.rules().settings.gravity, self.mountain.ground(&self.world, player.place()));
        self.set_player(player)
    }

    /// Advances the clock, and with it the lake and the bombs.
    fn erupt(&mut self) -> Result<()> {
        let lake = self.lake();
        self.run.age += 1;
        self.run.clock.advance(ticks(self.settings.duration));
        if self.lake() != lake {
            self.lake().fill(&mut self.world)?;
        }
        if self.run.age.is_multiple_of(ticks(self.settings.bomb_interval)) {
            let place = self.run.bombs.aim(self.run.player.place(), self.settings.aimed_share);
            let bomb = self.run.bombs.throw(&mut self.world, &self.mountain, place)?;
            self.pending.extend(bomb.map(Event::BombThrown));
        }
        Ok(())
    }

    /// Decides the run. The first ending stands, so a win beats a loss on the same tick.
    fn judge(&mut self) -> Result<()> {
        let player = self.run.player;
        for pylon in 0..self.run.pylons.len() {
            if distance(self.run.pylons[pylon].position, player.position) <= self.settings.pylon_reach {
                self.arm_pylon(pylon)?;
            }
        }
        if self.count_armed() == self.run.pylons.len() {
            self.finish(Outcome::Won)?;
        }

        let is_under = self.lake().covers(player.position);
        self.run.seen_above_lava |= !is_under;
        let can_drown = self.run.seen_above_lava && self.run.age >= ticks(self.settings.drown_grace);
        if self.clock() >= 1.0 || is_under && can_drown {
            self.finish(Outcome::Lost(Hazard::Lava))?;
        }

        let is_near = |position| distance(position, player.middle()) <= self.settings.bomb_radius;
        let is_hit = |kind: &EventKind| matches!(*kind, EventKind::Impact { position, .. } if is_near(position));
        if self.world.events().iter().any(|event| is_hit(&event.kind)) {
            self.damage(Hazard::Bombs)?;
        }
        Ok(())
    }
}

fn on_ground(world: &World, mountain: &Mountain, [x, z]: [f64; 2]) -> Result<[f64; 3]> {
    let ground = mountain.ground(world, [x, z]);
    ground.map(|y| [x, y, z]).ok_or_else(|| Error::Invalid(format!("there is no ground at x = {x}, z = {z}")))
}
