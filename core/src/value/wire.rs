//! Values as bytes. A type's fields are listed once, in [`wire!`], and writing, checked reading,
//! the digest and the names in a difference all come from that list.

use core::fmt;

use super::version::Version;
use crate::math::{Angle, Scalar, Share, Vec2};

/// The contents of one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A count, an index or an id.
    Whole(i64),
    /// A digest, or a generator's state.
    Bits(u64),
    /// Yes or no.
    Flag(bool),
    /// A length, a speed, or an angle in turns.
    Scalar(Scalar),
    /// A part of a whole.
    Share(Share),
    /// One of a few choices.
    Name(&'static str),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(value) => value.fmt(f),
            Self::Bits(value) => write!(f, "{value:016x}"),
            Self::Flag(value) => value.fmt(f),
            Self::Scalar(value) => value.fmt(f),
            Self::Share(value) => value.fmt(f),
            Self::Name(value) => value.fmt(f),
        }
    }
}

/// Is shown a value's numbers in order, each under the names of the fields that lead to it.
pub(crate) trait Visitor: Sized {
    fn version(&mut self) -> &mut Version;

    /// One number, as its bytes and as a person reads it.
    fn number<const N: usize>(&mut self, bytes: [u8; N], value: Value);

    #[inline]
    fn field(&mut self, _name: &'static str, value: &impl Wire) {
        value.put(self);
    }

    /// A field that version `since` brought. At its default it asks for no version.
    #[inline]
    #[cfg_attr(not(test), allow(dead_code, reason = "for fields of later versions"))]
    fn later_field<T: Wire + Default + PartialEq>(
        &mut self,
        since: u16,
        name: &'static str,
        value: &T,
    ) {
        if *value != T::default() {
            self.version().need(since);
        }
        if self.version().stated >= since {
            self.field(name, value);
        }
    }

    /// One number that holds several named parts.
    #[inline]
    fn packed<const N: usize>(&mut self, bytes: [u8; N], _parts: &[(&'static str, Value)]) {
        self.number(bytes, Value::Name("packed"));
    }
}

/// Gives the bytes of values, in order.
pub(crate) trait Input: Sized {
    fn version(&mut self) -> &mut Version;

    fn array<const N: usize>(&mut self) -> Option<[u8; N]>;

    #[inline(always)]
    fn take<T: Wire>(&mut self) -> Option<T> {
        T::take(self)
    }

    /// A field that version `since` brought. In earlier bytes it has its default.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    #[cfg_attr(not(test), allow(dead_code, reason = "for fields of later versions"))]
    fn take_later<T: Wire + Default + PartialEq>(&mut self, since: u16) -> Option<T> {
        let value = if self.version().stated >= since { self.take()? } else { T::default() };
        if value != T::default() {
            self.version().need(since);
        }
        Some(value)
    }
}

/// A value with exactly one encoding in each version.
pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut impl Visitor);

    /// `None` unless the bytes are what [`put`](Self::put) gives for some value.
    fn take(input: &mut impl Input) -> Option<Self>;
}

