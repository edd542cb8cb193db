//! What a pawn or an object carries, and what a player is offered to use, as components.

use bevy::prelude::*;
use sinew::sim::{ItemId, ItemStack};

use crate::holders::Shows;
use crate::pawn_state::ContentRef;
use crate::{Player, Simulated, Sinew};

/// The items of a pawn or an object. On a client, another player's pawn has none.
#[derive(Component, Clone, Default)]
pub struct Items {
    source: ContentRef,
    stacks: Vec<ItemStack>,
}

impl Items {
    /// How many of an item there are. An item that the pack lacks is not held.
    pub fn count(&self, name: &str) -> u32 {
        let item = self.source.names().and_then(|names| names.find::<ItemId>(name));
        self.stacks
            .iter()
            .filter(|stack| Some(stack.item) == item)
            .map(|stack| u32::from(stack.count))
            .sum()
    }

    /// Each stack with its item's name, the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &ItemStack)> {
        self.stacks.iter().filter_map(|stack| Some((self.source.names()?.of(stack.item), stack)))
    }
}

/// What a local player's pawn is offered to use. The pawn has this component only while there is something.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prompt {
    /// The object.
    pub object: Entity,
    /// The object's `prompt`, such as "Open".
    pub text: String,
    /// How much of the hold is done, from 0 to 1.
    pub progress: f32,
}

/// Copies each inventory to its component.
pub(crate) fn update(
    mut holders: Query<(AnyOf<(&Simulated, &Shows)>, &mut Items)>,
    sinew: Res<Sinew>,
) {
    let content = sinew.content();

    for ((pawn, object), mut items) in &mut holders {
        let id = pawn.map(|pawn| pawn.id()).or(object.map(|object| object.0));
        let Some(inventory) = id.and_then(|id| sinew.simulation().world().inventory(id)) else {
            continue;
        };

        if !items.source.is(content) || items.stacks != inventory.stacks() {
            *items = Items { source: ContentRef::of(content), stacks: inventory.stacks().to_vec() };
        }
    }
}

/// Gives each local player's pawn its prompt, or takes that away.
pub(crate) fn update_prompts(
    pawns: Query<(Entity, &Simulated, Option<&Prompt>), With<Player>>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    for (entity, id, shown) in &pawns {
        let offer = sinew
            .pawn(id.id())
            .and_then(|pawn| pawn.interaction(sinew.content(), sinew.simulation().world_view()));
        let prompt = offer.and_then(|offer| {
            let progress = if offer.held < offer.hold {
                offer.held.seconds() / offer.hold.seconds()
            } else {
                0.0
            };
            Some(Prompt {
                object: sinew.entity(offer.object)?,
                text: offer.prompt.into(),
                progress,
            })
        });

        match prompt {
            _ if prompt.as_ref() == shown => {}
            Some(prompt) => _ = commands.entity(entity).try_insert(prompt),
            None => _ = commands.entity(entity).try_remove::<Prompt>(),
        }
    }
}
