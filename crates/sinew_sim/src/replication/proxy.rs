//! What a client is told of other players' pawns. All that is not named here is a secret.

use sinew_core::{Id, PawnId, Tick, Vec3};

use crate::Audience;
use crate::content::Content;
use crate::content::pawn::PawnDefId;
use crate::pawn::Pawn;
use crate::replication::bytes::{append_bytes, read_checked};
use crate::world::spawn::Spawn;

/// Writes pawns as other players get them: new pawns, with only what can be seen copied in.
/// Place, speed and aim are left out, since they change on most ticks and are quantised.
pub struct ProxyState(Pawn);

impl ProxyState {
    /// A writer, which is reused for every pawn.
    pub fn new(content: &Content) -> Self {
        let blank = Spawn::new(PawnDefId::from_index(0), Vec3::ZERO);
        Self(Pawn::new(content, PawnId(0), &blank, Tick(0)))
    }

    /// The bytes of a pawn with nothing, which differ little from those of any.
    pub fn blank(content: &Content) -> Vec<u8> {
        let mut bytes = Vec::new();
        append_bytes(&Self::new(content).0, &mut bytes);
        bytes
    }

    /// Replaces `bytes` with the public state of `pawn`.
    pub fn write(&mut self, content: &Content, pawn: &Pawn, bytes: &mut Vec<u8>) {
        let shown = &mut self.0;
        let net = content.net();
        shown.pawn_type = pawn.pawn_type;
        shown.team = pawn.team;
        shown.squad = pawn.squad;
        shown.controller = pawn.controller;
        shown.mode = pawn.mode;
        shown.player = pawn.player;
        shown.states.clone_from(&pawn.states);
        shown.states.retain(|kind| content.extensions.audience(kind) == Some(Audience::Everyone));
        pawn.features(content).show_mover(&pawn.mover, &mut shown.mover);

        pawn.actor.show(
            &mut shown.actor,
            |id| net.is_public(id),
            |tag| net.is_public_tag(tag),
            |id| net.animated.contains(&id),
        );

        pawn.loadout.show(&mut shown.loadout);
        bytes.clear();
        append_bytes(shown, bytes);
    }

    /// Reads what [`ProxyState::write`] wrote, and checks that it is a pawn of this content with this id.
    pub(super) fn read(content: &Content, id: PawnId, bytes: &[u8]) -> Result<Pawn, String> {
        let pawn: Pawn = read_checked(content, bytes)?;
        if pawn.id() != id || !pawn.fits(content) {
            return Err("this is no pawn".into());
        }
        Ok(pawn)
    }
}
