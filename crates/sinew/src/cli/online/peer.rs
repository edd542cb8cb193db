//! `sinew peer`: one side of a match between peers, with random input, to try a pack and a link.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use sinew_content::{FileRecorder, Pack};
use sinew_core::{Diagnostic, Diagnostics, StateHash};
use sinew_input::Command;
use sinew_net::p2p::{PeerSocket, Session, SessionOptions, starting_world};
use sinew_net::udp::parse_address;
use sinew_net::{ClientStatus, DisconnectReason, LinkConditions};
use sinew_sim::{Extensions, Simulation, World};
use tracing::info;

use super::random_player::RandomPlayer;
use super::{Stop, TickTimer, seconds};
use crate::cli::choices::choose_level;
use crate::cli::{Answer, Reply, existing, refuse_pack_file};

/// How long a peer goes on after its last tick, or after a fault, so that the others get as far.
const LINGER: Duration = Duration::from_secs(2);
/// How often the socket is read between ticks.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The pack's folder, or its bundle
    pack: PathBuf,
    /// The addresses of the two to four players, in the same order for every peer. A bare port is on this machine's loopback
    #[arg(long, required = true, value_delimiter = ',', value_parser = parse_address, value_name = "ADDRESSES")]
    players: Vec<SocketAddr>,
    /// The addresses of the spectators. The first player waits for them
    #[arg(long, value_delimiter = ',', value_parser = parse_address, value_name = "ADDRESSES")]
    spectators: Vec<SocketAddr>,
    /// Which of those this peer is, counted from 1 through the players and then the spectators
    #[arg(long = "as", value_parser = clap::value_parser!(u8).range(1..), value_name = "NUMBER")]
    number: u8,
    /// Where to listen, if that is not this peer's address in the list
    #[arg(long, value_parser = parse_address, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// The level, in place of `net.level`
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The seed of all random draws, which is the same for every peer
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The ticks that this peer's commands wait, in place of `net.input_delay`
    #[arg(long, value_name = "TICKS")]
    input_delay: Option<u32>,
    /// Add this to what this peer sends, as in rtt=150,jitter=20,loss=5. Give it to each peer
    #[arg(long, value_name = "LINK")]
    net: Option<LinkConditions>,
    /// Record the match as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after so many seconds of ticks. By default it plays until it or another player is stopped
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
}

struct Peer {
    session: Session,
    socket: PeerSocket,
    simulation: Simulation,
    player: RandomPlayer,
    recorder: Option<FileRecorder>,
    problems: Diagnostics,
    /// How many more ticks count toward the result.
    ticks_left: u32,
    /// The world after the latest confirmed tick that counts.
    world: World,
}

pub(in crate::cli) fn play(arguments: &Arguments, extensions: &Extensions) -> Answer {
    refuse_pack_file(arguments.record.as_deref())?;
    let pack = match Pack::load_with(existing(&arguments.pack)?, extensions) {
        Ok(pack) => pack,
        Err(problems) => return Ok(Reply::failed(problems, json!({}))),
    };

    let mut peer = Peer::new(arguments, &pack)?;
    super::start_logging();
    info!("waiting for the other peers on {}", peer.socket.address());

    peer.run(&Stop::on_signals());
    Ok(peer.finish())
}

