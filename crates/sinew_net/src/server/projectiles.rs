//! Which of other players' projectiles one client has been told of. Each is sent once, and the client then flies it.

use sinew_core::Vec3;
use sinew_sim::replication::{RemoteProjectile, Viewer};
use sinew_sim::{HolderId, World};

use crate::wire::Writer;

/// What decides whether a client is told of a projectile.
pub(super) struct PublicProjectile {
    id: HolderId,
    at: Vec3,
    /// The player who fired the projectile, and so has it in their own snapshot.
    player: Option<HolderId>,
}

impl PublicProjectile {
    /// The projectiles of a world, in order of id.
    pub(super) fn all_of(
        content: &sinew_sim::Content,
        world: &World,
    ) -> impl Iterator<Item = Self> {
        world.projectiles().map(|object| Self {
            id: object.id(),
            at: object.position(content),
            player: object.player(),
        })
    }
}

#[derive(Default)]
pub(super) struct ToldProjectiles {
    /// The projectiles that have been sent and still fly, in order of id.
    ids: Vec<HolderId>,
    scratch: Vec<u8>,
}

impl ToldProjectiles {
    /// Writes the projectiles within `range` metres that the client lacks, until `out` has `room` bytes. Returns their ids.
    pub(super) fn write(
        &mut self,
        world: &World,
        flying: &[PublicProjectile],
        (viewer, range): (&Viewer, f32),
        room: usize,
        out: &mut Writer,
    ) -> Vec<HolderId> {
        self.ids.retain(|id| flying.binary_search_by_key(id, |projectile| projectile.id).is_ok());

        let is_relevant = |projectile: &&PublicProjectile| {
            let is_own = projectile.player.is_some() && projectile.player == viewer.player;
            !is_own && viewer.at.is_none_or(|at| at.distance(projectile.at) <= range)
        };

        let mut written = Vec::new();
        for projectile in flying.iter().filter(is_relevant) {
            if out.len() >= room && !written.is_empty() {
                break;
            }
            let Err(index) = self.ids.binary_search(&projectile.id) else { continue };
            let Some(object) = world.object(projectile.id) else { continue };

            self.scratch.clear();
            RemoteProjectile::write(object, &mut self.scratch);
            out.flag(true);
            out.sparse(&self.scratch);

            self.ids.insert(index, projectile.id);
            written.push(projectile.id);
        }

        out.flag(false);
        written
    }

    /// Notes that a snapshot with these projectiles was lost, so that they are sent again.
    pub(super) fn lost(&mut self, ids: &[HolderId]) {
        self.ids.retain(|id| !ids.contains(id));
    }
}
