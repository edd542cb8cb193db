//! Replays: a starting world and each tick's inputs, with hashes that prove that the result is the same.
//!
//! A file is `SINEWRPL`, a version of four bytes, and blocks. A block is its length, its postcard
//! bytes, and their hash. The first is a header, the second has the game's own colliders, and the last marks the end.

use crate::recorded_colliders::RecordedCollider;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use sinew_core::data::check_state;
use sinew_core::{Diagnostic, Diagnostics, Severity, StateHash, file};
use sinew_sim::{Content, Inputs, Simulation, World};

use crate::{Pack, Save};

const MAGIC: &[u8] = b"SINEWRPL";
/// The hashes of earlier versions are of other layouts of the world.
const VERSION: u32 = 3;
/// The first version that has the block of colliders.
const FIRST_WITH_COLLIDERS: u32 = 3;
/// The key of the colliders among the hashes of the content's parts.
const COLLIDERS: &str = "colliders";
pub(crate) const MAX_BYTES: u64 = 1 << 30;
/// The size limit of the inputs in one block, which take up to 50 times that in memory.
const MAX_STRETCH_BYTES: usize = 32 << 20;

/// The first block of a replay file.
#[derive(Clone, Serialize, Deserialize)]
struct Header {
    pack_name: String,
    /// The pack's folder, as a path from the replay's own folder.
    pack_folder: Option<String>,
    content: StateHash,
    parts: BTreeMap<String, StateHash>,
    /// A save of the world before the first tick.
    start: String,
}

/// Some ticks, and the world's hash after them.
#[derive(Clone, Serialize, Deserialize)]
struct Segment {
    inputs: Vec<Inputs>,
    hash: StateHash,
}

/// A [`Segment`] as the bytes of its block, which are a fifteenth of its size in memory.
#[derive(Clone)]
pub(crate) struct Packed {
    pub body: Vec<u8>,
    opened: OnceLock<Segment>,
}

impl Packed {
    pub(crate) fn new(inputs: Vec<Inputs>, hash: StateHash) -> Self {
        Self { body: body_of(&Some(Segment { inputs, hash })), opened: OnceLock::new() }
    }

    /// The block's body, or an error if it is too large to read back.
    pub(crate) fn readable(&self) -> std::io::Result<&[u8]> {
        let too_large =
            || std::io::Error::other("the inputs of 60 ticks are over the limit of 32 MiB");
        Some(&self.body[..]).filter(|body| body.len() <= MAX_STRETCH_BYTES).ok_or_else(too_large)
    }

    /// Decodes the block.
    fn open(&self) -> Segment {
        postcard::from_bytes::<Option<_>>(&self.body)
            .ok()
            .flatten()
            .expect("it has been read before")
    }
}

/// The result of a replay that played as it was recorded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Playback {
    /// The number of ticks that were played.
    pub ticks: usize,
    /// The world after the last tick.
    pub world: World,
    /// A warning if the replay's hashes could not be checked.
    pub warnings: Diagnostics,
}

/// A recorded match: a starting world, and the inputs of each tick.
#[derive(Clone)]
pub struct Replay {
    name: String,
    version: u32,
    pack_folder: Option<PathBuf>,
    header: Header,
    colliders: Vec<RecordedCollider>,
    pub(crate) stretches: Vec<Packed>,
}

impl Replay {
    /// Makes a replay that starts from `world`, and has no ticks yet.
    pub(crate) fn starting(pack: &Pack, world: &World) -> Result<Self, Diagnostic> {
        let content = &pack.content;
        let start = Save::of_world(&pack.content, world)?.to_json();
        crate::save::check_size("replay", &start)?;

        let header = Header {
            pack_name: pack.name.clone(),
            pack_folder: None,
            content: content.hash(),
            parts: content.hashed_parts().clone(),
            start,
        };

        Ok(Self {
            name: "replay".into(),
            version: VERSION,
            pack_folder: pack.folder.clone(),
            header,
            colliders: content.colliders().map(RecordedCollider::of).collect(),
            stretches: Vec::new(),
        })
    }

    /// The name of the pack that the replay was recorded with.
    pub fn pack_name(&self) -> &str {
        &self.header.pack_name
    }

    /// Where that pack was, if it was in a folder. A replay that moves with its pack still finds it.
    pub fn pack_folder(&self) -> Option<&Path> {
        self.pack_folder.as_deref()
    }

