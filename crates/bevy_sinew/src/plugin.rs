//! The plugin, and when its systems run.

use std::sync::Arc;

use bevy::input::InputSystems;
use bevy::prelude::*;
use sinew::prelude::{Extensions, Pack};

use crate::{
    Players, Sinew, asset, collider, devices, events, interpolation, mirror, orders, pawn, players,
    prop, simulation,
};

/// When Sinew's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// In `PreUpdate`: takes a pack that has loaded or changed, and this frame's device events.
    Receive,
    /// In `FixedUpdate`: spawns, colliders, the game's commands and the players' become the next tick's inputs.
    /// Run before this to affect that tick.
    Collect,
    /// In `FixedUpdate`: one tick. Just before it, the players' actions for that tick can be read.
    Step,
    /// In `FixedUpdate`: components are brought up to date, and then observers are told.
    Publish,
    /// After the fixed loop and before `Update`: `Transform` and [`Look`](crate::Look) for this frame.
    Interpolate,
    /// After that: action clips, their notifies, and the joints of animated pawns.
    Animate,
}

enum Origin {
    Asset(String),
    Loaded(Pack),
}

/// Runs one Sinew world in an app. It sets Bevy's fixed timestep to the pack's tick.
pub struct SinewPlugin {
    origin: Origin,
    level: Option<String>,
    seed: u64,
    extensions: Arc<Extensions>,
}

impl SinewPlugin {
    /// With the pack in a folder of the assets. If Bevy watches for changes, an edit is taken while the game runs.
    /// Add it after `AssetPlugin`.
    pub fn new(folder: impl Into<String>) -> Self {
        Self {
            origin: Origin::Asset(folder.into()),
            level: None,
            seed: 0,
            extensions: Arc::default(),
        }
    }

    /// With a pack that is loaded already. This needs no `AssetPlugin`.
    pub fn from_pack(pack: Pack) -> Self {
        Self { origin: Origin::Loaded(pack), ..Self::new("") }
    }

    /// Starts in one of the pack's levels. With no level and no [`Collider`](crate::Collider), the ground is a plane at height 0.
    pub fn with_level(self, level: impl Into<String>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Seeds the world's random numbers; 0 by default.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Lets the pack name the game's own steps and features.
    pub fn with_extensions(self, extensions: Extensions) -> Self {
        Self { extensions: Arc::new(extensions), ..self }
    }
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        use SinewSystems::*;
        app.insert_resource(Sinew::new(self.level.clone(), self.seed))
            .init_resource::<Players>()
            .configure_sets(PreUpdate, Receive.after(InputSystems))
            .configure_sets(
                FixedUpdate,
                (Collect, Step, Publish).chain().run_if(simulation::has_turn),
            )
            .configure_sets(
                RunFixedMainLoop,
                (Interpolate, Animate).chain().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(
                PreUpdate,
                (pawn::clear_away, players::seat, devices::receive).chain().in_set(Receive),
            )
            .add_systems(
                FixedUpdate,
                (
                    (
                        pawn::clear_away,
                        collider::gather,
                        players::seat,
                        (pawn::spawn, pawn::possess, pawn::place, orders::send)
                            .chain()
                            .run_if(simulation::takes_orders),
                        orders::refuse,
                        players::drive,
                    )
                        .chain()
                        .in_set(Collect),
                    simulation::step.in_set(Step),
                    (
                        pawn::adopt,
                        pawn::follow_server,
                        prop::adopt,
                        mirror::update,
                        interpolation::mark,
                        events::publish,
                        pawn::retire,
                    )
                        .chain()
                        .in_set(Publish)
                        .run_if(simulation::has_changed),
                ),
            )
            .add_systems(
                RunFixedMainLoop,
                (interpolation::interpolate, events::play_cues).chain().in_set(Interpolate),
            )
            .add_observer(pawn::on_add)
            .add_observer(pawn::on_remove)
            .add_observer(collider::on_remove);

        devices::register(app);
        crate::action_clips::register(app);
        #[cfg(feature = "animation")]
        crate::animation::register(app);
        #[cfg(feature = "udp")]
        crate::online::register(app);
        match &self.origin {
            Origin::Asset(folder) => asset::register(app, folder, self.extensions.clone()),
            Origin::Loaded(pack) => asset::install(app.world_mut(), Ok(pack.clone())),
        }
    }
}
