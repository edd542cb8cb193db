//! A level part of the way through a tick, while its bodies are still on their way.

use arrayvec::ArrayVec;
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, RayHit};
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{Quat, Vec3};

/// The most bodies that one pawn meets along their way. It meets more only where the tick leaves them.
const MAX_BODIES: usize = 8;

/// Some moving bodies by their numbers, each with its motion over the whole tick.
pub(crate) type MovingBodies = ArrayVec<(u32, BodyMotion), MAX_BODIES>;

/// A level whose `bodies` go from one fraction of their motion to another. All else is where the tick leaves it.
pub(crate) struct Substep<'a> {
    pub level: &'a dyn Collision,
    pub bodies: &'a MovingBodies,
    /// The fraction of the tick that has passed when the substep begins.
    pub start: f32,
    /// The fraction of the tick that has passed when the substep ends.
    pub end: f32,
}

/// A motion between two fractions of its time, which may run backward.
fn part_of(motion: &BodyMotion, from: f32, to: f32) -> BodyMotion {
    let turn_by = |fraction| Quat::IDENTITY.lerp(motion.turn, fraction);
    let turn = if motion.turn == Quat::IDENTITY {
        motion.turn
    } else {
        turn_by(to) * turn_by(from).conjugate()
    };
    let pivot = motion.pivot + motion.shift * from;
    BodyMotion::new(pivot, motion.shift * (to - from), turn, motion.seconds * (to - from).abs())
}

impl Substep<'_> {
    /// The bodies that have further to go, each with the rest of its motion and the way back from there.
    fn on_their_way(&self) -> impl Iterator<Item = (Body, BodyMotion, BodyMotion)> {
        self.bodies.iter().filter(|_| self.end < 1.0).map(|(number, motion)| {
            (Body::Moving(*number), part_of(motion, self.end, 1.0), part_of(motion, 1.0, self.end))
        })
    }

    fn has_arrived(&self, body: Body) -> bool {
        self.end >= 1.0 || self.bodies.iter().all(|(number, _)| Body::Moving(*number) != body)
    }
}

// A body on its way is asked about where it ends, by a query that the rest of its motion has carried there.
impl Collision for Substep<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let of_arrived =
            self.level.cast_ray(origin, direction, range).filter(|hit| self.has_arrived(hit.body));
        let of_others = self.on_their_way().filter_map(|(body, rest, back)| {
            let mut hit =
                self.level.cast_ray(origin + rest.carries(origin), rest.turn * direction, range)?;
            hit.normal = back.turn * hit.normal;
            (hit.body == body).then_some(hit)
        });

        of_arrived.into_iter().chain(of_others).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.level.contacts(capsule, reach, &mut |contact| {
            if self.has_arrived(contact.body) {
                found(contact);
            }
        });

        for (body, rest, back) in self.on_their_way() {
            let feet = capsule.feet + rest.carries(capsule.feet);
            let carried = Capsule { feet, up: rest.turn * capsule.up, ..*capsule };
            self.level.contacts(&carried, reach, &mut |mut contact| {
                if contact.body == body {
                    contact.point += back.carries(contact.point);
                    contact.normal = back.turn * contact.normal;
                    contact.face = back.turn * contact.face;
                    found(contact);
                }
            });
        }
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.level.surface(surface)
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        Some(part_of(&self.level.motion(body)?, self.start, self.end))
    }
}
