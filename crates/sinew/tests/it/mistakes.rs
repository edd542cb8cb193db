//! Mistakes that could pass in silence, and inputs that are exactly at a limit.

use sinew::core::Diagnostic;
use sinew::prelude::*;
use sinew::scenario::Scenario;

use crate::holds_on;

fn plain() -> Pack {
    Pack::from_toml("attributes.X = 1\nactions.A = {}\npawns.P = {}").unwrap()
}

fn scenario_problems(text: &str) -> String {
    let text = format!("version = 1\npawns.hero.type = 'P'\n{text}");
    Scenario::from_toml("test.toml", &text, &plain())
        .err()
        .map(|problems| problems.to_string())
        .unwrap_or_default()
}

fn pack_problems(text: &str) -> Vec<Diagnostic> {
    Pack::from_toml(text)
        .map_or_else(|problems| problems, |pack| pack.warnings)
        .iter()
        .cloned()
        .collect()
}

/// So many items, each made from its number and parted by commas.
fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_backwards_range_is_refused() {
    for check in [
        "attribute = { name = 'X', is = [5, 1] }",
        "position = { x = 0, z = [-1, -20] }",
        "velocity.y = [1, -1]",
        "aim.yaw = [170, -170]",
        "action = { name = 'A', x = [1, 0] }",
        "animation.time = [2, 1]",
    ] {
        let problems = scenario_problems(&format!("expect = [{{ never = true, {check} }}]"));
        assert!(problems.contains("this range is backwards"), "{check}: {problems}");
    }
    assert_eq!(scenario_problems("expect = [{ never = true, position.x = [1, 1] }]"), "");
}

#[test]
fn by_and_until_may_name_the_number_of_ticks() {
    holds_on(
        &plain(),
        "ticks = 10
        pawns.hero.type = 'P'
        expect = [{ by = 10, position.x = 0 }, { always = true, until = 10, position.x = 0 }]",
    );

    let problems = scenario_problems("ticks = 10\nexpect = [{ at = 10, position.x = 0 }]");
    assert!(
        problems.contains("ticks are counted from 0, so this needs `ticks = 11`"),
        "{problems}"
    );
}

#[test]
fn an_expectation_is_about_the_first_pawn_that_is_listed() {
    holds_on(
        &plain(),
        "pawns.late = { type = 'P', at = [1, 0, 0], tick = 2 }
        pawns.early = { type = 'P', at = [5, 0, 0] }
        expect = [{ at = 3, position.x = 1 }, { at = 3, pawn = 'early', position.x = 5 }]",
    );
}

#[test]
fn more_abilities_than_a_holder_has_room_for_are_warned_of() {
    let abilities = "capacities.granted = 2
        abilities = { A = {}, B = {}, C = {} }
        ability_sets = { Two = ['A', 'B'], Same = ['A'], Third = ['C'] }\n";
    assert_eq!(pack_problems(&format!("{abilities}pawns.P.ability_sets = ['Two', 'Same']")), []);

    for holder in [
        "pawns.P.ability_sets = ['Two', 'Third']",
        "pawns.P.ability_sets = ['Two']\ncells.Town.ability_sets = ['Third']",
        "objects.O.ability_sets = ['Two', 'Third']",
        "teams.Red = { number = 1, ability_sets = ['Two', 'Third'] }",
        "match.ability_sets = ['Two', 'Third']",
        "player.ability_sets = ['Two', 'Third']",
    ] {
        let problems = pack_problems(&format!("{abilities}{holder}"));
        let is_named = |problem: &Diagnostic| {
            problem.message.contains("granted 3 abilities") && problem.line == 4
        };
        assert!(problems.len() == 1 && is_named(&problems[0]), "{holder}: {problems:?}");
    }
}

