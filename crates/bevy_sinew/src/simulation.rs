//! The resource that holds the simulation.

use crate::colliders::nodes::Nodes;
use sinew::content::SaveFolder;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::ability::CuePlayer;
use sinew::core::collision::Collision;
use sinew::core::{Diagnostic, Diagnostics, Names};
use sinew::prelude::{Content, HostCommand, Pack, PawnId, Simulation};
use sinew::sim;

use crate::ToSinew;
use crate::history::Timeline;
use crate::names::lookup;
use crate::role::{ClientStep, Role};

/// The simulation. Until the pack has loaded it is empty and does not run, and pawns and their commands wait.
#[derive(Resource)]
pub struct Sinew {
    /// The pack as it was loaded, without the colliders.
    pub(crate) pack: Pack,
    pub(crate) simulation: Simulation,
    pub(crate) level: Option<String>,
    pub(crate) seed: u64,
    pub(crate) ready: bool,
    /// The pack that the next frame starts a new world with.
    pub(crate) restart: Option<crate::restart::NextPack>,
    paused: bool,
    pub(crate) problems: Option<Diagnostics>,
    pub(crate) colliders: Nodes,
    pub(crate) timeline: Timeline,
    pub(crate) cues: CuePlayer,
    /// The names of the loops that are playing.
    pub(crate) cue_names: BTreeMap<(PawnId, sinew::core::Key), String>,
    pub(crate) entities: BTreeMap<PawnId, Entity>,
    /// The entities of props and other objects.
    pub(crate) object_entities: BTreeMap<sim::HolderId, Entity>,
    /// The entities of the match, the teams and the players.
    pub(crate) holder_entities: BTreeMap<sim::HolderId, Entity>,
    /// Where the saves that steps ask for are written.
    pub(crate) saves: Option<SaveFolder>,
    /// Entities that wait for a pawn, in the order that they were spawned.
    pub(crate) pending_spawns: Vec<Entity>,
    /// Pawns whose entities are gone.
    pub(crate) pending_despawns: Vec<PawnId>,
    /// The game's commands that wait for the next tick, in order.
    pub(crate) queued_commands: Vec<(Entity, QueuedCommand)>,
    /// Whether this run of the fixed schedule simulated a tick.
    pub(crate) stepped: bool,
    /// Whether the world has been replaced since it was last published.
    pub(crate) jumped: bool,
    /// The entities of a world that has been replaced by an empty one.
    pub(crate) stale_entities: Vec<Entity>,
    pub(crate) role: Role,
    #[cfg(feature = "udp")]
    pub(crate) online: crate::online::state::Online,
}

impl Sinew {
    pub(crate) fn new(level: Option<String>, seed: u64) -> Self {
        let pack = Pack::from_toml("").expect("an empty pack is valid");
        Self {
            simulation: Simulation::new(
                pack.content.clone(),
                sim::World::new(&pack.content, None, seed),
            ),
            pack,
            level,
            seed,
            ready: false,
            restart: None,
            paused: false,
            problems: None,
            colliders: default(),
            timeline: default(),
            cues: default(),
            cue_names: default(),
            object_entities: default(),
            holder_entities: default(),
            saves: None,
            entities: default(),
            pending_spawns: default(),
            pending_despawns: default(),
            queued_commands: default(),
            stepped: false,
            jumped: false,
            stale_entities: default(),
            role: default(),
            #[cfg(feature = "udp")]
            online: default(),
        }
    }

    /// Starts the world with a pack, or carries it over to one. Returns the warnings.
    pub(crate) fn take_pack(&mut self, pack: Pack) -> Result<Vec<Diagnostic>, Diagnostics> {
        let content = pack.content.clone();
        let mut warnings = pack.warnings.to_vec();

        let simulation = if self.ready {
            let loaded = sinew::content::reload(&self.simulation, content)?;
            warnings.extend(loaded.warnings.iter().cloned());
            loaded.value
        } else {
            let level =
                self.level.as_deref().map(|level| lookup(content.names(), level)).transpose();
            let level = level.map_err(|why| Diagnostic::error(&pack.name, why))?;
            let world = sim::World::new(&content, level, self.seed);

            Simulation::new(content, world)
        };

        self.reset_timeline();
        self.pack = pack;
        self.simulation = simulation;
        self.problems = None;
        self.ready = true;
        self.jumped = true;
        self.colliders.must_build = true;
        Ok(warnings)
    }

    /// Gives up the world for an empty one in the same level.
    pub(crate) fn reset_world(&mut self) {
        self.reset_timeline();

        let content = self.content().clone();
        let world = sim::World::new(&content, self.simulation.world().level(), self.seed);
        self.simulation = Simulation::new(content, world);
        self.jumped = true;

        self.stale_entities.extend(std::mem::take(&mut self.entities).into_values());
        self.stale_entities.append(&mut self.pending_spawns);
        self.pending_despawns.clear();
        self.cues.forget_bursts();
    }

