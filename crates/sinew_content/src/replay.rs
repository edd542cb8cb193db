//! Replays: a starting world and each tick's inputs, with hashes that prove that the result is the same.
//!
//! A file is `SINEWRPL`, a version of four bytes, and blocks. A block is its length, its postcard
//! bytes, and their hash. The first is a header, and the last marks the end.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_core::data::to_value;
use sinew_core::{Diagnostic, Diagnostics, StateHash, file};
use sinew_sim::{Content, Inputs, Simulation, World};

use crate::{Pack, Save};

const MAGIC: &[u8] = b"SINEWRPL";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;
/// How many ticks there are from one state hash to the next.
const TICKS_PER_HASH: usize = 60;

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    pack_name: String,
    /// From the replay's own folder.
    pack_folder: Option<String>,
    content: StateHash,
    parts: BTreeMap<String, StateHash>,
    /// A save of the world before the first tick.
    start: String,
}

/// Some ticks, and the world's hash after them.
#[derive(Clone, Serialize, Deserialize)]
struct Stretch {
    inputs: Vec<Inputs>,
    hash: StateHash,
}

/// Records a simulation from any tick on.
pub struct Recorder {
    replay: Replay,
    open: Vec<Inputs>,
}

impl Recorder {
    /// Starts from `world` as it is.
    ///
    /// # Errors
    /// If the world is not of this pack.
    pub fn new(pack: &Pack, world: &World) -> Result<Self, Diagnostic> {
        let (content, start) = (&pack.content, Save::of_world(&pack.content, world)?.to_json());
        let header = Header {
            pack_name: pack.name.clone(),
            pack_folder: None,
            content: content.hash(),
            parts: content.hashed_parts().clone(),
            start,
        };
        Ok(Self {
            replay: Replay {
                name: "replay".into(),
                pack_folder: pack.folder.clone(),
                header,
                stretches: Vec::new(),
            },
            open: Vec::new(),
        })
    }

    /// Adds the tick that `simulation` has just made.
    pub fn record(&mut self, simulation: &Simulation) {
        self.open.push(simulation.latest_inputs().clone());
        if self.open.len() == TICKS_PER_HASH {
            self.close(simulation.world());
        }
    }

    /// Ends the recording. `world` is the world after the last tick recorded.
    pub fn finish(mut self, world: &World) -> Replay {
        self.close(world);
        self.replay
    }

    fn close(&mut self, world: &World) {
        if !self.open.is_empty() {
            self.replay
                .stretches
                .push(Stretch { inputs: std::mem::take(&mut self.open), hash: world.hash() });
        }
    }
}

/// The end of a replay that played as it was recorded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Playback {
    /// How many ticks it had.
    pub ticks: usize,
    /// The world after them.
    pub world: World,
}

/// A recorded match.
#[derive(Clone)]
pub struct Replay {
    name: String,
    pack_folder: Option<PathBuf>,
    header: Header,
    stretches: Vec<Stretch>,
}

impl Replay {
    /// The name of the pack that it was recorded with.
    pub fn pack_name(&self) -> &str {
        &self.header.pack_name
    }

    /// Where that pack was, if it was in a folder. A replay that moves with its pack still finds it.
    pub fn pack_folder(&self) -> Option<&Path> {
        self.pack_folder.as_deref()
    }

