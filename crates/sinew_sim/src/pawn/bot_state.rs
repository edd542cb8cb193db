//! What a bot remembers from tick to tick.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{PawnId, Vec2};

/// What a unit has been told to do. Places on the plan are (x, −z).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// Go there, and fight no one on the way.
    Go(Vec2),
    /// Go there, and stop to fight.
    Attack(Vec2),
    /// Stay, and fight whoever comes.
    Hold,
    /// Stay, and fight only those within so many degrees of the way to a point, and no further off than it.
    Watch(Vec2, f32),
}

impl Order {
    /// Whether the order's numbers can be used.
    pub(crate) fn is_sound(&self) -> bool {
        match *self {
            Self::Go(place) | Self::Attack(place) => place.is_finite(),
            Self::Hold => true,
            Self::Watch(place, half_angle) => place.is_finite() && half_angle.is_finite(),
        }
    }
}

/// A bot's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BotState {
    /// Pending orders, the next one first.
    pub(crate) orders: ArrayVec<Order, 8>,
    /// The enemy that the bot saw when it last looked.
    pub enemy: Option<PawnId>,
    /// Whether the bot has been hit, and so looks all round.
    pub alert: bool,
    /// The place on the plan that the bot walks to while it has nothing to do.
    pub roaming: Option<Vec2>,
}

impl BotState {
    /// Pending orders, the next one first.
    pub fn orders(&self) -> &[Order] {
        &self.orders
    }

    /// Drops the next order, since it is done.
    pub fn finish_order(&mut self) {
        self.orders.pop_at(0);
    }
}
