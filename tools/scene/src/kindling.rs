//! Where to light a bare model.

use emberfield::{CellBox, CellPos, MaterialId};

use crate::Stage;

const FACES: [CellPos; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/// A piece is a scrap if another is this many times its size.
const SCRAP: usize = 10;

/// Which cells of a box can burn.
struct Fuel {
    cells: CellBox,
    burns: Vec<bool>,
}

impl Fuel {
    fn of(stage: &Stage) -> Self {
        let (rules, cells) = (stage.world.rules(), stage.bounds());
        let mut by_id = vec![false; 1 << u16::BITS];
        rules.materials().for_each(|(id, material)| by_id[usize::from(id.0)] = rules.burns(material));
        let mut materials = vec![MaterialId::AIR; cells.volume() as usize];
        stage.world.read_materials(cells.from, cells.to, &mut materials).expect("the slice has the size of the box");
        Self { cells, burns: materials.iter().map(|id| by_id[usize::from(id.0)]).collect() }
    }

    fn iter(&self) -> impl Iterator<Item = CellPos> {
        self.cells.cells().zip(&self.burns).filter_map(|(cell, &burns)| burns.then_some(cell))
    }

    /// Four times the squared distance from the middle of the box.
    fn off_centre(&self, cell: CellPos) -> i64 {
        (0..3).map(|axis| i64::from(2 * cell[axis] - self.cells.from[axis] - self.cells.to[axis]).pow(2)).sum()
    }

    fn take(&mut self, cell: CellPos) -> bool {
        self.cells.contains(cell) && std::mem::take(&mut self.burns[self.cells.index_of(cell)])
    }

    /// Removes all that is joined to `start` face to face. Returns how many cells that is, and the most central.
    fn take_piece(&mut self, start: CellPos) -> Option<(usize, CellPos)> {
        let (mut front, mut count, mut central) = (self.take(start).then(|| vec![start])?, 0, start);
        while let Some(cell) = front.pop() {
            (count, central) = (count + 1, std::cmp::min_by_key(central, cell, |&cell| self.off_centre(cell)));
            let neighbours = FACES.map(|step| [0, 1, 2].map(|axis| cell[axis] + step[axis]));
            front.extend(neighbours.into_iter().filter(|&neighbour| self.take(neighbour)));
        }
        Some((count, central))
    }
}

impl Stage {
    /// The cell nearest the centre that can burn; the first of equals wins. If that is part of a mere scrap,
    /// such as a figure on a paved square, also the most central cell of the largest piece.
    pub(crate) fn choose_kindling(&mut self) -> Vec<CellPos> {
        let mut fuel = Fuel::of(self);
        let Some(nearest) = fuel.iter().min_by_key(|&cell| fuel.off_centre(cell)) else {
            self.warnings.push("nothing in the model can burn; a scene can map its `materials`".into());
            return Vec::new();
        };
        let own_size = fuel.take_piece(nearest).map_or(0, |(size, _)| size);
        let largest = fuel.cells.cells().filter_map(|cell| fuel.take_piece(cell)).max();
        let far_larger = largest.filter(|&(size, _)| size > SCRAP * own_size).map(|(_, central)| central);
        std::iter::once(nearest).chain(far_larger).collect()
    }
}
