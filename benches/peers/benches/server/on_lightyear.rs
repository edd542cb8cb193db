//! The players on lightyear, set up for the least work and the fewest bytes.
//!
//! They move by Sinew's mover, so that only the networking differs. Only its owner gets a mover, to predict. The others
//! get a pose of 10 bytes, to interpolate. Inputs are 6 bytes, and both go 30 times a second, as Sinew's do. Systems run
//! on one thread, players do not collide, and the server keeps no history for lag compensation.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use lightyear::prelude::input::InputConfig;
use lightyear::prelude::input::native::{ActionState, InputMarker, InputPlugin};
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};
use sinew_core::collision::Flat;
use sinew_core::math;
use sinew_movement::{MoveInput, Mover, MoverDef};

use crate::workload::{PLAYERS, Player, TICK, start};
use crate::{Host, Remote};

const SEND_INTERVAL: Duration = TICK.saturating_mul(2);
const UNITS_PER_METRE: f32 = 128.0;
const UNITS_PER_DEGREE: f32 = 65536.0 / 360.0;

#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
struct Input {
    stick: [i8; 2],
    yaw: [u8; 2],
    pitch: [u8; 2],
}

impl MapEntities for Input {
    fn map_entities<M: EntityMapper>(&mut self, _: &mut M) {}
}

/// What a player's own client predicts.
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
struct Body(Mover);

/// What the others see: three coordinates, yaw and pitch.
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
struct Pose([[u8; 2]; 5]);

/// The entity with a body's pose, on the server.
#[derive(Component)]
struct Shown(Entity);

#[derive(Resource, Default)]
struct Movement(MoverDef);

#[derive(Resource)]
struct LocalPlayer(Player);

fn between(from: Pose, to: Pose, fraction: f32) -> Pose {
    Pose(std::array::from_fn(|index| {
        let [from, to] = [&from, &to].map(|pose| i16::from_le_bytes(pose.0[index]));
        from.wrapping_add((f32::from(to.wrapping_sub(from)) * fraction) as i16).to_le_bytes()
    }))
}

/// An app with one side's plugins, and what both sides share.
fn app(side: impl PluginGroup) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin)).add_plugins(side);
    app.add_plugins(InputPlugin::<Input> {
        config: InputConfig { send_interval: SEND_INTERVAL, packet_redundancy: 3, ..default() },
    });

    app.component::<Body>().replicate().predict();
    app.component::<Pose>().replicate();
    app.interpolate_with::<Pose>(InterpolationFns::interpolate(between));
    app.init_resource::<Movement>().add_systems(FixedUpdate, walk);
    app
}

fn walk(movement: Res<Movement>, mut bodies: Query<(&mut Body, &ActionState<Input>)>) {
    for (mut body, ActionState(input)) in &mut bodies {
        let yaw = f32::from(u16::from_le_bytes(input.yaw)) / UNITS_PER_DEGREE;
        let wish = math::direction(yaw - 90.0, 0.0) * f32::from(input.stick[0])
            + math::direction(yaw, 0.0) * f32::from(input.stick[1]);
        body.0.step(&movement.0, &MoveInput::toward(wish), &Flat, sinew_core::Time::from_frames(1));
    }
}

fn show(bodies: Query<(&Body, &ActionState<Input>, &Shown)>, mut poses: Query<&mut Pose>) {
    for (body, ActionState(input), shown) in &bodies {
        let [x, y, z] = body
            .0
            .position
            .to_array()
            .map(|metres| ((metres * UNITS_PER_METRE) as i16).to_le_bytes());
        if let Ok(mut pose) = poses.get_mut(shown.0) {
            pose.set_if_neq(Pose([x, y, z, input.yaw, input.pitch]));
        }
    }
}

