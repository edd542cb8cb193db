//! Changing an actor.
//!
//! A change does its own work at once and queues what reacts to it: follow-on effects, events, and
//! abilities that start or wake. The queue is drained before [`Actor::act`] returns. So no step runs
//! inside another, and each link of a chain knows its depth.

mod activation;
mod attributes;
mod effects;
mod expiry;
mod gates;
mod grants;
mod inheritance;
mod inputs;
mod instant_steps;
mod maximums;
mod numbers;
mod settle;
mod steps;

pub use grants::CellSwap;
use sinew_core::{Key, PawnId, Tag, Time};

use crate::event::{IntentAction, QueuedWork};
use crate::{
    AbilityEvent, AbilityId, AbilityRules, Actor, EndReason, GameplayEvent, Host, Intent, Outbox,
};

/// The most reactions in one [`Actor::act`], which bounds chains that branch.
const MAX_REACTIONS: usize = 1024;

/// The most steps that run in one [`Actor::act`], which bounds loops inside loops.
const MAX_STEPS_RUN: u32 = 65_536;

/// What an [`Actor`] needs from outside while it changes: the rules, its world, and where to put its output.
pub struct AbilityContext<'a> {
    pub(crate) rules: &'a AbilityRules,
    pub(crate) host: &'a mut dyn Host,
    pub(crate) out: &'a mut Outbox,
    pub(crate) key: Key,
    pub(crate) dt: Time,
}

impl<'a> AbilityContext<'a> {
    /// Makes the context of one change.
    ///
    /// Abilities that start derive their ids and random draws from `key`. In a tick, use [`Key::at`] of the pawn and
    /// the tick. `dt` is the length of one tick on the pawn's own clock.
    #[inline]
    pub fn new(
        rules: &'a AbilityRules,
        host: &'a mut dyn Host,
        out: &'a mut Outbox,
        key: Key,
        dt: Time,
    ) -> Self {
        Self { rules, host, out, key, dt }
    }
}

/// Mutable access to an [`Actor`], through which every change is made. [`Actor::act`] gives one.
pub struct ActorMut<'a> {
    pub(crate) actor: &'a mut Actor,
    pub(crate) context: AbilityContext<'a>,
    rules: &'a AbilityRules,
    /// How many links of a chain came before the current work.
    depth: u8,
    /// Who gets the credit for attribute changes.
    source: Option<PawnId>,
    /// The attributes to recompute, as a set of [`bit`](crate::rules::bit)s.
    stale: u64,
    /// Those of them whose base has been changed, as a set of the same bits.
    rebased: u64,
    /// Whether something that grants tags, abilities or looping cues has changed.
    unsettled: bool,
    /// Whether a stopped chain has been reported.
    stopped: bool,
    /// How many more steps may run, which bounds loops inside loops.
    fuel: u32,
    /// A held ability whose cooldown ended since the last tick, and when it did.
    recharged: Option<(AbilityId, Time)>,
}

impl Actor {
    /// Changes the actor: runs the periods and expiries that are due, calls `change`, and runs all that reacts to it.
    pub fn act<'a, T>(
        &'a mut self,
        context: AbilityContext<'a>,
        change: impl FnOnce(&mut ActorMut<'a>) -> T,
    ) -> T {
        let rules = context.rules;
        let mut actor_mut = ActorMut {
            actor: self,
            context,
            rules,
            depth: 0,
            source: None,
            stale: 0,
            rebased: 0,
            unsettled: false,
            stopped: false,
            fuel: MAX_STEPS_RUN,
            recharged: None,
        };

        actor_mut.catch_up();
        let result = change(&mut actor_mut);
        actor_mut.react();
        actor_mut.schedule();
        result
    }
}

