//! Pawns as capsules that rigid bodies bounce off.

use std::collections::BTreeMap;

use avian3d::prelude::{Collider, Position, RigidBody};
use bevy::prelude::*;
use sinew::core::collision::Capsule;
use sinew::prelude::PawnId;

use crate::{Sinew, ToBevy};

/// A stand-in is this many metres thinner than its pawn, so that it does not touch what the pawn leans on.
const INSET: f32 = 0.03;
/// A stand-in starts this many metres above the feet, so that it does not touch what the pawn stands on.
const CLEARANCE: f32 = 0.1;

/// A pawn's stand-in, and the capsule at the origin that it was made for.
pub(super) type StandIn = (Entity, Capsule);

/// The collider of a capsule whose feet are at the origin. Its top is the pawn's, so that a falling body stops there.
fn collider_of(capsule: &Capsule) -> Collider {
    let radius = (capsule.radius - INSET).max(INSET);
    let [low, high] =
        [CLEARANCE + radius, capsule.height - radius].map(|height| capsule.up.to_bevy() * height);
    Collider::capsule_endpoints(radius, low, high)
}

/// Keeps a stand-in where each living pawn is.
pub(super) fn mirror(
    mut positions: Query<&mut Position>,
    sinew: Res<Sinew>,
    mut stand_ins: Local<BTreeMap<PawnId, StandIn>>,
    mut commands: Commands,
) {
    let content = sinew.content();
    let world = sinew.simulation.world();
    let at_origin = |capsule: Capsule| Capsule { feet: default(), ..capsule };

    stand_ins.retain(|&id, (entity, made_for)| {
        let is_current = world.pawn(id).is_some_and(|pawn| {
            !pawn.actor().is_dead() && at_origin(pawn.capsule(content)) == *made_for
        });
        if !is_current {
            commands.entity(*entity).try_despawn();
        }
        is_current
    });

    for pawn in world.pawns().iter().filter(|pawn| !pawn.actor().is_dead()) {
        let capsule = pawn.capsule(content);
        let feet = capsule.feet.to_bevy();
        let (entity, _) = stand_ins.entry(pawn.id()).or_insert_with(|| {
            let body = (
                RigidBody::Kinematic,
                collider_of(&capsule),
                Position(feet),
                Transform::from_translation(feet),
            );
            (commands.spawn(body).id(), at_origin(capsule))
        });

        if let Ok(mut position) = positions.get_mut(*entity) {
            position.set_if_neq(Position(feet));
        }
    }
}
