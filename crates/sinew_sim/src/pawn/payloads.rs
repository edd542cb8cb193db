//! What a command's payloads do: waypoints, cones, selections, choices and targets.

use sinew_ability::GameplayEvent;
use sinew_core::{Id, Key, Vec2};
use sinew_input::{ActionId, Command, Handler, Payload, Selection};

use crate::pawn::Pawn;
use crate::replication::rewind::SeenPawn;
use crate::salts;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::world::event::WorldEvent;
use crate::world::plan::to_plan;
use crate::world::view::WorldView;

impl Pawn {
    /// Acts on each of the command's payloads.
    pub(super) fn apply_payloads(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        command: Option<&Command>,
        out: &mut StepOutput,
    ) {
        for &(action, payload) in command.map_or(&[][..], Command::payloads) {
            let key = key.child(salts::PAYLOAD | action.index() as u64);
            self.apply_payload(context, key, action, payload, out);
        }
    }

    /// Acts on a payload, if the pawn binds `action` to the handler that makes that kind of payload.
    fn apply_payload(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        action: ActionId,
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
        let mut bindings = self.configs.native(&context.content.input, action);
        let Some(event_tag) =
            bindings.find(|binding| binding.handler == handler).map(|binding| binding.tag)
        else {
            return;
        };
        drop(bindings);

        let id = self.id();
        let magnitude = match payload {
            Payload::Waypoint(at) => {
                self.squad_orders.point = at.into();
                out.emit(id, WorldEvent::Waypoint { at: at.into() });
                1.0
            }
            Payload::Cone(origin, end, half_angle) => {
                self.set_cone(origin.into(), end.into(), half_angle.clamp(1, 179).into(), out);
                1.0
            }
            Payload::Selection(corner, opposite) => {
                let area = Selection::between(corner.into(), opposite.into());
                self.select_units(context.view, &area, out) as f32
            }
            Payload::Spoke(spoke) => {
                out.emit(id, WorldEvent::Chose { spoke });
                spoke.into()
            }
            Payload::Confirm(target) => {
                return self
                    .change_actor(context, key, out, |actor, _| actor.confirm_target(target));
            }
            _ => return self.change_actor(context, key, out, |actor, _| actor.cancel_target()),
        };

        let event = GameplayEvent::new(event_tag, Some(id), magnitude);
        self.change_actor(context, key, out, |actor, _| actor.send(event));
    }

    /// Keeps a vision cone for the next `watch` order. `half_angle` is in degrees.
    fn set_cone(&mut self, origin: Vec2, end: Vec2, half_angle: f32, out: &mut StepOutput) {
        self.squad_orders.cone = (end, half_angle);

        let reach = end - origin;
        let direction = reach.normalize_or(Vec2::X);
        out.emit(
            self.id(),
            WorldEvent::Cone { origin, direction, range: reach.length(), half_angle },
        );
    }

    /// Selects the living teammates in an area of the plan, and returns how many there are.
    fn select_units(&mut self, view: &WorldView, area: &Selection, out: &mut StepOutput) -> usize {
        let id = self.id();
        let team = self.team;
        let is_selected = |seen: &SeenPawn<'_>| {
            let body = seen.capsule();
            let is_teammate = seen.view.team == team && seen.view.id != id;
            is_teammate && !seen.view.dead && area.touches(to_plan(body.feet), body.radius)
        };
        let units = view.all_seen().filter(is_selected).map(|seen| seen.view.id);
        self.squad_orders.select(units.clone());

        let mut count = 0;
        for target in units {
            out.emit(id, WorldEvent::Selected { target });
            count += 1;
        }
        count
    }
}
