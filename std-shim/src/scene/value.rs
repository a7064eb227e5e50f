//! Typed, checked values out of TOML. Each knows its key and its place, for messages.

use std::fmt::Display;
use std::ops::RangeInclusive;

use bitfall::{Scalar, Share, Vec2};

use super::error::{Fault, Result, excerpt, hint};
use super::tree::{Kind, Tree};
use crate::memory;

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
    tree: &'a Tree<'a>,
    node: u32,
    /// Its key from the root, which has none.
    path: String,
    offset: Option<usize>,
}

impl<'a> Table<'a> {
    pub(super) fn root(tree: &'a Tree<'a>) -> Self {
        Self { tree, node: Tree::ROOT, path: String::new(), offset: None }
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
        let (tree, parent) = (self.tree, &self.path);
        let value = move |node| Value { tree, node, parent, key: tree.key(node), index: NO_INDEX };
        tree.children(self.node).map(value)
    }

    /// Its values, in the order of the file.
    pub(super) fn in_order(&self) -> Vec<Value<'_>> {
        let mut values = Vec::with_capacity(self.values().count());
        values.extend(self.values());
        values.sort_unstable_by_key(Value::offset);
        values
    }

    pub(super) fn get<'t>(&'t self, key: &'t str) -> Option<Value<'t>> {
        self.values().find(|value| value.key == key)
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
        if matches!(list.kind(), Kind::Table(_)) {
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
    tree: &'a Tree<'a>,
    node: u32,
    parent: &'a str,
    pub(super) key: &'a str,
    index: u32,
}

/// Of a value that is not an item of a list.
const NO_INDEX: u32 = u32::MAX;

impl<'a> Value<'a> {
    pub(super) fn offset(&self) -> usize {
        self.tree.offset(self.node)
    }

    fn kind(self) -> Kind {
        self.tree.kind(self.node)
    }

    pub(super) fn is_list(self) -> bool {
        matches!(self.kind(), Kind::List(_))
    }

    fn path(self) -> String {
        let path = join(self.parent, self.key);
        if self.index == NO_INDEX { path } else { format!("{path}[{}]", self.index) }
    }

    pub(super) fn fault(self, cause: impl Display) -> Fault {
        Fault { offset: Some(self.offset()), key: self.path(), cause: cause.to_string() }
    }

    /// Says what it should have been, and what it is.
    pub(super) fn must_be(self, wanted: impl Display) -> Fault {
        let text = || excerpt(self.tree.text(self.node));
        let found = match self.kind() {
            Kind::Integer(2) => format!("0b{}", text()),
            Kind::Integer(8) => format!("0o{}", text()),
            Kind::Integer(16) => format!("0x{}", text()),
            Kind::Float if text().ends_with("nan") => "NaN".into(),
            Kind::Integer(_) | Kind::Float => text(),
            Kind::Text => format!("the text \"{}\"", text()),
            Kind::Flag(flag) => flag.to_string(),
            Kind::List(_) => format!("a list of {}", self.tree.children(self.node).count()),
            Kind::Table(_) => "a table".into(),
            Kind::Date => "a datetime".into(),
        };
        self.fault(format!("must be {wanted}, not {found}"))
    }

    /// A table whose keys the user chooses, or that are checked later.
    pub(super) fn any_table(self) -> Result<Table<'a>> {
        let Kind::Table(_) = self.kind() else { return Err(self.must_be("a table")) };
        let Self { tree, node, .. } = self;
        Ok(Table { tree, node, path: self.path(), offset: Some(self.offset()) })
    }

    /// A table with no keys but these.
    pub(super) fn table(self, keys: &[&str]) -> Result<Table<'a>> {
        self.any_table()?.only(keys)
    }

    /// The items of a list of up to `most`.
    pub(super) fn items(self, most: usize) -> Result<Vec<Self>> {
        if !self.is_list() {
            return Err(self.must_be("a list"));
        }
        let nodes = self.tree.children(self.node);
        let items = nodes.zip(0..).map(|(node, index)| Self { node, index, ..self });
        if let Some(item) = items.clone().nth(most) {
            return Err(item.fault(format!("is past the limit of {most}")));
        }
        let mut list = Vec::new();
        memory::reserve(&mut list, items.clone().count()).map_err(|it| self.fault(it))?;
        list.extend(items);
        Ok(list)
    }

    /// The items of a list that is written as `form`.
    pub(super) fn tuple<const N: usize>(self, form: &str) -> Result<[Self; N]> {
        if !self.is_list() || self.tree.children(self.node).count() != N {
            return Err(self.must_be(form));
        }
        let mut nodes = self.tree.children(self.node);
        Ok(std::array::from_fn(|_| Self { node: nodes.next().unwrap_or(self.node), ..self }))
    }

    pub(super) fn as_text(self) -> Option<&'a str> {
        (self.kind() == Kind::Text).then(|| self.tree.text(self.node))
    }

    pub(super) fn text(self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub(super) fn flag(self) -> Result<bool> {
        let Kind::Flag(flag) = self.kind() else { return Err(self.must_be("true or false")) };
        Ok(flag)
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
        let Kind::Integer(radix) = self.kind() else { return None };
        i128::from_str_radix(self.tree.text(self.node), radix.into()).ok()
    }

    fn as_float(self) -> Option<f64> {
        (self.kind() == Kind::Float).then(|| self.tree.text(self.node).parse().ok())?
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
