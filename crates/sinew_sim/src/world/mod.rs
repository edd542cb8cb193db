//! All the state of a match, what enters it, and what it reports.

pub(crate) mod collision;
pub(crate) mod controller;
pub(crate) mod event;
pub(crate) mod filter;
pub(crate) mod flags;
pub(crate) mod flight;
mod free_place;
pub(crate) mod holder;
pub(crate) mod host_command;
pub(crate) mod inputs;
pub(crate) mod interaction;
pub(crate) mod inventory;
pub(crate) mod loading;
pub(crate) mod object;
pub(crate) mod object_index;
pub(crate) mod objects;
pub(crate) mod pawn_view;
pub(crate) mod placement;
pub(crate) mod plan;
pub(crate) mod queries;
pub(crate) mod result;
mod shared;
mod slots;
pub(crate) mod spawn;
pub(crate) mod states;
pub(crate) mod targeting;
pub(crate) mod view;

use crate::attack::late_hits::LateHit;
use crate::{Inventory, MatchResult};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use sinew_ability::{Actor, Cue};
use sinew_core::data::{RollbackState, Value, check_state, to_value};
use sinew_core::{Key, List, PawnId, StateHash, Tick, Time};

use crate::content::Content;
use crate::content::level::LevelId;
use crate::content::object::PropId;
use crate::content::route::PropPose;
use crate::pawn::Pawn;
use crate::replication::lag_history::LagHistory;
use crate::world::controller::ControllerId;
use crate::world::flags::Flags;
use crate::world::holder::{BodilessHolder, PAWN_ID_LIMIT, find_holder};
use crate::world::objects::Objects;
use crate::world::states::States;
use crate::{Holder, HolderId, Object};

