//! A picture of the cells at one moment, and how two pictures differ.

use std::sync::Arc;

use emberfield_layout::{BANDS, Bands, Chunk, ChunkPos, LocalCell, Mask};
use emberfield_scheduler::Scheduler;

use crate::cells::Archive;
use crate::simd::Level;
use crate::sweep::{Classifier, Site};
use crate::tables::Tables;
use crate::weather::Sky;
use crate::{CellPos, MaterialId, State, States, World};

#[derive(Clone)]
pub(super) struct Frame {
    chunks: Archive,
    tables: Arc<Tables>,
    sky: Sky,
}

/// One cell, before and after.
pub(super) struct Difference {
    pub at: CellPos,
    pub materials: [MaterialId; 2],
    pub states: [States; 2],
    /// Whether its four quantities were all zero, and are no longer.
    pub stirred: bool,
}

/// One chunk of a frame, ready to be read.
struct View<'a> {
    chunk: &'a Chunk,
    site: Site<'a>,
    exposed: Option<Box<[Mask; BANDS]>>,
    classifier: Classifier,
}

impl Frame {
    pub fn of(world: &mut World) -> Self {
        Self { chunks: world.cells.archive().clone(), tables: world.tables.clone(), sky: world.now.sky.clone() }
    }

    /// The cells that differ in material, in one of `states` or, if asked, by having stirred. Chunk by chunk.
    pub fn differences(
        &self,
        after: &Self,
        level: Level,
        scheduler: &Scheduler,
        states: States,
        stirrings: bool,
    ) -> Vec<Difference> {
        let rained_on = self.sky.is_wet() || after.sky.is_wet();
        let everywhere = !(Arc::ptr_eq(&self.tables, &after.tables) || after.tables.gives_the_states_of(&self.tables))
            || self.sky.is_wet() != after.sky.is_wet()
            || rained_on && !self.sky.has_heights_of(&after.sky);
        let mut positions: Vec<ChunkPos> = self.chunks.differences(&after.chunks).collect();
        if everywhere {
            positions.extend(after.chunks.positions());
        } else if rained_on {
            let columns: Vec<_> = positions
                .iter()
                .flat_map(|&position| after.chunks.column(position))
                .map(|(position, _)| position)
                .collect();
            positions.extend(columns);
        }
        positions.sort_unstable();
        positions.dedup();
        let void = Chunk::default();
        let found = scheduler.map(positions.len(), positions.len() as u64 * 10_000, |index| {
            let views = [self, after].map(|frame| frame.view(positions[index], &void));
            compare(views, level, states, [stirrings, everywhere || rained_on])
        });
        found.into_iter().flatten().collect()
    }

    fn view<'a>(&'a self, position: ChunkPos, void: &'a Chunk) -> View<'a> {
        let (chunk, mut classifier) = (self.chunks.get(position).unwrap_or(void), Classifier::default());
        classifier.palette.prepare(chunk.materials.palette(), &self.tables, 0, crate::tables::Dither::at(0));
        let exposed = self.sky.is_wet().then(|| self.sky.exposed(position, self.chunks.column(position)));
        View { chunk, site: Site::new(&self.tables, position, self.sky.is_wet()), exposed, classifier }
    }
}

fn compare(
    mut views: [View<'_>; 2],
    level: Level,
    wanted: States,
    [stirrings, all_bands]: [bool; 2],
) -> Vec<Difference> {
    let (chunks @ [before, after], position) = (views.each_ref().map(|view| view.chunk), views[0].site.position);
    let mut differences = Vec::new();
    let renamed = !after.materials.palette().starts_with(before.materials.palette());
    for band in before.materials.present() | after.materials.present() {
        // The cells whose material may differ.
        let loaded = Bands(before.materials.present().0 ^ after.materials.present().0);
        let mut rebuilt = if renamed || loaded.has(band) { Mask::ALL } else { Mask::NONE };
        for (a, b) in before.materials.index_planes().into_iter().zip(after.materials.index_planes()) {
            if !a.shares_storage_with(b) {
                rebuilt |= Mask::between(a.band(band), b.band(band));
            }
        }
        let mut planes = before.planes.iter().zip(&after.planes);
        if !(rebuilt.some()
            || all_bands
            || planes.any(|(a, b)| !a.shares_storage_with(b) && a.band(band) != b.band(band)))
        {
            continue;
        }
        let masks = views.each_mut().map(|View { chunk, site, exposed, classifier }| {
            classifier
                .inspect(level, *site, chunk, band, exposed.as_ref().map_or(&Mask::NONE, |exposed| &exposed[band]))
                .states
        });
        let [were_off_rest, are_off_rest] = chunks.map(|chunk| {
            let planes = chunk.planes[..4]
                .iter()
                .filter(|plane| stirrings && (plane.used() & chunk.materials.present()).has(band));
            planes.fold(Mask::NONE, |off, plane| off | Mask::of(plane.band(band), |value| value != 0))
        });
        let stirred = are_off_rest & !were_off_rest;
        let differ =
            wanted.iter().fold(stirred, |differ, state| differ | masks[0][state as usize] ^ masks[1][state as usize]);
        for (row, x) in (rebuilt | differ).cells() {
            let cell = LocalCell::new(band, row, x);
            let materials = chunks.map(|chunk| chunk.materials.get(cell));
            if differ.has(row, x) || materials[0] != materials[1] {
                let states = masks
                    .each_ref()
                    .map(|masks| wanted.iter().filter(|&state: &State| masks[state as usize].has(row, x)).collect());
                differences.push(Difference {
                    at: position.cell(cell),
                    materials,
                    states,
                    stirred: stirred.has(row, x),
                });
            }
        }
    }
    differences
}
