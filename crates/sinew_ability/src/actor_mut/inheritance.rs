//! What a new actor takes over from the one that it replaces.

use sinew_core::{TagQuery, Time};

use super::ActorMut;
use crate::{AbilityEvent, ActiveEffect, Actor, AttributeId, Cooldown};

impl ActorMut<'_> {
    /// Takes the lasting effects of `old` whose own and granted tags pass `query`, with the time that they have left.
    /// Those that this actor has already are left out.
    #[doc(hidden)]
    pub fn inherit_effects(&mut self, old: &Actor, query: &TagQuery) {
        let rules = self.rules;
        let own_count = self.actor.effects.len();
        let is_kept = |active: &&ActiveEffect| {
            active.owner.is_none() && query.matches(rules.effects[active.effect].all_tags())
        };

        for active in old.effects.iter().filter(is_kept) {
            let has_already =
                self.actor.effects[..own_count].iter().any(|own| own.effect == active.effect);
            if has_already
                || self.actor.effects.len() >= self.actor.capacities(self.rules).effects.into()
            {
                continue;
            }

            let expires = self.on_own_clock(old, active.expires);
            let next_period = self.on_own_clock(old, active.next_period);
            self.actor.effects.push(ActiveEffect { expires, next_period, ..*active });
            self.actor
                .captures
                .extend(old.captures.iter().filter(|capture| capture.handle == active.handle));

            let ActiveEffect { effect, handle, stacks, source, .. } = *active;
            self.emit(AbilityEvent::EffectApplied { effect, handle, stacks, source });
        }

        self.stale = u64::MAX;
        self.unsettled = true;
        self.react();
    }

    /// Takes the cooldowns of `old`, with the time that they have left.
    #[doc(hidden)]
    pub fn inherit_cooldowns(&mut self, old: &Actor) {
        for cooldown in &old.cooldowns {
            let ready = self.on_own_clock(old, cooldown.ready);
            self.actor.cooldowns.retain(|own| own.ability != cooldown.ability);
            self.actor.cooldowns.push(Cooldown { ready, ..*cooldown });
        }

        self.unsettled = true;
        self.react();
    }

    /// Takes the base values that `old` has of these attributes.
    #[doc(hidden)]
    pub fn inherit_attributes(&mut self, old: &Actor, attributes: &[AttributeId]) {
        for slot in old.attributes.iter().filter(|slot| attributes.contains(&slot.attribute)) {
            self.set_base(slot.attribute, slot.base);
        }
    }

    /// A moment of the clock of `old`, on this actor's.
    fn on_own_clock(&self, old: &Actor, moment: Time) -> Time {
        if moment == Time::NEVER { moment } else { self.actor.clock + (moment - old.clock) }
    }
}
