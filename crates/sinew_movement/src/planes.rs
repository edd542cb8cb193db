//! The level around one capsule as contact planes, and the move that respects them all.

use arrayvec::ArrayVec;
use sinew_core::collision::{Capsule, Collision, Contact};
use sinew_core::{Vec3, math};

/// The gap that a capsule keeps from the level, in metres.
pub(crate) const SKIN: f32 = 0.002;
/// An error smaller than this is left alone, so that a pawn at rest does not move by a bit.
pub(crate) const SLOP: f32 = 2e-4;

/// The nearest contacts of a capsule. Each plane bounds a convex piece, so a move that stays in front
/// of them all passes through none.
pub(crate) struct Planes {
    contacts: ArrayVec<Contact, 16>,
    /// The least upward part of a normal that can be stood on.
    walkable: f32,
}

impl Planes {
    pub(crate) fn gather(
        level: &dyn Collision,
        capsule: &Capsule,
        reach: f32,
        walkable: f32,
    ) -> Self {
        let mut contacts = ArrayVec::<Contact, 16>::new();
        level.contacts(capsule, reach + SKIN, &mut |contact| {
            let at = contacts.partition_point(|other| other.distance <= contact.distance);
            if at < contacts.capacity() {
                contacts.truncate(contacts.capacity() - 1);
                contacts.insert(at, contact);
            }
        });
        // A piece whose nearest point is behind or level with a nearer plane is a seam in the same surface.
        let mut planes = Self { contacts: ArrayVec::new(), walkable };
        for contact in contacts {
            let hidden = |near: &Contact| {
                let (depth, own_depth) =
                    (near.distance + capsule.radius, contact.distance + capsule.radius);
                near.distance > -SLOP && near.normal.dot(contact.normal) * own_depth >= depth - SLOP
            };
            if !planes.contacts.iter().any(hidden) {
                planes.contacts.push(contact);
            }
        }
        planes
    }

    /// The move nearest to `wanted` that crosses no plane. `velocity` loses what it spent against them.
    pub(crate) fn slide(&self, wanted: Vec3, velocity: &mut Vec3, grounded: bool) -> Vec3 {
        let mut delta = wanted;
        let mut pushes = [0.0; 16];
        for _ in 0..32 {
            let mut settled = true;
            for (contact, total) in self.contacts.iter().zip(&mut pushes) {
                let way = self.way_out(contact, grounded);
                let needed =
                    (SKIN - contact.distance - delta.dot(contact.normal)) / way.dot(contact.normal);
                // A push that another plane has made needless is taken back.
                let push = if needed < -*total { -*total } else { needed };
                if push.abs() > SLOP {
                    (delta, *total, settled) = (delta + way * push, *total + push, false);
                }
            }
            if settled {
                break;
            }
        }
        for (contact, _) in self.contacts.iter().zip(pushes).filter(|(_, push)| *push > 0.0) {
            let way = self.way_out(contact, grounded);
            let into = velocity.dot(way);
            if into < 0.0 {
                *velocity -= way * into;
            }
        }
        delta
    }

    /// Ground pushes straight up, so nothing slides down it. To a pawn on the ground, what is not ground is an upright wall.
    fn way_out(&self, contact: &Contact, grounded: bool) -> Vec3 {
        let level = contact.normal.with_y(0.0);
        match contact.normal.y {
            up if up >= self.walkable => Vec3::Y,
            _ if grounded && level.length() > 0.1 => level.normalize(),
            _ => contact.normal,
        }
    }

    /// How far the capsule can drop before it stands on ground, if ground is what it would meet.
    pub(crate) fn drop_to_ground(&self) -> Option<f32> {
        let below = self.contacts.iter().filter(|contact| contact.normal.y > 0.01);
        let drop = |contact: &Contact| (contact.distance - SKIN) / contact.normal.y;
        let (ground, steep) = (
            below.clone().filter(|c| c.normal.y >= self.walkable),
            below.filter(|c| c.normal.y < self.walkable),
        );
        let nearest = ground.map(drop).min_by(f32::total_cmp);
        let clear =
            |drop: &f32| steep.clone().all(|slope| slope.distance - drop * slope.normal.y > -SLOP);
        nearest.filter(clear).or_else(|| self.is_wedged().then_some(0.0))
    }

    /// Whether anything reaches into the capsule.
    pub(crate) fn overlaps(&self) -> bool {
        self.gap() < -SLOP
    }

    /// The distance to the nearest contact.
    pub(crate) fn gap(&self) -> f32 {
        self.contacts.first().map_or(f32::MAX, |contact| contact.distance)
    }

    /// Whether steep faces that it touches hold it up between them, as in a V.
    fn is_wedged(&self) -> bool {
        let touching = self.contacts.iter().filter(|contact| contact.distance < 2.0 * SKIN);
        let mut sinking = Vec3::NEG_Y;
        for contact in touching.clone().cycle().take(touching.count() * 64) {
            sinking -= contact.normal * math::at_most(sinking.dot(contact.normal), 0.0);
        }
        // It would still slide if it could go down as steeply as the steepest ground.
        -sinking.y <= sinking.length() * (1.0 - self.walkable * self.walkable).sqrt() + 1e-3
    }
}
