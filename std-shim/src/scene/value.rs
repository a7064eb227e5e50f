//! Typed, checked values out of TOML. Each knows its key and its place, for messages.

use std::fmt::Display;
use std::ops::RangeInclusive;

use bitfall::{Scalar, Share, Vec2};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Fault, Result, excerpt, hint};

/// What a number may be, both ends included.
pub(super) type Bounds = RangeInclusive<f64>;

/// Any length or coordinate that a scalar holds.
pub(super) const COORDINATE: Bounds = -32_767.0..=32_767.0;
pub(super) const LENGTH: Bounds = 0.0..=32_767.0;
/// A component of a velocity or an acceleration.
pub(super) const VELOCITY: Bounds = -*SPEED.end()..=*SPEED.end();
pub(super) const SPEED: Bounds = 0.0..=bitfall::MAX_SPEED.to_f64();

/// A table, inline or not.
pub(super) struct Table<'a> {
    entries: &'a DeTable<'a>,
    /// Its key from the root, which has none.
    path: String,
    offset: Option<usize>,
}

impl<'a> Table<'a> {
    pub(super) fn root(entries: &'a DeTable<'a>) -> Self {
        Self { entries, path: String::new(), offset: None }
    }

    /// Refuses any key that is not one of `keys`.
    pub(super) fn only(self, keys: &[&str]) -> Result<Self> {
        let unknown = self.values().filter(|value| !keys.contains(&value.key));
        match unknown.min_by_key(Value::offset) {
            Some(value) => {
                Err(value.fault(format!("unknown key; {}", hint(value.key, keys.iter().copied()))))
            }
            None => Ok(self),
        }
    }

    /// Its values, in no particular order.
    fn values(&self) -> impl Iterator<Item = Value<'_>> {
        let parent = &self.path;
        (self.entries.iter()).map(move |(key, node)| Value {
            node,
            parent,
            key: key.get_ref(),
            index: None,
        })
    }

    /// Its values, in the order of the file.
    pub(super) fn in_order(&self) -> Vec<Value<'_>> {
        let mut values: Vec<_> = self.values().collect();
        values.sort_by_key(Value::offset);
        values
    }

    pub(super) fn get<'t>(&'t self, key: &'t str) -> Option<Value<'t>> {
        self.entries.get(key).map(|node| Value { node, parent: &self.path, key, index: None })
    }

    /// The value of a key that has no default.
    pub(super) fn need<'t>(&'t self, key: &'t str) -> Result<Value<'t>> {
        self.get(key).ok_or_else(|| self.missing(key, "it has no default"))
    }

    /// Reads a key that may be left out.
    pub(super) fn read<'t, T>(
        &'t self,
        key: &'t str,
        read: impl FnOnce(Value<'t>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub(super) fn scalar_or(&self, key: &str, bounds: Bounds, default: Scalar) -> Result<Scalar> {
        Ok(self.read(key, |value| value.scalar(bounds))?.unwrap_or(default))
    }

    pub(super) fn share_or(&self, key: &str, default: Share) -> Result<Share> {
        Ok(self.read(key, |value| value.number(0.0..=1.0))?.map_or(default, Share::from_f64))
    }

    pub(super) fn whole_or<T: Whole>(
        &self,
        key: &str,
        bounds: RangeInclusive<T>,
        default: T,
    ) -> Result<T> {
        Ok(self.read(key, |value| value.whole(bounds))?.unwrap_or(default))
    }

    /// The entries of `[[key]]`, of which there may be `most`.
    pub(super) fn list<'t>(&'t self, key: &'t str, most: usize) -> Result<Vec<Value<'t>>> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        if list.node.get_ref().is_table() {
            return Err(list.fault(format!("is a list of tables; write [[{key}]]")));
        }
        list.items(most)
    }

    pub(super) fn missing(&self, key: &str, advice: &str) -> Fault {
        let cause = format!("is missing; {advice}");
        Fault { offset: self.offset, key: join(&self.path, key), cause }
    }

    pub(super) fn fault(&self, cause: impl Display) -> Fault {
        Fault { offset: self.offset, key: self.path.clone(), cause: cause.to_string() }
    }
}

fn join(parent: &str, key: &str) -> String {
    if parent.is_empty() { excerpt(key) } else { format!("{parent}.{}", excerpt(key)) }
}

/// An unsigned integer type.
pub(super) trait Whole: TryFrom<i128> + PartialOrd + Display {}
impl<T: TryFrom<i128> + PartialOrd + Display> Whole for T {}

/// The value of a key, or an item of a list.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    node: &'a Spanned<DeValue<'a>>,
    parent: &'a str,
    pub(super) key: &'a str,
    index: Option<usize>,
}

impl<'a> Value<'a> {
    pub(super) fn offset(&self) -> usize {
        self.node.span().start
    }

