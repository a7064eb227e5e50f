//! What the command tells of a scene's level.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use bitfall::Vec2;
use bitfall_std::import::{Marker, Property};
use bitfall_std::scene::Scene;

use crate::tell;

/// How many layers a note lists.
const LISTED: usize = 24;

/// Tells of all that was read in one of several possible ways.
pub(crate) fn explain(scene: &Scene) {
    scene.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    let layers = scene.default_layers();
    // Layers with no names cannot be told apart, or chosen.
    if layers.iter().any(|name| !name.is_empty()) {
        let short = |name: &String| format!("{:?}", format!("{name:.60}"));
        let names = layers.iter().take(LISTED).map(short).collect::<Vec<_>>().join(", ");
        let more = if layers.len() > LISTED { ", ..." } else { "" };
        tell(format_args!(
            "note: layers taken as solid: {names}{more}. `layers` under [terrain] chooses others"
        ));
    }
}

/// The members that a map adds to the JSON of a run, each after a comma.
pub(crate) struct Members<'a>(pub(crate) &'a Scene);

impl Display for Members<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let markers = self.0.markers();
        if !markers.is_empty() {
            f.write_str(",\"markers\":")?;
            list(f, "[]", markers, marker)?;
        }
        Ok(())
    }
}

fn marker(f: &mut Formatter<'_>, marker: &Marker) -> fmt::Result {
    let Marker { name, class, id, layer, position, center, size, angle, properties, .. } = marker;
    for (key, value) in [("{\"name", name), (",\"type", class), (",\"id", id), (",\"layer", layer)]
    {
        write!(f, "{key}\":")?;
        text(f, value)?;
    }
    for (key, value) in [("position", position), ("center", center), ("size", size)] {
        let Vec2 { x, y } = value;
        write!(f, ",\"{key}\":[{x},{y}]")?;
    }
    write!(f, ",\"angle\":{},\"properties\":", angle.turns())?;
    table(f, properties)?;
    f.write_str("}")
}

fn table(f: &mut Formatter<'_>, members: &BTreeMap<String, Property>) -> fmt::Result {
    list(f, "{}", members, |f, (name, value)| {
        text(f, name)?;
        f.write_str(":")?;
        property(f, value)
    })
}

fn property(f: &mut Formatter<'_>, value: &Property) -> fmt::Result {
    match value {
        Property::Flag(flag) => write!(f, "{flag}"),
        Property::Number(number) => write!(f, "{number}"),
        Property::Text(value) => text(f, value),
        Property::List(items) => list(f, "[]", items, property),
        Property::Table(members) => table(f, members),
        _ => f.write_str("null"),
    }
}

fn text(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    serde_json::Value::from(text).fmt(f)
}

fn list<T>(
    f: &mut Formatter<'_>,
    brackets: &str,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(&brackets[..1])?;
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index == 0 { "" } else { "," })?;
        write(f, item)?;
    }
    f.write_str(&brackets[1..])
}
