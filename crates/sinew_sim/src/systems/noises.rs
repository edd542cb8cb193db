//! Keeping the noises that bots can hear.

use crate::{Event, EventKind, Holder, Noise, Noises, Pawn, System, SystemContext, WorldEvent};

/// Adds each shot, explosion and `noise` step to the match's [`Noises`].
pub(super) struct KeepNoises;

impl System for KeepNoises {
    fn run(&self, tick: &mut SystemContext<'_>) {
        if !tick.content.has_listeners() {
            return;
        }

        let mut kept: Option<Noises> = None;
        for noise in tick.events.iter().filter_map(|event| noise_of(tick, event)) {
            kept.get_or_insert_with(|| tick.world.state(tick.content, Holder::Match.id()))
                .add(noise);
        }

        let listens = |pawn: &Pawn| {
            let brain = tick.content.pawns()[pawn.pawn_type()].brain.as_ref();
            pawn.controller().is_none() && brain.is_some_and(|brain| brain.hearing > 0.0)
        };
        if let Some(noises) = kept.filter(|_| tick.world.pawns().iter().any(listens)) {
            tick.commands.set_state(Holder::Match.id(), &noises);
        }
    }
}

fn noise_of(tick: &SystemContext<'_>, event: &Event) -> Option<Noise> {
    let EventKind::World(what) = event.kind else { return None };
    let source = event.pawn?;
    let weapons = tick.content.weapons();

    let (at, range) = match what {
        WorldEvent::Fired { weapon, from, .. } => {
            (tick.view.position_of(tick.content, source).unwrap_or(from), weapons[weapon].noise)
        }
        WorldEvent::Impact { weapon, at, .. } if weapons[weapon].blast > 0.0 => {
            (at, weapons[weapon].noise)
        }
        WorldEvent::Noise { at, range, .. } => (at, range),
        _ => return None,
    };
    (range > 0.0).then(|| Noise::new(at, range, tick.view.team_of(source), tick.world.tick()))
}
