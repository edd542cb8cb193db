//! Routines: lists of steps that abilities share. Each `call` is replaced by its routine's steps before a pack is read,
//! so an argument can be anything that a step can hold, and a call costs a tick nothing.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Data, Entry, Shorthand, Value};
use sinew_core::{Id, Problems, Severity, did_you_mean};

use crate::AbilityId;

sinew_core::define_id!(
    /// Names a routine.
    RoutineId, "$id:routine", "routines"
);

/// The most calls that can be inside each other.
const MAX_DEPTH: usize = 8;
/// The most values, and bytes of text, that all the calls of a pack can add to it.
const MAX_SIZE: usize = 4_000_000;

/// Steps that abilities share, as `[routines.NAME]` defines them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RoutineDef {
    /// The names of the arguments that every call must give.
    arguments: Vec<String>,
    /// The arguments that a call may leave out, each with the value that it then has.
    #[schemars(schema_with = "any_table")]
    defaults: BTreeMap<String, Value>,
    /// The steps. The text `$NAME` stands for an argument, alone or in a formula.
    #[schemars(schema_with = "any_list")]
    steps: Vec<Value>,
}

/// The settings of the step `call`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("routine"))]
#[expect(dead_code, reason = "a call is read only to report it, when it could not be replaced")]
pub(crate) struct Call {
    /// The routine to run.
    #[serde(alias = "$value")]
    routine: RoutineId,
    /// The routine's arguments, by name.
    #[serde(default)]
    #[schemars(schema_with = "any_table")]
    with: BTreeMap<String, Value>,
}

fn any_table(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": "object" })
}

fn any_list(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": "array" })
}

/// Replaces each `call` among the abilities of a pack by the steps of its routine.
#[doc(hidden)]
pub fn expand_calls(root: &mut Value, problems: &mut Problems) {
    let Some(routines) = root.get(RoutineId::SECTION).cloned() else { return };
    let Data::Table(sections) = &mut root.data else { return };

    let by_name = routines.entries().iter().map(|entry| (entry.key.to_lowercase(), &entry.value));
    let mut expander = Expander { routines: by_name.collect(), problems, room: MAX_SIZE };

    let abilities = sections.iter_mut().filter(|section| section.key == AbilityId::SECTION);
    for ability in abilities.flat_map(|section| children(&mut section.value)) {
        expander.expand(ability, 0);
    }
}

/// The items of a list, or the values of a table.
fn children(value: &mut Value) -> Vec<&mut Value> {
    match &mut value.data {
        Data::List(items) => items.iter_mut().collect(),
        Data::Table(entries) => entries.iter_mut().map(|entry| &mut entry.value).collect(),
        _ => Vec::new(),
    }
}

/// How many values there are in `value`, with a text counted by its bytes.
fn size_of_value(value: &Value) -> usize {
    let of_entries = value.entries().iter().map(|entry| &entry.value);
    let inner: usize = value.items().iter().chain(of_entries).map(size_of_value).sum();
    1 + value.as_text().map_or(0, str::len) + inner
}

/// The arguments of one call. Of two with one name, the first counts.
type Arguments<'a> = [&'a Entry];

struct Expander<'a> {
    routines: BTreeMap<String, &'a Value>,
    problems: &'a mut Problems,
    /// What is left of [`MAX_SIZE`].
    room: usize,
}

