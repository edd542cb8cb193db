//! All the ability definitions of a pack, and what is computed from them at load.

use crate::Magnitude;
use crate::function::OutsideRead;
use crate::routine::{RoutineDef, RoutineId, expand_calls};
use std::mem::take;
use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};
use sinew_core::data::{Document, Loader, Value, named_section};
use sinew_core::graph::dependency_order;
use sinew_core::{CellId, Diagnostics, Id, MotionId, Names, Problems, Severity, Table, Tag, Time};

use crate::ability::SetEntry;
use crate::extension::AnyStep;
use crate::formula::{Flaw, Formula};
use crate::magnitude::{CustomMagnitudeId, FormulaId};
use crate::step::{CustomStepId, Node, Step, flatten};
use crate::{
    AbilityDef, AbilityExtensions, AbilityId, AbilitySetId, AttributeDef, AttributeId,
    AttributeSetId, Capacities, CurveId, CustomMagnitude, EffectDef, EffectId, MagnitudeInput,
    Operation, StepNameId,
};

/// An attribute's bit in a set. Attributes that share one only cost some needless work.
#[inline]
pub(crate) fn bit(attribute: AttributeId) -> u64 {
    1 << (attribute.index() % 64)
}

/// What loading computes about an attribute.
#[derive(Debug, Default)]
pub(crate) struct AttributeAnalysis {
    /// The attribute's place in the order of recomputing.
    pub rank: usize,
    /// The attributes that depend directly on this one, as a set of [`bit`]s.
    pub dependents: u64,
    /// The attributes that have this one as their maximum, and whose base moves with it.
    pub followers: Vec<AttributeId>,
    /// Whether any lasting effect modifies the attribute. If none does, its current value is its base.
    pub is_modified: bool,
}

/// What loading computes about an effect.
#[derive(Debug, Default)]
pub(crate) struct EffectAnalysis {
    /// The attributes whose current value the effect modifies, as a set of [`bit`]s.
    pub holds: u64,
    /// All that the effect and its follow-ons read.
    pub inputs: Vec<MagnitudeInput>,
    /// The inputs that the effect reads itself.
    pub own_inputs: Vec<MagnitudeInput>,
    /// The attribute and the amount, if all that an execution does is add a constant, as poison and regeneration do.
    pub plain_addition: Option<(AttributeId, f32)>,
    /// The effect's period, or [`Time::NEVER`].
    pub period: Time,
}

/// An ability's steps, as the flat list that runs.
#[derive(Debug)]
pub(crate) struct Body {
    pub nodes: Vec<Node>,
    pub hash: u32,
    /// Whether one of the steps is `commit`. Otherwise the ability commits as it starts.
    pub commits: bool,
}

/// The attributes, effects and abilities of a pack. They never change, and all actors share them.
pub struct AbilityRules {
    names: Arc<Names>,
    capacities: Capacities,
    pub(crate) attributes: Table<AttributeId, AttributeDef>,
    pub(crate) attribute_sets: Table<AttributeSetId, Vec<AttributeId>>,
    pub(crate) curves: Table<CurveId, Vec<[f32; 2]>>,
    pub(crate) effects: Table<EffectId, EffectDef>,
    pub(crate) abilities: Table<AbilityId, AbilityDef>,
    pub(crate) ability_sets: Table<AbilitySetId, Vec<SetEntry>>,
    pub(crate) steps: Table<CustomStepId, Option<Box<dyn AnyStep>>>,
    /// The name that each use of a step in Rust was registered under.
    pub(crate) step_names: Table<CustomStepId, StepNameId>,
    pub(crate) magnitudes: Table<CustomMagnitudeId, Option<Box<dyn CustomMagnitude>>>,
    pub(crate) formulas: Table<FormulaId, Formula>,
    /// What the formulas read of other holders, and the functions in Rust that they call.
    pub(crate) outside_reads: Vec<OutsideRead>,
    reads_other_attributes: bool,
    pub(crate) cell_tags: Table<CellId, Option<Tag>>,
    pub(crate) attribute_facts: Table<AttributeId, AttributeAnalysis>,
    pub(crate) effect_facts: Table<EffectId, EffectAnalysis>,
    pub(crate) bodies: Table<AbilityId, Body>,
    pub(crate) live_sources: bool,
    /// Whether any lasting effect captures a value.
    pub(crate) has_captures: bool,
    /// The number of abilities that have a cooldown.
    pub(crate) cooldown_count: usize,
}

