//! Reading a scenario file.

use crate::answer::Answer;
use crate::saves::SaveAction;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sinew_content::{Pack, schema_document};
use sinew_core::data::{Data, Entry, Loader, Value, check_version, parse_toml};
use sinew_core::{Diagnostic, Diagnostics, Names, PawnId, Problems, Severity, file, math};
use sinew_input::DeviceEvent;
use sinew_net::LinkConditions;
use sinew_sim::{ControllerId, HostCommand, LevelId, ObjectSpawn, Spawn};

use crate::expect::Expectation;
use crate::holder_names;
use crate::log::pawn_name;
use crate::script::{Line, PlayerAction, ScriptAction, read_line};

const VERSION: u32 = 1;
/// An hour at 60 Hz.
const MAX_TICKS: u32 = 216_000;
const MAX_PAWNS: usize = 4096;
const MAX_EXPECTATIONS: usize = 10_000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Head")]
struct Header {
    /// The version of the scenario format: 1.
    version: u32,
    /// The scenario's name in results; the name of its file by default.
    name: Option<String>,
    /// The pack's folder, relative to this file's; by default the nearest pack above this file.
    pack: Option<String>,
    /// The level; by default a plane at height 0.
    level: Option<LevelId>,
    /// The seed of all random draws.
    seed: u64,
    /// How many ticks to run; by default, up to the last one named.
    ticks: Option<u32>,
    /// Makes each player a client over a link like this, as in "rtt=150,jitter=20,loss=5".
    net: Option<String>,
    /// Keeps the scenario off the link of `--net`, since it expects a player to know at once what the game has done.
    offline: bool,
    /// Puts all the players on one client, when the scenario runs over a link.
    split_screen: bool,
    /// The scenario fails with more corrections than this, when it runs over a link.
    max_corrections: Option<usize>,
    /// The scenario fails if more of those corrections than this move a pawn.
    max_moves: Option<usize>,
}

/// A pawn of the scenario.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Cast")]
struct PawnEntry {
    /// The tick that the pawn spawns on; 0 by default.
    #[serde(default)]
    tick: u32,
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    spawn: Spawn,
}

/// An object of the scenario.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ObjectEntry {
    /// The tick that the object spawns on; 0 by default.
    #[serde(default)]
    tick: u32,
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    spawn: ObjectSpawn,
}

/// A scenario that has been read and checked against its pack.
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) pack: Pack,
    /// The pack's names, and the holders'.
    pub(crate) names: Names,
    pub(crate) level: Option<LevelId>,
    pub(crate) seed: u64,
    pub(crate) ticks: u32,
    pub(crate) net: Option<LinkConditions>,
    pub(crate) offline: bool,
    pub(crate) split_screen: bool,
    pub(crate) max_corrections: Option<usize>,
    pub(crate) max_moves: Option<usize>,
    pub(crate) answers: Vec<Answer>,
    /// The lines in order of tick, with each pawn's spawn first.
    pub(crate) script: Vec<Line<ScriptAction>>,
    /// Each expectation with its place in the file.
    pub(crate) expectations: Vec<(Expectation, Diagnostic)>,
    pub(crate) players: Vec<ControllerId>,
}

impl Scenario {
    /// The folder of the pack that a scenario file is for: the one that it names, or else the nearest above it.
    ///
    /// # Errors
    /// If the file cannot be read, or has no pack.
    pub fn pack_folder(path: &Path) -> Result<PathBuf, Diagnostics> {
        let mut problems = Problems::default();
        let root = parse_toml(&path.display().to_string(), &file::read_text(path)?, &mut problems);
        let (root, _) = problems.into_result(root)?;

        let named = root
            .get("pack")
            .and_then(Value::as_text)
            .map(|pack| path.with_file_name("").join(pack));

        let above = |path: &Path| {
            path.ancestors()
                .skip(1)
                .map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
                .find(|folder| Pack::is_in(folder))
                .map(Path::to_owned)
        };

        let found = named.or_else(|| above(path)).or_else(|| above(&path.canonicalize().ok()?));

        let help = "put it under a pack's `scenarios` folder, or give it `pack = \"path/to/pack\"`";
        found.ok_or_else(|| {
            Diagnostic::error(path.display(), "this scenario is in no pack").with_help(help).into()
        })
    }

    /// Reads a scenario file.
    ///
    /// # Errors
    /// Every problem in it.
    pub fn load(path: impl AsRef<Path>, pack: &Pack) -> Result<Self, Diagnostics> {
        Self::from_toml(
            &path.as_ref().display().to_string(),
            &file::read_text(path.as_ref())?,
            pack,
        )
    }

