//! Modifiers and triggers by name.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use sinew_core::data::{Registry, named_section};
use sinew_core::{Id, MotionId};

use crate::{
    ActionDef, ActionId, ConfigDef, ConfigId, ContextDef, ContextId, InputSettings, ModeDef,
    ModeId, Modifier, ModifierId, MotionDef, ProfileDef, ProfileId, Trigger, TriggerId,
};

/// The modifiers and triggers that a pack can name. The default has the built-in ones.
pub struct InputExtensions {
    pub(crate) modifiers: Registry<dyn Modifier>,
    pub(crate) triggers: Registry<dyn Trigger>,
}

impl Default for InputExtensions {
    fn default() -> Self {
        let mut extensions = Self { modifiers: Registry::default(), triggers: Registry::default() };
        crate::modifier::add_built_in(&mut extensions);
        crate::trigger::add_built_in(&mut extensions);
        extensions
    }
}

impl InputExtensions {
    /// Lets packs write `{ NAME = settings }` among modifiers. The settings are read as `M`.
    pub fn add_modifier<M: Modifier + DeserializeOwned + JsonSchema>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.modifiers.add(name, SchemaGenerator::subschema_for::<M>, |modifier: M, _| {
            modifier.check().map(|()| Box::new(modifier) as _)
        });
        self
    }

    /// Lets packs write `{ NAME = settings }` among triggers. The settings are read as `T`.
    pub fn add_trigger<T: Trigger + DeserializeOwned + JsonSchema>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.triggers.add(name, SchemaGenerator::subschema_for::<T>, |trigger: T, _| {
            trigger.check().map(|()| Box::new(trigger) as _)
        });
        self
    }

    /// The JSON Schema of each input section, by the section's name.
    #[doc(hidden)]
    pub fn section_schemas(&self, generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        let sections = vec![
            ("input", generator.subschema_for::<InputSettings>()),
            (ActionId::SECTION, named_section::<ActionDef>(generator)),
            (ContextId::SECTION, named_section::<ContextDef>(generator)),
            (ModeId::SECTION, named_section::<ModeDef>(generator)),
            (ConfigId::SECTION, named_section::<ConfigDef>(generator)),
            (MotionId::SECTION, named_section::<MotionDef>(generator)),
            (ProfileId::SECTION, named_section::<ProfileDef>(generator)),
        ];

        self.modifiers.define::<ModifierId>(generator);
        self.triggers.define::<TriggerId>(generator);
        sections
    }
}
