//! Changing keys and preferences, and asking which key an action has.

use sinew_core::Vec3;

use super::PlayerInput;
use super::signals::Listening;
use crate::settings::Rebinding;
use crate::{
    ActionId, ActionKind, ActionSettings, BindingDef, ContextId, InputRules, Keys, PlayerSettings,
};

/// One binding of one context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingRef {
    /// The context.
    pub context: ContextId,
    /// The binding's index among the context's bindings.
    pub index: usize,
}

/// What a rebinding does about other bindings that have the same keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnConflict {
    /// Nothing changes.
    #[default]
    Refuse,
    /// The other bindings get the keys that this binding had.
    Swap,
    /// The other bindings are left with no keys.
    Unbind,
    /// The other bindings keep the keys, and all fire.
    Share,
}

impl InputRules {
    /// The definition of a binding.
    pub fn binding(&self, binding: BindingRef) -> Option<&BindingDef> {
        self.contexts.get(binding.context)?.bindings.get(binding.index)
    }

    /// Every binding of every context.
    pub fn bindings(&self) -> impl Iterator<Item = (BindingRef, &BindingDef)> {
        self.contexts.iter().flat_map(|(context, def)| {
            def.bindings
                .iter()
                .enumerate()
                .map(move |(index, binding)| (BindingRef { context, index }, binding))
        })
    }

    /// The binding that a saved change was made to. If the pack's default has changed since, it is the
    /// action's only binding on that kind of device and in that direction.
    fn binding_for(&self, saved: &Rebinding) -> Option<BindingRef> {
        let context = self.names().find::<ContextId>(&saved.context)?;
        let action = self.names().find(&saved.action)?;
        let def = Some(&self.contexts[context]).filter(|def| def.remappable)?;

        let alike = def.bindings.iter().enumerate().filter(|(_, binding)| {
            (binding.action, binding.toward, binding.keys.control().family())
                == (action, saved.toward, saved.default.control().family())
        });

        let only = alike.clone().next().filter(|_| alike.clone().count() == 1);
        alike
            .clone()
            .find(|(_, binding)| binding.keys == saved.default)
            .or(only)
            .map(|(index, _)| BindingRef { context, index })
    }
}

impl PlayerInput {
    /// The keys that a binding has for this player.
    pub fn keys(&self, binding: BindingRef) -> Option<Keys> {
        *self.keys.get(binding.context)?.get(binding.index)?
    }

    /// The keys to show in a prompt for `action`. It prefers keys on the kind of device that was used last, and then
    /// keys of a context on the stack.
    pub fn prompt(&self, action: ActionId) -> Option<Keys> {
        let bound = self
            .rules
            .bindings()
            .filter(|(_, def)| def.action == action)
            .filter_map(|(at, _)| Some((at, self.keys(at)?)));

        let remoteness = |(at, keys): &(BindingRef, Keys)| {
            (
                keys.control().family() != self.last_family(),
                !self.stack().iter().any(|entry| entry.context == at.context),
            )
        };

        bound.min_by_key(remoteness).map(|(_, keys)| keys)
    }

    /// Waits for the next input that suits `binding`. That input, and any other until then, does nothing else.
    pub fn listen(&mut self, binding: BindingRef) {
        self.signals.listening =
            Listening::For(self.rules.binding(binding).map_or(0, |def| def.keys.control().axes()));
    }

    /// Stops waiting for input.
    pub fn stop_listening(&mut self) {
        self.signals.listening = Listening::No;
    }

    /// The input that ended a [`listen`](Self::listen), once.
    pub fn take_heard(&mut self) -> Option<Keys> {
        let Listening::Heard(keys) = self.signals.listening else { return None };
        self.stop_listening();
        Some(keys)
    }

    /// The bindings that would fire along with `binding` if it had `keys`: those in its context, or in
    /// one that is planned beside it at the same priority. Shadowing is not a conflict.
    pub fn conflicts(&self, binding: BindingRef, keys: Keys) -> Vec<BindingRef> {
        let Some(def) = self.rules.binding(binding) else { return Vec::new() };
        let context = &self.rules.contexts[binding.context];

        let clashes = |(other, other_def): &(BindingRef, &BindingDef)| {
            let other_context = &self.rules.contexts[other.context];
            let together = other.context == binding.context
                || other_context.priority == context.priority && other_context.intersects(context);

            // A tap and a hold that the pack put on one key are meant to share it.
            let by_design = other_def.keys == def.keys
                || (other_def.action, other_def.toward) == (def.action, def.toward);
            together && !by_design && self.keys(*other).is_some_and(|other| other.overlaps(keys))
        };

        self.rules.bindings().filter(clashes).map(|(other, _)| other).collect()
    }

