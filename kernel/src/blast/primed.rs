//! Explosives that have been lit: they fall, land, are pushed by blasts and count down.

use serde::{Deserialize, Serialize};

use super::{Blast, rays};
use crate::World;
use crate::cells::Cells;
use crate::tables::Tables;
use crate::units::{PER_CELL, Point};

/// Cells a second that a blast at full impact gives a primed explosive.
const THROW: f64 = 20.0;
/// The fastest that one moves, in steps of a point for each tick.
const TOP_SPEED: i64 = 8 * PER_CELL;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Charge {
    pub blast: Blast,
    /// Steps of a point for each tick.
    pub velocity: Point,
    pub fuse: u32,
}

/// A lit explosive, as a host would draw it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Primed {
    /// Its middle, in metres.
    pub position: [f64; 3],
    /// Ticks until it may go off.
    pub fuse: u32,
    /// The strength of its blast.
    pub power: f64,
}

impl Charge {
    pub(super) fn advance(&mut self, cells: &Cells, tables: &Tables) {
        self.fuse = self.fuse.saturating_sub(1);
        self.velocity[1] -= tables.gravity();
        self.velocity = self.velocity.map(|speed| speed.clamp(-TOP_SPEED, TOP_SPEED));
        let mut stopped = cells.slide(tables, &mut self.blast.position, self.velocity);
        // It is a block, so its middle rests half a cell above the ground, where it slides to a halt.
        if self.velocity[1] <= 0 && cells.slide(tables, &mut { self.blast.position }, [0, -PER_CELL / 2 - 1, 0])[1] {
            self.blast.position[1] = self.blast.position[1].div_euclid(PER_CELL) * PER_CELL + PER_CELL / 2;
            (self.velocity, stopped[1]) = (self.velocity.map(|speed| speed * 7 / 10), true);
        }
        (0..3).filter(|&axis| stopped[axis]).for_each(|axis| self.velocity[axis] = 0);
    }

    pub(super) fn push_away(&mut self, cells: &Cells, tables: &Tables, blast: &Blast) {
        if let Some(impact) = rays::impact(cells, tables, blast, self.blast.position, 0) {
            for (speed, impulse) in self.velocity.iter_mut().zip(impact.impulse) {
                *speed += (impulse * THROW * PER_CELL as f64 / tables.scale.tick_rate) as i64;
            }
        }
    }
}

impl World {
    /// The explosives that are lit, in the order that they go off in when their fuses are equal.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// world.fill([4, 0, 4], [4, 0, 4], world.material("tnt")?)?;
    /// world.apply(Command::Light { at: [4, 0, 4], fuse: Some(10) })?;
    /// assert_eq!(world.primed().count(), 1);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn primed(&self) -> impl Iterator<Item = Primed> {
        let primed = |&Charge { blast, fuse, .. }| Primed {
            position: self.tables.scale.position(blast.position),
            fuse,
            power: blast.power(),
        };
        self.now.blasts.primed.iter().map(primed)
    }
}
