//! Which step ended an ability, and why.

use serde::{Deserialize, Serialize};
use sinew_core::{Id, Tag};

sinew_core::define_id!(
    /// Names a kind of step, such as `spawn`.
    StepNameId, "$id:step name", "", "The name of a step, such as `spawn`."
);

impl StepNameId {
    /// The steps that can fail and are not written as a [`CustomStep`](crate::CustomStep). They have the first ids.
    pub(crate) const CORE: [&str; 3] = ["commit", "find", "need"];

    pub(crate) fn commit() -> Self {
        Self::from_index(0)
    }

    pub(crate) fn find() -> Self {
        Self::from_index(1)
    }

    pub(crate) fn need() -> Self {
        Self::from_index(2)
    }
}

/// Why a step could not do its work. The ability's `ended` event carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StepFailure {
    /// The step needs a world, and its actor is in none.
    NoWorld,
    /// The step needs a pawn, and its holder is something else.
    NotAPawn,
    /// The step needs an object, and its holder is something else.
    NotAnObject,
    /// The step needs a place, and its holder is the match, a team or a player.
    NoPlace,
    /// The step's target is missing, gone or dead.
    NoTarget,
    /// Nothing that the step looks for is in range.
    NothingInRange,
    /// The pawn has selected no unit.
    NothingSelected,
    /// The pawn's plan has no order.
    NothingPlanned,
    /// The weapon is full, or there are no spare rounds.
    NothingToLoad,
    /// The pawn carries no such weapon.
    NoWeapon,
    /// The pawn is tucked in behind cover.
    InCover,
    /// The narrative flag is not set, or has another value.
    FlagNotSet,
    /// The cost or the cooldown was refused. A `refused` event says why.
    Refused,
    /// The place is outside the world.
    OutsideWorld,
    /// There is no room for one more.
    Capacity,
    /// The step's state is over the limit of 16 MiB.
    StateTooLarge,
    /// The step cancelled the ability, and gave no cause.
    Unstated,
    /// A cause of the game's own.
    Tag(Tag),
    /// The condition of a `need` does not hold.
    Unmet,
    /// A magnitude gave a number that the step cannot use.
    OutOfRange,
    /// The holder does not have the item, or not enough of it.
    NoItem,
    /// The item cannot be used, equipped or dropped.
    WrongItem,
    /// The pawn let go, or moved away, before its hold was over.
    Interrupted,
}
