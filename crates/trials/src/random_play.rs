//! Random play, which reaches states that no script does.

use sinew::core::{Id, Rng};
use sinew::prelude::*;

/// The most pawns that are played.
const MAX_PLAYERS: usize = 4;

/// Takes over a world's first pawns, presses every key of the pack, and now and then gives a host command as a game might.
pub(crate) struct RandomPlay {
    rng: Rng,
    players: Vec<LocalPlayer>,
    controls: Vec<Control>,
}

impl RandomPlay {
    pub(crate) fn new(simulation: &mut Simulation, seed: u64) -> Self {
        let content = simulation.content().clone();
        let pawns: Vec<_> =
            simulation.world().pawns().iter().take(MAX_PLAYERS).map(Pawn::id).collect();
        let seat = |(pawn, number)| {
            simulation.host(HostCommand::Possess { pawn, controller: Some(ControllerId(number)) });
            LocalPlayer::new(&content, ControllerId(number))
        };

        let bindings = content.input().contexts().iter().flat_map(|(_, context)| &context.bindings);
        let keys = bindings.flat_map(|binding| binding.keys.held().chain([binding.keys.control()]));
        Self {
            rng: Rng::new(seed),
            players: pawns.into_iter().zip(1..).map(seat).collect(),
            controls: keys.collect(),
        }
    }

    /// Plays one tick.
    pub(crate) fn step(&mut self, simulation: &mut Simulation) {
        for player in &mut self.players {
            for _ in 0..self.rng.below(3) {
                if let Some(&control) = pick(&mut self.rng, &self.controls) {
                    player.feed(DeviceId(0), work(&mut self.rng, control));
                }
            }
            player.drive(simulation);
        }

        if let Some(command) = self.rng.chance(0.1).then(|| self.interfere(simulation)).flatten() {
            simulation.host(command);
        }
        simulation.step();
    }

    fn interfere(&mut self, simulation: &Simulation) -> Option<HostCommand> {
        let rng = &mut self.rng;
        let content = simulation.content();
        let pawn = pick(rng, simulation.world().pawns())?.id();
        let rules = content.abilities();

        Some(match rng.below(8) {
            0 => HostCommand::Mount { pawn, cell: any(rng, content.cells().len()) },
            1 | 2 => HostCommand::apply_effect(pawn, any(rng, rules.effects().len())?),
            _ => {
                let ability = any(rng, rules.abilities().len())?;
                HostCommand::Activate { pawn, ability, source_tags: Vec::new() }
            }
        })
    }
}

fn pick<'a, T>(rng: &mut Rng, all: &'a [T]) -> Option<&'a T> {
    all.get(rng.below(all.len() as u32) as usize)
}

fn any<I: Id>(rng: &mut Rng, count: usize) -> Option<I> {
    (count > 0).then(|| I::from_index(rng.below(count as u32) as usize))
}

fn work(rng: &mut Rng, control: Control) -> DeviceEvent {
    // Whole numbers too, since a zero is where platforms are most apt to differ.
    let whole = rng.chance(0.5);
    let mut axis = || if whole { rng.below(3) as f32 - 1.0 } else { rng.between(-1.0, 1.0) };
    let way = Vec2::new(axis(), axis());

    match control.axes() {
        2 if control == Control::MouseMove => DeviceEvent::Mouse(way * 200.0),
        2 => DeviceEvent::Stick(control, way),
        _ if rng.chance(0.35) => DeviceEvent::Press(control),
        _ => DeviceEvent::Release(control),
    }
}
