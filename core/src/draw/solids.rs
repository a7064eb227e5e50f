//! Bodies and segments as pixels.

use super::Run;
use crate::dynamics::body::{Body, BodyId, Shape};
use crate::geometry::polygon::Polygon;
use crate::geometry::{Bounds, Period, Ring, Segment};
use crate::math::{Angle, Scalar, Share, Vec2};
use crate::terrain::{Mask, PixelBox, Region};
use crate::world::World;
use crate::world::memory::Access;

/// A body as it is drawn. All that it gives lies within the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Figure<'a> {
    /// Which body it is.
    pub id: BodyId,
    /// The body.
    pub body: Body,
    sprite: Option<Mask<'a>>,
    /// In the world.
    corners: Option<Polygon>,
    world_size: (u16, u16),
}

impl<'a> Figure<'a> {
    /// The pixels whose centres it covers, in reading order. A tiny body still gets one.
    pub fn runs(&self) -> impl Iterator<Item = Run> + Clone + use<'a> {
        let (Body { shape, position: center, .. }, size) = (self.body, self.world_size);
        let region = if let Shape::Disc(radius) = shape {
            Region::Disc { center, radius: radius.max(Scalar::from_raw(3 << 14)) }
        } else {
            let size = Vec2::new(shape.size().x.max(Scalar::ONE), shape.size().y.max(Scalar::ONE));
            Region::Rect { origin: center - size * Share::HALF, size }
        };
        let PixelBox { left, top, bottom, .. } = region.bounds();
        let rows =
            if self.sprite.is_some() || self.corners.is_some() { 0..0 } else { top..bottom + 1 };
        let whole = rows.map(move |y| (region.span(y), y));
        let drawn = super::terrain(self.sprite.unwrap_or(Mask::EMPTY)).map(move |run| {
            let x = left + i32::from(run.x);
            ((x, x + i32::from(run.width) - 1), top + i32::from(run.y))
        });
        let turned = self.corners.into_iter().flat_map(move |corners| spans(corners, center));
        whole.chain(drawn).chain(turned).filter_map(move |(span, y)| clipped(span, y, size))
    }

    /// Where the corners of a polygon or a rotating box are, clockwise on a screen. Others have none.
    pub fn corners(&self) -> &[Vec2] {
        self.corners.as_ref().map_or(&[], Polygon::points)
    }

    /// A line from its centre along its heading. A body that has no angle and never turns has none, nor
    /// has one with [corners](Self::corners).
    pub fn heading(&self) -> impl Iterator<Item = Run> + Clone + use<> {
        let Body { shape, position, angle, spin, turn_rate, .. } = self.body;
        let reach = shape.half().x.min(shape.half().y) - Scalar::from_raw(1 << 15);
        let tip = position + Vec2::from_angle(angle, reach.max(Scalar::ZERO));
        let turns = [angle, spin, turn_rate] != [Angle::ZERO; 3] || self.body.rotates;
        let turns = turns && self.corners.is_none();
        turns.then(|| line(position, tip, self.world_size)).into_iter().flatten()
    }
}

/// A figure for each body, in the order of [`World::bodies`]. One that lies across a seam has one on each side.
///
/// ```
/// use bitfall::{Body, Limits, Material, Setup, Shape, Vec2, World, draw};
///
/// const SETUP: Setup = Setup::new(8, 8, Limits::new().with_bodies(1));
/// let mut storage = <bitfall::storage_for!(SETUP)>::new();
/// let mut world = World::create(&mut storage, &SETUP)?;
/// let wood = world.add_material(Material::new())?;
/// world.spawn_body(Body::new(Shape::Box(Vec2::from_int(4, 2)), Vec2::from_int(3, 5), wood))?;
/// let runs = draw::bodies(&world).flat_map(|figure| figure.runs());
/// assert!(runs.map(|run| (run.x, run.y, run.width)).eq([(1, 4, 4), (1, 5, 4)]));
/// # Ok::<(), bitfall::Error>(())
/// ```
pub fn bodies<'a>(
    world: &'a World<'_, impl Access>,
) -> impl Iterator<Item = Figure<'a>> + Clone + 'a {
    world.live_bodies().flat_map(move |(id, slot)| {
        let (body, sprite) = (slot.body, world.sprite(id).ok().flatten());
        shifts(world, Bounds::around(body.position, body.half())).map(move |shift| Figure {
            id,
            body: Body { position: body.position + shift, ..body },
            sprite,
            corners: match slot.figure(body.position + shift, world.outlines()) {
                crate::geometry::Figure::Turned(turned) => Some(turned.code.corners(&turned)),
                _ => None,
            },
            world_size: world.size(),
        })
    })
}

/// The shifts that bring an image of something into the world. Unless that wraps, just the one of 0.
fn shifts<M: Access>(
    world: &World<'_, M>,
    bounds: Bounds,
) -> impl Iterator<Item = Vec2> + Clone + use<M> {
    Period::of(&world.ground()).shifts(bounds, Bounds::of_world(world.size().0, world.size().1))
}

/// A world's segments, and their images that reach into it across a seam.
#[doc(hidden)]
pub fn images<'a>(world: &'a World<'_, impl Access>) -> impl Iterator<Item = Segment> + Clone + 'a {
    world.segments().flat_map(|it| {
        shifts(world, it.bounds()).map(move |shift| Segment {
            from: it.from + shift,
            to: it.to + shift,
            ..it
        })
    })
}

