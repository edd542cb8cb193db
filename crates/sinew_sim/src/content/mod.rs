//! Every definition that a tick can read.

pub(crate) mod behavior;
pub(crate) mod brain;
pub(crate) mod budgets;
mod capacity;
pub(crate) mod cell;
pub(crate) mod colliders;
pub(crate) mod hashes;
pub(crate) mod holders;
pub(crate) mod interaction;
pub(crate) mod item;
pub(crate) mod item_table;
pub(crate) mod level;
pub(crate) mod level_table;
pub(crate) mod loot;
pub(crate) mod match_rules;
pub(crate) mod navigation;
pub(crate) mod net;
pub(crate) mod object;
mod object_checks;
pub(crate) mod pawn;
pub(crate) mod pawn_movement;
pub(crate) mod route;
pub(crate) mod scale_by;
pub(crate) mod weapon_table;

use crate::BotTask;
use crate::content::colliders::ColliderTable;
use crate::content::item_table::ItemTable;
use crate::navigation::cache::MeshCache;
use crate::{ItemDef, ItemId, LootTable, LootTableId, MatchDef};
use sinew_collision::Shapes;
use std::collections::BTreeMap;
use std::sync::Arc;

use self::behavior::{BehaviorDef, BehaviorId, BehaviorTable, BotTaskId};
use self::budgets::Budgets;
use self::navigation::NavigationDef;
use sinew_ability::{AbilityId, AbilityRules, Actor};
use sinew_combat::{CombatRules, RecoilId, RecoilPattern, WeaponDef, WeaponId};
use sinew_core::collision::Collision;
use sinew_core::cover::{CoverGraph, CoverGraphId};
use sinew_core::data::{Loader, Value};
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{CellId, Id, Names, Severity, StateHash, Table, TickRate};
use sinew_input::{AbilityBinding, InputRules};
use sinew_movement::{Features, RootMotion, RootMotionId};

use crate::content::cell::CellDef;
use crate::content::holders::{HolderTable, TeamDef, TeamDefId};
use crate::content::level::{LevelDef, LevelId};
use crate::content::level_table::{Import, LevelTable};
use crate::content::net::NetDef;
use crate::content::object::{ObjectDef, ObjectDefId, ObjectType, PropDef, PropId};
use crate::content::pawn::{PawnDef, PawnDefId};
use crate::content::pawn_movement::PawnMovement;
use crate::content::scale_by::ScaleBy;
use crate::content::weapon_table::WeaponTable;
use crate::extend::linked::LinkedExtensions;
use crate::{Extensions, ObjectKind, Section, Start};

/// A compiled pack. It never changes, and any number of worlds can share it.
#[derive(Clone)]
pub struct Content {
    tick_rate: TickRate,
    pub(crate) input: Arc<InputRules>,
    pub(crate) abilities: Arc<AbilityRules>,
    pub(crate) pawns: Table<PawnDefId, PawnDef>,
    pub(crate) cells: Table<CellId, CellDef>,
    pub(crate) pawn_movement: Table<PawnDefId, PawnMovement>,
    pub(crate) root_motions: Table<RootMotionId, RootMotion>,
    pub(crate) weapon_table: Arc<WeaponTable>,
    pub(crate) level_table: Arc<LevelTable>,
    pub(crate) item_table: Arc<ItemTable>,
    pub(crate) net: Arc<NetDef>,
    pub(crate) holders: HolderTable,
    pub(crate) behavior_table: Arc<BehaviorTable>,
    navigation: NavigationDef,
    pub(crate) budgets: Budgets,
    /// The meshes that have been baked so far.
    pub(crate) meshes: Arc<MeshCache>,
    /// Whether any pawn type's brain hears.
    has_listeners: bool,
    pub(crate) extensions: Arc<LinkedExtensions>,
    /// Fixed geometry that the game has added.
    pub(crate) added: Option<Arc<dyn Collision + Send + Sync>>,
    /// The colliders that the game has added.
    pub(crate) colliders: Arc<ColliderTable>,
    /// The hash of each definition, by `section.name`.
    parts: BTreeMap<String, StateHash>,
    hash: StateHash,
}

