//! Pawns as entities: each side follows what the other spawns and despawns.

use std::borrow::Cow;

use bevy::prelude::*;
use sinew::core::{Names, math};
use sinew::prelude::{ControllerId, HostCommand, PawnId, Spawn};

use crate::interpolation::Trail;
use crate::simulation::lookup;
use crate::{Attributes, Body, Look, Player, Sinew, Tags, ToSinew};

/// Makes an entity a character. It starts where its `Transform` is, which is its feet and should have no parent.
///
/// This says only how it starts. From then on the plugin writes the `Transform`, and
/// [`PawnCommands`](crate::PawnCommands) change the pawn. Despawning the entity removes the pawn.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Transform, Look, Body, Attributes, Tags, Trail)]
pub struct Pawn {
    sort: Cow<'static, str>,
    team: u8,
    cell: Option<Cow<'static, str>>,
}

impl Pawn {
    /// A pawn of team 0, as `[pawns.SORT]` defines it.
    pub fn new(sort: impl Into<Cow<'static, str>>) -> Self {
        Self { sort: sort.into(), team: 0, cell: None }
    }

    /// Puts it in a team.
    pub fn in_team(self, team: u8) -> Self {
        Self { team, ..self }
    }

    /// Starts it in another cell than its sort's.
    pub fn in_cell(self, cell: impl Into<Cow<'static, str>>) -> Self {
        Self { cell: Some(cell.into()), ..self }
    }

    /// Its team.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// Its sort's name.
    pub fn pawn_type(&self) -> &str {
        &self.sort
    }

    fn to_spawn(&self, names: &Names, transform: &Transform) -> Result<Spawn, String> {
        let mut spawn = Spawn::new(lookup(names, &self.sort)?, transform.translation.to_sinew())
            .in_team(self.team);
        spawn.cell = self.cell.as_deref().map(|cell| lookup(names, cell)).transpose()?;
        spawn.yaw = yaw_of(transform);
        math::in_world(spawn.at)
            .then_some(spawn)
            .ok_or_else(|| "it is not within 16 km of the origin".into())
    }
}

pub(crate) fn yaw_of(transform: &Transform) -> f32 {
    math::yaw_of((transform.rotation * Vec3::NEG_Z).to_sinew())
}

/// The id of an entity's pawn. The plugin adds it on the tick that the pawn enters the world.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct Simulated(PawnId);

impl Simulated {
    /// The id, for [`Sinew::pawn`] and host commands.
    pub fn id(self) -> PawnId {
        self.0
    }
}

/// Leaves a pawn's `Transform` to the game's own physics or movement, and tells the simulation where that is on each tick.
///
/// Its input and abilities work as ever. [`Body::wish`] and [`Body::force`] say how they would have it move.
/// The pawn is put in the game's movement mode 0. Add this when the pawn is spawned.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnMovement;

pub(crate) fn on_add(
    added: On<Add, Pawn>,
    adopted: Query<(), With<Simulated>>,
    mut sinew: ResMut<Sinew>,
) {
    if !adopted.contains(added.entity) {
        sinew.unborn.push(added.entity);
    }
}

pub(crate) fn on_remove(
    removed: On<Remove, Pawn>,
    ids: Query<&Simulated>,
    mut sinew: ResMut<Sinew>,
    mut commands: Commands,
) {
    sinew.unborn.retain(|entity| *entity != removed.entity);
    if let Some(id) =
        ids.get(removed.entity).ok().filter(|id| sinew.entity(id.0) == Some(removed.entity))
    {
        sinew.entities.remove(&id.0);
        sinew.orphans.push(id.0);
        commands.entity(removed.entity).try_remove::<Simulated>();
    }
}

pub(crate) fn spawn(
    pawns: Query<(&Pawn, &Transform, Option<&Player>, Has<OwnMovement>)>,
    mut sinew: ResMut<Sinew>,
    mut commands: Commands,
) {
    let sinew = &mut *sinew;
    for pawn in sinew.orphans.drain(..) {
        sinew.simulation.host(HostCommand::Despawn { pawn });
    }

    for entity in std::mem::take(&mut sinew.unborn) {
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
    for (&Simulated(pawn), player) in
        taken.chain(given.iter().map(|(id, player)| (id, Some(ControllerId(player.0)))))
    {
        if sinew.pawn(pawn).is_some_and(|pawn| pawn.controller() != player) {
            sinew.simulation.host(HostCommand::Possess { pawn, controller: player });
        }
    }
}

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
    let Sinew { simulation, entities, orphans, role, .. } = &mut *sinew;
    let unknown = simulation.world().pawns().iter().filter(|pawn| !orphans.contains(&pawn.id()));
    for pawn in unknown {
        entities.entry(pawn.id()).or_insert_with(|| {
            let sort = simulation.content().names().of(pawn.pawn_type()).to_owned();
            let parts = (Pawn::new(sort).in_team(pawn.team()), Simulated(pawn.id()));
            let player = match role.guest() {
                Some(guest) => guest.player.filter(|_| guest.pawn == Some(pawn.id())),
                None => {
                    pawn.controller().map(|own| own.0).filter(|own| players.get(*own).is_some())
                }
            };

            // In one bundle, so that an observer of `Add<Pawn>` sees whose it is.
            match player {
                Some(number) => commands.spawn((parts, Player(number))).id(),
                None => commands.spawn(parts).id(),
            }
        });
    }
}

/// On a client, moves `Player` to the pawn that the server has given them.
pub(crate) fn follow_server(
    pawns: Query<(Entity, &Simulated, Has<Player>)>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    let Some((guest, number)) = sinew.role.guest().and_then(|own| Some((own, own.player?))) else {
        return;
    };

    for (entity, id, played) in &pawns {
        match (guest.pawn == Some(id.0), played) {
            (true, false) => _ = commands.entity(entity).insert(Player(number)),
            (false, true) => _ = commands.entity(entity).remove::<Player>(),
            _ => {}
        }
    }
}

pub(crate) fn clear_away(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    for entity in sinew.abandoned.drain(..) {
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
