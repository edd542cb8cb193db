//! Other pawns on moving props. Props are seen in the present and pawns in the past, so a rider would be seen
//! where its platform used to be. It is carried along to where that is now.

use serde::{Deserialize, Serialize};
use sinew_core::collision::Body;
use sinew_core::{Id, Time, Vec3, math};

use crate::level::PropState;
use crate::{Content, PropPose};

/// The seconds over which a pawn that steps on or off comes to be carried, or not.
const EASE: f32 = 0.3;

/// How far a pawn is carried, and by what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ride {
    body: u32,
    weight: f32,
}

/// A running prop, as it was a while ago and as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Carry {
    body: u32,
    poses: [PropPose; 2],
}

impl Carry {
    pub(crate) fn of(
        content: &Content,
        props: &[PropState],
        delay: Time,
    ) -> impl Iterator<Item = Self> {
        props.iter().filter(|state| state.running).map(move |state| Self {
            body: state.prop.index() as u32,
            poses: [state.clock - delay, state.clock]
                .map(|clock| content.scenery.pose(state.prop, clock)),
        })
    }
}

impl Ride {
    /// After so many seconds on `ground`. In the air a pawn keeps the ride that it jumped from.
    pub(crate) fn after(self, ground: Option<Body>, seconds: f32) -> Self {
        match ground {
            None => self,
            Some(Body::Moving(body)) if body == self.body || self.weight == 0.0 => {
                Self { body, weight: math::at_most(self.weight + seconds / EASE, 1.0) }
            }
            Some(_) => Self { weight: math::at_least(self.weight - seconds / EASE, 0.0), ..self },
        }
    }

    pub(crate) fn is_carried(self) -> bool {
        self.weight > 0.0
    }

    pub(crate) fn carry(self, feet: Vec3, mut props: impl Iterator<Item = Carry>) -> Vec3 {
        let own = self.is_carried().then(|| props.find(|carry| carry.body == self.body)).flatten();
        let Some(Carry { poses: [then, now], .. }) = own.filter(|own| own.poses[0] != own.poses[1])
        else {
            return feet;
        };

        let turned = math::rotation(now.yaw - then.yaw, 0.0) * (feet - then.pivot - then.shift);
        feet.lerp(turned + now.pivot + now.shift, self.weight)
    }
}
