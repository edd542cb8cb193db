//! The id of an action, which its definition and its triggers both use.

sinew_core::define_id!(
    /// Names an [`ActionDef`].
    ActionId, "$id:action", "actions"
);
