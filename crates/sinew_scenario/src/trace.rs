//! What the report draws of a run, gathered tick by tick.

use std::collections::BTreeMap;

use serde::Serialize;
use sinew_ability::Actor;
use sinew_core::Names;
use sinew_input::Firing;
use sinew_nav::{NavMesh, Waypoint};
use sinew_sim::{Content, Holder, Object, ObjectKind, Pawn, PropPose};

use crate::log::pawn_name;
use crate::mesh_drawing::{MeshDrawing, points_of};
use crate::outline;
use crate::outline::Outline;
use crate::tick_state::TickState;

/// For each name, the first and last tick of each stretch for which it was on.
type Lanes = BTreeMap<String, Vec<[u32; 2]>>;

/// The most objects that are drawn on the map, besides props.
const MAX_DRAWN_OBJECTS: usize = 2000;
/// The most holders that have lanes, besides pawns.
const MAX_OTHER_HOLDERS: usize = 32;

/// The most navigation meshes that are drawn. There is another each time that a door moves.
const MAX_MESHES: usize = 8;

/// One pawn's lanes and path, or another holder's lanes.
#[derive(Default, Serialize)]
struct HolderTrace {
    name: String,
    radius: f32,
    /// `[tick, x, y, z, yaw]`, each time that one changes.
    path: Vec<[f32; 5]>,
    last_tick: u32,
    /// A pawn's team, each time that it changes. Before the first, it was 0.
    teams: Vec<(u32, u8)>,
    /// The first and last tick of each stretch for which a pawn was dead.
    dead: Vec<[u32; 2]>,
    /// A bot's waypoints, each time that they change.
    waypoints: Vec<(u32, Vec<[f32; 3]>)>,
    /// Why a bot does what it does, each time that this changes.
    reasons: Vec<(u32, String)>,
    behaviors: Lanes,
    inputs: Lanes,
    movement: Lanes,
    abilities: Lanes,
    effects: Lanes,
    /// For each attribute, `[tick, value]` each time that it changes.
    attributes: BTreeMap<String, Vec<[f32; 2]>>,
}

/// The score of a team or a player.
#[derive(Serialize)]
struct Score {
    name: String,
    team: Option<u8>,
    /// `[tick, score]` each time that it changes.
    series: Vec<[f32; 2]>,
}

/// What the report draws of one run.
#[derive(Serialize)]
pub(crate) struct Trace {
    hertz: u32,
    /// The tick that the run starts on, once it has.
    first_tick: Option<u32>,
    /// The scores, by their holders' ids.
    scores: BTreeMap<u32, Score>,
    outlines: Vec<Outline>,
    /// When each level, part and object is in the world.
    present: Lanes,
    /// When each prop and other object is on.
    props: Lanes,
    /// For each of those, `[tick, x, z, yaw, pivot x, pivot z]` each time that one changes.
    routes: BTreeMap<String, Vec<[f32; 6]>>,
    /// For each of those that has had a team, that team each time that it changes.
    object_teams: BTreeMap<String, Vec<(u32, u8)>>,
    pawns: BTreeMap<u32, HolderTrace>,
    /// The players, the teams, the match, and the objects that have an actor.
    holders: BTreeMap<u32, HolderTrace>,
    /// The meshes that bots have used, by hash.
    meshes: BTreeMap<String, MeshDrawing>,
    /// The hash of the mesh to show, each time that it changes.
    shown_mesh: Vec<(u32, String)>,
    /// The path that a query has found.
    query: Vec<[f32; 3]>,
    /// Pawns' places are noted once in this many ticks.
    #[serde(skip)]
    pub stride: u32,
}

impl HolderTrace {
    fn observe_bot(&mut self, pawn: &Pawn, state: &TickState<'_>) {
        let reason = pawn.explain(state.content, |other| pawn_name(other, state.names));
        let path = if reason.is_some() { pawn.bot_state().navigator.path() } else { &[] };

        note(&mut self.waypoints, state.tick, points_of(path));
        note(&mut self.reasons, state.tick, reason.unwrap_or_default());
    }

