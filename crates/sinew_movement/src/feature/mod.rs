//! The feature system: ways of moving that share one mover.

mod allocation;
mod context;
mod erased;
mod list;
mod registry;
mod snapshot;
mod wire;

pub(crate) use allocation::FeatureSlot;
pub use context::MoveContext;
pub(crate) use erased::Hook;
pub use list::Features;
pub use registry::{FeatureUse, MovementExtensions};
use sinew_core::Tag;
use sinew_core::data::PlainState;
pub use snapshot::{MoveSnapshot, SnapshotSection};
pub use wire::{FeatureMismatch, VisibleFeatureStates};

use crate::{MoveMode, Mover};

/// A mode that a [`Feature`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    name: &'static str,
    yields: bool,
    endures: bool,
}

impl Mode {
    /// A mode that other features leave alone, and that a stun, an impulse or a force ends.
    pub const fn new(name: &'static str) -> Self {
        Self { name, yields: false, endures: false }
    }

    /// The mode's name, as packs and events spell it.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Lets other features take over from this mode, as a ladder does from swimming.
    pub const fn yielding(self) -> Self {
        Self { yields: true, ..self }
    }

    /// Keeps this mode through stuns, impulses and forces. A force moves the pawn in place of the mode's step.
    pub const fn enduring(self) -> Self {
        Self { endures: true, ..self }
    }
}

/// A way of moving. The type holds its settings, which a pack gives. Every method is optional.
///
/// It must keep all that changes in `State`, and then it is predicted, rolled back and saved with the pawn.
///
/// ```
/// use sinew_core::collision::Flat;
/// use sinew_core::{Time, Vec3};
/// use sinew_movement::{Feature, Features, Mode, MoveContext, MoveInput, Mover, MoverDef};
///
/// /// Holding jump in a fall glides.
/// struct Glider;
///
/// impl Feature for Glider {
///     const NAME: &'static str = "glider";
///     const MODES: &'static [Mode] = &[Mode::new("gliding")];
///     type State = ();
///
///     fn before_movement(&self, _: &mut (), pawn: &mut MoveContext) {
///         if pawn.input.jump && pawn.is_falling() && pawn.mover.velocity.y < -2.0 {
///             pawn.enter(0);
///         }
///     }
///
///     fn step(&self, _: &mut (), _mode: u8, pawn: &mut MoveContext) {
///         pawn.glide(pawn.input.facing * 8.0 - Vec3::Y);
///         if !pawn.input.jump || pawn.mover.velocity.y == 0.0 {
///             pawn.leave();
///         }
///     }
/// }
///
/// let features = Features::default().with(Glider)?;
/// let (mut mover, mut input) = (Mover::at(Vec3::Y * 20.0), MoveInput::toward(Vec3::X));
/// input.jump = true;
/// for _ in 0..120 {
///     features.step(&mut mover, &MoverDef::default(), &input, &Flat, Time::from_frames(1));
/// }
/// assert_eq!(features.mode_name(mover.mode), "gliding");
/// # Ok::<(), String>(())
/// ```
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Feature: Send + Sync + 'static {
    /// The name that packs call the feature by.
    const NAME: &'static str;
    /// The feature's modes. It names each by its index here, and the pawn's list gives them their numbers.
    const MODES: &'static [Mode] = &[];
    /// Each reason that the feature may give to [`MoveContext::refuse`].
    const REASONS: &'static [&'static str] = &[];

    /// Whether the feature has an [`after_movement`](Self::after_movement). False spares the call on each tick.
    const ACTS_AFTER_MOVEMENT: bool = true;
    /// Whether the feature has a [`max_speed`](Self::max_speed). False spares the call on each tick.
    const CHANGES_SPEED: bool = true;

    /// What the feature keeps between ticks.
    type State: PlainState + PartialEq;

    /// One entry for each input bit that the feature wants: the tag of the native action that holds the bit, if any does.
    fn inputs(&self) -> Vec<Option<Tag>> {
        Vec::new()
    }

    /// Checks the settings at load.
    ///
    /// # Errors
    /// What is wrong with them, in a designer's words.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// The state that the feature starts with.
    fn initialise(&self) -> Self::State {
        Self::State::default()
    }

    /// Called once, before the pawn's first step with this feature.
    fn begin(&self, state: &mut Self::State, pawn: &mut MoveContext<'_>) {}

    /// Called once, when the pawn leaves the world.
    fn end(&self, state: &mut Self::State, pawn: &mut MoveContext<'_>) {}

    /// Called on each tick before the move, in any mode. This is the place to enter one.
    fn before_movement(&self, state: &mut Self::State, pawn: &mut MoveContext<'_>) {}

    /// Moves the pawn, on each tick that it is in one of this feature's modes.
    fn step(&self, state: &mut Self::State, mode: u8, pawn: &mut MoveContext<'_>) {}

    /// Called on each tick after the move, in any mode.
    fn after_movement(&self, state: &mut Self::State, pawn: &mut MoveContext<'_>) {}

    /// Called when a walking or falling pawn asks to jump. True uses the press up.
    fn take_over_jump(&self, state: &mut Self::State, pawn: &mut MoveContext<'_>) -> bool {
        false
    }

    /// Whether a plain jump may happen.
    fn allow_jump(&self, state: &Self::State, pawn: &MoveContext<'_>) -> bool {
        true
    }

    /// The top speed of walking, falling and flying, given what it is so far.
    fn max_speed(&self, state: &Self::State, speed: f32, pawn: &MoveContext<'_>) -> f32 {
        speed
    }

    /// Called when the pawn's mode has changed, whoever changed it.
    fn mode_changed(&self, state: &mut Self::State, from: MoveMode, pawn: &mut MoveContext<'_>) {}

    /// Called on a client when the server's state has arrived, before moves are replayed from it.
    fn corrected(&self, state: &Self::State, mover: &Mover) {}

    /// Whether the feature's state is counting toward something, so that commands must go out at once.
    /// It always is in one of its modes.
    fn is_counting(&self, state: &Self::State) -> bool {
        false
    }

    /// The part of the feature's state that other players see. By default they see none.
    fn shown(&self, state: &Self::State) -> Self::State {
        Self::State::default()
    }

    /// Adds lines to the feature's section of a snapshot, which already has the state's fields that are not at their defaults.
    fn describe(&self, state: &Self::State, section: &mut SnapshotSection) {}
}
