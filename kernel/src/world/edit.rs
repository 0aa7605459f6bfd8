//! The commonest commands as methods, and the bulk ones without the copy that a [`Command`] would need.

use super::World;
use crate::command::{CellEdit, Fill, Target};
use crate::error::Result;
use crate::rules::Source;
use crate::{BodyDef, BodyId, CellBox, CellPos, Command, MaterialId, Reply};

impl World {
    /// Sets every cell of a box to one material.
    pub fn fill(&mut self, from: CellPos, to: CellPos, material: MaterialId) -> Result<()> {
        self.apply(Command::Fill(Fill { from, to, material: Some(material.into()), ..Fill::default() })).map(drop)
    }

    /// Sets scattered cells. They start fresh unless `keep_state`, as when a burning door opens.
    pub fn set_cells(&mut self, cells: &[(CellPos, MaterialId)], keep_state: bool) -> Result<()> {
        let edit = |&(at, material): &(CellPos, MaterialId)| CellEdit::With { at, material: material.into() };
        let spelt = || Some(Command::SetCells { cells: cells.iter().map(edit).collect(), material: None, keep_state });
        self.as_command(spelt, |world| world.run_set_cells(cells, keep_state))
    }

    /// Sets a box from a slice that runs along x, then z, then y.
    pub fn write_materials(&mut self, from: CellPos, to: CellPos, materials: &[MaterialId]) -> Result<()> {
        let spelt = || Some(Command::Write { from, to, materials: materials.to_vec() });
        self.as_command(spelt, |world| world.run_write(CellBox::new(from, to), bytemuck::cast_slice(materials), None))
    }

    /// Sets a box from the host's own block ids, each of which is a place in `lookup`.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let lookup = [MaterialId::AIR, world.material("stone")?];
    /// world.write_blocks([0, 0, 0], [2, 0, 0], &[1, 0, 1], &lookup)?;
    /// assert_eq!(world.material_at([2, 0, 0]), lookup[1]);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn write_blocks(&mut self, from: CellPos, to: CellPos, blocks: &[u16], lookup: &[MaterialId]) -> Result<()> {
        let spelt = || {
            Some(Command::Write {
                from,
                to,
                materials: blocks.iter().map(|&block| lookup[usize::from(block)]).collect(),
            })
        };
        self.as_command(spelt, |world| world.run_write(CellBox::new(from, to), blocks, Some(lookup)))
    }

    /// Turns the void cells of a box into air.
    pub fn load(&mut self, from: CellPos, to: CellPos) -> Result<()> {
        self.apply(Command::Load { from, to }).map(drop)
    }

    /// Turns a box into void. Its cells, timers and primed explosives wait, frozen, in the bytes.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// let bytes = world.unload([0, 0, 0], [3, 7, 7])?;
    /// assert_eq!(world.material_at([0, 0, 0]), MaterialId::VOID);
    /// world.reload(&bytes)?;
    /// assert_eq!(world.material_at([0, 0, 0]), wood);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn unload(&mut self, from: CellPos, to: CellPos) -> Result<Vec<u8>> {
        let cells = CellBox::new(from, to);
        self.as_command(
            || Some(Command::Unload { from, to }),
            |world| world.check_place(cells).map(|()| world.run_unload(cells)),
        )
    }

    /// Puts back a box that this world, or another with the same material names, unloaded.
    pub fn reload(&mut self, bytes: &[u8]) -> Result<()> {
        self.as_command(|| Some(Command::Reload { bytes: bytes.to_vec() }), |world| world.run_reload(bytes))
    }

    /// Sets fire to a cell, a body or a [`Target`], and returns how many subjects that changed.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let wood = world.material("wood")?;
    /// world.fill([0, 0, 0], [7, 0, 7], wood)?;
    /// assert_eq!(world.ignite(command::Target::around([4, 0, 4], 1))?, 9);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn ignite(&mut self, target: impl Into<Target>) -> Result<u64> {
        self.count(Command::Ignite(target.into()))
    }

    /// Puts out a cell, a body or a [`Target`], and returns how many subjects that changed.
    pub fn extinguish(&mut self, target: impl Into<Target>) -> Result<u64> {
        self.count(Command::Extinguish(target.into()))
    }

    /// Applies a mod in TOML or JSON. An error carries its line.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// world.define(r#"material = [{ id = "oak", extends = "wood", fuel = 40 }]"#)?;
    /// world.fill([0, 0, 0], [0, 0, 0], world.material("oak")?)?;
    /// assert_eq!(world.cell([0, 0, 0]).fuel, 40.0);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn define(&mut self, document: &str) -> Result<()> {
        let source = Source::parse(document)?;
        self.apply(Command::Define(source.decode()?)).map(drop).map_err(|error| source.locate(error))
    }

    /// Adds a body.
    ///
    /// ```
    /// # use emberfield::{BodyDef, Rules, State, World};
    /// let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let barrel = world.spawn(&BodyDef::new("oil", [4.0, 0.5, 4.0], 0.5))?;
    /// world.ignite(barrel)?;
    /// assert!(world.has(barrel, State::Burning)?);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn spawn(&mut self, body: &BodyDef) -> Result<BodyId> {
        self.as_command(|| Some(Command::Spawn(body.clone())), |world| world.run_spawn(body))
    }

    /// Adds a body like `like` at each of some positions, in metres. If any is refused, none is added.
    pub fn spawn_all(&mut self, like: &BodyDef, at: &[[f64; 3]]) -> Result<Vec<BodyId>> {
        self.check_crowd(like, at)?;
        let mut body = like.clone();
        let spawn = |&at| {
            body.at = Some(at);
            self.spawn(&body)
        };
        at.iter().map(spawn).collect()
    }

    /// Removes a body.
    pub fn despawn(&mut self, body: BodyId) -> Result<()> {
        self.apply(Command::Despawn { body: body.into() }).map(drop)
    }

    /// Puts each of `bodies` at the position, in metres, that has its place in `to`.
    ///
    /// ```
    /// # use emberfield::*;
    /// # let mut world = World::new(Rules::elements(), [8, 8, 8])?;
    /// let barrel = world.spawn(&BodyDef::new("oil", [1.0; 3], 0.5))?;
    /// world.move_bodies(&[barrel], &[[4.0, 0.5, 2.0]])?;
    /// assert_eq!(world.position(barrel)?, [4.0, 0.5, 2.0]);
    /// # Ok::<(), emberfield::Error>(())
    /// ```
    pub fn move_bodies(&mut self, bodies: &[BodyId], to: &[[f64; 3]]) -> Result<()> {
        self.as_command(
            || Some(Command::MoveBodies { bodies: bodies.to_vec(), to: to.to_vec() }),
            |world| world.run_move(bodies, to),
        )
    }

    fn count(&mut self, command: Command) -> Result<u64> {
        Ok(if let Reply::Count(count) = self.apply(command)? { count } else { 0 })
    }
}
