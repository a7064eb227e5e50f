//! Values as bytes. A type's fields are listed once, in [`wire!`], and writing, checked reading,
//! the digest and the names in a difference all come from that list.

use super::Value;
use super::reader::Reader;
use crate::math::{Angle, Scalar, Share};

/// Is shown a value's numbers in order, each under the names of the fields that lead to it.
pub(crate) trait Visitor: Sized {
    /// One number, as its bytes and as a person reads it.
    fn number<const N: usize>(&mut self, bytes: [u8; N], value: Value);

    #[inline(always)]
    fn field(&mut self, _name: &'static str, value: &impl Wire) {
        value.put(self);
    }

    /// One number that holds several named parts.
    #[inline(always)]
    fn packed<const N: usize>(&mut self, bytes: [u8; N], _parts: &[(&'static str, Value)]) {
        self.number(bytes, Value::Name("packed"));
    }
}

/// A value with exactly one encoding.
pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut impl Visitor);

    /// `None` unless the bytes are what [`put`](Self::put) gives for some value.
    fn take(input: &mut Reader<'_>) -> Option<Self>;
}

/// Implements [`Wire`], with the fields in the order given. The three forms:
///
/// - `struct Type { a, b }`: fields that may hold anything.
/// - `checked Type { a: A, b: B } = Type::new(a, b)`: read through methods `a()` and `b()`. Bytes
///   that the constructor would change are refused.
/// - `enum Type { 0 => Unit, 1 => Tuple(a, b), 2 => Named { a, b } }`: a byte, then the fields.
macro_rules! wire {
    ($(struct $type:ty { $($field:ident),* $(,)? })+) => {$(
        impl $crate::persist::state::wire::Wire for $type {
            #[inline]
            fn put(&self, out: &mut impl $crate::persist::state::wire::Visitor) {
                $(out.field(stringify!($field), &self.$field);)*
            }

            #[inline]
            fn take(input: &mut $crate::persist::state::reader::Reader<'_>) -> Option<Self> {
                Some(Self { $($field: input.take()?),* })
            }
        }
    )+};
    ($(checked $type:ty { $($field:ident: $of:ty),* $(,)? } = $make:expr;)+) => {$(
        impl $crate::persist::state::wire::Wire for $type {
            #[inline]
            fn put(&self, out: &mut impl $crate::persist::state::wire::Visitor) {
                $(out.field(stringify!($field), &self.$field());)*
            }

            #[inline]
            fn take(input: &mut $crate::persist::state::reader::Reader<'_>) -> Option<Self> {
                $(let $field: $of = input.take()?;)*
                let made: Self = $make;
                ($(made.$field() == $field)&&*).then_some(made)
            }
        }
    )+};
    ($(enum $type:ty {$(
        $tag:literal => $variant:ident $(($($item:ident),*))? $({$($named:ident),*})?
    ),* $(,)?})+) => {$(
        impl $crate::persist::state::wire::Wire for $type {
            fn put(&self, out: &mut impl $crate::persist::state::wire::Visitor) {
                match self {$(
                    Self::$variant $(($($item),*))? $({$($named),*})? => {
                        out.number([$tag], $crate::persist::state::Value::Name(stringify!($variant)));
                        $($(out.field(stringify!($item), $item);)*)?
                        $($(out.field(stringify!($named), $named);)*)?
                    }
                )*}
            }

            fn take(input: &mut $crate::persist::state::reader::Reader<'_>) -> Option<Self> {
                match input.take::<u8>()? {
                    $($tag => {
                        $($(let $item = input.take()?;)*)?
                        $($(let $named = input.take()?;)*)?
                        Some(Self::$variant $(($($item),*))? $({$($named),*})?)
                    })*
                    _ => None,
                }
            }
        }
    )+};
}
pub(crate) use wire;

/// Implements [`Wire`] for types that are one little-endian number.
macro_rules! numbers {
    ($($type:ty as $raw:ty: |$value:ident| $to_raw:expr, $from_raw:expr, $shown:expr;)*) => {$(
        impl $crate::persist::state::wire::Wire for $type {
            #[inline(always)]
            fn put(&self, out: &mut impl $crate::persist::state::wire::Visitor) {
                let $value = *self;
                out.number(<$raw>::to_le_bytes($to_raw), $shown);
            }

            #[inline(always)]
            fn take(input: &mut $crate::persist::state::reader::Reader<'_>) -> Option<Self> {
                let raw = <$raw>::from_le_bytes(input.array()?);
                let $value: Self = $from_raw(raw);
                ($to_raw == raw).then_some($value)
            }
        }
    )*};
}
pub(crate) use numbers;

numbers! {
    u8 as u8: |n| n, u8::from, Value::Whole(n.into());
    u16 as u16: |n| n, u16::from, Value::Whole(n.into());
    u32 as u32: |n| n, u32::from, Value::Whole(n.into());
    i16 as i16: |n| n, i16::from, Value::Whole(n.into());
    u64 as u64: |n| n, u64::from, Value::Bits(n);
    bool as u8: |flag| u8::from(flag), |raw| raw != 0, Value::Flag(flag);
    Scalar as i32: |n| n.raw(), Scalar::from_raw, Value::Scalar(n);
    Share as u32: |n| n.raw(), Share::from_raw, Value::Share(n);
    Angle as u16: |n| n.raw(), Angle::from_raw, Value::Scalar(n.turns());
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut impl Visitor) {
        let name = if self.is_some() { "present" } else { "absent" };
        out.number([self.is_some().into()], Value::Name(name));
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        if input.take()? { input.take().map(Some) } else { Some(None) }
    }
}

impl<const N: usize> Wire for [u8; N] {
    fn put(&self, out: &mut impl Visitor) {
        self.iter().for_each(|byte| byte.put(out));
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        input.array()
    }
}
