//! All that one holder's step may read besides itself.

use serde::{Deserialize, Serialize};
use sinew_ability::Actor;
use sinew_ability::MagnitudeInput;
use sinew_core::collision::Capsule;
use sinew_core::data::RollbackState;
use sinew_core::{Key, List, PawnId, Tick, Time, Vec3};
use sinew_movement::Crowd;

use super::shared::Shared;
use crate::replication::lag_history::Rewind;
use crate::replication::platform_ride::PlatformMove;
use crate::tick::read_ahead::read_objects_ahead;
use crate::world::holder::{BodilessHolder, find_holder, object_of_body};
use crate::world::object_index::ObjectIndex;
use crate::world::pawn_view::find_view;
use crate::{Content, Flags, Holder, HolderId, LevelId, Object, Pawn, PawnView, World};

/// The level, the objects, the flags and every pawn, as they were when a tick began.
///
/// A server fills this from its world, and a client from snapshots. A step reads nothing else, which is why a client
/// can predict it. Once every pawn has stepped, the view also shows each change to any other holder, and each pawn
/// that is spawned or teleported, or whose death has been credited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldView {
    pub(crate) tick: Tick,
    pub(crate) seed: Key,
    pub(crate) level: Option<LevelId>,
    pub(crate) parts: List<LevelId>,
    pub(crate) flags: Flags,
    pub(crate) objects: Shared<ObjectIndex>,
    /// The match, the teams and the players, in order of id.
    pub(crate) holders: List<BodilessHolder>,
    /// The pawns, in order of id.
    pub(crate) pawns: Vec<PawnView>,
    /// The living pawns as obstacles, in a grid.
    pub(crate) crowd: Crowd,
    /// The shortest time since any pawn was teleported or spawned.
    pub(crate) least_travel_time: Time,
    /// On a client, the crowd has only the pawns that block its own, and not where they are seen.
    pub(crate) crowd_is_ahead: bool,
    /// Where the holder that is being stepped sees the other pawns, if that is in the past.
    pub(crate) rewind: Option<Rewind>,
    /// How each running object has moved since that time.
    pub(crate) platform_moves: Vec<PlatformMove>,
}

/// Which of a world's objects a view has to take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Refresh {
    All,
    /// Only those that are awake, since the view has followed this world up to now.
    Awake,
}

/// Reading the view.
impl WorldView {
    /// The tick that is being simulated.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The root of the world's random numbers. Use [`Key::at`] to derive those of one holder and tick.
    pub fn seed(&self) -> Key {
        self.seed
    }

    /// The world's level.
    pub fn level(&self) -> Option<LevelId> {
        self.level
    }

    /// The narrative flags.
    pub fn flags(&self) -> &Flags {
        &self.flags
    }

    /// Every pawn, in order of id, with no lag compensation.
    pub fn pawns(&self) -> &[PawnView] {
        &self.pawns
    }

    /// One pawn, with no lag compensation.
    pub fn pawn(&self, pawn: PawnId) -> Option<&PawnView> {
        find_view(&self.pawns, pawn)
    }

    /// One pawn. In a player's step it is as that player saw it, if the world compensates for lag.
    pub fn seen_pawn(&self, pawn: PawnId) -> Option<&PawnView> {
        self.seen(pawn).map(|seen| seen.view)
    }

    /// The living pawns in a grid, to find those near a place with no lag compensation.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// Another pawn's shape. In a player's step it is where that player saw it, if the world compensates for lag.
    pub fn capsule_of(&self, pawn: PawnId) -> Option<Capsule> {
        self.seen(pawn).map(|seen| seen.capsule())
    }

    /// Every object but the projectiles, in order of id.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = &Object> + Clone {
        self.objects.iter().map(|view| &view.object)
    }

    /// One object, unless it is a projectile.
    pub fn object(&self, id: HolderId) -> Option<&Object> {
        self.objects.get(id).map(|view| &view.object)
    }

    /// The feet of a pawn as it is seen, or the position of an object.
    pub fn position_of(&self, content: &Content, id: HolderId) -> Option<Vec3> {
        let of_object = || Some(self.object(id)?.position(content));
        self.capsule_of(id).map(|capsule| capsule.feet).or_else(of_object)
    }

    /// The actor of the match, a team, a player or an object. A view has no pawn's.
    pub fn actor(&self, id: HolderId) -> Option<&Actor> {
        match Holder::of(id) {
            Holder::Pawn(_) => None,
            Holder::Object(_) => self.object(id)?.actor(),
            _ => find_holder(&self.holders, id).map(|holder| &holder.actor),
        }
    }

    /// The players, the teams and the match, as far as each has an actor or a state.
    pub fn holders(&self) -> impl Iterator<Item = Holder> + Clone {
        self.holders
            .iter()
            .map(|holder| Holder::of(holder.id()))
            .filter(|holder| !matches!(holder, Holder::Pawn(_)))
    }

    /// The team of a pawn, an object or a player, or a team's own number.
    pub fn team_of(&self, id: HolderId) -> Option<u8> {
        match Holder::of(id) {
            Holder::Team(team) => Some(team),
            Holder::Pawn(_) => self.pawn(id).map(PawnView::team),
            Holder::Object(_) => self.object(id)?.team(),
            _ => find_holder(&self.holders, id)?.team,
        }
    }

    /// An attribute of a holder, or the count of one of its tags. A pawn is read as it is seen, and answers for its player.
    pub(crate) fn read(
        &self,
        content: &Content,
        id: HolderId,
        input: MagnitudeInput,
    ) -> Option<f32> {
        if let Some(seen) = self.seen(id) {
            return seen
                .view
                .read(input)
                .or_else(|| Some(self.actor(seen.view.player?)?.read(input)));
        }

        match (self.object(id), input) {
            (Some(object), MagnitudeInput::Tag { tag, .. }) => {
                Some(object.tags(content).filter(|own| own.matches(tag)).count() as f32)
            }
            _ => Some(self.actor(id)?.read(input)),
        }
    }

    /// A holder's state of type `S`, or the default if it has none.
    pub fn state<S: RollbackState>(&self, content: &Content, id: HolderId) -> S {
        let own = match Holder::of(id) {
            Holder::Pawn(_) => self.pawn(id).map(|pawn| &pawn.states),
            _ => self.object(id).map(|object| &object.states),
        };
        let apart = find_holder(&self.holders, id).map(|holder| &holder.states);
        own.into_iter().chain(apart).find_map(|states| states.get(content)).unwrap_or_default()
    }
}

