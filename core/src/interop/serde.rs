//! Serde for the values whose fields are private. They are read through their constructors, so no
//! input can make one that the core could not.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    ($($type:ident { $($field:ident: $of:ty),* } = $make:expr;)*) => {$(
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

by_fields! {
    Air { density: Share } = Air::new(density);
    Gravity { acceleration: Vec2, terminal: Scalar } = Gravity::new(acceleration, terminal);
    Wind { velocity: Vec2, density: Share } = Wind::new(velocity, density);
    Attractor { center: Vec2, strength: Scalar, radius: Scalar } =
        Attractor::new(center, strength, radius);
    Material {
        mass: Scalar, bounce: Share, friction: Share, grip: Scalar, life: Option<u16>, fade: u16
    } = {
        let surface = Material::new().with_bounce(bounce).with_friction(friction).with_grip(grip);
        life.map_or(surface, |life| surface.with_life(life, fade)).with_mass(mass)
    };
}
