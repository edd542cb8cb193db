//! Cameras.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, TagQuery, Vec3};
use sinew_input::ModeId;
use sinew_sim::Pawn;

use super::Presentation;

sinew_core::define_id!(
    /// Names a [`CameraDef`].
    CameraId, "$id:camera", "cameras"
);

/// How a camera follows its pawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CameraView {
    /// Behind the shoulder, along the aim. It is drawn in before a wall.
    #[default]
    Shoulder,
    /// From the eyes.
    FirstPerson,
    /// Behind the pawn, framing it and the enemy that is nearest to its aim.
    LockOn,
    /// From above, turning with the aim.
    Overhead,
    /// From above with −Z up the screen, following the player's plan cursor.
    Plan,
    /// From the side, looking along −Z.
    Side,
}

/// A camera and when it is used, as `[cameras.NAME]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraDef {
    /// How the camera follows its pawn.
    pub view: CameraView,
    /// The cells that the camera is for; any by default.
    pub cells: Vec<CellId>,
    /// The modes of play that the camera is for; any by default.
    pub modes: Vec<ModeId>,
    /// The camera is used only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// The metres right, up and back from the pawn's eyes. Each view has its own default.
    #[schemars(with = "Option<[f32; 3]>")]
    pub offset: Option<Vec3>,
    /// What `offset` is multiplied by while the pawn aims down its sights; 0.6 by default.
    pub aimed_offset: f32,
    /// The degrees from the top of the picture to its bottom; 55 by default. Aiming narrows it as the weapon says.
    pub fov: f32,
    /// The seconds in which the camera takes over from another; 0.3 by default.
    pub blend: f32,
}

impl Default for CameraDef {
    fn default() -> Self {
        Self::new(CameraView::default())
    }
}

impl CameraDef {
    /// A camera with this view, and the defaults.
    pub fn new(view: CameraView) -> Self {
        Self {
            view,
            cells: Vec::new(),
            modes: Vec::new(),
            when: None,
            offset: None,
            aimed_offset: 0.6,
            fov: 55.0,
            blend: 0.3,
        }
    }

    /// The camera's offset, or else its view's.
    pub fn offset(&self) -> Vec3 {
        self.offset.unwrap_or(match self.view {
            CameraView::Shoulder => Vec3::new(0.8, 0.45, 3.9),
            CameraView::FirstPerson => Vec3::new(0.0, 0.2, -0.06),
            CameraView::LockOn => Vec3::new(1.2, 1.1, 4.2),
            CameraView::Overhead => Vec3::new(0.0, 12.0, 5.0),
            CameraView::Plan => Vec3::new(0.0, 26.0, 13.0),
            CameraView::Side => Vec3::new(0.0, 1.0, 10.0),
        })
    }

    pub(super) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        loader.require(
            self.offset().length() <= 1000.0,
            node.at("offset"),
            "this must be within 1,000 m",
        );
        loader.require_within(node, "aimed_offset", self.aimed_offset, 0.0..=10.0);
        loader.require_within(node, "fov", self.fov, 1.0..=170.0);
        loader.require_within(node, "blend", self.blend, 0.0..=10.0);
    }
}

impl Presentation {
    /// The camera that suits a pawn. Of several, one with a query comes first, then one that names a mode, and then one
    /// that names a cell.
    pub fn camera_for(&self, pawn: &Pawn) -> Option<CameraId> {
        let actor = pawn.actor();
        let suits = |def: &CameraDef| {
            (def.cells.is_empty() || actor.cell().is_some_and(|cell| def.cells.contains(&cell)))
                && (def.modes.is_empty()
                    || pawn.mode().is_some_and(|mode| def.modes.contains(&mode)))
                && def.when.as_ref().is_none_or(|query| query.matches(actor.tags().iter()))
        };

        let suited = self.cameras.iter().filter(|(_, def)| suits(def));
        suited
            .min_by_key(|(_, def)| (def.when.is_none(), def.modes.is_empty(), def.cells.is_empty()))
            .map(|(id, _)| id)
    }
}
