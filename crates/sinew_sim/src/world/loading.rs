//! Filling a world from a level, or from a save.

use serde::Deserialize;
use sinew_ability::{AbilityId, Actor};
use sinew_core::{Key, Time};

use crate::world::holder::{PAWN_ID_LIMIT, Setup};
use crate::world::objects::Objects;
use crate::{
    Attacker, Content, Holder, LevelId, Object, ObjectKind, Occupant, Overlap, Pawn, PropId, World,
    WorldView,
};

/// A prop as a save of version 1 holds it.
#[derive(Deserialize)]
#[doc(hidden)]
pub struct SavedProp {
    prop: PropId,
    on: bool,
    running: bool,
    clock: Time,
    back_in: Option<Time>,
}

impl World {
    /// Adds the props and the objects that a level starts with, as far as there is room.
    pub(crate) fn place_objects_of(&mut self, content: &Content, level: LevelId) {
        self.add_missing_props(content, level);

        let Some(def) = content.levels().get(level) else { return };
        let key = Key::named(content.names().of(level));
        for (spawn, index) in def.objects.iter().zip(0..) {
            let id = self.free_object_id(Holder::keyed_object(key.child(index)).id());
            if let Some(object) =
                Object::spawned(content, id, spawn).filter(|_| self.objects.len() < Objects::MAX)
            {
                self.objects.insert(
                    Object { level: Some(level), ..object }
                        .stocked(content, self.seed.at(id, self.tick)),
                );
            }
        }
    }

    fn add_missing_props(&mut self, content: &Content, level: LevelId) {
        for (prop, _) in content.props().iter().filter(|(_, def)| def.level == Some(level)) {
            if let Some(object) =
                Object::prop(content, prop).filter(|object| self.object(object.id).is_none())
            {
                let key = self.seed.at(object.id, self.tick);
                self.objects.insert(object.stocked(content, key));
            }
        }
    }

    /// Reserves room for some projectiles of each pawn, if the content has any, so that firing allocates nothing.
    pub(crate) fn make_room_for_projectiles(&mut self, content: &Content) {
        const EACH_PAWN: usize = 4;
        const LEAST: usize = 64;
        const MOST: usize = 2048;

        if content.weapon_table.has_projectiles {
            self.objects
                .make_room(self.objects.len() + (EACH_PAWN * self.pawns.len()).clamp(LEAST, MOST));
        }
    }

    /// Takes the world's pawns out, so that a save can hold and read each alone.
    #[doc(hidden)]
    pub fn take_pawns(&mut self) -> Vec<Pawn> {
        std::mem::take(&mut self.pawns)
    }

    /// Puts in a pawn that was read from a save, in place of any with its id, with its projectiles.
    ///
    /// Unless `same_content`, the pawn is first fitted to the content: it gains the attributes and
    /// abilities that its sets have gained. Returns the abilities that had to be stopped for that.
    ///
    /// # Errors
    /// If the pawn's state is not one that the content can run.
    #[doc(hidden)]
    pub fn admit(
        &mut self,
        content: &Content,
        mut pawn: Pawn,
        same_content: bool,
    ) -> Result<Vec<AbilityId>, String> {
        let key = self.seed.at(pawn.id(), self.tick);
        let stopped = if same_content { Vec::new() } else { pawn.adapt(content, key) };
        if !pawn.fits(content) || pawn.id().0 >= PAWN_ID_LIMIT {
            return Err(format!("{} is not in a state that this content can reach", pawn.id()));
        }

        pawn.player =
            pawn.player.or(pawn.controller.map(|controller| Holder::Player(controller).id()));
        pawn.make_room(content);
        self.add_missing_projectiles(content, &pawn);
        self.insert(pawn);
        self.make_room_for_projectiles(content);
        Ok(stopped)
    }

