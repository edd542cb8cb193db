//! Real sockets on loopback, on made-up time.

use std::net::UdpSocket;
use std::time::Duration;

use sinew_net::transport::{ClientTransport, Datagram};
use sinew_net::udp::TokenRefusal;
use sinew_net::udp::{Access, MAX_MESSAGE, SecretKey, Token, UdpClient, UdpServer, parse_address};
use sinew_net::{Client, ClientId, ClientStatus, DisconnectReason, Server, ServerOptions};
use sinew_sim::Simulation;

use crate::rig::{LOCAL, arena, link, world};

struct Lan {
    server: Server,
    socket: UdpServer,
    world: Simulation,
    clients: Vec<(Client, UdpClient, Simulation)>,
    now: Duration,
}

impl Lan {
    fn new(access: Access) -> Self {
        let content = arena("net.timeout = 2");
        let socket = UdpServer::bind("127.0.0.1:0".parse().unwrap(), access).unwrap();
        let server = Server::new(content.clone(), ServerOptions::of(&content));
        Self { server, socket, world: world(&content), clients: Vec::new(), now: Duration::ZERO }
    }

    fn join(&mut self, token: &Token) {
        let content = self.server.content();
        self.clients.push((
            Client::new(content.clone(), LOCAL),
            UdpClient::connect(token).unwrap(),
            world(content),
        ));
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.now += Duration::from_secs(1) / 60;
            self.socket.receive(self.now, &mut self.server);
            self.server.step(self.now, &mut self.world);
            self.socket.send(self.now, &mut self.server);

            for (client, line, shown) in &mut self.clients {
                line.receive(self.now, client);
                for _ in 0..client.update(self.now, shown) {
                    client.step(shown, Default::default());
                }
                line.send(self.now, client);
            }

            std::thread::yield_now();
        }
    }
}

#[test]
fn only_a_token_of_the_servers_key_gets_in_and_only_once() {
    let key: SecretKey = SecretKey::random().to_string().to_uppercase().parse().unwrap();
    let mut lan = Lan::new(Access::Tokens(key.clone(), "127.0.0.1:0".parse().unwrap()));
    let address = lan.socket.address();
    let life = Duration::from_secs(60);
    let good: Token =
        format!("{}\r\n", Token::issue(&key, address, ClientId(5), life)).parse().unwrap();
    lan.join(&good);
    lan.join(&Token::issue(&SecretKey::random(), address, ClientId(6), life));
    lan.join(&Token::anonymous(address));
    lan.run(120);
    assert_eq!(lan.server.members().map(|own| own.0).collect::<Vec<_>>(), [ClientId(5)]);

    lan.clients[0].0.leave();
    lan.run(5);
    lan.join(&good);
    lan.run(240);
    assert!(lan.world.world().pawns().is_empty());

    let refused =
        format!("{address} did not answer: no server is there, or it does not accept this token");
    assert!(
        lan.clients[1..].iter().all(|own| own.0.status()
            == &ClientStatus::Ended(DisconnectReason::Transport(refused.clone())))
    );
}

#[test]
fn a_games_messages_arrive_once_and_in_order_on_a_bad_link() {
    let mut lan = Lan::new(Access::Open);
    lan.join(&Token::open(lan.socket.address(), ClientId(3)));
    lan.clients[0].1.set_conditions(link("rtt=150,jitter=50,loss=20,duplicate=20"));
    lan.run(120);

    for number in 0..50 {
        assert!(
            lan.clients[0].1.send_message(&[number; MAX_MESSAGE])
                && lan.socket.send_message(ClientId(3), &[number])
        );
        lan.run(2);
    }

    assert!(
        !lan.clients[0].1.send_message(&[0; MAX_MESSAGE + 1])
            && !lan.socket.send_message(ClientId(4), &[])
    );

    lan.run(300);
    assert!(std::iter::from_fn(|| lan.socket.poll_message()).map(|own| own.1[0]).eq(0..50));
    assert!(std::iter::from_fn(|| lan.clients[0].1.poll_message()).map(|own| own[0]).eq(0..50));

    lan.server.shut_down(lan.now);
    lan.run(30);
    assert_eq!(lan.clients[0].0.status(), &ClientStatus::Ended(DisconnectReason::ShutDown));
}

