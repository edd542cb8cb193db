//! Ability steps that move their pawn.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, CustomStep, Flow, Magnitude, Seconds, StepContext, StepFailure,
};
use sinew_core::{Time, Vec3};
use sinew_movement::{ForceKind, Mover, MoverDef, RootMotion, RootMotionId};

use super::StepResult;
use super::force::{
    ForceNumbers, ForceSettings, ForceState, ForceStep, Heading, PawnFrame, check_speeds,
    hold_force, release_force,
};
use super::numbers::{SIZE, optional};
use super::place::Place;
use crate::WorldStep;

/// The priority of a knock-back that states none. It overrules a dash.
const KNOCK_BACK_PRIORITY: i8 = 10;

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
    distance: Magnitude,
    /// How long the dash takes.
    time: Seconds,
    /// Which way the dash goes.
    #[serde(default)]
    toward: Heading,
    /// Whether gravity waits until the dash is over.
    #[serde(default)]
    hover: bool,
    /// The most speed that the pawn keeps afterwards, in metres a second; none by default.
    exit_speed: Option<Magnitude>,
    /// The force with the highest priority rules, and ends an earlier one that is equal; 0 by default.
    priority: Option<Magnitude>,
}

impl ForceStep for Dash {
    fn settings(&self) -> ForceSettings<'_> {
        ForceSettings {
            time: Some(&self.time),
            length: Some(&self.distance),
            rise: None,
            exit_speed: self.exit_speed.as_ref(),
            priority: self.priority.as_ref(),
        }
    }

    fn check_numbers(numbers: &ForceNumbers) -> Result<(), String> {
        check_speeds(numbers.time, &[numbers.exit_speed, numbers.length / numbers.time.seconds()])
    }
}

impl Dash {
    fn run(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = PawnFrame::of(step).ok_or(StepFailure::NotAPawn)?;
        let ForceNumbers { time, length, priority, .. } = self.numbers(state, step)?;

        let started = state.direction.is_some();
        let direction = *state.direction.get_or_insert(pawn.direction(self.toward));
        let velocity = direction * (length / time.seconds());

        let kind = if self.hover { ForceKind::Whole } else { ForceKind::Level };
        Ok(hold_force(step, started, time, kind, priority, |from, to, _| {
            Some(velocity * (to - from))
        }))
    }
}

impl CustomStep for Dash {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(state, step))
    }

    fn clean_up(&self, state: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, state);
    }

    fn check(&self) -> Result<(), String> {
        self.check_constants()
    }
}

/// Throws the pawn away from the one whose event started the ability, or else backward, slowing to rest.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KnockBack {
    /// How far the pawn is thrown, in metres.
    distance: Magnitude,
    /// How long the throw takes.
    time: Seconds,
    /// The upward speed that the pawn is given, in metres a second; none by default.
    lift: Option<Magnitude>,
    /// The force's priority; 10 by default, which overrules a dash.
    priority: Option<Magnitude>,
}

impl ForceStep for KnockBack {
    fn settings(&self) -> ForceSettings<'_> {
        ForceSettings {
            time: Some(&self.time),
            length: Some(&self.distance),
            rise: self.lift.as_ref(),
            exit_speed: None,
            priority: self.priority.as_ref(),
        }
    }

    fn check_numbers(numbers: &ForceNumbers) -> Result<(), String> {
        check_speeds(numbers.time, &[numbers.rise, 2.0 * numbers.length / numbers.time.seconds()])
    }
}

impl KnockBack {
    fn run(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = PawnFrame::of(step).ok_or(StepFailure::NotAPawn)?;
        let ForceNumbers { time, length, rise, priority, .. } = self.numbers(state, step)?;

        let started = state.direction.is_some();
        let away = *state.direction.get_or_insert_with(|| {
            let to_instigator = pawn.offset_to(&Place::Instigator, 0.0, step).unwrap_or_default();
            -pawn.level(to_instigator).normalize_or(pawn.forward)
        });

        if !started
            && rise > 0.0
            && let Some(mover) = step.part_mut::<Mover>()
        {
            mover.impulse(pawn.up * (rise - mover.velocity.dot(pawn.up)));
        }

        // The fraction of the distance that is covered after some seconds, slowing evenly to rest.
        let progress = |seconds: f32| {
            let elapsed = seconds / time.seconds();
            elapsed * (2.0 - elapsed)
        };

        let whole_move = away * length;
        let priority = if self.priority.is_some() { priority } else { KNOCK_BACK_PRIORITY };
        Ok(hold_force(step, started, time, ForceKind::Level, priority, |from, to, _| {
            Some(whole_move * (progress(to) - progress(from)))
        }))
    }
}

impl CustomStep for KnockBack {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(state, step))
    }

    fn clean_up(&self, state: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, state);
    }

    fn check(&self) -> Result<(), String> {
        self.check_constants()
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
    time: Seconds,
    /// How many metres before the place the pawn stops.
    stop_short: Option<Magnitude>,
    /// The pawn goes through the air, this many metres above the straight line at its middle. By default it follows the ground.
    arc: Option<Magnitude>,
    /// The most speed that the pawn keeps afterwards, in metres a second; none by default.
    exit_speed: Option<Magnitude>,
    /// The force's priority, as for a dash.
    priority: Option<Magnitude>,
}

