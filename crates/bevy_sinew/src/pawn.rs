//! Pawns as entities: each side follows what the other spawns and despawns.

use crate::Items;
use std::borrow::Cow;

use bevy::prelude::*;
use sinew::core::{Names, math};
use sinew::prelude::{ControllerId, HostCommand, Spawn};

use crate::names::lookup;
use crate::simulated::{OwnMovement, Simulated};
use crate::transform_history::TransformHistory;
use crate::{Attributes, Body, Look, Player, Sinew, Tags, ToSinew};

/// Makes an entity a character. It starts where its `Transform` is, which is its feet and should have no parent.
///
/// This says only how it starts. From then on the plugin writes the `Transform`, and
/// [`PawnCommands`](crate::PawnCommands) change the pawn. Despawning the entity removes the pawn. If the pawn changes its
/// type or its team, the plugin inserts this component again.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Transform, Look, Body, Attributes, Tags, Items, TransformHistory)]
pub struct Pawn {
    pawn_type: Cow<'static, str>,
    team: u8,
    cell: Option<Cow<'static, str>>,
}

impl Pawn {
    /// A pawn of team 0, as `[pawns.PAWN_TYPE]` defines it.
    pub fn new(pawn_type: impl Into<Cow<'static, str>>) -> Self {
        Self { pawn_type: pawn_type.into(), team: 0, cell: None }
    }

    /// Puts the pawn in a team.
    pub fn in_team(self, team: u8) -> Self {
        Self { team, ..self }
    }

    /// Starts the pawn in another cell than its type's.
    pub fn in_cell(self, cell: impl Into<Cow<'static, str>>) -> Self {
        Self { cell: Some(cell.into()), ..self }
    }

    /// The pawn's team.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// The name of the pawn's type.
    pub fn pawn_type(&self) -> &str {
        &self.pawn_type
    }

    fn to_spawn(&self, names: &Names, transform: &Transform) -> Result<Spawn, String> {
        let mut spawn =
            Spawn::new(lookup(names, &self.pawn_type)?, transform.translation.to_sinew())
                .in_team(self.team);
        spawn.cell = self.cell.as_deref().map(|cell| lookup(names, cell)).transpose()?;
        spawn.yaw = yaw_of(transform);

        if !math::in_world(spawn.at) {
            return Err("it is not within 16 km of the origin".into());
        }
        Ok(spawn)
    }
}

pub(crate) fn yaw_of(transform: &Transform) -> f32 {
    math::yaw_of((transform.rotation * Vec3::NEG_Z).to_sinew())
}

/// Queues an entity that has been given a [`Pawn`] to be spawned in the simulation.
pub(crate) fn on_add(
    added: On<Add, Pawn>,
    adopted: Query<(), With<Simulated>>,
    mut sinew: ResMut<Sinew>,
) {
    if !adopted.contains(added.entity) {
        sinew.pending_spawns.push(added.entity);
    }
}

/// Queues the pawn of an entity that has lost its [`Pawn`] to be despawned.
pub(crate) fn on_remove(
    removed: On<Remove, Pawn>,
    ids: Query<&Simulated>,
    mut sinew: ResMut<Sinew>,
    mut commands: Commands,
) {
    sinew.pending_spawns.retain(|entity| *entity != removed.entity);

    if let Ok(id) = ids.get(removed.entity)
        && sinew.entity(id.0) == Some(removed.entity)
    {
        sinew.entities.remove(&id.0);
        sinew.pending_despawns.push(id.0);
        commands.entity(removed.entity).try_remove::<Simulated>();
    }
}

/// Gives the simulation the queued despawns and spawns.
pub(crate) fn spawn(
    pawns: Query<(&Pawn, &Transform, Option<&Player>, Has<OwnMovement>)>,
    mut sinew: ResMut<Sinew>,
    mut commands: Commands,
) {
    let sinew = &mut *sinew;
    for pawn in sinew.pending_despawns.drain(..) {
        sinew.simulation.host(HostCommand::Despawn { pawn });
    }

    for entity in std::mem::take(&mut sinew.pending_spawns) {
        let Ok((pawn, transform, player, own_movement)) = pawns.get(entity) else { continue };
        match pawn.to_spawn(sinew.names(), transform) {
            Ok(mut spawn) => {
                spawn.controller = player.map(|player| ControllerId(player.0));
                let id = sinew.simulation.spawn(spawn);
                if own_movement {
                    sinew.simulation.host(HostCommand::SetMovement { pawn: id, custom: Some(0) });
                }

                sinew.entities.insert(id, entity);
                commands.entity(entity).insert(Simulated(id));
            }
            Err(why) => error!("{entity} cannot be a pawn: {why}"),
        }
    }
}

