//! The names and custom properties of layers, tilesets, tiles and objects.

use std::rc::Rc;

use serde_json::value::RawValue;

use crate::import::element::Element;
use crate::import::marker::Properties;
use crate::import::picker::Picker;
use crate::import::{Kind, Property, Result, Role, Warnings, json, role};
use crate::memory;

/// What is said of how a thing collides. What is not said is left to the thing that holds it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Traits {
    collides: Option<bool>,
    one_way: Option<bool>,
    kind: Option<Kind>,
}

impl Traits {
    pub(super) fn of(role: Role) -> Self {
        let kind = if let Role::Terrain(kind) = role { kind } else { Kind::Solid };
        match role {
            Role::FREE => Self { collides: Some(false), ..Self::default() },
            _ => {
                Self { collides: Some(true), one_way: Some(role == Role::OneWay), kind: Some(kind) }
            }
        }
    }

    fn parse(properties: &Properties, element: &Element, warnings: &mut Warnings) -> Self {
        let mut traits = Self::default();
        for (name, value) in properties {
            let text =
                if let Property::Text(text) = value { role::plain(text) } else { String::new() };
            let flag = match value {
                Property::Flag(flag) => Some(*flag),
                Property::Number(number @ (0.0 | 1.0)) => Some(*number == 1.0),
                _ if matches!(&*text, "true" | "yes" | "1") => Some(true),
                _ => matches!(&*text, "false" | "no" | "0").then_some(false),
            };
            let wanted = match (&*role::plain(name), flag, Role::named(&text)) {
                ("collides" | "collidable" | "collision" | "solid", Some(flag), _) => {
                    traits.collides = Some(flag);
                    continue;
                }
                ("oneway", Some(flag), _) => {
                    traits.one_way = Some(flag);
                    continue;
                }
                ("kind", _, Some(role)) => {
                    traits = traits.or(Self::of(role));
                    continue;
                }
                ("collides" | "collidable" | "collision" | "solid" | "oneway", ..) => {
                    "true or false"
                }
                ("kind", ..) => "free, solid, rock, sand, water or one_way",
                _ => continue,
            };
            let cause = format!("its property `{name:.40}` has no bearing, as it is not {wanted}");
            warnings.add(Label(element), &cause);
        }
        Self { collides: traits.collides.or(traits.one_way.filter(|&is| is)), ..traits }
    }

    pub(super) fn or(self, outer: Self) -> Self {
        Self {
            collides: self.collides.or(outer.collides),
            one_way: self.one_way.or(outer.one_way),
            kind: self.kind.or(outer.kind),
        }
    }

    /// Whether anything says that it collides, or what it is made of.
    pub(super) fn is_there(self) -> bool {
        self.collides == Some(true)
    }

    pub(super) fn says_only_that_it_collides(self) -> bool {
        self == Self { collides: Some(true), ..Self::default() }
    }

    pub(super) fn is_free(self) -> bool {
        self.collides == Some(false)
    }

    pub(super) fn is_one_way(self) -> bool {
        self.role() == Role::OneWay
    }

    /// Solid, if nothing is said.
    pub(super) fn role(self) -> Role {
        match self {
            Self { collides: Some(false), .. } => Role::FREE,
            Self { one_way: Some(true), .. } => Role::OneWay,
            Self { kind, .. } => Role::Terrain(kind.unwrap_or(Kind::Solid)),
        }
    }
}

/// An element, as warnings name it.
pub(super) struct Label<'a>(pub(super) &'a Element);

impl std::fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (what, name) = (self.0.name.as_str(), self.0.get("name").filter(|it| !it.is_empty()));
        let is_layer = !matches!(what, "object" | "tile" | "tileset");
        f.write_str(if is_layer { "layer" } else { what })?;
        self.0.get("id").filter(|_| !is_layer).map_or(Ok(()), |id| write!(f, " {id:.20}"))?;
        name.map_or(Ok(()), |name| write!(f, " \"{name:.40}\""))
    }
}

