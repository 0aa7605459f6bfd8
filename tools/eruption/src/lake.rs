//! The lava lake, whose level follows from the clock alone.

use emberfield::command::RaiseLava;
use emberfield::{Command, Result, World};

use crate::mountain::{CENTRE, CRATER_FLOOR, RIM_HEIGHT, RIM_RADIUS, from_centre};

/// The lake in the crater. Its extent is the circle of [`RIM_RADIUS`] round [`CENTRE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lake {
    /// The y of its highest cells.
    level: i32,
}

impl Lake {
    /// One cell deep at 0, and over the rim at 1 but no sooner.
    pub(crate) fn at(clock: f64) -> Self {
        Self { level: CRATER_FLOOR + (clock * f64::from(RIM_HEIGHT - CRATER_FLOOR)) as i32 }
    }

    /// The height of its surface.
    pub fn surface(self) -> f64 {
        f64::from(self.level + 1)
    }

    /// Whether a point is under the surface and within the extent.
    pub fn covers(self, [x, y, z]: [f64; 3]) -> bool {
        y < self.surface() && from_centre([x, z].map(|part| part.floor() as i32)) <= f64::from(RIM_RADIUS)
    }

    pub(crate) fn fill(self, world: &mut World) -> Result<()> {
        let [x, z] = CENTRE.map(|part| part as i32);
        let lake = RaiseLava {
            from: [x - RIM_RADIUS, CRATER_FLOOR, z - RIM_RADIUS],
            to: [x + RIM_RADIUS - 1, RIM_HEIGHT, z + RIM_RADIUS - 1],
            level: self.level,
            material: "lava".into(),
            round: true,
        };
        world.apply(Command::RaiseLava(lake)).map(drop)
    }
}
