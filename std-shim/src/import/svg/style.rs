//! The inherited properties that decide whether a shape shows.

use svgtypes::{Length, Paint};

use crate::import::element::Element;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) visible: bool,
    /// Whether it, or a group around it, has no opacity.
    pub(super) clear: bool,
    /// `None` unless a fill is stated.
    fill: Option<bool>,
    stroke: bool,
    /// Whether each of [`AMOUNTS`] is above 0.
    amounts: [bool; 3],
}

const AMOUNTS: [&str; 3] = ["fill-opacity", "stroke-opacity", "stroke-width"];

impl Style {
    pub(super) const INITIAL: Self =
        Self { visible: true, clear: false, fill: None, stroke: false, amounts: [true; 3] };

    /// The style inside an element. A value that is not valid leaves the inherited one.
    pub(super) fn within(self, element: &Element) -> Self {
        let positive = |key| Some(element.get(key)?.trim().parse::<Length>().ok()?.number > 0.0);
        let paints = |key| match element.get(key).map(Paint::from_str)? {
            _ if is(element, key, "none") => Some(false),
            Ok(Paint::Color(colour)) => Some(colour.alpha > 0),
            Ok(Paint::Inherit) => None,
            // Such as a variable, or a newer way to give a colour.
            _ => Some(true),
        };
        let shows = |word| is(element, "visibility", word);
        Self {
            visible: shows("visible") || self.visible && !shows("hidden") && !shows("collapse"),
            clear: self.clear || positive("opacity") == Some(false),
            fill: paints("fill").or(self.fill),
            stroke: paints("stroke").unwrap_or(self.stroke),
            amounts: std::array::from_fn(|i| positive(AMOUNTS[i]).unwrap_or(self.amounts[i])),
        }
    }

    pub(super) fn states_fill(self) -> bool {
        self.fill == Some(true) && self.amounts[0]
    }

    /// A shape that states no paint at all counts, as its fill is black.
    pub(super) fn is_painted(self) -> bool {
        let [fill_shows, stroke_shows, has_width] = self.amounts;
        self.fill != Some(false) && fill_shows || self.stroke && stroke_shows && has_width
    }
}

/// Whether a property is this keyword.
pub(super) fn is(element: &Element, key: &str, word: &str) -> bool {
    element.get(key).is_some_and(|value| value.trim().eq_ignore_ascii_case(word))
}
