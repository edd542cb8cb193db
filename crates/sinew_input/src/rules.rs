//! All input definitions of a pack, read and checked.

use std::cmp::Reverse;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sinew_core::data::{Document, Loader, Registry, Value, named_section};
use sinew_core::graph::dependency_order;
use sinew_core::{CellId, Diagnostics, Id, MotionId, Names, Problems, Table, Time};

use crate::{
    ActionDef, ActionId, ActionKind, ConfigDef, ConfigId, ContextDef, ContextId, CursorDef,
    Handler, ModeDef, ModeId, Modifier, ModifierId, MotionDef, ProfileDef, ProfileId, Trigger,
    TriggerId, TriggerKind,
};

/// The settings under `[input]`.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InputSettings {
    /// How long a press waits for its ability, unless its binding says; none by default.
    pub buffer: Time,
    /// How soon a second button must follow a press to give it another try; off by default.
    pub plink: Time,
    /// How old a step of a motion may be; 16 frames by default.
    pub motion_window: Time,
    /// How long a charge is held; 10 frames by default.
    pub motion_charge: Time,
    /// How far a stick's axis must go to count in a motion; 0.35 by default.
    pub motion_dead_zone: f32,
    /// How far a stick must go to point at a spoke; 0.35 by default.
    pub wheel_dead_zone: f32,
    /// How far up or down a player can look, in degrees; 89 by default.
    pub pitch_limit: f32,
    /// The plan cursor.
    pub cursor: CursorDef,
}

impl Default for InputSettings {
    fn default() -> Self {
        Self {
            buffer: Time::ZERO,
            plink: Time::ZERO,
            motion_window: Time::from_frames(16),
            motion_charge: Time::from_frames(10),
            motion_dead_zone: 0.35,
            wheel_dead_zone: 0.35,
            pitch_limit: 89.0,
            cursor: CursorDef::default(),
        }
    }
}

/// The modifiers and triggers that a pack can name. The default has the built-in ones.
pub struct InputExtensions {
    modifiers: Registry<dyn Modifier>,
    triggers: Registry<dyn Trigger>,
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

/// The input definitions of a pack. They never change, and all players share them.
pub struct InputRules {
    names: Arc<Names>,
    settings: InputSettings,
    pub(crate) actions: Table<ActionId, ActionDef>,
    pub(crate) contexts: Table<ContextId, ContextDef>,
    pub(crate) modes: Table<ModeId, ModeDef>,
    pub(crate) configs: Table<ConfigId, ConfigDef>,
    pub(crate) motions: Table<MotionId, MotionDef>,
    pub(crate) profiles: Table<ProfileId, ProfileDef>,
    pub(crate) modifiers: Table<ModifierId, Option<Box<dyn Modifier>>>,
    pub(crate) triggers: Table<TriggerId, Option<Box<dyn Trigger>>>,
    /// Each use of a trigger as the pack wrote it, for explanations.
    pub(crate) trigger_text: Table<TriggerId, String>,
    pub(crate) by_priority: Vec<ContextId>,
    /// Each action's turn in a tick. One that a trigger reads comes before all that none reads.
    pub(crate) turn: Table<ActionId, u16>,
    /// Actions that can fire with no key of their own, such as combos.
    pub(crate) keyless: Vec<ActionId>,
}

impl InputRules {
    /// The built-in motion commands, as a TOML layer that goes under a pack's own files.
    pub const BUILT_IN: &str = include_str!("motions.toml");

    /// Reads the input sections of one TOML text, with `[tags]` and `[redirects]`.
    /// `[cells]` may be there to name cells.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml(text: &str) -> Result<Arc<Self>, Diagnostics> {
        Self::from_toml_with(text, &InputExtensions::default())
    }

