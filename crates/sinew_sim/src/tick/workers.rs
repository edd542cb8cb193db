//! Stepping pawns on several threads. Each thread takes a chunk of them, and the outputs are joined in pawn order.

use sinew_core::Time;

use super::read_ahead::reading_ahead;
use crate::{Content, Inputs, Pawn, Role, StepOutput, World, WorldView};

/// Fewer pawns than this are not worth handing to a thread.
const MIN_CHUNK: usize = 32;

/// What one thread keeps from tick to tick.
struct Worker {
    out: StepOutput,
    /// The thread's own copy of the view, which lag compensation rewinds for each player.
    view: WorldView,
}

/// The buffers of the threads.
pub(crate) struct Workers(Vec<Worker>);

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self(
            (0..threads)
                .map(|_| Worker {
                    out: StepOutput::for_pawns(MIN_CHUNK),
                    view: WorldView::default(),
                })
                .collect(),
        )
    }

    /// Steps every pawn. `joined` gets what one thread would have given it.
    pub(crate) fn step(
        &mut self,
        world: &mut World,
        content: &Content,
        inputs: &Inputs,
        view: &WorldView,
        joined: &mut StepOutput,
    ) {
        let World { pawns, lag_history, objects, .. } = world;
        let command_of =
            |pawn: &Pawn| pawn.controller.and_then(|controller| inputs.command(controller));

        let step_chunk = |chunk: &mut [Pawn], worker: &mut Worker| {
            if lag_history.limit == Time::ZERO {
                for pawn in reading_ahead(chunk) {
                    pawn.step(content, command_of(pawn), view, Role::Authority, &mut worker.out);
                }
                return;
            }

            worker.view.as_copy_of(view, |view| {
                for pawn in reading_ahead(chunk) {
                    let command = command_of(pawn);
                    view.rewind_for(
                        content,
                        lag_history,
                        objects,
                        pawn.id(),
                        command.map_or(Time::ZERO, |command| command.view_delay),
                    );
                    pawn.step(content, command, view, Role::Authority, &mut worker.out);
                }
            });
        };

        let chunk_length = pawns.len().div_ceil(self.0.len()).max(MIN_CHUNK);
        let mut chunks = pawns.chunks_mut(chunk_length).zip(&mut self.0);
        std::thread::scope(|scope| {
            let for_this_thread = chunks.next();
            for (chunk, worker) in chunks {
                scope.spawn(move || step_chunk(chunk, worker));
            }
            if let Some((chunk, worker)) = for_this_thread {
                step_chunk(chunk, worker);
            }
        });

        for worker in &mut self.0 {
            joined.append(&mut worker.out);
        }
    }
}
