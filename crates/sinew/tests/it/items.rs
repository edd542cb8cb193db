//! Items and loot, beyond what the scenarios of delve show.

use sinew::prelude::*;
use sinew::sim::LootTableId;

use crate::{holds_on, pack_with};

fn delve(definitions: &str) -> Pack {
    pack_with("delve", definitions, &Extensions::default())
        .unwrap_or_else(|problems| panic!("{problems}"))
}

const HERO: &str = "pawns.hero = { type = 'Delver', player = 1, team = 1 }\n";

#[test]
fn loot_is_drawn_by_its_weights_and_the_same_key_draws_the_same() {
    let content = delve("").content;
    let table = &content.loot_tables()[content.names().find::<LootTableId>("Husk").unwrap()];
    let draw = |seed| {
        let mut found = Vec::new();
        table.draw(&content, Key::seed(seed), &mut |item, count, _| {
            found.push((content.names().of(item), count))
        });
        found
    };

    let draws: Vec<_> = (0..9000).flat_map(draw).collect();
    assert_eq!(draws, (0..9000).flat_map(draw).collect::<Vec<_>>());

    // Two draws in three are supplies, which are herbs, arrows and potions as 3 to 2 to 1.
    for (item, expected) in [("Herb", 3000), ("Arrow", 2000), ("Potion", 1000)] {
        let count = draws.iter().filter(|draw| draw.0 == item).count();
        assert!(count.abs_diff(expected) < 150, "{item}: {count}");
    }
    let herbs: std::collections::BTreeSet<_> =
        draws.iter().filter(|draw| draw.0 == "Herb").map(|draw| draw.1).collect();
    assert_eq!(herbs, [1, 2, 3].into());
}

#[test]
fn two_abilities_on_one_tick_cannot_spend_the_same_items() {
    let pack = delve(
        "abilities.Parry = { input = 'Input.Parry', steps = [{ take = { item = 'Herb', count = 3 } }, { give = 'Key' }] }",
    );
    let script = "script = [{ tick = 0, give_item = { pawn = 'hero', item = 'Herb', count = 4 } }, { tick = 5, tap = 'B' }, { tick = 5, tap = 'MouseRight' }]
        expect = [
            { at = 6, item = { name = 'Herb', count = 1 } },
            { by = 6, event = { kind = 'ended', cause = 'no-item', count = 1 } },
            { from = 5, by = 6, event = { kind = 'item_gained', count = 1 } },
        ]";
    holds_on(&pack, &format!("{HERO}{script}"));
}

#[test]
fn two_who_walk_onto_one_item_or_open_one_chest_on_one_tick_get_one() {
    holds_on(
        &delve(""),
        "pawns.a = { type = 'Delver', player = 1, team = 1, at = [-0.45, 0, 0] }
        pawns.b = { type = 'Delver', player = 2, team = 1, at = [0.45, 0, 0] }
        objects.chest = { type = 'Chest', at = [0, 0, -1.5] }
        script = [{ tick = 3, spawn_item = { item = 'Key', at = [0, 0, 0] } }, { tick = 5, press = 'E' }, { tick = 5, player = 2, press = 'E' }]
        expect = [
            { at = 40, item = { name = 'Key', count = 1 } },
            { at = 40, item = { name = 'Longbow', count = 1 } },
            { at = 40, pawn = 'b', item = { name = 'Key', count = 0 } },
            { at = 40, pawn = 'b', item = { name = 'Longbow', count = 0 } },
        ]",
    );
}

#[test]
fn new_items_that_do_not_fit_lie_at_the_feet() {
    let script = "script = [{ tick = 1, give_item = { pawn = 'hero', item = 'Key', count = 9 } }]
        expect = [{ at = 5, item = { name = 'Key', count = 6 } }, { at = 5, object_type = 'Spoils', item = { name = 'Key', count = 3 } }]";
    holds_on(&delve(""), &format!("{HERO}{script}"));
}

