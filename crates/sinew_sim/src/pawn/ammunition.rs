//! Weapons whose rounds are items.
//!
//! A round stays in the inventory until it is fired, loaded or not. So no swap, drop or respawn can make or lose one.

use sinew_combat::Carried;

use crate::{Content, ItemId, Pawn, StepOutput, WorldEvent};

impl Pawn {
    /// Shares the pawn's items out among its weapons: their magazines first, and the rest as the reserve of each.
    pub(crate) fn fit_ammunition(&mut self, content: &Content) {
        if !content.item_table.has_ammunition() {
            return;
        }

        // The first pass trims the magazines, so that the second has each one's final rounds.
        for trims in [true, false] {
            for index in 0..self.loadout.carried().len() {
                let carried = self.loadout.carried();
                let Carried { weapon, loaded, .. } = carried[index];
                let Some(item) = content.item_table.ammunition(weapon) else { continue };

                let counted = if trims { &carried[..index] } else { carried };
                let spare = self.spare_rounds(content, item, counted);
                self.loadout.set_rounds(
                    weapon,
                    if trims { loaded.min(spare) } else { loaded },
                    Some(spare),
                );
            }
        }
    }

    /// How many of an item are in none of these weapons' magazines.
    fn spare_rounds(&self, content: &Content, item: ItemId, weapons: &[Carried]) -> u16 {
        let alike = weapons
            .iter()
            .filter(|carried| content.item_table.ammunition(carried.weapon) == Some(item));
        let loaded: u32 = alike.map(|carried| u32::from(carried.loaded)).sum();
        self.inventory.count(item).saturating_sub(loaded).min(u16::MAX.into()) as u16
    }

    /// The item that the weapon in hand spends, and that weapon's rounds in all.
    pub(super) fn rounds_in_hand(&self, content: &Content) -> Option<(ItemId, u32)> {
        let held = self.loadout.in_hand().filter(|_| content.item_table.has_ammunition())?;
        let item = content.item_table.ammunition(held.weapon)?;
        Some((item, u32::from(held.loaded) + u32::from(held.reserve.unwrap_or(0))))
    }

    /// Takes from the inventory what the weapon in hand has fired since it had `before` rounds.
    pub(super) fn spend_ammunition(
        &mut self,
        content: &Content,
        before: u32,
        out: &mut StepOutput,
    ) {
        let Some((item, now)) = self.rounds_in_hand(content) else { return };

        let amount = self.inventory.remove(item, before.saturating_sub(now) as u16);
        if amount > 0 {
            out.emit(self.id(), WorldEvent::ItemLost { item, amount });
        }
        self.fit_ammunition(content);
    }
}