#[test]
fn a_pawn_has_the_tag_of_every_volume_that_it_is_in() {
    let tags = listed(20, |number| format!("'T{number}'"));
    let volumes =
        listed(20, |number| format!("{{ at = [0, 1, 0], size = [4, 4, 4], tag = 'T{number}' }}"));
    let pack = Pack::from_toml(&format!(
        "tags.declare = [{tags}]
        pawns.P = {{}}
        levels.L = {{ boxes = [{{ at = [0, -1, 0], size = [99, 2, 99] }}], volumes = [{volumes}] }}"
    ));
    holds_on(
        &pack.unwrap(),
        &format!(
            "level = 'L'
            pawns.hero.type = 'P'
            script = [{{ tick = 5, teleport = {{ pawn = 'hero', to = [9, 0, 0] }} }}]
            expect = [{{ at = 3, tags.all = [{tags}] }}, {{ at = 7, tags.none = [{tags}] }}]"
        ),
    );
}

#[test]
fn an_error_in_a_formula_points_into_the_formula() {
    for (formula, line, column) in [
        ("'X * Helth + 2'", 2, 29),
        ("\"X + mix(1, 2)\"", 2, 29),
        ("'min(X 2)'", 2, 31),
        ("'X +'", 2, 28),
        ("'''\r\nX *\r\n  1.2.3'''", 4, 3),
    ] {
        let problems =
            pack_problems(&format!("attributes.X = 1\nattributes.Y.derived = {formula}"));
        assert_eq!((problems[0].line, problems[0].column), (line, column), "{formula}");
    }
}

#[test]
fn the_error_of_a_limit_is_not_lost_among_false_unknown_names() {
    let users = listed(300, |number| format!("'T{number}'"));
    let tags = listed(65_537, |number| format!("'T{number}'"));
    let problems = pack_problems(&format!("pawns.P.tags = [{users}]\ntags.declare = [{tags}]"));
    assert!(
        problems.len() == 1 && problems[0].message.contains("more than 65536 tags"),
        "{:?}",
        problems[0]
    );

    let long = "T".repeat(257);
    let problems = pack_problems(&format!("pawns.P.tags = ['{long}']\ntags.declare = ['{long}']"));
    assert!(problems.len() == 1 && problems[0].message.contains("256 bytes"), "{:?}", problems[0]);

    let attributes = listed(65_537, |number| format!("A{number} = 0"));
    let problems = pack_problems(&format!(
        "attribute_sets.S = ['A9999', 'A9998']\nattributes = {{ {attributes} }}"
    ));
    assert!(
        problems.len() == 1 && problems[0].message.contains("more than 65,535"),
        "{:?}",
        problems[0]
    );
}

#[test]
fn a_formula_may_nest_exactly_as_deep_as_the_limit() {
    let nested = |depth: usize| {
        let formula = format!("{}1{}", "clamp(1, 1, ".repeat(depth), ")".repeat(depth));
        format!(
            "attributes.X.derived = '{formula}'\nattribute_sets.S = ['X']\npawns.P.attribute_sets = ['S']"
        )
    };
    let pack = Pack::from_toml(&nested(32)).unwrap();
    holds_on(
        &pack,
        "pawns.hero.type = 'P'\nexpect = [{ at = 1, attribute = { name = 'X', is = 1 } }]",
    );
    assert!(pack_problems(&nested(33))[0].message.contains("at most 32 deep"));
}

#[test]
fn an_ability_and_a_root_motion_may_be_exactly_at_their_limits() {
    let ability = |steps| {
        pack_problems(&format!(
            "abilities.A.steps = [{}]",
            listed(steps, |_| "{ wait = 1 }".into())
        ))
    };
    assert_eq!([4096, 4097].map(|steps| ability(steps).len()), [0, 1]);

    let motion = |metres| {
        pack_problems(&format!(
            "root_motions.R.keys = [[0, 0, 0, 0], [0.3, 0, 0, 60], [0.7, 0, 0, {metres}]]"
        ))
    };
    assert_eq!([140.0, 140.1].map(|metres| motion(metres).len()), [0, 1]);
}
