//! The commands that use sockets.
#![expect(clippy::disallowed_types, reason = "they read the clock, outside any tick")]

pub(super) mod access;
mod agones;
pub(super) mod bots;
mod metrics;
pub(super) mod peer;
pub(super) mod random_player;
mod refusals;
mod series;
pub(super) mod serve;
mod web;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

/// Logs to standard error, which leaves standard output to the result.
fn start_logging() {
    // A game's own command may have a logger already.
    let _ = tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .with_target(false)
        .try_init();
}

/// Whether Ctrl-C or SIGTERM has come. A second one ends the process at once.
#[derive(Clone)]
struct Stop(Arc<AtomicBool>);

impl Stop {
    fn on_signals() -> Self {
        let flag = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_conditional_shutdown(signal, 1, flag.clone());
            let _ = signal_hook::flag::register(signal, flag.clone());
        }
        Self(flag)
    }

    fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// When each tick is due.
struct TickTimer {
    start: Instant,
    length: Duration,
    next: Duration,
}

impl TickTimer {
    /// Ticks that are later than this are not made up for.
    const MAX_CATCH_UP: Duration = Duration::from_millis(250);

    fn new(hertz: u32) -> Self {
        Self { start: Instant::now(), length: Duration::from_secs(1) / hertz, next: Duration::ZERO }
    }

    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// Sleeps toward the next tick, for `longest` at most. If that is due, returns the time that was given up.
    fn wait(&mut self, longest: Duration) -> Option<Duration> {
        std::thread::sleep(self.next.saturating_sub(self.now()).min(longest));
        let lost =
            Some(self.now().checked_sub(self.next)?).filter(|late| *late > Self::MAX_CATCH_UP);
        self.next += self.length + lost.unwrap_or_default();
        Some(lost.unwrap_or_default())
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text
        .trim()
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|seconds| (0.0..1e9).contains(seconds));

    number.map(Duration::from_secs_f64).ok_or_else(|| "expected seconds, such as 60 or 0.5".into())
}
