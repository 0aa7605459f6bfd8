//! A picture shows what is in the world, where it is; and what cannot be drawn is refused.

use std::assert_matches;

use emberfield_render::{Body, Error, Options, Picture, Rgb, States, View, draw};

use crate::world::{AIR, RED, STONE, WATER, World, plain, small};

fn is_red([red, green, _]: Rgb) -> bool {
    red > 80 && red / 2 > green
}

fn middle(picture: &Picture) -> Rgb {
    picture.pixels()[picture.height() / 2 * picture.width() + picture.width() / 2]
}

/// Whether the red pixels lie, on average, in the right half and in the lower half.
fn red_quarter(picture: &Picture) -> (bool, bool) {
    let red: Vec<_> = (0..picture.pixels().len()).filter(|&at| is_red(picture.pixels()[at])).collect();
    assert!(!red.is_empty());
    let x: usize = red.iter().map(|at| at % picture.width()).sum();
    let y: usize = red.iter().map(|at| at / picture.width()).sum();
    (2 * x > red.len() * picture.width(), 2 * y > red.len() * picture.height())
}

#[test]
fn views_are_not_mirrored() {
    let world = World::new([-4; 3], [3; 3], |at| plain(if at == [3, 3, -4] { RED } else { STONE }));
    for view in ["isometric", "above", "slice:y=3", "slice:z=-4"] {
        assert_eq!(red_quarter(&world.picture(view)), (true, false), "{view}");
    }
    assert_eq!(red_quarter(&world.picture("slice:x=3")), (false, false));
    assert!(!world.picture("slice:z=0").pixels().iter().copied().any(is_red));
}

#[test]
fn any_two_states_differ_clearly() {
    use States as S;
    let states = [S::empty(), S::BURNING, S::HOT, S::SMOKING, S::WET, S::FROZEN, S::ELECTRIFIED, S::POISONED];
    let pictures = states.map(|state| World::floor((STONE, state, 600.0)).picture("isometric"));
    for a in 0..states.len() {
        for b in 0..a {
            let differs = |(p, q): &(&Rgb, &Rgb)| (0..3).any(|channel| p[channel].abs_diff(q[channel]) > 25);
            let count = pictures[a].pixels().iter().zip(pictures[b].pixels()).filter(differs).count();
            assert!(count > 500, "{:?} and {:?} differ in {count} pixels", states[a], states[b]);
        }
    }
}

#[test]
fn one_burning_cell_shows_in_a_world_wider_than_the_picture() {
    let cell = |at| if at == [301, 0, -77] { (STONE, States::BURNING, 800.0) } else { plain(STONE) };
    let picture = World::new([-500, 0, -500], [500, 0, 500], cell).picture("above");
    assert!(picture.pixels().iter().any(|&[red, _, blue]| red > 200 && blue < 130));
}

#[test]
fn a_cell_colour_replaces_that_of_the_material() {
    let painted = World { paint: Some([220, 20, 20]), ..World::floor(plain(STONE)) };
    assert_eq!(painted.picture("isometric"), World::floor(plain(RED)).picture("isometric"));
}

#[test]
fn the_bed_shows_through_water() {
    let pond = |bed| World::new([0; 3], [7, 1, 7], move |[_, y, _]| plain([bed, WATER][y as usize])).picture("above");
    assert!(middle(&pond(RED))[0] > middle(&pond(STONE))[0] + 20);
}

#[test]
fn a_body_shows_unless_the_world_hides_it() {
    let shows = |y, view| {
        let body = Body { center: [4.0, y, 4.0], radius: 2.0, color: [220, 20, 20], states: States::empty() };
        is_red(middle(&World { bodies: vec![body], ..World::floor(plain(STONE)) }.picture(view)))
    };
    assert!(shows(2.0, "isometric"));
    assert!(shows(9.0, "above"));
    assert!(!shows(9.0, "slice:y=0"));
    assert!(!shows(-3.0, "isometric"));
    assert!(!shows(f32::NAN, "isometric"));
}

#[test]
fn a_heat_map_shows_a_buried_hot_layer_in_a_colour_of_its_scale() {
    let world = World::new([0; 3], [7; 3], |[_, y, _]| (STONE, States::empty(), if y == 2 { 400.0 } else { 20.0 }));
    let picture = world.picture("heat");
    assert_eq!(middle(&picture), middle(&world.picture("heat:y=2")));
    assert_ne!(middle(&picture), middle(&world.picture("heat:y=3")));
    assert!(picture.pixels()[(picture.height() - 40) * picture.width()..].contains(&middle(&picture)));
}

#[test]
fn uniform_chunks_and_threads_do_not_change_the_picture() {
    let world = || {
        World::new([-40, -3, -9], [170, 3, 9], |[_, y, _]| {
            [(RED, States::BURNING, 700.0), plain(AIR)][usize::from(y >= 0)]
        })
    };
    let on = |threads, world: World| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| world.picture("isometric"))
    };
    assert_eq!(on(1, world()), on(3, World { uniform: true, ..world() }));
}

#[test]
fn odd_worlds_fit_the_size_asked_for() {
    let far = ([i32::MAX - 3, i32::MIN, 0], [i32::MAX, i32::MIN + 3, 0]);
    for (min, max) in [([0; 3], [0; 3]), ([0; 3], [0, 900, 0]), ([-900, 0, 0], [0; 3]), far] {
        for view in ["isometric", "above", "slice:x", "heat"] {
            let world = World::new(min, max, |_| (STONE, States::all(), f32::INFINITY));
            let picture = draw(&world, Options { caption: true, ..small(view) }).unwrap();
            assert!(picture.width() <= 160 && picture.height() <= 160);
        }
    }
}

#[test]
fn a_png_holds_the_pixels() {
    let picture = World::floor(plain(RED)).picture("isometric");
    let mut file = Vec::new();
    picture.write_png(&mut file).unwrap();
    let mut pixels = vec![0; picture.pixels().len() * 3];
    png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!(pixels, picture.pixels().as_flattened());
    assert!(picture.write_png(&mut [0; 100][..]).is_err());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let refusal = |min, max, options| draw(&World::new(min, max, |_| plain(AIR)), options).unwrap_err();
    assert_matches!(refusal([0; 3], [4, -1, 4], small("above")), Error::EmptyWorld(_));
    assert_matches!(refusal([i32::MIN; 3], [i32::MAX; 3], small("above")), Error::WorldTooLarge(_));
    assert_matches!(refusal([0; 3], [4; 3], small("slice:y=5")), Error::SliceOutside { at: 5, max: 4, .. });
    assert_matches!(refusal([0; 3], [4; 3], Options { size: [0, 200], ..small("above") }), Error::Size(_));
    for text in ["", "side", "slice:w=1", "slice:y=up", "above:y=1"] {
        assert_matches!(text.parse::<View>(), Err(Error::UnknownView(_)), "{text}");
    }
}
