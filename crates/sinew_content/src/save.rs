//! Saves of a world, a pawn or the narrative flags: JSON, by name, with a checksum.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_ability::AbilityId;
use sinew_core::data::{Data, Entry, Loader, Value, check_version, to_value};
use sinew_core::{Diagnostic, Diagnostics, Problems, Span, file};
use sinew_sim::{Content, Flags, Pawn, SavedProp, World};

const FORMAT: &str = "sinew-save";
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 256 << 20;
const MAX_VALUES: usize = 10_000_000;

/// What was loaded, and a warning for each thing in the save that the content no longer has.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The state that was loaded.
    pub value: T,
    /// A warning for each thing that was left out or stopped.
    pub warnings: Diagnostics,
}

/// State with names in place of ids, so that it outlives changes to the pack.
///
/// ```
/// use sinew_content::{Pack, Save};
/// use sinew_sim::World;
///
/// let pack = Pack::from_toml("")?;
/// let world = World::new(&pack.content, None, 7);
/// let json = Save::of_world(&pack.content, &world)?.to_json();
/// assert_eq!(Save::from_json("slot 1", &json)?.world(&pack.content)?.value, world);
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Save {
    /// The save's name in messages.
    name: String,
    data: Value,
}

impl Save {
    fn new(content: &Content, parts: &impl Serialize) -> Result<Self, Diagnostic> {
        let mut data = to_value(parts, content.names()).map_err(|problem| {
            Diagnostic::error("save", format!("this state cannot be saved: {problem}"))
        })?;

        if let Data::Table(entries) = &mut data.data {
            entries.extend(
                Value::table([("content".into(), text(content.hash()))]).entries().iter().cloned(),
            );
        }

        Ok(Self { name: "save".into(), data })
    }

    /// Saves a whole world.
    ///
    /// # Errors
    /// If the world is not of this content.
    pub fn of_world(content: &Content, world: &World) -> Result<Self, Diagnostic> {
        #[derive(Serialize)]
        struct Parts {
            world: World,
            pawns: Vec<Pawn>,
        }

        let mut world = world.clone();
        let pawns = world.take_pawns();
        Self::new(content, &Parts { world, pawns })
    }

    /// Saves one pawn.
    ///
    /// # Errors
    /// If the pawn is not of this content.
    pub fn of_pawn(content: &Content, pawn: &Pawn) -> Result<Self, Diagnostic> {
        Self::new(content, &std::collections::BTreeMap::from([("pawns", [pawn])]))
    }

    /// Saves the narrative flags alone.
    ///
    /// # Errors
    /// If the flags are not of this content.
    pub fn of_flags(content: &Content, flags: &Flags) -> Result<Self, Diagnostic> {
        Self::new(content, &std::collections::BTreeMap::from([("flags", flags)]))
    }

    /// The text of the save's file.
    pub fn to_json(&self) -> String {
        let head = [
            ("format", text(FORMAT)),
            ("version", Data::Int(VERSION.into()).into()),
            ("checksum", text(self.data.fingerprint())),
        ];

        let file = Value::table(
            head.into_iter()
                .chain([("data", self.data.clone())])
                .map(|(key, value)| (key.to_owned(), value)),
        );

        serde_json::to_string(&file).expect("a value is JSON")
    }

    /// Reads the text of a file. `name` names it in messages.
    ///
    /// # Errors
    /// If the text is not a save, is from a later release, or is damaged.
    pub fn from_json(name: &str, json: &str) -> Result<Self, Diagnostics> {
        check_size(name, json)?;
        let damaged = |why: &str| Diagnostic::error(name, format!("this save is damaged: {why}"));
        let mut file: Value = serde_json::from_str(json).map_err(|error| {
            damaged(if error.is_eof() { "it is cut off" } else { "it is not valid JSON" })
                .at(error.line(), error.column())
        })?;

        if file.at("format").as_text() != Some(FORMAT) {
            return Err(Diagnostic::error(name, "this is not a Sinew save").into());
        }

        let mut problems = Problems::default();
        problems.add_file(name, "");
        if !check_version(&file, "save", VERSION, &mut problems) {
            return Err(problems.finish());
        }

        let data = file
            .take("data")
            .filter(|data| file.at("checksum").as_text() == Some(&data.fingerprint().to_string()));
        let data = data.ok_or_else(|| damaged("it does not match its checksum"))?;

        Ok(Self { name: name.into(), data: set_version_1_props_apart(data) })
    }

