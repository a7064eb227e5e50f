//! `[picture]`, and colours.

use bitfall::draw::Rgb;

use super::error::Result;
use super::value::{Table, Value};
use crate::{Ramp, Style};

const MAX_RAMP: usize = 8;
const MAX_TAGS: usize = 64;

pub(super) fn style(root: &Table<'_>) -> Result<Style> {
    let mut style = Style::default();
    let keys = ["background", "terrain", "rim", "rock", "sand", "water", "tags", "overlay"];
    let Some(table) = root.read("picture", |value| value.table(&keys))? else { return Ok(style) };
    let terrain = table.read("terrain", color)?;
    style.background = table.read("background", color)?.unwrap_or(style.background);
    style.terrain = terrain.unwrap_or(style.terrain);
    style.rim = table.read("rim", color)?.or(terrain).unwrap_or(style.rim);
    for (key, own) in
        [("rock", &mut style.rock), ("sand", &mut style.sand), ("water", &mut style.water)]
    {
        *own = table.read(key, color)?.unwrap_or(*own);
    }
    style.overlay = table.read("overlay", Value::flag)?.unwrap_or(false);
    style.tags = table.list("tags", MAX_TAGS)?.into_iter().map(ramp).collect::<Result<_>>()?;
    Ok(style)
}

/// One colour, or a list of those that a particle goes through as it fades.
pub(super) fn ramp(value: Value<'_>) -> Result<Ramp> {
    if !value.is_list() {
        return Ok(vec![color(value)?]);
    }
    match &value.items(MAX_RAMP)?[..] {
        [] => Err(value.fault("must hold at least one colour")),
        items => items.iter().copied().map(color).collect(),
    }
}

pub(super) fn color(value: Value<'_>) -> Result<Rgb> {
    (value.as_text().and_then(|text| text.strip_prefix('#')))
        .filter(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .and_then(|digits| u32::from_str_radix(digits, 16).ok())
        .map(Rgb::from_hex)
        .ok_or_else(|| value.must_be("a colour such as \"#ffb040\""))
}
