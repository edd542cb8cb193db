//! What a command's payloads do: waypoints, cones, selections, choices and targets.

use crate::StepOutput;
use crate::pawn_host::Turn;
use crate::{Event, Pawn, WorldEvent};
use sinew_ability::GameplayEvent;
use sinew_core::{Key, Vec2};
use sinew_input::{Handler, Payload, Selection};

impl Pawn {
    /// Acts on a payload, if the pawn has the native action that makes such a one.
    pub(crate) fn give_order(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        action: sinew_input::ActionId,
        payload: Payload,
        out: &mut StepOutput,
    ) {
        let handler = match payload {
            Payload::Waypoint(_) => Handler::Waypoint,
            Payload::Cone(..) => Handler::Cone,
            Payload::Selection(..) => Handler::Select,
            Payload::Spoke(_) => Handler::Choose,
            Payload::Confirm(_) => Handler::Confirm,
            _ => Handler::Cancel,
        };

        let Some(binding) = self
            .configs
            .native(&turn.content.input, action)
            .find(|binding| binding.handler == handler)
        else {
            return;
        };

        let id = self.id();
        let team = self.team;
        let before = out.events.len();
        let mut tell = |event| out.events.push(Event::world(id, event));

        match payload {
            Payload::Waypoint(at) => {
                self.staff.point = at.into();
                tell(WorldEvent::Waypoint { at: at.into() })
            }
            Payload::Cone(origin, end, half_angle) => {
                let (origin, reach) = (origin.into(), Vec2::from(end) - Vec2::from(origin));
                self.staff.cone = (end.into(), half_angle.clamp(1, 179).into());
                tell(WorldEvent::Cone {
                    origin,
                    direction: reach.normalize_or(Vec2::X),
                    range: reach.length(),
                    half_angle: half_angle.clamp(1, 179).into(),
                });
            }
            Payload::Selection(a, b) => {
                let area = Selection::between(a.into(), b.into());
                let inside = |body: sinew_core::collision::Capsule| {
                    area.touches(Vec2::new(body.feet.x, -body.feet.z), body.radius)
                };
                let own = turn.around.all_seen().filter(|seen| inside(seen.capsule()));
                let own = own
                    .map(|seen| seen.view)
                    .filter(|view| view.team == team && view.id != id && !view.dead);
                self.staff.select(own.clone().map(|view| view.id));
                for view in own {
                    tell(WorldEvent::Selected { target: view.id });
                }
            }
            Payload::Spoke(spoke) => tell(WorldEvent::Chose { spoke }),
            Payload::Confirm(target) => {
                return self.act(turn, key, out, |acting, _| acting.confirm_target(target));
            }
            _ => return self.act(turn, key, out, |acting, _| acting.cancel_target()),
        }

        let magnitude = if let Payload::Spoke(spoke) = payload {
            spoke.into()
        } else {
            (out.events.len() - before) as f32
        };

        self.act(turn, key, out, |acting, _| {
            acting.send(GameplayEvent::new(binding.tag, Some(id), magnitude))
        });
    }
}
