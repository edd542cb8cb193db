//! Loot: items that are drawn at random, from tables with weights.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Shorthand;
use sinew_core::{Key, Rng};

use crate::{Content, ItemId};

sinew_core::define_id!(
    /// Names a [`LootTable`].
    LootTableId, "$id:loot table", "loot_tables"
);

/// A number, or `[least, most]` for one that is drawn evenly between the two.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("fixed range"))]
#[non_exhaustive]
pub enum Between {
    /// This number.
    #[serde(alias = "$number")]
    Fixed(f32),
    /// A number from the first to the second.
    #[serde(alias = "$list")]
    Range([f32; 2]),
}

impl Default for Between {
    fn default() -> Self {
        Self::Fixed(1.0)
    }
}

impl Between {
    /// The least and the most.
    pub fn ends(&self) -> [f32; 2] {
        match *self {
            Self::Fixed(number) => [number; 2],
            Self::Range(ends) => ends,
        }
    }

    pub(crate) fn draw(&self, rng: &mut Rng) -> f32 {
        let [least, most] = self.ends();
        rng.between(least, most)
    }

    /// Draws a whole number. Each from the least to the most is as likely.
    fn draw_count(&self, rng: &mut Rng) -> u16 {
        let [least, most] = self.ends().map(|end| end as u16);
        least + rng.below(u32::from(most.saturating_sub(least)) + 1) as u16
    }

    pub(super) fn is_in_order(&self) -> bool {
        let [least, most] = self.ends();
        least <= most && (most - least).is_finite()
    }

    pub(super) fn is_count(&self) -> bool {
        let is_count = |end: &f32| (0.0..=u16::MAX.into()).contains(end) && end.fract() == 0.0;
        self.is_in_order() && self.ends().iter().all(is_count)
    }
}

/// Some of an item, some draws from a table, or with neither, nothing. A bare name is one of that item.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("item"))]
#[non_exhaustive]
pub struct Loot {
    /// The item.
    #[serde(alias = "$value")]
    pub item: Option<ItemId>,
    /// The table to draw from, in place of an item.
    pub table: Option<LootTableId>,
    /// How many of the item there are, or how often the table is drawn from; 1 by default.
    pub count: Between,
    /// How likely the entry is among the `entries` of its table; 1 by default.
    pub weight: f32,
}

impl Default for Loot {
    fn default() -> Self {
        Self { item: None, table: None, count: Between::default(), weight: 1.0 }
    }
}

/// A table of loot, as `[loot_tables.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LootTable {
    /// What every draw from the table gives.
    pub always: Vec<Loot>,
    /// How many of the `entries` a draw picks, each by its weight; 1 by default.
    pub picks: Between,
    /// The entries to pick from. One can be picked more than once.
    pub entries: Vec<Loot>,
}

/// Takes each item that is drawn, with its count and the key to roll its values from.
type Found<'f> = &'f mut dyn FnMut(ItemId, u16, Key);

impl Loot {
    /// Draws the loot. The same key gives the same items.
    pub fn draw(&self, content: &Content, key: Key, found: Found<'_>) {
        let count = self.count.draw_count(&mut key.rng());

        if let Some(item) = self.item.filter(|_| count > 0) {
            found(item, count, key.child(0));
        } else if let Some(table) = self.table.and_then(|table| content.loot_tables().get(table)) {
            for index in 0..count {
                table.draw(content, key.child(index.into()), found);
            }
        }
    }
}

impl LootTable {
    /// Makes one draw from the table, and calls `found` with each item, its count and the key of its values. The same
    /// key gives the same items.
    pub fn draw(&self, content: &Content, key: Key, found: Found<'_>) {
        let mut rng = key.rng();
        let picks = self.picks.draw_count(&mut rng);
        let picked = (0..picks).filter_map(|_| self.pick(&mut rng));

        for (loot, index) in self.always.iter().chain(picked).zip(0..) {
            loot.draw(content, key.child(index), found);
        }
    }

    /// One entry, each as likely as its weight.
    fn pick(&self, rng: &mut Rng) -> Option<&Loot> {
        let mut possible = self.entries.iter().filter(|entry| entry.weight > 0.0);
        let total: f32 = possible.clone().map(|entry| entry.weight).sum();
        let last = possible.clone().next_back();

        let mut left = rng.unit() * total;
        let picked = possible.find(|entry| {
            left -= entry.weight;
            left < 0.0
        });
        picked.or(last)
    }
}
