//! What stands on the ground: trees and huts.

use emberfield::{CellBox, CellPos, MaterialId};

use super::ground::Palette;
use super::noise::Noise;

#[derive(Clone, Copy)]
pub struct Feature {
    /// The cell of ground under its middle.
    pub foot: CellPos,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Broadleaf {
        trunk: i32,
        radius: i32,
    },
    Conifer {
        height: i32,
    },
    /// `turned` puts its ridge along z.
    Hut {
        turned: bool,
    },
}

impl Kind {
    pub fn tree(noise: Noise) -> Self {
        let size = noise.fork(0).below(4) as i32;
        match noise.below(10) {
            0..4 => Self::Conifer { height: 8 + size },
            4..7 => Self::Broadleaf { trunk: 4 + size, radius: 2 },
            7..9 => Self::Broadleaf { trunk: 6 + size / 2, radius: 3 },
            _ => Self::Broadleaf { trunk: 1, radius: 1 },
        }
    }

    /// How many cells it reaches sideways from its foot.
    pub fn reach(self) -> i32 {
        match self {
            Self::Broadleaf { radius, .. } => radius,
            Self::Conifer { .. } => 3,
            Self::Hut { .. } => 4,
        }
    }
}

impl Feature {
    pub fn cells(self) -> CellBox {
        let ([x, y, z], reach) = (self.foot, self.kind.reach());
        let (depth, height) = match self.kind {
            Kind::Broadleaf { trunk, radius } => (0, trunk + radius),
            Kind::Conifer { height } => (0, height),
            Kind::Hut { .. } => (3, 7),
        };
        CellBox::new([x - reach, y - depth, z - reach], [x + reach, y + height, z + reach])
    }

    /// What a cell within [`cells`](Self::cells) becomes, given what it was.
    #[inline]
    pub fn material(self, cell: CellPos, was: MaterialId, palette: &Palette) -> MaterialId {
        let [x, y, z] = [0, 1, 2].map(|axis| cell[axis] - self.foot[axis]);
        let (trunk, in_crown) = match self.kind {
            Kind::Hut { turned: false } => return hut(x, y, z, palette).unwrap_or(was),
            Kind::Hut { turned: true } => return hut(z, y, x, palette).unwrap_or(was),
            Kind::Broadleaf { trunk, radius } => {
                (trunk, 2 * (x * x + z * z) + 3 * (y - trunk).pow(2) <= 2 * radius * radius + 2 * radius)
            }
            Kind::Conifer { height } => {
                let below_tip = height - y;
                (height - 2, y >= 3 && x * x + z * z <= below_tip * (2 - below_tip % 2) * 2 / 3)
            }
        };
        match (x, z) {
            (0, 0) if (1..=trunk).contains(&y) => palette.wood,
            _ if in_crown && was == MaterialId::AIR => palette.leaves,
            _ => was,
        }
    }
}

/// A wooden hut on a stone footing, under a gabled roof of cloth whose ridge runs `along`.
fn hut(along: i32, y: i32, across: i32, palette: &Palette) -> Option<MaterialId> {
    let roof = 7 - across.abs();
    let in_wall = along.abs() == 3 || across.abs() == 2;
    Some(match (along, y, across) {
        _ if y == roof && across.abs() <= 3 => palette.cloth,
        _ if along.abs() > 3 || across.abs() > 2 || y > roof => return None,
        (_, ..=0, _) => palette.stone,
        (-1, 1..=2, 2) => MaterialId::AIR,
        (1, 2, -2 | 2) | (-3 | 3, 2, 0) => palette.glass,
        _ if in_wall => palette.wood,
        _ => MaterialId::AIR,
    })
}
