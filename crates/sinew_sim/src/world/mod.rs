//! All the state of a match, what enters it, and what it reports.

pub(crate) mod collision;
pub(crate) mod command;
pub(crate) mod controller;
pub(crate) mod event;
pub(crate) mod flags;
pub(crate) mod host_command;
pub(crate) mod inputs;
pub(crate) mod pawn_view;
pub(crate) mod prop;
pub(crate) mod spawn;
pub(crate) mod view;

use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityId, Cue};
use sinew_core::data::check_state;
use sinew_core::{Key, List, PawnId, StateHash, Tick, Time};

use crate::content::Content;
use crate::content::level::{LevelId, PropId};
use crate::content::route::PropPose;
use crate::pawn::Pawn;
use crate::replication::lag_history::LagHistory;
use crate::world::controller::ControllerId;
use crate::world::flags::Flags;
use crate::world::prop::PropState;

/// All the state of a match, as plain data.
///
/// A snapshot is a clone. `snapshot.clone_from(world)` takes one and
/// [`Simulation::restore`](crate::Simulation::restore) goes back to it, and neither allocates.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub(crate) tick: Tick,
    pub(crate) seed: Key,
    pub(crate) level: Option<LevelId>,
    /// The time that the game last gave, for narrative flags.
    pub(crate) unix_time: i64,
    /// The lowest id that no pawn has had.
    pub(crate) next_pawn: u32,
    /// The level's props, in order of id.
    pub(crate) props: List<PropState>,
    pub(crate) flags: Flags,
    /// The pawns, in order of id. They are the last saved field, which an owner's snapshot relies on.
    pub(crate) pawns: List<Pawn>,
    /// Copies of what earlier ticks held. They are in no hash and no save.
    #[serde(skip)]
    pub(crate) lag_history: LagHistory,
}

sinew_core::clone_in_place!(World {
    tick,
    seed,
    level,
    unix_time,
    next_pawn,
    props,
    flags,
    pawns,
    lag_history
});

impl World {
    /// A world with no pawns. With no level, the ground is a plane at height 0.
    pub fn new(content: &Content, level: Option<LevelId>, seed: u64) -> Self {
        let mut world = Self {
            tick: Tick(0),
            seed: Key::seed(seed),
            level,
            unix_time: 0,
            next_pawn: 0,
            props: List::default(),
            flags: Flags::default(),
            pawns: List::default(),
            lag_history: LagHistory::default(),
        };

        world.fit_props(content);
        world
    }

    /// The tick that will be simulated next.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The world's level.
    pub fn level(&self) -> Option<LevelId> {
        self.level
    }

    /// Every pawn, in order of id.
    pub fn pawns(&self) -> &[Pawn] {
        &self.pawns
    }

    /// The pawn with this id, if it is in the world.
    pub fn pawn(&self, id: PawnId) -> Option<&Pawn> {
        Some(&self.pawns[self.index_of(id)?])
    }

    /// The pawn that a controller possesses.
    pub fn pawn_of(&self, controller: ControllerId) -> Option<&Pawn> {
        self.pawns.iter().find(|pawn| pawn.controller == Some(controller))
    }

    /// Whether a prop of this level is on.
    pub fn prop(&self, prop: PropId) -> Option<bool> {
        self.prop_state(prop).map(|state| state.on)
    }

    /// Where a prop of this level is.
    pub fn prop_pose(&self, content: &Content, prop: PropId) -> Option<PropPose> {
        self.prop_state(prop).map(|state| content.level_table.pose(prop, state.clock))
    }

    fn prop_state(&self, prop: PropId) -> Option<PropState> {
        self.props.iter().copied().find(|state| state.prop == prop)
    }

    /// How far back [`HostCommand::CompensateLag`](crate::HostCommand::CompensateLag) lets a player see.
    pub fn rewind_limit(&self) -> Time {
        self.lag_history.limit
    }

    /// The narrative flags.
    pub fn flags(&self) -> &Flags {
        &self.flags
    }

    /// This world with other narrative flags, as when a story moves to a new level.
    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// The cues that should be looping now, for [`CuePlayer::flush`](sinew_ability::CuePlayer::flush).
    pub fn looping_cues(&self) -> impl Iterator<Item = (PawnId, Cue)> + Clone {
        self.pawns
            .iter()
            .flat_map(|pawn| pawn.actor.looping_cues().iter().map(|cue| (pawn.id(), *cue)))
    }

    /// A hash of every bit of the world's state.
    pub fn hash(&self) -> StateHash {
        StateHash::of(self)
    }

