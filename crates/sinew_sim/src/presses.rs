//! From a command's actions to presses and releases, through motions and the buffer.

use serde::{Deserialize, Serialize};
use sinew_ability::Acting;
use sinew_core::{Key, List, MotionId, Tag, Time};
use sinew_input::{ActionId, Command, Press, PressOn};

use crate::pawn_host::{Hands, Turn};
use crate::{Pawn, StepOutput};

/// The actions of a pawn's last command, each with whether it fired. A press is a change from these, so
/// a button that is down when its config or its pawn changes is not one.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PreviousActions {
    actions: List<(ActionId, bool)>,
    /// Whether the pawn has changed hands since, so that all of the next command was down already.
    unknown: bool,
}

sinew_core::clone_in_place!(PreviousActions { actions, unknown });

impl PreviousActions {
    pub(crate) fn read_ahead(&self) {
        self.actions.read_ahead();
    }

    pub(crate) fn make_room(&mut self) {
        self.actions.make_room(Command::MAX_ACTIONS);
    }

    pub(crate) fn remember(&mut self, command: Option<&Command>) {
        self.unknown = false;
        self.actions.clear();
        self.actions.extend(
            command
                .iter()
                .flat_map(|command| command.actions())
                .map(|sample| (sample.action(), sample.is_triggered())),
        );
    }

    /// Whether an action that is down now was not before.
    pub(crate) fn lacks(&self, action: ActionId, press_on: PressOn) -> bool {
        !self.unknown
            && !self
                .actions
                .iter()
                .any(|&(other, fired)| other == action && (fired || press_on == PressOn::Started))
    }
}

impl Pawn {
    pub(crate) fn forget_presses(&mut self) {
        self.previous.unknown = true;
        self.mover.forget_presses();
    }

    pub(crate) fn use_abilities(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        command: Option<&Command>,
        out: &mut StepOutput,
    ) {
        let input = &*turn.content.input;
        let rules = &*turn.content.abilities;
        let now = self.age;
        let facing = self.facing;
        let dt = turn.content.tick_rate().tick_length();
        let samples = command.map_or(&[][..], Command::actions);

        self.act(turn, key, out, |acting, Hands { configs, previous, motions, buffer }| {
            let bindings = configs.abilities(input);
            let down = bindings.filter(|b| {
                samples.iter().any(|s| {
                    s.action() == b.action && (s.is_triggered() || b.press_on == PressOn::Started)
                })
            });

            let made = |acting: &Acting<'_>, tag: Tag, negative_edge: bool| {
                let uses = |motion: MotionId| {
                    let mut own =
                        acting.actor().abilities().map(|ability| &rules.abilities()[ability]);
                    (!negative_edge || input.motions()[motion].negative_edge)
                        && own.any(|def| (def.input, def.motion) == (Some(tag), Some(motion)))
                };

                let has_specials = acting
                    .actor()
                    .abilities()
                    .any(|ability| rules.abilities()[ability].motion.is_some());
                motions.ranked(input, now, facing, |motion| has_specials && uses(motion))
            };

            while let Some(&tag) = acting
                .actor()
                .held()
                .iter()
                .find(|tag| !down.clone().any(|binding| binding.tag == **tag))
            {
                acting.hold(tag, false);
                let mut release = Press::new(tag, now, Time::ZERO);
                release.motions = made(acting, tag, true);
                release.negative_edge = true;
                if !release.motions.is_empty() {
                    buffer.push(release, Time::ZERO);
                }
            }

            for binding in down {
                if previous.lacks(binding.action, binding.press_on)
                    && !acting.actor().held().contains(&binding.tag)
                {
                    acting.hold(binding.tag, true);
                    let mut press = Press::new(
                        binding.tag,
                        now,
                        binding.buffer.unwrap_or(input.settings().buffer),
                    );

                    press.motions = made(acting, binding.tag, false);
                    buffer.push(press, input.settings().plink);
                }
            }

            // Running abilities first, so that one which ends on this tick makes way for a waiting press.
            acting.tick_running();
            buffer.offer(now, dt, |press, last_chance| {
                let taken = match press.negative_edge {
                    true => acting.press_negative_edge(press.tag, &press.motions).map(Some),
                    false => acting.press(press.tag, &press.motions, last_chance),
                };

                if taken.flatten().is_some() {
                    motions.clear();
                }
                taken.is_some()
            });
            acting.repeat_held();
        });
    }
}
