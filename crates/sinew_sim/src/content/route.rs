//! How a platform moves: a function of its clock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Loader, Value};
use sinew_core::{Quat, Time, Vec3, math};

/// Where a prop or another object is: turned about `pivot`, and then shifted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PropPose {
    /// A point of the prop, where it was defined.
    pub pivot: Vec3,
    /// The prop's turn, in degrees to the left.
    pub yaw: f32,
    /// The prop's turn before its yaw. Only what the game moves, such as a rigid body, has one.
    pub tilt: Quat,
    /// The prop's offset from where it was defined, in metres.
    pub shift: Vec3,
}

impl PropPose {
    /// Where a point of the object's definition is in the world.
    pub fn apply(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        let tilted = if self.is_upright() { arm } else { self.tilt * arm };
        self.turned(tilted, self.yaw) + self.pivot + self.shift
    }

    /// Where a point of the world is in the object's definition.
    pub fn undo(&self, point: Vec3) -> Vec3 {
        let tilted = self.turned(point - self.shift - self.pivot, -self.yaw);
        let arm = if self.is_upright() { tilted } else { self.tilt.conjugate() * tilted };
        arm + self.pivot
    }

    /// The prop's whole turn: its tilt, and then its yaw.
    pub fn rotation(&self) -> Quat {
        let yaw = math::rotation(self.yaw, 0.0);
        if self.is_upright() { yaw } else { yaw * self.tilt }
    }

    pub(crate) fn is_upright(&self) -> bool {
        self.tilt == Quat::IDENTITY
    }

    /// The turn that takes the prop from this pose to another.
    pub(crate) fn turn_to(&self, next: &Self) -> Quat {
        if self.is_upright() && next.is_upright() {
            return math::rotation(next.yaw - self.yaw, 0.0);
        }

        let turn = (next.rotation() * self.rotation().conjugate()).normalize();
        if turn.w < 0.0 { -turn } else { turn }
    }

    fn turned(&self, arm: Vec3, yaw: f32) -> Vec3 {
        if self.yaw == 0.0 { arm } else { math::rotation(yaw, 0.0) * arm }
    }
}

/// A place that a prop goes to.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stop {
    /// The stop's offset from where the prop is defined, in metres.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub to: Vec3,
    /// The degrees to the left that the prop has turned by then.
    #[serde(default)]
    pub yaw: f32,
    /// How long the prop takes to get there.
    pub time: Time,
    /// How long the prop stays.
    #[serde(default)]
    pub wait: Time,
}

/// How a prop moves. It waits while it has a living pawn pinned.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Route {
    /// Where the prop goes, in order. If the last is where it began, it goes round again; otherwise it stays there.
    pub stops: Vec<Stop>,
    /// Whether the prop speeds up and slows down on each leg.
    pub ease: bool,
    /// A turn that never ends, in degrees a second to the left.
    pub spin: f32,
    /// A point on the vertical that the prop turns about; the middle of its shapes by default.
    #[schemars(with = "Option<[f32; 3]>")]
    pub pivot: Option<Vec3>,
    /// Whether it waits for `run_prop` before it starts.
    pub paused: bool,
}

impl Route {
    /// The prop's yaw in degrees and its offset in metres, when its clock reads `clock`.
    pub fn at(&self, clock: Time) -> (f32, Vec3) {
        let spun = (f64::from(self.spin) * clock.exact_seconds()).rem_euclid(360.0) as f32;
        let mut left = if self.repeats() { clock % self.lap() } else { clock };
        let mut yaw = 0.0;
        let mut shift = Vec3::ZERO;

        for stop in &self.stops {
            if left < stop.time {
                let elapsed = (left.exact_seconds() / stop.time.exact_seconds()) as f32;
                let progress =
                    if self.ease { elapsed * elapsed * (3.0 - 2.0 * elapsed) } else { elapsed };
                return (
                    spun + yaw + (stop.yaw - yaw) * progress,
                    shift + (stop.to - shift) * progress,
                );
            }

            yaw = stop.yaw;
            shift = stop.to;
            if left <= stop.time + stop.wait {
                break;
            }
            left = left - stop.time - stop.wait;
        }

        (spun + yaw, shift)
    }

    /// Whether the last stop is where the prop began, so that it goes round again.
    pub(crate) fn repeats(&self) -> bool {
        self.stops.last().is_some_and(|last| last.to == Vec3::ZERO && last.yaw % 360.0 == 0.0)
    }

    /// The time that the prop takes over all its stops.
    pub(crate) fn lap(&self) -> Time {
        self.stops.iter().fold(Time::ZERO, |lap, stop| lap + stop.time + stop.wait)
    }

    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        loader.require_within(node, "spin", self.spin, -720.0..=720.0);
        loader.require(self.stops.len() <= 256, node.at("stops"), "a route has at most 256 stops");
        loader.require(
            self.pivot.is_none_or(math::in_world),
            node.at("pivot"),
            "this is outside the world",
        );

        let mut yaw = 0.0;
        let mut from = Vec3::ZERO;
        for (stop, node) in self.stops.iter().zip(node.at("stops").items()) {
            let seconds = stop.time.seconds();
            let possible = seconds > 0.0
                && stop.to.distance(from) <= 100.0 * seconds
                && (stop.yaw - yaw).abs() <= 720.0 * seconds;

            loader.require(
                possible,
                node.at("time"),
                "a leg needs a time above 0, and goes at most 100 m and 720° a second",
            );

            loader.require(math::in_world(stop.to), node.at("to"), "this is outside the world");
            yaw = stop.yaw;
            from = stop.to;
        }
    }
}
