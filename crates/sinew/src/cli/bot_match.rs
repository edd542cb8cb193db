//! `sinew match`.

use std::path::PathBuf;

use serde_json::json;
use sinew_content::Pack;
use sinew_core::{Diagnostic, Diagnostics, Time};
use sinew_scenario::{BotMatch, MatchOutcome, RunOptions, write_report};
use sinew_sim::Extensions;

use super::choices::choose_level;
use super::standings::Standings;
use super::{Answer, Reply, counted, existing, refuse_pack_file};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The pack's folder
    pack: PathBuf,
    /// The level, in place of `net.level`
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The seed of all random draws
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of bots that play as players, in place of `net.bots.seats`
    #[arg(long, value_parser = clap::value_parser!(u16).range(0..=1000), value_name = "COUNT")]
    seats: Option<u16>,
    /// Stop after so many seconds of play, if the match has not ended
    #[arg(long, default_value = "900", value_parser = parse_seconds)]
    seconds: Time,
    /// Roll back and simulate again on every tick, and name the first field that differs
    #[arg(long)]
    sync_test: bool,
    /// Record the match as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write an HTML page that shows the match, with each bot's paths and reasons
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

fn parse_seconds(text: &str) -> Result<Time, String> {
    let seconds = text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds
        .map(Time::from_seconds)
        .ok_or("this is a number of seconds, above 0 and at most 86,400".into())
}

pub(super) fn play(arguments: &Arguments, extensions: &Extensions) -> Answer {
    refuse_pack_file(arguments.record.as_deref())?;
    refuse_pack_file(arguments.report.as_deref())?;
    let pack = match Pack::load_with(existing(&arguments.pack)?, extensions) {
        Ok(pack) => pack,
        Err(problems) => return Ok(Reply::failed(problems, json!({ "ended": false }))),
    };

    let mut options = RunOptions::default();
    options.sync_test = arguments.sync_test;
    options.record = arguments.record.is_some();
    options.trace = arguments.report.is_some();

    let outcome = arrange(arguments, &pack)?.run(&options);
    let mut reply = describe(&pack, &outcome);
    let mut problems = Diagnostics::default();

    if let Some(desync) = &outcome.run.desync {
        problems.extend([Diagnostic::error("sync test", desync.to_string())]);
    }

    let replay = arguments
        .record
        .as_ref()
        .zip(outcome.run.replay.as_ref())
        .map(|(path, replay)| ("Replay", path, replay.write(path)));
    let report = arguments
        .report
        .as_ref()
        .map(|path| ("Report", path, write_report(path, std::slice::from_ref(&outcome.run))));
    for (kind, path, written) in replay.into_iter().chain(report) {
        match written {
            Ok(()) => reply.text += &format!("{kind}: {}\n", path.display()),
            Err(problem) => problems.extend([problem]),
        }
    }
    Ok(reply.with(problems))
}

/// The match that the options and the pack describe.
fn arrange<'p>(arguments: &Arguments, pack: &'p Pack) -> Result<BotMatch<'p>, Diagnostic> {
    let net = pack.content.net();

    let mut game = BotMatch::new(pack);
    game.level = choose_level(pack, &arguments.pack, arguments.level.as_ref())?;
    game.seed = arguments.seed;
    game.seats = arguments.seats.unwrap_or(game.seats);
    game.limit = arguments.seconds;

    let has_players = if game.seats > 0 {
        !net.bots.types.is_empty()
    } else {
        !net.extras.is_empty() || pack.content.match_rules().is_some()
    };
    if !has_players {
        let problem =
            Diagnostic::error(arguments.pack.display(), "this pack has no bots to play a match");
        return Err(
            problem.with_help("give [net] `bots = { seats = 8, types = [...] }`, or some `extras`")
        );
    }
    Ok(game)
}

fn describe(pack: &Pack, outcome: &MatchOutcome) -> Reply {
    let run = &outcome.run;
    let world = &run.world;
    let standings = Standings::of(&pack.content, world);

    let seconds = f64::from(run.ticks) / f64::from(pack.content.tick_rate().hertz());
    let stuck_seconds = (outcome.longest_stuck.exact_seconds() * 100.0).round() / 100.0;

    let mut text = match world.result() {
        Some(_) => format!("The match ended after {seconds:.1} s: {standings}.\n"),
        None => {
            format!("The match had not ended after {seconds:.1} s{}.\n", standings.listed_scores())
        }
    };
    text += &format!(
        "{}, {}, {}, hash {}\n",
        counted(run.ticks as usize, "tick", "ticks"),
        counted(world.pawns().len(), "pawn", "pawns"),
        counted(world.objects().len(), "object", "objects"),
        run.hash
    );
    if let Some((pawn, at, tick)) = outcome.most_stuck {
        text += &format!(
            "The longest that a bot was stuck is {stuck_seconds} s: {pawn}, at {at:.1}, until tick {tick}.\n"
        );
    }

    let json = json!({
        "ticks": run.ticks,
        "hash": run.hash.to_string(),
        "ended": world.result().is_some(),
        "winner": standings.winner,
        "scores": standings.scores_as_json(),
        "pawns": world.pawns().len(),
        "objects": world.objects().len(),
        "stuck_seconds": stuck_seconds,
    });
    Reply::new(text, json)
}
