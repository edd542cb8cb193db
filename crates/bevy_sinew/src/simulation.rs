//! The resource that holds the simulation.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::ability::CuePlayer;
use sinew::core::collision::Collision;
use sinew::core::{Diagnostic, Diagnostics, Id, Names, did_you_mean};
use sinew::prelude::{Content, Pack, PawnId, Simulation};
use sinew::sim;

use crate::orders::Order;
use crate::role::{Role, Turn};
use crate::timeline::Timeline;
use crate::{ToSinew, collider};

/// The simulation. Until the pack has loaded it is empty and does not run, and pawns and their commands wait.
#[derive(Resource)]
pub struct Sinew {
    /// As it was loaded, without the colliders.
    pub(crate) pack: Pack,
    pub(crate) simulation: Simulation,
    level: Option<String>,
    seed: u64,
    ready: bool,
    paused: bool,
    pub(crate) problems: Option<Diagnostics>,
    pub(crate) colliders: collider::State,
    pub(crate) timeline: Timeline,
    pub(crate) cues: CuePlayer,
    /// The names of the loops that are playing.
    pub(crate) cue_names: BTreeMap<(PawnId, sinew::core::Key), String>,
    pub(crate) entities: BTreeMap<PawnId, Entity>,
    /// Entities that wait for a pawn, in the order that they were spawned.
    pub(crate) unborn: Vec<Entity>,
    /// Pawns whose entities are gone.
    pub(crate) orphans: Vec<PawnId>,
    pub(crate) orders: Vec<(Entity, Order)>,
    /// Whether this turn of the fixed schedule simulated a tick.
    pub(crate) stepped: bool,
    /// Whether the world has been replaced since it was last published.
    pub(crate) jumped: bool,
    /// The entities of a world that has been given up.
    pub(crate) abandoned: Vec<Entity>,
    pub(crate) role: Role,
    #[cfg(feature = "udp")]
    pub(crate) online: crate::online::Online,
}

/// The id of a name, or a message that suggests one.
pub(crate) fn lookup<I: Id>(names: &Names, name: &str) -> Result<I, String> {
    names.find(name).ok_or_else(|| unknown(names, I::KIND, name))
}

pub(crate) fn unknown(names: &Names, kind: &str, name: &str) -> String {
    format!(
        "the pack has no {kind} `{name}`{}",
        did_you_mean(name, names.all(kind)).map_or(String::new(), |help| format!("; {help}"))
    )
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
            paused: false,
            problems: None,
            colliders: default(),
            timeline: default(),
            cues: default(),
            cue_names: default(),
            entities: default(),
            unborn: default(),
            orphans: default(),
            orders: default(),
            stepped: false,
            jumped: false,
            abandoned: default(),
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
            let world = sim::World::new(
                &content,
                level.map_err(|why| Diagnostic::error(&pack.name, why))?,
                self.seed,
            );

            Simulation::new(content, world)
        };

        self.forget_the_past();
        self.pack = pack;
        self.simulation = simulation;
        self.problems = None;
        self.ready = true;
        self.jumped = true;
        self.colliders.stale = true;
        Ok(warnings)
    }

    /// Gives up the world for an empty one in the same level.
    #[cfg(feature = "udp")]
    pub(crate) fn start_afresh(&mut self) {
        self.forget_the_past();
        let content = self.content().clone();
        let world = sim::World::new(&content, self.simulation.world().level(), self.seed);
        self.simulation = Simulation::new(content, world);
        self.jumped = true;
        self.abandoned.extend(std::mem::take(&mut self.entities).into_values());
        self.abandoned.append(&mut self.unborn);
        self.orphans.clear();
        self.cues.forget_bursts();
    }

    /// Whether a pack has loaded.
    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// Why the pack, or its latest edit, was not taken.
    pub fn problems(&self) -> Option<&Diagnostics> {
        self.problems.as_ref()
    }

    /// The definitions.
    pub fn content(&self) -> &Arc<Content> {
        self.simulation.content()
    }

    /// The pack's animation.
    pub fn repertoire(&self) -> &Arc<sinew::anim::AnimationLibrary> {
        &self.pack.repertoire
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

    /// A pawn's entity.
    pub fn entity(&self, id: PawnId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// Stops or starts the world. Players' actions go on, so that a menu can read them. A match does not stop.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether [`Sinew::set_paused`] is in force.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How far a ray goes before it meets the level, a prop or a collider. It passes through pawns.
    pub fn cast_ray(&self, ray: Ray3d, range: f32) -> Option<f32> {
        let level = self.simulation.world_view().collision(self.content());
        level
            .cast_ray(ray.origin.to_sinew(), ray.direction.as_vec3().to_sinew(), range)
            .map(|hit| hit.distance)
    }

    /// How far this frame's picture is from the tick before the latest to the latest.
    pub(crate) fn share(&self, time: &Time<Fixed>) -> f32 {
        match self.role.guest() {
            Some(guest) => guest.share,
            None if self.stepped => time.overstep_fraction().min(1.0),
            None => 1.0,
        }
    }

    /// Whether the next turn of the fixed schedule simulates a tick.
    pub(crate) fn is_running(&self) -> bool {
        match &self.role {
            Role::Guest(guest) => guest.turn != Turn::Stalled,
            role => self.ready && !(self.paused && role.is_alone()) && !self.colliders.loading,
        }
    }
}

pub(crate) fn has_turn(sinew: Res<Sinew>) -> bool {
    sinew.ready && sinew.role.guest().is_none_or(|guest| guest.turn != Turn::Rest)
}

/// A replay has its own inputs, so the game's wait until it is over.
pub(crate) fn takes_orders(sinew: Res<Sinew>) -> bool {
    sinew.is_running() && !sinew.is_replaying() && sinew.role.guest().is_none()
}

pub(crate) fn has_changed(sinew: Res<Sinew>) -> bool {
    sinew.stepped || sinew.jumped
}

pub(crate) fn step(mut sinew: ResMut<Sinew>) {
    sinew.stepped = sinew.is_running() && sinew.role.guest().is_none();
    if sinew.stepped {
        sinew.advance();
    }
}
