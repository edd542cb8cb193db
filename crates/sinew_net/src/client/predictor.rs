//! Predicting, comparing with the server, and replaying.

use std::collections::VecDeque;

use sinew_core::data::{Difference, first_difference};
use sinew_core::{Tick, Vec3};
use sinew_sim::replication::{OwnerSnapshot, PredictedWorld, Viewer, event_for_owner};
use sinew_sim::replication::{StandingPawns, TouchingPawns};
use sinew_sim::{Content, ControllerId, WorldView};

use super::seen_events::SeenEvents;
use crate::wire::{Input, Malformed, Read};

/// A pawn that is more than this many metres off is put right at once, and not eased there.
const SNAP: f32 = 2.0;

/// A tick on which the server's state of the client's own pawn was not the predicted one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Correction {
    /// The world's tick when the difference was seen.
    pub tick: Tick,
    /// How far the correction moved the pawn, in metres.
    pub distance: f32,
    /// The controller that the pawn's player has on this machine.
    pub player: Option<ControllerId>,
    /// The owner's snapshot as it was predicted, and as the server sent it.
    owner_states: [Vec<u8>; 2],
}

impl Correction {
    /// Whether the correction moved the pawn by more than a millimetre. One that changed only an attribute does not.
    pub fn is_move(&self) -> bool {
        self.distance > 1e-3
    }

    /// The first field that differed, with its predicted value and then the server's.
    pub fn difference(&self, content: &Content) -> Option<Difference> {
        let [ours, theirs] = self
            .owner_states
            .each_ref()
            .map(|owner_state| OwnerSnapshot::read(content, owner_state).ok());
        let (ours, theirs) = ours.zip(theirs)?;
        first_difference(&ours.pawns().first(), &theirs.pawns().first(), content.names())
    }
}

/// One frame that the server has not confirmed.
#[derive(Default)]
pub(super) struct PredictedFrame {
    pub input: Option<Input>,
    /// Whether the server has had no command for the frame before.
    pub resumed: bool,
    /// The other pawns as they were first seen, which is how the server will see them.
    pub view: WorldView,
    /// Those of them that stood still.
    pub standing: StandingPawns,
    /// The owner's snapshot after this frame.
    owner_state: Vec<u8>,
    /// Where in that snapshot the pawn starts.
    pawn_at: usize,
    position: Option<Vec3>,
}

pub(super) struct Predictor {
    pub predicted: PredictedWorld,
    /// The next frame to be predicted.
    pub frame: u32,
    /// The first frame on which the world ticks.
    pub start: u32,
    /// The controller that the client has on the server.
    pub controller: Option<ControllerId>,
    /// The unconfirmed frames, up to `frame`.
    unconfirmed: VecDeque<PredictedFrame>,
    /// Confirmed frames, kept for their memory.
    spare: Vec<PredictedFrame>,
    writer: OwnerSnapshot,
    pub seen_events: SeenEvents,
    /// The offset from where the pawn is to where it is shown.
    pub error: Vec3,
    /// Where the server last had the pawn.
    pub ghost: Option<Vec3>,
    pub touching: TouchingPawns,
    pub rollbacks: u64,
}

impl Predictor {
    pub(super) fn new(content: &Content) -> Self {
        Self {
            predicted: PredictedWorld::new(content),
            frame: 0,
            start: 0,
            controller: None,
            unconfirmed: VecDeque::new(),
            spare: Vec::new(),
            writer: OwnerSnapshot::default(),
            seen_events: SeenEvents::default(),
            error: Vec3::ZERO,
            ghost: None,
            touching: TouchingPawns::default(),
            rollbacks: 0,
        }
    }

    /// How many frames are not confirmed.
    pub(super) fn depth(&self) -> u32 {
        self.unconfirmed.len() as u32
    }

    fn position(&self) -> Option<Vec3> {
        self.predicted.pawn().map(|pawn| pawn.position())
    }

    /// Flies other players' projectiles for one tick, among what the latest frame saw.
    pub(super) fn advance_remote_projectiles(&mut self, content: &Content) {
        if let Some(latest) = self.unconfirmed.back() {
            self.predicted.advance_remote_projectiles(content, &latest.view);
        }
    }

    /// A frame to fill in and give to [`Predictor::advance`].
    pub(super) fn blank(&mut self) -> PredictedFrame {
        self.spare.pop().unwrap_or_default()
    }

