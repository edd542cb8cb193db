//! Running an ability's steps. Only steps that are under way have a frame.

use std::ops::Range;

use sinew_core::data::StateBytes;
use sinew_core::{Key, Time};

use super::ActorMut;
use crate::actor::Frame;
use crate::step::{Condition, CustomStepId, Step, Wait};
use crate::{
    AbilityDef, AbilityId, EndReason, Flow, Magnitude, Seconds, StepContext, StepFailure,
    StepNameId,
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
pub(super) type At = (AbilityId, u16);

/// The [`Frame::mark`] of a wait that a press, an event, a landing or a target has ended.
pub(super) const OVER: u32 = 1;
/// The [`Frame::mark`] of a step written in Rust whose latest update had no time in it.
const UPDATED_WHILE_STOPPED: u32 = 2;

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
    pub(super) fn step(&self, (ability, node): At) -> (&'a Step, u16) {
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
                Step::ForEach(_) => self.leave_loop(ability, frame.key),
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
            Step::Repeat { times, test, .. } => {
                self.repeat(at, times.as_ref(), test.as_ref(), from)
            }
            Step::ForEach(_) => self.for_each_target(at, from),
            Step::Need(condition) if !self.test(ability, condition) => {
                Poll::Failed(EndReason::Failed, StepNameId::need(), StepFailure::Unmet)
            }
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
            Step::Find(find) => match self.find(ability, find) {
                Ok(()) => Poll::Done(from),
                Err(cause) => Poll::Failed(EndReason::Failed, StepNameId::find(), cause),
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

    /// Runs the body of a `for_each` for each target in turn. The frame's mark is the index of the present one.
    fn for_each_target(&mut self, at: At, mut from: Time) -> Poll {
        let ability = at.0;
        let body = (ability, at.1 + 1);
        let (mut index, _, is_new) = self.enter(at, |_| (0, from));
        let key = self.frame(at).map(|frame| frame.key).unwrap_or_default();

        if is_new {
            let own = self.actor.targets.iter().filter(|target| target.0 == ability);
            self.actor.loop_targets.extend(own.map(|target| (key, target.1)));
        }

        loop {
            if self.frame(body).is_none() {
                let mut listed = self.actor.loop_targets.iter().filter(|target| target.0 == key);
                let Some(&(_, target)) = listed.nth(index as usize) else {
                    return Poll::Done(from);
                };
                self.set_targets(ability, [target]);
            }

            match self.poll(body, from) {
                Poll::Done(time) => from = time,
                other => return other,
            }
            index += 1;
            self.save(at, index, from);
        }
    }

    /// Gives an ability back the targets that it had as the `for_each` with this key began.
    fn leave_loop(&mut self, ability: AbilityId, key: Key) {
        let actor = &mut *self.actor;
        let listed = actor.loop_targets.extract_if(.., |target| target.0 == key);

        actor.targets.retain(|target| target.0 != ability);
        actor.targets.extend(listed.map(|(_, target)| (ability, target)));
    }

    /// Whether a loop that has made `done` passes may make another.
    fn has_pass_left(&mut self, ability: AbilityId, times: Option<&Magnitude>, done: u32) -> bool {
        times.is_none_or(|times| done < self.watch(ability, times) as u32)
    }

    fn repeat(
        &mut self,
        at: At,
        times: Option<&Magnitude>,
        test: Option<&Condition>,
        from: Time,
    ) -> Poll {
        let body = (at.0, at.1 + 1);
        let now = self.actor.clock;
        let (mut done, mut began, _) = self.enter(at, |_| (0, from));

        loop {
            let fresh = self.frame(body).is_none();
            if fresh {
                if began > now {
                    return Poll::Pending;
                } else if !self.has_pass_left(at.0, times, done)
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
                    above.as_ref().is_some_and(|above| value >= self.watch(ability, above))
                        || below.as_ref().is_some_and(|below| value <= self.watch(ability, below))
                })
            }
            Wait::Until(condition) => self.watch(ability, condition).abs() > 0.0,
            _ => mark == OVER,
        };

        if over { Poll::Done(if new { from } else { now }) } else { Poll::Pending }
    }

    /// Updates a step that is written in Rust, at most once for each move of the pawn's clock.
    fn custom(&mut self, at: At, id: CustomStepId) -> Poll {
        let rules = self.rules;
        let now = self.actor.clock;
        let is_stopped = self.context.dt == Time::ZERO;
        let (mark, last, new) = self.enter(at, |_| (0, now));
        let (Some(custom), Some(frame)) = (&rules.steps[id], self.frame(at)) else {
            return Poll::Stop(EndReason::Failed);
        };

        // After a hit-stop the clock reads as it did in it, and the step has not yet had that tick's time.
        let resumes = mark == UPDATED_WHILE_STOPPED && !is_stopped;
        if !new && last >= now && !resumes {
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
            frame.mark = if is_stopped { UPDATED_WHILE_STOPPED } else { 0 };
        }

        match flow {
            Flow::Continue => Poll::Pending,
            Flow::Done => Poll::Done(now),
            Flow::Cancel => Poll::Failed(EndReason::Cancelled, rules.step_names[id], cause),
        }
    }

    /// Derives a new key from a running ability, for an id or a random draw.
    pub(super) fn next_key(&mut self, ability: AbilityId) -> Key {
        let Some(run) = self.actor.run_mut(ability) else { return self.context.key };
        run.derived = run.derived.wrapping_add(1);
        run.key.child(run.derived.into())
    }
}
