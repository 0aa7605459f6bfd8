//! Block fire by timed checks: blocks have hit points, and fire advances once an interval.
//!
//! A cell's flame channel is 0, [`LIT`], or a stamp of the tick at which it stops smoking. Between
//! checks nothing runs.

mod catch;
mod damage;
mod flammability;
mod wear;

use std::collections::BTreeSet;

pub(crate) use catch::by_water;
use emberfield_layout::{Bands, Channel, ChunkPos};
pub use flammability::Flammability;

use crate::World;
use crate::cells::Stir;
use crate::chance::Odds;
use crate::error::{Result, in_range};
use crate::rules::{Burst, Fall, Material, Rules};
use crate::units::{Scale, Ticks};

/// The flame channel of a burning cell.
pub const LIT: i16 = 1;
/// Stamps repeat after this many ticks, so no cell smokes for longer.
const STAMPS: Ticks = 65_000;

/// The flame channel of a cell that stops smoking when the world reaches `tick`.
pub fn smoke_stamp(tick: Ticks) -> i16 {
    (2 + tick % STAMPS) as i16
}

/// The first tick after `now` that has this stamp.
pub(crate) fn smoke_end(stamp: i16, now: Ticks) -> Ticks {
    now + 1 + (Ticks::from(stamp as u16) + STAMPS - Ticks::from(smoke_stamp(now + 1) as u16)) % STAMPS
}

/// The hit points taken, from the two channels that hold them.
#[inline]
pub(crate) fn damage(low: i16, high: i16) -> u32 {
    u32::from(low as u16) | u32::from(high as u16) << 16
}

/// The flame channel of a cell that is put out at `now`. Notes when its smoke ends.
#[inline]
pub(crate) fn put_out(traits: &CheckTraits, now: Ticks, smoke_ends: &mut Vec<Ticks>) -> i16 {
    if traits.smoke == 0 {
        return 0;
    }
    if !smoke_ends.contains(&(now + traits.smoke)) {
        smoke_ends.push(now + traits.smoke);
    }
    smoke_stamp(now + traits.smoke)
}

/// The compiled `[fire_checks]`.
#[derive(Debug)]
pub struct CheckTables {
    /// A check ends each tick that brings the count to a multiple of this.
    pub interval: Ticks,
    /// The chance that fire crosses a face in still air. Zero if it does not spread.
    pub spread_chance: f64,
}

/// How a material fares under timed checks, with the settings in place of what it does not override.
#[derive(Clone, Copy, Debug)]
pub struct CheckTraits {
    /// Its hit points.
    pub max_damage: u32,
    /// What it loses at each check.
    pub fire_damage: u32,
    /// The odds that it goes out at a check, in the present weather.
    pub goes_out: Odds,
    /// Ticks for which it then smokes.
    pub smoke: Ticks,
    /// Its blast when it is destroyed.
    pub bursts: Option<Burst>,
}

fn smoke_ticks(seconds: f64, scale: Scale) -> Result<Ticks> {
    in_range("smoke_time", seconds, 0.0..=((STAMPS - 1) as f64 / scale.tick_rate).floor())
        .map(|seconds| scale.ticks(seconds))
}

impl CheckTables {
    pub(crate) fn compile(rules: &Rules, scale: Scale) -> Result<Option<Self>> {
        let checks = &rules.fire_checks;
        smoke_ticks(checks.smoke_time, scale)?;
        in_range("chance_to_extinguish", checks.chance_to_extinguish, 0.0..=1.0)?;
        let interval = scale.ticks(in_range("check_interval", checks.check_interval, 0.0..=1e9)?).max(1);
        let spread_chance =
            in_range("spread_chance", checks.spread_chance, 0.0..=1.0)? * f64::from(u8::from(checks.fire_spread));
        Ok(checks.enabled.then_some(Self { interval, spread_chance }))
    }
}

impl CheckTraits {
    pub(crate) fn compile(material: &Material, rules: &Rules, scale: Scale) -> Result<Self> {
        let checks = &rules.fire_checks;
        let goes_out = in_range(
            "chance_to_extinguish",
            material.chance_to_extinguish.unwrap_or(checks.chance_to_extinguish),
            0.0..=1.0,
        )?;
        let power = material.bursts.map_or(0.0, |burst| burst.power);
        in_range("power", power, 0.0..=crate::limits::BLAST_POWER).map_err(|error| error.within("bursts"))?;
        Ok(Self {
            max_damage: material.max_damage,
            fire_damage: material.fire_damage.unwrap_or(checks.fire_damage),
            goes_out: Odds::of(if rules.settings.weather.fall() == Some(Fall::Rain) {
                2.0 * goes_out
            } else {
                goes_out
            }),
            smoke: smoke_ticks(material.smoke_time.unwrap_or(checks.smoke_time), scale)?,
            bursts: material.bursts,
        })
    }
}

/// When timed fire next has work. It all follows from the flame channel, so it is not saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    /// Whether any cell may be lit.
    pub fires: bool,
    /// The chunks in which some smoke may end, by tick.
    pub smoke: imbl::OrdSet<(Ticks, ChunkPos)>,
}

impl World {
    /// Ends the smoke that is due, and runs a check if one is, as the tick count becomes `now`.
    pub(crate) fn check_fires(&mut self, now: Ticks) {
        while let Some(&(_, position)) = self.now.timers.smoke.get_min().filter(|&&(tick, _)| tick <= now) {
            self.now.timers.smoke.remove_min();
            let Some(slot) = self.cells.map.slot(position) else { continue };
            let (flame, mut ending) = (&self.cells.chunk(slot)[Channel::Flame], Bands::NONE);
            for band in flame.used() & self.cells.chunk(slot).materials.present() {
                ending.set(band, flame.band(band).cells().contains(&smoke_stamp(now)));
            }
            if ending.some() {
                self.cells.looks_changed(slot);
                let flame = &mut self.cells.edit_bands(slot, Stir::whole(ending))[Channel::Flame];
                for band in ending {
                    flame
                        .band_mut(band)
                        .0
                        .as_flattened_mut()
                        .iter_mut()
                        .filter(|stamp| **stamp == smoke_stamp(now))
                        .for_each(|stamp| *stamp = 0);
                }
            }
        }
        if self.has_timed_fires()
            && self.tables.checks.as_ref().is_some_and(|checks| now.is_multiple_of(checks.interval))
        {
            let spreading = self.damage_fires(now);
            let caught = self.spread_fires(&spreading);
            self.now.timers.fires = !spreading.is_empty();
            if self.rules().fire_checks.logging {
                let burning: u32 = spreading.iter().flat_map(|(_, masks)| masks.iter()).map(|mask| mask.count()).sum();
                log::info!("fire check at tick {now}: {burning} still burn, {caught} caught");
            }
        }
    }

    pub(crate) fn has_timed_fires(&self) -> bool {
        self.now.timers.fires && self.tables.checks.is_some() && self.tables.allowed.has(crate::State::Burning)
    }

    /// Notes the fires and the smoke in a chunk that has just been read from bytes.
    pub(crate) fn find_timers(&mut self, slot: u32) {
        let chunk = self.cells.chunk(slot);
        let flames = (chunk[Channel::Flame].used() & chunk.materials.present())
            .flat_map(|band| chunk[Channel::Flame].band(band).cells());
        for flame in flames.copied().filter(|&flame| flame != 0).collect::<BTreeSet<_>>() {
            match flame {
                LIT => self.now.timers.fires = true,
                stamp => {
                    self.now.timers.smoke.insert((smoke_end(stamp, self.now.tick), self.cells.map.position(slot)));
                }
            }
        }
    }
}
