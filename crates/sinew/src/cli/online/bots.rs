//! `sinew bots`: whole clients, which predict and interpolate as a game's do.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use sinew_content::Pack;
use sinew_core::{Diagnostic, Diagnostics};
use sinew_input::Command;
use sinew_net::udp::{SecretKey, Token, UdpClient, parse_address};
use sinew_net::{Client, ClientId, ClientStats, ClientStatus, DisconnectReason, LinkConditions};
use sinew_sim::{Content, ControllerId, Extensions, Simulation, World};
use tracing::{info, warn};

use super::metrics::resident_bytes;
use super::random_player::RandomPlayer;
use super::{Stop, TickTimer, access, seconds};
use crate::cli::{Answer, Reply, counted, existing, starter};

const LOCAL: ControllerId = ControllerId(1);

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The server's address, or its port on this machine
    #[arg(value_parser = parse_address)]
    address: SocketAddr,
    /// How many bots
    #[arg(long, short = 'n', default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=900))]
    count: u16,
    /// The server's pack. By default it is looked for where a server on this machine has it, and under packs/
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// A file with the server's key, to make tokens with
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The first bot's id; random by default
    #[arg(long, value_name = "NUMBER")]
    client: Option<u32>,
    /// Add this to the real link, as in rtt=150,jitter=20,loss=5
    #[arg(long, value_name = "LINK")]
    net: Option<LinkConditions>,
    /// Each bot reads all that it is sent, but keeps in its world only the pawns within this many metres
    #[arg(long, default_value_t = 8.0, value_name = "METRES")]
    horizon: f32,
    /// Leave after so many seconds. By default they play until they or the server are stopped
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
}

struct Bot {
    client: Client,
    socket: UdpClient,
    simulation: Simulation,
    player: RandomPlayer,
    /// When the bot joined, and its figures then.
    joined: Option<(Duration, ClientStats)>,
    /// The bot's mean bytes a second, up and down, since it joined.
    rates: [f64; 2],
}

impl Bot {
    fn ending(&self) -> Option<&DisconnectReason> {
        if let ClientStatus::Ended(reason) = self.client.status() { Some(reason) } else { None }
    }

    fn run(&mut self, now: Duration) {
        self.socket.receive(now, &mut self.client);

        for _ in 0..self.client.update(now, &mut self.simulation) {
            let content = self.simulation.content();
            let pawn = self.simulation.world().pawn_of(LOCAL);
            let command =
                pawn.map_or_else(Command::default, |pawn| self.player.command(content, pawn));
            self.client.step(&mut self.simulation, command);
        }

        self.socket.send(now, &mut self.client);
        while self.client.poll_correction().is_some() || self.socket.poll_message().is_some() {}

        if self.client.status() == &ClientStatus::Joined {
            let stats = self.client.stats();
            let &mut (since, first) = self.joined.get_or_insert((now, self.client.stats()));
            let bytes = [stats.bytes_up - first.bytes_up, stats.bytes_down - first.bytes_down];
            self.rates = bytes.map(|bytes| bytes as f64 / (now - since).as_secs_f64().max(1.0));
        }
    }
}

struct BotGroup<'a> {
    arguments: &'a Arguments,
    key: Option<SecretKey>,
    first: u64,
    stop: Stop,
}

impl BotGroup<'_> {
    fn bot(&self, content: &Arc<Content>, number: usize) -> Result<Bot, Diagnostic> {
        let address = self.arguments.address;
        let id = ClientId(self.first + number as u64);
        let token = match &self.key {
            Some(key) => Token::issue(key, address, id, Duration::from_secs(300)),
            None => Token::open(address, id),
        };

        let unopened = |error| {
            Diagnostic::error(address, format!("there is no socket for bot {number}: {error}"))
        };
        let mut socket = UdpClient::connect(&token).map_err(unopened)?;
        socket.set_conditions(self.arguments.net.unwrap_or_default());

        let mut client = Client::new(content.clone(), LOCAL);
        let world = World::new(content, None, 0);
        client.set_horizon(self.arguments.horizon);
        let simulation = Simulation::new(content.clone(), world);
        Ok(Bot {
            client,
            socket,
            simulation,
            player: RandomPlayer::new(id.0),
            joined: None,
            rates: [0.0; 2],
        })
    }

    /// Plays until the bots are stopped. The first bot joins alone, and the rest follow, a few on each tick.
    fn play(&self, content: &Arc<Content>) -> Result<Vec<Bot>, Diagnostic> {
        let mut time = TickTimer::new(content.tick_rate().hertz());
        let count = self.arguments.count.into();
        let mut bots = vec![self.bot(content, 0)?];
        let is_over = |bots: &[Bot], now| {
            let limit =
                self.arguments.seconds.zip(bots[0].joined).map(|(limit, joined)| joined.0 + limit);
            self.stop.is_set()
                || limit.is_some_and(|limit| now >= limit)
                || bots.iter().all(|bot| bot.ending().is_some())
        };

        while !is_over(&bots, time.now()) {
            time.wait(Duration::MAX);
            for bot in bots.iter_mut().filter(|bot| bot.ending().is_none()) {
                bot.run(time.now());
                if let Some(reason) = bot
                    .ending()
                    .filter(|reason| bot.joined.is_some() && **reason != DisconnectReason::ShutDown)
                {
                    warn!("a bot was dropped: {reason}");
                }
            }

            for number in (bots.len()..count).take(if bots[0].joined.is_some() { 4 } else { 0 }) {
                bots.push(self.bot(content, number)?);
            }
        }

        // The bots leave one at a time, since all their packets at once would overflow the server's socket.
        for bot in &mut bots {
            bot.client.leave();
            bot.socket.send(time.now(), &mut bot.client);
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(bots)
    }

    /// Where the pack that a server named may be. Only this machine's server is trusted with a path.
    fn find(&self, named: &str) -> Option<PathBuf> {
        let local = self.arguments.address.ip().is_loopback().then(|| PathBuf::from(named));
        let name = Path::new(named).file_name()?;
        let near = [Path::new("packs").join(name), name.into(), ".".into()];
        local.into_iter().chain(near).find(|folder| Pack::is_in(folder))
    }
}

