//! Random input on bad geometry. `SINEW_SOAK_TICKS` sets how many pawn-ticks; the default is short.

use sinew_collision::{BoxDef, Geometry, HeightFieldDef, HullDef, Shapes};
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Key, PawnId, Rng, TickRate, Vec3, math};
use sinew_movement::features::{Climbing, Swimming, Traversal};
use sinew_movement::{
    Crowd, CrowdMember, Features, Force, ForceKind, MoveInput, MoveMode, Mover, MoverDef,
};

use crate::rig::{block, gap, v};

const PAWNS: u32 = 4;
const ROUND: u32 = 2500;
/// Half the side of the walled yard.
const YARD: f32 = 8.0;

fn spot(rng: &mut Rng, low: f32, high: f32) -> Vec3 {
    v(rng.between(-YARD, YARD) * 0.85, rng.between(low, high), rng.between(-YARD, YARD) * 0.85)
}

fn rough_ground(rng: &mut Rng, shapes: &mut Shapes) {
    let (count, roughness) = [(17, 0.9), (33, 0.35), (65, 0.12), (9, 2.5)][rng.below(4) as usize];
    let heights =
        (0..count).map(|_| (0..count).map(|_| rng.between(0.0, roughness)).collect()).collect();

    shapes.height_fields.push(HeightFieldDef::new(
        v(-YARD, 0.0, -YARD),
        2.0 * YARD / (count - 1) as f32,
        heights,
    ));
}

fn tiles(rng: &mut Rng) -> Vec<BoxDef> {
    let tile = |i: u16| {
        let x = f32::from(i % 16) - YARD;
        let z = f32::from(i / 16) - YARD;
        block(
            [x, -0.2, z],
            [
                x + 1.0,
                [0.0, 0.0, 0.0, 0.001, 0.02, 0.44, 0.46, 1.2][rng.below(8) as usize],
                z + 1.0,
            ],
        )
    };

    (0..256).map(tile).collect()
}

fn wedges(rng: &mut Rng, count: u32) -> Vec<BoxDef> {
    let slab = |_| {
        let size = v(rng.between(0.1, 5.0), rng.between(0.02, 1.5), rng.between(0.1, 5.0));
        BoxDef::new(spot(rng, -0.3, 2.2), size).turned(
            rng.between(0.0, 360.0),
            if rng.chance(0.7) { rng.between(-90.0, 90.0) } else { 0.0 },
        )
    };

    (0..count).map(slab).collect()
}

fn stairs(rng: &mut Rng) -> Vec<BoxDef> {
    let flight = |_| {
        let at = spot(rng, 0.0, 0.0);
        let yaw = rng.between(0.0, 360.0);
        let rise = rng.between(0.1, 0.5);
        let tread = rng.between(0.15, 0.6);
        let open = rng.chance(0.3);

        (1..8u8).map(f32::from).map(move |i| {
            let thickness = if open { 0.05 } else { i * rise };
            BoxDef::new(
                at + math::rotation(yaw, 0.0) * v(0.0, i * rise - thickness / 2.0, -i * tread),
                v(2.0, thickness, tread),
            )
            .turned(yaw, 0.0)
        })
    };

    (0..8).flat_map(flight).collect()
}

/// A yard of one sort, and its ground alone.
fn yard(rng: &mut Rng, sort: u32) -> (Geometry, Geometry) {
    let mut shapes = Shapes::default();
    let mut ground = Shapes::default();
    match sort % 5 {
        0 | 4 => rough_ground(rng, &mut ground),
        _ => ground.meshes.push(block([-YARD, -1.0, -YARD], [YARD, -0.1, YARD]).mesh()),
    }

    let boxes = match sort % 5 {
        0 => Vec::new(),
        1 => tiles(rng),
        2 => wedges(rng, 45),
        3 => stairs(rng),
        _ => [wedges(rng, 12), stairs(rng)[..21].to_vec()].concat(),
    };

    for solid in boxes {
        match (sort / 5 % 3, rng.below(3)) {
            (0, _) | (2, 0) => shapes.boxes.push(solid),
            (1, _) | (2, 1) => shapes.meshes.push(solid.mesh()),
            _ => shapes
                .hulls
                .push(HullDef::new(solid.corners()[..6 + 2 * rng.below(2) as usize].to_vec())),
        }
    }

    shapes.meshes.push(block([-YARD, -2.0, -YARD], [YARD, 40.0, YARD]).mesh());
    shapes.volumes.push(Volume::new(VolumeKind::Water, spot(rng, 0.0, 0.0), v(4.0, 5.0, 4.0)));
    shapes.volumes.push(Volume::new(VolumeKind::Ladder, spot(rng, 1.0, 2.0), v(0.8, 4.0, 0.2)));
    shapes.append(ground.clone());
    (Geometry::new(&shapes), Geometry::new(&ground))
}

