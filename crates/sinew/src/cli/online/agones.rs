//! A server's life under Agones, through the REST interface of its SDK's sidecar.

use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::JoinHandle;
use std::time::Duration;

use sinew_core::Diagnostic;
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

    /// Waits to be told where clients reach this server. Returns `None` if the server is stopped first.
    pub(super) fn public_address(&self, stop: &Stop) -> Option<SocketAddr> {
        let ask = || {
            let body = self
                .agent
                .get(self.url("gameserver"))
                .call()
                .ok()?
                .body_mut()
                .read_to_string()
                .ok()?;

            let status =
                serde_json::from_str::<serde_json::Value>(&body).ok()?.get_mut("status")?.take();
            let port = u16::try_from(status["ports"][0]["port"].as_u64()?).ok()?;
            let found = sinew_net::udp::parse_address(
                status["address"].as_str().filter(|address| !address.is_empty())?,
            );
            Some(SocketAddr::new(found.ok()?.ip(), port))
        };

        info!("asking Agones for this server's address");
        while !stop.is_set() {
            if let Some(address) = ask() {
                return Some(address);
            }
            std::thread::sleep(RETRY);
        }
        None
    }

    /// Says that the server is ready, as soon as the sidecar listens, and from then on that it is healthy.
    pub(super) fn start_reporting(self) -> HealthReporter {
        let (beats, heard) = mpsc::sync_channel(1);
        let thread = std::thread::spawn(move || {
            let mut ready = false;
            let mut failing = false;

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

        HealthReporter { beats, thread }
    }
}

/// Talks to the sidecar on a thread of its own, so that no tick waits for it.
pub(super) struct HealthReporter {
    beats: SyncSender<()>,
    thread: JoinHandle<()>,
}

impl HealthReporter {
    /// Says that a tick has run.
    pub(super) fn beat(&self) {
        let _ = self.beats.try_send(());
    }

    pub(super) fn shut_down(self) {
        drop(self.beats);
        let _ = self.thread.join();
    }
}
