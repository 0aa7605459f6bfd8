//! Ignite, extinguish, douse, electrify, freeze and apply: the same few changes, to cells and to bodies.

use emberfield_layout::{BANDS, Bands, Channel, Chunk, ChunkPos, LocalBox, LocalCell, Mask};

use crate::cells::impose_holds;
use crate::checks::{self, LIT};
use crate::command::{Likeness, Target};
use crate::error::{Error, Result, in_range};
use crate::rules::Amounts;
use crate::tables::{Tables, Traits};
use crate::units::{self, FULL, Heat, Ticks};
use crate::{CellBox, MaterialId, State, States, World};

/// How far past its ignition point a subject is lit, and past freezing it is frozen.
const LIT_ABOVE: Heat = 100 * 8;
const FROZEN_BELOW: Heat = 15 * 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Ignite,
    Extinguish,
    Douse,
    Soak,
    Electrify,
    Poison,
    Freeze,
    /// Heat, water, charge and poison to add.
    Add([i16; 4]),
}

impl Action {
    pub fn add(amounts: &Amounts) -> Result<Self> {
        let mut add = [0; 4];
        for (channel, key, amount) in amounts.given() {
            let amount = in_range(key, amount, -1e9..=1e9).map_err(|error| error.within("add"))?;
            add[channel as usize] = if channel == Channel::Heat {
                units::heat(amount)
            } else {
                units::level(amount.abs()) * amount.signum() as i16
            };
        }
        Ok(Self::Add(add))
    }

    /// The actions that put a subject in `states`.
    pub fn giving(states: States) -> Result<Vec<Self>> {
        let action = |state: State| match state {
            State::Burning => Ok(Self::Ignite),
            State::Wet => Ok(Self::Soak),
            State::Frozen => Ok(Self::Freeze),
            State::Electrified => Ok(Self::Electrify),
            State::Poisoned => Ok(Self::Poison),
            _ => Err(Error::invalid(format!("nothing can start `{}`; give it a temperature instead", state.name()))
                .within("states")),
        };
        states.iter().map(action).collect()
    }

    /// A subject's heat, water, charge and poison after the action.
    pub fn on(
        self,
        tables: &Tables,
        traits: &Traits,
        ambient: Heat,
        [heat, water, charge, poison]: [i16; 4],
    ) -> [i16; 4] {
        let at = |temperature| units::offset(temperature, ambient);
        let full = |state, level| if tables.allowed.has(state) { FULL } else { level };
        match self {
            Self::Ignite if traits.flammable => {
                [heat.max(at(traits.ignition.saturating_add(LIT_ABOVE))), water, charge, poison]
            }
            Self::Extinguish if traits.flammable => [heat.min(0), water, charge, poison],
            Self::Ignite | Self::Extinguish => [heat, water, charge, poison],
            Self::Douse => [heat.min(0), full(State::Wet, water), charge, poison],
            Self::Soak => [heat, full(State::Wet, water), charge, poison],
            Self::Electrify => [heat, water, full(State::Electrified, charge), poison],
            Self::Poison => [heat, water, charge, full(State::Poisoned, poison)],
            Self::Freeze => {
                let freezing =
                    if traits.freeze_at == Heat::MIN { tables.freezing } else { traits.freeze_at.min(tables.freezing) };
                [heat.min(at(freezing - FROZEN_BELOW)), full(State::Wet, water), charge, poison]
            }
            Self::Add(add) => {
                let level = |level: i16, add| level.saturating_add(add).clamp(0, FULL);
                let heat = heat.saturating_add(add[0]).clamp(at(Heat::MIN).min(heat), *units::OFFSETS.end());
                [heat, level(water, add[1]), level(charge, add[2]), level(poison, add[3])]
            }
        }
    }
}

/// What an action did to one chunk.
#[derive(Default)]
struct Done {
    affected: u64,
    looks_changed: bool,
    smoke_ends: Vec<Ticks>,
}

/// An action, and all that it needs to know about one chunk.
struct Acting<'a> {
    action: Action,
    tables: &'a Tables,
    now: Ticks,
    rain_wet: bool,
    position: ChunkPos,
    /// Under timed checks, the cells that touch water.
    by_water: Option<Box<[Mask; BANDS]>>,
}

impl World {
    /// Runs `action` on a command's target, and returns how many subjects it changed.
    pub(crate) fn act(&mut self, action: Action, target: &Target) -> Result<u64> {
        let at = match self.subject_of(target.at, target.body.as_ref())? {
            crate::Subject::Body(body) => return Ok(self.act_on_body(action, body).into()),
            crate::Subject::Cell(at) => at,
        };
        let (tables, like) = (self.tables.clone(), self.cells.material(at));
        let alike = |material| target.filter.is_none_or(|likeness| are_alike(&tables, likeness, [material, like]));
        Ok(self.act_on_cells(action, CellBox::around(at, target.range), alike))
    }

