//! The macro behind the `with_` methods of plain data types.

/// Writes `const fn with_field(self, field) -> Self` for each line `with_field(field: Type);`.
macro_rules! builders {
    ($($method:ident($field:ident: $type:ty);)*) => {$(
        #[doc = concat!("With [`", stringify!($field), "`](Self::", stringify!($field), ") set.")]
        #[must_use]
        pub const fn $method(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

pub(crate) use builders;