impl Content {
    /// The built-in definitions, as a TOML layer that goes under a pack's own files.
    #[doc(hidden)]
    pub const BUILT_IN: &str = InputRules::BUILT_IN;

    /// Reads every section that a simulation needs. The result is fit for use only if no error was reported.
    #[doc(hidden)]
    pub fn read(
        loader: &mut Loader<'_>,
        tick_rate: TickRate,
        extensions: &Extensions,
        import: &mut Import<'_>,
    ) -> Self {
        loader.declare_tags();
        loader.declare::<CellId>();
        loader.declare::<PawnDefId>();
        loader.declare::<RootMotionId>();
        loader.declare::<TeamDefId>();
        loader.declare::<BehaviorId>();
        LevelTable::declare(loader);
        WeaponTable::declare(loader);
        ItemTable::declare(loader);
        PawnMovement::declare(loader, &extensions.movement);
        InputRules::declare(loader);
        AbilityRules::declare(loader, &extensions.abilities);

        let mut parts = hashes::hash_parts(loader, tick_rate, extensions);
        let input = Arc::new(InputRules::read(loader, &extensions.input));
        let pawns: Table<PawnDefId, PawnDef> = loader.read_all();

        // Features, objects, behaviours and a game's own sections are read before the abilities, which copy the table of
        // names and compile every formula.
        let pawn_movement = PawnMovement::link(loader, &pawns, &extensions.movement);
        let level_table = Arc::new(LevelTable::read(loader, import, &mut parts));
        let linked = LinkedExtensions::read(loader, extensions);
        let behavior_table = Arc::new(BehaviorTable::read(loader, extensions));
        let abilities = Arc::new(AbilityRules::read(loader, &extensions.abilities));
        let has_listeners = pawns
            .iter()
            .filter_map(|(_, pawn)| pawn.brain.as_ref())
            .any(|brain| brain.hearing > 0.0);
        let content = Self {
            net: Arc::new(NetDef::read(loader, &abilities)),
            pawn_movement,
            abilities,
            cells: loader.read_all(),
            root_motions: RootMotion::read_all(loader),
            level_table,
            item_table: Arc::new(ItemTable::read(loader)),
            weapon_table: Arc::new(WeaponTable::read(loader)),
            holders: HolderTable::read(loader),
            behavior_table,
            navigation: NavigationDef::read(loader),
            budgets: Budgets::read(loader),
            meshes: Arc::default(),
            has_listeners,
            extensions: Arc::new(linked),
            added: None,
            colliders: Arc::default(),
            hash: StateHash::of(&parts),
            tick_rate,
            input,
            pawns,
            parts,
        };

        content.check(loader);
        content
    }

    /// This content with fixed geometry of the game's own in every level, in place of any that was added before.
    /// With no level, it takes the place of the plane. `hash` must change whenever the geometry does.
    pub fn with_collision(
        &self,
        collision: Arc<dyn Collision + Send + Sync>,
        hash: StateHash,
    ) -> Self {
        Self { added: Some(collision), ..self.without_additions(hash) }
    }

    /// As [`Content::with_collision`], for shapes that host commands can move and turn off one at a time, as
    /// [`Holder::collider`](crate::Holder::collider). A replay keeps them, so it plays with the pack alone.
    pub fn with_colliders(&self, colliders: Vec<Shapes>, hash: StateHash) -> Self {
        Self { colliders: Arc::new(ColliderTable::new(colliders)), ..self.without_additions(hash) }
    }

    /// This content with none of the game's own geometry, and with the hash of what is to take its place.
    fn without_additions(&self, hash: StateHash) -> Self {
        let mut parts = self.parts.clone();
        parts.insert("colliders".into(), hash);
        let meshes = Arc::new(MeshCache::starting_with(self.meshes.baked_ahead.clone()));
        Self {
            added: None,
            colliders: Arc::default(),
            meshes,
            hash: StateHash::of(&parts),
            parts,
            ..self.clone()
        }
    }

