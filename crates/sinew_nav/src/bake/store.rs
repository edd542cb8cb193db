//! Results that are kept for as long as bakes go on using them.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A result is dropped once this many bakes in a row have not used it.
const KEPT_BAKES: u64 = 32;

/// Results by the hash of all that they were made from. So what is kept changes no result, and only saves time.
pub(crate) struct Store<T> {
    /// Each result, with the number of the latest bake that used it.
    entries: BTreeMap<u64, (Arc<T>, u64)>,
    bake: u64,
    /// How many results have been made, and not found.
    pub made: u64,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), bake: 0, made: 0 }
    }
}

impl<T> Store<T> {
    pub(crate) fn get_or_make(&mut self, key: u64, make: impl FnOnce() -> T) -> Arc<T> {
        let (result, used) = self.entries.entry(key).or_insert_with(|| {
            self.made += 1;
            (Arc::new(make()), 0)
        });

        *used = self.bake;
        result.clone()
    }

    pub(crate) fn extend(&mut self, results: &[(u64, Arc<T>)]) {
        self.entries
            .extend(results.iter().map(|(key, result)| (*key, (result.clone(), self.bake))));
    }

    /// The results that the latest bake used.
    pub(crate) fn latest(&self) -> Vec<(u64, Arc<T>)> {
        let used = self.entries.iter().filter(|(_, (_, used))| *used == self.bake);
        used.map(|(key, (result, _))| (*key, result.clone())).collect()
    }

    /// Starts a bake, and drops the results that are out of use.
    pub(crate) fn begin_bake(&mut self) {
        self.bake += 1;
        self.entries.retain(|_, (_, used)| *used + KEPT_BAKES >= self.bake);
    }
}
