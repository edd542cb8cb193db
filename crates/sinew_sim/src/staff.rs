//! A commander's selection and plan, and the ability steps that give units their orders.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::{List, PawnId, Vec2, math};

use crate::deeds::Deed;
use crate::steps::Requests;
use crate::{Order, Surroundings};

/// The most units in a selection, and the most orders in a plan.
const ROOM: usize = 64;

/// What a pawn that commands others has selected and planned. Places on the plan are (x, −z).
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Staff {
    selection: List<PawnId>,
    group: List<PawnId>,
    plan: List<(PawnId, Order)>,
    /// The latest waypoint.
    pub(crate) point: Vec2,
    /// The far end and the half-angle of the latest cone.
    pub(crate) cone: (Vec2, f32),
}

sinew_core::clone_in_place!(Staff { selection, group, plan, point, cone });

impl Staff {
    /// The units that are selected.
    pub fn selection(&self) -> &[PawnId] {
        &self.selection
    }

    /// The orders that wait to be carried out, in the order that they were given.
    pub fn plan(&self) -> &[(PawnId, Order)] {
        &self.plan
    }

    pub(crate) fn select(&mut self, units: impl Iterator<Item = PawnId>) {
        self.selection.clear();
        self.selection.extend(units.take(ROOM));
    }
}

pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions.add_step::<Give>("order").add_step::<Plan>("plan").add_step::<Select>("select");
}

fn done_if(done: bool) -> Flow {
    if done { Flow::Done } else { Flow::Cancel }
}

fn send(step: &mut StepContext<'_, '_>, unit: PawnId, order: Order, replace: bool) {
    for requests in step.part_mut::<Requests>() {
        requests.deeds.push(Deed::Order { unit, order, replace });
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Task {
    /// To the latest waypoint, fighting no one.
    Go,
    /// To the latest waypoint, stopping to fight.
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
    #[serde(alias = "$value")]
    to: Task,
    /// Whether it goes in the plan, to wait for `{ plan = "execute" }`.
    #[serde(default)]
    later: bool,
}

impl CustomStep for Give {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let count = step.part_mut::<Staff>().map_or(0, |staff| staff.selection.len());
        for index in 0..count {
            let Some(staff) = step.part_mut::<Staff>() else { break };
            // Each has its own spot on a spiral, so that they do not jostle for one.
            let (sin, cos) = math::sin_cos(index as f32 * 137.5);
            let unit = staff.selection[index];
            let spot = staff.point + Vec2::new(cos, sin) * (index as f32).sqrt();
            let order = match self.to {
                Task::Go => Order::Go(spot),
                Task::Attack => Order::Attack(spot),
                Task::Hold => Order::Hold,
                Task::Watch => Order::Watch(staff.cone.0, staff.cone.1),
            };

            match self.later {
                true if staff.plan.len() == ROOM => return Flow::Cancel,
                true => staff.plan.push((unit, order)),
                false => send(step, unit, order, true),
            }
        }

        done_if(count > 0)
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

impl CustomStep for Plan {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let Some(staff) = step.part_mut::<Staff>().filter(|staff| !staff.plan.is_empty()) else {
            return Flow::Cancel;
        };
        if let Self::Undo = self {
            return done_if(staff.plan.pop().is_some());
        }

        let plan = std::mem::take(&mut staff.plan);
        for (at, &(unit, order)) in plan.iter().enumerate() {
            send(step, unit, order, plan[..at].iter().all(|earlier| earlier.0 != unit));
        }
        Flow::Done
    }
}

/// Changes the selection. It cancels the ability if that leaves none selected.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Select {
    /// The next living bot of the pawn's team, alone.
    Next,
    /// Remembers the selection as the group.
    Save,
    /// Selects the group.
    Recall,
}

impl CustomStep for Select {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let id = step.actor().id();
        let last = step.part_mut::<Staff>().and_then(|staff| staff.selection.last().copied());
        let next =
            step.part::<Surroundings>().filter(|_| matches!(self, Self::Next)).and_then(|around| {
                let team = around.view_of(id)?.team;
                let units = around
                    .pawns
                    .iter()
                    .filter(|view| view.team == team && view.is_bot && !view.dead)
                    .map(|view| view.id);

                units.clone().filter(|unit| Some(*unit) > last).chain(units).next()
            });

        let Some(staff) = step.part_mut::<Staff>() else { return Flow::Cancel };
        match self {
            Self::Next => staff.select(next.into_iter()),
            Self::Save => staff.group.clone_from(&staff.selection),
            Self::Recall => staff.selection.clone_from(&staff.group),
        }
        done_if(!staff.selection.is_empty())
    }
}
