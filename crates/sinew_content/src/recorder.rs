//! Recording replays: in memory, or straight into a file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sinew_core::Diagnostic;
use sinew_sim::{Inputs, Simulation, World};

use crate::replay::{END, MAX_BYTES, Packed, put_block, unwritable};
use crate::{Pack, Replay};

/// How many ticks there are from one state hash to the next.
const TICKS_PER_HASH: usize = 60;

/// Records a simulation from any tick on.
///
/// A replay starts with no lag history. So if [`World::rewind_limit`] is set, queue
/// [`HostCommand::CompensateLag`](sinew_sim::HostCommand::CompensateLag) again as the recording starts.
pub struct Recorder {
    replay: Replay,
    /// The inputs since the last hash.
    open: Vec<Inputs>,
}

impl Recorder {
    /// Starts a recording from `world` as it is.
    ///
    /// # Errors
    /// If the world is not of this pack.
    pub fn new(pack: &Pack, world: &World) -> Result<Self, Diagnostic> {
        Ok(Self { replay: Replay::starting(pack, world)?, open: Vec::new() })
    }

    /// Adds the tick that `simulation` has just run.
    pub fn record(&mut self, simulation: &Simulation) {
        self.record_tick(simulation.latest_inputs(), simulation.world());
    }

    /// Adds a tick by its inputs and the world after it, as peers confirm one.
    pub fn record_tick(&mut self, inputs: &Inputs, world: &World) {
        self.open.push(inputs.clone());
        if self.open.len() == TICKS_PER_HASH {
            self.close(world);
        }
    }

    /// Ends the recording. `world` is the world after the last tick recorded.
    pub fn finish(mut self, world: &World) -> Replay {
        self.close(world);
        self.replay
    }

    fn close(&mut self, world: &World) {
        if !self.open.is_empty() {
            self.replay.stretches.push(Packed::new(std::mem::take(&mut self.open), world.hash()));
        }
    }
}

/// A [`Recorder`] for a long match. It adds to its file every 60 ticks, and keeps nothing in memory.
///
/// The file is a whole replay after each addition, so a server that is killed loses at most 60 ticks.
pub struct FileRecorder {
    recorder: Recorder,
    path: PathBuf,
    file: File,
}

impl FileRecorder {
    /// Starts a recording from `world` as it is, in place of any file at `path`.
    ///
    /// # Errors
    /// If the world is not of this pack, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, pack: &Pack, world: &World) -> Result<Self, Diagnostic> {
        let recorder = Recorder::new(pack, world)?;
        let path = path.as_ref().to_owned();
        recorder.replay.write(&path)?;

        let file =
            File::options().write(true).open(&path).map_err(|error| unwritable(&path, &error))?;
        Ok(Self { recorder, path, file })
    }

    /// Adds the tick that `simulation` has just run.
    ///
    /// # Errors
    /// If the file cannot be written, or has reached the 1 GiB that can be read back. It still holds the earlier ticks.
    pub fn record(&mut self, simulation: &Simulation) -> Result<(), Diagnostic> {
        self.record_tick(simulation.latest_inputs(), simulation.world())
    }

    /// Adds a tick by its inputs and the world after it, as peers confirm one.
    ///
    /// # Errors
    /// As [`FileRecorder::record`].
    pub fn record_tick(&mut self, inputs: &Inputs, world: &World) -> Result<(), Diagnostic> {
        self.recorder.record_tick(inputs, world);
        self.flush()
    }

    /// Ends the recording. `world` is the world after the last tick recorded.
    ///
    /// # Errors
    /// As [`FileRecorder::record`].
    pub fn finish(mut self, world: &World) -> Result<(), Diagnostic> {
        self.recorder.close(world);
        self.flush()?;
        self.file.sync_all().map_err(|error| unwritable(&self.path, &error))
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let Some(packed) = self.recorder.replay.stretches.pop() else { return Ok(()) };
        packed
            .readable()
            .and_then(|body| append(&mut self.file, body))
            .map_err(|error| unwritable(&self.path, &error))
    }
}

/// Writes a block over the end marker, and the end marker again after it.
fn append(file: &mut File, body: &[u8]) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut end = Vec::new();
    put_block(&mut bytes, body);
    put_block(&mut end, END);
    bytes.extend(&end);

    let at = file.seek(SeekFrom::End(-(end.len() as i64)))?;
    if at + bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other("a replay is at most 1 GiB"));
    }

    let written = file.write_all(&bytes);
    if written.is_err() {
        // The disk may be full. Putting the end marker back takes no more space.
        let _ = file.seek(SeekFrom::Start(at)).and_then(|_| file.write_all(&end));
    }
    written
}
