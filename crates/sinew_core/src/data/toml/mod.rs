//! Reading a TOML file as a [`Value`].
//!
//! `toml_parser` checks the syntax. Its events go straight into values, since the tree of the `toml` crate takes up to
//! 400 times a file's size.

mod builder;
mod tables;

use toml_parser::parser::{ValidateWhitespace, parse_document};
use toml_parser::{Expected, ParseError, Source};

use self::builder::Builder;
use super::{Data, Value};
use crate::file::check_decoded;
use crate::{FileId, Problems, Severity};

/// How deep tables and lists may nest.
const MAX_DEPTH: usize = 64;
/// The most syntax errors that are kept of one file.
const MAX_ERRORS: usize = 4096;
/// The bytes that the tokens and the keys of any file may take, and how many more for each of its own bytes.
const BASE_BYTES: usize = 85 << 20;
const BYTES_PER_BYTE: usize = 18;
/// About how many bytes a key takes, with its table.
const BYTES_PER_KEY: usize = 200;

/// Parses one TOML file. Syntax errors go to `problems`, and then there is no value.
#[doc(hidden)]
pub fn parse_toml(name: &str, text: &str, problems: &mut Problems) -> Option<Value> {
    let file = problems.admit_file(name, text)?;
    let before = problems.errors();

    let mut errors = Vec::new();
    let mut keep = |error| errors.extend((errors.len() < MAX_ERRORS).then_some(error));
    let Some(mut value) = parse(text, file, &mut keep) else {
        let message = "this file is over the limit of memory, which is 20 times its size plus 100 MiB; split it";
        problems.error(file.span(0..1), message);
        return None;
    };

    if errors.is_empty() {
        check(&mut value, 0, problems);
    }
    report_syntax(errors, text, file, problems);
    (problems.errors() == before).then_some(value)
}

/// The file's table, or `None` if that would take too much memory.
fn parse(text: &str, file: FileId, errors: &mut dyn toml_parser::ErrorSink) -> Option<Value> {
    let source = Source::new(text);
    let token_count = source.lex().count();
    let allowed = BASE_BYTES + BYTES_PER_BYTE * text.len();
    let for_keys = allowed.checked_sub(token_count * size_of::<toml_parser::lexer::Token>())?;

    let mut tokens = Vec::with_capacity(token_count);
    tokens.extend(source.lex());
    let mut builder = Builder::new(source, file, for_keys / BYTES_PER_KEY);
    parse_document(&tokens, &mut ValidateWhitespace::new(&mut builder, source), errors);
    builder.finish()
}

fn too_deep() -> String {
    format!("this nests deeper than the limit of {MAX_DEPTH}")
}

/// Reports what is good TOML, but is nothing that Sinew can hold. It also drops the entries that were moved.
fn check(value: &mut Value, depth: usize, problems: &mut Problems) {
    let flaw = match &mut value.data {
        _ if depth > MAX_DEPTH => Some(too_deep()),
        Data::Text(text) => check_decoded(text).err(),
        Data::Int(number) => {
            i64::try_from(*number).is_err().then(|| "this number is too large".into())
        }
        Data::List(items) => {
            for item in items {
                check(item, depth + 1, problems);
            }
            None
        }
        Data::Table(entries) => {
            entries.retain(|entry| !tables::has_moved(entry));
            for entry in entries {
                if let Err(flaw) = check_decoded(&entry.key) {
                    problems.error(entry.span, flaw);
                }
                check(&mut entry.value, depth + 1, problems);
            }
            None
        }
        _ => None,
    };

    if let Some(flaw) = flaw {
        problems.error(value.span, flaw);
    }
}

/// One syntax error confuses the parser for the rest of its line, so each line reports one.
fn report_syntax(mut errors: Vec<ParseError>, text: &str, file: FileId, problems: &mut Problems) {
    let place_of =
        |error: &ParseError| error.unexpected().map_or(0..0, |span| span.start()..span.end());
    errors.sort_by_key(|error| place_of(error).start);

    let mut line_end = None;
    for error in errors {
        let place = place_of(&error);
        if line_end.is_some_and(|end| place.start <= end) {
            continue;
        }

        let rest = text.get(place.start..).unwrap_or_default();
        line_end = Some(place.start + rest.find('\n').unwrap_or(rest.len()));
        let help = syntax_help(text.get(..place.start).unwrap_or_default(), rest);
        let span = file.span(place.start..place.end.max(1));
        problems.report(Severity::Error, span, describe(&error), help.map(String::from));
    }
}

fn describe(error: &ParseError) -> String {
    let name = |expected: &Expected| match expected {
        Expected::Literal("\n") => "newline".into(),
        Expected::Literal(text) => format!("`{text}`"),
        Expected::Description(text) => text.to_string(),
        _ => "something else".into(),
    };

    let expected: Vec<_> = error.expected().unwrap_or_default().iter().map(name).collect();
    match expected.is_empty() {
        true => format!("invalid TOML: {}", error.description()),
        false => format!("invalid TOML: {}, expected {}", error.description(), expected.join(", ")),
    }
}

/// Suggests a fix for the syntax errors that word processors and other locales cause.
fn syntax_help(before: &str, rest: &str) -> Option<&'static str> {
    let digit = |c: char| c.is_ascii_digit();
    let line = rest.lines().next().unwrap_or_default();
    let (before, rest) =
        before.strip_suffix(',').map_or((before, rest.strip_prefix(',')), |b| (b, Some(rest)));

    if before.ends_with(digit) && rest.is_some_and(|rest| rest.starts_with(digit)) {
        Some("write decimals with a point, as in 1.5")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes")
    } else {
        line.contains('\u{a0}').then_some("this line holds a no-break space")
    }
}
