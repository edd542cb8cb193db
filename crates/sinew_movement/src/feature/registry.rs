//! The features that a pack can name.

use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use sinew_core::Table;
use sinew_core::data::{Loader, Registry};

use super::Feature;
use super::list::FeatureEntry;
use crate::Features;
use crate::features::{Climbing, Cover, Mount, Swimming, Traversal, ZeroG};

sinew_core::define_site!(
    /// One feature in a pack's list, with its settings.
    FeatureUse, "$at:movement feature"
);

/// The features that a pack can name. The default has those that are built in.
pub struct MovementExtensions {
    registry: Registry<FeatureEntry>,
    modes: Vec<&'static str>,
    reasons: Vec<&'static str>,
}

impl Default for MovementExtensions {
    fn default() -> Self {
        let modes = Features::default().modes().map(|(_, name)| name).chain(["custom"]).collect();
        let mut all = Self { registry: Registry::default(), modes, reasons: Vec::new() };
        all.add_feature::<Traversal>()
            .add_feature::<Swimming>()
            .add_feature::<Climbing>()
            .add_feature::<Cover>()
            .add_feature::<ZeroG>()
            .add_feature::<Mount>();
        all
    }
}

impl MovementExtensions {
    /// Lets packs list `"NAME"` or `{ NAME = settings }` among a pawn's `features`. The settings are read as `F`.
    pub fn add_feature<F: Feature + DeserializeOwned + JsonSchema>(&mut self) -> &mut Self {
        self.registry.add(F::NAME, SchemaGenerator::subschema_for::<F>, |feature: F, loader| {
            FeatureEntry::new(feature, &mut loader.names).map(Box::new)
        });
        self.modes.extend(F::MODES.iter().map(|mode| mode.name));
        self.reasons.extend(F::REASONS);
        self
    }

    /// The features' names.
    #[doc(hidden)]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.registry.names()
    }

    /// The name of every mode.
    #[doc(hidden)]
    pub fn modes(&self) -> &[&'static str] {
        &self.modes
    }

    /// Every reason that a feature may give.
    #[doc(hidden)]
    pub fn reasons(&self) -> &[&'static str] {
        &self.reasons
    }

    /// Makes the JSON Schema of a [`FeatureUse`] describe these features.
    #[doc(hidden)]
    pub fn define(&self, generator: &mut SchemaGenerator) {
        self.registry.define::<FeatureUse>(generator);
    }

    /// Builds a list for each row of `table`, from the uses and the first mode that `listed` gives.
    #[doc(hidden)]
    pub fn link<I: sinew_core::Id, T>(
        &self,
        loader: &mut Loader<'_>,
        table: &Table<I, T>,
        listed: impl Fn(&T) -> (&[FeatureUse], u8),
    ) -> Table<I, Features> {
        let built = self.registry.link::<FeatureUse>(loader);
        table.map(|_, row| {
            let (uses, first_mode) = listed(row);
            let mut features = Features::from_mode(first_mode);
            for &feature_use in uses {
                if let Some(Some(entry)) = built.get(feature_use)
                    && let Err(flaw) = features.push(FeatureEntry::clone(entry))
                    && let Some(node) = loader.site(feature_use)
                {
                    loader.error(node, flaw);
                }
            }

            features
        })
    }
}
