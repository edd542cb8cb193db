//! Cues: the sounds and sights of gameplay, played once however often a tick is simulated.

use serde::{Deserialize, Serialize};
use sinew_core::{Key, PawnId, Tag, Tick, Vec3};

use crate::AbilityEvent;

/// One cue. It is cosmetic, and never feeds back into the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    /// What to play.
    pub tag: Tag,
    /// The same each time that its tick is simulated, on any machine.
    pub id: Key,
    /// Who caused it.
    pub source: Option<PawnId>,
    /// How strong it is, such as the amount of the effect's first modifier.
    pub magnitude: f32,
    /// Where it plays. A looping cue has no place, and follows its pawn.
    pub at: Option<Vec3>,
    /// Whether it is for the pawn's owner alone.
    pub local: bool,
}

/// What a game should do about a cue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CueAction {
    /// Play it once.
    Play(PawnId, Cue),
    /// It was played, but did not happen after all. Stop it if it is still going.
    Withdraw(PawnId, Cue),
    /// Start its loop.
    Start(PawnId, Cue),
    /// Stop its loop.
    Stop(PawnId, Cue),
}

/// Turns the events of ticks that may be simulated again into cues that play once.
///
/// Give it every tick that is simulated, first time or not. Then, once a frame, call
/// [`CuePlayer::flush`].
#[derive(Clone, Debug, Default)]
pub struct CuePlayer {
    /// Bursts of recent ticks, each with whether the latest simulation of its tick had it.
    bursts: Vec<(Tick, PawnId, Cue, bool)>,
    /// How many at the end of `bursts` have not been played.
    fresh: usize,
    loops: Vec<(PawnId, Cue)>,
}

impl CuePlayer {
    /// How many ticks back a burst is remembered, and so can be withdrawn.
    pub const MEMORY: u32 = 1024;

    /// Forgets the bursts that it has played, so that they play again after a rewind. Loops go on.
    pub fn forget_bursts(&mut self) {
        self.bursts.clear();
        self.fresh = 0;
    }

    /// Takes the events of one tick. Bursts from this tick on are in doubt until they are seen again.
    pub fn observe(
        &mut self,
        tick: Tick,
        events: impl IntoIterator<Item = (PawnId, AbilityEvent)>,
    ) {
        self.bursts.iter_mut().filter(|burst| burst.0 >= tick).for_each(|burst| burst.3 = false);
        for (pawn, event) in events {
            let AbilityEvent::Cue(cue) = event else { continue };
            match self.bursts.iter_mut().find(|burst| (burst.1, burst.2.id) == (pawn, cue.id)) {
                Some(burst) => (burst.0, burst.3) = (tick, true),
                None => {
                    self.bursts.push((tick, pawn, cue, true));
                    self.fresh += 1;
                }
            }
        }
    }

    /// Says what has changed since the last call. `loops` are the
    /// [`looping_cues`](crate::Actor::looping_cues) of every pawn now.
    pub fn flush(
        &mut self,
        loops: impl Iterator<Item = (PawnId, Cue)> + Clone,
        mut act: impl FnMut(CueAction),
    ) {
        let played = self.bursts.len() - std::mem::take(&mut self.fresh);
        for (index, &(_, pawn, cue, happened)) in self.bursts.iter().enumerate() {
            match (index < played, happened) {
                (true, false) => act(CueAction::Withdraw(pawn, cue)),
                (false, true) => act(CueAction::Play(pawn, cue)),
                _ => {}
            }
        }
        let newest = self.bursts.iter().map(|burst| burst.0.0).max().unwrap_or(0);
        self.bursts.retain(|burst| burst.3 && newest - burst.0.0 <= Self::MEMORY);

        let same = |a: &(PawnId, Cue), b: &(PawnId, Cue)| (a.0, a.1.id) == (b.0, b.1.id);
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
