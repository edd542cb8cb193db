//! One player, and a count of what their actions did.

use std::sync::Arc;

use sinew_core::data::describe;
use sinew_core::{Id, Time, Vec2};
use sinew_input::{ActionEvent, Control, DeviceEvent, DeviceId, InputRules, Phase, PlayerInput};

pub(crate) const TICK: Time = Time::from_frames(1);

pub(crate) struct Rig {
    pub rules: Arc<InputRules>,
    pub player: PlayerInput,
    pub seen: Vec<ActionEvent>,
}

impl Rig {
    /// Starts with the context `Game` on the stack, if there is one.
    pub(crate) fn new(text: &str) -> Self {
        Self::of(InputRules::from_toml(text).unwrap())
    }

    pub(crate) fn of(rules: Arc<InputRules>) -> Self {
        let mut rig = Self { player: PlayerInput::new(rules.clone()), rules, seen: Vec::new() };
        if let Some(game) = rig.rules.names().find("Game") {
            rig.player.push_context(game, 0, "Game");
        }
        rig
    }

    /// One action `A`, with these keys in its table, and one binding with those.
    pub(crate) fn single(action: &str, binding: &str) -> Self {
        Self::new(&format!(
            "actions.A = {{ {action} }}\ncontexts.Game.bindings = [{{ action = 'A', {binding} }}]"
        ))
    }

    pub(crate) fn id<I: Id>(&self, name: &str) -> I {
        self.rules.names().find(name).unwrap()
    }

    pub(crate) fn push(&mut self, context: &'static str, priority: i32) -> &mut Self {
        self.player.push_context(self.id(context), priority, context);
        self
    }

    pub(crate) fn pop(&mut self, layer: &str) -> &mut Self {
        self.player.pop_context(layer);
        self
    }

    pub(crate) fn feed(&mut self, event: DeviceEvent) -> &mut Self {
        self.player.feed(DeviceId(0), event);
        self
    }

    pub(crate) fn press(&mut self, control: Control) -> &mut Self {
        self.feed(DeviceEvent::Press(control))
    }

    pub(crate) fn release(&mut self, control: Control) -> &mut Self {
        self.feed(DeviceEvent::Release(control))
    }

    pub(crate) fn stick(&mut self, x: f32, y: f32) -> &mut Self {
        self.feed(DeviceEvent::Stick(Control::LeftStick, Vec2::new(x, y))).ticks(1)
    }

    /// Holds a key for some ticks, and runs the tick of its release.
    pub(crate) fn hold(&mut self, control: Control, ticks: u32) -> &mut Self {
        self.press(control).ticks(ticks).release(control).ticks(1)
    }

    pub(crate) fn ticks(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.player.tick(TICK);
            self.seen.extend(self.player.events());
        }
        self
    }

    pub(crate) fn count(&self, action: &str, phase: Phase) -> usize {
        self.seen
            .iter()
            .filter(|event| event.action == self.id(action) && event.phase == phase)
            .count()
    }

    pub(crate) fn fires(&self, action: &str) -> bool {
        self.player.action(self.id(action)).is_triggered()
    }

    /// To three decimals.
    pub(crate) fn value(&self, action: &str) -> [f32; 2] {
        self.player
            .action(self.id(action))
            .axes()
            .to_array()
            .map(|axis| (axis * 1000.0).round() / 1000.0)
    }

    pub(crate) fn why(&self, action: &str) -> String {
        describe(&self.player.why(self.id(action)), self.rules.names())
    }
}
