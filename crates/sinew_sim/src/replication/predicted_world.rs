//! A client's own pawn, stepped ahead of the server by the server's own tick.

use sinew_core::FeatureCommand;
use sinew_input::Aim;
use sinew_input::Command;

use super::RemoteProjectile;
use crate::commands::players;
use crate::content::Content;
use crate::pawn::Pawn;
use crate::tick::context::Role;
use crate::tick::output::StepOutput;
use crate::tick::runner::TickRunner;
use crate::world::World;
use crate::world::event::Event;
use crate::world::view::{Refresh, WorldView};
use crate::{TickPhase, tick};

/// A world of one pawn or none, and the other holders that its client is told of. Other pawns are only in its view, so nothing that it does reaches them.
pub struct PredictedWorld {
    pub(super) world: World,
    pub(super) out: StepOutput,
    /// Other players' projectiles. They fly in the past, where their shooters are shown, and are never rolled back.
    pub(super) remote_projectiles: Vec<RemoteProjectile>,
    /// A copy of the pawn and an output, for a step whose results are thrown away.
    trial: Option<(Pawn, StepOutput)>,
}

impl PredictedWorld {
    /// A world with no pawn.
    pub fn new(content: &Content) -> Self {
        Self {
            world: World::new(content, None, 0),
            out: StepOutput::for_pawns(4),
            remote_projectiles: Vec::new(),
            trial: None,
        }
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
        if self.world.level != snapshot.level {
            self.remote_projectiles.clear();
        }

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

    /// The aim that the pawn's own abilities will turn it to on the next tick, if they will, as a lock-on does.
    ///
    /// The server sees a target a few millimetres from where the client does, so it would come to another aim. The client
    /// therefore sends its own, which the server keeps if that is near.
    pub fn aim_after_turning(
        &mut self,
        content: &Content,
        command: &Command,
        view: &mut WorldView,
    ) -> Option<Aim> {
        let pawn = self.world.pawns.first()?;
        let is_pressed = |action| command.actions().iter().any(|sample| sample.action() == action);
        let may_turn = pawn.actor.running().next().is_some()
            || pawn.configs.abilities(&content.input).any(|binding| is_pressed(binding.action));
        if !may_turn {
            return None;
        }

        view.update_level(content, &self.world, Refresh::All);
        view.refresh_pawn(content, pawn);

        let (copy, out) =
            self.trial.get_or_insert_with(|| (pawn.clone(), StepOutput::for_pawns(1)));
        copy.clone_from(pawn);
        out.discard();

        // With no delay, a turn is exact.
        let mut command = command.clone();
        command.view_delay = sinew_core::Time::ZERO;
        copy.step(content, Some(&command), view, Role::Prediction, out);
        (copy.turned_at == view.tick && pawn.turned_at != view.tick).then_some(copy.aim)
    }

    /// Simulates one tick among the other pawns of `view`, whose other parts it brings up to date.
    /// Returns what movement features found.
    pub fn step(
        &mut self,
        content: &Content,
        command: Option<&Command>,
        view: &mut WorldView,
    ) -> FeatureCommand {
        self.out.begin_tick();
        self.out.hints = FeatureCommand::default();
        self.world.objects.keep_driven_moving();
        view.update_level(content, &self.world, Refresh::All);
        self.world.objects.let_idle_sleep();

        let mut tick = TickRunner {
            content,
            world: &mut self.world,
            view,
            out: &mut self.out,
            role: Role::Prediction,
        };
        show_own_pawn(&mut tick);
        if tick::run_phase(&mut tick, TickPhase::Start) {
            players::settle_all(&mut tick);
            tick.view.update_level(content, tick.world, Refresh::Awake);
            show_own_pawn(&mut tick);
        }

        let first_event = tick.out.events.len();
        if let Some(pawn) = tick.world.pawns.first_mut() {
            pawn.step(content, command, tick.view, Role::Prediction, tick.out);
        }
        tick::finish(&mut tick, first_event);
        std::mem::take(&mut self.out.hints)
    }

    /// Starts to fly another player's projectile, in place of any with its id.
    pub fn add_remote_projectile(&mut self, projectile: RemoteProjectile) {
        const MOST: usize = 4096;

        self.remote_projectiles.retain(|known| known.0.id != projectile.0.id);
        if self.remote_projectiles.len() < MOST {
            self.remote_projectiles.push(projectile);
        }
    }

    /// Flies other players' projectiles for one tick.
    pub fn advance_remote_projectiles(&mut self, content: &Content, view: &WorldView) {
        self.remote_projectiles.retain_mut(|projectile| projectile.advance(content, view));
    }

    /// The events of the latest predicted tick.
    pub fn events(&self) -> &[Event] {
        &self.out.events
    }
}

/// Adds the client's own pawn to a view of the others, and puts what pawns carry in its place.
fn show_own_pawn(tick: &mut TickRunner<'_>) {
    let content = tick.content;
    if let Some(pawn) = tick.world.pawns.first() {
        tick.view.refresh_pawn(content, pawn);
        let member = pawn.as_obstacle(content, &tick.view.world_collision(content));
        tick.view.crowd.replace(pawn.id(), member);
    }

    tick.view.place_carried_objects(content);
}
