//! The contacts of a capsule, without the seams.

use arrayvec::ArrayVec;
use sinew_core::Vec3;
use sinew_core::collision::{Body, Contact};

use super::{SKIN, Solver};

pub(crate) const MAX_CONTACTS: usize = 12;

/// A capsule's contacts, nearest first. Each `distance` is less the skin, so a contact at rest has 0.
pub(crate) type Contacts = ArrayVec<Contact, MAX_CONTACTS>;

/// Whether a contact is on an edge or a corner.
pub(super) fn is_edge(contact: &Contact) -> bool {
    contact.normal.dot(contact.face) < 0.9999
}

impl Solver<'_> {
    /// Fills `touching` with the contacts within `reach` of a capsule at `feet`.
    pub(super) fn gather(&self, feet: Vec3, reach: f32, touching: &mut Contacts) {
        touching.clear();
        self.level.contacts(&self.capsule_at(feet), reach + SKIN, &mut |contact| {
            if let Some(contact) = self.adjust(contact) {
                self.keep(contact, touching);
            }
        });
    }

    /// Applies the skin, the allowed overlap and the plane lock to a contact, or drops it.
    #[inline]
    pub(super) fn adjust(&self, mut contact: Contact) -> Option<Contact> {
        contact.distance += self.allowed_overlap.slack(contact.body) - SKIN;
        if let Some(axis) = self.lock {
            let in_plane = contact.normal - axis * contact.normal.dot(axis);
            let length = Some(in_plane.length()).filter(|length| *length > 0.1)?;
            let face = if is_edge(&contact) { contact.face } else { in_plane / length };
            contact.normal = in_plane / length;
            contact.face = face;
            contact.distance /= length;
        }

        (contact.distance.is_finite() && contact.normal.is_finite()).then_some(contact)
    }

    /// Inserts a contact in order, unless it is a seam, and drops those that it shows to be seams.
    #[inline]
    fn keep(&self, contact: Contact, touching: &mut Contacts) {
        if touching.is_empty() {
            return touching.push(contact);
        }

        // Of two that are as near, the one more square to its face comes first.
        let rank = |contact: &Contact| contact.distance - 1e-5 * contact.normal.dot(contact.face);
        let at = touching.partition_point(|other| rank(other) <= rank(&contact));
        if at == MAX_CONTACTS || touching[..at].iter().any(|near| self.hides(near, &contact)) {
            return;
        }

        let mut index = 0;
        touching.retain(|other| {
            let is_kept = index < at || !self.hides(&contact, other);
            index += 1;
            is_kept
        });
        touching.truncate(MAX_CONTACTS - 1);
        touching.insert(at, contact);
    }

    /// A piece whose nearest point is level with a nearer plane, or behind it, is a seam in the same surface.
    fn hides(&self, near: &Contact, far: &Contact) -> bool {
        (near.distance <= self.slop || !is_edge(near))
            && !matches!(near.body, Body::Pawn(_))
            && near.normal.dot(far.normal) > 0.0
            && (far.point - near.point).dot(near.normal) <= self.slop
    }
}