/// What a map says of a thing besides its shape. It is cheap to clone.
#[derive(Clone, Default)]
pub(super) struct About {
    pub(super) name: Rc<str>,
    pub(super) class: Rc<str>,
    pub(super) traits: Traits,
    /// Its own, then those that it inherits.
    tables: Vec<Rc<Properties>>,
}

impl About {
    pub(super) fn parse(element: &Element, warnings: &mut Warnings) -> Result<Self> {
        let own = match element.child("json") {
            Some(held) => from_json(&held.text).or_else(|error| {
                if !error.is_local() {
                    return Err(error);
                }
                warnings.add(Label(element), &format!("its `properties` are left out: {error}"));
                Ok(Properties::new())
            })?,
            None => from_xml(element)?,
        };
        // Tiled 1.9 alone calls the type of an object or a tile its class.
        let has_type = matches!(&*element.name, "object" | "tile");
        let class = element.get("type").filter(|it| has_type && !it.is_empty());
        Ok(Self {
            name: element.get("name").unwrap_or_default().into(),
            class: class.or(element.get("class")).unwrap_or_default().into(),
            traits: Traits::parse(&own, element, warnings),
            tables: if own.is_empty() { Vec::new() } else { vec![Rc::new(own)] },
        })
    }

    /// With what it inherits from a template or a tile.
    pub(super) fn or(mut self, base: &Self) -> Self {
        let or = |own: Rc<str>, base: &Rc<str>| if own.is_empty() { base.clone() } else { own };
        self.tables.extend(base.tables.iter().take(16).cloned());
        Self {
            name: or(self.name, &base.name),
            class: or(self.class, &base.class),
            traits: self.traits.or(base.traits),
            tables: self.tables,
        }
    }

    pub(super) fn names(&self) -> [&str; 2] {
        [&self.name, &self.class]
    }

    /// By the options, or else by its properties.
    pub(super) fn traits(&self, picker: &mut Picker) -> Traits {
        picker.role(self.names()).map_or(self.traits, Traits::of)
    }

    pub(super) fn properties(&self) -> Properties {
        let all = self.tables.iter().rev().flat_map(|table| table.iter());
        all.map(|(name, value)| (name.clone(), value.clone())).collect()
    }
}

fn from_xml(parent: &Element) -> Result<Properties> {
    let mut table = Properties::new();
    for list in parent.all("properties") {
        memory::probe(1024 + 256 * list.children.len())?;
        for property in list.all("property") {
            table.insert(property.get("name").unwrap_or_default().into(), value(property)?);
        }
    }
    Ok(table)
}

fn value(property: &Element) -> Result<Property> {
    // A string of several lines is the element's text.
    let text = property.get("value").unwrap_or(&property.text);
    Ok(match property.get("type") {
        Some("bool") if matches!(text, "true" | "1" | "false" | "0") => {
            Property::Flag(matches!(text, "true" | "1"))
        }
        Some("int" | "float" | "object") => Property::number(text),
        Some("class") => Property::Table(from_xml(property)?),
        Some("list") => Property::List(memory::try_collect(property.all("item").map(value))?),
        _ => Property::Text(text.into()),
    })
}

/// A list of names, types and values or, before Tiled 1.2, an object.
fn from_json(text: &str) -> Result<Properties> {
    let Ok(all) = serde_json::from_str::<&RawValue>(text) else { return Ok(Properties::new()) };
    Ok(match json::property(all, 1)? {
        Property::Table(table) => table,
        Property::List(items) => items.into_iter().filter_map(entry).collect(),
        _ => Properties::new(),
    })
}

fn entry(item: Property) -> Option<(String, Property)> {
    let Property::Table(mut fields) = item else { return None };
    let value = match fields.remove("value")? {
        Property::List(items) if fields.get("type") == Some(&Property::Text("list".into())) => {
            Property::List(items.into_iter().filter_map(|item| Some(entry(item)?.1)).collect())
        }
        value => value,
    };
    let name =
        if let Some(Property::Text(name)) = fields.remove("name") { name } else { String::new() };
    Some((name, value))
}
