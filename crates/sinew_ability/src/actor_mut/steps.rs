//! Running an ability's steps. Only steps that are under way have a frame.

use std::ops::Range;

use sinew_core::data::StateBytes;
use sinew_core::{Key, PawnId, Tag, Time, Vec3};

use super::ActorMut;
use crate::actor::Frame;
use crate::event::{IntentAction, QueuedWork};
use crate::step::{Condition, CustomStepId, Recipient, Seconds, Step, Wait};
use crate::{
    AbilityDef, AbilityEvent, AbilityId, Cue, EffectId, EffectSpec, EndReason, Flow, GameplayEvent,
    Magnitude, NetPolicy, Removal, Shape, StepContext, StepFailure, StepNameId, Target,
    TargetQuery,
};

/// The result of running a step as far as it can go on this tick.
#[derive(Clone, Copy, PartialEq)]
enum Poll {
    Pending,
    /// The step finished at this time, which may be before the clock. The next wait counts from there.
    Done(Time),
    Stop(EndReason),
    /// This step could not do its work, which ends the ability.
    Failed(EndReason, StepNameId, StepFailure),
}

/// The address of a step: its ability, and its index in that ability's flat list of nodes.
type At = (AbilityId, u16);

/// The [`Frame::mark`] of a wait that a press, an event, a landing or a target has ended.
pub(super) const OVER: u32 = 1;

impl<'a> ActorMut<'a> {
    /// Runs every running ability as far as it can go.
    pub(super) fn poll_all(&mut self) {
        let mut index = 0;
        while let Some(ability) = self.actor.runs.get(index).map(|run| run.ability) {
            self.poll_run(ability);

            // An ability that has ended has left the list, and the next is now at this index.
            if self.actor.runs.get(index).is_some_and(|run| run.ability == ability) {
                index += 1;
            }
        }
    }

    pub(super) fn poll_run(&mut self, ability: AbilityId) {
        let poll = match self.reason_to_end(ability) {
            Some(reason) => Poll::Stop(reason),
            None => self.poll((ability, 0), self.actor.clock),
        };

        match poll {
            Poll::Pending => self.settle(),
            Poll::Done(_) => self.end(ability, EndReason::Finished),
            Poll::Stop(reason) => self.end(ability, reason),
            Poll::Failed(reason, step, cause) => {
                self.end_by_step(ability, reason, Some((step, cause)))
            }
        }
    }

    /// A step, and the index of the node that follows its last child.
    fn step(&self, (ability, node): At) -> (&'a Step, u16) {
        let node = &self.rules.bodies[ability].nodes[usize::from(node)];
        (&node.step, node.end)
    }

