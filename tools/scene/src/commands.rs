//! A scene's `[[command]]` entries. Those for now run at once; later ones are looked over, then scheduled.

use emberfield::command::{CellEdit, MaterialRef};
use emberfield::rules::decode;
use emberfield::{Command, Error, Result, Rules, World};

use crate::error::Within;
use crate::plan::{Frame, Table};

/// Runs or schedules every entry. Errors carry the entry's place in the list.
pub fn give(world: &mut World, entries: &[Table], frame: Frame) -> Result<()> {
    let read = |(index, entry): (usize, &Table)| Ok((read(entry.clone(), frame).within(index)?, index));
    let mut commands = entries.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
    commands.sort_by_key(|&((tick, _), _)| tick);
    let later = commands.split_off(commands.partition_point(|&((tick, _), _)| tick == 0));

    for ((_, command), index) in commands {
        world.apply(command).within(index)?;
    }
    let mut rules = world.rules().clone();
    for ((tick, command), index) in later {
        foresee(&command, &mut rules).and_then(|()| world.schedule(tick, command)).within(index)?;
    }
    Ok(())
}

fn read(mut entry: Table, frame: Frame) -> Result<(u64, Command)> {
    let tick = entry.remove("tick").map_or(Ok(0), decode).within("tick")?;
    let command = match entry.get("do").and_then(|name| name.as_str()) {
        Some("fill") => frame.in_cells(frame.whole_by_default(entry)),
        Some("spawn" | "set_body" | "move" | "launch") => frame.in_metres(entry),
        _ => frame.in_cells(entry),
    };
    Ok((tick, command?))
}

/// Refuses a command that names a material which will not exist. `rules` follows what commands define.
fn foresee(command: &Command, rules: &mut Rules) -> Result<()> {
    let named = |material: &MaterialRef| match material {
        MaterialRef::Name(name) => known(rules, name).within("material"),
        MaterialRef::Id(_) => Ok(()),
    };
    match command {
        Command::Fill(fill) => {
            fill.mix.keys().try_for_each(|name| known(rules, name)).within("mix")?;
            fill.material.iter().try_for_each(named)
        }
        Command::SetCells { cells, material, .. } => {
            let own = cells.iter().filter_map(|edit| match edit {
                CellEdit::With { material, .. } => Some(material),
                CellEdit::At(_) => None,
            });
            own.chain(material).try_for_each(named)
        }
        Command::Spawn(body) | Command::SetBody(body) => body.material.iter().try_for_each(named),
        Command::RaiseLava(lake) => named(&lake.material),
        Command::Launch(launch) => {
            let mut impacts = launch.on_impact.iter().enumerate();
            impacts.try_for_each(|(index, command)| foresee(command, rules).within(index)).within("on_impact")
        }
        Command::Define(document) => rules.modded(document).map(|next| *rules = next),
        _ => Ok(()),
    }
}

/// Refuses a name that is no material's.
pub fn known(rules: &Rules, name: &str) -> Result<()> {
    if name == "void" || rules.material(name).is_some() {
        return Ok(());
    }
    Err(Error::unknown("material", name, rules.materials().map(|(_, material)| &material.id)))
}
