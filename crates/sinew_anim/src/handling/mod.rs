//! A weapon in the hands. The weapon is placed first, and the arms are solved to it, so one grip suits any body.

mod fingers;
mod grip;
mod motion;

use sinew_core::{Quat, Table, Vec3};

use self::fingers::Fist;
pub use self::grip::{GripDef, GripId};
pub use self::motion::{Handling, SwingPhase, WeaponMotion};
use crate::ik::two_bone;
use crate::{AnimationLibrary, Limb, Pose, Side, Skeleton, Socket, SocketId, Transform};

/// The fraction of its length to which an arm reaches for a grip. A weapon is drawn in to keep it so.
const REACH: f32 = 0.97;
/// Where the right elbow points, from its shoulder and along the weapon.
const ELBOW: Vec3 = Vec3::new(0.55, -1.0, 0.25);

/// A [`GripDef`] on one skeleton, with its placements as transforms.
#[derive(Clone, Debug)]
struct Grip {
    side: Side,
    hand: Transform,
    off_hand: Option<Transform>,
    magazine: Vec3,
    ready: Transform,
    aimed: Transform,
    carried: Transform,
    reloading: Transform,
    recoil: [f32; 2],
    stow: Option<Socket>,
    pouch: Option<Socket>,
}

/// The hands of one skeleton, with every grip of a library fitted to them.
///
/// ```
/// use sinew_anim::{AnimationLibrary, Database, Handling, Hands};
/// use sinew_core::{Vec3, math};
///
/// let library = AnimationLibrary::from_toml("")?;
/// let skeleton = Database::built_in().skeleton().clone();
/// let hands = Hands::new(&library, &skeleton).unwrap();
///
/// let mut handling = Handling::new(library.grip_for("Musket", "rifle").unwrap());
/// handling.aim = math::rotation(0.0, 30.0);
/// handling.raised = 1.0;
/// let mut pose = skeleton.rest().clone();
/// let weapon = hands.hold(&skeleton, &mut pose, &handling);
/// assert!((weapon.rotation * Vec3::NEG_Z).distance(math::direction(0.0, 30.0)) < 1e-3);
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hands {
    arms: [Limb; 2],
    /// The sockets `left_hand` and `right_hand`.
    palms: [Socket; 2],
    fists: [Fist; 2],
    grips: Table<GripId, Grip>,
    size: f32,
}

impl Hands {
    /// Fits a library's grips to a skeleton. A body with no arms, or one that stands on them, has no hands.
    pub fn new(library: &AnimationLibrary, skeleton: &Skeleton) -> Option<Self> {
        let rig = skeleton.rig().ok().filter(|rig| !rig.four_legged)?;
        let arms = rig.arms?;
        let size = rig.size();
        let socket = |id: SocketId| Socket::new(library.sockets().get(id)?, skeleton);
        let palm = |name| socket(library.names().find(name)?);

        let grips = library.grips().map(|_, def| Grip {
            side: if def.left_handed { Side::Left } else { Side::Right },
            hand: def.hand.scaled(size),
            off_hand: def.off_hand.map(|hand| hand.scaled(size)),
            magazine: def.magazine * size,
            ready: def.ready.scaled(size),
            aimed: def.aimed.unwrap_or(def.ready).scaled(size),
            carried: def.carried.scaled(size),
            reloading: def.reloading.scaled(size),
            recoil: [def.recoil[0] * size, def.recoil[1]],
            stow: def.stow.first().copied().and_then(socket),
            pouch: def.pouch.and_then(socket),
        });

        Some(Self {
            arms,
            palms: [palm("left_hand")?, palm("right_hand")?],
            fists: Side::BOTH.map(|side| Fist::new(skeleton, rig, &arms[side as usize], side)),
            grips,
            size,
        })
    }

    /// Where a weapon is in the hand of a pose, in the body's space.
    pub fn weapon(&self, skeleton: &Skeleton, pose: &Pose, grip: GripId) -> Transform {
        let grip = &self.grips[grip];
        self.palms[grip.side as usize].place(skeleton, pose) * grip.hand.inverse()
    }

