use sinew_ability::{AbilityExtensions, Refusal, Removal};

use crate::rig::{FOE, HERO, Rig, THIRD, lasting};

fn periodic(settings: &str) -> Rig {
    Rig::x(&format!(
        "effects.E = {{ period = 1, modifiers = [{{ attribute = 'X', add = -3 }}], {settings} }}"
    ))
}

fn piled(stacking: &str) -> Rig {
    Rig::x(&format!(
        "effects.Spill.modifiers = [{{ attribute = 'X', add = -1 }}]\neffects.E = {{ duration = 10, stacking = {{ {stacking} }} }}"
    ))
}

#[test]
fn a_bleed_hits_seven_times_at_any_tick_rate() {
    for hertz in [30, 60, 120] {
        let mut rig = periodic("duration = 6");
        rig.hertz = hertz;
        assert_eq!(rig.apply(&["E"]).wait(5.9).value("X"), 82.0);
        assert_eq!(
            (rig.wait(0.1).value("X"), rig.stacks("E"), rig.wait(5.0).value("X")),
            (79.0, 0, 79.0)
        );
    }
}

#[test]
fn resetting_the_period_can_starve_a_poison() {
    for (reset, expected) in [(true, 100.0), (false, 85.0)] {
        let mut rig = periodic(&format!(
            "duration = 1, execute_on_apply = false, stacking = {{ limit = 1, reset_period = {reset} }}"
        ));
        for _ in 0..10 {
            rig.apply(&["E"]).wait(0.5);
        }
        assert_eq!(rig.value("X"), expected);
    }
}

#[test]
fn piles_are_by_source_or_by_target() {
    for (by, expected) in [("source", 4), ("target", 2)] {
        let mut rig = piled(&format!("by = '{by}', limit = 2"));
        for source in [FOE, THIRD].repeat(3) {
            rig.try_apply(source, "E").unwrap();
        }
        assert_eq!(rig.stacks("E"), expected);
    }
}

#[test]
fn a_pile_expires_by_its_policy() {
    for (expiry, expected) in
        [("remove_one", [3, 2, 1, 0]), ("clear", [3, 0, 0, 0]), ("restart", [3, 3, 3, 3])]
    {
        let mut rig = piled(&format!("expiry = '{expiry}'"));
        rig.apply(&["E", "E", "E"]);
        assert_eq!(
            [9.9, 0.1, 10.0, 10.0].map(|seconds| rig.wait(seconds).stacks("E")),
            expected,
            "{expiry}"
        );
    }
}

#[test]
fn a_new_stack_restarts_extends_or_leaves_the_time() {
    for (refresh, ends_at) in [("restart", 14.0), ("extend", 20.0), ("never", 10.0)] {
        let mut rig = piled(&format!("refresh = '{refresh}'"));
        assert_eq!(
            rig.apply(&["E"]).wait(4.0).apply(&["E"]).hero().effects()[0].expires.seconds(),
            ends_at
        );
    }
}

#[test]
fn a_full_pile_overflows_by_its_policy() {
    for (policy, refused, ends_at) in [
        ("", false, Some(11.0)),
        ("deny_overflow = true,", true, Some(10.0)),
        ("clear_on_overflow = true,", true, None),
    ] {
        let mut rig = piled(&format!("{policy} limit = 1, overflow = ['Spill']"));
        assert_eq!(
            rig.apply(&["E"]).wait(1.0).try_apply(FOE, "E").err(),
            refused.then_some(Refusal::StackLimit)
        );

        assert_eq!(
            (rig.value("X"), rig.hero().effects().first().map(|pile| pile.expires.seconds())),
            (99.0, ends_at)
        );
    }
}

#[test]
fn two_stuns_hold_one_tag() {
    let mut rig = Rig::x(
        "effects = { Short = { duration = 2, grants_tags = ['Stun'] }, Long = { duration = 3, grants_tags = ['Stun'] } }",
    );
    assert!(rig.apply(&["Short", "Long"]).wait(2.9).has("Stun") && !rig.wait(0.1).has("Stun"));
    assert_eq!((rig.count("tag_added"), rig.count("tag_removed")), (1, 1));
}

#[test]
fn an_inhibited_effect_gives_nothing_but_its_time_runs() {
    // Hits at 0, 1, 2 and then: 6 to 10; 6.5 to 9.5; 5.5 to 9.5.
    for (on_resume, hits) in [("continue", 8.0), ("reset", 7.0), ("execute", 8.0)] {
        let mut rig = periodic(&format!(
            "duration = 10, grants_tags = ['A'], active_if = {{ none = ['Stun'] }}, on_resume = '{on_resume}'"
        ));
        rig.apply(&["E"]).wait(2.5).loose("Stun", true).wait(3.0);
        assert_eq!((rig.value("X"), rig.has("A")), (91.0, false));
        assert_eq!(rig.loose("Stun", false).wait(4.4).stacks("E"), 1);

        assert_eq!(
            (rig.wait(0.1).stacks("E"), rig.value("X")),
            (0, 100.0 - 3.0 * hits),
            "{on_resume}"
        );
    }
}

