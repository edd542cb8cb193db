//! `sinew serve`.

use super::agones::HealthReporter;
use super::refusals::Refusals;
use super::series::Series;
use crate::cli::choices::{choose_level, named, only};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;
use sinew_content::{FileRecorder, Pack, Save, SaveFolder};
use sinew_core::{Diagnostic, Diagnostics};
use sinew_net::transport::{Access, Listener};
use sinew_net::udp::parse_address;
use sinew_net::{DisconnectReason, Server, ServerEvent, ServerOptions, rematch};
use sinew_sim::{Extensions, Simulation, World};
use tracing::{error, info, warn};

use super::agones::Sidecar;
use super::metrics::{Metrics, TOTALS, resident_bytes};
use super::{Stop, TickTimer, access, seconds};
use crate::cli::{Answer, Reply, counted, existing};

/// The socket is emptied this often between ticks, since it holds only a few hundred datagrams.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// How often the log says how the match is doing.
const LOG_INTERVAL: Duration = Duration::from_secs(60);
/// With no `--idle`, a server that Agones has allocated waits this long for its first client.
const FIRST_CLIENT_WAIT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The pack's folder, or its bundle
    pack: PathBuf,
    /// A port of this machine's loopback, or an address such as 0.0.0.0:7777
    #[arg(long, visible_alias = "port", default_value = "127.0.0.1:7777", value_parser = parse_address, value_name = "ADDRESS")]
    listen: SocketAddr,
    /// A file from `sinew key`. Clients then need tokens; with none, anyone who can reach the port can join
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// An address in those tokens, if it is not that of --listen. It can be given several times. Under Agones they are asked for
    #[arg(long, requires = "key", value_parser = parse_address, value_name = "ADDRESS")]
    public: Vec<SocketAddr>,
    /// The level, in place of `net.level`
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The type of pawn that players get, in place of `net.player`
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The most players, in place of `net.players`
    #[arg(long, value_parser = clap::value_parser!(u16).range(0..=900), value_name = "COUNT")]
    players: Option<u16>,
    /// The number of players that bots fill the match to, in place of `net.bots.seats`; 0 for no bots
    #[arg(long, value_parser = clap::value_parser!(u16).range(0..=1000), value_name = "COUNT")]
    seats: Option<u16>,
    /// The seed of all random draws
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Step pawns on this many threads
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=64), value_name = "COUNT")]
    threads: u8,
    /// Serve Prometheus metrics at /metrics on this port or address
    #[arg(long, value_parser = parse_address, value_name = "ADDRESS")]
    metrics: Option<SocketAddr>,
    /// Record the match as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after so many matches. By default, each that ends is followed by the next
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..), value_name = "COUNT")]
    matches: Option<u32>,
    /// Write the saves that the pack's steps ask for in this folder
    #[arg(long, value_name = "FOLDER")]
    saves: Option<PathBuf>,
    /// Go on from a save. Players get its pawns in the order that they join
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Stop after so many seconds
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// Stop once everyone has been gone for so many seconds, or no one has come for so long since Agones allocated the server
    #[arg(long, value_parser = seconds, value_name = "SECONDS")]
    idle: Option<Duration>,
    #[command(flatten)]
    web: super::web::Arguments,
}

impl Arguments {
    /// Whether clients on other machines are let in.
    fn is_public(&self) -> bool {
        !self.listen.ip().is_loopback() || self.web.is_public()
    }
}

/// What the options and the pack say of the match, or else the only choice that there is.
fn arrange(arguments: &Arguments, pack: &Pack) -> Result<(World, ServerOptions), Diagnostic> {
    let content = &pack.content;
    let mut options = ServerOptions::of(&pack.content);
    let level = choose_level(pack, &arguments.pack, arguments.level.as_ref())?;

    let playable = content
        .pawns()
        .iter()
        .filter(|(_, def)| !def.input_configs.is_empty() && def.brain.is_none());

    options.player = named(content, "--player", arguments.player.as_ref())?.or(options.player);
    options.player =
        Some(options.player.or_else(|| only(playable.map(|(id, _)| id))).ok_or_else(|| {
            Diagnostic::error(
                arguments.pack.display(),
                "this pack does not say which pawn a player gets",
            )
            .with_help("name it with --player, or with `player` under [net]")
        })?);
    options.players = arguments.players.map_or(options.players, usize::from);
    options.seats = arguments.seats.unwrap_or(options.seats);
    if options.seats > 0 && content.net().bots.types.is_empty() {
        return Err(Diagnostic::error("--seats", "this pack has no bots for seats")
            .with_help("list their `types` under [net.bots]"));
    }

    // Only this machine is told where the pack is.
    let folder = arguments.pack.canonicalize().ok().filter(|_| !arguments.is_public());
    options.pack = folder.map_or(pack.name.clone(), |folder| folder.display().to_string());

    Ok((World::new(content, level, arguments.seed), options))
}

