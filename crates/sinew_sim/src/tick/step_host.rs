//! What ability steps can reach of their holder and of the world.

use crate::Inventory;
use sinew_ability::MagnitudeInput;
use std::any::{Any, TypeId};

use sinew_ability::{
    AbilityContext, Actor, ActorMut, Host, Recipient, Shape, StepFailure, Target, TargetQuery,
};
use sinew_combat::Loadout;
use sinew_core::{Key, Time, Vec3};
use sinew_input::Aim;
use sinew_movement::{Mover, MoverDef};

use crate::pawn::optional_part::OptionalPart;
use crate::tick::context::{Role, TickContext};
use crate::world::states::States;
use crate::world::targeting::{TargetSearch, TargetTrace};
use crate::{
    Allegiance, Event, EventKind, Holder, HolderId, Occupant, SquadOrders, StepOutput, Viewpoint,
    WorldCommands,
};

/// The parts that only some holders have.
pub(crate) enum HolderBody<'a> {
    Pawn {
        aim: Aim,
        def: &'a MoverDef,
        mover: &'a mut Mover,
        loadout: &'a mut Loadout,
        squad_orders: &'a mut OptionalPart<SquadOrders>,
        inventory: &'a mut Inventory,
    },
    Object {
        viewpoint: Viewpoint,
        inside: &'a [Occupant],
        inventory: &'a mut Inventory,
    },
    None,
}

/// One holder's parts, lent to its abilities for one change.
pub(crate) struct HolderParts<'a> {
    pub allegiance: Allegiance,
    pub body: HolderBody<'a>,
    pub states: &'a mut States,
    /// The length of this tick on the holder's own clock.
    pub dt: Time,
}

impl HolderParts<'_> {
    /// Changes the holder's actor, and reports its events.
    #[inline]
    pub(crate) fn change_actor(
        self,
        actor: &mut Actor,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut ActorMut<'_>),
    ) {
        let dt = self.dt;
        out.commands.tick = context.view.tick;
        out.commands.view_delay = context.view_delay;

        let mut host = StepHost {
            id: actor.id(),
            parts: self,
            context,
            commands: &mut out.commands,
            found_targets: &mut out.found_targets,
            target_traces: &mut out.target_traces,
        };
        let rules = &context.content.abilities;
        actor.act(AbilityContext::new(rules, &mut host, &mut out.outbox, key, dt), change);

        for (holder, event) in out.outbox.events.drain(..) {
            out.events.push(Event { pawn: Some(holder), kind: EventKind::Ability(event) });
        }
    }
}

struct StepHost<'a, 'p> {
    id: HolderId,
    parts: HolderParts<'p>,
    context: TickContext<'a>,
    commands: &'a mut WorldCommands,
    found_targets: &'a mut Vec<(f32, Target)>,
    target_traces: &'a mut Vec<TargetTrace>,
}

impl StepHost<'_, '_> {
    fn viewpoint(&self) -> Option<Viewpoint> {
        match &self.parts.body {
            HolderBody::Pawn { aim, def, mover, .. } => Some(Viewpoint::of_pawn(mover, def, *aim)),
            HolderBody::Object { viewpoint, .. } => Some(*viewpoint),
            HolderBody::None => None,
        }
    }

    /// Notes the latest search for a debugger, as far as there is room without allocating.
    fn trace(&mut self, from: Viewpoint, shape: Shape) {
        let hits = self.found_targets.iter().map(|&(_, target)| Some(target));
        let miss = self.found_targets.is_empty().then_some(None);
        let traces = hits.chain(miss).map(|hit| TargetTrace {
            body: from.body,
            direction: from.look(),
            shape,
            hit,
        });

        let room = self.target_traces.capacity() - self.target_traces.len();
        self.target_traces.extend(traces.take(room));
    }
}

impl Host for StepHost<'_, '_> {
    fn find(&mut self, query: &TargetQuery, found: &mut dyn FnMut(Target) -> bool) {
        let from = self.viewpoint();
        let inside =
            if let HolderBody::Object { inside, .. } = self.parts.body { inside } else { &[] };
        let TickContext { content, view, .. } = self.context;

        let search =
            TargetSearch { content, view, query, id: self.id, team: self.parts.allegiance.team };
        search.run(from, inside, self.found_targets);

        for &(_, target) in self.found_targets.iter() {
            let wants_more = found(target);
            if !wants_more {
                break;
            }
        }

        if let Some(from) = from {
            self.trace(from, query.shape);
        }
    }

    fn cannot_find(&self, shape: Shape) -> Option<StepFailure> {
        match (shape, &self.parts.body) {
            (Shape::Own | Shape::All, _) | (Shape::Inside, HolderBody::Object { .. }) => None,
            (Shape::Inside, _) => Some(StepFailure::NotAnObject),
            (_, HolderBody::None) => Some(StepFailure::NoPlace),
            _ => None,
        }
    }

    fn related(&self, relation: Recipient) -> Option<HolderId> {
        let allegiance = self.parts.allegiance;
        match relation {
            Recipient::Player => allegiance.player,
            Recipient::Team => allegiance.team.map(|team| Holder::Team(team).id()),
            Recipient::Match => Some(Holder::Match.id()),
            Recipient::Owner => allegiance.owner,
            _ => None,
        }
    }

    fn read(&self, holder: HolderId, input: MagnitudeInput) -> f32 {
        self.context.view.read(self.context.content, holder, input).unwrap_or(0.0)
    }

    fn position(&self) -> Vec3 {
        self.viewpoint().map_or(Vec3::ZERO, |viewpoint| viewpoint.position)
    }

    fn is_predicting(&self) -> bool {
        self.context.role == Role::Prediction
    }

    fn part_mut(&mut self, part: TypeId) -> Option<&mut dyn Any> {
        let is_wanted = |own: &&mut dyn Any| (**own).type_id() == part;

        let of_body = match &mut self.parts.body {
            HolderBody::Pawn { squad_orders, .. } if part == TypeId::of::<SquadOrders>() => {
                Some(&mut ***squad_orders as &mut dyn Any)
            }
            HolderBody::Pawn { mover, loadout, inventory, .. } => {
                let of_pawn: [&mut dyn Any; 3] = [*mover, *loadout, *inventory];
                of_pawn.into_iter().find(is_wanted)
            }
            HolderBody::Object { inventory, .. } => {
                Some(*inventory as &mut dyn Any).filter(is_wanted)
            }
            HolderBody::None => None,
        };
        if of_body.is_some() {
            return of_body;
        }

        let of_any: [&mut dyn Any; 2] = [self.commands, self.parts.states];
        of_any.into_iter().find(is_wanted)
    }

    fn part(&self, part: TypeId) -> Option<&dyn Any> {
        let TickContext { content, view, .. } = self.context;
        let is_wanted = |own: &&dyn Any| (**own).type_id() == part;
        let of_any: [&dyn Any; 5] =
            [view, content, &view.flags, &self.parts.allegiance, &*self.parts.states];

        of_any.into_iter().find(is_wanted).or_else(|| match &self.parts.body {
            HolderBody::Pawn { aim, def, mover, loadout, squad_orders, inventory } => {
                let of_pawn: [&dyn Any; 6] =
                    [aim, *def, &**mover, &**loadout, &***squad_orders, &**inventory];
                of_pawn.into_iter().find(is_wanted)
            }
            HolderBody::Object { viewpoint, inventory, .. } => {
                let of_object: [&dyn Any; 2] = [viewpoint, &**inventory];
                of_object.into_iter().find(is_wanted)
            }
            HolderBody::None => None,
        })
    }
}
