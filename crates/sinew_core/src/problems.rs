//! Collecting the problems of one load, each at its place in a file.

use std::ops::Range;

use crate::source_file::SourceFile;
use crate::{Diagnostic, Diagnostics, Severity};

/// The most values in all the TOML and CSV of one load.
const MAX_VALUES: usize = 2_000_000;

/// A file known to a [`Problems`]. The default is its first file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct FileId(u32);

impl FileId {
    /// The place of `bytes` in this file.
    pub fn span(self, bytes: Range<usize>) -> Span {
        Span { file: self, start: bytes.start as u32, end: bytes.end as u32 }
    }
}

/// A range of bytes in a file. The default is the first file as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Span {
    file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) const NOWHERE: Self = Self { file: FileId(0), start: 0, end: 0 };

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The file that the span is in.
    pub fn file(self) -> FileId {
        self.file
    }
}

/// Collects the problems of a load, with the text of its files.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Problems {
    files: Vec<SourceFile>,
    found: Vec<Diagnostic>,
    errors: usize,
    unlisted: usize,
    values: usize,
}

impl Problems {
    /// How many errors, and how many warnings, are listed. More are only counted.
    pub const MAX_LISTED: usize = 200;

    /// Remembers a file, so that spans in it can be shown.
    pub fn add_file(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.files.push(SourceFile::new(name.into(), text.into()));
        FileId(self.files.len() as u32 - 1)
    }

    /// As [`Problems::add_file`], for a file that is about to be parsed. Returns `None`, with an error, if the load
    /// would have too many values.
    pub fn admit_file(&mut self, name: &str, text: &str) -> Option<FileId> {
        let values = self.values + crate::file::count_values(text.as_bytes());
        if values > MAX_VALUES {
            let message =
                format!("with this file, one load is over the limit of {MAX_VALUES} values");
            self.push(
                Diagnostic::error(name, message).with_help("a large level belongs in a glTF file"),
            );
            return None;
        }

        self.values = values;
        Some(self.add_file(name, text))
    }

    /// The name of a file.
    pub fn file_name(&self, file: FileId) -> &str {
        self.files.get(file.0 as usize).map_or("", |file| &file.name)
    }

    /// How many errors there have been.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Whether further errors are only counted, so that a search for suggestions is wasted.
    pub fn is_full(&self) -> bool {
        self.errors >= Self::MAX_LISTED
    }

    /// Reports an error.
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Severity::Error, span, message, None);
    }

    /// Reports a warning.
    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.report(Severity::Warning, span, message, None);
    }

    /// Reports a problem, with a suggested fix if one is known.
    pub fn report(
        &mut self,
        severity: Severity,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) {
        if self.admit(severity) {
            self.found.push(Diagnostic { severity, help, ..self.locate(span, message.into()) });
        }
    }

    /// Adds a problem found elsewhere.
    pub fn push(&mut self, problem: Diagnostic) {
        if self.admit(problem.severity) {
            self.found.push(problem);
        }
    }

    /// Counts a problem. Returns whether there is room to list it.
    fn admit(&mut self, severity: Severity) -> bool {
        let listed = match severity {
            Severity::Error => self.errors,
            Severity::Warning => self.found.len() - self.errors.min(Self::MAX_LISTED),
        };

        self.errors += usize::from(severity == Severity::Error);
        self.unlisted += usize::from(listed >= Self::MAX_LISTED);
        listed < Self::MAX_LISTED
    }

    /// The place of some bytes of a string that is written at `span`. If escapes hide where they are, it is all of `span`.
    pub fn span_within(&self, span: Span, string: &str, bytes: Range<usize>) -> Span {
        let file = self.files.get(span.file.0 as usize);
        let written = file.and_then(|file| file.text.get(span.start as usize..span.end as usize));

        // A string of several lines is matched by the line that holds the bytes, since its line ends may be CRLF.
        let line_start = string[..bytes.start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = string[line_start..].lines().next().unwrap_or_default();
        let Some(offset) = written.and_then(|written| written.find(line)) else { return span };

        let start = span.start as usize + offset + (bytes.start - line_start);
        span.file.span(start..start + bytes.len().max(1))
    }

    /// Formats a span as `file:line`.
    pub fn place(&self, span: Span) -> String {
        let place = self.locate(span, String::new());
        format!("{}:{}", place.file, place.line)
    }

    /// An error at `span` that is not counted among these problems.
    pub fn locate(&self, span: Span, message: String) -> Diagnostic {
        let mut problem = Diagnostic::error(self.file_name(span.file), message);
        let Some(file) = self.files.get(span.file.0 as usize) else { return problem };
        if span.end == 0 {
            return problem;
        }

        let start = file.text.floor_char_boundary(span.start as usize);
        let position = file.position_of(start);
        problem.line = position.line;
        problem.column = position.column;

        if let Some(line) = file.line_around(start) {
            let end = file.text.floor_char_boundary(span.end as usize).clamp(start, line.end);
            let marked = start - line.start..end - line.start;
            problem.excerpt = Some(Box::new((file.text[line].to_owned(), marked)));
        }
        problem
    }

    /// Returns every problem that was found, in order of file and line.
    pub fn finish(mut self) -> Diagnostics {
        self.found.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        self.found.dedup();
        if let (1.., Some(last)) = (self.unlisted, self.found.last()) {
            let message = format!("{} more problems are not listed", self.unlisted);
            self.found.push(Diagnostic::warning(&last.file, message));
        }
        Diagnostics(self.found)
    }

    /// `value` with the warnings, or everything found if there was an error or there is no value.
    ///
    /// # Errors
    /// All problems, if any is an error.
    pub fn into_result<T>(self, value: Option<T>) -> Result<(T, Diagnostics), Diagnostics> {
        match (value.filter(|_| self.errors == 0), self.finish()) {
            (Some(value), warnings) => Ok((value, warnings)),
            (None, problems) => Err(problems),
        }
    }
}
