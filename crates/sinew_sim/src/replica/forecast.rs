//! A client's own pawn, stepped ahead of the server by the server's own tick.

use sinew_core::FeatureCommand;
use sinew_input::Command;

use crate::tick::Ticking;
use crate::{Content, Event, Pawn, Role, StepOutput, Surroundings, World};

/// A world of one pawn or none. Other pawns are only in its surroundings, so nothing that it does reaches them.
pub struct Forecast {
    pub(super) world: World,
    pub(super) out: StepOutput,
}

impl Forecast {
    /// One with no pawn.
    pub fn new(content: &Content) -> Self {
        Self { world: World::new(content, None, 0), out: StepOutput::for_pawns(4) }
    }

    /// Its state.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its pawn.
    pub fn pawn(&self) -> Option<&Pawn> {
        self.world.pawns.first()
    }

    /// Takes a state from [`Share::read`](super::Share::read), and tells the pawn's features.
    pub fn correct(&mut self, content: &Content, share: &World) {
        self.world.clone_from(share);
        if let Some((own, theirs)) = self.world.pawns.first_mut().zip(share.pawns.first()) {
            theirs.features(content).correct(&mut own.mover, &theirs.mover);
        }
    }

    /// Moves its pawn, as a fault in an extension might.
    pub fn displace(&mut self, by: sinew_core::Vec3) {
        for pawn in self.world.pawns.iter_mut() {
            pawn.mover.position += by;
        }
    }

    /// As [`HostCommand::ForgetPresses`](crate::HostCommand::ForgetPresses).
    pub fn forget_presses(&mut self) {
        self.world.pawns.iter_mut().for_each(Pawn::forget_presses);
    }

    /// Simulates one tick among the other pawns of `around`, whose other parts it brings up to date.
    /// Returns what movement features found.
    pub fn step(
        &mut self,
        content: &Content,
        command: Option<&Command>,
        around: &mut Surroundings,
    ) -> FeatureCommand {
        let world = &mut self.world;
        let out = &mut self.out;
        out.events.clear();
        out.sightings.clear();
        out.hints = FeatureCommand::default();
        around.look_at_level(content, world);

        if let Some(pawn) = world.pawns.first_mut() {
            let found = around.pawns.binary_search_by_key(&pawn.id(), |view| view.id);
            let at = found.inspect_err(|&at| around.pawns.insert(at, Default::default()));
            around.pawns[at.unwrap_or_else(|at| at)].look_at(content, pawn);

            let member = pawn.as_obstacle(content, &around.scene(content));
            around.crowd.replace(pawn.id(), member);
            pawn.step(content, command, around, Role::Prediction, out);
        }

        Ticking { content, world, around, out, role: Role::Prediction, crew: None }.settle();
        std::mem::take(&mut self.out.hints)
    }

    /// The events of its latest tick.
    pub fn events(&self) -> &[Event] {
        &self.out.events
    }
}