/// Filling the view.
impl WorldView {
    /// Becomes the view of `world`, reusing its memory.
    pub fn update(&mut self, content: &Content, world: &World) {
        self.follow(content, world, Refresh::All);
    }

    pub(crate) fn follow(&mut self, content: &Content, world: &World, refresh: Refresh) {
        self.update_level(content, world, refresh);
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

        self.least_travel_time =
            views.iter().map(|view| view.travel_time).min().unwrap_or(Time::NEVER);
        self.pawns = views;
        self.crowd = crowd;
        self.place_carried_objects(content);
    }

    /// Becomes a copy of `source` for the time of `act`, so that a thread can rewind it. The objects are not copied.
    pub(crate) fn as_copy_of(&mut self, source: &Self, act: impl FnOnce(&mut Self)) {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            tick,
            seed,
            level,
            parts,
            flags,
            objects,
            holders,
            pawns,
            crowd,
            least_travel_time,
            crowd_is_ahead,
            rewind: _,
            platform_moves: _,
        } = source;

        self.tick = *tick;
        self.seed = *seed;
        self.level = *level;
        self.parts.clone_from(parts);
        self.flags.clone_from(flags);
        self.holders.clone_from(holders);
        self.pawns.clone_from(pawns);
        self.crowd.clone_from(crowd);
        self.least_travel_time = *least_travel_time;
        self.crowd_is_ahead = *crowd_is_ahead;

        // Nothing may stay shared, or the source would copy it when it next changes.
        let own_objects = std::mem::replace(&mut self.objects, objects.clone());
        act(self);
        self.objects = own_objects;
        self.rewind = None;
    }

    /// Takes everything from `world` but its pawns.
    pub(crate) fn update_level(&mut self, content: &Content, world: &World, refresh: Refresh) {
        self.tick = world.tick;
        self.seed = world.seed;
        self.level = world.level;
        self.parts.clone_from(&world.parts);
        self.flags.clone_from(&world.flags);
        self.holders.clone_from(&world.holders);

        let dt = content.tick_rate().tick_length();
        let mut any_runs = false;
        let mut take = |view: &mut Self, object: &Object| {
            any_runs |= object.running;
            let advance = if object.running { dt } else { Time::ZERO };
            view.objects.begin_tick(content, object, object.clock + advance);
        };

        match refresh {
            Refresh::All => {
                self.objects.retain(|id| world.objects.get(id).is_some());
                world.objects.iter().for_each(|object| take(self, object));
            }
            Refresh::Awake => {
                for (index, object) in world.awake_objects().enumerate() {
                    read_objects_ahead(world, self, index);
                    take(self, object);
                }
            }
        }

        if any_runs {
            self.stop_crushing_objects(content, world);
        }
    }

    /// Makes each object that has a living pawn pinned wait for this tick.
    fn stop_crushing_objects(&mut self, content: &Content, world: &World) {
        for pawn in world
            .pawns
            .iter()
            .filter(|pawn| pawn.mover.crushed_by().is_some() && !pawn.actor.is_dead())
        {
            let crushing = pawn.mover.crushing_bodies().map(object_of_body);
            for object in crushing.filter_map(|id| world.objects.get(id)) {
                self.objects.begin_tick(content, object, object.clock);
            }
        }
    }

    /// Puts each object that a pawn carries where the view has that pawn.
    pub(crate) fn place_carried_objects(&mut self, content: &Content) {
        for index in 0..self.objects.carried().len() {
            let id = self.objects.carried()[index];
            if let Some(attachment) = self.object(id).and_then(Object::attachment)
                && let Some(carrier) = self.pawn(attachment.pawn)
            {
                let yaw = carrier.yaw;
                let at = attachment.place(carrier.capsule.feet, yaw);
                self.objects.place(content, id, at, yaw);
            }
        }
    }

    /// Shows the match, a team or a player as it is now, or drops it if it has left the world.
    pub(crate) fn refresh_holder(&mut self, world: &World, id: HolderId) {
        match (
            self.holders.binary_search_by_key(&id, BodilessHolder::id),
            find_holder(&world.holders, id),
        ) {
            (Ok(index), Some(holder)) => self.holders[index].clone_from(holder),
            (Err(index), Some(holder)) => self.holders.insert(index, holder.clone()),
            (Ok(index), None) => {
                self.holders.remove(index);
            }
            (Err(_), None) => {}
        }
    }

    /// Shows one pawn as it is now, adding it if it is new. The crowd is left as it was.
    pub(crate) fn refresh_pawn(&mut self, content: &Content, pawn: &Pawn) {
        let found = self.pawns.binary_search_by_key(&pawn.id(), |view| view.id);
        let index = found.unwrap_or_else(|index| {
            self.pawns.insert(index, PawnView::default());
            index
        });
        self.pawns[index].update(content, pawn);
        self.least_travel_time = self.least_travel_time.min(self.pawns[index].travel_time);
    }
}
