//! A client's frame: taking a snapshot, and keeping time with the server.

use std::time::Duration;

use sinew_sim::Simulation;
use sinew_sim::replication::ClientWorld;

use super::{Client, ClientStatus, PARTS, keep};
use crate::wire::Read;
use crate::{AHEAD, GRACE};

/// With no snapshot for so long, a client stands still.
const SNAPSHOT_TIMEOUT: Duration = Duration::from_millis(500);

impl Client {
    /// Takes the latest snapshot, replaying if it must, and returns how many ticks are due.
    pub fn update(&mut self, now: Duration, simulation: &mut Simulation) -> u32 {
        let due =
            self.with_first_world(simulation, |client, world| client.update_alone(now, world));
        self.update_guests(now);

        if due > 0 {
            self.show_players(|players| ClientWorld(simulation).show_together(players));
        }
        due
    }

    /// Takes a guest's latest snapshot, and brings them to `frame`, which the client's first player is on.
    pub(super) fn follow(&mut self, now: Duration, frame: u32, simulation: &mut Simulation) {
        self.time_out(now);

        let followed = self.take_snapshot(now, simulation).and_then(|()| {
            let is_in_reach = frame < self.snapshots.frame + self.content.tick_rate().ticks(AHEAD);
            if self.welcome.is_none() || !is_in_reach || self.predictor.frame >= frame {
                return Ok(());
            }

            if self.status == ClientStatus::Joining {
                self.status = ClientStatus::Joined;
            }
            self.skip_to(frame, simulation)
        });

        if let Err(malformed) = followed {
            self.end(malformed.into());
        }
    }

    fn update_alone(&mut self, now: Duration, simulation: &mut Simulation) -> u32 {
        let before = self.updated_at.replace(now).unwrap_or(now);
        let elapsed = self.ticks(now.saturating_sub(before));
        self.clock.note_pause(elapsed);
        self.time_out(now);
        if self.status.has_ended() {
            return 0;
        }

        let due = self
            .take_snapshot(now, simulation)
            .and_then(|()| self.keep_time(now, elapsed, simulation));
        match due {
            Ok(ticks) => ticks,
            Err(malformed) => {
                self.end(malformed.into());
                0
            }
        }
    }

    /// Compares the latest snapshot with the prediction, and the server's events with the predicted ones.
    fn take_snapshot(&mut self, now: Duration, simulation: &mut Simulation) -> Read<()> {
        if !std::mem::take(&mut self.unread) {
            return Ok(());
        }

        let frame = self.snapshots.frame;
        let second = self.content.tick_rate().hertz();
        self.clock.observe(self.ticks(now), frame);

        let (welcome, owner_state) = self.snapshots.latest()?;
        self.welcome = Some(welcome);
        self.predictor.start = welcome.start;
        self.predictor.controller = welcome.controller;
        if frame > self.predictor.frame {
            self.overtaken = true;
            self.absent |= frame - self.predictor.frame > self.content.tick_rate().ticks(GRACE);
        }

        self.predictor.touching.update(&self.content, simulation.world().pawns(), frame, |id| {
            self.tracks.ahead(id, frame)
        });
        if let Some(mut correction) = self.predictor.reconcile(&self.content, frame, owner_state)? {
            correction.player = self.local;
            self.stats.corrections += 1;
            if correction.is_move() {
                self.stats.moves += 1;
                self.stats.moved_metres += f64::from(correction.distance);
                self.stats.longest_move = self.stats.longest_move.max(correction.distance);
            }
            keep(&mut self.corrections, correction);
        }

        let seen_events = &mut self.predictor.seen_events;
        for mut report in self.snapshots.reports.drain(..) {
            // Of a report that is over a second late, only what must never be missed is still of use.
            if report.frames.end + second > frame {
                seen_events.doubt(report.frames);
            } else {
                report.events.retain(|(_, event)| sinew_sim::replication::is_vital(event));
            }
            for (frame, event) in report.events {
                seen_events.see(frame, event, true);
            }
        }

        seen_events.settle(frame.saturating_sub(2 * second));
        for action in seen_events.withdrawn.drain(..) {
            keep(&mut self.bursts, action);
        }

        ClientWorld(simulation).show_own(&self.predictor.predicted, self.local);
        Ok(())
    }

    /// Returns the ticks that are due. The client runs a little fast or slow toward the frame that it should be on,
    /// and if that is far ahead it goes there at once.
    fn keep_time(&mut self, now: Duration, elapsed: f64, simulation: &mut Simulation) -> Read<u32> {
        let time = self.ticks(now);
        let second = self.hertz();
        let ahead = self.content.tick_rate().ticks(AHEAD);
        let interval = self.welcome.map_or(1, |welcome| welcome.interval.into());
        let targets =
            self.clock.frame(time, self.send_interval()).zip(self.clock.view(time, interval));
        let fresh = |(frame, _): &(f64, f64)| *frame < f64::from(self.snapshots.frame + ahead);
        let Some((frame, view)) =
            targets.filter(fresh).filter(|_| now < self.snapshot_at + SNAPSHOT_TIMEOUT)
        else {
            return Ok(0);
        };

        let step = elapsed.min(second / 2.0);
        let behind = frame - (f64::from(self.predictor.frame) + self.owed + step);
        let jumps = std::mem::take(&mut self.overtaken) || behind > second / 4.0;
        let wanted =
            |position: f64| ((position - view).clamp(0.0, 2.0 * second) * f64::from(PARTS)) as u32;

        if jumps {
            self.status = ClientStatus::Joined;
            self.view_delay = wanted(frame);
            self.target_view_delay = self.view_delay;
            self.owed = 1.0;
            self.skip_to((frame as u32).saturating_sub(1), simulation)?;
        } else {
            // Late commands cost more than early ones, so the client speeds up more readily than it slows.
            let gain = if behind > 1.0 { 8.0 } else { 2.0 } * step / second;
            let most_slowing = if behind < -second / 2.0 { 1.0 } else { 0.3 };
            self.owed += step + (behind * gain.min(1.0)).clamp(-step * most_slowing, step);

            let wanted = wanted(f64::from(self.predictor.frame) + self.owed);
            if wanted.abs_diff(self.target_view_delay) > PARTS * 3 / 4 {
                self.target_view_delay = wanted;
            }
        }

        self.owed = self.owed.min((ahead - 1).saturating_sub(self.predictor.depth()).into());
        Ok(self.owed as u32)
    }

    /// Predicts the frames before `frame` as the server will run them, with no command of the client's.
    fn skip_to(&mut self, frame: u32, simulation: &mut Simulation) -> Read<()> {
        let mut client_world = ClientWorld(simulation);
        let view = self.view(frame, self.time_of(self.view_delay));
        self.tracks.show(&mut client_world, view, 0.0)?;

        let held_until = self.predictor.frame + self.content.tick_rate().ticks(GRACE);
        while self.predictor.frame < frame {
            self.absent |= self.predictor.frame >= held_until;
            let held =
                self.outbox.latest.as_ref().filter(|_| !self.absent).map(|input| input.held());
            self.predict(&client_world, held, false);
        }

        client_world.show_own(&self.predictor.predicted, self.local);
        Ok(())
    }
}
