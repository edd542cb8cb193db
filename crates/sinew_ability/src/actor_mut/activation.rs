//! Starting, committing and ending abilities.

use sinew_core::{Id, Tag, Time};

use super::ActorMut;
use super::gates::makes_way;
use crate::actor::{Grant, Run};
use crate::{
    AbilityEvent, AbilityId, Activation, Cooldown, EndReason, GameplayEvent, NetPolicy, Refusal,
    StepFailure, StepNameId,
};

/// Each further start of an ability in one tick takes its key's salt from another range of this length.
const SALTS_PER_START: u64 = 1 << 16;

impl ActorMut<'_> {
    /// Runs one tick: the running abilities, and then those that repeat while their input is held.
    #[inline]
    pub fn tick(&mut self) {
        if !self.actor.runs.is_empty() || !self.actor.held.is_empty() {
            self.tick_running();
            self.repeat_held();
        }
    }

    /// Runs one tick of each running ability.
    #[doc(hidden)]
    pub fn tick_running(&mut self) {
        if !self.actor.runs.is_empty() {
            self.poll_all();
            self.react();
        }
    }

    /// Starts the abilities that repeat while their input is held.
    #[doc(hidden)]
    pub fn repeat_held(&mut self) {
        if self.actor.held.is_empty() {
            return;
        }

        // Starting an ability can grant or revoke others, so the list is read afresh on each pass.
        let mut index = 0;
        while let Some(&Grant { ability, .. }) = self.actor.grants.get(index) {
            let def = &self.rules.abilities[ability];
            let repeats = def.activation == Activation::Held
                && self.actor.holds(def)
                && self.context.dt > Time::ZERO;
            let started_now = self.recent_activations(ability) > 0;

            if repeats
                && !started_now
                && self.actor.run(ability).is_none()
                && self.start(ability, &[], None).is_ok()
            {
                self.react();
            }
            index += 1;
        }
    }

    /// How often `ability` has started since the outbox last got an event of another actor.
    fn recent_activations(&self, ability: AbilityId) -> usize {
        let latest_first = self.context.out.events.iter().rev();
        latest_first
            .take_while(|(pawn, _)| *pawn == self.actor.id)
            .filter(|(_, event)| *event == AbilityEvent::Activated { ability })
            .count()
    }

    /// Starts an ability. An ability that belongs to a cell also needs that cell's tag among `source_tags`, the tags of
    /// whatever asks, unless there are none.
    ///
    /// # Errors
    /// Why the ability did not start. The refusal is also reported as an event.
    pub fn activate(&mut self, ability: AbilityId, source_tags: &[Tag]) -> Result<(), Refusal> {
        self.rules.abilities.get(ability).ok_or(Refusal::Unknown)?;
        let result = self.start_or_report(ability, source_tags, None);
        self.react();
        result
    }

    /// Cancels an ability, if it runs.
    pub fn cancel(&mut self, ability: AbilityId) {
        self.end(ability, EndReason::Cancelled);
        self.react();
    }

    /// Starts an ability, or reports the refusal as an event.
    pub(super) fn start_or_report(
        &mut self,
        ability: AbilityId,
        source_tags: &[Tag],
        event: Option<GameplayEvent>,
    ) -> Result<(), Refusal> {
        let result = self.start(ability, source_tags, event);
        if let Err(reason) = result {
            self.emit(AbilityEvent::Refused { ability, reason });
        }
        result
    }

    pub(super) fn start(
        &mut self,
        ability: AbilityId,
        source_tags: &[Tag],
        event: Option<GameplayEvent>,
    ) -> Result<(), Refusal> {
        let rules = self.rules;
        let def = &rules.abilities[ability];
        let body = &rules.bodies[ability];
        self.actor.can_activate(rules, ability, source_tags)?;
        if def.net == NetPolicy::ServerOnly && self.context.host.is_predicting() {
            return Err(Refusal::ServerOnly);
        }

        while let Some(other) = self
            .actor
            .runs
            .iter()
            .find(|run| run.ability == ability || makes_way(&rules.abilities[run.ability], def))
        {
            self.end(other.ability, EndReason::Cancelled);
        }

        // Only an ability's own starts count, so that one which the client skips shifts no other's key.
        let earlier_starts = self.recent_activations(ability) as u64;
        let salt = ability.index() as u64 | (earlier_starts * SALTS_PER_START);

        let level = self.actor.level_of(ability).unwrap_or(1.0);
        self.actor.runs.push(Run {
            ability,
            key: self.context.key.child(salt),
            derived: 0,
            level,
            started: self.actor.clock,
            instigator: event.and_then(|event| event.source),
            event: event.map_or(0.0, |event| event.magnitude),
            body: body.hash,
        });

        self.emit(AbilityEvent::Activated { ability });
        self.unsettled |= !def.owns.is_empty();
        if !body.commits && !self.commit(ability) {
            self.end(ability, EndReason::Failed);
            return Ok(());
        }

        self.settle();
        self.poll_run(ability);
        Ok(())
    }

    /// Pays the cost and starts the cooldown, or says why not and pays nothing.
    pub(super) fn commit(&mut self, ability: AbilityId) -> bool {
        let rules = self.rules;
        let now = self.actor.clock;
        let def = &rules.abilities[ability];

        if let Err(reason) = self.actor.can_pay(rules, ability) {
            self.emit(AbilityEvent::Refused { ability, reason });
            return false;
        }

        if let Some(cooldown) = &def.cooldown {
            let each =
                Time::from_seconds(self.actor.evaluate(rules, ability, &cooldown.time).into());
            match self.actor.cooldowns.iter_mut().find(|cooldown| cooldown.ability == ability) {
                Some(cooldown) => {
                    cooldown.spent = cooldown.spent.saturating_add(1);
                    cooldown.each = each;
                }
                None if each > Time::ZERO => {
                    // A held ability fires on the first tick after it is ready. Counting from when it was ready keeps its rate exact.
                    let started = match self.recharged {
                        Some((recharged, ready))
                            if recharged == ability && def.activation == Activation::Held =>
                        {
                            ready
                        }
                        _ => now,
                    };

                    self.actor.cooldowns.push(Cooldown {
                        ability,
                        spent: 1,
                        ready: started + each,
                        each,
                    });
                }
                None => {}
            }

            self.unsettled |= !cooldown.tags.is_empty();
        }

        self.emit(AbilityEvent::Committed { ability });
        self.source = Some(self.actor.id);
        for (&attribute, cost) in &def.cost {
            if let Some(slot) = self.actor.slot(attribute) {
                let left =
                    self.actor.attributes[slot].base - self.actor.evaluate(rules, ability, cost);
                self.change_base(slot, if left.is_nan() { 0.0 } else { left });
            } else {
                let amount = self.actor.evaluate(rules, ability, cost);
                self.actor.change_shared(attribute, -amount);
            }
        }

        self.settle();
        true
    }

    /// Gives back the charges whose cooldowns have run out.
    pub(super) fn recharge(&mut self) {
        let now = self.actor.clock;
        for cooldown in self.actor.cooldowns.iter_mut() {
            while cooldown.spent > 0 && cooldown.ready <= now {
                let def = &self.rules.abilities[cooldown.ability];
                if def.activation == Activation::Held {
                    self.recharged = Some((cooldown.ability, cooldown.ready));
                }

                cooldown.spent -= 1;
                cooldown.ready += cooldown.each;
                self.unsettled |= def.cooldown.iter().any(|def| !def.tags.is_empty());
            }
        }

        self.actor.cooldowns.retain(|cooldown| cooldown.spent > 0);
    }

    /// Ends a running ability, and takes back its tags, cues and effects. Does nothing if it is not running.
    pub(super) fn end(&mut self, ability: AbilityId, reason: EndReason) {
        self.end_by_step(ability, reason, None);
    }

    /// As [`ActorMut::end`], naming the step that failed, if one did.
    pub(super) fn end_by_step(
        &mut self,
        ability: AbilityId,
        reason: EndReason,
        failed: Option<(StepNameId, StepFailure)>,
    ) {
        if self.actor.run(ability).is_none() {
            return;
        }

        self.abort(ability, 0..u16::MAX);
        self.actor.runs.retain(|run| run.ability != ability);
        self.actor.targets.retain(|target| target.0 != ability);
        let (step, cause) = failed.unzip();
        self.emit(AbilityEvent::Ended { ability, reason, step, cause });
        self.remove_where(|active| active.owner == Some(ability), None);
        self.unsettled |= !self.rules.abilities[ability].owns.is_empty();
        self.settle();
    }
}
