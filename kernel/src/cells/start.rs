//! The values that cells start with when a box is given materials, or is given values.

use emberfield_layout::{Band, Bands, Channel, Chunk, ChunkPos, LocalBox, LocalCell, Materials};

use crate::chance::Chance;
use crate::command::Draw;
use crate::error::{Result, in_range};
use crate::tables::{Tables, Traits};
use crate::units::{self, DEGREES};
use crate::{CellPos, MaterialId};

/// Up to this many materials in a chunk, working out a band's values for each is quicker than for each cell.
const FEW: usize = 32;

/// How the values of cells are set once their materials are.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// Whether they keep what is not drawn.
    pub keep: bool,
    /// The ranges that the temperature, water, charge and poison are drawn from.
    pub draws: [Option<[i16; 2]>; 4],
    pub chance: Chance,
}

pub(super) fn range_of(channel: Channel, key: &str, draw: Draw) -> Result<[i16; 2]> {
    let [a, b] = match draw {
        Draw::Exactly(value) => [value; 2],
        Draw::Between(ends) => ends,
    };
    let fixed = |value| match channel {
        Channel::Heat => in_range(key, value, DEGREES).map(units::heat),
        _ => in_range(key, value, 0.0..=1.0).map(units::level),
    };
    let (a, b) = (fixed(a)?, fixed(b)?);
    Ok([a.min(b), a.max(b)])
}

impl Start {
    pub fn apply(&self, tables: &Tables, chunk: &mut Chunk, position: ChunkPos, part: LocalBox) {
        let Chunk { materials, planes } = chunk;
        let warmest = *tables.surroundings.ambient_range(position.cells()).end();
        for (channel, plane) in Channel::ALL.into_iter().zip(planes) {
            let quantity = channel as usize;
            let is_special = |material| {
                let traits: &Traits = tables.traits(material);
                quantity < 4 && traits.fresh(warmest)[quantity] != 0
                    || channel == Channel::Heat && traits.held_heat.is_some()
            };
            let mut bands = part.bands();
            if self.draws.get(quantity).is_none_or(Option::is_none) {
                let any_special = materials.palette().iter().any(|&material| is_special(material));
                let unused = bands & !plane.used();
                bands &= plane.used();
                unused
                    .filter(|_| any_special)
                    .for_each(|band| bands.set(band, materials.mask(band, is_special).some()));
            }
            let mut touched = false;
            for band in bands {
                let mut values = *plane.band(band);
                self.set_band(tables, (materials, position, part), (channel, band), &mut values);
                if *plane.band(band) != values {
                    plane.store(bands & Bands(u64::MAX << band));
                    (*plane.band_mut(band), touched) = (values, true);
                }
            }
            if touched {
                plane.shrink(materials.present());
            }
        }
    }

    fn set_band(
        &self,
        tables: &Tables,
        (materials, position, part): (&Materials, ChunkPos, LocalBox),
        (channel, band): (Channel, usize),
        values: &mut Band,
    ) {
        let varies = self.draws.get(channel as usize).is_some_and(|draw| draw.is_some_and(|[low, high]| low != high))
            || channel == Channel::Heat && tables.surroundings.climates_in(position.cells()).next().is_some();
        if varies || materials.palette().len() > FEW || !materials.present().has(band) {
            for (row, x) in part.rows(band).flat_map(|row| part.lanes().map(move |x| (row, x))) {
                let (cell, value) = (LocalCell::new(band, row, x), &mut values.0[row][x]);
                *value = self.value(tables, channel, materials.get(cell), position.cell(cell), *value);
            }
            return;
        }
        // A cell's value is then its old one, held within bounds that depend on its material alone.
        let (mut bounds, cell) = ([[0; 2]; FEW], position.cell(LocalCell::new(band, 0, 0)));
        for (bounds, &material) in bounds.iter_mut().zip(materials.palette()) {
            *bounds = [i16::MIN, i16::MAX].map(|old| self.value(tables, channel, material, cell, old));
        }
        let (indices, lanes) = (materials.index_planes()[0].band(band), *part.lanes().start()..part.lanes().end() + 1);
        for row in part.rows(band) {
            for (value, &index) in values.0[row][lanes.clone()].iter_mut().zip(&indices.0[row][lanes.clone()]) {
                let [lowest, highest] = bounds[usize::from(index) % FEW];
                *value = lowest.max(*value).min(highest);
            }
        }
    }

    #[inline]
    fn value(&self, tables: &Tables, channel: Channel, material: MaterialId, cell: CellPos, old: i16) -> i16 {
        let (traits, quantity) = (tables.traits(material), channel as usize);
        let kept = if self.keep { old } else { 0 };
        let drawn = || {
            let [low, high] = self.draws[quantity]?;
            Some(low + self.chance.nth(quantity as u64).at(cell).below((high - low) as u32 + 1) as i16)
        };
        match channel {
            _ if material == MaterialId::VOID => 0,
            Channel::Heat => {
                let ambient = tables.surroundings.ambient(cell);
                let otherwise = || if self.keep { old } else { traits.fresh(ambient)[0] };
                traits
                    .held_heat
                    .or_else(drawn)
                    .map_or_else(otherwise, |temperature| units::offset(temperature, ambient))
            }
            Channel::Water | Channel::Charge | Channel::Poison => {
                drawn().unwrap_or(kept).max(traits.held[quantity - 1])
            }
            Channel::Flame if !traits.flammable => 0,
            _ => kept,
        }
    }
}
