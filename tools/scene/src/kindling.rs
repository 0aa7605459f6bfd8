//! Where to light a bare model, and where to try next if that fire goes nowhere.

use emberfield::{CellBox, CellPos, MaterialId};

use crate::Stage;

const FACES: [CellPos; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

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
    /// The cell nearest the centre that can burn. The first of equals wins.
    pub(crate) fn choose_kindling(&mut self) -> Option<CellPos> {
        let fuel = Fuel::of(self);
        let nearest = fuel.iter().min_by_key(|&cell| fuel.off_centre(cell));
        match nearest {
            Some(_) => self.fuel_at_start = Some(fuel.iter().count()),
            None => self.warnings.push("nothing in the model can burn; a scene can map its `materials`".into()),
        }
        nearest
    }

    /// A cell of the piece of a bare model that holds most of its fuel, if the fire has ended and left that standing.
    pub fn better_kindling(&self) -> Option<CellPos> {
        let at_start = self.fuel_at_start.filter(|_| self.world.is_at_rest() && self.world.rules().settings.fire)?;
        let mut fuel = Fuel::of(self);
        let mut pieces = fuel.cells.cells().filter_map(|cell| fuel.take_piece(cell));
        pieces.find(|&(count, _)| count > at_start / 2).map(|(_, central)| central)
    }
}
