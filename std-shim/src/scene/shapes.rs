//! `[[shape]]` and the outlines of levels, as segments.

use bitfall::{Scalar, Segment, Vec2};

use super::error::Result;
use super::value::{Bounds, Table, Value};
use crate::import::Outline;
use crate::memory::{self, Shortage};

pub(super) const END: Bounds = Segment::MIN.to_f64()..=Segment::MAX.to_f64();

/// The segments of one polygon, polyline or circle: at least one.
pub(super) type Chain = Vec<Segment>;

/// The segments of a level's shapes and of each `[[shape]]`.
pub(super) fn read(root: &Table<'_>, mut chains: Vec<Chain>) -> Result<Vec<Segment>> {
    for entry in root.list("shape", usize::MAX)? {
        memory::push(&mut chains, shape(entry)?).map_err(|it| entry.fault(it))?;
    }
    Ok(joined(chains)?)
}

/// In an order that does not depend on that of the file.
pub(super) fn joined(mut chains: Vec<Chain>) -> std::result::Result<Vec<Segment>, Shortage> {
    chains.sort_unstable_by(|one, other| one.iter().map(rank).cmp(other.iter().map(rank)));
    let mut all = Vec::new();
    memory::reserve(&mut all, chains.iter().map(Vec::len).sum())?;
    all.extend(chains.into_iter().flatten());
    Ok(all)
}

pub(super) fn shape(value: Value<'_>) -> Result<Chain> {
    let table = value.table(&["polygon", "polyline", "circle", "one_way"])?;
    let one_way = table.read("one_way", Value::flag)?.unwrap_or(false);
    let (list, closed, least) = match ["polygon", "polyline", "circle"].map(|key| table.get(key)) {
        [Some(list), None, None] => (list, true, 3),
        [None, Some(list), None] => (list, false, 2),
        [None, None, Some(_)] if one_way => {
            return Err(table.need("one_way")?.fault("a circle cannot be one-way"));
        }
        [None, None, Some(value)] => return circle(value).map(|circle| vec![circle]),
        _ => return Err(table.fault("needs either polygon or polyline, or a circle")),
    };
    let points = list.items(usize::MAX)?.into_iter().map(|point| point.vector(END));
    let chain = chain(&memory::try_collect(points)?, closed).map_err(|it| list.fault(it))?;
    if chain.len() + usize::from(!closed) < least {
        return Err(list.fault(format!("needs at least {least} different points")));
    }
    Ok(chain.into_iter().map(|segment| segment.with_one_way(one_way)).collect())
}

fn circle(value: Value<'_>) -> Result<Segment> {
    let table = value.table(&["center", "radius"])?;
    let (center, given) = (table.need("center")?.vector(END)?, table.need("radius")?);
    let radius = given.scalar(0.0625..=*END.end())?;
    let (min, max) = (Segment::MIN, Segment::MAX);
    if center.x.min(center.y) - radius < min || center.x.max(center.y) + radius > max {
        return Err(
            given.fault(format!("takes the circle beyond the range from {min} to {max} px"))
        );
    }
    Ok(Segment::circle(center, radius))
}

/// A level's outlines. One that segments cannot hold is left out if it lies beside the level, and
/// else is the error.
pub(super) fn of_level(
    outlines: &[Outline],
    (width, height): (u16, u16),
) -> std::result::Result<Vec<Chain>, String> {
    let in_range = |part| (Segment::MIN..=Segment::MAX).contains(&part);
    let short = |shortage: Shortage| format!("reading it {shortage}");
    let mut chains = Vec::new();
    memory::reserve(&mut chains, outlines.len()).map_err(short)?;
    for Outline { points, closed, one_way } in outlines {
        let spans = |part: fn(&Vec2) -> Scalar, side: u16| {
            points.iter().any(|point| part(point) >= Scalar::ZERO)
                && points.iter().any(|point| part(point) <= Scalar::from_int(side.into()))
        };
        match points.iter().find(|point| !(in_range(point.x) && in_range(point.y))) {
            None => {
                let sides = chain(points, *closed).map_err(short)?.into_iter();
                chains.push(sides.map(|side| side.with_one_way(*one_way)).collect());
            }
            Some(Vec2 { x, y }) if spans(|at| at.x, width) && spans(|at| at.y, height) => {
                let (min, max) = (Segment::MIN, Segment::MAX);
                return Err(format!(
                    "a shape reaches ({x}, {y}); its points must lie from {min} to {max} px"
                ));
            }
            Some(_) => {}
        }
    }
    Ok(chains)
}

/// The same segments wherever the outline starts, and whichever way it runs.
fn chain(points: &[Vec2], closed: bool) -> std::result::Result<Chain, Shortage> {
    let from = |points: &[Vec2]| {
        let mut sides = Chain::new();
        memory::reserve(&mut sides, points.len())?;
        if closed {
            sides.extend(Segment::polygon(points));
            let first = (0..sides.len()).min_by_key(|&index| rank(&sides[index]));
            sides.rotate_left(first.unwrap_or(0));
        } else {
            sides.extend(Segment::polyline(points));
        }
        Ok(sides)
    };
    let backwards = memory::collect(points.iter().rev().copied())?;
    let [one, other] = [from(points)?, from(&backwards)?];
    // A polygon's sides point clockwise either way, but only one list has them end to end.
    let breaks = |chain: &Chain| chain.windows(2).any(|pair| pair[0].to != pair[1].from);
    let order = breaks(&one).cmp(&breaks(&other));
    if order.then_with(|| one.iter().map(rank).cmp(other.iter().map(rank))).is_le() {
        Ok(one)
    } else {
        Ok(other)
    }
}

/// Reading order.
fn rank(segment: &Segment) -> impl Ord + use<> {
    let Segment { from, to, encloses, one_way, round, .. } = *segment;
    (from.y, from.x, to.y, to.x, encloses, one_way, round)
}
