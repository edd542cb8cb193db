//! Holding steps and systems to the pack's `[budgets]`.

use smallvec::SmallVec;

use crate::tick::runner::TickRunner;
use crate::{CommandRefusal, Object};

/// What has been used of the budgets on this tick.
#[derive(Debug, Default)]
pub(crate) struct BudgetUse {
    /// The pawns that have an owner, once they have been counted. One that leaves makes room from the next tick on.
    summoned_pawns: Option<u32>,
    /// The objects that have an owner and are no projectiles, once they have been counted.
    objects: Option<u32>,
    /// The refusals that have been reported.
    reported: SmallVec<[CommandRefusal; 2]>,
}

/// Counts one more summoned pawn. Returns `None` if the budget has no room for it.
pub(super) fn admit_summoned_pawn(tick: &mut TickRunner<'_>) -> Option<()> {
    let count = || tick.world.pawns.iter().filter(|pawn| pawn.owner.is_some()).count() as u32;
    let summoned = tick.out.budget_use.summoned_pawns.get_or_insert_with(count);
    if *summoned >= tick.content.budgets.summoned_pawns {
        refuse_once(tick, CommandRefusal::PawnBudget);
        return None;
    }

    *summoned += 1;
    Some(())
}

/// Counts one more object that a step spawns. Returns `None` if the budget has no room for it.
pub(super) fn admit_object(tick: &mut TickRunner<'_>) -> Option<()> {
    let budget = tick.content.budgets.objects;
    // Until the world has that many objects of any kind, they need not be counted.
    if tick.out.budget_use.objects.is_none() && tick.world.objects.len() < budget as usize {
        return Some(());
    }

    let is_counted = |object: &&Object| object.owner.is_some() && object.shot().is_none();
    let count = || tick.world.objects.iter().filter(is_counted).count() as u32;
    let spawned = tick.out.budget_use.objects.get_or_insert_with(count);
    if *spawned >= budget {
        refuse_once(tick, CommandRefusal::ObjectBudget);
        return None;
    }

    *spawned += 1;
    Some(())
}

fn refuse_once(tick: &mut TickRunner<'_>, reason: CommandRefusal) {
    if !tick.out.budget_use.reported.contains(&reason) {
        tick.out.budget_use.reported.push(reason);
        tick.refuse(reason);
    }
}
