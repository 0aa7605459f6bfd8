//! Fire effects are found by owner and trigger, and give the kernel's commands.

use emberfield_modlets::{Action, Owner, Target};
use serde_json::json;

use crate::Game;

#[test]
fn effects_become_commands_and_queries() {
    let items = r#"<items><item name="flare"><effect_group>
        <requirement name="IsLit"/>
        <triggered_effect trigger="hit" action="AddFireDamage, SCore" target="positionAOE"
            range="5" delayTime="2500"><requirement name="HasBuff" buff="dry"/></triggered_effect>
        <triggered_effect trigger="drop" action="RemoveFire,SCore" range="2.0"/>
        <triggered_effect trigger="hit" action="PlaySound"/>
        <triggered_effect trigger="hit" action="AddFireDamageCascade, SCore"/>
        <triggered_effect trigger="hit" action="AddFireDamageCascade, SCore" filter="MaterialSurface"/>
    </effect_group></item></items>"#;
    let buffs = r#"<buffs><buff name="flare"><effect_group>
        <triggered_effect trigger="hit" action="CheckFireProximity, SCore" range="8"/>
        <triggered_effect trigger="hit" action="CheckFireProximity, SCore" cvar="near"/>
    </effect_group></buff></buffs>"#;
    let game = Game::with_blocks("").file("Data/Config/items.xml", items);
    let config = game.file("Data/Config/buffs.xml", buffs).load().unwrap();
    let at = [1, -2, 3];
    let commands = |trigger| {
        let effects = config.triggered(Owner::Item, "flare", trigger).iter();
        json!(effects.map(|effect| effect.command(at)).collect::<Vec<_>>())
    };
    let ignitions = json!([
        { "do": "ignite", "at": at, "range": 5, "delay": 2.5 },
        { "do": "ignite", "at": at, "range": 0, "filter": "type" },
        { "do": "ignite", "at": at, "range": 0, "filter": "material_surface" },
    ]);
    assert_eq!(commands("hit"), ignitions);
    assert_eq!(commands("drop"), json!([{ "do": "extinguish", "at": at, "range": 2 }]));
    assert_eq!(commands("never"), json!([]));

    let hits = config.triggered(Owner::Item, "flare", "hit");
    assert_eq!([hits[0].target, hits[1].target], [Target::PlaceHit, Target::AimedBlock]);
    let requirements = json!([{ "name": "IsLit" }, { "name": "HasBuff", "buff": "dry" }]);
    assert_eq!(json!(hits[0].requirements), requirements);

    let [query, named] = config.triggered(Owner::Buff, "flare", "hit") else { panic!() };
    assert_eq!((query.action, query.target), (Action::CheckFireProximity, Target::Player));
    assert_eq!((query.range, query.command(at)), (8, None));
    assert_eq!([query.cvar.as_deref(), named.cvar.as_deref()], [Some("_closeFires"), Some("near")]);
}
