//! Authored lines and circles: finding those near a place, and what touches them.

use super::manifold::{Manifold, Reach, unit_normal};
use super::rounded::GRAZE;
use super::{
    Bounds, Figure, Found, Hollow, MARGIN, Ring, Rounded, SLOP, Sweep, Touch, cross, is_on_top,
};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2, wide};
use crate::terrain::LINE_RANGE;

/// A fixed line of no thickness. Particles and bodies meet it from either side, at its true normal.
///
/// Segments that share an end leave no gap there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Segment {
    /// One end. Coordinates run from [`MIN`](Self::MIN) to [`MAX`](Self::MAX).
    pub from: Vec2,
    /// The other.
    pub to: Vec2,
    /// Whether it is a side of a clockwise polygon, inside which sprays put nothing.
    pub encloses: bool,
    /// Whether it stops only what comes down on it from above.
    pub one_way: bool,
    /// Whether it stands for a [circle](Self::circle), and not for a line.
    #[cfg_attr(feature = "serde", serde(default))]
    pub round: bool,
}

impl Segment {
    /// The lowest coordinate of an end: -4,096.
    pub const MIN: Scalar = LINE_RANGE[0];
    /// The highest coordinate of an end: 20,480.
    pub const MAX: Scalar = LINE_RANGE[1];

    /// A line that stops things on both sides.
    pub const fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to, encloses: false, one_way: false, round: false }
    }

    /// A true circle, which stops things on both sides. `from` is its centre, and `to` its rightmost
    /// point. All of it must be in range, its radius is at least 1/16 px, and it is not one-way.
    pub const fn circle(center: Vec2, radius: Scalar) -> Self {
        let right = Scalar::from_raw(center.x.raw().saturating_add(radius.raw()));
        Self { round: true, ..Self::new(center, Vec2::new(right, center.y)) }
    }

    #[inline]
    pub(crate) fn ring(&self) -> Option<Ring> {
        self.round.then(|| Ring { center: self.from, radius: self.to.x - self.from.x })
    }

    builders! { with_one_way(one_way: bool); }

    /// The lines from each point to the next.
    pub fn polyline(points: &[Vec2]) -> impl Iterator<Item = Self> + Clone {
        let pairs = points.iter().zip(points.iter().skip(1));
        pairs.filter(|(from, to)| from != to).map(|(&from, &to)| Self::new(from, to))
    }

    /// The sides of a polygon, which may be concave and may run either way round.
    pub fn polygon(points: &[Vec2]) -> impl Iterator<Item = Self> + Clone {
        let closing = points.last().zip(points.first()).filter(|(last, first)| last != first);
        let sides = Self::polyline(points).chain(closing.map(|(&from, &to)| Self::new(from, to)));
        let clockwise =
            sides.clone().map(|side| i128::from(cross(side.from, side.to))).sum::<i128>() >= 0;
        sides.map(move |Self { from, to, .. }| {
            let side = if clockwise { Self::new(from, to) } else { Self::new(to, from) };
            Self { encloses: true, ..side }
        })
    }

    /// Whether it is in range, and has a length or is a plain circle.
    pub(crate) fn is_valid(&self) -> bool {
        let is_plain = |Ring { center, radius }| {
            *self == Self::circle(center, radius) && radius >= Scalar::from_ratio(1, 16)
        };
        let Bounds { min, max } = self.bounds();
        self.ring().map_or(self.from != self.to, is_plain)
            && [min, max].iter().all(|&end| Self::clamp(end) == end)
    }

    /// The nearest point in range.
    pub(crate) fn clamp(point: Vec2) -> Vec2 {
        let clamp = |part: Scalar| part.max(Self::MIN).min(Self::MAX);
        Vec2::new(clamp(point.x), clamp(point.y))
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn bounds(&self) -> Bounds {
        self.ring().map_or_else(|| Bounds::between(self.from, self.to), |ring| ring.bounds())
    }

    /// At right angles to it, towards the side that `point` is on, if it is on either.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn facing(&self, point: Vec2) -> Option<Vec2> {
        let edge = self.to - self.from;
        let side = cross(edge, point - self.from).signum() as i32;
        (side != 0).then(|| Vec2::in_range(-edge.y.raw() * side, edge.x.raw() * side))
    }
}

