//! Writes a model as a Sponge schematic of version 2.

use std::collections::BTreeMap;
use std::io::Write;

use fastnbt::{ByteArray, IntArray, SerOpts, Value};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Serialize, Serializer};

use super::nbt::Compound;
use super::stand_in::StandIns;
use crate::{Export, Model, Problem, Source, Warning};

/// Minecraft 1.13.2, for models that came from no version: every later one can upgrade from it.
const OLDEST_DATA_VERSION: i32 = 1631;

pub(crate) fn write(model: &Model) -> Result<Export, Problem> {
    let mut stand_ins = StandIns::default();
    let mut palette = BTreeMap::new();
    let mut numbers = vec![0; model.palette.len()];
    for ((entry, cells), number) in model.palette.iter().zip(model.census()?).zip(&mut numbers) {
        if cells > 0 {
            let state = match &entry.source {
                Source::Block(state) => state.clone(),
                _ => stand_ins.state_for(entry),
            };
            let next = palette.len() as i32;
            *number = *palette.entry(state).or_insert(next);
        }
    }

    let extras = &model.extras;
    let anchor = extras.anchor.unwrap_or_default();
    let [width, height, length] = model.size.map(|side| Value::Short((side as u16).cast_signed()));
    let metadata = ["WEOffsetX", "WEOffsetY", "WEOffsetZ"].into_iter().zip(anchor.from_player);
    let root = compound([
        ("Version", Value::Int(2)),
        ("DataVersion", Value::Int(extras.data_version.unwrap_or(OLDEST_DATA_VERSION))),
        ("Width", width),
        ("Height", height),
        ("Length", length),
        ("Offset", int_array(anchor.in_world)),
        ("Metadata", compound(metadata.map(|(key, offset)| (key, Value::Int(offset as i32))))),
        ("PaletteMax", Value::Int(palette.len() as i32)),
        ("Palette", compound(palette.into_iter().map(|(state, number)| (state, Value::Int(number))))),
        ("BlockData", Value::ByteArray(encode_cells(&model.cells, &numbers))),
        ("BlockEntities", Value::List(surviving_block_entities(model))),
    ]);

    let nbt = fastnbt::to_bytes_with_opts(&Sorted(&root), SerOpts::new().root_name("Schematic"));
    let mut file = GzEncoder::new(Vec::new(), Compression::default());
    file.write_all(&nbt.map_err(Problem::damaged)?)?;
    let left_out = (extras.entities > 0).then_some(Warning::EntitiesLeftOut(extras.entities));
    Ok(Export { bytes: file.finish()?, warnings: Vec::from_iter(left_out) })
}

fn encode_cells(cells: &[u16], numbers: &[i32]) -> ByteArray {
    let mut data = Vec::with_capacity(cells.len());
    for &cell in cells {
        let mut number = numbers[usize::from(cell)];
        while number >= 0x80 {
            data.push((number | 0x80) as i8);
            number >>= 7;
        }
        data.push(number as i8);
    }
    ByteArray::new(data)
}

fn surviving_block_entities(model: &Model) -> Vec<Value> {
    let untouched =
        model.extras.block_entities.iter().filter(|block| {
            model.inside(block.position).is_some_and(|cell| model.cells[model.index(cell)] == block.entry)
        });
    let compounds = untouched.map(|block| {
        let identity = [("Id", Value::String(block.id.clone())), ("Pos", int_array(block.position))];
        let data = block.data.iter().map(|(key, value)| (key.as_str(), value.clone()));
        compound(data.chain(identity))
    });
    compounds.collect()
}

fn compound(fields: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Value {
    Value::Compound(Compound::from_iter(fields.into_iter().map(|(key, value)| (key.into(), value))))
}

fn int_array(vector: [i64; 3]) -> Value {
    Value::IntArray(IntArray::new(vector.map(|number| number as i32).into()))
}

/// Writes compounds in the order of their names, where a hash map's would differ from run to run.
struct Sorted<'a>(&'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Compound(fields) => {
                BTreeMap::from_iter(fields.iter().map(|(key, value)| (key, Sorted(value)))).serialize(serializer)
            }
            Value::List(items) => serializer.collect_seq(items.iter().map(Sorted)),
            value => value.serialize(serializer),
        }
    }
}
