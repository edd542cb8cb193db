//! The steps that take no time, and whom they act on.

use sinew_core::{Key, PawnId, Tag, Vec3};

use super::ActorMut;
use super::steps::At;
use crate::event::{BaseChange, IntentAction, QueuedWork};
use crate::find::Find;
use crate::step::{Apply, Change, PlayCue, Recipient, Remove, Send, Step};
use crate::{
    AbilityEvent, AbilityId, Cue, EffectId, EffectSpec, GameplayEvent, Magnitude, NetPolicy,
    Removal, Shape, StepFailure, Target,
};

impl ActorMut<'_> {
    /// Runs a step that takes no time, and cannot fail.
    pub(super) fn perform(&mut self, at: At, step: &Step) {
        let ability = at.0;

        match step {
            Step::Apply(apply) => self.perform_apply(ability, apply),
            Step::Remove(remove) => self.perform_remove(at, remove),
            Step::Change(change) => self.perform_change(ability, change),
            Step::Send(send) => self.perform_send(ability, send),
            Step::Cue(cue) => self.perform_cue(ability, cue),
            Step::Activate(other) => self.queue(QueuedWork::Start(*other)),
            Step::ResetCooldown(other) => {
                self.actor.cooldowns.retain(|cooldown| cooldown.ability != *other);
                self.unsettled = true;
            }
            _ => {}
        }
    }

    fn perform_apply(&mut self, ability: AbilityId, apply: &Apply) {
        self.for_each_recipient(ability, apply.to, |actor_mut, target| {
            let mut spec = actor_mut.spec_for(ability, apply.effect);
            spec.owner = apply.while_active.then_some(ability);
            for (&tag, magnitude) in &apply.set {
                spec = spec.with(tag, actor_mut.evaluate_for(ability, magnitude));
            }

            actor_mut.apply_for(ability, spec, target);
        });
    }

    fn perform_remove(&mut self, (ability, node): At, remove: &Remove) {
        let stacks = remove.stacks.as_ref().map(|stacks| self.number_for(ability, stacks) as u16);

        self.for_each_recipient(ability, remove.from, |actor_mut, target| {
            match actor_mut.next_key(ability) {
                _ if target == actor_mut.actor.id => {
                    actor_mut.remove_by_step(ability, node, stacks)
                }
                key => actor_mut.intend(target, key, IntentAction::Remove(ability, node, stacks)),
            }
        });
    }

    fn perform_change(&mut self, ability: AbilityId, step: &Change) {
        let source = self.actor.id;
        let change = match (&step.add, &step.set) {
            (Some(amount), _) => BaseChange::Add(self.number_for(ability, amount)),
            (_, Some(value)) => BaseChange::Set(self.number_for(ability, value)),
            _ => return,
        };

        self.for_each_recipient(ability, step.to, |actor_mut, target| {
            match actor_mut.next_key(ability) {
                _ if target == source => actor_mut.change_attribute(step.attribute, change, source),
                key => actor_mut.intend(
                    target,
                    key,
                    IntentAction::Change(step.attribute, change, source),
                ),
            }
        });
    }

    fn perform_send(&mut self, ability: AbilityId, send: &Send) {
        let source = self.recipient(ability, send.from, 0);

        self.for_each_recipient(ability, send.to, |actor_mut, target| {
            let magnitude = actor_mut.evaluate_or_zero(ability, send.magnitude.as_ref());
            actor_mut.send_for(ability, GameplayEvent::new(send.event, source, magnitude), target);
        });
    }

    fn perform_cue(&mut self, ability: AbilityId, cue: &PlayCue) {
        let magnitude = self.evaluate_or_zero(ability, cue.magnitude.as_ref());
        let count = if cue.at_hits { self.actor.targets_of(ability).count() } else { 1 };

        for index in 0..count {
            let hit = self.actor.targets_of(ability).nth(index).filter(|_| cue.at_hits);
            let at = hit.map_or_else(|| self.context.host.position(), |hit| hit.point);
            self.cue_for(ability, cue.tag, magnitude, at);
        }
    }

    fn evaluate_or_zero(&mut self, ability: AbilityId, magnitude: Option<&Magnitude>) -> f32 {
        magnitude.map_or(0.0, |magnitude| self.evaluate_for(ability, magnitude))
    }

    /// Gives an ability what a search finds, in place of the targets that it had.
    pub(super) fn find(&mut self, ability: AbilityId, find: &Find) -> Result<(), StepFailure> {
        let query = find
            .query(&mut |magnitude| self.number_for(ability, magnitude))
            .ok_or(StepFailure::OutOfRange)?;
        if let Some(cause) = self.context.host.cannot_find(query.shape) {
            return Err(cause);
        }

        let id = self.actor.id;
        let capacity = self.actor.capacities(self.rules).targets;
        let targets = &mut self.actor.targets;
        targets.retain(|target| target.0 != ability);

        let mut room = query.limit.unwrap_or(u16::MAX).min(capacity.into());
        if query.shape == Shape::Own {
            targets.push((ability, Target { pawn: Some(id), point: self.context.host.position() }));
        } else if room > 0 {
            self.context.host.find(&query, &mut |target| {
                targets.push((ability, target));
                room -= 1;
                room > 0
            });
        }
        Ok(())
    }

    pub(crate) fn set_targets(
        &mut self,
        ability: AbilityId,
        targets: impl IntoIterator<Item = Target>,
    ) {
        let kept = targets.into_iter().take(self.actor.capacities(self.rules).targets.into());
        self.actor.targets.retain(|target| target.0 != ability);
        self.actor.targets.extend(kept.map(|target| (ability, target)));
    }

    /// The `index`th of the holders that a step is addressed to.
    pub(crate) fn recipient(
        &self,
        ability: AbilityId,
        whom: Recipient,
        index: usize,
    ) -> Option<PawnId> {
        match whom {
            Recipient::Targets => {
                self.actor.targets_of(ability).filter_map(|target| target.pawn).nth(index)
            }
            _ if index > 0 => None,
            Recipient::Own => Some(self.actor.id),
            Recipient::Instigator => self.actor.run(ability)?.instigator,
            relation => self.context.host.related(relation),
        }
    }

    /// Calls `act` with each holder that a step is addressed to.
    fn for_each_recipient(
        &mut self,
        ability: AbilityId,
        whom: Recipient,
        mut act: impl FnMut(&mut Self, PawnId),
    ) {
        let mut index = 0;
        while let Some(holder) = self.recipient(ability, whom, index) {
            act(self, holder);
            index += 1;
        }
    }

    pub(super) fn remove_by_step(&mut self, ability: AbilityId, node: u16, stacks: Option<u16>) {
        if let Step::Remove(remove) = self.step((ability, node)).0
            && let Some(which) =
                remove.effect.map(Removal::Effect).or(remove.tags.as_ref().map(Removal::Query))
        {
            self.remove_now(which, stacks);
        }
    }

    pub(crate) fn spec_for(&self, ability: AbilityId, effect: EffectId) -> EffectSpec {
        let level = self.actor.run(ability).map_or(1.0, |run| run.level);
        EffectSpec::new(effect, Key::default()).at_level(level).from_source(self.rules, self.actor)
    }

    pub(crate) fn apply_for(&mut self, ability: AbilityId, mut spec: EffectSpec, target: PawnId) {
        spec.key = self.next_key(ability);
        if target == self.actor.id {
            let _ = self.apply_now(spec);
        } else {
            self.intend(target, spec.key, IntentAction::Apply(spec));
        }
    }

    pub(crate) fn send_for(&mut self, ability: AbilityId, event: GameplayEvent, target: PawnId) {
        match self.next_key(ability) {
            _ if target == self.actor.id => self.queue(QueuedWork::Event(event)),
            key => self.intend(target, key, IntentAction::Send(event)),
        }
    }

    pub(crate) fn cue_for(&mut self, ability: AbilityId, tag: Tag, magnitude: f32, at: Vec3) {
        let id = self.next_key(ability);
        let local = self.rules.abilities[ability].net == NetPolicy::Local;
        let magnitude = if magnitude.is_finite() { magnitude } else { 0.0 };
        self.emit(AbilityEvent::Cue(Cue {
            tag,
            id,
            source: Some(self.actor.id),
            magnitude,
            at: Some(at),
            local,
        }));
    }
}
