//! The ladder that a pawn is at, joined from the volumes that touch.

use sinew_core::collision::{Capsule, Collision};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Vec3, math};

/// The gap that a climber keeps from what it climbs, in metres.
pub(super) const GAP: f32 = 0.03;
/// Pieces that are side by side are one ladder with this many metres between them, or less.
const SIDE_GAP: f32 = 0.02;
/// Pieces that are one above another are one ladder with this many metres between them, or less.
const RUNG_GAP: f32 = 0.3;
/// How far above its head a pawn looks for more of a ladder, in metres.
const LOOK_UP: f32 = 1.0;
/// Pieces face the same way if the cosine of the angle between them is above this.
const SAME_FACING: f32 = 0.99;
/// The most times that a ladder looks for more pieces.
const MAX_JOINS: usize = 64;

/// A ladder, or the part of it that is near a pawn.
#[derive(Clone, Copy)]
pub(super) struct Ladder {
    volume: Volume,
    /// The unit vector of the volume's own frame that the ladder rises along: its X or its Y, either way.
    rise: Vec3,
}

impl Ladder {
    /// The ladder that a capsule can hold. Of several, it is the one that is most nearly along `heading`.
    pub(super) fn at(
        level: &dyn Collision,
        body: &Capsule,
        heading: impl Fn() -> Vec3,
    ) -> Option<Self> {
        let rank = |ladder: &Self| {
            let offset = ladder.volume.local(body.feet).abs() - ladder.volume.size / 2.0;
            let beside = math::at_least(offset.dot(ladder.across()), 0.0);
            (-ladder.inward().dot(heading()), beside, ladder.volume.at.to_array())
        };

        let mut best: Option<Self> = None;
        let around = Capsule { radius: body.radius + 2.0 * GAP, ..*body };
        level.volumes(&around, &mut |volume| {
            let piece = Self::new(volume, body.up).filter(|piece| piece.is_in_reach(body));
            if piece.is_some_and(|piece| best.is_none_or(|best| rank(&piece) < rank(&best))) {
                best = piece;
            }
        });

        let mut ladder = best?;
        for _ in 0..MAX_JOINS {
            if !ladder.join_neighbours(level, body) {
                break;
            }
        }
        Some(ladder)
    }

    /// A volume as a ladder, for a pawn with this `up`. One that lies flat for that pawn is none.
    fn new(volume: &Volume, up: Vec3) -> Option<Self> {
        if volume.is != VolumeKind::Ladder {
            return None;
        }

        let up = volume.rotation().conjugate() * up;
        let axis = up.abs().max_position();
        (axis != 2).then(|| Self { volume: *volume, rise: Vec3::AXES[axis] * up[axis].signum() })
    }

    /// The unit vector into the ladder.
    pub(super) fn inward(&self) -> Vec3 {
        self.volume.rotation() * Vec3::NEG_Z
    }

    /// The unit vector up the ladder.
    pub(super) fn up(&self) -> Vec3 {
        if self.rise.x == 0.0 { self.rise } else { self.volume.rotation() * self.rise }
    }

    /// The axis of the volume's own frame that runs along the rungs.
    fn across(&self) -> Vec3 {
        if self.rise.x == 0.0 { Vec3::X } else { Vec3::Y }
    }

    /// How far the top is above `feet`, in metres.
    pub(super) fn top_above(&self, feet: Vec3) -> f32 {
        let up = self.up();
        self.volume.at.dot(up) + self.volume.size.dot(self.rise.abs()) / 2.0 - feet.dot(up)
    }

    /// The move that puts a capsule in the middle of the ladder, just off it.
    pub(super) fn offset_to_middle(&self, body: &Capsule) -> Vec3 {
        let local = self.volume.local(body.feet);
        let sideways = self.across() * -local.dot(self.across());
        self.volume.rotation()
            * sideways.with_z(body.radius + GAP - self.volume.size.z / 2.0 - local.z)
    }

    fn is_in_reach(&self, body: &Capsule) -> bool {
        let local = self.volume.local(body.feet);
        let half = self.volume.size / 2.0;
        let half_length = half.dot(self.rise.abs());

        (local.abs() - half).dot(self.across()) <= body.radius / 2.0
            && (-half.z..=half.z + body.radius + 2.0 * GAP).contains(&local.z)
            && (-half_length - body.height * 0.75..half_length).contains(&local.dot(self.rise))
    }

    /// Grows to hold each piece that touches it, between a capsule's feet and a little above its head. Returns
    /// whether there was any.
    fn join_neighbours(&mut self, level: &dyn Collision, body: &Capsule) -> bool {
        let known = *self;
        let half = known.volume.size / 2.0;
        let gap = Vec3::splat(SIDE_GAP) + known.rise.abs() * (RUNG_GAP - SIDE_GAP);
        let mut least = -half;
        let mut most = half;

        level.volumes(&known.surroundings(body), &mut |volume| {
            let Some(piece) = Self::new(volume, body.up) else { return };
            let top = piece.top_above(body.feet);
            let bottom = top - volume.size.dot(piece.rise.abs());
            let centre = known.volume.local(volume.at);

            let is_near = top > 0.0 && bottom < body.height + LOOK_UP;
            let touches = (centre.abs() - volume.size / 2.0 - half).cmple(gap).all();
            if is_near && touches && piece.inward().dot(known.inward()) > SAME_FACING {
                least = least.min(centre - volume.size / 2.0);
                most = most.max(centre + volume.size / 2.0);
            }
        });

        let has_grown = (most - least - known.volume.size).max_element() > 1e-3;
        if has_grown {
            self.volume.at += known.volume.rotation() * least.midpoint(most);
            self.volume.size = most - least;
        }
        has_grown
    }

    /// A capsule around the ladder, from a pawn's feet to a little above its head.
    fn surroundings(&self, body: &Capsule) -> Capsule {
        let up = self.up();
        let section = self.volume.size * (self.across() + Vec3::Z);
        let radius = section.length() / 2.0 + 2.0 * SIDE_GAP;
        let feet = self.volume.at + up * ((body.feet - self.volume.at).dot(up) - radius);
        Capsule { feet, up, radius, height: body.height + LOOK_UP + 2.0 * radius }
    }
}
