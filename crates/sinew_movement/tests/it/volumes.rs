//! Ladders and pools in pieces, and under other gravity.

use sinew_collision::BoxDef;
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Rng, Vec3};
use sinew_movement::features::{Climbing, Swimming};

use crate::rig::*;

fn tower() -> [BoxDef; 2] {
    [floor(), block([-3.0, 0.0, 0.0], [3.0, 6.0, -30.0])]
}

fn ladder() -> Volume {
    Volume::new(VolumeKind::Ladder, v(0.0, 3.0, 0.1), v(1.0, 6.0, 0.2))
}

fn pool() -> Volume {
    let mut pool = Volume::new(VolumeKind::Water, v(0.0, 6.0, 0.0), v(20.0, 12.0, 20.0));
    pool.current = Vec3::X * 0.2;
    pool
}

/// A volume in up to 13 pieces that touch or overlap, in any order.
fn in_pieces(whole: Volume, rng: &mut Rng) -> Vec<Volume> {
    let mut pieces = vec![whole];
    for _ in 0..=rng.below(12) {
        let volume = pieces.swap_remove(rng.below(pieces.len() as u32) as usize);
        let axis = [0, 1, 1, 1, 2][rng.below(5) as usize];
        let fraction = if rng.chance(0.5) { 0.5 } else { rng.between(0.2, 0.8) };
        let overlap = if rng.chance(0.3) { 0.15 } else { 0.0 };

        for (part, side) in [(fraction + overlap, -1.0), (1.0 - fraction, 1.0)] {
            let mut piece = volume;
            piece.size[axis] *= part;
            piece.at[axis] += side * (volume.size[axis] - piece.size[axis]) / 2.0;
            pieces.insert(rng.below(pieces.len() as u32 + 1) as usize, piece);
        }
    }
    pieces
}

/// Where a pawn is on each tick, and in which mode, as it pushes each way for so many ticks.
fn path(mut run: Run, pushes: &[(Vec3, u32)]) -> Vec<(Vec3, &'static str)> {
    let ways = pushes.iter().flat_map(|&(way, ticks)| (0..ticks).map(move |_| way));
    ways.map(|way| (run.push(way).wait(1).at(), run.mode())).collect()
}

#[track_caller]
fn agree(whole: &[(Vec3, &str)], other: &[(Vec3, &str)], case: &str) {
    for (tick, (expected, actual)) in whole.iter().zip(other).enumerate() {
        let is_same = expected.0.distance(actual.0) < 0.006 && expected.1 == actual.1;
        assert!(is_same, "{case}, tick {tick}: {actual:?} is not {expected:?}");
    }
}

/// Up for a second and a half, down for half a second, and then up and over the top.
const CLIMB: [(Vec3, u32); 3] = [(FORWARD, 97), (Vec3::Z, 31), (FORWARD, 140)];

#[test]
fn cutting_a_ladder_into_pieces_changes_nothing() {
    for (variant, seed) in (0..10).flat_map(|_| brisk()).zip(0..) {
        let climb = |volumes: &[Volume]| {
            path(
                Run::with_volumes(variant, &tower(), volumes, v(0.3, 0.0, 1.0))
                    .with(Climbing::default()),
                &CLIMB,
            )
        };
        let whole = climb(&[ladder()]);
        assert!((whole[whole.len() - 1].0.y - 6.0).abs() < NEAR);
        agree(&whole, &climb(&in_pieces(ladder(), &mut Rng::new(seed))), &format!("seed {seed}"));
    }
}

#[test]
fn two_ladders_that_do_not_touch_stay_two() {
    let mut other = ladder();
    other.at.x = 1.2;
    let mut run =
        Run::with_volumes(Variant::PLAIN, &tower(), &[other, ladder()], v(0.55, 0.0, 1.0))
            .with(Climbing::default());
    let x = run.push(FORWARD).wait(60).at().x;
    run.near("its place along the wall", x, 0.0, NEAR);
}

