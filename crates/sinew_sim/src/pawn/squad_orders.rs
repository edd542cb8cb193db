//! A commander's selection and plan. `steps/squad.rs` has the steps that turn them into orders.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sinew_core::{List, PawnId, Vec2};

use crate::pawn::bot_state::Order;
use crate::pawn::optional_part::Blank;

/// What a pawn that commands others has selected and planned. Places on the plan are (x, −z).
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SquadOrders {
    /// The units that are selected.
    pub selection: List<PawnId>,
    /// A selection that was saved, to be recalled.
    pub group: List<PawnId>,
    /// The orders that wait to be carried out, each with its unit.
    pub plan: List<(PawnId, Order)>,
    /// The latest waypoint.
    pub point: Vec2,
    /// The far end of the latest cone, and its half-angle in degrees.
    pub cone: (Vec2, f32),
}

sinew_core::clone_in_place!(SquadOrders { selection, group, plan, point, cone });

impl Blank for SquadOrders {
    fn blank() -> &'static Self {
        static BLANK: LazyLock<SquadOrders> = LazyLock::new(SquadOrders::default);
        &BLANK
    }
}

impl SquadOrders {
    /// The most units in a selection, and the most orders in a plan.
    pub const MAX_UNITS: usize = 64;

    /// The units that are selected.
    pub fn selection(&self) -> &[PawnId] {
        &self.selection
    }

    /// The orders that wait to be carried out, in the order that they were given.
    pub fn plan(&self) -> &[(PawnId, Order)] {
        &self.plan
    }

    /// Replaces the selection with the first [`SquadOrders::MAX_UNITS`] of `units`.
    pub fn select(&mut self, units: impl Iterator<Item = PawnId>) {
        self.selection.clear();
        self.selection.extend(units.take(Self::MAX_UNITS));
    }
}
