//! What one client gets bit for bit: the level, the flags, the holders that it may see, and its own pawn.

use sinew_ability::Actor;
use sinew_core::{Tick, Time, Vec3};

use super::audience::{Access, Exposure, Viewer};
use super::bytes::{append_bytes, read_checked};
use crate::world::holder::{BodilessHolder, Setup};
use crate::world::states::States;
use crate::{Audience, Content, Holder, Object, ObjectKind, Pawn, World};

/// A client is told of at most this many objects that are not props. With more in range, the range is halved.
const MAX_OBJECTS: usize = 2048;

/// Writes the part of a world that one client gets. The server and the client both use it, and compare the bytes.
///
/// The bytes are those of a [`World`] with that client's pawn alone, and no secrets.
#[derive(Default)]
pub struct OwnerSnapshot {
    /// A world with no pawns, to copy the rest into.
    world: Option<World>,
    /// A pawn to copy the owner's into, when it has secrets to take out.
    pawn: Option<Pawn>,
    /// An actor that only ever holds what may be seen of another.
    public_actor: Actor,
}

/// Turns an object's running clock into how far it is behind the world's, and its lifetime into when it ends. Neither
/// then changes from tick to tick, and so costs no bytes.
fn stop_clocks(object: &mut Object, now: u64) {
    if object.running {
        object.clock = Time::from_units(now.wrapping_sub(object.clock.units()));
    }
    object.life_left =
        object.life_left.map(|left| Time::from_units(left.units().wrapping_add(now)));
}

/// The reverse of [`stop_clocks`].
fn start_clocks(object: &mut Object, now: u64) {
    if object.running {
        object.clock = Time::from_units(now.wrapping_sub(object.clock.units()));
    }
    object.life_left = object.life_left.map(|end| Time::from_units(end.units().wrapping_sub(now)));
}

/// The world's clock as a tick begins, in units of [`Time`].
fn world_clock(content: &Content, tick: Tick) -> u64 {
    content.tick_rate().tick_length().units() * u64::from(tick.0)
}

impl OwnerSnapshot {
    /// Adds a client's snapshot to `bytes`. Returns where in them the list of pawns starts.
    pub fn write(
        &mut self,
        content: &Content,
        world: &World,
        viewer: &Viewer,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let shared = self.world.get_or_insert_with(|| World::new(content, None, 0));
        shared.copy_shared_state(world);
        // The next id would tell of pawns that are hidden, and would differ on the client.
        shared.next_pawn = u32::MAX;
        shared.flags.retain(|flag| !content.net().is_server_tag(flag.tag));

        let mut redactor = Redactor { content, viewer, public_actor: &mut self.public_actor };
        redactor.copy_holders(world, shared);
        redactor.copy_objects(world, shared);

        // The last byte is the length of the empty list of pawns. The owner's list takes its place, uncopied.
        append_bytes(shared, bytes);
        bytes.pop();
        let start = bytes.len();

        let is_secret = |kind| content.extensions.audience(kind) == Some(Audience::Server);
        let has_secrets =
            |pawn: &Pawn| content.net().keeps_from_owner() || pawn.states.kinds().any(is_secret);
        let pawn = match viewer.pawn.and_then(|pawn| world.pawn(pawn)) {
            Some(pawn) if has_secrets(pawn) => {
                let copy = self.pawn.get_or_insert_with(|| pawn.clone());
                copy.clone_from(pawn);
                redactor.conceal(&mut copy.actor);
                copy.states.retain(|kind| !is_secret(kind));
                Some(&*copy)
            }
            pawn => pawn,
        };

        append_bytes(&pawn.as_slice(), bytes);
        start
    }

    /// Reads a snapshot as a world of one pawn or none.
    ///
    /// # Errors
    /// If it is not a state that `content` can run.
    pub fn read(content: &Content, bytes: &[u8]) -> Result<World, String> {
        let mut world: World = read_checked(content, bytes)?;
        world.check(content)?;
        if world.pawns.len() > 1 {
            return Err("this is no owner's snapshot".into());
        }

        // Every object of a world that has just been read is awake.
        let now = world_clock(content, world.tick);
        for index in 0..world.objects.awake().len() {
            if let Some(object) = world.objects.get_mut(world.objects.awake()[index]) {
                start_clocks(object, now);
            }
        }
        Ok(world)
    }
}

/// Copies holders for one client, leaving out what it may not see.
struct Redactor<'a> {
    content: &'a Content,
    viewer: &'a Viewer,
    public_actor: &'a mut Actor,
}

