//! Lag compensation: the other pawns, where a player who is behind saw them.

use sinew_combat::Zone;
use sinew_core::collision::Capsule;
use sinew_core::{PawnId, Time, Vec3, math};
use smallvec::SmallVec;

use crate::content::Content;
use crate::replication::lag_history::LagHistory;
use crate::replication::lag_history::{LONGEST_MOVE, Rewind};
use crate::replication::platform_ride::PlatformMove;
use crate::world::objects::Objects;
use crate::world::pawn_view::{PawnView, find_view};
use crate::world::view::WorldView;

/// How far a platform can have carried a rewound pawn from its recorded place, in metres.
const RIDE_MARGIN: f32 = 5.0;

/// Another pawn, as the one that is being stepped sees it.
#[derive(Clone, Copy)]
pub(crate) struct SeenPawn<'a> {
    pub view: &'a PawnView,
    feet: Vec3,
    pub yaw: f32,
}

impl<'a> SeenPawn<'a> {
    fn of(view: &'a PawnView) -> Self {
        Self { view, feet: view.capsule.feet, yaw: view.yaw }
    }

    /// Whether the pawn is alive, and may reach into a box.
    fn may_reach(&self, [least, most]: [Vec3; 2]) -> bool {
        let reach = self.view.capsule.height;
        !self.view.dead
            && self.feet.cmpge(least - reach).all()
            && self.feet.cmple(most + reach).all()
    }

    /// The pawn's capsule, where it is seen.
    pub(crate) fn capsule(&self) -> Capsule {
        Capsule { feet: self.feet, ..self.view.capsule }
    }

    /// The part of that capsule that can be hit.
    pub(crate) fn target(&self) -> Capsule {
        Capsule { feet: self.feet, ..self.view.target }
    }

    /// The hit zone at a point on the pawn.
    pub(crate) fn zone_at(&self, point: Vec3) -> Zone {
        let facing = self.view.frame * math::direction(self.yaw, 0.0);
        Zone::at(point, &self.target(), facing, self.view.posture, self.view.cover)
    }
}

impl WorldView {
    /// Shows the others to `viewer` as they were `delay` ago, as far as the history allows.
    pub(crate) fn rewind_for(
        &mut self,
        content: &Content,
        history: &LagHistory,
        objects: &Objects,
        viewer: PawnId,
        delay: Time,
    ) {
        self.rewind = history.rewind(viewer, delay, content.tick_rate());
        self.platform_moves.clear();

        if self.rewind.as_ref().is_some_and(|rewind| rewind.before.has_riders) {
            self.platform_moves.extend(PlatformMove::of(
                content,
                objects,
                delay.min(history.limit),
            ));
        }
    }

    /// The views that other pawns are seen by: those of the rewound tick, or else of the present.
    fn seen_views(&self) -> &[PawnView] {
        self.rewind.as_ref().map_or(&self.pawns, |rewind| &rewind.before.views)
    }

    /// One of those views, as it is seen. A rewind never crosses a respawn or a teleport: a pawn that has respawned
    /// since is not seen at all, and one that has been teleported is seen where it is now.
    fn see<'a>(&'a self, view: &'a PawnView) -> Option<SeenPawn<'a>> {
        let Some(rewind) = &self.rewind else { return Some(SeenPawn::of(view)) };

        match self.pawn(view.id) {
            Some(now) if now.id == rewind.viewer => Some(SeenPawn::of(now)),
            Some(now) if now.age <= rewind.span => None,
            Some(now) if now.travel_time <= rewind.span => Some(SeenPawn::of(now)),
            _ => Some(self.interpolate(rewind, view)),
        }
    }

    /// Whether another pawn has been teleported since the rewound moment.
    pub(crate) fn has_unseen_teleport(&self) -> bool {
        self.rewind.as_ref().is_some_and(|rewind| {
            self.pawns.iter().any(|now| {
                now.id != rewind.viewer
                    && now.travel_time <= rewind.span
                    && now.travel_time < now.age
            })
        })
    }