    /// Ends a recording or a replay and drops the history, since each suits only the present content.
    pub(crate) fn reset_timeline(&mut self) {
        self.end_recording();
        self.timeline.clear();
    }

    /// Whether a pack has loaded.
    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// Why the pack, or its latest edit, was not taken.
    pub fn problems(&self) -> Option<&Diagnostics> {
        self.problems.as_ref()
    }

    /// The pack's definitions, with the colliders.
    pub fn content(&self) -> &Arc<Content> {
        self.simulation.content()
    }

    /// The pack's clips, databases and bodies.
    pub fn animation_library(&self) -> &Arc<sinew::anim::AnimationLibrary> {
        &self.pack.repertoire
    }

    /// The pack's cameras, feedback and display.
    pub fn presentation(&self) -> &Arc<sinew::content::presentation::Presentation> {
        &self.pack.presentation
    }

    /// The names behind the ids in events.
    pub fn names(&self) -> &Names {
        self.content().names()
    }

    /// The simulation, to read all of its state.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The simulation, to queue a bot's command or any host command. The plugin steps it.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// A pawn's whole state.
    pub fn pawn(&self, id: PawnId) -> Option<&sim::Pawn> {
        self.simulation.world().pawn(id)
    }

    /// An object's whole state.
    pub fn object(&self, id: sim::HolderId) -> Option<&sim::Object> {
        self.simulation.world().object(id)
    }

    /// The entity of any holder but a projectile.
    pub fn entity(&self, id: PawnId) -> Option<Entity> {
        [&self.entities, &self.object_entities, &self.holder_entities]
            .into_iter()
            .find_map(|known| known.get(&id).copied())
            .or_else(|| self.colliders.entity(id))
    }

    /// Stops or starts the world. Players' actions go on, so that a menu can read them. A match does not stop.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether [`Sinew::set_paused`] is in force.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How many metres a ray goes before it meets the level, a prop or a collider. It passes through pawns.
    pub fn cast_ray(&self, ray: Ray3d, range: f32) -> Option<f32> {
        let level = self.simulation.world_view().collision(self.content());
        level
            .cast_ray(ray.origin.to_sinew(), ray.direction.as_vec3().to_sinew(), range)
            .map(|hit| hit.distance)
    }

    /// How far this frame's picture is from the tick before the latest to the latest, from 0 to 1.
    pub(crate) fn tick_fraction(&self, time: &Time<Fixed>) -> f32 {
        match self.role.client_state() {
            Some(client_state) => client_state.tick_fraction,
            None if self.stepped => time.overstep_fraction().min(1.0),
            None => 1.0,
        }
    }

    /// Whether the next run of the fixed schedule simulates a tick.
    pub(crate) fn is_running(&self) -> bool {
        match &self.role {
            Role::Client(client_state) => client_state.step != ClientStep::Stalled,
            role => self.ready && !(self.paused && role.is_alone()) && !self.colliders.loading,
        }
    }
}

/// Whether Sinew's systems take part in this run of the fixed schedule.
pub(crate) fn runs_fixed_systems(sinew: Res<Sinew>) -> bool {
    sinew.ready
        && sinew
            .role
            .client_state()
            .is_none_or(|client_state| client_state.step != ClientStep::Rest)
}

/// Whether the game's commands enter the next tick. A replay has its own inputs, so they wait until it is over.
pub(crate) fn takes_host_commands(sinew: Res<Sinew>) -> bool {
    sinew.is_running() && !sinew.is_replaying() && sinew.role.client_state().is_none()
}

pub(crate) fn has_changed(sinew: Res<Sinew>) -> bool {
    sinew.stepped || sinew.jumped
}

pub(crate) fn step(mut sinew: ResMut<Sinew>) {
    sinew.stepped = sinew.is_running() && sinew.role.client_state().is_none();
    if !sinew.stepped {
        return;
    }

    let is_replaying = sinew.is_replaying();
    let Sinew { timeline, simulation, role, saves, .. } = &mut *sinew;
    timeline.keep_world(simulation, role.is_alone());
    timeline.step(simulation);

    if let Some(Err(problem)) =
        saves.as_ref().filter(|_| !is_replaying).map(|saves| saves.write_requested(simulation))
    {
        error!("{problem}");
    }
}

/// Makes a host command once the pawn's id and the pack are known.
pub(crate) type QueuedCommand =
    Box<dyn FnOnce(PawnId, &Sinew) -> Result<HostCommand, String> + Send + Sync>;
