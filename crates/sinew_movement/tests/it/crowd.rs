//! Pawns that block each other.

use sinew_core::collision::Flat;
use sinew_core::{PawnId, Time, Vec3};
use sinew_movement::{Crowd, CrowdMember, MoveInput, Mover, MoverDef};

use crate::props::Among;
use crate::rig::v;

/// Steps pawns that start at places and push along ways, and gives where they all are after each tick.
fn jostle<const N: usize>(pawns: [(Vec3, Vec3); N], ticks: usize) -> Vec<[Mover; N]> {
    let def = MoverDef::default();
    let mut crowd = Crowd::default();
    let mut movers = pawns.map(|pawn| Mover::at(pawn.0));
    let tick = |_| {
        let members: Vec<_> = movers
            .iter()
            .zip(0..)
            .map(|(mover, id)| CrowdMember::new(PawnId(id), mover.capsule(&def), mover.velocity))
            .collect();

        crowd.gather(members.iter().copied(), 1.0 / 60.0);
        for ((mover, own), pawn) in movers.iter_mut().zip(members).zip(pawns) {
            mover.step(
                &def,
                &MoveInput::toward(pawn.1),
                &Among { level: &Flat, crowd: &crowd, own },
                Time::from_frames(1),
            );
        }

        movers.clone()
    };

    (0..ticks).map(tick).collect()
}

fn apart(pair: &[Mover; 2]) -> f32 {
    pair[0].position.distance(pair[1].position)
}

#[test]
fn two_who_run_at_each_other_stop_without_overlap_or_shaking() {
    let ticks = jostle([(v(-3.0, 0.0, 0.0), Vec3::X), (v(3.03, 0.0, 0.0), Vec3::NEG_X)], 120);
    assert!(ticks.iter().all(|pair| apart(pair) >= 0.68));
    assert!(
        apart(&ticks[119]) < 0.69
            && ticks[90..].iter().all(|pair| pair[0].position == ticks[90][0].position)
    );
}

#[test]
fn a_runner_slides_round_one_who_stands_and_does_not_move_it() {
    let ticks = jostle([(v(-3.0, 0.0, 0.2), Vec3::X), (Vec3::ZERO, Vec3::ZERO)], 120);
    assert!(
        ticks.iter().all(|pair| apart(pair) >= 0.68 && pair[1].position == ticks[0][1].position)
    );
    assert!(ticks[119][0].position.x > 3.0);
}

#[test]
fn a_follower_keeps_the_pace_of_the_one_in_front() {
    let ticks = jostle([(v(-3.0, 0.0, 0.0), Vec3::X), (Vec3::ZERO, Vec3::X * 0.5)], 240);
    assert!(
        ticks[180..]
            .iter()
            .all(|pair| (pair[0].velocity.x - 3.0).abs() < 0.35 && pair[1].velocity.x == 3.0),
        "{:?}",
        ticks[239]
    );
}

#[test]
fn a_spawn_exactly_on_another_pawn_is_out_in_5_ticks_with_no_launch() {
    for place in [Vec3::ZERO, v(4000.0, 0.0, -7.0)] {
        let last = jostle([(place, Vec3::ZERO); 2], 5).pop().unwrap();
        assert!((0.68..0.7).contains(&apart(&last)), "{last:?}");
        assert!(last.iter().all(|mover| mover.velocity == Vec3::ZERO && mover.position.y < 0.01));
    }
}

#[test]
fn eight_on_one_spot_spread_out() {
    let last = jostle([(Vec3::ZERO, Vec3::ZERO); 8], 60).pop().unwrap();
    for (at, mover) in last.iter().enumerate() {
        assert!(
            mover.position.length() < 2.0
                && last[..at].iter().all(|other| other.position.distance(mover.position) > 0.67),
            "{:?}",
            last.each_ref().map(|mover| mover.position)
        );
    }
}
