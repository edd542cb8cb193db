//! Every definition that a tick can read.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinew_ability::{AbilityId, AbilityRules};
use sinew_combat::{Arms, CombatRules, RecoilId, RecoilPattern, WeaponDef, WeaponId};
use sinew_core::collision::Collision;
use sinew_core::cover::{CoverGraph, CoverGraphId};
use sinew_core::data::Loader;
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{CellId, Id, Names, Severity, StateHash, Table, TickRate};
use sinew_input::{ContextId, InputRules, ProfileId};
use sinew_movement::{Features, RootMotion, RootMotionId};

use crate::combat::Armoury;
use crate::mobility::Mobility;
use crate::scenery::Scenery;
use crate::{
    CellDef, Extensions, Import, LevelDef, LevelId, NetDef, PawnDef, PawnDefId, PropDef, PropId,
};

/// A pack, compiled. It never changes, and any number of worlds can share it.
#[derive(Clone)]
pub struct Content {
    tick_rate: TickRate,
    pub(crate) input: Arc<InputRules>,
    pub(crate) abilities: Arc<AbilityRules>,
    pub(crate) pawns: Table<PawnDefId, PawnDef>,
    pub(crate) cells: Table<CellId, CellDef>,
    pub(crate) mobility: Table<PawnDefId, Mobility>,
    pub(crate) root_motions: Table<RootMotionId, RootMotion>,
    pub(crate) armoury: Arc<Armoury>,
    pub(crate) scenery: Arc<Scenery>,
    pub(crate) net: Arc<NetDef>,
    /// Fixed geometry that the game has added.
    pub(crate) added: Option<Arc<dyn Collision + Send + Sync>>,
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
        Scenery::declare(loader);
        Armoury::declare(loader);
        Mobility::declare(loader, &extensions.movement);
        InputRules::declare(loader);
        AbilityRules::declare(loader, &extensions.abilities);

        let mut parts = hash_parts(loader, tick_rate, extensions);
        let input = Arc::new(InputRules::read(loader, &extensions.input));
        let pawns = loader.read_all();

        // Before the abilities, whose names are the content's, and so must know the features' states.
        let mobility = Mobility::link(loader, &pawns, &extensions.movement);
        let abilities = Arc::new(AbilityRules::read(loader, &extensions.abilities));
        let content = Self {
            net: Arc::new(NetDef::read(loader, &abilities)),
            mobility,
            abilities,
            cells: loader.read_all(),
            root_motions: RootMotion::read_all(loader),
            scenery: Arc::new(Scenery::read(loader, import, &mut parts)),
            armoury: Arc::new(Armoury::read(loader)),
            added: None,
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
        let mut parts = self.parts.clone();
        parts.insert("colliders".into(), hash);
        Self { added: Some(collision), hash: StateHash::of(&parts), parts, ..self.clone() }
    }

    fn check(&self, loader: &mut Loader<'_>) {
        loader.check_all(&self.pawns, |loader, _, pawn, node| {
            pawn.movement.check(loader, node.at("movement"));
            for brain in pawn.brain.iter() {
                brain.check(loader, node.at("brain"));
            }

            loader.require(
                pawn.weapons.len() <= Arms::MAX_CARRIED,
                node.at("weapons"),
                "a pawn carries at most 32 weapons",
            );

            let normal = pawn
                .speed_scale
                .iter()
                .chain(&pawn.time_scale)
                .all(|scale| scale.normal.is_none_or(|normal| normal > 0.0));

            loader.require(normal, node, "`normal` must be above 0");
        });

        loader.check_all(&self.cells, |loader, _, cell, node| {
            for movement in cell.movement.iter() {
                movement.check(loader, node.at("movement"));
            }
        });

        loader.check_all(self.input.configs(), |loader, _, config, node| {
            for (binding, node) in config.abilities.iter().zip(node.at("abilities").items()) {
                let Some(name) = binding.ability.as_deref().filter(|name| !name.trim().is_empty())
                else {
                    continue;
                };

                match self.names().find::<AbilityId>(name) {
                    Some(ability)
                        if self.abilities.abilities()[ability].input == Some(binding.tag)
                            || !loader.is_sound(ability) => {}
                    Some(_) => loader.error(
                        node.at("ability"),
                        format!("`{name}` does not have this tag as its `input`"),
                    ),
                    None => {
                        let help = loader
                            .suggest(AbilityId::KIND, name)
                            .filter(|help| help.starts_with("did"));

                        loader.problems.report(
                            Severity::Warning,
                            node.at("ability").span,
                            format!("no ability `{name}` is defined yet"),
                            help,
                        );
                    }
                }
            }
        });
    }

