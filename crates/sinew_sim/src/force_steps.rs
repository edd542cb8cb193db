//! Ability steps that move their pawn. They use only the public extension trait.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::{Table, Time, Vec2, Vec3, math};
use sinew_input::Aim;
use sinew_movement::{Force, ForceKind, Mover, MoverDef, RootMotion, RootMotionId};

use crate::Surroundings;

pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Dash>("dash")
        .add_step::<KnockBack>("knock_back")
        .add_step::<MoveTo>("move_to")
        .add_step::<Play>("root_motion")
        .add_step::<Launch>("launch");
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Heading {
    /// The way that the pawn is asked to walk, or else forward.
    #[default]
    Input,
    Forward,
    Back,
}

/// A place to go to.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Place {
    /// The first target of the latest `find`: a pawn, which is followed, or where a ray met the level.
    #[default]
    Target,
    /// The pawn whose event started the ability.
    Instigator,
    /// A point in the world.
    Point(#[schemars(with = "[f32; 3]")] Vec3),
}

/// The pawn as a step finds it.
struct Stand {
    feet: Vec3,
    up: Vec3,
    forward: Vec3,
    wish: Vec3,
}

impl Stand {
    fn of(step: &StepContext<'_, '_>) -> Option<Self> {
        let mover = step.part::<Mover>()?;
        let yaw = step.part::<Aim>().map_or(0.0, |aim| aim.yaw());
        Some(Self {
            feet: mover.position,
            up: mover.up(),
            forward: mover.frame() * math::stick_to_world(Vec2::Y, yaw),
            wish: mover.wish,
        })
    }

    fn way(&self, heading: Heading) -> Vec3 {
        match heading {
            Heading::Input => self.wish.normalize_or(self.forward),
            Heading::Forward => self.forward,
            Heading::Back => -self.forward,
        }
    }

    fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// From the feet to `short` metres before a place.
    fn to(&self, place: Place, short: f32, step: &StepContext<'_, '_>) -> Option<Vec3> {
        let feet_of = |pawn| Some(step.part::<Surroundings>()?.capsule_of(pawn)?.feet);
        let offset = match place {
            Place::Target => {
                step.target(0).and_then(|target| target.pawn.map_or(Some(target.point), feet_of))?
            }
            Place::Instigator => feet_of(step.instigator()?)?,
            Place::Point(point) => point,
        } - self.feet;

        Some(offset - self.level(offset).normalize_or(self.forward) * short)
    }
}

/// The state of a step that holds a force.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Pushing {
    /// Fixed when it starts.
    direction: Option<Vec3>,
}

/// Holds a force for `time`. `path` gives the move between two times, in seconds, or `None` to stop.
fn push(
    step: &mut StepContext<'_, '_>,
    started: bool,
    time: Time,
    force: Force,
    path: impl FnOnce(f32, f32, &StepContext<'_, '_>) -> Option<Vec3>,
) -> Flow {
    // The mover keeps the time, since a force that an event starts begins after that tick's move.
    let key = step.key();
    let dt = step.dt();
    let age = step
        .part::<Mover>()
        .and_then(|mover| mover.forces().find(|force| force.0 == key))
        .map(|force| force.1);

    let Some(age) = age.or((!started).then_some(Time::ZERO)).filter(|age| *age < time) else {
        return Flow::Done;
    };

    // A last tick that is only partly the force's goes only part of the way.
    let Some(offset) = path(age.seconds(), time.min(age + dt).seconds(), step) else {
        return Flow::Done;
    };

    let velocity = if dt == Time::ZERO { Vec3::ZERO } else { offset / dt.seconds() };
    let held = step.part_mut::<Mover>().is_some_and(|mover| {
        mover.force(key, Force::new(force.kind, velocity).with_priority(force.priority))
    });
    if held { Flow::Continue } else { Flow::Done }
}

fn sort(kind: ForceKind, priority: i8) -> Force {
    Force::new(kind, Vec3::ZERO).with_priority(priority)
}

fn let_go(step: &mut StepContext<'_, '_>, exit_speed: f32) {
    let key = step.key();
    for mover in step.part_mut::<Mover>() {
        mover.release(key, exit_speed);
    }
}

