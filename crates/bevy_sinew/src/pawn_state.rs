//! A holder's state as components. Each changes only when its value does, so `Changed` filters work.

use crate::holders::Shows;
use sinew::ability::Actor;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::core::{Names, TagCounts};
use sinew::movement::Stance;
use sinew::prelude::{AttributeId, Content};

use crate::names::unknown;
use crate::{Simulated, Sinew, ToBevy};

/// The content that a component's ids are from.
#[derive(Clone, Default)]
pub(crate) struct ContentRef(Option<Arc<Content>>);

impl ContentRef {
    pub(crate) fn of(content: &Arc<Content>) -> Self {
        Self(Some(content.clone()))
    }

    pub(crate) fn names(&self) -> Option<&Names> {
        Some(self.0.as_ref()?.names())
    }

    pub(crate) fn is(&self, content: &Arc<Content>) -> bool {
        self.0.as_ref().is_some_and(|own| Arc::ptr_eq(own, content))
    }
}

/// The attributes of a pawn or another holder, by name. It has none until its first tick.
#[derive(Component, Clone, Default)]
pub struct Attributes {
    source: ContentRef,
    /// Each attribute with its value and its upper limit.
    values: Vec<(AttributeId, f32, Option<f32>)>,
}

impl Attributes {
    fn find(&self, name: &str) -> Option<&(AttributeId, f32, Option<f32>)> {
        let names = self.source.names()?;
        let Some(id) = names.find::<AttributeId>(name) else {
            warn_once!("{}", unknown(names, "attribute", name));
            return None;
        };

        self.values.iter().find(|(attribute, ..)| *attribute == id)
    }

    /// An attribute's current value, or `None` if the pawn lacks it. A name that the pack lacks is logged once.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.find(name).map(|&(_, value, _)| value)
    }

    /// The most that an attribute can be now, if it has a limit.
    pub fn max(&self, name: &str) -> Option<f32> {
        self.find(name)?.2
    }

    /// Each attribute's name, value and limit, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f32, Option<f32>)> {
        self.values
            .iter()
            .filter_map(|&(id, value, max)| Some((self.source.names()?.of(id), value, max)))
    }
}

/// The tags of a pawn or another holder, by name.
#[derive(Component, Clone, Default)]
pub struct Tags {
    source: ContentRef,
    held: TagCounts,
}

impl Tags {
    /// Whether the pawn has this tag, or one under it. A tag that the pack lacks is not held.
    pub fn has(&self, name: &str) -> bool {
        self.source.names().and_then(|names| names.tag(name)).is_some_and(|tag| self.held.has(tag))
    }

    /// Each tag that the pawn has.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.held.iter().filter_map(|tag| Some(self.source.names()?.tags().name(tag)))
    }
}

/// How a pawn is moving, as of the latest tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The pawn's mode, such as `walking` or `swimming`.
    pub mode: &'static str,
    /// How tall the pawn stands.
    pub stance: Stance,
    /// The pawn's velocity, in metres a second. On the ground it is level, and relative to the ground.
    pub velocity: Vec3,
    /// The way that the pawn asks to go. Length 1 is full speed.
    pub wish: Vec3,
    /// The velocity of a dash or a knock-back that is moving the pawn, in metres a second.
    pub force: Option<Vec3>,
    /// Whether the pawn stands on something.
    pub grounded: bool,
    /// Whether the pawn is dead.
    pub dead: bool,
    /// The radius of the pawn's capsule, in metres.
    pub radius: f32,
    /// The height of the pawn's capsule, in metres.
    pub height: f32,
}

/// Copies each pawn's state to its components.
pub(crate) fn update(
    mut pawns: Query<(&Simulated, &mut Attributes, &mut Tags, &mut Body)>,
    sinew: Res<Sinew>,
) {
    let content = sinew.content();
    for (id, attributes, tags, mut body) in &mut pawns {
        let Some(pawn) = sinew.pawn(id.id()) else { continue };
        let actor = pawn.actor();
        let mover = pawn.mover();
        let capsule = pawn.capsule(content);

        copy_actor(content, actor, attributes, tags);

        body.set_if_neq(Body {
            mode: pawn.features(content).mode_name(mover.mode),
            stance: mover.stance(),
            velocity: mover.velocity.to_bevy(),
            wish: mover.wish.to_bevy(),
            force: mover.ruling_force().map(|force| force.velocity.to_bevy()),
            grounded: mover.ground().is_some(),
            dead: actor.is_dead(),
            radius: capsule.radius,
            height: capsule.height,
        });
    }
}

/// Copies the state of each holder that is no pawn to its components.
pub(crate) fn update_others(
    mut holders: Query<(&Shows, &mut Attributes, &mut Tags)>,
    sinew: Res<Sinew>,
) {
    let content = sinew.content();

    for (&Shows(id), attributes, mut tags) in &mut holders {
        if let Some(actor) = sinew.simulation().world().actor(id) {
            copy_actor(content, actor, attributes, tags);
        } else if let Some(object) = sinew.object(id).filter(|_| !tags.source.is(content)) {
            // An object with no actor has the tags of its definition, which never change.
            *tags = Tags { source: ContentRef::of(content), held: TagCounts::default() };
            tags.held.extend(object.tags(content));
        }
    }
}

fn copy_actor(
    content: &Arc<Content>,
    actor: &Actor,
    mut attributes: Mut<'_, Attributes>,
    mut tags: Mut<'_, Tags>,
) {
    let values =
        || actor.attributes().map(|(id, value)| (id, value, actor.max(content.abilities(), id)));
    if !attributes.source.is(content) || !values().eq(attributes.values.iter().copied()) {
        attributes.source = ContentRef::of(content);
        attributes.values.clear();
        attributes.values.extend(values());
    }

    if !tags.source.is(content) || tags.held != *actor.tags() {
        tags.source = ContentRef::of(content);
        tags.held.copy_from(actor.tags());
    }
}
