//! Each pawn type's mesh of the world as it is now.
//!
//! A mesh is a function of the content and the view, so it is no part of the state. It is baked on first need and kept
//! with the content, which lets a rollback, a client and another thread find the same one.

mod agent;
pub(crate) mod cache;
pub(crate) mod obstacle;
mod pieces;

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_core::CellId;
use sinew_core::{Time, Vec3};
use sinew_nav::{BakeError, BakedTiles, NavMesh};

use self::cache::MeshKey;
use crate::world::holder::object_of_body;
use crate::{Content, Pawn, PawnDefId, WorldView};

/// Navigation.
impl WorldView {
    /// The mesh that a pawn finds its paths on. It is baked if no world of this content has needed it lately.
    ///
    /// There is none on the bare plane, in a level that is too large, or for a pawn with a plane lock or with gravity that
    /// does not point along −Y. A bot then walks straight.
    pub fn nav_mesh(&self, content: &Content, pawn: &Pawn) -> Option<Arc<NavMesh>> {
        if pawn.mover.up() != Vec3::Y {
            return None;
        }

        let key = MeshKey::new(self, pawn.pawn_type, pawn.actor.cell(), pawn.team);
        content.meshes.get(content, self, key).ok()?.near(pawn.position())
    }

    /// The mesh of a pawn type in a cell and a team. There may be none, as for [`WorldView::nav_mesh`].
    ///
    /// # Errors
    /// If the level is too large.
    pub fn nav_mesh_of(
        &self,
        content: &Content,
        pawn_type: PawnDefId,
        cell: Option<CellId>,
        team: u8,
    ) -> Result<Option<Arc<NavMesh>>, BakeError> {
        Ok(content.meshes.get(content, self, MeshKey::new(self, pawn_type, cell, team))?.mesh)
    }

    /// Bakes the meshes of some pawn types afresh, each in the cell that it starts in, and returns their tiles to save. See
    /// [`Content::with_baked_tiles`].
    ///
    /// # Errors
    /// If the level is too large.
    pub fn bake_tiles(
        &self,
        content: &Content,
        pawn_types: impl Iterator<Item = PawnDefId>,
    ) -> Result<BakedTiles, BakeError> {
        let agents = pawn_types
            .map(|pawn_type| agent::of(content, pawn_type, content.pawns[pawn_type].cell));
        let distinct: BTreeMap<_, _> = agents.map(|agent| (agent.hash().0, agent)).collect();

        let mut tiles = BakedTiles::default();
        for agent in distinct.into_values() {
            let mut baker = agent::baker(content, agent);
            pieces::bake(content, self, None, &mut baker)?;
            tiles.merge(baker.baked_tiles());
        }
        Ok(tiles)
    }

    /// How far a lift will be from where its shapes are defined, some time after this tick's start. It answers
    /// [`Surroundings::lift_shift`](sinew_nav::Surroundings::lift_shift).
    pub fn lift_shift(&self, content: &Content, lift: u32, after: Time) -> Option<Vec3> {
        let object =
            self.object(object_of_body(lift)).filter(|object| object.on && object.running)?;
        Some(object.pose_at(content, object.clock + after).shift)
    }
}