impl ActorMut<'_> {
    /// The actor as it is now.
    pub fn actor(&self) -> &Actor {
        self.actor
    }

    /// Takes what another actor did to this one.
    pub fn receive(&mut self, intent: &Intent) {
        self.depth = intent.depth;
        match &intent.action {
            _ if intent.depth >= self.rules.capacities().chain_depth => self.stop_chain(),
            IntentAction::Apply(spec) => drop(self.apply_now(spec.clone())),
            IntentAction::Send(event) => self.deliver(*event),
            &IntentAction::Remove(ability, node, stacks) => {
                self.remove_by_step(ability, node, stacks)
            }
            &IntentAction::Change(attribute, change, source) => {
                self.change_attribute(attribute, change, source)
            }
        }

        self.react();
    }

    /// Gives the actor a gameplay event.
    pub fn send(&mut self, event: GameplayEvent) {
        self.deliver(event);
        self.react();
    }

    /// Adds one count of a tag that no effect or ability grants.
    pub fn add_tag(&mut self, tag: Tag) {
        self.actor.loose_tags.add(tag);
        self.unsettled = true;
        self.react();
    }

    /// Takes away one count that [`ActorMut::add_tag`] added.
    pub fn remove_tag(&mut self, tag: Tag) {
        self.actor.loose_tags.remove(tag);
        self.unsettled = true;
        self.react();
    }

    /// Ends every ability and effect with no follow-on, before the actor is dropped.
    #[doc(hidden)]
    pub fn retire(&mut self) {
        self.actor.grants.clear();
        self.actor.effects.clear();
        while let Some(run) = self.actor.runs.last() {
            self.end(run.ability, EndReason::Revoked);
        }

        self.unsettled = true;
        self.settle();
        self.context.out.reactions.clear();
    }

    #[inline]
    fn emit(&mut self, event: AbilityEvent) {
        self.context.out.events.push((self.actor.id, event));
    }

    fn queue(&mut self, reaction: QueuedWork) {
        if self.context.out.reactions.len() >= MAX_REACTIONS {
            return self.stop_chain();
        }
        self.context.out.reactions.push((self.depth.saturating_add(1), reaction));
    }

    /// Queues a poll of the running abilities, since a wait may be over.
    #[inline]
    fn wake(&mut self) {
        if !self.actor.runs.is_empty()
            && !matches!(self.context.out.reactions.last(), Some((_, QueuedWork::Wake)))
        {
            self.queue(QueuedWork::Wake);
        }
    }

    /// Sends an intent to another actor.
    fn intend(&mut self, target: PawnId, key: Key, action: IntentAction) {
        self.context.out.intents.push(Intent {
            target,
            depth: self.depth.saturating_add(1),
            key,
            action,
        });
    }

    /// Reports that a chain went too deep, once in each change.
    fn stop_chain(&mut self) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.emit(AbilityEvent::ChainStopped { depth: self.rules.capacities().chain_depth });
        }
    }

    /// Brings derived state up to date, and runs queued reactions until none is left.
    #[inline]
    fn react(&mut self) {
        self.settle();
        if !self.context.out.reactions.is_empty() {
            self.run_reactions();
        }
    }

    fn run_reactions(&mut self) {
        let outer = self.depth;
        let mut next = 0;

        while let Some(entry) = self.context.out.reactions.get_mut(next) {
            let (depth, reaction) = std::mem::replace(entry, (0, QueuedWork::Spent));
            self.depth = depth;
            next += 1;

            match reaction {
                // An ending is never skipped, and a wait that is not woken now is on the next tick.
                QueuedWork::End(ability) => {
                    if let Some(reason) = self.reason_to_end(ability) {
                        self.end(ability, reason);
                    }
                }
                QueuedWork::Spent => {}
                QueuedWork::Wake if depth >= self.rules.capacities().chain_depth => {}
                _ if depth >= self.rules.capacities().chain_depth => self.stop_chain(),
                QueuedWork::Wake => self.poll_all(),
                QueuedWork::Apply(spec) => drop(self.apply_now(spec)),
                QueuedWork::Event(event) => self.deliver(event),
                QueuedWork::Start(ability) => drop(self.start_or_report(ability, &[], None)),
            }

            self.settle();
        }

        self.context.out.reactions.clear();
        self.depth = outer;
    }

    /// Records when the actor next needs a tick.
    #[inline]
    fn schedule(&mut self) {
        let actor = &mut *self.actor;
        actor.due = if actor.runs.is_empty() && actor.held.is_empty() {
            let recharges = actor.cooldowns.iter().map(|cooldown| cooldown.ready);
            recharges.fold(actor.next_effect_deadline(), Time::min)
        } else {
            Time::ZERO
        };
    }
}