/// The error for a move that takes no time, or has a speed out of range.
fn check_speeds(time: Time, speeds: &[f32]) -> Result<(), String> {
    let possible = time > Time::ZERO
        && time != Time::NEVER
        && speeds.iter().all(|speed| (0.0..=MoverDef::MAX_SPEED).contains(speed));
    possible.then_some(()).ok_or_else(|| {
        format!("this needs a time above 0, and speeds from 0 to {} m/s", MoverDef::MAX_SPEED)
    })
}

/// Moves the pawn a distance in a time, whatever its input.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Dash {
    /// In metres.
    distance: f32,
    /// How long it takes.
    time: Time,
    /// Which way it goes.
    #[serde(default)]
    toward: Heading,
    /// Whether gravity waits until it is over.
    #[serde(default)]
    hover: bool,
    /// The most speed that it keeps afterwards; none by default.
    #[serde(default)]
    exit_speed: f32,
    /// The highest force rules, and one ends an earlier equal; 0 by default.
    #[serde(default)]
    priority: i8,
}

impl CustomStep for Dash {
    type State = Pushing;

    fn update(&self, state: &mut Pushing, step: &mut StepContext<'_, '_>) -> Flow {
        let (Some(stand), started) = (Stand::of(step), state.direction.is_some()) else {
            return Flow::Done;
        };

        let velocity = *state.direction.get_or_insert(stand.way(self.toward))
            * (self.distance / self.time.seconds());
        let kind = if self.hover { ForceKind::Whole } else { ForceKind::Level };
        push(step, started, self.time, sort(kind, self.priority), |from, to, _| {
            Some(velocity * (to - from))
        })
    }

    fn clean_up(&self, _: &Pushing, step: &mut StepContext<'_, '_>) {
        let_go(step, self.exit_speed);
    }

    fn check(&self) -> Result<(), String> {
        check_speeds(self.time, &[self.exit_speed, self.distance / self.time.seconds()])
    }
}

/// Throws the pawn away from the one whose event started the ability, or else backward, slowing to rest.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KnockBack {
    /// In metres.
    distance: f32,
    /// How long it takes.
    time: Time,
    /// The upward speed that it is given; none by default.
    #[serde(default)]
    lift: f32,
    /// 10 by default, which overrules a dash.
    priority: Option<i8>,
}

impl CustomStep for KnockBack {
    type State = Pushing;

    fn update(&self, state: &mut Pushing, step: &mut StepContext<'_, '_>) -> Flow {
        let (Some(stand), started) = (Stand::of(step), state.direction.is_some()) else {
            return Flow::Done;
        };

        let away = || {
            -stand
                .level(stand.to(Place::Instigator, 0.0, step).unwrap_or_default())
                .normalize_or(stand.forward)
        };

        let whole = *state.direction.get_or_insert_with(away) * self.distance;
        if let Some(mover) = step.part_mut::<Mover>().filter(|_| !started && self.lift > 0.0) {
            mover.impulse(stand.up * (self.lift - mover.velocity.dot(stand.up)));
        }

        let gone =
            |seconds: f32| (seconds / self.time.seconds()) * (2.0 - seconds / self.time.seconds());
        push(
            step,
            started,
            self.time,
            sort(ForceKind::Level, self.priority.unwrap_or(10)),
            |from, to, _| Some(whole * (gone(to) - gone(from))),
        )
    }

    fn clean_up(&self, _: &Pushing, step: &mut StepContext<'_, '_>) {
        let_go(step, 0.0);
    }

    fn check(&self) -> Result<(), String> {
        check_speeds(self.time, &[self.lift, 2.0 * self.distance / self.time.seconds()])
    }
}

/// Takes the pawn to a place in a time. With no such place it does nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MoveTo {
    /// Where it goes.
    #[serde(default)]
    to: Place,
    /// How long it takes.
    time: Time,
    /// How many metres before the place it stops.
    #[serde(default)]
    stop_short: f32,
    /// It goes through the air, this many metres above the straight line at its middle. By default it follows the ground.
    arc: Option<f32>,
    /// The most speed that it keeps afterwards; none by default.
    #[serde(default)]
    exit_speed: f32,
    /// As that of a dash.
    #[serde(default)]
    priority: i8,
}

