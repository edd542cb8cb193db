//! A client's tick: predicting its own pawn, and showing the others.

use sinew_ability::{AbilityEvent, CueAction};
use sinew_core::{Time, Vec3};
use sinew_input::Command;
use sinew_sim::replication::ClientWorld;
use sinew_sim::replication::STANDING_TIME;
use sinew_sim::{ControllerId, Simulation};

use super::{Client, ClientStatus, PARTS, keep};
use crate::AHEAD;
use crate::wire::{Input, Read};

impl Client {
    /// Predicts one tick. The simulation's events are then those that the game has not had before.
    ///
    /// If the frame that the player aimed by was older than the simulation's world, as it is when ticks are
    /// interpolated, say by how much in `command.view_delay`.
    pub fn step(&mut self, simulation: &mut Simulation, command: Command) {
        let first = self.local;
        self.step_each(simulation, |player| {
            if Some(player) == first { command.clone() } else { Command::default() }
        });
    }

    /// As [`Client::step`], for a client with [several players](Client::add_player). `command` is asked for each one's.
    pub fn step_each(
        &mut self,
        simulation: &mut Simulation,
        mut command: impl FnMut(ControllerId) -> Command,
    ) {
        let frame = self.predictor.frame;
        let first_command = self.local.map(&mut command).unwrap_or_default();
        self.with_first_world(simulation, |client, world| client.step_alone(world, first_command));
        if self.predictor.frame == frame {
            return;
        }

        self.step_guests(frame, &mut command);
        self.show_players(|players| {
            ClientWorld(simulation).show_together(players);
            ClientWorld(simulation).gather_events(players);
        });

        for event in simulation.events() {
            if let Some((pawn, AbilityEvent::Cue(cue))) = event.ability() {
                keep(&mut self.bursts, CueAction::Play(pawn, cue));
            }
        }
    }

    /// Predicts one tick of one player, in a world that shows no other's prediction.
    pub(super) fn step_alone(&mut self, simulation: &mut Simulation, command: Command) {
        if self.status == ClientStatus::Joined
            && self.predictor.depth() < self.content.tick_rate().ticks(AHEAD)
            && let Err(malformed) = self.advance(&mut ClientWorld(simulation), command)
        {
            self.end(malformed.into());
        }
    }

    fn advance(&mut self, client_world: &mut ClientWorld<'_>, mut command: Command) -> Read<()> {
        let rate = self.content.tick_rate();
        let frame = self.predictor.frame;
        self.owed = (self.owed - 1.0).max(0.0);
        client_world.clear_events();
        let older = command.view_delay.min(self.time_of(2 * PARTS));

        // The added delay changes on each tick and costs bytes, so it is sent only with an action that may aim at someone.
        let aims = self.predictor.predicted.pawn().is_some_and(|pawn| {
            let mut bindings = pawn.configs().abilities(self.content.input());
            bindings.any(|binding| {
                command.actions().iter().any(|sample| sample.action() == binding.action)
            })
        });

        command.view_delay = self.time_of(self.view_delay) + if aims { older } else { Time::ZERO };
        if aims && older > Time::ZERO {
            self.tracks.show(client_world, self.view(frame, command.view_delay), 0.0)?;
        }

        let input =
            self.local.map(|_| Input::new(&self.content, command, self.predictor.predicted.pawn()));
        let resumed = std::mem::take(&mut self.absent);

        if let Some(input) = self.predict(client_world, input, resumed) {
            let may_combine = self.predictor.predicted.pawn().is_none_or(|pawn| {
                pawn.features(&self.content).may_combine(pawn.mover(), &input.command.features)
            });
            self.outbox.push(frame, input, may_combine, self.clock.copies(), rate.ticks(AHEAD));
        }

        self.ease();
        client_world.show_own(&self.predictor.predicted, self.local);
        for event in self.predictor.seen_events.fresh.drain(..) {
            client_world.add_event(event);
        }

        let view = self.view(frame + 1, self.time_of(self.view_delay));
        self.tracks.play(client_world, view)?;
        self.fly_remote_projectiles(view.frame);
        client_world.finish(&self.predictor.predicted);
        Ok(())
    }

    /// Predicts the next frame among the proxies as they are shown, and returns its input with the features' hints.
    pub(super) fn predict(
        &mut self,
        client_world: &ClientWorld<'_>,
        input: Option<Input>,
        resumed: bool,
    ) -> Option<Input> {
        let mut predicted_frame = self.predictor.blank();
        let frame = self.predictor.frame;
        let delay =
            input.as_ref().map_or(self.time_of(self.view_delay), |input| input.command.view_delay);
        let seen = frame.saturating_sub(
            delay
                .min(self.content.net().max_rewind)
                .units()
                .div_ceil(self.content.tick_rate().tick_length().units()) as u32,
        );

        predicted_frame.input = input;
        predicted_frame.resumed = resumed;
        client_world.fill_view(&mut predicted_frame.view);

        let standing_ticks = self.content.tick_rate().ticks(STANDING_TIME);
        let shown = client_world.0.world().pawns();
        predicted_frame.standing.update(&self.content, shown, &self.predictor.predicted, |id| {
            self.tracks.standing_at(id, seen, standing_ticks)
        });
        self.predictor.advance(&self.content, predicted_frame)
    }

    /// Flies other players' projectiles on, and adds those whose time has come, now that the others are shown at `view`.
    fn fly_remote_projectiles(&mut self, view: f64) {
        self.predictor.advance_remote_projectiles(&self.content);

        let second = self.hertz();
        while let Some((frame, projectile)) =
            self.snapshots.projectiles.pop_front_if(|(frame, _)| f64::from(*frame) <= view)
        {
            // After a freeze, a projectile that has long since landed is not shown.
            if view - f64::from(frame) < second {
                self.predictor.predicted.add_remote_projectile(projectile);
            }
        }
    }

    /// Fades the error, and moves the view's delay toward what it should be.
    fn ease(&mut self) {
        let error = self.predictor.error * (1.0 - 12.0 / self.hertz() as f32).max(0.0);
        self.predictor.error = if error.length() < 1e-4 { Vec3::ZERO } else { error };

        let delay = self.view_delay;
        let wanted = self.target_view_delay;
        let half_second = PARTS * self.hertz() as u32 / 2;
        let off = delay.abs_diff(wanted);
        let change = if off > half_second { off } else { (1 + off / 32).min(PARTS / 4).min(off) };
        self.view_delay = if wanted > delay { delay + change } else { delay - change };
    }
}
