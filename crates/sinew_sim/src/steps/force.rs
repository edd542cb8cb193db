//! What the steps that move a pawn share: directions, and holding a force over several ticks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{Flow, StepContext};
use sinew_core::{Time, Vec2, Vec3, math};
use sinew_input::Aim;
use sinew_movement::{Force, ForceKind, Mover, MoverDef};

use super::place::Place;

/// A direction, relative to the pawn.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Heading {
    /// The way that the pawn is asked to walk, or else forward.
    #[default]
    Input,
    /// The way that the pawn faces.
    Forward,
    /// The opposite way.
    Back,
}

/// Where a step finds its pawn, and which way that is turned.
pub(super) struct PawnFrame {
    feet: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    wish: Vec3,
}

impl PawnFrame {
    /// Returns `None` for a holder that is no pawn.
    pub(super) fn of(step: &StepContext<'_, '_>) -> Option<Self> {
        let mover = step.part::<Mover>()?;
        let yaw = step.part::<Aim>().map_or(0.0, |aim| aim.yaw());
        Some(Self {
            feet: mover.position,
            up: mover.up(),
            forward: mover.frame() * math::stick_to_world(Vec2::Y, yaw),
            wish: mover.wish,
        })
    }

    /// The unit vector of a heading.
    pub(super) fn direction(&self, heading: Heading) -> Vec3 {
        match heading {
            Heading::Input => self.wish.normalize_or(self.forward),
            Heading::Forward => self.forward,
            Heading::Back => -self.forward,
        }
    }

    /// A vector without its part along `up`.
    pub(super) fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// The vector from the feet to `short` metres before a place. Returns `None` if there is no such place.
    pub(super) fn offset_to(
        &self,
        place: Place,
        short: f32,
        step: &StepContext<'_, '_>,
    ) -> Option<Vec3> {
        let offset = place.point(step)? - self.feet;

        Some(offset - self.level(offset).normalize_or(self.forward) * short)
    }
}

/// The state of a step that holds a force.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct ForceState {
    /// The direction that the step chose on its first tick.
    pub direction: Option<Vec3>,
}

/// Holds a force for `time`. `path` gives the move between two times, in seconds, or `None` to stop.
pub(super) fn hold_force(
    step: &mut StepContext<'_, '_>,
    started: bool,
    time: Time,
    kind: ForceKind,
    priority: i8,
    path: impl FnOnce(f32, f32, &StepContext<'_, '_>) -> Option<Vec3>,
) -> Flow {
    // The mover keeps the time, since a force that an event starts begins after that tick's move.
    let key = step.key();
    let dt = step.dt();
    let held =
        step.part::<Mover>().and_then(|mover| mover.forces().find(|&(force, _)| force == key));
    let age = match held {
        Some((_, age)) => age,
        // A higher force has ended this one.
        None if started => return Flow::Done,
        None => Time::ZERO,
    };
    if age >= time {
        return Flow::Done;
    }

    // A last tick that is only partly the force's goes only part of the way.
    let Some(offset) = path(age.seconds(), time.min(age + dt).seconds(), step) else {
        return Flow::Done;
    };

    let velocity = if dt == Time::ZERO { Vec3::ZERO } else { offset / dt.seconds() };
    let force = Force::new(kind, velocity).with_priority(priority);
    let is_held = step.part_mut::<Mover>().is_some_and(|mover| mover.force(key, force));
    if is_held { Flow::Continue } else { Flow::Done }
}

/// Ends the step's force, and leaves the pawn at most `exit_speed` metres a second.
pub(super) fn release_force(step: &mut StepContext<'_, '_>, exit_speed: f32) {
    let key = step.key();
    if let Some(mover) = step.part_mut::<Mover>() {
        mover.release(key, exit_speed);
    }
}

/// Refuses a move that takes no time, or has a speed out of range.
pub(super) fn check_speeds(time: Time, speeds: &[f32]) -> Result<(), String> {
    let possible = time > Time::ZERO
        && time != Time::NEVER
        && speeds.iter().all(|speed| (0.0..=MoverDef::MAX_SPEED).contains(speed));
    if !possible {
        return Err(format!(
            "this needs a time above 0, and speeds from 0 to {} m/s",
            MoverDef::MAX_SPEED
        ));
    }
    Ok(())
}
