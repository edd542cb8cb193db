//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`MontagePlayer`](crate::MontagePlayer).
#[deprecated(note = "renamed to `MontagePlayer`")]
pub type Director = crate::MontagePlayer;

/// The earlier name of [`Animator`](crate::Animator).
#[deprecated(note = "renamed to `Animator`")]
pub type Performer = crate::Animator;

impl crate::MontagePlayer {
    /// The earlier name of [`MontagePlayer::handle_event`](Self::handle_event).
    #[deprecated(note = "renamed to `handle_event`")]
    pub fn hear(&mut self, simulation: &sinew_sim::Simulation, event: &sinew_sim::Event) {
        self.handle_event(simulation, event);
    }

    /// The earlier name of [`MontagePlayer::library`](Self::library).
    #[deprecated(note = "renamed to `library`")]
    pub fn repertoire(&self) -> &std::sync::Arc<sinew_anim::AnimationLibrary> {
        self.library()
    }
}
