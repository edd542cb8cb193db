//! `sinew bench`. docs/performance.md gives the method.
#![expect(clippy::disallowed_types, reason = "a benchmark reads the clock, outside any tick")]

mod anim;
mod armed;
mod boxes;
mod duel;
mod effects;
mod features;
mod growth;
mod input;
mod movement;
mod objects;
mod rollback;
mod search;
mod server;
mod tick;
mod town;

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;
use sinew_core::Time;

use super::{Answer, Reply};

const TICK: Time = Time::from_frames(1);
const ROUNDS: usize = 9;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Bench {
    /// A tick of 1 and of 1,000 players, and a cell swap
    Input,
    /// A tick of 10,000 and of 100,000 actors with 8 effects each
    Effects,
    /// A move of 1,000 and of 10,000 capsules among 1,000 boxes, on a floor and on terrain
    Movement,
    /// A whole tick of 1,000 and of 10,000 bots that move and fight on that terrain
    Tick,
    /// That tick among 1,000 triggers and among 10,000 idle objects, against the same tick among none
    Objects,
    /// Ten times the objects, the triggers, the pawns in one spot and the length of a scenario, and ticks at the default budgets
    Growth,
    /// A correction with 10 ticks replayed, the bytes of a client among 64 others, and a rollback of 8 ticks between two peers
    Rollback,
    /// A server's tick with 256 clients who fight in view of each other, with the clients' own work kept out
    Server,
    /// A search of 100,000 poses, beside the usual search by runs of 16 and 64 frames
    Search,
    /// A frame of 1,000 matched characters, and how well one follows a path
    Anim,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Which benchmarks to run; all by default
    names: Vec<Bench>,
    /// A folder of captures for `search` and `anim`, in place of the built-in clips
    #[arg(long, value_name = "DIR")]
    clips: Option<PathBuf>,
    /// The fewest poses that `search` has. Clips that have fewer are copied at other paces
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1000..=2_000_000))]
    poses: u32,
    /// A folder for the rows, queries and answers of `search`, so that other searches can be tried on them
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
}

/// A name, a value and its unit.
type Figure = (String, f64, &'static str);

pub(super) fn run(arguments: &Arguments) -> Answer {
    let mut figures = Vec::new();
    let all = <Bench as clap::ValueEnum>::value_variants().iter();
    for bench in all.filter(|bench| arguments.names.is_empty() || arguments.names.contains(bench)) {
        figures.extend(match bench {
            Bench::Input => input::run(),
            Bench::Effects => effects::run(),
            Bench::Movement => movement::run(),
            Bench::Tick => tick::run(),
            Bench::Objects => objects::run(),
            Bench::Growth => [objects::growth(), growth::run()].concat(),
            Bench::Rollback => [rollback::run(), duel::run()].concat(),
            Bench::Server => server::run(),
            Bench::Search => search::run(anim::clips(arguments)?, arguments)?,
            Bench::Anim => [anim::run(&anim::clips(arguments)?), armed::run()].concat(),
        });
    }

    let mut text: String = figures
        .iter()
        .map(|(name, value, unit)| format!("{name:<40}{value:>12.3} {unit}\n"))
        .collect();

    if cfg!(debug_assertions) {
        text += "This is a debug build; use --release for real figures.\n";
    }

    Ok(Reply::new(
        text,
        json!({ "results": figures.iter().map(|(name, value, unit)| json!({ "name": name, "value": value, "unit": unit })).collect::<Vec<_>>() }),
    ))
}

/// The mean seconds that one call takes.
fn mean(calls: u32, mut call: impl FnMut()) -> f64 {
    let start = Instant::now();
    for _ in 0..calls {
        call();
    }
    start.elapsed().as_secs_f64() / f64::from(calls)
}

fn median<const N: usize>(mut rounds: [f64; N]) -> f64 {
    rounds.sort_by(f64::total_cmp);
    rounds[N / 2]
}

fn time(calls: u32, mut call: impl FnMut()) -> f64 {
    median([(); ROUNDS].map(|()| mean(calls, &mut call)))
}