fn welcome(
    joined: On<Add, Connected>,
    peers: Query<&RemoteId, With<LinkOf>>,
    mut commands: Commands,
) {
    let Ok(&RemoteId(peer)) = peers.get(joined.entity) else { return };
    let others = NetworkTarget::AllExceptSingle(peer);
    let owner = NetworkTarget::Single(peer);

    let pose = commands
        .spawn((
            Pose::default(),
            Replicate::to_clients(others.clone()),
            InterpolationTarget::to_clients(others),
        ))
        .id();
    commands.spawn((
        Body(Mover::at(start(peer.to_bits()))),
        Shown(pose),
        Replicate::to_clients(owner.clone()),
        PredictionTarget::to_clients(owner),
        ControlledBy { owner: joined.entity, lifetime: default() },
    ));
}

pub struct LightyearHost(App);

impl Host for LightyearHost {
    type Remote = LightyearRemote;

    fn listen(address: SocketAddr) -> Self {
        let mut app = app(server::ServerPlugins { tick_duration: TICK });
        app.insert_resource(ReplicationMetadata::new(SEND_INTERVAL));
        app.add_systems(FixedUpdate, show.after(walk)).add_observer(welcome);
        app.add_observer(|linked: On<Add, LinkOf>, mut commands: Commands| {
            commands.entity(linked.entity).insert(ReplicationSender);
        });
        app.finish();
        app.cleanup();

        let netcode = server::NetcodeServer::new(server::NetcodeConfig {
            max_clients: PLAYERS as usize,
            ..default()
        });
        let entity = app
            .world_mut()
            .spawn((netcode, LocalAddr(address), server::ServerUdpIo::default()))
            .id();
        app.world_mut().trigger(server::Start { entity });
        Self(app)
    }

    fn tick(&mut self, _: Duration) {
        self.0.update();
    }

    fn mean_speed(&mut self) -> f32 {
        let world = self.0.world_mut();
        world.query::<&Body>().iter(world).map(|body| body.0.velocity.length()).sum::<f32>()
            / PLAYERS as f32
    }
}

/// A predicted body that takes no input yet.
type NewlyPredicted = (With<Body>, With<Predicted>, Without<InputMarker<Input>>);

fn take_control(bodies: Query<Entity, NewlyPredicted>, mut commands: Commands) {
    for body in &bodies {
        commands.entity(body).insert(InputMarker::<Input>::default());
    }
}

fn write_input(
    mut local: ResMut<LocalPlayer>,
    mut state: Single<&mut ActionState<Input>, With<InputMarker<Input>>>,
) {
    let player = &mut local.0;
    player.tick();

    let angle = |degrees: f32| ((degrees * UNITS_PER_DEGREE) as i32 as u16).to_le_bytes();
    state.0 = Input {
        stick: player.stick.to_array().map(|axis| axis as i8),
        yaw: angle(player.yaw),
        pitch: angle(player.pitch),
    };
}

pub struct LightyearRemote(App);

impl Remote for LightyearRemote {
    fn connect(address: SocketAddr, number: u64) -> Self {
        let mut app = app(client::ClientPlugins { tick_duration: TICK });
        app.insert_resource(LocalPlayer(Player::new(number)))
            .insert_resource(PredictionManager::default());
        app.add_systems(Update, take_control);
        app.add_systems(
            FixedPreUpdate,
            write_input.in_set(client::input::InputSystems::WriteClientInputs),
        );
        app.finish();
        app.cleanup();

        let authentication = Authentication::Manual {
            server_addr: address,
            client_id: number,
            private_key: default(),
            protocol_id: 0,
        };
        let netcode = client::NetcodeClient::new(authentication, default()).unwrap();
        let socket =
            (LocalAddr((Ipv4Addr::LOCALHOST, 0).into()), PeerAddr(address), UdpIo::default());
        let entity = app.world_mut().spawn((Client, ReplicationReceiver, netcode, socket)).id();
        app.world_mut().trigger(Connect { entity });
        Self(app)
    }

    fn frame(&mut self, _: Duration) {
        self.0.update();
    }

    fn players(&mut self) -> usize {
        let world = self.0.world_mut();
        world.query_filtered::<(), Or<(With<Body>, With<Pose>)>>().iter(world).count()
    }
}