impl Redactor<'_> {
    /// Copies the match, the teams, the client's own player, and each other player who has something to show.
    fn copy_holders(&mut self, world: &World, shared: &mut World) {
        shared.holders.clear();
        self.copy_teammates_states(world, shared);

        for holder in world.holders.iter() {
            let exposure = Exposure::of_holder(holder);
            let access = exposure.access(self.viewer, f32::INFINITY);
            let is_anothers =
                matches!(Holder::of(holder.id()), Holder::Player(_)) && access != Access::Whole;

            let mut copy = holder.clone();
            self.redact_states(&mut copy.states, &exposure);
            self.redact_actor(&mut copy.actor, &mut copy.setup, access, is_anothers);
            copy.pawn = copy.pawn.filter(|_| !is_anothers);

            let is_blank = copy.states.is_empty()
                && copy.actor.attributes().next().is_none()
                && copy.actor.tags().iter().len() == 0;
            if !is_blank || access == Access::Whole {
                shared.holders.push(copy);
            }
        }
    }

    /// Every client gets the same proxy of a pawn, so the states that it shows only its team go here.
    fn copy_teammates_states(&self, world: &World, shared: &mut World) {
        let extensions = &self.content.extensions;
        if !extensions.has_state_for(Audience::Team) {
            return;
        }

        let is_teammate = |pawn: &&Pawn| {
            Some(pawn.team) == self.viewer.team && Some(pawn.id()) != self.viewer.pawn
        };
        for pawn in world.pawns.iter().filter(is_teammate) {
            let mut holder = BodilessHolder::new(pawn.id(), Setup::Proxy);
            holder.team = Some(pawn.team);
            holder.states.clone_from(&pawn.states);
            holder.states.retain(|kind| extensions.audience(kind) == Some(Audience::Team));

            if !holder.states.is_empty() {
                shared.holders.push(holder);
            }
        }
    }

    fn copy_objects(&mut self, world: &World, shared: &mut World) {
        let content = self.content;
        let now = world_clock(content, world.tick);
        let range = self.range(world);
        shared.objects.clear();

        for object in world.objects() {
            let exposure = Exposure::of_object(content, world, object);
            let access = exposure.access(self.viewer, range);
            if access == Access::None {
                continue;
            }

            let copy = shared.objects.insert_copy(object);
            stop_clocks(copy, now);
            self.redact_states(&mut copy.states, &exposure);
            if let Some(actor) = &mut copy.actor {
                self.redact_actor(actor, &mut copy.setup, access, false);
            }
            copy.inside.retain(|occupant| {
                !world.pawn(occupant.pawn).is_some_and(|pawn| self.is_hidden(pawn))
            });

            // A client puts a carried object where it shows the pawn.
            if copy.attachment.is_some() {
                copy.at = Vec3::ZERO;
                copy.yaw = 0.0;
            }
        }
    }

    /// The metres within which the client is told of objects.
    fn range(&self, world: &World) -> f32 {
        let mut range = self.content.net().relevance;
        let count_within = |range: f32| {
            let typed =
                world.objects().filter(|object| matches!(object.kind, ObjectKind::Typed(_)));
            typed
                .filter(|object| {
                    Exposure::of_object(self.content, world, object).access(self.viewer, range)
                        != Access::None
                })
                .count()
        };

        let may_be_too_many = world.objects.len() > MAX_OBJECTS && self.viewer.at.is_some();
        while may_be_too_many && range > 1.0 && count_within(range) > MAX_OBJECTS {
            range /= 2.0;
        }
        range
    }

    fn is_hidden(&self, pawn: &Pawn) -> bool {
        self.content.net().hides(pawn) && Some(pawn.team) != self.viewer.team
    }

    fn redact_states(&self, states: &mut States, exposure: &Exposure) {
        states.retain(|kind| {
            let audience = self.content.extensions.audience(kind);
            audience
                .is_some_and(|audience| self.viewer.is_in(audience, exposure.team, exposure.player))
        });
    }

    /// Takes the server's secrets out of an actor, or with `Access::Public`, all but what may be seen.
    fn redact_actor(
        &mut self,
        actor: &mut Actor,
        setup: &mut Setup,
        access: Access,
        is_player: bool,
    ) {
        if access == Access::Whole {
            return self.conceal(actor);
        }

        let net = self.content.net();
        let is_public = |attribute| net.is_public_on(is_player, attribute);
        actor.show(self.public_actor, is_public, |tag| net.is_public_tag(tag), |_| false);
        actor.clone_from(self.public_actor);
        *setup = Setup::Proxy;
    }

    fn conceal(&self, actor: &mut Actor) {
        let net = self.content.net();
        if net.keeps_from_owner() {
            actor.conceal(
                &self.content.abilities,
                |attribute| net.server_attributes.contains(&attribute),
                |tag| net.is_server_tag(tag),
                |effect| net.server_effects.contains(&effect),
            );
        }
    }
}
