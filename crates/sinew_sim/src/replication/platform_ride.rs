//! Other pawns on moving props. Props are seen in the present and pawns in the past, so a rider would be seen
//! where its platform used to be. It is carried along to where that is now.

use serde::{Deserialize, Serialize};
use sinew_core::collision::Body;
use sinew_core::{Time, Vec3, math};

use crate::content::Content;
use crate::content::route::PropPose;
use crate::world::holder::body_number;
use crate::world::objects::Objects;

/// The seconds over which a pawn that steps on or off comes to be carried, or not.
const BLEND_SECONDS: f32 = 0.3;

/// How far a pawn is carried, and by what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlatformRide {
    /// The prop's number as a moving body.
    body: u32,
    /// How much of the prop's move the pawn is given, from 0 to 1.
    weight: f32,
}

/// A running prop, as it was a while ago and as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlatformMove {
    body: u32,
    poses: [PropPose; 2],
}

impl PlatformMove {
    /// The move of each running object over the last `delay`.
    pub(crate) fn of(
        content: &Content,
        objects: &Objects,
        delay: Time,
    ) -> impl Iterator<Item = Self> + Clone {
        let awake = objects.awake().iter().filter_map(|&id| objects.get(id));
        awake.filter(|object| object.running).map(move |object| Self {
            body: body_number(object.id),
            poses: [object.clock - delay, object.clock].map(|clock| object.pose_at(content, clock)),
        })
    }
}

impl PlatformRide {
    /// The ride after this many seconds on `ground`. In the air a pawn keeps the ride that it jumped from.
    pub(crate) fn after(self, ground: Option<Body>, seconds: f32) -> Self {
        match ground {
            None => self,
            Some(Body::Moving(body)) if body == self.body || self.weight == 0.0 => {
                Self { body, weight: math::at_most(self.weight + seconds / BLEND_SECONDS, 1.0) }
            }
            Some(_) => {
                Self { weight: math::at_least(self.weight - seconds / BLEND_SECONDS, 0.0), ..self }
            }
        }
    }

    pub(crate) fn is_carried(self) -> bool {
        self.weight > 0.0
    }

    /// Moves feet that were seen in the past to where their platform has taken them since.
    pub(crate) fn carry(self, feet: Vec3, mut moves: impl Iterator<Item = PlatformMove>) -> Vec3 {
        if !self.is_carried() {
            return feet;
        }
        let Some(platform) = moves.find(|platform| platform.body == self.body) else { return feet };
        let [then, now] = platform.poses;
        if then == now {
            return feet;
        }

        let turned = math::rotation(now.yaw - then.yaw, 0.0) * (feet - then.pivot - then.shift);
        feet.lerp(turned + now.pivot + now.shift, self.weight)
    }
}
