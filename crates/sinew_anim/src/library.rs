//! A pack's animation sections.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;
use sinew_core::data::{Document, Loader, Value, named_section};
use sinew_core::{
    CellId, Diagnostics, Id, Names, Problems, Severity, Table, Tag, TagQuery, did_you_mean,
};

use crate::chooser::{self, fits};
use crate::usage::Usage;
use crate::{
    ActionClip, ActionClipId, Approach, BlendSpaceDef, BlendSpaceId, BuildSettings, CatalogProfile,
    CatalogProfileId, Chooser, ChooserId, Clip, ClipSection, Database, Facts, GripDef, GripId,
    MatchSettings, Physique, RigNames, SocketDef, SocketId, gait, model_clips,
};

sinew_core::define_id!(
    /// Names a [`DatabaseDef`].
    DatabaseId, "$id:database", "databases"
);
sinew_core::define_id!(
    /// Names a [`BodyDef`].
    BodyId, "$id:body", "bodies"
);

/// A database and when it is used, as `[databases.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DatabaseDef {
    /// The file that `sinew anim build` makes, from this file's folder. With none, it is the built-in clips.
    pub file: Option<String>,
    /// The capture, or the folder of them, that the database is built from.
    pub clips: Option<String>,
    /// How the database is built.
    pub build: BuildSettings,
    /// The cells that the database is for; any by default.
    pub cells: Vec<CellId>,
    /// The modes that the database is for, out of `run`, `walk`, `crouch` and the movement modes; any by default.
    pub modes: Vec<String>,
    /// The database is used only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// Tags of poses that are never matched; `air` by default.
    pub never: Option<Vec<String>>,
    /// Tags of poses that are matched while the pawn has a gameplay tag, and only then.
    pub tagged: BTreeMap<String, Tag>,
    /// How the database is matched.
    pub matching: MatchSettings,
    #[serde(skip)]
    loaded: Option<Arc<Database>>,
}

impl DatabaseDef {
    fn usage(&self) -> Usage<'_> {
        Usage { cells: &self.cells, modes: &self.modes, when: self.when.as_ref() }
    }

    /// Whether the database's file was there to be read.
    pub fn is_built(&self) -> bool {
        self.loaded.is_some()
    }

    /// The database's clips. They are the built-in ones if it has no file, or that has not been built.
    pub fn database(&self) -> Arc<Database> {
        self.loaded.clone().unwrap_or_else(Database::built_in)
    }
}

/// A type of body that clips are retargeted to, as `[bodies.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyDef {
    /// The body's build. By default it is a humanoid, or wildlife if it stands on four legs.
    pub build: Option<Physique>,
    /// The body is animated only in these cells; in any by default.
    pub cells: Vec<CellId>,
    /// Joints that are not named by any convention.
    pub joints: RigNames,
}

impl BodyDef {
    /// Whether the body may be animated in a cell.
    pub fn allows(&self, cell: Option<CellId>) -> bool {
        self.cells.is_empty() || cell.is_some_and(|cell| self.cells.contains(&cell))
    }
}

/// All that a pack says of animation. None of it is in the content's hash.
///
/// ```
/// use sinew_anim::{Facts, AnimationLibrary};
///
/// let facts = Facts::new(&[("cell", "Frontier")], &[("damage", 95.0), ("angle", 170.0)]);
/// assert_eq!(AnimationLibrary::from_toml("")?.choose("hit", &facts).unwrap(), "hitreact.frontier.finisher.back");
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct AnimationLibrary {
    names: Names,
    databases: Table<DatabaseId, DatabaseDef>,
    action_clips: Table<ActionClipId, ActionClip>,
    choosers: Table<ChooserId, Chooser>,
    bodies: Table<BodyId, BodyDef>,
    profiles: Table<CatalogProfileId, CatalogProfile>,
    blend_spaces: Table<BlendSpaceId, BlendSpaceDef>,
    sockets: Table<SocketId, SocketDef>,
    grips: Table<GripId, GripDef>,
    model_clips: Option<Arc<Database>>,
    model_blend_spaces: Vec<BlendSpaceDef>,
}

/// Gives the database that a `file` key names: `Ok(None)` if there is no such file.
#[doc(hidden)]
pub type Fetch<'a> = dyn FnMut(&Value) -> Result<Option<Arc<Database>>, String> + 'a;

impl AnimationLibrary {
    /// The built-in choosers, action clips, sockets and grips, as a TOML layer that goes under a pack's own files.
    #[doc(hidden)]
    pub const BUILT_IN: &str = include_str!("built_in.toml");

