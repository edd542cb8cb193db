//! Lag compensation: the pawns of the latest ticks, and how a player who is behind sees them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sinew_combat::Zone;
use sinew_core::collision::Capsule;
use sinew_core::{PawnId, TickRate, Time, Vec3, math};

use crate::riding::Carry;
use crate::{Content, PawnView, Surroundings};

/// The longest limit that a world takes.
pub(crate) const MAX_REWIND: Time = Time::from_millis(2000);

/// What [`HostCommand::CompensateLag`](crate::HostCommand::CompensateLag) keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Past {
    pub limit: Time,
    /// The pawns as each tick began, latest first.
    ticks: VecDeque<Vec<PawnView>>,
}

/// How far back one pawn sees the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rewind {
    viewer: PawnId,
    /// The place in [`Past`] of the tick at or before the view.
    back: usize,
    /// How far the view is from that tick to the next.
    share: f32,
}

impl Past {
    pub(crate) fn up_to(limit: Time) -> Self {
        Self { limit: limit.min(MAX_REWIND), ticks: VecDeque::new() }
    }

    pub(crate) fn remember(&mut self, pawns: &[PawnView], rate: TickRate) {
        if self.limit == Time::ZERO {
            return;
        }

        let full = self.ticks.len() >= rate.ticks(self.limit) as usize;
        let mut views = full.then(|| self.ticks.pop_back()).flatten().unwrap_or_default();
        pawns.clone_into(&mut views);

        let before = self.ticks.front();
        let seconds = rate.tick_length().seconds();
        for view in &mut views {
            let ride = before.and_then(|before| find(before, view.id)).map(|view| view.ride);
            view.ride = ride.unwrap_or_default().after(view.ground, seconds);
        }
        self.ticks.push_front(views);
    }

    /// `None` if `delay` leaves the viewer in the present.
    fn rewind(&self, viewer: PawnId, delay: Time, rate: TickRate) -> Option<Rewind> {
        let tick = rate.tick_length().units();
        let delay = delay.min(self.limit).units().min(self.ticks.len() as u64 * tick);
        let whole = delay.div_ceil(tick);
        let share = (whole * tick - delay) as f32 / tick as f32;
        Some(Rewind { viewer, back: whole.checked_sub(1)? as usize, share })
    }
}

/// Another pawn, as the one that is being stepped sees it.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub view: &'a PawnView,
    feet: Vec3,
    yaw: f32,
}

impl<'a> Seen<'a> {
    fn of(view: &'a PawnView) -> Self {
        Self { view, feet: view.capsule.feet, yaw: view.yaw }
    }

    pub(crate) fn capsule(&self) -> Capsule {
        Capsule { feet: self.feet, ..self.view.capsule }
    }

    /// What of it can be hit.
    pub(crate) fn target(&self) -> Capsule {
        Capsule { feet: self.feet, ..self.view.target }
    }

    pub(crate) fn zone_at(&self, point: Vec3) -> Zone {
        let facing = self.view.frame * math::direction(self.yaw, 0.0);
        Zone::at(point, &self.target(), facing, self.view.posture, self.view.cover)
    }
}

fn find(views: &[PawnView], pawn: PawnId) -> Option<&PawnView> {
    // Until a pawn has left, each is at the place of its id.
    let direct = views.get(pawn.0 as usize).filter(|view| view.id == pawn);
    direct.or_else(|| views.get(views.binary_search_by_key(&pawn, |view| view.id).ok()?))
}

impl Surroundings {
    /// Shows the others to `viewer` as they were `delay` ago, as far as the past that is kept allows.
    pub(crate) fn rewind_for(&mut self, content: &Content, viewer: PawnId, delay: Time) {
        self.rewind = self.past.rewind(viewer, delay, content.tick_rate());
        self.carries.clear();

        let Some((_, before, _)) = self.around_view().filter(|_| !self.switches.is_empty()) else {
            return;
        };
        if before.iter().any(|view| view.ride.is_carried()) {
            self.carries.extend(Carry::of(content, &self.switches, delay.min(self.past.limit)));
        }
    }

    /// A pawn as it is now, whoever asks.
    pub(crate) fn view_of(&self, pawn: PawnId) -> Option<&PawnView> {
        find(&self.pawns, pawn)
    }

    /// The views of the ticks before and after the rewound one.
    fn around_view(&self) -> Option<(Rewind, &[PawnView], &[PawnView])> {
        let rewind = self.rewind?;
        let after = rewind.back.checked_sub(1).and_then(|back| self.past.ticks.get(back));
        Some((rewind, self.past.ticks.get(rewind.back)?, after.unwrap_or(&self.pawns)))
    }

    fn see<'a>(&'a self, view: &'a PawnView) -> Seen<'a> {
        let Some((rewind, _, after)) = self.around_view() else { return Seen::of(view) };
        if view.id == rewind.viewer {
            return Seen::of(self.view_of(view.id).unwrap_or(view));
        }

        // No pawn moves 4 m in a tick, so that is a teleport, and it is never between the two places.
        let way = |next: &PawnView| next.capsule.feet - view.capsule.feet;
        let Some(next) = find(after, view.id).filter(|next| way(next).length_squared() < 16.0)
        else {
            return Seen::of(view);
        };

        let turn = (next.yaw - view.yaw + 540.0) % 360.0 - 180.0;
        let feet = view.capsule.feet + way(next) * rewind.share;
        let feet = view.ride.carry(feet, self.carries.iter().copied());
        Seen { view, feet, yaw: view.yaw + turn * rewind.share }
    }

    fn in_sight(&self) -> &[PawnView] {
        self.around_view().map_or(&self.pawns, |(_, before, _)| before)
    }

    pub(crate) fn seen(&self, pawn: PawnId) -> Option<Seen<'_>> {
        let own = self.rewind.is_some_and(|rewind| rewind.viewer == pawn);
        Some(self.see(find(if own { &self.pawns } else { self.in_sight() }, pawn)?))
    }

    /// In order of id.
    pub(crate) fn all_seen(&self) -> impl Iterator<Item = Seen<'_>> + Clone {
        self.in_sight().iter().map(|view| self.see(view))
    }

    /// Whether the crowd's grid says where pawns are seen.
    pub(crate) fn sees_crowd(&self) -> bool {
        self.rewind.is_none() && !self.crowd_is_ahead
    }

    /// Calls `found` with each living pawn that may reach into a box.
    pub(crate) fn seen_within<'a>(&'a self, bounds: [Vec3; 2], mut found: impl FnMut(Seen<'a>)) {
        if self.sees_crowd() {
            return self.crowd.within(bounds, |member| {
                self.view_of(member.id).into_iter().for_each(|view| found(Seen::of(view)))
            });
        }

        let near = |view: &&PawnView| {
            let feet = view.capsule.feet;
            let reach = view.capsule.height + 5.0;
            !view.dead && feet.cmpge(bounds[0] - reach).all() && feet.cmple(bounds[1] + reach).all()
        };

        let own = self.rewind.map(|rewind| rewind.viewer);
        let others = self.in_sight().iter().filter(|view| Some(view.id) != own);
        let views = others.chain(own.and_then(|own| self.view_of(own)));
        for view in views.filter(near) {
            found(self.see(view));
        }
    }
}