    /// A pack's content, with the colliders that the game had added to it when the replay was recorded. Content that has
    /// colliders of its own is left as it is.
    ///
    /// # Errors
    /// If the colliders are damaged.
    pub fn content_from(&self, content: &Arc<Content>) -> Result<Arc<Content>, Diagnostic> {
        let is_lacking =
            !self.colliders.is_empty() && !content.hashed_parts().contains_key(COLLIDERS);
        let Some(&hash) = self.header.parts.get(COLLIDERS).filter(|_| is_lacking) else {
            return Ok(content.clone());
        };

        // Under changed content the ids mean nothing, and the replay is refused for that.
        let is_same_pack = self
            .header
            .parts
            .iter()
            .filter(|(name, _)| *name != COLLIDERS)
            .eq(content.hashed_parts());
        if let Some(flaw) =
            check_state(&self.colliders, content.names()).err().filter(|_| is_same_pack)
        {
            return Err(Diagnostic::error(
                &self.name,
                format!("this replay is damaged in its colliders: {flaw}"),
            ));
        }

        let colliders = self.colliders.iter().map(RecordedCollider::shapes).collect();
        Ok(Arc::new(content.with_colliders(colliders, hash)))
    }

    /// The world that the replay starts from. With [`Replay::inputs`], a game can play it at its own pace.
    ///
    /// # Errors
    /// If the content is not what the replay was recorded with.
    pub fn start(&self, content: &Content) -> Result<World, Diagnostics> {
        if content.hash() != self.header.content {
            let problem = Diagnostic::error(
                &self.name,
                "the content has changed since this replay was recorded",
            );
            return Err(problem.with_help(content.changes_since(&self.header.parts)).into());
        }

        Ok(Save::from_json(&self.name, &self.header.start)?.world(content)?.value)
    }

    /// The inputs of each tick.
    pub fn inputs(&self) -> impl Iterator<Item = &Inputs> {
        self.stretches.iter().flat_map(|packed| &packed.opened.get_or_init(|| packed.open()).inputs)
    }

    /// Writes the replay's file atomically.
    ///
    /// # Errors
    /// If the file cannot be written, or would be too large to read back.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let pack_folder =
            self.pack_folder.as_deref().and_then(|pack| way_from(path.as_ref(), pack));
        let mut bytes = [MAGIC, &self.version.to_le_bytes()].concat();
        put_block(&mut bytes, &body_of(&Header { pack_folder, ..self.header.clone() }));
        if self.version >= FIRST_WITH_COLLIDERS {
            put_block(&mut bytes, &body_of(&self.colliders));
        }
        for packed in &self.stretches {
            put_block(
                &mut bytes,
                packed.readable().map_err(|error| unwritable(path.as_ref(), &error))?,
            );
        }

