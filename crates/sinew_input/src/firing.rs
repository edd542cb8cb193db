//! When a control counts as down, and how far an action has got.

/// The default magnitude at which a control counts as down.
pub(crate) const ACTUATION: f32 = 0.5;

/// Whether `magnitude` is down. A control comes up lower than it goes down, so a tremble is one press.
#[inline]
pub(crate) fn is_down(magnitude: f32, was_down: bool, actuation: f32) -> bool {
    const RELEASE_FRACTION: f32 = 0.8;

    magnitude >= if was_down { actuation * RELEASE_FRACTION } else { actuation }
}

/// How far a trigger, a binding or an action has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Firing {
    /// At rest.
    #[default]
    None,
    /// Under way, such as a hold that is not yet long enough.
    Ongoing,
    /// Firing.
    Triggered,
}

impl Firing {
    /// `Triggered` if `fires`, else `Ongoing` if `under_way`, else `None`.
    #[inline]
    pub fn of(fires: bool, under_way: bool) -> Self {
        match (fires, under_way) {
            (true, _) => Self::Triggered,
            (false, true) => Self::Ongoing,
            (false, false) => Self::None,
        }
    }
}
