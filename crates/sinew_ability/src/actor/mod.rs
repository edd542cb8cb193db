//! One pawn's attributes, tags, effects and abilities, as plain state.

mod capacities;
mod entries;

use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Key, List, PawnId, Tag, TagCounts, Time};

pub use self::capacities::Capacities;
pub use self::entries::{ActiveEffect, Cooldown};
pub(crate) use self::entries::{Capture, Clipped, Frame, Grant, Run, Slot};
use crate::effect::ModifierDef;
use crate::shared::SharedAttribute;
use crate::{
    AbilityId, AbilityRules, AttributeId, Breakdown, Contribution, Cue, EffectId, MagnitudeInput,
    MagnitudeInputs, Target,
};

/// One pawn's attributes, tags, effects and abilities. Change it through [`Actor::act`].
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Actor {
    // `clock` and `due` come first, so that an idle tick reads one cache line.
    pub(crate) clock: Time,
    /// When an effect or a cooldown next needs attention. It is zero while an ability runs or an input is held.
    pub(crate) due: Time,
    pub(crate) id: PawnId,
    pub(crate) cell: Option<CellId>,
    /// The attributes, each after those that it depends on.
    pub(crate) attributes: List<Slot>,
    /// The lasting effects, in the order applied.
    pub(crate) effects: List<ActiveEffect>,
    pub(crate) cooldowns: List<Cooldown>,
    pub(crate) runs: List<Run>,
    /// The input tags that are held.
    pub(crate) held: List<Tag>,
    pub(crate) dead: bool,
    /// The attributes that a change in another pawn has made stale. It is empty between ticks.
    #[serde(skip)]
    pub(crate) outdated: u64,
    /// The tags from every source. They are derived, so an ending cannot leave one behind.
    pub(crate) tags: TagCounts,
    /// The tags that the game and the mover have added.
    pub(crate) loose_tags: TagCounts,
    pub(crate) captures: List<Capture>,
    pub(crate) grants: List<Grant>,
    pub(crate) frames: List<Frame>,
    pub(crate) targets: List<(AbilityId, Target)>,
    /// The looping cues. They are derived, as the tags are.
    pub(crate) loops: List<Cue>,
    /// Copies of the attributes of the pawn's player.
    #[serde(default)]
    pub(crate) shared: List<SharedAttribute>,
    /// What falling maximums have done to attributes.
    #[serde(default)]
    pub(crate) clipped: List<Clipped>,
    /// The targets that each `for_each` began with, under the key of its frame.
    #[serde(default)]
    pub(crate) loop_targets: List<(Key, Target)>,
    /// The capacities that the pawn's type gives it, in place of the pack's.
    #[serde(default)]
    capacities: Option<Capacities>,
}

sinew_core::clone_in_place!(Actor {
    clock,
    due,
    id,
    cell,
    attributes,
    effects,
    cooldowns,
    runs,
    held,
    dead,
    outdated,
    tags,
    loose_tags,
    captures,
    grants,
    frames,
    targets,
    loops,
    shared,
    clipped,
    loop_targets,
    capacities
});

impl Actor {
    /// Makes an actor with no attributes, effects or abilities.
    pub fn new(id: PawnId) -> Self {
        Self { id, ..Self::default() }
    }

    /// Fetches into the cache the lists that a tick of the abilities reads.
    #[doc(hidden)]
    #[inline]
    pub fn read_abilities_ahead(&self) {
        self.attributes.read_ahead();
        self.runs.read_ahead();
        self.held.read_ahead();
        self.grants.read_ahead();
        std::hint::black_box(self.frames.iter().map(|frame| frame.mark).fold(0, u32::max));
    }

    /// Fetches into the cache what a copy of the actor most often reads or writes.
    #[doc(hidden)]
    #[inline]
    pub fn read_copy_ahead(&self) {
        std::hint::black_box((self.read_ahead(), self.tags.iter().next()));
        std::hint::black_box((self.captures.len(), self.targets.len(), self.loop_targets.len()));
    }

    /// The id of the actor's pawn.
    pub fn id(&self) -> PawnId {
        self.id
    }

    /// The time that has passed on the pawn's own clock, which hit-stop and slow motion scale.
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// Advances the pawn's clock. What falls due happens in the next [`Actor::act`].
    #[inline]
    #[doc(hidden)]
    pub fn pass_time(&mut self, dt: Time) {
        self.clock += dt;
    }

    /// Whether a tick would do nothing: no ability runs, no input is held, and nothing is due.
    #[inline]
    #[doc(hidden)]
    pub fn is_idle(&self) -> bool {
        self.clock < self.due
    }

