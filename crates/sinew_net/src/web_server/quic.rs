//! WebTransport, through wtransport.

use std::io;
use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use wtransport::config::QuicTransportConfig;
use wtransport::endpoint::IncomingSession;
use wtransport::endpoint::endpoint_side::Server;
use wtransport::tls::WEBTRANSPORT_ALPN;
use wtransport::{Connection, Endpoint, ServerConfig};

use super::sessions::{Acceptor, MAX_FRAME, Queues};
use super::tickets::Ticket;
use super::{CLOSING_TIME, Certificate, HANDSHAKE_TIME};

/// The bytes that QUIC keeps for a connection in each of its buffers.
const BUFFER_BYTES: u32 = 64 << 10;
/// The most streams of each kind. HTTP/3 needs a few, and the game uses none.
const MAX_STREAMS: u32 = 8;
/// The most handshakes that wait to be accepted.
const MAX_INCOMING: usize = 256;
/// How often a certificate that the server has made is replaced, which is half of its life.
const RENEWAL_INTERVAL: Duration = Duration::from_secs(7 * 86_400);

/// The SHA-256 of the certificate that the server has made, in hexadecimal. It is empty if the server was given one.
pub(super) type CertificateHash = watch::Receiver<String>;

/// Starts to take WebTransport sessions on the present runtime.
pub(super) fn spawn(
    socket: UdpSocket,
    given: Option<&Certificate>,
    acceptor: Acceptor,
) -> io::Result<CertificateHash> {
    let (made, made_hash) = Certificate::self_signed()?;
    let endpoint = Arc::new(Endpoint::server(config(socket.try_clone()?, given.unwrap_or(&made)))?);
    let (hash, hash_receiver) = watch::channel(String::new());

    if given.is_none() {
        hash.send_replace(made_hash);
        tokio::spawn(renew(endpoint.clone(), socket, hash));
    }
    tokio::spawn(accept(endpoint, acceptor));
    Ok(hash_receiver)
}

fn config(socket: UdpSocket, certificate: &Certificate) -> ServerConfig {
    let mut transport = QuicTransportConfig::default();
    transport
        .max_concurrent_bidi_streams(MAX_STREAMS.into())
        .max_concurrent_uni_streams(MAX_STREAMS.into())
        .receive_window(BUFFER_BYTES.into())
        .send_window(BUFFER_BYTES.into())
        .datagram_receive_buffer_size(Some(BUFFER_BYTES as usize))
        .datagram_send_buffer_size(BUFFER_BYTES as usize);

    let mut config = ServerConfig::builder()
        .with_bind_socket(socket)
        .with_custom_tls_and_transport(certificate.tls_for(WEBTRANSPORT_ALPN), transport)
        .build();
    config.quic_config_mut().max_incoming(MAX_INCOMING).incoming_buffer_size(BUFFER_BYTES.into());
    config
}

/// Replaces the certificate that the server has made, before browsers stop taking it.
async fn renew(
    endpoint: Arc<Endpoint<Server>>,
    socket: UdpSocket,
    hash: watch::Sender<String>,
) -> io::Result<()> {
    loop {
        sleep(RENEWAL_INTERVAL).await;

        let (certificate, new_hash) = Certificate::self_signed()?;
        endpoint.reload_config(config(socket.try_clone()?, &certificate), false)?;
        hash.send_replace(new_hash);
    }
}

async fn accept(endpoint: Arc<Endpoint<Server>>, acceptor: Acceptor) {
    loop {
        let incoming = endpoint.accept().await;

        // A sender must show that it has its address before the server keeps anything for it.
        if incoming.remote_address_validated() {
            tokio::spawn(serve(incoming, acceptor.clone()));
        } else {
            incoming.retry();
        }
    }
}

async fn serve(incoming: IncomingSession, acceptor: Acceptor) {
    let ticket = acceptor.tickets.issue(incoming.remote_address());
    let handshake = timeout(HANDSHAKE_TIME, shake_hands(incoming, &ticket, &acceptor));

    if let Some(Ok(Some(connection))) = ticket.eviction.run_until_cancelled(handshake).await {
        acceptor.serve(&ticket, |queues| carry(&connection, queues)).await;
        connection.close(0_u8.into(), b"");
    }
}

async fn shake_hands(
    incoming: IncomingSession,
    ticket: &Ticket,
    acceptor: &Acceptor,
) -> Option<Connection> {
    let request = incoming.await.ok()?;
    if acceptor.allows(ticket.peer, request.origin(), request.authority()) {
        request.accept().await.ok()
    } else {
        request.forbidden().await;
        None
    }
}

/// Moves frames both ways, until the connection or the game's queue closes.
async fn carry(connection: &Connection, Queues { send, mut receive }: Queues) {
    let to_game = async {
        while let Ok(frame) = connection.receive_datagram().await {
            if frame.len() <= MAX_FRAME {
                let _ = send.send(frame.to_vec()).await;
            }
        }
    };

    let to_browser = async {
        while let Some(frame) = receive.recv().await {
            let _ = connection.send_datagram(frame);
        }
        sleep(CLOSING_TIME).await;
    };

    tokio::select! {
        () = to_game => {}
        () = to_browser => {}
    }
}