    fn observe_actor(&mut self, actor: &Actor, tick: u32, names: &Names) {
        self.last_tick = tick;
        for (id, value) in actor.attributes() {
            plot(self.attributes.entry(names.of(id).into()).or_default(), [tick as f32, value]);
        }
        for ability in actor.running() {
            mark(&mut self.abilities, names.of(ability), tick);
        }
        for active in actor.effects().iter() {
            mark(&mut self.effects, names.of(active.effect), tick);
        }
    }
}

impl Trace {
    pub(crate) fn new(content: &Content) -> Self {
        Self {
            hertz: content.tick_rate().hertz(),
            first_tick: None,
            scores: BTreeMap::new(),
            object_teams: BTreeMap::new(),
            outlines: Vec::new(),
            present: Lanes::new(),
            props: Lanes::new(),
            routes: BTreeMap::new(),
            pawns: BTreeMap::new(),
            holders: BTreeMap::new(),
            meshes: BTreeMap::new(),
            shown_mesh: Vec::new(),
            query: Vec::new(),
            stride: 1,
        }
    }

    pub(crate) fn observe(&mut self, state: &TickState<'_>) {
        self.first_tick.get_or_insert(state.tick);
        self.observe_scores(state);
        self.observe_levels(state);
        for object in state.world.objects() {
            self.observe_object(object, state);
        }
        self.observe_other_holders(state);
        self.observe_pawns(state);
        self.observe_log(state);

        let is_on_way = |pawn: &&Pawn| {
            pawn.is_bot(state.content) && pawn.bot_state().navigator.goal().is_some()
        };
        let first_walker = state.world.pawns().iter().find(is_on_way);
        if let Some(mesh) = first_walker.and_then(|pawn| state.view.nav_mesh(state.content, pawn)) {
            self.show_mesh(&mesh, state.tick);
        }
    }

    /// Has the map show a mesh from a tick on.
    pub(crate) fn show_mesh(&mut self, mesh: &NavMesh, tick: u32) {
        let hash = mesh.hash().to_string();
        if self.meshes.len() < MAX_MESHES {
            self.meshes.entry(hash.clone()).or_insert_with(|| MeshDrawing::new(mesh));
        }
        note(&mut self.shown_mesh, tick, hash);
    }

    /// Has the map show the path of a query.
    pub(crate) fn show_path(&mut self, path: &[Waypoint]) {
        self.query = points_of(path);
    }

    /// Notes that something is in the world, and adds its outlines the first time.
    fn mark_present<I: IntoIterator<Item = Outline>>(
        &mut self,
        name: &str,
        tick: u32,
        outlines: impl FnOnce() -> I,
    ) {
        if !self.present.contains_key(name) {
            for mut outline in outlines() {
                outline.present_with = name.into();
                self.outlines.push(outline);
            }
        }
        mark(&mut self.present, name, tick);
    }

    fn observe_scores(&mut self, state: &TickState<'_>) {
        for (holder, value) in state.world.scores(state.content) {
            let score = self.scores.entry(holder.id().0).or_insert_with(|| {
                let team = if let Holder::Team(number) = holder { Some(number) } else { None };
                let defined =
                    state.content.teams().iter().find(|(_, def)| Some(def.number) == team);
                let name = defined.map_or(holder.to_string(), |(id, _)| state.names.of(id).into());
                Score { name, team, series: Vec::new() }
            });
            plot(&mut score.series, [state.tick as f32, value]);
        }
    }

    fn observe_levels(&mut self, state: &TickState<'_>) {
        for &level in state.world.level().iter().chain(state.world.parts()) {
            let name = format!("level {}", state.names.of(level));
            self.mark_present(&name, state.tick, || outline::of_level(state.content, level));
        }
    }

