//! The world that a client shows: its own pawn as predicted, among proxies of the others.

use sinew_combat::Loadout;

use sinew_core::{Key, PawnId, Time, Vec3};
use sinew_input::Aim;

use super::RemoteProjectile;

use crate::pawn::Pawn;
use crate::replication::platform_ride::{PlatformMove, PlatformRide};
use crate::replication::predicted_world::PredictedWorld;
use crate::replication::proxy::ProxyState;
use crate::simulation::Simulation;
use crate::world::controller::ControllerId;
use crate::world::event::{Event, EventKind, WorldEvent};
use crate::world::view::{Refresh, WorldView};

/// A proxy that is slower than this is taken to have no input, in metres a second.
const IDLE_SPEED: f32 = 0.5;

/// Where another pawn is shown.
#[derive(Clone, Copy, Debug)]
pub struct ProxyPose {
    /// The pawn's feet, in metres.
    pub at: Vec3,
    /// The pawn's velocity, in metres a second.
    pub velocity: Vec3,
    /// Where the pawn looks.
    pub aim: Aim,
    /// How long ago the pawn was there.
    pub delay: Time,
    /// Whether the pawn did not travel there.
    pub teleported: bool,
}

/// Writes into a simulation that is never stepped, so that a game reads a client's world as it reads any.
pub struct ClientWorld<'a>(pub &'a mut Simulation);

