//! Random input on bad geometry, among moving props. `SINEW_SOAK_TICKS` sets how many pawn-ticks; the default is short.

mod trials;
mod yard;

use sinew_collision::{BoxDef, Geometry};
use sinew_core::collision::Collision;
use sinew_core::{Key, PawnId, Rng, TickRate, Time, Vec3};
use sinew_movement::features::{Climbing, Swimming, Traversal};
use sinew_movement::{
    Crowd, CrowdMember, Features, Force, ForceKind, MoveInput, MoveMode, Mover, MoverDef,
};
use yard::{spot, yard};

use crate::props::{Among, Prop, PropLevel};
use crate::rig::{gap, v};

const PAWNS: u32 = 4;
/// The ticks of one yard.
const ROUND: u32 = 2500;
/// The ticks between trials of a copy of each pawn.
const TRIAL_PERIOD: u32 = 250;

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

/// A slab or a block that goes to and fro, spins, or does both. Some are thin, and some are fast.
fn any_prop(rng: &mut Rng) -> Prop {
    let mut size = v(rng.between(0.5, 4.0), rng.between(0.2, 3.0), rng.between(0.5, 4.0));
    if rng.chance(0.4) {
        size[rng.below(3) as usize] = 0.05;
    }

    let solid = BoxDef::new(spot(rng, 0.0, 2.0), size).turned(rng.between(0.0, 360.0), 0.0);
    let mut prop = Prop::new(solid, rng.chance(0.3));
    if rng.chance(0.8) {
        prop.reach =
            if rng.chance(0.3) { Vec3::Y * rng.between(1.0, 6.0) } else { spot(rng, -1.0, 1.0) };
        prop.speed = [1.0, 3.0, 10.0, 40.0][rng.below(4) as usize];
    }
    if prop.speed == 0.0 || rng.chance(0.3) {
        prop.spin = rng.between(-360.0, 360.0);
    }
    prop
}

/// One pawn of a round.
struct Subject {
    mover: Mover,
    input: MoveInput<'static>,
    /// The ticks for which it has been falling, and has not moved.
    ticks_hung: u32,
}

/// One yard, and what has been seen in it.
struct Round {
    level: PropLevel,
    /// The yard's ground alone.
    ground: Geometry,
    def: MoverDef,
    dt: Time,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    faults: Vec<String>,
    ticks_at_walls: u32,
    ticks_on_props: u32,
    crushes: u32,
}

impl Round {
    /// What is wrong with a pawn's latest step.
    fn fault_of_step(&self, before: &Mover, subject: &mut Subject) -> Option<&'static str> {
        let mover = &subject.mover;
        let body = mover.capsule(&self.def);
        let step = mover.position - before.position;
        let hangs = mover.mode == MoveMode::Falling
            && step.length() < 1e-4
            && mover.ruling_force().is_none()
            && mover.crushed_by().is_none();
        subject.ticks_hung = if hangs { subject.ticks_hung + 1 } else { 0 };

        // A prop that closes a wedge squeezes a pawn out at some times its own speed.
        let forced_speed = before.ruling_force().map_or(0.0, |force| force.velocity.length());
        let [near_start, near_end] =
            [before, mover].map(|at| self.level.fastest_near(&at.capsule(&self.def)));
        let fastest =
            before.velocity.length().max(forced_speed) + 15.0 + 4.0 * near_start.max(near_end);
        let is_in_prop = self.level.placed().any(|(number, prop)| {
            gap(&prop, &body) < 0.0 && mover.crushing_bodies().all(|crushing| crushing != number)
        });

        let faults = [
            ("not finite", !mover.is_sound()),
            ("inside the level", gap(&self.level.fixed, &body) < 0.0),
            ("inside a prop, and not crushed", is_in_prop),
            (
                "through the floor or the wall",
                self.ground.cast_ray(body.axis()[0], Vec3::NEG_Y, 99.0).is_none(),
            ),
            ("thrown", step.with_y(0.0).length() > fastest * self.dt.seconds() + body.radius * 1.5),
            ("stuck in the air", subject.ticks_hung == 60),
        ];
        faults.into_iter().find(|(_, holds)| *holds).map(|(fault, _)| fault)
    }

    /// What goes wrong for a copy of a pawn, if the props stop where they are.
    fn fault_of_trials(&self, subject: &Subject) -> Option<&'static str> {
        let Self { def, dt, .. } = self;
        let mover = &subject.mover;
        let level = self.level.stopped();
        if mover.crushed_by().is_none() && trials::is_stuck(mover, def, &level, *dt) {
            Some("stuck")
        } else if trials::shakes(mover, subject.input.wish, def, &level, *dt) {
            Some("shaking")
        } else {
            trials::moves_at_rest(mover, def, &level, *dt).then_some("moved at rest")
        }
    }
}

