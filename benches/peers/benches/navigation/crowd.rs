//! Sinew's navigators, with real movers under them.

use std::time::Instant;

use sinew_collision::Geometry;
use sinew_core::{PawnId, Vec3};
use sinew_movement::{Crowd, CrowdMember, Mover};
use sinew_nav::{
    Agent, Controls, Intent, NavMesh, Navigator, Neighbour, PathSearch, Surroundings, Walker,
};

/// The polygons that are searched in one tick, which is a pack's default.
const BUDGET: u32 = 4096;

pub struct Walkers<'a> {
    agent: &'a Agent,
    level: &'a Geometry,
    mesh: &'a NavMesh,
    movers: Vec<Mover>,
    navigators: Vec<Navigator>,
    intents: Vec<Intent>,
    controls: Vec<Controls>,
    crowd: Crowd,
    search: PathSearch,
}

struct Around<'a> {
    mesh: &'a NavMesh,
    crowd: &'a Crowd,
    intents: &'a [Intent],
    own: PawnId,
}

impl Surroundings for Around<'_> {
    fn mesh(&self) -> Option<&NavMesh> {
        Some(self.mesh)
    }

    fn neighbours(&self, bounds: [Vec3; 2], mut found: impl FnMut(Neighbour)) {
        self.crowd.within(bounds, |other| {
            if other.id != self.own {
                found(Neighbour::new(
                    other.capsule,
                    other.velocity,
                    Some(self.intents[other.id.0 as usize]),
                ));
            }
        });
    }
}

impl<'a> Walkers<'a> {
    pub fn new(
        agent: &'a Agent,
        level: &'a Geometry,
        mesh: &'a NavMesh,
        trips: &[[Vec3; 2]],
    ) -> Self {
        let navigator = |&[_, goal]: &[Vec3; 2]| {
            let mut navigator = Navigator::default();
            navigator.go_to(goal, 0.5);
            navigator
        };

        Self {
            agent,
            level,
            mesh,
            movers: trips.iter().map(|trip| Mover::at(trip[0] + Vec3::Y * 0.2)).collect(),
            navigators: trips.iter().map(navigator).collect(),
            intents: Vec::new(),
            controls: Vec::new(),
            crowd: Crowd::default(),
            search: PathSearch::default(),
        }
    }

    /// Runs some ticks. Returns the seconds of steering, and those of moving.
    pub fn run(&mut self, ticks: u32) -> [f64; 2] {
        let mut seconds = [0.0; 2];

        for _ in 0..ticks {
            let start = Instant::now();
            self.steer();
            seconds[0] += start.elapsed().as_secs_f64();

            let start = Instant::now();
            for (mover, controls) in self.movers.iter_mut().zip(&self.controls) {
                mover.step(&self.agent.def, &controls.move_input(), self.level, self.agent.tick);
            }
            seconds[1] += start.elapsed().as_secs_f64();
        }
        seconds
    }

    /// Sorts the walkers into their grid, steers each, and finds the paths that they ask for.
    fn steer(&mut self) {
        let Agent { def, features, tick, .. } = self.agent;
        let members =
            self.movers.iter().zip(0..).map(|(mover, id)| {
                CrowdMember::new(PawnId(id), mover.capsule(def), mover.velocity)
            });
        self.crowd.gather(members, tick.seconds());

        self.intents.clear();
        self.intents.extend(self.navigators.iter().map(Navigator::intent));

        self.controls.clear();
        let mut budget = BUDGET;
        for ((navigator, mover), id) in self.navigators.iter_mut().zip(&self.movers).zip(0..) {
            let around = Around {
                mesh: self.mesh,
                crowd: &self.crowd,
                intents: &self.intents,
                own: PawnId(id),
            };
            self.controls.push(navigator.steer(&Walker::new(mover, def, features, *tick), &around));

            if budget > 0 {
                budget -= navigator.serve(&mut self.search, self.mesh, budget);
            }
        }
    }

    pub fn mean_speed(&self) -> f32 {
        self.movers.iter().map(|mover| mover.velocity.with_y(0.0).length()).sum::<f32>()
            / self.movers.len() as f32
    }
}