    fn path(self) -> String {
        let path = join(self.parent, self.key);
        if let Some(index) = self.index { format!("{path}[{index}]") } else { path }
    }

    pub(super) fn fault(self, cause: impl Display) -> Fault {
        Fault { offset: Some(self.offset()), key: self.path(), cause: cause.to_string() }
    }

    /// Says what it should have been, and what it is.
    pub(super) fn must_be(self, wanted: impl Display) -> Fault {
        let found = match self.node.get_ref() {
            DeValue::Integer(integer) => excerpt(&integer.to_string()),
            DeValue::Float(float) if float.as_str().ends_with("nan") => "NaN".into(),
            DeValue::Float(float) => excerpt(float.as_str()),
            DeValue::String(text) => format!("the text \"{}\"", excerpt(text)),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            other => format!("a {}", other.type_str()),
        };
        self.fault(format!("must be {wanted}, not {found}"))
    }

    /// A table whose keys the user chooses, or that are checked later.
    pub(super) fn any_table(self) -> Result<Table<'a>> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(Table { entries, path: self.path(), offset: Some(self.offset()) })
    }

    /// A table with no keys but these.
    pub(super) fn table(self, keys: &[&str]) -> Result<Table<'a>> {
        self.any_table()?.only(keys)
    }

    /// The items of a list of up to `most`.
    pub(super) fn items(self, most: usize) -> Result<Vec<Self>> {
        let nodes = self.node.get_ref().as_array().ok_or_else(|| self.must_be("a list"))?;
        let item = |(index, node)| Self { node, index: Some(index), ..self };
        match nodes.get(most) {
            Some(node) => Err(item((most, node)).fault(format!("is past the limit of {most}"))),
            None => Ok(nodes.iter().enumerate().map(item).collect()),
        }
    }

    /// The items of a list that is written as `form`.
    pub(super) fn tuple<const N: usize>(self, form: &str) -> Result<[Self; N]> {
        match self.node.get_ref().as_array() {
            Some(nodes) if nodes.len() == N => {
                Ok(std::array::from_fn(|index| Self { node: &nodes[index], ..self }))
            }
            _ => Err(self.must_be(form)),
        }
    }

    pub(super) fn as_text(self) -> Option<&'a str> {
        self.node.get_ref().as_str()
    }

    pub(super) fn text(self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub(super) fn flag(self) -> Result<bool> {
        self.node.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    /// The meaning of one of the listed names.
    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let name = self.text()?;
        let names = choices.iter().map(|choice| choice.0);
        let unknown =
            || self.fault(format!("`{}` is unknown; {}", excerpt(name), hint(name, names)));
        choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(unknown)
    }

    fn as_integer(self) -> Option<i128> {
        let integer = self.node.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    fn as_float(self) -> Option<f64> {
        self.node.get_ref().as_float()?.as_str().parse().ok()
    }

    pub(super) fn number(self, bounds: Bounds) -> Result<f64> {
        (self.as_float().or_else(|| Some(self.as_integer()? as f64)))
            .filter(|number| bounds.contains(number))
            .ok_or_else(|| {
                self.must_be(format!("a number from {} to {}", bounds.start(), bounds.end()))
            })
    }

    /// A whole number, which may be written as `1` or `1.0`.
    pub(super) fn whole<T: Whole>(self, bounds: RangeInclusive<T>) -> Result<T> {
        // Above 2^53 a float is no longer the number that was written.
        let exact = |float: &f64| float.fract() == 0.0 && float.abs() < (1u64 << 53) as f64;
        (self.as_integer().or_else(|| Some(self.as_float().filter(exact)? as i128)))
            .and_then(|whole| T::try_from(whole).ok())
            .filter(|whole| bounds.contains(whole))
            .ok_or_else(|| {
                self.must_be(format!("a whole number from {} to {}", bounds.start(), bounds.end()))
            })
    }

    pub(super) fn scalar(self, bounds: Bounds) -> Result<Scalar> {
        self.number(bounds).map(Scalar::from_f64)
    }

    pub(super) fn vector(self, bounds: Bounds) -> Result<Vec2> {
        let [x, y] = self.tuple("[x, y]")?;
        Ok(Vec2::new(x.scalar(bounds.clone())?, y.scalar(bounds)?))
    }

    /// A rectangle's top left corner and its size.
    pub(super) fn area(self) -> Result<(Vec2, Vec2)> {
        let [x, y, width, height] = self.tuple("[x, y, width, height]")?;
        let origin = Vec2::new(x.scalar(COORDINATE)?, y.scalar(COORDINATE)?);
        Ok((origin, Vec2::new(width.scalar(LENGTH)?, height.scalar(LENGTH)?)))
    }
}
