//! The events of a client's own pawn: each is told once, however often it is simulated or reported.

use std::mem::discriminant;
use std::ops::Range;

use sinew_ability::{AbilityEvent, CueAction};
use sinew_sim::{Event, EventKind};

struct Line {
    frame: u32,
    event: Event,
    /// Whether its frame has been gone through again, and it has not come up yet.
    doubted: bool,
}

impl Line {
    /// Whether `event` is this one again, though its numbers may differ.
    fn is(&self, frame: u32, event: &Event) -> bool {
        use AbilityEvent::{AttributeChanged, Cue};
        use EventKind::{Ability, World};
        self.event.pawn == event.pawn
            && match (self.event.kind, event.kind) {
                (Ability(Cue(old)), Ability(Cue(new))) => old.id == new.id,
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
pub(super) struct SeenEvents {
    /// What has been predicted or told, and the server has not reported on.
    lines: Vec<Line>,
    /// To be told on the next tick.
    pub fresh: Vec<Event>,
    pub withdrawn: Vec<CueAction>,
}

impl SeenEvents {
    pub(super) fn doubt(&mut self, frames: Range<u32>) {
        for line in self.lines.iter_mut() {
            line.doubted |= frames.contains(&line.frame);
        }
    }

    /// Takes an event that was simulated, or with `certain` one that the server reported.
    pub(super) fn see(&mut self, frame: u32, event: Event, certain: bool) {
        match self.lines.iter().position(|line| line.doubted && line.is(frame, &event)) {
            Some(at) => drop(self.lines.remove(at)),
            None => self.fresh.push(event),
        }
        self.lines.extend((!certain).then_some(Line { frame, event, doubted: false }));
    }

    /// What is still in doubt never happened. Lines before `oldest` are taken to stand.
    pub(super) fn settle(&mut self, oldest: u32) {
        for line in self.lines.extract_if(.., |line| line.doubted || line.frame < oldest) {
            if let Some(at) =
                self.fresh.iter().position(|event| line.doubted && *event == line.event)
            {
                self.fresh.remove(at);
            } else if let (true, Some((pawn, AbilityEvent::Cue(cue)))) =
                (line.doubted, line.event.ability())
            {
                self.withdrawn.push(CueAction::Withdraw(pawn, cue));
            }
        }
    }
}
