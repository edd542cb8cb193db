//! The `[budgets]` section.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Loader;

/// How much steps and systems may add to a world, as `[budgets]` sets it. Going past one is a `command_refused` event.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Budgets {
    /// The most pawns that steps have spawned and that are still in the world, alive or dead; 256 by default.
    pub summoned_pawns: u32,
    /// The most objects that steps have spawned and that are still in the world, without projectiles; 2,048 by default.
    pub objects: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { summoned_pawns: 256, objects: 2048 }
    }
}

impl Budgets {
    pub(crate) const SECTION: &str = "budgets";

    pub(crate) fn read(loader: &mut Loader<'_>) -> Self {
        let own: Self = loader.read_section(Self::SECTION);
        let node = loader.section(Self::SECTION).unwrap_or(loader.root());

        loader.require_within(node, "summoned_pawns", own.summoned_pawns as f32, 0.0..=16_384.0);
        loader.require_within(node, "objects", own.objects as f32, 0.0..=131_072.0);
        own
    }
}
