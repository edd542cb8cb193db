//! Unreal's `DefaultGameplayTags.ini`, and the lists under `Config/Tags`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use sinew_core::data::{Data, Entry, Value};
use sinew_core::{Diagnostics, FileId, Problems, Span, TagTree, file};

/// What an Unreal tag file declares.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UnrealTags {
    /// The tags, sorted, without the parents that they imply.
    pub tags: Vec<String>,
    /// Old names, each with its new one.
    pub redirects: BTreeMap<String, String>,
}

impl UnrealTags {
    /// Reads a file. Returns its tags and any warnings.
    ///
    /// # Errors
    /// Every problem in the file.
    pub fn read(path: impl AsRef<Path>) -> Result<(Self, Diagnostics), Diagnostics> {
        Self::from_ini(&path.as_ref().display().to_string(), &file::read_text(path.as_ref())?)
    }

    /// Reads the text of a file. `name` names it in messages.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_ini(name: &str, text: &str) -> Result<(Self, Diagnostics), Diagnostics> {
        let mut problems = Problems::default();
        let sections = Self::sections(name, text, &mut problems);
        let mut tags: Vec<_> =
            sections.at("tags").at("declare").items().iter().map(Value::to_string).collect();
        tags.sort();

        let redirects = sections
            .at("redirects")
            .at("tags")
            .entries()
            .iter()
            .map(|entry| (entry.key.clone(), entry.value.to_string()));

        problems.into_result(Some(Self { tags, redirects: redirects.collect() }))
    }

    /// The file as the `[tags]` and `[redirects.tags]` of a pack.
    pub(crate) fn sections(name: &str, text: &str, problems: &mut Problems) -> Value {
        let mut reader = Reader {
            file: problems.add_file(name, text),
            text,
            problems,
            tags: BTreeMap::new(),
            redirects: BTreeMap::new(),
        };

        // Lines before any heading are read too, since people paste them that way.
        let mut ours = true;
        let mut any = false;

        for line in text.lines().map(str::trim).filter(|line| {
            !line.is_empty() && !line.starts_with([';', '#']) && !line.starts_with("//")
        }) {
            if line.starts_with('[') {
                ours = line.to_lowercase().contains("gameplaytags");
                any |= ours;
            } else if ours {
                any |= reader.line(line);
            }
        }

        if !any {
            let message = "this file has no gameplay tags section, such as [/Script/GameplayTags.GameplayTagsSettings]";
            reader.problems.error(reader.file.span(0..0), message);
        }

        let table = |key: &str, value| Value::table([(key.to_owned(), value)]);
        let mut tags: Vec<_> = reader.tags.into_values().collect();
        tags.sort_by_key(|tag| tag.0);

        let tags = table("declare", Data::List(tags.into_iter().map(|tag| tag.1).collect()).into());
        let redirects = table("tags", Data::Table(reader.redirects.into_values().collect()).into());
        Value::table([("tags".into(), tags), ("redirects".into(), redirects)])
    }
}

struct Reader<'a> {
    file: FileId,
    text: &'a str,
    problems: &'a mut Problems,
    /// Each tag by its lower-case name, with its offset in the text.
    tags: BTreeMap<String, (usize, Value)>,
    redirects: BTreeMap<String, Entry>,
}

