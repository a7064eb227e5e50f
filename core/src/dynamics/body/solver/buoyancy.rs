//! Bodies in water: lift, drag, and the push of a surface that is not level.
//!
//! A body displaces no pixels. It feels those of still water that lie within its outline.

use super::scenery::{Float, Lift, Scenery};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::force::{Driven, Field, MAX_SPEED, MaterialSlot};
use crate::geometry::{Bounds, Figure};
use crate::math::{Scalar, Share, Vec2, wide};
use crate::terrain::Ground;
use crate::terrain::kinds::{Kinds, Parts};
use crate::value::kind::Kind;

/// The most patches along a side of a body, and the least side of one in pixels.
const PATCHES: i32 = 12;
const SMALLEST: i32 = 2;

/// The most lift, in weights of the body. More would throw a light one clear in each tick.
const MOST_LIFT: Scalar = Scalar::from_int(4);

/// A floating body sleeps once it moves by less than this share of a tick's gravity.
const AT_REST: Share = Share::from_ratio(1, 64);

/// For storage with or without room for rotation.
pub(crate) const fn float<const ROTATION: bool>() -> Float {
    Float { launch, drive, lift: lift::<ROTATION> }
}

fn launch(slot: &mut BodySlot, scenery: &Scenery<'_>, field: &Field<'_>) {
    let mut driven = Driven { velocity: slot.body.velocity, pull: slot.course.pull };
    if drive(slot, scenery, field, &mut driven).is_none() {
        return;
    }
    let BodySlot { body, course, .. } = slot;
    let before = if course.push == Scalar::ZERO { body.velocity } else { course.spare };
    // What rotates falls asleep with its island.
    let stops = driven.velocity.max_abs().max(before.max_abs()) <= field.down().max_abs() * AT_REST
        && body.steer == Vec2::ZERO
        && !body.rotates;
    body.velocity = if stops { Vec2::ZERO } else { driven.velocity };
    (course.spare, course.pull) = (before, driven.pull);
    course.push = body.velocity.plus(-before).max_abs();
}

#[inline(never)]
fn drive(
    slot: &BodySlot,
    scenery: &Scenery<'_>,
    field: &Field<'_>,
    driven: &mut Driven,
) -> Option<()> {
    let Lift { buoyancy, kept, .. } = (scenery.water?.float.lift)(slot, scenery, field)?;
    driven.velocity = ((driven.velocity + buoyancy) * kept).clamp_axes(MAX_SPEED);
    driven.pull = (driven.pull + buoyancy).clamp_axes(MAX_SPEED);
    Some(())
}

fn lift<const ROTATION: bool>(
    slot: &BodySlot,
    scenery: &Scenery<'_>,
    field: &Field<'_>,
) -> Option<Lift> {
    let water = scenery.water.filter(|_| !slot.body.kinematic && slot.body.hits_terrain)?;
    let (kinds, center) = (Kinds::new(scenery.ground.mask, water.kinds), slot.body.position);
    kinds.has_water(slot.bounds(center).pixels()).then_some(())?;
    let (wet, arm) = match slot.figure(center, scenery.sprites) {
        Figure::Turned(own) if ROTATION => {
            wet_part(own.code.corners(&own).points(), center, &kinds)
        }
        figure => (wetness(&figure, center, slot.body.half(), &kinds), Vec2::ZERO),
    };
    (wet > Scalar::ZERO).then_some(())?;
    let material = &MaterialSlot::of(scenery.materials, slot.body.material).material;
    let (gravity, lift) = (field.down(), wet / material.density());
    // Still water has no current, though a slight tilt of gravity leaves its surface out of level.
    let tiles = Parts::of(water.kinds, scenery.ground.size()).tiles;
    let flows =
        tiles.within(slot.bounds(center).pixels().grown(2)).any(|it| tiles.rounds_left(it) > 0);
    let slope = if flows { surface_slope(slot, scenery, &kinds, gravity) } else { Scalar::ZERO };
    let downhill = turned(gravity) * slope;
    // Implicit, so it never overshoots. A light body is slowed by the water that it has to move.
    let drag = material.water_drag().to_scalar() * wet.max(lift);
    let kept = Share::from_scalar(Scalar::ONE / (Scalar::ONE + drag));
    let bobs = wet < Scalar::ONE && material.density() < Scalar::ONE;
    Some(Lift { buoyancy: (downhill - gravity) * lift.min(MOST_LIFT), arm, kept, bobs })
}

