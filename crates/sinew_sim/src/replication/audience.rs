//! How much one client is told of each holder that is not a pawn.

use sinew_core::{PawnId, Vec3};

use crate::world::holder::{BodilessHolder, find_holder};
use crate::{
    Audience, Content, ControllerId, Holder, HolderId, Object, ObjectKind, Pawn, Simulation, World,
};

/// One client, as the rules of who sees what know it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    /// The client's pawn.
    pub pawn: Option<PawnId>,
    /// The id of the client's player. A spectator has none.
    pub player: Option<HolderId>,
    /// The client's team.
    pub team: Option<u8>,
    /// Where the client looks from. With none, no object is too far away.
    pub at: Option<Vec3>,
}

impl Viewer {
    /// The client that has this controller, at no place.
    pub fn of(world: &World, controller: Option<ControllerId>) -> Self {
        let pawn = controller.and_then(|controller| world.pawn_of(controller));
        Self::with_pawn(world, controller, pawn)
    }

    /// As [`Viewer::of`], for a caller that has found the controller's pawn already.
    pub fn with_pawn(world: &World, controller: Option<ControllerId>, pawn: Option<&Pawn>) -> Self {
        let player = controller.map(|controller| Holder::Player(controller).id());
        let team = pawn.map(Pawn::team).or_else(|| find_holder(&world.holders, player?)?.team);
        Self { pawn: pawn.map(Pawn::id), player, team, at: None }
    }

    /// Whether the client is in the audience of a holder with this team and player.
    pub(super) fn is_in(
        &self,
        audience: Audience,
        team: Option<u8>,
        player: Option<HolderId>,
    ) -> bool {
        let owns = player.is_some() && player == self.player;
        match audience {
            Audience::Everyone => true,
            Audience::Team => owns || (team.is_some() && team == self.team),
            Audience::Owner => owns,
            Audience::Members => {
                owns || (player.is_none() && (team.is_none() || team == self.team))
            }
            Audience::Server => false,
        }
    }
}

/// How much of a holder a client gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing.
    None,
    /// Its public attributes and tags, and the states that are for this client.
    Public,
    /// All but the server's secrets. The client predicts its abilities.
    Whole,
}

/// What decides who is told of a holder.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    audience: Audience,
    pub(super) team: Option<u8>,
    pub(super) player: Option<HolderId>,
    /// Whether every client in the audience gets the holder whole.
    predicted: bool,
    /// A box around an object that only near clients are told of.
    bounds: Option<[Vec3; 2]>,
}

impl Exposure {
    /// The exposure of a holder that is no pawn, and is in the world or has left it on the latest tick.
    pub fn of(simulation: &Simulation, id: HolderId) -> Option<Self> {
        let world = simulation.world();
        let despawned = || {
            simulation
                .out
                .despawned
                .iter()
                .find(|(gone, _)| *gone == id)
                .map(|&(_, exposure)| exposure)
        };

        match Holder::of(id) {
            Holder::Pawn(_) => None,
            Holder::Object(_) => {
                let present = world
                    .object(id)
                    .map(|object| Self::of_object(simulation.content(), world, object));
                present.or_else(despawned)
            }
            _ => find_holder(&world.holders, id).map(Self::of_holder),
        }
    }

    pub(super) fn of_holder(holder: &BodilessHolder) -> Self {
        Self {
            audience: Audience::Everyone,
            team: holder.team,
            player: holder.player(),
            predicted: false,
            bounds: None,
        }
    }

    /// A projectile is for its owner alone, since others are sent its launch. An object that has a tag of `hidden_when`,
    /// or is carried by a pawn that has one, is for its team at most.
    pub(crate) fn of_object(content: &Content, world: &World, object: &Object) -> Self {
        let def = object.def(content);
        let mut audience = def.map_or(Audience::Owner, |def| def.audience);

        let carrier = object.attachment.and_then(|attachment| world.pawn(attachment.pawn));
        let net = content.net();
        let has_hiding_tag = net
            .hidden_when
            .iter()
            .any(|&hiding| object.tags(content).any(|tag| tag.matches(hiding)));
        let is_hidden = has_hiding_tag || carrier.is_some_and(|pawn| net.hides(pawn));
        if is_hidden && audience == Audience::Everyone {
            audience = Audience::Team;
        }

        let is_typed = matches!(object.kind, ObjectKind::Typed(_));
        let object_type = content.object_type(object.kind).filter(|_| is_typed);
        Self {
            audience,
            team: object.team.or(carrier.map(Pawn::team)),
            player: object.player,
            predicted: def.is_some_and(|def| def.predicted),
            bounds: object_type.map(|object_type| object_type.bounds(object.pose(content))),
        }
    }

    /// How much a client gets that is told of objects within `range` metres. It gets its own at any distance.
    pub fn access(&self, viewer: &Viewer, range: f32) -> Access {
        if !viewer.is_in(self.audience, self.team, self.player) {
            return Access::None;
        }
        if viewer.is_in(Audience::Owner, self.team, self.player) {
            return Access::Whole;
        }

        let distance = self
            .bounds
            .zip(viewer.at)
            .map(|([least, most], at)| at.max(least).min(most).distance(at));
        match distance {
            Some(distance) if distance > range => Access::None,
            _ if self.predicted => Access::Whole,
            _ => Access::Public,
        }
    }
}
