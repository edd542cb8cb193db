use sinew_ability::AbilityRules;

use crate::rig::TAGS;

#[test]
fn bad_definitions_are_refused_with_their_line() {
    let deep = format!("effects.E.chance = '{}1{}'", "(".repeat(40), ")".repeat(40));
    for (text, message) in [
        ("attributes.P.derived = 'Q'\nattributes.Q.derived = 'P + X'", "`P` needs `Q` needs `P`"),
        (
            "effects.E = { infinite = true, grants_tags = ['Kind.Fire'], active_if = { none = ['Kind'] } }",
            "grants the tag that inhibits it",
        ),
        ("effects.E.modifiers = [{ attribute = 'Helth', add = 1 }]", "unknown attribute `Helth`"),
        ("effects.E.modifiers = [{ attribute = 'X', ad = 1 }]", "unknown key `ad`"),
        ("effects.E.modifiers = [{ attribute = 'X', add = 1, multiply = 2 }]", "choose one"),
        ("effects.E.modifiers = [{ attribute = 'X', add = '2 * (X + 1' }]", "needs `)` at its end"),
        ("effects.E.modifiers = [{ attribute = 'X', add = '1,5' }]", "needs an operator"),
        (
            "effects.E.modifiers = [{ attribute = 'X', add = 'mxa(1, 2)' }]",
            "unknown function `mxa`",
        ),
        ("effects.E.period = 1", "`period` is for an effect with a `duration`"),
        ("effects.E = { infinite = true, period = 0 }", "at least 0.001"),
        ("abilities.P.steps = [{ wiat = 1 }]", "unknown key `wiat`"),
        ("abilities.P.steps = [{ wait = 'relaese' }]", "unknown choice `relaese`"),
        (
            "abilities.P.steps = [{ apply = 'E' }]\neffects.E.chance = 'caller(A)'",
            "needs a number from its caller",
        ),
        ("abilities.P = { net = 'local', cost.X = 1 }", "a local ability"),
        ("abilities.P.cost.Y = 1", "unknown attribute `Y`"),
        (&deep, "nests at most 32"),
    ] {
        let problems = AbilityRules::from_toml(&format!("{TAGS}attributes.X = 1\n{text}"))
            .err()
            .unwrap_or_default();
        assert!(
            problems.len() == 1 && problems[0].line == 3 && problems[0].message.contains(message),
            "{text}: {problems}"
        );
    }
}
