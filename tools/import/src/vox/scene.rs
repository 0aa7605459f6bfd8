//! Flattens a scene graph into the visible instances of its first frame.

use std::array::from_fn;
use std::collections::HashSet;

use dot_vox::{Dict, DotVoxData, SceneNode};

use super::outline::{Outline, Shape};
use crate::{Problem, limits};

/// A signed permutation of the axes, then a translation.
#[derive(Clone, Copy)]
struct Transform {
    /// The input axis that each output axis takes.
    axes: [usize; 3],
    signs: [i64; 3],
    translation: [i64; 3],
}

impl Transform {
    const IDENTITY: Self = Self { axes: [0, 1, 2], signs: [1; 3], translation: [0; 3] };
    const Z_UP_TO_Y_UP: Self = Self { axes: [0, 2, 1], signs: [1, 1, -1], translation: [0; 3] };

    /// Reads a keyframe's `_r` (two bits each for the first two rows' columns, then three sign
    /// bits) and `_t`.
    fn of_frame(frame: &Dict) -> Result<Self, Problem> {
        let invalid = |what, text| Problem::damaged(format!("{text:?} is not a {what}"));
        let mut transform = Self::IDENTITY;
        if let Some(text) = frame.get("_r") {
            let bits: u8 = text.trim().parse().map_err(|_| invalid("rotation", text))?;
            let (first, second) = (usize::from(bits & 3), usize::from((bits >> 2) & 3));
            if first == second || first == 3 || second == 3 {
                return Err(invalid("rotation", text));
            }
            transform.axes = [first, second, 3 - first - second];
            transform.signs = from_fn(|row| if bits & (16 << row) == 0 { 1 } else { -1 });
        }
        if let Some(text) = frame.get("_t") {
            let numbers: Option<Vec<i32>> = text.split_whitespace().map(|n| n.parse().ok()).collect();
            let numbers = numbers.and_then(|numbers| <[i32; 3]>::try_from(numbers).ok());
            transform.translation = numbers.ok_or_else(|| invalid("translation", text))?.map(i64::from);
        }
        Ok(transform)
    }

    fn apply(&self, point: [i64; 3]) -> [i64; 3] {
        from_fn(|row| self.signs[row] * point[self.axes[row]] + self.translation[row])
    }

    /// The transform that applies `inner` first, then this one.
    fn after(&self, inner: &Self) -> Self {
        Self {
            axes: self.axes.map(|axis| inner.axes[axis]),
            signs: from_fn(|row| self.signs[row] * inner.signs[self.axes[row]]),
            translation: self.apply(inner.translation),
        }
    }
}

/// One placement of one of the file's voxel lists.
pub(super) struct Instance {
    pub shape: usize,
    voxel_to_cell: Transform,
}

impl Instance {
    /// The y-up cell that a voxel of the shape lands in.
    pub fn place(&self, voxel: [i64; 3]) -> [i64; 3] {
        self.voxel_to_cell.apply(voxel)
    }
}

#[derive(Default)]
pub(super) struct Scene {
    /// In the file's order: where two overlap, the later one shows.
    pub instances: Vec<Instance>,
    pub animated: bool,
}

impl Scene {
    pub fn flatten(file: &DotVoxData, outline: &Outline) -> Result<Self, Problem> {
        let layers = outline.layers.iter().zip(&file.layers);
        let mut walk = Walk {
            file,
            outline,
            hidden_layers: layers.filter(|(_, layer)| layer.hidden()).map(|(&id, _)| id).collect(),
            ancestors: Vec::new(),
            visits: 0,
            scene: Self::default(),
        };
        if !file.scenes.is_empty() {
            walk.visit(0, &Transform::Z_UP_TO_Y_UP)?;
        } else if !outline.shapes.is_empty() {
            // Before scene graphs, several models in a file were the frames of an animation.
            walk.scene.animated = outline.shapes.len() > 1;
            walk.add_instance(0, &Transform::Z_UP_TO_Y_UP)?;
        }
        Ok(walk.scene)
    }
}

struct Walk<'a> {
    file: &'a DotVoxData,
    outline: &'a Outline<'a>,
    hidden_layers: HashSet<u32>,
    ancestors: Vec<u32>,
    visits: u64,
    scene: Scene,
}

impl Walk<'_> {
    fn visit(&mut self, id: u32, outer: &Transform) -> Result<(), Problem> {
        if self.ancestors.contains(&id) {
            return Err(Problem::damaged(format!("scene node {id} contains itself")));
        }
        let Some(&place) = self.outline.nodes.get(&id) else {
            return Err(Problem::damaged(format!("scene node {id} is missing")));
        };
        self.ancestors.push(id);
        limits::check(self.ancestors.len() as u64, limits::NESTING, "levels of nesting")?;
        self.count_visits(1)?;

        match &self.file.scenes[place] {
            SceneNode::Transform { attributes, .. }
            | SceneNode::Group { attributes, .. }
            | SceneNode::Shape { attributes, .. }
                if attributes.get("_hidden").is_some_and(|hidden| hidden == "1") => {}
            SceneNode::Transform { layer_id, .. } if self.hidden_layers.contains(layer_id) => {}
            SceneNode::Transform { frames, child, .. } => {
                let own = match self.first_frame(frames, |frame| &frame.attributes)? {
                    Some(frame) => Transform::of_frame(&frame.attributes)?,
                    None => Transform::IDENTITY,
                };
                self.visit(*child, &outer.after(&own))?;
            }
            SceneNode::Group { children, .. } => {
                children.iter().try_for_each(|&child| self.visit(child, outer))?;
            }
            SceneNode::Shape { models, .. } => {
                if let Some(frame) = self.first_frame(models, |frame| &frame.attributes)? {
                    self.add_instance(frame.model_id as usize, outer)?;
                }
            }
        }
        self.ancestors.pop();
        Ok(())
    }

    /// Nodes can be shared, so a small file can describe a scene of any size.
    fn count_visits(&mut self, visits: usize) -> Result<(), Problem> {
        self.visits += visits as u64;
        limits::check(self.visits, limits::VOX_NODES, "scene nodes")
    }

    /// The keyframe with the lowest number.
    fn first_frame<'f, F>(
        &mut self,
        frames: &'f [F],
        attributes: impl Fn(&F) -> &Dict,
    ) -> Result<Option<&'f F>, Problem> {
        self.scene.animated |= frames.len() > 1;
        self.count_visits(frames.len().saturating_sub(1))?;
        let number = |frame: &F| attributes(frame).get("_f")?.parse::<u32>().ok();
        Ok(frames.iter().min_by_key(|frame| number(frame).unwrap_or(0)))
    }

    fn add_instance(&mut self, shape: usize, transform: &Transform) -> Result<(), Problem> {
        let Some(Shape { size, .. }) = self.outline.shapes.get(shape) else {
            return Err(Problem::damaged(format!("the scene uses model {shape}, which is missing")));
        };
        // A shape turns about the grid point at half its size, rounded down.
        let translation = size.map(|side| -i64::from(side / 2));
        let mut voxel_to_cell = transform.after(&Transform { translation, ..Transform::IDENTITY });
        // On a flipped axis, a voxel's lowest corner becomes its cell's highest.
        for row in 0..3 {
            voxel_to_cell.translation[row] += voxel_to_cell.signs[row].min(0);
        }
        self.scene.instances.push(Instance { shape, voxel_to_cell });
        Ok(())
    }
}
