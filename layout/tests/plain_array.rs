//! However a chunk comes to be stored, it reads like a plain array, its clones never change with it, and
//! the map's links are those of a plain set.

use std::collections::BTreeSet;

use emberfield_layout::{
    BANDS, CellBox, CellPos, Channel, Chunk, ChunkMap, ChunkPos, EDGE, LocalBox, LocalCell, Mask, MaterialId,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const WHOLE: CellBox = CellBox { from: [0; 3], to: [31; 3] };

#[derive(Clone, Debug)]
enum Edit {
    Set(CellPos, MaterialId),
    Fill(CellBox, MaterialId),
    /// A pattern of this many materials.
    Write(CellBox, u16),
    Heat(CellBox, i16),
    Shrink,
}

type Plain = Vec<(MaterialId, i16)>;

fn cell() -> impl Strategy<Value = CellPos> {
    prop::array::uniform3(prop_oneof![Just(0), Just(15), Just(16), Just(31), 0..32])
}

fn edit() -> impl Strategy<Value = Edit> {
    let material = || prop_oneof![Just(u16::MAX), 0..4_u16, 250..260_u16].prop_map(MaterialId);
    let cells = || {
        let layers = (0..32, 0..32).prop_map(|(a, b)| CellBox::new([0, a, 0], [31, b, 31]));
        prop_oneof![Just(WHOLE), layers, (cell(), cell()).prop_map(|(a, b)| CellBox::new(a, b))]
    };
    prop_oneof![
        (cell(), material()).prop_map(|(at, material)| Edit::Set(at, material)),
        (cells(), material()).prop_map(|(cells, material)| Edit::Fill(cells, material)),
        (cells(), prop_oneof![1..20_u16, 250..600_u16]).prop_map(|(cells, kinds)| Edit::Write(cells, kinds)),
        (cells(), -1..3_i16).prop_map(|(cells, heat)| Edit::Heat(cells, heat)),
        Just(Edit::Shrink),
    ]
}

fn apply(edit: &Edit, chunk: &mut Chunk, plain: &mut Plain) {
    let part = |cells: CellBox| cells.within(ChunkPos::default()).expect("it is in the chunk");
    let (cells, materials): (_, Vec<MaterialId>) = match *edit {
        Edit::Set(at, material) => (CellBox::around(at, 0), vec![material]),
        Edit::Fill(cells, material) => (cells, vec![material; cells.volume() as usize]),
        Edit::Write(cells, kinds) => {
            (cells, (0..kinds).map(MaterialId).cycle().take(cells.volume() as usize).collect())
        }
        Edit::Heat(cells, heat) => {
            for at in cells.cells() {
                let (material, value) = &mut plain[WHOLE.index_of(at)];
                if *material != MaterialId::VOID {
                    *value = heat;
                    chunk[Channel::Heat].set(LocalCell::of(at), heat);
                }
            }
            return;
        }
        Edit::Shrink => {
            chunk.materials.shrink();
            return chunk.shrink_planes();
        }
    };
    chunk.clear_absent(part(cells).bands());
    match edit {
        Edit::Set(..) => chunk.materials.set(LocalCell::of(cells.from), materials[0]),
        Edit::Fill(..) => chunk.materials.fill(part(cells), materials[0]),
        _ => chunk.materials.write(part(cells), |start| &materials[cells.index_of(ChunkPos::default().cell(start))..]),
    }
    for (at, material) in cells.cells().zip(materials) {
        plain[WHOLE.index_of(at)] = (material, 0);
        chunk[Channel::Heat].set(LocalCell::of(at), 0);
    }
}

fn assert_reads_like(chunk: &Chunk, plain: &Plain) {
    let materials = &chunk.materials;
    for (at, &(material, heat)) in WHOLE.cells().zip(plain) {
        let cell = LocalCell::of(at);
        assert_eq!(materials.get(cell), material, "at {at:?}");
        assert!(!materials.present().has(cell.band()) || chunk[Channel::Heat].get(cell) == heat, "heat at {at:?}");
    }
    for (start, expected) in LocalBox::ALL.row_starts().zip(plain.chunks(EDGE)) {
        let mut row = [MaterialId::AIR; EDGE];
        materials.read_row(start, &mut row);
        assert!(row.iter().eq(expected.iter().map(|(material, _)| material)), "the row at {start:?}");
    }
    let is_odd = |material: MaterialId| material.0 % 2 == 1;
    for (band, cells) in plain.chunks(plain.len() / BANDS).enumerate() {
        assert_eq!(materials.present().has(band), cells.iter().any(|&(material, _)| material != MaterialId::VOID));
        let mut odd = Mask::NONE;
        cells.iter().enumerate().for_each(|(place, cell)| odd.set(place / EDGE, place % EDGE, is_odd(cell.0)));
        assert_eq!(materials.mask(band, is_odd), odd, "band {band}");
    }
    let passes = |material| material != MaterialId::VOID && is_odd(material);
    for [x, lowest, z] in [[0, 0, 0], [15, 16, 16], [31, 31, 15], [16, 1, 31]] {
        let highest = (lowest..EDGE as i32).rfind(|&y| passes(plain[WHOLE.index_of([x, y, z])].0));
        assert_eq!(materials.highest(LocalCell::of([x, lowest, z]), passes), highest.map(|y| y as usize));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_chunk_and_its_clones_read_like_plain_arrays(edits in vec(edit(), 1..12)) {
        let (mut chunk, mut plain) = (Chunk::default(), vec![(MaterialId::VOID, 0); EDGE.pow(3)]);
        let mut clones = Vec::new();
        for edit in &edits {
            apply(edit, &mut chunk, &mut plain);
            clones.push((chunk.clone(), plain.clone()));
        }
        clones.iter().for_each(|(chunk, plain)| assert_reads_like(chunk, plain));
        apply(&Edit::Fill(WHOLE, MaterialId(7)), &mut chunk, &mut plain);
        apply(&Edit::Shrink, &mut chunk, &mut plain);
        prop_assert_eq!(chunk.memory(), 0, "a uniform chunk owns no buffer");
    }

    #[test]
    fn the_map_links_exactly_the_chunks_that_exist(toggled in vec(prop::array::uniform3(-1..2), 1..80)) {
        let (mut map, mut plain) = (ChunkMap::default(), BTreeSet::new());
        for position in toggled.into_iter().map(ChunkPos) {
            if plain.remove(&position) {
                map.remove(map.slot(position).expect("it was inserted"));
            } else {
                plain.insert(position);
                map.insert(position);
            }
        }
        let everywhere = map.overlapping(CellBox::around([0; 3], u32::MAX));
        prop_assert!(everywhere.iter().map(|&slot| map.position(slot)).eq(plain.iter().copied()));
        for (slot, &position) in everywhere.into_iter().zip(&plain) {
            for step in CellBox::around([0; 3], 1).cells() {
                let linked = map.neighbours(slot).at(step).map(|other| map.position(other));
                prop_assert_eq!(linked, plain.get(&position.offset(step)).copied());
            }
            let column = plain.iter().rev().filter(|other| [other.0[0], other.0[2]] == [position.0[0], position.0[2]]);
            prop_assert!(map.column(position).map(|slot| map.position(slot)).eq(column.copied()));
        }
    }
}

#[test]
fn a_band_that_is_loaded_beside_uniformly_warm_ones_starts_at_zero() {
    let (mut chunk, mut plain) = (Chunk::default(), vec![(MaterialId::VOID, 0); EDGE.pow(3)]);
    let floor = CellBox::new([0; 3], [31, 3, 31]);
    for edit in
        [Edit::Fill(floor, MaterialId(1)), Edit::Heat(floor, 9), Edit::Shrink, Edit::Set([5, 9, 5], MaterialId(1))]
    {
        apply(&edit, &mut chunk, &mut plain);
    }
    assert_reads_like(&chunk, &plain);
}

#[test]
fn a_box_and_its_masks_cast_one_shadow_which_has_a_bit_for_each_square_under_it() {
    for (from, to) in CellBox::new([0; 3], [31, 0, 31])
        .cells()
        .flat_map(|from| [0, 2, 20].map(|size| (from, from.map(|low| low + size))))
    {
        let part = CellBox::new(from, to).within(ChunkPos([0; 3])).unwrap();
        let squares = part.cells().fold(0, |all, cell| all | 1 << (cell.x() / 4 * 8 + 7 - cell.z() / 4));
        assert_eq!(part.shadow(), squares, "{part:?}");
        assert_eq!(part.mask(0).shadow() << 4 | part.mask(1).shadow(), squares, "{part:?}");
    }
}
