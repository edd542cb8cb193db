//! The pawns of the latest ticks, kept for lag compensation.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_core::{PawnId, TickRate, Time};

use crate::world::pawn_view::{PawnView, find_view};

/// The longest limit that a world takes.
pub(crate) const MAX_REWIND: Time = Time::from_millis(2000);

/// Every pawn as one tick began, in order of id. A rewound view shares it with the history.
pub(crate) type PastTick = Arc<Vec<PawnView>>;

/// What [`HostCommand::CompensateLag`](crate::HostCommand::CompensateLag) keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LagHistory {
    /// How far back a player may see. At zero, nothing is kept.
    pub limit: Time,
    /// One entry for each tick, the latest first.
    ticks: VecDeque<PastTick>,
}

/// How one pawn sees the others: between two past ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rewind {
    /// The pawn that looks, which sees itself in the present.
    pub viewer: PawnId,
    /// The tick at or before the moment that is seen.
    pub before: PastTick,
    /// The tick after that. It is `None` if that is the present.
    pub after: Option<PastTick>,
    /// How far the moment is from `before` to `after`, from 0 to 1.
    pub fraction: f32,
}

impl LagHistory {
    /// An empty history that keeps `limit` of the past, up to [`MAX_REWIND`].
    pub(crate) fn up_to(limit: Time) -> Self {
        Self { limit: limit.min(MAX_REWIND), ticks: VecDeque::new() }
    }

    /// Adds the tick that has just run, and drops the oldest once the history is full.
    pub(crate) fn record(&mut self, pawns: &[PawnView], rate: TickRate) {
        if self.limit == Time::ZERO {
            return;
        }

        // The oldest tick's memory is reused, unless a snapshot of the world shares it.
        let is_full = self.ticks.len() >= rate.ticks(self.limit) as usize;
        let oldest = if is_full { self.ticks.pop_back() } else { None };
        let mut shared = oldest.unwrap_or_default();
        let views = Arc::make_mut(&mut shared);
        pawns.clone_into(views);

        let previous = self.ticks.front();
        let seconds = rate.tick_length().seconds();
        for view in views {
            let earlier = previous.and_then(|previous| find_view(previous, view.id));
            let ride = earlier.map(|earlier| earlier.ride).unwrap_or_default();
            view.ride = ride.after(view.ground, seconds);
        }
        self.ticks.push_front(shared);
    }

    /// The ticks around the moment `delay` ago, as far as the history goes. Returns `None` for the present.
    pub(super) fn rewind(&self, viewer: PawnId, delay: Time, rate: TickRate) -> Option<Rewind> {
        let tick_units = rate.tick_length().units();
        let kept_units = self.ticks.len() as u64 * tick_units;
        let delay_units = delay.min(self.limit).units().min(kept_units);

        let ticks_back = delay_units.div_ceil(tick_units);
        let index = ticks_back.checked_sub(1)? as usize;
        Some(Rewind {
            viewer,
            before: self.ticks[index].clone(),
            after: index.checked_sub(1).map(|later| self.ticks[later].clone()),
            fraction: (ticks_back * tick_units - delay_units) as f32 / tick_units as f32,
        })
    }
}