    /// Predicts the next frame. Its input is given the aim that a step turns the pawn to, and what movement features
    /// find, and is returned.
    pub(super) fn advance(
        &mut self,
        content: &Content,
        mut predicted_frame: PredictedFrame,
    ) -> Option<Input> {
        if let Some(input) = predicted_frame
            .input
            .as_mut()
            .filter(|_| self.frame >= self.start && !predicted_frame.resumed)
        {
            let command = input.for_pawn(self.predicted.pawn());

            input.command.aim = self
                .predicted
                .aim_after_turning(content, &command, &mut predicted_frame.view)
                .unwrap_or(input.command.aim);
        }

        let hints = self.simulate(content, self.frame, &mut predicted_frame);
        if let Some(input) = &mut predicted_frame.input {
            input.command.features.absorb(&hints);
        }

        let input = predicted_frame.input.clone();
        self.unconfirmed.push_back(predicted_frame);
        self.frame += 1;
        input
    }

    fn simulate(
        &mut self,
        content: &Content,
        frame: u32,
        predicted_frame: &mut PredictedFrame,
    ) -> sinew_core::FeatureCommand {
        let mut hints = Default::default();
        if frame >= self.start {
            if predicted_frame.resumed {
                self.predicted.forget_presses();
            }

            let command =
                predicted_frame.input.as_ref().map(|input| input.for_pawn(self.predicted.pawn()));
            self.touching.fill_crowd(
                content,
                &predicted_frame.standing,
                &self.predicted,
                frame,
                &mut predicted_frame.view,
            );
            hints = self.predicted.step(content, command.as_ref(), &mut predicted_frame.view);

            let told = self
                .predicted
                .events()
                .iter()
                .filter(|event| event_for_owner(content, event).is_some());
            for &event in told {
                self.seen_events.see(frame, event, false);
            }
        }

        predicted_frame.owner_state.clear();
        let world = self.predicted.world();
        let viewer = Viewer::of(world, self.controller);
        predicted_frame.pawn_at =
            self.writer.write(content, world, &viewer, &mut predicted_frame.owner_state);

        predicted_frame.position = self.position();
        hints
    }

    /// Takes the server's snapshot as `frame` began. If it is not what was predicted, the later frames are replayed from it.
    pub(super) fn reconcile(
        &mut self,
        content: &Content,
        frame: u32,
        owner_state: &[u8],
    ) -> Read<Option<Correction>> {
        let confirmed = (frame + self.depth()).saturating_sub(self.frame).min(self.depth());
        let predicted = confirmed > 0 && frame <= self.frame;
        self.spare.extend(self.unconfirmed.drain(..confirmed as usize));

        let predicted_frame = self.spare.last().filter(|_| predicted);
        if let Some(predicted_frame) =
            predicted_frame.filter(|predicted_frame| predicted_frame.owner_state == owner_state)
        {
            self.ghost = predicted_frame.position;
            self.touching.keep_touching(content, &self.predicted, self.ghost, false);
            return Ok(None);
        }

        let world = OwnerSnapshot::read(content, owner_state).map_err(|_| Malformed)?;
        let pawn_differs = predicted_frame.filter(|predicted_frame| {
            // A first pawn, or none any more, is no fault of the prediction.
            predicted_frame.position.is_some()
                && !world.pawns().is_empty()
                && !owner_state.ends_with(&predicted_frame.owner_state[predicted_frame.pawn_at..])
        });

        let owner_states = pawn_differs
            .map(|predicted_frame| [predicted_frame.owner_state.clone(), owner_state.to_vec()]);
        let predicted_position =
            predicted_frame.and_then(|predicted_frame| predicted_frame.position);
        let before = self.predicted.pawn().map(|pawn| (pawn.id(), pawn.position()));
        self.predicted.correct(content, &world);
        self.ghost = self.position();
        self.touching.keep_touching(
            content,
            &self.predicted,
            self.ghost,
            predicted_position != self.ghost,
        );
        self.rollbacks += u64::from(predicted);
        self.replay(content, frame);

        let moved = match (before, self.predicted.pawn()) {
            (Some((id, position)), Some(pawn)) if id == pawn.id() => position - pawn.position(),
            _ => Vec3::ZERO,
        };
        let error = self.error + moved;
        self.error = if error.length() <= SNAP { error } else { Vec3::ZERO };

        Ok(owner_states.map(|owner_states| Correction {
            tick: world.tick(),
            distance: moved.length(),
            player: None,
            owner_states,
        }))
    }

    /// Predicts the unconfirmed frames again, from the state that the server sent.
    fn replay(&mut self, content: &Content, from: u32) {
        self.seen_events.doubt(from..u32::MAX);
        let mut unconfirmed = std::mem::take(&mut self.unconfirmed);
        for (frame, predicted_frame) in (from..).zip(&mut unconfirmed) {
            self.simulate(content, frame, predicted_frame);
        }

        self.frame = from + unconfirmed.len() as u32;
        self.unconfirmed = unconfirmed;
    }
}
