//! Each vector operation equals its scalar definition at every level that the processor has.

use emberfield_layout::{Bands, LocalCell, MaterialId, Materials};

use super::*;
use crate::chance::mix;

fn at_every_level(check: impl Fn(Level)) {
    SimdLevel::available().into_iter().for_each(|level| check(level.resolve().unwrap().1));
}

fn random_row(seed: u64) -> Row {
    let extremes = [0, 1, -1, i16::MAX, i16::MIN, 16384, -16384];
    std::array::from_fn(|lane| {
        let bits = mix(seed * 32 + lane as u64);
        extremes.get((bits >> 32) as usize % 28).copied().unwrap_or(bits as i16)
    })
}

#[test]
fn multiplies_round_as_their_formulas_do() {
    at_every_level(|level| {
        for seed in 0..2000 {
            let (a, b, dither) = (random_row(seed), random_row(seed + 5000), random_row(seed)[0] as u16);
            let scaled = dispatch!(level, simd => load(simd, &a).scale(&b, dither).to_array());
            assert_eq!(scaled, std::array::from_fn(|lane| crate::tables::scale(a[lane], b[lane], dither)));
            let b = b.map(|factor| factor.max(-i16::MAX));
            let rounded = dispatch!(level, simd => load(simd, &a).multiply_rounded(&b).to_array());
            assert_eq!(
                rounded,
                std::array::from_fn(|lane| ((i32::from(a[lane]) * i32::from(b[lane]) + 0x4000) >> 15) as i16)
            );
        }
    });
}

#[test]
fn lanes_slide_shift_and_reduce_as_arrays_do() {
    at_every_level(|level| {
        for seed in 0..64 {
            let (a, b, bits) = (random_row(seed), random_row(seed + 100), seed as u32 % 16);
            let mut lone = [0; EDGE];
            lone[seed as usize % EDGE] = 1 << bits;
            dispatch!(level, simd => {
                let lanes = load(simd, &a);
                assert_eq!(lanes.west_of(&b).to_array(), [b, a].as_flattened()[EDGE - 1..][..EDGE]);
                assert_eq!(lanes.east_of(&b).to_array(), [a, b].as_flattened()[1..][..EDGE]);
                assert_eq!((lanes << bits).to_array(), a.map(|lane| lane << bits));
                assert_eq!((lanes >> bits).to_array(), a.map(|lane| lane >> bits));
                assert_eq!(lanes.shift_down(bits).to_array(), a.map(|lane| (lane as u16 >> bits) as i16));
                assert_eq!([Some(lanes.lowest()), Some(lanes.highest())], [a.into_iter().min(), a.into_iter().max()]);
                assert!(load(simd, &lone).any() && !splat(simd, 0).any());
            });
        }
    });
}

#[test]
fn transposing_exchanges_rows_and_bits() {
    at_every_level(|level| {
        let before = Band(std::array::from_fn(|row| random_row(row as u64)));
        let mut after = before;
        dispatch!(level, simd => transpose(simd, &mut after));
        for (row, x) in Mask::ALL.cells() {
            for (other, &was) in before.0.iter().enumerate() {
                assert_eq!(Mask(after.0[row]).has(other, x), Mask(was).has(row, x));
            }
        }
    });
}

#[test]
fn lookups_match_the_table_for_every_size_of_palette() {
    at_every_level(|level| {
        for count in [1, 2, 8, 9, 16, 32, 33, 64, 65, 256, 257, 300] {
            let mut materials = Materials::uniform(MaterialId::AIR, Bands::ALL);
            for (row, x) in Mask::ALL.cells() {
                materials.set(LocalCell::new(3, row, x), MaterialId((row * 32 + x) as u16 % count));
            }
            let value = |material: MaterialId| mix(material.0.into()) as i16;
            let (mut table, mut out) = (Lookup::default(), [Band::default()]);
            table.fill(materials.palette().iter().copied().map(value));
            dispatch!(level, simd => expand(simd, &materials, 3, [&table], out.each_mut()));
            for (row, x) in Mask::ALL.cells() {
                assert_eq!(out[0].0[row][x], value(materials.get(LocalCell::new(3, row, x))));
            }
            let mut spare = Band::default();
            for (band, expected) in [(3, out[0]), (4, Band::splat(value(MaterialId::AIR)))] {
                dispatch!(level, simd => {
                    let values = table.of(simd, &materials, band, &mut spare);
                    assert_eq!(std::array::from_fn(|row| values.row(row).to_array()), expected.0);
                });
            }
        }
    });
}
