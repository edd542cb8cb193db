//! Rigid bodies, which Avian simulates.
//!
//! Avian is given a stand-in for each solid of the world. After its step, the poses of the dynamic ones enter the next tick as host
//! commands. So a replay and a client need no physics.

mod level;
mod objects;
mod pawns;
mod pushes;
mod shapes;

use std::collections::BTreeMap;

use bevy::prelude::*;
use sinew::sim::HolderId;

use crate::{Sinew, SinewSystems, colliders, simulation};

/// Makes rigid bodies of the objects that have a `mass`, and of the [`Collider`](crate::Collider)s that have Avian's `RigidBody`.
/// Pawns stand on them, are blocked by them and push them, and shots, blasts and swings move them.
///
/// Add it with Avian's `PhysicsPlugins`. Its settings are a resource, which can be changed at any time.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_sinew::RigidBodyPlugin;
/// use bevy_sinew::avian3d::PhysicsPlugins;
/// use bevy_sinew::prelude::*;
///
/// let pack = Pack::from_toml("objects.Crate = { mass = 20, boxes = [{ at = [0, 0.4, 0], size = [0.8, 0.8, 0.8] }] }")?;
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, TransformPlugin, SinewPlugin::from_pack(pack)));
/// app.add_plugins((PhysicsPlugins::default(), RigidBodyPlugin::default()));
/// # Ok::<(), bevy_sinew::sinew::core::Diagnostics>(())
/// ```
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RigidBodyPlugin {
    /// The most newtons that a pawn pushes with; 600 by default.
    pub push_force: f32,
    /// The speed up to which a pawn pushes a body, in metres a second; 2.5 by default.
    pub push_speed: f32,
    /// The kilograms that a pawn weighs on a body that it stands on; 80 by default.
    pub pawn_mass: f32,
    /// The impulse of a hit, in newton seconds for each point of its damage; 1.5 by default.
    pub impulse_per_damage: f32,
}

impl Default for RigidBodyPlugin {
    fn default() -> Self {
        Self { push_force: 600.0, push_speed: 2.5, pawn_mass: 80.0, impulse_per_damage: 1.5 }
    }
}

/// The entity that is the rigid body of each object and collider which has one.
#[derive(Resource, Default)]
struct Bodies(BTreeMap<HolderId, Entity>);

impl Plugin for RigidBodyPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).init_resource::<Bodies>().init_resource::<objects::StandIns>();

        // After a rewind or a load, a body takes its velocity from the world before a tick forgets it.
        let restore = objects::mirror.run_if(|sinew: Res<Sinew>| sinew.jumped);
        let send = (restore, level::make_bodies_objects, objects::send_poses)
            .chain()
            .run_if(simulation::takes_host_commands);
        app.add_systems(
            FixedUpdate,
            send.in_set(SinewSystems::Collect)
                .after(colliders::building::gather)
                .before(colliders::motion::send),
        );

        let push = (pushes::by_pawns, pushes::by_hits)
            .run_if(|sinew: Res<Sinew>| sinew.stepped && is_live(&sinew));
        let mirror = (
            level::mirror,
            level::suspend_bodies,
            objects::mirror,
            objects::follow_pause,
            pawns::mirror,
            push,
        );
        app.add_systems(
            FixedUpdate,
            mirror
                .chain()
                .after(SinewSystems::Publish)
                .run_if(|sinew: Res<Sinew>| sinew.is_ready()),
        );
    }
}

/// Whether this app decides where bodies go. On a client and in a replay, the world does.
fn owns_world(sinew: &Sinew) -> bool {
    !sinew.is_replaying() && sinew.role.client_state().is_none()
}

/// Whether Avian moves the bodies now.
fn is_live(sinew: &Sinew) -> bool {
    sinew.is_running() && owns_world(sinew)
}
