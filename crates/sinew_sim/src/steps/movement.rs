//! Ability steps that move their pawn.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext, StepFailure};
use sinew_core::{Time, Vec3};
use sinew_movement::{ForceKind, Mover, RootMotion, RootMotionId};

use super::force::{ForceState, Heading, PawnFrame, check_speeds, hold_force, release_force};
use super::place::Place;
use crate::WorldStep;

/// The priority of a knock-back that states none. It overrules a dash.
const KNOCK_BACK_PRIORITY: i8 = 10;
/// The most that `stop_short` can be, in metres.
const MAX_STOP_SHORT: f32 = 1000.0;

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Dash>("dash")
        .add_step::<KnockBack>("knock_back")
        .add_step::<MoveTo>("move_to")
        .add_step::<Play>("root_motion")
        .add_step::<Launch>("launch");
}

/// Moves the pawn a distance in a time, whatever its input.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Dash {
    /// How far the dash goes, in metres.
    distance: f32,
    /// How long the dash takes.
    time: Time,
    /// Which way the dash goes.
    #[serde(default)]
    toward: Heading,
    /// Whether gravity waits until the dash is over.
    #[serde(default)]
    hover: bool,
    /// The most speed that the pawn keeps afterwards, in metres a second; none by default.
    #[serde(default)]
    exit_speed: f32,
    /// The force with the highest priority rules, and ends an earlier one that is equal; 0 by default.
    #[serde(default)]
    priority: i8,
}

impl CustomStep for Dash {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        let Some(pawn) = PawnFrame::of(step) else { return step.fail(StepFailure::NotAPawn) };
        let started = state.direction.is_some();
        let direction = *state.direction.get_or_insert(pawn.direction(self.toward));
        let velocity = direction * (self.distance / self.time.seconds());

        let kind = if self.hover { ForceKind::Whole } else { ForceKind::Level };
        hold_force(step, started, self.time, kind, self.priority, |from, to, _| {
            Some(velocity * (to - from))
        })
    }

    fn clean_up(&self, _: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, self.exit_speed);
    }

    fn check(&self) -> Result<(), String> {
        check_speeds(self.time, &[self.exit_speed, self.distance / self.time.seconds()])
    }
}

/// Throws the pawn away from the one whose event started the ability, or else backward, slowing to rest.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KnockBack {
    /// How far the pawn is thrown, in metres.
    distance: f32,
    /// How long the throw takes.
    time: Time,
    /// The upward speed that the pawn is given, in metres a second; none by default.
    #[serde(default)]
    lift: f32,
    /// The force's priority; 10 by default, which overrules a dash.
    priority: Option<i8>,
}

impl CustomStep for KnockBack {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        let Some(pawn) = PawnFrame::of(step) else { return step.fail(StepFailure::NotAPawn) };
        let started = state.direction.is_some();
        let away = *state.direction.get_or_insert_with(|| {
            let to_instigator = pawn.offset_to(Place::Instigator, 0.0, step).unwrap_or_default();
            -pawn.level(to_instigator).normalize_or(pawn.forward)
        });

        if !started
            && self.lift > 0.0
            && let Some(mover) = step.part_mut::<Mover>()
        {
            mover.impulse(pawn.up * (self.lift - mover.velocity.dot(pawn.up)));
        }

        // The fraction of the distance that is covered after some seconds, slowing evenly to rest.
        let progress = |seconds: f32| {
            let elapsed = seconds / self.time.seconds();
            elapsed * (2.0 - elapsed)
        };
        let whole_move = away * self.distance;
        let priority = self.priority.unwrap_or(KNOCK_BACK_PRIORITY);
        hold_force(step, started, self.time, ForceKind::Level, priority, |from, to, _| {
            Some(whole_move * (progress(to) - progress(from)))
        })
    }

    fn clean_up(&self, _: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, 0.0);
    }

    fn check(&self) -> Result<(), String> {
        check_speeds(self.time, &[self.lift, 2.0 * self.distance / self.time.seconds()])
    }
}

/// Takes the pawn to a place in a time. With no such place it does nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MoveTo {
    /// Where the pawn goes.
    #[serde(default)]
    to: Place,
    /// How long the move takes.
    time: Time,
    /// How many metres before the place the pawn stops.
    #[serde(default)]
    stop_short: f32,
    /// The pawn goes through the air, this many metres above the straight line at its middle. By default it follows the ground.
    arc: Option<f32>,
    /// The most speed that the pawn keeps afterwards, in metres a second; none by default.
    #[serde(default)]
    exit_speed: f32,
    /// The force's priority, as for a dash.
    #[serde(default)]
    priority: i8,
}

