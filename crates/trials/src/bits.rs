//! A table of hashes that must be the same on every platform.

use std::error::Error;

use sinew::anim::{Index, Query};
use sinew::core::{Rng, StateHash};
use sinew::prelude::*;
use sinew::scenario::BotMatch;
use sinew::scenario::{RunOptions, Scenario};

use crate::embedded;
use crate::random_play::RandomPlay;

const LINK: &str = "rtt=150,jitter=20,loss=5";
const RANDOM_TICKS: u32 = 240;
const MOST_MATCH_TICKS: u32 = 900 * 60;

/// A line for each scenario of each pack, with these hashes:
///
/// - `end`, of its last world, as `sinew run` prints it;
/// - `ticks`, of its world and events on every tick;
/// - `random`, the same of 240 ticks of random play from its middle;
/// - `net`, for a pack's first scenario, of its last world and its traffic over a bad link.
///
/// A last line has the hash of every tick of a whole match that bots play, and those of their mesh and of the course's.
///
/// # Errors
/// If a pack does not load, a scenario fails, or the pose search is wrong.
pub fn table() -> Result<String, Box<dyn Error>> {
    let mut table = String::new();
    for folder in embedded::packs() {
        let pack = embedded::load(&folder)?;
        for ((name, text), place) in
            embedded::files(&format!("{folder}/scenarios")).into_iter().zip(0..)
        {
            let name = format!("{folder}/scenarios/{name}");
            let scenario = Scenario::from_toml(&name, str::from_utf8(text)?, &pack)?;
            let net =
                if place == 0 { format!(" net {}", linked(&scenario)?) } else { String::new() };
            table += &format!("{name} {}{net}\n", hashes(&scenario, &pack)?);
        }
    }

    table += &bots()?;
    check_search()?;
    Ok(table)
}

fn hashes(scenario: &Scenario, pack: &Pack) -> Result<String, Box<dyn Error>> {
    let mut recorded = RunOptions::default();
    recorded.record = true;

    let outcome = scenario.run(&recorded);
    let replay = outcome.replay.as_ref().filter(|_| outcome.is_ok()).ok_or(outcome.to_string())?;

    let mut ticks = StateHash(0);
    let mut middle = outcome.world.clone();

    replay.play(&pack.content, |simulation| {
        follow(&mut ticks, simulation);
        if simulation.world().tick() == Tick(outcome.ticks / 2) {
            middle.clone_from(simulation.world());
        }
    })?;

    let mut simulation = Simulation::new(pack.content.clone(), middle);
    let mut random = ticks;
    let mut random_play = RandomPlay::new(&mut simulation, outcome.ticks.into());
    for _ in 0..RANDOM_TICKS {
        random_play.step(&mut simulation);
        follow(&mut random, &simulation);
    }

    Ok(format!("end {} ticks {ticks} random {random}", outcome.hash))
}

fn bots() -> Result<String, Box<dyn Error>> {
    let pack = embedded::load("packs/skirmish")?;
    let mut simulation = BotMatch::new(&pack).start();
    let mut ticks = StateHash(0);

    while simulation.world().result().is_none()
        && simulation.world().tick() < Tick(MOST_MATCH_TICKS)
    {
        simulation.step();
        follow(&mut ticks, &simulation);
    }
    simulation.world().result().ok_or("the bots' match did not end")?;

    let course = embedded::load("packs/course")?;
    Ok(format!("match ticks {ticks} meshes {} {}\n", mesh_hash(&pack)?, mesh_hash(&course)?))
}

/// A hash of every corner and link of the mesh of a pack's player, in the level that it serves.
fn mesh_hash(pack: &Pack) -> Result<StateHash, Box<dyn Error>> {
    let content = &pack.content;
    let mut view = sinew::sim::WorldView::default();
    view.update(content, &World::new(content, content.net().level, 0));

    let player = content.net().player.ok_or("the pack has no player")?;
    let mesh = view.nav_mesh_of(content, player, None, 0)?.ok_or("the level has no mesh")?;

    let edges: Vec<_> =
        mesh.polygons().flat_map(|polygon| polygon.edges().collect::<Vec<_>>()).collect();
    Ok(StateHash::of(&(edges, mesh.links().collect::<Vec<_>>())))
}

fn linked(scenario: &Scenario) -> Result<StateHash, String> {
    let mut options = RunOptions::default();
    options.net = Some(LINK.parse()?);
    let outcome = scenario.run(&options);
    let traffic = outcome.net.map(|net| (net.bytes_up_per_second, net.bytes_down_per_second));
    Ok(StateHash::of(&(outcome.hash, traffic)))
}

fn follow(hash: &mut StateHash, simulation: &Simulation) {
    *hash = StateHash::of(&(*hash, simulation.world(), simulation.events()));
}

/// The search has vector code for each processor, and all must find what a plain scan does.
fn check_search() -> Result<(), String> {
    const WIDTH: usize = 19;
    const ROWS: usize = 600;

    let mut rng = Rng::new(1);
    let mut numbers = |count| (0..count).map(|_| rng.between(-1.0, 1.0)).collect::<Vec<_>>();
    let index = Index::new(WIDTH, &numbers(WIDTH * ROWS), &[0; ROWS])?;

    for features in numbers(WIDTH * 50).chunks(WIDTH) {
        let cost = |row: &usize| {
            index.row(*row).iter().zip(features).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
        };
        let scanned = (0..ROWS).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let found = index.nearest(&Query::new(features)).map(|nearest| nearest.row);
        if found != scanned {
            return Err(format!("the pose search found row {found:?}, and a scan {scanned:?}"));
        }
    }

    Ok(())
}