pub(crate) struct Among<'a> {
    pub level: &'a dyn Collision,
    pub crowd: &'a Crowd,
    pub own: CrowdMember,
}

impl Collision for Among<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.level.cast_ray(origin, direction, range)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.level.contacts(capsule, reach, found);
        self.crowd.contacts(&self.own, capsule, reach, found);
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.level.volumes(capsule, found);
    }
}

fn change_mind(rng: &mut Rng, mover: &mut Mover, input: &mut MoveInput<'_>) {
    let way = (spot(rng, 0.0, 0.0) - mover.position).with_y(0.0).normalize_or(Vec3::X);
    *input = MoveInput::toward(way * [1.0, 1.0, 1.0, 0.3, 0.033, 0.0][rng.below(6) as usize]);
    [input.jump, input.crouch, input.prone, input.sprint, input.helpless] =
        [0.3, 0.15, 0.05, 0.3, 0.03].map(|odds| rng.chance(odds));
    mover.release(Key::default(), 6.0);

    match rng.below(40) {
        0 => {
            _ = mover
                .force(Key::default(), Force::new(ForceKind::Level, way * rng.between(10.0, 100.0)))
        }
        1 => mover.impulse(way * rng.between(0.0, 30.0) + Vec3::Y * rng.between(-100.0, 8.0)),
        _ => {}
    }
}

/// Whether any input gets it 10 cm from where it is. If none does, and there is a free way to go, it is stuck.
fn is_stuck(mover: &Mover, def: &MoverDef, level: &Geometry, dt: sinew_core::Time) -> bool {
    let ways = (0..16).map(|turn| math::direction(turn as f32 * 22.5, 0.0));
    let gets_away = |way: Vec3, jump, prone| {
        let mut trial = mover.clone();
        let mut input = MoveInput::toward(way);
        trial.release(Key::default(), 0.0);
        trial.mode = if trial.ground().is_some() { MoveMode::Walking } else { MoveMode::Falling };
        (0..90).any(|tick| {
            input.jump = jump && tick % 10 == 1;
            input.prone = prone;
            trial.step(def, &input, level, dt);
            trial.position.distance(mover.position) > 0.1
        })
    };

    let has_room = |way: Vec3| {
        (1..=6).all(|step| {
            gap(
                level,
                &Capsule {
                    feet: mover.position + way * (step as f32 * 0.03),
                    ..mover.capsule(def)
                },
            ) > 0.003
        })
    };

    !ways.clone().any(|way| {
        gets_away(way, false, false) || gets_away(way, true, false) || gets_away(way, false, true)
    }) && ways.chain([Vec3::NEG_Y]).any(has_room)
}

/// Whether a steady push makes it go back and forth and get nowhere.
fn shakes(
    mover: &Mover,
    wish: Vec3,
    def: &MoverDef,
    level: &Geometry,
    dt: sinew_core::Time,
) -> bool {
    let mut trial = mover.clone();
    let input = MoveInput::toward(wish);
    trial.release(Key::default(), 0.0);

    let path: Vec<_> = (0..(4.0 / dt.seconds()) as u32)
        .map(|_| (trial.step(def, &input, level, dt), trial.position).1)
        .collect();
    let steps: Vec<_> = path[path.len() - 31..].windows(2).map(|pair| pair[1] - pair[0]).collect();
    let reversals = steps.windows(2).filter(|pair| pair[0].dot(pair[1]) < -1e-6).count();
    reversals > 6 && steps.iter().sum::<Vec3>().length() < 0.05
}

