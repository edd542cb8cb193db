//! 1,000 walking capsules, through Sinew's mover and Rapier's character controller, with steps and
//! snapping on in both. It fails unless they cover about as much ground, and stay on it.
#![allow(clippy::disallowed_types, reason = "a benchmark reads the clock")]

#[path = "../../../../crates/sinew/src/cli/bench/features.rs"]
mod features;
#[path = "../../../../crates/sinew/src/cli/bench/town.rs"]
mod town;

use std::time::Instant;

use features::five_features;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, TriMeshFlags};
use sinew_collision::{Geometry, Shapes};
use sinew_core::{Time, Vec3, math};
use sinew_movement::{Features, MoveInput, MoveMode, Mover, MoverDef};
use town::Walker;

const PAWNS: u64 = 1000;
const TICKS: u32 = 60;
const ROUNDS: usize = 9;
const DT: f32 = 1.0 / 60.0;

trait Controller {
    fn position(&self, pawn: usize) -> Vec3;
    /// One tick of one pawn. True if it ends on the ground.
    fn step(&mut self, pawn: usize, heading: Vec3) -> bool;
}

struct Sinew {
    level: Geometry,
    def: MoverDef,
    features: Features,
    movers: Vec<Mover>,
}

impl Sinew {
    fn new(shapes: &Shapes, walkers: &[Walker], features: Features) -> Self {
        let movers = walkers.iter().map(|walker| Mover::at(walker.start)).collect();
        Self { level: Geometry::new(shapes), def: MoverDef::default(), features, movers }
    }
}

impl Controller for Sinew {
    fn position(&self, pawn: usize) -> Vec3 {
        self.movers[pawn].position
    }

    fn step(&mut self, pawn: usize, heading: Vec3) -> bool {
        let mover = &mut self.movers[pawn];
        let input = MoveInput::toward(heading);
        self.features.step(mover, &self.def, &input, &self.level, Time::from_frames(1));
        mover.mode == MoveMode::Walking
    }
}

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    /// Each capsule's centre and velocity.
    pawns: Vec<(Vec3, Vec3)>,
}

impl Rapier {
    fn new(shapes: &Shapes, walkers: &[Walker]) -> Self {
        let mut world = PhysicsWorld::new();
        for solid in &shapes.boxes {
            let half = solid.size / 2.0;
            let pose = Pose::from_parts(solid.at, math::rotation(solid.yaw, 0.0));
            world.insert_collider(
                ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose),
                None,
            );
        }

        for mesh in shapes.open_meshes() {
            let collider = ColliderBuilder::trimesh_with_flags(
                mesh.vertices,
                mesh.triangles,
                TriMeshFlags::empty(),
            );

            world.insert_collider(collider.unwrap(), None);
        }

        world.step();
        let step = CharacterLength::Absolute(0.45);
        let width = CharacterLength::Absolute(0.1);
        let controller = KinematicCharacterController {
            autostep: Some(CharacterAutostep {
                max_height: step,
                min_width: width,
                include_dynamic_bodies: false,
            }),
            snap_to_ground: Some(step),
            ..Default::default()
        };

        Self {
            world,
            controller,
            pawns: walkers
                .iter()
                .map(|walker| (walker.start + Vec3::Y * 0.88, Vec3::ZERO))
                .collect(),
        }
    }
}

impl Controller for Rapier {
    fn position(&self, pawn: usize) -> Vec3 {
        self.pawns[pawn].0
    }

    fn step(&mut self, pawn: usize, heading: Vec3) -> bool {
        let (centre, velocity) = &mut self.pawns[pawn];
        *velocity = velocity
            .with_y(0.0)
            .move_towards(heading * 6.0, 20.48 * DT)
            .with_y(velocity.y - 9.8 * DT);

        let queries = self.world.query_pipeline();
        let shape = Capsule::new_y(0.54, 0.34);
        let moved = self.controller.move_shape(
            DT,
            &queries,
            &shape,
            &Pose::from_translation(*centre),
            *velocity * DT,
            |_| {},
        );

        *centre += moved.translation;
        velocity.y = if moved.grounded { 0.0 } else { velocity.y };
        moved.grounded
    }
}

/// Microseconds a move, metres a second, and the share of moves that end on the ground.
fn round(controller: &mut dyn Controller, walkers: &mut [Walker]) -> [f64; 3] {
    let start = Instant::now();
    let mut metres = 0.0;
    let mut grounded = 0;

    for _ in 0..TICKS {
        for (pawn, walker) in walkers.iter_mut().enumerate() {
            let from = controller.position(pawn);
            grounded += u32::from(controller.step(pawn, walker.heading(from)));
            metres += f64::from((controller.position(pawn) - from).with_y(0.0).length());
        }
    }

    [start.elapsed().as_secs_f64() * 1e6, metres * 60.0, grounded.into()]
        .map(|sum| sum / f64::from(TICKS) / PAWNS as f64)
}

fn main() {
    println!(
        "{PAWNS} capsules among 1,000 boxes; median of {ROUNDS} rounds of {TICKS} ticks, in turns"
    );

    for (name, terrain) in [("flat floor", false), ("terrain", true)] {
        let shapes = town::town(terrain);
        let level = Geometry::new(&shapes);
        let walkers = Walker::scatter(PAWNS, &level);
        let five = five_features().expect("the defaults are valid");
        let mut sides: [(Box<dyn Controller>, _); 3] = [
            (Box::new(Sinew::new(&shapes, &walkers, Features::default())), walkers.clone()),
            (Box::new(Sinew::new(&shapes, &walkers, five)), walkers.clone()),
            (Box::new(Rapier::new(&shapes, &walkers)), walkers),
        ];

        // The first two are the fall to the ground.
        let rounds = [(); ROUNDS + 2].map(|()| {
            sides.each_mut().map(|(controller, walkers)| round(&mut **controller, walkers))
        });
        let [ours, with_features, theirs] = [0, 1, 2].map(|side| {
            [0, 1, 2].map(|figure| {
                let mut all: Vec<_> = rounds[2..].iter().map(|round| round[side][figure]).collect();
                all.sort_by(f64::total_cmp);
                all[ROUNDS / 2]
            })
        });

        for (who, [time, speed, grounded]) in
            [("sinew", ours), ("five features", with_features), ("rapier", theirs)]
        {
            println!(
                "{name:>10} {who:>13}: {time:6.2} µs a move, {speed:.2} m/s, {:.1}% grounded",
                grounded * 100.0
            );
        }

        for (who, ours) in [("no features", ours), ("five features", with_features)] {
            println!("{name:>10} {who:>13}: {:.1} times as fast", theirs[0] / ours[0]);
            assert!(
                ours[1] > 0.9 * theirs[1] && ours[2] > 0.9 && theirs[2] > 0.8,
                "they did not do the same work"
            );
        }
    }
}
