//! Where a pawn is in a vault or a mantle.

use sinew_anim::{Approach, Pace, Transform, wrap};
use sinew_core::{Vec3, math};
use sinew_movement::features::{Climbing, Cover, Crossing, Swimming, Traversal};
use sinew_sim::{Content, Pawn};

use crate::pawn_facts::yaw_for;

/// The mover's own path over an edge, and how far along it the pawn is shown.
#[derive(Clone, Copy)]
pub(crate) struct CrossingProgress {
    path: Crossing,
    /// Metres along the path.
    radius: f32,
    travelled: f32,
    yaw: f32,
}

impl CrossingProgress {
    /// `seconds` is the frame's length, and `behind` is the seconds by which the picture is older than the pawn.
    /// Another player's copy does not say how far it has got, so that is counted on from `before`.
    pub(crate) fn of(
        content: &Content,
        pawn: &Pawn,
        before: Option<Self>,
        seconds: f32,
        behind: f32,
    ) -> Option<Self> {
        let features = pawn.features(content);
        let mover = pawn.mover();
        let path = match features.mode_name(mover.mode) {
            "vaulting" | "hurdling" | "mantling" => features.state::<Traversal>(mover)?.crossing,
            "vaulting_cover" => features.state::<Cover>(mover)?.crossing,
            "topping_out" => features.state::<Climbing>(mover)?.crossing,
            "climbing_out" => features.state::<Swimming>(mover)?.crossing,
            _ => return None,
        };

        let counted = before.map_or(0.0, |before| before.travelled + path.speed * seconds);
        let travelled =
            if path.travelled > 0.0 { path.travelled - path.speed * behind } else { counted };
        let radius = pawn.movement(content).radius;

        Some(Self {
            path,
            radius,
            travelled: math::between(travelled, 0.0, path.length(radius)),
            yaw: yaw_for(pawn, path.inward),
        })
    }

    /// How much of the path is behind the pawn, from 0 to 1.
    pub(crate) fn progress(&self) -> f32 {
        self.travelled / self.path.length(self.radius).max(1e-3)
    }

    pub(crate) fn approach(&self, pace: Pace, heading: Option<f32>) -> Approach {
        Approach::new(pace, heading.map_or(0.0, |heading| wrap(heading - self.yaw)), self.path.run)
    }

    fn place(&self, distance: f32) -> Vec3 {
        let offset = self.path.offset(self.radius, distance);
        Vec3::new(0.0, offset.y, -offset.x)
    }

    /// Where the crossing began, for a pawn that is now at `position`.
    pub(crate) fn start(&self, position: Vec3) -> Transform {
        Transform::facing(position, self.yaw) * Transform::facing(-self.place(self.travelled), 0.0)
    }

    /// The edge and the end of the crossing, relative to its start.
    pub(crate) fn marks(&self) -> [Vec3; 2] {
        [Vec3::new(0.0, self.path.rise, -self.path.run), self.place(self.path.length(self.radius))]
    }
}
