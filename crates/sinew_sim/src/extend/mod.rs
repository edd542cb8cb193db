//! What a game writes in Rust: sections, state, systems, steps, and bots' brains, tasks and tests.

pub(crate) mod bot_target;
pub(crate) mod bot_view;
pub(crate) mod brain;
pub(crate) mod linked;
pub(crate) mod section;
pub(crate) mod step;
pub(crate) mod system;
pub(crate) mod task;

use crate::content::behavior::BehaviorTable;
use crate::content::budgets::Budgets;
use crate::content::item_table::ItemTable;
use crate::{BotTask, BotTest, NavigationDef};
use std::any::TypeId;
use std::sync::Arc;

use schemars::JsonSchema;
use schemars::{Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use sinew_ability::{AbilityExtensions, AbilityRules};
use sinew_core::data::Registry;
use sinew_core::data::{RollbackState, StateKind, named_section};
use sinew_core::{CellId, Id, Names};
use sinew_input::InputExtensions;
use sinew_movement::{MovementExtensions, RootMotion, RootMotionId};

use crate::content::holders::HolderTable;
use crate::content::level_table::LevelTable;
use crate::content::weapon_table::WeaponTable;
use crate::extend::section::SectionEntry;
use crate::{Audience, Brain, CellDef, NetDef, PawnDef, PawnDefId, Section, System, TickPhase};

/// The Rust code that a pack can name, and that a tick runs. The default has all that is built in.
///
/// ```
/// use sinew_sim::{Audience, Extensions, Holder, System, SystemContext, TickPhase};
///
/// #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Census { most_pawns: usize }
///
/// struct CountPawns;
///
/// impl System for CountPawns {
///     fn run(&self, tick: &mut SystemContext) {
///         let mut census: Census = tick.world.state(tick.content, Holder::Match.id());
///         census.most_pawns = census.most_pawns.max(tick.world.pawns().len());
///         tick.commands.set_state(Holder::Match.id(), &census);
///     }
/// }
///
/// let mut extensions = Extensions::default();
/// extensions.add_state::<Census>("census", Audience::Everyone);
/// extensions.add_system("count_pawns", TickPhase::End, CountPawns);
/// ```
#[non_exhaustive]
pub struct Extensions {
    /// Modifiers and triggers.
    pub input: InputExtensions,
    /// Steps and magnitudes.
    pub abilities: AbilityExtensions,
    /// Movement features.
    pub movement: MovementExtensions,
    sections: Vec<SectionEntry>,
    states: Vec<StateEntry>,
    systems: Vec<SystemEntry>,
    brains: Vec<(&'static str, Arc<dyn Brain>)>,
    pub(crate) bot_tasks: Registry<dyn BotTask>,
    pub(crate) bot_tests: Registry<dyn BotTest>,
    /// The names of the sections, states, systems, brains, tasks and tests that the game has added, in order.
    added: Vec<&'static str>,
}

struct StateEntry {
    name: &'static str,
    type_id: TypeId,
    audience: Audience,
    declare: fn(&mut Names, &str) -> StateKind,
}

#[derive(Clone)]
pub(crate) struct SystemEntry {
    pub name: &'static str,
    /// A hash of the name, from which the system's keys derive.
    pub salt: u64,
    pub phase: TickPhase,
    pub system: Arc<dyn System>,
}

impl Default for Extensions {
    fn default() -> Self {
        let mut extensions = Self {
            input: InputExtensions::default(),
            abilities: AbilityExtensions::default(),
            movement: MovementExtensions::default(),
            sections: Vec::new(),
            states: Vec::new(),
            systems: Vec::new(),
            brains: Vec::new(),
            bot_tasks: Registry::default(),
            bot_tests: Registry::default(),
            added: Vec::new(),
        };

        crate::steps::add_built_in(&mut extensions.abilities);
        crate::states::add_built_in(&mut extensions);
        crate::systems::add_built_in(&mut extensions);
        crate::bots::add_built_in(&mut extensions);
        extensions.added.clear();
        extensions
    }
}

impl Extensions {
    /// Lets a pack have the section `[name]`, which is read as `S`. [`Content::section`](crate::Content::section) gives it.
    pub fn add_section<S: Section>(&mut self, name: &'static str) -> &mut Self {
        self.sections.retain(|section| section.name != name);
        self.sections.push(SectionEntry::new::<S>(name));
        self.note(name)
    }

    /// Lets any holder have a state of type `S`, which saves and the sync test call `name`. The state rolls back, and
    /// is sent to the clients of `audience`.
    pub fn add_state<S: RollbackState>(
        &mut self,
        name: &'static str,
        audience: Audience,
    ) -> &mut Self {
        let type_id = TypeId::of::<S>();
        self.states.retain(|state| state.name != name && state.type_id != type_id);
        self.states.push(StateEntry {
            name,
            type_id,
            audience,
            declare: Names::declare_state::<S>,
        });
        self.note(name)
    }

    /// Runs `system` in a phase of every tick, after those that were added before it. It takes the place of any
    /// system with this name.
    pub fn add_system(
        &mut self,
        name: &'static str,
        phase: TickPhase,
        system: impl System,
    ) -> &mut Self {
        let salt = sinew_core::Key::named(name).rng().next_u64();
        let entry = SystemEntry { name, salt, phase, system: Arc::new(system) };
        match self.systems.iter_mut().find(|known| known.name == name) {
            Some(known) => *known = entry,
            None => self.systems.push(entry),
        }
        self.note(name)
    }

    /// Asks `brain` for each bot's command, before those that were added before it. It takes the place of any brain
    /// with this name.
    pub fn add_brain(&mut self, name: &'static str, brain: impl Brain) -> &mut Self {
        self.brains.retain(|(known, _)| *known != name);
        self.brains.insert(0, (name, Arc::new(brain)));
        self.note(name)
    }

    /// Lets behaviours use the task `name`, whose settings are read as `T`. It takes the place of any task with this name.
    pub fn add_bot_task<T: BotTask + DeserializeOwned + JsonSchema>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.bot_tasks
            .add(name, SchemaGenerator::subschema_for::<T>, |task: T, _| Ok(Box::new(task)));
        self.note(name)
    }

    /// Lets behaviours use the test `name`, whose settings are read as `T`. It takes the place of any test with this name.
    pub fn add_bot_test<T: BotTest + DeserializeOwned + JsonSchema>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.bot_tests
            .add(name, SchemaGenerator::subschema_for::<T>, |test: T, _| Ok(Box::new(test)));
        self.note(name)
    }

    fn note(&mut self, name: &'static str) -> &mut Self {
        self.added.push(name);
        self
    }

    /// The names of the sections, states, systems, brains, tasks and tests that the game has added.
    pub(crate) fn added_names(&self) -> impl Iterator<Item = &str> {
        self.added.iter().copied()
    }

    /// The JSON Schema of each section that [`Content::read`](crate::Content::read) reads, by the section's name.
    #[doc(hidden)]
    pub fn section_schemas(&self, generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        let mut schemas = self.built_in_section_schemas(generator);
        schemas.extend(
            self.sections.iter().map(|section| (section.name, (section.schema)(generator))),
        );
        schemas
    }

    fn built_in_section_schemas(
        &self,
        generator: &mut SchemaGenerator,
    ) -> Vec<(&'static str, Schema)> {
        let own = vec![
            (PawnDefId::SECTION, named_section::<PawnDef>(generator)),
            (CellId::SECTION, named_section::<CellDef>(generator)),
            (NetDef::SECTION, generator.subschema_for::<NetDef>()),
            (RootMotionId::SECTION, named_section::<RootMotion>(generator)),
            (Budgets::SECTION, generator.subschema_for::<Budgets>()),
            (NavigationDef::SECTION, generator.subschema_for::<NavigationDef>()),
            BehaviorTable::section_schema(self, generator),
        ];
        self.movement.define(generator);

        [
            own,
            LevelTable::section_schemas(generator),
            HolderTable::section_schemas(generator),
            WeaponTable::section_schemas(generator),
            ItemTable::section_schemas(generator),
            self.input.section_schemas(generator),
            AbilityRules::section_schemas(&self.abilities, generator),
        ]
        .concat()
    }
}
