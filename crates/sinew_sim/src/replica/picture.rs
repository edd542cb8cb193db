//! The world that a client shows: its own pawn as predicted, among likenesses of the others.

use sinew_combat::{Arms, Projectile};
use sinew_core::{Key, PawnId, Time, Vec3};
use sinew_input::Aim;

use super::{Forecast, Likeness};
use crate::pawn_host::Turn;
use crate::riding::{Carry, Ride};
use crate::{
    ControllerId, Event, EventKind, Pawn, Role, Simulation, StepOutput, Surroundings, WorldEvent,
};

/// Where another pawn is shown.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Its feet.
    pub at: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Where it looks.
    pub aim: Aim,
    /// How long ago that was.
    pub delay: Time,
    /// Whether it did not travel there.
    pub jumped: bool,
}

/// Writes into a simulation that is never stepped, so that a game reads a client's world as it reads any.
pub struct Picture<'a>(pub &'a mut Simulation);

impl Picture<'_> {
    /// Drops the events that have been told.
    pub fn clear_events(&mut self) {
        self.0.out.events.clear();
    }

    /// Adds an event of the client's own pawn, or of no pawn.
    pub fn tell(&mut self, event: Event) {
        self.0.out.events.push(event);
    }

    /// Adds an event from [`tell_others`](super::tell_others), if its pawn is shown. `key` becomes its id.
    pub fn retell(&mut self, mut event: Event, key: Key) {
        let content = self.0.content().clone();
        let Some(at) = event.pawn.and_then(|pawn| self.0.world.index_of(pawn)) else { return };
        let pawn = &mut self.0.world.pawns[at];

        match &mut event.kind {
            EventKind::Ability(sinew_ability::AbilityEvent::Cue(cue)) => cue.id = key,
            EventKind::World(WorldEvent::Fired { weapon, from, to }) => {
                let eyes = pawn.capsule(&content).axis()[1];
                let speed = content.weapons()[*weapon].speed;
                if speed > 0.0 && pawn.arms.projectiles.len() < Arms::MAX_PROJECTILES {
                    let velocity = to.normalize_or(Vec3::NEG_Z) * speed;
                    pawn.arms.projectiles.push(Projectile::new(*weapon, key, eyes, velocity));
                }

                *from = eyes;
                *to = eyes + *to;
            }
            _ => {}
        }

        self.tell(event);
    }

    /// Shows the forecast's props, flags and pawn, with the pawn given to `controller`.
    pub fn show_own(&mut self, forecast: &Forecast, controller: Option<ControllerId>) {
        let world = &mut self.0.world;
        let own = &forecast.world;
        world.tick = own.tick;
        world.seed = own.seed;
        world.level = own.level;
        world.unix_time = own.unix_time;
        world.props.clone_from(&own.props);
        world.flags.clone_from(&own.flags);

        if let Some(pawn) = forecast.pawn() {
            let at = match world.index_of(pawn.id()) {
                Some(at) => (world.pawns[at].clone_from(pawn), at).1,
                None => self.insert(pawn.clone()),
            };
            self.0.world.pawns[at].controller = controller;
        }

        self.0.out.sightings.clone_from(&forecast.out.sightings);
    }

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

    /// Shows another pawn from its [`Likeness`], and tells what has changed. It is never given to `own`.
    ///
    /// # Errors
    /// If the bytes are not a likeness of that pawn.
    pub fn show_other(
        &mut self,
        id: PawnId,
        likeness: &[u8],
        own: Option<ControllerId>,
    ) -> Result<(), String> {
        let mut pawn = Likeness::read(self.0.content(), id, likeness)?;
        if pawn.controller == own {
            pawn.controller = own.map(|own| ControllerId(!own.0));
        }

        let Some(at) = self.0.world.index_of(id) else {
            self.tell(Event::world(id, WorldEvent::Spawned { pawn_type: pawn.pawn_type }));
            self.insert(pawn);
            return Ok(());
        };

        let old = &mut self.0.world.pawns[at];
        let events = &mut self.0.out.events;
        pawn.actor.changes_since(&old.actor, |what| {
            events.push(Event { pawn: Some(id), kind: EventKind::Ability(what) })
        });
        pawn.arms.projectiles = std::mem::take(&mut old.arms.projectiles);
        *old = pawn;
        Ok(())
    }

    /// Puts another pawn in its place, `seconds` after it was last put there.
    pub fn pose(&mut self, id: PawnId, mut pose: Pose, ride: &mut Ride, seconds: f32) {
        let content = self.0.content();
        let world = &self.0.world;
        let Some(at) = world.index_of(id) else { return };
        *ride = ride.after(world.pawns[at].mover.ground().map(|ground| ground.body), seconds);
        pose.at = ride.carry(pose.at, Carry::of(content, &world.props, pose.delay));

        if ride.is_carried() && world.pawns[at].mover.ground().is_some() {
            // On the ground a velocity is relative to it.
            let tick = content.tick_rate().tick_length();
            let own = ride.carry(pose.at, Carry::of(content, &world.props, tick)) - pose.at;
            pose.velocity -= own / tick.seconds();
        }

        let pawn = &mut self.0.world.pawns[at];
        let (mover, level) =
            (&mut pawn.mover, |mover: &sinew_movement::Mover| mover.level(pose.velocity));
        mover.velocity = if mover.ground().is_some() { level(mover) } else { pose.velocity };
        mover.wish = if level(mover).length_squared() > 0.25 {
            level(mover).normalize()
        } else {
            Vec3::ZERO
        };

        mover.position = pose.at;
        pawn.aim = pose.aim;
        if pose.jumped {
            self.tell(Event::world(id, WorldEvent::Teleported));
        }
    }

    /// Gives `around` the pawns as they are shown. `ahead` says where each has probably got to, and how fast it goes.
    pub fn look(
        &self,
        around: &mut Surroundings,
        mut ahead: impl FnMut(PawnId) -> Option<(Vec3, Vec3)>,
    ) {
        let content = self.0.content();
        let pawns = &self.0.world.pawns;
        around.pawns.resize_with(pawns.len(), Default::default);

        let members = around.pawns.iter_mut().zip(pawns).filter_map(|(view, pawn)| {
            view.look_at(content, pawn);
            let (feet, velocity) = ahead(view.id).filter(|_| !view.dead)?;
            let capsule = sinew_core::collision::Capsule { feet, ..view.capsule };
            let mut member = sinew_movement::Member::new(view.id, capsule, velocity);
            member.blocks = pawn.movement(content).blocks_pawns;
            Some(member)
        });

        around.crowd.gather(members, content.tick_rate().tick_length().seconds());
        around.crowd_is_ahead = true;
    }

    /// Ends a tick: moves the projectiles of all pawns but `own`, and lets the game cast rays in the level.
    pub fn finish(&mut self, around: &Surroundings, own: Option<PawnId>, scratch: &mut StepOutput) {
        let content = self.0.content().clone();
        let turn = Turn::new(&content, around, Role::Prediction);
        for pawn in self.0.world.pawns.iter_mut().filter(|pawn| Some(pawn.id()) != own) {
            pawn.fly_shown(turn, scratch);
        }

        scratch.events.clear();
        scratch.strikes.clear();
        self.0.around.look_at_level(&content, &self.0.world);
    }
}
