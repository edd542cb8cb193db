//! The checks of a whole game: its result, its pawns, their items, and what they can use and remember.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::Tag;
use sinew_sim::{HolderId, ItemId, Memory, Pawn, PawnDefId};

use crate::check::show;
use crate::near::{Near, all_near};
use crate::tick_state::TickState;

/// Whether a check holds, and what is there, in words.
type Observed = (bool, String);

/// How the match stands.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultCheck {
    /// The match has not ended.
    Undecided,
    /// The match has ended with no winner.
    NoWinner,
    /// This team or player has won.
    Winner(HolderId),
}

impl ResultCheck {
    pub(crate) fn observe(&self, state: &TickState<'_>) -> Observed {
        let result = state.world.result();
        let wanted = match *self {
            Self::Undecided => None,
            Self::NoWinner => Some(None),
            Self::Winner(winner) => Some(Some(winner)),
        };
        (result.map(|result| result.winner) == wanted, show(&result, state.names))
    }
}

/// How many pawns the world has.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PawnsCheck {
    /// Only pawns of this type count.
    #[serde(rename = "type")]
    pawn_type: Option<PawnDefId>,
    /// Only pawns of this team count.
    team: Option<u8>,
    /// Only pawns that are dead count, or with `false` only the living.
    dead: Option<bool>,
    /// How many there are.
    count: usize,
}

impl PawnsCheck {
    pub(crate) fn observe(&self, state: &TickState<'_>) -> Observed {
        let counts = |pawn: &&Pawn| {
            self.pawn_type.is_none_or(|pawn_type| pawn_type == pawn.pawn_type())
                && self.team.is_none_or(|team| team == pawn.team())
                && self.dead.is_none_or(|dead| dead == pawn.actor().is_dead())
        };

        let count = state.world.pawns().iter().filter(counts).count();
        (count == self.count, count.to_string())
    }
}

/// What a pawn or an object has of one item. With only a `name`, it has one or more.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("name"))]
pub(crate) struct ItemCheck {
    /// The item.
    #[serde(alias = "$value")]
    name: ItemId,
    /// How many the holder has, over all stacks.
    count: Option<Near>,
    /// How many stacks they make.
    stacks: Option<usize>,
    /// Whether one of the stacks is equipped.
    equipped: Option<bool>,
    /// The values that one of the stacks has, by tag.
    #[serde(default)]
    values: std::collections::BTreeMap<Tag, Near>,
}

impl ItemCheck {
    pub(crate) fn observe(&self, holder: HolderId, state: &TickState<'_>) -> Observed {
        let Some(inventory) = state.world.inventory(holder) else {
            return (false, "the holder is no pawn or object of the world".into());
        };

        let count = inventory.count(self.name);
        let stacks: Vec<_> =
            inventory.stacks().iter().filter(|stack| stack.item == self.name).collect();
        let has_values = |values: &[(Tag, f32)]| {
            self.values.iter().all(|(tag, wanted)| {
                values.iter().any(|(own, value)| own == tag && all_near([Some(*wanted)], [*value]))
            })
        };

        let holds = self.count.map_or(count > 0, |wanted| all_near([Some(wanted)], [count as f32]))
            && self.stacks.is_none_or(|wanted| wanted == stacks.len())
            && self
                .equipped
                .is_none_or(|wanted| wanted == stacks.iter().any(|stack| stack.slot.is_some()))
            && (self.values.is_empty() || stacks.iter().any(|stack| has_values(stack.values())));
        (holds, show(&stacks, state.names))
    }

    /// Whether a range is written backwards.
    pub(crate) fn has_backwards_range(&self) -> bool {
        self.count.iter().chain(self.values.values()).any(|range| range.is_backwards())
    }
}

/// What a pawn is offered to use. With no key, it is offered something.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("prompt"))]
pub(crate) struct InteractionCheck {
    /// The text of the prompt.
    #[serde(alias = "$value")]
    prompt: Option<String>,
    /// The object.
    object: Option<HolderId>,
    /// The seconds for which the input has been held.
    pub held: Option<Near>,
}

impl InteractionCheck {
    pub(crate) fn observe(&self, pawn: HolderId, state: &TickState<'_>) -> Observed {
        let Some(offer) =
            state.world.pawn(pawn).and_then(|pawn| pawn.interaction(state.content, state.view))
        else {
            return (false, "nothing is offered".into());
        };

        let holds = self.prompt.as_ref().is_none_or(|prompt| prompt == offer.prompt)
            && self.object.is_none_or(|object| object == offer.object)
            && all_near([self.held], [offer.held.seconds()]);
        (
            holds,
            format!(
                "`{}` of {}, held for {}",
                offer.prompt,
                show(&offer.object, state.names),
                offer.held
            ),
        )
    }
}

/// What a holder remembers under a name. With only a `name`, it remembers something.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("name"))]
pub(crate) struct MemoryCheck {
    /// The name that it was remembered under.
    #[serde(alias = "$value")]
    name: Tag,
    /// The pawn or the object that is remembered.
    is: Option<HolderId>,
    /// The point that is remembered, in metres.
    pub at: Option<[Near; 3]>,
}

impl MemoryCheck {
    pub(crate) fn observe(&self, holder: HolderId, state: &TickState<'_>) -> Observed {
        let target = state.world.state::<Memory>(state.content, holder).get(self.name);
        let holds = target.is_some_and(|target| {
            let is_at = self.at.is_none_or(|at| {
                target.pawn.is_none() && all_near(at.map(Some), target.point.to_array())
            });
            is_at && (self.is.is_none() || self.is == target.pawn)
        });
        (holds, show(&target, state.names))
    }
}
