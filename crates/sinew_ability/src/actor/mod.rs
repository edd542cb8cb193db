//! One pawn's attributes, tags, effects and abilities: plain state, and questions about it.

mod entries;

use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Key, List, PawnId, Tag, TagCounts, Time};

pub use self::entries::{ActiveEffect, Cooldown};
pub(crate) use self::entries::{Capture, Frame, Grant, Run, Slot};
use crate::effect::ModifierDef;
use crate::{
    AbilityId, AbilityRules, AttributeId, Breakdown, Contribution, Cue, EffectId, MagnitudeInput,
    MagnitudeInputs, Target,
};

/// One pawn's attributes, tags, effects and abilities. Change it through [`Actor::act`].
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Actor {
    // First, so that an idle tick reads one cache line.
    pub(crate) clock: Time,
    /// When an effect or a cooldown next needs attention; zero while anything runs or is held.
    pub(crate) due: Time,
    pub(crate) id: PawnId,
    pub(crate) cell: Option<CellId>,
    /// In the order that they are worked out.
    pub(crate) attributes: List<Slot>,
    /// In the order applied.
    pub(crate) effects: List<ActiveEffect>,
    pub(crate) cooldowns: List<Cooldown>,
    pub(crate) runs: List<Run>,
    /// The input tags that are held.
    pub(crate) held: List<Tag>,
    pub(crate) dead: bool,
    /// The attributes that a change in another pawn has made stale. It is empty between ticks.
    #[serde(skip)]
    pub(crate) outdated: u64,
    /// Derived from all that grants tags, so nothing can leave one behind.
    pub(crate) tags: TagCounts,
    pub(crate) loose_tags: TagCounts,
    pub(crate) captures: List<Capture>,
    pub(crate) grants: List<Grant>,
    pub(crate) frames: List<Frame>,
    pub(crate) targets: List<(AbilityId, Target)>,
    /// Derived as the tags are.
    pub(crate) loops: List<Cue>,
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
    loops
});

impl Actor {
    /// An actor with nothing.
    pub fn new(id: PawnId) -> Self {
        Self { id, ..Self::default() }
    }

    /// Fetches into the cache what a tick of its abilities needs.
    #[doc(hidden)]
    #[inline]
    pub fn read_abilities_ahead(&self) {
        self.attributes.read_ahead();
        self.runs.read_ahead();
        self.held.read_ahead();
        self.grants.read_ahead();
        self.frames.read_ahead();
    }

    /// Makes room for the pack's capacities, so that ticks do not allocate as it gains things.
    #[doc(hidden)]
    pub fn make_room(&mut self, rules: &AbilityRules) {
        let room = rules.capacities();
        let (effects, runs) = (usize::from(room.effects), usize::from(room.running));
        let grants = usize::from(room.granted).min(rules.abilities.len() * 2);
        self.attributes.make_room(rules.attributes.len().min(256));
        self.effects.make_room(effects);
        self.cooldowns.make_room(grants);
        self.runs.make_room(runs);
        self.held.make_room(8);
        self.tags.make_room(32);
        self.loose_tags.make_room(8);
        self.captures.make_room(effects);
        self.grants.make_room(grants);
        self.frames.make_room(runs * 3);
        self.targets.make_room(usize::from(room.targets));
        self.loops.make_room(8);
    }

    /// The bytes of memory that it takes, with what it has reserved.
    #[doc(hidden)]
    pub fn footprint(&self) -> usize {
        let lists = [
            self.attributes.heap_bytes(),
            self.effects.heap_bytes(),
            self.cooldowns.heap_bytes(),
            self.runs.heap_bytes(),
            self.held.heap_bytes(),
            self.tags.heap_bytes(),
            self.loose_tags.heap_bytes(),
            self.captures.heap_bytes(),
            self.grants.heap_bytes(),
            self.frames.heap_bytes(),
            self.targets.heap_bytes(),
            self.loops.heap_bytes(),
        ];
        size_of::<Self>() + lists.iter().sum::<usize>()
    }

    /// Its pawn.
    pub fn id(&self) -> PawnId {
        self.id
    }

