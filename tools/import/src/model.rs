//! The dense, y-up grid that every format is read into and written from.

use crate::minecraft::Extras;
use crate::{Entry, Problem, Warning, limits};

/// A box of cells and the palette that they index.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Cells along x, y (up) and z.
    pub size: [u32; 3],
    /// A palette index for each cell, at `(y * size_z + z) * size_x + x`. 0 is air.
    pub cells: Vec<u16>,
    /// The kinds of cell. Entry 0 is air.
    pub palette: Vec<Entry>,
    /// What was guessed or left out in reading.
    pub warnings: Vec<Warning>,
    pub(crate) extras: Extras,
}

impl Model {
    /// A model of air. Fails if `size` is zero on any side or over the [`limits`].
    pub fn empty(size: [u32; 3]) -> Result<Self, Problem> {
        Self::of_size(size.map(u64::from))
    }

    pub(crate) fn of_size(size: [u64; 3]) -> Result<Self, Problem> {
        Ok(Self {
            cells: vec![0; volume(size)?],
            size: size.map(|side| side as u32),
            palette: vec![Entry::from_material("air", [0; 3])],
            warnings: Vec::new(),
            extras: Extras::default(),
        })
    }

    /// Where the cell at a position inside the model is in [`cells`](Self::cells).
    #[inline]
    pub fn index(&self, [x, y, z]: [u32; 3]) -> usize {
        (y as usize * self.size[2] as usize + z as usize) * self.size[0] as usize + x as usize
    }

    /// The position, if it is inside the model.
    pub(crate) fn inside(&self, position: [i64; 3]) -> Option<[u32; 3]> {
        (0..3)
            .all(|axis| (0..i64::from(self.size[axis])).contains(&position[axis]))
            .then(|| position.map(|coordinate| coordinate as u32))
    }

    /// The entry of the cell at a position inside the model.
    pub fn entry_at(&self, position: [u32; 3]) -> &Entry {
        &self.palette[usize::from(self.cells[self.index(position)])]
    }

    /// How many cells are not air.
    pub fn filled_cells(&self) -> usize {
        let filled: Vec<bool> = self.palette.iter().map(|entry| !entry.is_air()).collect();
        self.cells.iter().filter(|&&cell| filled[usize::from(cell)]).count()
    }

    /// Appends an entry to the palette and returns its index. Add each kind of cell once.
    pub fn add_entry(&mut self, entry: Entry) -> Result<u16, Problem> {
        self.check_room(1)?;
        self.palette.push(entry);
        Ok((self.palette.len() - 1) as u16)
    }

    /// Copies `other` into this model with its lowest corner at `at`, entries and block entities
    /// included. Its entry 0 leaves cells as they are, and what falls outside is cut off.
    pub fn paste(&mut self, other: &Model, at: [i32; 3]) -> Result<(), Problem> {
        self.check_room(other.palette.len() - 1)?;
        let entry_shift = (self.palette.len() - 1) as u16;
        self.palette.extend_from_slice(&other.palette[1..]);

        let at = at.map(i64::from);
        let depth = other.size[2] as usize;
        for (row, cells) in other.cells.chunks(other.size[0] as usize).enumerate() {
            let (y, z) = (at[1] + (row / depth) as i64, at[2] + (row % depth) as i64);
            for (x, &cell) in (at[0]..).zip(cells).filter(|&(_, &cell)| cell != 0) {
                if let Some(position) = self.inside([x, y, z]) {
                    let index = self.index(position);
                    self.cells[index] = cell + entry_shift;
                }
            }
        }
        self.extras.paste(&other.extras, at, entry_shift);
        Ok(())
    }

    /// How many cells each entry has. Fails if the public fields no longer agree with each other.
    pub(crate) fn census(&self) -> Result<Vec<u64>, Problem> {
        if self.cells.len() != volume(self.size.map(u64::from))? {
            return Err(Problem::damaged("the number of cells does not fit the size"));
        }
        let mut counts = vec![0; self.palette.len()];
        for run in self.cells.chunk_by(|a, b| a == b) {
            let count = counts.get_mut(usize::from(run[0]));
            *count.ok_or_else(|| not_in_palette(run[0]))? += run.len() as u64;
        }
        Ok(counts)
    }

    fn check_room(&self, entries: usize) -> Result<(), Problem> {
        limits::check((self.palette.len() + entries) as u64, limits::PALETTE_ENTRIES, "palette entries")
    }
}

/// The number of cells in a box, if a model may be that size.
pub(crate) fn volume(size: [u64; 3]) -> Result<usize, Problem> {
    if size.contains(&0) {
        return Err(Problem::Empty);
    }
    if size.iter().any(|&side| side > limits::SIDE) || size.iter().product::<u64>() > limits::CELLS {
        return Err(Problem::TooLarge(size));
    }
    Ok(size.iter().product::<u64>() as usize)
}

#[cold]
pub(crate) fn not_in_palette(index: impl std::fmt::Display) -> Problem {
    Problem::damaged(format!("a cell uses entry {index}, which is not in the palette"))
}