    /// A pawn on the tick after the rewound one.
    pub(super) fn next_view<'a>(&'a self, rewind: &'a Rewind, id: PawnId) -> Option<&'a PawnView> {
        find_view(rewind.after.as_ref().map_or(&self.pawns, |after| &after.views), id)
    }

    /// Moves a view of the rewound tick on to the exact moment that is seen.
    fn interpolate<'a>(&'a self, rewind: &'a Rewind, view: &'a PawnView) -> SeenPawn<'a> {
        let Some(next) = self.next_view(rewind, view.id) else { return SeenPawn::of(view) };
        let travel = next.capsule.feet - view.capsule.feet;
        if travel.length_squared() >= LONGEST_MOVE * LONGEST_MOVE {
            return SeenPawn::of(view);
        }

        let shortest_turn = (next.yaw - view.yaw + 540.0) % 360.0 - 180.0;
        let feet = view.capsule.feet + travel * rewind.fraction;
        SeenPawn {
            view,
            feet: view.ride.carry(feet, self.platform_moves.iter().copied()),
            yaw: view.yaw + shortest_turn * rewind.fraction,
        }
    }

    /// One pawn, as the pawn that is being stepped sees it.
    pub(crate) fn seen(&self, pawn: PawnId) -> Option<SeenPawn<'_>> {
        let is_viewer = self.rewind.as_ref().is_some_and(|rewind| rewind.viewer == pawn);
        self.see(find_view(if is_viewer { &self.pawns } else { self.seen_views() }, pawn)?)
    }

    /// Every pawn as it is seen, in order of id.
    pub(crate) fn all_seen(&self) -> impl Iterator<Item = SeenPawn<'_>> + Clone {
        self.seen_views().iter().filter_map(|view| self.see(view))
    }

    /// Whether a grid says where pawns are seen. A client has none.
    pub(crate) fn has_seen_grid(&self) -> bool {
        !self.crowd_is_ahead
    }

    /// Calls `found` with each living pawn that may reach into a box. A server and its client give them in the same order.
    pub(crate) fn seen_within<'a>(
        &'a self,
        bounds: [Vec3; 2],
        mut found: impl FnMut(SeenPawn<'a>),
    ) {
        match &self.rewind {
            Some(rewind) => {
                for seen in self.rewound_within(rewind, bounds) {
                    found(seen);
                }
            }
            None if self.has_seen_grid() => self.crowd.within(bounds, |member| {
                if let Some(view) = self.pawn(member.id) {
                    found(SeenPawn::of(view));
                }
            }),
            None => self
                .pawns
                .iter()
                .map(SeenPawn::of)
                .filter(|seen| seen.may_reach(bounds))
                .for_each(found),
        }
    }

    /// The living pawns that may reach into a box at the rewound moment, in order of id.
    fn rewound_within<'a>(
        &'a self,
        rewind: &'a Rewind,
        bounds: [Vec3; 2],
    ) -> SmallVec<[SeenPawn<'a>; 64]> {
        let mut near: SmallVec<[SeenPawn<'a>; 64]> = SmallVec::new();
        let mut take = |id| near.extend(self.seen(id).filter(|seen| seen.may_reach(bounds)));

        let margin = rewind.before.longest_move
            + if self.platform_moves.is_empty() { 0.0 } else { RIDE_MARGIN };
        rewind
            .before
            .crowd
            .within([bounds[0] - margin, bounds[1] + margin], |member| take(member.id));

        // The viewer, and those who have been teleported, are seen in the present.
        take(rewind.viewer);
        if self.least_travel_time <= rewind.span {
            self.crowd.within(bounds, |member| take(member.id));
        }

        near.sort_unstable_by_key(|seen: &SeenPawn<'_>| seen.view.id);
        near.dedup_by_key(|seen| seen.view.id);
        near
    }
}