/// Who may join. Returns `None` if the server is stopped before it knows its address.
fn access(
    arguments: &Arguments,
    sidecar: Option<&Sidecar>,
    stop: &Stop,
) -> Result<Option<Access>, Diagnostic> {
    let Some(key) = arguments.key.as_deref().map(access::read_key).transpose()? else {
        if arguments.is_public() {
            warn!("with no --key, anyone who can reach this port can join, as any player");
        }
        return Ok(Some(Access::Open));
    };

    let public = match sidecar {
        _ if !arguments.public.is_empty() => Some(arguments.public.clone()),
        Some(sidecar) => sidecar.public_addresses(stop),
        None if arguments.listen.ip().is_unspecified() => {
            let problem = Diagnostic::error("--listen", "a token cannot name this address");
            return Err(problem.with_help("say where clients reach the server, with --public"));
        }
        None => Some(vec![arguments.listen]),
    };

    Ok(public.map(|public| Access::TokensAt(key, public)))
}

pub(in crate::cli) fn serve(arguments: &Arguments, extensions: &Extensions) -> Answer {
    let loaded = Pack::load_with(existing(&arguments.pack)?, extensions);
    let (pack, bundle) = match loaded
        .and_then(|pack| Ok((pack, arguments.web.bundle(&arguments.pack, extensions)?)))
    {
        Ok(loaded) => loaded,
        Err(problems) => return Ok(Reply::failed(problems, json!({}))),
    };

    let (world, options) = arrange(arguments, &pack)?;
    let level = world.level();
    let series = Series::new(level, arguments.matches);
    let mut simulation = Simulation::new(pack.content.clone(), world);
    simulation.set_threads(arguments.threads.into());

    let mut problems = Diagnostics::default();

    match &arguments.resume {
        None => rematch::spawn_extras(&mut simulation, level),
        Some(path) => {
            match Save::read(existing(path)?).and_then(|save| save.world(&pack.content)) {
                Ok(loaded) => {
                    simulation.restore(&loaded.value);
                    problems = loaded.warnings;
                }
                Err(problems) => return Ok(Reply::failed(problems, json!({}))),
            }
        }
    }

    let sidecar = Sidecar::find()?;

    crate::cli::refuse_pack_file(arguments.record.as_deref())?;

    super::start_logging();
    let stop = Stop::on_signals();
    let Some(access) = access(arguments, sidecar.as_ref(), &stop)? else {
        return Ok(Reply::new(String::new(), json!({ "ticks": 0 })));
    };

    let unbound = |address: SocketAddr| {
        move |error| Diagnostic::error(address, format!("cannot listen here: {error}"))
    };
    let mut socket = Listener::bind(arguments.listen, access).map_err(unbound(arguments.listen))?;
    let web_url = arguments.web.listen(bundle, &mut socket)?;
    for address in socket.accepted_addresses() {
        info!("accepting tokens for {address}");
    }

    let metrics = Metrics::new();

    if let Some(address) = arguments.metrics {
        info!(
            "metrics are at http://{}/metrics",
            metrics.publish(address).map_err(unbound(address))?
        );
    }

    let recorder =
        arguments.record.as_ref().map(|path| FileRecorder::create(path, &pack, simulation.world()));
    let mut game = Match {
        server: Server::new(pack.content.clone(), options),
        recorder: recorder.transpose()?,
        saves: arguments.saves.as_ref().map(SaveFolder::new),
        series,
        problems,
        joined: 0,
        dropped: 0,
        refusals: Refusals::default(),
        simulation,
        socket,
        metrics,
    };

    info!("serving `{}` (content {}) on {}", pack.name, pack.content.hash(), game.socket.address());
    let first_client_wait = arguments.idle.unwrap_or(FIRST_CLIENT_WAIT);
    let health_reporter = sidecar.map(|sidecar| sidecar.start_reporting(first_client_wait / 30));
    game.run(arguments, &stop, health_reporter.as_ref());

    let mut reply = game.finish();
    reply.json["web"] = web_url.into();
    if let Some(health_reporter) = health_reporter {
        health_reporter.shut_down();
    }
    Ok(reply)
}

struct Match {
    server: Server,
    simulation: Simulation,
    socket: Listener,
    recorder: Option<FileRecorder>,
    saves: Option<SaveFolder>,
    series: Series,
    metrics: Metrics,
    problems: Diagnostics,
    /// How many clients have joined.
    joined: usize,
    /// How many clients have been dropped.
    dropped: usize,
    refusals: Refusals,
}

