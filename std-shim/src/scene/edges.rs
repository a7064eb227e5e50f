//! `edges`: one word for all sides, or one for each.

use bitfall::{Edge, Edges};

use super::error::Result;
use super::value::Value;

const KINDS: &[(&str, Edge)] =
    &[("wall", Edge::Wall), ("open", Edge::Open), ("free", Edge::Free), ("wrap", Edge::Wrap)];
const SIDES: [&str; 4] = ["left", "right", "top", "bottom"];

pub(super) fn read(value: Value<'_>) -> Result<Edges> {
    if value.any_table().is_err() {
        return value.choice(KINDS).map(Edges::all);
    }
    let (table, mut sides) = (value.table(&SIDES)?, [Edge::Wall; 4]);
    for (side, key) in sides.iter_mut().zip(SIDES) {
        *side = table.read(key, |value| value.choice(KINDS))?.unwrap_or_default();
    }
    if let Some(lone) = (0..4).find(|&at| sides[at] == Edge::Wrap && sides[at ^ 1] != Edge::Wrap) {
        let cause = format!("wraps alone; the opposite side, `{}`, must wrap too", SIDES[lone ^ 1]);
        return Err(table.need(SIDES[lone])?.fault(cause));
    }
    let [left, right, top, bottom] = sides;
    Ok(Edges::new(left, right, top, bottom))
}
