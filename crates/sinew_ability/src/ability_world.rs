//! Several actors and the delivery of their intents, for a game that has its own world.

use std::sync::Arc;

use sinew_core::{Key, PawnId, Tick, Time};

use crate::{
    AbilityContext, AbilityEvent, AbilityRules, AbilitySetId, Actor, ActorMut, AttributeSetId,
    EffectId, EffectSpec, Host, NoWorld, Outbox, Refusal,
};

/// How many actors are checked for work at a time.
const BLOCK: usize = 1024;
/// How many busy actors are read ahead at a time. They stay in the nearest cache until their turn.
const READ_AHEAD: usize = 32;

/// A set of actors that share a clock and act on each other, for a game that uses abilities without `sinew_sim`.
///
/// It has no geometry unless [`AbilityWorld::tick_in`] is given some.
pub struct AbilityWorld {
    state: Actors,
    outbox: Outbox,
    seed: Key,
    tick: Tick,
    next_id: u32,
    /// How many keys have been made for calls between ticks.
    calls: u64,
}

/// The actors and their clock. They are apart from the outbox, so that both can be borrowed at once.
struct Actors {
    rules: Arc<AbilityRules>,
    /// The actors, in order of id.
    actors: Vec<Actor>,
    /// When each actor next needs a tick. It is kept apart, so that a tick does not touch an idle actor.
    due: Vec<Time>,
    clock: Time,
    dt: Time,
}

impl Actors {
    fn index(&self, id: PawnId) -> Option<usize> {
        self.actors.binary_search_by_key(&id, Actor::id).ok()
    }

    /// Refreshes the live source attributes of one actor, which is taken out while it reads the others.
    fn follow_sources(&mut self, index: usize) {
        if self.actors[index].follows_a_source() {
            let stand_in = Actor::new(self.actors[index].id);
            let mut actor = std::mem::replace(&mut self.actors[index], stand_in);
            actor.follow_sources(&self.rules, |id| Some(&self.actors[self.index(id)?]));
            self.actors[index] = actor;
        }
    }

    #[inline]
    fn act<T>(
        &mut self,
        index: usize,
        host: &mut dyn Host,
        outbox: &mut Outbox,
        key: Key,
        change: impl FnOnce(&mut ActorMut<'_>) -> T,
    ) -> T {
        let actor = &mut self.actors[index];
        actor.clock = self.clock;
        let result =
            actor.act(AbilityContext::new(&self.rules, host, outbox, key, self.dt), change);
        self.due[index] = actor.due;
        result
    }
}

impl AbilityWorld {
    /// Makes a world with no actors, whose random draws follow from `seed`.
    pub fn new(rules: Arc<AbilityRules>, seed: u64) -> Self {
        let state = Actors {
            rules,
            actors: Vec::new(),
            due: Vec::new(),
            clock: Time::ZERO,
            dt: Time::ZERO,
        };
        Self {
            state,
            outbox: Outbox::default(),
            seed: Key::seed(seed),
            tick: Tick(0),
            next_id: 0,
            calls: 0,
        }
    }

    /// Adds an actor with these attributes and abilities.
    pub fn spawn(&mut self, attributes: &[AttributeSetId], abilities: &[AbilitySetId]) -> PawnId {
        let id = PawnId(self.next_id);
        self.next_id += 1;
        self.state.actors.push(Actor::new(id));
        self.state.due.push(Time::ZERO);

        let handle = self.key();
        self.act(id, |actor_mut| {
            actor_mut.add_attributes(attributes);
            for &set in abilities.iter() {
                actor_mut.grant_set(set, handle);
            }
        });
        id
    }

    /// Removes an actor. Its effects on others run on.
    pub fn despawn(&mut self, id: PawnId) {
        self.act(id, |actor_mut| actor_mut.retire());
        if let Some(index) = self.state.index(id) {
            self.state.actors.remove(index);
            self.state.due.remove(index);
        }
    }

    /// The actor with an id. An idle actor's own [`Actor::clock`] lags, so measure time left against [`AbilityWorld::clock`].
    pub fn actor(&self, id: PawnId) -> Option<&Actor> {
        Some(&self.state.actors[self.state.index(id)?])
    }

