//! A dialogue or gadget wheel.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use bevy_sinew::sinew::input::Handler;

use super::View;
use crate::canvas::{ACCENT, Canvas, MIDDLE, PALE, PANEL, TOP, wrapped};
use crate::words::live_keys;

const RADIUS: f32 = 165.0;
const HUB: f32 = 42.0;

/// The number of spokes of the wheel that the player is steering, if they are, and the keys that choose one.
fn live_wheel(view: &View<'_>) -> Option<(usize, String)> {
    let input = view.player?.input();
    let rules = view.sinew.content().input();
    let natives = view.pawn.configs().iter().flat_map(|config| &rules.configs()[config].native);
    let live: Vec<_> = natives
        .filter_map(|binding| Some((binding.handler, live_keys(input, binding.action)?)))
        .collect();

    let spokes = live.iter().find_map(|(handler, _)| match handler {
        Handler::Wheel(spokes) => Some(usize::from(*spokes)),
        _ => None,
    });
    let chooses = live.into_iter().find(|(handler, _)| matches!(handler, Handler::Choose));
    Some((spokes?, chooses.map(|(_, keys)| keys).unwrap_or_default()))
}

pub(super) fn draw(canvas: &mut Canvas, view: &View<'_>) -> Option<()> {
    let (count, keys) = live_wheel(view)?;
    let pointed = view.player?.command_builder().spoke().map(usize::from);

    let wheels = view.sinew.presentation().wheels.iter().map(|(_, def)| def).filter(|def| {
        def.mode.is_none_or(|mode| view.pawn.mode() == Some(mode))
            && def.when.as_ref().is_none_or(|query| query.matches(view.pawn.actor().tags().iter()))
    });
    let def = wheels.min_by_key(|def| def.when.is_none());
    let words = |spoke: usize| {
        def.and_then(|def| def.spokes.get(spoke).cloned()).unwrap_or((spoke + 1).to_string())
    };

    let middle = view.area.center() + Vec2::Y * 30.0;
    canvas.disc(middle, RADIUS, PANEL).outline = (2.0, PALE);

    // Spokes go against the clock from the right, and the canvas has Y down.
    let each = TAU / count as f32;
    let toward = |angle: f32| Vec2::from_angle(-angle);
    let spokes: Vec<_> = (0..count).collect();
    for run in spokes.chunk_by(|a, b| words(*a) == words(*b)) {
        let from = each * run[0] as f32;
        let to = from + each * run.len() as f32;
        if pointed.is_some_and(|spoke| run.contains(&spoke)) {
            canvas.disc(middle, RADIUS - 2.0, Color::NONE).wedge =
                Some(([FRAC_PI_2 - to, FRAC_PI_2 - from], ACCENT));
        }

        let divider =
            Rect::from_center_size(middle + toward(from) * RADIUS / 2.0, Vec2::new(RADIUS, 2.0));
        canvas.rect(divider, PALE).turn = -from;

        let lines = wrapped(&words(run[0]), 15.0, RADIUS * 0.72);
        let first = middle + toward(from.midpoint(to)) * (RADIUS + HUB) / 2.0
            - Vec2::Y * 9.0 * (lines.len() as f32 - 1.0);
        for (row, line) in lines.into_iter().enumerate() {
            canvas.text(first + Vec2::Y * 18.0 * row as f32, MIDDLE, 15.0, Color::WHITE, line);
        }
    }

    canvas.disc(middle, HUB, PANEL.with_alpha(1.0)).outline = (2.0, PALE);
    canvas.text(middle, MIDDLE, 14.0, Color::WHITE, keys);
    canvas.caption(
        middle - Vec2::Y * (RADIUS + 44.0),
        TOP,
        17.0,
        Color::WHITE,
        def.map(|def| &def.title).filter(|title| !title.is_empty())?,
    );
    Some(())
}
