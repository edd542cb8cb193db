//! What a pack says of cameras, sounds, effects and the display. It is cosmetic, and none of it is in the content's hash.
//!
//! ```
//! use sinew_content::Pack;
//!
//! let pack = Pack::from_toml(r#"
//!     tags.declare = ["Cue.Bell"]
//!     sounds.Bell = { wave = "sine", pitch = [880, 880], time = 0.5 }
//!     feedback.Bell = { cue = "Cue.Bell", sound = "Bell", shake = 0.2 }
//! "#)?;
//! let bell = &pack.presentation.sounds[pack.presentation.names.find("Bell").unwrap()];
//! assert_eq!(bell.samples(8000).len(), 4000);
//! # Ok::<(), sinew_core::Diagnostics>(())
//! ```

mod camera;
mod color;
mod display;
mod feedback;
mod sound;

use std::collections::BTreeMap;

use schemars::{Schema, SchemaGenerator};
use sinew_ability::AttributeId;
use sinew_core::data::{Loader, named_section};
use sinew_core::{Id, Names, Table};
use sinew_sim::{LevelId, ObjectDefId, PawnDefId, PropId};

pub use self::camera::{CameraDef, CameraId, CameraView};
pub use self::color::Rgb;
pub use self::display::{BarDef, Goal, HudDef, LookDef, SceneDef, WheelDef, WheelId};
pub use self::feedback::{FeedbackDef, FeedbackId, Occasion, ParticlesDef, ParticlesId, Rumble};
pub use self::sound::{SoundDef, SoundId, Wave};

/// The built-in sounds, particles and feedback, as a TOML layer that goes under a pack's own files.
pub(crate) const BUILT_IN: &str = include_str!("built_in.toml");

/// What a figure may be scaled by.
const SIZES: std::ops::RangeInclusive<f32> = 0.05..=20.0;

/// A pack's cosmetic sections, other than those of animation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Presentation {
    /// The names of these definitions, and of the pack's others.
    pub names: Names,
    /// `[cameras]`.
    pub cameras: Table<CameraId, CameraDef>,
    /// `[feedback]`.
    pub feedback: Table<FeedbackId, FeedbackDef>,
    /// `[sounds]`.
    pub sounds: Table<SoundId, SoundDef>,
    /// `[particles]`.
    pub particles: Table<ParticlesId, ParticlesDef>,
    /// `[hud]`.
    pub hud: HudDef,
    /// `[bars]`, by attribute.
    pub bars: BTreeMap<AttributeId, BarDef>,
    /// `[wheels]`.
    pub wheels: Table<WheelId, WheelDef>,
    /// `[scenes]`, by level.
    pub scenes: BTreeMap<LevelId, SceneDef>,
    /// `[pawn_looks]`.
    pub pawn_looks: BTreeMap<PawnDefId, LookDef>,
    /// `[object_looks]`.
    pub object_looks: BTreeMap<ObjectDefId, LookDef>,
    /// `[prop_looks]`.
    pub prop_looks: BTreeMap<PropId, LookDef>,
}

impl Presentation {
    /// Reads the sections, once the content's names have been declared.
    pub(crate) fn read(loader: &mut Loader<'_>) -> Self {
        loader.declare::<CameraId>();
        loader.declare::<FeedbackId>();
        loader.declare::<SoundId>();
        loader.declare::<ParticlesId>();
        loader.declare::<WheelId>();

        let read = Self {
            cameras: loader.read_all(),
            feedback: loader.read_all(),
            sounds: loader.read_all(),
            particles: loader.read_all(),
            hud: loader.read_section("hud"),
            bars: display::read_keyed(loader, "bars", ("full", 1e-3..=1e9)),
            wheels: loader.read_all(),
            scenes: loader.read_section("scenes"),
            pawn_looks: display::read_keyed(loader, "pawn_looks", ("size", SIZES)),
            object_looks: display::read_keyed(loader, "object_looks", ("size", SIZES)),
            prop_looks: display::read_keyed(loader, "prop_looks", ("size", SIZES)),
            names: loader.names.clone(),
        };

        loader.check_all(&read.cameras, |loader, _, def, node| def.check(loader, node));
        loader.check_all(&read.feedback, |loader, _, def, node| def.check(loader, node));
        loader.check_all(&read.sounds, |loader, _, def, node| def.check(loader, node));
        loader.check_all(&read.particles, |loader, _, def, node| def.check(loader, node));
        display::check_goals(loader);
        read
    }

    /// The JSON Schema of each section, by its name.
    pub(crate) fn section_schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        vec![
            (CameraId::SECTION, named_section::<CameraDef>(generator)),
            (FeedbackId::SECTION, named_section::<FeedbackDef>(generator)),
            (SoundId::SECTION, named_section::<SoundDef>(generator)),
            (ParticlesId::SECTION, named_section::<ParticlesDef>(generator)),
            ("hud", generator.subschema_for::<HudDef>()),
            ("bars", named_section::<BarDef>(generator)),
            (WheelId::SECTION, named_section::<WheelDef>(generator)),
            ("scenes", named_section::<SceneDef>(generator)),
            ("pawn_looks", named_section::<LookDef>(generator)),
            ("object_looks", named_section::<LookDef>(generator)),
            ("prop_looks", named_section::<LookDef>(generator)),
        ]
    }
}
