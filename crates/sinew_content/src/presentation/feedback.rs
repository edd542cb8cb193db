//! What cues and events sound, look and feel like.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_combat::{WeaponClass, WeaponDef, WeaponId};
use sinew_core::Tag;
use sinew_core::data::{Loader, Value};

use super::{Presentation, Rgb, SoundId};

sinew_core::define_id!(
    /// Names a [`FeedbackDef`].
    FeedbackId, "$id:feedback", "feedback"
);
sinew_core::define_id!(
    /// Names a [`ParticlesDef`].
    ParticlesId, "$id:particles", "particles"
);

/// Something that a pawn does or suffers, which needs no cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occasion {
    /// The pawn fires. It is shown at the muzzle.
    Fired,
    /// The pawn's ray or projectile lands, with no blast. It is shown there.
    Impact,
    /// The pawn's projectile explodes. It is shown there.
    Blast,
    /// The pawn swings.
    Swung,
    /// The pawn ends a reload.
    Reloaded,
    /// The pawn draws a weapon.
    Drawn,
    /// The pawn is hit.
    Hit,
    /// The pawn parries a hit, or is proof against it.
    HitDenied,
    /// The pawn hits another.
    HitDealt,
    /// The pawn jumps.
    Jumped,
    /// The pawn lands.
    Landed,
    /// The pawn dies.
    Died,
    /// The pawn gains an item.
    ItemGained,
    /// The pawn uses an object.
    Interacted,
}

/// A pad's vibration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rumble {
    /// The strength of the slow motor, from 0 to 1.
    pub strong: f32,
    /// The strength of the fast motor, from 0 to 1.
    pub weak: f32,
    /// The seconds that it lasts.
    pub time: f32,
}

/// What is played for a cue or an occasion, as `[feedback.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FeedbackDef {
    /// The cue that this is for, with those under it. A looping cue repeats its sound and its particles.
    pub cue: Option<Tag>,
    /// The occasion that this is for, in place of a cue.
    pub on: Option<Occasion>,
    /// The classes of weapon that this is for; any by default.
    pub classes: Vec<WeaponClass>,
    /// The weapons that this is for; any by default.
    pub weapons: Vec<WeaponId>,
    /// The sound to play.
    pub sound: Option<SoundId>,
    /// The particles to show.
    pub particles: Option<ParticlesId>,
    /// The colour of a streak from the muzzle to where a ray or a cue ends.
    pub tracer: Option<Rgb>,
    /// The vibration of the pad of the pawn's player.
    pub rumble: Option<Rumble>,
    /// How hard the pawn's camera shakes, from 0 to 1.
    pub shake: f32,
    /// The metres within which every camera shakes and every pad vibrates, less with distance. With 0, only the pawn's own do.
    pub radius: f32,
    /// Whether this is only for the pawn's own player, as the tick of a hit marker is.
    pub own: bool,
}

impl FeedbackDef {
    pub(super) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        loader.require(
            self.cue.is_none() || self.on.is_none(),
            node.at("on"),
            "feedback is for a `cue` or for an occasion, and not both",
        );
        loader.require(
            self.cue.is_some() || self.on.is_some() || node.entries().is_empty(),
            node,
            "feedback needs a `cue`, or an occasion in `on`",
        );
        loader.require_within(node, "shake", self.shake, 0.0..=1.0);
        loader.require_within(node, "radius", self.radius, 0.0..=1000.0);

        if let Some(Rumble { strong, weak, time }) = self.rumble {
            loader.require_within(node.at("rumble"), "strong", strong, 0.0..=1.0);
            loader.require_within(node.at("rumble"), "weak", weak, 0.0..=1.0);
            loader.require_within(node.at("rumble"), "time", time, 0.01..=10.0);
        }
    }
}

/// A burst of particles, as `[particles.NAME]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ParticlesDef {
    /// The particles' colour; white by default.
    pub color: Rgb,
    /// How opaque the particles are, from 0 to 1; 1 by default.
    pub opacity: f32,
    /// The number of particles; 8 by default.
    pub count: u8,
    /// The most that a particle's speed is, in m/s; 3 by default.
    pub speed: f32,
    /// The degrees by which a particle may stray from the way that the burst points; 180 by default.
    pub spread: f32,
    /// A particle's width at the start and at the end, in metres; 0.08 and 0 by default.
    pub size: [f32; 2],
    /// The seconds that a particle lasts; 0.35 by default.
    pub time: f32,
    /// The gravity on the particles, in m/s².
    pub gravity: f32,
}

impl Default for ParticlesDef {
    fn default() -> Self {
        Self {
            color: Rgb([255; 3]),
            opacity: 1.0,
            count: 8,
            speed: 3.0,
            spread: 180.0,
            size: [0.08, 0.0],
            time: 0.35,
            gravity: 0.0,
        }
    }
}

impl ParticlesDef {
    pub(super) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        for (key, value, range) in [
            ("opacity", self.opacity, 0.0..=1.0),
            ("speed", self.speed, 0.0..=1000.0),
            ("spread", self.spread, 0.0..=180.0),
            ("size", self.size[0], 0.0..=100.0),
            ("size", self.size[1], 0.0..=100.0),
            ("time", self.time, 0.01..=30.0),
            ("gravity", self.gravity, -100.0..=100.0),
        ] {
            loader.require_within(node, key, value, range);
        }
    }
}

impl Presentation {
    /// The feedback for an occasion. Of those that suit the weapon, one that names it comes first, then the pack's
    /// own before a built-in one, and then one that names its class.
    pub fn feedback_on(
        &self,
        occasion: Occasion,
        weapon: Option<(WeaponId, &WeaponDef)>,
    ) -> Option<&FeedbackDef> {
        let suits = |def: &&FeedbackDef| {
            def.on == Some(occasion)
                && (def.weapons.is_empty()
                    || weapon.is_some_and(|(id, _)| def.weapons.contains(&id)))
                && (def.classes.is_empty()
                    || weapon.is_some_and(|(_, own)| def.classes.contains(&own.class)))
        };

        let rank = |(id, def): &(FeedbackId, &FeedbackDef)| {
            let is_built_in = self.names.of(*id).starts_with("built_in.");
            (!def.weapons.is_empty(), !is_built_in, !def.classes.is_empty())
        };
        self.feedback.iter().filter(|(_, def)| suits(def)).max_by_key(rank).map(|(_, def)| def)
    }

    /// The feedback for a cue: that of its own tag, or else of the nearest above it.
    pub fn feedback_for(&self, cue: Tag) -> Option<&FeedbackDef> {
        let covers = |tag: &Tag| cue.matches(*tag);
        let bound =
            self.feedback.iter().filter_map(|(_, def)| Some((def.cue.filter(covers)?, def)));
        bound.max_by_key(|(tag, _)| self.names.tags().name(*tag).len()).map(|(_, def)| def)
    }
}
