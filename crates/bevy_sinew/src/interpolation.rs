//! Where things are between ticks.

use bevy::prelude::*;
use sinew::core::math;
use sinew::input::Aim;
use sinew::prelude::{EventKind, WorldEvent};

use crate::{OwnMovement, Player, Players, Prop, Simulated, Sinew, ToBevy};

/// Where a pawn looks from, and which way, on this frame.
///
/// For a local player's pawn the rotation includes input that no tick has taken yet, so a camera that follows it
/// is never late.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// Its eyes, which are where its shots start.
    pub eyes: Vec3,
    /// A camera with this rotation sees what it aims at.
    pub rotation: Quat,
}

impl Look {
    /// A camera at `offset` from the eyes in the frame of the view: +X is right, +Y up and +Z behind.
    pub fn camera(&self, offset: Vec3) -> Transform {
        Transform::from_translation(self.eyes + self.rotation * offset).with_rotation(self.rotation)
    }
}

/// A pawn or a prop on one tick.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The point that it turns about.
    at: Vec3,
    body: Quat,
    /// The frame of a pawn's gravity, and its aim in that frame.
    frame: Quat,
    aim: Quat,
    /// From a pawn's feet to its eyes.
    eyes: Vec3,
}

/// The latest two ticks.
#[derive(Component, Default)]
pub(crate) struct Trail {
    marks: Option<[Mark; 2]>,
    /// Where a prop's pivot is in its definition.
    pivot: Vec3,
    /// Whether a pawn's body turns with its aim.
    faces_aim: bool,
}

impl Trail {
    fn push(&mut self, mark: Mark, jumped: bool) {
        self.marks = Some([self.marks.filter(|_| !jumped).map_or(mark, |marks| marks[1]), mark]);
    }

    fn between(&self, share: f32) -> Option<Mark> {
        let [a, b] = self.marks?;
        let turn = |a: Quat, b: Quat| if a == b { b } else { a.slerp(b, share) };
        let go = |a: Vec3, b: Vec3| a + (b - a) * share;

        Some(Mark {
            at: go(a.at, b.at),
            body: turn(a.body, b.body),
            frame: turn(a.frame, b.frame),
            aim: turn(a.aim, b.aim),
            eyes: go(a.eyes, b.eyes),
        })
    }
}

fn turned(yaw: f32, pitch: f32) -> Quat {
    math::rotation(yaw, pitch).to_bevy()
}

pub(crate) fn mark(mut trails: Query<(&mut Trail, AnyOf<(&Simulated, &Prop)>)>, sinew: Res<Sinew>) {
    let content = sinew.content();
    let simulation = &sinew.simulation;
    let teleports = simulation.events().iter().filter(|event| {
        matches!(event.kind, EventKind::World(WorldEvent::Teleported | WorldEvent::Respawned))
    });
    let teleported: Vec<_> = teleports.filter_map(|event| event.pawn).collect();

    for (mut trail, (id, prop)) in &mut trails {
        if let Some(pose) = prop.and_then(|prop| simulation.world().prop_pose(content, prop.id)) {
            trail.pivot = pose.pivot.to_bevy();
            trail.push(
                Mark {
                    at: (pose.pivot + pose.shift).to_bevy(),
                    body: turned(pose.yaw, 0.0),
                    ..default()
                },
                sinew.jumped,
            );
        } else if let Some(pawn) = id.and_then(|id| sinew.pawn(id.id())) {
            let mover = pawn.mover();
            let capsule = pawn.capsule(content);
            let frame = pawn.mover().frame().to_bevy();

            // Seen from the side, it faces the way that it last went.
            let side_on = pawn.movement(content).plane_lock.is_some();
            let facing = mover.facing.or(mover.wish.try_normalize().filter(|_| side_on));
            let body = match (facing, trail.marks.filter(|_| side_on)) {
                (Some(way), _) => {
                    frame * turned(math::yaw_of(mover.frame().conjugate() * way), 0.0)
                }
                (None, Some([_, last])) => last.body,
                (None, None) => frame * turned(pawn.aim().yaw(), 0.0),
            };

            let at = capsule.feet.to_bevy();
            let eyes = (capsule.axis()[1] - capsule.feet).to_bevy();
            let own = sinew.role.guest().filter(|guest| guest.pawn == Some(pawn.id()));
            let at = at + own.map_or(Vec3::ZERO, |guest| guest.smoothing);
            trail.faces_aim = facing.is_none() && !side_on;
            trail.push(
                Mark { at, body, frame, aim: turned(pawn.aim().yaw(), pawn.aim().pitch()), eyes },
                sinew.jumped || teleported.contains(&pawn.id()),
            );
        }
    }
}

type Moving<'a> =
    (&'a Trail, &'a mut Transform, Option<&'a mut Look>, Option<&'a Player>, Has<OwnMovement>);

pub(crate) fn interpolate(
    mut moving: Query<Moving>,
    sinew: Res<Sinew>,
    players: Res<Players>,
    time: Res<Time<Fixed>>,
) {
    let share = sinew.share(&time);
    let since = sinew.role.guest().map_or(time.overstep(), |_| time.timestep().mul_f32(share));
    let view = |player: &Player| -> Option<Aim> {
        let live = sinew.is_running() && !sinew.is_replaying() && !sinew.timeline.aim_is_stale;
        let since = sinew::core::Time::from_seconds(since.as_secs_f64());
        Some(players.get(player.0).filter(|_| live)?.view(
            sinew.content(),
            sinew.simulation.world(),
            since,
        ))
    };

    for (trail, mut transform, look, player, own_movement) in &mut moving {
        let Some(mut mark) = trail.between(share) else { continue };
        if let Some(aim) = player.and_then(view) {
            mark.aim = turned(aim.yaw(), aim.pitch());
            mark.body =
                if trail.faces_aim { mark.frame * turned(aim.yaw(), 0.0) } else { mark.body };
        }

        if !own_movement {
            let scale = transform.scale;
            transform.set_if_neq(Transform {
                translation: mark.at - mark.body * trail.pivot,
                rotation: mark.body,
                scale,
            });
        }

        if let Some(mut look) = look {
            look.set_if_neq(Look {
                eyes: transform.translation + mark.eyes,
                rotation: mark.frame * mark.aim,
            });
        }
    }
}
