//! `sinew serve` and `sinew bots` as real processes, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::command::{sinew, sinew_json};
use crate::pack_folder;

/// Only so that a test that fails does not hang.
const PATIENCE: Duration = Duration::from_secs(120);

struct Process {
    child: Child,
    log: Receiver<String>,
}

impl Process {
    fn start(arguments: &[&str], sidecar: Option<u16>) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_sinew"))
            .args(arguments)
            .arg("--json")
            .env("AGONES_SDK_HTTP_PORT", sidecar.map_or(String::new(), |port| port.to_string()))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();

        let (lines, log) = channel();
        let errors = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || {
            errors.lines().map_while(Result::ok).for_each(|line| _ = lines.send(line))
        });
        Self { child, log }
    }

    fn serve(more: &[&str], sidecar: Option<u16>) -> Self {
        let pack = pack_folder("starter");
        Self::start(&[&["serve", pack.to_str().unwrap(), "--listen", "0"], more].concat(), sidecar)
    }

    /// The last word of the next line of its log that has this text.
    fn wait_for_line(&self, text: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.log.recv_timeout(PATIENCE).ok());
        let line = lines
            .find(|line| line.contains(text))
            .unwrap_or_else(|| panic!("it never said `{text}`"));
        line.rsplit(' ').next().unwrap().into()
    }

    fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    fn result(mut self) -> Value {
        let result: Value = serde_json::from_reader(self.child.stdout.take().unwrap()).unwrap();
        assert_eq!(self.child.wait().unwrap().success(), result["ok"] == true);
        result
    }

    fn stop(self) -> Value {
        self.signal("TERM");
        self.result()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn counts(result: &Value) -> [&Value; 3] {
    [&result["ok"], &result["joined"], &result["dropped"]]
}

#[test]
fn a_match_has_metrics_stops_cleanly_and_replays_to_its_hash() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("match.replay");
    let server = Process::serve(&["--metrics", "0", "--record", replay.to_str().unwrap()], None);
    let metrics = server.wait_for_line("metrics are at");
    let address = server.wait_for_line("serving");
    let bots = Process::start(&["bots", &address, "-n", "3"], None);
    for _ in 0..3 {
        _ = server.wait_for_line("joined");
    }

    std::thread::sleep(Duration::from_secs(2));

    // Idle connections do not hold up a scrape: they are all still open when it has been answered.
    let host = metrics.split('/').nth(2).unwrap();
    let idle = [(); 20].map(|()| TcpStream::connect(host).unwrap());
    let mut stream = TcpStream::connect(host).unwrap();
    let mut page = String::new();
    write!(stream, "GET /metrics HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut page).unwrap();
    for connection in idle {
        connection.set_nonblocking(true).unwrap();
        assert_eq!(connection.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
    assert!(
        page.contains("\nsinew_players 3\n") && page.contains("sinew_tick_seconds_bucket"),
        "{page}"
    );

    let served = server.stop();
    let played = bots.result();
    assert_eq!(json!([counts(&served), counts(&played)]), json!([[true, 3, 0], [true, 3, 0]]));

    let (status, replayed) = sinew_json(folder.path(), &["replay", "match.replay"]);
    assert_eq!(
        (status, &replayed["ticks"], &replayed["hash"]),
        (0, &served["ticks"], &served["hash"])
    );
}

#[test]
fn a_killed_client_and_a_paused_server_harm_no_one_else() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("match.replay");
    let server = Process::serve(&["--record", replay.to_str().unwrap()], None);
    let address = server.wait_for_line("serving");
    let [stays, killed] = [(); 2].map(|()| Process::start(&["bots", &address, "-n", "2"], None));
    for _ in 0..4 {
        _ = server.wait_for_line("joined");
    }

    drop(killed);
    server.signal("STOP");
    std::thread::sleep(Duration::from_secs(2));
    server.signal("CONT");
    server.wait_for_line("stood still");
    for _ in 0..2 {
        _ = server.wait_for_line("dropped");
    }

    assert_eq!(json!(counts(&stays.stop())), json!([true, 2, 0]));

    // A server that is killed leaves a whole replay.
    drop(server);
    let (status, replayed) = sinew_json(folder.path(), &["replay", "match.replay"]);
    assert!(status == 0 && replayed["ticks"].as_u64().unwrap() >= 60, "{replayed}");
}

#[test]
fn a_server_with_a_key_takes_its_tokens_and_a_client_with_other_content_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let key = folder.path().join("key");
    std::fs::write(&key, sinew(folder.path(), &["key"]).1).unwrap();

    let key = key.to_str().unwrap();
    let server = Process::serve(&["--key", key, "--idle", "30"], None);
    let address = server.wait_for_line("serving");
    let (_, issued) =
        sinew_json(folder.path(), &["token", &address, "--key", key, "--client", "42"]);
    let token: sinew::net::udp::Token = issued["token"].as_str().unwrap().parse().unwrap();
    assert_eq!((token.client().0, token.address().to_string()), (42, address.clone()));

    let bots = |more: &[&str]| {
        Process::start(
            &[&["bots", &address, "-n", "1", "--key", key, "--seconds", "0.2"], more].concat(),
            None,
        )
        .result()
    };

    assert_eq!(json!(counts(&bots(&[]))), json!([true, 1, 0]));

    let refused = bots(&["--pack", pack_folder("arena").to_str().unwrap()]);
    assert!(
        refused["problems"][0]["message"].as_str().unwrap().contains("the content differs"),
        "{refused}"
    );
}

/// Answers as Agones's sidecar does, and gives each request's method and path.
fn stand_in(port: u16) -> Receiver<String> {
    stand_in_with(port, json!({ "address": "127.0.0.1", "ports": [{ "port": 7001 }] }))
}

/// As [`stand_in`], for a GameServer with this status.
fn stand_in_with(port: u16, status: Value) -> Receiver<String> {
    let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let (calls, heard) = channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<_> = (&mut reader)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();

            let Some((call, _)) = head.first().and_then(|line| line.rsplit_once(' ')) else {
                continue;
            };

            let _ = call.starts_with("POST").then(|| reader.read_exact(&mut [0; 2]));
            let body = json!({ "status": status }).to_string();
            let _ = calls.send(call.to_owned());
            let _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });

    heard
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn agones_hears_ready_health_and_shutdown_though_its_sidecar_starts_late() {
    let port = free_port();
    let server = Process::serve(&[], Some(port));
    server.wait_for_line("will be asked again");

    let calls = stand_in(port);
    let next = || calls.recv_timeout(PATIENCE).unwrap();
    assert_eq!([next(), next(), next()], ["POST /ready", "POST /health", "POST /health"]);
    assert_eq!(server.stop()["ok"], true);
    assert_eq!(calls.try_iter().last().unwrap(), "POST /shutdown");
}

