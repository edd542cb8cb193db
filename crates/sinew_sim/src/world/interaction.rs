//! Which object a pawn can use, and the prompt for it.

use sinew_ability::{Actor, Teams};
use sinew_core::{Time, math};

use crate::world::object_index::{Layer, ObjectView};
use crate::{
    Channel, Content, Filter, HolderId, InteractionDef, InteractionHold, Inventory, Object, Pawn,
    Viewpoint, WorldView,
};

/// The object that a pawn would use if it interacted now, for a prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interaction<'c> {
    /// The object.
    pub object: HolderId,
    /// The object's `prompt`.
    pub prompt: &'c str,
    /// How long the input must be held.
    pub hold: Time,
    /// How long the input has been held so far.
    pub held: Time,
}

/// A pawn that looks for something to use.
pub(crate) struct Interactor<'a> {
    pub content: &'a Content,
    pub actor: &'a Actor,
    pub inventory: &'a Inventory,
    pub team: Option<u8>,
    pub viewpoint: Viewpoint,
}

impl Pawn {
    /// What the step `interact` would use now, or is using.
    pub fn interaction<'c>(
        &self,
        content: &'c Content,
        view: &WorldView,
    ) -> Option<Interaction<'c>> {
        let hold: InteractionHold = self.states.get(content).unwrap_or_default();
        let object = hold.object.or_else(|| self.as_interactor(content).best(view))?;

        let def = view.object(object)?.def(content)?.interaction.as_ref()?;
        Some(Interaction { object, prompt: &def.prompt, hold: def.hold, held: hold.held })
    }

    pub(crate) fn as_interactor<'a>(&'a self, content: &'a Content) -> Interactor<'a> {
        let viewpoint = Viewpoint::of_pawn(&self.mover, self.movement(content), self.aim);
        Interactor {
            content,
            actor: &self.actor,
            inventory: &self.inventory,
            team: Some(self.team),
            viewpoint,
        }
    }
}

impl<'a> Interactor<'a> {
    /// Of the objects that the pawn can use, one with the highest priority, and of those the nearest to it and its aim.
    pub(crate) fn best(&self, view: &WorldView) -> Option<HolderId> {
        let mut best: Option<(i8, f32, HolderId)> = None;

        view.objects.within(
            Layer::Findable,
            self.viewpoint.body.bounds(InteractionDef::MAX_REACH),
            |object| {
                let Some(def) = self.allowed(&object.object) else { return };
                let Some(cost) = self.cost(view, object, def) else { return };

                if best.is_none_or(|(priority, least, _)| {
                    def.priority > priority || (def.priority == priority && cost < least)
                }) {
                    best = Some((def.priority, cost, object.object.id));
                }
            },
        );
        best.map(|(.., id)| id)
    }

    /// Whether the pawn can use this object, best or not.
    pub(crate) fn can_use(&self, view: &WorldView, id: HolderId) -> bool {
        let cost = view
            .objects
            .get(id)
            .and_then(|object| self.cost(view, object, self.allowed(&object.object)?));
        cost.is_some()
    }

    /// The object's interaction, if the pawn meets its conditions. Where the two are does not count.
    pub(crate) fn allowed(&self, object: &Object) -> Option<&'a InteractionDef> {
        let def = object.def(self.content)?.interaction.as_ref()?;
        let is_ally = object.team.is_some() && object.team == self.team;

        let is_allowed = object.on
            && !object.spent
            && !self.actor.is_dead()
            && (def.team == Teams::Any || is_ally == (def.team == Teams::Allies))
            && def.when.as_ref().is_none_or(|query| query.matches(self.actor.tags().iter()))
            && def.test.as_ref().is_none_or(|test| {
                self.actor.magnitude(self.content.abilities(), test).abs() > 0.0
            })
            && def.needs.is_none_or(|item| self.inventory.count(item) > 0);
        is_allowed.then_some(def)
    }

    /// How far an object is from the pawn and from its aim, or `None` if it is out of reach, out of view or hidden.
    fn cost(&self, view: &WorldView, object: &ObjectView, def: &InteractionDef) -> Option<f32> {
        let body = self.viewpoint.body;
        let nearest = object.nearest_point(body.centre());
        let distance = body.nearest_on_axis(nearest).distance(nearest);
        if distance > def.reach {
            return None;
        }

        // Only the turn to the side counts, so that a pawn need not look down at what lies by its feet.
        let front = self.viewpoint.frame * math::direction(self.viewpoint.aim.yaw(), 0.0);
        let on_aim = object.nearest_point(body.centre() + front * distance);
        let to_side = (on_aim - body.centre()).reject_from_normalized(body.up);
        let cosine =
            if distance <= body.radius { 1.0 } else { to_side.normalize_or(front).dot(front) };
        if cosine < math::sin_cos(def.half_angle).1 {
            return None;
        }

        let filter = Filter::new(Channel::Sight).of_team(self.team).ignoring(self.actor.id());
        let sight = view.filtered(self.content, filter);
        let is_seen = |point| sight.is_clear(self.viewpoint.eyes(), point, Some(&object.object));
        (is_seen(nearest) || is_seen(object.object.centre(self.content)))
            .then_some(distance * (2.0 - cosine))
    }
}
