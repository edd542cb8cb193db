//! The game's own writes to a pawn, by entity and by name.

use bevy::ecs::system::EntityCommands;
use bevy::prelude::*;
use sinew::core::{Names, Tag};
use sinew::prelude::{HostCommand, PawnId};

use crate::names::{lookup, unknown};
use crate::{Simulated, Sinew, ToSinew};

fn tag(names: &Names, name: &str) -> Result<Tag, String> {
    names.tag(name).ok_or_else(|| unknown(names, "tag", name))
}

/// Host commands on a pawn's entity. They enter the next tick in order, and are recorded.
///
/// They can be given as soon as the entity is spawned, even before the pack has loaded. A name that the
/// pack lacks is logged as an error.
pub trait PawnCommands {
    /// Queues any host command, which `make` builds when the pawn's id is known. An error is logged.
    fn host(
        &mut self,
        make: impl FnOnce(PawnId, &Sinew) -> Result<HostCommand, String> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Puts the pawn somewhere else, at rest.
    fn teleport(&mut self, to: Vec3) -> &mut Self {
        self.host(move |pawn, _| Ok(HostCommand::Teleport { pawn, to: to.to_sinew(), yaw: None }))
    }

    /// Puts the pawn somewhere else, at rest, and turns it and its player's view.
    fn teleport_facing(&mut self, to: Transform) -> &mut Self {
        self.host(move |pawn, _| {
            Ok(HostCommand::Teleport {
                pawn,
                to: to.translation.to_sinew(),
                yaw: Some(crate::pawn::yaw_of(&to)),
            })
        })
    }

    /// Adds to the pawn's velocity, in metres a second.
    fn impulse(&mut self, velocity: Vec3) -> &mut Self {
        self.host(move |pawn, _| Ok(HostCommand::Impulse { pawn, velocity: velocity.to_sinew() }))
    }

    /// Applies an effect, from no one.
    fn apply_effect(&mut self, effect: &str) -> &mut Self {
        self.apply_effect_with(effect, None, &[])
    }

    /// Applies an effect from a source, with the numbers that the pawn takes from its caller. This is how to deal damage.
    fn apply_effect_with(
        &mut self,
        effect: &str,
        source: Option<PawnId>,
        numbers: &[(&str, f32)],
    ) -> &mut Self {
        let effect = effect.to_owned();
        let numbers: Vec<_> =
            numbers.iter().map(|&(name, number)| (name.to_owned(), number)).collect();

        self.host(move |pawn, sinew| {
            let set = numbers
                .iter()
                .map(|(name, number)| Ok((tag(sinew.names(), name)?, *number)))
                .collect::<Result<_, String>>()?;

            Ok(HostCommand::ApplyEffect {
                pawn,
                effect: lookup(sinew.names(), &effect)?,
                source,
                level: None,
                set,
                handle: None,
            })
        })
    }

    /// Sets an attribute's base.
    fn set_attribute(&mut self, attribute: &str, value: f32) -> &mut Self {
        let attribute = attribute.to_owned();
        self.host(move |pawn, sinew| {
            Ok(HostCommand::SetAttribute {
                pawn,
                attribute: lookup(sinew.names(), &attribute)?,
                value,
            })
        })
    }

    /// Starts one of the pawn's abilities.
    fn activate(&mut self, ability: &str) -> &mut Self {
        let ability = ability.to_owned();
        self.host(move |pawn, sinew| {
            Ok(HostCommand::Activate {
                pawn,
                ability: lookup(sinew.names(), &ability)?,
                source_tags: Vec::new(),
            })
        })
    }

    /// Sends the pawn a gameplay event.
    fn send_gameplay_event(&mut self, event: &str, magnitude: f32) -> &mut Self {
        let event = event.to_owned();
        self.host(move |pawn, sinew| {
            Ok(HostCommand::SendEvent {
                pawn,
                event: tag(sinew.names(), &event)?,
                source: None,
                magnitude,
            })
        })
    }

    /// Adds one count of a tag, or takes away one that was added.
    fn set_tag(&mut self, name: &str, held: bool) -> &mut Self {
        let name = name.to_owned();
        self.host(move |pawn, sinew| {
            let tag = tag(sinew.names(), &name)?;
            Ok(if held {
                HostCommand::AddTag { pawn, tag }
            } else {
                HostCommand::RemoveTag { pawn, tag }
            })
        })
    }

    /// Mounts the pawn in a cell.
    fn mount(&mut self, cell: &str) -> &mut Self {
        let cell = cell.to_owned();
        self.host(move |pawn, sinew| {
            Ok(HostCommand::Mount { pawn, cell: Some(lookup(sinew.names(), &cell)?) })
        })
    }
}

impl PawnCommands for EntityCommands<'_> {
    fn host(
        &mut self,
        make: impl FnOnce(PawnId, &Sinew) -> Result<HostCommand, String> + Send + Sync + 'static,
    ) -> &mut Self {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| {
            world.resource_mut::<Sinew>().queued_commands.push((entity, Box::new(make)))
        });
        self
    }
}

/// Gives the queued commands to the simulation, in order.
pub(crate) fn send(ids: Query<Option<&Simulated>>, mut sinew: ResMut<Sinew>) {
    for (entity, make) in std::mem::take(&mut sinew.queued_commands) {
        // A command for an entity that has been despawned since is no mistake.
        let Ok(id) = ids.get(entity) else { continue };
        let command = match id {
            Some(simulated) => make(simulated.id(), &sinew),
            None => Err("it is not a pawn".to_owned()),
        };

        match command {
            Ok(command) => sinew.simulation.host(command),
            Err(why) => error!("a command for {entity} was dropped: {why}"),
        }
    }
}

/// Drops a client's queued commands, since only the server changes the world.
pub(crate) fn refuse(mut sinew: ResMut<Sinew>) {
    if sinew.role.client_state().is_some()
        && !(sinew.queued_commands.is_empty() && sinew.pending_spawns.is_empty())
    {
        warn_once!(
            "only a server spawns pawns and gives them host commands, so a client's are ignored"
        );
        sinew.queued_commands.clear();
    }
}