impl ClientWorld<'_> {
    /// Drops the events of the last tick.
    pub fn clear_events(&mut self) {
        self.0.out.events.clear();
    }

    /// Adds an event of the client's own pawn, or of no pawn.
    pub fn add_event(&mut self, event: Event) {
        self.0.out.events.push(event);
    }

    /// Adds an event from [`event_for_others`](super::event_for_others), if its pawn is shown or it is vital. `key` becomes its id.
    pub fn add_proxy_event(&mut self, mut event: Event, key: Key) {
        let content = self.0.content().clone();
        let Some(at) = event.pawn.and_then(|pawn| self.0.world.index_of(pawn)) else {
            return self.0.out.events.extend(super::is_vital(&event).then_some(event));
        };
        let pawn = &self.0.world.pawns[at];

        match &mut event.kind {
            EventKind::Ability(sinew_ability::AbilityEvent::Cue(cue)) => cue.id = key,
            EventKind::World(WorldEvent::Fired { from, to, .. }) => {
                let eyes = pawn.capsule(&content).axis()[1];
                *from = eyes;
                *to += eyes;
            }
            _ => {}
        }

        self.add_event(event);
    }

    /// Shows the predicted world and pawn, with the pawn given to `controller`.
    pub fn show_own(&mut self, predicted: &PredictedWorld, controller: Option<ControllerId>) {
        let world = &mut self.0.world;
        world.copy_shared_state(&predicted.world);
        world.holders.clone_from(&predicted.world.holders);

        if let Some(pawn) = predicted.pawn() {
            let at = match world.index_of(pawn.id()) {
                Some(at) => {
                    world.pawns[at].clone_from(pawn);
                    at
                }
                None => self.insert(pawn.clone()),
            };
            self.0.world.pawns[at].controller = controller;
        }

        self.0.out.target_traces.clone_from(&predicted.out.target_traces);
        self.show_objects(predicted);
    }

    /// Shows the predicted objects and other players' projectiles, and puts what pawns carry where those are shown.
    fn show_objects(&mut self, predicted: &PredictedWorld) {
        self.0.scratch.refresh = Refresh::All;
        let world = &mut self.0.world;
        let own = predicted.pawn().map(Pawn::id);
        world.objects.clone_from(&predicted.world.objects);

        for pawn in world.pawns.iter_mut().filter(|pawn| Some(pawn.id()) != own) {
            pawn.loadout.projectiles.clear();
        }
        for RemoteProjectile(projectile) in &predicted.remote_projectiles {
            if world.object(projectile.id).is_none() {
                world.objects.insert_copy(projectile);
            }
            if let Some(index) = projectile
                .owner
                .filter(|&owner| Some(owner) != own)
                .and_then(|owner| world.index_of(owner))
            {
                let listed = &mut world.pawns[index].loadout.projectiles;
                let has_room = listed.len() < Loadout::MAX_PROJECTILES;
                listed.extend(projectile.as_projectile().filter(|_| has_room));
            }
        }

        for object in predicted.world.awake_objects() {
            let Some(attachment) = object.attachment else { continue };
            let Some(carrier) = world.pawn(attachment.pawn) else {
                // Its pawn is too far off to be shown.
                world.objects.remove(object.id);
                continue;
            };

            let yaw = carrier.aim.yaw();
            let at = attachment.place(carrier.position(), yaw);
            if let Some(shown) = world.objects.get_mut(object.id) {
                shown.at = at;
                shown.yaw = yaw;
            }
        }
    }

    /// Adds a pawn that is not there yet, and returns its index. Unlike `World::insert`, it changes no controller.
    fn insert(&mut self, pawn: Pawn) -> usize {
        let world = &mut self.0.world;
        world.next_pawn = world.next_pawn.max(pawn.id().0.saturating_add(1));
        let at = world.pawns.partition_point(|other| other.id() < pawn.id());
        world.pawns.insert(at, pawn);
        at
    }

    /// Takes out the pawns that are not to be kept.
    pub fn retain(&mut self, keep: impl Fn(PawnId) -> bool) {
        let gone = self.0.world.pawns.extract_if(.., |pawn| !keep(pawn.id()));
        self.0.out.events.extend(gone.map(|pawn| Event::world(pawn.id(), WorldEvent::Despawned)));
    }

    /// Shows another pawn from its [`ProxyState`], and reports what has changed. It is never given to `own`.
    ///
    /// # Errors
    /// If the bytes are not a proxy of that pawn.
    pub fn show_proxy(
        &mut self,
        id: PawnId,
        bytes: &[u8],
        own: Option<ControllerId>,
    ) -> Result<(), String> {
        let mut pawn = ProxyState::read(self.0.content(), id, bytes)?;
        if pawn.controller == own {
            pawn.controller = own.map(|own| ControllerId(!own.0));
        }

        let Some(at) = self.0.world.index_of(id) else {
            self.add_event(Event::world(id, WorldEvent::Spawned { pawn_type: pawn.pawn_type }));
            self.insert(pawn);
            return Ok(());
        };

        let old = &mut self.0.world.pawns[at];
        let events = &mut self.0.out.events;
        pawn.actor.changes_since(&old.actor, |what| {
            events.push(Event { pawn: Some(id), kind: EventKind::Ability(what) })
        });
        pawn.loadout.projectiles = std::mem::take(&mut old.loadout.projectiles);
        *old = pawn;
        Ok(())
    }

    /// Puts another pawn in its place, `seconds` after it was last put there.
    pub fn place_proxy(
        &mut self,
        id: PawnId,
        mut pose: ProxyPose,
        ride: &mut PlatformRide,
        seconds: f32,
    ) {
        let content = self.0.content();
        let world = &self.0.world;
        let Some(at) = world.index_of(id) else { return };
        *ride = ride.after(world.pawns[at].mover.ground().map(|ground| ground.body), seconds);
        pose.at = ride.carry(pose.at, PlatformMove::of(content, &world.objects, pose.delay));

        if ride.is_carried() && world.pawns[at].mover.ground().is_some() {
            // On the ground, a pawn's velocity is relative to what it stands on.
            let tick = content.tick_rate().tick_length();
            let carried =
                ride.carry(pose.at, PlatformMove::of(content, &world.objects, tick)) - pose.at;
            pose.velocity -= carried / tick.seconds();
        }

        let pawn = &mut self.0.world.pawns[at];
        let mover = &mut pawn.mover;
        let level_velocity = mover.level(pose.velocity);
        let is_moving = level_velocity.length_squared() > IDLE_SPEED * IDLE_SPEED;
        mover.velocity = if mover.ground().is_some() { level_velocity } else { pose.velocity };
        mover.wish = if is_moving { level_velocity.normalize() } else { Vec3::ZERO };

        mover.position = pose.at;
        pawn.aim = pose.aim;
        if pose.teleported {
            self.add_event(Event::world(id, WorldEvent::Teleported));
        }
    }

    /// Gives `view` the pawns as they are shown. [`TouchingPawns::fill_crowd`](super::TouchingPawns::fill_crowd) gives it its obstacles.
    pub fn fill_view(&self, view: &mut WorldView) {
        let pawns = &self.0.world.pawns;
        view.pawns.resize_with(pawns.len(), Default::default);
        for (view, pawn) in view.pawns.iter_mut().zip(pawns) {
            view.update(self.0.content(), pawn);
        }
        view.crowd_is_ahead = true;
    }

    /// Ends a tick, once the other pawns are in their places: shows the objects again, and lets the game cast rays.
    pub fn finish(&mut self, predicted: &PredictedWorld) {
        self.show_objects(predicted);
        let content = self.0.content().clone();
        self.0.view.update_level(&content, &self.0.world, Refresh::All);
    }
}
