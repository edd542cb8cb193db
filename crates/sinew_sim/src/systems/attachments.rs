//! Objects that pawns carry.

use sinew_core::Vec3;

use crate::{HostCommand, Role, System, SystemContext};

/// Moves each attached object with its pawn, and lets it go when that dies or leaves the world.
pub(super) struct Attachments;

impl System for Attachments {
    fn run(&self, tick: &mut SystemContext<'_>) {
        for object in tick.world.active_objects() {
            let Some(attachment) = object.attachment() else { continue };

            match tick.world.pawn(attachment.pawn) {
                Some(pawn) if !pawn.actor().is_dead() => {
                    let yaw = pawn.aim().yaw();
                    tick.commands.move_object(
                        object.id(),
                        attachment.place(pawn.position(), yaw),
                        Some(yaw),
                        None,
                    );
                }
                // A client's view has put the object where it shows the other player.
                None if tick.role != Role::Authority => {}
                _ => tick.commands.host(HostCommand::Attach {
                    object: object.id(),
                    pawn: None,
                    offset: Vec3::ZERO,
                }),
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}
