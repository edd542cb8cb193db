//! Problems in files: where they are, what is wrong, and the way out.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use serde::Serialize;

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
    /// Whether it stops the load.
    pub severity: Severity,
    /// The file, as it was named to the loader.
    pub file: String,
    /// From 1; 0 if the problem is with the whole file.
    pub line: usize,
    /// In characters, from 1; 0 if the problem is with the whole file.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// The way out, such as "did you mean `Health`?".
    pub help: Option<String>,
    /// The source line, and the bytes of it to underline.
    #[serde(skip)]
    excerpt: Option<Box<(String, Range<usize>)>>,
}

impl Diagnostic {
    /// An error about a whole file.
    pub fn error(file: impl ToString, message: impl Into<String>) -> Self {
        let (file, message) = (file.to_string(), message.into());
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

    /// Places it at a line and column.
    pub fn at(self, line: usize, column: usize) -> Self {
        Self { line, column, ..self }
    }

    /// Adds the way out.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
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
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any of them stops the load.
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

/// A file known to a [`Problems`]. The default is its first file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FileId(u32);

impl FileId {
    /// The place of `bytes` in this file.
    pub fn span(self, bytes: Range<usize>) -> Span {
        Span { file: self, start: bytes.start as u32, end: bytes.end as u32 }
    }
}

/// Bytes of a file. The default is the first file as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) const NOWHERE: Self = Self { file: FileId(0), start: 0, end: 0 };

    /// The file that it is in.
    pub fn file(self) -> FileId {
        self.file
    }
}

/// Collects the problems of a load, with the text of its files.
#[derive(Debug, Default)]
pub struct Problems {
    files: Vec<(String, String)>,
    found: Vec<Diagnostic>,
    errors: usize,
    unlisted: usize,
}

impl Problems {
    /// How many errors, and how many warnings, are listed. More are only counted.
    pub const MAX_LISTED: usize = 200;

    /// Remembers a file, so that spans in it can be shown.
    pub fn add_file(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.files.push((name.into(), text.into()));
        FileId(self.files.len() as u32 - 1)
    }

    /// The name of a file.
    pub fn file_name(&self, file: FileId) -> &str {
        self.files.get(file.0 as usize).map_or("", |file| &file.0)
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

    /// Reports a problem, with the way out if one is known.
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

    fn admit(&mut self, severity: Severity) -> bool {
        let listed = match severity {
            Severity::Error => self.errors,
            Severity::Warning => self.found.len() - self.errors.min(Self::MAX_LISTED),
        };
        self.errors += usize::from(severity == Severity::Error);
        self.unlisted += usize::from(listed >= Self::MAX_LISTED);
        listed < Self::MAX_LISTED
    }

    /// `file:line` of a span.
    pub fn place(&self, span: Span) -> String {
        let place = self.locate(span, String::new());
        format!("{}:{}", place.file, place.line)
    }

    /// An error at `span` that is not counted among these problems.
    pub fn locate(&self, span: Span, message: String) -> Diagnostic {
        let mut problem = Diagnostic::error(self.file_name(span.file), message);
        let Some((_, text)) = self.files.get(span.file.0 as usize) else { return problem };
        if span.end == 0 {
            return problem;
        }
        let start = text.floor_char_boundary(span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(span.end as usize).clamp(start, line_end);
        problem.line = text[..start].matches('\n').count() + 1;
        problem.column = text[line_start..start].chars().count() + 1;
        // A line of megabytes would be copied for each problem in it.
        if line_end - line_start <= 4096 {
            let line = text[line_start..line_end].to_owned();
            problem.excerpt = Some(Box::new((line, start - line_start..end - line_start)));
        }
        problem
    }

    /// All that was found.
    pub fn finish(mut self) -> Diagnostics {
        self.found.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        self.found.dedup();
        if let (1.., Some(last)) = (self.unlisted, self.found.last()) {
            let note = Diagnostic::error(
                &last.file,
                format!("{} more problems are not listed", self.unlisted),
            );
            self.found.push(Diagnostic { severity: Severity::Warning, ..note });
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

/// "did you mean …?" for the candidate nearest to `word`, or a list if there are only a few.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let candidates: Vec<_> = candidates.into_iter().filter(|name| !name.starts_with('$')).collect();
    let word = word.to_lowercase();
    let reach = (word.len() / 3).clamp(1, 4);
    let distance = |name: &str| {
        let near = name.len().abs_diff(word.len()) <= reach;
        near.then(|| strsim::osa_distance(&word, &name.to_lowercase())).filter(|&d| d <= reach)
    };
    // Failing a typo, a name with its prefix left off: `Dash` for `IA_Dash`.
    let ends_alike = |name: &&&str| word.len() > 2 && name.to_lowercase().ends_with(&word);
    let nearest = candidates.iter().filter_map(|name| Some((distance(name)?, name))).min();
    match nearest.map(|(_, name)| name).or_else(|| candidates.iter().find(ends_alike)) {
        Some(name) => Some(format!("did you mean `{name}`?")),
        None if (1..=24).contains(&candidates.len()) => {
            Some(format!("expected one of `{}`", candidates.join("`, `")))
        }
        None => None,
    }
}
