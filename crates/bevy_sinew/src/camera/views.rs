//! Where each view puts the camera.

use bevy::prelude::*;
use sinew::content::presentation::{CameraDef, CameraView};
use sinew::prelude::LocalPlayer;
use sinew::sim;

use crate::{Look, Sinew, ToBevy};

/// How far the camera keeps from walls, in metres.
const CLEARANCE: f32 = 0.22;
/// The metres from the eyes within which a camera would see only the body, and how far it then rises.
const BODY_REACH: f32 = 0.9;
const OVER_HEAD: f32 = 0.45;
/// How quickly the camera goes back out after a wall, comes in to aim, and turns to a target. Each is a rate of decay.
const BOOM_RATE: f32 = 5.0;
const AIM_RATE: f32 = 12.0;
const LOCK_RATE: f32 = 9.0;
/// How far off an enemy can be locked on to, in metres.
const LOCK_RANGE: f32 = 25.0;
/// The radius of the pawn that offsets are for, in metres. A larger one is seen from further back.
const STANDARD_RADIUS: f32 = 0.34;
/// The share of the plan cursor's way from the origin that the camera follows.
const CURSOR_SHARE: f32 = 0.6;

/// What a camera follows, on one frame.
pub(super) struct Subject<'a> {
    pub sinew: &'a Sinew,
    pub pawn: &'a sim::Pawn,
    pub look: Look,
    pub player: Option<&'a LocalPlayer>,
    /// What the game has asked to be framed.
    pub target: Option<Entity>,
    /// Gives another pawn's look.
    pub looks: &'a dyn Fn(Entity) -> Option<Look>,
}

impl Subject<'_> {
    fn up(&self) -> Vec3 {
        self.pawn.mover().up().to_bevy()
    }

    /// The eyes of an enemy that can be locked on to.
    fn enemy_eyes(&self, other: &sim::Pawn) -> Option<(Entity, Vec3)> {
        let entity = self.sinew.entity(other.id())?;
        let eyes = (self.looks)(entity)?.eyes;
        let is_enemy = other.team() != self.pawn.team() && !other.actor().is_dead();
        (is_enemy && eyes.distance(self.look.eyes) < LOCK_RANGE).then_some((entity, eyes))
    }

    /// The game's target, or else the enemy in front that is nearest to the aim.
    fn lock_target(&self) -> Option<(Entity, Vec3)> {
        if let Some(target) = self.target {
            return Some((target, (self.looks)(target)?.eyes));
        }

        let aim = self.look.rotation * Vec3::NEG_Z;
        let alignment = |eyes: Vec3| (eyes - self.look.eyes).normalize_or_zero().dot(aim);
        let pawns = self.sinew.simulation().world().pawns().iter();
        let enemies = pawns
            .filter_map(|other| self.enemy_eyes(other))
            .filter(|(_, eyes)| alignment(*eyes) > 0.5);
        enemies.max_by(|(_, a), (_, b)| alignment(*a).total_cmp(&alignment(*b)))
    }

    /// The most that a camera at a place can rise.
    fn headroom(&self, place: Vec3) -> Vec3 {
        let up = Ray3d::new(place, Dir3::new(self.up()).unwrap_or(Dir3::Y));
        let ceiling = self.sinew.cast_ray(up, OVER_HEAD + CLEARANCE);
        up.direction * ceiling.map_or(OVER_HEAD, |ceiling| (ceiling - CLEARANCE).max(0.0))
    }

    /// The share of a boom from the eyes that is clear of the level. Rays go to the camera, and to four points around it.
    fn clear_share(&self, boom: Vec3, rotation: Quat) -> f32 {
        let around = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        let clear = |aside: Vec3| {
            let (way, length) = Dir3::new_and_length(boom + rotation * aside * CLEARANCE).ok()?;
            let wall = self.sinew.cast_ray(Ray3d::new(self.look.eyes, way), length + CLEARANCE)?;
            Some((wall - CLEARANCE).max(0.0) / length)
        };
        around.into_iter().filter_map(clear).fold(1.0, f32::min)
    }
}