    /// How much of its own time has passed.
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// Moves its clock on. What falls due happens in the next [`Actor::act`].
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

    /// The cell that it is mounted in.
    pub fn cell(&self) -> Option<CellId> {
        self.cell
    }

    /// Whether a fatal attribute is at its minimum.
    pub fn is_dead(&self) -> bool {
        self.dead
    }

    /// Its tags, from every source.
    pub fn tags(&self) -> &TagCounts {
        &self.tags
    }

    /// The current value of an attribute that it has.
    pub fn value(&self, attribute: AttributeId) -> Option<f32> {
        self.slot(attribute).map(|slot| self.attributes[slot].current)
    }

    /// The base value of an attribute that it has.
    pub fn base(&self, attribute: AttributeId) -> Option<f32> {
        self.slot(attribute).map(|slot| self.attributes[slot].base)
    }

    /// Each attribute that it has, with its current value.
    pub fn attributes(&self) -> impl Iterator<Item = (AttributeId, f32)> {
        self.attributes
            .iter()
            .filter(|slot| slot.mounted)
            .map(|slot| (slot.attribute, slot.current))
    }

    /// Its lasting effects, in the order applied.
    pub fn effects(&self) -> &[ActiveEffect] {
        &self.effects
    }

    /// The stacks of an effect, over all its piles and applications.
    pub fn stacks(&self, effect: EffectId) -> u32 {
        self.effects
            .iter()
            .filter(|active| active.effect == effect)
            .map(|active| u32::from(active.stacks))
            .sum()
    }

    /// The highest level at which it has an ability.
    pub fn level_of(&self, ability: AbilityId) -> Option<f32> {
        self.grants
            .iter()
            .filter(|grant| grant.ability == ability)
            .map(|grant| grant.level)
            .reduce(sinew_core::math::at_least)
    }

    /// Each ability that it has, once.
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

    /// How long an ability has been running, by the pawn's own clock. Another player's copy of a pawn has no clock,
    /// and says zero.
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

    /// How an attribute's value adds up, modifier by modifier.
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

    /// Whether every running ability's steps are where these rules have them. State from outside must pass this.
    #[doc(hidden)]
    pub fn fits(&self, rules: &AbilityRules) -> bool {
        self.frames.iter().all(|frame| {
            self.run(frame.ability).is_some()
                && rules
                    .bodies
                    .get(frame.ability)
                    .is_some_and(|body| usize::from(frame.node) < body.nodes.len())
        }) && self
            .runs
            .iter()
            .all(|run| rules.bodies.get(run.ability).is_some_and(|body| body.hash == run.body))
    }

    /// Reads the memory that a due period needs. The number means nothing.
    #[inline]
    pub(crate) fn read_ahead(&self) -> usize {
        let effects = self.effects.iter().map(|active| usize::from(active.stacks));
        let attributes = self.attributes.iter().step_by(4).map(|slot| usize::from(slot.mounted));
        effects.chain(attributes).sum::<usize>()
            + self.runs.len()
            + self.held.len()
            + usize::from(self.dead)
    }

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
        match rules.attributes.get(attribute)?.max? {
            crate::attribute::Limit::Number(number) => Some(number),
            crate::attribute::Limit::Attribute(other) => self.value(other),
        }
    }

    /// An attribute or tag input, read from this actor whichever side it names.
    pub(crate) fn read(&self, input: MagnitudeInput) -> f32 {
        match input {
            MagnitudeInput::Attribute { attribute, base: true, .. } => {
                self.base(attribute).unwrap_or(0.0)
            }
            MagnitudeInput::Attribute { attribute, .. } => self.value(attribute).unwrap_or(0.0),
            MagnitudeInput::Tag { tag, .. } => self.tags.count(tag) as f32,
            _ => f32::NAN,
        }
    }

    /// An input of a lasting effect: followed live on this actor, or as it was captured.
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

    #[inline]
    pub(crate) fn passes(&self, modifier: &ModifierDef) -> bool {
        modifier.when.as_ref().is_none_or(|query| query.matches(self.tags.iter()))
    }

    /// The modifiers that hold up an attribute's current value, in the order applied.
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