    /// A save of one pawn, or of version 1, has the pawn's projectiles only in its loadout.
    fn add_missing_projectiles(&mut self, content: &Content, pawn: &Pawn) {
        for projectile in pawn.loadout.projectiles.iter() {
            let is_same =
                |object: &Object| object.shot().is_some_and(|(_, key)| key == projectile.key);
            if self.awake_objects().any(is_same) {
                continue;
            }

            let attacker = Attacker::new(content, &pawn.actor, pawn.allegiance())
                .remembering(content, &pawn.actor);
            let id = self.free_object_id(Holder::keyed_object(projectile.key).id());
            let object = Object::projectile(content, id, projectile, attacker, pawn.mover.up());
            self.objects.insert(Object { player: pawn.player, ..object });
        }
    }

    /// Fits the objects, the match, the teams and the players of a world that was read from a save to the content.
    /// Returns the abilities that had to be stopped for that.
    ///
    /// # Errors
    /// If the state of one of them is not one that the content can run.
    #[doc(hidden)]
    pub fn fit(&mut self, content: &Content, same_content: bool) -> Result<Vec<AbilityId>, String> {
        self.parts.sort_unstable();
        self.parts.dedup();
        let levels: Vec<_> = self.level.iter().chain(&self.parts).copied().collect();
        let mut stopped = Vec::new();

        for mut object in std::mem::take(&mut self.objects).iter().cloned() {
            if let ObjectKind::Prop(prop) = object.kind {
                object.id = Holder::prop(prop).id();
                object.level = content.props()[prop].level;
                if object.level.is_none_or(|level| !levels.contains(&level)) {
                    continue;
                }
            }

            // Under other content, a collider's index may be another's.
            if !same_content && matches!(object.kind, ObjectKind::Collider(_)) {
                continue;
            }

            if !same_content {
                stopped.extend(object.adapt(content));
            }
            self.objects.insert(object);
        }

        for level in levels {
            self.add_missing_props(content, level);
        }
        for holder in self.holders.iter_mut().filter(|_| !same_content) {
            stopped.extend(refit(content, &mut holder.actor, &mut holder.setup));
        }

        self.check(content)?;
        Ok(stopped)
    }

    /// Takes the props of a save of version 1, once its pawns are in the world. That version did not keep who was
    /// inside a trigger, so each pawn that stands in one is taken to have entered it.
    #[doc(hidden)]
    pub fn admit_version_1_props(&mut self, content: &Content, props: &[SavedProp]) {
        for saved in props {
            if let Some(object) = self.objects.get_mut(Holder::prop(saved.prop).id()) {
                object.on = saved.on;
                object.running = saved.running;
                object.clock = saved.clock;
                object.back_in = saved.back_in;
            }
        }

        let mut view = WorldView::default();
        view.update(content, self);
        for pawn in view.pawns().iter().filter(|pawn| !pawn.dead) {
            view.triggers_on_path(content, [pawn.capsule.centre(); 2], |object, overlap| {
                let is_pickup = object
                    .def(content)
                    .and_then(|def| def.trigger.as_ref())
                    .is_some_and(|trigger| trigger.pickup);
                if let Some(object) = self
                    .objects
                    .get_mut(object.id)
                    .filter(|_| overlap == Overlap::Inside && !is_pickup)
                {
                    object.inside.push(Occupant { pawn: pawn.id, team: pawn.team });
                }
            });
        }
    }
}

impl Object {
    /// Fits an object that was saved under other content to this content. Returns the abilities that it stops.
    fn adapt(&mut self, content: &Content) -> Vec<AbilityId> {
        let object_type = content.object_type(self.kind);
        if object_type.is_none_or(|object_type| object_type.actor.is_none()) {
            self.actor = None;
            self.setup = Setup::Done;
            return Vec::new();
        }

        let Some(actor) = &mut self.actor else {
            self.actor = Some(Box::new(Actor::new(self.id)));
            self.setup = Setup::New;
            return Vec::new();
        };
        actor.set_id(self.id);
        refit(content, actor, &mut self.setup)
    }
}

/// Stops what an actor can no longer run, and has its next tick give it what its sets have gained. That also starts
/// its stopped passive abilities again.
fn refit(content: &Content, actor: &mut Actor, setup: &mut Setup) -> Vec<AbilityId> {
    let stopped = actor.adapt(&content.abilities);
    actor.forget_grants(&stopped);
    if *setup == Setup::Done {
        *setup = Setup::Refit;
    }
    stopped
}
