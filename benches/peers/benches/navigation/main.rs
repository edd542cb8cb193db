//! Paths and a crowd of 1,000 on one level, through Sinew and through Detour. The two take turns.
#![allow(clippy::disallowed_types, reason = "a benchmark reads the clock")]

mod crowd;
mod detour;
#[expect(dead_code, reason = "only its level is used")]
#[path = "../../../../crates/sinew/src/cli/bench/town.rs"]
mod town;

use std::time::Instant;

use crowd::Walkers;
use detour::{Detour, listed};
use sinew_collision::Geometry;
use sinew_core::collision::Collision;
use sinew_core::{Rng, Vec3};
use sinew_movement::MoverDef;
use sinew_nav::{Agent, Baker, NavMesh, Path, PathRequest, PathSearch, Piece};

const TRIPS: usize = 1000;
const ROUNDS: usize = 9;
const TICKS: u32 = 30;
/// The ticks that the crowds are given to get their paths, before they are timed.
const WARM_UP: u32 = 240;

fn median(mut rounds: [f64; ROUNDS]) -> f64 {
    rounds.sort_by(f64::total_cmp);
    rounds[ROUNDS / 2]
}

/// A pawn that takes no links, since Detour finds none.
fn agent() -> Agent {
    let mut agent = Agent::new(MoverDef::default());
    agent.can_jump = false;
    agent.can_crouch = false;
    agent.max_drop = 0.0;
    agent
}

fn bake(agent: &Agent, level: &Geometry, detour: &mut Detour) -> NavMesh {
    let start = Instant::now();
    let mesh = Baker::new(agent.clone()).bake(&[Piece::new(0, level)], &[]).unwrap();
    let seconds = start.elapsed().as_secs_f64();

    let mut corners = Vec::new();
    level.faces(level.bounds().unwrap(), &mut |face| {
        corners.extend(face.corners.map(|corner| [corner]))
    });

    let MoverDef { radius, height, step_height, slope_limit, walk_speed, acceleration, .. } =
        agent.def;
    let peer = detour.ask(&format!(
        "bake {radius} {height} {step_height} {slope_limit} {walk_speed} {acceleration} {}",
        listed(&corners)
    ));

    println!(
        "bake: Sinew {seconds:.2} s for {} polygons, Recast {:.2} s for {}",
        mesh.polygons().len(),
        peer[0],
        peer[1]
    );
    mesh
}

/// Random trips whose ends are so far apart, and that both can find a path for.
fn trips(mesh: &NavMesh, detour: &mut Detour, distances: std::ops::Range<f32>) -> Vec<[Vec3; 2]> {
    let mut rng = Rng::new(1);
    let mut search = PathSearch::default();
    let mut point =
        || mesh.floor_at(Vec3::new(rng.between(-95.0, 95.0), -9.0, rng.between(-95.0, 95.0)));

    let pairs = std::iter::repeat_with(|| Some([point()?, point()?])).flatten();
    let possible = pairs.filter(|[from, to]| {
        distances.contains(&from.distance(*to)) && search.find(mesh, *from, *to).is_reached()
    });
    let possible: Vec<_> = possible.take(TRIPS + TRIPS / 4).collect();

    let lengths = detour.ask(&format!("paths {}", listed(&possible)));
    possible
        .into_iter()
        .zip(&lengths[1..])
        .filter(|(_, length)| **length >= 0.0)
        .map(|(trip, _)| trip)
        .take(TRIPS)
        .collect()
}

fn length_from_above(path: &Path) -> f64 {
    path.points()
        .windows(2)
        .map(|leg| f64::from((leg[1].at - leg[0].at).with_y(0.0).length()))
        .sum()
}

fn compare_paths(name: &str, mesh: &NavMesh, detour: &mut Detour, trips: &[[Vec3; 2]]) {
    let request = format!("paths {}", listed(trips));
    let mut search = PathSearch::default();
    let mut lengths = [0.0; 2];

    let rounds = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        let mut find = |&[from, to]: &[Vec3; 2]| {
            search.work_on(mesh, &PathRequest::new(from, to), u32::MAX).1.map(length_from_above)
        };
        let own: f64 = trips.iter().filter_map(&mut find).sum();
        let seconds = start.elapsed().as_secs_f64();

        let peer = detour.ask(&request);
        lengths = [own, peer[1..].iter().sum()];
        [seconds, peer[0]]
    });

    let [own, peer] =
        [0, 1].map(|side| median(rounds.map(|round| round[side])) * 1e6 / trips.len() as f64);
    let [own_length, peer_length] = lengths.map(|sum| sum / trips.len() as f64);
    println!(
        "{name}: Sinew {own:.1} µs and {own_length:.2} m, Detour {peer:.1} µs and {peer_length:.2} m"
    );
    println!("  {:.2} of the time, and {:.4} of the length", own / peer, own_length / peer_length);
}

fn compare_crowds(mut walkers: Walkers<'_>, detour: &mut Detour) {
    walkers.run(WARM_UP);
    detour.ask(&format!("step {WARM_UP}"));

    let mut peer_speed = 0.0;
    let rounds = [(); ROUNDS].map(|()| {
        let [steering, moving] = walkers.run(TICKS);
        let peer = detour.ask(&format!("step {TICKS}"));

        peer_speed = peer[1];
        [steering, steering + moving, peer[0]]
    });

    let [own, with_movers, peer] =
        [0, 1, 2].map(|side| median(rounds.map(|round| round[side])) * 1e3 / f64::from(TICKS));
    println!(
        "crowd: Sinew {own:.3} ms, or {with_movers:.3} ms with its movers, DetourCrowd {peer:.3} ms"
    );
    println!("  {:.2} of the time, or {:.2} with the movers", own / peer, with_movers / peer);
    println!(
        "  mean speed at the end: Sinew {:.2} m/s, DetourCrowd {peer_speed:.2} m/s",
        walkers.mean_speed()
    );
}

fn main() {
    let agent = agent();
    let level = Geometry::new(&town::town(true));
    let mut detour = Detour::start();
    let mesh = bake(&agent, &level, &mut detour);

    let short = trips(&mesh, &mut detour, 5.0..30.0);
    let long = trips(&mesh, &mut detour, 60.0..300.0);
    compare_paths("paths of 5 to 30 m", &mesh, &mut detour, &short);
    compare_paths("paths of over 60 m", &mesh, &mut detour, &long);

    detour.ask(&format!("crowd {}", listed(&long)));
    compare_crowds(Walkers::new(&agent, &level, &mesh, &long), &mut detour);
}