/// Plays one yard. Every second pawn has features, and every second group of fifteen yards has props.
fn play(seed: u32) -> Tally {
    let mut rng = Rng::new(seed.into());
    let (fixed, ground) = yard(&mut rng, seed);
    let prop_count = if (seed / 15).is_multiple_of(2) { 4 } else { 0 };
    let props = (0..prop_count).map(|_| any_prop(&mut rng)).collect();
    let dt = TickRate::try_from([60, 60, 30, 120][seed as usize % 4]).unwrap().tick_length();
    let level = PropLevel::new(fixed, props, dt);
    let mut round = Round { level, ground, def: MoverDef::default(), dt, tally: Tally::default() };

    let all = Features::default()
        .with(Traversal::default())
        .and_then(|all| all.with(Swimming::default())?.with(Climbing::default()))
        .unwrap();
    let features = [Features::default(), all];
    let start = |index| Mover::at(spot(&mut rng, 8.0, 8.0) + Vec3::Y * 2.0 * index as f32);
    let subject = |mover| Subject { mover, input: MoveInput::toward(Vec3::ZERO), ticks_hung: 0 };
    let mut subjects: Vec<_> = (0..PAWNS).map(start).map(subject).collect();

    let mut crowd = Crowd::default();
    for tick in 0..ROUND {
        let def = round.def.clone();
        let member = |id: usize, mover: &Mover| {
            CrowdMember::new(PawnId(id as u32), mover.capsule(&def), mover.velocity)
        };
        crowd.gather(
            subjects.iter().enumerate().map(|(id, subject)| member(id, &subject.mover)),
            dt.seconds(),
        );
        round.level.begin_tick(subjects.iter().map(|subject| &subject.mover));

        for (id, subject) in subjects.iter_mut().enumerate() {
            if rng.chance(0.05) {
                change_mind(&mut rng, &mut subject.mover, &mut subject.input);
            }
            let before = subject.mover.clone();
            let level = Among { level: &round.level, crowd: &crowd, own: member(id, &before) };
            let moved = features[id % 2].step(&mut subject.mover, &def, &subject.input, &level, dt);

            let mut fault = round.fault_of_step(&before, subject);
            if tick % TRIAL_PERIOD == TRIAL_PERIOD - 1 {
                fault = fault.or_else(|| round.fault_of_trials(subject));
            }

            let mover = &subject.mover;
            let tally = &mut round.tally;
            tally.ticks_at_walls += u32::from(mover.wall().is_some());
            tally.ticks_on_props +=
                u32::from(mover.ground().is_some_and(|ground| ground.body != Default::default()));
            tally.crushes += u32::from(moved.crushed);
            tally.faults.extend(fault.map(|fault| {
                format!(
                    "yard {seed}, tick {tick}, pawn {id}: {fault}, from {} ({:?}) to {} ({:?})",
                    before.position, before.mode, mover.position, mover.mode
                )
            }));
        }
    }
    round.tally
}

/// Plays so many yards, shared out among the machine's cores.
fn play_all(yards: u32) -> Vec<Tally> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let share = |first| (first as u32..yards).step_by(threads).map(play).collect::<Vec<_>>();
        let workers: Vec<_> = (0..threads).map(|first| scope.spawn(move || share(first))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}

#[test]
fn random_input_on_bad_geometry_leaves_no_pawn_inside_through_stuck_or_shaking() {
    let ticks: u32 = std::env::var("SINEW_SOAK_TICKS")
        .map_or(200_000, |ticks| ticks.parse().expect("a number of ticks"));
    let mut total = Tally::default();
    for tally in play_all(ticks.div_ceil(PAWNS * ROUND)) {
        total.faults.extend(tally.faults.into_iter().take(2));
        total.ticks_at_walls += tally.ticks_at_walls;
        total.ticks_on_props += tally.ticks_on_props;
        total.crushes += tally.crushes;
    }

    let Tally { faults, ticks_at_walls, ticks_on_props, crushes } = total;
    println!(
        "{ticks} ticks: {ticks_at_walls} against a wall, {ticks_on_props} on a prop, {crushes} crushes, {} steady pushes",
        ticks / TRIAL_PERIOD
    );
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(ticks_at_walls > ticks / 20 && ticks_on_props > ticks / 200 && crushes > 0);
}
