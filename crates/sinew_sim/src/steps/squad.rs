//! Ability steps that select units and give them orders.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext, StepFailure};
use sinew_core::{PawnId, Vec2, math};

use super::StepResult;
use crate::{Order, SquadOrders, WorldStep};

/// The golden angle, in degrees. Places that are this far apart on a spiral fill a disc evenly.
const GOLDEN_ANGLE: f32 = 137.5;

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions.add_step::<Give>("order").add_step::<Plan>("plan").add_step::<Select>("select");
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Task {
    /// Go to the latest waypoint, and fight no one.
    Go,
    /// Go to the latest waypoint, and stop to fight.
    Attack,
    /// Stay and fight.
    Hold,
    /// Stay, and fight those in the latest cone.
    Watch,
}

/// Gives the selected units an order. It cancels the ability if none is selected.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("to"))]
struct Give {
    /// What the units are to do.
    #[serde(alias = "$value")]
    to: Task,
    /// Whether the order goes in the plan, to wait for `{ plan = "execute" }`.
    #[serde(default)]
    later: bool,
}

fn squad_orders<'s>(step: &'s mut StepContext<'_, '_>) -> Result<&'s mut SquadOrders, StepFailure> {
    step.part_mut().ok_or(StepFailure::NotAPawn)
}

impl Give {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let count = squad_orders(step)?.selection.len();

        for index in 0..count {
            let squad_orders = squad_orders(step)?;
            // Each unit has its own spot on a spiral, so that they do not jostle for one.
            let (sin, cos) = math::sin_cos(index as f32 * GOLDEN_ANGLE);
            let unit = squad_orders.selection[index];
            let spot = squad_orders.point + Vec2::new(cos, sin) * (index as f32).sqrt();

            let order = match self.to {
                Task::Go => Order::Go(spot),
                Task::Attack => Order::Attack(spot),
                Task::Hold => Order::Hold,
                Task::Watch => Order::Watch(squad_orders.cone.0, squad_orders.cone.1),
            };

            if !self.later {
                step.commands()?.order(unit, order, true);
            } else if squad_orders.plan.len() < SquadOrders::MAX_UNITS {
                squad_orders.plan.push((unit, order));
            } else {
                return Err(StepFailure::Capacity);
            }
        }

        if count > 0 { Ok(Flow::Done) } else { Err(StepFailure::NothingSelected) }
    }
}

impl CustomStep for Give {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }
}

/// Acts on the plan. It cancels the ability if that is empty.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Plan {
    /// Gives each unit its part.
    Execute,
    /// Takes back the latest order.
    Undo,
}

impl Plan {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let planned = &mut squad_orders(step)?.plan;
        if planned.is_empty() {
            return Err(StepFailure::NothingPlanned);
        }
        if let Self::Undo = self {
            planned.pop();
            return Ok(Flow::Done);
        }

        let plan = std::mem::take(planned);
        for (index, &(unit, order)) in plan.iter().enumerate() {
            // A unit's first order in the plan replaces those that it had, and the rest queue behind it.
            let replace = plan[..index].iter().all(|&(earlier, _)| earlier != unit);
            step.commands()?.order(unit, order, replace);
        }
        Ok(Flow::Done)
    }
}

impl CustomStep for Plan {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }
}

/// Changes the selection. It cancels the ability if that leaves none selected.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Select {
    /// Selects only the next living bot of the pawn's team.
    Next,
    /// Remembers the selection as the group.
    Save,
    /// Selects the group.
    Recall,
}

impl Select {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let next = if let Self::Next = self { next_unit(step) } else { None };
        let squad_orders = squad_orders(step)?;

        match self {
            Self::Next => squad_orders.select(next.into_iter()),
            Self::Save => squad_orders.group.clone_from(&squad_orders.selection),
            Self::Recall => squad_orders.selection.clone_from(&squad_orders.group),
        }
        if squad_orders.selection.is_empty() {
            Err(StepFailure::NothingSelected)
        } else {
            Ok(Flow::Done)
        }
    }
}

impl CustomStep for Select {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }
}

/// The team's living bot whose id follows the last one selected. After the highest id comes the lowest.
fn next_unit(step: &StepContext<'_, '_>) -> Option<PawnId> {
    let last = step.part::<SquadOrders>()?.selection.last().copied();
    let team = step.allegiance().team?;

    let pawns = step.view().ok()?.pawns().iter();
    let mut units = pawns
        .filter(|pawn| pawn.team() == team && pawn.is_bot() && !pawn.is_dead())
        .map(|pawn| pawn.id());
    units.clone().find(|&unit| Some(unit) > last).or_else(|| units.next())
}