impl Expander<'_> {
    /// Replaces the calls in `value`, which is inside `depth` others. A call with a problem becomes no steps.
    fn expand(&mut self, value: &mut Value, depth: usize) {
        let Some((routine, call)) = self.as_call(value) else {
            for child in children(value) {
                self.expand(child, depth);
            }
            return;
        };

        let steps = if depth < MAX_DEPTH {
            self.steps_of(&routine, &call)
        } else {
            let message =
                format!("routines call each other in a circle here, or more than {MAX_DEPTH} deep");
            self.problems.error(call.span, message);
            None
        };

        value.data = steps.map_or(Data::List(Vec::new()), |steps| steps.data);
        self.expand(value, depth + 1);
    }

    /// The routine and the settings of a call. Anything else is left for the reader, which reports an unknown name.
    fn as_call(&self, value: &Value) -> Option<(Value, Value)> {
        let [Entry { key, value: call, .. }] = value.entries() else { return None };
        let is_known = |entry: &Entry| {
            entry.key == "routine"
                || (entry.key == "with" && matches!(entry.value.data, Data::Table(_)))
        };
        if key != "call" || !call.entries().iter().all(is_known) {
            return None;
        }

        let routine = self.routines.get(&call.at("routine").as_text()?.to_lowercase())?;
        Some((Value::clone(routine), call.clone()))
    }

    /// A routine's steps, with the arguments of a call filled in.
    fn steps_of(&mut self, routine: &Value, call: &Value) -> Option<Value> {
        let given = call.get("with").map_or(&[][..], Value::entries);
        let defaults = routine.get("defaults").map_or(&[][..], Value::entries);
        let mut required = routine
            .get("arguments")
            .map_or(&[][..], Value::items)
            .iter()
            .filter_map(Value::as_text);
        let known = required.clone().chain(defaults.iter().map(|entry| entry.key.as_str()));

        if let Some(extra) = given.iter().find(|entry| !known.clone().any(|name| name == entry.key))
        {
            let message = format!("this routine has no argument `{}`", extra.key);
            self.problems.report(
                Severity::Error,
                extra.span,
                message,
                did_you_mean(&extra.key, known),
            );
            return None;
        }

        let arguments: Vec<_> = given.iter().chain(defaults).collect();
        if let Some(missing) =
            required.find(|name| arguments.iter().all(|entry| entry.key != *name))
        {
            self.problems
                .error(call.span, format!("this call needs the argument `{missing}` under `with`"));
            return None;
        }

        let steps = routine.get("steps").filter(|steps| !steps.items().is_empty())?;
        let mut steps = self.copy(steps, call)?;
        self.fill_in(&mut steps, &arguments)?;
        Some(steps)
    }

    /// A copy of `value`, if the pack has room for it. The first that has none is reported at `place`.
    fn copy(&mut self, value: &Value, place: &Value) -> Option<Value> {
        if self.room == 0 {
            return None;
        }

        self.room = self.room.saturating_sub(size_of_value(value));
        if self.room == 0 {
            self.problems
                .error(place.span, "the calls of this pack add more than 4 MB of steps to it");
            return None;
        }
        Some(value.clone())
    }

    /// Replaces each `$NAME` in `value` by its argument.
    fn fill_in(&mut self, value: &mut Value, arguments: &Arguments<'_>) -> Option<()> {
        let Some(text) = value.as_text().filter(|text| text.contains('$')) else {
            return children(value)
                .into_iter()
                .try_for_each(|child| self.fill_in(child, arguments));
        };

        let mut parts = text.split('$');
        let mut filled = parts.next().unwrap_or_default().to_owned();

        for part in parts {
            let end = part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len());
            let (name, rest) = part.split_at(end);
            let argument = self.argument(name, value, arguments)?;
            if name.len() + 1 == text.len() {
                *value = argument;
                return Some(());
            }

            filled += &self.as_formula(&argument)?;
            filled += rest;
        }

        value.data = Data::Text(filled);
        Some(())
    }

    /// The value of the argument that `place` names.
    fn argument(&mut self, name: &str, place: &Value, arguments: &Arguments<'_>) -> Option<Value> {
        if let Some(entry) = arguments.iter().find(|entry| entry.key == name) {
            return self.copy(&entry.value, place);
        }

        let help = did_you_mean(name, arguments.iter().map(|entry| entry.key.as_str()));
        self.problems.report(
            Severity::Error,
            place.span,
            format!("this routine has no argument `{name}`"),
            help,
        );
        None
    }

    /// An argument as a part of a formula. All but a name or a plain number is bracketed.
    fn as_formula(&mut self, argument: &Value) -> Option<String> {
        if argument.as_text().is_none() && argument.as_number().is_none() {
            self.problems.error(
                argument.span,
                "this argument is used in a formula, so it must be a number or text",
            );
            return None;
        }

        let text = argument.to_string();
        let is_one_word = text.chars().all(crate::formula::is_word);
        Some(if is_one_word { text } else { format!("({text})") })
    }
}
