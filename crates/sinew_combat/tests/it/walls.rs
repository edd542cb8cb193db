use sinew_combat::{CombatRules, Layer, penetrate};

use crate::near;

#[test]
fn forty_centimetres_of_concrete_stop_a_rifle() {
    assert_eq!(penetrate(Layer::new(0.5, 40.0, true), 0.5, &CombatRules::default()), None);
}

#[test]
fn hard_cover_stops_what_soft_cover_barely_lets_through() {
    let through = |resistance, hard| {
        penetrate(Layer::new(resistance, 10.0, hard), 0.1, &CombatRules::default())
    };
    near(through(0.97, false).unwrap(), 0.13);
    assert_eq!(through(0.97, true), None);
    assert_eq!(through(0.99, false), None);
    assert_eq!(through(0.05, true), Some(1.0));
}
