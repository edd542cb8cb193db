//! Turning one tick's actions into a command, and running the handlers that stay on this machine.

use sinew_core::{Time, Vec2};

use crate::{
    ActionState, Aim, Command, Firing, Handler, InputConfigs, InputRules, Payload, PlanCursor,
    PlayerInput, wheel_spoke,
};

/// Builds a player's commands, and keeps their view, plan cursor and wheel between ticks.
#[derive(Clone, Debug)]
pub struct CommandBuilder {
    /// Yaw and pitch in degrees. They are `f64`, so that no count of a slow mouse is rounded away.
    look: [f64; 2],
    cursor: PlanCursor,
    spoke: Option<u8>,
}

impl CommandBuilder {
    /// A builder that looks along −Z, with the cursor in the middle of its bounds.
    pub fn new(rules: &InputRules) -> Self {
        Self { look: [0.0; 2], cursor: PlanCursor::new(rules.settings().cursor), spoke: None }
    }

    /// Where the player looks.
    pub fn aim(&self) -> Aim {
        Aim::new(self.look[0] as f32, self.look[1] as f32)
    }

    /// Turns the view, as after a spawn or a teleport.
    pub fn set_aim(&mut self, aim: Aim) {
        self.look = [aim.yaw().into(), aim.pitch().into()];
    }

    /// Turns the view to the left, as a platform does.
    #[doc(hidden)]
    pub fn turn_left(&mut self, degrees: f32) {
        if degrees != 0.0 {
            self.look[0] = (self.look[0] + f64::from(degrees)).rem_euclid(360.0);
        }
    }

    /// The plan cursor.
    pub fn cursor(&self) -> &PlanCursor {
        &self.cursor
    }

    /// The spoke of the wheel that is pointed at.
    pub fn spoke(&self) -> Option<u8> {
        self.spoke
    }

    /// The command for the tick that `input` has just made.
    pub fn command(&mut self, input: &PlayerInput, configs: &InputConfigs, dt: Time) -> Command {
        let rules = input.rules();
        let mut command = Command::default();
        self.spoke = None;

        // Handlers of sticks run first, so that a press on this tick lands where they now point.
        for sticks in [true, false] {
            for (action, state) in input.active() {
                for binding in configs
                    .native(rules, action)
                    .filter(|binding| binding.handler.needs_axes() == sticks)
                {
                    if let Some(payload) = self.handle(binding.handler, &state, input, dt) {
                        command.attach(action, payload);
                    }
                }
            }
        }

        // An action that no config uses yet is sent too, so the pawn knows that it is no new press when one does.
        for (action, state) in input.active() {
            let mut natives = configs.native(rules, action).peekable();
            let stays_here =
                natives.peek().is_some() && natives.all(|binding| binding.handler.is_local());
            if !stays_here || configs.abilities(rules).any(|binding| binding.action == action) {
                command.set(action, state.firing, state.value);
            }
        }

        command.aim = self.aim();
        command
    }

    /// Runs one handler that stays on this machine, and returns what it has to send.
    fn handle(
        &mut self,
        handler: Handler,
        state: &ActionState,
        input: &PlayerInput,
        dt: Time,
    ) -> Option<Payload> {
        let settings = input.rules().settings();
        let stick = if state.is_triggered() { state.axes() } else { Vec2::ZERO };
        let pressed = state.just_triggered();
        let ended = state.firing == Firing::None;

        match handler {
            Handler::LookMouse => self.turn(stick, settings.pitch_limit),
            Handler::LookStick => self.turn(stick * dt.seconds(), settings.pitch_limit),
            Handler::CursorStick => self.cursor.steer(stick, dt),
            Handler::CursorMouse => self.cursor.move_to(self.cursor.position() + stick),
            Handler::CursorPoint if state.is_triggered() => self.cursor.point_at(stick),
            Handler::Waypoint if pressed => {
                return Some(Payload::Waypoint(self.cursor.drop_waypoint().into()));
            }
            // A drag that a menu or a lost focus cut short is not an order.
            Handler::Cone | Handler::Select if ended && state.interrupted => self.cursor.cancel(),
            Handler::Cone if pressed => self.cursor.begin_cone(),
            Handler::Cone if ended => {
                let cone = self.cursor.commit_cone()?;
                let end = cone.origin + cone.direction * cone.range;
                return Some(Payload::Cone(
                    cone.origin.into(),
                    end.into(),
                    cone.half_angle.round() as u8,
                ));
            }
            Handler::Select if pressed => self.cursor.begin_selection(),
            Handler::Select if ended => {
                return self
                    .cursor
                    .commit_selection()
                    .map(|area| Payload::Selection(area.min.into(), area.max.into()));
            }
            Handler::Wheel(spokes) => {
                self.spoke = wheel_spoke(stick, spokes, settings.wheel_dead_zone).or(self.spoke)
            }
            Handler::Choose if pressed => return self.spoke.map(Payload::Spoke),
            Handler::Confirm if pressed => return Some(Payload::Confirm(None)),
            Handler::Cancel if pressed => return Some(Payload::Cancel),
            _ => {}
        }

        None
    }

    fn turn(&mut self, degrees: Vec2, pitch_limit: f32) {
        let limit = f64::from(pitch_limit);
        self.look[0] = (self.look[0] - f64::from(degrees.x)).rem_euclid(360.0);
        self.look[1] = (self.look[1] + f64::from(degrees.y)).clamp(-limit, limit);
    }
}