    /// Reads the text of a scenario. `file` names it in messages.
    ///
    /// # Errors
    /// Every problem in it.
    pub fn from_toml(file: &str, text: &str, pack: &Pack) -> Result<Self, Diagnostics> {
        let mut problems = Problems::default();
        let root = parse_toml(file, text, &mut problems)
            .filter(|root| check_version(root, "scenario", VERSION, &mut problems));
        let scenario = root.and_then(|root| Self::read(file, root, pack, &mut problems));
        problems.into_result(scenario).map(|(scenario, _)| scenario)
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many ticks the scenario runs for.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    fn read(file: &str, mut root: Value, pack: &Pack, problems: &mut Problems) -> Option<Self> {
        let [pawns, objects, script, answers, expect] =
            ["pawns", "objects", "script", "answers", "expect"].map(|key| root.take(key));
        let object_entries = objects.as_ref().map_or(&[][..], Value::entries);
        let mut pawn_entries: Vec<_> = pawns.iter().flat_map(Value::entries).collect();
        let first_listed = pawn_entries.first().map(|entry| entry.key.as_str());

        // A world's ids rise in the order that pawns spawn.
        pawn_entries.sort_by_key(|entry| {
            entry.value.get("tick").and_then(Value::as_number).unwrap_or(0.0) as u32
        });

        let default_pawn =
            pawn_entries.iter().position(|entry| Some(entry.key.as_str()) == first_listed);
        let default_pawn = default_pawn.map(|index| PawnId(index as u32));
        let mut names = pack.repertoire.names().clone();
        let script_lines = script.as_ref().map_or(&[][..], Value::items);
        holder_names::declare(
            &mut names,
            &pack.content,
            &pawn_entries,
            object_entries,
            script_lines,
        );
        let mut loader = Loader::new(&root, names, problems);
        let header: Header = loader.read(&root).unwrap_or_default();

        loader.require(
            (1..=MAX_PAWNS).contains(&pawn_entries.len()),
            pawns.as_ref().unwrap_or(&root),
            "a scenario needs 1 to 4,096 pawns, as in [pawns.hero]",
        );

        for list in script.iter().chain(&answers).chain(&expect) {
            loader.require(matches!(list.data, Data::List(_)), list, "expected a list of tables");
        }

        if let Some(extra) = expect.as_ref().and_then(|list| list.items().get(MAX_EXPECTATIONS)) {
            loader.error(extra, "a scenario has at most 10,000 expectations");
            return None;
        }

        let net = header.net.as_deref().and_then(|text| {
            text.parse().map_err(|why: String| loader.error(root.at("net"), why)).ok()
        });

        loader.require(
            !header.offline || header.net.is_none(),
            root.at("offline"),
            "a scenario with `net` cannot be offline",
        );

        if let Some(objects) = &objects {
            loader.require(
                matches!(objects.data, Data::Table(_)),
                objects,
                "expected a table of objects, as in [objects.wall]",
            );
        }

        let mut lines = read_pawns(&mut loader, &pawn_entries);
        lines.extend(object_entries.iter().filter_map(|entry| read_object(&mut loader, entry)));
        lines.extend(
            script_lines.iter().filter_map(|node| Some((read_line(&mut loader, node)?, node))),
        );

        let mut expectations: Vec<_> = expect
            .iter()
            .flat_map(Value::items)
            .filter_map(|node| {
                Some((Expectation::read(&mut loader, node)?.or_about(default_pawn), node))
            })
            .collect();
        if let Some(ticks) = header.ticks {
            for (expectation, _) in &mut expectations {
                expectation.end_with_run(ticks);
            }
        }

        let mut players: Vec<_> =
            lines.iter().filter_map(|(line, _)| player_named_by(&line.what)).collect();
        players.sort();
        players.dedup();
        loader.require(
            !header.split_screen || players.len() <= pack.content.net().local_players.into(),
            root.at("split_screen"),
            "the pack lets fewer players share a client; raise `local_players` under [net]",
        );

        let answers = answers
            .iter()
            .flat_map(Value::items)
            .filter_map(|node| Answer::read(&mut loader, node, &players))
            .collect();

        let mentions = lines
            .iter()
            .map(|(line, node)| (line.tick, *node))
            .chain(expectations.iter().map(|(expectation, node)| (expectation.last_tick(), *node)));

        let ticks = header.ticks.unwrap_or_else(|| {
            mentions
                .clone()
                .map(|(tick, _)| tick.saturating_add(1))
                .max()
                .unwrap_or(1)
                .min(MAX_TICKS)
        });

        loader.require(
            (1..=MAX_TICKS).contains(&ticks),
            root.at("ticks"),
            "a scenario runs from 1 to 216,000 ticks",
        );

        for (tick, node) in mentions.filter(|(tick, _)| *tick >= ticks) {
            let message =
                format!("this is after the last tick, which is {}", ticks.saturating_sub(1));
            let help = if tick < MAX_TICKS {
                format!(
                    "ticks are counted from 0, so this needs `ticks = {}`, or no `ticks` at all",
                    tick + 1
                )
            } else {
                "a scenario runs for at most 216,000 ticks, counted from 0".to_owned()
            };
            loader.problems.report(Severity::Error, node.span, message, Some(help));
        }

        // With a pawn unread, its player would seem to be missing.
        if loader.problems.errors() == 0 {
            for (line, node) in lines.iter().filter(|(line, _)| !line.what.is_for_world()) {
                let seated =
                    line.player.map_or(!players.is_empty(), |player| players.contains(&player));
                loader.require(seated, node, "no pawn has this player; give one `player = 1`");
                if let ScriptAction::Player(PlayerAction::Rebind(rebind)) = &line.what {
                    loader.require(
                        rebind.find(pack.content.input()).is_some(),
                        node,
                        "that context has no such binding",
                    );
                }
            }
        }

        let expectations = expectations
            .into_iter()
            .map(|(expectation, node)| {
                (expectation, loader.problems.locate(node.span, String::new()))
            })
            .collect();

        let mut script: Vec<_> = lines.into_iter().map(|(line, _)| line).collect();
        script.sort_by_key(|line| line.tick);

        let name = header.name.unwrap_or_else(|| {
            Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into()
        });

        Some(Self {
            name,
            pack: pack.clone(),
            names: loader.names,
            level: header.level,
            seed: header.seed,
            ticks,
            net,
            offline: header.offline,
            split_screen: header.split_screen,
            max_corrections: header.max_corrections,
            max_moves: header.max_moves,
            answers,
            script,
            expectations,
            players,
        })
    }
}

/// A line of the script, with its place in the file.
type LocatedLine<'a> = (Line<ScriptAction>, &'a Value);

