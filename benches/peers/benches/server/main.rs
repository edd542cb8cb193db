//! 64 moving, predicted players on a Sinew server and on a lightyear server. The two take turns.
//!
//! Each runs in real time over encrypted UDP on loopback, with its clients on a second thread. What is measured is the
//! processor time of the server's thread, and the bytes that cross the loopback interface. It needs Linux.
#![allow(clippy::disallowed_types, reason = "a benchmark reads the clock")]

mod on_lightyear;
mod on_sinew;
mod workload;

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use workload::{PLAYERS, TICK};

const ROUNDS: usize = 3;
const WARM_UP_TICKS: u32 = 360;
const TIMED_TICKS: u32 = 600;

/// One library's server.
trait Host {
    type Remote: Remote;

    fn listen(address: SocketAddr) -> Self;
    fn tick(&mut self, now: Duration);
    /// The players' mean speed, in metres a second.
    fn mean_speed(&mut self) -> f32;
}

/// One of its clients.
trait Remote {
    fn connect(address: SocketAddr, number: u64) -> Self;
    fn frame(&mut self, now: Duration);
    /// How many players the client has, with its own.
    fn players(&mut self) -> usize;
}

/// Gives the time since its start, once a tick.
fn ticks() -> impl Iterator<Item = Duration> {
    let start = Instant::now();
    (1..).map(move |tick| {
        std::thread::sleep((TICK * tick).saturating_sub(start.elapsed()));
        start.elapsed()
    })
}

/// The bytes that have crossed the loopback interface, both ways and with their headers.
fn loopback_bytes() -> f64 {
    std::fs::read_to_string("/sys/class/net/lo/statistics/tx_bytes")
        .unwrap()
        .trim()
        .parse()
        .unwrap()
}

/// Runs the clients until `is_over`, and checks that each had every player.
fn play<R: Remote>(address: SocketAddr, is_ready: &AtomicBool, is_over: &AtomicBool) {
    let mut remotes: Vec<_> = (0..PLAYERS).map(|number| R::connect(address, number)).collect();
    is_ready.store(true, Ordering::Relaxed);

    let start = Instant::now();
    while !is_over.load(Ordering::Relaxed) {
        let frame_start = Instant::now();
        for remote in &mut remotes {
            remote.frame(start.elapsed());
        }
        std::thread::sleep(TICK.saturating_sub(frame_start.elapsed()));
    }

    for remote in &mut remotes {
        assert_eq!(remote.players(), PLAYERS as usize, "a client lacks some players");
    }
}

/// The server's milliseconds for each tick, the bytes a second for each player, and the players' mean speed.
fn measure<H: Host>() -> [f64; 3] {
    let address = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
    let mut host = H::listen(address);
    let is_ready = AtomicBool::new(false);
    let is_over = AtomicBool::new(false);

    std::thread::scope(|scope| {
        scope.spawn(|| play::<H::Remote>(address, &is_ready, &is_over));
        while !is_ready.load(Ordering::Relaxed) {
            std::thread::sleep(TICK);
        }

        let mut ticks = ticks();
        for now in ticks.by_ref().take(WARM_UP_TICKS as usize) {
            host.tick(now);
        }

        let bytes_before = loopback_bytes();
        let mut busy = Duration::ZERO;
        for now in ticks.take(TIMED_TICKS as usize) {
            let start = ThreadTime::now();
            host.tick(now);
            busy += start.elapsed();
        }

        let bytes = loopback_bytes() - bytes_before;
        is_over.store(true, Ordering::Relaxed);
        [
            (busy / TIMED_TICKS).as_secs_f64() * 1e3,
            bytes / (TICK * TIMED_TICKS).as_secs_f64() / PLAYERS as f64,
            host.mean_speed().into(),
        ]
    })
}

fn main() {
    let rounds = [(); ROUNDS]
        .map(|()| [measure::<on_sinew::SinewHost>(), measure::<on_lightyear::LightyearHost>()]);

    println!("{:<28}{:>10}{:>12}{:>8}", "", "Sinew", "lightyear", "ratio");
    for (figure, name) in
        ["server's ms a tick", "B/s for each player", "players' mean speed, m/s"].iter().enumerate()
    {
        let [ours, theirs] = [0, 1].map(|library| {
            let mut values = rounds.map(|round| round[library][figure]);
            values.sort_by(f64::total_cmp);
            values[ROUNDS / 2]
        });
        println!("{name:<28}{ours:>10.3}{theirs:>12.3}{:>8.2}", ours / theirs);
    }
}