    /// Reads the sections alone. They may have `[tags]`, and `[cells]` with no keys. No file is read.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml(text: &str) -> Result<Arc<Self>, Diagnostics> {
        let mut problems = Problems::default();
        let root = Document::from_layers(
            &[("built-in animation", Self::BUILT_IN), ("animation.toml", text)],
            &mut problems,
        );

        let mut loader = Loader::new(&root, Names::default(), &mut problems);
        loader.declare_tags();
        loader.declare::<CellId>();

        let library = Self::read(&mut loader, &mut |_| Ok(None));
        loader.refuse_unknown_sections();
        problems.into_result(Some(library)).map(|(library, _)| Arc::new(library))
    }

    /// The JSON Schema of each section, by its name.
    #[doc(hidden)]
    pub fn section_schemas(
        generator: &mut SchemaGenerator,
    ) -> Vec<(&'static str, schemars::Schema)> {
        vec![
            (DatabaseId::SECTION, named_section::<DatabaseDef>(generator)),
            (ActionClipId::SECTION, named_section::<ActionClip>(generator)),
            (ChooserId::SECTION, named_section::<Chooser>(generator)),
            (BodyId::SECTION, named_section::<BodyDef>(generator)),
            (CatalogProfileId::SECTION, named_section::<CatalogProfile>(generator)),
            (BlendSpaceId::SECTION, named_section::<BlendSpaceDef>(generator)),
            (SocketId::SECTION, named_section::<SocketDef>(generator)),
            (GripId::SECTION, named_section::<GripDef>(generator)),
        ]
    }

    /// Reads the sections as part of a pack, whose tags and cells have been declared.
    #[doc(hidden)]
    pub fn read(loader: &mut Loader<'_>, fetch: &mut Fetch<'_>) -> Self {
        loader.declare::<DatabaseId>();
        loader.declare::<ActionClipId>();
        loader.declare::<ChooserId>();
        loader.declare::<BodyId>();
        loader.declare::<CatalogProfileId>();
        loader.declare::<BlendSpaceId>();
        loader.declare::<SocketId>();
        loader.declare::<GripId>();

        let databases = loader.read_all::<DatabaseId, DatabaseDef>();
        let databases = databases.map(|id, def| DatabaseDef {
            loaded: load(loader, def, loader.node(id), fetch),
            ..def.clone()
        });

        let mut library = Self {
            action_clips: loader.read_all(),
            choosers: loader.read_all(),
            bodies: loader.read_all(),
            profiles: loader.read_all(),
            blend_spaces: loader.read_all(),
            sockets: loader.read_all(),
            grips: loader.read_all(),
            model_clips: None,
            model_blend_spaces: Vec::new(),
            names: loader.names.clone(),
            databases,
        };

        library.action_clips =
            library.action_clips.map(|id, def| library.link(loader, id, def.clone()));
        loader.check_all(&library.action_clips, |loader, _, def, node| def.check(loader, node));
        loader.check_all(&library.sockets, |loader, _, def, node| def.check(loader, node));
        loader.check_all(&library.grips, |loader, _, def, node| def.check(loader, node));
        chooser::check(loader, &library.choosers);

        // The built-in gaits take a while to make, so a pack with no blend space does without them.
        if !library.blend_spaces.is_empty() {
            let built_in = Database::built_in();
            loader.check_all(&library.blend_spaces, |loader, _, def, node| {
                def.check(loader, node, |loader, name, node| {
                    library.require_clip(loader, (name, node), built_in.clips(), None)
                });
            });
        }
        library
    }

    /// The clips of the databases that have been built.
    fn stored_clips(&self) -> impl Iterator<Item = &Clip> {
        let built = self.databases.iter().filter_map(|(_, def)| def.loaded.as_ref());
        built.flat_map(|database| database.clips())
    }

    /// The clip with a name, out of the databases' and `built_in`. A missing one is reported, unless a database that
    /// is not built yet may have it.
    fn require_clip<'a>(
        &'a self,
        loader: &mut Loader<'_>,
        (name, node): (&str, &Value),
        built_in: &'a [Clip],
        otherwise: Option<&str>,
    ) -> Option<&'a Clip> {
        let clips = || self.stored_clips().chain(built_in);
        let found = clips().find(|clip| clip.name.eq_ignore_ascii_case(name));
        let is_unbuilt = |def: &DatabaseDef| def.file.is_some() && def.loaded.is_none();

        if found.is_none() && !self.databases.iter().any(|(_, def)| is_unbuilt(def)) {
            let help = did_you_mean(name, clips().map(|clip| clip.name.as_str()));
            let message = format!("no database has a clip `{name}`");
            loader.problems.report(
                Severity::Error,
                node.span,
                message,
                help.or(otherwise.map(Into::into)),
            );
        }
        found
    }

    /// Checks that an action's clips exist, and gives one with no sections its whole clip as one.
    fn link(&self, loader: &mut Loader<'_>, id: ActionClipId, mut def: ActionClip) -> ActionClip {
        let is_named = |clip: &Clip| clip.name.eq_ignore_ascii_case(&def.clip);
        def.is_built_in =
            gait::gestures().iter().any(is_named) && !self.stored_clips().any(is_named);
        if !def.sections.is_empty() || !loader.is_sound(id) {
            return def;
        }

        let node = loader.node(id);
        let aim_nodes = node.at("aim").items().iter().map(|node| node.at("clip"));
        let aim_clips = def.aim.iter().map(|pose| pose.clip.as_str()).zip(aim_nodes);
        for named in aim_clips.chain(def.base.as_deref().map(|base| (base, node.at("base")))) {
            self.require_clip(loader, named, gait::gestures(), None);
        }

        let help = Some("for a clip that only the game has, give its `sections`");
        let clip = self.require_clip(loader, (&def.clip, node.at("clip")), gait::gestures(), help);
        def.sections.extend(clip.map(|clip| ClipSection {
            to: clip.seconds(),
            repeat: clip.looping,
            ..ClipSection::default()
        }));
        def
    }

    /// This library for a character that comes with its own clips.
    ///
    /// Those with usual names, such as `Death` or `Swim_Idle`, take the place of built-in ones. Its idles, walks and runs
    /// make blend spaces, which are used where none of the pack's databases or blend spaces suits a pawn.
    pub fn with_model_clips(&self, clips: Arc<Database>) -> Self {
        let recast = |def: &ActionClip| {
            let mut built_in = gait::gestures().iter().filter(|_| def.is_built_in);
            let built_in = built_in.find(|clip| clip.name.eq_ignore_ascii_case(&def.clip))?;
            model_clips::recast(def, built_in, &clips)
        };

        Self {
            action_clips: self
                .action_clips
                .map(|_, def| recast(def).unwrap_or_else(|| def.clone())),
            model_blend_spaces: model_clips::blend_spaces(&clips),
            model_clips: Some(clips.clone()),
            ..self.clone()
        }
    }

    /// The clips that [`AnimationLibrary::with_model_clips`] was given, and the blend spaces that it made of them.
    #[doc(hidden)]
    pub fn model_clips(&self) -> Option<(&Arc<Database>, &[BlendSpaceDef])> {
        Some((self.model_clips.as_ref()?, &self.model_blend_spaces))
    }

    /// The names of the library's definitions, and of those that were declared before them.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The library's databases.
    pub fn databases(&self) -> &Table<DatabaseId, DatabaseDef> {
        &self.databases
    }

    /// The library's action clips.
    pub fn action_clips(&self) -> &Table<ActionClipId, ActionClip> {
        &self.action_clips
    }

    /// The library's blend spaces.
    pub fn blend_spaces(&self) -> &Table<BlendSpaceId, BlendSpaceDef> {
        &self.blend_spaces
    }

    /// The library's sockets.
    pub fn sockets(&self) -> &Table<SocketId, SocketDef> {
        &self.sockets
    }

    /// The library's grips.
    pub fn grips(&self) -> &Table<GripId, GripDef> {
        &self.grips
    }

    /// The library's bodies.
    pub fn bodies(&self) -> &Table<BodyId, BodyDef> {
        &self.bodies
    }

    /// The library's thresholds for catalogs.
    pub fn catalog_profiles(&self) -> &Table<CatalogProfileId, CatalogProfile> {
        &self.profiles
    }

    /// The database that suits a pawn in a cell and in these modes. Of those that do, it is the one that names the
    /// most of a cell, a mode and a query, in that order, and then the first by name.
    pub fn database_for(
        &self,
        cell: Option<CellId>,
        modes: &[&str],
        tags: impl Iterator<Item = Tag> + Clone,
    ) -> Option<DatabaseId> {
        let uses = self.databases.iter().map(|(id, def)| (id, def.usage()));
        Usage::best(uses, cell, modes, tags)
    }

    /// The blend space that suits a pawn, chosen as [`AnimationLibrary::database_for`] chooses a database.
    pub fn blend_space_for(
        &self,
        cell: Option<CellId>,
        modes: &[&str],
        tags: impl Iterator<Item = Tag> + Clone,
    ) -> Option<BlendSpaceId> {
        let uses = self.blend_spaces.iter().map(|(id, def)| (id, def.usage()));
        Usage::best(uses, cell, modes, tags)
    }

    /// The grip of a weapon: the first that lists it, or else the one that is named after its class.
    pub fn grip_for(&self, weapon: &str, class: &str) -> Option<GripId> {
        let lists = |def: &GripDef| def.weapons.iter().any(|pattern| fits(pattern, weapon));
        let listed = self.grips.iter().find(|(_, def)| lists(def));
        listed.map(|(id, _)| id).or_else(|| self.names.find(class))
    }

    /// A chooser's result, in lower case. There is none if it has no row that holds, or needs a fact that is not given.
    pub fn choose(&self, chooser: &str, facts: &Facts<'_>) -> Option<String> {
        let mut result = String::new();
        self.choose_into(self.names.find(chooser)?, facts, &mut result).then_some(result)
    }

    /// As [`AnimationLibrary::choose`], into text that is kept from one frame to the next. Returns false if there is no result.
    pub fn choose_into(&self, chooser: ChooserId, facts: &Facts<'_>, result: &mut String) -> bool {
        result.clear();
        chooser::choose(&self.choosers, &self.names, chooser, facts, result).is_some()
    }

    /// How closely an action answers a result: by the letters that its name or its pattern has of it.
    fn closeness(&self, (id, def): (ActionClipId, &ActionClip), result: &str) -> Option<usize> {
        let patterns = def.answers.iter().map(String::as_str).chain([self.names.of(id)]);
        patterns
            .filter(|pattern| fits(pattern, result))
            .map(|pattern| pattern.bytes().filter(|letter| *letter != b'*').count())
            .max()
    }

    /// The action that answers a chooser's result most closely.
    pub fn answer(&self, result: &str) -> Option<ActionClipId> {
        let candidates = self
            .action_clips
            .iter()
            .rev()
            .filter_map(|(id, def)| Some((self.closeness((id, def), result)?, id)));
        candidates.max_by_key(|&(closeness, _)| closeness).map(|(_, id)| id)
    }

    /// Of the actions with a ledge that answer a result, the one that best suits an approach, and how well. There is
    /// none unless one is accepted.
    pub fn cross(
        &self,
        result: &str,
        approach: &Approach,
    ) -> Option<(ActionClipId, crate::TraversalMatch)> {
        let crossing = self.action_clips.iter().filter(|&(id, def)| {
            def.ledge.is_some() && self.closeness((id, def), result).is_some()
        });

        let scored = crossing.map(|(id, def)| (id, def.approach.score(approach)));
        scored.filter(|(_, fit)| fit.accepted).max_by(|(_, a), (_, b)| a.score.total_cmp(&b.score))
    }
}

