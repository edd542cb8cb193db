//! A server's transports for browsers: WebTransport, and WebSocket for those that cannot have it.
//!
//! Both use one port number: WebTransport over UDP, and WebSocket over TCP. The TCP side also serves the game's page,
//! its pack, and the hash of a certificate that the server has made. All of it runs on one thread of its own.
//!
//! ```
//! use sinew_net::transport::{Access, Listener};
//! use sinew_net::web_server::{WebOptions, WebServer};
//!
//! let mut listener = Listener::bind("127.0.0.1:0".parse()?, Access::Open)?;
//! let web = WebServer::bind("127.0.0.1:0".parse()?, WebOptions::default())?;
//! assert!(web.url().starts_with("http://127.0.0.1:"));
//! web.attach(&mut listener);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod certificate;
mod http;
mod origins;
mod quic;
mod sessions;
mod tickets;

use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

pub use self::certificate::Certificate;
pub use self::origins::Origin;
use self::origins::Origins;
use self::sessions::WebTransport;
use self::tickets::Tickets;
use crate::transport::Listener;

/// How long a connection has for each part of its handshake.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// How long a connection stays open for its last datagrams, which say why it closes.
const CLOSING_TIME: Duration = Duration::from_millis(200);
/// How many ports are tried, when the system is to choose one that is free for both TCP and UDP.
const PORT_TRIES: usize = 16;

/// What a [`WebServer`] serves, and to whom.
#[derive(Default)]
#[non_exhaustive]
pub struct WebOptions {
    /// A certificate that browsers trust. With one, the TCP side is HTTPS. With none, it is HTTP, and the server makes
    /// its own certificate for WebTransport.
    pub certificate: Option<Certificate>,
    /// The origins of other sites whose pages may join. The server's own page always may.
    pub origins: Vec<Origin>,
    /// A folder whose files are served, with `index.html` as the page. `NAME.gz` is sent in place of `NAME` if it is there.
    pub page: Option<PathBuf>,
    /// The bytes of a bundle, which are served as `/pack.sinew`.
    pub bundle: Option<Vec<u8>>,
}

/// Takes connections from browsers, once it is [attached](WebServer::attach) to a listener. It stops when that is dropped.
pub struct WebServer {
    url: String,
    transports: [WebTransport; 2],
}

impl WebServer {
    /// Listens on an address, for both TCP and UDP. With port 0 the system chooses one.
    ///
    /// # Errors
    /// If the address cannot be bound.
    pub fn bind(address: SocketAddr, options: WebOptions) -> io::Result<Self> {
        let (tcp, udp) = bind_both(address)?;
        let address = tcp.local_addr()?;
        let is_https = options.certificate.is_some();

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let origins = Arc::new(Origins::new(options.origins.clone(), is_https));
        let tickets = Arc::new(Tickets::default());
        let (quic_acceptor, quic_arrivals) = sessions::acceptor(origins.clone(), tickets.clone());
        let (http_acceptor, http_arrivals) = sessions::acceptor(origins, tickets);

        {
            let _context = runtime.enter();
            let hash = quic::spawn(udp, options.certificate.as_ref(), quic_acceptor)?;
            http::spawn(tcp, options, hash, http_acceptor)?;
        }

        let thread = Arc::new(Thread::start(runtime)?);
        Ok(Self {
            url: format!("{}://{address}", if is_https { "https" } else { "http" }),
            transports: [
                WebTransport::new("webtransport", address, quic_arrivals, thread.clone()),
                WebTransport::new("websocket", address, http_arrivals, thread),
            ],
        })
    }

    /// The server's address as a browser writes it, such as `http://127.0.0.1:8080`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Gives a listener both transports.
    pub fn attach(self, listener: &mut Listener) {
        for transport in self.transports {
            listener.add_transport(transport);
        }
    }
}

/// Binds TCP and UDP to one port number.
fn bind_both(address: SocketAddr) -> io::Result<(TcpListener, UdpSocket)> {
    let mut tries_left = if address.port() == 0 { PORT_TRIES } else { 1 };
    loop {
        let tcp = TcpListener::bind(address)?;
        tries_left -= 1;

        match UdpSocket::bind(tcp.local_addr()?) {
            Ok(udp) => return Ok((tcp, udp)),
            Err(error) if tries_left == 0 => return Err(error),
            Err(_) => {}
        }
    }
}

/// The thread that runs every connection. Dropping it sends what waits, and then ends them.
struct Thread(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Thread {
    fn start(runtime: tokio::runtime::Runtime) -> io::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let run = move || {
            runtime.block_on(async {
                let _ = stopped.await;
                tokio::time::sleep(CLOSING_TIME).await;
            });
        };

        let handle = std::thread::Builder::new().name("sinew web".into()).spawn(run)?;
        Ok(Self(Some((stop, handle))))
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        if let Some((stop, handle)) = self.0.take() {
            drop(stop);
            let _ = handle.join();
        }
    }
}
