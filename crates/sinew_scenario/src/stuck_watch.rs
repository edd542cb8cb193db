//! Measuring how long bots want to move and do not.

use std::collections::BTreeMap;

use sinew_core::{PawnId, Time, Vec3};
use sinew_sim::{Content, World};

/// A bot that stays within this many metres of one place has got nowhere.
const RADIUS: f32 = 0.5;
/// A bot that has not wanted to move for this long is no longer stuck. A shorter pause only stops the clock.
const REST: Time = Time::from_millis(1000);

/// One bot's time near one place.
struct Stay {
    place: Vec3,
    /// How long the bot has wanted to move.
    wanting: Time,
    /// How long ago it last did.
    resting: Time,
}

impl Stay {
    fn at(place: Vec3) -> Self {
        Self { place, wanting: Time::ZERO, resting: Time::ZERO }
    }
}

/// The longest that a living bot has wanted to move, and stayed within half a metre.
#[derive(Default)]
pub(crate) struct StuckWatch {
    stays: BTreeMap<PawnId, Stay>,
    pub longest: Time,
    /// Which bot that was, where, and on which tick it ended.
    pub worst: Option<(PawnId, Vec3, u32)>,
}

impl StuckWatch {
    /// Takes the world after a tick.
    pub(crate) fn observe(&mut self, content: &Content, world: &World) {
        let tick_length = content.tick_rate().tick_length();
        self.stays.retain(|&id, _| world.pawn(id).is_some_and(|pawn| !pawn.actor().is_dead()));

        for pawn in
            world.pawns().iter().filter(|pawn| pawn.is_bot(content) && !pawn.actor().is_dead())
        {
            let position = pawn.position();
            let stay = self.stays.entry(pawn.id()).or_insert(Stay::at(position));
            if stay.place.distance(position) > RADIUS || stay.resting >= REST {
                *stay = Stay::at(position);
            }

            if pawn.bot_state().wants_to_move {
                stay.wanting += tick_length;
                stay.resting = Time::ZERO;
            } else {
                stay.resting += tick_length;
            }

            if stay.wanting > self.longest {
                self.longest = stay.wanting;
                self.worst = Some((pawn.id(), position, world.tick().0));
            }
        }
    }
}
