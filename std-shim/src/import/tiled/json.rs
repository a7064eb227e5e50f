//! Reads Tiled's JSON into the tree that its XML has, so that one reader serves both.
//!
//! Numbers stay text until they are needed, and so round exactly as they do in XML.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::import::element::{self, Element};
use crate::import::{ErrorKind, ImportError, Result, fail};

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// The root is named by its `type` or, in the old files that have none, `expected`.
pub(in crate::import) fn parse(text: &str, expected: &str) -> Result<Element> {
    let fields: Fields = match serde_json::from_str(text) {
        Ok(fields) => fields,
        // A number that the end of the file breaks off counts as a syntax error.
        Err(error) if error.is_eof() || text.ends_with(['.', 'e', 'E', '+', '-']) => {
            fail!(Invalid, "the JSON is cut short at line {}", error.line())
        }
        Err(error) => return Err(explain(error)),
    };
    let name = fields.get("type").map(|kind| string(kind)).transpose()?;
    Converter { count: 0 }.element(name.as_deref().unwrap_or(expected), &fields, 1)
}

fn explain(error: serde_json::Error) -> ImportError {
    ImportError::new(ErrorKind::Invalid, format!("the JSON is damaged: {:.200}", error.to_string()))
}

fn string(value: &RawValue) -> Result<String> {
    match value.get() {
        text if text.starts_with('"') => serde_json::from_str(text).map_err(explain),
        text => Ok(text.into()),
    }
}

fn object<'a>(key: &str, value: &'a RawValue) -> Result<Fields<'a>> {
    let Ok(fields) = serde_json::from_str(value.get()) else {
        fail!(Invalid, "`{key}` holds {:.40} where an object belongs", value.get());
    };
    Ok(fields)
}

fn list<'a>(key: &str, value: &'a RawValue) -> Result<Vec<&'a RawValue>> {
    let Ok(items) = serde_json::from_str(value.get()) else {
        fail!(Invalid, "`{key}` is not a list");
    };
    Ok(items)
}

/// What XML calls a layer of this type.
fn layer_name(fields: &Fields) -> Result<&'static str> {
    Ok(match fields.get("type").map(|kind| string(kind)).transpose()?.as_deref() {
        Some("tilelayer") | None => "layer",
        Some("objectgroup") => "objectgroup",
        Some("imagelayer") => "imagelayer",
        Some("group") => "group",
        Some(other) => fail!(Unsupported, "the layer type \"{other:.40}\" is not known"),
    })
}

struct Converter {
    count: usize,
}

impl Converter {
    fn element(&mut self, name: &str, fields: &Fields, depth: usize) -> Result<Element> {
        element::check_depth(depth)?;
        let mut element = Element::counted(name, &mut self.count)?;
        for (key, &value) in fields {
            self.field(&mut element, key, value, depth + 1)?;
        }
        // XML gives these elements of their own.
        let mut moved = |name, keys: &[(&str, &str)]| -> Result<Element> {
            let mut child = Element::counted(name, &mut self.count)?;
            for &(from, to) in keys {
                element.get(from).map_or(Ok(()), |value| child.set(to, value))?;
            }
            Ok(child)
        };
        if name == "layer" {
            let mut data =
                moved("data", &[("encoding", "encoding"), ("compression", "compression")])?;
            if data.get("encoding").is_none() {
                data.set("encoding", "csv")?;
            }
            data.text = std::mem::take(&mut element.text);
            data.children = std::mem::replace(&mut element.children, Vec::with_capacity(1));
            element.children.push(data);
        } else if element.get("image").is_some() {
            let image = moved("image", &IMAGE_KEYS)?;
            element.children.push(image);
        }
        element.attributes.shrink_to_fit();
        Ok(element)
    }

    fn field(
        &mut self,
        parent: &mut Element,
        key: &str,
        value: &RawValue,
        depth: usize,
    ) -> Result<()> {
        let text = value.get();
        match key {
            "data" if text.starts_with('[') => parent.text = text[1..text.len() - 1].into(),
            "data" => parent.text = string(value)?,
            // Before Tiled 1.2, tiles were keyed by their id.
            "tiles" if text.starts_with('{') => {
                for (id, tile) in object(key, value)? {
                    let mut tile = self.element("tile", &object(key, tile)?, depth)?;
                    tile.set("id", &id)?;
                    parent.children.push(tile);
                }
            }
            "layers" | "tilesets" | "tiles" | "objects" | "chunks" => {
                for item in list(key, value)? {
                    let fields = object(key, item)?;
                    let name =
                        if key == "layers" { layer_name(&fields)? } else { &key[..key.len() - 1] };
                    parent.children.push(self.element(name, &fields, depth)?);
                }
            }
            "objectgroup" | "object" | "tileset" | "tileoffset" => {
                parent.children.push(self.element(key, &object(key, value)?, depth)?);
            }
            "polygon" | "polyline" => {
                let mut points = String::new();
                for point in list(key, value)? {
                    let point = object(key, point)?;
                    let [x, y] = ["x", "y"].map(|axis| point.get(axis).map_or("?", |at| at.get()));
                    points.extend([x.trim_matches('"'), ",", y.trim_matches('"'), " "]);
                }
                let mut shape = Element::counted(key, &mut self.count)?;
                shape.set("points", &points)?;
                parent.children.push(shape);
            }
            "ellipse" | "capsule" | "point" | "text" if text != "false" => {
                parent.children.push(Element::counted(key, &mut self.count)?);
            }
            "properties" | "wangsets" | "animation" => {}
            _ => parent.set(key, &string(value)?)?,
        }
        Ok(())
    }
}

const IMAGE_KEYS: [(&str, &str); 4] = [
    ("image", "source"),
    ("transparentcolor", "trans"),
    ("imagewidth", "width"),
    ("imageheight", "height"),
];