#[test]
fn two_rings_fill_two_slots_and_dropping_one_keeps_the_spell_of_the_other() {
    let script = "script = [
            { tick = 1, give_item = { pawn = 'hero', item = 'EmberRing', count = 2 } },
            { tick = 3, drop_item = { pawn = 'hero', item = 'EmberRing' } },
            { tick = 5, tap = 'F' },
        ]
        expect = [
            { at = 1, event = { kind = 'equipped', slot = 'Slot.Ring.Left' } },
            { at = 1, event = { kind = 'equipped', slot = 'Slot.Ring.Right' } },
            { at = 5, event = { kind = 'activated', ability = 'Ember' } },
        ]";
    holds_on(&delve(""), &format!("{HERO}{script}"));
}

#[test]
fn putting_a_bow_away_and_taking_it_again_does_not_load_it() {
    let script = "script = [
            { tick = 0, give_item = { pawn = 'hero', item = 'Longbow' } },
            { tick = 0, give_item = { pawn = 'hero', item = 'Arrow', count = 5 } },
            { tick = 1, tap = 'Digit1' }, { tick = 30, tap = 'MouseLeft' }, { tick = 100, tap = 'Digit1' }, { tick = 110, tap = 'Digit1' },
        ]
        expect = [{ at = 105, weapon = 'Sword' }, { at = 140, ammo = { loaded = 0, reserve = 4 } }]";
    holds_on(&delve(""), &format!("{HERO}{script}"));
}

fn from_tables(items: &str, loot: &str) -> Result<Pack, Diagnostics> {
    let manifest = "pack.version = 1\ntags.declare = ['Data.Power', 'A', 'B']\ntables = { items = ['items.csv'], loot_tables = ['loot.csv'] }";
    let files = [("pack.toml", manifest), ("items.csv", items), ("loot.csv", loot)];
    Pack::load_with(
        Files::Memory(files.map(|(name, text)| (name.into(), text.into())).into()),
        &Extensions::default(),
    )
}

#[test]
fn tables_read_the_same_as_a_spreadsheet_saves_them() {
    let clean = from_tables(
        "name,tags,value Data.Power\nGem,A|B,0.5 to 1.5\n",
        "name,item,count,weight\nBag,Gem,1 to 2,2.5\nBag,,,1\n",
    );
    let saved = from_tables(
        "\u{feff}My items;;\r\n\r\nNAME;Tags;Value Data.Power\r\nGem;A, B;0,5 TO 1,5\r\n",
        "Name;Item;Count;Weight\r\nBag;Gem;1 to 2;2,5\r\n;;;\r\nbag;;;1\r\n",
    );
    assert_eq!(clean.unwrap().content.hash(), saved.unwrap().content.hash());
}

#[test]
fn a_wrong_cell_is_reported_with_its_file_and_line() {
    let problems = from_tables("name,stack\nGem,5\n", "name,item,count\nBag,Gem,1\nBag,Gemm,1\n")
        .err()
        .unwrap();
    assert_eq!((problems[0].file.as_str(), problems[0].line), ("loot.csv", 3));
    assert_eq!(problems[0].help.as_deref(), Some("did you mean `Gem`?"));
}

#[test]
fn items_that_could_not_work_are_refused() {
    for (definitions, expected) in [
        ("items.X = { effects = ['Sturdy'] }", "an item with a `slot`"),
        ("items.X = { slot = 'Slot.Body', effects = ['Mend'] }", "`infinite = true`"),
        ("items.X = { slot = 'Slot.Body', effects = ['Sharp'] }", "needs the number `Data.Power`"),
        ("items.X = { stack = 5, values = { 'Data.Power' = [1, 2] } }", "cannot stack"),
        ("items.X = { ammo_for = ['Bow'] }", "ammunition already"),
        ("items.X = { object = 'Door' }", "`collect = true`"),
        (
            "loot_tables = { X.always = [{ table = 'Y' }], Y.entries = [{ table = 'X' }] }",
            "in a circle",
        ),
        (
            "loot_tables.X = { picks = 60000, entries = [{ table = 'Husk', count = 60000 }] }",
            "more than 256",
        ),
        ("loot_tables.X.always = [{ item = 'Key', count = [3, 1] }]", "[least, most]"),
        ("objects.X.interaction = { test = 'count(Key)' }", "only the pawn's attributes"),
    ] {
        let problems =
            pack_with("delve", definitions, &Extensions::default()).err().unwrap().to_string();
        assert!(problems.contains(expected), "{definitions}: {problems}");
    }
}
