//! WebSocket and the game's files, through axum.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, HOST, ORIGIN, VARY};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::{SinkExt, StreamExt};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tower_http::services::ServeDir;

use super::quic::CertificateHash;
use super::sessions::{Acceptor, MAX_FRAME, Queues};
use super::tickets::Ticket;
use super::{HANDSHAKE_TIME, WebOptions};

/// The bytes that are kept for a connection in each of its buffers.
const BUFFER_BYTES: usize = 16 << 10;
/// How long a connection has for all of its downloads.
const DOWNLOAD_TIME: Duration = Duration::from_secs(600);
/// How long the server waits when the system has no room for another connection.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const NO_PAGE: &str = "This Sinew server has no page. Give it a folder with --page.\n";
const WRONG_ORIGIN: &str = "This Sinew server does not allow this site. Name it with --origin.\n";

/// Starts to take HTTP connections on the present runtime.
pub(super) fn spawn(
    listener: std::net::TcpListener,
    options: WebOptions,
    hash: CertificateHash,
    acceptor: Acceptor,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;

    let tls = options.certificate.as_ref().map(|certificate| certificate.tls_for(b"http/1.1"));
    let tls = tls.map(|config| TlsAcceptor::from(Arc::new(config)));
    tokio::spawn(accept(listener, tls, routes(options, hash, acceptor.clone()), acceptor));
    Ok(())
}

fn routes(options: WebOptions, hash: CertificateHash, acceptor: Acceptor) -> Router {
    let mut router = Router::new()
        .route("/sinew/socket", get(upgrade))
        .route("/sinew/certificate", get(async move || hash.borrow().clone()));

    if let Some(bundle) = options.bundle.map(Bytes::from) {
        router = router.route("/pack.sinew", get(async move || bundle));
    }

    let router = match options.page {
        Some(folder) => router.fallback_service(ServeDir::new(folder).precompressed_gzip()),
        None => router.fallback(async || (StatusCode::NOT_FOUND, NO_PAGE)),
    };
    router
        .layer(middleware::from_fn_with_state(acceptor.clone(), check_origin))
        .with_state(acceptor)
}

async fn accept(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    acceptor: Acceptor,
) {
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };

        let ticket = acceptor.tickets.issue(peer);
        let eviction = ticket.eviction.clone();
        let connection = serve(stream, tls.clone(), router.clone().layer(Extension(ticket)));
        tokio::spawn(eviction.run_until_cancelled_owned(timeout(DOWNLOAD_TIME, connection)));
    }
}

async fn serve(stream: TcpStream, tls: Option<TlsAcceptor>, router: Router) -> io::Result<()> {
    stream.set_nodelay(true)?;
    match tls {
        Some(tls) => serve_http(timeout(HANDSHAKE_TIME, tls.accept(stream)).await??, router).await,
        None => serve_http(stream, router).await,
    }
}

async fn serve_http(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    router: Router,
) -> io::Result<()> {
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HANDSHAKE_TIME).max_buf_size(BUFFER_BYTES);

    let connection =
        builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    connection.with_upgrades().await.map_err(io::Error::other)
}

/// Refuses a request from a page that is not allowed, and lets any other read the answer.
async fn check_origin(
    State(acceptor): State<Acceptor>,
    Extension(ticket): Extension<Arc<Ticket>>,
    request: Request,
    next: Next,
) -> Response {
    let origin = request.headers().get(ORIGIN).cloned();
    let origin_text = origin.as_ref().map(|origin| origin.to_str().unwrap_or_default());
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok());
    if !acceptor.allows(ticket.peer, origin_text, host.unwrap_or_default()) {
        return (StatusCode::FORBIDDEN, WRONG_ORIGIN).into_response();
    }

    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    headers.append(VARY, HeaderValue::from_static("origin"));
    headers.extend(origin.map(|origin| (ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

async fn upgrade(
    State(acceptor): State<Acceptor>,
    Extension(ticket): Extension<Arc<Ticket>>,
    request: WebSocketUpgrade,
) -> Response {
    request
        .max_message_size(MAX_FRAME)
        .max_frame_size(MAX_FRAME)
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(0)
        .max_write_buffer_size(BUFFER_BYTES)
        .on_upgrade(async move |socket| {
            acceptor.serve(&ticket, |queues| carry(socket, queues)).await
        })
}

/// Moves frames both ways, until the socket or the game's queue closes.
async fn carry(socket: WebSocket, Queues { send, mut receive }: Queues) {
    let (mut writer, mut reader) = socket.split();

    let to_game = async {
        while let Some(Ok(message)) = reader.next().await {
            // Any other message takes a place in the queue too, so that it cannot come faster than the game reads.
            let frame =
                if let Message::Binary(frame) = message { frame.to_vec() } else { Vec::new() };
            let _ = send.send(frame).await;
        }
    };

    let to_browser = async {
        while let Some(frame) = receive.recv().await {
            writer.send(Message::Binary(frame.into())).await?;
        }
        writer.close().await
    };

    tokio::select! {
        () = to_game => {}
        _ = to_browser => {}
    }
}
