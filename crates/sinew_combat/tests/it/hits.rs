use sinew_combat::*;
use sinew_core::{Rng, Time, Vec3};

use crate::near;

#[test]
fn the_first_reaction_that_fits_is_the_one() {
    use {Reaction::*, Zone::*};
    let rules = CombatRules::default();
    let plain = [
        (90.0, Head, Ko),
        (75.0, Head, Ko),
        (74.0, Head, Knockdown),
        (90.0, Body, SpinFall),
        (65.0, Body, Knockdown),
        (64.0, Body, HeavyStagger),
        (35.0, Legs, HeavyStagger),
        (15.0, Head, HeadSnap),
        (15.0, Legs, Buckle),
        (20.0, Body, Stagger),
        (5.0, Body, Flinch),
        (4.0, Body, Twitch),
    ];

    for (damage, zone, reaction) in plain {
        assert_eq!(HitInfo::new(damage, zone).reaction(&rules), reaction, "{damage} to {zone:?}");
    }

    let mut blow = HitInfo::new(95.0, Body);
    blow.bloody = true;
    assert_eq!(blow.reaction(&rules), KoBleed);
    blow.broke_armor = true;
    assert_eq!(blow.reaction(&rules), WallSlam);
    blow.zone = Head;
    assert_eq!(blow.reaction(&rules), Ko);
}

#[test]
fn each_policy_judges_each_relation() {
    use {FriendlyFire::*, Relation::*};
    let judge = |policy: FriendlyFire| {
        [Enemy, Civilian, Ally, Squadmate]
            .map(|relation| policy.judge(relation, &CombatRules::default()))
    };

    let hurt = (1.0, 0.0);
    let safe = (0.0, 0.0);
    assert_eq!(judge(Blocked), [hurt, safe, safe, safe]);
    assert_eq!(judge(Allowed), [hurt; 4]);
    assert_eq!(judge(Reduced), [hurt, (0.5, 0.0), (0.5, 0.0), (0.5, 0.0)]);
    assert_eq!(judge(SquadOnly), [hurt, hurt, hurt, safe]);
    assert_eq!(judge(HonorPenalty), [hurt, (1.0, 25.0), (1.0, 10.0), (1.0, 35.0)]);
}

#[test]
fn a_guard_covers_the_front_and_a_parry_only_swings() {
    let rules = CombatRules::default();
    let mut guard = Guard::default();
    guard.parrying = true;
    guard.blocking = true;
    guard.facing = 1.0;
    assert_eq!(guard.take(40.0, true, &rules), Err(Denial::Parried));
    assert_eq!(guard.take(40.0, false, &rules).unwrap().damage, 10.0);
    guard.facing = -1.0;
    guard.armor = 5.0;

    let wound = guard.take(40.0, true, &rules).unwrap();
    assert_eq!((wound.damage, wound.wear), (35.0, 5.0));
}

#[test]
fn aim_and_recoil_ease_at_their_rates() {
    let rules = CombatRules::default();
    near(rules.zoom(70.0, 50.0, 1.0 / 60.0), 66.0);
    near(rules.zoom(70.0, 50.0, 1.0), 50.0);
    near(rules.recoil_left(0.1), 0.3);
    near(rules.recoil_left(1.0), 0.0);

    let standing = rules.stance(Posture::Standing, None);
    near(rules.accuracy(standing, 4.0, 2.0, false), 0.5);
    near(rules.stance(Posture::Prone, None).profile, 0.32);
}

#[test]
fn spread_fills_its_cone_evenly() {
    let mut rng = Rng::new(1);
    let offsets: Vec<_> =
        (0..4000).map(|_| scatter(Vec3::X, 2.0, &mut rng).with_x(0.0).length()).collect();

    // sin 2° and sin 1°: a quarter of a disc is within half its radius.
    assert!(offsets.iter().all(|offset| *offset <= 0.03491));
    assert!((900..1100).contains(&offsets.iter().filter(|offset| **offset < 0.01745).count()));
}

#[test]
fn a_kill_counts_falloff_and_reloads() {
    let rules = CombatRules::default();
    let mut gun = WeaponDef::default();
    gun.falloff = Some(10.0);
    gun.magazine = 6;

    let kill = |distance, zone| {
        time_to_kill(&gun, distance, zone, [100.0, 0.0], &rules).map(|kill| (kill.shots, kill.time))
    };
    assert_eq!(kill(10.0, Zone::Body), Some((5, Time::from_millis(800))));
    assert_eq!(kill(10.0, Zone::Head), Some((3, Time::from_millis(400))));

    // Nine gaps of 0.2 s, and one reload of 1.5 s.
    assert_eq!(kill(50.0, Zone::Body), Some((10, Time::from_millis(3300))));
    assert_eq!(kill(51.0, Zone::Body), None);
}

#[test]
fn there_is_no_kill_beyond_where_a_projectile_can_fly() {
    let shots = |weapon: &WeaponDef, distance| {
        time_to_kill(weapon, distance, Zone::Body, [100.0, 0.0], &CombatRules::default())
            .map(|kill| kill.shots)
    };

    // At 14 m/s, a throw goes 14² ÷ 9.8 = 20 m.
    let mut thrown = WeaponDef::default();
    thrown.damage = 100.0;
    thrown.speed = 14.0;
    assert_eq!([19.9, 20.1].map(|distance| shots(&thrown, distance)), [Some(1), None]);

    // A blast of 4 m does half of its damage 2 m further on.
    thrown.blast = 4.0;
    assert_eq!([21.9, 24.1].map(|distance| shots(&thrown, distance)), [Some(2), None]);

    // With no gravity, a fuse of half a second ends the flight at 7 m.
    thrown.gravity = 0.0;
    thrown.fuse = Some(Time::from_millis(500));
    assert_eq!([7.0, 11.1].map(|distance| shots(&thrown, distance)), [Some(1), None]);

    // With a fuse and no blast, it hurts no one.
    thrown.blast = 0.0;
    assert_eq!(shots(&thrown, 1.0), None);
}
