use sinew_combat::*;
use sinew_core::{Id, Table, Time};

/// The acts of so many seconds with the trigger held.
fn hold(def: WeaponDef, hertz: u32, seconds: u32) -> Vec<WeaponEvent> {
    let weapons: Table<WeaponId, _> = [def].into_iter().collect();
    let id = WeaponId::from_index(0);
    let mut arms = Loadout::default();
    let mut acts = Vec::new();
    let dt = Time::from_seconds(1.0 / f64::from(hertz));

    arms.give(id, &weapons);
    arms.draw(Some(id), &weapons);
    for tick in 0..hertz * seconds {
        arms.pull(TriggerInput::default(), tick == 0);
        arms.tick(&weapons, &Table::default(), &CombatRules::default(), 1.0, dt, &mut |act| {
            acts.push(act)
        });
    }

    acts
}

fn gun(fire: FireMode, rpm: f32) -> WeaponDef {
    let mut def = WeaponDef::default();
    def.fire = fire;
    def.rpm = rpm;
    def.draw = Time::ZERO;
    def
}

fn shots(acts: &[WeaponEvent]) -> usize {
    acts.iter().filter(|act| matches!(act, WeaponEvent::Shot(..))).count()
}

#[test]
fn a_minute_of_fire_is_the_rate_at_any_tick_rate() {
    for (rpm, hertz) in
        [700, 850, 1100, 5000].into_iter().flat_map(|rpm| [30, 60, 120].map(|hertz| (rpm, hertz)))
    {
        let fired = shots(&hold(gun(FireMode::Auto, rpm as f32), hertz, 60));
        assert!(fired.abs_diff(rpm) <= 1, "{fired} of {rpm} at {hertz} Hz");
    }
}

#[test]
fn one_pull_is_one_shot_or_one_burst() {
    assert_eq!(
        [FireMode::Semi, FireMode::Burst].map(|fire| shots(&hold(gun(fire, 600.0), 60, 2))),
        [1, 3]
    );
}

#[test]
fn it_reloads_until_the_reserve_is_gone() {
    let mut def = gun(FireMode::Auto, 600.0);
    def.magazine = 5;
    def.reserve = Some(7);

    let acts = hold(def, 60, 10);
    assert_eq!(
        (shots(&acts), acts.iter().filter(|act| matches!(act, WeaponEvent::Reloaded(_))).count()),
        (12, 2)
    );
}