#[test]
fn effects_that_inhibit_each_other_in_a_circle_are_stopped() {
    let mut rig = Rig::x(
        "[effects]\nP = { infinite = true, grants_tags = ['A'], active_if = { none = ['B'] } }\nQ = { infinite = true, grants_tags = ['B'], active_if = 'A' }",
    );
    assert_eq!(rig.apply(&["P", "Q"]).wait(1.0).count("chain_stopped (depth: 8)"), 1);
}

#[test]
fn a_poison_outlives_its_source_with_the_last_value_and_the_credit() {
    let mut rig = Rig::new(
        &["Health", "Power"],
        "attributes = { Power = 10, Health = { default = 100, min = 0, fatal = true } }
        effects.Poison = { infinite = true, period = 1, modifiers = [{ attribute = 'Health', add = { attribute = { name = 'Power', live = true, coefficient = -1 } } }] }",
    );

    assert_eq!(rig.apply(&["Poison"]).set(FOE, "Power", 30.0).wait(1.0).value("Health"), 60.0);
    rig.world.despawn(FOE);
    assert_eq!((rig.wait(1.0).value("Health"), rig.wait(1.0).count("died (source: 1)")), (30.0, 1));
}

#[test]
fn a_stale_handle_removes_nothing() {
    let mut rig = Rig::x(&lasting("E", "add = 1"));
    let first = rig.try_apply(FOE, "E").unwrap();
    assert_eq!(rig.act(|hero| hero.remove(Removal::Handle(first), None)), 1);
    assert_eq!(rig.apply(&["E"]).act(|hero| hero.remove(Removal::Handle(first), None)), 0);
    assert_eq!(rig.value("X"), 101.0);
}

#[test]
fn two_reflectors_stop_at_the_stated_depth() {
    let pack = "attributes = { X = 100, Damage = { drains = ['X'], event = 'Hit' } }
        effects.Blow.modifiers = [{ attribute = 'Damage', add = 1 }]
        abilities.Thorns = { activation = { event = 'Hit' }, steps = [{ apply = { effect = 'Blow', to = 'instigator' } }] }";
    let mut rig = Rig::with(&["X", "Damage"], &["Thorns"], pack, &AbilityExtensions::default());

    // A blow and its event are a link each, so 8 links are two blows for each side.
    assert_eq!((rig.apply(&["Blow"]).value("X"), rig.count("chain_stopped (depth: 8)")), (98.0, 1));
}

#[test]
fn follow_ons_that_branch_for_ever_are_stopped() {
    for follow_on in ["'E', ", "{ effect = 'E', to_source = true }, "] {
        let mut rig = Rig::x(&format!("effects.E.on_apply = [{}]", follow_on.repeat(6)));
        assert!(
            rig.apply(&["E"]).count("chain_stopped") > 0 && rig.count("effect_applied") < 10_000
        );
    }
}

#[test]
fn requirements_immunity_and_removal_say_why() {
    let mut rig = Rig::x(
        "[effects]
        Burn = { infinite = true, tags = ['Kind.Fire'], remove_if = 'B', on_remove = ['Smoke'], on_expire = ['Ash'] }
        Smoke.modifiers = [{ attribute = 'X', add = 1 }]
        Ash.modifiers = [{ attribute = 'X', add = 10 }]
        Ward = { duration = 1, immunity = 'Kind', removes = 'Kind.Fire', on_expire = ['Ash'] }
        Picky.apply_if = ['A', { none = ['C'] }]",
    );

    assert_eq!((rig.apply(&["Burn", "Ward"]).stacks("Burn"), rig.value("X")), (0, 101.0));
    assert_eq!(rig.try_apply(FOE, "Burn"), Err(Refusal::Immune(rig.id("Ward"))));
    assert_eq!(rig.wait(1.0).apply(&["Burn"]).loose("B", true).value("X"), 112.0);
    assert_eq!(rig.try_apply(FOE, "Picky"), Err(Refusal::MissingTag(Some(rig.tag("A")))));
    assert_eq!(
        rig.loose("A", true).loose("C", true).try_apply(FOE, "Picky"),
        Err(Refusal::BlockedByTag(rig.tag("C")))
    );
}

#[test]
fn removal_by_tag_can_take_some_stacks() {
    let mut rig =
        Rig::x("effects.E = { infinite = true, grants_tags = ['Kind.Frost'], stacking = {} }");
    let kind = rig.tag("Kind");
    rig.apply(&["E", "E", "E"]).act(|hero| hero.remove(Removal::Tag(kind), Some(2)));
    assert_eq!(rig.stacks("E"), 1);
}

#[test]
fn a_chance_applies_about_that_often() {
    let mut rig = Rig::x("effects.E.chance = 0.25");
    let applied = (0..2000).filter(|_| rig.try_apply(HERO, "E").is_ok()).count();
    // One standard deviation is 19.
    assert!(applied.abs_diff(500) < 70, "{applied}");
}

#[test]
fn past_the_capacity_an_effect_is_refused() {
    let mut rig = Rig::x("capacities.effects = 2\neffects.E.infinite = true");
    assert_eq!(rig.apply(&["E", "E"]).try_apply(FOE, "E"), Err(Refusal::Capacity));
}
