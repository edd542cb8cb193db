//! Counting the tokens that a server refuses, and logging them at a bounded rate.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use serde_json::Value;
use sinew_net::udp::TokenRefusal;
use tracing::warn;

/// Each cause is logged at most once in this time.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// The refusals of one cause.
#[derive(Default)]
struct Tally {
    count: u64,
    /// When the cause was last logged.
    logged_at: Option<Duration>,
}

/// The refusals so far, by cause.
#[derive(Default)]
pub(super) struct Refusals(BTreeMap<&'static str, Tally>);

impl Refusals {
    pub(super) fn note(&mut self, now: Duration, from: SocketAddr, refusal: TokenRefusal) {
        let tally = self.0.entry(refusal.name()).or_default();
        tally.count += 1;

        if tally.logged_at.is_none_or(|then| now >= then + LOG_INTERVAL) {
            tally.logged_at = Some(now);
            warn!(%from, so_far = tally.count, "refused a request: {refusal}");
        }
    }

    /// The count of each cause that there has been.
    pub(super) fn to_json(&self) -> Value {
        self.0.iter().map(|(&cause, tally)| (cause, tally.count)).collect()
    }
}
