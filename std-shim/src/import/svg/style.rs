//! As much of CSS as decides whether a shape is shown.

use std::collections::HashSet;

use crate::import::element::Element;

/// The ids and classes that style sheets hide, which is how Illustrator saves a hidden layer.
#[derive(Default)]
pub(super) struct Sheet<'a> {
    hidden: HashSet<(char, &'a str)>,
}

impl<'a> Sheet<'a> {
    pub(super) fn add(&mut self, css: &'a str) {
        for (selectors, block) in css.split('}').filter_map(|rule| rule.split_once('{')) {
            if declared(block, "display") == Some("none") {
                let selectors = selectors.split(',').map(|selector| selector.trim().chars());
                self.hidden.extend(selectors.filter_map(|mut s| Some((s.next()?, s.as_str()))));
            }
        }
    }

    pub(super) fn hides(&self, element: &Element) -> bool {
        if let Some(display) = inline(element, "display") {
            return display == "none";
        }
        let classes = element.get("class").unwrap_or_default().split_whitespace();
        let mut selectors = classes.map(|c| ('.', c)).chain(element.get("id").map(|id| ('#', id)));
        element.get("display").map(str::trim) == Some("none")
            || selectors.any(|selector| self.hidden.contains(&selector))
    }
}

/// `None` if it is inherited.
pub(super) fn visibility(element: &Element) -> Option<bool> {
    match inline(element, "visibility").or(element.get("visibility"))?.trim() {
        "hidden" | "collapse" => Some(false),
        "visible" => Some(true),
        _ => None,
    }
}

/// A property in the element's `style` attribute.
pub(super) fn inline<'a>(element: &'a Element, property: &str) -> Option<&'a str> {
    declared(element.get("style")?, property)
}

fn declared<'a>(block: &'a str, property: &str) -> Option<&'a str> {
    let mut declarations = block.rsplit(';').filter_map(|text| text.split_once(':'));
    let (_, value) = declarations.find(|(name, _)| name.trim() == property)?;
    Some(value.trim().trim_end_matches("!important").trim_end())
}
