//! Lag compensation: the other pawns, where a player who is behind saw them.

use sinew_combat::Zone;
use sinew_core::collision::Capsule;
use sinew_core::{PawnId, Time, Vec3, math};

use crate::content::Content;
use crate::replication::lag_history::LagHistory;
use crate::replication::platform_ride::PlatformMove;
use crate::world::objects::Objects;
use crate::world::pawn_view::{PawnView, find_view};
use crate::world::view::WorldView;

/// No pawn moves this many metres in a tick. One that did was teleported, and was never between the two places.
const TELEPORT_DISTANCE: f32 = 4.0;
/// How far a rewound pawn can be from its recorded place, in metres, between ticks or on a platform.
const SEARCH_MARGIN: f32 = 5.0;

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

        if let Some(rewind) = &self.rewind
            && !objects.awake().is_empty()
            && rewind.before.iter().any(|view| view.ride.is_carried())
        {
            self.platform_moves.extend(PlatformMove::of(
                content,
                objects,
                delay.min(history.limit),
            ));
        }
    }

    /// The views that other pawns are seen by: those of the rewound tick, or else of the present.
    fn seen_views(&self) -> &[PawnView] {
        self.rewind.as_ref().map_or(&self.pawns, |rewind| &rewind.before)
    }

    /// The pawn that is being stepped, if it sees the others in the past.
    fn rewound_viewer(&self) -> Option<PawnId> {
        self.rewind.as_ref().map(|rewind| rewind.viewer)
    }

    /// Moves a view of the rewound tick on to the exact moment that is seen.
    fn interpolate<'a>(&'a self, view: &'a PawnView) -> SeenPawn<'a> {
        let Some(rewind) = &self.rewind else { return SeenPawn::of(view) };
        if view.id == rewind.viewer {
            return SeenPawn::of(self.pawn(view.id).unwrap_or(view));
        }

        let after = rewind.after.as_deref().unwrap_or(&self.pawns);
        let Some(next) = find_view(after, view.id) else { return SeenPawn::of(view) };
        let travel = next.capsule.feet - view.capsule.feet;
        if travel.length_squared() >= TELEPORT_DISTANCE * TELEPORT_DISTANCE {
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
        let views =
            if self.rewound_viewer() == Some(pawn) { &self.pawns } else { self.seen_views() };
        Some(self.interpolate(find_view(views, pawn)?))
    }

    /// Every pawn as it is seen, in order of id.
    pub(crate) fn all_seen(&self) -> impl Iterator<Item = SeenPawn<'_>> + Clone {
        self.seen_views().iter().map(|view| self.interpolate(view))
    }

    /// Whether the crowd's grid says where pawns are seen.
    pub(crate) fn sees_crowd(&self) -> bool {
        self.rewind.is_none() && !self.crowd_is_ahead
    }

    /// Calls `found` with each living pawn that may reach into a box.
    pub(crate) fn seen_within<'a>(
        &'a self,
        bounds: [Vec3; 2],
        mut found: impl FnMut(SeenPawn<'a>),
    ) {
        if self.sees_crowd() {
            return self.crowd.within(bounds, |member| {
                if let Some(view) = self.pawn(member.id) {
                    found(SeenPawn::of(view));
                }
            });
        }

        let near = |view: &&PawnView| {
            let feet = view.capsule.feet;
            let reach = view.capsule.height + SEARCH_MARGIN;
            !view.dead && feet.cmpge(bounds[0] - reach).all() && feet.cmple(bounds[1] + reach).all()
        };

        let own = self.rewound_viewer();
        let others = self.seen_views().iter().filter(|view| Some(view.id) != own);
        let views = others.chain(own.and_then(|own| self.pawn(own)));
        for view in views.filter(near) {
            found(self.interpolate(view));
        }
    }
}
