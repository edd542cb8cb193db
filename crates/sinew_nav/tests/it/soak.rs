//! Paths between random places of seeded levels, each walked by the real mover.

use sinew_core::{Rng, Vec3};
use sinew_nav::NavMesh;

use crate::levels::{KINDS, generate};
use crate::rig::{Rig, athlete, jumper, travels, walker};

const PATHS_IN_LEVEL: u32 = 20;
/// On a shorter path, the time that a pawn takes to get up to speed is too large a part of the whole.
const SHORTEST: f32 = 8.0;

/// A random point of a mesh. Each is as likely as any other, seen from above.
fn random_point(mesh: &NavMesh, [least, most]: [Vec3; 2], rng: &mut Rng) -> Option<Vec3> {
    mesh.floor_at(least + (most - least) * Vec3::new(rng.unit(), rng.unit(), rng.unit()))
}

/// `SINEW_SOAK_LEVELS` sets how many levels there are.
#[test]
fn a_path_that_is_found_is_walked_in_time() {
    let levels = std::env::var("SINEW_SOAK_LEVELS").map_or(15, |count| count.parse().unwrap());
    let mut walked = 0;
    let mut late = 0;
    let mut lost = 0;
    let mut slower_than_walking = [0; 3];

    for seed in 0..levels {
        let mut rng = Rng::new(seed);
        let kind = KINDS[seed as usize % KINDS.len()];
        let agent = [walker, jumper, athlete][seed as usize % 3]();
        let mut rig = Rig::new(agent, &generate(kind, &mut rng));
        let bounds = rig.level.bounds().unwrap();
        let mut found = 0;

        for _ in 0..100 * PATHS_IN_LEVEL {
            let ends = random_point(&rig.mesh, bounds, &mut rng)
                .zip(random_point(&rig.mesh, bounds, &mut rng));
            let Some((from, to)) = ends.filter(|_| found < PATHS_IN_LEVEL) else { continue };
            let path = rig.path(from, to);
            if !path.is_reached() || path.length() < SHORTEST {
                continue;
            }

            found += 1;
            let limit = 1.5 * path.seconds();
            let seconds = rig.walk(from, to, 30.0 + limit);
            let at_walking_speed = 1.5 * path.length() / rig.agent.def.walk_speed;
            slower_than_walking[seed as usize % 3] +=
                u32::from(seconds.is_none_or(|seconds| seconds > at_walking_speed));

            if seconds.is_none_or(|seconds| seconds > limit) {
                *if seconds.is_some() { &mut late } else { &mut lost } += 1;
                let ways = travels(&path);
                println!(
                    "{} {seed}: {from} to {to} took {seconds:?} s of {limit:.2} s, by {ways:?}",
                    kind.0
                );
            }
        }

        assert_eq!(found, PATHS_IN_LEVEL, "{} {seed} has too few paths", kind.0);
        walked += found;
    }

    println!(
        "Of {walked} paths in {levels} levels, {late} were walked late, and {lost} not at all."
    );
    println!(
        "With every leg timed at walking speed, walkers, jumpers and athletes miss {slower_than_walking:?}."
    );
    assert!((late + lost) * 1000 <= walked);
}
