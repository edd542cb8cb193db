//! What a stranger can send a server before they have shown a token: the web's frames, and the datagrams in them.
//!
//! An input is frames, each after two bytes of length.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use sinew::net::transport::{
    Access, Arrival, ClientTransport, Connection, Datagram, Listener, MAX_DATAGRAM,
    ServerTransport, Token,
};
use sinew::net::{Client, ClientId, Server, ServerOptions};
use sinew::prelude::*;

use self::halves::Halves;
use super::{PACK, pieces, with_length};

// The framing is private to its crate.
#[path = "../../../sinew_net/src/transport/halves.rs"]
mod halves;

/// No socket has this address. It only names both ends.
const ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 7777));

/// A transport that has been given its frames already, and passes on the frames that it sends.
struct Frames {
    halves: Halves,
    incoming: VecDeque<Vec<u8>>,
    outgoing: Sender<Vec<u8>>,
}

impl Frames {
    fn send(&mut self, datagram: &[u8]) {
        self.halves.split(datagram, |frame| drop(self.outgoing.send(frame)));
    }
}

impl ServerTransport for Frames {
    fn name(&self) -> &'static str {
        "frames"
    }

    fn address(&self) -> SocketAddr {
        ADDRESS
    }

    fn send(&mut self, _to: SocketAddr, datagram: &[u8]) {
        self.send(datagram);
    }

    fn receive(&mut self, buffer: &mut Datagram) -> Option<Arrival> {
        let mut frames = std::iter::from_fn(|| self.incoming.pop_front());
        let length = frames.find_map(|frame| self.halves.join(&frame, buffer))?;
        Some(Arrival::Datagram(ADDRESS, length))
    }
}

impl ClientTransport for Frames {
    fn send(&mut self, datagram: &[u8]) {
        self.send(datagram);
    }

    fn receive(&mut self, _buffer: &mut Datagram) -> std::io::Result<Option<usize>> {
        Ok(None)
    }
}

/// Returns whether the server answered.
pub(super) fn frames(bytes: &[u8]) -> bool {
    let (outgoing, answers) = channel();
    let incoming = pieces(bytes).map(<[u8]>::to_vec).collect();
    let transport = Frames { halves: Halves::default(), incoming, outgoing };

    let mut server = Server::new(PACK.content.clone(), ServerOptions::of(&PACK.content));
    let mut listener = Listener::over(transport, Access::Open);
    listener.receive(Duration::ZERO, &mut server);
    listener.send(Duration::ZERO, &mut server);

    answers.try_recv().is_ok()
}

/// An honest request to connect, which goes in two halves.
pub(super) fn seeds() -> Vec<Vec<u8>> {
    let (outgoing, sent) = channel();
    let transport = Frames { halves: Halves::default(), incoming: VecDeque::new(), outgoing };

    let token = Token::open(ADDRESS, ClientId(1));
    let mut connection = Connection::over(transport, &token).expect("the token is good");
    let mut client = Client::new(PACK.content.clone(), ControllerId(1));
    connection.receive(Duration::ZERO, &mut client);
    connection.send(Duration::ZERO, &mut client);

    vec![sent.try_iter().flat_map(|frame| with_length(&frame)).collect()]
}
