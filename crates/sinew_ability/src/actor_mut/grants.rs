//! Granting and revoking abilities, mounting cells, and fitting saved state to changed rules.

use sinew_core::{CellId, Key, Time};

use super::ActorMut;
use crate::actor::Grant;
use crate::event::QueuedWork;
use crate::{
    AbilityEvent, AbilityId, AbilityRules, AbilitySetId, Activation, Actor, AttributeSetId, Refusal,
};

/// All that changes when a pawn mounts a cell.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct CellSwap<'a> {
    /// The cell that the pawn mounts.
    pub cell: Option<CellId>,
    /// The pawn's own attribute sets, and the cell's.
    pub attributes: [&'a [AttributeSetId]; 2],
    /// The pawn's own ability sets, and the cell's.
    pub abilities: [&'a [AbilitySetId]; 2],
}

impl ActorMut<'_> {
    /// Grants an ability at a level. [`ActorMut::revoke`] with the same handle takes it back.
    pub fn grant(&mut self, ability: AbilityId, level: f32, handle: Key) {
        if self.rules.abilities.get(ability).is_some() && level.is_finite() {
            self.add_grant(Grant { ability, level, handle, from_effect: false });
            self.react();
        }
    }

    /// Grants every ability of a set under one handle.
    pub fn grant_set(&mut self, set: AbilitySetId, handle: Key) {
        for entry in self.rules.ability_sets.get(set).into_iter().flatten() {
            self.add_grant(Grant {
                ability: entry.ability,
                level: entry.level.unwrap_or(1.0),
                handle,
                from_effect: false,
            });
        }

        self.react();
    }

    /// Takes back what was granted under `handle`, and ends those abilities unless another grant has them. Returns
    /// whether anything was granted under it.
    pub fn revoke(&mut self, handle: Key) -> bool {
        let any = self
            .actor
            .grants
            .extract_if(.., |grant| grant.handle == handle && !grant.from_effect)
            .count()
            > 0;

        self.unsettled |= any;
        self.react();
        any
    }

    /// Swaps the cell's attributes and abilities in one step, and ends what no longer belongs.
    /// Attributes that leave keep their values for the pawn's return.
    #[doc(hidden)]
    pub fn mount(&mut self, swap: CellSwap<'_>) {
        let moved = std::mem::replace(&mut self.actor.cell, swap.cell) != swap.cell;
        for slot in self.actor.attributes.iter_mut() {
            slot.mounted = false;
        }
        for sets in swap.attributes.iter() {
            self.mount_sets(sets);
        }

        let rules = self.rules;
        let handle = mounted_handle();
        let entries = swap
            .abilities
            .into_iter()
            .flatten()
            .filter_map(|&set| rules.ability_sets.get(set))
            .flatten();

        let wanted = entries.map(|entry| Grant {
            ability: entry.ability,
            level: entry.level.unwrap_or(1.0),
            handle,
            from_effect: false,
        });

        self.actor
            .grants
            .retain(|grant| grant.handle != handle || wanted.clone().any(|new| new == *grant));
        for grant in wanted {
            if !self.actor.grants.contains(&grant) {
                self.add_grant(grant);
            }
        }

        self.start_where(|def| {
            moved
                && def.activation == Activation::Spawn
                && def.cell.is_some()
                && def.cell == swap.cell
        });

        self.source = None;
        self.react();
    }

    pub(super) fn add_grant(&mut self, grant: Grant) {
        let ability = grant.ability;
        if self.actor.grants.len() >= usize::from(self.actor.capacities(self.rules).granted) {
            return self.emit(AbilityEvent::Refused { ability, reason: Refusal::Capacity });
        }

        let def = &self.rules.abilities[ability];
        let starts = def.activation == Activation::Spawn
            && (def.cell.is_none() || def.cell == self.actor.cell);
        if starts && self.actor.level_of(ability).is_none() {
            self.start_once(ability);
        }
        self.actor.grants.push(grant);
    }

    /// Queues a start of each granted ability that `chosen` picks.
    pub(super) fn start_where(&mut self, chosen: impl Fn(&crate::AbilityDef) -> bool) {
        for index in 0..self.actor.grants.len() {
            let ability = self.actor.grants[index].ability;
            if chosen(&self.rules.abilities[ability]) {
                self.start_once(ability);
            }
        }
    }

    /// Queues a start, unless the ability is running or a start is queued already.
    fn start_once(&mut self, ability: AbilityId) {
        let queued = self
            .context
            .out
            .reactions
            .iter()
            .any(|entry| matches!(entry.1, QueuedWork::Start(other) if other == ability));

        if !queued && self.actor.run(ability).is_none() {
            self.queue(QueuedWork::Start(ability));
        }
    }
}

/// The handle of the grants that mounting gives.
fn mounted_handle() -> Key {
    Key::named("mounted")
}

impl Actor {
    /// Gives the actor another id.
    #[doc(hidden)]
    pub fn set_id(&mut self, id: sinew_core::PawnId) {
        self.id = id;
    }

    /// Drops the grants that mounting gave of these abilities, so that the next mount grants them afresh.
    #[doc(hidden)]
    pub fn forget_grants(&mut self, abilities: &[AbilityId]) {
        let handle = mounted_handle();
        self.grants.retain(|grant| grant.handle != handle || !abilities.contains(&grant.ability));
    }

    /// Fits state that was saved under other rules to these. Follow it with [`ActorMut::mount`].
    ///
    /// Returns the abilities that it stopped, because they were running and their steps have changed.
    #[doc(hidden)]
    pub fn adapt(&mut self, rules: &AbilityRules) -> Vec<AbilityId> {
        let nodes = |ability| rules.bodies[ability].nodes.len();
        let frames = &self.frames;
        let broken = |run: &mut crate::actor::Run| {
            rules.bodies[run.ability].hash != run.body
                || frames
                    .iter()
                    .any(|f| f.ability == run.ability && usize::from(f.node) >= nodes(f.ability))
        };

        let stopped: Vec<_> = self.runs.extract_if(.., broken).map(|run| run.ability).collect();
        let runs = &self.runs;
        let runs_on = |ability: AbilityId| runs.iter().any(|run| run.ability == ability);
        self.frames.retain(|frame| runs_on(frame.ability));
        self.targets.retain(|target| runs_on(target.0));
        self.loop_targets.retain(|(key, _)| self.frames.iter().any(|frame| frame.key == *key));
        self.effects.retain(|active| {
            active.owner.is_none_or(runs_on) && !rules.effects[active.effect].is_instant()
        });

        for active in self.effects.iter_mut() {
            let period = rules.effects[active.effect].period;
            active.next_period =
                period.map_or(Time::NEVER, |period| active.next_period.min(self.clock + period));
        }

        self.captures
            .retain(|capture| self.effects.iter().any(|active| active.handle == capture.handle));
        self.attributes.sort_by_key(|slot| rules.attribute_facts[slot.attribute].rank);
        self.attributes.dedup_by_key(|slot| slot.attribute);
        self.shared.clear();
        self.tags.renumber();
        self.loose_tags.renumber();
        self.due = Time::ZERO;
        stopped
    }
}
