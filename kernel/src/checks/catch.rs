//! The second half of a check: fire passes to the face neighbours of what still burns.
//!
//! Wind scales the chance of each direction. Where that comes to more than 1, the rest is the chance
//! of leaping to the second cell, unless the one between is a wall.

use emberfield_layout::{BANDS, Bands, Channel, EDGE, LocalCell, Mask, ROWS};
use rustc_hash::FxHashMap;

use super::LIT;
use super::damage::Spreading;
use crate::cells::{Cells, Stir};
use crate::chance::{Chance, Odds, Purpose};
use crate::sweep::FACE_STEPS;
use crate::tables::{Tables, wind_factor};
use crate::{MaterialId, World};

/// The cells of a band that have a set cell `distance` away across `face`, given the `mask` of any
/// band of this chunk (at no step) or of a neighbour.
fn beside(mask: impl Fn([i32; 3], usize) -> Mask, band: usize, face: usize, distance: usize) -> Mask {
    let (here, there) = (|band| mask([0; 3], band), |band| mask(FACE_STEPS[face], band));
    let rises = face % 2 == 1;
    let (low, high, by) = match face / 2 {
        2 => {
            let other = if rises { band + 2 * distance } else { band.wrapping_sub(2 * distance) };
            return if other < BANDS { here(other) } else { there(other % BANDS) };
        }
        axis => {
            let other = match axis {
                0 => there(band),
                _ if band % 2 == face % 2 => there(band ^ 1),
                _ => here(band ^ 1),
            };
            if rises { (here(band), other, distance) } else { (other, here(band), [EDGE, ROWS][axis] - distance) }
        }
    };
    let mut shifted = Mask::NONE;
    if face / 2 == 0 {
        shifted.0.copy_from_slice(&[low.0, high.0].as_flattened()[by..][..EDGE]);
    } else {
        (0..EDGE).for_each(|x| shifted.0[x] = low.0[x] << by | (high.0[x] as u16 >> (ROWS - by)) as i16);
    }
    shifted
}

/// The cells of a band, in a chunk or a neighbour of it, whose material passes `test`.
fn of_material(
    cells: &Cells,
    slot: u32,
    test: impl Fn(MaterialId) -> bool + Copy,
) -> impl Fn([i32; 3], usize) -> Mask + Copy {
    move |step, band| {
        cells.map.neighbours(slot).at(step).map_or(Mask::NONE, |other| cells.chunk(other).materials.mask(band, test))
    }
}

/// The cells of a chunk that share a face with water, if any might.
pub(crate) fn by_water(cells: &Cells, tables: &Tables, slot: u32) -> Option<Box<[Mask; BANDS]>> {
    let is_water = |material| tables.traits(material).water;
    let mut near = FACE_STEPS.into_iter().chain([[0; 3]]).filter_map(|step| cells.map.neighbours(slot).at(step));
    near.any(|other| cells.chunk(other).materials.palette().iter().copied().any(is_water)).then(|| {
        let anywhere = of_material(cells, slot, is_water);
        let own: [Mask; BANDS] = std::array::from_fn(|band| anywhere([0; 3], band));
        let water = |step, band: usize| if step == [0; 3] { own[band] } else { anywhere(step, band) };
        Box::new(std::array::from_fn(|band| {
            (0..6).fold(Mask::NONE, |touching, face| touching | beside(water, band, face, 1))
        }))
    })
}

impl World {
    /// Returns how many cells caught.
    pub(super) fn spread_fires(&mut self, spreading: &Spreading) -> u64 {
        let (tables, cells) = (&*self.tables, &self.cells);
        let Some(checks) = tables.checks.as_ref().filter(|checks| checks.spread_chance > 0.0) else { return 0 };
        let burning: FxHashMap<u32, &[Mask; BANDS]> = spreading.iter().map(|(slot, masks)| (*slot, &**masks)).collect();
        let near =
            |slot| FACE_STEPS.into_iter().chain([[0; 3]]).filter_map(move |step| cells.map.neighbours(slot).at(step));
        let mut slots: Vec<u32> = burning.keys().copied().flat_map(near).collect();
        slots.sort_unstable();
        slots.dedup();
        let toward_here =
            |wind| FACE_STEPS.map(|step| checks.spread_chance * wind_factor(wind, step.map(|part| -part)));
        let chances: Vec<[f64; 6]> = tables.surroundings.winds().map(toward_here).collect();
        let chance = Chance::new(self.now.seed, self.now.tick, Purpose::Catch);

        let caught = self.scheduler.map(slots.len(), slots.len() as u64 * 20_000, |index| {
            let (slot, mut caught) = (slots[index], Vec::new());
            let (chunk, position) = (cells.chunk(slot), cells.map.position(slot));
            let lit = |step, band: usize| {
                cells
                    .map
                    .neighbours(slot)
                    .at(step)
                    .and_then(|other| burning.get(&other))
                    .map_or(Mask::NONE, |masks| masks[band])
            };
            let walls = of_material(cells, slot, |material| tables.traits(material).wall);
            let mut wet = None;
            for band in chunk.materials.present() {
                let unlit = Mask::of(chunk[Channel::Flame].band(band), |flame| flame == 0);
                if !unlit.some() {
                    continue;
                }
                let mut open = None;
                let mut catching = Mask::NONE;
                for (face, distance) in (0..6).flat_map(|face| [(face, 1), (face, 2)]) {
                    let odds = |wind: usize| Odds::of(chances[wind][face] - (distance - 1) as f64);
                    if (0..chances.len()).all(|wind| odds(wind) == Odds(0)) {
                        continue;
                    }
                    let mut reached = beside(lit, band, face, distance) & unlit;
                    if !reached.some() {
                        continue;
                    }
                    reached &= *open.get_or_insert_with(|| {
                        let wet: &Option<_> = wet.get_or_insert_with(|| by_water(cells, tables, slot));
                        let barred = tables.surroundings.protected(position, band)
                            | wet.as_ref().map_or(Mask::NONE, |masks| masks[band]);
                        unlit & !barred & chunk.materials.mask(band, |material| tables.traits(material).flammable)
                    });
                    if distance == 2 {
                        reached &= !beside(walls, band, face, 1);
                    }
                    if (0..chances.len()).any(|wind| odds(wind) != Odds::CERTAIN) {
                        for (row, x) in reached.cells() {
                            let cell = position.cell(LocalCell::new(band, row, x));
                            let draw = chance.nth((2 * face + distance) as u64).at(cell);
                            reached.set(row, x, draw.happens(odds(tables.surroundings.wind_at(cell))));
                        }
                    }
                    catching |= reached;
                }
                caught.extend(catching.some().then_some((band, catching)));
            }
            caught
        });

        let mut count = 0;
        for (slot, caught) in slots.into_iter().zip(caught).filter(|(_, caught)| !caught.is_empty()) {
            let bands = caught.iter().fold(Bands::NONE, |bands, &(band, _)| bands | Bands::one(band));
            self.cells.looks_changed(slot);
            let flame = &mut self.cells.edit_bands(slot, Stir::whole(bands))[Channel::Flame];
            for (band, catching) in caught {
                let flames = flame.band_mut(band);
                catching.cells().for_each(|(row, x)| flames.0[row][x] = LIT);
                count += u64::from(catching.count());
            }
        }
        count
    }
}