/// The faults of one yard, how many ticks ended against something steep, and how many steady pushes shook.
fn round(seed: u32) -> (Vec<String>, u32, u32) {
    let mut rng = Rng::new(seed.into());
    let (level, ground) = yard(&mut rng, seed);
    let def = MoverDef::default();
    let dt = TickRate::try_from([60, 60, 30, 120][seed as usize % 4]).unwrap().tick_length();
    let all = Features::default()
        .with(Traversal::default())
        .and_then(|all| all.with(Swimming::default())?.with(Climbing::default()))
        .unwrap();

    let features = [Features::default(), all];
    let mut pawns: Vec<_> = (0..PAWNS)
        .map(|i| {
            (
                Mover::at(spot(&mut rng, 8.0, 8.0) + Vec3::Y * 2.0 * i as f32),
                MoveInput::toward(Vec3::ZERO),
                0,
            )
        })
        .collect();

    let mut crowd = Crowd::default();
    let mut faults = Vec::new();
    let mut pressed = 0;
    let mut shaken = 0;

    for tick in 0..ROUND {
        let member = |id: usize, mover: &Mover| {
            CrowdMember::new(PawnId(id as u32), mover.capsule(&def), mover.velocity)
        };
        crowd.gather(pawns.iter().enumerate().map(|(id, pawn)| member(id, &pawn.0)), dt.seconds());

        for (id, (mover, input, hung)) in pawns.iter_mut().enumerate() {
            if rng.chance(0.05) {
                change_mind(&mut rng, mover, input);
            }

            let before = mover.clone();
            let features = &features[id % 2];
            features.step(
                mover,
                &def,
                input,
                &Among { level: &level, crowd: &crowd, own: member(id, &before) },
                dt,
            );

            let body = mover.capsule(&def);
            let step = mover.position - before.position;
            let hanging = mover.mode == MoveMode::Falling
                && step.length() < 1e-4
                && mover.ruling_force().is_none();
            *hung = if hanging { *hung + 1 } else { 0 };
            pressed += u32::from(mover.wall().is_some());

            let [low, _] = body.axis();
            let fastest = before
                .velocity
                .length()
                .max(before.ruling_force().map_or(0.0, |force| force.velocity.length()))
                + 15.0;

            let mut fault = |what: &str, holds: bool| {
                faults.extend(holds.then(|| {
                    format!(
                        "yard {seed}, tick {tick}, pawn {id}: {what}, from {} ({:?}) to {} ({:?})",
                        before.position, before.mode, mover.position, mover.mode
                    )
                }));
            };

            fault("not finite", !mover.is_sound());
            fault("inside geometry", gap(&level, &body) < 0.0);
            fault(
                "through the floor or the wall",
                ground.cast_ray(low, Vec3::NEG_Y, 99.0).is_none(),
            );
            fault("thrown", step.with_y(0.0).length() > fastest * dt.seconds() + body.radius * 1.5);

            let straight = step.length() < body.radius * 2.0;
            fault(
                "through a face",
                straight
                    && level
                        .cast_ray(low - step, step.normalize_or(Vec3::Y), step.length())
                        .is_some(),
            );

            fault("stuck in the air", *hung == 60);
            if tick % 250 == 249 {
                fault("stuck", is_stuck(mover, &def, &level, dt));
                shaken += u32::from(shakes(mover, input.wish, &def, &level, dt));
                let mut resting = mover.clone();
                let idle = MoveInput::toward(Vec3::ZERO);
                resting.release(Key::default(), 0.0);

                let mut rest = |ticks| {
                    (
                        (0..ticks).for_each(|_| _ = resting.step(&def, &idle, &level, dt)),
                        resting.clone(),
                    )
                        .1
                };

                let settled = rest(40);
                let still = settled.mode == MoveMode::Walking
                    && settled.velocity == Vec3::ZERO
                    && rest(1).position == settled.position;
                fault("moved at rest", still && rest(10).position != settled.position);
            }
        }
    }

    (faults, pressed, shaken)
}

#[test]
fn random_input_on_bad_geometry_leaves_no_pawn_inside_through_stuck_or_nan() {
    let ticks: u32 = std::env::var("SINEW_SOAK_TICKS")
        .map_or(150_000, |ticks| ticks.parse().expect("a number of ticks"));
    let mut faults = Vec::new();
    let mut pressed = 0;
    let mut shaken = 0;

    for (own, touched, shook) in (0..ticks.div_ceil(PAWNS * ROUND)).map(round) {
        faults.extend(own.into_iter().take(2));
        pressed += touched;
        shaken += shook;
    }

    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    println!(
        "{ticks} ticks, {pressed} against a wall; {shaken} of {} steady pushes shook",
        ticks / 250
    );

    assert!(shaken <= ticks / 250 / 200, "{shaken} steady pushes shook");
    assert!(pressed > ticks / 20, "only {pressed} ticks were against a wall");
}
