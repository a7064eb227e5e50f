//! `a += b` and its kin, each as `a = a + b`.

use core::ops;

use super::{Angle, Scalar, Share, Vec2};

macro_rules! assign {
    ($($trait:ident::$method:ident($op:tt): $($left:ty = $right:ty),*;)*) => {$($(
        impl ops::$trait<$right> for $left {
            #[inline]
            fn $method(&mut self, other: $right) {
                *self = *self $op other;
            }
        }
    )*)*};
}

assign! {
    AddAssign::add_assign(+): Scalar = Scalar, Vec2 = Vec2, Angle = Angle;
    SubAssign::sub_assign(-): Scalar = Scalar, Vec2 = Vec2, Angle = Angle;
    MulAssign::mul_assign(*): Scalar = Scalar, Scalar = Share, Vec2 = Scalar, Vec2 = Share, Share = Share;
    DivAssign::div_assign(/): Scalar = Scalar, Vec2 = Scalar;
}
