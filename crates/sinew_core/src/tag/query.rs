//! Queries on a set of tags.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tag;
use crate::data::Shorthand;

/// A test of a set of tags. In a file, `"A.B"` is short for `has`, and a list is short for `all`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("has all"))]
#[non_exhaustive]
pub enum TagQuery {
    /// The tag, or one under it, is held.
    #[serde(alias = "$text")]
    Has(Tag),
    /// The tag itself is held.
    Exact(Tag),
    /// Every one of these queries passes. An empty list passes.
    #[serde(alias = "$list")]
    All(Vec<TagQuery>),
    /// One or more of these queries passes. An empty list fails.
    Any(Vec<TagQuery>),
    /// None of these queries passes.
    None(Vec<TagQuery>),
}

impl TagQuery {
    /// Whether `tags` pass the query.
    pub fn matches(&self, tags: impl Iterator<Item = Tag> + Clone) -> bool {
        let holds = |query: &Self| query.matches(tags.clone());
        match self {
            Self::Has(wanted) => tags.clone().any(|tag| tag.matches(*wanted)),
            Self::Exact(wanted) => tags.clone().any(|tag| tag == *wanted),
            Self::All(queries) => queries.iter().all(holds),
            Self::Any(queries) => queries.iter().any(holds),
            Self::None(queries) => !queries.iter().any(holds),
        }
    }

    /// The first tag whose presence or absence decides the answer for `tags`, for explanations.
    pub fn deciding_tag(&self, tags: impl Iterator<Item = Tag> + Clone) -> Option<Tag> {
        let (queries, decisive) = match self {
            Self::Has(tag) | Self::Exact(tag) => return Some(*tag),
            Self::All(queries) => (queries, false),
            Self::Any(queries) | Self::None(queries) => (queries, true),
        };

        let query = queries.iter().find(|query| query.matches(tags.clone()) == decisive);
        query.or(queries.first())?.deciding_tag(tags)
    }
}
