//! The `[navigation]` section.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Loader;

/// How paths are found, as `[navigation]` sets it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NavigationDef {
    /// The most polygons that are searched for paths in one tick; 4,096 by default.
    pub budget: u32,
    /// The deepest drop that a bot takes, in metres; 6 by default.
    pub max_drop: f32,
    /// The file that `sinew nav --bake` writes, named from this file's folder. It saves time, and changes no result.
    pub baked: Option<String>,
}

impl Default for NavigationDef {
    fn default() -> Self {
        Self { budget: 4096, max_drop: 6.0, baked: None }
    }
}

impl NavigationDef {
    pub(crate) const SECTION: &str = "navigation";

    pub(crate) fn read(loader: &mut Loader<'_>) -> Self {
        let own: Self = loader.read_section(Self::SECTION);
        let node = loader.section(Self::SECTION).unwrap_or(loader.root());

        loader.require_within(node, "budget", own.budget as f32, 16.0..=1e6);
        loader.require_within(node, "max_drop", own.max_drop, 0.0..=100.0);
        own
    }
}
