//! Between the connections' thread and the game's: a short queue each way for each connection.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::Bound;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::error::TryRecvError;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::Thread;
use super::origins::Origins;
use super::tickets::{Ticket, Tickets};
use crate::transport::halves::Halves;
use crate::transport::{Arrival, Datagram, MAX_DATAGRAM, ServerTransport, TokenRefusal};

/// The most bytes in a frame.
pub(super) const MAX_FRAME: usize = MAX_DATAGRAM + 1;
/// The most frames that wait in one queue. A full queue to a browser drops new frames, and one from a browser is not read into.
const QUEUE_LENGTH: usize = 64;
/// The most new connections and refusals that wait for the game's thread.
const MAX_OPENINGS: usize = 256;
/// How long a connection may go without showing a good token.
const TOKEN_TIME: Duration = Duration::from_secs(30);
/// How long a connection stays open once the game is done with it, if it takes none of its last frames.
const FLUSH_TIME: Duration = Duration::from_secs(1);

/// One end of a connection's queues.
pub(super) struct Queues {
    pub send: Sender<Vec<u8>>,
    pub receive: Receiver<Vec<u8>>,
}

/// What the game's thread is told of.
pub(super) enum Opening {
    Opened(Arc<Ticket>, Queues),
    WrongOrigin(SocketAddr),
}

/// The connections' side of a transport: it lets them in, and gives them their queues.
#[derive(Clone)]
pub(super) struct Acceptor {
    origins: Arc<Origins>,
    pub tickets: Arc<Tickets>,
    openings: Sender<Opening>,
}

/// Makes the two sides of a transport.
pub(super) fn acceptor(
    origins: Arc<Origins>,
    tickets: Arc<Tickets>,
) -> (Acceptor, Receiver<Opening>) {
    let (openings, receiver) = mpsc::channel(MAX_OPENINGS);
    (Acceptor { origins, tickets, openings }, receiver)
}

impl Acceptor {
    /// Whether a request is from a page that is allowed. The game is told of one that is not.
    pub(super) fn allows(&self, peer: SocketAddr, origin: Option<&str>, authority: &str) -> bool {
        let is_allowed = self.origins.allow(origin, authority);
        if !is_allowed {
            let _ = self.openings.try_send(Opening::WrongOrigin(peer));
        }
        is_allowed
    }

    /// Gives the game a connection, and runs `carry` on its queues until either side is done with it.
    pub(super) async fn serve<F: Future>(
        &self,
        ticket: &Arc<Ticket>,
        carry: impl FnOnce(Queues) -> F,
    ) {
        let (to_game, from_browser) = mpsc::channel(QUEUE_LENGTH);
        let (to_browser, from_game) = mpsc::channel(QUEUE_LENGTH);
        let games_end = Queues { send: to_browser, receive: from_browser };
        if self.openings.try_send(Opening::Opened(ticket.clone(), games_end)).is_err() {
            return;
        }

        let has_no_token = async {
            tokio::time::sleep(TOKEN_TIME).await;
            if ticket.is_admitted() {
                std::future::pending::<()>().await;
            }
        };
        let game_is_done = async {
            to_game.closed().await;
            tokio::time::sleep(FLUSH_TIME).await;
        };

        tokio::select! {
            _ = carry(Queues { send: to_game.clone(), receive: from_game }) => {}
            () = has_no_token => {}
            () = game_is_done => {}
            () = ticket.eviction.cancelled() => {}
        }
    }
}

struct Session {
    ticket: Arc<Ticket>,
    queues: Queues,
    halves: Halves,
}

impl Session {
    /// The session's next datagram, or its closing.
    fn receive(&mut self, buffer: &mut Datagram) -> Option<Arrival> {
        for _ in 0..QUEUE_LENGTH {
            let frame = match self.queues.receive.try_recv() {
                Ok(frame) => frame,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Some(Arrival::Closed(self.ticket.peer)),
            };

            if let Some(length) = self.halves.join(&frame, buffer) {
                return Some(Arrival::Datagram(self.ticket.peer, length));
            }
        }
        None
    }
}

/// The game's side of WebTransport or of WebSocket.
pub(super) struct WebTransport {
    name: &'static str,
    address: SocketAddr,
    openings: Receiver<Opening>,
    sessions: BTreeMap<SocketAddr, Session>,
    /// The session that was read last. They take turns, so that none crowds the others out.
    read_last: SocketAddr,
    /// It is last, so that the sessions are dropped before it.
    _thread: Arc<Thread>,
}

impl WebTransport {
    pub(super) fn new(
        name: &'static str,
        address: SocketAddr,
        openings: Receiver<Opening>,
        thread: Arc<Thread>,
    ) -> Self {
        Self {
            name,
            address,
            openings,
            sessions: BTreeMap::new(),
            read_last: address,
            _thread: thread,
        }
    }

    /// Takes in the new connections, and returns the first thing about them that the listener must know.
    fn take_openings(&mut self) -> Option<Arrival> {
        loop {
            match self.openings.try_recv().ok()? {
                Opening::WrongOrigin(peer) => {
                    return Some(Arrival::Refused(peer, TokenRefusal::WrongOrigin));
                }
                Opening::Opened(ticket, queues) => {
                    let peer = ticket.peer;
                    // An address that is in use keeps its session, so that no one can take a player's place.
                    self.sessions.entry(peer).or_insert(Session {
                        ticket,
                        queues,
                        halves: Halves::default(),
                    });
                }
            }
        }
    }

    fn read_in_turn(&mut self, buffer: &mut Datagram) -> Option<Arrival> {
        let later = (Bound::Excluded(self.read_last), Bound::Unbounded);
        let earlier = (Bound::Unbounded, Bound::Included(self.read_last));

        for range in [later, earlier] {
            for (&peer, session) in self.sessions.range_mut(range) {
                if let Some(arrival) = session.receive(buffer) {
                    self.read_last = peer;
                    return Some(arrival);
                }
            }
        }
        None
    }
}

impl ServerTransport for WebTransport {
    fn name(&self) -> &'static str {
        self.name
    }

    fn address(&self) -> SocketAddr {
        self.address
    }

    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        if let Some(Session { queues, halves, .. }) = self.sessions.get_mut(&to) {
            halves.split(datagram, |frame| drop(queues.send.try_send(frame)));
        }
    }

    fn receive(&mut self, buffer: &mut Datagram) -> Option<Arrival> {
        let arrival = self.take_openings().or_else(|| self.read_in_turn(buffer))?;
        if let Arrival::Closed(peer) = arrival {
            self.close(peer);
        }
        Some(arrival)
    }

    fn admit(&mut self, peer: SocketAddr) {
        if let Some(session) = self.sessions.get(&peer) {
            session.ticket.admit();
        }
    }

    fn close(&mut self, peer: SocketAddr) {
        self.sessions.remove(&peer);
    }
}
