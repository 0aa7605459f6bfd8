//! Builds Litematica and structure files by their formats' rules, for the tests and the benchmark.

use std::collections::HashMap;
use std::io::Write;

use fastnbt::{LongArray, Value, nbt};
use flate2::{Compression, write::GzEncoder};

pub fn gzip(root: &impl serde::Serialize) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), Compression::default());
    file.write_all(&fastnbt::to_bytes(root).unwrap()).unwrap();
    file.finish().unwrap()
}

fn palette(states: &[&str]) -> Vec<Value> {
    let state = |text: &&str| {
        let mut parts = text.split(['[', ',', ']']);
        let name = parts.next().unwrap();
        let properties: HashMap<_, _> = parts.filter_map(|part| part.split_once('=')).collect();
        nbt!({ "Name": name, "Properties": properties })
    };
    states.iter().map(state).collect()
}

pub fn region(position: [i32; 3], size: [i32; 3], states: &[&str], cells: &[usize]) -> Value {
    let bits = (2..).find(|bits| 1 << bits >= states.len()).unwrap();
    let mut words = vec![0_i64; (cells.len() * bits).div_ceil(64)];
    for bit in 0..cells.len() * bits {
        words[bit / 64] |= ((cells[bit / bits] >> (bit % bits)) as i64 & 1) << (bit % 64);
    }
    let vector = |[x, y, z]: [i32; 3]| nbt!({ "x": x, "y": y, "z": z });
    nbt!({
        "Position": vector(position),
        "Size": vector(size),
        "BlockStatePalette": palette(states),
        "BlockStates": LongArray::new(words),
    })
}

pub fn litematic(regions: Vec<Value>) -> Value {
    let regions: HashMap<_, _> = (0..).map(|number: u32| number.to_string()).zip(regions).collect();
    nbt!({ "Version": 6, "MinecraftDataVersion": 3465, "Regions": regions })
}

pub fn structure(size: [i32; 3], states: &[&str], cells: &[usize]) -> Value {
    let block = |(n, &state): (i32, &usize)| nbt!({ "pos": [n % size[0], n / size[0] / size[2], n / size[0] % size[2]], "state": state as i32 });
    let blocks: Vec<_> = (0..).zip(cells).map(block).collect();
    nbt!({ "DataVersion": 2975, "size": size.to_vec(), "palette": palette(states), "blocks": blocks })
}
