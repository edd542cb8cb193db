//! The server's side of WebSocket, with a native client on loopback. `.ci/browser` tries both transports from Chromium.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use sinew::net::transport::{
    Access, ClientTransport, Connection, Datagram, Listener, Token, TokenRefusal,
};
use sinew::net::web_server::{WebOptions, WebServer};
use sinew::net::{Client, ClientId, ClientStatus, Server, ServerOptions};
use sinew::prelude::*;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::command::sinew;
use crate::pack_folder;

/// A transport of a game's own. It sends each datagram whole, and is sent only short ones.
struct Socket(WebSocket<TcpStream>);

impl ClientTransport for Socket {
    fn send(&mut self, datagram: &[u8]) {
        let _ = self.0.send(Message::binary([&[0], datagram].concat()));
    }

    fn receive(&mut self, buffer: &mut Datagram) -> io::Result<Option<usize>> {
        match self.0.read() {
            Ok(Message::Binary(frame)) if frame[0] == 0 => Ok(Some((&frame[1..]).read(buffer)?)),
            Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            _ => Err(io::Error::other("the socket closed")),
        }
    }
}

struct Player {
    connection: Connection,
    client: Client,
    simulation: Simulation,
}

struct Match {
    listener: Listener,
    server: Server,
    simulation: Simulation,
    host: String,
    players: Vec<Player>,
    ticks: u32,
}

impl Match {
    fn new(options: WebOptions) -> Self {
        let content = Pack::from_toml("pawns.Hero = {}\nnet = { player = 'Hero', timeout = 600 }")
            .unwrap()
            .content;
        let any_port = "127.0.0.1:0".parse().unwrap();
        let mut listener = Listener::bind(any_port, Access::Open).unwrap();
        let web = WebServer::bind(any_port, options).unwrap();
        let host = web.url().trim_start_matches("http://").into();
        web.attach(&mut listener);

        let server = Server::new(content.clone(), ServerOptions::of(&content));
        let simulation = Simulation::new(content.clone(), World::new(&content, None, 0));
        Self { listener, server, simulation, host, players: Vec::new(), ticks: 0 }
    }

    fn socket(&self, origin: &str) -> Option<WebSocket<TcpStream>> {
        let mut request = format!("ws://{}/sinew/socket", self.host).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        tungstenite::client(request, TcpStream::connect(&self.host).unwrap())
            .ok()
            .map(|(socket, _)| socket)
    }

    /// Adds a player over WebSocket, or else over UDP. Their id is their place among the players.
    fn join(&mut self, is_web: bool) {
        let token = Token::open(self.listener.address(), ClientId(self.players.len() as u64));
        let connection = if is_web {
            let socket = self.socket("http://localhost").unwrap();
            socket.get_ref().set_nonblocking(true).unwrap();
            Connection::over(Socket(socket), &token)
        } else {
            Connection::connect(&token)
        };

        let content = self.simulation.content();
        self.players.push(Player {
            connection: connection.unwrap(),
            client: Client::new(content.clone(), ControllerId(1)),
            simulation: Simulation::new(content.clone(), World::new(content, None, 0)),
        });
        self.run_until(|game| {
            game.players.iter().all(|player| *player.client.status() == ClientStatus::Joined)
        });
    }

    fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..30_000 {
            self.ticks += 1;
            let now = Duration::from_secs(self.ticks.into()) / 60;
            self.listener.receive(now, &mut self.server);
            self.server.step(now, &mut self.simulation);
            self.listener.send(now, &mut self.server);

            for Player { connection, client, simulation } in &mut self.players {
                connection.receive(now, client);
                for _ in 0..client.update(now, simulation) {
                    client.step(simulation, Command::default());
                }
                connection.send(now, client);
            }

            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    fn get(&self, path: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n").unwrap();
        io::read_to_string(stream).unwrap()
    }
}

#[test]
fn a_websocket_player_shares_a_match_and_its_messages_and_is_missed_at_once() {
    let mut game = Match::new(WebOptions::default());
    game.join(false);
    game.join(true);
    assert_eq!(
        [0, 1].map(|id| game.listener.transport_of(ClientId(id))),
        [Some("udp"), Some("websocket")]
    );
    game.run_until(|game| {
        game.players.iter().all(|player| player.simulation.world().pawns().len() == 2)
    });

    game.players[1].connection.set_conditions("loss=20".parse().unwrap());
    assert!((0..20).all(|number| game.players[1].connection.send_message(&[number; 30])));
    let mut heard = Vec::new();
    game.run_until(|game| {
        while let Some((client, message)) = game.listener.poll_message() {
            game.listener.send_message(client, &message);
        }
        heard.extend(game.players[1].connection.poll_message());
        heard.len() == 20
    });
    assert!(heard.iter().zip(0..).all(|(message, number)| *message == [number; 30]));

    // The time-out is ten minutes, so only the socket's closing can tell the server.
    game.players.pop();
    game.run_until(|game| !game.server.is_connected(ClientId(1)));
    assert!(game.server.is_connected(ClientId(0)));
}

#[test]
fn silent_connections_keep_no_one_out_and_the_oldest_are_closed() {
    let mut game = Match::new(WebOptions::default());
    game.join(true);

    let mut first_silent = game.socket("http://localhost").unwrap();
    let _silent: Vec<_> = (0..300).map(|_| TcpStream::connect(&game.host).unwrap()).collect();
    game.join(true);

    assert!(first_silent.read().is_err());
    assert_eq!(game.server.members().count(), 2);
}

#[test]
fn a_frame_that_is_too_long_closes_its_socket() {
    let game = Match::new(WebOptions::default());
    let mut socket = game.socket("http://localhost").unwrap();
    socket.send(Message::binary(vec![0; 2000])).unwrap();
    assert!(!matches!(socket.read(), Ok(Message::Binary(_))));
}

#[test]
fn only_allowed_pages_get_a_socket_or_a_file() {
    let folder = tempfile::tempdir().unwrap();
    sinew::core::file::write_atomically(&folder.path().join("page/index.html"), b"the page")
        .unwrap();
    std::fs::write(folder.path().join("server.key"), "secret").unwrap();

    let mut options = WebOptions::default();
    options.origins = vec!["https://game.example".parse().unwrap()];
    options.page = Some(folder.path().join("page"));
    options.bundle = Some(b"the bundle".into());
    let mut game = Match::new(options);

    assert!(
        game.socket("https://game.example").is_some()
            && game.socket("https://other.example").is_none()
    );
    game.run_until(|game| {
        game.listener.poll_refusal().is_some_and(|(_, cause)| cause == TokenRefusal::WrongOrigin)
    });

    let own = format!("Host: {}", game.host);
    assert!(game.get("/", &own).ends_with("the page"));
    let shared = game.get("/pack.sinew", &format!("{own}\r\nOrigin: https://game.example"));
    assert!(
        shared.contains("access-control-allow-origin: https://game.example")
            && shared.ends_with("the bundle")
    );

    assert!(game.get("/pack.sinew", "Host: other.example").starts_with("HTTP/1.1 403"));
    for path in ["/../server.key", "/%2e%2e/server.key"] {
        assert!(game.get(path, &own).starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn a_wrong_page_origin_or_certificate_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("empty.pem"), "").unwrap();
    let pack = pack_folder("starter");

    for (options, expected) in [
        (&["--page", "."][..], "has no index.html"),
        (&["--origin", "game.example"], "is no origin"),
        (&["--certificate", "empty.pem", "--private-key", "empty.pem"], "holds no certificate"),
    ] {
        let call =
            [&["serve", pack.to_str().unwrap(), "--listen", "0", "--web", "0"], options].concat();
        let (status, _, problem) = sinew(folder.path(), &call);
        assert!(status == 2 && problem.contains(expected), "{problem}");
    }
}
