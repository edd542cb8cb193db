//! The input configs that a pawn has now.

use serde::{Deserialize, Serialize};
use sinew_core::{Key, List, Tag};

use crate::config::{AbilityBinding, ConfigDef, ConfigId, NativeBinding};
use crate::{ActionId, InputRules};

/// What a search by tag does when it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Miss {
    /// Nothing.
    Silent,
    /// It logs a warning through the `log` crate.
    Log,
}

/// The input configs that one pawn has now. It is pawn state.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputConfigs {
    active: List<(Key, ConfigId)>,
    added: u32,
}

sinew_core::clone_in_place!(InputConfigs { active, added });

impl InputConfigs {
    /// Adds a config. The handle removes exactly its bindings.
    pub fn add(&mut self, config: ConfigId) -> Key {
        self.added = self.added.wrapping_add(1);
        let handle = Key::named("input config").child(self.added.into());
        self.add_as(config, handle);
        handle
    }

    /// Adds a config under a handle that the caller derived, as predicted code must.
    #[doc(hidden)]
    pub fn add_as(&mut self, config: ConfigId, handle: Key) {
        self.active.push((handle, config));
    }

    /// Removes what was added under `handle`. Returns false if there was nothing.
    pub fn remove(&mut self, handle: Key) -> bool {
        self.active.extract_if(.., |(added, _)| *added == handle).count() > 0
    }

    /// Makes room for `total` configs.
    #[doc(hidden)]
    pub fn make_room(&mut self, total: usize) {
        self.active.make_room(total);
    }

    /// Each config, once for each time that it was added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ConfigId> + Clone {
        self.active.iter().map(|&(_, config)| config)
    }

    fn definitions<'r>(
        &self,
        rules: &'r InputRules,
    ) -> impl Iterator<Item = &'r ConfigDef> + Clone {
        self.iter().filter_map(|config| rules.configs.get(config))
    }

    /// The native bindings of one action. A binding that two configs share comes once.
    pub fn native<'r>(
        &self,
        rules: &'r InputRules,
        action: ActionId,
    ) -> impl Iterator<Item = &'r NativeBinding> {
        let all = self
            .definitions(rules)
            .flat_map(|config| &config.native)
            .filter(move |binding| binding.action == action);

        let earlier = all.clone();
        let is_first = move |index, handler| {
            !earlier.clone().take(index).any(|binding| binding.handler == handler)
        };

        all.enumerate()
            .filter(move |(index, binding)| is_first(*index, binding.handler))
            .map(|(_, binding)| binding)
    }

    /// Every ability binding.
    pub fn abilities<'r>(
        &self,
        rules: &'r InputRules,
    ) -> impl Iterator<Item = &'r AbilityBinding> + Clone {
        self.definitions(rules).flat_map(|config| &config.abilities)
    }

    /// The native action with exactly this tag.
    pub fn find_native(&self, rules: &InputRules, tag: Tag, miss: Miss) -> Option<ActionId> {
        let found = self
            .definitions(rules)
            .flat_map(|config| &config.native)
            .find(|binding| binding.tag == tag);
        found.map(|binding| binding.action).or_else(|| missed(rules, "native", tag, miss))
    }

    /// The ability action with exactly this tag.
    pub fn find_ability(&self, rules: &InputRules, tag: Tag, miss: Miss) -> Option<ActionId> {
        let found = self.abilities(rules).find(|binding| binding.tag == tag);
        found.map(|binding| binding.action).or_else(|| missed(rules, "ability", tag, miss))
    }
}

/// Logs a failed search if `miss` asks for that, and returns `None`.
fn missed(rules: &InputRules, list: &str, tag: Tag, miss: Miss) -> Option<ActionId> {
    if miss == Miss::Log {
        log::warn!("no {list} action has the tag `{}`", rules.names().tags().name(tag));
    }
    None
}