fn host_line(tick: u32, command: HostCommand, node: &Value) -> LocatedLine<'_> {
    (
        Line { tick, player: None, device: Default::default(), what: ScriptAction::Host(command) },
        node,
    )
}

/// The lines that spawn the pawns. If any comes late, the ids of all are set aside first, so that no step takes one.
fn read_pawns<'a>(loader: &mut Loader<'a>, entries: &[&'a Entry]) -> Vec<LocatedLine<'a>> {
    let mut lines = Vec::new();
    for (entry, id) in entries.iter().zip(0..) {
        let Some(PawnEntry { tick, spawn }) = loader.read(&entry.value) else { continue };
        loader.require(
            math::in_world(spawn.at),
            entry.value.at("at"),
            "a pawn must be within 16 km of the origin",
        );
        lines.push(host_line(tick, HostCommand::Spawn { pawn: PawnId(id), spawn }, &entry.value));
    }

    if let Some(&(_, node)) = lines.last().filter(|(line, _)| line.tick > 0) {
        lines.insert(
            0,
            host_line(0, HostCommand::ReservePawnIds { count: entries.len() as u32 }, node),
        );
    }
    lines
}

/// The line that spawns an object.
fn read_object<'a>(loader: &mut Loader<'a>, entry: &'a Entry) -> Option<LocatedLine<'a>> {
    let node = &entry.value;
    let ObjectEntry { tick, spawn } = loader.read(node)?;
    let object = holder_names::id_of_object(&entry.key);

    let has_its_name = pawn_name(object, &loader.names) == entry.key;
    loader.require(has_its_name, node, "a pawn or another object has this name too");
    loader.require(
        math::in_world(spawn.at),
        node.at("at"),
        "an object must be within 16 km of the origin",
    );
    Some(host_line(tick, HostCommand::SpawnObject { object, spawn }, node))
}

fn player_named_by(action: &ScriptAction) -> Option<ControllerId> {
    match action {
        ScriptAction::Host(HostCommand::Spawn { spawn, .. }) => spawn.controller,
        ScriptAction::Host(HostCommand::Possess { controller, .. }) => *controller,
        _ => None,
    }
}

/// The JSON Schema of a scenario file.
pub fn scenario_schema() -> serde_json::Value {
    schema_document("Sinew scenario", |generator| {
        let lines = [
            generator.subschema_for::<Line<DeviceEvent>>(),
            generator.subschema_for::<Line<PlayerAction>>(),
            generator.subschema_for::<Line<HostCommand>>(),
            generator.subschema_for::<Line<SaveAction>>(),
        ];

        let mut root = Header::json_schema(generator).to_value();
        root["properties"]["pawns"] = json!({ "type": "object", "additionalProperties": generator.subschema_for::<PawnEntry>() });
        root["properties"]["objects"] = json!({ "type": "object", "additionalProperties": generator.subschema_for::<ObjectEntry>() });
        root["properties"]["script"] = json!({ "type": "array", "items": { "anyOf": lines } });
        root["properties"]["answers"] =
            json!({ "type": "array", "items": generator.subschema_for::<Answer>() });
        root["properties"]["expect"] =
            json!({ "type": "array", "items": generator.subschema_for::<Expectation>() });
        root
    })
}