impl CustomStep for MoveTo {
    type State = Pushing;

    fn update(&self, state: &mut Pushing, step: &mut StepContext<'_, '_>) -> Flow {
        let Some(stand) = Stand::of(step) else { return Flow::Done };
        let started = state.direction.replace(stand.up).is_some();
        let total = self.time.seconds();
        let height = |seconds: f32| {
            stand.up * (4.0 * self.arc.unwrap_or(0.0) * (seconds / total) * (1.0 - seconds / total))
        };
        let kind = if self.arc.is_some() { ForceKind::Whole } else { ForceKind::Level };

        push(step, started, self.time, sort(kind, self.priority), |from, to, step| {
            let line = stand.to(self.to, self.stop_short, step)? + height(from);
            Some(line * ((to - from) / (total - from)) + height(to) - height(from))
        })
    }

    fn clean_up(&self, _: &Pushing, step: &mut StepContext<'_, '_>) {
        let_go(step, self.exit_speed);
    }

    fn check(&self) -> Result<(), String> {
        let near = self.stop_short.abs() <= 1e3
            && !matches!(self.to, Place::Point(point) if !math::in_world(point));
        near.then_some(())
            .ok_or("the place must be in the world, and `stop_short` at most 1,000")?;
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
    #[serde(alias = "$value")]
    path: RootMotionId,
    /// The path is turned toward this place, and bent to end there.
    warp_to: Option<Place>,
    /// How many metres before that place it ends.
    #[serde(default)]
    stop_short: f32,
    #[serde(default)]
    exit_speed: f32,
    #[serde(default)]
    priority: i8,
}

impl CustomStep for Play {
    type State = Pushing;

    fn update(&self, state: &mut Pushing, step: &mut StepContext<'_, '_>) -> Flow {
        fn path_of<'s>(
            step: &'s StepContext<'_, '_>,
            path: RootMotionId,
        ) -> Option<&'s RootMotion> {
            step.part::<Table<RootMotionId, RootMotion>>()?.get(path)
        }

        let (Some(stand), Some(path)) = (Stand::of(step), path_of(step, self.path)) else {
            return Flow::Done;
        };

        let started = state.direction.is_some();
        let place = |short| stand.to(self.warp_to?, short, step);
        let forward = *state
            .direction
            .get_or_insert(stand.level(place(0.0).unwrap_or_default()).normalize_or(stand.forward));
        let axes = [forward.cross(stand.up), stand.up, forward];
        let goal =
            place(self.stop_short).map(|goal| Vec3::from_array(axes.map(|axis| axis.dot(goal))));
        let time = Time::from_seconds(path.seconds().into());
        let kind = if path.rises() { ForceKind::Whole } else { ForceKind::Level };

        push(step, started, time, sort(kind, self.priority), |from, to, step| {
            let own = path_of(step, self.path)?.advance(from, to, goal);
            Some(axes[0] * own.x + axes[1] * own.y + axes[2] * own.z)
        })
    }

    fn clean_up(&self, _: &Pushing, step: &mut StepContext<'_, '_>) {
        let_go(step, self.exit_speed);
    }

    fn check(&self) -> Result<(), String> {
        (self.stop_short.abs() <= 1e3).then_some(()).ok_or("`stop_short` is at most 1,000")?;
        check_speeds(Time::from_frames(1), &[self.exit_speed])
    }
}

/// Gives the pawn an impulse, and goes on at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Launch {
    /// The upward speed that it then has, if this is given. It may be negative.
    up: Option<f32>,
    /// The level speed that it gains.
    #[serde(default)]
    speed: f32,
    /// Which way that is.
    #[serde(default)]
    toward: Heading,
}

impl CustomStep for Launch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        if let Some((stand, mover)) = Stand::of(step).zip(step.part_mut::<Mover>()) {
            let rise = self.up.map_or(0.0, |up| up - mover.velocity.dot(stand.up));
            mover.impulse(stand.way(self.toward) * self.speed + stand.up * rise);
        }
        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        check_speeds(Time::from_frames(1), &[self.speed, self.up.unwrap_or(0.0).abs()])
    }
}
