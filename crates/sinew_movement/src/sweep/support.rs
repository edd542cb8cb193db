//! What holds a capsule up: ground, the edge of a step, or steep faces that make a wedge.

use sinew_core::collision::{Body, Contact, RayHit};
use sinew_core::{Vec3, math};

use super::contacts::is_edge;
use super::{SKIN, Solver};
use crate::Ground;

/// A normal with less than this upward holds nothing.
pub(super) const BARELY_UP: f32 = 0.01;

/// What a capsule can rest on.
#[derive(Clone, Copy)]
pub(super) struct Support {
    pub ground: Ground,
    pub velocity: Vec3,
    /// How far the capsule must drop to rest on the support; negative if it must rise.
    pub clearance: f32,
    /// How much the capsule rises for a level move, along each axis.
    pub gradient: Vec3,
}

impl Solver<'_> {
    pub(super) fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.walkable
    }

    /// The rise of a plane for a level move.
    pub(crate) fn gradient(&self, normal: Vec3) -> Vec3 {
        self.up - normal / math::at_least(normal.dot(self.up), self.walkable)
    }

    fn support(&self, contact: &Contact, normal: Vec3, clearance: f32, gradient: Vec3) -> Support {
        let ground =
            Ground { point: contact.point, normal, surface: contact.surface, body: contact.body };
        Support { ground, velocity: contact.velocity, clearance, gradient }
    }

    /// The drop until the lower sphere rests on a point that is `rise` above the contact's; `None` if it would miss.
    fn drop_to_point(&self, contact: &Contact, rise: f32) -> Option<f32> {
        let resting = self.radius + SKIN;
        let up = contact.normal.dot(self.up);
        let apart = resting + contact.distance;
        let room = (apart * up) * (apart * up) - contact.distance * (apart + resting);
        (room > 0.0).then(|| apart * up - rise - room.sqrt())
    }

    /// The drop until the capsule rests on a contact below it.
    pub(super) fn clearance(&self, contact: &Contact) -> Option<f32> {
        let up = Some(contact.normal.dot(self.up)).filter(|up| *up > BARELY_UP)?;
        match contact.distance {
            distance if distance.abs() <= self.slop => Some(0.0),
            _ if is_edge(contact) => self.drop_to_point(contact, 0.0),
            distance => Some(distance / up),
        }
    }

    /// Each contact that is ground, as a support.
    pub(super) fn grounds(&self, touching: &[Contact]) -> impl Iterator<Item = Support> {
        touching.iter().filter(|contact| self.is_walkable(contact.normal)).filter_map(|contact| {
            let normal = if self.is_walkable(contact.face) { contact.face } else { contact.normal };
            Some(self.support(
                contact,
                normal,
                self.clearance(contact)?,
                self.gradient(contact.normal),
            ))
        })
    }

    /// A steep contact as a support, if it is part of a step: there is ground at its foot and at its
    /// top, no more than a step apart, and room to stand up there.
    pub(super) fn step(&self, feet: Vec3, contact: &Contact) -> Option<Support> {
        let up = contact.normal.dot(self.up);
        let height = (contact.point - feet).dot(self.up);
        if up < -0.05
            || height > self.step_height + self.radius
            || matches!(contact.body, Body::Pawn(_))
        {
            return None;
        }

        let out = (contact.normal - self.up * up).normalize();
        let foot = [1.0 / 3.0, 1.5]
            .into_iter()
            .find_map(|share| self.foot_of(contact.point, out, self.radius * share))?;
        let (top, normal, spot) = self.top_of(contact.point, out, foot)?;

        let crowded = self
            .level
            .cast_ray(spot + self.up * 0.01, self.up, self.height - 0.01 + SKIN)
            .is_some();

        // Ground behind a face, and lower, is the inside of a mesh.
        let hollow = top < -0.01 && !is_edge(contact);
        if math::at_least(top, 0.0) - foot > self.step_height + self.slop || crowded || hollow {
            return None;
        }

        let over_the_top = self.drop_to_point(
            contact,
            math::at_least(top, 0.0) + math::at_least(height - self.radius, 0.0),
        );

        let clearance = match self.clearance(contact) {
            Some(drop) if drop < 0.0 && !is_edge(contact) => {
                math::at_least(drop, over_the_top.unwrap_or(drop))
            }
            None if contact.distance < -self.slop => over_the_top?,
            // An edge that is touched from the side is no wall, and holds nothing yet.
            drop => drop.unwrap_or(f32::MAX),
        };

        Some(self.support(contact, normal, clearance, Vec3::ZERO))
    }

    /// The height above `point` of the ground that is `out` by `distance`, carried on to `point` if it rises that way.
    fn foot_of(&self, point: Vec3, out: Vec3, distance: f32) -> Option<f32> {
        let range = 0.02 + self.step_height + self.slop + distance * self.steepest();
        let hit = self.level.cast_ray(point + out * distance + self.up * 0.02, -self.up, range)?;
        let height = 0.02 - hit.distance + self.rise_inward(&hit, out) * distance;
        (self.is_walkable(hit.normal) && height >= -self.step_height - self.slop).then_some(height)
    }

    /// The ground behind `point`: its height above `point`, its normal, and where it was found.
    fn top_of(&self, point: Vec3, out: Vec3, foot: f32) -> Option<(f32, Vec3, Vec3)> {
        for distance in [0.01, self.radius / 2.0, self.radius * 1.3] {
            let start = foot + self.step_height + distance * self.steepest() + 0.02;
            let origin = point - out * distance + self.up * start;
            let hit = self
                .level
                .cast_ray(origin, -self.up, start - foot + self.step_height)
                .filter(|hit| hit.distance > 0.0)?;

            if self.is_walkable(hit.normal) {
                let height = start - hit.distance - self.rise_inward(&hit, out) * distance;
                return Some((height, hit.normal, origin - self.up * hit.distance));
            }
        }

        None
    }

    fn rise_inward(&self, hit: &RayHit, out: Vec3) -> f32 {
        math::at_least(-self.gradient(hit.normal).dot(out), 0.0)
    }

    /// The first wedge that the capsule would drop into: two steep faces with a crease that it could walk, or a pit of three.
    pub(super) fn wedge(&self, steep: &[&Contact]) -> Option<Support> {
        let mut best: Option<Support> = None;
        let mut offer = |normal: Vec3, parts: &[(&Contact, f32)]| {
            if !self.is_walkable(normal)
                || !parts.iter().all(|&(_, share)| share > 0.0 && share < 100.0)
            {
                return;
            }

            let gap: f32 = parts.iter().map(|(contact, share)| contact.distance * share).sum();
            let rests = parts.iter().all(|(contact, _)| contact.distance.abs() <= self.slop);
            let clearance = if rests { 0.0 } else { gap / normal.dot(self.up) };
            if best.is_none_or(|best| clearance < best.clearance) {
                best = Some(self.support(parts[0].0, normal, clearance, self.gradient(normal)));
            }
        };

        for (i, &a) in steep.iter().enumerate() {
            for (j, &b) in steep[..i].iter().enumerate() {
                let crease = a.normal.cross(b.normal);
                let normal = (self.up - crease * (crease.dot(self.up) / crease.length_squared()))
                    .normalize_or_zero();
                let share = |one: Vec3, other: Vec3| {
                    (normal.dot(one) - one.dot(other) * normal.dot(other)) / crease.length_squared()
                };
                offer(normal, &[(b, share(b.normal, a.normal)), (a, share(a.normal, b.normal))]);

                for &c in &steep[..j] {
                    let share = |across: Vec3| across.dot(self.up) / crease.dot(c.normal);
                    offer(
                        self.up,
                        &[
                            (c, share(crease)),
                            (b, share(c.normal.cross(a.normal))),
                            (a, share(b.normal.cross(c.normal))),
                        ],
                    );
                }
            }
        }

        best
    }
}
