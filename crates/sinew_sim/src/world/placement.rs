//! Objects that the game moves and turns freely, as its physics does.

use serde::{Deserialize, Serialize};
use sinew_core::{Quat, Vec3, math};

use crate::PropPose;

/// An object that has stood still for this many ticks is at rest, and bots then find their paths around it.
const TICKS_TO_REST: u8 = 30;

/// Where an object's position is, and how the object is turned about that from how it was defined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// The object's [position](crate::Object::position), in metres.
    pub at: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Placement {
    pub(crate) fn is_sound(&self) -> bool {
        math::in_world(self.at) && (self.rotation.length_squared() - 1.0).abs() < 1e-3
    }

    /// The pose of an object whose definition has its position at `pivot`.
    pub(crate) fn pose(&self, pivot: Vec3) -> PropPose {
        let yaw = math::yaw_of(self.rotation * Vec3::NEG_Z);
        let tilt = (math::rotation(-yaw, 0.0) * self.rotation).normalize();
        PropPose { pivot, yaw, tilt, shift: self.at - pivot }
    }
}

/// The state of an object that [`HostCommand::MoveObject`](crate::HostCommand::MoveObject) has moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Driven {
    pub now: Placement,
    /// Where this tick leaves the object, if it moves.
    pub next: Option<Placement>,
    /// Where the object was before the latest tick, if it moved in that.
    pub before: Option<Placement>,
    /// For how many ticks the object has stood still, up to [`TICKS_TO_REST`].
    still_ticks: u8,
}

impl Driven {
    pub(crate) fn at(now: Placement) -> Self {
        Self { now, next: None, before: None, still_ticks: 0 }
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.next.is_none() && self.still_ticks == TICKS_TO_REST
    }

    pub(crate) fn is_sound(&self) -> bool {
        [Some(self.now), self.next, self.before].iter().flatten().all(Placement::is_sound)
    }

    /// Ends a tick, at the place that the object was to go to.
    pub(crate) fn finish_tick(&mut self) {
        self.before = self.next.take().map(|next| std::mem::replace(&mut self.now, next));
        self.still_ticks = match self.before {
            Some(_) => 0,
            None => self.still_ticks.saturating_add(1).min(TICKS_TO_REST),
        };
    }

    /// Has the object repeat its latest move. A client guesses so, since it has no host commands.
    pub(crate) fn keep_moving(&mut self) {
        let Some(before) = self.before else { return };
        let Placement { at, rotation } = self.now;

        let turn = rotation * before.rotation.conjugate();
        let next = Placement { at: at + (at - before.at), rotation: (turn * rotation).normalize() };
        self.next = Some(next).filter(Placement::is_sound);
    }
}
