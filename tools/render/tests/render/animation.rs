//! A GIF plays back as the pictures of its frames, with one palette, and spends nothing on what holds still.

use std::time::Duration;

use emberfield_render::{Animation, States};

use crate::world::{STONE, World, plain, small};

fn record(worlds: &[&World]) -> Vec<gif::Frame<'static>> {
    let mut gif = Animation::start(Vec::new(), worlds[0], small("isometric"), Duration::from_millis(80)).unwrap();
    worlds[1..].iter().for_each(|&world| gif.add_frame(world).unwrap());
    let file = gif.finish(Duration::from_secs(2)).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(&file[..]).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_fire_that_starts_after_the_first_frame_keeps_its_colours() {
    let fire = World::floor((STONE, States::BURNING, 800.0));
    let expected = fire.picture("isometric");
    let mut screen = vec![[0; 4]; expected.pixels().len()];
    for frame in record(&[&World::floor(plain(STONE)), &fire]) {
        assert!(frame.palette.is_none());
        let shown = &mut screen[usize::from(frame.top) * expected.width()..];
        let pixels = frame.buffer.as_chunks::<4>().0.iter().zip(shown);
        pixels.filter(|(new, _)| new[3] != 0).for_each(|(new, shown)| *shown = *new);
    }
    let channels = screen.iter().flat_map(|pixel| &pixel[..3]).zip(expected.pixels().as_flattened());
    let error: usize = channels.map(|(shown, &wanted)| usize::from(shown.abs_diff(wanted))).sum();
    assert!(error < 5 * 3 * screen.len(), "the mean error is over 2% of a channel");
}

#[test]
fn a_still_world_costs_one_pixel_a_frame() {
    let world = World::floor(plain(STONE));
    let frames = record(&[&world, &world]);
    let later: Vec<_> = frames[1..].iter().map(|frame| (frame.width, frame.height, frame.delay)).collect();
    assert_eq!(later, [(1, 1, 8), (1, 1, 200)]);
}
