//! Stepping pawns on several threads. Each takes a run of them, and what they produce is joined in pawn order.

use crate::read_ahead::reading_ahead;
use crate::{Content, Inputs, Pawn, Role, StepOutput, Surroundings};

/// Fewer pawns than this are not worth handing to a thread.
const LEAST_RUN: usize = 32;

pub(crate) struct Crew {
    /// One for each thread.
    outputs: Vec<StepOutput>,
}

impl Crew {
    pub(crate) fn new(threads: usize) -> Self {
        Self { outputs: (0..threads).map(|_| StepOutput::for_pawns(LEAST_RUN)).collect() }
    }

    pub(crate) fn step(
        &mut self,
        pawns: &mut [Pawn],
        content: &Content,
        inputs: &Inputs,
        around: &Surroundings,
        all: &mut StepOutput,
    ) {
        let length = pawns.len().div_ceil(self.outputs.len()).max(LEAST_RUN);
        let outputs = &mut self.outputs;
        let work = |(run, out): (&mut [Pawn], &mut StepOutput)| {
            for pawn in reading_ahead(run) {
                pawn.step(
                    content,
                    pawn.controller.and_then(|controller| inputs.command(controller)),
                    around,
                    Role::Authority,
                    out,
                );
            }
        };

        let mut runs = pawns.chunks_mut(length).zip(outputs.iter_mut());
        std::thread::scope(|scope| {
            let own = runs.next();
            for run in runs {
                _ = scope.spawn(move || work(run));
            }
            own.into_iter().for_each(work);
        });

        for out in outputs {
            all.events.append(&mut out.events);
            all.outbox.intents.append(&mut out.outbox.intents);
            all.strikes.append(&mut out.strikes);
            all.requests.flags.append(&mut out.requests.flags);
            all.requests.deeds.append(&mut out.requests.deeds);

            let room = all.sightings.capacity() - all.sightings.len();
            all.sightings.extend(out.sightings.drain(..).take(room));
        }
    }
}
