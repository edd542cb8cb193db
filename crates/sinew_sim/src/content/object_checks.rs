//! The checks of props and types of object that need the rest of the content.

use sinew_core::data::{Loader, Value};

use crate::{Content, ObjectDef};

impl Content {
    pub(super) fn check_object(&self, loader: &mut Loader<'_>, def: &ObjectDef, node: &Value) {
        self.check_lasting_effects(loader, def, node.at("trigger").at("while_inside"));
        self.item_table.check_loot(loader, &def.items, node.at("items"));

        let of_trigger = def.trigger.as_ref().and_then(|trigger| trigger.test.as_ref());
        let of_interaction =
            def.interaction.as_ref().and_then(|interaction| interaction.test.as_ref());

        for (key, test) in [("trigger", of_trigger), ("interaction", of_interaction)] {
            let reads_only_pawn = test.is_none_or(|test| self.abilities.reads_one_holder(test));
            loader.require(
                reads_only_pawn,
                node.at(key).at("test"),
                "this formula can read only the pawn's attributes and tags",
            );
        }
    }

    /// Checks that each effect which a trigger gives until a pawn leaves can last that long.
    fn check_lasting_effects(&self, loader: &mut Loader<'_>, def: &ObjectDef, node: &Value) {
        let effects = def.trigger.iter().flat_map(|trigger| &trigger.while_inside);

        for (&effect, node) in effects.zip(node.items()) {
            let lasts = !loader.is_sound(effect) || !self.abilities.effects()[effect].is_instant();
            loader.require(
                lasts,
                node,
                "this effect is instant; give it `infinite = true`, or list it under `effects`",
            );
        }
    }
}
