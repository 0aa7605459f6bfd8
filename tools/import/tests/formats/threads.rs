//! A file that is large enough to be shared among threads gives the cells that it was made from.

use emberfield_import::{Format, Model, Scheduler, Threads};

use crate::nbt_files::{gzip, litematic, region};
use crate::vox_files::{bytes, group, instance, scene, shape, transform};
use crate::{load, sources};

/// Reads a file on one thread, checks that several give the same, and returns that.
fn load_on_any_threads(file: &[u8]) -> Model {
    let [alone, shared @ ..] = [1, 2, 7].map(|threads| {
        let mut scheduler = Scheduler::new(Threads::Count(threads)).unwrap();
        scheduler.set_chaos(Some(threads as u64));
        Model::from_bytes_with("test", file, &mut scheduler).unwrap()
    });
    assert!(shared.iter().all(|model| *model == alone));
    alone
}

#[test]
fn numbers_that_span_words_or_bytes_are_not_cut_between_threads() {
    // Nine bits each in a litematic, and one byte or two in a schematic.
    let states: Vec<String> = (0..300).map(|number| format!("stone[variant={number}]")).collect();
    let states: Vec<&str> = states.iter().map(String::as_str).collect();
    let cells: Vec<usize> = (0..61 * 43 * 59).map(|cell| cell * 7 % 300).collect();
    let expected: Vec<&str> = cells.iter().map(|&cell| states[cell]).collect();
    let model = load_on_any_threads(&gzip(&litematic(vec![region([0; 3], [61, 43, 59], &states, &cells)])));
    assert!(sources(&model) == expected);
    assert!(sources(&load_on_any_threads(&model.to_bytes(Format::Schem).unwrap().bytes)) == expected);
}

#[test]
fn a_later_voxel_replaces_an_earlier_one_on_any_thread() {
    let cube = |color| {
        (0..48 * 48 * 48)
            .map(move |n| n * 7 % (48 * 48 * 48))
            .map(move |n: u32| [(n % 48) as u8, (n / 48 % 48) as u8, (n / 48 / 48) as u8, color])
    };
    let twice: Vec<_> = cube(1).chain(cube(2)).collect();
    let shapes = vec![shape([48; 3], &twice), shape([48; 3], &Vec::from_iter(cube(3)))];
    // The second cube is upside down, and overlaps the top third of the first.
    let nodes = vec![group(&[1, 2]), instance(0), transform(3, &[("_r", "68"), ("_t", "0 0 32")]), instance(1)];
    let file = bytes(&scene(shapes, nodes));
    let model = load_on_any_threads(&file);
    assert_eq!(model.size, [48, 80, 48]);
    assert!(sources(&model) == [vec!["2"; 32 * 48 * 48], vec!["3"; 48 * 48 * 48]].concat());
    assert!(model == load(&file));
}