/// All the state of a match, as plain data.
///
/// A snapshot is a clone. `snapshot.clone_from(world)` takes one and
/// [`Simulation::restore`](crate::Simulation::restore) goes back to it, and neither allocates.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub(crate) tick: Tick,
    pub(crate) seed: Key,
    pub(crate) level: Option<LevelId>,
    /// The levels that have been added to it as parts, in order of id.
    #[serde(default)]
    pub(crate) parts: List<LevelId>,
    /// The time that the game last gave, for narrative flags.
    pub(crate) unix_time: i64,
    /// The lowest id that no pawn has had.
    pub(crate) next_pawn: u32,
    /// Ids below `next_pawn` that are set aside for the game's own spawns, and have not been used.
    #[serde(default)]
    pub(crate) reserved_pawns: Range<u32>,
    pub(crate) flags: Flags,
    #[serde(default)]
    pub(crate) result: Option<MatchResult>,
    /// The match, the teams and the players, in order of id.
    #[serde(default)]
    pub(crate) holders: List<BodilessHolder>,
    #[serde(default)]
    pub(crate) objects: Objects,
    /// The hits that wait for a defender who is behind, oldest first.
    #[serde(default)]
    pub(crate) late_hits: List<LateHit>,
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
    parts,
    unix_time,
    next_pawn,
    reserved_pawns,
    flags,
    result,
    holders,
    objects,
    late_hits,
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
            parts: List::default(),
            reserved_pawns: 0..0,
            holders: List::default(),
            objects: Objects::default(),
            flags: Flags::default(),
            result: None,
            late_hits: List::default(),
            pawns: List::default(),
            lag_history: LagHistory::default(),
        };

        if let Some(level) = level {
            world.place_objects_of(content, level);
        }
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

    /// The levels that have been added to the world's own as parts, in order of id.
    pub fn parts(&self) -> &[LevelId] {
        &self.parts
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

    /// Every object, in order of id.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = &Object> + Clone {
        self.objects.iter()
    }

    /// The objects that [are active](Object::is_active), in order of id. It costs nothing for the idle ones.
    pub fn active_objects(&self) -> impl Iterator<Item = &Object> + Clone {
        self.awake_objects().filter(|object| object.is_active())
    }

    /// The projectiles in flight, in order of id.
    pub fn projectiles(&self) -> impl Iterator<Item = &Object> + Clone {
        self.active_objects()
            .filter(|object| matches!(object.kind, crate::ObjectKind::Projectile(_)))
    }

    /// The objects that are active, or have changed since the tick began.
    pub(crate) fn awake_objects(&self) -> impl Iterator<Item = &Object> + Clone {
        self.objects.awake().iter().filter_map(|&id| self.objects.get(id))
    }

    /// The object with this id, if it is in the world.
    pub fn object(&self, id: HolderId) -> Option<&Object> {
        self.objects.get(id)
    }

    /// The players, the teams and the match, as far as each has an actor or a state.
    pub fn holders(&self) -> impl Iterator<Item = Holder> + Clone {
        let all = self.holders.iter().map(|holder| Holder::of(holder.id()));
        all.filter(|holder| !matches!(holder, Holder::Pawn(_)))
    }

    /// The attributes, tags, effects and abilities of any holder.
    pub fn actor(&self, id: HolderId) -> Option<&Actor> {
        match Holder::of(id) {
            Holder::Pawn(_) => self.pawn(id).map(Pawn::actor),
            Holder::Object(_) => self.object(id)?.actor(),
            _ => find_holder(&self.holders, id).map(|holder| &holder.actor),
        }
    }

    /// The items of a pawn or an object. On a client, another player's pawn has none.
    pub fn inventory(&self, id: HolderId) -> Option<&Inventory> {
        self.pawn(id).map(Pawn::inventory).or_else(|| self.object(id).map(Object::inventory))
    }

    /// A holder's state of type `S`, or the default if it has none. See
    /// [`Extensions::add_state`](crate::Extensions::add_state).
    pub fn state<S: RollbackState>(&self, content: &Content, id: HolderId) -> S {
        self.states_of(id).find_map(|states| states.get(content)).unwrap_or_default()
    }

    /// Each state of a holder, as its name over its fields.
    pub fn named_states(&self, content: &Content, id: HolderId) -> Value {
        let lists = self.states_of(id).filter_map(|states| to_value(states, content.names()).ok());
        let entries = lists.flat_map(|list| {
            list.items().iter().flat_map(Value::entries).cloned().collect::<Vec<_>>()
        });
        Value::table(entries.map(|entry| (entry.key, entry.value)))
    }

    /// A holder's states. On a client, those that a pawn shows only its team are kept apart from the pawn.
    fn states_of(&self, id: HolderId) -> impl Iterator<Item = &States> {
        let own = match Holder::of(id) {
            Holder::Pawn(_) => self.pawn(id).map(|pawn| &pawn.states),
            _ => self.object(id).map(|object| &object.states),
        };
        own.into_iter().chain(find_holder(&self.holders, id).map(|holder| &holder.states))
    }

    /// Whether a prop of this level is on.
    pub fn prop(&self, prop: PropId) -> Option<bool> {
        self.object(Holder::prop(prop).id()).map(Object::is_on)
    }

    /// Where a prop of this level is.
    pub fn prop_pose(&self, content: &Content, prop: PropId) -> Option<PropPose> {
        self.object(Holder::prop(prop).id()).map(|object| object.pose(content))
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

    /// This world with another number for its next tick, to load a save into a game whose ticks go on counting. Each
    /// player's view is turned to their pawn's aim.
    pub fn at_tick(mut self, tick: Tick) -> Self {
        self.tick = tick;
        for pawn in self.pawns.iter_mut() {
            pawn.turned_at = tick;
        }
        self
    }

    /// The cues that should be looping now, for [`CuePlayer::flush`](sinew_ability::CuePlayer::flush).
    pub fn looping_cues(&self) -> impl Iterator<Item = (PawnId, Cue)> + Clone {
        let of_pawns = self.pawns.iter().map(Pawn::actor);
        let of_holders = self.holders.iter().map(|holder| &holder.actor);
        let actors = of_pawns.chain(of_holders).chain(self.objects().filter_map(Object::actor));
        actors.flat_map(|actor| actor.looping_cues().iter().map(|cue| (actor.id(), *cue)))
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

    /// Checks a world that was read from bytes: each holder fits the content, and they are in order.
    pub(crate) fn check(&self, content: &Content) -> Result<(), String> {
        let pawns = self.pawns.iter().filter(|pawn| !pawn.fits(content)).map(Pawn::id);
        let objects = self.objects().filter(|object| !object.fits(content)).map(Object::id);
        let holders = self.holders.iter().filter(|holder| !holder.actor.fits(&content.abilities));
        if let Some(id) = pawns.chain(objects).chain(holders.map(BodilessHolder::id)).next() {
            return Err(format!(
                "{} is not in a state that this content can reach",
                Holder::of(id)
            ));
        }

        let in_order = self.pawns.is_sorted_by(|a, b| a.id() < b.id())
            && self.holders.is_sorted_by(|a, b| a.id() < b.id())
            && self.parts.is_sorted_by(|a, b| a < b);
        let next_pawn = self.next_pawn.min(PAWN_ID_LIMIT);
        let ids_are_used = self.pawns.last().is_none_or(|last| last.id().0 < next_pawn);
        if !(in_order && ids_are_used) {
            return Err("its holders are not in order of id".into());
        }

        Ok(())
    }

    /// Copies from `source` the state that every client gets: the clock, the level, the flags and the result.
    pub(crate) fn copy_shared_state(&mut self, source: &Self) {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            tick,
            seed,
            level,
            parts,
            unix_time,
            flags,
            result,
            next_pawn: _,
            reserved_pawns: _,
            holders: _,
            objects: _,
            late_hits: _,
            pawns: _,
            lag_history: _,
        } = source;

        self.tick = *tick;
        self.seed = *seed;
        self.level = *level;
        self.parts.clone_from(parts);
        self.unix_time = *unix_time;
        self.flags.clone_from(flags);
        self.result = *result;
    }

    /// The index in `holders` of the match, a team or a player, or where it would go.
    pub(crate) fn holder_index(&self, id: HolderId) -> Result<usize, usize> {
        self.holders.binary_search_by_key(&id, BodilessHolder::id)
    }

    /// The player that a holder is, or belongs to.
    pub(crate) fn player_of(&self, id: HolderId) -> Option<HolderId> {
        match Holder::of(id) {
            Holder::Player(_) => Some(id),
            Holder::Pawn(_) => self.pawn(id)?.player,
            _ => self.object(id)?.player,
        }
    }

    /// `wanted` if no object has that id, or else the next id that none has.
    pub(crate) fn free_object_id(&self, wanted: HolderId) -> HolderId {
        let onward = (wanted.0..holder::SPAWNED_OBJECTS.end).chain(holder::SPAWNED_OBJECTS);
        onward.map(PawnId).find(|&id| self.objects.get(id).is_none()).unwrap_or(wanted)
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
        self.pawns.make_room_for_one();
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
        // Until a pawn has left the world, each one's index is its id.
        let own_number = id.0 as usize;
        if self.pawns.get(own_number).is_some_and(|pawn| pawn.id() == id) {
            return Some(own_number);
        }
        self.pawns.binary_search_by_key(&id, Pawn::id).ok()
    }
}