impl AbilityRules {
    /// Reads the ability sections of one TOML text, with `[tags]` and `[redirects]`. `[cells]` may
    /// give each cell's `tag`, and `[motions]` may name motions.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml(text: &str) -> Result<Arc<Self>, Diagnostics> {
        Self::from_toml_with(text, &AbilityExtensions::default())
    }

    /// As [`AbilityRules::from_toml`], with a game's own steps and magnitudes.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml_with(
        text: &str,
        extensions: &AbilityExtensions,
    ) -> Result<Arc<Self>, Diagnostics> {
        let mut problems = Problems::default();
        let mut root = Document::from_layers(&[("abilities.toml", text)], &mut problems);
        expand_calls(&mut root, &mut problems);

        let mut loader = Loader::new(&root, Names::default(), &mut problems);
        loader.declare_tags();
        loader.declare::<CellId>();
        loader.declare::<MotionId>();
        Self::declare(&mut loader, extensions);

        let rules = Self::read(&mut loader, extensions);
        loader.refuse_unknown_sections();
        problems.into_result(Some(rules)).map(|(rules, _)| Arc::new(rules))
    }

    /// The first pass of a load: gives ids to the names in the ability sections.
    #[doc(hidden)]
    pub fn declare(loader: &mut Loader<'_>, extensions: &AbilityExtensions) {
        loader.declare::<AttributeId>();
        loader.declare::<AttributeSetId>();
        loader.declare::<CurveId>();
        loader.declare::<EffectId>();
        loader.declare::<AbilityId>();
        loader.declare::<AbilitySetId>();
        loader.declare::<RoutineId>();
        let step_names = StepNameId::CORE.into_iter().chain(extensions.steps.names());
        loader.names.declare(StepNameId::KIND, step_names.map(String::from).collect());

        extensions.steps.offer("Step", loader);
        extensions.magnitudes.offer("Magnitude", loader);
    }

    /// The second pass of a load. The result is fit for use only if no error was reported.
    #[doc(hidden)]
    pub fn read(loader: &mut Loader<'_>, extensions: &AbilityExtensions) -> Self {
        // Routines are read only to check their form, since their calls have been replaced.
        loader.read_all::<RoutineId, RoutineDef>();

        let mut outside_reads = Vec::new();
        let cells = (0..loader.names.all(CellId::KIND).count())
            .map(|cell| loader.node(CellId::from_index(cell)));
        let mut rules = Self {
            cell_tags: cells.map(|cell| loader.names.tag(cell.get("tag")?.as_text()?)).collect(),
            capacities: loader.read_section("capacities"),
            attributes: loader.read_all(),
            attribute_sets: loader.read_all(),
            curves: loader.read_all(),
            effects: loader.read_all(),
            abilities: loader.read_all(),
            ability_sets: loader.read_all(),
            steps: extensions.steps.link(loader),
            step_names: loader.compile_sites(|loader, site| {
                let name = site.as_variant().and_then(|(name, _)| loader.names.find(name));
                name.unwrap_or(StepNameId::commit())
            }),
            magnitudes: extensions.magnitudes.link(loader),
            formulas: loader.compile_sites(|loader, site| {
                let text = site.as_text().unwrap_or_default();
                Formula::parse(text, &loader.names, &extensions.functions, &mut outside_reads)
                    .unwrap_or_else(|Flaw { message, help, bytes }| {
                        if !(loader.doubts_names() && message.starts_with("unknown")) {
                            let span = loader.problems.span_within(site.span, text, bytes);
                            loader.problems.report(Severity::Error, span, message, help);
                        }
                        Formula::default()
                    })
            }),
            outside_reads,
            reads_other_attributes: false,
            names: Arc::new(loader.names.clone()),
            attribute_facts: Table::default(),
            effect_facts: Table::default(),
            bodies: Table::default(),
            live_sources: false,
            has_captures: false,
            cooldown_count: 0,
        };

        rules.bodies = (0..rules.abilities.len())
            .map(|index| rules.lay_out(AbilityId::from_index(index), loader))
            .collect();
        rules.effect_facts = rules.effects.map(|id, _| rules.facts_of(id));
        rules.live_sources = rules
            .effect_facts
            .iter()
            .flat_map(|(_, facts)| &facts.own_inputs)
            .any(|input| input.follows(true).is_some());
        rules.has_captures = rules
            .effects
            .iter()
            .any(|(id, def)| !def.is_instant() && !rules.effect_facts[id].inputs.is_empty());
        rules.cooldown_count =
            rules.abilities.iter().filter(|(_, def)| def.cooldown.is_some()).count();

        rules.reads_other_attributes = rules.find_reads_of_others(loader.root());
        rules.order_attributes(loader);
        rules.check(loader);
        rules
    }

    /// The JSON Schema of each ability section, by the section's name.
    #[doc(hidden)]
    pub fn section_schemas(
        extensions: &AbilityExtensions,
        generator: &mut SchemaGenerator,
    ) -> Vec<(&'static str, Schema)> {
        extensions.steps.define::<CustomStepId>(generator);
        extensions.magnitudes.define::<CustomMagnitudeId>(generator);
        vec![
            ("capacities", generator.subschema_for::<Capacities>()),
            (AttributeId::SECTION, named_section::<AttributeDef>(generator)),
            (AttributeSetId::SECTION, named_section::<Vec<AttributeId>>(generator)),
            (CurveId::SECTION, named_section::<Vec<[f32; 2]>>(generator)),
            (EffectId::SECTION, named_section::<EffectDef>(generator)),
            (AbilityId::SECTION, named_section::<AbilityDef>(generator)),
            (AbilitySetId::SECTION, named_section::<Vec<SetEntry>>(generator)),
            (RoutineId::SECTION, named_section::<RoutineDef>(generator)),
        ]
    }

    /// How many abilities these sets grant together, which counts against the capacity `granted`.
    #[doc(hidden)]
    pub fn granted_by(&self, sets: impl Iterator<Item = AbilitySetId>) -> usize {
        let entries = sets.filter_map(|set| self.ability_sets.get(set)).flatten();
        let grants = entries.map(|entry| (entry.ability, entry.level.unwrap_or(1.0).to_bits()));
        grants.collect::<std::collections::BTreeSet<_>>().len()
    }

    /// Whether a step reads an attribute of another holder, so that a host has to keep those of pawns at hand.
    #[doc(hidden)]
    pub fn reads_other_attributes(&self) -> bool {
        self.reads_other_attributes
    }

    /// Whether a magnitude reads nothing but one holder's attributes and tags, as [`Actor::magnitude`](crate::Actor::magnitude) needs.
    #[doc(hidden)]
    pub fn reads_one_holder(&self, magnitude: &Magnitude) -> bool {
        let is_of_holder = |input: &MagnitudeInput| {
            matches!(input, MagnitudeInput::Attribute { .. } | MagnitudeInput::Tag { .. })
        };
        magnitude.inputs(self).iter().all(is_of_holder)
    }

    /// The tags of the numbers that an effect and its follow-ons need from their caller.
    #[doc(hidden)]
    pub fn caller_tags(&self, effect: EffectId) -> impl Iterator<Item = Tag> {
        self.effect_facts[effect].inputs.iter().filter_map(|input| {
            if let MagnitudeInput::Caller(tag) = input { Some(*tag) } else { None }
        })
    }

    /// The names of everything in these rules.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The most effects, abilities and targets that one pawn can have.
    pub fn capacities(&self) -> Capacities {
        self.capacities
    }

    /// The attribute definitions.
    pub fn attributes(&self) -> &Table<AttributeId, AttributeDef> {
        &self.attributes
    }

    /// The attributes of each set.
    pub fn attribute_sets(&self) -> &Table<AttributeSetId, Vec<AttributeId>> {
        &self.attribute_sets
    }

    /// The effect definitions.
    pub fn effects(&self) -> &Table<EffectId, EffectDef> {
        &self.effects
    }

    /// The ability definitions.
    pub fn abilities(&self) -> &Table<AbilityId, AbilityDef> {
        &self.abilities
    }

    /// The settings of steps in Rust hide their magnitudes, so the abilities and the bots' tests are searched as they are written.
    fn find_reads_of_others(&self, root: &Value) -> bool {
        fn names_target(value: &Value) -> bool {
            let of_entries = value.entries().iter().map(|entry| &entry.value);
            value.as_text().is_some_and(|text| text.contains("target."))
                || value.get("of").is_some()
                || value.items().iter().chain(of_entries).any(names_target)
        }

        let is_attribute = |read: &OutsideRead| {
            matches!(read, OutsideRead::Holder(_, MagnitudeInput::Attribute { .. }))
        };
        let sections = [AbilityId::SECTION, "behaviors", "pawns"];
        self.outside_reads.iter().any(is_attribute)
            || sections.iter().filter_map(|section| root.get(section)).any(names_target)
    }

    fn lay_out(&mut self, ability: AbilityId, loader: &Loader<'_>) -> Body {
        let mut nodes = Vec::new();
        flatten(Step::Sequence(take(&mut self.abilities[ability].steps)), &mut nodes);
        let hash =
            loader.node(ability).get("steps").map_or(0, |steps| steps.fingerprint().0 as u32);
        Body { commits: nodes.iter().any(|node| matches!(node.step, Step::Commit)), nodes, hash }
    }

    fn facts_of(&self, effect: EffectId) -> EffectAnalysis {
        let def = &self.effects[effect];
        let lasting = def.modifiers.iter().filter(|_| def.period.is_none());
        let mut facts = EffectAnalysis {
            holds: lasting.fold(0, |all, modifier| all | bit(modifier.attribute)),
            plain_addition: self.plain_addition(def),
            period: def.period.unwrap_or(Time::NEVER),
            ..Default::default()
        };

        let mut family = vec![effect];
        let mut next = 0;

        // A chain is stopped long before it has run through this many effects.
        while let Some(member) =
            family.get(next).filter(|_| next < 256).map(|&member| &self.effects[member])
        {
            for input in member.magnitudes().flat_map(|magnitude| magnitude.inputs(self)) {
                let inherited = input.is_of_source() || matches!(input, MagnitudeInput::Caller(_));

                if !facts.inputs.contains(&input) && (next == 0 || inherited) {
                    facts.inputs.push(input);
                    facts.own_inputs.extend((next == 0).then_some(input));
                }
            }

            for follow_on in member.follow_ons() {
                if !family.contains(&follow_on.effect) {
                    family.push(follow_on.effect);
                }
            }
            next += 1;
        }

        facts
    }

    fn plain_addition(&self, def: &EffectDef) -> Option<(AttributeId, f32)> {
        let [modifier] = &def.modifiers[..] else { return None };
        let (operation, magnitude) = modifier.change();
        let is_plain = operation == Operation::Add
            && modifier.when.is_none()
            && def.cues.is_empty()
            && !self.attributes[modifier.attribute].is_meta();

        is_plain.then_some(modifier.attribute).zip(magnitude.constant())
    }

    /// Ranks each attribute after those that limit it, that it derives from, or that its modifiers read live.
    fn order_attributes(&mut self, loader: &mut Loader<'_>) {
        let mut needs = vec![Vec::new(); self.attributes.len()];
        let mut facts = self.attributes.map(|_, _| AttributeAnalysis::default());
        for (id, def) in self.attributes.iter() {
            let derived = def.derived.iter().flat_map(|magnitude| magnitude.inputs(self));
            let derived = derived.filter_map(|input| {
                if let MagnitudeInput::Attribute { attribute, .. } = input {
                    Some(attribute)
                } else {
                    None
                }
            });

            needs[id.index()].extend(
                def.min
                    .iter()
                    .chain(&def.max)
                    .filter_map(|limit| limit.attribute())
                    .chain(derived)
                    .map(Id::index),
            );

            if let Some(max) = def.max.and_then(|max| max.attribute()) {
                facts[max].followers.push(id);
            }
        }

        for (_, effect) in self
            .effects
            .iter()
            .filter(|(_, effect)| !effect.is_instant() && effect.period.is_none())
        {
            for modifier in &effect.modifiers {
                facts[modifier.attribute].is_modified = true;
                for input in modifier.change().1.inputs(self) {
                    let own_base = matches!(input,
                    MagnitudeInput::Attribute { attribute, base: true, .. }
                    if attribute == modifier.attribute);
                    needs[modifier.attribute.index()]
                        .extend(input.follows(false).filter(|_| !own_base).map(Id::index));
                }
            }
        }

        let order = dependency_order(&needs).unwrap_or_else(|cycle| {
            let names: Vec<_> = cycle
                .iter()
                .chain(&cycle[..1])
                .map(|&i| self.names.of(AttributeId::from_index(i)))
                .collect();

            let message = format!(
                "attributes depend on each other in a circle: `{}`",
                names.join("` needs `")
            );

            let help = Some("limits, `derived` and `live` modifiers all count".into());
            loader.problems.report(
                Severity::Error,
                loader.node(AttributeId::from_index(cycle[0])).span,
                message,
                help,
            );
            Vec::new()
        });

        for (rank, attribute) in order.into_iter().enumerate() {
            let id = AttributeId::from_index(attribute);
            facts[id].rank = rank;
            for &need in needs[attribute].iter() {
                facts[AttributeId::from_index(need)].dependents |= bit(id);
            }
        }

        self.attribute_facts = facts;
    }
}
