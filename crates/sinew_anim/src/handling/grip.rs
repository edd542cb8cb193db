//! How a kind of weapon is held.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Vec3;
use sinew_core::data::{Loader, Value};

use crate::{Placement, SocketId};

sinew_core::define_id!(
    /// Names a [`GripDef`].
    GripId, "$id:grip", "grips"
);

/// How a weapon is held, as `[grips.NAME]` defines it. A weapon that no grip lists has the one named after its class.
///
/// In a weapon's own space it points along −Z, with Y up. A hand that is not turned there holds an upright handle,
/// with its thumb up and its knuckles forward.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GripDef {
    /// Patterns of the names of the weapons that are held so, where `*` is any text.
    pub weapons: Vec<String>,
    /// Whether the weapon is drawn at all; true by default. A fist or a spell is not.
    pub visible: bool,
    /// Whether the left hand carries the weapon, as it does a bow.
    pub left_handed: bool,
    /// The hand that carries the weapon, in the weapon's space.
    pub hand: Placement,
    /// The other hand, in the weapon's space. With none, that hand is free.
    pub off_hand: Option<Placement>,
    /// Where shots leave the weapon, or its tip, in its own space.
    #[schemars(with = "[f32; 3]")]
    pub muzzle: Vec3,
    /// Where the other hand puts rounds in, in the weapon's space.
    #[schemars(with = "[f32; 3]")]
    pub magazine: Vec3,
    /// Where the weapon is while it is up, from between the shoulders and along the aim.
    pub ready: Placement,
    /// Where the weapon is while the pawn aims down its sights; `ready` by default.
    pub aimed: Option<Placement>,
    /// Where the weapon is while it is only carried, from between the shoulders.
    pub carried: Placement,
    /// Where the weapon is while it is reloaded, from between the shoulders and along the aim.
    pub reloading: Placement,
    /// The degrees that the chest turns to the right while the weapon is up.
    pub twist: f32,
    /// How far a shot throws the weapon: metres back, and degrees up.
    pub recoil: [f32; 2],
    /// The sockets where the weapon is stowed. It takes the first that is free, and with none it is not shown.
    pub stow: Vec<SocketId>,
    /// The socket from which rounds are fetched. With none, the hand stays at the magazine.
    pub pouch: Option<SocketId>,
}

impl Default for GripDef {
    fn default() -> Self {
        Self {
            weapons: Vec::new(),
            visible: true,
            left_handed: false,
            hand: Placement::default(),
            off_hand: None,
            muzzle: Vec3::new(0.0, 0.07, -0.2),
            magazine: Vec3::new(0.0, -0.08, 0.0),
            ready: Placement::new([0.12, -0.1, -0.22], 0.0, 0.0, 0.0),
            aimed: None,
            carried: Placement::new([0.2, -0.22, -0.2], 10.0, 65.0, 0.0),
            reloading: Placement::new([0.06, -0.16, -0.27], 22.0, 24.0, 28.0),
            twist: 0.0,
            recoil: [0.04, 4.0],
            stow: Vec::new(),
            pouch: None,
        }
    }
}

impl GripDef {
    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let placements = [
            ("hand", Some(self.hand)),
            ("off_hand", self.off_hand),
            ("ready", Some(self.ready)),
            ("aimed", self.aimed),
            ("reloading", Some(self.reloading)),
            ("carried", Some(self.carried)),
        ];
        for (key, placement) in placements {
            if let Some(placement) = placement {
                placement.check(loader, node.at(key));
            }
        }

        for (key, point) in [("muzzle", self.muzzle), ("magazine", self.magazine)] {
            loader.require(point.length() <= 10.0, node.at(key), "this must be within 10 m");
        }

        let [back, up] = self.recoil;
        loader.require(
            back.abs() <= 1.0 && up.abs() <= 180.0,
            node.at("recoil"),
            "recoil is at most 1 m and 180°",
        );
        loader.require_within(node, "twist", self.twist, -90.0..=90.0);
    }
}
