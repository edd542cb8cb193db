//! What reaches abilities from outside: presses, events, landings and confirmed targets.

use sinew_core::{MotionId, PawnId, Tag};

use super::ActorMut;
use super::steps::OVER;
use crate::step::Wait;
use crate::{
    AbilityDef, AbilityEvent, AbilityId, Activation, EndReason, GameplayEvent, Refusal, Shape,
    Target,
};

impl ActorMut<'_> {
    /// Sets whether an input tag is held. Waits for a release end on the next [`ActorMut::tick`].
    pub fn hold(&mut self, input: Tag, held: bool) {
        self.actor.held.retain(|other| *other != input);
        self.actor.held.extend(held.then_some(input));
    }

    /// Offers a press of an input tag, with the motions that came before it, best first.
    ///
    /// The first of these takes the press: an ability with one of those motions, an ability that waits for a press, or
    /// all the abilities that need no motion.
    ///
    /// Returns `Some` if the press was taken, holding the motion that was used, if any. If it was not taken and
    /// `report` is set, the refusal is reported as an event.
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
            let ended_wait =
                self.signal(|def, wait| def.input == Some(input) && matches!(wait, Wait::Press));
            (ended_wait || self.start_on(input, None, &mut refusal)).then_some(None)
        });

        if taken.is_none()
            && report
            && let Some((ability, reason)) = refusal.or_else(|| self.explain_ignored_press(input))
        {
            self.emit(AbilityEvent::Refused { ability, reason });
        }

        self.react();
        taken
    }

    /// Finds why a press started nothing. A granted ability's reason comes before that of one which the pawn lacks.
    fn explain_ignored_press(&self, input: Tag) -> Option<(AbilityId, Refusal)> {
        let with_input = self.rules.abilities.iter().filter(|(_, def)| def.input == Some(input));
        let refusals = with_input.filter_map(|(ability, def)| {
            let refusal = self.actor.can_activate(self.rules, ability, &[]).err();
            let missing_motion = def.motion.map(|_| Refusal::NoMotion);
            Some((ability, refusal.or(missing_motion)?))
        });
        refusals.min_by_key(|&(ability, _)| self.actor.level_of(ability).is_none())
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
            if let Some(Wait::Target(range)) = self.wait_of(frame) {
                let range = sinew_core::math::at_least(self.watch(ability, range), 0.0);
                let mut target: Option<Target> = None;
                let shape = if pawn.is_some() { Shape::Sphere(range) } else { Shape::Ray(range) };
                self.context.host.find(&shape.into(), &mut |found| {
                    target = Some(found).filter(|found| pawn.is_none() || found.pawn == pawn);
                    target.is_none()
                });

                if pawn.is_none() || target.is_some() {
                    self.actor.targets.retain(|old| old.0 != ability);
                    self.actor.targets.extend(target.map(|target| (ability, target)));
                    self.actor.frames[index].mark = OVER;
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

    /// Starts the granted abilities with this input and exactly this motion. Returns whether any started.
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
        let mut ready = std::mem::take(&mut self.context.out.scratch);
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

        self.context.out.scratch = ready;
        any
    }

    /// Gives the actor a gameplay event: ends the waits for it, and starts the abilities that it activates.
    pub(super) fn deliver(&mut self, event: GameplayEvent) {
        let GameplayEvent { tag, source, magnitude } = event;
        self.emit(AbilityEvent::Received { tag, source, magnitude });
        for index in 0..self.actor.frames.len() {
            let frame = &self.actor.frames[index];
            if matches!(self.wait_of(frame), Some(Wait::Event(wanted)) if tag.matches(*wanted) && frame.mark == 0)
                && let Some(run) = self.actor.run_mut(self.actor.frames[index].ability)
            {
                run.instigator = source;
                run.event = magnitude;
                self.actor.frames[index].mark = OVER;
            }
        }

        // Poll at once, so that a loop is waiting again before the next event of this tick.
        self.poll_all();

        let mut listeners = std::mem::take(&mut self.context.out.scratch);
        let listens = |ability: &AbilityId| {
            let activation = &self.rules.abilities[*ability].activation;
            matches!(activation, Activation::Event(wanted) if tag.matches(*wanted))
        };
        listeners.extend(self.actor.abilities().filter(listens));
        for ability in listeners.drain(..) {
            let _ = self.start_or_report(ability, &[], Some(event));
        }
        self.context.out.scratch = listeners;
    }
}