/// The [`line`](fn@line), or the circle, of each of a world's segments.
pub fn segments<'a>(world: &'a World<'_, impl Access>) -> impl Iterator<Item = Run> + Clone + 'a {
    images(world).flat_map(|segment| {
        let straight = (!segment.round).then(|| line(segment.from, segment.to, world.size()));
        straight
            .into_iter()
            .flatten()
            .chain(segment.ring().into_iter().flat_map(|ring| rim(ring, world.size())))
    })
}

/// The outermost pixels of a disc that is half a pixel larger than the ring.
fn rim(Ring { center, radius }: Ring, size: (u16, u16)) -> impl Iterator<Item = Run> + Clone {
    let disc = Region::Disc { center, radius: radius + Scalar::from_raw(1 << 15) };
    let PixelBox { top, bottom, .. } = disc.bounds();
    (top.max(0)..(bottom + 1).min(size.1.into())).flat_map(move |y| {
        let (left, right) = disc.span(y);
        let [above, below] = [y - 1, y + 1]
            .map(|y| if (top..=bottom).contains(&y) { disc.span(y) } else { (right, left) });
        let (first, last) =
            (above.0.max(below.0).max(left + 1), above.1.min(below.1).min(right - 1));
        let spans = if first > last {
            [(left, right), (0, -1)]
        } else {
            [(left, first - 1), (last + 1, right)]
        };
        spans.into_iter().filter_map(move |span| clipped(span, y, size))
    })
}

/// For each joint a [`line`](fn@line) between its points, which is one pixel for a hinge or a weld.
pub fn joints<'a>(world: &'a World<'_, impl Access>) -> impl Iterator<Item = Run> + Clone + 'a {
    world.joints().flat_map(move |(_, state)| {
        let (from, to) = (state.joint.from, state.joint.to);
        shifts(world, Bounds::between(from, to))
            .flat_map(move |shift| line(from + shift, to + shift, world.size()))
    })
}

/// The first and last pixel of each row of a convex shape. A row in which it is too thin to cover the
/// centre of a pixel gets one all the same, and so does a shape that is thinner than a row.
fn spans(corners: Polygon, center: Vec2) -> impl Iterator<Item = ((i32, i32), i32)> + Clone {
    let pixel = |raw: i32| (raw + 0x7fff) >> 16;
    let (top, bottom) = (corners.points().iter())
        .fold((i32::MAX, i32::MIN), |(top, bottom), it| {
            (top.min(it.y.raw()), bottom.max(it.y.raw()))
        });
    let is_flat = pixel(top) == pixel(bottom);
    let rows =
        if is_flat { center.y.floor()..center.y.floor() + 1 } else { pixel(top)..pixel(bottom) };
    rows.map(move |y| {
        let (points, level) =
            (corners.points(), if is_flat { center.y.raw() } else { y << 16 | 0x8000 });
        let (mut left, mut right) = (i32::MAX, i32::MIN);
        for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
            let (high, low) = if a.y < b.y { (a, b) } else { (b, a) };
            if (high.y.raw()..low.y.raw()).contains(&level) {
                let along =
                    Share::from_ratio((level - high.y.raw()) as u32, (low.y - high.y).raw() as u32);
                let x = (high.x + (low.x - high.x) * along).raw();
                (left, right) = (left.min(x), right.max(x));
            }
        }
        match left <= right && pixel(left) < pixel(right) {
            true => ((pixel(left), pixel(right) - 1), y),
            false if left <= right => ((left.midpoint(right) >> 16, left.midpoint(right) >> 16), y),
            false => ((center.x.floor(), center.x.floor()), y),
        }
    })
}

/// The pixels of a thin line with no gaps, as far as they lie within a width and height.
pub fn line(from: Vec2, to: Vec2, size: (u16, u16)) -> impl Iterator<Item = Run> + Clone {
    let steep = (to.y - from.y).abs() > (to.x - from.x).abs();
    let turned = |end: Vec2| if steep { (end.y, end.x) } else { (end.x, end.y) };
    let (start, end) = (turned(from).min(turned(to)), turned(from).max(turned(to)));
    let raw = |part: Scalar| i64::from(part.raw());
    // Across for each step along, with 24 fraction bits.
    let slope = ((raw(end.1) - raw(start.1)) << 24) / (raw(end.0) - raw(start.0)).max(1);
    let limit = i32::from(if steep { size.1 } else { size.0 });
    (start.0.floor().max(0)..limit.min(end.0.floor() + 1)).filter_map(move |along| {
        let center = (i64::from(along) << 16 | 0x8000).max(raw(start.0)).min(raw(end.0));
        let across = ((raw(start.1) + (((center - raw(start.0)) * slope) >> 24)) >> 16) as i32;
        let (x, y) = if steep { (across, along) } else { (along, across) };
        clipped((x, x), y, size)
    })
}

/// The part of row `y` from `first` to `last` that is in the world.
fn clipped((first, last): (i32, i32), y: i32, (width, height): (u16, u16)) -> Option<Run> {
    let (x, end) = (first.max(0), (last + 1).min(width.into()));
    (x < end && (0..height.into()).contains(&y)).then(|| Run {
        x: x as u16,
        y: y as u16,
        width: (end - x) as u16,
    })
}
