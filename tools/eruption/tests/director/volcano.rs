//! The clock raises the lake until it tops the rim, and seeded bombs set the slopes alight.

use emberfield::{CellBox, EventKind, State};
use emberfield_eruption::{CENTRE, RIM_HEIGHT, RIM_RADIUS};

use super::*;

#[test]
fn the_lake_rises_with_the_clock_and_tops_the_rim_only_at_one() {
    let mut director = director(Settings { duration: 6.0, ..calm() });
    let rim = director.world().ground_height(CENTRE[0] + f64::from(RIM_RADIUS), CENTRE[1]).unwrap();
    let (lava, [x, z]) = (director.world().material("lava").unwrap(), CENTRE.map(|part| part as i32));
    let mut surface = director.lake().surface();
    for tick in 1..=120 {
        play(&mut director, 1, stand);
        assert_eq!(director.clock(), f64::from(tick) / 120.0);
        let top = (0..=RIM_HEIGHT).rfind(|&y| director.world().material_at([x, y, z]) == lava).unwrap();
        assert!((surface..=surface + 1.0).contains(&f64::from(top + 1)));
        surface = f64::from(top + 1);
        assert_eq!((director.lake().surface(), surface > rim), (surface, tick == 120));
    }
    let is_lava = |&cell: &_| director.world().material_at(cell) == lava;
    for cell in director.world().bounds().unwrap().cells().filter(is_lava) {
        assert!(director.lake().covers(cell.map(|part| f64::from(part) + 0.5)), "{cell:?} is outside the lake");
    }
}

#[test]
fn bombs_start_fires_on_the_wooded_slopes() {
    let mut director = director(Settings { aimed_share: 0.0, bomb_radius: 0.0, ..Settings::default() });
    let (leaves, mut fires) = (count(&director, "leaves"), 0);
    play(&mut director, 3 * SECOND, stand);
    assert_eq!(director.world().census().states[State::Burning as usize], 0, "no bomb has landed");
    for _ in 0..20 * SECOND {
        play(&mut director, 1, stand);
        for event in director.world().events() {
            if let EventKind::Impact { position, .. } = event.kind {
                assert!((position[0] - CENTRE[0]).hypot(position[2] - CENTRE[1]) > f64::from(RIM_RADIUS));
                let around = CellBox::around(position.map(|part| part as i32), 1);
                fires += usize::from(director.world().count_in_state(State::Burning, around) > 0);
            }
        }
    }
    assert!(fires >= 8, "about 15 bombs land, most of them on grass or trees, but {fires} lit fires");
    assert!(count(&director, "ash") > 0 && count(&director, "leaves") < leaves);
}

#[test]
fn the_seed_decides_where_bombs_go() {
    let bombs = |seed| play(&mut Director::new(seed, Settings::default()).unwrap(), 3 * SECOND, stand);
    assert_eq!(bombs(1), bombs(1));
    assert_ne!(bombs(1), bombs(2));
}
