//! A maximum that changes, and changes back.

use crate::rig::{HERO, Rig};

const POLICIES: [&str; 3] = ["clamp", "keep_missing", "proportional"];

/// `X` at `start`, of a maximum of 100 that is ten times `Level`. `more` are more keys of `X`.
fn rig(policy: &str, more: &str, start: f32) -> Rig {
    let mut rig = Rig::new(
        &["X", "Max", "Level"],
        &format!(
            "[attributes]
            Level = 10
            Max = {{ derived = 'Level * 10' }}
            X = {{ default = 100, min = 0, max = 'Max', on_max_change = '{policy}', {more} }}
            [effects]
            Curse = {{ duration = 1, modifiers = [{{ attribute = 'Max', add = -50 }}] }}
            LongCurse = {{ duration = 2, modifiers = [{{ attribute = 'Max', add = -30 }}] }}
            Bless = {{ duration = 0.5, modifiers = [{{ attribute = 'Max', add = 50 }}] }}
            Zero = {{ duration = 1, modifiers = [{{ attribute = 'Max', multiply = 0 }}] }}
            Drain = {{ duration = 1, modifiers = [{{ attribute = 'Level', add = -6 }}] }}
            Spend.modifiers = [{{ attribute = 'X', add = -20 }}]
            Gain.modifiers = [{{ attribute = 'X', add = 20 }}]
            Empty.modifiers = [{{ attribute = 'X', override = 0 }}]"
        ),
    );
    rig.set(HERO, "X", start);
    rig
}

#[track_caller]
fn is(rig: &Rig, expected: f32, case: &str) {
    assert!(
        (rig.value("X") - expected).abs() < 1e-3,
        "{case}: {} is not {expected}",
        rig.value("X")
    );
}

#[test]
fn passing_maximums_leave_the_value_as_it_was() {
    let passing: [&[&str]; 7] = [
        &["Curse"],
        &["Bless"],
        &["Zero"],
        &["Drain"],
        &["Curse", "LongCurse"],
        &["Bless", "Curse"],
        &["Drain", "Bless", "LongCurse", "Zero"],
    ];
    for policy in POLICIES {
        for (effects, start) in
            passing.into_iter().flat_map(|effects| [0.0, 30.0, 100.0].map(|start| (effects, start)))
        {
            let case = format!("{policy} from {start} with {effects:?}");
            is(rig(policy, "", start).apply(effects).wait(2.5), start, &case);
        }
    }
}

#[test]
fn a_base_that_is_set_and_set_back_leaves_the_value_as_it_was() {
    for policy in POLICIES {
        for start in [0.0, 30.0, 100.0] {
            let mut rig = Rig::new(
                &["X", "Max"],
                &format!(
                    "attributes = {{ Max = 100, X = {{ min = 0, max = 'Max', on_max_change = '{policy}' }} }}"
                ),
            );
            rig.set(HERO, "X", start).set(HERO, "Max", 20.0).set(HERO, "Max", 100.0);
            is(&rig, start, policy);
        }
    }
}

#[test]
fn what_is_spent_or_gained_meanwhile_counts() {
    is(rig("clamp", "", 100.0).apply(&["Curse", "Spend"]).wait(1.5), 80.0, "spent");
    is(
        rig("clamp", "", 100.0).apply(&["Curse", "Spend", "Spend", "Spend"]).wait(1.5),
        40.0,
        "overspent",
    );
    is(rig("clamp", "", 100.0).apply(&["Curse", "Empty"]).wait(1.5), 0.0, "emptied");
    is(rig("keep_missing", "", 0.0).apply(&["Curse", "Gain"]).wait(1.5), 20.0, "gained");
    is(
        rig("keep_missing", "", 0.0).apply(&["Curse", "Gain", "Gain", "Gain"]).wait(1.5),
        60.0,
        "overflowed",
    );
}

#[test]
fn what_the_end_of_a_bonus_takes_is_not_given_back() {
    let mut full = rig("clamp", "", 100.0);
    is(full.apply(&["Bless", "Gain"]).wait(1.0).apply(&["Bless"]), 100.0, "clamp");

    let mut empty = rig("keep_missing", "", 0.0);
    is(empty.apply(&["Bless", "Spend"]).wait(1.0).apply(&["Bless"]), 50.0, "keep_missing");
}

#[test]
fn a_lowered_maximum_does_not_kill_and_a_rising_one_does_not_raise_the_dead() {
    let mut wounded = rig("keep_missing", "fatal = true", 30.0);
    is(wounded.apply(&["Curse"]), 1.0, "cursed");
    is(wounded.wait(1.5), 30.0, "afterward");

    for policy in POLICIES {
        let mut killed = rig(policy, "fatal = true", 100.0);
        killed.apply(&["Curse", "Spend", "Spend", "Spend"]).wait(1.5);
        assert!(killed.hero().is_dead(), "{policy}");
    }
}
