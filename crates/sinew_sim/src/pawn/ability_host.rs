//! What ability steps can reach of their pawn and of the world.

use std::any::{Any, TypeId};

use sinew_ability::{Host, Shape, Target, TargetQuery};
use sinew_combat::Loadout;
use sinew_core::{PawnId, Vec3};
use sinew_input::Aim;
use sinew_movement::{Mover, MoverDef};

use crate::bots::squad_orders::SquadOrders;
use crate::pawn::targeting::{TargetSearch, TargetTrace};
use crate::tick::context::{Role, TickContext};
use crate::tick::output::Requests;

/// One pawn's parts, lent to its abilities for one change.
pub(super) struct PawnHost<'a> {
    pub id: PawnId,
    pub team: u8,
    pub aim: Aim,
    pub mover: &'a mut Mover,
    pub loadout: &'a mut Loadout,
    pub squad_orders: &'a mut SquadOrders,
    pub def: &'a MoverDef,
    pub context: TickContext<'a>,
    pub requests: &'a mut Requests,
    pub found_targets: &'a mut Vec<(f32, Target)>,
    pub target_traces: &'a mut Vec<TargetTrace>,
}

impl PawnHost<'_> {
    /// Notes the latest search for a debugger, as far as there is room without allocating.
    fn trace(&mut self, search: &TargetSearch, shape: Shape) {
        let direction = search.frame * search.aim.direction();
        let hits = self.found_targets.iter().map(|&(_, target)| Some(target));
        let miss = self.found_targets.is_empty().then_some(None);
        let traces =
            hits.chain(miss).map(|hit| TargetTrace { body: search.body, direction, shape, hit });

        let room = self.target_traces.capacity() - self.target_traces.len();
        self.target_traces.extend(traces.take(room));
    }
}

impl Host for PawnHost<'_> {
    fn find(&mut self, query: &TargetQuery, found: &mut dyn FnMut(Target) -> bool) {
        let search = TargetSearch {
            id: self.id,
            team: self.team,
            body: self.mover.capsule(self.def),
            aim: self.aim,
            frame: self.mover.frame(),
        };

        let TickContext { content, view, .. } = self.context;
        search.find(query, view.all_seen(), &view.world_collision(content), self.found_targets);

        for &(_, target) in self.found_targets.iter() {
            let wants_more = found(target);
            if !wants_more {
                break;
            }
        }
        self.trace(&search, query.shape);
    }

    fn position(&self) -> Vec3 {
        self.mover.position
    }

    fn is_predicting(&self) -> bool {
        self.context.role == Role::Prediction
    }

    fn part_mut(&mut self, part: TypeId) -> Option<&mut dyn Any> {
        let parts: [&mut dyn Any; 4] = [self.mover, self.requests, self.loadout, self.squad_orders];
        parts.into_iter().find(|own| (**own).type_id() == part)
    }

    fn part(&self, part: TypeId) -> Option<&dyn Any> {
        let TickContext { content, view, .. } = self.context;
        let parts: [&dyn Any; 7] = [
            &self.aim,
            &*self.mover,
            &view.flags,
            view,
            &content.root_motions,
            &content.weapon_table,
            &content.level_table,
        ];
        parts.into_iter().find(|own| (**own).type_id() == part)
    }
}