    /// The shapes of each collider that the game has added, where it was built.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = &Shapes> {
        self.colliders.defs.iter().map(|def| &def.shapes)
    }

    /// The position of a collider where it was built, which is the middle of its shapes.
    pub fn collider_position(&self, index: u32) -> Option<sinew_core::Vec3> {
        self.object_type(ObjectKind::Collider(index)).map(ObjectType::middle)
    }

    /// This content with tiles of navigation meshes that were baked ahead. They save time, and change no result.
    pub fn with_baked_tiles(self, tiles: sinew_nav::BakedTiles) -> Self {
        Self { meshes: Arc::new(MeshCache::starting_with(tiles)), ..self }
    }

    fn check(&self, loader: &mut Loader<'_>) {
        self.check_ability_capacity(loader);
        self.behavior_table.check(self, loader);
        self.net.check_bots(&self.pawns, loader);
        loader.check_all(&self.pawns, |loader, _, pawn, node| pawn.check(self, loader, node));
        loader
            .check_all(self.props(), |loader, _, prop, node| self.check_object(loader, prop, node));
        loader.check_all(self.objects(), |loader, _, object, node| {
            self.check_object(loader, object, node)
        });
        loader.check_all(self.items(), |loader, id, item, node| item.check(self, loader, id, node));
        loader.check_all(&self.cells, |loader, _, cell, node| {
            if let Some(movement) = &cell.movement {
                movement.check(loader, node.at("movement"));
            }
        });
        loader.check_all(self.input.configs(), |loader, _, config, node| {
            for (binding, node) in config.abilities.iter().zip(node.at("abilities").items()) {
                self.check_binding(loader, binding, node.at("ability"));
            }
        });
    }

    /// Checks that the ability which a binding names exists, and listens to the binding's tag.
    fn check_binding(&self, loader: &mut Loader<'_>, binding: &AbilityBinding, node: &Value) {
        let Some(name) = binding.ability.as_deref().filter(|name| !name.trim().is_empty()) else {
            return;
        };

        let Some(ability) = self.names().find::<AbilityId>(name) else {
            let help = loader.suggest(AbilityId::KIND, name).filter(|help| help.starts_with("did"));
            let message = format!("no ability `{name}` is defined yet");
            return loader.problems.report(Severity::Warning, node.span, message, help);
        };

        if loader.is_sound(ability)
            && self.abilities.abilities()[ability].input != Some(binding.tag)
        {
            loader.error(node, format!("`{name}` does not have this tag as its `input`"));
        }
    }

    /// The names of everything in the content.
    pub fn names(&self) -> &Names {
        self.abilities.names()
    }

    /// The number of ticks in a second.
    pub fn tick_rate(&self) -> TickRate {
        self.tick_rate
    }

    /// The input definitions.
    pub fn input(&self) -> &Arc<InputRules> {
        &self.input
    }

    /// The attributes, effects and abilities.
    pub fn abilities(&self) -> &Arc<AbilityRules> {
        &self.abilities
    }

    /// The pawn types.
    pub fn pawns(&self) -> &Table<PawnDefId, PawnDef> {
        &self.pawns
    }

    /// What bots may do.
    pub fn behaviors(&self) -> &Table<BehaviorId, BehaviorDef> {
        &self.behavior_table.behaviors
    }

    /// One of the tasks of a behaviour.
    pub fn bot_task(&self, task: BotTaskId) -> Option<&dyn BotTask> {
        self.behavior_table.tasks.get(task)?.as_deref()
    }

    /// The pack's `[navigation]` section.
    pub fn navigation(&self) -> &NavigationDef {
        &self.navigation
    }

    /// Whether the brain of any pawn type has `hearing`.
    pub fn has_listeners(&self) -> bool {
        self.has_listeners
    }

    /// The cells.
    pub fn cells(&self) -> &Table<CellId, CellDef> {
        &self.cells
    }

    /// The weapons.
    pub fn weapons(&self) -> &Table<WeaponId, WeaponDef> {
        &self.weapon_table.weapons
    }

    /// The recoil patterns.
    pub fn recoil_patterns(&self) -> &Table<RecoilId, RecoilPattern> {
        &self.weapon_table.patterns
    }

    /// The numbers that all weapons share.
    pub fn combat(&self) -> &CombatRules {
        &self.weapon_table.def.rules
    }

    /// The pack's `[net]` section.
    pub fn net(&self) -> &NetDef {
        &self.net
    }

    /// Where players start in a level: at its own `starts`, or with none at those of `[net]`.
    pub fn starts(&self, level: Option<LevelId>) -> &[Start] {
        let of_level = level.map(|level| &self.levels()[level].starts);
        of_level.filter(|starts| !starts.is_empty()).unwrap_or(&self.net.starts)
    }

    /// The movement features of a pawn type.
    pub fn features(&self, pawn_type: PawnDefId) -> &Features {
        &self.pawn_movement[pawn_type].features
    }

    /// The levels.
    pub fn levels(&self) -> &Table<LevelId, LevelDef> {
        &self.level_table.levels
    }

    /// The props.
    pub fn props(&self) -> &Table<PropId, PropDef> {
        &self.level_table.props
    }

    /// The types of object.
    pub fn objects(&self) -> &Table<ObjectDefId, ObjectDef> {
        &self.level_table.objects
    }

    /// The definition of a prop or a type of object. A projectile has none.
    pub fn object_def(&self, kind: ObjectKind) -> Option<&ObjectDef> {
        match kind {
            ObjectKind::Collider(index) => self.colliders.defs.get(index as usize),
            _ => self.level_table.object_def(kind),
        }
    }

    /// What loading has worked out about an object's definition.
    pub(crate) fn object_type(&self, kind: ObjectKind) -> Option<&ObjectType> {
        match kind {
            ObjectKind::Collider(index) => self.colliders.types.get(index as usize),
            _ => self.level_table.object_type(kind),
        }
    }

    /// The teams that have attributes or abilities.
    pub fn teams(&self) -> &Table<TeamDefId, TeamDef> {
        &self.holders.teams
    }

    /// The pack's `[match]` section, if it has one.
    pub fn match_rules(&self) -> Option<&MatchDef> {
        self.holders.of_match.as_ref()
    }

    /// The items.
    pub fn items(&self) -> &Table<ItemId, ItemDef> {
        &self.item_table.items
    }

    /// The loot tables.
    pub fn loot_tables(&self) -> &Table<LootTableId, LootTable> {
        &self.item_table.loot_tables
    }

    /// The baked paths that the step `root_motion` follows.
    pub fn root_motions(&self) -> &Table<RootMotionId, RootMotion> {
        &self.root_motions
    }

    /// What an actor's attributes multiply its rate of fire by, as `rate` under `[combat]` says.
    pub fn fire_rate_scale(&self, actor: &Actor) -> f32 {
        ScaleBy::read(self.weapon_table.def.rate, actor)
    }

    /// A game's own section, if the pack has it. See [`Extensions::add_section`].
    pub fn section<S: Section>(&self) -> Option<&S> {
        self.extensions.section()
    }

    /// The cover graphs.
    pub fn cover_graphs(&self) -> &Table<CoverGraphId, CoverGraph> {
        &self.level_table.cover_graphs
    }

    /// A level's cover: the graph that it names, with the anchors that its model places.
    pub fn cover_of(&self, level: LevelId) -> Option<&CoverGraph> {
        self.level_table.level_cover.get(level)?.as_ref()
    }

    /// The surfaces.
    pub fn surfaces(&self) -> &Table<SurfaceId, Surface> {
        &self.level_table.surfaces
    }

    /// A hash of all that can change a tick. Comments, file layout and keys do not count.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// Says which definitions differ from those that `then` has the hashes of.
    #[doc(hidden)]
    pub fn changes_since(&self, then: &BTreeMap<String, StateHash>) -> String {
        hashes::describe_changes(then, &self.parts)
    }

    /// The hash of each definition, as `section.name`, so that two contents can say where they differ.
    #[doc(hidden)]
    pub fn hashed_parts(&self) -> &BTreeMap<String, StateHash> {
        &self.parts
    }
}
