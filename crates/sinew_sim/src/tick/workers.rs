//! Stepping pawns on several threads. Each thread takes a chunk of them, and the outputs are joined in pawn order.

use crate::content::Content;
use crate::pawn::Pawn;
use crate::tick::context::Role;
use crate::tick::output::StepOutput;
use crate::tick::read_ahead::reading_ahead;
use crate::world::inputs::Inputs;
use crate::world::view::WorldView;

/// Fewer pawns than this are not worth handing to a thread.
const MIN_CHUNK: usize = 32;

/// The output buffers of the threads, kept from tick to tick.
pub(crate) struct Workers {
    outputs: Vec<StepOutput>,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self { outputs: (0..threads).map(|_| StepOutput::for_pawns(MIN_CHUNK)).collect() }
    }

    /// Steps every pawn. `joined` gets what one thread would have given it.
    pub(crate) fn step(
        &mut self,
        pawns: &mut [Pawn],
        content: &Content,
        inputs: &Inputs,
        view: &WorldView,
        joined: &mut StepOutput,
    ) {
        let step_chunk = |chunk: &mut [Pawn], out: &mut StepOutput| {
            for pawn in reading_ahead(chunk) {
                let command = pawn.controller.and_then(|controller| inputs.command(controller));
                pawn.step(content, command, view, Role::Authority, out);
            }
        };

        let chunk_length = pawns.len().div_ceil(self.outputs.len()).max(MIN_CHUNK);
        let mut chunks = pawns.chunks_mut(chunk_length).zip(&mut self.outputs);
        std::thread::scope(|scope| {
            let for_this_thread = chunks.next();
            for (chunk, out) in chunks {
                scope.spawn(move || step_chunk(chunk, out));
            }
            if let Some((chunk, out)) = for_this_thread {
                step_chunk(chunk, out);
            }
        });

        for out in &mut self.outputs {
            joined.append(out);
        }
    }
}
