//! The checks on whether an ability may start, and can be paid for.

use sinew_core::{Tag, math};

use crate::{
    AbilityDef, AbilityId, AbilityRules, Actor, Magnitude, MagnitudeInput, MagnitudeInputs, Refusal,
};

fn any_matches(tags: &[Tag], patterns: &[Tag]) -> bool {
    tags.iter().any(|tag| patterns.iter().any(|pattern| tag.matches(*pattern)))
}

impl Actor {
    /// Checks whether an ability could start now. `source_tags` are as for
    /// [`ActorMut::activate`](crate::ActorMut::activate).
    ///
    /// # Errors
    /// The first reason that the ability cannot start.
    pub fn can_activate(
        &self,
        rules: &AbilityRules,
        ability: AbilityId,
        source_tags: &[Tag],
    ) -> Result<(), Refusal> {
        let def = rules.abilities.get(ability).ok_or(Refusal::Unknown)?;
        if let Some(needs) = def.cell {
            let source_fits = source_tags.is_empty()
                || rules.cell_tags[needs].is_some_and(|tag| any_matches(source_tags, &[tag]));
            if self.cell != Some(needs) || !source_fits {
                return Err(Refusal::WrongCell { needs, mounted: self.cell });
            }
        }

        self.level_of(ability).ok_or(Refusal::NotGranted)?;
        if self.dead && !def.while_dead {
            return Err(Refusal::Dead);
        }
        if self.run(ability).is_some() && !def.retrigger {
            return Err(Refusal::AlreadyActive);
        }
        if let Some(&tag) =
            def.blocked_by.iter().chain(&def.cancelled_by).find(|tag| self.tags.has(**tag))
        {
            return Err(Refusal::BlockedByTag(tag));
        }

        Refusal::unless(def.requires.as_ref(), &self.tags)?;

        let others = || {
            self.running()
                .filter(|other| *other != ability)
                .map(|other| (other, &rules.abilities[other]))
        };

        let holds_group = |other: &AbilityDef| {
            def.group.is_some() && other.group == def.group && !makes_way(other, def)
        };

        if let Some((other, _)) =
            others().find(|(_, other)| any_matches(&def.tags, &other.blocks) || holds_group(other))
        {
            return Err(Refusal::BlockedByAbility(other));
        }

        self.can_pay(rules, ability)?;
        if others().filter(|(_, other)| !makes_way(other, def)).count()
            >= usize::from(self.capacities(rules).running)
        {
            return Err(Refusal::Capacity);
        }
        Ok(())
    }

    /// Checks an ability's cooldown and cost.
    pub(super) fn can_pay(&self, rules: &AbilityRules, ability: AbilityId) -> Result<(), Refusal> {
        let def = &rules.abilities[ability];
        if let Some(own) = &def.cooldown {
            for cooldown in &self.cooldowns {
                let Some(other) = &rules.abilities[cooldown.ability].cooldown else { continue };
                if cooldown.spent >= other.charges.unwrap_or(1)
                    && (cooldown.ability == ability || any_matches(&other.tags, &own.tags))
                {
                    return Err(Refusal::OnCooldown { left: cooldown.ready - self.clock });
                }
            }

            if !self.evaluate(rules, ability, &own.time).is_finite() {
                return Err(Refusal::NotFinite);
            }
        }

        for (&attribute, cost) in &def.cost {
            let needs = self.evaluate(rules, ability, cost);
            let has = self.spendable(rules, attribute);

            if !needs.is_finite() {
                return Err(Refusal::NotFinite);
            } else if needs > has {
                return Err(Refusal::Cost { attribute, needs, has: math::at_least(has, f32::MIN) });
            }
        }

        Ok(())
    }

    /// Evaluates an ability's cost or cooldown, which reads nothing outside the actor.
    pub(super) fn evaluate(
        &self,
        rules: &AbilityRules,
        ability: AbilityId,
        magnitude: &Magnitude,
    ) -> f32 {
        self.evaluate_among(rules, ability, magnitude, 0.0, &|_| f32::NAN)
    }

    /// Evaluates one of an ability's magnitudes. `random` is what the formula's `random` reads, and `outside` gives
    /// the inputs that are not this actor's.
    pub(super) fn evaluate_among(
        &self,
        rules: &AbilityRules,
        ability: AbilityId,
        magnitude: &Magnitude,
        random: f32,
        outside: &dyn Fn(MagnitudeInput) -> f32,
    ) -> f32 {
        let run = self.run(ability);
        let read = |input| match input {
            MagnitudeInput::Random => random,
            MagnitudeInput::Elapsed => run.map_or(0.0, |run| (self.clock - run.started).seconds()),
            MagnitudeInput::Event => run.map_or(0.0, |run| run.event),
            MagnitudeInput::Targets => {
                self.targets_of(ability).filter(|target| target.pawn.is_some()).count() as f32
            }
            MagnitudeInput::Held => f32::from(self.holds(&rules.abilities[ability])),
            _ if input.is_outside() => outside(input),
            _ => self.read(input),
        };

        let level = run.map(|run| run.level).or_else(|| self.level_of(ability)).unwrap_or(1.0);
        magnitude.evaluate(&MagnitudeInputs { rules, level, read: &read })
    }

    /// Whether an ability's input is held.
    pub(crate) fn holds(&self, def: &AbilityDef) -> bool {
        def.input.is_some_and(|input| self.held.contains(&input))
    }
}

/// Whether starting `new` cancels `running`.
pub(super) fn makes_way(running: &AbilityDef, new: &AbilityDef) -> bool {
    any_matches(&running.tags, &new.cancels)
        || running.replaceable && running.group.is_some() && running.group == new.group
}
