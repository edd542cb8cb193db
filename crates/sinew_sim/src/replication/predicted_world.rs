//! A client's own pawn, stepped ahead of the server by the server's own tick.

use sinew_core::FeatureCommand;
use sinew_input::Command;

use crate::content::Content;
use crate::pawn::Pawn;
use crate::tick;
use crate::tick::context::Role;
use crate::tick::output::StepOutput;
use crate::tick::runner::TickRunner;
use crate::world::World;
use crate::world::event::Event;
use crate::world::pawn_view::PawnView;
use crate::world::view::WorldView;

/// A world of one pawn or none. Other pawns are only in its view, so nothing that it does reaches them.
pub struct PredictedWorld {
    pub(super) world: World,
    pub(super) out: StepOutput,
}

impl PredictedWorld {
    /// A world with no pawn.
    pub fn new(content: &Content) -> Self {
        Self { world: World::new(content, None, 0), out: StepOutput::for_pawns(4) }
    }

    /// The predicted world's state.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The client's own pawn.
    pub fn pawn(&self) -> Option<&Pawn> {
        self.world.pawns.first()
    }

    /// Takes a state from [`OwnerSnapshot::read`](super::OwnerSnapshot::read), and tells the pawn's features.
    pub fn correct(&mut self, content: &Content, snapshot: &World) {
        self.world.clone_from(snapshot);
        if let Some((own, theirs)) = self.world.pawns.first_mut().zip(snapshot.pawns.first()) {
            theirs.features(content).correct(&mut own.mover, &theirs.mover);
        }
    }

    /// Moves the pawn by so many metres, as a fault in an extension might.
    pub fn displace(&mut self, by: sinew_core::Vec3) {
        for pawn in self.world.pawns.iter_mut() {
            pawn.mover.position += by;
        }
    }

    /// As [`HostCommand::ForgetPresses`](crate::HostCommand::ForgetPresses).
    pub fn forget_presses(&mut self) {
        self.world.pawns.iter_mut().for_each(Pawn::forget_presses);
    }

    /// Simulates one tick among the other pawns of `view`, whose other parts it brings up to date.
    /// Returns what movement features found.
    pub fn step(
        &mut self,
        content: &Content,
        command: Option<&Command>,
        view: &mut WorldView,
    ) -> FeatureCommand {
        let world = &mut self.world;
        let out = &mut self.out;
        out.events.clear();
        out.target_traces.clear();
        out.hints = FeatureCommand::default();
        view.update_level(content, world);

        if let Some(pawn) = world.pawns.first_mut() {
            let index = match view.pawns.binary_search_by_key(&pawn.id(), |other| other.id) {
                Ok(index) => index,
                Err(index) => {
                    view.pawns.insert(index, PawnView::default());
                    index
                }
            };
            view.pawns[index].update(content, pawn);

            let member = pawn.as_obstacle(content, &view.world_collision(content));
            view.crowd.replace(pawn.id(), member);
            pawn.step(content, command, view, Role::Prediction, out);
        }

        tick::run_systems(&mut TickRunner { content, world, view, out, role: Role::Prediction });
        std::mem::take(&mut self.out.hints)
    }

    /// The events of the latest predicted tick.
    pub fn events(&self) -> &[Event] {
        &self.out.events
    }
}