#[test]
fn a_client_that_is_killed_and_started_again_has_its_pawn() {
    let mut lan = Lan::new(Access::Open);
    let address = lan.socket.address();
    lan.join(&Token::open(address, ClientId(3)));
    lan.run(60);

    let pawn = lan.clients.remove(0).0.pawn();
    std::net::UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&[7; 1400], address).unwrap();
    lan.join(&Token::open(address, ClientId(3)));
    lan.run(240);
    assert!(pawn.is_some() && lan.clients[0].0.pawn() == pawn);
}

#[test]
fn addresses_read_as_people_write_them() {
    for (text, expected) in [
        ("7000", "127.0.0.1:7000"),
        (":7000", "127.0.0.1:7000"),
        ("10.0.0.2", "10.0.0.2:7777"),
        (" 10.0.0.2:1 ", "10.0.0.2:1"),
        ("[::1]", "[::1]:7777"),
        ("localhost:9", "127.0.0.1:9"),
    ] {
        assert_eq!(parse_address(text).unwrap().to_string(), expected);
    }

    assert_eq!(parse_address("70000").unwrap_err(), "a port is from 0 to 65,535, not 70000");
    assert!(parse_address("127.0.0.1:x").unwrap_err().starts_with("`127.0.0.1:x` is no address"));
}

#[test]
fn each_refusal_has_its_cause_and_each_of_several_addresses_is_accepted() {
    let key = SecretKey::random();
    let free = || std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let life = Duration::from_secs(60);
    let causes = |accepts_own: bool, token: &dyn Fn(std::net::SocketAddr) -> Token| {
        let own = "127.0.0.1:0".parse().unwrap();
        let mut lan = Lan::new(Access::TokensAt(
            key.clone(),
            vec![free(), if accepts_own { own } else { free() }],
        ));
        let token = token(lan.socket.address());
        lan.run(150);
        lan.join(&token);
        lan.run(60);

        let mut causes: Vec<_> = std::iter::from_fn(|| lan.socket.poll_refusal())
            .map(|(_, cause)| TokenRefusal::name(cause))
            .collect();
        causes.dedup();
        (lan.server.members().count(), causes)
    };

    let good = |address| Token::issue(&key, address, ClientId(1), life);
    assert_eq!(causes(true, &good), (1, vec![]));
    assert_eq!(causes(false, &good), (0, vec!["wrong_address"]));
    assert_eq!(
        causes(true, &|address| Token::issue(&SecretKey::random(), address, ClientId(1), life)),
        (0, vec!["wrong_key"])
    );

    let old = |address| Token::issue(&key, address, ClientId(1), Duration::from_secs(1));
    assert_eq!(causes(true, &old), (0, vec!["expired_token"]));
}

/// A socket that gives both ends a datagram with each possible first byte, of each length that a header can reach into.
struct BadHeaders {
    socket: UdpSocket,
    waiting: std::vec::IntoIter<Vec<u8>>,
    /// Whether the latest read gave a bad datagram. Every second read is a real one.
    was_bad: bool,
}

impl ClientTransport for BadHeaders {
    fn send(&mut self, datagram: &[u8]) {
        self.socket.send(datagram).unwrap();
    }

    fn receive(&mut self, buffer: &mut Datagram) -> std::io::Result<Option<usize>> {
        self.was_bad = !self.was_bad;
        if self.was_bad
            && let Some(datagram) = self.waiting.next()
        {
            self.send(&datagram);
            buffer[..datagram.len()].copy_from_slice(&datagram);
            return Ok(Some(datagram.len()));
        }

        Ok(self.socket.recv(buffer).ok())
    }
}

#[test]
fn a_datagram_with_a_bad_header_is_dropped_by_both_ends() {
    let mut lan = Lan::new(Access::Open);
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(lan.socket.address()).unwrap();
    socket.set_nonblocking(true).unwrap();

    let with_prefix =
        |prefix| [17, 23, 24, 40].map(|length| [vec![prefix], vec![0xFF; length]].concat());
    let datagrams: Vec<_> = (0..=u8::MAX).flat_map(with_prefix).collect();
    let ticks = datagrams.len() as u32;
    let transport = BadHeaders { socket, waiting: datagrams.into_iter(), was_bad: false };

    let content = lan.server.content();
    let connection = UdpClient::over(transport, &Token::anonymous(lan.socket.address())).unwrap();
    lan.clients.push((Client::new(content.clone(), LOCAL), connection, world(content)));
    lan.run(ticks);

    assert_eq!(lan.clients[0].0.status(), &ClientStatus::Joined);
    assert_eq!(lan.server.members().count(), 1);
}