    /// The world that it starts from. With [`Replay::inputs`], this plays it at a game's own pace.
    ///
    /// # Errors
    /// If the content is not what it was recorded with.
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
        self.stretches.iter().flat_map(|stretch| &stretch.inputs)
    }

    /// Writes its file in one step.
    ///
    /// # Errors
    /// If the file cannot be written, or would be over the 1 GiB that can be read back.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let pack_folder =
            self.pack_folder.as_deref().and_then(|pack| way_from(path.as_ref(), pack));
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        put_block(&mut bytes, &Header { pack_folder, ..self.header.clone() });
        self.stretches
            .iter()
            .map(Some)
            .chain([None])
            .for_each(|stretch| put_block(&mut bytes, &stretch));
        file::write_readable(path.as_ref(), &bytes, MAX_BYTES)
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it is not a replay, is from a later release, or is cut off or damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let bytes = file::read_bytes(path, MAX_BYTES)?;
        let problem = |message: String| Diagnostic::error(&name, message);
        let Some((version, mut rest)) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk)
        else {
            let cut = !bytes.is_empty() && (MAGIC.starts_with(&bytes) || bytes.starts_with(MAGIC));
            return Err(problem(
                if cut {
                    "this replay is cut off in its header"
                } else {
                    "this is not a Sinew replay"
                }
                .into(),
            ));
        };
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(problem(format!(
                "this replay has version {version}, and this release of Sinew reads up to {VERSION}; upgrade Sinew"
            )));
        }
        let header: Header = take_block(&mut rest)
            .map_err(|flaw| problem(format!("this replay is {flaw} in its header")))?;
        let (mut stretches, mut ticks) = (Vec::new(), 0);
        while let Some(stretch) = take_block::<Option<Stretch>>(&mut rest)
            .map_err(|flaw| problem(format!("this replay is {flaw} after {ticks} ticks")))?
        {
            ticks += stretch.inputs.len();
            stretches.push(stretch);
        }
        let pack_folder =
            header.pack_folder.as_ref().map(|folder| path.with_file_name("").join(folder));
        Ok(Self { name, pack_folder, header, stretches })
    }

    /// Simulates it again, calling `watch` after each tick.
    ///
    /// # Errors
    /// If the content is not what it was recorded with, naming what changed; or if a state hash differs.
    pub fn play(
        &self,
        content: &Arc<Content>,
        mut watch: impl FnMut(&Simulation),
    ) -> Result<Playback, Diagnostics> {
        let problem = |message: String| Diagnostic::error(&self.name, message);
        let start = self.start(content)?;
        let (mut simulation, mut ticks) = (Simulation::new(content.clone(), start), 0);
        for stretch in &self.stretches {
            let first = simulation.world().tick();
            for inputs in &stretch.inputs {
                // The simulation ignores a host command with a bad number, but an id must be in range.
                if let Some(flaw) =
                    to_value(inputs, content.names()).err().filter(|flaw| flaw.contains(" id "))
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
            if simulation.world().hash() != stretch.hash {
                let help = "it was recorded with another release or other extensions, or an extension is not deterministic";
                return Err(problem(format!(
                    "the world differs from the recording between ticks {first} and {}",
                    simulation.world().tick()
                ))
                .with_help(help)
                .into());
            }
        }
        Ok(Playback { ticks, world: simulation.world().clone() })
    }
}

fn put_block(bytes: &mut Vec<u8>, block: &impl Serialize) {
    let body = postcard::to_stdvec(block).expect("a block is plain data");
    bytes.extend((body.len() as u32).to_le_bytes());
    bytes.extend(&body);
    bytes.extend(StateHash::of(&body).0.to_le_bytes());
}

fn take_block<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, &'static str> {
    let (length, rest) = bytes.split_first_chunk().ok_or("cut off")?;
    let (body, rest) =
        rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or("cut off")?;
    let (hash, rest) = rest.split_first_chunk().ok_or("cut off")?;
    *bytes = rest;
    postcard::from_bytes(body)
        .ok()
        .filter(|_| StateHash::of(body).0 == u64::from_le_bytes(*hash))
        .ok_or("damaged")
}

/// The path of `target` from the folder of `file`, with `/` between its parts.
fn way_from(file: &Path, target: &Path) -> Option<String> {
    let folder = std::path::absolute(file).ok()?.with_file_name("");
    let (from, to) = (
        folder
            .canonicalize()
            .or_else(|_| std::fs::create_dir_all(&folder).and_then(|()| folder.canonicalize()))
            .ok()?,
        target.canonicalize().ok()?,
    );
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf =
        [Component::CurDir].into_iter().chain(up).chain(to.components().skip(shared)).collect();
    Some(way.to_string_lossy().replace('\\', "/"))
}
