//! Starting, committing and ending abilities, and the input that reaches them.

use sinew_core::{Id, MotionId, PawnId, Tag, Time, math};

use super::Acting;
use crate::actor::Run;
use crate::step::Wait;
use crate::{
    AbilityDef, AbilityEvent, AbilityId, AbilityRules, Activation, Actor, Cooldown, EndReason,
    GameplayEvent, Input, Inputs, Magnitude, NetPolicy, Refusal, Shape, Target,
};

fn any_matches(tags: &[Tag], patterns: &[Tag]) -> bool {
    tags.iter().any(|tag| patterns.iter().any(|pattern| tag.matches(*pattern)))
}

impl Actor {
    /// Whether an ability could start now, and if not, why. `source_tags` are those of whatever asks.
    ///
    /// # Errors
    /// The first reason against it.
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
        } else if self.run(ability).is_some() && !def.retrigger {
            return Err(Refusal::AlreadyActive);
        } else if let Some(&tag) =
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
            >= usize::from(rules.capacities().running)
        {
            return Err(Refusal::Capacity);
        }
        Ok(())
    }

    fn can_pay(&self, rules: &AbilityRules, ability: AbilityId) -> Result<(), Refusal> {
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
            if !self.evaluate(rules, ability, &own.time, 0.0).is_finite() {
                return Err(Refusal::NotFinite);
            }
        }
        for (&attribute, cost) in &def.cost {
            let needs = self.evaluate(rules, ability, cost, 0.0);
            // The cost comes off the base, so what a buff adds to the current value cannot pay it.
            let value = self.slot(attribute).map_or(0.0, |slot| {
                math::at_most(self.attributes[slot].base, self.attributes[slot].current)
            });
            let has = value - self.limit(rules.attributes[attribute].min).unwrap_or(0.0);
            if !needs.is_finite() {
                return Err(Refusal::NotFinite);
            } else if needs > has {
                return Err(Refusal::Cost { attribute, needs, has: math::at_least(has, f32::MIN) });
            }
        }
        Ok(())
    }

    pub(super) fn evaluate(
        &self,
        rules: &AbilityRules,
        ability: AbilityId,
        magnitude: &Magnitude,
        random: f32,
    ) -> f32 {
        let run = self.run(ability);
        let read = |input| match input {
            Input::Random => random,
            Input::Elapsed => run.map_or(0.0, |run| (self.clock - run.started).seconds()),
            Input::Event => run.map_or(0.0, |run| run.event),
            Input::Targets => {
                self.targets_of(ability).filter(|target| target.pawn.is_some()).count() as f32
            }
            Input::Held => f32::from(self.holds(&rules.abilities[ability])),
            _ => self.read(input),
        };
        let level = run.map(|run| run.level).or_else(|| self.level_of(ability)).unwrap_or(1.0);
        magnitude.evaluate(&Inputs { rules, level, read: &read })
    }

    pub(super) fn holds(&self, def: &AbilityDef) -> bool {
        def.input.is_some_and(|input| self.held.contains(&input))
    }
}

/// Whether starting `new` cancels `running`.
fn makes_way(running: &AbilityDef, new: &AbilityDef) -> bool {
    any_matches(&running.tags, &new.cancels)
        || running.replaceable && running.group.is_some() && running.group == new.group
}

