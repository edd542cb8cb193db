//! A server's life under Agones, through the REST interface of its SDK's sidecar.

use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::Value;
use sinew_core::Diagnostic;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tracing::{info, warn};

use super::Stop;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const RETRY: Duration = Duration::from_millis(250);
const HEALTH: Duration = Duration::from_secs(1);
const SHUTDOWN_TRIES: u32 = 4;

pub(super) struct Sidecar {
    agent: ureq::Agent,
    port: u16,
}

impl Sidecar {
    /// The sidecar that the environment names, if it names one.
    pub(super) fn find() -> Result<Option<Self>, Diagnostic> {
        let Some(text) = std::env::var_os(PORT_VARIABLE).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };

        let port = text.to_str().and_then(|text| text.trim().parse().ok());
        let port = port
            .ok_or_else(|| Diagnostic::error(PORT_VARIABLE, format!("{text:?} is not a port")))?;
        let config =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(HEALTH));
        Ok(Some(Self { agent: config.build().into(), port }))
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    fn post(&self, path: &str) -> Result<(), ureq::Error> {
        self.agent.post(self.url(path)).content_type("application/json").send("{}").map(drop)
    }

    /// The `status` of this server's GameServer.
    fn status(&self) -> Option<Value> {
        let body =
            self.agent.get(self.url("gameserver")).call().ok()?.body_mut().read_to_string().ok()?;
        Some(serde_json::from_str::<Value>(&body).ok()?.get_mut("status")?.take())
    }

    /// Waits to be told where clients reach this server. Returns `None` if the server is stopped first.
    pub(super) fn public_addresses(&self, stop: &Stop) -> Option<Vec<SocketAddr>> {
        info!("asking Agones for this server's addresses");

        while !stop.is_set() {
            let addresses = self.status().map(|status| addresses_in(&status)).unwrap_or_default();
            if !addresses.is_empty() {
                return Some(addresses);
            }
            std::thread::sleep(RETRY);
        }
        None
    }

    /// Says that the server is ready, as soon as the sidecar listens, and from then on that it is healthy. It also asks
    /// whether the server has been allocated, once in `allocation_period`, until it has.
    pub(super) fn start_reporting(self, allocation_period: Duration) -> HealthReporter {
        let is_allocated = Arc::new(AtomicBool::new(false));
        let allocation = is_allocated.clone();
        let (beats, heard) = mpsc::sync_channel(1);
        let thread = std::thread::spawn(move || {
            let mut ready = false;
            let mut failing = false;
            let mut asked_at = std::time::Instant::now();

            // Health is reported only while ticks go on, so that Agones replaces a server that hangs.
            while heard.recv().is_ok() {
                let path = if ready { "health" } else { "ready" };
                match self.post(path) {
                    Ok(()) if !std::mem::replace(&mut ready, true) => {
                        info!("Agones knows that this server is ready")
                    }
                    Ok(()) => failing = false,
                    Err(error) if !std::mem::replace(&mut failing, true) => {
                        warn!("Agones did not take `{path}`, and will be asked again: {error}")
                    }
                    Err(_) => {}
                }

                if ready
                    && !allocation.load(Ordering::Relaxed)
                    && asked_at.elapsed() >= allocation_period
                {
                    asked_at = std::time::Instant::now();
                    allocation.store(
                        self.status().is_some_and(|status| status["state"] == "Allocated"),
                        Ordering::Relaxed,
                    );
                }

                let until = std::time::Instant::now() + if ready { HEALTH } else { RETRY };
                while let Some(left) = until.checked_duration_since(std::time::Instant::now()) {
                    if heard.recv_timeout(left) == Err(RecvTimeoutError::Disconnected) {
                        break;
                    }
                }
            }

            for _ in 0..SHUTDOWN_TRIES {
                if self.post("shutdown").is_ok() {
                    return;
                }
                std::thread::sleep(RETRY);
            }
            warn!("Agones did not take `shutdown`");
        });

        HealthReporter { beats, thread, is_allocated }
    }
}

/// Each of the hosts in a GameServer's status, with each of its ports. A name stands for all that it resolves to.
fn addresses_in(status: &Value) -> Vec<SocketAddr> {
    let listed = |key: &str| status[key].as_array().into_iter().flatten();
    let hosts =
        [&status["address"]].into_iter().chain(listed("addresses").map(|entry| &entry["address"]));
    let ports: Vec<u16> =
        listed("ports").filter_map(|entry| u16::try_from(entry["port"].as_u64()?).ok()).collect();

    let mut addresses = Vec::new();
    for host in hosts.filter_map(Value::as_str).filter(|host| !host.is_empty()) {
        match (host, 0).to_socket_addrs() {
            Ok(found) => addresses.extend(found.flat_map(|found| {
                ports.iter().map(move |&port| SocketAddr::new(found.ip(), port))
            })),
            Err(error) => {
                warn!("`{host}`, which Agones gives as an address, does not resolve here: {error}")
            }
        }
    }

    addresses.sort();
    addresses.dedup();
    addresses
}

/// Talks to the sidecar on a thread of its own, so that no tick waits for it.
pub(super) struct HealthReporter {
    beats: SyncSender<()>,
    thread: JoinHandle<()>,
    is_allocated: Arc<AtomicBool>,
}

impl HealthReporter {
    /// Says that a tick has run.
    pub(super) fn beat(&self) {
        let _ = self.beats.try_send(());
    }

    /// Whether Agones has given this server to a match.
    pub(super) fn is_allocated(&self) -> bool {
        self.is_allocated.load(Ordering::Relaxed)
    }

    pub(super) fn shut_down(self) {
        drop(self.beats);
        let _ = self.thread.join();
    }
}
