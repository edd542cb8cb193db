//! Where a body has been, and where it is going.

use sinew_core::{Steering, Vec3};

use crate::transform::{closing, level, wrap, yaw_of};
use crate::{Filter, Root, Transform};

/// The seconds from one remembered place to the next.
const STRIDE: f32 = 1.0 / 30.0;
const REMEMBERED: usize = 17;
/// The seconds in which a body is expected to turn half of the way to its goal.
const TURNING: f32 = 0.18;

/// What a pawn is doing on one frame, in a world with Y up.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Drive {
    /// The pawn's feet.
    pub position: Vec3,
    /// The pawn's velocity, relative to the ground that it is on.
    pub velocity: Vec3,
    /// The velocity that the pawn is steering toward.
    pub wish: Vec3,
    /// The degrees that the pawn must face, as when it aims. With none it faces where it goes.
    pub facing: Option<f32>,
    /// How the pawn's mover steers.
    pub steering: Steering,
    /// The poses that suit the pawn.
    pub filter: Filter,
    /// Whether the pawn's feet are off the ground, or are not for the ground to hold.
    pub aloft: bool,
}

impl Drive {
    /// A pawn that stands still there.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Steers and moves the pawn for some seconds over open ground, for trying clips with no mover.
    pub fn advance(&mut self, seconds: f32) {
        let before = self.velocity;
        self.velocity = self.steering.steer(before, self.wish, 1.0, seconds);
        self.position += before.midpoint(self.velocity) * seconds;
    }

    pub(crate) fn is_sound(&self) -> bool {
        let Steering { acceleration, braking, friction, braking_friction, .. } = self.steering;
        let numbers =
            [acceleration, braking, friction, braking_friction, self.facing.unwrap_or(0.0)];
        [self.position, self.velocity, self.wish].iter().all(|value| value.length() < 1e7)
            && numbers.iter().all(|value| value.abs() < 1e7)
    }

    /// The way that the pawn should come to face, if it has one.
    pub(crate) fn goal(&self) -> Option<f32> {
        self.facing.or_else(|| {
            Some(level(self.wish)).filter(|wish| wish.length_squared() > 0.01).map(yaw_of)
        })
    }

    /// Where a body that faces `yaw` will be at each of some rising times, from where it is.
    pub(super) fn predict(&self, yaw: f32, times: &[f32]) -> impl Iterator<Item = Root> {
        let mut ahead = Self {
            position: Vec3::ZERO,
            velocity: level(self.velocity),
            wish: level(self.wish),
            ..*self
        };

        let mut now = 0.0;
        let turn = self.goal().map_or(0.0, |goal| wrap(goal - yaw));
        times.iter().map(move |&time| {
            let steps = if ahead.velocity == ahead.wish { 1 } else { 3 };
            for _ in 0..steps {
                ahead.advance((time - now) / steps as f32);
            }

            now = time;
            Root::new(ahead.position, yaw + turn * closing(TURNING, time))
        })
    }
}

/// Where a body has been in the last half second.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The remembered places, latest first.
    places: [Root; REMEMBERED],
    /// The seconds since the latest.
    since: f32,
}

impl History {
    /// Fills the history as if the body had always moved at `velocity`.
    pub(super) fn reset(&mut self, now: Root, velocity: Vec3) {
        *self = Self {
            places: std::array::from_fn(|back| {
                Root::new(now.at - velocity * STRIDE * back as f32, now.yaw)
            }),
            since: 0.0,
        };
    }

    pub(super) fn note(&mut self, now: Root, seconds: f32) {
        self.since = (self.since + seconds).min(STRIDE * REMEMBERED as f32);
        while self.since >= STRIDE {
            let place = between(self.places[0], now, STRIDE / self.since);
            self.places.copy_within(..REMEMBERED - 1, 1);
            self.places[0] = place;
            self.since -= STRIDE;
        }
    }

    pub(super) fn carry(&mut self, by: Transform, yaw: f32) {
        for place in self.places.iter_mut() {
            *place = Root::new(by.point(place.at), place.yaw + yaw);
        }
    }

    pub(super) fn at(&self, ago: f32) -> Root {
        let back = ((ago - self.since) / STRIDE).clamp(0.0, (REMEMBERED - 1) as f32);
        let newer = (back as usize).min(REMEMBERED - 2);
        between(self.places[newer], self.places[newer + 1], back - newer as f32)
    }
}

fn between(from: Root, to: Root, share: f32) -> Root {
    Root::new(from.at.lerp(to.at, share), from.yaw + wrap(to.yaw - from.yaw) * share)
}
