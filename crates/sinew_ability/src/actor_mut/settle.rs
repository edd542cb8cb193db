//! Deriving tags, granted abilities and looping cues from their sources, until nothing more changes.

use sinew_core::Tag;

use super::ActorMut;
use crate::actor::Grant;
use crate::effect::OnResume;
use crate::event::QueuedWork;
use crate::step::Step;
use crate::{AbilityEvent, Activation, Cue, EndReason, NetPolicy};

impl ActorMut<'_> {
    /// Brings all derived state up to date with what has changed.
    #[inline]
    pub(super) fn settle(&mut self) {
        if self.stale != 0 {
            self.refresh_attributes();
        }
        if self.unsettled {
            self.settle_tags();
        }
    }

    fn settle_tags(&mut self) {
        for _ in 0..=self.rules.capacities().chain_depth {
            self.refresh_life();
            if self.refresh_tags() {
                self.stale = self.actor.effects.iter().fold(self.stale, |all, active| {
                    all | self.rules.effect_facts[active.effect].holds
                });
                self.wake();
            }

            self.unsettled = false;
            self.apply_requirements();
            self.refresh_attributes();
            if !self.unsettled {
                break;
            }
        }

        if std::mem::take(&mut self.unsettled) {
            self.refresh_tags();
            self.stop_chain();
        }

        self.refresh_grants();
        self.refresh_loops();
        self.end_what_cannot_run();
    }

    /// Marks the actor as dead or alive, as its fatal attributes say.
    fn refresh_life(&mut self) {
        let actor = &*self.actor;
        let rules = self.rules;
        let dead = actor.attributes.iter().any(|slot| {
            rules.attributes[slot.attribute].fatal
                && actor.is_empty(&rules.attributes[slot.attribute], slot)
        });

        if dead == std::mem::replace(&mut self.actor.dead, dead) {
            return;
        }

        let source = self.source;
        self.emit(if dead {
            AbilityEvent::Died { source }
        } else {
            AbilityEvent::Revived { source }
        });

        if !dead {
            self.start_where(|def| def.activation == Activation::Spawn);
        }
    }

    /// Counts the tags afresh, and reports those that were added or removed. Returns whether any were.
    fn refresh_tags(&mut self) -> bool {
        let actor = &mut *self.actor;
        let rules = self.rules;
        let mut tags = std::mem::take(&mut self.context.out.old_tags);
        tags.copy_from(&actor.loose_tags);
        tags.extend(actor.cell.and_then(|cell| *rules.cell_tags.get(cell)?));
        for slot in &actor.attributes {
            let def = &rules.attributes[slot.attribute];
            tags.extend(def.empty_tag.filter(|_| actor.is_empty(def, slot)));
        }

        for active in actor.effects.iter().filter(|active| !active.inhibited) {
            tags.extend(rules.effects[active.effect].grants_tags.iter().copied());
        }

        for cooldown in &actor.cooldowns {
            let spent = rules.abilities[cooldown.ability]
                .cooldown
                .iter()
                .filter(|def| cooldown.spent >= def.charges.unwrap_or(1));
            tags.extend(spent.flat_map(|def| def.tags.iter().copied()));
        }

        tags.extend(
            actor.runs.iter().flat_map(|run| rules.abilities[run.ability].owns.iter().copied()),
        );
        for frame in &actor.frames {
            if let Step::Window { tags: held, .. } =
                &rules.bodies[frame.ability].nodes[usize::from(frame.node)].step
            {
                tags.extend(held.iter().copied());
            }
        }

        let events = self.context.out.events.len();
        let id = self.actor.id;
        let removed = self.actor.tags.iter().filter(|tag| !tags.has_exact(*tag));
        self.context.out.events.extend(removed.map(|tag| (id, AbilityEvent::TagRemoved { tag })));
        for tag in tags.iter() {
            if !self.actor.tags.has_exact(tag) {
                self.emit(AbilityEvent::TagAdded { tag });
            }
        }

        let changed = self.context.out.events.len() > events;
        if changed {
            for index in 0..self.actor.grants.len() {
                let ability = self.actor.grants[index].ability;
                let first = self.actor.grants.iter().position(|grant| grant.ability == ability)
                    == Some(index);
                let Activation::Tag(tag) = rules.abilities[ability].activation else { continue };
                if first && tags.has(tag) && !self.actor.tags.has(tag) {
                    self.queue(QueuedWork::Start(ability));
                }
            }
        }

        // Copied rather than swapped, so that each keeps its own reserved room.
        self.actor.tags.copy_from(&tags);
        self.context.out.old_tags = tags;
        changed
    }

    /// Removes, inhibits or resumes each effect as the tags now say.
    fn apply_requirements(&mut self) {
        let rules = self.rules;
        let mut index = 0;
        while let Some(&active) = self.actor.effects.get(index) {
            let def = &rules.effects[active.effect];
            if def.remove_if.as_ref().is_some_and(|query| query.matches(self.actor.tags.iter())) {
                self.remove_at(index, u16::MAX, EndReason::Cancelled);
                continue;
            }

            let inhibited =
                def.active_if.as_ref().is_some_and(|query| !query.matches(self.actor.tags.iter()));
            if inhibited != active.inhibited {
                self.actor.effects[index].inhibited = inhibited;
                self.emit(AbilityEvent::EffectInhibited { effect: active.effect, inhibited });
                self.stale |= rules.effect_facts[active.effect].holds;
                self.unsettled = true;

                if let Some(period) =
                    def.period.filter(|_| !inhibited && def.on_resume != OnResume::Continue)
                {
                    self.actor.effects[index].next_period = self.actor.clock + period;
                    if def.on_resume == OnResume::Execute {
                        self.execute_active(index, self.actor.clock);
                    }
                }
            }

            index += 1;
        }
    }

    /// Grants and revokes the abilities that come with effects.
    fn refresh_grants(&mut self) {
        let actor = &mut *self.actor;
        let rules = self.rules;
        let effects = &actor.effects;
        actor.grants.retain(|grant| {
            !grant.from_effect
                || effects.iter().any(|active| active.handle == grant.handle && !active.inhibited)
        });

        for index in 0..self.actor.effects.len() {
            let active = self.actor.effects[index];
            for &ability in
                rules.effects[active.effect].grants_abilities.iter().filter(|_| !active.inhibited)
            {
                if !self
                    .actor
                    .grants
                    .iter()
                    .any(|grant| (grant.ability, grant.handle) == (ability, active.handle))
                {
                    self.add_grant(Grant {
                        ability,
                        level: active.level,
                        handle: active.handle,
                        from_effect: true,
                    });
                }
            }
        }
    }

    /// Lists the looping cues afresh, and reports those that started or stopped.
    fn refresh_loops(&mut self) {
        let actor = &mut *self.actor;
        let rules = self.rules;
        let out = &mut *self.context.out;
        out.old_loops.clear();
        out.old_loops.append(&mut actor.loops);

        let cue = |key: sinew_core::Key, source, local| {
            move |(index, tag): (usize, &Tag)| Cue {
                tag: *tag,
                id: key.child(index as u64),
                source,
                magnitude: 0.0,
                at: None,
                local,
            }
        };

        for active in actor.effects.iter().filter(|active| !active.inhibited) {
            actor.loops.extend(rules.effects[active.effect].loop_cues.iter().enumerate().map(cue(
                active.handle,
                active.source,
                false,
            )));
        }

        for frame in &actor.frames {
            if let Step::Window { cues, .. } =
                &rules.bodies[frame.ability].nodes[usize::from(frame.node)].step
            {
                let local = rules.abilities[frame.ability].net == NetPolicy::Local;
                actor.loops.extend(cues.iter().enumerate().map(cue(
                    frame.key,
                    Some(actor.id),
                    local,
                )));
            }
        }

        let missing = |from: &[Cue], cue: &Cue| !from.iter().any(|other| other.id == cue.id);
        out.events.extend(
            out.old_loops
                .iter()
                .filter(|cue| missing(&actor.loops, cue))
                .map(|cue| (actor.id, AbilityEvent::CueRemoved(*cue))),
        );

        out.events.extend(
            actor
                .loops
                .iter()
                .filter(|cue| missing(&out.old_loops, cue))
                .map(|cue| (actor.id, AbilityEvent::CueAdded(*cue))),
        );
    }

    fn end_what_cannot_run(&mut self) {
        for index in 0..self.actor.runs.len() {
            let ability = self.actor.runs[index].ability;
            if self.reason_to_end(ability).is_some() {
                // Not through `queue`, whose limit must not keep a dead pawn's ability running.
                self.context.out.reactions.push((self.depth, QueuedWork::End(ability)));
            }
        }
    }

    /// Why a running ability must end now, if it must.
    pub(super) fn reason_to_end(&self, ability: crate::AbilityId) -> Option<EndReason> {
        let def = &self.rules.abilities[ability];
        if def.cell.is_some() && def.cell != self.actor.cell {
            Some(EndReason::LeftCell)
        } else if self.actor.level_of(ability).is_none() {
            Some(EndReason::Revoked)
        } else if self.actor.dead && !def.while_dead {
            Some(EndReason::Died)
        } else {
            def.cancelled_by
                .iter()
                .any(|&tag| self.actor.tags.has(tag))
                .then_some(EndReason::Cancelled)
        }
    }
}
