//! The items and the loot tables of a pack, read and checked.

use std::collections::BTreeMap;

use schemars::{Schema, SchemaGenerator};
use sinew_combat::WeaponId;
use sinew_core::data::{Loader, Value, named_section};
use sinew_core::graph::dependency_order;
use sinew_core::{Id, Table};

use crate::{ItemDef, ItemId, Loot, LootTable, LootTableId};

/// The most entries that one draw of loot can go through, which also bounds how deep its tables nest.
const MAX_WORK: f32 = 256.0;

pub(crate) struct ItemTable {
    pub items: Table<ItemId, ItemDef>,
    pub loot_tables: Table<LootTableId, LootTable>,
    /// The item that each weapon spends, if it spends one.
    ammunition: BTreeMap<WeaponId, ItemId>,
    /// The most entries that a draw from each table goes through.
    work: Vec<f32>,
}

impl ItemTable {
    pub(crate) fn declare(loader: &mut Loader<'_>) {
        loader.declare::<ItemId>();
        loader.declare::<LootTableId>();
    }

    pub(crate) fn section_schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        vec![
            (ItemId::SECTION, named_section::<ItemDef>(generator)),
            (LootTableId::SECTION, named_section::<LootTable>(generator)),
        ]
    }

    pub(crate) fn read(loader: &mut Loader<'_>) -> Self {
        let items: Table<ItemId, ItemDef> = loader.read_all();
        let loot_tables: Table<LootTableId, LootTable> = loader.read_all();
        let spent = items
            .iter()
            .rev()
            .flat_map(|(item, def)| def.ammo_for.iter().map(move |&weapon| (weapon, item)));

        let mut own = Self {
            ammunition: spent.collect(),
            work: vec![0.0; loot_tables.len()],
            items,
            loot_tables,
        };
        own.measure_tables(loader);

        loader.check_all(&own.loot_tables, |loader, id, table, node| {
            own.check_entries(loader, &table.always, node.at("always"));
            own.check_entries(loader, &table.entries, node.at("entries"));
            loader.require(
                table.picks.is_count(),
                node.at("picks"),
                "`picks` is a whole number, or [least, most]",
            );
            loader.require(
                own.work[id.index()] <= MAX_WORK,
                node,
                "one draw from this table can go through more than 256 entries",
            );
        });
        own
    }

    /// The item that a weapon spends on each shot.
    pub(crate) fn ammunition(&self, weapon: WeaponId) -> Option<ItemId> {
        self.ammunition.get(&weapon).copied()
    }

    pub(crate) fn has_ammunition(&self) -> bool {
        !self.ammunition.is_empty()
    }

    /// Checks a list of loot of which every entry is given.
    pub(crate) fn check_loot(&self, loader: &mut Loader<'_>, list: &[Loot], node: &Value) {
        self.check_entries(loader, list, node);

        let work: f32 = list.iter().map(|loot| self.work_of(loot)).sum();
        loader.require(work <= MAX_WORK, node, "this list can go through more than 256 entries");
    }

    fn check_entries(&self, loader: &mut Loader<'_>, list: &[Loot], node: &Value) {
        for (loot, node) in list.iter().zip(node.items()) {
            loader.require(
                loot.item.is_none() || loot.table.is_none(),
                node,
                "an entry has an `item` or a `table`, not both",
            );
            loader.require(
                loot.count.is_count(),
                node.at("count"),
                "`count` is a whole number up to 65,535, or [least, most]",
            );
            loader.require_within(node, "weight", loot.weight, 0.0..=1e9);
        }
    }

    fn work_of(&self, loot: &Loot) -> f32 {
        1.0 + loot.table.map_or(0.0, |table| self.work[table.index()] * loot.count.ends()[1])
    }

    /// Works out each table's `work`, and reports tables that draw from each other in a circle.
    fn measure_tables(&mut self, loader: &mut Loader<'_>) {
        let inner_tables = |table: &LootTable| {
            table
                .always
                .iter()
                .chain(&table.entries)
                .filter_map(|loot| Some(loot.table?.index()))
                .collect()
        };
        let needs: Vec<_> = self.loot_tables.iter().map(|(_, table)| inner_tables(table)).collect();

        let order = dependency_order(&needs).unwrap_or_else(|cycle| {
            let tables = cycle
                .iter()
                .chain(&cycle[..1])
                .map(|&index| loader.names.of(LootTableId::from_index(index)));
            let message = format!(
                "loot tables draw from each other in a circle: `{}`",
                tables.collect::<Vec<_>>().join("`, `")
            );
            loader.error(loader.node(LootTableId::from_index(cycle[0])), message);
            Vec::new()
        });

        for index in order {
            let table = &self.loot_tables[LootTableId::from_index(index)];
            let of_always: f32 = table.always.iter().map(|loot| self.work_of(loot)).sum();
            let of_one_pick = table
                .entries
                .iter()
                .map(|loot| self.work_of(loot))
                .fold(1.0, sinew_core::math::at_least);
            self.work[index] = of_always + of_one_pick * table.picks.ends()[1] + 1.0;
        }
    }
}
