use sinew_ability::{
    AbilityExtensions, AttributeId, CustomMagnitude, EffectSpec, MagnitudeInput, MagnitudeInputs,
    Refusal,
};

use crate::rig::{FOE, HERO, Rig, lasting};

/// What a lasting effect adds at level 3, from a source with X = 40 and a caller's A = 7.
fn added(magnitude: &str) -> Result<f32, Refusal> {
    let mut rig = Rig::x(&format!(
        "curves.Growth = [[1, 10], [5, 50]]\n{}",
        lasting("E", &format!("add = {magnitude}"))
    ));

    rig.set(FOE, "X", 40.0).loose("Kind.Fire", true);
    let spec = EffectSpec::new(rig.id("E"), rig.world.key())
        .at_level(3.0)
        .with(rig.tag("A"), 7.0)
        .from_source(&rig.rules, rig.world.actor(FOE).unwrap());

    let result = rig.act(|hero| hero.apply(spec));
    assert!(result.is_ok() || rig.value("X") == 100.0);
    result.map(|_| rig.value("X") - 100.0)
}

#[test]
fn each_sort_of_magnitude_gives_its_number() {
    for (magnitude, expected) in [
        ("5", 5.0),
        ("{ curve = 'Growth' }", 30.0),
        ("{ caller = 'A' }", 7.0),
        ("{ attribute = 'X' }", 40.0),
        (
            "{ attribute = { name = 'X', of = 'target', coefficient = 0.5, pre = 10, post = 1 } }",
            56.0,
        ),
        ("'1 + 2 * 3 - 4 / 2'", 5.0),
        ("'30 frames + 15 * 1 frame'", 0.75),
        ("'-2 ^ 2 + 2 ^ 3 ^ 2 - (10 - 3 - 2)'", 503.0),
        ("'source.X - target.x / 10 + level * caller(A)'", 51.0),
        ("'clamp(X, 0, 9) + min(1, 2) + max(1, 2) + floor(sqrt(10)) + abs(-1)'", 16.0),
        ("'curve(Growth, 99) + curve(Growth, 0)'", 60.0),
        ("'if(target.has(Kind) and not(has(Kind)) or 0, 2, 1 / 0)'", 2.0),
        ("'(X >= 40) + (X < 40) + (X != 1)'", 2.0),
    ] {
        assert_eq!(added(magnitude), Ok(expected), "{magnitude}");
    }
}

#[test]
fn a_division_by_zero_or_an_unset_number_is_refused() {
    for formula in ["'1 / (X - 40)'", "'min(1 / 0, 5)'", "'sqrt(-1)'", "'10 ^ 99'"] {
        assert_eq!(added(formula), Err(Refusal::NotFinite), "{formula}");
    }
    assert!(matches!(added("{ caller = 'B' }"), Err(Refusal::Unset(_))));
}

#[test]
fn a_captured_value_stays_and_a_live_one_follows() {
    for (magnitude, expected) in [
        ("'source.Y'", 110.0),
        ("'live(source.Y)'", 120.0),
        ("'target.Y'", 110.0),
        ("'live(target.Y)'", 130.0),
        ("'1 / live(target.Y - 30)'", 100.0),
    ] {
        let mut rig = Rig::new(
            &["X", "Y"],
            &format!(
                "attributes = {{ X = 100, Y = 10 }}\n{}",
                lasting("E", &format!("add = {magnitude}"))
            ),
        );

        assert_eq!(
            rig.apply(&["E"]).set(FOE, "Y", 20.0).set(HERO, "Y", 30.0).wait(0.1).value("X"),
            expected,
            "{magnitude}"
        );
    }
}

#[test]
fn a_magnitude_from_outside_is_named_in_a_pack() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Squared(AttributeId);
    impl CustomMagnitude for Squared {
        fn inputs(&self) -> Vec<MagnitudeInput> {
            vec![MagnitudeInput::Attribute {
                attribute: self.0,
                source: true,
                base: false,
                live: false,
            }]
        }
        fn evaluate(&self, inputs: &MagnitudeInputs<'_>) -> f32 {
            inputs.get(self.inputs()[0]) * inputs.get(self.inputs()[0])
        }
    }

    let pack = format!("attributes.X = 100\n{}", lasting("E", "add = { squared = 'X' }"));
    let mut rig = Rig::with(
        &["X"],
        &[],
        &pack,
        AbilityExtensions::default().add_magnitude::<Squared>("squared"),
    );

    assert_eq!(rig.set(FOE, "X", 3.0).apply(&["E"]).value("X"), 109.0);
}
