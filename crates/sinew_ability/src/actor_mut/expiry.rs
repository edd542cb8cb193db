//! Periods, expiry and removal of lasting effects.

use sinew_core::Time;

use super::ActorMut;
use super::effects::duration;
use crate::effect::Expiry;
use crate::{AbilityEvent, ActiveEffect, EffectSpec, EndReason, MagnitudeInputs, Removal};

/// The most periods and expiries that one change catches up with. Only corrupt state can have more due.
const MAX_DUE: usize = 100_000;

impl ActorMut<'_> {
    /// Removes effects, or only so many `stacks` of each. Returns how many effects it changed.
    pub fn remove(&mut self, which: Removal<'_>, stacks: Option<u16>) -> usize {
        let count = self.remove_now(which, stacks);
        self.react();
        count
    }

    pub(super) fn remove_now(&mut self, which: Removal<'_>, stacks: Option<u16>) -> usize {
        let rules = self.rules;
        let chosen = |active: &ActiveEffect| match which {
            Removal::Handle(handle) => active.handle == handle,
            Removal::Effect(effect) => active.effect == effect,
            Removal::Tag(tag) => {
                rules.effects[active.effect].all_tags().any(|own| own.matches(tag))
            }
            Removal::Query(query) => query.matches(rules.effects[active.effect].all_tags()),
        };

        self.remove_where(chosen, stacks)
    }

    pub(super) fn remove_where(
        &mut self,
        chosen: impl Fn(&ActiveEffect) -> bool,
        stacks: Option<u16>,
    ) -> usize {
        let mut index = 0;
        let mut count = 0;
        while let Some(active) = self.actor.effects.get(index) {
            let is_chosen = chosen(active) && stacks != Some(0);
            count += usize::from(is_chosen);

            let is_gone = is_chosen
                && self.remove_at(index, stacks.unwrap_or(u16::MAX), EndReason::Cancelled);
            if !is_gone {
                index += 1;
            }
        }

        count
    }

    /// Takes stacks from one effect. Returns whether the effect is gone.
    pub(super) fn remove_at(&mut self, index: usize, stacks: u16, reason: EndReason) -> bool {
        let active = &mut self.actor.effects[index];
        active.stacks = active.stacks.saturating_sub(stacks);

        let ActiveEffect { effect, handle, stacks, source, level, .. } = *active;
        self.emit(AbilityEvent::EffectRemoved { effect, handle, stacks, reason });
        self.stale |= self.rules.effect_facts[effect].holds;
        self.source = source;
        self.unsettled = true;

        if stacks == 0 {
            self.actor.effects.remove(index);
            let mut cause = EffectSpec { source, level, ..EffectSpec::new(effect, handle) };
            for capture in self.actor.captures.extract_if(.., |capture| capture.handle == handle) {
                cause.set(capture.input, capture.value);
            }

            let def = &self.rules.effects[effect];
            self.follow_on(
                if reason == EndReason::Finished { &def.on_expire } else { &def.on_remove },
                &cause,
                2,
            );
        }

        stacks == 0
    }

    /// Runs periods, expiries and recharges that are due, earliest first. A period due at expiry still fires.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        if self.actor.is_idle() {
            return;
        }

        self.stale |= std::mem::take(&mut self.actor.outdated);
        self.recharge();
        let now = self.actor.clock;

        for _ in 0..MAX_DUE {
            let due = |(index, active): (usize, &ActiveEffect)| {
                (active.next_period.min(active.expires), active.next_period > active.expires, index)
            };
            let Some((when, expires, index)) =
                self.actor.effects.iter().enumerate().map(due).filter(|due| due.0 <= now).min()
            else {
                break;
            };

            if expires {
                self.expire(index);
            } else {
                let active = &mut self.actor.effects[index];
                active.next_period +=
                    self.rules.effects[active.effect].period.unwrap_or(Time::NEVER);
                self.execute_active(index, when);
            }

            self.settle();
        }

        self.react();
    }

    /// Does what an effect's stacking rules say when its duration runs out.
    fn expire(&mut self, index: usize) {
        let active = self.actor.effects[index];
        let def = &self.rules.effects[active.effect];
        let lost = match def.stacking.as_ref().map_or(Expiry::Clear, |stacking| stacking.expiry) {
            Expiry::Clear => u16::MAX,
            Expiry::RemoveOne => 1,
            Expiry::Restart => 0,
        };

        if lost == 0 || !self.remove_at(index, lost, EndReason::Finished) {
            let inputs = MagnitudeInputs {
                rules: self.rules,
                level: active.level,
                read: &|input| self.actor.read_for(active.handle, input),
            };

            let again = def
                .duration
                .as_ref()
                .map_or(Time::NEVER, |seconds| duration(seconds.evaluate(&inputs)));
            self.actor.effects[index].expires += again;
        }
    }
}
