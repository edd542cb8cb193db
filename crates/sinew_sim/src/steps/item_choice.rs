//! Which of its holder's items a step acts on.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{Magnitude, StepContext, StepFailure};
use sinew_core::data::Shorthand;
use sinew_core::{Key, Tag};
use smallvec::SmallVec;

use super::numbers::COUNT;
use crate::{ItemId, ItemStack, WorldStep};

/// Some of the holder's stacks. A bare name is an item.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("named"))]
pub(super) enum ItemChoice {
    /// The stacks of this item.
    #[serde(alias = "$text")]
    Named(ItemId),
    /// The stacks of the items that have this tag, or one under it.
    Tagged(Tag),
    /// The stacks that are equipped in a slot with this tag, or one under it.
    InSlot(Tag),
    /// The stack at this place in the inventory, counted from 0. A menu can give it as the magnitude of an event.
    Index(Magnitude),
    /// Every stack.
    #[schemars(with = "bool")]
    Everything,
}

/// One stack that a step has chosen.
#[derive(Clone, Copy)]
pub(super) struct Chosen {
    pub item: ItemId,
    pub key: Key,
    pub count: u16,
    pub is_equipped: bool,
}

impl ItemChoice {
    /// The stacks that are chosen, the oldest first.
    pub(super) fn stacks(
        &self,
        step: &mut StepContext<'_, '_>,
    ) -> Result<SmallVec<[Chosen; 16]>, StepFailure> {
        let wanted_index = if let Self::Index(index) = self {
            Some(step.number(index, COUNT)? as usize)
        } else {
            None
        };
        let items = step.content()?.items();

        let is_chosen = |&(index, stack): &(usize, &ItemStack)| match *self {
            Self::Named(item) => stack.item == item,
            Self::Tagged(wanted) => items[stack.item].tags.iter().any(|tag| tag.matches(wanted)),
            Self::InSlot(wanted) => stack.slot.is_some_and(|slot| slot.matches(wanted)),
            Self::Index(_) => Some(index) == wanted_index,
            Self::Everything => true,
        };

        let chosen = step.inventory()?.stacks().iter().enumerate().filter(is_chosen);
        Ok(chosen
            .map(|(_, stack)| Chosen {
                item: stack.item,
                key: stack.key,
                count: stack.count,
                is_equipped: stack.slot.is_some(),
            })
            .collect())
    }
}
