use sinew_combat::*;
use sinew_core::{Id, Rng, Table, Time};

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

/// A random gun or blade, which is often slower to fire than to reload or to draw.
fn any_weapon(rng: &mut Rng) -> WeaponDef {
    let mode = [FireMode::Semi, FireMode::Burst, FireMode::Auto][rng.below(3) as usize];
    let mut def = gun(mode, rng.between(20.0, 400.0));
    def.class = if rng.chance(0.3) { WeaponClass::Blade } else { WeaponClass::Rifle };
    def.magazine = rng.below(4) as u16;
    def.reload = Time::from_millis(10 + rng.below(400));
    def.reload_each = rng.chance(0.5);
    def.draw = Time::from_millis(rng.below(200));
    def
}

#[test]
fn no_order_of_inputs_beats_a_weapons_rate() {
    let dt = Time::from_frames(1);
    let ids = [0, 1, 2].map(WeaponId::from_index);
    let mut uses = 0;
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let weapons: Table<WeaponId, _> = ids.map(|_| any_weapon(&mut rng)).into_iter().collect();
        let mut loadout = Loadout::default();
        for id in ids {
            loadout.give(id, &weapons);
        }

        let mut last_used = [None; 3];
        for tick in 0..1200 {
            match rng.below(30) {
                0 => loadout.draw(ids.get(rng.below(4) as usize).copied(), &weapons),
                1 => _ = loadout.reload(&weapons),
                2 => loadout.stop_reloading(),
                3 => loadout.interrupt(),
                4 => loadout.restock(&weapons),
                5..20 => loadout.pull(TriggerInput::default(), true),
                _ => {}
            }

            loadout.tick(
                &weapons,
                &Table::default(),
                &CombatRules::default(),
                1.0,
                dt,
                &mut |event| {
                    let (WeaponEvent::Shot(id, ..) | WeaponEvent::Swung(id)) = event else {
                        return;
                    };
                    if let Some(last) = last_used[id.index()].replace(tick) {
                        // A shot may fall anywhere in its tick, and a minute has 3,600 ticks.
                        let least = 3600.0 / weapons[id].rpm - 1.0;
                        assert!(
                            (tick - last) as f32 >= least,
                            "seed {seed}, ticks {last} and {tick}"
                        );
                    }
                    uses += 1;
                },
            );
        }
    }
    assert!(uses > 2000, "{uses}");
}

#[test]
fn a_wait_runs_down_while_its_weapon_is_put_away_and_holds_up_no_other() {
    let weapons: Table<WeaponId, _> =
        [20.0, 600.0].map(|rpm| gun(FireMode::Auto, rpm)).into_iter().collect();
    let [slow, fast] = [0, 1].map(WeaponId::from_index);
    let mut loadout = Loadout::default();
    loadout.give(slow, &weapons);
    loadout.give(fast, &weapons);

    let mut fired = Vec::new();
    for tick in 0..200 {
        loadout.draw(Some(if tick == 10 { fast } else { slow }), &weapons);
        loadout.pull(TriggerInput::default(), false);
        let dt = Time::from_frames(1);
        loadout.tick(&weapons, &Table::default(), &CombatRules::default(), 1.0, dt, &mut |event| {
            if let WeaponEvent::Shot(weapon, ..) = event {
                fired.push((tick, weapon));
            }
        });
    }
    assert_eq!(fired, [(0, slow), (10, fast), (180, slow)]);
}
