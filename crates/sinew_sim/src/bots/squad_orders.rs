//! A commander's selection and plan. `steps/squad.rs` has the steps that turn them into orders.

use serde::{Deserialize, Serialize};
use sinew_core::{List, PawnId, Vec2};

use crate::bots::state::Order;

/// The most units in a selection, and the most orders in a plan.
pub(crate) const MAX_UNITS: usize = 64;

/// What a pawn that commands others has selected and planned. Places on the plan are (x, −z).
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SquadOrders {
    pub(crate) selection: List<PawnId>,
    /// A selection that was saved, to be recalled.
    pub(crate) group: List<PawnId>,
    pub(crate) plan: List<(PawnId, Order)>,
    /// The latest waypoint.
    pub(crate) point: Vec2,
    /// The far end of the latest cone, and its half-angle in degrees.
    pub(crate) cone: (Vec2, f32),
}

sinew_core::clone_in_place!(SquadOrders { selection, group, plan, point, cone });

impl SquadOrders {
    /// The units that are selected.
    pub fn selection(&self) -> &[PawnId] {
        &self.selection
    }

    /// The orders that wait to be carried out, in the order that they were given.
    pub fn plan(&self) -> &[(PawnId, Order)] {
        &self.plan
    }

    /// Replaces the selection with the first [`MAX_UNITS`] of `units`.
    pub(crate) fn select(&mut self, units: impl Iterator<Item = PawnId>) {
        self.selection.clear();
        self.selection.extend(units.take(MAX_UNITS));
    }
}