impl Match {
    fn run(&mut self, arguments: &Arguments, stop: &Stop, agones: Option<&HealthReporter>) {
        let mut time = TickTimer::new(self.simulation.content().tick_rate().hertz());
        let mut work = Duration::ZERO;
        let mut next_log = LOG_INTERVAL;
        let mut occupied = None;
        let mut allocated = None;
        let why = loop {
            let due = time.wait(POLL_INTERVAL);
            let began = Instant::now();
            let now = time.now();
            self.socket.receive(now, &mut self.server);

            let Some(lost) = due else {
                work += began.elapsed();
                continue;
            };

            if !lost.is_zero() {
                warn!("the server stood still for {lost:.2?}");
            }

            self.tick(now);
            self.metrics.note_tick(
                std::mem::take(&mut work) + began.elapsed(),
                &self.server,
                self.simulation.world(),
            );
            if let Some(agones) = agones {
                agones.beat();
                allocated = allocated.or(agones.is_allocated().then_some(now));
            }

            let members = self.server.members().count();
            if now >= next_log {
                next_log = now + LOG_INTERVAL;
                let megabytes = resident_bytes().map(|bytes| bytes as f64 / 1e6);
                info!(
                    clients = members,
                    tick_ms_p99 = self.metrics.tick_ms(0.99),
                    megabytes,
                    "running"
                );
            }

            if members > 0 {
                occupied = Some(now);
            }
            if self.series.follow(&mut self.simulation) {
                break "its last match has ended";
            } else if stop.is_set() {
                break "it was asked to";
            } else if arguments.seconds.is_some_and(|limit| now >= limit) {
                break "its time is up";
            } else if occupied.zip(arguments.idle).is_some_and(|(last, idle)| now > last + idle) {
                break "everyone has gone";
            } else if occupied.is_none()
                && allocated
                    .is_some_and(|since| now > since + arguments.idle.unwrap_or(FIRST_CLIENT_WAIT))
            {
                break "no one has come since it was allocated";
            }
        };

        info!("stopping, since {why}");
        self.server.shut_down(time.now());
        self.socket.send(time.now(), &mut self.server);
    }

    fn tick(&mut self, now: Duration) {
        self.server.step(now, &mut self.simulation);
        self.socket.send(now, &mut self.server);

        // This server has no use for a game's own messages.
        while self.socket.poll_message().is_some() {}
        while let Some((from, refusal)) = self.socket.poll_refusal() {
            self.refusals.note(now, from, refusal);
            self.metrics.note_refusal(refusal);
        }

        if let Some(Err(problem)) =
            self.recorder.as_mut().map(|recorder| recorder.record(&self.simulation))
        {
            error!("the recording has ended: {}", problem.message);
            self.problems.extend([problem]);
            self.recorder = None;
        }

        if let Some(Err(problem)) =
            self.saves.as_ref().map(|saves| saves.write_requested(&self.simulation))
        {
            error!("{}: {}", problem.file, problem.message);
        }

        while let Some(event) = self.server.poll_event() {
            match event {
                ServerEvent::Joined { client, controller, returned, .. } => {
                    self.joined += 1;
                    let what = if returned {
                        "came back"
                    } else if controller.is_some() {
                        "joined"
                    } else {
                        "watches"
                    };

                    info!(
                        client = client.0,
                        controller = controller.map(|controller| controller.0),
                        transport = self.socket.transport_of(client),
                        "{what}"
                    );
                }
                ServerEvent::Left { client, reason, .. } => {
                    self.metrics.note_disconnect(&reason);
                    match reason {
                        DisconnectReason::Left => info!(client = client.0, "left"),
                        DisconnectReason::Full
                        | DisconnectReason::Content { .. }
                        | DisconnectReason::Protocol { .. } => {
                            warn!(client = client.0, "refused: {reason}");
                        }
                        _ => {
                            self.dropped += 1;
                            warn!(client = client.0, "dropped: {reason}");
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn finish(mut self) -> Reply {
        let world = self.simulation.world();
        let joined = self.joined;
        let dropped = self.dropped;
        self.problems.extend(self.recorder.and_then(|recorder| recorder.finish(world).err()));

        let [median, p99, most] = [0.5, 0.99, 1.0].map(|share| self.metrics.tick_ms(share));
        let (sentences, matches): (Vec<_>, Vec<_>) = self.series.results.into_iter().unzip();
        let results: String = sentences.into_iter().map(|sentence| sentence + "\n").collect();
        let text = format!(
            "{results}{} ticks, hash {}. {} joined and {dropped} dropped. A tick took {median} ms, and {p99} ms at the 99th percentile.\n",
            world.tick(),
            world.hash(),
            counted(joined, "client", "clients"),
        );

        let mut json = json!({
            "address": self.socket.address().to_string(),
            "ticks": world.tick().0,
            "hash": world.hash().to_string(),
            "matches": matches, "joined": joined,
            "dropped": dropped,
        "refusals": self.refusals.to_json(),
            "tick_ms": { "median": median, "p99": p99, "max": most },
        });

        for (name, _, read) in TOTALS.iter() {
            json[name] = read(&self.server.stats()).into();
        }
        Reply::new(text, json).with(self.problems)
    }
}
