//! The game's own writes to a pawn, by entity and by name.

use bevy::ecs::system::EntityCommands;
use bevy::prelude::*;
use sinew::core::{Names, Tag};
use sinew::prelude::{HostCommand, PawnId};

use crate::simulation::{lookup, unknown};
use crate::{Simulated, Sinew, ToSinew};

pub(crate) type Order =
    Box<dyn FnOnce(PawnId, &Sinew) -> Result<HostCommand, String> + Send + Sync>;

fn tag(names: &Names, name: &str) -> Result<Tag, String> {
    names.tag(name).ok_or_else(|| unknown(names, "tag", name))
}

/// Host commands on a pawn's entity. They enter the next tick in order, and are recorded.
///
/// They can be given as soon as the entity is spawned, even before the pack has loaded. A name that the
/// pack lacks is logged as an error.
pub trait PawnCommands {
    /// Any host command, made when the pawn's id is known. An error is logged.
    fn host(
        &mut self,
        make: impl FnOnce(PawnId, &Sinew) -> Result<HostCommand, String> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Puts it somewhere else, at rest.
    fn teleport(&mut self, to: Vec3) -> &mut Self {
        self.host(move |pawn, _| Ok(HostCommand::Teleport { pawn, to: to.to_sinew(), yaw: None }))
    }

    /// Puts it somewhere else, at rest, and turns it and its player's view.
    fn teleport_facing(&mut self, to: Transform) -> &mut Self {
        self.host(move |pawn, _| {
            Ok(HostCommand::Teleport {
                pawn,
                to: to.translation.to_sinew(),
                yaw: Some(crate::pawn::yaw_of(&to)),
            })
        })
    }

    /// Adds to its velocity.
    fn impulse(&mut self, velocity: Vec3) -> &mut Self {
        self.host(move |pawn, _| Ok(HostCommand::Impulse { pawn, velocity: velocity.to_sinew() }))
    }

    /// Applies an effect, from no one.
    fn apply_effect(&mut self, effect: &str) -> &mut Self {
        self.apply_effect_with(effect, None, &[])
    }

    /// Applies an effect from a source, with the numbers that it takes from its caller. This is how to deal damage.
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

    /// Starts one of its abilities.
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

    /// Sends it a gameplay event.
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
            tag(sinew.names(), &name).map(|tag| {
                if held {
                    HostCommand::AddTag { pawn, tag }
                } else {
                    HostCommand::RemoveTag { pawn, tag }
                }
            })
        })
    }

    /// Mounts it in a cell.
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
            world.resource_mut::<Sinew>().orders.push((entity, Box::new(make)))
        });
        self
    }
}

pub(crate) fn send(ids: Query<Option<&Simulated>>, mut sinew: ResMut<Sinew>) {
    for (entity, make) in std::mem::take(&mut sinew.orders) {
        // One that has been despawned since is no mistake.
        let Ok(id) = ids.get(entity) else { continue };
        match id.ok_or_else(|| "it is not a pawn".to_owned()).and_then(|id| make(id.id(), &sinew)) {
            Ok(command) => sinew.simulation.host(command),
            Err(why) => error!("a command for {entity} was dropped: {why}"),
        }
    }
}

/// A client owns nothing.
pub(crate) fn refuse(mut sinew: ResMut<Sinew>) {
    if sinew.role.guest().is_some() && !(sinew.orders.is_empty() && sinew.unborn.is_empty()) {
        warn_once!(
            "only a server spawns pawns and gives them host commands, so a client's are ignored"
        );
        sinew.orders.clear();
    }
}
