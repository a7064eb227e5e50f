//! Vectors to and from those of other engines. They round as [`Vec2::from_f32`] does.

use crate::Vec2;

macro_rules! convert {
    ($($type:ty: $from:ident, $to:ident;)*) => {$(
        impl From<$type> for Vec2 {
            fn from(vector: $type) -> Self {
                Self::$from(vector.x, vector.y)
            }
        }

        impl From<Vec2> for $type {
            fn from(vector: Vec2) -> Self {
                vector.$to().into()
            }
        }
    )*};
}

convert! {
    mint::Vector2<f32>: from_f32, to_f32;
    mint::Point2<f32>: from_f32, to_f32;
    mint::Vector2<f64>: from_f64, to_f64;
    mint::Point2<f64>: from_f64, to_f64;
}

impl mint::IntoMint for Vec2 {
    type MintType = mint::Vector2<f32>;
}
