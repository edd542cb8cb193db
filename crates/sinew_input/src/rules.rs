//! All input definitions of a pack, read and checked.

use std::cmp::Reverse;
use std::sync::Arc;

use sinew_core::data::{Document, Loader};
use sinew_core::graph::dependency_order;
use sinew_core::{CellId, Diagnostics, Id, MotionId, Names, Problems, Table, Time};

use crate::input_settings::InputSettings;
use crate::{
    ActionDef, ActionId, ConfigDef, ConfigId, ContextDef, ContextId, Handler, InputExtensions,
    ModeDef, ModeId, Modifier, ModifierId, MotionDef, ProfileDef, ProfileId, Trigger, TriggerId,
    TriggerKind,
};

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
    /// Each action's place in the order of evaluation. One that a trigger reads comes before all that none reads.
    pub(crate) evaluation_order: Table<ActionId, u16>,
    /// Actions that can fire with no key of their own, such as combos.
    pub(crate) keyless: Vec<ActionId>,
    /// The number of ability bindings, in all configs, whose presses wait in the buffer.
    pub(crate) buffered_bindings: usize,
    /// Whether any config binds a stick for motion commands.
    pub(crate) has_motion_stick: bool,
}

impl InputRules {
    /// The built-in motion commands, as a TOML layer that goes under a pack's own files.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn declare(loader: &mut Loader<'_>) {
        loader.declare::<ActionId>();
        loader.declare::<ContextId>();
        loader.declare::<ModeId>();
        loader.declare::<ConfigId>();
        loader.declare::<MotionId>();
        loader.declare::<ProfileId>();
    }

    /// The second pass of a load. The result is fit for use only if no error was reported.
    #[doc(hidden)]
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
            evaluation_order: Table::default(),
            keyless: Vec::new(),
            buffered_bindings: 0,
            has_motion_stick: false,
            names: Arc::new(loader.names.clone()),
        };

        rules.by_priority = rules.contexts.iter().map(|(id, _)| id).collect();
        rules.by_priority.sort_by_key(|&id| Reverse(rules.contexts[id].priority));
        rules.order_actions(loader);
        rules.count_bindings();
        rules.check(loader);
        rules
    }

    /// Notes the bindings that decide how much room a pawn's input needs.
    fn count_bindings(&mut self) {
        for (_, config) in self.configs.iter() {
            let buffered = config
                .abilities
                .iter()
                .filter(|binding| binding.buffer.unwrap_or(self.settings.buffer) > Time::ZERO);

            self.buffered_bindings += buffered.count();
            self.has_motion_stick |=
                config.native.iter().any(|binding| binding.handler == Handler::Motion);
        }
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

    /// Orders the actions so that each comes after those that its triggers read, and reports a cycle.
    fn order_actions(&mut self, loader: &mut Loader<'_>) {
        let mut needs = vec![Vec::new(); self.actions.len()];
        let bindings = self
            .contexts
            .iter()
            .flat_map(|(_, context)| &context.bindings)
            .map(|binding| (binding.action, &binding.triggers));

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
        for &action in needs.iter().flatten() {
            is_read[action] = true;
        }

        order.sort_by_key(|&action| !is_read[action]);

        self.evaluation_order = self.actions.map(|_, _| 0);
        for (turn, action) in order.into_iter().enumerate() {
            self.evaluation_order[ActionId::from_index(action)] = turn as u16;
        }

        self.keyless = self
            .actions
            .iter()
            .filter(|(_, action)| self.fires_keyless(&action.triggers))
            .map(|(id, _)| id)
            .collect();
    }
}

impl InputRules {
    /// The contexts for a cell and mode, from the highest priority down, then by name.
    pub fn plan(
        &self,
        cell: Option<CellId>,
        mode: Option<ModeId>,
    ) -> impl Iterator<Item = ContextId> {
        let exclusive =
            mode.and_then(|mode| self.modes.get(mode)).is_some_and(|mode| mode.exclusive);
        self.by_priority.iter().copied().filter(move |&id| {
            let context = &self.contexts[id];
            let in_cell =
                context.cells.is_empty() || cell.is_some_and(|cell| context.cells.contains(&cell));
            let in_mode = mode.is_some_and(|mode| context.modes.contains(&mode))
                || context.modes.is_empty() && !exclusive;
            context.shared || context.is_planned() && in_cell && in_mode
        })
    }
}