/// Implements [`Wire`], with the fields in the order given. The three forms:
///
/// - `struct Type { a, b }`: fields that may hold anything. An `inline` attribute before it is for
///   reading on a small processor.
/// - `checked Type { a: A, b: B } = Type::new(a, b)`: read through methods `a()` and `b()`. Bytes
///   that the constructor would change are refused. Serde follows, through the same constructor.
/// - `enum Type { 0 => Unit, 1 => Tuple(a, b), 2 => Named { a, b } }`: a byte, then the fields.
///
/// Put `#[since(2)]` before a field or variant that version 2 brought. The [`Default`] of such a
/// field's type must mean what the lack of it meant.
macro_rules! wire {
    ($($(#[$inline:meta])? struct $type:ty { $($(#[since($since:literal)])? $field:ident),* $(,)? })+) => {$(
        impl $crate::value::wire::Wire for $type {
            #[inline]
            fn put(&self, out: &mut impl $crate::value::wire::Visitor) {
                $(wire!(@put out, $field, &self.$field $(, $since)?);)*
            }

            $(#[cfg_attr(small_cpu, $inline)])?
            #[cfg_attr(not(small_cpu), inline)]
            fn take(input: &mut impl $crate::value::wire::Input) -> Option<Self> {
                Some(Self { $($field: wire!(@take input $(, $since)?)?),* })
            }
        }
    )+};
    ($(checked $type:ident {
        $($(#[since($since:literal)])? $field:ident: $of:ty),* $(,)?
    } = $make:expr;)+) => {$(
        impl $crate::value::wire::Wire for $type {
            #[inline]
            fn put(&self, out: &mut impl $crate::value::wire::Visitor) {
                $(wire!(@put out, $field, &self.$field() $(, $since)?);)*
            }

            #[cfg_attr(not(small_cpu), inline)]
            fn take(input: &mut impl $crate::value::wire::Input) -> Option<Self> {
                $(let $field: $of = wire!(@take input $(, $since)?)?;)*
                let made: Self = $make;
                ($(made.$field() == $field)&&*).then_some(made)
            }
        }

        #[cfg(feature = "serde")]
        const _: () = {
            // Of the same name, which some formats write.
            mod plain {
                #[allow(unused_imports, reason = "the fields may all be primitive")]
                use super::*;

                #[derive(serde::Serialize, serde::Deserialize)]
                pub(super) struct $type {
                    $($(#[doc = stringify!($since)] #[serde(default)])? pub(super) $field: $of),*
                }
            }

            $crate::value::serde::by_way_of! {
                $type as plain::$type: |value| plain::$type { $($field: value.$field()),* },
                |plain::$type { $($field),* }| $make;
            }
        };
    )+};
    ($(enum $type:ty {$(
        $(#[since($since:literal)])?
        $tag:literal => $variant:ident $(($($item:ident),*))? $({$($named:ident),*})?
    ),* $(,)?})+) => {$(
        impl $crate::value::wire::Wire for $type {
            fn put(&self, out: &mut impl $crate::value::wire::Visitor) {
                match self {$(
                    Self::$variant $(($($item),*))? $({$($named),*})? => {
                        $(out.version().need(wire!(@known $since));)?
                        out.number([$tag], $crate::value::wire::Value::Name(stringify!($variant)));
                        $($(out.field(stringify!($item), $item);)*)?
                        $($(out.field(stringify!($named), $named);)*)?
                    }
                )*}
            }

            fn take(input: &mut impl $crate::value::wire::Input) -> Option<Self> {
                match input.take::<u8>()? {
                    $($tag => {
                        $(input.version().need($since);)?
                        $($(let $item = input.take()?;)*)?
                        $($(let $named = input.take()?;)*)?
                        Some(Self::$variant $(($($item),*))? $({$($named),*})?)
                    })*
                    _ => None,
                }
            }
        }
    )+};
    (@put $out:ident, $field:ident, $value:expr) => { $out.field(stringify!($field), $value) };
    (@put $out:ident, $field:ident, $value:expr, $since:literal) => {
        $out.later_field(wire!(@known $since), stringify!($field), $value)
    };
    (@take $input:ident) => { $input.take() };
    (@take $input:ident, $since:literal) => { $input.take_later($since) };
    (@known $since:literal) => {{
        const SINCE: u16 = $crate::value::version::known($since);
        SINCE
    }};
}
pub(crate) use wire;

/// Implements [`Wire`] for types that are one little-endian number.
macro_rules! numbers {
    ($($type:ty as $raw:ty: |$value:ident| $to_raw:expr, $from_raw:expr, $shown:expr;)*) => {$(
        impl $crate::value::wire::Wire for $type {
            #[cfg_attr(small_cpu, inline(never))]
            #[cfg_attr(not(small_cpu), inline)]
            fn put(&self, out: &mut impl $crate::value::wire::Visitor) {
                let $value = *self;
                out.number(<$raw>::to_le_bytes($to_raw), $shown);
            }

            #[cfg_attr(small_cpu, inline(never))]
            #[cfg_attr(not(small_cpu), inline)]
            fn take(input: &mut impl $crate::value::wire::Input) -> Option<Self> {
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
    i32 as i32: |n| n, i32::from, Value::Whole(n.into());
    u64 as u64: |n| n, u64::from, Value::Bits(n);
    bool as u8: |flag| u8::from(flag), |raw| raw != 0, Value::Flag(flag);
    Scalar as i32: |n| n.raw(), Scalar::from_raw, Value::Scalar(n);
    Share as u32: |n| n.raw(), Share::from_raw, Value::Share(n);
    Angle as u16: |n| n.raw(), Angle::from_raw, Value::Scalar(n.turns());
}

wire! { #[inline(never)] struct Vec2 { x, y } }

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut impl Visitor) {
        let name = if self.is_some() { "present" } else { "absent" };
        out.number([self.is_some().into()], Value::Name(name));
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        if input.take()? { input.take().map(Some) } else { Some(None) }
    }
}

impl<const N: usize> Wire for [u8; N] {
    fn put(&self, out: &mut impl Visitor) {
        self.iter().for_each(|byte| byte.put(out));
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        input.array()
    }
}
