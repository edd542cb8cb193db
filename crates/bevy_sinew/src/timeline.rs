//! The plugin's calls for recording, replaying, rewinding and loading.

use sinew::core::{Diagnostic, Diagnostics, Time};
use sinew::prelude::{HostCommand, Recorder, Replay, Save};
use sinew::sim::World;

use crate::Sinew;

impl Sinew {
    /// Keeps so many seconds of the past, for [`Sinew::rewind`]. By default none are kept.
    pub fn keep_history(&mut self, seconds: f32) {
        self.timeline.kept = Time::from_seconds(seconds.into());
    }

    /// Goes back by up to `ticks`, and returns by how many. It ends a recording or a replay. A match does not go back.
    pub fn rewind(&mut self, ticks: usize) -> usize {
        let ticks = if self.role.is_alone() { ticks } else { 0 };
        let had = self.timeline.past.len();
        let Some(then) = self.timeline.past.drain(had.saturating_sub(ticks)..).next() else {
            return 0;
        };

        self.jump_to(&then);
        ticks.min(had)
    }

    /// The world that a recording is of. A peer's is the latest that it has confirmed, and a client has none.
    fn recorded_world(&self) -> Option<&World> {
        #[cfg(feature = "p2p")]
        if let Some(session) = self.session() {
            return Some(session.confirmed_world());
        }
        self.role.client_state().is_none().then(|| self.simulation.world())
    }

    /// Finishes the recording, if there is one.
    pub(crate) fn end_recording(&mut self) {
        if let Some(recorder) = self.timeline.recorder.take() {
            self.timeline.finished = self.recorded_world().map(|world| recorder.finish(world));
        }
    }

    /// Records from the next tick on. A peer records the ticks that it confirms.
    ///
    /// # Errors
    /// If the world cannot be saved, or is a client's.
    pub fn start_recording(&mut self) -> Result<(), Diagnostic> {
        let world = self.recorded_world().ok_or_else(|| {
            Diagnostic::error(&self.pack.name, "only the server can record a match")
        })?;
        let mut pack = self.pack.clone();
        pack.content = self.content().clone();
        self.timeline.recorder = Some(Recorder::new(&pack, world)?);
        self.timeline.finished = None;

        // A replay starts with no past to compensate for lag in, so the match does too.
        let limit = self.simulation.world().rewind_limit();
        if limit > Time::ZERO {
            self.simulation.host(HostCommand::CompensateLag { limit });
        }
        Ok(())
    }

    /// The recording, if one was started. A rewind, a replay or a change of content will have ended it there.
    pub fn stop_recording(&mut self) -> Option<Replay> {
        self.end_recording();
        self.timeline.finished.take()
    }

    /// Whether ticks are being recorded.
    pub fn is_recording(&self) -> bool {
        self.timeline.recorder.is_some()
    }

    /// Goes to the start of a replay and plays it, a tick at a time. The players take over where it ends.
    ///
    /// # Errors
    /// If it does not play back as it was recorded, or this is a match. Nothing has changed.
    pub fn play(&mut self, replay: &Replay) -> Result<(), Diagnostics> {
        if !self.role.is_alone() {
            return Err(
                Diagnostic::error(&self.pack.name, "a replay cannot play in a match").into()
            );
        }

        replay.play(self.content(), |_| {})?;
        self.jump_to(&replay.start(self.content())?);
        self.timeline.past.clear();
        self.timeline.playing = replay.inputs().cloned().collect();
        Ok(())
    }

    /// Goes on from a saved world, and returns the warnings. It ends a recording or a replay. Ticks go on counting.
    ///
    /// # Errors
    /// If the save cannot be loaded, or this is a client. Nothing has changed.
    pub fn load(&mut self, save: &Save) -> Result<Diagnostics, Diagnostics> {
        if self.role.client_state().is_some() {
            return Err(
                Diagnostic::error(&self.pack.name, "only the server can load a save").into()
            );
        }

        let loaded = save.world(self.content())?;
        self.jump_to(&loaded.value.at_tick(self.simulation.world().tick()));
        self.timeline.past.clear();
        Ok(loaded.warnings)
    }

    /// Whether a replay is playing.
    pub fn is_replaying(&self) -> bool {
        !self.timeline.playing.is_empty()
    }

    fn jump_to(&mut self, world: &World) {
        self.end_recording();
        self.simulation.restore(world);
        self.colliders.changed.clear();
        self.timeline.playing.clear();
        self.jumped = true;
        self.timeline.aim_is_stale = true;
        self.cues.forget_bursts();
    }
}
