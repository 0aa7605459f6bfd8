//! Broken or oversized input is a typed error that names the file and the line.

use std::assert_matches;

use emberfield_modlets::{Cause, limits};

use crate::{Game, block};

fn includes(name: &str) -> Game {
    Game::with_blocks("").modlet("m", &format!("\n<include filename='{name}'/>"))
}

fn assert_limit(game: &Game, expected: usize) {
    let error = game.load().unwrap_err();
    assert_matches!(error.cause, Cause::Limit { limit, .. } if limit == expected, "{error}");
}

#[test]
fn malformed_xml_names_its_line() {
    let game = Game::with_blocks("\n\n<block name='a'></blok>");
    let error = game.load().unwrap_err();
    assert_matches!(error.cause, Cause::Xml(_));
    assert_eq!((error.file, error.line), (game.path("Data/Config/blocks.xml"), Some(3)));
}

#[test]
fn entities_cannot_be_declared() {
    let text = "<!DOCTYPE items [<!ENTITY e SYSTEM 'blocks.xml'>]><items>&e;</items>";
    let error = Game::with_blocks("").file("Data/Config/items.xml", text).load().unwrap_err();
    assert_matches!(error.cause, Cause::Xml(why) if why.contains("DTD"));
}

#[test]
fn an_include_stays_inside_its_modlet() {
    let elsewhere = Game::with_blocks("");
    let absolute = elsewhere.path("Data/Config/blocks.xml");
    for name in ["../../../Data/Config/blocks.xml", "..\\..\\m2\\x.xml", absolute.to_str().unwrap()] {
        let error = includes(name).load().unwrap_err();
        assert_matches!(error.cause, Cause::IncludeOutside(_), "{error}");
        assert_eq!(error.line, Some(2));
    }
}

#[cfg(unix)]
#[test]
fn an_include_cannot_leave_through_a_link() {
    let game = includes("link.xml");
    let link = game.path("Mods/m/Config/link.xml");
    std::os::unix::fs::symlink(game.path("Data/Config/blocks.xml"), link).unwrap();
    assert_matches!(game.load().unwrap_err().cause, Cause::IncludeOutside(_));
}

#[test]
fn includes_must_exist_and_end() {
    assert_matches!(includes("none.xml").load().unwrap_err().cause, Cause::IncludeMissing(_));
    assert_matches!(includes("blocks.xml").load().unwrap_err().cause, Cause::IncludeCycle(_));
    let chain = |length: usize, fan: usize| {
        (1..=length).fold(includes("1.xml"), |game, n| {
            let next = format!("<include filename='{}.xml'/>", n + 1);
            let next = next.repeat(if n < length { fan } else { 0 });
            game.file(&format!("Mods/m/Config/{n}.xml"), format!("<c>{next}</c>"))
        })
    };
    assert!(chain(limits::INCLUDE_DEPTH, 1).load().is_ok());
    assert_limit(&chain(limits::INCLUDE_DEPTH + 1, 1), limits::INCLUDE_DEPTH);
    assert_limit(&chain(10, 10), limits::INCLUDES);
}

#[test]
fn an_extends_cycle_is_spelled_out() {
    let blocks = [("a", "b"), ("b", "c"), ("c", "b")].map(|(n, p)| block(n, &[("Extends", p)]));
    let error = Game::with_blocks(&blocks.join("\n")).load().unwrap_err();
    assert!(error.to_string().ends_with(":3: blocks extend each other in a cycle: b -> c -> b"));
}

#[test]
fn depth_and_size_are_limited() {
    let link = |n: usize| block(&format!("b{}", n + 1), &[("Extends", &format!("b{n}"))]);
    let lineage: String = (0..=limits::EXTENDS_DEPTH).map(link).collect();
    assert_limit(&Game::with_blocks(&(block("b0", &[]) + &lineage)), limits::EXTENDS_DEPTH);

    let nest = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
    assert_limit(&Game::with_blocks(&nest(10_000)), limits::ELEMENT_DEPTH);
    let deepen = format!("<append xpath='//a[not(a)]'>{}</append>", nest(40));
    assert_limit(&Game::with_blocks(&nest(40)).modlet("m", &deepen), limits::ELEMENT_DEPTH);

    let game = Game::with_blocks("");
    let file = std::fs::File::create(game.path("Data/Config/items.xml")).unwrap();
    file.set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    assert_limit(&game, limits::FILE_BYTES);
}
