//! Wind zones: boxes, level or upright, that push bodies and lean fire.

use std::collections::BTreeSet;

use emberfield_layout::{ChunkPos, LocalCell, Mask};
use serde::Serialize;

use crate::CellBox;
use crate::error::{Error, Result, in_range};
use crate::rules::Wind;
use crate::tables::corners;
use crate::units::{self, Point, Scale};

/// Ends that differ in height by more metres than this make a zone upright.
const UPRIGHT_ABOVE: f64 = 3.0;
/// The share of a zone's force that moves a body on the ground, and one in the air.
const GRIP: [f64; 2] = [0.25, 1.05];

/// A wind zone, as a host would draw it.
#[derive(Clone, Debug, Serialize)]
pub struct WindZone {
    /// Its name.
    pub id: String,
    /// Whether it blows.
    pub on: bool,
    /// The middle of its box, in metres.
    pub centre: [f64; 3],
    /// Metres along `facing`, up, and across.
    pub size: [f64; 3],
    /// The level unit vector that its box is turned to.
    pub facing: [f64; 3],
    /// Its wind, in metres a second.
    pub velocity: [f64; 3],
    /// Seconds that a particle lives.
    pub particle_lifetime: f64,
    /// How fast a particle moves.
    pub particle_speed: f64,
    #[serde(skip)]
    scale: Scale,
    /// Holds every cell that it touches.
    #[serde(skip)]
    bounds: CellBox,
}

impl WindZone {
    pub(crate) fn compile(wind: &Wind, scale: Scale, switches: &BTreeSet<String>) -> Result<Self> {
        let (from, to) = corners(wind.from, wind.to)?;
        let length = scale.metres(units::distance(scale.point("from", from)?, scale.point("to", to)?) as i64);
        let force = in_range("force", wind.force, -1000.0..=1000.0)?;
        let (width, height) = (in_range("width", wind.width, 0.0..=1e6)?, in_range("height", wind.height, 0.0..=1e6)?);
        let given = |key, value, otherwise| {
            in_range(key, value, 0.0..=1e9).map(|value| if value >= 0.1 { value } else { otherwise })
        };
        let [dx, dy, dz] = [0, 1, 2].map(|axis| to[axis] - from[axis]);
        let level_length = (dx * dx + dz * dz).sqrt();
        let mut centre = [0, 1, 2].map(|axis| (from[axis] + to[axis]) / 2.0);
        let (size, facing, direction) = if dy.abs() > UPRIGHT_ABOVE {
            centre = [from[0], centre[1], from[2]];
            ([width, dy.abs(), width], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0])
        } else if level_length > 0.0 {
            let facing = [dx / level_length, 0.0, dz / level_length];
            ([level_length, height, width], facing, facing)
        } else {
            return Err(Error::invalid("must be beside `from`, or more than 3 m above or below it").within("to"));
        };
        let [along, across] = [facing[0].abs(), facing[2].abs()];
        let extent = [along * size[0] + across * size[2], size[1], across * size[0] + along * size[2]];
        let corner =
            |sign: f64| units::cell_of([0, 1, 2].map(|axis| scale.length(centre[axis] + sign * extent[axis] / 2.0)));
        Ok(Self {
            id: wind.id.clone(),
            on: wind.switch.as_ref().is_none_or(|name| switches.contains(name)),
            velocity: direction.map(|part| part * force),
            particle_lifetime: given("particle_lifetime", wind.particle_lifetime, length / 5.0)?,
            particle_speed: given("particle_speed", wind.particle_speed, 100.0 * force)?,
            bounds: CellBox::new(corner(-1.0), corner(1.0)).grown(1),
            centre,
            size,
            facing,
            scale,
        })
    }

    #[inline]
    pub(crate) fn contains(&self, point: Point) -> bool {
        let [x, y, z] = [0, 1, 2].map(|axis| self.scale.metres(point[axis]) - self.centre[axis]);
        let local = [x * self.facing[0] + z * self.facing[2], y, z * self.facing[0] - x * self.facing[2]];
        (0..3).all(|axis| local[axis].abs() <= self.size[axis] / 2.0)
    }

    /// The cells of a band whose centres are inside.
    pub(crate) fn mask(&self, chunk: ChunkPos, band: usize) -> Mask {
        let mut mask = self.bounds.within(chunk).map_or(Mask::NONE, |part| part.mask(band));
        for (row, x) in mask.cells() {
            mask.set(row, x, self.contains(units::centre_of(chunk.cell(LocalCell::new(band, row, x)))));
        }
        mask
    }

    /// How far it pushes a body in one tick.
    #[inline]
    pub(crate) fn push(&self, on_ground: bool) -> Point {
        self.velocity.map(|speed| self.scale.length(speed * GRIP[usize::from(!on_ground)] / self.scale.tick_rate))
    }
}
