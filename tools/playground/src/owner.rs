//! What owns a kernel world: the stage that a scene built, or the eruption's director.

use emberfield::{CellPos, MaterialId, Result, Snapshot, World};
use emberfield_eruption::Director;
use emberfield_render::{Rgb, Source};
use emberfield_scene::Stage;

pub enum Owner {
    Stage(Box<Stage>),
    Eruption { director: Box<Director>, walking: [f64; 2] },
}

pub enum Moment {
    World(Snapshot),
    Eruption(emberfield_eruption::Moment),
}

impl Owner {
    pub fn world(&self) -> &World {
        match self {
            Self::Stage(stage) => &stage.world,
            Self::Eruption { director, .. } => director.world(),
        }
    }

    pub fn world_mut(&mut self) -> &mut World {
        match self {
            Self::Stage(stage) => &mut stage.world,
            Self::Eruption { director, .. } => director.world_mut(),
        }
    }

    pub fn step(&mut self) -> Result<()> {
        match self {
            Self::Stage(stage) => stage.step(),
            Self::Eruption { director, walking } => director.step(*walking),
        }
    }

    pub fn snapshot(&mut self) -> Moment {
        match self {
            Self::Stage(stage) => Moment::World(stage.world.snapshot()),
            Self::Eruption { director, .. } => Moment::Eruption(director.snapshot()),
        }
    }

    pub fn restore(&mut self, moment: &Moment) -> Result<()> {
        match (self, moment) {
            (Self::Stage(stage), Moment::World(snapshot)) => stage.world.restore(snapshot),
            (Self::Eruption { director, .. }, Moment::Eruption(moment)) => director.restore(moment),
            _ => return Err(emberfield::Error::Invalid("the eruption shares snapshots with no other world".into())),
        }
        Ok(())
    }

    /// The colour that a cell has from a model, until its material changes.
    pub fn model_color(&self, cell: CellPos, material: MaterialId) -> Option<Rgb> {
        match self {
            Self::Stage(stage) => stage.cell_color(cell, material.0),
            Self::Eruption { .. } => None,
        }
    }
}
