//! What the steps that move a pawn share: directions, and holding a force over several ticks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{Flow, Magnitude, Seconds, StepContext, StepFailure};
use sinew_core::{Time, Vec2, Vec3, math};
use sinew_input::Aim;
use sinew_movement::{Force, ForceKind, Mover, MoverDef};

use super::numbers::{check_whole, optional};
use super::place::Place;

/// The range of a force's priority.
const PRIORITY: std::ops::RangeInclusive<f32> = -128.0..=127.0;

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
        place: &Place,
        short: f32,
        step: &mut StepContext<'_, '_>,
    ) -> Option<Vec3> {
        let offset = place.locate(step).ok()?.point - self.feet;

        Some(offset - self.level(offset).normalize_or(self.forward) * short)
    }
}

/// The state of a step that holds a force.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct ForceState {
    /// The direction that the step chose on its first tick.
    pub direction: Option<Vec3>,
    /// The step's numbers, as they were on its first tick.
    #[serde(default)]
    numbers: Option<ForceNumbers>,
}

/// The numbers of a step that holds a force.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct ForceNumbers {
    pub time: Time,
    /// The metres that the move covers, or for a move to a place, that it stops short by.
    pub length: f32,
    /// The upward speed of a knock-back, or the height of an arc.
    pub rise: f32,
    pub exit_speed: f32,
    pub priority: i8,
}

/// The magnitudes that [`ForceNumbers`] come from. One that is left out is 0.
#[derive(Clone, Copy, Default)]
pub(super) struct ForceSettings<'s> {
    pub time: Option<&'s Seconds>,
    pub length: Option<&'s Magnitude>,
    pub rise: Option<&'s Magnitude>,
    pub exit_speed: Option<&'s Magnitude>,
    pub priority: Option<&'s Magnitude>,
}

/// A step that holds a force.
pub(super) trait ForceStep {
    fn settings(&self) -> ForceSettings<'_>;

    /// Refuses numbers that the step cannot use.
    fn check_numbers(numbers: &ForceNumbers) -> Result<(), String>;

    /// Checks the numbers at load. Each that is not a constant stands in as one that is always allowed.
    fn check_constants(&self) -> Result<(), String> {
        let settings = self.settings();
        let constant =
            |magnitude: Option<&Magnitude>| magnitude.and_then(Magnitude::constant).unwrap_or(0.0);
        let time = settings.time.and_then(Seconds::constant).unwrap_or(Time::from_millis(u32::MAX));

        check_whole("priority", settings.priority, PRIORITY)?;
        Self::check_numbers(&ForceNumbers {
            time,
            length: constant(settings.length),
            rise: constant(settings.rise),
            exit_speed: constant(settings.exit_speed),
            priority: 0,
        })
    }

    /// The step's numbers, which are evaluated on its first tick.
    fn numbers(
        &self,
        state: &mut ForceState,
        step: &mut StepContext<'_, '_>,
    ) -> Result<ForceNumbers, StepFailure> {
        if let Some(numbers) = state.numbers {
            return Ok(numbers);
        }

        let settings = self.settings();
        let time = settings.time.map_or(Ok(Time::from_frames(1)), |time| step.time(time))?;
        let mut number =
            |magnitude, range| optional(step, magnitude, range).map(Option::unwrap_or_default);
        let numbers = ForceNumbers {
            time,
            length: number(settings.length, f32::MIN..=f32::MAX)?,
            rise: number(settings.rise, f32::MIN..=f32::MAX)?,
            exit_speed: number(settings.exit_speed, f32::MIN..=f32::MAX)?,
            priority: number(settings.priority, PRIORITY)? as i8,
        };

        Self::check_numbers(&numbers).map_err(|_| StepFailure::OutOfRange)?;
        Ok(*state.numbers.insert(numbers))
    }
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

/// Ends the step's force, and leaves the pawn at most its exit speed.
pub(super) fn release_force(step: &mut StepContext<'_, '_>, state: &ForceState) {
    let exit_speed = state.numbers.map_or(0.0, |numbers| numbers.exit_speed);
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
