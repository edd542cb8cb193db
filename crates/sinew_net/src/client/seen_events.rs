//! The events of a client's own pawn, and of the holders that are no pawns. The game gets each once, however often it is simulated or reported.

use std::mem::discriminant;
use std::ops::Range;

use sinew_ability::{AbilityEvent, CueAction};
use sinew_sim::{Event, EventKind};

struct SeenEvent {
    frame: u32,
    event: Event,
    /// Whether the event's frame has been simulated or reported again, and the event has not come up yet.
    doubted: bool,
}

impl SeenEvent {
    /// Whether `event` is this one again, though its numbers may differ.
    fn is(&self, frame: u32, event: &Event) -> bool {
        use AbilityEvent::{AttributeChanged, Cue};
        use EventKind::{Ability, World};
        self.event.pawn == event.pawn
            && match (self.event.kind, event.kind) {
                // Cues in the two branches of an `if` have one id.
                (Ability(Cue(old)), Ability(Cue(new))) => (old.id, old.tag) == (new.id, new.tag),
                _ if self.frame != frame => false,
                (
                    Ability(AttributeChanged { attribute: a, source: by, .. }),
                    Ability(AttributeChanged { attribute: b, source, .. }),
                ) => (a, by) == (b, source),
                (World(old), World(new)) => discriminant(&old) == discriminant(&new),
                (old, new) => old == new,
            }
    }
}

#[derive(Default)]
pub(crate) struct SeenEvents {
    /// The predicted events that the server has not reported on.
    unreported: Vec<SeenEvent>,
    /// The events that the game gets on the next tick.
    pub fresh: Vec<Event>,
    /// The cues that were predicted and never happened.
    pub withdrawn: Vec<CueAction>,
}

impl SeenEvents {
    /// Marks the events of these frames as needing to be seen again.
    pub(crate) fn doubt(&mut self, frames: Range<u32>) {
        for seen in self.unreported.iter_mut() {
            seen.doubted |= frames.contains(&seen.frame);
        }
    }

    /// Takes an event that was simulated, or with `certain` one that the server reported.
    pub(crate) fn see(&mut self, frame: u32, event: Event, certain: bool) {
        match self.unreported.iter().position(|seen| seen.doubted && seen.is(frame, &event)) {
            Some(at) => {
                self.unreported.remove(at);
            }
            None => self.fresh.push(event),
        }

        if !certain {
            self.unreported.push(SeenEvent { frame, event, doubted: false });
        }
    }

    /// Withdraws the events that are still in doubt, since they never happened. Those before `oldest` are taken to stand.
    pub(crate) fn settle(&mut self, oldest: u32) {
        for seen in self.unreported.extract_if(.., |seen| seen.doubted || seen.frame < oldest) {
            if !seen.doubted {
                continue;
            }

            if let Some(at) = self.fresh.iter().position(|event| *event == seen.event) {
                self.fresh.remove(at);
            } else if let Some((pawn, AbilityEvent::Cue(cue))) = seen.event.ability() {
                self.withdrawn.push(CueAction::Withdraw(pawn, cue));
            }
        }
    }
}
