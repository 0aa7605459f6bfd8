//! What the renderer needs to know about a world.

/// An sRGB colour.
pub type Rgb = [u8; 3];

/// The side of the chunks that [`Source::is_uniform`] speaks of, in cells.
pub const CHUNK: i32 = 32;

/// A box of cells, both corners included. y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: [i32; 3],
    /// The highest corner.
    pub max: [i32; 3],
}

bitflags::bitflags! {
    /// The conditions of a cell or a body.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct States: u8 {
        /// Drawn with flames.
        const BURNING = 1;
        /// Drawn dark and blue, with drops.
        const WET = 1 << 1;
        /// Drawn with frost.
        const FROZEN = 1 << 2;
        /// Drawn violet, with sparks.
        const ELECTRIFIED = 1 << 3;
        /// Drawn acid green, with bubbles.
        const POISONED = 1 << 4;
        /// Drawn with smoke.
        const SMOKING = 1 << 5;
        /// Drawn with embers, if its temperature is high enough.
        const HOT = 1 << 6;
        /// Drawn slightly blue.
        const COLD = 1 << 7;
    }
}

/// How a material treats light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    /// Not drawn.
    #[default]
    Air,
    /// Opaque and matt.
    Solid,
    /// Translucent, and darker with depth.
    Liquid,
    /// Mostly transparent.
    Glass,
    /// Opaque, and lights its surroundings, as lava does.
    Glowing,
}

/// The appearance of a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// Its colour in daylight.
    pub color: Rgb,
    /// How it treats light.
    pub finish: Finish,
}

/// A sphere that is not part of the grid. Cell `[0, 0, 0]` spans 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Its centre, in cells.
    pub center: [f32; 3],
    /// Its radius, in cells.
    pub radius: f32,
    /// Its colour in daylight.
    pub color: Rgb,
    /// Its conditions.
    pub states: States,
}

/// A world that can be drawn.
///
/// Reads come from several threads. Each asks for a box inside one chunk and inside the bounds (in an animation, the
/// bounds at its first frame), and must fill slices of exactly that many cells: x fastest, then z, then y.
pub trait Source: Sync {
    /// The cells to draw.
    fn bounds(&self) -> Bounds;

    /// The look of each material, indexed by id. An id past the end is drawn as air.
    fn looks(&self) -> Vec<Look>;

    /// Reads the material ids and states of a box.
    fn read_cells(&self, region: Bounds, materials: &mut [u16], states: &mut [States]);

    /// Reads the temperatures of a box, in degrees Celsius.
    fn read_temperatures(&self, region: Bounds, degrees: &mut [f32]);

    /// Whether all cells of the chunk that starts at cell `chunk * CHUNK` agree in material, states and temperature,
    /// so that reading one is enough. `false` is always correct.
    fn is_uniform(&self, _chunk: [i32; 3]) -> bool {
        false
    }

    /// The colour of a cell that is not air, where it differs from that of its material.
    fn cell_color(&self, _cell: [i32; 3], _material: u16) -> Option<Rgb> {
        None
    }

    /// The current tick, which moves flames and smoke.
    fn tick(&self) -> u64;

    /// The bodies.
    fn bodies(&self) -> Vec<Body> {
        Vec::new()
    }

    /// The wind in metres a second, which bends flames and carries smoke.
    fn wind(&self) -> [f32; 3] {
        [0.0; 3]
    }
}