/// Checks a database's definition, and fetches its file if it has one.
fn load(
    loader: &mut Loader<'_>,
    def: &DatabaseDef,
    node: &Value,
    fetch: &mut Fetch<'_>,
) -> Option<Arc<Database>> {
    if let Err(why) = def.build.check() {
        loader.error(node.at("build"), why);
    }
    loader.require(
        def.clips.is_none() || def.file.is_some(),
        node.at("clips"),
        "`clips` needs a `file` to be built into",
    );

    let MatchSettings { interval, continue_bias, continue_margin, blend, pace, lean, .. } =
        def.matching;
    for (key, value, range) in [
        ("interval", interval, 0.0..=10.0),
        ("continue_bias", continue_bias, 0.0..=1.0),
        ("continue_margin", continue_margin, 0.0..=1e3),
        ("blend", blend, 0.001..=10.0),
        ("lean", lean, 0.0..=5.0),
        ("pace", pace[0], 0.1..=1.0),
        ("pace", pace[1], 1.0..=4.0),
    ] {
        loader.require_within(node.at("matching"), key, value, range);
    }

    let name = def.file.as_ref()?;
    let place = node.at("file");
    let loaded = fetch(place).map_err(|why| loader.error(place, why)).ok()?;
    let Some(database) = &loaded else {
        let help = Some("`sinew anim build PACK` makes it from `clips`".into());
        loader.problems.report(
            Severity::Warning,
            place.span,
            format!("there is no `{name}`, so the built-in clips take its place"),
            help,
        );
        return None;
    };

    for tag in
        def.tagged.keys().chain(def.never.iter().flatten()).filter(|tag| !database.has_tag(tag))
    {
        loader.problems.warn(node.span, format!("no pose of `{name}` has the tag `{tag}`"));
    }
    loaded
}