    fn observe_object(&mut self, object: &Object, state: &TickState<'_>) {
        let Some(def) = object.def(state.content) else { return };
        let name = match object.kind() {
            ObjectKind::Prop(prop) => state.names.of(prop).into(),
            _ => pawn_name(object.id(), state.names),
        };

        if let ObjectKind::Typed(_) = object.kind() {
            if self.present.len() >= MAX_DRAWN_OBJECTS && !self.present.contains_key(&name) {
                return;
            }
            self.mark_present(&name, state.tick, || outline::of_object(def, &name));
        }
        if object.is_on() {
            mark(&mut self.props, &name, state.tick);
        }

        if object.team().is_some() || self.object_teams.contains_key(&name) {
            note(
                self.object_teams.entry(name.clone()).or_default(),
                state.tick,
                object.team().unwrap_or(0),
            );
        }

        let PropPose { pivot, yaw, shift, .. } = object.pose(state.content);
        plot(
            self.routes.entry(name).or_default(),
            [state.tick as f32, shift.x, shift.z, yaw, pivot.x, pivot.z],
        );
    }

    fn observe_other_holders(&mut self, state: &TickState<'_>) {
        let world = state.world;
        let bodiless = world.holders().filter_map(|holder| world.actor(holder.id()));
        for actor in bodiless.chain(world.objects().filter_map(Object::actor)) {
            let id = actor.id();
            if self.holders.len() < MAX_OTHER_HOLDERS || self.holders.contains_key(&id.0) {
                let new =
                    || HolderTrace { name: pawn_name(id, state.names), ..HolderTrace::default() };
                self.holders.entry(id.0).or_insert_with(new).observe_actor(
                    actor,
                    state.tick,
                    state.names,
                );
            }
        }
    }

    fn observe_pawns(&mut self, state: &TickState<'_>) {
        let TickState { tick, names, content, .. } = *state;
        for pawn in state.world.pawns() {
            let radius = pawn.movement(content).radius;
            let trace = self.pawns.entry(pawn.id().0).or_insert_with(|| HolderTrace {
                name: name_or_type(pawn, names),
                radius,
                ..HolderTrace::default()
            });

            note(&mut trace.teams, tick, pawn.team());
            if pawn.actor().is_dead() {
                extend(&mut trace.dead, tick);
            }

            let at = pawn.position();
            trace.observe_actor(pawn.actor(), tick, names);
            mark(&mut trace.movement, names.of(pawn.movement_mode(content)), tick);
            if tick.is_multiple_of(self.stride) || trace.path.is_empty() {
                plot(&mut trace.path, [tick as f32, at.x, at.y, at.z, pawn.aim().yaw()]);
                trace.observe_bot(pawn, state);
            }
            if let Some(activity) = pawn.bot_state().activity.filter(|_| !pawn.actor().is_dead()) {
                mark(&mut trace.behaviors, names.of(activity.behavior), tick);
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
    }

    /// What began and ended within the tick is seen only in its events.
    fn observe_log(&mut self, state: &TickState<'_>) {
        let tick = state.tick;
        for entry in state.log {
            let Some((id, _)) = entry.pawn else { continue };
            let Some(trace) = self.pawns.get_mut(&id.0).or(self.holders.get_mut(&id.0)) else {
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

/// A pawn's name in its scenario, or if it has none, its type and its id.
pub(crate) fn name_or_type(pawn: &Pawn, names: &Names) -> String {
    let name = pawn_name(pawn.id(), names);
    if name == pawn.id().0.to_string() {
        format!("{} {name}", names.of(pawn.pawn_type()))
    } else {
        name
    }
}

/// Notes that `name` is on at `tick`.
fn mark(lanes: &mut Lanes, name: &str, tick: u32) {
    extend(lanes.entry(name.into()).or_default(), tick);
}

/// Adds a tick to a lane's last stretch, or starts another with it.
fn extend(lane: &mut Vec<[u32; 2]>, tick: u32) {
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

/// Adds a value with its tick, unless it is as it was. Before the first, it was the default.
fn note<T: Default + PartialEq>(series: &mut Vec<(u32, T)>, tick: u32, value: T) {
    if series.last().map_or(value != T::default(), |last| last.1 != value) {
        series.push((tick, value));
    }
}
