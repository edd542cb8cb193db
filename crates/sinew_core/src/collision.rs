//! What movement and targeting ask of a level. Implement [`Collision`] to bring other physics.

use crate::span::Probe;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::cover::CoverGraph;
use crate::level::{Surface, SurfaceId, Volume};
pub use crate::span::Span;
use crate::{PawnId, math};

/// A capsule, placed by its lowest point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capsule {
    /// The lowest point, in the world.
    pub feet: Vec3,
    /// The unit vector from the feet to the head.
    pub up: Vec3,
    /// The radius, in metres.
    pub radius: f32,
    /// The distance from the lowest point to the highest, in metres. It is at least twice the radius.
    pub height: f32,
}

impl Capsule {
    /// Makes a capsule that stands along +Y.
    pub fn upright(feet: Vec3, radius: f32, height: f32) -> Self {
        Self { feet, up: Vec3::Y, radius, height }
    }

    /// The centres of the lower and upper spheres.
    #[inline]
    pub fn axis(&self) -> [Vec3; 2] {
        [self.feet + self.up * self.radius, self.feet + self.up * (self.height - self.radius)]
    }

    /// The point halfway between the feet and the head.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.feet + self.up * (self.height / 2.0)
    }

    /// The point of the axis nearest to `point`.
    pub fn nearest_on_axis(&self, point: Vec3) -> Vec3 {
        let along = math::at_least((point - self.feet).dot(self.up), self.radius);
        self.feet + self.up * math::at_most(along, self.height - self.radius)
    }

    /// The least and greatest corners of a box that holds all within `reach` metres of the capsule.
    #[inline]
    pub fn bounds(&self, reach: f32) -> [Vec3; 2] {
        let [low, high] = self.axis();
        let margin = self.radius + reach;
        [low.min(high) - margin, low.max(high) + margin]
    }
}

/// What a piece of solid geometry belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body {
    /// The level itself.
    #[default]
    Fixed,
    /// Something that may move, by the back end's own number. See [`Collision::motion`].
    Moving(u32),
    /// Another pawn.
    Pawn(PawnId),
}

/// Where a ray met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The distance from the ray's origin, in metres.
    pub distance: f32,
    /// The surface's unit normal, facing the ray.
    pub normal: Vec3,
    /// What the surface is made of.
    pub surface: Option<SurfaceId>,
    /// The body that the surface belongs to.
    pub body: Body,
}

impl RayHit {
    /// Makes a hit on the fixed level, `distance` metres along the ray.
    pub fn new(distance: f32, normal: Vec3) -> Self {
        Self { distance, normal, surface: None, body: Body::Fixed }
    }
}

/// The nearest approach of a capsule to one convex piece of the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The piece's nearest point, in the world.
    pub point: Vec3,
    /// A unit vector from the piece toward the capsule.
    pub normal: Vec3,
    /// The gap in metres; negative if they overlap.
    pub distance: f32,
    /// The normal of a face that holds `point`. It differs from `normal` on an edge or a corner.
    pub face: Vec3,
    /// What the piece is made of.
    pub surface: Option<SurfaceId>,
    /// What the piece belongs to.
    pub body: Body,
    /// The velocity of `point`, in metres a second.
    pub velocity: Vec3,
}

impl Contact {
    /// Makes a contact with a face of the fixed level.
    #[inline]
    pub fn new(point: Vec3, normal: Vec3, distance: f32) -> Self {
        Self {
            point,
            normal,
            distance,
            face: normal,
            surface: None,
            body: Body::Fixed,
            velocity: Vec3::ZERO,
        }
    }

    /// This contact, on an edge or a corner of the face with this normal.
    #[inline]
    pub fn on_face(self, face: Vec3) -> Self {
        Self { face, ..self }
    }
}

/// One triangle of a level's surface, to bake navigation from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Face {
    /// The corners, in the world. They run anticlockwise when seen from outside.
    pub corners: [Vec3; 3],
    /// Whether the triangle is solid from both sides, and so has no outside.
    pub is_two_sided: bool,
    /// What the triangle is made of.
    pub surface: Option<SurfaceId>,
}

