//! Several actors and the delivery of their intents, for a game that has its own world.

use std::sync::Arc;

use sinew_core::{Key, PawnId, Tick, Time};

use crate::{
    AbilityEvent, AbilityRules, AbilitySetId, Acting, Actor, AttributeSetId, EffectId, EffectSpec,
    Host, NoWorld, Outbox, Refusal, Stage,
};

/// How many actors are checked for work at a time.
const BLOCK: usize = 1024;

/// Actors that act on each other. It has no geometry unless [`Troupe::tick_in`] is given some.
pub struct Troupe {
    rules: Arc<AbilityRules>,
    /// In order of id.
    actors: Vec<Actor>,
    outbox: Outbox,
    seed: Key,
    tick: Tick,
    dt: Time,
    next_id: u32,
    /// How many keys have been made for calls between ticks.
    calls: u64,
}

impl Troupe {
    /// An empty troupe whose draws follow from `seed`.
    pub fn new(rules: Arc<AbilityRules>, seed: u64) -> Self {
        let (actors, outbox) = Default::default();
        Self {
            rules,
            actors,
            outbox,
            seed: Key::seed(seed),
            tick: Tick(0),
            dt: Time::ZERO,
            next_id: 0,
            calls: 0,
        }
    }

    /// Adds an actor with these attributes and abilities.
    pub fn spawn(&mut self, attributes: &[AttributeSetId], abilities: &[AbilitySetId]) -> PawnId {
        let id = PawnId(self.next_id);
        self.next_id += 1;
        self.actors.push(Actor::new(id));
        let handle = self.key();
        self.act(id, |acting| {
            acting.add_attributes(attributes);
            abilities.iter().for_each(|&set| acting.grant_set(set, handle));
        });
        id
    }

    /// Removes an actor. Its effects on others run on.
    pub fn despawn(&mut self, id: PawnId) {
        self.act(id, |acting| acting.retire());
        self.actors.retain(|actor| actor.id != id);
    }

    /// One actor.
    pub fn actor(&self, id: PawnId) -> Option<&Actor> {
        Some(&self.actors[self.index(id)?])
    }

    fn index(&self, id: PawnId) -> Option<usize> {
        self.actors.binary_search_by_key(&id, Actor::id).ok()
    }

    /// A new key, to use as a handle.
    pub fn key(&mut self) -> Key {
        self.calls += 1;
        self.seed.child(u64::MAX).child(self.calls)
    }

    /// Changes one actor between ticks, and delivers what it does to others.
    pub fn act<T>(&mut self, id: PawnId, change: impl FnOnce(&mut Acting<'_>) -> T) -> Option<T> {
        let (index, key) = (self.index(id)?, self.key());
        let result = self.actors[index]
            .act(Stage::new(&self.rules, &mut NoWorld, &mut self.outbox, key, self.dt), change);
        self.deliver(&mut |_, with| with(&mut NoWorld));
        Some(result)
    }

    /// Applies an effect from `source` to `target` at level 1, and returns its handle.
    ///
    /// # Errors
    /// Why it did not apply.
    pub fn apply(
        &mut self,
        source: PawnId,
        target: PawnId,
        effect: EffectId,
    ) -> Result<Key, Refusal> {
        let spec = EffectSpec::new(effect, self.key())
            .from_source(&self.rules, self.actor(source).ok_or(Refusal::Unknown)?);
        self.act(target, |acting| acting.apply(spec)).unwrap_or(Err(Refusal::Unknown))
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
        self.outbox.events.clear();
        (self.tick, self.dt) = (self.tick.next(), dt);
        if self.rules.has_live_sources() {
            for index in 0..self.actors.len() {
                Actor::follow_sources(&mut self.actors, index, |actor| actor, &self.rules);
            }
        }
        for block in self.actors.chunks_mut(BLOCK) {
            // Found without a branch and then read ahead, so that the cache misses of a block overlap.
            let (mut busy, mut count) = ([0u16; BLOCK], 0);
            for (actor, index) in block.iter_mut().zip(0..) {
                actor.pass_time(dt);
                busy[count] = index;
                count += usize::from(!actor.is_idle());
            }
            std::hint::black_box(
                busy[..count]
                    .iter()
                    .map(|&index| block[usize::from(index)].read_ahead())
                    .fold(0, usize::wrapping_add),
            );
            for &index in &busy[..count] {
                let actor = &mut block[usize::from(index)];
                let key = self.seed.at(actor.id, self.tick);
                host(actor.id, &mut |host| {
                    actor.act(Stage::new(&self.rules, host, &mut self.outbox, key, dt), |acting| {
                        acting.tick()
                    })
                });
            }
        }
        self.deliver(&mut host);
    }

    fn deliver(&mut self, host: &mut impl FnMut(PawnId, &mut dyn FnMut(&mut dyn Host))) {
        self.outbox.deliver(|intent, outbox| {
            if let Ok(index) = self.actors.binary_search_by_key(&intent.target, Actor::id) {
                host(intent.target, &mut |host| {
                    self.actors[index].act(
                        Stage::new(&self.rules, host, outbox, intent.key, self.dt),
                        |acting| acting.receive(intent),
                    );
                });
            }
        });
    }

    /// What has happened since the latest tick began.
    pub fn events(&self) -> &[(PawnId, AbilityEvent)] {
        &self.outbox.events
    }
}
