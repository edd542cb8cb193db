//! The other pawns that a client's own can bump into, by the [rule for blocking](super::blocking).

use sinew_core::{PawnId, Vec3};
use sinew_movement::CrowdMember;

use super::blocking;
use crate::replication::predicted_world::PredictedWorld;
use crate::{Content, Pawn, WorldView};

/// A pawn touched the client's own on the server if the gap between them was less than this many metres.
const TOUCHING_GAP: f32 = 0.03;
/// Two who move stop each other from further off. That is taken to have happened only if the client was displaced.
const MOVING_GAP: f32 = 0.2;
/// A guess that overlaps the client's pawn by more than this many metres has been passed.
const PASSED_DEPTH: f32 = 0.3;

/// A pawn where it is, with no velocity.
fn as_member(content: &Content, pawn: &Pawn) -> CrowdMember {
    let def = pawn.movement(content);
    let mut member = CrowdMember::new(pawn.id(), pawn.capsule(content), Vec3::ZERO);
    member.blocks = def.is_solid();
    member.soft_push = def.soft_push;
    member
}

fn placed(mut member: CrowdMember, feet: Vec3) -> CrowdMember {
    member.capsule.feet = feet;
    member
}

/// The pawns that a client shows standing still on one frame. The server blocks its pawn by the same ones.
#[derive(Default)]
pub struct StandingPawns(Vec<CrowdMember>);

impl StandingPawns {
    /// Takes those of the `shown` pawns for which `standing_at` gives a place.
    pub fn update(
        &mut self,
        content: &Content,
        shown: &[Pawn],
        predicted: &PredictedWorld,
        standing_at: impl Fn(PawnId) -> Option<Vec3>,
    ) {
        self.0.clear();
        let Some(own) = predicted.pawn().map(|pawn| as_member(content, pawn)) else { return };

        for pawn in shown.iter().filter(|pawn| pawn.id() != own.id && !pawn.actor.is_dead()) {
            // A pawn that its platform has carried off since is shown elsewhere than it stood.
            let feet = standing_at(pawn.id())
                .filter(|feet| feet.distance(pawn.position()) < blocking::LEAST_CARRY);
            let standing = feet.map(|feet| placed(as_member(content, pawn), feet));
            self.0.extend(standing.filter(|standing| {
                standing.blocks && own.blocks && blocking::is_outside(&own, standing)
            }));
        }
    }
}

/// The pawns that the latest snapshot has touching the client's own. They are guessed to keep their velocities.
#[derive(Default)]
pub struct TouchingPawns {
    /// The snapshot's frame.
    frame: u32,
    members: Vec<CrowdMember>,
}

impl TouchingPawns {
    /// Takes the `shown` pawns as they are in the snapshot of `frame`, for which `latest` gives their feet and velocity.
    pub fn update(
        &mut self,
        content: &Content,
        shown: &[Pawn],
        frame: u32,
        latest: impl Fn(PawnId) -> Option<[Vec3; 2]>,
    ) {
        self.frame = frame;
        self.members.clear();

        for pawn in shown.iter().filter(|pawn| !pawn.actor.is_dead()) {
            if let Some([feet, velocity]) = latest(pawn.id()) {
                let mut member = placed(as_member(content, pawn), feet);
                member.velocity = velocity;
                self.members.push(member);
            }
        }
    }

    /// Keeps those that touch the client's pawn, whose feet that snapshot has at `on_server`. `was_displaced` says
    /// whether the client had them elsewhere.
    pub fn keep_touching(
        &mut self,
        content: &Content,
        predicted: &PredictedWorld,
        on_server: Option<Vec3>,
        was_displaced: bool,
    ) {
        let own = predicted
            .pawn()
            .zip(on_server)
            .map(|(pawn, feet)| placed(as_member(content, pawn), feet));
        let gap = if was_displaced { MOVING_GAP } else { TOUCHING_GAP };
        self.members
            .retain(|other| own.is_some_and(|own| own.id != other.id && own.gap_to(other) < gap));
    }

    /// Gives `view` its obstacles for `frame`: those that stand, and these where they have probably got to.
    pub fn fill_crowd(
        &self,
        content: &Content,
        standing: &StandingPawns,
        predicted: &PredictedWorld,
        frame: u32,
        view: &mut WorldView,
    ) {
        let tick_seconds = content.tick_rate().tick_length().seconds();
        let seconds = frame.saturating_sub(self.frame) as f32 * tick_seconds;
        let is_standing = |other: &CrowdMember| {
            standing
                .0
                .iter()
                .any(|known| known.id == other.id && known.capsule.feet == other.capsule.feet)
        };

        let guesses = self.members.iter().filter(|other| !is_standing(other)).filter_map(|other| {
            let own = as_member(content, predicted.pawn()?);
            guess(&own, placed(*other, other.capsule.feet + other.velocity * seconds))
        });
        view.crowd.gather(standing.0.iter().copied().chain(guesses), tick_seconds);
    }
}

/// A touching pawn as an obstacle. One that moves is a guess, which must not push the client's pawn, so it gives way.
fn guess(own: &CrowdMember, other: CrowdMember) -> Option<CrowdMember> {
    let depth = -own.gap_to(&other);
    if depth <= 0.0 || other.velocity == Vec3::ZERO || !(own.blocks && other.blocks) {
        return Some(other);
    }

    let away = (other.capsule.feet - own.capsule.feet)
        .reject_from_normalized(own.capsule.up)
        .normalize_or_zero();
    (depth < PASSED_DEPTH).then(|| placed(other, other.capsule.feet + away * (depth + 0.005)))
}
