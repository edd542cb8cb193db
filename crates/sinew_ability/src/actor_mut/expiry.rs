//! Periods, expiry and removal of lasting effects.

use sinew_core::Time;

use super::ActorMut;
use super::effects::{FollowOnList, duration};
use crate::effect::Expiry;
use crate::{AbilityEvent, ActiveEffect, Actor, EffectSpec, EndReason, MagnitudeInputs, Removal};

/// The most periods and expiries that one change catches up with. Only corrupt state can have more due.
const MAX_DUE: usize = 100_000;

impl Actor {
    /// The earliest period or expiry of any effect.
    #[inline]
    pub(super) fn next_effect_deadline(&self) -> Time {
        self.effects.iter().map(ActiveEffect::due).fold(Time::NEVER, Time::min)
    }

    /// The index of the effect whose period or expiry has been due for longest. At one time, periods come first.
    fn earliest_due(&self) -> Option<usize> {
        let rank = |(index, active): (usize, &ActiveEffect)| {
            (active.due(), active.next_period > active.expires, index)
        };
        let due = self.effects.iter().enumerate().map(rank).filter(|due| due.0 <= self.clock);
        due.min().map(|(.., index)| index)
    }
}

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
            let follow_ons =
                if reason == EndReason::Finished { &def.on_expire } else { &def.on_remove };
            self.follow_on(follow_ons, &cause, FollowOnList::Ended);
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
        if !self.actor.cooldowns.is_empty() {
            self.recharge();
        }

        if !self.try_periods_in_order() {
            self.run_all_due();
        }
        self.react();
    }

    /// Runs the periods that fall due at the actor's next deadline, in one pass. On most ticks there is no more to do.
    /// Returns false if there may be: an expiry, a later period, or a change of the effects themselves.
    #[inline]
    fn try_periods_in_order(&mut self) -> bool {
        let now = self.actor.clock;
        // `due` is the earliest deadline, unless it is zero to ask for every tick.
        let is_known = self.actor.due > Time::ZERO;
        let when = if is_known { self.actor.due } else { self.actor.next_effect_deadline() };
        if when > now {
            return true;
        }

        let mut is_done = true;
        for index in 0..self.actor.effects.len() {
            if self.actor.effects[index].next_period == when {
                self.run_period(index);
                if self.stale != 0 {
                    self.refresh_attributes();
                }
                if self.unsettled {
                    self.settle();
                    return false;
                }
            }
            is_done &= self.actor.effects[index].due() > now;
        }
        is_done
    }

    fn run_all_due(&mut self) {
        for _ in 0..MAX_DUE {
            let Some(index) = self.actor.earliest_due() else { break };
            let active = &self.actor.effects[index];
            if active.next_period > active.expires {
                self.expire(index);
            } else {
                self.run_period(index);
            }
            self.settle();
        }
    }

    #[inline(always)]
    fn run_period(&mut self, index: usize) {
        let active = &mut self.actor.effects[index];
        let when = active.next_period;
        active.next_period += self.rules.effect_facts[active.effect].period;

        if !self.try_plain_addition(index) {
            self.execute_active(index, when);
        }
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
