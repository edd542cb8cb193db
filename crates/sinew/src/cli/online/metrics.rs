//! A server's figures, for Prometheus and for the summary that it prints when it stops.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use oxhttp::model::header::CONTENT_TYPE;
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use sinew_net::{DisconnectReason, Server, ServerStats};
use sinew_sim::World;

/// The width of a bin of tick times.
const BIN: Duration = Duration::from_micros(20);
const BINS: usize = 12_500;
/// How long a connection may stay silent before it is closed.
const SCRAPE_TIMEOUT: Duration = Duration::from_secs(2);
/// The most HTTP connections that are served at once. Each has a thread, and later ones wait.
const MAX_CONNECTIONS: usize = 256;

type Total = (&'static str, &'static str, fn(&ServerStats) -> u64);

/// A total's name is its key in `--json`, and in Prometheus it is `sinew_NAME_total`.
pub(super) const TOTALS: [Total; 10] = [
    ("received_bytes", "From clients, with headers", |stats| stats.bytes_in),
    ("sent_bytes", "To clients, with headers", |stats| stats.bytes_out),
    ("missed_commands", "Ticks for which a player's command had not come", |stats| {
        stats.missed_commands
    }),
    ("late_presses", "Presses that ran on a later tick", |stats| stats.late_presses),
    ("discarded_presses", "Presses that came over 250 ms late", |stats| stats.discarded_presses),
    ("full_states", "Snapshots with no baseline", |stats| stats.full_states),
    ("dropped_events", "Others' events that a budget had no room for", |stats| {
        stats.dropped_events
    }),
    ("corrections", "Corrections, as the clients report them", |stats| stats.corrections),
    ("moving_corrections", "Those that moved a pawn", |stats| stats.moving_corrections),
    ("corrected_millimetres", "How far they moved pawns", |stats| stats.corrected_millimetres),
];

pub(super) struct Metrics {
    totals: [Counter; TOTALS.len()],
    /// The counts of players, spectators, pawns and objects.
    gauges: [Gauge; 4],
    tick: Histogram,
    disconnects: Family<[(&'static str, &'static str); 1], Counter>,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
    /// How many ticks took each length of time.
    bins: Vec<u64>,
}

/// The bytes of this process that are in memory, on Linux.
pub(super) fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}

impl Metrics {
    pub(super) fn new() -> Self {
        let tick =
            Histogram::new([0.0005, 0.001, 0.002, 0.004, 0.006, 0.008, 0.012, 0.016, 0.033, 0.1]);
        Self {
            totals: Default::default(),
            gauges: Default::default(),
            tick,
            disconnects: Family::default(),
            refusals: Family::default(),
            bins: vec![0; BINS],
        }
    }

    pub(super) fn note_tick(&mut self, work: Duration, server: &Server, world: &World) {
        self.tick.observe(work.as_secs_f64());
        self.bins[(work.div_duration_f64(BIN) as usize).min(BINS - 1)] += 1;
        for (counter, (_, _, read)) in self.totals.iter().zip(TOTALS) {
            counter.inc_by(read(&server.stats()) - counter.get());
        }

        let players = server.members().filter(|(_, controller)| controller.is_some()).count();
        for (gauge, count) in self.gauges.iter().zip([
            players,
            server.members().count() - players,
            world.pawns().len(),
            world.objects().len(),
        ]) {
            gauge.set(count as i64);
        }
    }

    pub(super) fn note_refusal(&self, refusal: sinew_net::udp::TokenRefusal) {
        self.refusals.get_or_create(&[("cause", refusal.name())]).inc();
    }

    pub(super) fn note_disconnect(&self, reason: &DisconnectReason) {
        let reason = match reason {
            DisconnectReason::Left => "left",
            DisconnectReason::ShutDown => "shut_down",
            DisconnectReason::TimedOut => "timed_out",
            DisconnectReason::Full => "full",
            DisconnectReason::Malformed => "malformed",
            DisconnectReason::Flooding => "flooding",
            DisconnectReason::Protocol { .. } | DisconnectReason::Content { .. } => "mismatch",
            _ => "other",
        };

        self.disconnects.get_or_create(&[("reason", reason)]).inc();
    }

    /// The milliseconds that this fraction of the ticks took at most, rounded up to 0.02.
    pub(super) fn tick_ms(&self, share: f64) -> f64 {
        let wanted = (self.bins.iter().sum::<u64>() as f64 * share).ceil() as u64;
        let mut seen = 0;
        let reaches_wanted = |count: &u64| {
            seen += count;
            seen >= wanted
        };
        let bin = self.bins.iter().position(reaches_wanted).unwrap_or(0);
        (BIN * (bin as u32 + 1)).as_micros() as f64 / 1000.0
    }

    /// Answers `GET /metrics` on a thread of its own, and returns where.
    pub(super) fn publish(&self, address: SocketAddr) -> io::Result<SocketAddr> {
        let mut registry = Registry::with_prefix("sinew");
        for (counter, (name, help, _)) in self.totals.iter().zip(TOTALS) {
            registry.register(name, help, counter.clone());
        }

        let gauges = [
            ("players", "Players in the match"),
            ("spectators", "Spectators of it"),
            ("pawns", "Pawns in the world"),
            ("objects", "Objects in the world, with props and projectiles"),
        ];

        for (gauge, (name, help)) in self.gauges.iter().zip(gauges) {
            registry.register(name, help, gauge.clone());
        }

        let memory: Gauge = Gauge::default();
        registry.register("resident_bytes", "The process's memory, on Linux", memory.clone());

        registry.register(
            "tick_seconds",
            "The work of a tick, with its receiving and sending",
            self.tick.clone(),
        );

        registry.register("partings", "Connections that have ended", self.disconnects.clone());
        registry.register(
            "refusals",
            "Requests to connect whose token was refused",
            self.refusals.clone(),
        );

        // The HTTP server cannot say which port it was given, so port 0 is turned into a free port first.
        let address = TcpListener::bind(address)?.local_addr()?;
        let server = oxhttp::Server::new(move |request| {
            memory.set(resident_bytes().unwrap_or(0) as i64);
            answer(request, &registry)
        });
        server
            .bind(address)
            .with_global_timeout(SCRAPE_TIMEOUT)
            .with_max_concurrent_connections(MAX_CONNECTIONS)
            .spawn()?;
        Ok(address)
    }
}

/// Answers `GET /metrics` with the metrics, and anything else with 404.
fn answer(request: &Request<Body>, registry: &Registry) -> Response<Body> {
    let is_scrape = request.method() == Method::GET && request.uri().path() == "/metrics";
    let mut page = String::new();
    let (status, content_type) = if is_scrape && encode(&mut page, registry).is_ok() {
        (StatusCode::OK, "application/openmetrics-text; version=1.0.0; charset=utf-8")
    } else {
        page = "The metrics are at /metrics.\n".into();
        (StatusCode::NOT_FOUND, "text/plain")
    };

    let response = Response::builder().status(status).header(CONTENT_TYPE, content_type);
    response.body(page.into()).expect("the status and the header are valid")
}
