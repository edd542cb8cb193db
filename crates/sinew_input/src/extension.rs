//! Modifiers and triggers by name.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use sinew_core::data::{Registry, named_section};
use sinew_core::{Id, MotionId};

use crate::modifier::built_in as modifiers;
use crate::trigger::built_in as triggers;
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

        extensions
            .add_modifier::<modifiers::DeadZone>("dead_zone")
            .add_modifier::<modifiers::Scale>("scale")
            .add_modifier::<modifiers::Negate>("negate")
            .add_modifier::<modifiers::Swizzle>("swizzle")
            .add_modifier::<modifiers::Curve>("curve")
            .add_modifier::<modifiers::Smooth>("smooth")
            .add_modifier::<modifiers::ScaleByTime>("scale_by_time")
            .add_modifier::<modifiers::Clamp>("clamp")
            .add_modifier::<modifiers::Cover>("cover");

        extensions
            .add_trigger::<triggers::Down>("down")
            .add_trigger::<triggers::Pressed>("pressed")
            .add_trigger::<triggers::Released>("released")
            .add_trigger::<triggers::Hold>("hold")
            .add_trigger::<triggers::HoldAndRelease>("hold_and_release")
            .add_trigger::<triggers::Tap>("tap")
            .add_trigger::<triggers::MultiTap>("multi_tap")
            .add_trigger::<triggers::Pulse>("pulse")
            .add_trigger::<triggers::Chord>("chord")
            .add_trigger::<triggers::Combo>("combo")
            .add_trigger::<triggers::BlockedBy>("blocked_by");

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
