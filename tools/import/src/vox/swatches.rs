//! Fits a model's palette into the 255 slots of a `.vox` file. Colours that came from one keep
//! their slot; the rest share what is left.

use std::collections::BTreeMap;

use crate::color::distance;
use crate::{Color, Entry, Model, Problem, Source};

/// What one slot holds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Swatch {
    pub color: Color,
    pub surface: BTreeMap<String, String>,
}

impl Swatch {
    fn of(entry: &Entry) -> Self {
        let settings: &[(&str, &str)] = match entry.material.as_str() {
            "metal" | "battery" => &[("_type", "_metal"), ("_metal", "0.6")],
            "glass" | "ice" | "water" | "salt_water" => &[("_type", "_glass"), ("_trans", "0.5")],
            "lava" | "torch" => &[("_type", "_emit"), ("_emit", "0.5")],
            _ => &[],
        };
        let surface = match &entry.source {
            Source::Vox { surface, .. } => surface.clone(),
            _ => settings.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
        };
        Self { color: entry.color, surface }
    }
}

pub(super) struct Swatches {
    /// What each slot in use holds, by its index in the file.
    pub slots: BTreeMap<u8, Swatch>,
    /// Each entry's slot; 0 for air.
    pub slot_of_entry: Vec<u8>,
    /// How many swatches found no slot.
    pub merged: usize,
}

/// A swatch with no slot of its own yet.
struct Waiting {
    swatch: Swatch,
    entries: Vec<usize>,
    cells: u64,
    /// The distance to the most similar slot, and that slot.
    nearest: (u32, u8),
}

impl Waiting {
    fn consider(&mut self, slot: u8, swatch: &Swatch) {
        let apart = distance(self.swatch.color, swatch.color);
        self.nearest = self.nearest.min((2 * apart + u32::from(self.swatch != *swatch), slot));
    }
}

impl Swatches {
    pub fn fit(model: &Model) -> Result<Self, Problem> {
        let mut slots = BTreeMap::new();
        let mut slot_of_entry = vec![0; model.palette.len()];
        let mut others = BTreeMap::<Swatch, (Vec<usize>, u64)>::new();
        for (number, (entry, cells)) in model.palette.iter().zip(model.census()?).enumerate() {
            if cells == 0 || entry.is_air() {
                continue;
            }
            let swatch = Swatch::of(entry);
            if let Source::Vox { index: index @ 1.., .. } = entry.source
                && *slots.entry(index).or_insert_with(|| swatch.clone()) == swatch
            {
                slot_of_entry[number] = index;
            } else {
                let other = others.entry(swatch).or_default();
                other.0.push(number);
                other.1 += cells;
            }
        }

        let mut waiting: Vec<_> = others
            .into_iter()
            .map(|(swatch, (entries, cells))| Waiting { swatch, entries, cells, nearest: (u32::MAX, 0) })
            .collect();
        for other in &mut waiting {
            slots.iter().for_each(|(&slot, swatch)| other.consider(slot, swatch));
        }
        // Each free slot goes to the swatch that would be missed most.
        let free: Vec<u8> = (1..=255).filter(|slot| !slots.contains_key(slot)).collect();
        for slot in free {
            let inexact = waiting.iter().filter(|other| other.nearest.0 > 0);
            let Some(worst) = inexact.max_by_key(|other| u64::from(other.nearest.0) * other.cells) else {
                break;
            };
            let swatch = worst.swatch.clone();
            waiting.iter_mut().for_each(|other| other.consider(slot, &swatch));
            slots.insert(slot, swatch);
        }

        for other in &waiting {
            other.entries.iter().for_each(|&entry| slot_of_entry[entry] = other.nearest.1);
        }
        let merged = waiting.iter().filter(|other| other.nearest.0 > 0).count();
        Ok(Self { slots, slot_of_entry, merged })
    }
}
