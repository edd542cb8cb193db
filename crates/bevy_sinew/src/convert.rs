//! Bevy and Sinew are on different versions of glam, so vectors are converted at the edge.

use bevy::math::{Quat, Vec2, Vec3};
use sinew::core;

/// Makes one of Sinew's vectors or rotations into Bevy's.
pub trait ToBevy {
    /// Bevy's type.
    type Bevy;
    /// The same numbers in Bevy's type.
    fn to_bevy(self) -> Self::Bevy;
}

/// Makes one of Bevy's vectors or rotations into Sinew's.
pub trait ToSinew {
    /// Sinew's type.
    type Sinew;
    /// The same numbers in Sinew's type.
    fn to_sinew(self) -> Self::Sinew;
}

macro_rules! both_ways {
    ($($name:ident)*) => {$(
        impl ToBevy for core::$name {
            type Bevy = $name;
            fn to_bevy(self) -> $name {
                $name::from_array(self.to_array())
            }
        }

        impl ToSinew for $name {
            type Sinew = core::$name;
            fn to_sinew(self) -> core::$name {
                core::$name::from_array(self.to_array())
            }
        }
    )*};
}

both_ways!(Vec2 Vec3 Quat);