    /// As [`InputRules::from_toml`], with a game's own modifiers and triggers.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml_with(
        text: &str,
        extensions: &InputExtensions,
    ) -> Result<Arc<Self>, Diagnostics> {
        let mut problems = Problems::default();
        let root = Document::from_layers(
            &[("built-in motions", Self::BUILT_IN), ("input.toml", text)],
            &mut problems,
        );
        let mut loader = Loader::new(&root, Names::default(), &mut problems);
        loader.declare_tags();
        loader.declare::<CellId>();
        Self::declare(&mut loader);
        let rules = Self::read(&mut loader, extensions);
        loader.refuse_unknown_sections();
        problems.into_result(Some(rules)).map(|(rules, _)| Arc::new(rules))
    }

    /// The first pass of a load: gives ids to the names in the input sections.
    pub fn declare(loader: &mut Loader<'_>) {
        loader.declare::<ActionId>();
        loader.declare::<ContextId>();
        loader.declare::<ModeId>();
        loader.declare::<ConfigId>();
        loader.declare::<MotionId>();
        loader.declare::<ProfileId>();
    }

    /// The second pass of a load. The result is fit for use only if no error was reported.
    pub fn read(loader: &mut Loader<'_>, extensions: &InputExtensions) -> Self {
        let mut rules = Self {
            settings: loader.read_section("input"),
            actions: loader.read_all(),
            contexts: loader.read_all(),
            modes: loader.read_all(),
            configs: loader.read_all(),
            motions: loader.read_all(),
            profiles: loader.read_all(),
            modifiers: extensions.modifiers.link(loader),
            triggers: extensions.triggers.link(loader),
            trigger_text: loader.compile_sites(|_, site| site.to_string()),
            by_priority: Vec::new(),
            turn: Table::default(),
            keyless: Vec::new(),
            names: Arc::new(loader.names.clone()),
        };
        rules.by_priority = rules.contexts.iter().map(|(id, _)| id).collect();
        rules.by_priority.sort_by_key(|&id| Reverse(rules.contexts[id].priority));
        rules.order_actions(loader);
        rules.check(loader);
        rules
    }

    /// The names of everything in these rules.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The settings under `[input]`.
    pub fn settings(&self) -> &InputSettings {
        &self.settings
    }

    /// The actions.
    pub fn actions(&self) -> &Table<ActionId, ActionDef> {
        &self.actions
    }

    /// The contexts.
    pub fn contexts(&self) -> &Table<ContextId, ContextDef> {
        &self.contexts
    }

    /// The input configs.
    pub fn configs(&self) -> &Table<ConfigId, ConfigDef> {
        &self.configs
    }

    /// The motion commands.
    pub fn motions(&self) -> &Table<MotionId, MotionDef> {
        &self.motions
    }

    /// The device profiles.
    pub fn profiles(&self) -> &Table<ProfileId, ProfileDef> {
        &self.profiles
    }

    pub(crate) fn triggers_of<'r>(
        &'r self,
        ids: &'r [TriggerId],
    ) -> impl Iterator<Item = &'r dyn Trigger> {
        ids.iter().filter_map(|&id| self.triggers[id].as_deref())
    }

    /// Whether one of these triggers can fire with no input of its own.
    pub(crate) fn fires_keyless(&self, triggers: &[TriggerId]) -> bool {
        self.triggers_of(triggers)
            .any(|trigger| trigger.kind() == TriggerKind::Explicit && !trigger.reads().is_empty())
    }

    fn order_actions(&mut self, loader: &mut Loader<'_>) {
        let mut needs = vec![Vec::new(); self.actions.len()];
        let bindings = self
            .contexts
            .iter()
            .flat_map(|(_, context)| &context.bindings)
            .map(|b| (b.action, &b.triggers));
        for (action, triggers) in
            self.actions.iter().map(|(id, action)| (id, &action.triggers)).chain(bindings)
        {
            needs[action.index()].extend(
                self.triggers_of(triggers).flat_map(Trigger::reads).map(|read| read.index()),
            );
        }
        let mut order = dependency_order(&needs).unwrap_or_else(|cycle| {
            let names: Vec<_> =
                cycle.iter().map(|&i| self.names.of(ActionId::from_index(i))).collect();
            loader.error(
                loader.node(ActionId::from_index(cycle[0])),
                format!("the triggers of `{}` wait for each other", names.join("`, `")),
            );
            Vec::new()
        });
        let mut is_read = vec![false; needs.len()];
        needs.iter().flatten().for_each(|&action| is_read[action] = true);
        order.sort_by_key(|&action| !is_read[action]);
        self.turn = self.actions.map(|_, _| 0);
        for (turn, action) in order.into_iter().enumerate() {
            self.turn[ActionId::from_index(action)] = turn as u16;
        }
        self.keyless = self
            .actions
            .iter()
            .filter(|(_, action)| self.fires_keyless(&action.triggers))
            .map(|(id, _)| id)
            .collect();
    }

    fn check(&self, loader: &mut Loader<'_>) {
        let (settings, node) = (&self.settings, loader.root().at("input"));
        loader.require_within(node, "motion_dead_zone", settings.motion_dead_zone, 0.0..=0.99);
        loader.require_within(node, "wheel_dead_zone", settings.wheel_dead_zone, 0.0..=0.99);
        loader.require_within(node, "pitch_limit", settings.pitch_limit, 0.0..=90.0);
        loader.require(
            settings.cursor.min.cmple(settings.cursor.max).all(),
            node.at("cursor"),
            "the cursor's `min` must not be above its `max`",
        );
        loader.check_all(&self.actions, |loader, _, action, node| {
            loader.require_within(node, "actuation", action.actuation, 0.001..=1e6)
        });
        loader.check_all(&self.motions, |loader, _, motion, node| {
            loader.require(!motion.is_empty(), node, "a motion needs `inputs`")
        });
        loader.check_all(&self.profiles, |loader, _, profile, node| profile.check(loader, node));
        loader.check_all(&self.contexts, |loader, _, context, node| {
            self.check_context(loader, context, node)
        });
        loader.check_all(&self.configs, |loader, _, config, node| {
            self.check_config(loader, config, node)
        });
    }

    fn check_context(&self, loader: &mut Loader<'_>, context: &ContextDef, node: &Value) {
        let restricted = !context.cells.is_empty() || !context.modes.is_empty();
        loader.require(
            !(context.shared && restricted),
            node.at("shared"),
            "a shared context is in every cell and mode, so it names none",
        );
        loader.require(
            context.bindings.len() <= 1024,
            node.at("bindings"),
            "a context has at most 1,024 bindings",
        );
        for (binding, node) in context.bindings.iter().zip(node.at("bindings").items()) {
            let action = &self.actions[binding.action];
            loader.require_within(node, "actuation", binding.actuation.unwrap_or(0.5), 0.001..=1e6);
            if let Some(toward) = binding.toward.filter(|_| loader.is_sound(binding.action)) {
                let fits = action.kind != ActionKind::Button
                    && action.kind.fit(toward.vector()) == toward.vector();
                loader.require(
                    fits,
                    node.at("toward"),
                    "this action has no such axis; set its `kind`",
                );
                loader.require(
                    binding.keys.control().axes() <= 1,
                    node.at("toward"),
                    "`toward` is for a key or one axis",
                );
            }
            if let Some(cell) = context
                .cells
                .iter()
                .find(|cell| !action.cells.is_empty() && !action.cells.contains(cell))
            {
                let (action, cell) = (self.names.of(binding.action), self.names.of(*cell));
                loader.error(
                    node.at("action"),
                    format!(
                        "`{action}` does not list the cell `{cell}`, which this context is for"
                    ),
                );
            }
        }
    }

    fn check_config(&self, loader: &mut Loader<'_>, config: &ConfigDef, node: &Value) {
        for (binding, node) in config.native.iter().zip(node.at("native").items()) {
            let kind = self.actions[binding.action].kind;
            let fits = match binding.handler {
                Handler::Move => kind != ActionKind::Button,
                handler => {
                    !handler.needs_axes() || matches!(kind, ActionKind::Axis2 | ActionKind::Axis3)
                }
            };
            loader.require(
                fits || !loader.is_sound(binding.action),
                node.at("handler"),
                "this handler needs an action with `kind = \"2d\"`",
            );
            loader.require(
                binding.handler != Handler::Wheel(0),
                node.at("handler"),
                "a wheel has 1 or more spokes",
            );
        }
        for (binding, node) in config.abilities.iter().zip(node.at("abilities").items()) {
            loader.require(
                binding.ability.as_ref().is_none_or(|name| !name.trim().is_empty()),
                node.at("ability"),
                "the ability has an empty name",
            );
            if let Some(tag) = self.actions[binding.action].tag.filter(|tag| *tag != binding.tag) {
                let (action, tag) = (self.names.of(binding.action), self.names.tags().name(tag));
                loader.error(node.at("tag"), format!("`{action}` says that its tag is `{tag}`"));
            }
        }
    }
}