#[test]
fn cutting_a_pool_into_pieces_changes_nothing() {
    for (variant, seed) in (0..10).flat_map(|_| brisk()).zip(0..) {
        let rise = |volumes: &[Volume]| {
            let run = Run::with_volumes(variant, &[floor()], volumes, v(-1.0, 1.0, 0.0))
                .with(Swimming::default());
            path(run, &[(Vec3::ZERO, 700), (FORWARD, 60)])
        };

        // It floats with 0.8 of its 1.76 m under the surface.
        let whole = rise(&[pool()]);
        assert!((whole[699].0.y - 10.592).abs() < NEAR);
        agree(&whole, &rise(&in_pieces(pool(), &mut Rng::new(seed))), &format!("seed {seed}"));
    }
}

#[test]
fn a_tap_of_crouch_lets_go_of_a_ladder_until_the_pawn_pushes_at_it() {
    let mut run = Run::with_volumes(Variant::PLAIN, &tower(), &[ladder()], v(0.0, 0.0, 0.5))
        .with(Climbing::default());
    run.push(FORWARD).wait(110).push(Vec3::ZERO).input.crouch = true;
    run.wait(1).input.crouch = false;
    let falling = run.wait(30).mover.clone();
    assert_eq!(run.modes(90), ["falling", "walking"]);

    run.mover = falling;
    assert_eq!(run.push(FORWARD).modes(5), ["falling", "on_ladder"]);
}

/// A course that is rolled about the Z axis by so many quarter turns, with its gravity.
#[derive(Clone, Copy)]
pub(crate) struct Roll(pub u8);

impl Roll {
    pub(crate) fn of(self, vector: Vec3) -> Vec3 {
        (0..self.0).fold(vector, |vector, _| v(-vector.y, vector.x, vector.z))
    }

    /// A pawn that stands with its feet at `start` on the rolled course.
    pub(crate) fn run(self, boxes: &[BoxDef], volumes: &[Volume], start: Vec3) -> Run {
        let roll_box = |solid: &BoxDef| BoxDef::new(self.of(solid.at), self.of(solid.size).abs());
        let roll_volume = |&(mut volume): &Volume| {
            volume.at = self.of(volume.at);
            volume.size = self.of(volume.size).abs();
            volume.current = self.of(volume.current);
            volume
        };
        let boxes: Vec<_> = boxes.iter().map(roll_box).collect();
        let volumes: Vec<_> = volumes.iter().map(roll_volume).collect();

        // The pawn turns to its gravity far from everything, and is then put in place.
        let mut run = Run::with_volumes(Variant::PLAIN, &boxes, &volumes, Vec3::Z * 500.0);
        run.def.gravity_direction = self.of(Vec3::NEG_Y);
        run.wait(1).mover.teleport(self.of(start));
        run
    }

    /// A path on the rolled course, as it would be on the upright one.
    fn undo(self, path: Vec<(Vec3, &str)>) -> Vec<(Vec3, &str)> {
        path.into_iter().map(|(at, mode)| (Self(4 - self.0).of(at), mode)).collect()
    }
}

#[test]
fn ladders_and_water_follow_gravity() {
    let climb = |roll: Roll| {
        let pieces = in_pieces(ladder(), &mut Rng::new(roll.0.into()));
        roll.undo(path(
            roll.run(&tower(), &pieces, v(0.3, 0.0, 1.0)).with(Climbing::default()),
            &CLIMB,
        ))
    };
    let rise = |roll: Roll| {
        let pieces = in_pieces(pool(), &mut Rng::new(roll.0.into()));
        roll.undo(path(
            roll.run(&[floor()], &pieces, Vec3::Y).with(Swimming::default()),
            &[(Vec3::ZERO, 700)],
        ))
    };

    for roll in [1, 2, 3].map(Roll) {
        agree(&climb(Roll(0)), &climb(roll), &format!("a ladder, rolled {}", roll.0));
        agree(&rise(Roll(0)), &rise(roll), &format!("a pool, rolled {}", roll.0));
    }
}