    /// Replaces `bytes` with the world's serialised form. That holds ids, so it suits only this content and this release.
    pub fn write_bytes(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        postcard::to_io(&(self, &self.lag_history), bytes).expect("a world is plain data");
    }

    /// Reads what [`World::write_bytes`] wrote, and checks that `content` can run it.
    ///
    /// # Errors
    /// What is wrong with the bytes.
    pub fn from_bytes(content: &Content, bytes: &[u8]) -> Result<Self, String> {
        let unreadable = |error| format!("this is not a snapshot: {error}");
        let (mut world, rest) = postcard::take_from_bytes::<Self>(bytes).map_err(unreadable)?;
        if !rest.is_empty() {
            world.lag_history = postcard::from_bytes(rest).map_err(unreadable)?;
        }

        check_state(&(&world, &world.lag_history), content.names())?;
        world.check(content)?;
        Ok(world)
    }

    /// Checks a world that was read from bytes: each pawn fits the content, and they are in order.
    pub(crate) fn check(&self, content: &Content) -> Result<(), String> {
        if let Some(pawn) = self.pawns.iter().find(|pawn| !pawn.fits(content)) {
            return Err(format!("{} is not in a state that this content can reach", pawn.id()));
        }

        let in_order = self.pawns.is_sorted_by(|a, b| a.id() < b.id());
        let ids_are_used = self.pawns.last().is_none_or(|last| last.id().0 < self.next_pawn);
        if !(in_order && ids_are_used) {
            return Err("its pawns are not in order of id".into());
        }
        Ok(())
    }

    /// Copies from `source` the state that every client shares: all but the pawns and what is kept about them.
    pub(crate) fn copy_shared_state(&mut self, source: &Self) {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            tick,
            seed,
            level,
            unix_time,
            props,
            flags,
            next_pawn: _,
            pawns: _,
            lag_history: _,
        } = source;

        self.tick = *tick;
        self.seed = *seed;
        self.level = *level;
        self.unix_time = *unix_time;
        self.props.clone_from(props);
        self.flags.clone_from(flags);
    }

    /// Takes the world's pawns out, so that a save can hold and read each alone.
    #[doc(hidden)]
    pub fn take_pawns(&mut self) -> Vec<Pawn> {
        std::mem::take(&mut self.pawns)
    }

    /// Puts in a pawn that was read from a save, in place of any with its id.
    ///
    /// Unless `same_content`, the pawn is first fitted to the content: it gains the attributes and
    /// abilities that its sets have gained. Returns the abilities that had to be stopped for that.
    ///
    /// # Errors
    /// If the pawn's state is not one that the content can run.
    #[doc(hidden)]
    pub fn admit(
        &mut self,
        content: &Content,
        mut pawn: Pawn,
        same_content: bool,
    ) -> Result<Vec<AbilityId>, String> {
        let stopped = if same_content {
            Vec::new()
        } else {
            pawn.adapt(content, self.seed.at(pawn.id(), self.tick))
        };

        if !pawn.fits(content) || pawn.id().0 == u32::MAX {
            return Err(format!("{} is not in a state that this content can reach", pawn.id()));
        }

        pawn.make_room(content);
        self.insert(pawn);
        Ok(stopped)
    }

    /// Gives the world the props that its level has now. Those that it had keep their state.
    #[doc(hidden)]
    pub fn fit_props(&mut self, content: &Content) {
        let in_level = content.props().iter().filter(|(_, def)| def.level == self.level);
        let states = in_level
            .map(|(prop, def)| self.prop_state(prop).unwrap_or_else(|| PropState::new(prop, def)));
        *self.props = states.collect();
    }

    /// Adds a pawn in place of any with its id, and returns its index.
    pub(crate) fn insert(&mut self, pawn: Pawn) -> usize {
        self.next_pawn = self.next_pawn.max(pawn.id().0.saturating_add(1));
        if let Some(at) = self.index_of(pawn.id()) {
            self.pawns.remove(at);
        }
        if pawn.controller.is_some() {
            self.release(pawn.controller);
        }

        let at = self.pawns.partition_point(|other| other.id() < pawn.id());
        self.pawns.insert(at, pawn);
        at
    }

    /// Takes a controller from the pawn that it possesses, since it has one at a time.
    pub(crate) fn release(&mut self, controller: Option<ControllerId>) {
        for pawn in self.pawns.iter_mut().filter(|pawn| pawn.controller == controller) {
            pawn.controller = None;
        }
    }

    /// A pawn's index in `pawns`. Adding or removing a pawn changes it.
    pub(crate) fn index_of(&self, id: PawnId) -> Option<usize> {
        self.pawns.binary_search_by_key(&id, Pawn::id).ok()
    }
}
