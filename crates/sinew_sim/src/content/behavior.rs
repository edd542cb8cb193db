//! What bots may do, as `[behaviors]` defines it.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use sinew_core::data::{Loader, Shorthand, Value, named_section};
use sinew_core::{Id, Table, Time};
use sinew_input::ActionId;

use crate::{BotTarget, BotTask, BotTest, Content, Extensions};

sinew_core::define_id!(
    /// Names a [`BehaviorDef`].
    BehaviorId, "$id:behavior", "behaviors"
);
sinew_core::define_site!(
    /// One use of a [`BotTask`].
    BotTaskId, "$at:task"
);
sinew_core::define_site!(
    /// One use of a [`BotTest`].
    BotTestId, "$at:test"
);

/// One thing that a bot may do, as `[behaviors.NAME]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BehaviorDef {
    /// The tests that must all pass for the behaviour to start.
    pub when: Vec<BotTestId>,
    /// The tests that must all pass for the behaviour to go on; those of `when` by default.
    #[serde(rename = "while")]
    pub goes_on_while: Option<Vec<BotTestId>>,
    /// A test whose value is the behaviour's score; 1 by default. The highest score goes first, and one of 0 or less never runs.
    pub score: Option<BotTestId>,
    /// What the bot does, in order.
    pub tasks: Vec<BotTaskId>,
    /// Whether the bot aims at its enemy and attacks meanwhile; true by default.
    pub fights: bool,
    /// The share of full speed at which the bot walks; 1 by default.
    pub speed: f32,
    /// Actions that the bot holds meanwhile, such as crouch or sprint.
    pub holds: Vec<ActionId>,
    /// `when` and `score` as they are written, in a clause.
    #[serde(skip)]
    pub(crate) reason: String,
    /// The name of each task.
    #[serde(skip)]
    pub(crate) task_names: Vec<String>,
}

impl Default for BehaviorDef {
    fn default() -> Self {
        Self {
            when: Vec::new(),
            goes_on_while: None,
            score: None,
            tasks: Vec::new(),
            fights: true,
            speed: 1.0,
            holds: Vec::new(),
            reason: String::new(),
            task_names: Vec::new(),
        }
    }
}

impl BehaviorDef {
    /// This behaviour, with the words that explain it.
    fn described(&self, node: &Value) -> Self {
        let clauses = [("when", "it passes"), ("score", "it scores best by")];
        let reasons = clauses
            .into_iter()
            .filter_map(|(key, words)| Some(format!("{words} {}", node.get(key)?)));
        let tasks = node.get("tasks").into_iter().flat_map(Value::items);

        Self {
            reason: reasons.collect::<Vec<_>>().join(" and "),
            task_names: tasks.filter_map(|task| Some(task.as_variant()?.0.to_owned())).collect(),
            ..self.clone()
        }
    }
}

/// A bot's press of one action.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("action"))]
#[non_exhaustive]
pub struct PressDef {
    /// The action to press.
    #[serde(alias = "$value")]
    pub action: ActionId,
    /// The tests that must all pass.
    #[serde(default)]
    pub when: Vec<BotTestId>,
    /// What the bot aims at meanwhile. If that is not there, nothing is pressed.
    pub at: Option<BotTarget>,
    /// The degrees above `at` that the bot aims, for a throw.
    #[serde(default)]
    pub pitch: f32,
    /// How long the action is held; one tick by default.
    #[serde(default)]
    pub hold: Time,
}

impl PressDef {
    /// Checks what the types alone do not refuse.
    ///
    /// # Errors
    /// What is wrong, in a designer's words.
    pub fn check(&self) -> Result<(), String> {
        if !(-90.0..=90.0).contains(&self.pitch) {
            return Err("`pitch` is from -90 to 90".into());
        }

        self.at.as_ref().map_or(Ok(()), BotTarget::check)
    }
}

/// The behaviours, with each use of a task or a test. A use with a problem is `None`.
pub(crate) struct BehaviorTable {
    pub behaviors: Table<BehaviorId, BehaviorDef>,
    pub tasks: Table<BotTaskId, Option<Box<dyn BotTask>>>,
    pub tests: Table<BotTestId, Option<Box<dyn BotTest>>>,
}

impl BehaviorTable {
    /// The most tasks of one behaviour.
    const MAX_TASKS: usize = 64;

    pub(crate) fn section_schema(
        extensions: &Extensions,
        generator: &mut SchemaGenerator,
    ) -> (&'static str, Schema) {
        extensions.bot_tasks.define::<BotTaskId>(generator);
        extensions.bot_tests.define::<BotTestId>(generator);

        (BehaviorId::SECTION, named_section::<BehaviorDef>(generator))
    }

    /// Reads the section. Tasks are built before tests, since their settings hold tests.
    pub(crate) fn read(loader: &mut Loader<'_>, extensions: &Extensions) -> Self {
        let behaviors = loader
            .read_all::<BehaviorId, BehaviorDef>()
            .map(|id, def| def.described(loader.node(id)));
        loader.check_all(&behaviors, |loader, _, behavior, node| {
            loader.require_within(node, "speed", behavior.speed, 0.1..=1.0);
            loader.require(
                behavior.tasks.len() <= Self::MAX_TASKS,
                node.at("tasks"),
                "a behaviour has at most 64 tasks",
            );
            loader.require(
                behavior.holds.len() <= 4,
                node.at("holds"),
                "a behaviour holds at most 4 actions",
            );
        });

        Self {
            behaviors,
            tasks: extensions.bot_tasks.link(loader),
            tests: extensions.bot_tests.link(loader),
        }
    }

    /// Reports what each task and test finds wrong with its own settings.
    pub(crate) fn check(&self, content: &Content, loader: &mut Loader<'_>) {
        fn report(loader: &mut Loader<'_>, id: impl Id, checked: Option<Result<(), String>>) {
            if let (Some(site), Some(Err(flaw))) = (loader.site(id), checked) {
                loader.error(site, flaw);
            }
        }

        for (id, task) in self.tasks.iter() {
            report(loader, id, task.as_ref().map(|task| task.check(content)));
        }
        for (id, test) in self.tests.iter() {
            report(loader, id, test.as_ref().map(|test| test.check(content)));
        }
    }
}
