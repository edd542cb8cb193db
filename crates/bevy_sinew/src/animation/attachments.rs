//! Entities that follow a body's sockets, its weapons and its items.

use std::borrow::Cow;

use bevy::prelude::*;
use sinew::anim;
use sinew::combat::WeaponClass;
use sinew::stage::{self, Attached};

use super::Animated;
use crate::{Sinew, ToBevy};

/// Add this to a child of an [`Animated`] pawn, to keep it in one of the pack's `[sockets]`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// # use bevy_sinew::InSocket;
/// fn spawn(mut commands: Commands) {
///     let torch = (InSocket::new("left_hand"), Name::new("torch"));
///     commands.spawn((Pawn::new("Hero"), Animated::default(), children![torch]));
/// }
/// # bevy::ecs::system::assert_is_system(spawn);
/// ```
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct InSocket(Cow<'static, str>);

impl InSocket {
    /// Follows the socket with this name.
    pub fn new(socket: impl Into<Cow<'static, str>>) -> Self {
        Self(socket.into())
    }
}

/// Add this to an [`Animated`] pawn, to give it a child with an [`Attachment`] for each weapon and item that it shows.
///
/// With the feature `figure`, each weapon gets the generated shape of its class.
#[derive(Component, Clone, Debug, Default)]
#[require(Visibility)]
pub struct Armed {
    pub(crate) is_bare: bool,
    shown: Vec<(Attached, Entity)>,
}

impl Armed {
    /// Leaves the attachments without shapes, for a game that gives them its own in an observer of `Add<Attachment>`.
    pub fn bare() -> Self {
        Self { is_bare: true, ..default() }
    }
}

/// A weapon or an item on an [`Armed`] pawn, whose child it is. A weapon points along −Z, with its handle at the origin.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Attachment {
    /// The name of the weapon or the item.
    pub name: String,
    /// The weapon's class, or `None` for an item.
    pub class: Option<WeaponClass>,
}

impl Attachment {
    fn of(what: Attached, sinew: &Sinew) -> Option<Self> {
        let (name, class) = match what {
            Attached::Weapon(id) => {
                (sinew.names().of(id), Some(sinew.content().weapons().get(id)?.class))
            }
            Attached::Item(id) => (sinew.names().of(id), None),
            _ => return None,
        };
        Some(Self { name: name.into(), class })
    }
}

/// A place in the world as a child of `pawn` has it, at the body's size.
fn under(pawn: &Transform, place: anim::Transform, size: f32) -> Transform {
    let to_local = pawn.rotation.inverse();
    Transform {
        translation: to_local * (place.translation.to_bevy() - pawn.translation),
        rotation: to_local * place.rotation.to_bevy(),
        scale: Vec3::splat(size),
    }
}

pub(super) fn follow_sockets(
    mut attached: Query<(&InSocket, &ChildOf, &mut Transform), Without<Animated>>,
    pawns: Query<(&Transform, &Animated)>,
) {
    for (InSocket(name), parent, mut transform) in &mut attached {
        let Ok((pawn, animated)) = pawns.get(parent.parent()) else { continue };
        let Some(animator) = animated.animator() else { continue };

        match animator.socket(name) {
            Some(place) => *transform = under(pawn, place, 1.0).with_scale(transform.scale),
            None => warn_once!("there is no socket `{name}` on this body"),
        }
    }
}

/// Keeps one entity for each thing that a pawn shows, in its place.
pub(super) fn follow_weapons(
    mut pawns: Query<(Entity, &Transform, &Animated, &mut Armed)>,
    mut attachments: Query<(&Attachment, &mut Transform), Without<Animated>>,
    mut wanted: Local<Vec<stage::Attachment>>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    for (pawn, transform, animated, mut armed) in &mut pawns {
        let Some(animator) = animated.animator() else { continue };
        animator.attachments(sinew.simulation(), &mut wanted);

        // An edit of the pack may give an id to another weapon, so the names are compared too.
        armed.shown.retain(|&(what, entity)| {
            let still_wanted = wanted.iter().position(|attachment| attachment.what == what);
            let shown =
                attachments.get_mut(entity).ok().filter(|(shown, _)| is_of(shown, what, &sinew));
            let Some((index, (_, mut place))) = still_wanted.zip(shown) else {
                commands.entity(entity).try_despawn();
                return false;
            };

            *place = under(transform, wanted.swap_remove(index).place, animator.size());
            true
        });

        for new in wanted.drain(..) {
            let Some(attachment) = Attachment::of(new.what, &sinew) else { continue };
            let place = under(transform, new.place, animator.size());
            armed.shown.push((new.what, commands.spawn((attachment, place, ChildOf(pawn))).id()));
        }
    }
}

fn is_of(shown: &Attachment, what: Attached, sinew: &Sinew) -> bool {
    match what {
        Attached::Weapon(id) => {
            shown.name == sinew.names().of(id)
                && shown.class == Some(sinew.content().weapons()[id].class)
        }
        Attached::Item(id) => shown.name == sinew.names().of(id),
        _ => false,
    }
}
