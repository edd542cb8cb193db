//! Matching events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{
    AbilityEvent, AbilityId, AttributeId, EffectId, EndReason, Refusal, StepFailure, StepNameId,
};
use sinew_combat::{Denial, FireRefusal, Reaction, WeaponId, Zone};
use sinew_core::data::{Data, Loader, Shorthand, Value, to_value, variants_of};
use sinew_core::{CellId, Id, Names, PawnId, Severity, Tag, did_you_mean};
use sinew_input::{ActionId, ModeId, Phase};
use sinew_sim::BehaviorId;
use sinew_sim::{
    CommandRefusal, HolderId, LevelId, MoveReasonId, MovementId, ObjectDefId, PropId, WorldEvent,
};
use sinew_sim::{ItemId, ItemRefusal};

use crate::log::LogEntry;
use crate::near::TOLERANCE;

/// An event of one kind, with any of its fields.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("kind"))]
pub(crate) struct Pattern {
    #[serde(alias = "$value")]
    kind: String,
    /// Exactly how many there are, over the ticks looked at.
    pub count: Option<usize>,
    ability: Option<AbilityId>,
    effect: Option<EffectId>,
    attribute: Option<AttributeId>,
    action: Option<ActionId>,
    tag: Option<Tag>,
    cell: Option<CellId>,
    mode: Option<ModeId>,
    movement: Option<MovementId>,
    prop: Option<PropId>,
    source: Option<PawnId>,
    target: Option<PawnId>,
    reason: Option<String>,
    stacks: Option<u16>,
    spoke: Option<u8>,
    inhibited: Option<bool>,
    local: Option<bool>,
    old: Option<f32>,
    new: Option<f32>,
    magnitude: Option<f32>,
    range: Option<f32>,
    at: Option<Vec<f32>>,
    weapon: Option<WeaponId>,
    damage: Option<f32>,
    zone: Option<Zone>,
    reaction: Option<Reaction>,
    critical: Option<bool>,
    step: Option<StepNameId>,
    cause: Option<String>,
    object: Option<HolderId>,
    object_type: Option<ObjectDefId>,
    owner: Option<HolderId>,
    level: Option<LevelId>,
    on: Option<bool>,
    item: Option<ItemId>,
    amount: Option<u16>,
    slot: Option<Tag>,
    team: Option<u8>,
    player: Option<HolderId>,
    killer: Option<HolderId>,
    assists: Option<Vec<PawnId>>,
    winner: Option<HolderId>,
    /// The behaviour that a bot has begun.
    behavior: Option<BehaviorId>,
    /// The goal that a bot cannot reach.
    goal: Option<Vec<f32>>,
}

/// Reports `name` unless it is one of `known`.
pub(crate) fn require_known(
    loader: &mut Loader<'_>,
    node: &Value,
    what: &str,
    name: &str,
    known: &[&str],
) {
    if !known.contains(&name) {
        let help = did_you_mean(name, known.iter().copied());
        loader.problems.report(
            Severity::Error,
            node.span,
            format!("unknown {what} `{name}`"),
            help,
        );
    }
}

/// The names of an enum's variants.
pub(crate) fn names_of<T: serde::de::DeserializeOwned>() -> Vec<&'static str> {
    variants_of::<T>().into_iter().map(|variant| variant.0).collect()
}

impl Pattern {
    /// Reports a kind of event, a field, a cause or a reason that does not exist.
    pub(crate) fn validate(&self, loader: &mut Loader<'_>, node: &Value) {
        let actions = names_of::<Phase>().into_iter().map(|phase| (phase, &["action"][..]));
        let kinds: Vec<_> = variants_of::<AbilityEvent>()
            .into_iter()
            .chain(variants_of::<WorldEvent>())
            .chain(actions)
            .collect();
        let kind_names: Vec<_> = kinds.iter().map(|(name, _)| *name).collect();
        require_known(loader, node.at("kind"), "event", &self.kind, &kind_names);

        let Some((_, fields)) = kinds.iter().find(|(name, _)| *name == self.kind) else { return };
        for entry in
            node.entries().iter().filter(|entry| !["kind", "count"].contains(&entry.key.as_str()))
        {
            require_known(loader, &entry.value, "field of this event", &entry.key, fields);
        }
        if let Some(cause) = &self.cause {
            require_known(loader, node.at("cause"), "cause", cause, &names_of::<StepFailure>());
        }

        let Some(reason) = &self.reason else { return };
        let move_reasons: Vec<_> = loader.names.all(MoveReasonId::KIND).map(String::from).collect();
        let known = match self.kind.as_str() {
            "move_refused" => move_reasons.iter().map(String::as_str).collect(),
            "weapon_refused" => names_of::<FireRefusal>(),
            "command_refused" => names_of::<CommandRefusal>(),
            "item_refused" => names_of::<ItemRefusal>(),
            "hit_denied" => names_of::<Denial>(),
            kind if kind.ends_with("refused") => names_of::<Refusal>(),
            _ => names_of::<EndReason>(),
        };
        require_known(loader, node.at("reason"), "reason", reason, &known);
    }

    /// Whether `entry` is of this kind, and has every field of this pattern.
    pub(crate) fn matches(&self, entry: &LogEntry, names: &Names) -> bool {
        if self.kind != entry.kind {
            return false;
        }

        let wanted = to_value(self, names).unwrap_or_default();
        wanted.entries().iter().all(|field| {
            entry.fields.get(&field.key).is_none_or(|actual| agrees(&field.value, actual))
        })
    }
}

/// Whether a field of an event or a state is what is asked for. Of a table, only the keys that are given count.
pub(crate) fn agrees(wanted: &Value, actual: &Value) -> bool {
    match (&wanted.data, wanted.as_number().zip(actual.as_number())) {
        (Data::Null, _) => true,
        (_, Some((wanted, actual))) => (wanted - actual).abs() <= TOLERANCE,
        (Data::Text(name), _) => actual.as_variant().is_some_and(|(actual, _)| actual == name),
        (Data::List(items), _) => {
            items.len() == actual.items().len()
                && items.iter().zip(actual.items()).all(|(a, b)| agrees(a, b))
        }
        (Data::Table(entries), _) => entries
            .iter()
            .all(|entry| actual.get(&entry.key).is_some_and(|actual| agrees(&entry.value, actual))),
        _ => wanted.fingerprint() == actual.fingerprint(),
    }
}
