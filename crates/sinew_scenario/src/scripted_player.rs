//! A local player who is driven by a script.

use sinew_core::Names;
use sinew_input::{BindingRef, Command, DeviceEvent, DeviceId, OnConflict, Phase};
use sinew_sim::Simulation;
use sinew_sim::{Content, LocalPlayer, Pawn, World};

use crate::LogEntry;
use crate::Scenario;
use crate::script::{Line, PlayerAction, ScriptAction};

/// A local player, and a rebinding that waits for their next input.
#[derive(Clone)]
pub(crate) struct ScriptedPlayer {
    pub player: LocalPlayer,
    listening: Option<(BindingRef, OnConflict)>,
    /// The presses and releases of the player's answers that are still to come, each with its tick.
    answers: Vec<(u32, DeviceEvent)>,
}

impl ScriptedPlayer {
    pub(crate) fn new(player: LocalPlayer) -> Self {
        Self { player, listening: None, answers: Vec::new() }
    }

    /// Takes the latest events of the simulation that the player sees, and makes the answers that are due on its next tick.
    pub(crate) fn answer(&mut self, scenario: &Scenario, seen: &Simulation) {
        let tick = seen.world().tick().0;
        let own = scenario
            .answers
            .iter()
            .filter(|answer| answer.player == Some(self.player.controller()));

        for answer in own
            .filter(|answer| seen.events().iter().any(|event| answer.is_to(event, &scenario.names)))
        {
            let pressed = tick.saturating_add(answer.after);
            self.answers.push((pressed, DeviceEvent::Press(answer.press)));
            self.answers
                .push((pressed.saturating_add(answer.hold), DeviceEvent::Release(answer.press)));
        }

        for (_, event) in self.answers.extract_if(.., |(due, _)| *due <= tick) {
            self.player.feed(DeviceId::default(), event);
        }
    }

    /// Carries out a line that is not a host command.
    pub(crate) fn perform(&mut self, line: &Line<ScriptAction>) {
        match &line.what {
            ScriptAction::Device(event) => self.player.feed(line.device, *event),
            ScriptAction::Player(action) => self.act(action, line.device),
            ScriptAction::Host(_) | ScriptAction::Saves(..) => {}
        }
    }

    /// Makes the player's command for the next tick of `world`, and logs the actions that change on that tick.
    pub(crate) fn command(
        &mut self,
        content: &Content,
        world: &World,
        names: &Names,
        log: &mut Vec<LogEntry>,
    ) -> Command {
        let command = self.player.command(content, world);
        self.finish_rebinding();

        let input = self.player.input();
        let pawn = world.pawn_of(self.player.controller()).map(Pawn::id);
        let changed = input.events().filter(|event| {
            let state = input.action(event.action);
            event.phase != Phase::Ongoing && state.firing != state.before
        });

        log.extend(changed.map(|event| LogEntry::of_action(world.tick().0, pawn, &event, names)));
        command
    }

    fn act(&mut self, action: &PlayerAction, device: DeviceId) {
        let input = self.player.input_mut();
        match *action {
            PlayerAction::Tap(control) => {
                input.feed(device, DeviceEvent::Press(control));
                input.feed(device, DeviceEvent::Release(control));
            }
            PlayerAction::PushContext { context, ref layer, priority } => {
                input.push_context(
                    context,
                    priority.unwrap_or(input.rules().contexts()[context].priority),
                    layer.clone(),
                );
            }
            PlayerAction::PopContext(ref layer) => {
                input.pop_context(layer);
            }
            PlayerAction::Rebind(ref rebind) => match (rebind.find(input.rules()), rebind.to) {
                (Some(binding), Some(keys)) => {
                    // A rebinding that is refused leaves the keys as they were, which is for an expectation to see.
                    let _ = input.rebind(binding, Some(keys), rebind.on_conflict);
                }
                (Some(binding), None) => {
                    input.listen(binding);
                    self.listening = Some((binding, rebind.on_conflict));
                }
                (None, _) => {}
            },
            PlayerAction::ResetBindings => input.reset_bindings(),
            PlayerAction::Prefer { action, settings } => {
                input.edit_action_settings(action, |old| *old = settings)
            }
            PlayerAction::Calibrate(true) => {
                input.begin_calibration(device);
            }
            PlayerAction::Calibrate(false) => input.finish_calibration(device),
            PlayerAction::EnterCover(tangent) => input.set_cover(Some(tangent)),
            PlayerAction::LeaveCover => input.set_cover(None),
        }
    }

    /// Finishes a rebinding whose input has come.
    fn finish_rebinding(&mut self) {
        let input = self.player.input_mut();
        if let Some(keys) = input.take_heard()
            && let Some((binding, policy)) = self.listening.take()
        {
            let _ = input.rebind(binding, Some(keys), policy);
        }
    }
}
