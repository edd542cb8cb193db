//! The armed pawns of `sinew bench anim`.

use sinew_content::Pack;
use sinew_core::Vec3;
use sinew_sim::{Simulation, Spawn, World};
use sinew_stage::{Animator, ClipSet, Detail, Frame};

use super::{Figure, mean, median};

const PAWNS: u16 = 1000;
/// The pawns stand in rows of so many, so many metres apart.
const ROW: u16 = 32;
const SPACING: f32 = 12.0;
const WARM_UP: usize = 120;
const FRAMES: usize = 240;

/// The milliseconds that a frame of 1,000 fighting bots with guns takes to animate, in each detail. The ticks are not timed.
pub(super) fn run() -> Vec<Figure> {
    let floor = "levels.Floor.boxes = [{ at = [0, -0.5, 0], size = [900, 1, 900] }]";
    let text = format!("{floor}\n{}", include_str!("tick.toml"));
    let pack = Pack::from_toml(&text).expect("the pack is valid");
    let content = &pack.content;
    let soldier = content.names().find("Soldier").expect("the pack defines it");
    let clips =
        ClipSet::new(&pack.repertoire, None, None, None).expect("the built-in clips have a rig");

    let mut simulation =
        Simulation::new(content.clone(), World::new(content, content.names().find("Floor"), 1));
    let spawn = |number: u16| {
        let at = Vec3::new((number % ROW).into(), 0.0, (number / ROW).into()) * SPACING;
        simulation.spawn(Spawn::new(soldier, at).in_team((number % 2) as u8))
    };
    let pawns: Vec<_> = (0..PAWNS).map(spawn).collect();

    let details =
        [("armed", Detail::Full), ("distant", Detail::Distant), ("unseen", Detail::Unseen)];
    let mut crowds = details
        .map(|_| pawns.iter().map(|&pawn| Animator::new(clips.clone(), pawn)).collect::<Vec<_>>());

    // The details take turns on each frame, so that a busy moment slows them all.
    let mut frame = || {
        simulation.step();
        std::array::from_fn::<_, 3, _>(|index| {
            mean(1, || animate(&mut crowds[index], &simulation, details[index].1)) * 1e3
        })
    };
    for _ in 0..WARM_UP {
        frame();
    }
    let frames = [(); FRAMES].map(|()| frame());

    let figure = |(index, (name, _)): (usize, (&str, Detail))| {
        (format!("anim.1000_{name}"), median(frames.map(|times| times[index])), "ms")
    };
    details.into_iter().enumerate().map(figure).collect()
}

fn animate(crowd: &mut [Animator], simulation: &Simulation, detail: Detail) {
    for event in simulation.events() {
        if let Ok(index) =
            crowd.binary_search_by_key(&event.pawn, |animator| Some(animator.director.pawn()))
        {
            crowd[index].director.handle_event(simulation, event);
        }
    }

    for (animator, pawn) in crowd.iter_mut().zip(simulation.world().pawns()) {
        animator
            .update(simulation, Frame::new(pawn.position(), 1.0 / 60.0, 1.0).with_detail(detail));
    }
}
