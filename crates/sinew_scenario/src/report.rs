//! The HTML report: what a run looked like, in one file that needs nothing else.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::json;
use sinew_core::{Diagnostic, file};
use sinew_input::Firing;
use sinew_sim::PropPose;

use crate::check::Moment;
use crate::log::pawn_name;
use crate::outline::{Outline, outlines};
use crate::{Desync, Outcome, Scenario};

const PAGE: &str = include_str!("report/page.html");
const STYLE: &str = include_str!("report/style.css");
const SCRIPT: &str = include_str!("report/draw.js");

/// For each name, the first and last tick of each stretch for which it was on.
type Lanes = BTreeMap<String, Vec<[u32; 2]>>;

#[derive(Default, Serialize)]
struct PawnTrace {
    name: String,
    radius: f32,
    /// [tick, x, y, z, yaw], each time that one changes.
    path: Vec<[f32; 5]>,
    last_tick: u32,
    inputs: Lanes,
    movement: Lanes,
    abilities: Lanes,
    effects: Lanes,
    /// [tick, value], each time that it changes.
    attributes: BTreeMap<String, Vec<[f32; 2]>>,
}

/// What the report draws of one run.
#[derive(Serialize)]
pub(crate) struct Trace {
    hertz: u32,
    outlines: Vec<Outline>,
    props: Lanes,
    /// For each prop that moves, [tick, x, z, yaw, pivot x, pivot z], each time that one changes.
    routes: BTreeMap<String, Vec<[f32; 6]>>,
    pawns: BTreeMap<u32, PawnTrace>,
}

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

impl Trace {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let content = &scenario.pack.content;
        let (props, routes, pawns) = Default::default();
        Self {
            hertz: content.tick_rate().hertz(),
            outlines: outlines(content, scenario.level),
            props,
            routes,
            pawns,
        }
    }

    pub(crate) fn observe(&mut self, moment: &Moment<'_>) {
        let tick = moment.tick;
        let names = moment.names;
        let content = moment.content;

        for (prop, def) in
            content.props().iter().filter(|(prop, _)| moment.world.prop(*prop) == Some(true))
        {
            mark(&mut self.props, names.of(prop), tick);
            if let Some(PropPose { pivot, yaw, shift, .. }) =
                moment.world.prop_pose(content, prop).filter(|_| def.route.is_some())
            {
                plot(
                    self.routes.entry(names.of(prop).into()).or_default(),
                    [tick as f32, shift.x, shift.z, yaw, pivot.x, pivot.z],
                );
            }
        }

        for pawn in moment.world.pawns() {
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

            let seats = moment
                .seats
                .iter()
                .filter(|seat| Some(seat.player.controller()) == pawn.controller());

            for (action, _) in seats
                .flat_map(|seat| seat.player.input().active())
                .filter(|(_, state)| state.firing != Firing::None)
            {
                mark(&mut trace.inputs, names.of(action), tick);
            }
        }

        // What began and ended within the tick is seen only in its events.
        for entry in moment.log {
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

/// Writes one page for these runs, which must have had [`RunOptions::trace`](crate::RunOptions::trace) on.
///
/// # Errors
/// If the file cannot be written.
pub fn write_report(path: impl AsRef<Path>, outcomes: &[Outcome]) -> Result<(), Diagnostic> {
    let run = |outcome: &Outcome| {
        let problems =
            outcome.desync.iter().map(Desync::to_string).chain(outcome.failures.iter().map(|f| {
                format!("Expected {}. Actual: {} (tick {}).", f.expected, f.actual, f.tick)
            }));

        json!({
            "name": outcome.name, "ticks": outcome.ticks, "hash": outcome.hash.to_string(), "passed": outcome.passed,
            "problems": problems.collect::<Vec<_>>(), "trace": outcome.trace,
            "events": outcome.log.iter().map(|entry| json!([entry.tick, entry.summary()])).collect::<Vec<_>>(),
        })
    };

    // With no `<` in it, no name from a pack can end the script element.
    let data = json!(
        outcomes.iter().filter(|outcome| outcome.trace.is_some()).map(run).collect::<Vec<_>>()
    )
    .to_string()
    .replace('<', "\\u003c");

    let page =
        PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", SCRIPT).replace("/*DATA*/", &data);
    file::write_atomically(path.as_ref(), page.as_bytes())
}
