//! Each kind of link, for the pawns that can cross it and those that cannot.

use sinew_collision::Shapes;
use sinew_core::Vec3;
use sinew_core::level::{Volume, VolumeKind};
use sinew_movement::Ledges;
use sinew_nav::Agent;
use sinew_nav::Travel::{self, Climb, Crouch, Drop, Jump, Mantle, Swim, Vault, Walk};

use crate::rig::{Rig, at, athlete, block, jumper, travels, walker, yard};

/// How an agent gets from one point to another, or `None` if it cannot. A path that is found is walked too.
fn way(agent: Agent, shapes: &Shapes, from: Vec3, to: Vec3) -> Option<Vec<Travel>> {
    let mut rig = Rig::new(agent, shapes);
    let path = rig.path(from, to);
    if !path.is_reached() {
        return None;
    }

    assert!(rig.walk(from, to, 10.0).is_some(), "{path:?} ends at {}", rig.pawns[0].mover.position);
    Some(travels(&path))
}

/// A yard whose half toward −Z is raised.
fn terrace(height: f32) -> Shapes {
    yard(8.0, [block([-8.0, 0.0, -8.0], [8.0, height, 0.0])])
}

const NEAR: Vec3 = Vec3::new(0.0, 0.0, 5.0);
const FAR: Vec3 = Vec3::new(0.0, 0.0, -5.0);

#[test]
fn a_drop_goes_one_way_and_no_deeper_than_the_limit() {
    assert_eq!(way(walker(), &terrace(3.0), FAR.with_y(3.0), NEAR), Some(vec![Walk, Drop, Walk]));
    assert_eq!(way(walker(), &terrace(3.0), NEAR, FAR.with_y(3.0)), None);
    assert_eq!(way(walker(), &terrace(6.5), FAR.with_y(6.5), NEAR), None);

    let mut careful = walker();
    careful.def.ledges = Ledges::Stop;
    assert_eq!(way(careful, &terrace(3.0), FAR.with_y(3.0), NEAR), None);
}

#[test]
fn a_jump_is_as_high_as_the_mover_makes_it() {
    let up = |agent, height| way(agent, &terrace(height), NEAR, FAR.with_y(height));
    let mut twice = jumper();
    twice.def.jumps = 2;

    assert_eq!(up(jumper(), 0.8), Some(vec![Walk, Jump, Walk]));
    assert_eq!(up(walker(), 0.8), None);
    assert_eq!(up(jumper(), 1.5), None);
    assert_eq!(up(twice, 1.5), Some(vec![Walk, Jump, Walk]));
}

#[test]
fn a_jump_is_as_long_as_the_mover_makes_it() {
    let across = |agent, gap: f32| {
        let sides = [
            block([-4.0, -1.0, gap / 2.0], [4.0, 0.0, 9.0]),
            block([-4.0, -1.0, -9.0], [4.0, 0.0, -gap / 2.0]),
        ];
        way(agent, &sides.into_iter().collect(), NEAR * 1.5, FAR * 1.5)
    };

    // A jump lasts 2 × 4.2 / 9.8 = 0.86 s, which is 5.1 m at 6 m/s.
    assert_eq!(across(jumper(), 4.0), Some(vec![Walk, Jump, Walk]));
    assert_eq!(across(jumper(), 6.5), None);
    assert_eq!(across(walker(), 2.5), None);
}

#[test]
fn vaults_and_mantles_need_the_feature() {
    let fence = yard(8.0, [block([-8.0, 0.0, -0.2], [8.0, 1.35, 0.2])]);
    assert_eq!(way(athlete(), &fence, NEAR, FAR), Some(vec![Walk, Vault, Walk]));
    assert_eq!(way(jumper(), &fence, NEAR, FAR), None);

    assert_eq!(
        way(athlete(), &terrace(1.9), NEAR, FAR.with_y(1.9)),
        Some(vec![Walk, Mantle, Walk])
    );
    assert_eq!(way(athlete(), &terrace(4.0), NEAR, FAR.with_y(4.0)), None);
}

#[test]
fn a_ladder_is_climbed_both_ways_whole_or_in_pieces() {
    for pieces in [1, 4] {
        let mut shapes = terrace(8.0);
        let height = 8.0 / pieces as f32;
        let piece = |index: u32| {
            Volume::new(
                VolumeKind::Ladder,
                at(2.0, height * (index as f32 + 0.5), 0.1),
                at(0.8, height, 0.2),
            )
        };
        shapes.volumes.extend((0..pieces).map(piece));

        assert_eq!(way(athlete(), &shapes, NEAR, FAR.with_y(8.0)), Some(vec![Walk, Climb, Walk]));
        assert_eq!(way(athlete(), &shapes, FAR.with_y(8.0), NEAR), Some(vec![Walk, Climb, Walk]));
        assert_eq!(way(jumper(), &shapes, NEAR, FAR.with_y(8.0)), None);
    }
}

#[test]
fn a_swimmer_crosses_a_canal_and_climbs_out() {
    let mut shapes = yard(
        9.0,
        [block([-9.0, 0.0, 4.0], [9.0, 5.0, 9.0]), block([-9.0, 0.0, -9.0], [9.0, 5.0, -4.0])],
    );
    shapes.volumes.push(Volume::new(VolumeKind::Water, at(0.0, 2.3, 0.0), at(18.0, 4.6, 8.0)));
    let [from, to] = [at(0.0, 5.0, 7.0), at(0.0, 5.0, -7.0)];

    let travels = way(athlete(), &shapes, from, to).unwrap();
    assert_eq!(travels[2..], [Swim, Mantle, Walk]);
    assert_eq!(way(jumper(), &shapes, from, to), None);
}

#[test]
fn a_low_beam_is_crouched_under() {
    let beam = |clearance| yard(8.0, [block([-8.0, clearance, -0.15], [8.0, 4.0, 0.15])]);

    assert_eq!(way(jumper(), &beam(1.4), NEAR, FAR), Some(vec![Walk, Crouch, Walk]));
    assert_eq!(way(walker(), &beam(1.4), NEAR, FAR), None);
    assert_eq!(way(jumper(), &beam(1.1), NEAR, FAR), None);
}
