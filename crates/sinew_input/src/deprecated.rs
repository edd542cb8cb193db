//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`CommandBuilder`](crate::CommandBuilder).
#[deprecated(note = "renamed to `CommandBuilder`")]
pub type Commander = crate::CommandBuilder;

/// The earlier name of [`DeviceRouter`](crate::DeviceRouter).
#[deprecated(note = "renamed to `DeviceRouter`")]
pub type Seats = crate::DeviceRouter;

/// The earlier name of [`ActionDiagnosis`](crate::ActionDiagnosis).
#[deprecated(note = "renamed to `ActionDiagnosis`")]
pub use crate::ActionDiagnosis as Why;

impl crate::DeviceRouter {
    /// The earlier name of [`DeviceRouter::player_of`](Self::player_of).
    #[deprecated(note = "renamed to `player_of`")]
    pub fn seat_of(&self, device: crate::DeviceId) -> Option<usize> {
        self.player_of(device)
    }
}
