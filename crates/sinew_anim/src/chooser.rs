//! Tables that turn facts into a name.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Shorthand};
use sinew_core::{Id, Names, Table, TagCounts, TagQuery};

sinew_core::define_id!(
    /// Names a [`Chooser`].
    ChooserId, "$id:chooser", "choosers"
);

/// How deep choosers may ask each other.
const MAX_DEPTH: usize = 4;
/// How many other choosers one result may ask.
const MAX_ASKED: usize = 8;
/// The longest result, in bytes.
const MAX_LENGTH: usize = 1024;

/// What a fact must be. A bare word is `is`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("is"))]
struct Test {
    /// Text that fits this, in any letter case. `*` is any text, and `|` parts choices.
    #[serde(alias = "$value")]
    is: Option<String>,
    /// A number over this.
    above: Option<f32>,
    /// A number under this.
    below: Option<f32>,
    /// A number that is this or more.
    at_least: Option<f32>,
    /// A number that is this or less.
    at_most: Option<f32>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Row {
    /// A test for each of some facts. A fact that is not known fails.
    #[serde(default)]
    when: BTreeMap<String, Test>,
    /// A query on the pawn's tags.
    tags: Option<TagQuery>,
    /// The result. `{NAME}` in it is that chooser's result, or else that fact.
    choose: String,
}

/// A table that chooses a clip, as `[choosers.NAME]` defines it.
///
/// [`AnimationLibrary::choose`](crate::AnimationLibrary::choose) asks one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Chooser {
    /// The rows of the table. The first that holds is taken.
    rows: Vec<Row>,
}

/// What a chooser is told.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Facts<'a> {
    /// The facts that are words, each after its name.
    pub words: &'a [(&'a str, &'a str)],
    /// The facts that are numbers, each after its name.
    pub numbers: &'a [(&'a str, f32)],
    /// The pawn's tags.
    pub tags: Option<&'a TagCounts>,
}

impl<'a> Facts<'a> {
    /// These facts, with no tags.
    pub fn new(words: &'a [(&'a str, &'a str)], numbers: &'a [(&'a str, f32)]) -> Self {
        Self { words, numbers, tags: None }
    }

    fn word(&self, name: &str) -> Option<&'a str> {
        self.words.iter().find(|(fact, _)| fact.eq_ignore_ascii_case(name)).map(|&(_, word)| word)
    }

    fn passes(&self, name: &str, test: &Test) -> bool {
        let number = self
            .numbers
            .iter()
            .find(|(fact, _)| fact.eq_ignore_ascii_case(name))
            .map(|&(_, number)| number);
        let within = |bound: Option<f32>, holds: fn(&f32, &f32) -> bool| {
            bound.is_none_or(|bound| number.is_some_and(|number| holds(&number, &bound)))
        };

        test.is.as_ref().is_none_or(|is| {
            self.word(name)
                .is_some_and(|word| is.split('|').any(|choice| fits(choice.trim(), word)))
        }) && within(test.above, f32::gt)
            && within(test.below, f32::lt)
            && within(test.at_least, f32::ge)
            && within(test.at_most, f32::le)
    }
}

/// Whether text fits a pattern, in any letter case, where `*` is any text.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.as_bytes().split(|letter| *letter == b'*');
    let mut text = text.as_bytes();
    let first = parts.next().unwrap_or_default();
    let last = parts.next_back();
    let starts = |text: &[u8], part: &[u8]| {
        text.get(..part.len()).is_some_and(|start| start.eq_ignore_ascii_case(part))
    };

    if !starts(text, first) {
        return false;
    }

    text = &text[first.len()..];
    for part in parts {
        let Some(at) = (0..=text.len()).find(|at| starts(&text[*at..], part)) else { return false };
        text = &text[at + part.len()..];
    }

    last.map_or(text.is_empty(), |last| {
        starts(&text[text.len().saturating_sub(last.len())..], last)
    })
}

/// The names in braces.
fn placeholders(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['{', '}']).skip(1).step_by(2)
}

/// Reports choosers that ask each other too deeply, and results whose braces are wrong.
pub(crate) fn check(loader: &mut Loader<'_>, choosers: &Table<ChooserId, Chooser>) {
    let asked = |chooser: &Chooser| {
        let names = chooser.rows.iter().flat_map(|row| placeholders(&row.choose));
        names.filter_map(|name| loader.names.find::<ChooserId>(name)).collect::<Vec<_>>()
    };

    let asked = choosers.map(|_, chooser| asked(chooser));

    let mut depths = vec![0; choosers.len()];
    for _ in 0..=MAX_DEPTH {
        depths = asked
            .iter()
            .map(|(_, others)| {
                others.iter().map(|other| depths[other.index()] + 1).max().unwrap_or(0)
            })
            .collect();
    }

    loader.check_all(choosers, |loader, id, chooser, node| {
        loader.require(
            depths[id.index()] <= MAX_DEPTH,
            node,
            "choosers ask each other in a circle, or more than 4 deep",
        );

        for (row, node) in chooser.rows.iter().zip(node.at("rows").items()) {
            let braces = row.choose.chars().filter(|letter| "{}".contains(*letter));
            let paired = braces.clone().zip("{}".chars().cycle()).all(|(brace, due)| brace == due)
                && braces.count() % 2 == 0;

            loader.require(
                paired && placeholders(&row.choose).count() <= MAX_ASKED,
                node.at("choose"),
                "this must have at most 8 names, each between `{` and `}`",
            );
        }
    });
}

/// Appends a chooser's result to `result`. Returns `None` if it has none.
pub(crate) fn choose(
    choosers: &Table<ChooserId, Chooser>,
    names: &Names,
    id: ChooserId,
    facts: &Facts<'_>,
    result: &mut String,
) -> Option<()> {
    let holds = |row: &&Row| {
        let tagged = row
            .tags
            .as_ref()
            .is_none_or(|query| query.matches(facts.tags.into_iter().flat_map(TagCounts::iter)));
        tagged && row.when.iter().all(|(name, test)| facts.passes(name, test))
    };

    let row = choosers.get(id)?.rows.iter().find(holds)?;

    // Text and names in braces take turns.
    for (part, is_name) in row.choose.split(['{', '}']).zip([false, true].into_iter().cycle()) {
        match is_name.then(|| names.find(part)) {
            _ if result.len() > MAX_LENGTH => return None,
            None => result.push_str(part),
            Some(Some(other)) => choose(choosers, names, other, facts, result)?,
            Some(None) => result.push_str(facts.word(part)?),
        }
    }

    result.make_ascii_lowercase();
    Some(())
}
