//! What a pawn's body carries where it can be seen.

use sinew_anim::{GripId, SocketId, Transform};
use sinew_combat::WeaponId;
use sinew_sim::{ItemId, Simulation};

use crate::Animator;
use crate::held_weapon::grip_of;

/// A thing that is shown on a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attached {
    /// A weapon that the pawn carries, or is swinging.
    Weapon(WeaponId),
    /// An item that the pawn has equipped.
    Item(ItemId),
}

/// A thing on a body, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attachment {
    /// The thing.
    pub what: Attached,
    /// The socket that it is in, or `None` for the weapon in the hand.
    pub socket: Option<SocketId>,
    /// Where it is in the world. A weapon points along −Z.
    pub place: Transform,
}

impl Animator {
    /// Where a socket is in the world. There is none if the library or the skeleton lacks it.
    pub fn socket(&self, name: &str) -> Option<Transform> {
        self.socket_place(self.clips.library.names().find(name)?)
    }

    fn socket_place(&self, id: SocketId) -> Option<Transform> {
        Some(self.root() * self.clips.sockets[id]?.place(self.skeleton(), self.pose()))
    }

    /// Where the muzzle or the tip of the weapon in the hand is, in the world. It points along −Z.
    pub fn muzzle(&self) -> Option<Transform> {
        let (_, grip, place) = self.in_hand?;
        let muzzle = self.clips.library.grips()[grip].muzzle * self.size();
        Some(self.root() * place * Transform::facing(muzzle, 0.0))
    }

    /// The body's size as a multiple of the standard one, which is what its weapons and items should be scaled by.
    pub fn size(&self) -> f32 {
        self.skeleton().rig().map_or(1.0, |rig| rig.size())
    }

    /// Replaces `all` with the weapon in the hand, the items that have sockets, and the weapons that are stowed.
    ///
    /// Another player's copy of a pawn tells only of the weapon in its hand.
    pub fn attachments(&self, simulation: &Simulation, all: &mut Vec<Attachment>) {
        all.clear();
        let content = simulation.content();
        let library = &self.clips.library;
        let Some(pawn) = simulation.world().pawn(self.director.pawn()) else { return };
        let is_visible = |grip: &GripId| library.grips()[*grip].visible;

        if let Some((weapon, _, place)) = self.in_hand.filter(|(_, grip, _)| is_visible(grip)) {
            let place = self.root() * place;
            all.push(Attachment { what: Attached::Weapon(weapon), socket: None, place });
        }

        let mut put = |what: Attached, sockets: &mut dyn Iterator<Item = SocketId>| {
            let is_free = |id: &SocketId| all.iter().all(|other| other.socket != Some(*id));
            let found = sockets.filter(is_free).find_map(|id| Some((id, self.socket_place(id)?)));
            all.extend(found.map(|(id, place)| Attachment { what, socket: Some(id), place }));
        };

        for stack in pawn.inventory().stacks() {
            let is_weapon = content.items()[stack.item].weapon.is_some();
            let Some(slot) = stack.slot.filter(|_| !is_weapon) else { continue };
            let sockets = library.sockets().iter().filter(|(_, def)| def.slots.contains(&slot));
            put(Attached::Item(stack.item), &mut sockets.map(|(id, _)| id));
        }

        for weapon in pawn.loadout().carried().iter().map(|carried| carried.weapon) {
            let is_stowed = self.in_hand.is_none_or(|(held, ..)| held != weapon)
                && content.weapons()[weapon].suits(pawn.actor().cell());

            if is_stowed
                && let Some(grip) = grip_of(&self.director, content, weapon).filter(is_visible)
            {
                put(Attached::Weapon(weapon), &mut library.grips()[grip].stow.iter().copied());
            }
        }
    }
}