    /// Poses the arms and the fingers for a weapon, and returns where that is in the body's space.
    pub fn hold(&self, skeleton: &Skeleton, pose: &mut Pose, handling: &Handling) -> Transform {
        let grip = &self.grips[handling.grip];
        let sides = [grip.side, grip.side.opposite()];
        let shoulders = self.arms.map(|arm| skeleton.place(pose, arm.upper).translation);

        let weight = handling.placed_weight();
        if weight > 0.0 {
            let goal = self.weapon_goal(skeleton, pose, handling, shoulders);
            let goal = self.within_reach(goal, handling, shoulders);
            self.reach(skeleton, pose, grip.side, goal * grip.hand, weight, handling, shoulders);
        }
        if handling.pointed > 0.0 {
            self.point(skeleton, pose, handling);
        }

        let weapon = self.weapon(skeleton, pose, handling.grip);
        self.fists[sides[0] as usize].close(pose, 1.0);

        if let Some((goal, weight)) = self.off_hand_goal(skeleton, pose, handling, weapon) {
            self.reach(skeleton, pose, sides[1], goal, weight, handling, shoulders);
            self.fists[sides[1] as usize].close(pose, weight);
        }
        weapon
    }

    /// Where a wrist must be for its palm to be at `palm`.
    fn wrist(&self, side: Side, palm: Transform) -> Transform {
        palm * self.palms[side as usize].offset.inverse()
    }

    /// Moves a weapon toward the shoulders, as far as lets both hands reach it.
    fn within_reach(
        &self,
        weapon: Transform,
        handling: &Handling,
        shoulders: [Vec3; 2],
    ) -> Transform {
        let grip = &self.grips[handling.grip];
        let off_hand = grip.off_hand.filter(|_| handling.off_hand > 0.0 && handling.draw.is_none());
        let hands = [(grip.side.opposite(), off_hand), (grip.side, Some(grip.hand))];
        let wrists = hands.map(|(side, hand)| {
            hand.map(|hand| (side as usize, self.wrist(side, weapon * hand).translation))
        });

        // Each pull may take the weapon from the other hand, so both are tried again.
        let mut shift = Vec3::ZERO;
        for &(side, wrist) in wrists.iter().cycle().take(6).flatten() {
            let arm = wrist + shift - shoulders[side];
            shift += arm.clamp_length_max(self.arms[side].length * REACH) - arm;
        }
        Transform::new(weapon.translation + shift, weapon.rotation)
    }

    /// Takes a palm to `goal`, and then blends the arm back toward how it was.
    #[expect(
        clippy::too_many_arguments,
        reason = "the shoulders are passed so that they are found once"
    )]
    fn reach(
        &self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        side: Side,
        goal: Transform,
        weight: f32,
        handling: &Handling,
        shoulders: [Vec3; 2],
    ) {
        let arm = &self.arms[side as usize];
        let joints = [arm.upper, arm.lower, arm.end];
        let before = joints.map(|joint| pose[joint].rotation);

        let elbow = handling.chest * (ELBOW * Vec3::new(side.sign(), 1.0, 1.0));
        let pole = shoulders[side as usize] + elbow;
        two_bone(skeleton, pose, arm, self.wrist(side, goal), Some(pole));

        if weight < 1.0 {
            for (joint, before) in joints.into_iter().zip(before) {
                pose[joint].rotation = before.lerp(pose[joint].rotation, weight);
            }
        }
    }

    /// Turns the wrist that a clip has posed, so that its weapon points along the aim.
    fn point(&self, skeleton: &Skeleton, pose: &mut Pose, handling: &Handling) {
        let weapon = self.weapon(skeleton, pose, handling.grip);
        let arm = &self.arms[self.grips[handling.grip].side as usize];
        let turn = handling.aim * weapon.rotation.conjugate();
        skeleton.turn(pose, arm.end, Quat::IDENTITY.lerp(turn, handling.pointed));
    }
}