impl CustomStep for MoveTo {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        let Some(pawn) = PawnFrame::of(step) else { return step.fail(StepFailure::NotAPawn) };
        let started = state.direction.replace(pawn.up).is_some();
        let total = self.time.seconds();
        let height = |seconds: f32| {
            pawn.up * (4.0 * self.arc.unwrap_or(0.0) * (seconds / total) * (1.0 - seconds / total))
        };
        let kind = if self.arc.is_some() { ForceKind::Whole } else { ForceKind::Level };

        hold_force(step, started, self.time, kind, self.priority, |from, to, step| {
            let line = pawn.offset_to(self.to, self.stop_short, step)? + height(from);
            Some(line * ((to - from) / (total - from)) + height(to) - height(from))
        })
    }

    fn clean_up(&self, _: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, self.exit_speed);
    }

    fn check(&self) -> Result<(), String> {
        let is_outside = !self.to.is_in_world();
        let stops_near = self.stop_short.abs() <= MAX_STOP_SHORT;
        if is_outside || !stops_near {
            return Err("the place must be in the world, and `stop_short` at most 1,000".into());
        }

        check_speeds(
            self.time,
            &[self.exit_speed, 4.0 * self.arc.unwrap_or(0.0) / self.time.seconds()],
        )
    }
}

/// Moves the pawn along a baked path.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("path"))]
struct Play {
    /// The `[root_motions.NAME]` path to follow.
    #[serde(alias = "$value")]
    path: RootMotionId,
    /// The path is turned toward this place, and bent to end there.
    warp_to: Option<Place>,
    /// How many metres before that place the path ends.
    #[serde(default)]
    stop_short: f32,
    /// The most speed that the pawn keeps afterwards, in metres a second; none by default.
    #[serde(default)]
    exit_speed: f32,
    /// The force's priority, as for a dash.
    #[serde(default)]
    priority: i8,
}

impl CustomStep for Play {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        fn path_of<'s>(
            step: &'s StepContext<'_, '_>,
            path: RootMotionId,
        ) -> Option<&'s RootMotion> {
            step.content().ok()?.root_motions().get(path)
        }

        let Some(pawn) = PawnFrame::of(step) else { return step.fail(StepFailure::NotAPawn) };
        let Some(path) = path_of(step, self.path) else { return Flow::Done };
        let started = state.direction.is_some();

        // The path's own axes are right, up and forward. Forward is fixed on the first tick.
        let to_goal = |short| pawn.offset_to(self.warp_to?, short, step);
        let toward_goal = pawn.level(to_goal(0.0).unwrap_or_default()).normalize_or(pawn.forward);
        let forward = *state.direction.get_or_insert(toward_goal);
        let axes = [forward.cross(pawn.up), pawn.up, forward];
        let goal =
            to_goal(self.stop_short).map(|goal| Vec3::from_array(axes.map(|axis| axis.dot(goal))));

        let time = Time::from_seconds(path.seconds().into());
        let kind = if path.rises() { ForceKind::Whole } else { ForceKind::Level };

        hold_force(step, started, time, kind, self.priority, |from, to, step| {
            let own = path_of(step, self.path)?.advance(from, to, goal);
            Some(axes[0] * own.x + axes[1] * own.y + axes[2] * own.z)
        })
    }

    fn clean_up(&self, _: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, self.exit_speed);
    }

    fn check(&self) -> Result<(), String> {
        let stops_near = self.stop_short.abs() <= MAX_STOP_SHORT;
        if !stops_near {
            return Err("`stop_short` is at most 1,000".into());
        }
        check_speeds(Time::from_frames(1), &[self.exit_speed])
    }
}

/// Gives the pawn an impulse, and goes on at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Launch {
    /// The upward speed that the pawn then has, in metres a second. It may be negative. By default it is unchanged.
    up: Option<f32>,
    /// The level speed that the pawn gains, in metres a second.
    #[serde(default)]
    speed: f32,
    /// The direction of that level speed.
    #[serde(default)]
    toward: Heading,
}

impl CustomStep for Launch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let Some(pawn) = PawnFrame::of(step) else { return step.fail(StepFailure::NotAPawn) };
        if let Some(mover) = step.part_mut::<Mover>() {
            let rise = self.up.map_or(0.0, |up| up - mover.velocity.dot(pawn.up));
            mover.impulse(pawn.direction(self.toward) * self.speed + pawn.up * rise);
        }
        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        check_speeds(Time::from_frames(1), &[self.speed, self.up.unwrap_or(0.0).abs()])
    }
}
