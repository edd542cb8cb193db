//! What a game writes in Rust, and its packs can name.

use schemars::{Schema, SchemaGenerator};
use sinew_ability::{AbilityExtensions, AbilityRules};
use sinew_core::data::named_section;
use sinew_core::{CellId, Id};
use sinew_input::InputExtensions;
use sinew_movement::{MovementExtensions, RootMotion, RootMotionId};

use crate::content::cell::CellDef;
use crate::content::level_table::LevelTable;
use crate::content::net::NetDef;
use crate::content::pawn::{PawnDef, PawnDefId};
use crate::content::weapon_table::WeaponTable;

/// The Rust code that a pack can name. The default has all that is built in.
#[non_exhaustive]
pub struct Extensions {
    /// Modifiers and triggers.
    pub input: InputExtensions,
    /// Steps and magnitudes.
    pub abilities: AbilityExtensions,
    /// Movement features.
    pub movement: MovementExtensions,
}

impl Default for Extensions {
    fn default() -> Self {
        let mut abilities = AbilityExtensions::default();
        crate::steps::add_built_in(&mut abilities);

        Self {
            input: InputExtensions::default(),
            abilities,
            movement: MovementExtensions::default(),
        }
    }
}

impl Extensions {
    /// The JSON Schema of each section that [`Content::read`] reads, by the section's name.
    #[doc(hidden)]
    pub fn section_schemas(&self, generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        let own = vec![
            (PawnDefId::SECTION, named_section::<PawnDef>(generator)),
            (CellId::SECTION, named_section::<CellDef>(generator)),
            (NetDef::SECTION, generator.subschema_for::<NetDef>()),
            (RootMotionId::SECTION, named_section::<RootMotion>(generator)),
        ];

        self.movement.define(generator);
        [
            own,
            LevelTable::section_schemas(generator),
            WeaponTable::section_schemas(generator),
            self.input.section_schemas(generator),
            AbilityRules::section_schemas(&self.abilities, generator),
        ]
        .concat()
    }
}
