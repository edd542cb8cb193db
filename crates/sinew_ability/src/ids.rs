//! The ids of attributes, effects and abilities, whose definitions all name each other.

sinew_core::define_id!(
    /// The id of an [`EffectDef`].
    EffectId, "$id:effect", "effects"
);

sinew_core::define_id!(
    /// The id of an [`AttributeDef`].
    AttributeId, "$id:attribute", "attributes"
);

sinew_core::define_id!(
    /// The id of an attribute set: a list of attributes that a pawn type or a cell brings.
    AttributeSetId, "$id:attribute set", "attribute_sets"
);

sinew_core::define_id!(
/// The id of an [`AbilityDef`].
    AbilityId, "$id:ability", "abilities"
);

sinew_core::define_id!(
    /// The id of an ability set: a list of abilities that are granted together.
    AbilitySetId, "$id:ability set", "ability_sets"
);
