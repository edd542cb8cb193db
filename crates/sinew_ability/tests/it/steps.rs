use sinew_ability::{Host, Target, TargetQuery};

use crate::rig::{FOE, HERO, Rig};

fn started(steps: &str) -> Rig {
    let pack = format!(
        "effects.Inc.modifiers = [{{ attribute = 'X', add = 1 }}]\neffects.Add.modifiers = [{{ attribute = 'X', add = {{ caller = 'A' }} }}]
        effects.Mark = {{ infinite = true, tags = ['Kind.Fire'] }}\nabilities.Other = {{ cooldown = 9, cost.X = 10 }}
        abilities.P = {{ input = 'Input', steps = [{steps}] }}"
    );

    let mut rig = Rig::able(&["P", "Other"], &pack);
    let input = rig.tag("Input");
    rig.act(|hero| (hero.hold(input, true), hero.press(input, &[], true)));
    rig
}

#[test]
fn each_wait_ends_on_its_own_cause() {
    let input = started("").tag("Input");
    type Cause<'a> = &'a dyn Fn(&mut Rig);

    let causes: [(&str, Cause<'_>); 8] = [
        ("2", &|rig| _ = rig.wait(2.0)),
        ("'release'", &|rig| rig.act(|hero| (hero.hold(input, false), hero.tick()).0)),
        ("'press'", &|rig| _ = rig.act(|hero| hero.press(input, &[], false))),
        ("{ event = 'Kind' }", &|rig| _ = rig.send("Kind.Fire", 0.0)),
        ("{ tags = 'Stun' }", &|rig| _ = rig.loose("Stun", true)),
        ("{ attribute = { name = 'X', below = 50 } }", &|rig| _ = rig.set(HERO, "X", 50.0)),
        ("'landing'", &|rig| rig.act(|hero| hero.land_on_ground())),
        ("{ target = 9 }", &|rig| rig.act(|hero| hero.confirm_target(None))),
    ];

    for (wait, _) in causes {
        for (cause, happen) in causes {
            let mut rig = started(&format!("{{ wait = {wait} }}"));
            happen(&mut rig);
            assert_eq!(
                rig.running().is_empty(),
                wait == cause,
                "waiting for {wait}, given {cause}"
            );
        }
    }
}

#[test]
fn a_confirmed_pawn_that_is_not_in_range_is_ignored() {
    let mut rig = started("{ wait = { target = 9 } }");
    rig.act(|hero| hero.confirm_target(Some(FOE)));
    assert_eq!(rig.running(), ["P"]);
}

#[test]
fn parallel_waits_for_all_and_a_race_for_one() {
    let branches = "[[{ wait = 1 }, { apply = 'Inc' }], { window = { tags = ['B'], steps = [{ wait = 2 }, { apply = 'Inc' }] } }]";
    let mut rig = started(&format!("{{ parallel = {branches} }}"));
    assert_eq!(
        (rig.wait(1.0).value("X"), rig.has("B"), rig.wait(1.0).value("X"), rig.running().len()),
        (101.0, true, 102.0, 0)
    );

    let mut rig = started(&format!("{{ race = {branches} }}, {{ wait = 5 }}"));
    assert_eq!(
        (rig.wait(1.0).has("B"), rig.wait(2.0).value("X"), rig.running().len()),
        (false, 101.0, 1)
    );
}

#[test]
fn a_branch_is_chosen_once() {
    let mut rig = started(
        "{ if = { test = { tags = 'Stun' }, then = ['cancel'], else = [{ wait = 1 }, { apply = 'Inc' }] } }, { if = { test = 'X > 100', then = [{ apply = 'Inc' }] } }",
    );
    assert_eq!(rig.loose("Stun", true).wait(1.0).value("X"), 102.0);
}

#[test]
fn a_loop_carries_the_remainder_of_its_waits() {
    // 0.07 s is 4.2 ticks, and 0.005 s is less than one.
    for (wait, expected) in [(0.07, 200.0), (0.005, 1500.0)] {
        assert_eq!(
            started(&format!("{{ repeat.steps = [{{ wait = {wait} }}, {{ apply = 'Inc' }}] }}"))
                .wait(7.0)
                .value("X"),
            expected
        );
    }

    assert_eq!(
        started("{ repeat = { times = 3, steps = [{ apply = 'Inc' }] } }").value("X"),
        103.0
    );

    assert_eq!(
        started("{ repeat = { while = 'X < 105', steps = [{ apply = 'Inc' }] } }")
            .wait(1.0)
            .value("X"),
        105.0
    );
}

#[test]
fn a_loop_hears_every_event_of_one_tick() {
    let mut rig = started(
        "{ repeat.steps = [{ wait = { event = 'Hit' } }, { apply = { effect = 'Add', set.A = 'event' } }] }",
    );
    assert_eq!(rig.send("Hit", 1.0).send("Hit", 2.0).send("Hit", 4.0).value("X"), 107.0);
}

#[test]
fn loops_that_never_wait_do_not_hang() {
    assert_eq!(started("{ repeat.steps = [{ apply = 'Inc' }] }").wait(1.0).value("X"), 161.0);
    let rig = started("{ repeat = { times = 4000000000, steps = [] } }");
    assert_eq!((rig.count("chain_stopped"), rig.running().len()), (1, 0));
}

#[test]
fn steps_remove_effects_and_drive_other_abilities() {
    let mut rig = started(
        "{ find.self = true }, { apply = { effect = 'Mark', to = 'targets' } }, { activate = 'Other' }, { wait = 1 }, { remove.tags = 'Kind' }, { reset_cooldown = 'Other' }",
    );

    assert_eq!(
        (rig.stacks("Mark"), rig.value("X"), rig.activate("Other").is_ok()),
        (1, 90.0, false)
    );
    assert_eq!((rig.wait(1.0).stacks("Mark"), rig.activate("Other").is_ok()), (0, true));
}

#[test]
fn a_game_finds_targets_in_its_own_world() {
    struct Ahead;
    impl Host for Ahead {
        fn find(&mut self, _: &TargetQuery, found: &mut dyn FnMut(Target) -> bool) {
            found(Target::new(Some(HERO), sinew_core::Vec3::ZERO));
        }
    }

    let mut rig = Rig::able(
        &["P"],
        "effects.Inc.modifiers = [{ attribute = 'X', add = 1 }]\nabilities.P.steps = [{ find.ray = 9 }, { apply = { effect = 'Inc', to = 'targets' } }]",
    );

    let ability = rig.id("P");
    assert_eq!(
        rig.world.act_in(FOE, |_, with| with(&mut Ahead), |foe| foe.activate(ability, &[])),
        Some(Ok(()))
    );
    assert_eq!(rig.value("X"), 101.0);
}