/// Makes each pawn's controller the `Player` on its entity.
pub(crate) fn possess(
    given: Query<(&Simulated, &Player), Changed<Player>>,
    mut taken: RemovedComponents<Player>,
    unplayed: Query<&Simulated, Without<Player>>,
    mut sinew: ResMut<Sinew>,
) {
    let taken = taken.read().filter_map(|entity| Some((unplayed.get(entity).ok()?, None)));
    let given = given.iter().map(|(id, player)| (id, Some(ControllerId(player.0))));

    for (&Simulated(pawn), player) in taken.chain(given) {
        if sinew.pawn(pawn).is_some_and(|pawn| pawn.controller() != player) {
            sinew.simulation.host(HostCommand::Possess { pawn, controller: player });
        }
    }
}

/// Tells the simulation where the game has moved each pawn that has [`OwnMovement`].
pub(crate) fn place(
    moved: Query<(&Simulated, &Transform), With<OwnMovement>>,
    mut sinew: ResMut<Sinew>,
) {
    for (&Simulated(pawn), transform) in &moved {
        let at = transform.translation.to_sinew();
        if sinew.pawn(pawn).is_some_and(|pawn| pawn.position() != at) {
            sinew.simulation.host(HostCommand::Place { pawn, at });
        }
    }
}

/// Gives an entity to each pawn that came from a host command, a rewind, a replay or a server.
pub(crate) fn adopt(
    mut sinew: ResMut<Sinew>,
    players: Res<crate::Players>,
    mut commands: Commands,
) {
    let Sinew { simulation, entities, pending_despawns, role, .. } = &mut *sinew;
    let unknown =
        simulation.world().pawns().iter().filter(|pawn| !pending_despawns.contains(&pawn.id()));
    for pawn in unknown {
        entities.entry(pawn.id()).or_insert_with(|| {
            let pawn_type = simulation.content().names().of(pawn.pawn_type()).to_owned();
            let parts = (Pawn::new(pawn_type).in_team(pawn.team()), Simulated(pawn.id()));
            let player = match role.client_state() {
                Some(client_state) => client_state.player_of(pawn.id()).map(|player| player.number),
                None => pawn
                    .controller()
                    .map(|controller| controller.0)
                    .filter(|number| players.get(*number).is_some()),
            };

            // The components go in one bundle, so that an observer of `Add<Pawn>` sees whose the pawn is.
            match player {
                Some(number) => commands.spawn((parts, Player(number))).id(),
                None => commands.spawn(parts).id(),
            }
        });
    }
}

/// Inserts the [`Pawn`] of each pawn whose type or team has changed again.
pub(crate) fn follow_changes(
    shown: Query<(Entity, &Simulated, &Pawn)>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    for (entity, id, shown) in &shown {
        let Some(pawn) = sinew.pawn(id.0) else { continue };
        let pawn_type = sinew.names().of(pawn.pawn_type());

        if pawn.team() != shown.team || !pawn_type.eq_ignore_ascii_case(&shown.pawn_type) {
            commands
                .entity(entity)
                .try_insert(Pawn::new(pawn_type.to_owned()).in_team(pawn.team()));
        }
    }
}

/// On a client, moves each `Player` to the pawn that the server has given them.
pub(crate) fn follow_server(
    pawns: Query<(Entity, &Simulated, Option<&Player>)>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    let Some(client_state) = sinew.role.client_state() else { return };

    for (entity, id, shown) in &pawns {
        match client_state.player_of(id.0).map(|player| Player(player.number)) {
            player if player.as_ref() == shown => {}
            Some(player) => _ = commands.entity(entity).insert(player),
            None => _ = commands.entity(entity).remove::<Player>(),
        }
    }
}

/// Despawns the entities of a world that has been replaced by an empty one.
pub(crate) fn despawn_stale_entities(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    for entity in sinew.stale_entities.drain(..) {
        commands.entity(entity).try_despawn();
    }
}

/// Despawns the entities of pawns that have left the world. It runs after their last events.
pub(crate) fn retire(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let Sinew { simulation, entities, jumped, .. } = &mut *sinew;
    for (_, entity) in entities.extract_if(.., |id, _| simulation.world().pawn(*id).is_none()) {
        commands.entity(entity).try_despawn();
    }
    *jumped = false;
}
