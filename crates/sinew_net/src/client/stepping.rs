//! Each tick: predicting its own pawn, and showing the others.

use sinew_ability::{AbilityEvent, CueAction};
use sinew_core::{Time, Vec3};
use sinew_input::Command;
use sinew_sim::Simulation;
use sinew_sim::replication::ClientWorld;

use super::{Client, ClientStatus, PARTS, keep};
use crate::AHEAD;
use crate::wire::{Input, Read};

impl Client {
    /// Predicts one tick. The simulation's events are then those that have not been told before.
    ///
    /// If the picture that the player aimed by was older than the simulation's world, as it is when ticks are
    /// interpolated, say by how much in `command.view_delay`.
    pub fn step(&mut self, simulation: &mut Simulation, command: Command) {
        if self.status == ClientStatus::Joined
            && self.predictor.depth() < self.content.tick_rate().ticks(AHEAD)
            && let Err(flaw) = self.advance(&mut ClientWorld(simulation), command)
        {
            self.end(flaw.into());
        }
    }

    fn advance(&mut self, picture: &mut ClientWorld<'_>, mut command: Command) -> Read<()> {
        let rate = self.content.tick_rate();
        let own = self.pawn();
        let frame = self.predictor.frame;
        self.owed = (self.owed - 1.0).max(0.0);
        picture.clear_events();
        let older = command.view_delay.min(self.time_of(2 * PARTS));

        // It changes on each tick and costs bytes, so it is sent only with what may aim at someone.
        let aims = self.predictor.forecast.pawn().is_some_and(|pawn| {
            let mut bindings = pawn.configs().abilities(self.content.input());
            bindings.any(|binding| {
                command.actions().iter().any(|sample| sample.action() == binding.action)
            })
        });

        command.view_delay = self.time_of(self.delay[0]) + if aims { older } else { Time::ZERO };
        if aims && older > Time::ZERO {
            self.tracks.show(picture, self.view(frame, command.view_delay), 0.0)?;
        }

        let input =
            self.local.map(|_| Input::new(&self.content, command, self.predictor.forecast.pawn()));
        let resumed = std::mem::take(&mut self.absent);

        if let Some(input) = self.predict(picture, input, resumed) {
            let may_combine = self.predictor.forecast.pawn().is_none_or(|pawn| {
                pawn.features(&self.content).may_combine(pawn.mover(), &input.command.features)
            });
            self.outbox.push(frame, input, may_combine, self.clock.copies(), rate.ticks(AHEAD));
        }

        self.ease();
        picture.show_own(&self.predictor.forecast, self.local);
        for event in self.predictor.ledger.fresh.drain(..) {
            picture.add_event(event);
        }

        self.tracks.play(picture, self.view(frame + 1, self.time_of(self.delay[0])))?;
        self.predictor.around().inspect(|around| picture.finish(around, own, &mut self.scratch));
        for event in picture.0.events() {
            if let Some((pawn, AbilityEvent::Cue(cue))) = event.ability() {
                keep(&mut self.bursts, CueAction::Play(pawn, cue));
            }
        }

        Ok(())
    }

    pub(super) fn predict(
        &mut self,
        picture: &ClientWorld<'_>,
        input: Option<Input>,
        resumed: bool,
    ) -> Option<Input> {
        let mut guess = self.predictor.blank();
        let frame = self.predictor.frame;
        let own = self.pawn();
        guess.input = input;
        guess.resumed = resumed;
        picture.fill_view(&mut guess.around, |id| {
            self.tracks.ahead(id, frame).filter(|_| Some(id) != own)
        });
        self.predictor.advance(&self.content, guess)
    }

    /// Fades the error, and moves the view's delay toward what it should be.
    fn ease(&mut self) {
        let error = self.predictor.error * (1.0 - 12.0 / self.hertz() as f32).max(0.0);
        self.predictor.error = if error.length() < 1e-4 { Vec3::ZERO } else { error };

        let [delay, wanted] = self.delay;
        let half_second = PARTS * self.hertz() as u32 / 2;
        let off = delay.abs_diff(wanted);
        let change = if off > half_second { off } else { (1 + off / 32).min(PARTS / 4).min(off) };
        self.delay[0] = if wanted > delay { delay + change } else { delay - change };
    }
}
