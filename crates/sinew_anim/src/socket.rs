//! Places on a body where things are attached.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{Quat, Tag, Vec3};

use crate::transform::turn;
use crate::{Rig, Side, Skeleton, Transform};

sinew_core::define_id!(
    /// Names a [`SocketDef`].
    SocketId, "$id:socket", "sockets"
);

/// The length of an arm, in metres, on the body that a pack's distances are for.
const STANDARD_ARM: f32 = 0.54;
/// The most metres of any placement.
const MAX_DISTANCE: f32 = 10.0;

/// A position and a rotation, as a pack writes them. The rotation rolls, then pitches, then yaws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Placement {
    /// The position, in metres: X is right, Y up and −Z forward.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The degrees to the left.
    pub yaw: f32,
    /// The degrees up.
    pub pitch: f32,
    /// The degrees by which the top tips to the right.
    pub roll: f32,
}

impl Placement {
    pub(crate) const fn new(at: [f32; 3], yaw: f32, pitch: f32, roll: f32) -> Self {
        Self { at: Vec3::from_array(at), yaw, pitch, roll }
    }

    /// The same place as a transform.
    pub fn transform(&self) -> Transform {
        let pitch = Quat::from_rotation_x(self.pitch.to_radians());
        let roll = Quat::from_rotation_z(-self.roll.to_radians());
        Transform::new(self.at, turn(self.yaw) * pitch * roll)
    }

    /// The transform for a body that is `size` times the standard one.
    pub(crate) fn scaled(&self, size: f32) -> Transform {
        Self { at: self.at * size, ..*self }.transform()
    }

    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        loader.require(self.at.length() <= MAX_DISTANCE, node.at("at"), "this must be within 10 m");
        for (key, degrees) in [("yaw", self.yaw), ("pitch", self.pitch), ("roll", self.roll)] {
            loader.require_within(node, key, degrees, -360.0..=360.0);
        }
    }
}

/// A place on a body, as `[sockets.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SocketDef {
    /// What the socket moves with: `right_hand`, `left_hand`, `chest`, `hips`, `head`, or the name of a joint.
    pub joint: String,
    /// Where the socket is from there, on a body that stands with its arms hanging. It is scaled with the body's arms.
    pub offset: Placement,
    /// An item that is equipped in one of these slots is shown at the socket.
    pub slots: Vec<Tag>,
}

impl SocketDef {
    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        loader.require(!self.joint.is_empty(), node, "a socket needs a `joint`");
        self.offset.check(loader, node.at("offset"));
    }
}

/// A [`SocketDef`] on one skeleton.
///
/// ```
/// use sinew_anim::{AnimationLibrary, Database, Socket};
///
/// let library = AnimationLibrary::from_toml("sockets.hat = { joint = 'head', offset.at = [0, 0.2, 0] }")?;
/// let skeleton = Database::built_in().skeleton().clone();
/// let hat = Socket::new(&library.sockets()[library.names().find("hat").unwrap()], &skeleton).unwrap();
/// // The head's joint is 1.56 m up.
/// assert!((hat.place(&skeleton, skeleton.rest()).translation.y - 1.76).abs() < 1e-3);
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Socket {
    joint: usize,
    /// The socket in its joint's space.
    pub(crate) offset: Transform,
}

impl Socket {
    /// Finds a socket on a skeleton. There is none if the skeleton lacks its joint, or has no rig.
    pub fn new(def: &SocketDef, skeleton: &Skeleton) -> Option<Self> {
        let rig = skeleton.rig().ok()?;
        let at_joint = |joint: usize| (joint, rig.upright[joint].translation);
        let hand = |side: Side| rig.arms.map(|arms| at_joint(arms[side as usize].end));

        // Rigs put their chest and hip joints at many heights, so those sockets go by the limbs.
        let (joint, origin) = match def.joint.to_ascii_lowercase().as_str() {
            "right_hand" => hand(Side::Right)?,
            "left_hand" => hand(Side::Left)?,
            "chest" => (*rig.spine.last()?, rig.between_shoulders()?),
            "hips" => (rig.hips, rig.seat(&rig.upright)),
            "head" => at_joint(*rig.neck.last()?),
            name => at_joint(skeleton.find(name)?),
        };

        let upright = Transform::facing(origin, 0.0) * def.offset.scaled(rig.size());
        Some(Self { joint, offset: rig.upright[joint].inverse() * upright })
    }

    /// Where the socket is in a pose, in the body's space.
    pub fn place(&self, skeleton: &Skeleton, pose: &[Transform]) -> Transform {
        skeleton.place(pose, self.joint) * self.offset
    }
}

impl Rig {
    /// The body's size, as a multiple of the standard one. It goes by the arms.
    pub fn size(&self) -> f32 {
        self.arms.map_or(1.0, |[left, right]| left.length.midpoint(right.length) / STANDARD_ARM)
    }

    /// The point halfway between the shoulders, as the body stands upright.
    pub(crate) fn between_shoulders(&self) -> Option<Vec3> {
        let [left, right] = self.arms?.map(|arm| self.upright[arm.upper].translation);
        Some(left.midpoint(right))
    }
}
