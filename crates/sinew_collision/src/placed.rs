//! Geometry that has been moved from where it was built.

use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, Face, RayHit, Span};
use sinew_core::level::{Surface, SurfaceId, Volume, VolumeKind};
use sinew_core::{Quat, Vec3, math};

use crate::Geometry;

/// Geometry that has been turned and then shifted, such as a platform.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    geometry: &'a Geometry,
    body: Body,
    pivot: Vec3,
    shift: Vec3,
    yaw: f32,
    turn: Quat,
    motion: Option<BodyMotion>,
}

impl<'a> Placed<'a> {
    /// `geometry`, turned `yaw` degrees about `pivot` and shifted. Its contacts and hits name `body`.
    pub fn new(geometry: &'a Geometry, body: Body, pivot: Vec3, yaw: f32, shift: Vec3) -> Self {
        let turn = if yaw == 0.0 { Quat::IDENTITY } else { math::rotation(yaw, 0.0) };
        Self { geometry, body, pivot, shift, yaw, turn, motion: None }
    }

    /// Turns the geometry about its pivot before its yaw does. Its volumes move, and stay upright.
    pub fn tilted(self, tilt: Quat) -> Self {
        if tilt == Quat::IDENTITY { self } else { Self { turn: self.turn * tilt, ..self } }
    }

    /// Says how the geometry is moving, which gives its contacts their velocity.
    pub fn moving(self, motion: Option<BodyMotion>) -> Self {
        Self { motion, ..self }
    }

    /// Where a point of the geometry is now.
    pub fn place(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        point + (self.turn * arm - arm + self.shift)
    }

    /// Where a point of the world is in the geometry as it was built.
    fn to_local(self, point: Vec3) -> Vec3 {
        let arm = point - self.shift - self.pivot;
        point + (self.turn.conjugate() * arm - arm - self.shift)
    }

    fn local(&self, capsule: &Capsule) -> Capsule {
        Capsule {
            feet: self.to_local(capsule.feet),
            up: self.turn.conjugate() * capsule.up,
            ..*capsule
        }
    }
}

impl Collision for Placed<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let mut hit = self.geometry.cast_ray(
            self.to_local(origin),
            self.turn.conjugate() * direction,
            range,
        )?;

        hit.normal = self.turn * hit.normal;
        hit.body = self.body;
        Some(hit)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.geometry.contacts(&self.local(capsule), reach, &mut |mut contact| {
            contact.point = self.place(contact.point);
            contact.body = self.body;
            contact.normal = self.turn * contact.normal;
            contact.face = self.turn * contact.face;
            contact.velocity =
                self.motion.map_or(Vec3::ZERO, |motion| motion.velocity_at(contact.point));
            found(contact);
        });
    }

    fn spans(&self, origin: Vec3, direction: Vec3, range: f32, found: &mut dyn FnMut(Span)) {
        let direction = self.turn.conjugate() * direction;
        self.geometry.spans(self.to_local(origin), direction, range, &mut |mut span| {
            span.body = self.body;
            found(span);
        });
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.geometry.volumes(&self.local(capsule), &mut |&(mut volume)| {
            volume.at = self.place(volume.at);
            volume.yaw += self.yaw;
            volume.current = self.turn * volume.current;
            if let VolumeKind::Gravity(way) = &mut volume.is {
                *way = self.turn * *way;
            }
            found(&volume);
        });
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        self.motion.filter(|_| self.body == Body::Moving(body))
    }

    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        let (Body::Moving(body), Some(motion)) = (self.body, self.motion) else { return };
        let Some([least, most]) = self.geometry.bounds() else { return };

        let travel = motion.carries(capsule.centre()).length();
        let [near_least, near_most] = self.local(capsule).bounds(reach + travel);
        if least.cmple(near_most).all() && near_least.cmple(most).all() {
            found(body);
        }
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.geometry.surface(surface)
    }

    fn bounds(&self) -> Option<[Vec3; 2]> {
        Some(bounds_of_image(self.geometry.bounds()?, |point| self.place(point)))
    }

    fn faces(&self, bounds: [Vec3; 2], found: &mut dyn FnMut(Face)) {
        let local = bounds_of_image(bounds, |point| self.to_local(point));

        self.geometry.faces(local, &mut |mut face| {
            face.corners = face.corners.map(|corner| self.place(corner));
            found(face);
        });
    }
}

/// A box around what a turn and a shift make of a box.
fn bounds_of_image([least, most]: [Vec3; 2], transform: impl Fn(Vec3) -> Vec3) -> [Vec3; 2] {
    let corner =
        |bits: usize| Vec3::select([1, 2, 4].map(|axis| bits & axis != 0).into(), most, least);
    let corners: [Vec3; 8] = std::array::from_fn(|bits| transform(corner(bits)));
    corners
        .iter()
        .fold([corners[0]; 2], |[least, most], &corner| [least.min(corner), most.max(corner)])
}
