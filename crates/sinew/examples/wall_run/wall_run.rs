//! Runs along a wall that the pawn meets in the air, and jumps off it.

use sinew::prelude::*;

/// The settings, as a pack gives them.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WallRun {
    /// How long the wall holds the pawn, between landings.
    time: Time,
    /// The least speed along the wall.
    min_speed: f32,
    /// The speed away from the wall, of a jump off it.
    kick: f32,
}

/// All that changes. It is predicted, rolled back and saved with the pawn.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Running {
    used: Time,
}

impl WallRun {
    /// The wall's normal and the level velocity along it, if the pawn can run on it now.
    fn grip(&self, state: &Running, pawn: &MoveContext) -> Option<(Vec3, Vec3)> {
        let wall = pawn.mover.wall().filter(|wall| wall.dot(pawn.mover.up()).abs() < 0.2)?;
        let along = pawn.mover.level(pawn.mover.velocity).reject_from(wall);
        let wants = pawn.mover.wish.dot(along) > 0.0 && along.length() >= self.min_speed;
        (wants && state.used < self.time).then_some((wall, along))
    }
}

impl Feature for WallRun {
    const NAME: &'static str = "wall_run";
    const MODES: &'static [Mode] = &[Mode::new("wall_running")];
    type State = Running;

    fn before_movement(&self, state: &mut Running, pawn: &mut MoveContext) {
        if pawn.mover.ground().is_some() {
            state.used = Time::ZERO;
        } else if pawn.is_falling() && pawn.is_available() && self.grip(state, pawn).is_some() {
            pawn.enter(0);
        }
    }

    fn step(&self, state: &mut Running, _mode: u8, pawn: &mut MoveContext) {
        match self.grip(state, pawn) {
            None => pawn.leave(),
            Some((wall, along)) if pawn.take_jump() => {
                let rise = pawn.mover.up() * pawn.def.takeoff_speed();
                pawn.jump_off(along + rise + wall * self.kick);
            }
            // Leaning in a little keeps the pawn touching the wall.
            Some((wall, along)) => {
                pawn.glide(along - wall);
            }
        }

        state.used += pawn.dt;
    }
}
