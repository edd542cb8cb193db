//! Modifiers: functions that shape a value on its way to the triggers.

pub(crate) mod built_in;

use sinew_core::{Time, Vec2, Vec3};

sinew_core::define_site!(
    /// One use of a [`Modifier`].
    ModifierId, "$at:modifier"
);

/// What a modifier may read besides the value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModifierContext {
    /// The length of this tick.
    pub dt: Time,
    /// The direction along the pawn's cover in stick space, while it is in cover.
    pub cover: Option<Vec2>,
}

/// Shapes a value. Add one with [`InputExtensions::add_modifier`](crate::InputExtensions::add_modifier).
///
/// It is not called while its input and its memory are both zero.
pub trait Modifier: Send + Sync + 'static {
    /// The new value. `memory` belongs to this use and this player, and starts at zero.
    fn apply(&self, value: Vec3, memory: &mut Vec3, context: &ModifierContext) -> Vec3;

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong with them, in a designer's words.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// The part of `input` that runs along the cover. A tangent with no length counts as (1, 0).
pub fn project_on_cover(input: Vec2, tangent: Vec2) -> Vec2 {
    let along = tangent.normalize_or(Vec2::X);
    along * input.dot(along)
}

/// The result of a check of settings: `otherwise` is the message if the condition does not hold.
pub(crate) fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
