//! From a command's actions to presses and releases, through motions and the buffer.

use sinew_ability::{Actor, ActorMut};
use sinew_core::{Key, MotionId, Tag, Time};
use sinew_input::{AbilityBinding, ActionSample, Command, Facing, MotionHistory, Press, PressOn};

use crate::content::Content;
use crate::pawn::Pawn;
use crate::pawn::abilities::InputState;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::world::event::WorldEvent;

impl Pawn {
    /// Makes the buttons of the next command count as down already.
    pub(crate) fn forget_presses(&mut self) {
        self.previous.forget();
        self.mover.forget_presses();
    }

    /// Ticks the pawn's effects and running abilities, and offers them the command's presses.
    pub(super) fn update_abilities(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        command: Option<&Command>,
        out: &mut StepOutput,
    ) {
        let has_input = command
            .is_some_and(|command| !command.actions().is_empty() || !command.payloads().is_empty());
        if has_input || !self.actor.is_idle() || !self.buffer.waiting().is_empty() {
            let old_position = self.mover.position;
            let reader = PressReader {
                content: context.content,
                samples: command.map_or(&[][..], Command::actions),
                now: self.age,
                facing: self.facing,
            };

            self.change_actor(context, key, out, |actor, mut input| {
                reader.read_releases(actor, &mut input);
                reader.read_presses(actor, &mut input);
                // Running abilities go first, so that one which ends on this tick makes way for a waiting press.
                actor.tick_running();
                reader.offer_buffered_presses(actor, &mut input);
                actor.repeat_held();
            });

            // A game's own step has put the pawn somewhere else, and no one should see it slide there.
            if self.mover.position != old_position {
                self.teleport_age = self.age;
                out.emit(self.id(), WorldEvent::Teleported);
            }
        }

        self.previous.remember(command);
    }
}

/// Turns one command's actions into presses and releases of input tags.
struct PressReader<'a> {
    content: &'a Content,
    samples: &'a [ActionSample],
    /// The pawn's age, which motions and the buffer count in.
    now: Time,
    facing: Facing,
}

impl PressReader<'_> {
    fn is_down(&self, binding: &AbilityBinding) -> bool {
        self.samples.iter().any(|sample| {
            sample.action() == binding.action
                && (sample.is_triggered() || binding.press_on == PressOn::Started)
        })
    }

    /// Lets go of each held tag that no binding holds down. A release that ends a motion is buffered like a press.
    fn read_releases(&self, actor: &mut ActorMut<'_>, input: &mut InputState<'_>) {
        let bindings = input.configs.abilities(&self.content.input);
        let is_released = |tag: &Tag| {
            !bindings.clone().any(|binding| binding.tag == *tag && self.is_down(binding))
        };

        while let Some(tag) = actor.actor().held().iter().copied().find(is_released) {
            actor.hold(tag, false);

            let mut release = Press::new(tag, self.now, Time::ZERO);
            release.negative_edge = true;
            self.add_motions(&mut release, actor.actor(), input.motions);
            if !release.motions.is_empty() {
                input.buffer.push(release, Time::ZERO);
            }
        }
    }

    /// Buffers a press for each binding that has just gone down.
    fn read_presses(&self, actor: &mut ActorMut<'_>, input: &mut InputState<'_>) {
        let settings = self.content.input.settings();
        for binding in input.configs.abilities(&self.content.input) {
            let is_press = self.is_down(binding)
                && input.previous.is_new_press(binding.action, binding.press_on)
                && !actor.actor().held().contains(&binding.tag);
            if !is_press {
                continue;
            }
            actor.hold(binding.tag, true);

            let mut press =
                Press::new(binding.tag, self.now, binding.buffer.unwrap_or(settings.buffer));
            self.add_motions(&mut press, actor.actor(), input.motions);
            input.buffer.push(press, settings.plink);
        }
    }

    /// Gives a press the motions that have just been made and that one of the actor's abilities uses, best first.
    fn add_motions(&self, press: &mut Press, actor: &Actor, history: &MotionHistory) {
        let input_rules = &self.content.input;
        let abilities =
            || actor.abilities().map(|ability| &self.content.abilities.abilities()[ability]);
        let uses_any_motion = abilities().any(|def| def.motion.is_some());

        let is_used = |motion: MotionId| {
            uses_any_motion
                && (!press.negative_edge || input_rules.motions()[motion].negative_edge)
                && abilities().any(|def| def.input == Some(press.tag) && def.motion == Some(motion))
        };
        press.motions = history.ranked(input_rules, self.now, self.facing, is_used);
    }

    /// Offers each waiting press to the abilities. One that uses a motion spends the stick's history.
    fn offer_buffered_presses(&self, actor: &mut ActorMut<'_>, input: &mut InputState<'_>) {
        let tick_length = self.content.tick_rate().tick_length();
        input.buffer.offer(self.now, tick_length, |press, last_chance| {
            let taken = if press.negative_edge {
                actor.press_negative_edge(press.tag, &press.motions).map(Some)
            } else {
                actor.press(press.tag, &press.motions, last_chance)
            };

            let Some(motion_used) = taken else { return false };
            if motion_used.is_some() {
                input.motions.clear();
            }
            true
        });
    }
}
