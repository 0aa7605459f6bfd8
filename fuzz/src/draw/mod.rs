//! Drawing a case from a seed.
//!
//! Worlds are small but lie across chunk borders. Each case uses a different few of the features, so
//! that some are busy and others fall asleep and must be woken.

mod commands;
mod document;

use emberfield::{CellBox, CellPos};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::Case;

/// The most ticks that a command's `delay` comes to.
pub(crate) const LONGEST_DELAY: u64 = 3;

const BUILT_IN: [&str; 22] = [
    "air",
    "wood",
    "grass",
    "leaves",
    "cloth",
    "oil",
    "flesh",
    "metal",
    "stone",
    "dirt",
    "sand",
    "glass",
    "ash",
    "water",
    "salt_water",
    "ice",
    "snow",
    "poison",
    "lava",
    "battery",
    "torch",
    "tnt",
];

/// The source of chance, and what has been drawn that later draws refer to.
struct Draw {
    rng: Rng,
    extent: CellBox,
    tick_rate: f64,
    cell_size: f64,
    /// Whether edits are small and heat dies out within a few ticks, so that the case keeps falling asleep.
    drowsy: bool,
    /// The materials that the case uses.
    materials: Vec<String>,
}

impl Case {
    /// The case with this seed.
    pub fn draw(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (size, extent) = shape(&mut rng);
        let drowsy = rng.bool();
        let mut draw = Draw { rng, extent, drowsy, tick_rate: 20.0, cell_size: 1.0, materials: Vec::new() };
        let document = draw.document();
        let ticks = draw.pick(&[20, 40, 80, 200]).min(200_000 / extent.volume()).max(12);
        let mut commands = Vec::new();
        if size.is_none() {
            commands.push(json!({ "do": "load", "from": extent.from, "to": extent.to }));
        }
        commands.extend(draw.scenery());
        let kinds: Vec<usize> = (0..draw.pick(&[2, 6, 40])).map(|_| draw.rng.usize(..commands::KINDS)).collect();
        let mut later: Vec<u64> = (0..draw.pick(&[2, 8, 24])).map(|_| draw.rng.u64(..ticks)).collect();
        later.sort_unstable();
        for tick in later {
            let kind = draw.pick(&kinds);
            commands.extend(draw.commands(kind).into_iter().map(|command| with(json!({ "tick": tick }), command)));
        }
        Self { seed, ticks, size, document: table(document), commands: commands.into_iter().map(table).collect() }
    }
}

/// A size, unless the world has no bounds, and the cells that it has.
fn shape(rng: &mut Rng) -> (Option<[u32; 3]>, CellBox) {
    let mut size = [(); 3].map(|()| rng.u32(1..=6));
    match rng.u8(..16) {
        0 => size = [rng.u32(32..=36), rng.u32(32..=34), rng.u32(16..=34)],
        1..=3 => size = [rng.u32(32..=66), rng.u32(1..=2), rng.u32(16..=40)],
        4..=5 => size = [rng.u32(33..=36), rng.u32(33..=36), rng.u32(1..=2)],
        6..=8 => size[rng.usize(..3)] = rng.u32(33..=100),
        _ => {
            // Across fewer borders, a chunk has fewer neighbours that could wake it by luck.
            let corner = [(); 3].map(|()| 32 * rng.i32(-2..=1) + 8 * rng.i32(-2..=2).max(0));
            let reach = rng.i32(4..=9);
            let [from, to] = [-1, 1].map(|side| corner.map(|part| part + side * rng.i32(1..=reach)));
            return (None, CellBox::new(from, to));
        }
    }
    let from = if rng.u8(..4) == 0 { [(); 3].map(|()| -32 * rng.i32(0..=1) - rng.i32(0..=1)) } else { [0; 3] };
    let extent = CellBox::new(from, [0, 1, 2].map(|axis| from[axis] + size[axis] as i32 - 1));
    ((from == [0; 3]).then_some(size), extent)
}

/// A cell of `extent`, often near the border of a band or a chunk.
fn cell_in(rng: &mut Rng, extent: CellBox) -> CellPos {
    [0, 1, 2].map(|axis| {
        let anywhere = rng.i32(extent.from[axis]..=extent.to[axis]);
        let near_border = ((anywhere + 8) & !15) + rng.i32(-4..4);
        if rng.bool() { anywhere } else { near_border.clamp(extent.from[axis], extent.to[axis]) }
    })
}

/// A box within `extent`, which along each axis is thin, of any length, or as long as can be.
pub(crate) fn box_in(rng: &mut Rng, extent: CellBox) -> CellBox {
    let (mut a, mut b) = (cell_in(rng, extent), cell_in(rng, extent));
    for axis in 0..3 {
        match rng.u8(..4) {
            0 => b[axis] = a[axis],
            1 => (a[axis], b[axis]) = (extent.from[axis], extent.to[axis]),
            _ => {}
        }
    }
    CellBox::new(a, b)
}

fn table(value: Value) -> Map<String, Value> {
    if let Value::Object(table) = value { table } else { unreachable!("only tables are drawn") }
}

/// The keys of both tables.
fn with(first: Value, second: Value) -> Value {
    Value::Object(table(first).into_iter().chain(table(second)).collect())
}

impl Draw {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    /// A number with three decimals.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        ((low + self.rng.f64() * (high - low)) * 1000.0).floor() / 1000.0
    }

    /// A table with each key of `all` one time in so many.
    fn some_of(&mut self, times: u32, all: Value) -> Value {
        Value::Object(table(all).into_iter().filter(|_| self.one_in(times)).collect())
    }

    fn material(&mut self) -> String {
        self.materials[self.rng.usize(..self.materials.len())].clone()
    }

    fn degrees(&mut self) -> f64 {
        let (low, high) = self.pick(&[(-20.0, 50.0), (-20.0, 50.0), (100.0, 900.0), (-273.0, 3500.0)]);
        self.between(low, high)
    }

    fn cell(&mut self) -> CellPos {
        cell_in(&mut self.rng, self.extent)
    }

    fn cells(&mut self) -> Value {
        let small = CellBox::around(self.cell(), self.rng.u32(..2)).intersection(self.extent);
        json!(small.filter(|_| self.drowsy && !self.one_in(4)).unwrap_or_else(|| box_in(&mut self.rng, self.extent)))
    }

    /// A position in metres.
    fn point(&mut self) -> [f64; 3] {
        self.cell().map(|part| (f64::from(part) + self.between(0.0, 1.0)) * self.cell_size)
    }
}
