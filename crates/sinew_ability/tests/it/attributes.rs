use sinew_ability::{Operation, Removal};

use crate::rig::{FOE, HERO, Rig, lasting};

const VITALS: &str = r#"
[attributes]
MaxHealth = 100
Health = { default = 100, min = 0, max = "MaxHealth", fatal = true, empty_tag = "A" }
Shield = { default = 30, min = 0 }
Damage = { drains = ["Shield", "Health"] }
[effects]
Heal.modifiers = [{ attribute = "Health", add = 50 }]
Hurt.modifiers = [{ attribute = "Health", add = -30 }]
Blow.modifiers = [{ attribute = "Damage", add = 50 }]
Guard = { infinite = true, modifiers = [{ attribute = "Damage", multiply = 0.5 }] }
Lethal.modifiers = [{ attribute = "Damage", add = 500 }]
Grow.modifiers = [{ attribute = "Health", add = 10 }, { attribute = "MaxHealth", add = 10 }]
GrowBackwards.modifiers = [{ attribute = "MaxHealth", add = 10 }, { attribute = "Health", add = 10 }]
Vigour = { duration = 1, modifiers = [{ attribute = "MaxHealth", add = 50 }] }
"#;

fn vitals(on_max_change: &str) -> Rig {
    Rig::new(
        &["Health", "MaxHealth", "Shield", "Damage"],
        &VITALS.replace("fatal", &format!("on_max_change = '{on_max_change}', fatal")),
    )
}

#[test]
fn multipliers_and_divisors_sum_and_compounding_ones_multiply() {
    for (change, expected) in
        [("multiply = 1.5", 200.0), ("compound = 1.5", 225.0), ("divide = 2", 100.0 / 3.0)]
    {
        assert_eq!(
            Rig::x(&lasting("E", change)).apply(&["E", "E"]).value("X"),
            expected,
            "{change}"
        );

        let piled = lasting("E", change).replace("infinite", "stacking = {}, infinite");
        assert_eq!(
            Rig::x(&piled).apply(&["E", "E"]).value("X"),
            expected,
            "a stack is a copy: {change}"
        );
    }
}

#[test]
fn the_order_of_application_does_not_matter() {
    let changes = [
        ("A", "add = 20"),
        ("B", "multiply = 1.5"),
        ("C", "divide = 2"),
        ("D", "compound = 2"),
        ("E", "final_add = 5"),
    ];

    let pack = changes.map(|(name, change)| lasting(name, change)).concat();
    for mut permutation in 0..120 {
        let mut left = changes.to_vec();
        let mut rig = Rig::x(&pack);
        while !left.is_empty() {
            let count = left.len();
            rig.apply(&[left.remove(permutation % count).0]);
            permutation /= count;
        }

        assert_eq!(rig.value("X"), 185.0);
    }
}

#[test]
fn the_override_applied_last_wins() {
    let mut rig = Rig::x(
        &[lasting("A", "override = 1"), lasting("B", "override = 2"), lasting("C", "add = 9")]
            .concat(),
    );
    assert_eq!(rig.apply(&["B", "A", "C"]).value("X"), 1.0);

    let effect = rig.id("A");
    rig.act(|hero| hero.remove(Removal::Effect(effect), None));
    assert_eq!(rig.value("X"), 2.0);
}

#[test]
fn the_breakdown_shows_a_sum_below_zero() {
    let floored = |change| {
        Rig::new(
            &["X"],
            &format!("attributes.X = {{ default = 100, min = 0 }}\n{}", lasting("E", change)),
        )
    };

    let mut rig = floored("multiply = 0.4");
    rig.apply(&["E", "E"]);

    let parts = rig.hero().explain(&rig.rules, rig.id("X")).unwrap();
    assert!(
        parts.current == 0.0
            && (parts.multiplier + 0.2).abs() < 1e-6
            && (parts.unlimited + 20.0).abs() < 1e-4,
        "{parts:?}"
    );

    assert_eq!(
        parts
            .modifiers
            .iter()
            .map(|part| (part.operation, part.magnitude, part.source))
            .collect::<Vec<_>>(),
        [(Operation::Multiply, 0.4, Some(FOE)); 2]
    );
    assert!((floored("compound = 0.4").apply(&["E", "E"]).value("X") - 16.0).abs() < 1e-4);
}

#[test]
fn a_limit_holds_the_current_value_and_lets_it_back() {
    let mut rig = Rig::new(
        &["X"],
        "attributes.X = { default = 100, min = 0, max = 300 }\neffects.E = { duration = 1, modifiers = [{ attribute = 'X', add = 500 }] }",
    );

    assert_eq!(rig.apply(&["E"]).value("X"), 300.0);
    assert_eq!(rig.wait(1.0).value("X"), 100.0);
}

#[test]
fn no_hidden_surplus_builds_up() {
    let mut rig = vitals("clamp");
    assert_eq!(rig.apply(&["Heal", "Hurt"]).value("Health"), 70.0);
    assert_eq!(
        (
            rig.count("attribute_changed"),
            rig.count("attribute_changed (attribute: Health, old: 100, new: 70, source: 1)")
        ),
        (1, 1)
    );
}

#[test]
fn one_effect_raises_a_value_and_its_maximum_in_either_order() {
    for effect in ["Grow", "GrowBackwards"] {
        let mut rig = vitals("clamp");
        assert_eq!((rig.apply(&[effect]).value("Health"), rig.value("MaxHealth")), (110.0, 110.0));
    }
}

#[test]
fn a_falling_maximum_follows_the_chosen_policy() {
    let mut rig = vitals("clamp");
    assert_eq!(rig.apply(&["Vigour", "Heal", "Heal"]).value("Health"), 150.0);
    assert_eq!(rig.wait(1.0).value("Health"), 100.0);

    for (policy, expected) in [("clamp", 100.0), ("proportional", 80.0), ("keep_missing", 70.0)] {
        assert_eq!(
            vitals(policy).apply(&["Vigour"]).set(HERO, "Health", 120.0).wait(1.0).value("Health"),
            expected,
            "{policy}"
        );
    }
}

#[test]
fn damage_drains_the_shield_first_and_kills_once() {
    let mut rig = vitals("clamp");
    assert_eq!(
        (rig.apply(&["Blow"]).value("Shield"), rig.value("Health"), rig.value("Damage")),
        (0.0, 80.0, 0.0)
    );

    assert_eq!(rig.apply(&["Guard", "Blow"]).value("Health"), 55.0);
    assert!(rig.apply(&["Lethal", "Lethal"]).has("A") && rig.hero().is_dead());
    assert_eq!(rig.count("died (source: 1)"), 1);
    assert!(!rig.apply(&["Heal"]).has("A") && rig.count("revived") == 1);
}

#[test]
fn a_derived_attribute_follows_what_it_reads() {
    let pack = format!(
        "attributes = {{ X = 100, A.derived = 'Z + 1', Z.derived = 'X * 2' }}\n{}",
        lasting("E", "add = 10")
    );

    let mut rig = Rig::new(&["A", "Z", "X"], &pack);
    assert_eq!(rig.value("A"), 201.0);
    assert_eq!(rig.apply(&["E"]).value("A"), 221.0);
}