    /// Whether nothing will ever fall due, and no effect follows its source. The clock of such an actor can stand still.
    #[doc(hidden)]
    pub fn is_resting(&self) -> bool {
        self.due == Time::NEVER && !self.follows_a_source()
    }

    /// The cell that the pawn is mounted in.
    pub fn cell(&self) -> Option<CellId> {
        self.cell
    }

    /// Whether a fatal attribute is at its minimum.
    pub fn is_dead(&self) -> bool {
        self.dead
    }

    /// The pawn's tags, from every source.
    pub fn tags(&self) -> &TagCounts {
        &self.tags
    }

    /// The current value of an attribute, or `None` if the pawn lacks it. A pawn also answers for its player's attributes.
    pub fn value(&self, attribute: AttributeId) -> Option<f32> {
        match self.slot(attribute) {
            Some(slot) => Some(self.attributes[slot].current),
            None => self.shared(attribute).map(|shared| shared.current + shared.change),
        }
    }

    /// The base value of an attribute, before lasting effects, or `None` if the pawn and its player lack it.
    pub fn base(&self, attribute: AttributeId) -> Option<f32> {
        match self.slot(attribute) {
            Some(slot) => Some(self.attributes[slot].base),
            None => self.shared(attribute).map(|shared| shared.base + shared.change),
        }
    }

    /// Each attribute that the pawn has, with its current value.
    pub fn attributes(&self) -> impl Iterator<Item = (AttributeId, f32)> {
        self.attributes
            .iter()
            .filter(|slot| slot.mounted)
            .map(|slot| (slot.attribute, slot.current))
    }

    /// The lasting effects on the pawn, in the order applied.
    pub fn effects(&self) -> &[ActiveEffect] {
        &self.effects
    }

    /// The number of stacks of an effect, over all its applications.
    pub fn stacks(&self, effect: EffectId) -> u32 {
        self.effects
            .iter()
            .filter(|active| active.effect == effect)
            .map(|active| u32::from(active.stacks))
            .sum()
    }

    /// The highest level at which an ability is granted, or `None` if it is not granted.
    pub fn level_of(&self, ability: AbilityId) -> Option<f32> {
        self.grants
            .iter()
            .filter(|grant| grant.ability == ability)
            .map(|grant| grant.level)
            .reduce(sinew_core::math::at_least)
    }

