//! Playing cues once each, however often their ticks are simulated.

use sinew_core::{PawnId, Tick};

use crate::AbilityEvent;
use crate::cue::Cue;

/// What a game should do about a cue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CueAction {
    /// Play the cue once.
    Play(PawnId, Cue),
    /// The cue was played, but a rollback showed that it did not happen. Stop it if it is still playing.
    Withdraw(PawnId, Cue),
    /// Start the cue's loop.
    Start(PawnId, Cue),
    /// Stop the cue's loop.
    Stop(PawnId, Cue),
}

/// Turns the events of ticks that may be simulated again into cues that play once.
///
/// Give it every tick that is simulated, first time or not. Then, once a frame, call
/// [`CuePlayer::flush`].
#[derive(Clone, Debug, Default)]
pub struct CuePlayer {
    /// The one-shot cues of recent ticks.
    bursts: Vec<OneShot>,
    /// How many cues at the end of `bursts` have not been played.
    fresh: usize,
    loops: Vec<(PawnId, Cue)>,
}

impl CuePlayer {
    /// For how many ticks a one-shot cue is remembered, and so can be withdrawn.
    pub const MEMORY: u32 = 1024;

    /// Forgets the one-shot cues that have played, so that they play again after a rewind. Loops go on.
    pub fn forget_bursts(&mut self) {
        self.bursts.clear();
        self.fresh = 0;
    }

    /// Takes the events of one tick. One-shot cues from this tick on are withdrawn unless they are seen again.
    pub fn observe(
        &mut self,
        tick: Tick,
        events: impl IntoIterator<Item = (PawnId, AbilityEvent)>,
    ) {
        for burst in self.bursts.iter_mut().filter(|burst| burst.tick >= tick) {
            burst.happened = false;
        }

        for (pawn, event) in events {
            let AbilityEvent::Cue(cue) = event else { continue };
            // Cues in the two branches of an `if` have one id.
            let is_same = |burst: &&mut OneShot| {
                (burst.pawn, burst.cue.id, burst.cue.tag) == (pawn, cue.id, cue.tag)
            };
            let known = self.bursts.iter_mut().find(is_same);
            if let Some(burst) = known {
                burst.tick = tick;
                burst.happened = true;
            } else {
                self.bursts.push(OneShot { tick, pawn, cue, happened: true });
                self.fresh += 1;
            }
        }
    }

    /// Calls `act` with each cue to play, withdraw, start or stop since the last call. `loops` are the
    /// [`looping_cues`](crate::Actor::looping_cues) of every pawn now.
    pub fn flush(
        &mut self,
        loops: impl Iterator<Item = (PawnId, Cue)> + Clone,
        mut act: impl FnMut(CueAction),
    ) {
        let played = self.bursts.len() - std::mem::take(&mut self.fresh);
        for (index, &OneShot { pawn, cue, happened, .. }) in self.bursts.iter().enumerate() {
            match (index < played, happened) {
                (true, false) => act(CueAction::Withdraw(pawn, cue)),
                (false, true) => act(CueAction::Play(pawn, cue)),
                _ => {}
            }
        }

        let newest = self.bursts.iter().map(|burst| burst.tick.0).max().unwrap_or(0);
        self.bursts.retain(|burst| burst.happened && newest - burst.tick.0 <= Self::MEMORY);

        let same =
            |a: &(PawnId, Cue), b: &(PawnId, Cue)| (a.0, a.1.id, a.1.tag) == (b.0, b.1.id, b.1.tag);
        for (pawn, cue) in
            self.loops.extract_if(.., |old| !loops.clone().any(|new| same(old, &new)))
        {
            act(CueAction::Stop(pawn, cue));
        }

        for new in loops {
            if !self.loops.iter().any(|old| same(old, &new)) {
                self.loops.push(new);
                act(CueAction::Start(new.0, new.1));
            }
        }
    }
}

/// A cue that plays once.
#[derive(Clone, Copy, Debug)]
struct OneShot {
    tick: Tick,
    pawn: PawnId,
    cue: Cue,
    /// Whether the latest simulation of its tick had it.
    happened: bool,
}
