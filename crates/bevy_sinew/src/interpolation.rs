//! Where things are between ticks.

use crate::colliders::motion::CLIENT_EASING;
use bevy::prelude::*;
use sinew::core::math;
use sinew::input::Aim;
use sinew::prelude::{EventKind, WorldEvent};
use sinew::sim::Holder;

use crate::look::Look;
use crate::transform_history::{TransformHistory, TransformSample};
use crate::{Object, OwnMovement, Player, Players, Prop, Simulated, Sinew, ToBevy};

fn turned(yaw: f32, pitch: f32) -> Quat {
    math::rotation(yaw, pitch).to_bevy()
}

type Shown<'a> = AnyOf<(&'a Simulated, &'a Prop, &'a Object)>;

/// Notes where each pawn, prop and other object is after the latest tick.
pub(crate) fn record(mut histories: Query<(&mut TransformHistory, Shown)>, sinew: Res<Sinew>) {
    let content = sinew.content();
    let simulation = &sinew.simulation;
    let teleports = simulation.events().iter().filter(|event| {
        matches!(event.kind, EventKind::World(WorldEvent::Teleported | WorldEvent::Respawned))
    });
    let teleported: Vec<_> = teleports.filter_map(|event| event.pawn).collect();

    for (mut history, (id, prop, object)) in &mut histories {
        let object_id =
            prop.map(|prop| Holder::prop(prop.id).id()).or(object.map(|object| object.id));
        if let Some(object) = object_id.and_then(|id| sinew.object(id)) {
            let pose = object.pose(content);
            let mut sample = TransformSample {
                at: (pose.pivot + pose.shift).to_bevy(),
                body: pose.rotation().to_bevy(),
                ..default()
            };

            let is_guessed = sinew.role.client_state().is_some()
                && object.placement().is_some()
                && !sinew.jumped;
            if let Some([_, shown]) = history.samples.filter(|_| is_guessed) {
                sample.at = shown.at.lerp(sample.at, CLIENT_EASING);
                sample.body = shown.body.slerp(sample.body, CLIENT_EASING);
            }
            history.pivot = pose.pivot.to_bevy();
            history.push(sample, sinew.jumped);
        } else if let Some(pawn) = id.and_then(|id| sinew.pawn(id.id())) {
            let mover = pawn.mover();
            let capsule = pawn.capsule(content);
            let frame = pawn.mover().frame().to_bevy();

            // A pawn that is seen from the side faces its enemy if its type says so, and else the way that it last went.
            let side_on = pawn.movement(content).plane_lock.is_some();
            let faces_enemy = content.pawns()[pawn.pawn_type()].face_enemy.is_some();
            let side = if faces_enemy { Some(pawn.look()) } else { mover.wish.try_normalize() };
            let facing = mover.facing.or(side.filter(|_| side_on));
            let body = match (facing, history.samples.filter(|_| side_on)) {
                (Some(way), _) => {
                    frame * turned(math::yaw_of(mover.frame().conjugate() * way), 0.0)
                }
                (None, Some([_, last])) => last.body,
                (None, None) => frame * turned(pawn.aim().yaw(), 0.0),
            };

            let at = capsule.feet.to_bevy();
            let eyes = (capsule.axis()[1] - capsule.feet).to_bevy();
            let predicted = sinew
                .role
                .client_state()
                .and_then(|client_state| client_state.player_of(pawn.id()));
            let at = at + predicted.map_or(Vec3::ZERO, |player| player.smoothing);

            history.faces_aim = facing.is_none() && !side_on;
            history.push(
                TransformSample {
                    at,
                    body,
                    frame,
                    aim: turned(pawn.aim().yaw(), pawn.aim().pitch()),
                    eyes,
                },
                sinew.jumped || teleported.contains(&pawn.id()),
            );
        }
    }
}

type Moving<'a> = (
    &'a TransformHistory,
    &'a mut Transform,
    Option<&'a mut Look>,
    Option<&'a Player>,
    Has<OwnMovement>,
);

/// Writes each pawn's and object's `Transform` and [`Look`] for this frame.
pub(crate) fn interpolate(
    mut moving: Query<Moving>,
    sinew: Res<Sinew>,
    players: Res<Players>,
    time: Res<Time<Fixed>>,
) {
    let tick_fraction = sinew.tick_fraction(&time);
    let since = sinew
        .role
        .client_state()
        .map_or(time.overstep(), |_| time.timestep().mul_f32(tick_fraction));

    let view = |player: &Player| -> Option<Aim> {
        let live = sinew.is_running() && !sinew.is_replaying() && !sinew.timeline.aim_is_stale;
        let since = sinew::core::Time::from_seconds(since.as_secs_f64());
        Some(players.get(player.0).filter(|_| live)?.view(
            sinew.content(),
            sinew.simulation.world(),
            since,
        ))
    };

    for (history, mut transform, look, player, own_movement) in &mut moving {
        let Some(mut sample) = history.between(tick_fraction) else { continue };
        if let Some(aim) = player.and_then(view) {
            sample.aim = turned(aim.yaw(), aim.pitch());
            if history.faces_aim {
                sample.body = sample.frame * turned(aim.yaw(), 0.0);
            }
        }

        if !own_movement {
            let scale = transform.scale;
            transform.set_if_neq(Transform {
                translation: sample.at - sample.body * history.pivot,
                rotation: sample.body,
                scale,
            });
        }

        if let Some(mut look) = look {
            look.set_if_neq(Look {
                eyes: transform.translation + sample.eyes,
                rotation: sample.frame * sample.aim,
            });
        }
    }
}
