//! The pawns of the latest ticks, kept for lag compensation.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_core::Vec3;
use sinew_core::{PawnId, TickRate, Time};
use sinew_movement::{Crowd, CrowdMember};

use crate::Pawn;
use crate::world::pawn_view::{PawnView, find_view};

/// The longest limit that a world takes.
pub(crate) const MAX_REWIND: Time = Time::from_millis(2000);

/// No pawn moves this many metres in a tick. One that did was put there, and was never between the two places.
pub(crate) const LONGEST_MOVE: f32 = 4.0;

/// The pawns as one tick began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PastPawns {
    /// In order of id.
    pub views: Vec<PawnView>,
    /// The living ones in a grid, with no velocity.
    pub crowd: Crowd,
    /// The most metres that any of them moved in that tick.
    pub longest_move: f32,
    /// Whether a platform carries any of them.
    pub has_riders: bool,
}

/// A rewound view shares a past tick with the history.
pub(crate) type PastTick = Arc<PastPawns>;

/// What [`HostCommand::CompensateLag`](crate::HostCommand::CompensateLag) keeps.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LagHistory {
    /// How far back a player may see. At zero, nothing is kept.
    pub limit: Time,
    /// One entry for each tick, the latest first.
    ticks: VecDeque<PastTick>,
}

impl Clone for LagHistory {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// A snapshot shares the past ticks, since they never change.
    fn clone_from(&mut self, source: &Self) {
        self.limit = source.limit;
        self.ticks.clear();
        self.ticks.reserve(source.ticks.capacity());
        self.ticks.extend(source.ticks.iter().cloned());
    }
}

/// Every past tick that a simulation has made. One that no history or snapshot holds any more is used again.
#[derive(Default)]
pub(crate) struct PastTickPool(Vec<PastTick>);

impl PastTickPool {
    /// The most unused ticks that are kept, so that the memory of dropped snapshots is freed.
    const MAX_UNUSED: usize = 128;

    /// A copy of the views to add to `history`, or `None` if that keeps nothing. `stepped` are their pawns, after their steps.
    pub(crate) fn copy(
        &mut self,
        history: &LagHistory,
        views: &[PawnView],
        stepped: &[Pawn],
        rate: TickRate,
    ) -> Option<PastTick> {
        if history.limit == Time::ZERO {
            return None;
        }

        let mut unused = 0;
        self.0.retain(|past| {
            let is_unused = Arc::strong_count(past) == 1;
            unused += usize::from(is_unused);
            !is_unused || unused <= Self::MAX_UNUSED
        });
        let index =
            self.0.iter().position(|past| Arc::strong_count(past) == 1).unwrap_or_else(|| {
                self.0.push(PastTick::default());
                self.0.len() - 1
            });

        let past = Arc::make_mut(&mut self.0[index]);
        views.clone_into(&mut past.views);

        let seconds = rate.tick_length().seconds();
        for view in &mut past.views {
            let earlier =
                history.ticks.front().and_then(|previous| find_view(&previous.views, view.id));
            let ride = earlier.map(|earlier| earlier.ride).unwrap_or_default();
            view.ride = ride.after(view.ground, seconds);

            // Before the history began, the world stood still.
            view.still_ticks = match earlier {
                Some(earlier) if earlier.capsule.feet == view.capsule.feet => {
                    earlier.still_ticks.saturating_add(1)
                }
                None if history.ticks.is_empty() => u32::MAX,
                _ => 0,
            };
        }
        past.has_riders = past.views.iter().any(|view| view.ride.is_carried());

        let moves = views
            .iter()
            .zip(stepped)
            .map(|(view, pawn)| view.capsule.feet.distance(pawn.position()));
        past.longest_move =
            moves.filter(|&length| length < LONGEST_MOVE).fold(0.0, sinew_core::math::at_least);

        let living = views.iter().filter(|view| !view.dead).map(|view| {
            let mut member = CrowdMember::new(view.id, view.capsule, Vec3::ZERO);
            member.blocks = view.blocks;
            member
        });
        past.crowd.gather(living, seconds);

        Some(self.0[index].clone())
    }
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
    /// How long ago `before` was.
    pub span: Time,
    /// Whether the moment is before the history began, when the world stood as it does in `before`.
    pub is_before_history: bool,
    /// [`STANDING_TIME`](super::STANDING_TIME), in ticks.
    pub standing_ticks: u32,
}

impl LagHistory {
    /// An empty history that keeps `limit` of the past, up to [`MAX_REWIND`].
    pub(crate) fn up_to(limit: Time) -> Self {
        Self { limit: limit.min(MAX_REWIND), ticks: VecDeque::new() }
    }

    /// Adds the tick that has just run, and drops the oldest once the history is full.
    pub(crate) fn push(&mut self, past: Option<PastTick>, rate: TickRate) {
        if let Some(past) = past.filter(|_| self.limit > Time::ZERO) {
            self.ticks.truncate((rate.ticks(self.limit) as usize).saturating_sub(1));
            self.ticks.push_front(past);
        }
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
            span: Time::from_units(ticks_back * tick_units),
            standing_ticks: rate.ticks(super::STANDING_TIME),
            is_before_history: delay.min(self.limit).units() > kept_units,
            before: self.ticks[index].clone(),
            after: index.checked_sub(1).map(|later| self.ticks[later].clone()),
            fraction: (ticks_back * tick_units - delay_units) as f32 / tick_units as f32,
        })
    }
}
