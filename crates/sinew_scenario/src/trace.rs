//! What the report draws of a run, gathered tick by tick.

use std::collections::BTreeMap;

use serde::Serialize;
use sinew_input::Firing;
use sinew_sim::PropPose;

use crate::Scenario;
use crate::log::pawn_name;
use crate::outline::{Outline, outlines};
use crate::tick_state::TickState;

/// For each name, the first and last tick of each stretch for which it was on.
type Lanes = BTreeMap<String, Vec<[u32; 2]>>;

#[derive(Default, Serialize)]
struct PawnTrace {
    name: String,
    radius: f32,
    /// `[tick, x, y, z, yaw]`, each time that one changes.
    path: Vec<[f32; 5]>,
    last_tick: u32,
    inputs: Lanes,
    movement: Lanes,
    abilities: Lanes,
    effects: Lanes,
    /// For each attribute, `[tick, value]` each time that it changes.
    attributes: BTreeMap<String, Vec<[f32; 2]>>,
}

/// What the report draws of one run.
#[derive(Serialize)]
pub(crate) struct Trace {
    hertz: u32,
    outlines: Vec<Outline>,
    props: Lanes,
    /// For each prop that moves, `[tick, x, z, yaw, pivot x, pivot z]` each time that one changes.
    routes: BTreeMap<String, Vec<[f32; 6]>>,
    pawns: BTreeMap<u32, PawnTrace>,
}

impl Trace {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let content = &scenario.pack.content;
        Self {
            hertz: content.tick_rate().hertz(),
            outlines: outlines(content, scenario.level),
            props: Lanes::new(),
            routes: BTreeMap::new(),
            pawns: BTreeMap::new(),
        }
    }

    pub(crate) fn observe(&mut self, state: &TickState<'_>) {
        let tick = state.tick;
        let names = state.names;
        let content = state.content;

        for (prop, def) in
            content.props().iter().filter(|(prop, _)| state.world.prop(*prop) == Some(true))
        {
            mark(&mut self.props, names.of(prop), tick);
            if let Some(PropPose { pivot, yaw, shift, .. }) =
                state.world.prop_pose(content, prop).filter(|_| def.route.is_some())
            {
                plot(
                    self.routes.entry(names.of(prop).into()).or_default(),
                    [tick as f32, shift.x, shift.z, yaw, pivot.x, pivot.z],
                );
            }
        }

        for pawn in state.world.pawns() {
            let radius = pawn.movement(content).radius;
            let trace = self.pawns.entry(pawn.id().0).or_insert_with(|| PawnTrace {
                name: pawn_name(pawn.id(), names),
                radius,
                ..PawnTrace::default()
            });

            let at = pawn.position();
            let actor = pawn.actor();
            trace.last_tick = tick;
            mark(&mut trace.movement, names.of(pawn.movement_mode(content)), tick);
            plot(&mut trace.path, [tick as f32, at.x, at.y, at.z, pawn.aim().yaw()]);

            for (id, value) in actor.attributes() {
                plot(trace.attributes.entry(names.of(id).into()).or_default(), [tick as f32, value])
            }

            for ability in actor.running() {
                mark(&mut trace.abilities, names.of(ability), tick);
            }
            for active in actor.effects().iter() {
                mark(&mut trace.effects, names.of(active.effect), tick);
            }

            let scripted_players = state
                .scripted_players
                .iter()
                .filter(|scripted| Some(scripted.player.controller()) == pawn.controller());

            for (action, _) in scripted_players
                .flat_map(|scripted| scripted.player.input().active())
                .filter(|(_, state)| state.firing != Firing::None)
            {
                mark(&mut trace.inputs, names.of(action), tick);
            }
        }

        // What began and ended within the tick is seen only in its events.
        for entry in state.log {
            let Some(trace) = entry.pawn.as_ref().and_then(|pawn| self.pawns.get_mut(&pawn.0.0))
            else {
                continue;
            };

            match (entry.kind.as_str(), entry.field("ability").or(entry.field("effect"))) {
                ("activated", Some(name)) => mark(&mut trace.abilities, &name, tick),
                ("effect_applied", Some(name)) => mark(&mut trace.effects, &name, tick),
                _ => {}
            }
        }
    }
}

/// Notes that `name` is on at `tick`.
fn mark(lanes: &mut Lanes, name: &str, tick: u32) {
    let lane = lanes.entry(name.into()).or_default();
    match lane.last_mut() {
        Some(stretch) if stretch[1] + 1 >= tick => stretch[1] = tick,
        _ => lane.push([tick, tick]),
    }
}

/// Adds a point, whose first number is its tick, unless the rest is as it was.
fn plot<const N: usize>(series: &mut Vec<[f32; N]>, point: [f32; N]) {
    let point = point
        .map(|number| if number.abs() < 1e4 { (number * 1000.0).round() / 1000.0 } else { number });
    if series.last().is_none_or(|last| last[1..] != point[1..]) {
        series.push(point);
    }
}