    /// The names of everything in it.
    pub fn names(&self) -> &Names {
        self.abilities.names()
    }

    /// Ticks a second.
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

    /// The sorts of pawn.
    pub fn pawns(&self) -> &Table<PawnDefId, PawnDef> {
        &self.pawns
    }

    /// The cells.
    pub fn cells(&self) -> &Table<CellId, CellDef> {
        &self.cells
    }

    /// The weapons.
    pub fn weapons(&self) -> &Table<WeaponId, WeaponDef> {
        &self.armoury.weapons
    }

    /// The recoil patterns.
    pub fn recoil_patterns(&self) -> &Table<RecoilId, RecoilPattern> {
        &self.armoury.patterns
    }

    /// The numbers that all weapons share.
    pub fn combat(&self) -> &CombatRules {
        &self.armoury.def.rules
    }

    /// How it is played over a network.
    pub fn net(&self) -> &NetDef {
        &self.net
    }

    /// The movement features of a sort of pawn.
    pub fn features(&self, pawn_type: PawnDefId) -> &Features {
        &self.mobility[pawn_type].features
    }

    /// The levels.
    pub fn levels(&self) -> &Table<LevelId, LevelDef> {
        &self.scenery.levels
    }

    /// The props.
    pub fn props(&self) -> &Table<PropId, PropDef> {
        &self.scenery.props
    }

    /// The cover graphs.
    pub fn cover_graphs(&self) -> &Table<CoverGraphId, CoverGraph> {
        &self.scenery.cover_graphs
    }

    /// The surfaces.
    pub fn surfaces(&self) -> &Table<SurfaceId, Surface> {
        &self.scenery.surfaces
    }

    /// A hash of all that can change a tick. Comments, file layout and keys do not count.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// Says which definitions differ from those that `then` has the hashes of.
    #[doc(hidden)]
    pub fn changes_since(&self, then: &BTreeMap<String, StateHash>) -> String {
        let now = &self.parts;
        let differing = then.iter().filter(|(name, hash)| now.get(*name) != Some(hash));
        let old = differing.map(|(name, _)| {
            format!("`{name}` {}", if now.contains_key(name) { "changed" } else { "is gone" })
        });
        let new = now.keys().filter(|name| !then.contains_key(*name));
        let mut all: Vec<_> = old.chain(new.map(|name| format!("`{name}` is new"))).collect();

        if all.len() > 8 {
            all[8] = format!("and {} more", all.len() - 8);
            all.truncate(9);
        }

        all.join(", ")
    }

    /// The hash of each definition, as `section.name`, so that two contents can say where they differ.
    #[doc(hidden)]
    pub fn hashed_parts(&self) -> &BTreeMap<String, StateHash> {
        &self.parts
    }
}

fn hash_parts(
    loader: &Loader<'_>,
    tick_rate: TickRate,
    extensions: &Extensions,
) -> BTreeMap<String, StateHash> {
    // These act before a command is made, after a tick, or only at load.
    let outside = [
        "pack",
        "tags",
        "redirects",
        "rules",
        NetDef::SECTION,
        ContextId::SECTION,
        ProfileId::SECTION,
        "action_clips",
        "bodies",
        "catalog_profiles",
        "choosers",
        "databases",
    ];

    let sections =
        loader.root().entries().iter().filter(|section| !outside.contains(&section.key.as_str()));
    let definitions =
        sections.flat_map(|section| {
            section.value.entries().iter().map(move |entry| {
                (format!("{}.{}", section.key, entry.key), entry.value.fingerprint())
            })
        });

    // Every program has the built-in steps and features, so a release that adds one changes no hash.
    let built_in = Extensions::default();
    let steps = extensions
        .abilities
        .names()
        .filter(|name| !built_in.abilities.names().any(|own| own == *name));

    let features = extensions
        .movement
        .names()
        .filter(|name| !built_in.movement.names().any(|own| own == *name));

    let added: Vec<_> = steps.chain(features).collect();
    let whole = [
        ("tags", StateHash::of(&loader.names.all("tag").collect::<Vec<_>>())),
        ("tick_rate", StateHash::of(&tick_rate.hertz())),
        ("extensions", StateHash::of(&added)),
    ];

    definitions.chain(whole.map(|(name, hash)| (name.to_owned(), hash))).collect()
}