impl Acting<'_> {
    /// Runs one tick: [`Acting::tick_running`], then [`Acting::repeat_held`]. Presses go between the two.
    pub fn tick(&mut self) {
        self.tick_running();
        self.repeat_held();
    }

    /// Runs one tick of each running ability.
    pub fn tick_running(&mut self) {
        if !self.actor.runs.is_empty() {
            self.poll_all();
            self.react();
        }
    }

    /// Starts the abilities that repeat while their input is held.
    pub fn repeat_held(&mut self) {
        let mut index = 0;
        while let Some(ability) = self
            .actor
            .grants
            .get(index)
            .map(|grant| grant.ability)
            .filter(|_| !self.actor.held.is_empty())
        {
            let def = &self.rules.abilities[ability];
            let repeats = def.activation == Activation::Held
                && self.actor.holds(def)
                && self.stage.dt > Time::ZERO;
            let started_now = self
                .stage
                .out
                .events
                .iter()
                .rev()
                .take_while(|event| event.0 == self.actor.id)
                .any(|event| event.1 == AbilityEvent::Activated { ability });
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

    /// Starts an ability. `source_tags` are those of whatever asks, for the second cell gate.
    ///
    /// # Errors
    /// Why it did not start. That is announced as an event too.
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

    /// Says whether an input tag is held. Waits for a release end on the next [`Acting::tick`].
    pub fn hold(&mut self, input: Tag, held: bool) {
        self.actor.held.retain(|other| *other != input);
        self.actor.held.extend(held.then_some(input));
    }

    /// Offers a press of an input tag, with the motions that came before it, best first.
    ///
    /// An ability with one of those motions takes it; else one that waits for a press; else all that
    /// need no motion start. Returns whether anything took it, and with which motion. If nothing did
    /// and `report` is set, the reason is announced.
    pub fn press(
        &mut self,
        input: Tag,
        motions: &[MotionId],
        report: bool,
    ) -> Option<Option<MotionId>> {
        let mut refusal = None;
        let special = motions
            .iter()
            .copied()
            .map(Some)
            .find(|&motion| self.start_on(input, motion, &mut refusal));
        let taken = special.or_else(|| {
            (self.signal(|def, wait| def.input == Some(input) && matches!(wait, Wait::Press))
                || self.start_on(input, None, &mut refusal))
            .then_some(None)
        });
        if taken.is_none() && report {
            // An ability that the pawn lacks still explains the silence.
            let carriers = self.rules.abilities.iter().filter(|(_, def)| def.input == Some(input));
            let reasons = carriers.map(|(ability, def)| {
                (
                    ability,
                    self.actor
                        .can_activate(self.rules, ability, &[])
                        .err()
                        .or(def.motion.map(|_| Refusal::NoMotion)),
                )
            });
            if let Some((ability, reason)) = refusal.or_else(|| {
                reasons
                    .filter_map(|(ability, reason)| Some((ability, reason?)))
                    .min_by_key(|found| self.actor.level_of(found.0).is_none())
            }) {
                self.emit(AbilityEvent::Refused { ability, reason });
            }
        }
        self.react();
        taken
    }

    /// Offers a release of an input tag to abilities with one of these negative-edge motions.
    pub fn press_negative_edge(&mut self, input: Tag, motions: &[MotionId]) -> Option<MotionId> {
        let taken =
            motions.iter().copied().find(|&motion| self.start_on(input, Some(motion), &mut None));
        self.react();
        taken
    }

    /// Tells waiting abilities that the pawn has landed.
    pub fn land_on_ground(&mut self) {
        self.signal(|_, wait| matches!(wait, Wait::Landing));
        self.react();
    }

    /// Confirms the target that abilities wait for: a pawn, which must be in range and in sight, or else the aim.
    pub fn confirm_target(&mut self, pawn: Option<PawnId>) {
        let mut index = 0;
        while let Some(frame) = self.actor.frames.get(index) {
            let ability = frame.ability;
            if let Some(&Wait::Target(range)) = self.wait_of(frame) {
                let mut target: Option<Target> = None;
                let shape = if pawn.is_some() { Shape::Sphere(range) } else { Shape::Ray(range) };
                self.stage.host.find(&shape.into(), &mut |found| {
                    target = Some(found).filter(|found| pawn.is_none() || found.pawn == pawn);
                    target.is_none()
                });
                if pawn.is_none() || target.is_some() {
                    self.actor.targets.retain(|old| old.0 != ability);
                    self.actor.targets.extend(target.map(|target| (ability, target)));
                    self.actor.frames[index].mark = 1;
                    self.wake();
                }
            }
            index += 1;
        }
        self.react();
    }

    /// Cancels the abilities that wait for a target.
    pub fn cancel_target(&mut self) {
        while let Some(frame) = self
            .actor
            .frames
            .iter()
            .find(|frame| matches!(self.wait_of(frame), Some(Wait::Target(_))))
        {
            self.end(frame.ability, EndReason::Cancelled);
        }
        self.react();
    }

    /// Starts the granted abilities with this input and exactly this motion. True if any started.
    fn start_on(
        &mut self,
        input: Tag,
        motion: Option<MotionId>,
        refusal: &mut Option<(AbilityId, Refusal)>,
    ) -> bool {
        let rules = self.rules;
        let answers = |def: &AbilityDef| {
            def.input == Some(input)
                && def.motion == motion
                && matches!(def.activation, Activation::Press | Activation::Held)
        };
        // Chosen before any starts, so that one press does not run through a chain of combo windows.
        let mut ready = std::mem::take(&mut self.stage.out.scratch);
        for ability in self.actor.abilities().filter(|&ability| answers(&rules.abilities[ability]))
        {
            match self.actor.can_activate(rules, ability, &[]) {
                Ok(()) => ready.push(ability),
                Err(reason) => drop(refusal.get_or_insert((ability, reason))),
            }
        }
        let mut any = false;
        for ability in ready.drain(..) {
            any |= self.start_or_report(ability, &[], None).is_ok();
        }
        self.stage.out.scratch = ready;
        any
    }

    pub(super) fn deliver(&mut self, event: GameplayEvent) {
        let GameplayEvent { tag, source, magnitude } = event;
        self.emit(AbilityEvent::Received { tag, source, magnitude });
        for index in 0..self.actor.frames.len() {
            let frame = &self.actor.frames[index];
            if matches!(self.wait_of(frame), Some(Wait::Event(wanted)) if tag.matches(*wanted) && frame.mark == 0)
                && let Some(run) = self.actor.run_mut(self.actor.frames[index].ability)
            {
                (run.instigator, run.event) = (source, magnitude);
                self.actor.frames[index].mark = 1;
            }
        }
        // At once, so that a loop is waiting again before the next event of this tick.
        self.poll_all();
        let mut listeners = std::mem::take(&mut self.stage.out.scratch);
        let listens = |ability: &AbilityId| matches!(self.rules.abilities[*ability].activation, Activation::Event(wanted) if tag.matches(wanted));
        listeners.extend(self.actor.abilities().filter(listens));
        for ability in listeners.drain(..) {
            let _ = self.start_or_report(ability, &[], Some(event));
        }
        self.stage.out.scratch = listeners;
    }

    pub(super) fn start_or_report(
        &mut self,
        ability: AbilityId,
        source_tags: &[Tag],
        event: Option<GameplayEvent>,
    ) -> Result<(), Refusal> {
        self.start(ability, source_tags, event)
            .inspect_err(|&reason| self.emit(AbilityEvent::Refused { ability, reason }))
    }

    fn start(
        &mut self,
        ability: AbilityId,
        source_tags: &[Tag],
        event: Option<GameplayEvent>,
    ) -> Result<(), Refusal> {
        let rules = self.rules;
        let (def, body) = (&rules.abilities[ability], &rules.bodies[ability]);
        self.actor.can_activate(rules, ability, source_tags)?;
        if def.net == NetPolicy::ServerOnly && self.stage.host.is_predicting() {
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
        let again = self
            .stage
            .out
            .events
            .iter()
            .rev()
            .take_while(|e| e.0 == self.actor.id)
            .filter(|e| e.1 == AbilityEvent::Activated { ability });
        let level = self.actor.level_of(ability).unwrap_or(1.0);
        self.actor.runs.push(Run {
            ability,
            key: self.stage.key.child(ability.index() as u64 | (again.count() as u64) << 16),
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
        let (rules, now) = (self.rules, self.actor.clock);
        let def = &rules.abilities[ability];
        if let Err(reason) = self.actor.can_pay(rules, ability) {
            self.emit(AbilityEvent::Refused { ability, reason });
            return false;
        }
        if let Some(cooldown) = &def.cooldown {
            let each =
                Time::from_seconds(self.actor.evaluate(rules, ability, &cooldown.time, 0.0).into());
            match self.actor.cooldowns.iter_mut().find(|cooldown| cooldown.ability == ability) {
                Some(cooldown) => {
                    (cooldown.spent, cooldown.each) = (cooldown.spent.saturating_add(1), each)
                }
                None if each > Time::ZERO => {
                    // A held ability fires on the first tick after it is ready. Counting from when it was ready keeps its rate exact.
                    let late = self
                        .recharged
                        .filter(|was| was.0 == ability && def.activation == Activation::Held)
                        .map_or(now, |was| was.1);
                    self.actor.cooldowns.push(Cooldown {
                        ability,
                        spent: 1,
                        ready: late + each,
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
                let left = self.actor.attributes[slot].base
                    - self.actor.evaluate(rules, ability, cost, 0.0);
                self.change_base(slot, if left.is_nan() { 0.0 } else { left });
            }
        }
        self.settle();
        true
    }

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

    /// Ends a run and takes back all that it holds. It does nothing if the ability is not running.
    pub(super) fn end(&mut self, ability: AbilityId, reason: EndReason) {
        if self.actor.run(ability).is_none() {
            return;
        }
        self.abort(ability, 0..u16::MAX);
        self.actor.runs.retain(|run| run.ability != ability);
        self.actor.targets.retain(|target| target.0 != ability);
        self.emit(AbilityEvent::Ended { ability, reason });
        self.remove_where(|active| active.owner == Some(ability), None);
        self.unsettled |= !self.rules.abilities[ability].owns.is_empty();
        self.settle();
    }
}