    /// The time that every actor's effects and cooldowns count in.
    pub fn clock(&self) -> Time {
        self.state.clock
    }

    /// Makes a new key, to use as a handle.
    pub fn key(&mut self) -> Key {
        self.calls += 1;
        self.seed.child(u64::MAX).child(self.calls)
    }

    /// Changes one actor between ticks, with no geometry, and delivers what it does to others. Returns `None` if there
    /// is no such actor.
    pub fn act<T>(&mut self, id: PawnId, change: impl FnOnce(&mut ActorMut<'_>) -> T) -> Option<T> {
        self.act_in(id, |_, with| with(&mut NoWorld), change)
    }

    /// As [`AbilityWorld::act`], with the world given as [`AbilityWorld::tick_in`] takes it.
    pub fn act_in<T>(
        &mut self,
        id: PawnId,
        mut host: impl FnMut(PawnId, &mut dyn FnMut(&mut dyn Host)),
        change: impl FnOnce(&mut ActorMut<'_>) -> T,
    ) -> Option<T> {
        let index = self.state.index(id)?;
        let key = self.key();
        let mut change = Some(change);
        let mut result = None;

        host(id, &mut |host| {
            result = change
                .take()
                .map(|change| self.state.act(index, host, &mut self.outbox, key, change))
        });

        self.deliver(&mut host);
        result
    }

    /// Applies an effect from `source` to `target` at level 1, and returns its handle.
    ///
    /// # Errors
    /// Why the effect did not apply.
    pub fn apply(
        &mut self,
        source: PawnId,
        target: PawnId,
        effect: EffectId,
    ) -> Result<Key, Refusal> {
        let spec = EffectSpec::new(effect, self.key())
            .from_source(&self.state.rules, self.actor(source).ok_or(Refusal::Unknown)?);
        self.act(target, |actor_mut| actor_mut.apply(spec)).unwrap_or(Err(Refusal::Unknown))
    }

    /// Advances every actor by `dt`, with no geometry.
    pub fn tick(&mut self, dt: Time) {
        self.tick_in(dt, |_, with| with(&mut NoWorld));
    }

    /// Advances every actor by `dt`. `host` is asked to call its second argument with the world as one actor sees it.
    pub fn tick_in(
        &mut self,
        dt: Time,
        mut host: impl FnMut(PawnId, &mut dyn FnMut(&mut dyn Host)),
    ) {
        let state = &mut self.state;
        self.outbox.events.clear();
        self.tick = self.tick.next();
        state.clock += dt;
        state.dt = dt;

        if state.rules.has_live_sources() {
            for index in 0..state.actors.len() {
                state.follow_sources(index);
                state.due[index] = state.actors[index].due;
            }
        }

        for first in (0..state.due.len()).step_by(BLOCK) {
            // The busy actors are found without a branch and then read ahead, so that a block's cache misses overlap.
            let mut busy = [0u16; BLOCK];
            let mut count = 0;
            for (due, offset) in state.due[first..].iter().zip(0..BLOCK as u16) {
                busy[count] = offset;
                count += usize::from(*due <= state.clock);
            }

            for group in busy[..count].chunks(READ_AHEAD) {
                let group = group.iter().map(|&offset| first + usize::from(offset));
                std::hint::black_box(
                    group.clone().map(|index| state.actors[index].read_ahead()).sum::<usize>(),
                );

                for index in group {
                    let id = state.actors[index].id;
                    let key = self.seed.at(id, self.tick);
                    host(id, &mut |host| {
                        state.act(index, host, &mut self.outbox, key, |actor_mut| actor_mut.tick())
                    });
                }
            }
        }

        self.deliver(&mut host);
    }

    fn deliver(&mut self, host: &mut impl FnMut(PawnId, &mut dyn FnMut(&mut dyn Host))) {
        self.outbox.deliver(|intent, outbox| {
            if let Some(index) = self.state.index(intent.target) {
                host(intent.target, &mut |host| {
                    self.state
                        .act(index, host, outbox, intent.key, |actor_mut| actor_mut.receive(intent))
                });
            }
        });
    }

    /// The events since the latest tick began, each with the actor that it happened to.
    pub fn events(&self) -> &[(PawnId, AbilityEvent)] {
        &self.outbox.events
    }
}