#[test]
fn under_agones_a_server_with_a_key_asks_for_its_address_first() {
    let folder = tempfile::tempdir().unwrap();
    let port = free_port();
    let key = folder.path().join("key");
    std::fs::write(&key, sinew(folder.path(), &["key"]).1).unwrap();

    let calls = stand_in(port);
    let server = Process::serve(&["--key", key.to_str().unwrap()], Some(port));
    let next = || calls.recv_timeout(PATIENCE).unwrap();
    assert_eq!([next(), next()], ["GET /gameserver", "POST /ready"]);
    assert_eq!(server.stop()["ok"], true);
}

#[test]
fn a_wrong_call_is_2_and_says_why() {
    let pack = pack_folder("starter");
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();

    for (more, why) in [
        (["--level", "Yrad"], "Yard"),
        (["--listen", "70000"], "65,535"),
        (["--listen", &taken], "cannot listen here"),
        (["--key", "pack.toml"], "64"),
        (["--record", "pack.toml"], "written over"),
        (["--record", "Heroes.TOML"], "written over"),
    ] {
        let (status, _, error) = sinew(Path::new(&pack), &[&["serve", "."], &more[..]].concat());
        assert!(status == 2 && error.contains(why), "{more:?}: {error}");
    }
}

/// Writes a new key into a folder, and returns its file.
fn key_in(folder: &tempfile::TempDir, name: &str) -> String {
    let key = folder.path().join(name);
    std::fs::write(&key, sinew(folder.path(), &["key"]).1).unwrap();
    key.to_str().unwrap().to_owned()
}

