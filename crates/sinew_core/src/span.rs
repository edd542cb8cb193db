//! The stretches of a ray that lie inside solids.

use glam::Vec3;

use crate::collision::{Body, Collision, RayHit};
use crate::level::SurfaceId;
use crate::math;

/// How far past a face a probing ray starts, in metres.
const PAST: f32 = 0.002;
/// The distance between probes inside a solid, in metres.
const PROBE_SPACING: f32 = 0.01;
/// The most probes inside one solid. It counts as endless after that.
const MAX_PROBES: u16 = 200;
/// The most solids that are probed along one ray. The next counts as endless.
const MAX_SOLIDS: usize = 64;
/// How often the gap between two probes is halved to find a far side.
const HALVINGS: usize = 10;

/// A stretch of a ray inside one solid, from [`Collision::spans`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// The metres from the ray's origin to where it enters the solid; 0 if it starts inside.
    pub enter: f32,
    /// The metres from the ray's origin to where it leaves the solid. For a face with no far side, this is `enter`.
    pub exit: f32,
    /// What the solid is made of.
    pub surface: Option<SurfaceId>,
    /// The body that the solid belongs to.
    pub body: Body,
    /// Whether the span runs between faces of a mesh, which may be hollow.
    pub is_mesh: bool,
}

impl Span {
    /// Makes a span in a solid of the fixed level.
    pub fn new(enter: f32, exit: f32, surface: Option<SurfaceId>) -> Self {
        Self { enter, exit, surface, body: Body::Fixed, is_mesh: false }
    }
}

/// A ray in a back end that can only cast rays.
pub(crate) struct Probe<'a, C: ?Sized> {
    pub level: &'a C,
    pub origin: Vec3,
    pub direction: Vec3,
    pub range: f32,
}

impl<C: Collision + ?Sized> Probe<'_, C> {
    /// Finds the ray's spans one after another. A solid that lies wholly inside another may be missed.
    pub(crate) fn spans(&self, found: &mut dyn FnMut(Span)) {
        let mut searched = 0.0;
        for count in 1..=MAX_SOLIDS {
            let Some(hit) = self.cast(searched, self.range - searched) else { return };
            let mut span = self.measure(searched + hit.distance, &hit);
            if count == MAX_SOLIDS {
                span.exit = f32::INFINITY;
            }

            found(span);
            searched = span.exit + PAST;
            if searched >= self.range {
                return;
            }
        }
    }

    /// Casts on along the ray, from `distance` metres past its origin.
    fn cast(&self, distance: f32, range: f32) -> Option<RayHit> {
        let start = self.origin + self.direction * distance;
        self.level.cast_ray(start, self.direction, math::at_least(range, 0.0))
    }

    /// The span of the solid that `hit` meets, `enter` metres along the ray.
    fn measure(&self, enter: f32, hit: &RayHit) -> Span {
        let span = Span { body: hit.body, ..Span::new(enter, enter, hit.surface) };
        let just_past = enter + PAST;
        if self.is_inside(just_past, hit.surface) {
            return Span { exit: self.far_side(just_past, hit.surface), ..span };
        }

        // A ray that looks back meets the far side of a very thin solid.
        let start = self.origin + self.direction * just_past;
        if let Some(back) = self.level.cast_ray(start, -self.direction, PAST * 0.9) {
            return Span { exit: just_past - back.distance, ..span };
        }

        // A mesh is hollow, so its far side is the next hit, if that has the same surface.
        let next = self.cast(just_past, self.range - just_past);
        let far_side = next.filter(|next| next.surface == hit.surface);
        let exit = far_side.map_or(enter, |far_side| just_past + far_side.distance);
        Span { exit, is_mesh: true, ..span }
    }

    /// Whether a point of the ray is in a solid of this surface. Every ray from there hits at once.
    fn is_inside(&self, distance: f32, surface: Option<SurfaceId>) -> bool {
        self.cast(distance, PAST).is_some_and(|hit| hit.distance == 0.0 && hit.surface == surface)
    }

    /// Where the ray leaves the solid of this surface that it is in at `start`.
    fn far_side(&self, start: f32, surface: Option<SurfaceId>) -> f32 {
        let mut probes = (1..=MAX_PROBES).map(|count| start + PROBE_SPACING * f32::from(count));
        let Some(mut outside) = probes.find(|&distance| !self.is_inside(distance, surface)) else {
            return f32::INFINITY;
        };

        let mut inside = outside - PROBE_SPACING;
        for _ in 0..HALVINGS {
            let middle = inside.midpoint(outside);
            if self.is_inside(middle, surface) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        outside
    }
}
