//! What one pawn's step may know of another pawn.

use serde::{Deserialize, Serialize};
use sinew_ability::{AttributeId, MagnitudeInput};
use sinew_combat::{CoverExposure, Posture};
use sinew_core::List;
use sinew_core::Time;
use sinew_core::Vec3;
use sinew_core::collision::{Body, Capsule};
use sinew_core::{PawnId, Quat, TagCounts};
use sinew_nav::Intent;

use crate::HolderId;
use crate::content::Content;
use crate::pawn::Pawn;
use crate::replication::platform_ride::PlatformRide;
use crate::world::states::States;

/// What others can know of a pawn.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PawnView {
    pub(crate) id: PawnId,
    pub(crate) team: u8,
    pub(crate) capsule: Capsule,
    pub(crate) tags: TagCounts,
    /// The part of the capsule that can be hit in the pawn's stance.
    pub(crate) target: Capsule,
    pub(crate) posture: Posture,
    pub(crate) cover: CoverExposure,
    pub(crate) squad: Option<u8>,
    /// Degrees to the left, in the frame of the pawn's own gravity.
    pub(crate) yaw: f32,
    /// The rotation from that frame to the world.
    pub(crate) frame: Quat,
    pub(crate) dead: bool,
    pub(crate) civilian: bool,
    pub(crate) is_bot: bool,
    /// What the pawn stands on.
    pub(crate) ground: Option<Body>,
    /// How far a moving prop carries the pawn. Only the lag history fills it in.
    pub(crate) ride: PlatformRide,
    /// For how many ticks the pawn has not moved by a bit. Only the lag history fills it in.
    pub(crate) still_ticks: u32,
    pub(crate) player: Option<HolderId>,
    pub(crate) states: States,
    pub(crate) velocity: Vec3,
    /// Whether others bump into the pawn.
    pub(crate) blocks: bool,
    /// The time since the pawn spawned or respawned.
    pub(crate) age: Time,
    /// The time since that, or since it was last teleported.
    pub(crate) travel_time: Time,
    /// The metres within which the pawn's steps are heard.
    step_noise: f32,
    /// The enemy that a bot sees.
    enemy: Option<PawnId>,
    /// Where a bot that navigates wants to go.
    intent: Option<Intent>,
    /// Each attribute with its base and its current value, if any step of the pack reads another holder's.
    attributes: List<(AttributeId, f32, f32)>,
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
    ride,
    still_ticks,
    player,
    states,
    velocity,
    blocks,
    age,
    travel_time,
    step_noise,
    enemy,
    intent,
    attributes
});

impl PawnView {
    /// Becomes the view of `pawn`, reusing its memory.
    pub(crate) fn update(&mut self, content: &Content, pawn: &Pawn) {
        self.id = pawn.id();
        self.team = pawn.team;
        self.capsule = pawn.capsule(content);
        self.update_actor(content, pawn);

        let def = &content.pawns[pawn.pawn_type];
        (self.posture, self.cover) = pawn.posture(content);

        let stance = content.combat().stance(self.posture, pawn.actor.cell());
        self.target = stance.target(self.capsule, pawn.movement(content).height);
        self.squad = pawn.squad;
        self.player = pawn.player;
        self.states.clone_from(&pawn.states);
        self.yaw = pawn.aim.yaw();
        self.frame = pawn.mover.frame();

        self.civilian = def.civilian;
        self.ground = pawn.mover.ground().map(|ground| ground.body);
        self.velocity = pawn.mover.velocity;
        self.blocks = pawn.movement(content).is_solid();
        self.age = pawn.age;
        self.travel_time = pawn.age - pawn.teleport_age;

        let pace = self.velocity.length()
            / sinew_core::math::at_least(pawn.movement(content).walk_speed, 0.1);
        self.step_noise =
            if self.ground.is_some() { def.footsteps.unwrap_or(8.0) * pace * pace } else { 0.0 };

        let brain = def.brain.as_ref().filter(|_| pawn.controller.is_none());
        self.is_bot = brain.is_some();
        self.enemy = brain.and(pawn.bot_state.enemy);
        self.intent =
            brain.filter(|brain| brain.navigate).map(|_| pawn.bot_state.navigator.intent());
    }

    /// Takes the pawn's tags, its attributes and whether it is dead.
    pub(crate) fn update_actor(&mut self, content: &Content, pawn: &Pawn) {
        let actor = &pawn.actor;
        self.tags.clone_from(actor.tags());
        self.dead = actor.is_dead();

        if content.abilities.reads_other_attributes() {
            self.attributes.clear();
            self.attributes.extend(
                actor.attributes().map(|(id, value)| (id, actor.base(id).unwrap_or(value), value)),
            );
        }
    }

    /// An attribute, or the count of a tag, for a formula. It is `None` for an attribute that the pawn itself lacks.
    pub(crate) fn read(&self, input: MagnitudeInput) -> Option<f32> {
        match input {
            MagnitudeInput::Tag { tag, .. } => Some(self.tags.count(tag) as f32),
            MagnitudeInput::Attribute { attribute, base: wants_base, .. } => {
                let &(_, base, current) =
                    self.attributes.iter().find(|(id, ..)| *id == attribute)?;
                Some(if wants_base { base } else { current })
            }
            _ => None,
        }
    }

    /// The player whose pawn this is.
    pub fn player(&self) -> Option<HolderId> {
        self.player
    }

    /// The pawn's id.
    pub fn id(&self) -> PawnId {
        self.id
    }

    /// The pawn's team.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// The pawn's shape.
    pub fn capsule(&self) -> Capsule {
        self.capsule
    }

    /// The pawn's tags. A client has only the public tags of another player's pawn.
    pub fn tags(&self) -> &TagCounts {
        &self.tags
    }

    /// The pawn's velocity, in metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// How the pawn stands.
    pub fn posture(&self) -> Posture {
        self.posture
    }

    /// The pawn's squad within its team.
    pub fn squad(&self) -> Option<u8> {
        self.squad
    }

    /// The metres within which the pawn's steps are heard now.
    pub fn step_noise(&self) -> f32 {
        self.step_noise
    }

    /// The enemy that the pawn sees, if it is a bot.
    pub fn enemy(&self) -> Option<PawnId> {
        self.enemy
    }

    /// What the pawn's navigator shows others, if it is a bot that navigates.
    pub fn intent(&self) -> Option<Intent> {
        self.intent
    }

    /// How the pawn uses cover.
    pub fn cover(&self) -> CoverExposure {
        self.cover
    }

    /// Whether the pawn is dead.
    pub fn is_dead(&self) -> bool {
        self.dead
    }

    /// Whether the pawn takes no side.
    pub fn is_civilian(&self) -> bool {
        self.civilian
    }

    /// Whether the pawn makes its own commands.
    pub fn is_bot(&self) -> bool {
        self.is_bot
    }
}

/// Finds a pawn among views that are in order of id.
pub(crate) fn find_view(views: &[PawnView], pawn: PawnId) -> Option<&PawnView> {
    // Until a pawn has left the world, each one's index is its id.
    if let Some(view) = views.get(pawn.0 as usize)
        && view.id == pawn
    {
        return Some(view);
    }

    let index = views.binary_search_by_key(&pawn, |view| view.id).ok()?;
    Some(&views[index])
}