/// Room for one segment in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SegmentSlot {
    pub(crate) segment: Segment,
    /// Its direction, with 30 fraction bits.
    direction: Vec2,
    /// Around this segment and those before it in its run. See [`Segments`].
    run: Bounds,
}

/// A shape against the line through a slanted segment.
struct Slant {
    /// Towards the shape: exactly, and with 30 fraction bits.
    outward: Vec2,
    out: Vec2,
    /// A box's nearest corner or a disc's centre, from the first end.
    tip: Vec2,
    gap: i32,
}

/// A length along a direction of 30 fraction bits, in raw units.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
fn project(vector: Vec2, direction: Vec2) -> i32 {
    wide::saturate(vector.dot_wide(direction) / (1 << 30))
}

impl SegmentSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        segment: Segment::new(Vec2::ZERO, Vec2::ZERO),
        direction: Vec2::ZERO,
        run: Bounds { min: Vec2::ZERO, max: Vec2::ZERO },
    };

    /// The slot for a valid segment that comes after `earlier`.
    pub(crate) fn new(segment: Segment, earlier: &[Self]) -> Self {
        let number = earlier.len() + 1;
        let (mut run, mut end) = (segment.bounds(), earlier.len());
        while end > number & (number - 1) {
            run = earlier.get(end - 1).map_or(run, |slot| run.joined(slot.run));
            end &= end - 1;
        }
        let direction = (segment.to - segment.from).with_length(Scalar::from_raw(1 << 30));
        Self { segment, direction, run }
    }

    /// Where a point's path crosses or reaches it. The test is exact, and includes both ends.
    #[inline]
    pub(crate) fn cross(&self, from: Vec2, path: Vec2) -> Option<Touch> {
        let segment = &self.segment;
        if let Some(ring) = segment.ring() {
            return ring.cross(from, path);
        }
        let outward = segment.facing(from)?;
        let (height, fall) = (outward.dot_wide(from - segment.from), -outward.dot_wide(path));
        let [first, second] =
            [segment.from, segment.to].map(|end| cross(path, end - from).signum());
        if fall < height || first * second > 0 || (segment.one_way && outward.y >= Scalar::ZERO) {
            return None;
        }
        let margin = i64::from(MARGIN) * i64::from(outward.max_abs().raw());
        let time = if height <= 2 * margin {
            Share::ZERO
        } else {
            Share::from_wide_ratio((height - margin) as u64, fall as u64)
        };
        Some(Touch { time, corner: false, outward, point: from + path.part(time) })
    }

    /// The first touch of a moving shape on either side of it.
    fn sweep(&self, shape: &Rounded, sweep: &Sweep) -> Found {
        let Segment { from, to, .. } = self.segment;
        let mut found;
        if let Some(ring) = self.segment.ring() {
            found = ring.sweep(shape, sweep);
        } else if from.x == to.x || from.y == to.y {
            found = shape.sweep(&Rounded::filling(self.segment.bounds()), sweep);
        } else {
            found = self.sweep_aslant(shape, sweep);
            for end in [from, to] {
                // An end gives way to a side, so that a shape slides over a joint.
                found.merge(match shape.sweep(&Rounded::point(end), sweep) {
                    Found::Touch(touch) => Found::Touch(Touch { corner: true, ..touch }),
                    other => other,
                });
            }
        }
        found
    }

    /// Shows `visit` where a shape is within `gap` raw units of it.
    pub(crate) fn manifolds(&self, shape: &Rounded, gap: i32, mut visit: impl FnMut(Manifold)) {
        let Segment { from, to, .. } = self.segment;
        let reach = Reach { gap, graze: GRAZE, tie: Vec2::in_range(1, -1) };
        if let Some(ring) = self.segment.ring() {
            return ring.manifolds(shape, &reach, &mut visit);
        } else if from.x == to.x || from.y == to.y {
            return shape
                .manifold(&Rounded::filling(self.segment.bounds()), &reach)
                .into_iter()
                .for_each(visit);
        }
        match self.is_beside(self.slant(shape).tip) {
            true => self.side_manifold(shape, gap).into_iter().for_each(visit),
            false => [from, to]
                .iter()
                .filter_map(|&end| shape.manifold(&Rounded::point(end), &reach))
                .for_each(|found| visit(Manifold { corner: true, ..found })),
        }
    }

    /// The same for a slanted one, between its ends.
    pub(super) fn side_manifold(&self, shape: &Rounded, most: i32) -> Option<Manifold> {
        let Slant { outward, out, tip, gap } = self.slant(shape);
        (gap <= most && self.is_beside(tip)).then(|| {
            let beneath = out.with_length(shape.radius + Scalar::in_range(gap.max(0)));
            let part = Rounded::point(self.segment.from + tip - beneath);
            Manifold { normal: unit_normal(outward).0, gap, corner: false, part }
        })
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn slant(&self, shape: &Rounded) -> Slant {
        let left = Vec2::new(-self.direction.y, self.direction.x);
        let outward = self.segment.facing(shape.center).unwrap_or(left);
        let out = if outward.dot_wide(left) < 0 { -left } else { left };
        let inward = |half: Scalar, out: Scalar| -half.raw() * out.raw().signum();
        let tip = shape.center
            + Vec2::in_range(inward(shape.half.x, outward.x), inward(shape.half.y, outward.y))
            - self.segment.from;
        Slant { outward, out, tip, gap: project(tip, out) - shape.radius.raw() }
    }

    /// Whether a point, counted from its first end, lies between the ends.
    fn is_beside(&self, point: Vec2) -> bool {
        let length = project(self.segment.to - self.segment.from, self.direction);
        (-2 * MARGIN..=length + 2 * MARGIN).contains(&project(point, self.direction))
    }

    /// The touch of a box's nearest corner, or of a disc's rim, between the ends.
    pub(super) fn sweep_aslant(&self, shape: &Rounded, sweep: &Sweep) -> Found {
        let (segment, Slant { outward, out, tip, gap }) = (&self.segment, self.slant(shape));
        let between_ends = |tip: Vec2| self.is_beside(tip);
        if gap < -SLOP {
            let crosses = match shape.radius > Scalar::ZERO {
                true => between_ends(tip),
                false => shape.overlaps(&Rounded::filling(segment.bounds()), SLOP),
            };
            return if crosses { Found::Inside } else { Found::Nothing };
        }
        let speed =
            (-project(sweep.velocity, out)).max((outward.dot_wide(sweep.velocity) < 0).into());
        let touch = sweep.time_to_close(gap, speed, MARGIN).and_then(|time| {
            // It stops a margin short, and at a shallow angle that is well before the end that it
            // would then pass.
            let crossing = Share::from_ratio(gap.max(0) as u32, speed as u32).min(sweep.span);
            let [tip, onward] = [time, crossing].map(|time| tip + sweep.velocity.part(time));
            let point = segment.from + tip - out.with_length(shape.radius);
            (between_ends(tip) || between_ends(onward)).then_some(Touch {
                time,
                corner: false,
                outward,
                point,
            })
        });
        touch.into()
    }
}

