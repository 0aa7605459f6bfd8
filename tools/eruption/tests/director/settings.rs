//! Reloading settings keeps the run, and bad settings are refused by name.

use super::*;

#[test]
fn reloading_on_every_tick_changes_nothing_and_doubles_no_event() {
    let [mut plain, mut reloaded] = [(); 2].map(|()| director(Settings::default()));
    for _ in 0..15 * SECOND {
        reloaded.reload(Settings::default()).unwrap();
        assert_eq!(play(&mut reloaded, 1, tour), play(&mut plain, 1, tour));
    }
    assert_eq!((reloaded.world().hash(), reloaded.clock()), (plain.world().hash(), plain.clock()));
}

#[test]
fn a_new_duration_keeps_the_run_and_changes_the_pace_of_the_clock() {
    let mut director = director(Settings { duration: 4.0, ..calm() });
    director.arm_pylon(0).unwrap();
    play(&mut director, 2 * SECOND, stand);
    director.reload(Settings { duration: 8.0, ..calm() }).unwrap();
    assert_eq!((director.phase(), director.clock(), director.count_armed()), (Phase::Running, 0.5, 1));
    play(&mut director, 2 * SECOND, stand);
    assert_eq!(director.clock(), 0.75);
}

#[test]
fn bad_settings_are_refused_with_their_key_and_line() {
    for (text, word) in [("duration = 30\naimed_share = 2", "aimed_share"), ("\nduraton = 30", "duration")] {
        let error = Settings::parse(text).unwrap_err().to_string();
        assert!(error.contains(word) && error.contains("line 2"), "{error}");
    }
    let mut director = director(calm());
    assert!(director.reload(Settings { bomb_interval: 0.0, ..calm() }).is_err());
    assert_eq!(director.settings(), &calm());
    assert!(Director::new(0, Settings { duration: f64::NAN, ..calm() }).is_err());
}

#[test]
fn settings_read_the_same_however_they_were_saved() {
    for text in ["duration = 30.0", "\u{feff}duration = 30\r\n", r#"{ "duration": 30 }"#] {
        assert_eq!(Settings::parse(text).unwrap(), Settings { duration: 30.0, ..Settings::default() });
    }
}

#[test]
fn the_manual_lists_the_defaults() {
    let manual = include_str!("../../../../docs/eruption.md");
    let listed = manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    assert_eq!(Settings::parse(listed).unwrap(), Settings::default());
}
