//! Horses, cars, boats and ships, as simple kinematic rides.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{TagQuery, Vec2, Vec3, math};

use super::check_limits;
use super::water::immersion;
use crate::{Feature, Mode, MoveContext, Stance};

/// How deep a boat sits, in metres.
const DRAUGHT: f32 = 0.3;

/// What is ridden. Each has its own mode, and its own defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RideKind {
    /// Turns on the spot, gallops with sprint, and jumps.
    Horse,
    /// Turns only as it rolls.
    Car,
    /// Floats, and moves only on water.
    Boat,
    /// Flies along the pawn's pitch.
    Ship,
}

/// One thing to ride. A number that is left out comes from its kind.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ride {
    /// The kind of ride.
    pub kind: RideKind,
    /// The pawn rides while its tags pass this.
    pub when: TagQuery,
    /// The top speed forward. Backward is a third of it, and sprint adds half.
    pub speed: Option<f32>,
    /// The acceleration. Braking is twice this.
    pub acceleration: Option<f32>,
    /// The fastest turn, in degrees a second.
    pub turn_rate: Option<f32>,
    /// The tightest circle's radius; 0 turns on the spot.
    pub turn_radius: Option<f32>,
    /// The radius of the capsule around ride and rider.
    pub radius: Option<f32>,
    /// The height of that capsule.
    pub height: Option<f32>,
}

/// A ride's numbers, with none left out.
struct Handling {
    speed: f32,
    acceleration: f32,
    turn_rate: f32,
    turn_radius: f32,
    radius: f32,
    height: f32,
}

impl Ride {
    /// A ride with its kind's numbers.
    pub fn new(kind: RideKind, when: TagQuery) -> Self {
        Self {
            kind,
            when,
            speed: None,
            acceleration: None,
            turn_rate: None,
            turn_radius: None,
            radius: None,
            height: None,
        }
    }

    fn handling(&self) -> Handling {
        let [speed, acceleration, turn_rate, turn_radius, radius, height] = match self.kind {
            RideKind::Horse => [9.0, 6.0, 120.0, 0.0, 0.6, 2.4],
            RideKind::Car => [24.0, 8.0, 90.0, 5.0, 0.9, 1.8],
            RideKind::Boat => [9.0, 3.0, 45.0, 0.0, 0.9, 1.8],
            RideKind::Ship => [30.0, 12.0, 60.0, 0.0, 1.5, 3.0],
        };

        let radius = self.radius.unwrap_or(radius);
        Handling {
            speed: self.speed.unwrap_or(speed),
            acceleration: self.acceleration.unwrap_or(acceleration),
            turn_rate: self.turn_rate.unwrap_or(turn_rate),
            turn_radius: self.turn_radius.unwrap_or(turn_radius),
            height: math::at_least(self.height.unwrap_or(height), 2.0 * radius),
            radius,
        }
    }
}

impl Handling {
    /// The speed after so many seconds, and the degrees turned to the left. `stick` is (steer right, throttle).
    fn drive(&self, speed: f32, stick: Vec2, scale: f32, seconds: f32) -> (f32, f32) {
        // A full diagonal is full throttle and full lock.
        let stick = stick * (stick.length() / math::at_least(stick.abs().max_element(), 1e-6));
        let goal = stick.y * self.speed * scale * if stick.y < 0.0 { 1.0 / 3.0 } else { 1.0 };
        let change = self.acceleration * seconds * if goal * speed < 0.0 { 2.0 } else { 1.0 };
        let rate = if self.turn_radius > 0.0 {
            math::between((speed / self.turn_radius).to_degrees(), -self.turn_rate, self.turn_rate)
        } else {
            self.turn_rate
        };

        (math::between(goal, speed - change, speed + change), -stick.x * rate * seconds)
    }
}

/// Rides the first of its rides whose tags the pawn has. An ability mounts by granting the tag.
/// The stick is throttle and steering.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Mount {
    /// What the pawn can ride.
    pub rides: Vec<Ride>,
}

/// The state of [`Mount`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MountState {
    /// The index in the list of the ride that the pawn is on, or has been refused.
    pub ride: Option<u8>,
    /// The ride's speed in metres a second; negative in reverse.
    pub speed: f32,
}

impl Mount {
    /// The mode of a pawn on horseback.
    pub const RIDING: Mode = Mode::new("riding").enduring();

