//! The events of a run, by name.

use sinew_core::data::{Data, Value, to_value};
use sinew_core::{Names, PawnId};
use sinew_input::{ActionEvent, Phase};
use sinew_sim::Event;

/// One event of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogEntry {
    /// The tick of the event.
    pub tick: u32,
    /// The pawn or the other holder that the event happened to, and its name in the scenario.
    pub pawn: Option<(PawnId, String)>,
    /// The kind of event, as an expectation names it.
    pub kind: String,
    /// The event's fields, with ids as names.
    pub fields: Value,
}

impl LogEntry {
    fn new(tick: u32, pawn: Option<PawnId>, what: &Value, names: &Names) -> Self {
        let (kind, fields) = what.as_variant().unwrap_or(("unknown", what));
        Self {
            tick,
            pawn: pawn.map(|pawn| (pawn, pawn_name(pawn, names))),
            kind: kind.into(),
            fields: fields.clone(),
        }
    }

    pub(crate) fn of_event(tick: u32, event: &Event, names: &Names) -> Self {
        Self::new(tick, event.pawn, &event.to_value(names), names)
    }

    pub(crate) fn of_action(
        tick: u32,
        pawn: Option<PawnId>,
        event: &ActionEvent,
        names: &Names,
    ) -> Self {
        let name = |value| to_value::<Phase>(value, names).unwrap_or_default().to_string();
        let fields =
            Value::table([("action".into(), Data::Text(names.of(event.action).into()).into())]);
        Self::new(tick, pawn, &Value::table([(name(&event.phase), fields)]), names)
    }

    /// A field as text. For a reason, this is only the reason's name.
    pub fn field(&self, key: &str) -> Option<String> {
        let value = self.fields.get(key).filter(|value| !matches!(value.data, Data::Null))?;
        Some(value.as_variant().map_or_else(|| value.to_string(), |(name, _)| name.into()))
    }

    /// The event without its tick.
    pub(crate) fn summary(&self) -> String {
        let holder = self.pawn.as_ref().map_or("world", |pawn| &pawn.1);
        format!("{holder}: {}{}", self.kind, self.listed_fields())
    }

    /// The fields that tell a reader something, each after a space.
    pub(crate) fn listed_fields(&self) -> String {
        let shown = |entry: &&sinew_core::data::Entry| {
            !matches!(entry.value.data, Data::Null | Data::Bool(false))
                && !["id", "handle"].contains(&entry.key.as_str())
        };

        let fields = self
            .fields
            .entries()
            .iter()
            .filter(shown)
            .map(|entry| format!(" {}={}", entry.key, rounded(&entry.value)));

        fields.collect()
    }
}

impl std::fmt::Display for LogEntry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "tick {:>4}  {}", self.tick, self.summary())
    }
}

pub(crate) fn pawn_name(pawn: PawnId, names: &Names) -> String {
    to_value(&pawn, names).unwrap_or_default().to_string()
}

/// `value` with its numbers cut to three decimals, for people to read.
pub(crate) fn rounded(value: &Value) -> Value {
    match &value.data {
        Data::Float(number) => Data::Float((number * 1000.0).round() / 1000.0 + 0.0).into(),
        Data::List(items) => Data::List(items.iter().map(rounded).collect()).into(),
        Data::Table(entries) => {
            Value::table(entries.iter().map(|entry| (entry.key.clone(), rounded(&entry.value))))
        }
        _ => value.clone(),
    }
}
