//! Which pawns a database or a blend space is for.

use sinew_core::{CellId, Tag, TagQuery};

/// The keys `cells`, `modes` and `when` of a definition.
pub(crate) struct Usage<'a> {
    pub cells: &'a [CellId],
    pub modes: &'a [String],
    pub when: Option<&'a TagQuery>,
}

impl Usage<'_> {
    /// Of the definitions that suit a pawn, the one that names the most of a cell, a mode and a query, in that order.
    pub(crate) fn best<I>(
        all: impl Iterator<Item = (I, Self)>,
        cell: Option<CellId>,
        modes: &[&str],
        tags: impl Iterator<Item = Tag> + Clone,
    ) -> Option<I> {
        let is_in_mode =
            |wanted: &String| modes.iter().any(|mode| wanted.eq_ignore_ascii_case(mode));
        let suits = |usage: &Self| {
            (usage.cells.is_empty() || cell.is_some_and(|cell| usage.cells.contains(&cell)))
                && (usage.modes.is_empty() || usage.modes.iter().any(is_in_mode))
                && usage.when.is_none_or(|query| query.matches(tags.clone()))
        };

        all.filter(|(_, usage)| suits(usage))
            .min_by_key(|(_, usage)| {
                (usage.cells.is_empty(), usage.modes.is_empty(), usage.when.is_none())
            })
            .map(|(id, _)| id)
    }
}
