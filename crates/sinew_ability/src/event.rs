//! What comes out of an actor: events for the game, and intents for other actors.

use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Key, PawnId, Tag, TagCounts, TagQuery, Time};

use crate::acting::Reaction;
use crate::{AbilityId, AttributeId, Cue, EffectId, EffectSpec};

/// Why an ability did not start, or an effect did not apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refusal {
    /// The pawn's cell, or the source's tags, are not the ability's.
    WrongCell {
        /// The ability's cell.
        needs: CellId,
        /// The pawn's.
        mounted: Option<CellId>,
    },
    /// The pawn does not have the ability.
    NotGranted,
    /// The pawn is dead.
    Dead,
    /// A predicting client leaves this to the server.
    ServerOnly,
    /// It is running.
    AlreadyActive,
    /// Its motion was not made.
    NoMotion,
    /// No charge is left.
    OnCooldown {
        /// The time until one is back.
        left: Time,
    },
    /// The cost cannot be paid.
    Cost {
        /// What is short.
        attribute: AttributeId,
        /// The cost.
        needs: f32,
        /// What there is to spend.
        has: f32,
    },
    /// The pawn lacks a tag that is required.
    MissingTag(Option<Tag>),
    /// The pawn has a tag that forbids it.
    BlockedByTag(Tag),
    /// A running ability blocks it, or holds its group.
    BlockedByAbility(AbilityId),
    /// An active effect makes the target immune.
    Immune(EffectId),
    /// The draw went against it.
    Chance,
    /// The pile is full.
    StackLimit,
    /// The caller did not set a number.
    Unset(Tag),
    /// A magnitude is not a finite number, or divides by zero.
    NotFinite,
    /// The pawn is at one of the pack's `[capacities]`.
    Capacity,
    /// The pawn or the definition does not exist.
    Unknown,
}

impl Refusal {
    /// Why `tags` fail `query`, if they do.
    pub(crate) fn unless(query: Option<&TagQuery>, tags: &TagCounts) -> Result<(), Self> {
        match query
            .filter(|query| !query.matches(tags.iter()))
            .map(|query| query.deciding_tag(tags.iter()))
        {
            None => Ok(()),
            Some(Some(tag)) if tags.has(tag) => Err(Self::BlockedByTag(tag)),
            Some(tag) => Err(Self::MissingTag(tag)),
        }
    }
}

/// Why an ability or an effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EndReason {
    /// Its last step was done, or its time ran out.
    Finished,
    /// Something cancelled or removed it.
    Cancelled,
    /// Its commit, or another step, was refused.
    Failed,
    /// The pawn no longer has the ability.
    Revoked,
    /// The pawn died.
    Died,
    /// The pawn left the ability's cell.
    LeftCell,
}

/// Something that happened to one actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are what their names say")]
pub enum AbilityEvent {
    /// An attribute's current value changed. A meta attribute goes from 0 to the amount that it passes on.
    #[non_exhaustive]
    AttributeChanged { attribute: AttributeId, old: f32, new: f32, source: Option<PawnId> },
    /// A fatal attribute reached its minimum.
    #[non_exhaustive]
    Died { source: Option<PawnId> },
    /// No fatal attribute is at its minimum any more.
    #[non_exhaustive]
    Revived { source: Option<PawnId> },
    /// The pawn gained its first count of a tag.
    #[non_exhaustive]
    TagAdded { tag: Tag },
    /// The pawn lost its last count of a tag.
    #[non_exhaustive]
    TagRemoved { tag: Tag },
    /// An effect was applied.
    #[non_exhaustive]
    EffectApplied { effect: EffectId, handle: Key, stacks: u16, source: Option<PawnId> },
    /// An effect was not applied.
    #[non_exhaustive]
    EffectRefused { effect: EffectId, reason: Refusal, source: Option<PawnId> },
    /// An effect lost stacks, and has `stacks` left.
    #[non_exhaustive]
    EffectRemoved { effect: EffectId, handle: Key, stacks: u16, reason: EndReason },
    /// An effect's ongoing requirement began or ceased to fail.
    #[non_exhaustive]
    EffectInhibited { effect: EffectId, inhibited: bool },
    /// An ability started.
    #[non_exhaustive]
    Activated { ability: AbilityId },
    /// An ability paid its cost and started its cooldown.
    #[non_exhaustive]
    Committed { ability: AbilityId },
    /// An ability was asked to start, commit or be granted, and could not.
    #[non_exhaustive]
    Refused { ability: AbilityId, reason: Refusal },
    /// An ability ended.
    #[non_exhaustive]
    Ended { ability: AbilityId, reason: EndReason },
    /// The pawn received a gameplay event.
    #[non_exhaustive]
    Received { tag: Tag, source: Option<PawnId>, magnitude: f32 },
    /// A cue plays once.
    Cue(Cue),
    /// A looping cue starts.
    CueAdded(Cue),
    /// A looping cue stops.
    CueRemoved(Cue),
    /// Effects or abilities kept triggering each other, and were stopped at `depth`.
    #[non_exhaustive]
    ChainStopped { depth: u8 },
}