/// What a view keeps from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct ViewState {
    pub locked_on: Option<Entity>,
    /// The share of the boom that walls have taken.
    drawn_in: f32,
    /// How far the camera has come in to aim, from 0 to 1.
    aimed: f32,
    /// The turn from the aim to what is locked on to.
    lock_turn: Quat,
}

impl ViewState {
    pub(super) fn place(
        &mut self,
        def: &CameraDef,
        subject: &Subject<'_>,
        seconds: f32,
    ) -> Transform {
        let Look { eyes, rotation } = subject.look;
        let offset = def.offset().to_bevy();
        let up = subject.up();
        self.aimed.smooth_nudge(&f32::from(subject.pawn.loadout().aiming), AIM_RATE, seconds);
        self.locked_on = None;

        match def.view {
            CameraView::FirstPerson => {
                let level = rotation * offset.with_y(0.0);
                Transform::from_translation(eyes + up * offset.y + level).with_rotation(rotation)
            }
            CameraView::Overhead => {
                let ahead = up.cross(rotation * Vec3::X);
                let from = eyes + rotation * Vec3::X * offset.x + up * offset.y - ahead * offset.z;
                Transform::from_translation(from).looking_at(eyes + ahead * 1.5, ahead)
            }
            CameraView::Plan => {
                let cursor =
                    subject.player.map(|player| player.command_builder().cursor().position());
                let middle = cursor.map_or(eyes, |at| Vec3::new(at.x, 0.0, -at.y) * CURSOR_SHARE);
                Transform::from_translation(middle + offset).looking_at(middle, Vec3::NEG_Z)
            }
            CameraView::Side => {
                let middle = eyes + Vec3::new(offset.x, offset.y / 2.0, 0.0);
                Transform::from_translation(eyes + offset).looking_at(middle, Vec3::Y)
            }
            CameraView::LockOn => self.lock_on(def, subject, seconds),
            _ => self.behind(def, subject, seconds),
        }
    }

    /// A camera on a boom behind the pawn. A wall draws it in at once, and it goes back out slowly.
    fn behind(&mut self, def: &CameraDef, subject: &Subject<'_>, seconds: f32) -> Transform {
        let Look { eyes, rotation } = subject.look;
        let size =
            (subject.pawn.capsule(subject.sinew.content()).radius / STANDARD_RADIUS).max(1.0);
        let boom = rotation
            * def.offset().to_bevy()
            * size.sqrt()
            * 1.0.lerp(def.aimed_offset, self.aimed);

        let blocked = 1.0 - subject.clear_share(boom, rotation);
        self.drawn_in.smooth_nudge(&blocked, BOOM_RATE, seconds);
        self.drawn_in = self.drawn_in.max(blocked);
        let short_boom = boom * (1.0 - self.drawn_in);

        // A camera that a wall has drawn in as far as the body rises over the head.
        let nearness = (1.0 - short_boom.length() / BODY_REACH).max(0.0).min(self.drawn_in);
        let rise = if nearness > 0.0 {
            subject.headroom(eyes + short_boom) * nearness.sqrt()
        } else {
            Vec3::ZERO
        };
        Transform::from_translation(eyes + short_boom + rise).with_rotation(rotation)
    }

    /// A camera behind the pawn that is turned to the point between it and its target.
    fn lock_on(&mut self, def: &CameraDef, subject: &Subject<'_>, seconds: f32) -> Transform {
        let behind = self.behind(def, subject, seconds);
        let target = subject.lock_target();
        self.locked_on = target.map(|(entity, _)| entity);

        let goal = target.map_or(Quat::IDENTITY, |(_, eyes)| {
            let framed = behind.looking_at(eyes.midpoint(subject.look.eyes), subject.up());
            behind.rotation.inverse() * framed.rotation
        });
        self.lock_turn.smooth_nudge(&goal, LOCK_RATE, seconds);
        behind * Transform::from_rotation(self.lock_turn)
    }
}
