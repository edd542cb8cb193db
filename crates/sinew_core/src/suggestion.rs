//! The name that was meant by a misspelt one.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Suggests the candidate nearest to `word`, or lists the candidates if there are only a few.
#[doc(hidden)]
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

/// Counts the names that have been compared for suggestions, since each misspelt name is compared with every other.
#[derive(Debug, Default)]
pub(crate) struct SuggestionBudget(AtomicUsize);

impl SuggestionBudget {
    /// A pack with 60,000 names of one kind gets five suggestions, and one with 1,500 gets one for each listed error.
    const MAX_COMPARED: usize = 300_000;

    /// As [`did_you_mean`], until the budget has been spent.
    pub(crate) fn suggest<'a>(
        &self,
        word: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        if self.0.load(Ordering::Relaxed) >= Self::MAX_COMPARED {
            return None;
        }

        let candidates: Vec<_> = candidates.collect();
        self.0.fetch_add(candidates.len(), Ordering::Relaxed);
        did_you_mean(word, candidates)
    }
}

/// A copy is for another load, and has a whole budget.
impl Clone for SuggestionBudget {
    fn clone(&self) -> Self {
        Self::default()
    }
}
