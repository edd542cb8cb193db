//! All that one pawn's step may read besides itself.

use serde::{Deserialize, Serialize};
use sinew_core::collision::Capsule;
use sinew_core::{Key, List, PawnId, TagCounts, Tick, Vec3};

use crate::level::Scene;
use crate::{Content, Flags, LevelId, Pawn, PropId, World};

/// What others can know of a pawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PawnView {
    pub(crate) id: PawnId,
    pub(crate) team: u8,
    feet: Vec3,
    radius: f32,
    height: f32,
    pub(crate) tags: TagCounts,
}

impl PawnView {
    fn look_at(&mut self, content: &Content, pawn: &Pawn) {
        let Capsule { feet, radius, height } =
            pawn.mover.capsule(&content.pawns[pawn.pawn_type].movement);
        (self.id, self.team, self.feet, self.radius, self.height) =
            (pawn.id(), pawn.team, feet, radius, height);
        self.tags.clone_from(pawn.actor.tags());
    }

    pub(crate) fn capsule(&self) -> Capsule {
        Capsule { feet: self.feet, radius: self.radius, height: self.height }
    }
}

/// The level, the props, the flags and every pawn, as they were when a tick began.
///
/// A server fills this from its world, and a client from snapshots. A pawn's step reads nothing else,
/// which is why a client can predict it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub(crate) tick: Tick,
    pub(crate) seed: Key,
    level: Option<LevelId>,
    props: List<(PropId, bool)>,
    pub(crate) flags: Flags,
    pub(crate) pawns: Vec<PawnView>,
}

impl Surroundings {
    /// Becomes the view of `world`, reusing its memory.
    pub fn look_at(&mut self, content: &Content, world: &World) {
        (self.tick, self.seed, self.level) = (world.tick, world.seed, world.level);
        self.props.clone_from(&world.props);
        self.flags.clone_from(&world.flags);
        self.pawns.resize_with(world.pawns.len(), PawnView::default);
        self.pawns
            .iter_mut()
            .zip(&world.pawns)
            .for_each(|(view, pawn)| view.look_at(content, pawn));
    }

    pub(crate) fn scene<'a>(&'a self, content: &'a Content) -> Scene<'a> {
        Scene {
            fixed: self.level.and_then(|level| content.geometry.get(level)),
            solids: &content.solids,
            props: &self.props,
        }
    }
}