    /// Gives a binding new keys, or none. Returns the bindings that had those keys.
    ///
    /// # Errors
    /// The bindings in the way: the conflicts under [`OnConflict::Refuse`], or those that would have to
    /// change but are not remappable. Nothing has changed.
    pub fn rebind(
        &mut self,
        binding: BindingRef,
        keys: Option<Keys>,
        policy: OnConflict,
    ) -> Result<Vec<BindingRef>, Vec<BindingRef>> {
        let conflicts = keys.map_or(Vec::new(), |keys| self.conflicts(binding, keys));
        let mut changes = vec![(binding, keys)];
        match policy {
            OnConflict::Refuse if !conflicts.is_empty() => return Err(conflicts),
            OnConflict::Swap => {
                changes.extend(conflicts.iter().map(|&other| (other, self.keys(binding))))
            }
            OnConflict::Unbind => changes.extend(conflicts.iter().map(|&other| (other, None))),
            OnConflict::Refuse | OnConflict::Share => {}
        }

        let is_fixed = |at: &BindingRef| {
            self.rules.binding(*at).is_none() || !self.rules.contexts[at.context].remappable
        };
        let fixed: Vec<_> = changes.iter().map(|&(binding, _)| binding).filter(is_fixed).collect();
        if !fixed.is_empty() {
            return Err(fixed);
        }

        for (binding, keys) in changes {
            self.record(binding, keys);
        }

        self.refresh_settings();
        Ok(conflicts)
    }

    /// Gives a binding its default keys again.
    pub fn reset_binding(&mut self, binding: BindingRef) {
        self.record(binding, self.rules.binding(binding).map(|def| def.keys));
        self.refresh_settings();
    }

    /// Gives every binding its default keys again. Other settings stay.
    pub fn reset_bindings(&mut self) {
        self.settings.bindings.clear();
        self.refresh_settings();
    }

    fn record(&mut self, binding: BindingRef, keys: Option<Keys>) {
        self.settings.bindings.retain(|saved| self.rules.binding_for(saved) != Some(binding));

        if let Some(def) = self.rules.binding(binding).filter(|def| keys != Some(def.keys)) {
            let context = self.rules.names().of(binding.context).into();
            let action = self.rules.names().of(def.action).into();
            self.settings.bindings.push(Rebinding {
                context,
                action,
                toward: def.toward,
                default: def.keys,
                keys,
            });
        }
    }

    /// The player's sensitivity, inversion and toggle for an action.
    pub fn action_settings(&self, action: ActionId) -> ActionSettings {
        let saved = self
            .settings
            .actions
            .iter()
            .find(|(name, _)| self.rules.names().find(name) == Some(action));

        saved.map(|(_, settings)| *settings).unwrap_or_default()
    }

    /// Changes the player's sensitivity, inversion or toggle for an action.
    pub fn edit_action_settings(
        &mut self,
        action: ActionId,
        edit: impl FnOnce(&mut ActionSettings),
    ) {
        let mut settings = self.action_settings(action);
        edit(&mut settings);
        settings.sensitivity = settings.sensitivity.filter(|sensitivity| sensitivity.is_finite());

        self.settings.actions.retain(|name, _| self.rules.names().find(name) != Some(action));
        if settings != ActionSettings::default() {
            self.settings.actions.insert(self.rules.names().of(action).into(), settings);
        }

        self.refresh_settings();
    }

    /// The player's differences from the defaults, to save.
    pub fn settings(&self) -> &PlayerSettings {
        &self.settings
    }

    /// Takes saved settings. Returns a sentence for each entry that this pack has no place for, and
    /// for each changed key that now conflicts with another binding.
    pub fn set_settings(&mut self, settings: PlayerSettings) -> Vec<String> {
        self.settings = settings;
        self.refresh_settings();

        let names = self.rules.names();
        let mut notes = Vec::new();
        for saved in &self.settings.bindings {
            let Some(binding) = self.rules.binding_for(saved) else {
                notes.push(format!(
                    "`{}` has no binding like `{}` in `{}` that can be changed",
                    saved.action, saved.default, saved.context
                ));
                continue;
            };

            let Some(keys) = saved.keys else { continue };
            for other in self
                .conflicts(binding, keys)
                .into_iter()
                .filter_map(|other| self.rules.binding(other))
            {
                notes.push(format!(
                    "`{keys}` is on both `{}` and `{}`",
                    saved.action,
                    names.of(other.action)
                ));
            }
        }

        let unknown =
            self.settings.actions.keys().filter(|name| names.find::<ActionId>(name).is_none());
        notes.extend(unknown.map(|name| format!("there is no action `{name}`")));
        notes
    }

    /// Derives the keys, scales and calibrations from the settings.
    pub(super) fn refresh_settings(&mut self) {
        self.keys = self
            .rules
            .contexts
            .map(|_, context| context.bindings.iter().map(|binding| Some(binding.keys)).collect());

        for saved in &self.settings.bindings {
            if let Some(binding) = self.rules.binding_for(saved) {
                self.keys[binding.context][binding.index] = saved.keys;
            }
        }

        for (action, def) in self.rules.actions.iter() {
            let settings = self.action_settings(action);
            let memory = &mut self.actions[action];
            memory.scale =
                if def.kind == ActionKind::Button { Vec3::ONE } else { settings.scale() };
            memory.toggles = settings.toggle.unwrap_or(def.toggle);
            memory.latched &= memory.toggles;
        }

        let known = self.settings.calibration.iter().filter_map(|saved| {
            Some((self.rules.names().find(&saved.profile)?, saved.axis, saved.travel))
        });

        self.devices.calibrations = known.collect();
        self.stack.changed = true;
    }
}
