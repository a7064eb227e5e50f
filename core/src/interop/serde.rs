//! Serde for the values whose fields are private. They are read through their constructors, so no
//! input can make one that the core could not.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::persist::state::types::checked_types;
use crate::{Air, Angle, Attractor, Gravity, Material, Scalar, Share, Sides, Vec2, Wind};

/// Implements both traits by way of a plain form.
macro_rules! by_way_of {
    ($($type:ty as $plain:ty: $write:expr, $read:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(Self) -> $plain = $write;
                write(*self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$plain>::deserialize(deserializer).map($read)
            }
        }
    )*};
}

by_way_of! {
    Scalar as i32: Scalar::raw, Scalar::from_raw;
    Share as u32: Share::raw, Share::from_raw;
    Angle as u16: Angle::raw, Angle::from_raw;
    Sides as u8: |sides| sides.0, |raw| Sides(raw & 15);
}

/// The plain form is a struct of what the methods of these names return.
macro_rules! by_fields {
    ($(checked $type:ident { $($field:ident: $of:ty),* $(,)? } = $make:expr;)*) => {$(
        const _: () = {
            type Fields = plain::$type;

            // Of the same name, which some formats write.
            mod plain {
                use super::*;

                #[derive(Serialize, Deserialize)]
                pub(super) struct $type { $(pub(super) $field: $of),* }
            }

            by_way_of! {
                $type as Fields: |value| Fields { $($field: value.$field()),* },
                |Fields { $($field),* }| $make;
            }
        };
    )*};
}

checked_types!(by_fields);
