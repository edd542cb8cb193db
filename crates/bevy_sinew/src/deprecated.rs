//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

impl crate::Sinew {
    /// The earlier name of [`Sinew::animation_library`](Self::animation_library).
    #[deprecated(note = "renamed to `animation_library`")]
    pub fn repertoire(&self) -> &std::sync::Arc<sinew::anim::AnimationLibrary> {
        self.animation_library()
    }
}

#[cfg(feature = "animation")]
impl crate::Animated {
    /// The earlier name of [`Animated::animator`](Self::animator).
    #[deprecated(note = "renamed to `animator`")]
    pub fn performer(&self) -> Option<&sinew::stage::Animator> {
        self.animator()
    }
}
