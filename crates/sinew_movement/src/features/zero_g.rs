//! Weightlessness.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::level::VolumeKind;
use sinew_core::{Tag, TagQuery, Vec3, math};

use super::check_limits;
use crate::{Feature, Mode, MoveContext, Stance};

/// In a zero-G volume, input is thrust and the pawn keeps its velocity.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ZeroG {
    /// Only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// While the pawn's tags pass this, it is weightless anywhere.
    pub anywhere_when: Option<TagQuery>,
    /// The acceleration of full input; 6 by default.
    pub thrust: f32,
    /// The most speed that thrust gives; 8 by default.
    pub speed: f32,
    /// Braking with no input; 0 by default.
    pub damping: f32,
    /// An input that thrusts against the velocity.
    pub brake: Option<Tag>,
}

impl Default for ZeroG {
    fn default() -> Self {
        Self { when: None, anywhere_when: None, thrust: 6.0, speed: 8.0, damping: 0.0, brake: None }
    }
}

impl ZeroG {
    /// The mode of a pawn that floats.
    pub const FLOATING: Mode = Mode::new("floating").yielding().enduring();

    /// `velocity` after so many seconds of `wish`, or of braking.
    fn drift(&self, velocity: Vec3, wish: Vec3, braking: bool, scale: f32, seconds: f32) -> Vec3 {
        if braking || wish == Vec3::ZERO {
            return velocity.move_towards(
                Vec3::ZERO,
                if braking { self.thrust } else { self.damping } * seconds,
            );
        }

        (velocity + wish * (self.thrust * seconds))
            .clamp_length_max(math::at_least(velocity.length(), self.speed * scale))
    }
}

impl Feature for ZeroG {
    const NAME: &'static str = "zero_g";
    const MODES: &'static [Mode] = &[Self::FLOATING];
    const ACTS_AFTER_MOVEMENT: bool = false;
    const CHANGES_SPEED: bool = false;
    type State = ();

    fn inputs(&self) -> Vec<Option<Tag>> {
        vec![self.brake]
    }

    fn check(&self) -> Result<(), String> {
        check_limits(&[
            ("thrust", self.thrust, 1e5),
            ("speed", self.speed, 200.0),
            ("damping", self.damping, 1e5),
        ])
    }

    fn before_movement(&self, (): &mut (), pawn: &mut MoveContext<'_>) {
        let body = pawn.capsule();
        let mut weightless =
            self.anywhere_when.is_some() && pawn.passes(self.anywhere_when.as_ref());
        pawn.level.volumes(&body, &mut |volume| {
            weightless |= volume.is == VolumeKind::ZeroG && volume.contains(body.axis()[0])
        });

        match (weightless && pawn.passes(self.when.as_ref()), pawn.mode()) {
            (true, None) if pawn.is_afoot() => {
                pawn.lift_off();
                pawn.enter(0);
            }
            (false, Some(_)) => pawn.leave(),
            _ => {}
        }
    }

    fn step(&self, (): &mut (), _: u8, pawn: &mut MoveContext<'_>) {
        pawn.set_stance(Stance::Standing);
        pawn.glide(self.drift(
            pawn.mover.velocity,
            pawn.wish_in_space(),
            pawn.held(0),
            pawn.speed_scale(),
            pawn.seconds(),
        ));
    }
}