        put_block(&mut bytes, END);
        file::write_readable(path.as_ref(), &bytes, MAX_BYTES)
    }

    /// Reads a replay file.
    ///
    /// # Errors
    /// If the file is not a replay, is from a later release, or is cut off or damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let replay = Self::from_bytes(&name, &file::read_bytes(path, MAX_BYTES)?)?;
        let folder = replay.header.pack_folder.as_ref();
        Ok(Self {
            pack_folder: folder.map(|folder| path.with_file_name("").join(folder)),
            ..replay
        })
    }

    /// Reads the bytes of a file. `name` names it in messages.
    ///
    /// # Errors
    /// As [`Replay::read`].
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let problem = |message: String| Diagnostic::error(name, message);
        let Some((version, mut rest)) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk)
        else {
            let cut = !bytes.is_empty() && (MAGIC.starts_with(bytes) || bytes.starts_with(MAGIC));
            let message = if cut {
                "this replay is cut off in its header"
            } else {
                "this is not a Sinew replay"
            };
            return Err(problem(message.into()));
        };

        let version = u32::from_le_bytes(*version);
        if !(1..=VERSION).contains(&version) {
            return Err(problem(format!(
                "this replay has version {version}, and this release of Sinew reads up to {VERSION}; upgrade Sinew"
            )));
        }

        let (header, _): (Header, _) = take_block(&mut rest, usize::MAX)
            .map_err(|flaw| problem(format!("this replay is {flaw} in its header")))?;
        let mut colliders = Vec::new();
        if version >= FIRST_WITH_COLLIDERS {
            (colliders, _) = take_block(&mut rest, usize::MAX)
                .map_err(|flaw| problem(format!("this replay is {flaw} in its header")))?;
        }

        let mut stretches = Vec::new();
        let mut ticks = 0;

        while let (Some(stretch), body) =
            take_block::<Option<Segment>>(&mut rest, MAX_STRETCH_BYTES)
                .map_err(|flaw| problem(format!("this replay is {flaw} after {ticks} ticks")))?
        {
            ticks += stretch.inputs.len();
            stretches.push(Packed { body: body.to_vec(), opened: OnceLock::new() });
        }

        Ok(Self { name: name.into(), version, pack_folder: None, header, colliders, stretches })
    }

    /// Simulates the match again, and calls `watch` after each tick.
    ///
    /// The hashes in a replay of an earlier version are of another layout of the world. It plays unchecked, with a warning.
    ///
    /// # Errors
    /// If the content is not what the replay was recorded with, naming what changed; or if a state hash differs.
    pub fn play(
        &self,
        content: &Arc<Content>,
        mut watch: impl FnMut(&Simulation),
    ) -> Result<Playback, Diagnostics> {
        let problem = |message: String| Diagnostic::error(&self.name, message);
        let content = &self.content_from(content)?;
        let start = self.start(content)?;
        let mut simulation = Simulation::new(content.clone(), start);
        let mut ticks = 0;

        for stretch in self.stretches.iter().map(Packed::open) {
            let first = simulation.world().tick();
            for inputs in &stretch.inputs {
                // The simulation ignores a host command with a bad number, but an id must be in range.
                if let Some(flaw) =
                    check_state(inputs, content.names()).err().filter(|flaw| flaw.contains(" id "))
                {
                    return Err(problem(format!(
                        "this replay is damaged after {ticks} ticks: {flaw}"
                    ))
                    .into());
                }

                simulation.step_with(inputs);
                watch(&simulation);
                ticks += 1;
            }

            if self.version == VERSION && simulation.world().hash() != stretch.hash {
                let help = "it was recorded with another release or other extensions, or an extension is not deterministic";
                return Err(problem(format!(
                    "the world differs from the recording between ticks {first} and {}",
                    simulation.world().tick()
                ))
                .with_help(help)
                .into());
            }
        }

        Ok(Playback { ticks, world: simulation.world().clone(), warnings: self.warnings() })
    }

    fn warnings(&self) -> Diagnostics {
        if self.version == VERSION {
            return Diagnostics::default();
        }

        let message =
            format!("this replay has version {}, whose hashes cannot be checked", self.version);
        let help =
            "the world's state has another layout now; the match was played from its inputs alone";
        let mut warning = Diagnostic::error(&self.name, message).with_help(help);
        warning.severity = Severity::Warning;
        warning.into()
    }
}

/// The error for a replay file that cannot be written.
pub(crate) fn unwritable(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(path.display(), format!("this cannot be written: {error}"))
}

/// The body of the last block: no stretch.
pub(crate) const END: &[u8] = &[0];

fn body_of(block: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(block).expect("a block is plain data")
}

/// Appends a block: its length, its body, and the body's hash.
pub(crate) fn put_block(bytes: &mut Vec<u8>, body: &[u8]) {
    bytes.extend((body.len() as u32).to_le_bytes());
    bytes.extend(body);
    bytes.extend(StateHash::of(body).0.to_le_bytes());
}

/// Takes one block from the front of `bytes`. Returns its value and its body, or what is wrong with it.
fn take_block<'a, T: serde::de::DeserializeOwned>(
    bytes: &mut &'a [u8],
    limit: usize,
) -> Result<(T, &'a [u8]), &'static str> {
    let (length, rest) = bytes.split_first_chunk().ok_or("cut off")?;
    let (body, rest) =
        rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or("cut off")?;
    let (hash, rest) = rest.split_first_chunk().ok_or("cut off")?;
    *bytes = rest;
    if body.len() > limit {
        return Err("over the limit of 32 MiB for a block");
    }

    let whole = Some(body).filter(|_| StateHash::of(body).0 == u64::from_le_bytes(*hash));
    whole.and_then(|body| Some((postcard::from_bytes(body).ok()?, body))).ok_or("damaged")
}

/// The path of `target` from the folder of `file`, with `/` between its parts.
fn way_from(file: &Path, target: &Path) -> Option<String> {
    let folder = std::path::absolute(file).ok()?.with_file_name("");
    let from = folder
        .canonicalize()
        .or_else(|_| std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize()))
        .ok()?;

    let to = target.canonicalize().ok()?;
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf =
        [Component::CurDir].into_iter().chain(up).chain(to.components().skip(shared)).collect();
    Some(way.to_string_lossy().replace('\\', "/"))
}