impl Reader<'_> {
    /// The byte range of `part`, which is a slice of the text.
    fn range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn span(&self, part: &str) -> Span {
        self.file.span(self.range(part))
    }

    /// Reads one line. Returns false if it is not about tags.
    fn line(&mut self, line: &str) -> bool {
        let (key, value) = line.split_once('=').unwrap_or((line, &line[line.len()..]));
        let operator = key.chars().next();
        let key = key.trim_start_matches(['+', '-', '.', '!']).trim().to_lowercase();

        match (key.as_str(), operator) {
            ("gameplaytaglist" | "restrictedgameplaytaglist", Some('!')) => self.tags.clear(),
            ("gameplaytagredirects", Some('!')) => self.redirects.clear(),
            ("gameplaytaglist" | "restrictedgameplaytaglist", _) => {
                let Some(tag) = self.field(line, value, "Tag") else { return true };
                let name = tag.to_string().to_lowercase();
                let at = self.range(line).start;

                if operator == Some('-') {
                    self.tags.remove(&name);
                } else {
                    self.tags.entry(name).or_insert((at, tag));
                }
            }
            // Unreal accepts such a redirect, and nothing comes of it.
            ("gameplaytagredirects", _) if leads_nowhere(value) => {}
            ("gameplaytagredirects", _) => {
                let Some((old, new)) = self
                    .field(line, value, "OldTagName")
                    .and_then(|old| Some((old, self.field(line, value, "NewTagName")?)))
                else {
                    return true;
                };

                if operator == Some('-') {
                    self.redirects.remove(&old.to_string().to_lowercase());
                } else {
                    self.redirects.insert(
                        old.to_string().to_lowercase(),
                        Entry { key: old.to_string(), span: old.span, value: new },
                    );
                }
            }
            ("gameplaytagtablelist", Some('+' | '.' | 'g' | 'G')) => {
                self.problems.warn(
                    self.span(line),
                    "this data table is a binary asset, so its tags are not imported",
                );
            }
            _ if line.contains("(Tag=") => self.problems.warn(
                self.span(line),
                "this line is not a `GameplayTagList`, so its tag is not imported",
            ),
            _ => return false,
        }

        true
    }

    /// The tag under `wanted` in `(Key="value",Other=value)`.
    fn field(&mut self, line: &str, value: &str, wanted: &str) -> Option<Value> {
        let found = fields(value).and_then(|fields| {
            let (_, text) = fields
                .into_iter()
                .find(|field| field.0.eq_ignore_ascii_case(wanted))
                .ok_or(format!("`{wanted}` is missing"))?;
            TagTree::check_name(text).map(|()| text).map_err(|flaw| flaw.to_string())
        });

        let text = found.map_err(|message| self.problems.error(self.span(line), message)).ok()?;
        Some(Value { data: Data::Text(text.into()), span: self.span(text) })
    }
}

/// Whether a redirect's new name is empty, or is Unreal's `None`.
fn leads_nowhere(value: &str) -> bool {
    let is_empty_name = |(key, name): &(&str, &str)| {
        key.eq_ignore_ascii_case("NewTagName")
            && (name.trim().is_empty() || name.eq_ignore_ascii_case("None"))
    };
    fields(value).is_ok_and(|fields| fields.iter().any(is_empty_name))
}

/// The keys and values between brackets. Quoted text may hold commas, brackets and `\"`.
fn fields(value: &str) -> Result<Vec<(&str, &str)>, String> {
    let inside = value
        .trim()
        .strip_prefix('(')
        .ok_or("expected a value in brackets, as in (Tag=\"A.B\")")?;

    let mut fields = Vec::new();
    let mut start = 0;
    let mut quoted = false;
    let mut escaped = false;
    let mut depth = 0;

    for (at, character) in inside.char_indices() {
        match character {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            '“' | '”' if !quoted => return Err("use straight quotes".into()),
            '(' if !quoted => depth += 1,
            ')' if !quoted && depth > 0 => depth -= 1,
            ',' | ')' if !quoted && depth == 0 => {
                if let Some((key, text)) = inside[start..at].split_once('=') {
                    let text = text.trim();
                    fields.push((
                        key.trim(),
                        text.strip_prefix('"')
                            .and_then(|text| text.strip_suffix('"'))
                            .unwrap_or(text),
                    ));
                }

                if character == ')' {
                    return Ok(fields);
                }
                start = at + 1;
            }
            _ => {}
        }
    }

    Err(if quoted { "a quote is not closed" } else { "the closing bracket is missing" }.into())
}
