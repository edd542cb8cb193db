//! How much work each pawn's pose is worth, by what the cameras see.

use bevy::camera::primitives::{Frustum, Sphere};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::stage::Detail;

/// The radius around a pawn's feet that its body and its shadow stay within, in metres.
const BOUNDS: f32 = 4.0;

/// When an [`Animated`](crate::Animated) pawn is posed in less detail.
///
/// One that no 3D camera sees is not posed, and a distant one is posed 15 times a second. A local player's pawn is always
/// posed in full, and so is every pawn while there is no such camera.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationDetail {
    /// The metres beyond which a pawn is distant, in a view of 60°; 35 by default. A narrower view reaches further.
    pub distant: f32,
    /// Whether a pawn that is out of view is left unposed; true by default.
    pub skips_unseen: bool,
}

impl Default for AnimationDetail {
    fn default() -> Self {
        Self { distant: 35.0, skips_unseen: true }
    }
}

type View<'a> = (&'a Camera, &'a Frustum, &'a GlobalTransform, &'a Projection);

#[derive(SystemParam)]
pub(super) struct Viewers<'w, 's> {
    cameras: Query<'w, 's, View<'static>, With<Camera3d>>,
    settings: Res<'w, AnimationDetail>,
}

impl Viewers<'_, '_> {
    /// The most detail that any camera needs of a pawn.
    pub(super) fn detail_at(&self, feet: Vec3) -> Detail {
        let bounds = Sphere { center: feet.into(), radius: BOUNDS };
        let mut cameras = self.cameras.iter().filter(|(camera, ..)| camera.is_active).peekable();
        let mut detail = if cameras.peek().is_some() { Detail::Unseen } else { Detail::Full };

        for (_, frustum, place, lens) in cameras {
            if self.settings.skips_unseen && !frustum.intersects_sphere(&bounds, false) {
                continue;
            }

            let zoom = match lens {
                Projection::Perspective(lens) => lens.fov.to_degrees() / 60.0,
                _ => 0.0,
            };
            if place.translation().distance(feet) * zoom < self.settings.distant {
                return Detail::Full;
            }
            detail = Detail::Distant;
        }
        detail
    }
}
