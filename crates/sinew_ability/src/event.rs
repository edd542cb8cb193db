//! What comes out of an actor: events for the game, and intents for other actors.

use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Key, PawnId, Tag, TagCounts, TagQuery, Time};

use crate::{AbilityId, AttributeId, Cue, EffectId, EffectSpec, StepFailure, StepNameId};

/// Why an ability did not start, or an effect did not apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refusal {
    /// The pawn's cell, or the source's tags, are not the ability's.
    WrongCell {
        /// The ability's cell.
        needs: CellId,
        /// The cell that the pawn is mounted in.
        mounted: Option<CellId>,
    },
    /// The pawn does not have the ability.
    NotGranted,
    /// The pawn is dead.
    Dead,
    /// The ability is server-only, and this is a client's prediction.
    ServerOnly,
    /// The ability is running already.
    AlreadyActive,
    /// The ability's motion was not made.
    NoMotion,
    /// No charge is left.
    OnCooldown {
        /// The time until a charge is back.
        left: Time,
    },
    /// The cost cannot be paid.
    Cost {
        /// The attribute that is too low.
        attribute: AttributeId,
        /// The amount that the ability costs.
        needs: f32,
        /// The amount that the pawn can spend.
        has: f32,
    },
    /// The pawn lacks a tag that is required.
    MissingTag(Option<Tag>),
    /// The pawn has a tag that blocks the ability or the effect.
    BlockedByTag(Tag),
    /// A running ability blocks this one, or holds its group.
    BlockedByAbility(AbilityId),
    /// An active effect makes the target immune.
    Immune(EffectId),
    /// The effect's `chance` failed.
    Chance,
    /// The effect is at its stack limit.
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
    /// The ability's last step was done, or the effect's duration ran out.
    Finished,
    /// Something cancelled the ability or removed the effect.
    Cancelled,
    /// The ability's commit, or another of its steps, was refused.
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
    /// An ability ended. If a step ended it by failing, `step` names that, and `cause` says why.
    #[non_exhaustive]
    Ended {
        ability: AbilityId,
        reason: EndReason,
        step: Option<StepNameId>,
        cause: Option<StepFailure>,
    },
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
    /// The tag that says what happened.
    pub tag: Tag,
    /// The pawn that caused the event.
    pub source: Option<PawnId>,
    /// A number, such as the damage taken.
    pub magnitude: f32,
}

impl GameplayEvent {
    /// Makes an event. A magnitude that is not finite becomes 0.
    pub fn new(tag: Tag, source: Option<PawnId>, magnitude: f32) -> Self {
        Self { tag, source, magnitude: if magnitude.is_finite() { magnitude } else { 0.0 } }
    }
}

/// Which effects to remove.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Removal<'a> {
    /// The effect with this handle. A stale handle matches nothing.
    Handle(Key),
    /// Every application of this effect.
    Effect(EffectId),
    /// The effects with this tag, or one under it, among their own and granted tags.
    Tag(Tag),
    /// The effects whose own and granted tags pass this query.
    Query(&'a TagQuery),
}

/// What an [`Intent`] does to its target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate in a tick")]
pub(crate) enum IntentAction {
    Apply(EffectSpec),
    Send(GameplayEvent),
    /// Remove what the `remove` step at this node of this ability names, or so many stacks of it.
    Remove(AbilityId, u16, Option<u16>),
    /// Change the base of an attribute, and give this holder the credit.
    Change(AttributeId, BaseChange, PawnId),
}

/// What the step `change` does to an attribute's base.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum BaseChange {
    Add(f32),
    Set(f32),
}

/// What one actor does to another. Give it to [`ActorMut::receive`](crate::ActorMut::receive) of its target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Intent {
    pub(crate) target: PawnId,
    /// How many links of a chain came before the intent.
    pub(crate) depth: u8,
    pub(crate) key: Key,
    pub(crate) action: IntentAction,
}

impl Intent {
    /// The pawn that the intent is for.
    pub fn target(&self) -> PawnId {
        self.target
    }

    /// The key for the [`AbilityContext`](crate::AbilityContext) in which the intent is received.
    pub fn key(&self) -> Key {
        self.key
    }
}

/// The output of actors: their events and intents. Keep one and reuse it, and a tick allocates nothing.
#[derive(Debug, Default)]
pub struct Outbox {
    /// What happened, and to whom, in order.
    pub events: Vec<(PawnId, AbilityEvent)>,
    /// The intents that are still to be delivered, in order.
    pub intents: Vec<Intent>,
    // The rest is working memory, kept here so that no actor needs its own.
    pub(crate) reactions: Vec<(u8, QueuedWork)>,
    pub(crate) old_tags: TagCounts,
    pub(crate) old_loops: Vec<Cue>,
    pub(crate) scratch: Vec<AbilityId>,
}

impl Outbox {
    /// Makes an outbox with room for a busy tick of this many actors.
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
        let mut queue = IntentQueue::new(self);
        while let Some(intent) = queue.next(self) {
            deliver(&intent, self);
        }
    }
}

/// A place in an [`Outbox`]'s intents. It borrows nothing, so each delivery can add to the outbox.
#[doc(hidden)]
pub struct IntentQueue {
    next: usize,
    /// Intents from this index on are marked as too deep.
    limit: usize,
}

impl IntentQueue {
    /// Starts at the first intent.
    pub fn new(outbox: &Outbox) -> Self {
        Self { next: 0, limit: (outbox.intents.len() * 64).max(4096) }
    }

    /// The next intent to deliver. After the last, it empties the outbox's list and returns `None`.
    pub fn next(&mut self, outbox: &mut Outbox) -> Option<Intent> {
        let Some(mut intent) = outbox.intents.get(self.next).cloned() else {
            outbox.intents.clear();
            return None;
        };

        if self.next >= self.limit {
            intent.depth = u8::MAX;
        }
        self.next += 1;
        Some(intent)
    }
}

/// Work that a change has queued, to be done before [`Actor::act`] returns.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate in a tick")]
pub(crate) enum QueuedWork {
    Apply(EffectSpec),
    Event(GameplayEvent),
    /// Start this ability, and report it if it cannot start.
    Start(AbilityId),
    /// End this ability, if it still cannot run.
    End(AbilityId),
    /// Tags or attributes changed, so waits may be over.
    Wake,
    /// An empty entry, in place of a reaction that has run.
    Spent,
}
