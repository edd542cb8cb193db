//! The transport of a client that runs in a browser, as WebAssembly with `wasm-bindgen`.
//!
//! ```no_run
//! use sinew_net::browser::{BrowserTransport, WebProtocol};
//! use sinew_net::transport::{Connection, Token};
//!
//! let token = Token::anonymous("127.0.0.1:7777".parse()?);
//! let transport = BrowserTransport::new("http://127.0.0.1:8080", WebProtocol::Any)?;
//! let connection = Connection::over(transport, &token)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io;
use std::str::FromStr;

use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;

use crate::transport::halves::Halves;
use crate::transport::{ClientTransport, Datagram};

#[wasm_bindgen(module = "/src/browser/socket.js")]
extern "C" {
    type Socket;

    #[wasm_bindgen(constructor, catch)]
    fn new(server: &str, only: &str) -> Result<Socket, JsValue>;
    #[wasm_bindgen(method)]
    fn send(this: &Socket, frame: &[u8]);
    #[wasm_bindgen(method)]
    fn receive(this: &Socket) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn failure(this: &Socket) -> Option<String>;
    #[wasm_bindgen(method)]
    fn close(this: &Socket);
}

/// The protocols that a browser may reach its server by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WebProtocol {
    /// WebTransport, or WebSocket if that fails or has not opened in 3 s.
    #[default]
    Any,
    /// WebTransport alone. A lost datagram holds up no other.
    WebTransport,
    /// WebSocket alone.
    WebSocket,
}

impl FromStr for WebProtocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "any" => Ok(Self::Any),
            "webtransport" => Ok(Self::WebTransport),
            "websocket" => Ok(Self::WebSocket),
            _ => Err(format!("a transport is `any`, `webtransport` or `websocket`, not `{text}`")),
        }
    }
}

/// Carries a browser's datagrams to a web server of Sinew's. It opens as it is first sent on.
pub struct BrowserTransport {
    socket: SendWrapper<Socket>,
    halves: Halves,
}

impl BrowserTransport {
    /// A transport to the server at a URL, which may be relative to the page's.
    ///
    /// # Errors
    /// If `server` is no URL.
    ///
    /// # Panics
    /// Outside a browser.
    pub fn new(server: &str, protocol: WebProtocol) -> io::Result<Self> {
        let only = match protocol {
            WebProtocol::Any => "",
            WebProtocol::WebTransport => "webtransport",
            WebProtocol::WebSocket => "websocket",
        };

        let socket = Socket::new(server, only)
            .map_err(|_| io::Error::other(format!("`{server}` is no URL")))?;
        Ok(Self { socket: SendWrapper::new(socket), halves: Halves::default() })
    }
}

impl ClientTransport for BrowserTransport {
    fn send(&mut self, datagram: &[u8]) {
        self.halves.split(datagram, |frame| Socket::send(&self.socket, &frame));
    }

    fn receive(&mut self, buffer: &mut Datagram) -> io::Result<Option<usize>> {
        while let Some(frame) = self.socket.receive() {
            if let Some(length) = self.halves.join(&frame, buffer) {
                return Ok(Some(length));
            }
        }

        self.socket.failure().map_or(Ok(None), |reason| Err(io::Error::other(reason)))
    }
}

impl Drop for BrowserTransport {
    fn drop(&mut self) {
        self.socket.close();
    }
}
