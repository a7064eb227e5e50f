//! Serde for the values whose fields are private. They are read through their constructors, so no
//! input can make one that the core could not.

use crate::math::{Angle, Scalar, Share};

/// Implements both traits by way of a plain form.
macro_rules! by_way_of {
    ($($type:ty as $plain:ty: $write:expr, $read:expr;)*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(Self) -> $plain = $write;
                serde::Serialize::serialize(&write(*self), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$plain as serde::Deserialize>::deserialize(deserializer).map($read)
            }
        }
    )*};
}
pub(crate) use by_way_of;

by_way_of! {
    Scalar as i32: Scalar::raw, Scalar::from_raw;
    Share as u32: Share::raw, Share::from_raw;
    Angle as u16: Angle::raw, Angle::from_raw;
}