    /// Writes the save's file atomically, so that a crash leaves the old one whole.
    ///
    /// # Errors
    /// If the file cannot be written, or would be too large to read back.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let json = self.to_json();
        check_size(&path.as_ref().display().to_string(), &json)?;
        file::write_readable(path.as_ref(), json.as_bytes(), MAX_BYTES)
    }

    /// Reads a save file. The file is never changed.
    ///
    /// # Errors
    /// As [`Save::from_json`], or if it cannot be read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let name = path.as_ref().display().to_string();
        Self::from_json(&name, &file::decode(&name, &file::read_bytes(path.as_ref(), MAX_BYTES)?)?)
    }

    /// Loads the saved world.
    ///
    /// # Errors
    /// If the save holds no world, or its level no longer exists.
    pub fn world(&self, content: &Content) -> Result<Loaded<World>, Diagnostics> {
        self.load(content, |loader| {
            let saved = loader.root().get("world");
            let mut world: World = part(loader, saved, "a world")?;
            if world.level().is_none() && saved?.at("level").as_text().is_some() {
                loader
                    .problems
                    .error(Span::default(), "the world cannot be loaded without its level");
            }

            let stopped = world.fit(content, self.is_of(content));
            report_stopped(content, loader, stopped);
            self.admit_pawns(content, loader, &mut world);

            if let Some(props) = loader.root().get(VERSION_1_PROPS) {
                let props: Vec<SavedProp> =
                    props.items().iter().filter_map(|prop| loader.read(prop)).collect();
                world.admit_version_1_props(content, &props);
            }

            Some(world)
        })
    }

    /// A copy of `world` with the saved pawns in it, in place of any with their ids.
    ///
    /// # Errors
    /// If the save holds no pawn that can be loaded.
    pub fn pawns_into(
        &self,
        content: &Content,
        world: &World,
    ) -> Result<Loaded<World>, Diagnostics> {
        self.load(content, |loader| {
            let mut world = world.clone();
            if self.admit_pawns(content, loader, &mut world) == 0 {
                loader
                    .problems
                    .error(Span::default(), "this save holds no pawn that can be loaded");
            }
            Some(world)
        })
    }

    /// Loads the narrative flags, whether they were saved alone or in a world.
    ///
    /// # Errors
    /// If the save holds no flags.
    pub fn flags(&self, content: &Content) -> Result<Loaded<Flags>, Diagnostics> {
        self.load(content, |loader| {
            part(loader, loader.root().at("world").get("flags"), "narrative flags")
        })
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    fn load<T>(
        &self,
        content: &Content,
        read: impl FnOnce(&mut Loader<'_>) -> Option<T>,
    ) -> Result<Loaded<T>, Diagnostics> {
        let mut problems = Problems::default();
        problems.add_file(&self.name, "");
        let value =
            read(&mut Loader::new(&self.data, content.names().clone(), &mut problems).forgiving());
        problems.into_result(value).map(|(value, warnings)| Loaded { value, warnings })
    }

    /// Whether the save was written with this very content.
    fn is_of(&self, content: &Content) -> bool {
        self.data.at("content").as_text() == Some(&content.hash().to_string())
    }

    /// Puts the saved pawns into `world`. Returns how many could be read.
    fn admit_pawns(&self, content: &Content, loader: &mut Loader<'_>, world: &mut World) -> usize {
        let same_content = self.is_of(content);
        let mut count = 0;
        for saved in loader.root().get("pawns").map_or(&[][..], Value::items) {
            let Some(pawn) = loader.read::<Pawn>(saved) else {
                loader.problems.warn(
                    Span::default(),
                    format!("pawn {} is left out", saved.at("actor").at("id")),
                );
                continue;
            };

            count += 1;
            report_stopped(content, loader, world.admit(content, pawn, same_content));
        }

        count
    }
}

/// The key that the props of a save of version 1 are kept under, beside its world.
const VERSION_1_PROPS: &str = "props";

/// Version 1 lists props in the world, where there are now objects. They are taken out, to be read after the pawns.
fn set_version_1_props_apart(mut data: Value) -> Value {
    if let Data::Table(entries) = &mut data.data
        && let Some(world) = entries.iter_mut().find(|entry| entry.key == "world")
        && let Some(props) = world.value.take("props")
    {
        entries.push(Entry { key: VERSION_1_PROPS.into(), span: props.span, value: props });
    }
    data
}

/// Warns of each ability that loading had to stop, or reports why a holder could not be loaded.
fn report_stopped(
    content: &Content,
    loader: &mut Loader<'_>,
    stopped: Result<Vec<AbilityId>, String>,
) {
    match stopped {
        Ok(stopped) => {
            for ability in stopped {
                let name = content.names().of(ability);
                loader.problems.warn(
                    Span::default(),
                    format!("the steps of `{name}` have changed, so it was stopped"),
                );
            }
        }
        Err(problem) => loader.problems.error(Span::default(), problem),
    }
}

pub(crate) fn check_size(name: &str, json: &str) -> Result<(), Diagnostic> {
    if file::count_values(json.as_bytes()) > MAX_VALUES {
        return Err(Diagnostic::error(
            name,
            format!("this save is over the limit of {MAX_VALUES} values"),
        ));
    }
    Ok(())
}

fn text(value: impl ToString) -> Value {
    Data::Text(value.to_string()).into()
}

fn part<'a, T: DeserializeOwned>(
    loader: &mut Loader<'a>,
    part: Option<&'a Value>,
    what: &str,
) -> Option<T> {
    let value = part.and_then(|part| loader.read(part));
    if value.is_none() {
        loader.problems.error(Span::default(), format!("this save does not hold {what}"));
    }
    value
}
