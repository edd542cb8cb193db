//! The definitions that a command's options name, or else the only choice that a pack has.

use std::path::Path;

use sinew_content::Pack;
use sinew_core::{Diagnostic, Id};
use sinew_sim::{Content, LevelId};

/// The definition that an option names, if the option is given.
pub(super) fn named<I: Id>(
    content: &Content,
    option: &str,
    name: Option<&String>,
) -> Result<Option<I>, Diagnostic> {
    let unknown = |name| {
        let problem = Diagnostic::error(option, format!("the pack has no {} `{name}`", I::KIND));
        problem.suggesting(name, content.names().all(I::KIND))
    };

    name.map(|name| content.names().find(name).ok_or_else(|| unknown(name))).transpose()
}

/// The only item of `all`, if it has exactly one.
pub(super) fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

/// The level that `--level` names, or that of `[net]`, or the only one. A pack with no levels has none.
pub(super) fn choose_level(
    pack: &Pack,
    folder: &Path,
    name: Option<&String>,
) -> Result<Option<LevelId>, Diagnostic> {
    let content = &pack.content;
    let level = named(content, "--level", name)?.or(content.net().level);
    let level = level.or_else(|| only(content.levels().iter().map(|level| level.0)));

    if level.is_none() && !content.levels().is_empty() {
        let problem = Diagnostic::error(folder.display(), "this pack has several levels");
        return Err(problem.with_help("choose one with --level, or with `level` under [net]"));
    }
    Ok(level)
}