    /// Moves a boat: on the water it floats, and aground it stays.
    fn float(velocity: Vec3, pawn: &mut MoveContext<'_>) {
        match immersion(pawn.level, &pawn.capsule()).filter(|&(depth, _)| depth > DRAUGHT / 2.0) {
            Some((depth, current)) => {
                let to_waterline = super::closing(pawn.mover.up() * (depth - DRAUGHT), 0.25, 3.0);
                pawn.glide(velocity + current + to_waterline);
            }
            None => pawn.walk(if pawn.mover.ground().is_some() { Vec3::ZERO } else { velocity }),
        }
    }
}

impl Feature for Mount {
    const NAME: &'static str = "mount";
    const MODES: &'static [Mode] = &[
        Self::RIDING,
        Mode::new("driving").enduring(),
        Mode::new("sailing").enduring(),
        Mode::new("piloting").enduring(),
    ];
    const REASONS: &'static [&'static str] = &["no_room"];
    type State = MountState;

    fn check(&self) -> Result<(), String> {
        if !(1..=255).contains(&self.rides.len()) {
            return Err("`mount` takes a list of 1 to 255 rides".into());
        }

        self.rides.iter().map(Ride::handling).try_for_each(|ride| {
            check_limits(&[
                ("speed", ride.speed, 130.0),
                ("acceleration", ride.acceleration, 1e5),
                ("turn_rate", ride.turn_rate, 3600.0),
                ("turn_radius", ride.turn_radius, 1e3),
                ("radius", ride.radius, 10.0),
                ("height", ride.height, 50.0),
            ])
        })
    }

    fn before_movement(&self, state: &mut MountState, pawn: &mut MoveContext<'_>) {
        let wanted =
            self.rides.iter().zip(0..=u8::MAX).find(|(ride, _)| pawn.passes(Some(&ride.when)));
        let index = wanted.map(|(_, index)| index);
        let fresh = state.ride != index;
        state.ride = index;
        if fresh && pawn.mode().is_some() {
            pawn.leave();
        }

        let Some((ride, _)) =
            wanted.filter(|_| pawn.mode().is_none() && (pawn.is_afoot() || pawn.is_available()))
        else {
            return;
        };

        let mode_before = pawn.mover.mode;
        let facing_before = pawn.mover.facing;
        let Handling { radius, height, .. } = ride.handling();
        pawn.enter(ride.kind as u8);

        if pawn.resize(radius, height) {
            pawn.set_stance(Stance::Standing);
            pawn.mover.facing = Some(pawn.input.facing);
            state.speed = pawn.mover.velocity.dot(pawn.input.facing);
        } else {
            pawn.mover.mode = mode_before;
            pawn.mover.facing = facing_before;
            if fresh {
                pawn.refuse("no_room");
            }
        }
    }

    fn step(&self, state: &mut MountState, _: u8, pawn: &mut MoveContext<'_>) {
        let Some(ride) = state.ride.and_then(|ride| self.rides.get(usize::from(ride))) else {
            return pawn.leave();
        };

        let up = pawn.mover.up();
        let seconds = pawn.seconds();
        let kind = ride.kind;
        let airborne =
            pawn.mover.ground().is_none() && matches!(kind, RideKind::Horse | RideKind::Car);
        let scale = pawn.speed_scale() * if pawn.input.sprint { 1.5 } else { 1.0 };
        let (speed, turn) = if airborne {
            (state.speed, 0.0)
        } else {
            ride.handling().drive(state.speed, pawn.stick(), scale, seconds)
        };

        let old = pawn.mover.facing.unwrap_or(pawn.input.facing);
        let (sin, cos) = math::sin_cos(turn);
        let heading = if turn == 0.0 && old.dot(up) == 0.0 {
            old
        } else {
            pawn.mover.level(old * cos + up.cross(old) * sin).normalize_or(old)
        };

        pawn.mover.facing = Some(heading);

        let (sin, cos) = math::sin_cos(if kind == RideKind::Ship { pawn.input.pitch } else { 0.0 });
        let way = heading * cos + up * sin;

        if kind == RideKind::Horse && !airborne && pawn.take_jump() {
            pawn.lift_off();
            pawn.mover.velocity += up * pawn.def.takeoff_speed() * 1.2;
        }

        match kind {
            RideKind::Ship => {
                pawn.glide(way * speed);
            }
            RideKind::Boat => Self::float(way * speed, pawn),
            _ => pawn.walk(way * speed),
        }

        // A wall takes the speed that went into it.
        let stopped =
            pawn.mover.wall().is_some() || pawn.mover.velocity.length() < speed.abs() / 2.0;

        state.speed = if stopped {
            math::between(pawn.mover.velocity.dot(way), -speed.abs(), speed.abs())
        } else {
            speed
        };
    }

    fn shown(&self, state: &MountState) -> MountState {
        MountState { ride: state.ride, speed: 0.0 }
    }
}
