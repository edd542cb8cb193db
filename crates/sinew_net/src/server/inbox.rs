//! One player's commands: one for each tick, whatever comes and whenever it does.

use std::collections::VecDeque;

use sinew_core::TickRate;
use sinew_input::{ActionId, ActionSample, Command, Payload};

use crate::wire::Input;
use crate::{AHEAD, GRACE, ServerStats};

/// The most late presses that wait. No hand makes so many in [`GRACE`].
const MAX_OWED: usize = 16;

/// Something that a late command would have done once.
#[derive(Clone, Copy)]
enum Press {
    Action(ActionSample),
    Payload(ActionId, Payload),
    Feature(u32),
}

/// Whether `command` has the sample's action at least as far on as the sample does.
fn is_down(command: &Command, sample: &ActionSample) -> bool {
    let mut own = command.actions().iter().filter(|other| other.action() == sample.action());
    own.any(|other| other.is_triggered() || !sample.is_triggered())
}

#[derive(Default)]
pub(super) struct Inbox {
    /// The commands that have come early, in order of frame.
    waiting: VecDeque<(u32, Input)>,
    /// The first frame that no command has come for.
    pub through: u32,
    /// The latest command that has come.
    newest: Command,
    /// The input that is held while no command comes, and for how many frames it has been.
    holding: Option<(Input, u32)>,
    /// What the pawn was last given.
    given: Option<Command>,
    /// Late presses, which wait for a tick to be added to.
    owed: Vec<Press>,
}

impl Inbox {
    /// How many commands have come before they are needed.
    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Takes the command for `frame`, when the next to be run is `now`. A frame's first command stands.
    pub(super) fn receive(
        &mut self,
        now: u32,
        frame: u32,
        input: &Input,
        rate: TickRate,
        stats: &mut ServerStats,
    ) {
        if frame < self.through || frame.saturating_sub(now) >= rate.ticks(AHEAD) {
            return;
        }

        self.through = frame + 1;
        let before = std::mem::replace(&mut self.newest, input.command.clone());
        if frame >= now {
            return self.waiting.push_back((frame, input.clone()));
        }

        // The command is late. Its presses are added to a later tick, so that none is lost.
        let command = &input.command;
        let in_grace = now - frame <= rate.ticks(GRACE);
        if in_grace {
            self.holding = Some((input.held(), 0));
        }

        let actions = command.actions().iter().filter(|sample| !is_down(&before, sample));
        let bits = command.features.bits & !before.features.bits;
        let payloads =
            command.payloads().iter().map(|&(action, what)| Press::Payload(action, what));
        let features = (bits != 0).then_some(Press::Feature(bits));
        let presses = actions.copied().map(Press::Action).chain(payloads).chain(features);

        for press in presses {
            // An action that starts and then fires is one press.
            let started = self.owed.iter_mut().rfind(|owed| {
                matches!((&**owed, press), (Press::Action(old), Press::Action(new))
                    if old.action() == new.action() && !old.is_triggered() && new.is_triggered())
            });

            if let Some(started) = started {
                *started = press;
            } else if in_grace && self.owed.len() < MAX_OWED {
                self.owed.push(press);
                stats.late_presses += 1;
            } else {
                stats.discarded_presses += 1;
            }
        }
    }

    /// The input for frame `now`, and whether what it holds was down already, unknown to the pawn.
    pub(super) fn take(
        &mut self,
        now: u32,
        rate: TickRate,
        stats: &mut ServerStats,
    ) -> Option<(Input, bool)> {
        let mut input = match self.waiting.pop_front_if(|(frame, _)| *frame == now) {
            Some((_, input)) => {
                self.holding = Some((input.held(), 0));
                input
            }
            None => {
                stats.missed_commands += u64::from(self.through > 0);
                self.holding.take_if(|(_, frames)| *frames >= rate.ticks(GRACE));

                let Some((held, frames)) = &mut self.holding else {
                    self.given = None;
                    return None;
                };

                *frames += 1;
                held.clone()
            }
        };

        let resumed = self.given.is_none();
        self.add_late_presses(&mut input);
        self.given = Some(input.command.clone());
        Some((input, resumed))
    }

    /// Adds the late presses to an input. A press whose button the pawn has down lets go of it first, and waits a tick.
    fn add_late_presses(&mut self, input: &mut Input) {
        let given = self.given.as_ref();
        let mut actions = Vec::new();
        let mut bits = 0;

        self.owed.retain(|press| match *press {
            Press::Payload(action, payload) => !input.command.attach(action, payload),
            Press::Action(sample) if actions.contains(&sample.action()) => true,
            Press::Action(sample) => {
                actions.push(sample.action());
                let waits = given.is_none_or(|given| is_down(given, &sample));
                if waits {
                    input.command.set(sample.action(), sinew_input::Firing::None, sample.value());
                } else if !is_down(&input.command, &sample) {
                    Input::put(&mut input.command, &sample);
                }

                waits
            }
            Press::Feature(own) if bits & own != 0 => true,
            Press::Feature(own) => {
                bits |= own;
                let waits = given.is_none_or(|given| given.features.bits & own != 0);
                let held = &mut input.command.features.bits;
                *held = if waits { *held & !own } else { *held | own };
                waits
            }
        });
    }
}