    pub(super) fn wait_of(&self, frame: &Frame) -> Option<&'a Wait> {
        if let Step::Wait(wait) = self.step((frame.ability, frame.node)).0 {
            Some(wait)
        } else {
            None
        }
    }

    /// Ends the waits that `chosen` picks. Returns whether there were any.
    pub(super) fn signal(&mut self, chosen: impl Fn(&AbilityDef, &Wait) -> bool) -> bool {
        let mut any = false;
        for index in 0..self.actor.frames.len() {
            let frame = &self.actor.frames[index];
            if self.wait_of(frame).is_some_and(|wait| {
                frame.mark != OVER && chosen(&self.rules.abilities[frame.ability], wait)
            }) {
                self.actor.frames[index].mark = OVER;
                any = true;
                self.wake();
            }
        }

        any
    }

    fn frame(&mut self, at: At) -> Option<&mut Frame> {
        self.actor.frames.iter_mut().find(|frame| (frame.ability, frame.node) == at)
    }

    /// Returns the mark and the time of a step's frame, and whether the frame is new. `start` gives those of a new one.
    fn enter(&mut self, at: At, start: impl FnOnce(&mut Self) -> (u32, Time)) -> (u32, Time, bool) {
        if let Some(frame) = self.frame(at) {
            return (frame.mark, frame.time, false);
        }

        let (mark, time) = start(self);
        let key = self.next_key(at.0);
        self.actor.frames.push(Frame {
            ability: at.0,
            node: at.1,
            mark,
            time,
            key,
            state: StateBytes::default(),
        });
        (mark, time, true)
    }

    fn save(&mut self, at: At, mark: u32, time: Time) {
        if let Some(frame) = self.frame(at) {
            frame.mark = mark;
            frame.time = time;
        }
    }

    /// Drops the frames of these steps, innermost first, and lets each step clean up.
    pub(super) fn abort(&mut self, ability: AbilityId, nodes: Range<u16>) {
        while let Some(index) = self
            .actor
            .frames
            .iter()
            .rposition(|frame| frame.ability == ability && nodes.contains(&frame.node))
        {
            let frame = self.actor.frames.remove(index);
            match self.step((ability, frame.node)).0 {
                Step::Window { .. } => self.unsettled = true,
                Step::Custom(id) => {
                    if let Some(custom) = &self.rules.steps[*id] {
                        custom.clean_up(
                            &frame.state,
                            &mut StepContext::new(self, ability, frame.key),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    /// Runs a step as far as it can go. `from` is when the step before it finished.
    fn poll(&mut self, at: At, from: Time) -> Poll {
        let (ability, node) = at;
        let (step, end) = self.step(at);
        if self.fuel == 0 {
            self.stop_chain();
            return Poll::Stop(EndReason::Failed);
        }
        self.fuel -= 1;

        let poll = match step {
            Step::Sequence(_) => self.sequence(at, end, from),
            Step::Parallel(_) => self.together(at, end, from, false),
            Step::Race(_) => self.together(at, end, from, true),
            Step::If { test, .. } => {
                let (passed, ..) =
                    self.enter(at, |actor_mut| (actor_mut.test(ability, test).into(), from));
                let then = node + 1;
                let branch = if passed == 1 { then } else { self.step((ability, then)).1 };
                self.poll((ability, branch), from)
            }
            Step::Repeat { times, test, .. } => self.repeat(at, *times, test.as_ref(), from),
            Step::Window { .. } => {
                let (_, _, is_new) = self.enter(at, |_| (0, from));
                self.unsettled |= is_new;
                self.settle();
                self.poll((ability, node + 1), from)
            }
            Step::Wait(wait) => self.wait(at, wait, from),
            Step::Custom(id) => self.custom(at, *id),
            Step::End => Poll::Stop(EndReason::Finished),
            Step::Cancel => Poll::Stop(EndReason::Cancelled),
            Step::Commit if !self.commit(ability) => {
                Poll::Failed(EndReason::Failed, StepNameId::commit(), StepFailure::Refused)
            }
            Step::Find(query) => match self.context.host.cannot_find(query.shape) {
                Some(cause) => Poll::Failed(EndReason::Failed, StepNameId::find(), cause),
                None => {
                    self.find(ability, query);
                    Poll::Done(from)
                }
            },
            instant => {
                self.perform(at, instant);
                Poll::Done(from)
            }
        };

        if let Poll::Done(_) = poll {
            self.abort(ability, node..end);
            self.settle();

            // A step may have killed or stunned its own pawn.
            if let Some(reason) = self.reason_to_end(ability) {
                return Poll::Stop(reason);
            }
        }

        poll
    }

    fn sequence(&mut self, at: At, end: u16, mut from: Time) -> Poll {
        let first = at.1 + 1;
        let mut child = self.frame(at).map_or(first, |frame| (frame.mark as u16).max(first));
        while child < end {
            match self.poll((at.0, child), from) {
                Poll::Done(time) => {
                    child = self.step((at.0, child)).1;
                    from = time;
                }
                Poll::Pending => {
                    self.enter(at, |_| (0, from));
                    self.save(at, child.into(), from);
                    return Poll::Pending;
                }
                stop => return stop,
            }
        }

        Poll::Done(from)
    }

    /// Runs the children of a `parallel` or a `race`. A child that has no frame after the first poll has finished.
    fn together(&mut self, at: At, end: u16, from: Time, race: bool) -> Poll {
        let (_, mut latest, new) = self.enter(at, |_| (0, from));
        let mut child = at.1 + 1;
        let mut pending = false;

        while child < end {
            if new || self.frame((at.0, child)).is_some() {
                match self.poll((at.0, child), from) {
                    Poll::Done(time) if race => return Poll::Done(time),
                    Poll::Done(time) => latest = latest.max(time),
                    Poll::Pending => pending = true,
                    stop => return stop,
                }
            }

            child = self.step((at.0, child)).1;
        }

        self.save(at, 0, latest);
        if pending { Poll::Pending } else { Poll::Done(latest) }
    }

    fn repeat(&mut self, at: At, times: Option<u32>, test: Option<&Condition>, from: Time) -> Poll {
        let body = (at.0, at.1 + 1);
        let now = self.actor.clock;
        let (mut done, mut began, _) = self.enter(at, |_| (0, from));

        loop {
            let fresh = self.frame(body).is_none();
            if fresh {
                if began > now {
                    return Poll::Pending;
                } else if times.is_some_and(|times| done >= times)
                    || test.is_some_and(|test| !self.test(at.0, test))
                {
                    return Poll::Done(began);
                }
            }

            let finished = match self.poll(body, began) {
                Poll::Done(finished) => finished,
                other => return other,
            };

            // An endless pass that neither waited nor took time runs once a tick, rather than for ever.
            let idle = fresh && finished <= began && times.is_none();
            done = done.saturating_add(1);
            began = if idle { now + self.context.dt.max(Time::from_millis(1)) } else { finished };
            self.save(at, done, began);
        }
    }

    fn wait(&mut self, at: At, wait: &Wait, from: Time) -> Poll {
        let ability = at.0;
        let now = self.actor.clock;
        let (mark, until, new) = self.enter(at, |actor_mut| match wait {
            Wait::Time(Seconds::Fixed(time)) => (0, from + *time),
            Wait::Time(Seconds::Scaled(seconds)) => {
                (0, from + Time::from_seconds(actor_mut.evaluate_for(ability, seconds).into()))
            }
            _ => (0, Time::NEVER),
        });

        let over = match wait {
            Wait::Time(_) if until <= now => return Poll::Done(until),
            Wait::Release => !self.actor.holds(&self.rules.abilities[ability]),
            Wait::Tags(query) => query.matches(self.actor.tags.iter()),
            Wait::Attribute { name, above, below } => {
                self.actor.value(*name).is_some_and(|value| {
                    above.is_some_and(|above| value >= above)
                        || below.is_some_and(|below| value <= below)
                })
            }
            _ => mark == OVER,
        };

        if over { Poll::Done(if new { from } else { now }) } else { Poll::Pending }
    }

    /// Updates a step that is written in Rust, at most once for each move of the pawn's clock.
    fn custom(&mut self, at: At, id: CustomStepId) -> Poll {
        let rules = self.rules;
        let now = self.actor.clock;
        let (_, last, new) = self.enter(at, |_| (0, now));
        let (Some(custom), Some(frame)) = (&rules.steps[id], self.frame(at)) else {
            return Poll::Stop(EndReason::Failed);
        };

        if !new && last >= now {
            return Poll::Pending;
        }

        let mut state = std::mem::take(&mut frame.state);
        let key = frame.key;
        let mut context = StepContext::new(self, at.0, key);
        let flow = custom.update(&mut state, &mut context);
        let cause = context.failure;

        if let Some(frame) = self.frame(at) {
            frame.state = state;
            frame.time = now;
        }

        match flow {
            Flow::Continue => Poll::Pending,
            Flow::Done => Poll::Done(now),
            Flow::Cancel => Poll::Failed(EndReason::Cancelled, rules.step_names[id], cause),
        }
    }

    /// Runs a step that takes no time.
    fn perform(&mut self, (ability, node): At, step: &Step) {
        match step {
            Step::Apply(apply) => self.for_each(ability, apply.to, |actor_mut, target| {
                let mut spec = actor_mut.spec_for(ability, apply.effect);
                spec.owner = apply.while_active.then_some(ability);
                for (&tag, magnitude) in &apply.set {
                    spec = spec.with(tag, actor_mut.evaluate_for(ability, magnitude));
                }
                actor_mut.apply_for(ability, spec, target);
            }),
            Step::Remove(remove) => self.for_each(ability, remove.from, |actor_mut, target| {
                match actor_mut.next_key(ability) {
                    _ if target == actor_mut.actor.id => actor_mut.remove_by_step(ability, node),
                    key => actor_mut.intend(target, key, IntentAction::Remove(ability, node)),
                }
            }),
            Step::Send(send) => self.for_each(ability, send.to, |actor_mut, target| {
                let magnitude = send
                    .magnitude
                    .as_ref()
                    .map_or(0.0, |magnitude| actor_mut.evaluate_for(ability, magnitude));

                actor_mut.send_for(
                    ability,
                    GameplayEvent::new(send.event, Some(actor_mut.actor.id), magnitude),
                    target,
                );
            }),
            Step::Cue(cue) => {
                let magnitude = cue
                    .magnitude
                    .as_ref()
                    .map_or(0.0, |magnitude| self.evaluate_for(ability, magnitude));

                let count = if cue.at_hits { self.actor.targets_of(ability).count() } else { 1 };
                for index in 0..count {
                    let hit = self.actor.targets_of(ability).nth(index).filter(|_| cue.at_hits);
                    self.cue_for(
                        ability,
                        cue.tag,
                        magnitude,
                        hit.map_or_else(|| self.context.host.position(), |hit| hit.point),
                    );
                }
            }

            Step::Activate(other) => self.queue(QueuedWork::Start(*other)),
            Step::ResetCooldown(other) => {
                self.actor.cooldowns.retain(|cooldown| cooldown.ability != *other);
                self.unsettled = true;
            }
            _ => {}
        }
    }

    fn find(&mut self, ability: AbilityId, query: &TargetQuery) {
        let id = self.actor.id;
        let targets = &mut self.actor.targets;
        targets.retain(|target| target.0 != ability);

        let mut room = query.limit.unwrap_or(u16::MAX).min(self.rules.capacities().targets.into());
        if query.shape == Shape::Own {
            targets.push((ability, Target { pawn: Some(id), point: self.context.host.position() }));
        } else if room > 0 {
            self.context.host.find(query, &mut |target| {
                targets.push((ability, target));
                room -= 1;
                room > 0
            });
        }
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
    fn for_each(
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

    pub(super) fn remove_by_step(&mut self, ability: AbilityId, node: u16) {
        if let Step::Remove(remove) = self.step((ability, node)).0
            && let Some(which) =
                remove.effect.map(Removal::Effect).or(remove.tags.as_ref().map(Removal::Query))
        {
            self.remove_now(which, remove.stacks);
        }
    }

    fn test(&mut self, ability: AbilityId, condition: &Condition) -> bool {
        match condition {
            Condition::Tags(query) => query.matches(self.actor.tags.iter()),
            Condition::Value(value) => self.evaluate_for(ability, value).abs() > 0.0,
        }
    }

    /// Derives a new key from a running ability, for an id or a random draw.
    fn next_key(&mut self, ability: AbilityId) -> Key {
        let Some(run) = self.actor.run_mut(ability) else { return self.context.key };
        run.derived = run.derived.wrapping_add(1);
        run.key.child(run.derived.into())
    }

    pub(crate) fn evaluate_for(&mut self, ability: AbilityId, magnitude: &Magnitude) -> f32 {
        let random = self.next_key(ability).rng().unit();
        self.actor.evaluate(self.rules, ability, magnitude, random)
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
