//! Each block becomes one material, with inheritance, overrides and downgrades resolved.

use serde_json::json;

use crate::{Game, assert_warnings, block, properties};

#[test]
fn a_block_carries_what_the_files_give_and_nothing_else() {
    let crate_block = block(
        "crate",
        &[
            ("Material", "Mpine"),
            ("Tags", "loot, flammable,"),
            ("FireDamage", "4.0"),
            ("FireParticle", "small"),
            ("ChanceToExtinguish", ".5"),
            ("SmokeTime", "7"),
            ("FireSound", "crackle"),
            ("SmokeParticle", "wisp"),
            ("Map.Color", "0,0,0"),
            ("Map.Color", "255, 8, 160"),
        ],
    );
    let pool = block("pool", &[("Material", "Mbrine")]);
    let expected = json!({
        "fire_checks": { "enabled": false, "logging": false },
        "material": [
            { "id": "crate", "tags": ["loot", "flammable"], "substance": "Mpine",
              "damage_category": "wood", "surface_category": "bark", "max_damage": 200,
              "fire_damage": 4, "fire_particle": "small", "chance_to_extinguish": 0.5,
              "smoke_time": 7.0, "fire_sound": "crackle", "smoke_particle": "wisp",
              "color": "#ff08a0" },
            { "id": "pool", "substance": "Mbrine", "liquid": true, "holds": { "water": 1 } },
        ],
    });
    let game = Game::with_blocks(&(crate_block + &pool));
    assert_eq!(game.document(), expected);
    let config = game.load().unwrap();
    assert_eq!((config.block_count(), config.material_count()), (2, 3));
    assert_eq!(config.materials()[0].surface_category.as_deref(), Some("bark"));
}

#[test]
fn the_material_wins_for_fire_and_the_block_for_hit_points() {
    let roof = block("roof", &[("Material", "Mtar"), ("FireDamage", "1"), ("FireParticle", "x")]);
    let vault = block("vault", &[("Material", "Mpine"), ("MaxDamage", "2000000")]);
    let materials = &Game::with_blocks(&(roof + &vault)).document()["material"];
    assert_eq!(materials[0]["fire_damage"], 75);
    assert_eq!(materials[0]["fire_particle"], "sooty");
    assert_eq!(materials[1]["max_damage"], 2_000_000);
}

#[test]
fn what_param1_lists_is_not_inherited_nor_passed_on() {
    let blocks = [
        &block("grandchild", &[("Extends", "child"), ("FireSound", "own")]),
        r#"<block name="child">
             <property name="Extends" value="parent" param1="MaxDamage, Explosion"/></block>"#,
        &block(
            "parent",
            &[("Material", "Mpine"), ("MaxDamage", "9"), ("FireSound", "inherited"), ("Explosion.ParticleIndex", "1")],
        ),
    ];
    let materials = &Game::with_blocks(&blocks.concat()).document()["material"];
    for (index, sound) in [(0, "own"), (1, "inherited")] {
        assert_eq!(materials[index]["fire_sound"], sound);
        assert_eq!(materials[index]["max_damage"], 200);
        assert_eq!(materials[index].get("bursts"), None);
    }
}

#[test]
fn a_particle_index_makes_a_block_burst_in_either_spelling() {
    let members = properties(&[("ParticleIndex", "0"), ("RadiusBlocks", "3.5")]);
    let blocks = [
        format!(r#"<block name="keg"><property class="Explosion">{members}</property></block>"#),
        block("cracker", &[("Extends", "keg"), ("Explosion.BlockDamage", "0")]),
        block("dud", &[("Explosion.RadiusBlocks", "5")]),
    ];
    let materials = &Game::with_blocks(&blocks.concat()).document()["material"];
    assert_eq!(materials[0]["bursts"], json!({ "power": 3.5, "breaks_blocks": true }));
    assert_eq!(materials[1]["bursts"], json!({ "power": 3.5, "breaks_blocks": false }));
    assert_eq!(materials[2].get("bursts"), None);
}

#[test]
fn downgrades_fall_back_until_they_name_a_block() {
    let blocks = [
        block("a", &[("FireDowngradeBlock", "b"), ("DowngradeBlock", "c")]),
        block("b", &[("FireDowngradeBlock", "typo"), ("DowngradeBlock", "c")]),
        block("c", &[("DowngradeBlock", "lost")]),
        block("heap", &[("DowngradeBlock", "heap")]),
    ];
    let placeholders = r#"<blockplaceholders><placeholder name="heap">
        <block name="a" prob=".25"/><block name="a" prob=".5"/><block name="air"/>
        <block name="b" prob="0"/><block name="ghost"/>
    </placeholder></blockplaceholders>"#;
    let game = Game::with_blocks(&blocks.join("\n"));
    let config = game.file("Data/Config/blockplaceholders.xml", placeholders).load().unwrap();
    let materials = &config.document()["material"];
    assert_eq!([0, 1, 2].map(|index| &materials[index]["burns_into"]), ["b", "c", "air"]);
    let heap = json!({ "id": "heap", "burns_into_one_of": { "a": 0.75, "air": 1.0 } });
    assert_eq!(materials[3], heap);
    assert_warnings(&config, &[(2, "`typo`"), (3, "`lost`"), (3, "`ghost`")]);
}

#[test]
fn a_fault_warns_once_where_it_was_written() {
    let blocks = [
        block("a", &[("Material", "Mpine"), ("MaxDamage", "lots")]),
        block("b", &[("Extends", "a")]),
        block("c", &[]),
        block("c", &[("Extends", "nobody"), ("Material", "Mnothing")]),
    ];
    let config = Game::with_blocks(&blocks.join("\n")).load().unwrap();
    assert_warnings(&config, &[(4, "replaces"), (4, "`nobody`"), (1, "`lots`"), (4, "`Mnothing`")]);
    assert_eq!(config.document()["material"][1]["max_damage"], 200);
}

#[test]
fn settings_come_from_the_fire_management_class() {
    let fire = properties(&[
        ("FireEnable", "True"),
        ("CheckInterval", "15"),
        ("FireDamage", "40"),
        ("SmokeTime", "2.5"),
        ("FireSpread", "false"),
        ("SpreadChance", "0.75"),
        ("ChanceToExtinguish", "-1"),
        ("MaterialID", ""),
        ("MaterialDamage", "wood, hay"),
        ("MaterialSurface", "bark"),
        ("FireParticle", "flame"),
        ("SmokeParticle", "fume"),
        ("FireSound", "roar"),
        ("BuffOnFire", "singed"),
    ]);
    let other = properties(&[("Logging", "true")]);
    let game = Game::with_blocks(&format!(
        r#"<block name="ConfigFeatureBlock"><property class="FireManagement">{fire}</property>
           <property class="Weather">{other}</property></block>"#
    ));
    let expected = json!({
        "enabled": true, "logging": false, "check_interval": 15.0, "fire_damage": 40,
        "smoke_time": 2.5, "fire_spread": false, "spread_chance": 0.75, "chance_to_extinguish": 0.0,
        "material_id": [], "material_damage": ["wood", "hay"], "material_surface": ["bark"],
        "fire_particle": "flame", "smoke_particle": "fume", "fire_sound": "roar",
        "buff_on_fire": "singed",
    });
    assert_eq!(game.document()["fire_checks"], expected);
}
