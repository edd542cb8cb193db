use sinew::prelude::*;
use sinew::scenario::Scenario;

use crate::{pack_folder, run};

#[test]
fn every_way_of_expecting_can_fail_and_says_what_was_there() {
    let pack = Pack::load(pack_folder("starter")).unwrap();
    for (expectation, tick, actual) in [
        ("at = 3, attribute = { name = 'Stamina', is = 100 }", 3, "70"),
        ("by = 20, position = { x = [1, 2] }", 20, "[0, 0.004, -4]"),
        ("never = true, tags = 'State'", 2, "[Cooldown.Dash, State.Dashing]"),
        ("always = true, from = 2, running = 'Dash'", 14, "[]"),
        ("at = 9, movement = 'falling'", 9, "walking"),
        ("by = 20, event = { kind = 'refused', reason = 'cost' }", 20, "no such event"),
        ("by = 20, event = { kind = 'activated', count = 2 }", 20, "1 of them"),
    ] {
        let outcome = run(
            &pack,
            &format!(
                "ticks = 30\nscript = [{{ tick = 2, tap = 'Shift' }}]\nexpect = [{{ {expectation} }}]"
            ),
        );

        let failure = &outcome.failures[0];
        assert_eq!(
            (outcome.passed, failure.tick, failure.actual.as_str(), failure.place.line),
            (0, tick, actual, 5),
            "{expectation}"
        );

        assert!(
            outcome.to_string().contains("hero: ended ability=Dash")
                || outcome.to_string().contains("hero: committed ability=Dash")
        );
    }
}

#[test]
fn an_expectation_that_could_never_match_is_refused() {
    let pack = Pack::load(pack_folder("starter")).unwrap();
    for (line, message) in [
        ("expect = [{ never = true, event = 'dide' }]", "unknown event `dide`"),
        (
            "expect = [{ never = true, event = { kind = 'died', ability = 'Dash' } }]",
            "unknown field",
        ),
        (
            "expect = [{ never = true, event = { kind = 'refused', reason = 'cooldown' } }]",
            "unknown reason",
        ),
        ("expect = [{ never = true, pawn = 'her', tags = 'State' }]", "unknown pawn `her`"),
        ("expect = [{ tags = 'State' }]", "needs one of"),
        ("expect = [{ at = 10, tags = 'State' }]", "after the last tick"),
        ("script = [{ tick = 1, pres = 'W' }]", "unknown key `pres`"),
        ("script = [{ tick = 1, player = 2, press = 'W' }]", "no pawn has this player"),
    ] {
        let problems = Scenario::from_toml(
            "s",
            &format!(
                "version = 1\nticks = 10\npawns.hero = {{ type = 'Hero', player = 1 }}\n{line}"
            ),
            &pack,
        )
        .err()
        .unwrap_or_default();

        assert!(
            problems.len() == 1 && problems[0].line == 4 && problems[0].message.contains(message),
            "{line}: {problems}"
        );
    }
}

#[test]
fn an_animation_check_can_name_its_pawn_as_a_holder() {
    let folder = crate::pack_folder("course");
    let text = std::fs::read_to_string(folder.join("scenarios/animation.toml")).unwrap();
    let by_holder = text.replace("pawn = \"dummy\", animation", "holder = \"dummy\", animation");
    assert_ne!(by_holder, text);

    let pack = sinew::content::Pack::load(folder).unwrap();
    let scenario = sinew::scenario::Scenario::from_toml("animation", &by_holder, &pack).unwrap();
    let outcome = scenario.run(&Default::default());
    assert!(outcome.is_ok(), "{outcome}");
}