pub(in crate::cli) fn play(arguments: &Arguments, extensions: &Extensions) -> Answer {
    let key = arguments.key.as_deref().map(access::read_key).transpose()?;
    let first =
        arguments.client.map_or_else(|| Token::anonymous(arguments.address).client().0, u64::from);
    let load = |folder: &Path| Pack::load_with(folder, extensions);
    let given = arguments.pack.as_deref().map(existing).transpose()?;
    let mut pack = given.map_or_else(|| starter::load(extensions), load);
    let mut may_look = given.is_none();

    super::start_logging();

    let group = BotGroup { arguments, key, first, stop: Stop::on_signals() };
    loop {
        let bots = match &pack {
            Ok(pack) => group.play(&pack.content)?,
            Err(problems) => return Ok(Reply::failed(problems.clone(), json!({}))),
        };

        let named = if let Some(DisconnectReason::Content { pack, .. }) = bots[0].ending() {
            group.find(pack)
        } else {
            None
        };

        let Some(folder) = named.filter(|_| std::mem::take(&mut may_look)) else {
            return Ok(report(arguments, &bots));
        };

        info!("using the server's pack, at {}", folder.display());
        pack = load(&folder);
    }
}

fn report(arguments: &Arguments, bots: &[Bot]) -> Reply {
    let is_fault = |reason: &&DisconnectReason| {
        !matches!(reason, DisconnectReason::Left | DisconnectReason::ShutDown)
    };
    let faults: Vec<_> = bots.iter().filter_map(Bot::ending).filter(is_fault).collect();
    let joined = bots.iter().filter(|bot| bot.joined.is_some()).count();
    let stats = || bots.iter().map(|bot| bot.client.stats());
    let corrections: u64 = stats().map(|stats| stats.corrections).sum();
    let moves: u64 = stats().map(|stats| stats.moves).sum();
    let mean_move = stats().map(|stats| stats.moved_metres).sum::<f64>() / moves.max(1) as f64;
    let longest_move = stats().map(|stats| stats.longest_move).fold(0.0, f32::max);
    let [up, down] =
        [0, 1].map(|way| bots.iter().map(|bot| bot.rates[way]).fold(0.0, f64::max).round());

    let text = format!(
        "{joined} of {} joined, and {} dropped or refused. {corrections} corrections in all, of which {moves} moved a pawn, by {mean_move:.3} m on average and {longest_move:.3} m at most. At most {up} B/s up and {down} B/s down.\n",
        counted(arguments.count.into(), "bot", "bots"),
        faults.len(),
    );

    let json = json!({
        "bots": arguments.count,
        "joined": joined,
        "dropped": faults.len(),
        "corrections": corrections, "moves": moves, "mean_move": mean_move, "longest_move": longest_move,
        "bytes_up_per_second": up,
        "bytes_down_per_second": down,
        "resident_bytes": resident_bytes(),
    });

    let mut problems = Diagnostics::default();
    problems.extend(faults.first().map(|reason| {
        let problem = Diagnostic::error(arguments.address, reason.to_string());
        match reason {
            DisconnectReason::Content { .. } => {
                problem.with_help("give the server's pack with --pack")
            }
            _ => problem,
        }
    }));
    if faults.is_empty() && joined < arguments.count.into() {
        let problem = Diagnostic::error(
            arguments.address,
            format!("only {joined} of {} bots had joined by the end", arguments.count),
        );
        problems.extend([problem.with_help("give them longer with --seconds, or run fewer on each core; the server's log has any that it refused")]);
    }

    Reply::new(text, json).with(problems)
}
