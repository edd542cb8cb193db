//! Predicting, comparing with the server, and replaying.

use std::collections::VecDeque;

use sinew_core::data::{Difference, first_difference};
use sinew_core::{Tick, Vec3};
use sinew_sim::replication::{OwnerSnapshot, PredictedWorld, event_for_owner};
use sinew_sim::{Content, WorldView};

use super::seen_events::SeenEvents;
use crate::wire::{Input, Malformed, Read};

/// A pawn that is further off than this is put right at once, and not eased there.
const SNAP: f32 = 2.0;

/// A tick on which the server's state of the client's own pawn was not the predicted one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Correction {
    /// The world's tick when the difference was seen.
    pub tick: Tick,
    /// How far that moved the pawn, in metres.
    pub distance: f32,
    shares: [Vec<u8>; 2],
}

impl Correction {
    /// The first field that differed, with its predicted value and then the server's.
    pub fn difference(&self, content: &Content) -> Option<Difference> {
        let [ours, theirs] =
            self.shares.each_ref().map(|share| OwnerSnapshot::read(content, share).ok());
        let (ours, theirs) = ours.zip(theirs)?;
        first_difference(&ours.pawns().first(), &theirs.pawns().first(), content.names())
    }
}

/// One frame that the server has not confirmed.
#[derive(Default)]
pub(super) struct Guess {
    pub input: Option<Input>,
    /// Whether the server has had no command for the frame before.
    pub resumed: bool,
    /// The other pawns as they were first seen, which is how the server will see them.
    pub around: WorldView,
    /// The state after it, and where in that the pawn starts.
    share: Vec<u8>,
    pawn_at: usize,
    position: Option<Vec3>,
}

pub(super) struct Predictor {
    pub forecast: PredictedWorld,
    /// The next to be predicted.
    pub frame: u32,
    /// The first frame on which the world ticks.
    pub start: u32,
    /// For the frames up to `frame`.
    guesses: VecDeque<Guess>,
    spare: Vec<Guess>,
    writer: OwnerSnapshot,
    pub ledger: SeenEvents,
    /// From where the pawn is to where it is shown.
    pub error: Vec3,
    /// Where the server last had it.
    pub ghost: Option<Vec3>,
    pub rollbacks: u64,
}

impl Predictor {
    pub(super) fn new(content: &Content) -> Self {
        let (frame, start, guesses, spare, writer, ledger, error, ghost, rollbacks) =
            Default::default();
        let forecast = PredictedWorld::new(content);
        Self { forecast, frame, start, guesses, spare, writer, ledger, error, ghost, rollbacks }
    }

    /// How many frames are not confirmed.
    pub(super) fn depth(&self) -> u32 {
        self.guesses.len() as u32
    }

    fn position(&self) -> Option<Vec3> {
        self.forecast.pawn().map(|pawn| pawn.position())
    }

    /// The surroundings of the latest frame.
    pub(super) fn around(&self) -> Option<&WorldView> {
        self.guesses.back().map(|guess| &guess.around)
    }

    /// One to fill in and give to [`Predictor::advance`].
    pub(super) fn blank(&mut self) -> Guess {
        self.spare.pop().unwrap_or_default()
    }

    /// Predicts the next frame. What movement features find is added to its input, which is returned.
    pub(super) fn advance(&mut self, content: &Content, mut guess: Guess) -> Option<Input> {
        let hints = self.simulate(content, self.frame, &mut guess);
        for input in guess.input.iter_mut() {
            input.command.features.absorb(&hints);
        }

        let input = guess.input.clone();
        self.guesses.push_back(guess);
        self.frame += 1;
        input
    }

    fn simulate(
        &mut self,
        content: &Content,
        frame: u32,
        guess: &mut Guess,
    ) -> sinew_core::FeatureCommand {
        let mut hints = Default::default();
        if frame >= self.start {
            if guess.resumed {
                self.forecast.forget_presses();
            }

            let command = guess.input.as_ref().map(|input| input.for_pawn(self.forecast.pawn()));
            hints = self.forecast.step(content, command.as_ref(), &mut guess.around);

            let told = self
                .forecast
                .events()
                .iter()
                .filter(|event| event_for_owner(content, event).is_some());
            for &event in told {
                self.ledger.see(frame, event, false);
            }
        }

        guess.share.clear();
        guess.pawn_at = self.writer.write(
            content,
            self.forecast.world(),
            self.forecast.pawn(),
            &mut guess.share,
        );

        guess.position = self.position();
        hints
    }

    /// Takes the server's `share` as `frame` began. If it is not what was predicted, the later frames are replayed from it.
    pub(super) fn reconcile(
        &mut self,
        content: &Content,
        frame: u32,
        share: &[u8],
    ) -> Read<Option<Correction>> {
        let confirmed = (frame + self.depth()).saturating_sub(self.frame).min(self.depth());
        let predicted = confirmed > 0 && frame <= self.frame;
        self.spare.extend(self.guesses.drain(..confirmed as usize));

        let guess = self.spare.last().filter(|_| predicted);
        if let Some(guess) = guess.filter(|guess| guess.share == share) {
            self.ghost = guess.position;
            return Ok(None);
        }

        let world = OwnerSnapshot::read(content, share).map_err(|_| Malformed)?;
        let pawn_differs = guess.filter(|guess| {
            // A first pawn, or none any more, is no fault of the prediction.
            guess.position.is_some()
                && !world.pawns().is_empty()
                && !share.ends_with(&guess.share[guess.pawn_at..])
        });

        let shares = pawn_differs.map(|guess| [guess.share.clone(), share.to_vec()]);
        let before = self.forecast.pawn().map(|pawn| (pawn.id(), pawn.position()));
        self.forecast.correct(content, &world);
        self.ghost = self.position();
        self.rollbacks += u64::from(predicted);
        self.replay(content, frame);

        let same = before.zip(self.forecast.pawn()).filter(|(before, pawn)| before.0 == pawn.id());
        let moved = same.map_or(Vec3::ZERO, |(before, pawn)| before.1 - pawn.position());
        self.error =
            Some(self.error + moved).filter(|error| error.length() <= SNAP).unwrap_or_default();
        Ok(shares.map(|shares| Correction { tick: world.tick(), distance: moved.length(), shares }))
    }

    fn replay(&mut self, content: &Content, from: u32) {
        self.ledger.doubt(from..u32::MAX);
        let mut guesses = std::mem::take(&mut self.guesses);
        for (frame, guess) in (from..).zip(&mut guesses) {
            self.simulate(content, frame, guess);
        }

        self.frame = from + guesses.len() as u32;
        self.guesses = guesses;
    }
}
