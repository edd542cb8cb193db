//! Problems in files: where they are, what is wrong, and how to fix it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::did_you_mean;

/// Whether a problem stops a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// The file is used, but probably does not do what its author meant.
    Warning,
}

/// One problem. It prints with its source line, as a compiler's does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the problem stops the load.
    pub severity: Severity,
    /// The file, as it was named to the loader.
    pub file: String,
    /// The line, counted from 1. It is 0 if the problem is with the whole file.
    pub line: usize,
    /// The column in characters, counted from 1. It is 0 if the problem is with the whole file.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// A suggested fix, such as "did you mean `Health`?".
    pub help: Option<String>,
    /// The source line, and the bytes of it to underline.
    #[serde(skip)]
    pub(crate) excerpt: Option<Box<(String, Range<usize>)>>,
}

impl Diagnostic {
    /// Makes an error about a whole file.
    pub fn error(file: impl ToString, message: impl Into<String>) -> Self {
        let file = file.to_string();
        let message = message.into();
        Self {
            severity: Severity::Error,
            file,
            line: 0,
            column: 0,
            message,
            help: None,
            excerpt: None,
        }
    }

    /// Makes a warning about a whole file.
    pub fn warning(file: impl ToString, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, message) }
    }

    /// Places the problem at a line and column, each counted from 1.
    pub fn at(self, line: usize, column: usize) -> Self {
        Self { line, column, ..self }
    }

    /// Adds a suggested fix.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the candidate nearest to `word`, or lists the candidates if there are only a few.
    pub fn suggesting<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: did_you_mean(word, candidates), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message);
        let group = if let Some((text, range)) = self.excerpt.as_deref() {
            let mark = AnnotationKind::Primary.span(range.clone()).label(self.help.as_deref());
            title.element(
                Snippet::source(text).path(&self.file).line_start(self.line).annotation(mark),
            )
        } else {
            let mut origin = Origin::path(&self.file);
            if self.line > 0 {
                origin = origin.line(self.line).char_column(self.column);
            }
            title.element(origin).elements(self.help.iter().map(|help| Level::HELP.message(help)))
        };

        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}

/// Every problem of one load, in file order.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any of the problems stops the load.
    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|problem| problem.severity == Severity::Error)
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];
    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(problem: Diagnostic) -> Self {
        Self(vec![problem])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, problems: I) {
        self.0.extend(problems);
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|problem| writeln!(f, "{problem}\n"))
    }
}

/// The same as `Display`, so that `?` in `main` and `unwrap` print something readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
