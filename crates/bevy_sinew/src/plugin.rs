//! The plugin, which adds Sinew's resources and systems to an app.

use crate::{holders, items};
use sinew::content::SaveFolder;
use std::sync::Arc;

use bevy::input::InputSystems;
use bevy::prelude::*;
use sinew::prelude::{Extensions, Pack};

use crate::schedule::SinewSystems;
use crate::{
    Players, Sinew, asset, colliders, devices, events, interpolation, pawn, pawn_commands,
    pawn_state, players, simulation,
};

enum PackOrigin {
    Asset(String),
    Loaded(Pack),
}

/// Runs one Sinew world in an app. It sets Bevy's fixed timestep to the pack's tick.
pub struct SinewPlugin {
    origin: PackOrigin,
    level: Option<String>,
    seed: u64,
    extensions: Arc<Extensions>,
    saves: Option<SaveFolder>,
}

impl SinewPlugin {
    /// A plugin that loads the pack in a folder of the assets, or a bundle whose name ends in `.sinew`. If Bevy watches for changes, an edit is taken while the game runs.
    /// Add it after `AssetPlugin`.
    pub fn new(folder: impl Into<String>) -> Self {
        Self {
            origin: PackOrigin::Asset(folder.into()),
            level: None,
            seed: 0,
            extensions: Arc::default(),
            saves: None,
        }
    }

    /// A plugin for a pack that is loaded already. This needs no `AssetPlugin`.
    pub fn from_pack(pack: Pack) -> Self {
        Self { origin: PackOrigin::Loaded(pack), ..Self::new("") }
    }

    /// Starts in one of the pack's levels. With no level and no [`Collider`](crate::Collider), the ground is a plane at height 0.
    pub fn with_level(self, level: impl Into<String>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Seeds the world's random numbers; 0 by default.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Writes the saves that the pack's steps ask for in a folder. [`Sinew::load`] goes on from one.
    pub fn with_saves(self, saves: SaveFolder) -> Self {
        Self { saves: Some(saves), ..self }
    }

    /// Lets the pack name the game's own steps, features and sections, and runs its systems and brains.
    pub fn with_extensions(self, extensions: Extensions) -> Self {
        Self { extensions: Arc::new(extensions), ..self }
    }
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        let mut sinew = Sinew::new(self.level.clone(), self.seed);
        sinew.saves.clone_from(&self.saves);

        app.insert_resource(sinew);
        app.init_resource::<Players>();
        app.add_observer(pawn::on_add);
        app.add_observer(pawn::on_remove);
        app.add_observer(colliders::building::on_remove);
        app.add_observer(colliders::building::on_detach::<ChildOf>);
        #[cfg(feature = "mesh")]
        app.add_observer(colliders::building::on_detach::<Mesh3d>);

        configure_sets(app);
        add_tick_systems(app);
        add_frame_systems(app);

        devices::register(app);
        crate::action_clips::register(app);
        #[cfg(feature = "animation")]
        crate::animation::register(app);
        #[cfg(feature = "figure")]
        crate::figure::register(app);
        #[cfg(feature = "camera")]
        crate::camera::register(app);
        #[cfg(feature = "udp")]
        crate::online::register(app);

        match &self.origin {
            PackOrigin::Asset(folder) => asset::register(app, folder, self.extensions.clone()),
            PackOrigin::Loaded(pack) => asset::install(app.world_mut(), Ok(pack.clone())),
        }
    }
}

fn configure_sets(app: &mut App) {
    use SinewSystems::*;

    app.configure_sets(PreUpdate, Receive.after(InputSystems));
    app.configure_sets(
        FixedUpdate,
        (Collect, Step, Publish).chain().run_if(simulation::runs_fixed_systems),
    );
    app.configure_sets(
        RunFixedMainLoop,
        (Interpolate, Animate, Present).chain().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
    );
}

/// Adds the systems that run once for each tick.
fn add_tick_systems(app: &mut App) {
    let send_host_commands =
        (colliders::motion::send, pawn::spawn, pawn::possess, pawn::place, pawn_commands::send)
            .chain()
            .run_if(simulation::takes_host_commands);
    let collect = (
        pawn::despawn_stale_entities,
        colliders::building::gather,
        players::add_new_players,
        send_host_commands,
        pawn_commands::refuse,
        players::drive,
    );
    app.add_systems(FixedUpdate, collect.chain().in_set(SinewSystems::Collect));

    app.add_systems(FixedUpdate, simulation::step.in_set(SinewSystems::Step));

    let publish = (
        pawn::adopt,
        pawn::follow_server,
        pawn::follow_changes,
        crate::object::adopt,
        holders::adopt,
        pawn_state::update,
        pawn_state::update_others,
        holders::update,
        items::update,
        items::update_prompts,
        colliders::motion::follow,
        interpolation::record,
        events::publish,
        crate::object::retire,
        holders::retire,
        pawn::retire,
    );
    app.add_systems(
        FixedUpdate,
        publish.chain().in_set(SinewSystems::Publish).run_if(simulation::has_changed),
    );
}

/// Adds the systems that run once for each frame.
fn add_frame_systems(app: &mut App) {
    let receive = (
        pawn::despawn_stale_entities,
        crate::restart::carry_out,
        players::add_new_players,
        devices::receive,
    );
    app.add_systems(PreUpdate, receive.chain().in_set(SinewSystems::Receive));

    let interpolate = (interpolation::interpolate, events::play_cues);
    app.add_systems(RunFixedMainLoop, interpolate.chain().in_set(SinewSystems::Interpolate));
}