/// A world's segments, as a tree of bounds that needs no rebuilding.
///
/// As in a Fenwick tree, the slot numbered n from 1 bounds a run that ends with it, and is as long
/// as the lowest set bit of n. Neighbours in an outline are neighbours in space, so runs are tight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segments<'a>(pub(crate) &'a [SegmentSlot]);

type VisitManifold<'a> = dyn FnMut(u32, &Rounded, Manifold) + 'a;

/// Methods of [`Segments`] behind pointers, so that only storage with room for segments links them.
#[derive(Debug)]
pub(crate) struct SegmentCode {
    pub(crate) cross: fn(&Segments<'_>, Vec2, Vec2) -> Option<(u32, Touch)>,
    pub(crate) sweep: fn(&Segments<'_>, &Figure<'_>, &Sweep) -> (u32, Found),
    pub(crate) manifolds: fn(&Segments<'_>, &Figure<'_>, i32, &mut VisitManifold<'_>),
    pub(crate) enclose: fn(&Segments<'_>, Vec2) -> bool,
    pub(crate) hide: fn(&Segments<'_>, Vec2, &[Vec2]) -> bool,
    /// [`Ring::hollow`].
    pub(crate) hollow: fn(&Ring, Vec2, Scalar) -> Option<Hollow>,
}

pub(crate) static SEGMENTS: SegmentCode = SegmentCode {
    cross: |all, from, path| all.cross(from, path),
    sweep: |all, figure, sweep| all.sweep(figure, sweep),
    manifolds: |all, figure, gap, visit| all.manifolds(figure, gap, visit),
    enclose: |all, point| all.enclose(point),
    hide: |all, from, points| all.hide(from, points),
    hollow: Ring::hollow,
};

impl Segments<'_> {
    /// Shows `visit` each segment whose bounds meet `area`, with its index, last first.
    #[inline]
    pub(crate) fn near(&self, area: Bounds, visit: impl FnMut(u32, &SegmentSlot)) {
        self.each_near(area, shared!(visit(index: u32, slot: &SegmentSlot)));
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn each_near(&self, area: Bounds, mut visit: impl FnMut(u32, &SegmentSlot)) {
        let mut number = self.0.len();
        while let Some(slot) = self.0.get(number.wrapping_sub(1)) {
            if !slot.run.meets(&area) {
                number &= number - 1;
                continue;
            }
            number -= 1;
            if slot.segment.bounds().meets(&area) {
                visit(number as u32, slot);
            }
        }
    }

    /// Around all of them and `with`.
    pub(crate) fn joined(&self, with: Bounds) -> Bounds {
        let runs = core::iter::successors(Some(self.0.len()), |number| {
            Some(number & number.checked_sub(1)?)
        });
        runs.filter_map(|number| self.0.get(number.checked_sub(1)?))
            .fold(with, |all, it| all.joined(it.run))
    }

    /// The circle that a surface is, if it is one.
    #[inline]
    pub(crate) fn ring(&self, surface: Surface) -> Option<Ring> {
        let Surface::Segment(index) = surface else { return None };
        self.0.get(index as usize)?.segment.ring()
    }

    /// Whether one of them crosses the straight moves to all of `points`.
    fn hide(&self, from: Vec2, points: &[Vec2]) -> bool {
        let (Some(&first), mut hidden) = (points.first(), false) else { return false };
        self.near(Bounds::between(from, first), |_, slot| {
            // What a circle hides from its inside is not convex.
            hidden |= !slot.segment.round
                && points.iter().all(|&to| slot.cross(from, to - from).is_some());
        });
        hidden
    }

    /// The first segment that a point's path meets. The time is a share of the path.
    pub(crate) fn cross(&self, from: Vec2, path: Vec2) -> Option<(u32, Touch)> {
        let mut first: Option<(u32, Touch)> = None;
        self.near(Bounds::between(from, from + path), |index, slot| {
            if let Some(touch) = slot.cross(from, path)
                && first.is_none_or(|(_, first)| touch.precedes(&first))
            {
                first = Some((index, touch));
            }
        });
        first
    }

    /// The first touch of a moving figure, and the index of the segment that it is on.
    pub(crate) fn sweep(&self, figure: &Figure<'_>, sweep: &Sweep) -> (u32, Found) {
        let (mut first, mut found, path) = (0, Found::Nothing, sweep.path());
        self.near(figure.bounds().swept(path), |index, slot| {
            let before = found;
            if let Figure::Turned(own) = figure {
                let met = own.code.sweep_segment(
                    own,
                    [slot.segment.from, slot.segment.to],
                    slot.segment.ring(),
                    sweep,
                );
                found.merge(if slot.segment.one_way { met.one_way() } else { met });
            }
            figure.parts(slot.segment.bounds().swept(-path), |part| {
                let mut met = slot.sweep(part, sweep);
                if slot.segment.one_way {
                    let lands = |touch: &Touch| {
                        self.bears(slot, figure, sweep.velocity.part(touch.time), touch.corner)
                    };
                    met = met.one_way().touch().filter(lands).into();
                }
                found.merge(met);
            });
            if found != before {
                first = index;
            }
        });
        (first, found)
    }

    /// Whether a one-way segment bears a figure that touches its top once moved by `shift`. It does not
    /// while the figure is still on its way through: with some part below the line, or at an end, with
    /// the next segment running through it.
    #[inline(never)]
    fn bears(&self, slot: &SegmentSlot, figure: &Figure<'_>, shift: Vec2, at_end: bool) -> bool {
        let (figure, mut through) = (figure.moved(shift), false);
        if let Figure::Pixels { .. } = figure {
            let Bounds { min, max } = slot.segment.bounds();
            figure.parts(figure.bounds(), |part| {
                let (left, right) =
                    (part.bounds().min.x.max(min.x), part.bounds().max.x.min(max.x));
                let below = slot.segment.facing(Vec2::new(left, part.center.y));
                through |=
                    (right - left).raw() > SLOP && below.is_some_and(|side| side.y > Scalar::ZERO);
            });
        }
        if at_end {
            let still = Sweep { velocity: Vec2::ZERO, span: Share::ZERO, flush: false };
            self.near(figure.bounds(), |_, next| {
                figure.parts(next.segment.bounds(), |part| {
                    through |= next.segment.one_way && next.sweep(part, &still) == Found::Inside;
                });
            });
        }
        !through
    }

    /// Shows `visit` each segment's index, and where a part of a figure is within `gap` of it.
    pub(crate) fn manifolds(
        &self,
        figure: &Figure<'_>,
        gap: i32,
        mut visit: impl FnMut(u32, &Rounded, Manifold),
    ) {
        let margin = Scalar::in_range(gap + SLOP);
        self.near(figure.bounds().grown(margin), |index, slot| {
            figure.parts(slot.segment.bounds().grown(margin), |part| {
                slot.manifolds(part, gap, |found| {
                    let lands = || {
                        found.gap >= -SLOP
                            && is_on_top(found.normal.times(1 << 14), found.corner)
                            && self.bears(slot, figure, Vec2::ZERO, found.corner)
                    };
                    if !slot.segment.one_way || lands() {
                        visit(index, part, found);
                    }
                });
            });
        });
    }

    /// Whether any segment touches a rectangle of pixels.
    #[cfg(feature = "simd")]
    pub(crate) fn touch(&self, pixels: crate::terrain::PixelBox) -> bool {
        let (area, mut touched) = (Bounds::of_pixels(pixels), false);
        self.near(area, |_, slot| {
            if let Some(ring) = slot.segment.ring() {
                return touched |= ring.touches(area);
            }
            let (Bounds { min, max }, Segment { from, to, .. }) = (area, slot.segment);
            let corners = [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)];
            touched |= corners
                .map(|corner| cross(to - from, corner - from).signum())
                .iter()
                .sum::<i64>()
                .abs()
                < 4;
        });
        touched
    }

    /// Whether a polygon winds round `point`.
    pub(crate) fn enclose(&self, point: Vec2) -> bool {
        let mut winding = 0i32;
        self.near(Bounds::between(Vec2::new(Segment::MIN, point.y), point), |_, slot| {
            let Segment { from, to, encloses, .. } = slot.segment;
            let rising = i32::from(from.y > point.y) - i32::from(to.y > point.y);
            if encloses && cross(to - from, point - from).signum() as i32 == rising {
                winding += rising;
            }
        });
        winding != 0
    }
}
