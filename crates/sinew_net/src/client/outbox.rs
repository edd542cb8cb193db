//! The commands that the server may lack, and when to send them.

use std::collections::VecDeque;

use crate::wire::{CommandsHeader, Input, MAX_BODY};

#[derive(Default)]
pub(super) struct Outbox {
    /// The frame of the first input.
    first: u32,
    /// The inputs, each with whether it may be merged with the one before.
    inputs: VecDeque<(Input, bool)>,
    pub latest: Option<Input>,
    /// How many inputs have been added since the latest packet.
    unsent: u32,
    /// For how many more ticks nothing is held back.
    urgent: u32,
}

impl Outbox {
    /// Adds the input of `frame`. One that acts goes at once, and on the next ticks, in `copies` packets.
    pub(super) fn push(
        &mut self,
        frame: u32,
        input: Input,
        may_combine: bool,
        copies: u32,
        room: u32,
    ) {
        if frame != self.first + self.inputs.len() as u32 {
            self.inputs.clear();
            self.first = frame;
        }

        let acts = self.latest.as_ref().is_none_or(|latest| input.acts_after(latest));
        self.urgent = if acts { copies.min(3) } else { self.urgent.max((!may_combine).into()) };
        self.unsent += 1;
        self.latest = Some(input.clone());
        self.inputs.push_back((input, may_combine));
        self.acknowledge((frame + 1).saturating_sub(room));
    }

    /// Drops the inputs of the frames before `through`.
    pub(super) fn acknowledge(&mut self, through: u32) {
        let done = (through.saturating_sub(self.first) as usize).min(self.inputs.len());
        self.inputs.drain(..done);
        self.first += done as u32;
    }

    pub(super) fn is_due(&self, interval: u32) -> bool {
        let wait = if self.urgent > 0 { 1 } else { interval };
        self.unsent >= wait
    }

    /// A packet of all the inputs, or of the newest that fit.
    pub(super) fn packet(&mut self, mut header: CommandsHeader) -> Vec<u8> {
        self.unsent = 0;
        self.urgent = self.urgent.saturating_sub(1);

        let mut skipped = 0;
        loop {
            header.first_frame = self.first + skipped as u32;
            header.count = (self.inputs.len() - skipped) as u32;

            let mut out = header.write();
            let mut before = &Input::default();
            for (input, merge) in self.inputs.range(skipped..) {
                input.write(before, *merge, &mut out);
                before = input;
            }
            if out.len() < MAX_BODY {
                return out.finish();
            }

            skipped += (self.inputs.len() - skipped).div_ceil(4);
        }
    }
}
