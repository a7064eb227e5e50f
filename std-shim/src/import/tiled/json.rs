//! Reads Tiled's JSON into the tree that its XML has, so that one reader serves both.

use serde_json::value::RawValue;

use crate::import::element::{self, Element};
use crate::import::json::{Fields, list, object, string};
use crate::import::{Result, fail};

/// The root is named by its `type` or, in the old files that have none, `expected`.
pub(in crate::import) fn tree(root: &Fields, expected: &str) -> Result<Element> {
    let name = root.get("type").map(string).transpose()?;
    Converter { count: 0 }.element(name.as_deref().unwrap_or(expected), root, 1)
}

/// What XML calls a layer of this type.
fn layer_name(fields: &Fields) -> Result<&'static str> {
    Ok(match fields.get("type").map(string).transpose()?.as_deref() {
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
        for (key, &value) in &fields.0 {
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

    /// They stay JSON, in the element's text.
    fn properties(&mut self, value: &RawValue) -> Result<Element> {
        Ok(Element { text: value.get().into(), ..Element::counted("json", &mut self.count)? })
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
                for (id, tile) in object(key, value)?.0 {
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
            "properties" => parent.children.push(self.properties(value)?),
            "tileproperties" if text.starts_with('{') => {
                for (id, properties) in object(key, value)?.0 {
                    let mut tile = Element::counted("tile", &mut self.count)?;
                    tile.set("id", &id)?;
                    tile.children = vec![self.properties(properties)?];
                    parent.children.push(tile);
                }
            }
            "wangsets" | "animation" => {}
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
