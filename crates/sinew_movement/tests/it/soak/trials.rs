//! What a copy of a pawn does from where the soak has brought it, with nothing else moving.

use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Key, Time, Vec3, math};
use sinew_movement::{MoveInput, MoveMode, Mover, MoverDef};

use crate::rig::gap;

/// Whether any input gets it 10 cm from where it is. If none does, and there is a free way to go, it is stuck.
pub(super) fn is_stuck(mover: &Mover, def: &MoverDef, level: &dyn Collision, dt: Time) -> bool {
    let ways = (0..16).map(|turn| math::direction(turn as f32 * 22.5, 0.0));
    let gets_away = |way: Vec3, jump, prone| {
        let mut trial = mover.clone();
        let mut input = MoveInput::toward(way);
        trial.release(Key::default(), 0.0);
        trial.mode = if trial.ground().is_some() { MoveMode::Walking } else { MoveMode::Falling };
        (0..90).any(|tick| {
            input.jump = jump && tick % 10 == 1;
            input.prone = prone;
            trial.step(def, &input, level, dt);
            trial.position.distance(mover.position) > 0.1
        })
    };

    let has_room = |way: Vec3| {
        (1..=6).all(|step| {
            gap(
                level,
                &Capsule {
                    feet: mover.position + way * (step as f32 * 0.03),
                    ..mover.capsule(def)
                },
            ) > 0.003
        })
    };

    !ways.clone().any(|way| {
        gets_away(way, false, false) || gets_away(way, true, false) || gets_away(way, false, true)
    }) && ways.chain([Vec3::NEG_Y]).any(has_room)
}

/// Whether a steady push makes it go back and forth and get nowhere.
pub(super) fn shakes(
    mover: &Mover,
    wish: Vec3,
    def: &MoverDef,
    level: &dyn Collision,
    dt: Time,
) -> bool {
    let mut trial = mover.clone();
    let input = MoveInput::toward(wish);
    trial.release(Key::default(), 0.0);

    let path: Vec<_> = (0..(4.0 / dt.seconds()) as u32)
        .map(|_| (trial.step(def, &input, level, dt), trial.position).1)
        .collect();
    let steps: Vec<_> = path[path.len() - 31..].windows(2).map(|pair| pair[1] - pair[0]).collect();
    let reversals = steps.windows(2).filter(|pair| pair[0].dot(pair[1]) < -1e-6).count();
    reversals > 6 && steps.iter().sum::<Vec3>().length() < 0.05
}

/// Whether it comes to rest with no input, and then moves again.
pub(super) fn moves_at_rest(
    mover: &Mover,
    def: &MoverDef,
    level: &dyn Collision,
    dt: Time,
) -> bool {
    let mut trial = mover.clone();
    trial.release(Key::default(), 0.0);
    let wait = |trial: &mut Mover, ticks| {
        for _ in 0..ticks {
            trial.step(def, &MoveInput::toward(Vec3::ZERO), level, dt);
        }
        trial.position
    };

    let settled = wait(&mut trial, 40);
    let is_at_rest = trial.mode == MoveMode::Walking && trial.velocity == Vec3::ZERO;
    is_at_rest && wait(&mut trial, 1) == settled && wait(&mut trial, 10) != settled
}