#[test]
fn under_agones_each_address_is_accepted_and_a_wrong_key_is_logged_once_and_counted() {
    let folder = tempfile::tempdir().unwrap();
    let key = key_in(&folder, "key");
    let game_port = std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let address = format!("127.0.0.1:{game_port}");

    // The status's first address is not the one that clients use.
    let sidecar = free_port();
    let addresses = json!([{ "type": "InternalIP", "address": "127.0.0.2" }, { "type": "ExternalIP", "address": "127.0.0.1" }]);
    let _calls = stand_in_with(
        sidecar,
        json!({ "address": "127.0.0.2", "addresses": addresses, "ports": [{ "port": game_port }] }),
    );

    let pack = pack_folder("starter");
    let server = Process::start(
        &["serve", pack.to_str().unwrap(), "--listen", &address, "--key", &key],
        Some(sidecar),
    );
    let accepted = [(); 2].map(|()| server.wait_for_line("accepting tokens"));
    assert_eq!(accepted, [address.clone(), format!("127.0.0.2:{game_port}")]);

    let stranger =
        Process::start(&["bots", &address, "-n", "1", "--key", &key_in(&folder, "other")], None);
    server.wait_for_line("refused a request");
    let welcome =
        Process::start(&["bots", &address, "-n", "1", "--key", &key, "--seconds", "1"], None);
    assert_eq!(json!(counts(&welcome.result())), json!([true, 1, 0]));
    drop(stranger);

    let logged =
        1 + server.log.try_iter().filter(|line| line.contains("refused a request")).count() as u64;
    assert!(server.stop()["refusals"]["wrong_key"].as_u64() > Some(logged));
}

#[test]
fn an_allocated_server_that_nobody_joins_shuts_down() {
    let port = free_port();
    let calls = stand_in_with(port, json!({ "state": "Allocated" }));
    let server = Process::serve(&["--idle", "1"], Some(port));

    server.wait_for_line("no one has come");
    assert_eq!(server.result()["ok"], true);
    assert_eq!(calls.try_iter().last().unwrap(), "POST /shutdown");
}

#[test]
fn bots_fail_if_fewer_joined_than_were_asked_for() {
    let server = Process::serve(&[], None);
    let address = server.wait_for_line("serving");

    // Four more start on each tick, so most have not by the end.
    let played =
        Process::start(&["bots", &address, "-n", "100", "--seconds", "0.05"], None).result();
    assert!(played["ok"] == false && played["joined"].as_u64() < Some(100), "{played}");
}

#[test]
fn two_processes_and_a_spectator_play_the_duel_to_one_hash_which_the_replay_has() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("duel.replay");
    let pack = pack_folder("duel");
    let sockets = [(); 3].map(|()| std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let [first, second, third] = sockets.map(|socket| socket.local_addr().unwrap().to_string());

    let players = format!("{first},{second}");
    let peer = |number: &str, more: &[&str]| {
        let lists = ["--players", &players, "--spectators", &third, "--as", number];
        let play = ["--seconds", "4", "--net", "rtt=150,jitter=20,loss=5"];
        Process::start(&[&["peer", pack.to_str().unwrap()], &lists[..], &play, more].concat(), None)
    };
    let results =
        [peer("1", &["--record", replay.to_str().unwrap()]), peer("2", &[]), peer("3", &[])]
            .map(Process::result);

    let (_, replayed) = sinew_json(folder.path(), &["replay", "duel.replay"]);
    for result in &results {
        assert_eq!(
            (&result["ok"], &result["ticks"], &result["hash"]),
            (&json!(true), &json!(241), &replayed["hash"])
        );
    }
    assert!(results[0]["rollbacks"].as_u64() > Some(0));
}