impl Peer {
    fn new(arguments: &Arguments, pack: &Pack) -> Result<Self, Diagnostic> {
        let content = &pack.content;
        let addresses = [&arguments.players[..], &arguments.spectators].concat();
        let own = usize::from(arguments.number - 1);
        let listed = *addresses.get(own).ok_or_else(|| {
            Diagnostic::error(
                "--as",
                format!("there are only {} players and spectators", addresses.len()),
            )
        })?;
        if let Some(twice) = addresses
            .iter()
            .find(|&address| addresses.iter().filter(|other| *other == address).count() > 1)
        {
            return Err(Diagnostic::error(twice, "two peers cannot have one address"));
        }

        let level = choose_level(pack, &arguments.pack, arguments.level.as_ref())?;
        let world = starting_world(content, level, arguments.seed, arguments.players.len())
            .map_err(|why| Diagnostic::error(arguments.pack.display(), why))?;
        let simulation = Simulation::new(content.clone(), world.clone());

        let mut options = SessionOptions::new(content, arguments.players.len(), own);
        options.spectators = arguments.spectators.len();
        options.input_delay = arguments.input_delay.unwrap_or(options.input_delay);
        let session = Session::new(&simulation, options)
            .map_err(|why| Diagnostic::error("sinew peer", why))?;

        let address = arguments.listen.unwrap_or(listed);
        let mut socket = PeerSocket::bind(address)
            .map_err(|error| Diagnostic::error(address, format!("cannot listen here: {error}")))?;
        socket.set_peers(&addresses);
        socket.set_conditions(arguments.net.unwrap_or_default());

        let recorder =
            arguments.record.as_ref().map(|path| FileRecorder::create(path, pack, &world));
        let hertz = f64::from(content.tick_rate().hertz());
        Ok(Self {
            session,
            socket,
            simulation,
            player: RandomPlayer::new(arguments.seed.wrapping_add(own as u64)),
            recorder: recorder.transpose()?,
            problems: Diagnostics::default(),
            ticks_left: arguments
                .seconds
                .map_or(u32::MAX, |limit| (limit.as_secs_f64() * hertz).round() as u32),
            world,
        })
    }

    fn run(&mut self, stop: &Stop) {
        let mut time = TickTimer::new(self.simulation.content().tick_rate().hertz());
        let mut done_at = None;

        while !stop.is_set() && done_at.is_none_or(|done| time.now() < done + LINGER) {
            time.wait(POLL_INTERVAL);
            let now = time.now();

            self.socket.receive(now, &mut self.session);
            for _ in 0..self.session.update(now) {
                self.step();
            }
            self.socket.send(now, &mut self.session);

            if self.ticks_left == 0 || matches!(self.session.status(), ClientStatus::Ended(_)) {
                done_at.get_or_insert(now);
            }
        }

        self.session.leave();
        self.socket.send(time.now(), &mut self.session);
    }

    fn step(&mut self) {
        let pawn = self
            .session
            .controller()
            .and_then(|controller| self.simulation.world().pawn_of(controller));
        let command = pawn.map_or_else(Command::default, |pawn| {
            self.player.command(self.simulation.content(), pawn)
        });
        self.session.step(&mut self.simulation, command);

        for tick in self.session.newly_confirmed().take(self.ticks_left as usize) {
            self.ticks_left -= 1;
            self.world.clone_from(&tick.world);

            let recorded = self
                .recorder
                .as_mut()
                .map(|recorder| recorder.record_tick(&tick.inputs, &tick.world));
            if let Some(Err(problem)) = recorded {
                self.problems.extend([problem]);
                self.recorder = None;
            }
        }
    }

    fn finish(mut self) -> Reply {
        self.problems.extend(self.recorder.and_then(|recorder| recorder.finish(&self.world).err()));
        if let ClientStatus::Ended(reason) = self.session.status()
            && *reason != DisconnectReason::Left
        {
            self.problems.extend([Diagnostic::error(self.socket.address(), reason.to_string())]);
        }

        let stats = self.session.stats();
        let ticks = self.world.tick().0;
        let hash: StateHash = self.world.hash();
        let stalled = stats.stalled.as_secs_f64();
        let text = format!(
            "{ticks} ticks, hash {hash}. The worlds of {} ticks were compared, and equal. {} rollbacks, of {} ticks at most, and {stalled:.2} s of waiting.\n",
            stats.compared_ticks, stats.rollbacks, stats.longest_rollback,
        );

        let json = json!({
            "ticks": ticks,
            "hash": hash.to_string(),
            "compared_ticks": stats.compared_ticks,
            "rollbacks": stats.rollbacks,
            "longest_rollback": stats.longest_rollback,
            "stalled_seconds": stalled,
            "round_trip_ms": stats.round_trip.as_millis() as u64,
            "bytes_up": stats.bytes_up,
            "bytes_down": stats.bytes_down,
        });
        Reply::new(text, json).with(self.problems)
    }
}
