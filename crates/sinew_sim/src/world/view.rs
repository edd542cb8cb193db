//! All that one pawn's step may read besides itself.

use serde::{Deserialize, Serialize};
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Id, Key, PawnId, Tick, Time};
use sinew_movement::Crowd;

use crate::content::Content;
use crate::content::level::LevelId;
use crate::replication::lag_history::Rewind;
use crate::replication::platform_ride::PlatformMove;
use crate::world::World;
use crate::world::collision::{Placement, WorldCollision};
use crate::world::flags::Flags;
use crate::world::pawn_view::{PawnView, find_view};
use crate::world::prop::PropState;

/// The level, the props, the flags and every pawn, as they were when a tick began.
///
/// A server fills this from its world, and a client from snapshots. A pawn's step reads nothing else,
/// which is why a client can predict it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldView {
    pub(crate) tick: Tick,
    pub(crate) seed: Key,
    level: Option<LevelId>,
    /// The props that are on and have shapes, in order of id.
    placements: Vec<Placement>,
    /// Every prop, on or off, in order of id.
    pub(crate) props: Vec<PropState>,
    /// For each of `props`, its clock when this tick ends.
    pub(crate) prop_end_clocks: Vec<Time>,
    pub(crate) flags: Flags,
    /// The pawns, in order of id.
    pub(crate) pawns: Vec<PawnView>,
    /// The living pawns as obstacles, in a grid.
    pub(crate) crowd: Crowd,
    /// On a client, pawns are seen in the past, and bumped into where they have probably got to.
    pub(crate) crowd_is_ahead: bool,
    /// Where the pawn that is being stepped sees the others, if that is in the past.
    pub(crate) rewind: Option<Rewind>,
    /// How each running prop has moved since that time.
    pub(crate) platform_moves: Vec<PlatformMove>,
}

impl WorldView {
    /// Becomes the view of `world`, reusing its memory.
    pub fn update(&mut self, content: &Content, world: &World) {
        self.update_level(content, world);
        self.crowd_is_ahead = false;

        let mut views = std::mem::take(&mut self.pawns);
        let mut crowd = std::mem::take(&mut self.crowd);
        views.resize_with(world.pawns.len(), PawnView::default);
        let collision = self.world_collision(content);

        // Views and obstacles are made in one pass, since a large world's pawns do not fit in the cache.
        let members = views.iter_mut().zip(&world.pawns).filter_map(|(view, pawn)| {
            view.update(content, pawn);
            pawn.as_obstacle(content, &collision)
        });

        crowd.gather(members, collision.seconds);
        self.pawns = views;
        self.crowd = crowd;
    }

    /// Takes everything from `world` but its pawns.
    pub(crate) fn update_level(&mut self, content: &Content, world: &World) {
        self.tick = world.tick;
        self.seed = world.seed;
        self.level = world.level;
        self.flags.clone_from(&world.flags);
        self.props.clone_from(&world.props);
        self.advance_prop_clocks(content, world);

        self.placements.clear();
        self.placements.reserve(world.props.len());
        for (state, &end_clock) in world.props.iter().zip(&self.prop_end_clocks) {
            if state.on {
                self.placements.extend(Placement::new(
                    &content.level_table,
                    state.prop,
                    [state.clock, end_clock],
                ));
            }
        }
    }

    /// Works out each prop's clock at the end of this tick. A prop waits while it has a living pawn pinned.
    fn advance_prop_clocks(&mut self, content: &Content, world: &World) {
        self.prop_end_clocks.clear();
        if world.props.is_empty() {
            return;
        }

        let dt = content.tick_rate().tick_length();
        let end_clock = |prop: &PropState| if prop.running { prop.clock + dt } else { prop.clock };
        self.prop_end_clocks.extend(world.props.iter().map(end_clock));

        for pawn in world.pawns.iter() {
            if let Some(body) = pawn.mover.crushed_by()
                && !pawn.actor.is_dead()
                && let Ok(index) =
                    world.props.binary_search_by_key(&body, |state| state.prop.index() as u32)
            {
                self.prop_end_clocks[index] = world.props[index].clock;
            }
        }
    }

    /// The level and its props, where this tick leaves them. Pawns are not in it.
    pub fn collision<'a>(&'a self, content: &'a Content) -> impl Collision + 'a {
        self.world_collision(content)
    }

    /// Another pawn's shape. In a player's step it is where that player saw it, if the world compensates for lag.
    pub fn capsule_of(&self, pawn: PawnId) -> Option<Capsule> {
        self.seen(pawn).map(|seen| seen.capsule())
    }

    /// A pawn as it was when this tick began, with no lag compensation.
    pub(crate) fn view_of(&self, pawn: PawnId) -> Option<&PawnView> {
        find_view(&self.pawns, pawn)
    }

    /// As [`WorldView::collision`], as a type that a crowd can be added to.
    pub(crate) fn world_collision<'a>(&'a self, content: &'a Content) -> WorldCollision<'a> {
        let seconds = content.tick_rate().tick_length().seconds();
        WorldCollision {
            level_table: &content.level_table,
            level: self.level,
            added: content.added.as_deref(),
            props: &self.placements,
            seconds,
            crowd: None,
        }
    }
}