/// A tagged message to a pawn, which starts abilities and ends waits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameplayEvent {
    /// What it is about.
    pub tag: Tag,
    /// Who caused it.
    pub source: Option<PawnId>,
    /// A number, such as the damage taken.
    pub magnitude: f32,
}

impl GameplayEvent {
    /// An event. A magnitude that is not finite becomes 0.
    pub fn new(tag: Tag, source: Option<PawnId>, magnitude: f32) -> Self {
        Self { tag, source, magnitude: if magnitude.is_finite() { magnitude } else { 0.0 } }
    }
}

/// Which effects to remove.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Removal<'a> {
    /// The one with this handle. A stale handle names nothing.
    Handle(Key),
    /// Every application of this effect.
    Effect(EffectId),
    /// Those with this tag, or one under it, among their own and granted tags.
    Tag(Tag),
    /// Those whose own and granted tags pass this.
    Query(&'a TagQuery),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate in a tick")]
pub(crate) enum Deed {
    Apply(EffectSpec),
    Send(GameplayEvent),
    /// What this `remove` step of this ability names.
    Remove(AbilityId, u16),
}

/// What one actor does to another. Give it to [`Acting::receive`](crate::Acting::receive) of its target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Intent {
    pub(crate) target: PawnId,
    /// How many links of a chain came before it.
    pub(crate) depth: u8,
    pub(crate) key: Key,
    pub(crate) deed: Deed,
}

impl Intent {
    /// Whom it is for.
    pub fn target(&self) -> PawnId {
        self.target
    }

    /// The key for the [`Stage`](crate::Stage) on which it is received.
    pub fn key(&self) -> Key {
        self.key
    }
}

/// Where actors put what they have to say. Keep one and reuse it, and a tick allocates nothing.
#[derive(Debug, Default)]
pub struct Outbox {
    /// What happened, and to whom, in order.
    pub events: Vec<(PawnId, AbilityEvent)>,
    /// What is still to be delivered, in order.
    pub intents: Vec<Intent>,
    pub(crate) reactions: Vec<(u8, Reaction)>,
    pub(crate) old_tags: TagCounts,
    pub(crate) old_loops: Vec<Cue>,
    pub(crate) scratch: Vec<AbilityId>,
}

impl Outbox {
    /// An outbox with room for a busy tick of this many actors.
    #[doc(hidden)]
    pub fn for_actors(actors: usize) -> Self {
        let mut outbox = Self::default();
        outbox.events.reserve(64 + 8 * actors);
        outbox.intents.reserve(16 + actors);
        outbox.reactions.reserve(64);
        outbox.old_tags.make_room(64);
        outbox.old_loops.reserve(32);
        outbox.scratch.reserve(64);
        outbox
    }

    /// Hands each intent to `deliver` in order, with those that delivering adds, and leaves none.
    ///
    /// Once the intents have caused 64 times their number, or 4,096 if that is more, the rest are marked
    /// as too deep. Their targets then report a stopped chain.
    pub fn deliver(&mut self, mut deliver: impl FnMut(&Intent, &mut Self)) {
        let (mut next, limit) = (0, (self.intents.len() * 64).max(4096));
        while let Some(mut intent) = self.intents.get(next).cloned() {
            if next >= limit {
                intent.depth = u8::MAX;
            }
            deliver(&intent, self);
            next += 1;
        }
        self.intents.clear();
    }
}
