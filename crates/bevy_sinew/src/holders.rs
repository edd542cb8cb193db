//! The match, the teams and the players as entities.

use bevy::prelude::*;
use sinew::sim::{Holder, HolderId, MatchResult};

use crate::{Attributes, Sinew, Tags};

/// The match, in a pack that has a `[match]`. Its [`Tags`] hold its phase, and its [`Attributes`] its clocks.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Attributes, Tags)]
#[non_exhaustive]
pub struct Match {
    /// How the match ended, once it has. [`Sinew::entity`] gives the winner's entity.
    pub result: Option<MatchResult>,
}

/// One of the pack's `[teams]`.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Attributes, Tags)]
#[non_exhaustive]
pub struct Team {
    /// The team's number.
    pub number: u8,
}

/// One player of the match, at this machine or not, in a pack that has a `[player]`. It outlasts their pawns.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Attributes, Tags)]
#[non_exhaustive]
pub struct PlayerState {
    /// The number of the player's controller. On a client, it is the one that the server has given them.
    pub number: u32,
    /// The player's pawn, if they have one and this machine knows of it.
    pub pawn: Option<Entity>,
}

/// The holder whose attributes, tags and items an entity shows, if that is no pawn.
#[derive(Component, Clone, Copy)]
pub(crate) struct Shows(pub HolderId);

/// Gives an entity to the match and to each new team and player.
pub(crate) fn adopt(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let Sinew { simulation, holder_entities, .. } = &mut *sinew;

    for holder in simulation.world().holders() {
        holder_entities.entry(holder.id()).or_insert_with(|| {
            let parts = (Shows(holder.id()), Name::new(holder.to_string()));
            let entity = match holder {
                Holder::Team(number) => commands.spawn((parts, Team { number })),
                Holder::Player(controller) => {
                    commands.spawn((parts, PlayerState { number: controller.0, pawn: None }))
                }
                _ => commands.spawn((parts, Match::default())),
            };
            entity.id()
        });
    }
}

/// Copies the match's result and each player's pawn to their components.
pub(crate) fn update(
    mut matches: Query<&mut Match>,
    mut players: Query<(&Shows, &mut PlayerState)>,
    sinew: Res<Sinew>,
) {
    let world = sinew.simulation().world();

    for mut shown in &mut matches {
        shown.set_if_neq(Match { result: world.result() });
    }

    for (&Shows(player), mut shown) in &mut players {
        let pawn = world.pawns().iter().find(|pawn| pawn.player() == Some(player));
        let state = PlayerState { pawn: pawn.and_then(|pawn| sinew.entity(pawn.id())), ..*shown };
        shown.set_if_neq(state);
    }
}

/// Despawns the entities of the holders that have left the world. It runs after their last events.
pub(crate) fn retire(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let Sinew { simulation, holder_entities, .. } = &mut *sinew;

    for (_, entity) in
        holder_entities.extract_if(.., |id, _| simulation.world().actor(*id).is_none())
    {
        commands.entity(entity).try_despawn();
    }
}