    /// Each granted ability, once.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityId> + Clone {
        let first = |(index, grant): &(usize, &Grant)| {
            !self.grants[..*index].iter().any(|other| other.ability == grant.ability)
        };
        self.grants.iter().enumerate().filter(first).map(|(_, grant)| grant.ability)
    }

    /// The abilities that are running, oldest first.
    pub fn running(&self) -> impl Iterator<Item = AbilityId> {
        self.runs.iter().map(|run| run.ability)
    }

    /// How long an ability has been running on the pawn's own clock, or `None` if it is not running. On a client it is
    /// zero for other players' pawns.
    pub fn elapsed(&self, ability: AbilityId) -> Option<Time> {
        self.run(ability).map(|run| self.clock.max(run.started) - run.started)
    }

    /// Whether the step with this [key](crate::StepContext::key) is under way.
    #[doc(hidden)]
    pub fn has_step(&self, key: Key) -> bool {
        self.frames.iter().any(|frame| frame.key == key)
    }

    /// The cooldown of an ability, if any charge is spent.
    pub fn cooldown(&self, ability: AbilityId) -> Option<Cooldown> {
        self.cooldowns.iter().find(|cooldown| cooldown.ability == ability).copied()
    }

    /// The input tags that are held.
    pub fn held(&self) -> &[Tag] {
        &self.held
    }

    /// The cues that should be looping now.
    pub fn looping_cues(&self) -> &[Cue] {
        &self.loops
    }

    /// How an attribute's value adds up, modifier by modifier. It is `None` if the pawn lacks the attribute.
    pub fn explain(&self, rules: &AbilityRules, attribute: AttributeId) -> Option<Breakdown> {
        let slot = self.attributes[self.slot(attribute)?];
        let parts = self.modifiers_of(rules, attribute).map(|(active, modifier)| Contribution {
            effect: active.effect,
            source: active.source,
            operation: modifier.change().0,
            magnitude: self.magnitude_in(rules, active, modifier),
            stacks: active.stacks,
            counts: !active.inhibited && self.passes(modifier),
        });

        Some(Breakdown::new(slot.base, slot.current, parts.collect()))
    }

    /// Whether every running ability's steps match these rules. State from a file or a socket must pass this.
    #[doc(hidden)]
    pub fn fits(&self, rules: &AbilityRules) -> bool {
        let frame_fits = |frame: &Frame| {
            let body = rules.bodies.get(frame.ability);
            self.run(frame.ability).is_some()
                && body.is_some_and(|body| usize::from(frame.node) < body.nodes.len())
        };
        let run_fits =
            |run: &Run| rules.bodies.get(run.ability).is_some_and(|body| body.hash == run.body);

        self.frames.iter().all(frame_fits) && self.runs.iter().all(run_fits)
    }

    /// Fetches into the cache the lists that a due period reads. The result only keeps the reads from being removed.
    #[inline]
    pub(crate) fn read_ahead(&self) -> usize {
        let effects = self.effects.iter().map(|active| usize::from(active.stacks));
        let attributes = self.attributes.iter().step_by(4).map(|slot| usize::from(slot.mounted));
        effects.chain(attributes).sum::<usize>()
            + self.runs.len()
            + self.held.len()
            + usize::from(self.dead)
    }

    /// The index in `attributes` of an attribute that the pawn has now.
    #[inline]
    pub(crate) fn slot(&self, attribute: AttributeId) -> Option<usize> {
        self.attributes.iter().position(|slot| slot.attribute == attribute && slot.mounted)
    }

    pub(crate) fn run(&self, ability: AbilityId) -> Option<&Run> {
        self.runs.iter().find(|run| run.ability == ability)
    }

    pub(crate) fn run_mut(&mut self, ability: AbilityId) -> Option<&mut Run> {
        self.runs.iter_mut().find(|run| run.ability == ability)
    }

    pub(crate) fn targets_of(&self, ability: AbilityId) -> impl Iterator<Item = Target> {
        self.targets.iter().filter(move |target| target.0 == ability).map(|target| target.1)
    }

    /// The most that an attribute can be now, if it has a limit. This is the full length of its bar.
    pub fn max(&self, rules: &AbilityRules, attribute: AttributeId) -> Option<f32> {
        self.limit(rules.attributes.get(attribute)?.max)
    }

    /// Reads an attribute or a tag count from this actor, whether the input names the source or the target.
    #[doc(hidden)]
    pub fn read(&self, input: MagnitudeInput) -> f32 {
        match input {
            MagnitudeInput::Attribute { attribute, base: true, .. } => {
                self.base(attribute).unwrap_or(0.0)
            }
            MagnitudeInput::Attribute { attribute, .. } => self.value(attribute).unwrap_or(0.0),
            MagnitudeInput::Tag { tag, .. } => self.tags.count(tag) as f32,
            _ => f32::NAN,
        }
    }

    /// Evaluates a magnitude that reads only this actor's attributes and tags, at level 1. Any other input is NaN.
    pub fn magnitude(&self, rules: &AbilityRules, magnitude: &crate::Magnitude) -> f32 {
        magnitude.evaluate(&MagnitudeInputs { rules, level: 1.0, read: &|input| self.read(input) })
    }

    /// Reads an input of a lasting effect: live from this actor, or else as the effect captured it.
    pub(crate) fn read_for(&self, handle: Key, input: MagnitudeInput) -> f32 {
        if input.follows(false).is_some() {
            return self.read(input);
        }

        self.captures
            .iter()
            .find(|capture| (capture.handle, capture.input) == (handle, input))
            .map_or(f32::NAN, |capture| capture.value)
    }

    #[inline]
    pub(crate) fn magnitude_in(
        &self,
        rules: &AbilityRules,
        active: &ActiveEffect,
        modifier: &ModifierDef,
    ) -> f32 {
        modifier.change().1.evaluate(&MagnitudeInputs {
            rules,
            level: active.level,
            read: &|input| self.read_for(active.handle, input),
        })
    }

    /// Whether the pawn's tags pass a modifier's `when`.
    #[inline]
    pub(crate) fn passes(&self, modifier: &ModifierDef) -> bool {
        modifier.when.as_ref().is_none_or(|query| query.matches(self.tags.iter()))
    }

    /// The lasting modifiers of an attribute's current value, in the order applied.
    #[inline]
    pub(crate) fn modifiers_of<'a>(
        &'a self,
        rules: &'a AbilityRules,
        attribute: AttributeId,
    ) -> impl Iterator<Item = (&'a ActiveEffect, &'a ModifierDef)> {
        let bit = crate::rules::bit(attribute);
        let holding = self
            .effects
            .iter()
            .filter(move |active| rules.effect_facts[active.effect].holds & bit != 0);

        holding.flat_map(move |active| {
            rules.effects[active.effect]
                .modifiers
                .iter()
                .filter(move |modifier| modifier.attribute == attribute)
                .map(move |modifier| (active, modifier))
        })
    }
}
