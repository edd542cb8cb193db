//! All that one pawn's step may read besides itself.

use serde::{Deserialize, Serialize};
use sinew_combat::{Posture, Shelter};
use sinew_core::collision::{Body, Capsule, Collision};
use sinew_core::{Id, Key, PawnId, Quat, TagCounts, Tick, Time, Vec3, math};
use sinew_movement::{Crowd, Member};

use crate::level::PropState;
use crate::past::{Past, Rewind};
use crate::riding::{Carry, Ride};
use crate::scene::{Placement, Scene};
use crate::{Content, Flags, LevelId, Pawn, World};

/// What others can know of a pawn.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PawnView {
    pub(crate) id: PawnId,
    pub(crate) team: u8,
    pub(crate) capsule: Capsule,
    pub(crate) tags: TagCounts,
    /// What of it can be hit.
    pub(crate) target: Capsule,
    pub(crate) posture: Posture,
    pub(crate) cover: Shelter,
    pub(crate) squad: Option<u8>,
    /// Its yaw, in the frame of its own gravity.
    pub(crate) yaw: f32,
    pub(crate) frame: Quat,
    pub(crate) dead: bool,
    pub(crate) civilian: bool,
    pub(crate) is_bot: bool,
    pub(crate) ground: Option<Body>,
    /// Kept only in the past.
    pub(crate) ride: Ride,
}

sinew_core::clone_in_place!(PawnView {
    id,
    team,
    capsule,
    tags,
    target,
    posture,
    cover,
    squad,
    yaw,
    frame,
    dead,
    civilian,
    is_bot,
    ground,
    ride
});

impl PawnView {
    pub(crate) fn look_at(&mut self, content: &Content, pawn: &Pawn) {
        self.id = pawn.id();
        self.team = pawn.team;
        self.capsule = pawn.capsule(content);
        self.tags.clone_from(pawn.actor.tags());

        let def = &content.pawns[pawn.pawn_type];
        (self.posture, self.cover) = pawn.posture(content);

        let stance = content.combat().stance(self.posture, pawn.actor.cell());
        self.target = stance.target(self.capsule, pawn.movement(content).height);
        self.squad = pawn.squad;
        self.yaw = pawn.aim.yaw();
        self.frame = pawn.mover.frame();
        self.dead = pawn.actor.is_dead();
        self.civilian = def.civilian;
        self.ground = pawn.mover.ground().map(|ground| ground.body);
        self.is_bot = def.brain.is_some() && pawn.controller.is_none();
    }

    /// The level way that it faces.
    pub(crate) fn facing(&self) -> Vec3 {
        self.frame * math::direction(self.yaw, 0.0)
    }
}

/// The level, the props, the flags and every pawn, as they were when a tick began.
///
/// A server fills this from its world, and a client from snapshots. A pawn's step reads nothing else,
/// which is why a client can predict it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub(crate) tick: Tick,
    pub(crate) seed: Key,
    level: Option<LevelId>,
    /// In order of id.
    props: Vec<Placement>,
    /// For each of the world's props, its clock when this tick ends.
    pub(crate) clocks: Vec<Time>,
    /// Every prop, on or off.
    pub(crate) switches: Vec<PropState>,
    pub(crate) flags: Flags,
    /// In order of id.
    pub(crate) pawns: Vec<PawnView>,
    pub(crate) crowd: Crowd,
    /// On a client, pawns are seen in the past, and bumped into where they have probably got to.
    pub(crate) crowd_is_ahead: bool,
    /// The world's, while its tick runs.
    pub(crate) past: Past,
    /// Set for each pawn in turn.
    pub(crate) rewind: Option<Rewind>,
    pub(crate) carries: Vec<Carry>,
}

impl Surroundings {
    /// Becomes the view of `world`, reusing its memory.
    pub fn look_at(&mut self, content: &Content, world: &World) {
        self.look_at_level(content, world);
        self.crowd_is_ahead = false;

        let mut views = std::mem::take(&mut self.pawns);
        let mut crowd = std::mem::take(&mut self.crowd);
        views.resize_with(world.pawns.len(), PawnView::default);
        let scene = self.scene(content);

        // In one pass, since a large world's pawns do not fit in the cache.
        let members = views.iter_mut().zip(&world.pawns).filter_map(|(view, pawn)| {
            view.look_at(content, pawn);
            pawn.as_obstacle(content, &scene)
        });

        crowd.gather(members, scene.seconds);
        self.pawns = views;
        self.crowd = crowd;
    }

    /// Takes all but the pawns.
    pub(crate) fn look_at_level(&mut self, content: &Content, world: &World) {
        self.tick = world.tick;
        self.seed = world.seed;
        self.level = world.level;
        self.flags.clone_from(&world.flags);
        self.switches.clone_from(&world.props);

        let dt = content.tick_rate().tick_length();
        self.clocks.clear();
        self.clocks.extend(
            world.props.iter().map(|prop| if prop.running { prop.clock + dt } else { prop.clock }),
        );

        for body in world
            .pawns
            .iter()
            .take_while(|_| !world.props.is_empty())
            .filter_map(|pawn| pawn.mover.crushed_by().filter(|_| !pawn.actor.is_dead()))
        {
            if let Ok(at) = world.props.binary_search_by_key(&body, |prop| prop.prop.index() as u32)
            {
                self.clocks[at] = world.props[at].clock;
            }
        }

        let on = world.props.iter().zip(&self.clocks).filter(|(prop, _)| prop.on);
        self.props.clear();
        self.props.reserve(world.props.len());
        self.props.extend(on.filter_map(|(prop, &end)| {
            Placement::new(&content.scenery, prop.prop, [prop.clock, end])
        }));
    }

    /// The level and its props, where this tick leaves them. Pawns are not in it.
    pub fn collision<'a>(&'a self, content: &'a Content) -> impl Collision + 'a {
        self.scene(content)
    }

    /// Another pawn's shape. In a player's step it is where that player saw it, if the world compensates for lag.
    pub fn capsule_of(&self, pawn: PawnId) -> Option<Capsule> {
        self.seen(pawn).map(|seen| seen.capsule())
    }

    pub(crate) fn scene<'a>(&'a self, content: &'a Content) -> Scene<'a> {
        let seconds = content.tick_rate().tick_length().seconds();
        Scene {
            scenery: &content.scenery,
            level: self.level,
            added: content.added.as_deref(),
            props: &self.props,
            seconds,
            crowd: None,
        }
    }
}

impl Pawn {
    /// It as others meet it on this tick: where its platform is about to take it. `None` if it is dead.
    pub(crate) fn as_obstacle(&self, content: &Content, scene: &Scene<'_>) -> Option<Member> {
        let def = Some(self.movement(content)).filter(|_| !self.actor.is_dead())?;
        let mut member = Member::new(self.id(), self.mover.capsule(def), self.mover.velocity);
        member.blocks = def.blocks_pawns;
        if let Some(Body::Moving(body)) = self.mover.ground().map(|ground| ground.body)
            && let Some(motion) = scene.motion(body)
        {
            member.velocity += motion.velocity_at(member.capsule.feet);
            member.capsule.feet += motion.carries(member.capsule.feet);
        }

        Some(member)
    }
}