    /// Runs `action` on the loaded cells of a box whose material is `wanted`.
    pub(crate) fn act_on_cells(
        &mut self,
        action: Action,
        cells: CellBox,
        wanted: impl Fn(MaterialId) -> bool + Sync,
    ) -> u64 {
        let (tables, now, rain_wet) = (&*self.tables, self.now.tick, self.now.sky.is_wet());
        let lights = action == Action::Ignite && tables.checks.is_some();
        let slots = self.cells.map.overlapping(cells);
        let acting = |slot| {
            let by_water = lights.then(|| checks::by_water(&self.cells, tables, slot)).flatten();
            (
                Acting { action, tables, now, rain_wet, position: self.cells.map.position(slot), by_water },
                Done::default(),
            )
        };
        let mut jobs: Vec<_> = slots.iter().copied().map(acting).collect();
        self.cells.edit_all(&mut self.scheduler, cells, &slots, &mut jobs, 20, |chunk, _, part, (acting, done)| {
            acting.run(chunk, part, &wanted, done);
        });
        let mut affected = 0;
        for (&slot, (acting, done)) in slots.iter().zip(jobs) {
            affected += done.affected;
            self.now.timers.smoke.extend(done.smoke_ends.iter().map(|&tick| (tick, acting.position)));
            if done.looks_changed {
                self.cells.looks_changed(slot);
            }
        }
        self.now.timers.fires |= lights && affected > 0;
        affected
    }
}

impl Acting<'_> {
    fn run(&self, chunk: &mut Chunk, part: LocalBox, wanted: impl Fn(MaterialId) -> bool, done: &mut Done) {
        // Only `apply` touches air: nothing would ever come of wet or frozen air but waking.
        let takes_part = |material| match self.action {
            _ if material == MaterialId::VOID => false,
            Action::Add(_) => true,
            _ if material == MaterialId::AIR => false,
            Action::Ignite => self.tables.traits(material).flammable,
            _ => true,
        };
        let (materials, chooses) = (&chunk.materials, |material| takes_part(material) && wanted(material));
        let chosen: Vec<bool> = materials.palette().iter().copied().map(chooses).collect();
        if !chosen.contains(&true) {
            return;
        }
        let bands = if materials.filler().is_some_and(chooses) { Bands::ALL } else { materials.mixed() };
        for band in part.bands() & materials.present() & bands {
            for row in part.rows(band) {
                for cell in part.lanes().map(|x| LocalCell::new(band, row, x)) {
                    if chosen[chunk.materials.index(cell)] {
                        self.run_on_cell(chunk, cell, done);
                    }
                }
            }
        }
    }

    fn run_on_cell(&self, chunk: &mut Chunk, cell: LocalCell, done: &mut Done) {
        let (tables, at) = (self.tables, self.position.cell(cell));
        let traits = tables.traits(chunk.materials.get(cell));
        let (before, ambient) = (chunk.values(cell), tables.surroundings.ambient(at));
        if self.action == Action::Ignite && tables.surroundings.is_protected(at) {
            return;
        }
        if tables.checks.is_none() || !matches!(self.action, Action::Ignite | Action::Extinguish) {
            let after = self.action.on(tables, traits, ambient, [before[0], before[1], before[2], before[3]]);
            chunk.planes.iter_mut().zip(after).for_each(|(plane, value)| plane.set(cell, value));
            impose_holds(chunk, cell, traits, || ambient);
        }
        let by_water = self.by_water.as_ref().is_some_and(|masks| masks[cell.band()].has(cell.row(), cell.x()));
        match (self.action, before[Channel::Flame as usize]) {
            (Action::Ignite, 0) if tables.checks.is_some() && traits.flammable && !by_water => {
                chunk[Channel::Flame].set(cell, LIT)
            }
            (Action::Extinguish | Action::Douse, LIT) => {
                chunk[Channel::Flame].set(cell, checks::put_out(&traits.checks, self.now, &mut done.smoke_ends));
            }
            _ => {}
        }
        let after = chunk.values(cell);
        if after != before {
            done.affected += 1;
            let looks =
                |values, rained_on| crate::cells::states_of(tables, traits, at, values, rained_on) & States::VISIBLE;
            done.looks_changed =
                done.looks_changed || [false, self.rain_wet].iter().any(|&wet| looks(before, wet) != looks(after, wet));
        }
    }
}

fn are_alike(tables: &Tables, likeness: Likeness, materials: [MaterialId; 2]) -> bool {
    let [ours, theirs] = materials.map(|id| {
        let material = tables.rules.material_by_id(id)?;
        match likeness {
            Likeness::Type => None,
            Likeness::Material => material.substance.as_ref(),
            Likeness::MaterialDamage => material.damage_category.as_ref(),
            Likeness::MaterialSurface => material.surface_category.as_ref(),
        }
    });
    materials[0] == materials[1] || ours.is_some() && ours == theirs
}