impl ForceStep for MoveTo {
    fn settings(&self) -> ForceSettings<'_> {
        ForceSettings {
            time: Some(&self.time),
            length: self.stop_short.as_ref(),
            rise: self.arc.as_ref(),
            exit_speed: self.exit_speed.as_ref(),
            priority: self.priority.as_ref(),
        }
    }

    fn check_numbers(numbers: &ForceNumbers) -> Result<(), String> {
        check_stop_short(numbers)?;
        check_speeds(
            numbers.time,
            &[numbers.exit_speed, 4.0 * numbers.rise / numbers.time.seconds()],
        )
    }
}

fn check_stop_short(numbers: &ForceNumbers) -> Result<(), String> {
    if SIZE.contains(&numbers.length) {
        Ok(())
    } else {
        Err("`stop_short` is at most 1,000".into())
    }
}

impl MoveTo {
    fn run(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = PawnFrame::of(step).ok_or(StepFailure::NotAPawn)?;
        let ForceNumbers { time, length: stop_short, rise: arc, priority, .. } =
            self.numbers(state, step)?;

        let started = state.direction.replace(pawn.up).is_some();
        let offset = pawn.offset_to(&self.to, stop_short, step);
        let total = time.seconds();
        let height =
            |seconds: f32| pawn.up * (4.0 * arc * (seconds / total) * (1.0 - seconds / total));

        let kind = if self.arc.is_some() { ForceKind::Whole } else { ForceKind::Level };
        Ok(hold_force(step, started, time, kind, priority, |from, to, _| {
            let line = offset? + height(from);
            Some(line * ((to - from) / (total - from)) + height(to) - height(from))
        }))
    }
}

impl CustomStep for MoveTo {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(state, step))
    }

    fn clean_up(&self, state: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, state);
    }

    fn check(&self) -> Result<(), String> {
        self.to.check()?;
        self.check_constants()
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
    stop_short: Option<Magnitude>,
    /// The most speed that the pawn keeps afterwards, in metres a second; none by default.
    exit_speed: Option<Magnitude>,
    /// The force's priority, as for a dash.
    priority: Option<Magnitude>,
}

impl ForceStep for Play {
    fn settings(&self) -> ForceSettings<'_> {
        ForceSettings {
            length: self.stop_short.as_ref(),
            exit_speed: self.exit_speed.as_ref(),
            priority: self.priority.as_ref(),
            ..ForceSettings::default()
        }
    }

    fn check_numbers(numbers: &ForceNumbers) -> Result<(), String> {
        check_stop_short(numbers)?;
        check_speeds(numbers.time, &[numbers.exit_speed])
    }
}

impl Play {
    fn path<'s>(&self, step: &'s StepContext<'_, '_>) -> Option<&'s RootMotion> {
        step.content().ok()?.root_motions().get(self.path)
    }

    fn run(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = PawnFrame::of(step).ok_or(StepFailure::NotAPawn)?;
        let ForceNumbers { length: stop_short, priority, .. } = self.numbers(state, step)?;
        let started = state.direction.is_some();

        // The path's own axes are right, up and forward. Forward is fixed on the first tick.
        let mut to_goal = |short| pawn.offset_to(self.warp_to.as_ref()?, short, step);
        let toward_goal = pawn.level(to_goal(0.0).unwrap_or_default()).normalize_or(pawn.forward);
        let forward = *state.direction.get_or_insert(toward_goal);
        let axes = [forward.cross(pawn.up), pawn.up, forward];
        let goal =
            to_goal(stop_short).map(|goal| Vec3::from_array(axes.map(|axis| axis.dot(goal))));

        let Some(path) = self.path(step) else { return Ok(Flow::Done) };
        let time = Time::from_seconds(path.seconds().into());
        let kind = if path.rises() { ForceKind::Whole } else { ForceKind::Level };

        Ok(hold_force(step, started, time, kind, priority, |from, to, step| {
            let own = self.path(step)?.advance(from, to, goal);
            Some(axes[0] * own.x + axes[1] * own.y + axes[2] * own.z)
        }))
    }
}

impl CustomStep for Play {
    type State = ForceState;

    fn update(&self, state: &mut ForceState, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(state, step))
    }

    fn clean_up(&self, state: &ForceState, step: &mut StepContext<'_, '_>) {
        release_force(step, state);
    }

    fn check(&self) -> Result<(), String> {
        self.check_constants()
    }
}

/// Gives the pawn an impulse, and goes on at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Launch {
    /// The upward speed that the pawn then has, in metres a second. It may be negative. By default it is unchanged.
    up: Option<Magnitude>,
    /// The level speed that the pawn gains, in metres a second.
    #[serde(default)]
    speed: Magnitude,
    /// The direction of that level speed.
    #[serde(default)]
    toward: Heading,
}

impl Launch {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = PawnFrame::of(step).ok_or(StepFailure::NotAPawn)?;
        let up = optional(step, self.up.as_ref(), -MoverDef::MAX_SPEED..=MoverDef::MAX_SPEED)?;
        let speed = step.number(&self.speed, 0.0..=MoverDef::MAX_SPEED)?;

        let mover = step.part_mut::<Mover>().ok_or(StepFailure::NotAPawn)?;
        let rise = up.map_or(0.0, |up| up - mover.velocity.dot(pawn.up));
        mover.impulse(pawn.direction(self.toward) * speed + pawn.up * rise);
        Ok(Flow::Done)
    }
}

impl CustomStep for Launch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        let up = self.up.as_ref().and_then(Magnitude::constant).unwrap_or(0.0);
        check_speeds(Time::from_frames(1), &[self.speed.constant().unwrap_or(0.0), up.abs()])
    }
}