impl Face {
    /// Makes a face of a closed solid.
    pub fn new(corners: [Vec3; 3], surface: Option<SurfaceId>) -> Self {
        Self { corners, is_two_sided: false, surface }
    }

    /// This face, solid from both sides.
    pub fn two_sided(self) -> Self {
        Self { is_two_sided: true, ..self }
    }
}

/// How a moving body got to where it is, over the latest tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyMotion {
    /// The point that the body turned about, where it was when the tick began.
    pub pivot: Vec3,
    /// How far the pivot moved, in metres.
    pub shift: Vec3,
    /// The body's rotation about the pivot.
    pub turn: Quat,
    /// The seconds that the motion took. It must be above 0.
    pub seconds: f32,
}

impl BodyMotion {
    /// Makes a motion from a turn about `pivot` and a shift, which take `seconds`.
    pub fn new(pivot: Vec3, shift: Vec3, turn: Quat, seconds: f32) -> Self {
        Self { pivot, shift, turn, seconds }
    }

    /// How far the body carries what was at `point`, in metres.
    pub fn carries(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        self.shift + (self.turn * arm - arm)
    }

    /// The velocity of what was at `point`.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.carries(point) / self.seconds
    }
}

/// Solid geometry, with moving bodies where the tick leaves them. The first two methods are enough
/// to walk on. For exact prediction, the same query must give the same bits on every machine.
pub trait Collision {
    /// The first surface within `range` metres along the unit vector `direction`.
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit>;

    /// Calls `found` for each convex piece within `reach` metres of the capsule, in a fixed order.
    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact));

    /// Calls `found` for each stretch of a ray that is inside a solid and begins within `range` metres, in any order.
    /// Shots measure walls by these. By default they are probed for with [`Collision::cast_ray`], which may miss a
    /// solid that lies wholly inside another.
    fn spans(&self, origin: Vec3, direction: Vec3, range: f32, found: &mut dyn FnMut(Span)) {
        Probe { level: self, origin, direction, range }.spans(found);
    }

    /// Calls `found` for each volume that the capsule may touch, in a fixed order.
    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        let _ = (capsule, found);
    }

    /// The surface that an id in a contact or a hit stands for.
    fn surface(&self, surface: SurfaceId) -> Surface {
        let _ = surface;
        Surface::default()
    }

    /// How [`Body::Moving`] with this number moved on this tick; `None` if it stood still.
    fn motion(&self, body: u32) -> Option<BodyMotion> {
        let _ = body;
        None
    }

    /// Calls `found` with the number of each moving body that may come within `reach` metres of the capsule at some
    /// moment of this tick, in a fixed order. A mover meets these along their way, and any others only where they end.
    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        let _ = (capsule, reach, found);
    }

    /// The places to take cover.
    fn cover(&self) -> Option<&CoverGraph> {
        None
    }

    /// The least and greatest corners of a box around all shapes and volumes. Navigation covers this box. With
    /// `None`, the default, bots know nothing of these shapes.
    fn bounds(&self) -> Option<[Vec3; 2]> {
        None
    }

    /// Calls `found` for each triangle that may reach into a box, in a fixed order. Navigation is baked from these.
    fn faces(&self, bounds: [Vec3; 2], found: &mut dyn FnMut(Face)) {
        let _ = (bounds, found);
    }
}

/// Endless level ground at height 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flat;

impl Collision for Flat {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let distance = -origin.y / direction.y;
        (direction.y < 0.0 && (0.0..=range).contains(&distance))
            .then_some(RayHit::new(distance, Vec3::Y))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        let [low, high] = capsule.axis();
        let lowest = if high.y < low.y { high } else { low };
        if lowest.y - capsule.radius <= reach {
            found(Contact::new(lowest.with_y(0.0), Vec3::Y, lowest.y - capsule.radius));
        }
    }

    fn faces(&self, [least, most]: [Vec3; 2], found: &mut dyn FnMut(Face)) {
        let [least, most] = [least - 1.0, most + 1.0].map(|corner| corner.with_y(0.0));

        found(Face::new([least, least.with_z(most.z), most], None));
        found(Face::new([least, most, least.with_x(most.x)], None));
    }
}