/// The share of a convex polygon that is in water, and the way from `center` to the middle of that.
///
/// It is cut at each row and corner. Two lines through each slice, at Gauss's points, give its area and
/// its moments: exactly, if the row is all water.
fn wet_part(corners: &[Vec2], center: Vec2, kinds: &Kinds<'_>) -> (Scalar, Vec2) {
    const GAUSS: Share = Share::from_f64(0.211_324_865_4);
    let heights = || corners.iter().map(|corner| corner.y.raw());
    let (mut top, mut all, mut wet, mut moment) = (heights().min().unwrap_or(0), 0, 0, [0i128; 2]);
    while let Some(corner) = heights().filter(|&y| y > top).min() {
        let bottom = corner.min((top | 0xffff) + 1);
        let (height, inset) = (i64::from(bottom - top), GAUSS.of_round(bottom - top));
        for y in [top + inset, bottom - inset] {
            let (left, right) = chord(corners, y);
            all += height * i64::from(right - left);
            kinds.water_runs(top >> 16, left, right, |from, to| {
                let area = height * i64::from(to - from);
                let twice =
                    [(from - center.x.raw()) + (to - center.x.raw()), 2 * (y - center.y.raw())];
                wet += area;
                moment
                    .iter_mut()
                    .zip(twice)
                    .for_each(|(sum, arm)| *sum += i128::from(area) * i128::from(arm));
            });
        }
        top = bottom;
    }
    if wet == all {
        return (if wet > 0 { Scalar::ONE } else { Scalar::ZERO }, Vec2::ZERO);
    }
    let [x, y] = moment.map(|sum| sum.checked_div((2 * wet).into()).unwrap_or(0) as i32);
    (Share::from_wide_ratio(wet as u64, all as u64).to_scalar(), Vec2::in_range(x, y))
}

/// Where a level line enters a convex polygon and leaves it. All is in raw units.
fn chord(corners: &[Vec2], y: i32) -> (i32, i32) {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut crossings =
        sides.filter(|(a, b)| (a.y.raw() <= y) != (b.y.raw() <= y)).map(|(&a, &b)| {
            // From the upper end, so that a mirror image rounds alike.
            let (start, side) = if a.y < b.y { (a, b - a) } else { (b, a - b) };
            let run = i64::from(side.x.raw()) * i64::from(y - start.y.raw());
            start.x.raw() + wide::div_round(run, side.y.raw().into()) as i32
        });
    let first = crossings.next().unwrap_or(0);
    crossings.fold((first, first), |(left, right), x| (left.min(x), right.max(x)))
}

/// The share of any other figure that is in water: the mean over a grid of patches, whose shares are exact.
fn wetness(figure: &Figure<'_>, center: Vec2, half: Vec2, kinds: &Kinds<'_>) -> Scalar {
    let side = (2 * half.max_abs().raw() / PATCHES).max(SMALLEST << 16);
    let count = |half: Scalar| ((2 * half.raw() + side - 1) / side).clamp(1, PATCHES);
    let (columns, rows) = (count(half.x), count(half.y));
    let patch = Vec2::in_range(half.x.raw() / columns, half.y.raw() / rows);
    let (mut sum, mut inside) = (0, 0);
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        let (x, y) = (2 * x + 1 - columns, 2 * y + 1 - rows);
        let at = center + Vec2::in_range(x * patch.x.raw(), y * patch.y.raw());
        if figure.contains(at) {
            (sum, inside) = (sum + share_in_water(kinds, Bounds::around(at, patch)), inside + 1);
        }
    }
    match inside {
        ..=0 => Scalar::in_range(share_in_water(kinds, Bounds::around(center, half))),
        _ => Scalar::in_range(sum / inside),
    }
}

/// How much of a rectangle is in still water, from 0 to a raw 1.
fn share_in_water(kinds: &Kinds<'_>, Bounds { min, max }: Bounds) -> i32 {
    let (pixels, size) = (Bounds { min, max }.pixels(), max - min);
    let mut area = 0;
    for y in pixels.top..pixels.bottom + 1 {
        let height = max.y.raw().min((y + 1) << 16) - min.y.raw().max(y << 16);
        area += u64::from(kinds.water_along(y, min.x, max.x)) * height as u64;
    }
    Share::from_wide_ratio(area, size.x.raw() as u64 * size.y.raw() as u64).to_scalar().raw()
}

/// How steeply the surface falls across a body, towards a quarter turn on from gravity: up to 1. A
/// level pool can have a step of a pixel, so that does not count.
fn surface_slope(
    slot: &BodySlot,
    scenery: &Scenery<'_>,
    kinds: &Kinds<'_>,
    gravity: Vec2,
) -> Scalar {
    let (down, reach) = (gravity.with_length(Scalar::ONE), slot.body.half().max_abs().floor() + 2);
    let aside = |pixels: i32| turned(down) * Scalar::from_int(pixels);
    let (Ground { mask, width, height, edges }, mut fall) = (scenery.ground, 0i32);
    let is_open = |at: Vec2| {
        let (x, y) = (at.x.floor(), at.y.floor());
        !mask.is_solid(x, y) && edges.holding((width, height)).contains(x, y)
    };
    for depth in -reach..reach + 1 {
        let at = slot.body.position + down * Scalar::from_int(depth);
        let [from, to] = [at - aside(reach), at + aside(reach)];
        let way = match [from, to].map(|at| kinds.at(at.x.floor(), at.y.floor())) {
            [Kind::Water, Kind::Free] => 1,
            [Kind::Free, Kind::Water] => -1,
            _ => continue,
        };
        // The air behind a wall draws nothing.
        if (-reach..reach + 1).all(|pixels| is_open(at + aside(pixels)))
            && scenery.segments.cross(from, to - from).is_none()
        {
            fall += way;
        }
    }
    Scalar::from_ratio(fall - fall.signum(), 2 * reach)
}

/// A quarter turn on.
fn turned(vector: Vec2) -> Vec2 {
    Vec2::new(-vector.y, vector.x)
}
