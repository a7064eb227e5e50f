//! Where a polygon stands on pixels and lines.
//!
//! Either a corner of it is over a side of theirs, or a corner of theirs is under a side of it. Which
//! are over which is decided for its *core*, the polygon less its skin. That never touches, so it
//! slides over seams however far the polygon has sunk.

use heapless::Vec;

use super::convex::Side;
use super::{Approach, Convex, MOST, Patch, Point};
use crate::geometry::manifold::{UNIT_BITS, unit_normal};
use crate::geometry::{Bounds, Ring, SLOP, Segment, is_on_top, slope};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Vec2, wide};
use crate::terrain::{Pixels, Tiling};

const UNIT: i16 = 1 << UNIT_BITS;

/// The cosine of 25 degrees, as a product of unit normals. Those that are closer count as alike.
const ALIKE: i64 = 29 << (2 * UNIT_BITS - 5);

/// Of corners whose gaps differ by less than about this many raw units, the farther gives the
/// better support.
const LEVEL: i32 = 1 << 12;

/// Marks the feature of a corner of theirs.
const THEIRS: u16 = 1 << 15;

#[derive(Clone, Copy)]
struct Foot {
    surface: Surface,
    normal: Normal,
    point: Point,
}

/// A line that all of the core is over. It hides the steps and ends that lie under it.
#[derive(Clone, Copy)]
struct Cover {
    side: Side,
    length: i32,
    height: i32,
}

/// Gathers the places where a polygon stands. Show it lines first, then pixels, and corners twice.
pub(crate) struct Footing<'a> {
    shape: &'a Convex,
    core: Convex,
    approach: Approach,
    /// All that it can reach in the tick.
    pub(crate) area: Bounds,
    covers: Vec<Cover, 8, u8>,
    /// The nearest two for each of its corners.
    feet: [[Option<Foot>; 2]; MOST],
    /// For each of its sides the nearest corner of theirs, and the next to touch on either hand.
    props: [[Option<(Surface, Point)>; 3]; MOST],
}

fn are_alike(a: Normal, b: Normal) -> bool {
    a.across(b.as_vector()) > ALIKE
}

/// One of eight ways.
fn sector(Normal { x, y }: Normal) -> u16 {
    let part = |part: i16| (1 + i16::from(part > UNIT / 3) - i16::from(part < -UNIT / 3)) as u16;
    part(x) << 2 | part(y)
}

impl<'a> Footing<'a> {
    pub(crate) fn new(shape: &'a Convex, approach: Approach) -> Self {
        let area = shape.bounds().swept(approach.path).grown(Scalar::in_range(approach.margin));
        let core = shape.shrunk(approach.skin);
        Self {
            shape,
            core,
            approach,
            area,
            covers: Vec::new(),
            feet: [[None; 2]; MOST],
            props: [[None; 3]; MOST],
        }
    }

    /// Whether corner `index` could be the one to touch a surface.
    fn faces(&self, index: usize, normal: Normal) -> bool {
        let before = self.shape.side(index + self.shape.sides().len() - 1);
        // Neither of its sides falls away by more than 30 degrees.
        let most = 1 << (2 * UNIT_BITS - 1);
        self.shape.side(index).normal.along(normal.as_vector()) > -most
            && before.normal.along(normal.as_vector()) < most
    }

    /// A corner with a `normal` like that of a cover may still bear a side.
    fn is_hidden(&self, at: Vec2, normal: Option<Normal>) -> bool {
        self.covers.iter().any(|&Cover { side, length, .. }| {
            let (offset, tolerance) = (at - side.from, SLOP + (length >> 13));
            !normal.is_some_and(|normal| are_alike(side.normal, normal))
                && side.normal.of(offset) <= tolerance
                && (-tolerance..=length + tolerance).contains(&side.normal.tangent().of(offset))
        })
    }

    fn stand(&mut self, index: usize, surface: Surface, normal: Normal, gap: i32) {
        let at = self.shape.side(index).from - normal.times(gap);
        let feature = (index as u16) << 4 | sector(normal);
        let mut new = Some(Foot { surface, normal, point: Point { at, gap, feature } });
        let rank = |foot: &Foot| (foot.point.gap, foot.normal.y, foot.normal.x.abs());
        for kept in self.feet.get_mut(index).into_iter().flatten() {
            let Some(foot) = new else { break };
            if kept.is_none_or(|kept| rank(&foot) < rank(&kept)) {
                new = kept.replace(foot);
            }
            new.take_if(|left| kept.is_some_and(|kept| kept.normal == left.normal));
        }
    }

    /// A wall, or any line without ends.
    pub(crate) fn add_plane(&mut self, surface: Surface, point: Vec2, normal: Normal) {
        for (index, side) in self.shape.sides().iter().enumerate() {
            let gap = normal.of(side.from - point);
            if gap <= self.approach.reach(normal) && self.faces(index, normal) {
                self.stand(index, surface, normal, gap);
            }
        }
    }

    /// The inside of a circle.
    pub(crate) fn add_hollow(&mut self, surface: Surface, ring: &Ring) {
        for (index, side) in self.shape.sides().iter().enumerate() {
            let (normal, distance) = unit_normal(ring.center - side.from);
            if ring.radius.raw() - distance <= self.approach.reach(normal) {
                self.stand(index, surface, normal, ring.radius.raw() - distance);
            }
        }
    }

    /// The side of a line that `toward` is on. It lifts the core from `depth` raw units under it.
    pub(crate) fn add_line(&mut self, surface: Surface, line: &Segment, toward: Vec2, depth: i32) {
        let (along, length) = unit_normal(line.to - line.from);
        let side = match along.along(toward) < 0 {
            true => Side { from: line.from, normal: -along.tangent() },
            false => Side { from: line.to, normal: along.tangent() },
        };
        let Side { from, normal } = side;
        if line.one_way && normal.y >= 0 {
            return;
        }
        for (index, (own, core)) in (0..).zip(self.shape.sides().iter().zip(self.core.sides)) {
            let gap = normal.of(own.from - from);
            let along = normal.tangent().of(core.from - from) + self.approach.slide(normal, gap);
            if gap <= self.approach.reach(normal)
                && normal.of(core.from - from) >= -depth
                && (0..=length).contains(&along)
                && self.faces(index, normal)
            {
                self.stand(index, surface, normal, gap);
            }
        }
        let cover = Cover { side, length, height: self.core.height(from, normal) };
        if cover.height >= -depth
            && let Err(cover) = self.covers.push(cover)
            && let Some(farthest) = self.covers.iter_mut().max_by_key(|it| it.height)
            && cover.height < farthest.height
        {
            *farthest = cover;
        }
    }

    /// The slopes of terrain.
    pub(crate) fn add_slopes(&mut self, mask: Tiling<'_>) {
        // A sweep sees only the pixels, so it may leave a corner under a slope.
        let depth = (4 * self.approach.skin).min(1 << 16);
        slope::chords(mask, self.area, |chord, open| {
            let along = chord.segment.to - chord.segment.from;
            let side = |toward: Vec2| crate::geometry::cross(along, toward).signum();
            if side(self.shape.center - chord.segment.from) == side(open) {
                self.add_line(Surface::Terrain, &chord.segment, open, depth);
            }
        });
    }

    /// The sides of the pixels of a mask whose corner is at `origin`.
    pub(crate) fn add_pixels(&mut self, surface: Surface, origin: Vec2, mask: Tiling<'_>) {
        let is_solid = |at: Vec2| mask.is_solid(at.x.floor(), at.y.floor());
        for (index, (own, core)) in (0..).zip(self.shape.sides().iter().zip(self.core.sides)) {
            for (x, y) in [(0, -UNIT), (0, UNIT), (-UNIT, 0), (UNIT, 0)] {
                let (normal, from) = (Normal { x, y }, core.from - origin);
                if is_solid(from) || !self.faces(index, normal) {
                    continue;
                }
                // From the corner to the first line of the grid beyond the core's.
                let (lead, on_grid) = (normal.of(core.from - own.from), normal.of(from) & 0xffff);
                let nearest = if on_grid == 0 && x + y < 0 { 1 << 16 } else { on_grid };
                let depths = (nearest..=self.approach.reach(normal) + lead).step_by(1 << 16);
                let beyond = |depth: i32| from - normal.times(depth + (1 << 15));
                let Some(depth) = depths.into_iter().find(|&depth| is_solid(beyond(depth))) else {
                    continue;
                };
                let slid = normal.tangent().times(self.approach.slide(normal, depth - lead));
                if is_solid(beyond(depth) + slid)
                    && !self.is_hidden(core.from - normal.times(depth), None)
                {
                    self.stand(index, surface, normal, depth - lead);
                }
            }
        }
    }

    /// A corner of theirs. A normal out of it must not point against the signs in `open`.
    pub(crate) fn add_corner(
        &mut self,
        surface: Surface,
        at: Vec2,
        open: Vec2,
        one_way: bool,
        again: bool,
    ) {
        let (inward, distance, is_corner) = self.core.distance(at);
        let (skin, is_turned_away) =
            (self.approach.skin, |part: i16, open: Scalar| i32::from(part) * open.raw() > 1 << 8);
        let allows = |inward: Normal| {
            !(is_turned_away(inward.x, open.x) || is_turned_away(inward.y, open.y))
                && (!one_way || (distance >= 0 && is_on_top(-inward.as_vector(), true)))
        };
        let feature = THEIRS | ((at.x.floor() & 0x7f) << 7 | at.y.floor() & 0x7f) as u16;
        let sides = || (0..).zip(self.core.sides());
        if is_corner && distance < skin / 2 && !again && allows(inward) {
            // Corner to corner, and so deep that a sweep would stop it.
            let nearest = sides().min_by_key(|(_, it)| (it.from - at).max_abs());
            return self.stand(nearest.map_or(0, |it| it.0), surface, -inward, distance - skin);
        }
        let heights = sides().map(|(index, side)| (index, side.normal.of(at - side.from)));
        let Some((index, height)) = heights.max_by_key(|it| it.1) else { return };
        let (Side { from, normal: inward }, gap) = (self.core.side(index), height - skin);
        let along = |at: Vec2| inward.tangent().of(at - from);
        let slid = along(at) + self.approach.slide(-inward, gap);
        if gap > self.approach.reach(-inward)
            || !(0..=along(self.core.side(index + 1).from)).contains(&slid)
            || !allows(inward)
            || self.is_hidden(at, Some(-inward))
        {
            return;
        }
        let Some([nearest, before, after]) = self.props.get_mut(index) else { return };
        let new = Point { at, gap, feature };
        let Some((_, base)) = nearest.filter(|_| again) else {
            let rank = |it: &Point| (it.gap, (it.at - self.shape.center).max_abs());
            if !again && nearest.is_none_or(|(_, kept)| rank(&new) < rank(&kept)) {
                *nearest = Some((surface, new));
            }
            return;
        };
        let run = |it: &Point| along(it.at) - along(base.at);
        let rise = |it: &Point| {
            wide::div_trunc(i64::from(it.gap - base.gap + LEVEL) << 24, run(it).abs().into())
        };
        let kept = if run(&new) < 0 { before } else { after };
        if run(&new) != 0 && kept.is_none_or(|(_, kept)| rise(&new) < rise(&kept)) {
            *kept = Some((surface, new));
        }
    }

    /// The outer corners of a mask.
    pub(crate) fn add_corners(
        &mut self,
        surface: Surface,
        origin: Vec2,
        mask: Tiling<'_>,
        again: bool,
    ) {
        slope::corners(
            mask,
            self.area.moved(-origin).pixels().grown(1),
            |[x, y], [right, down]| {
                self.add_corner(
                    surface,
                    origin + Vec2::from_int(x, y),
                    Vec2::in_range(right, down),
                    false,
                    again,
                );
            },
        );
    }

    /// Whether any side of it is near a corner of theirs.
    pub(crate) fn is_propped(&self) -> bool {
        self.props.iter().any(|[nearest, ..]| nearest.is_some())
    }

    /// Shows `visit` all that was found. Two points on one line are one patch.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn patches(&mut self, mut visit: impl FnMut(Surface, Patch)) {
        let mut rest = self.feet.as_flattened_mut();
        while let [foot, later @ ..] = rest {
            if let Some(Foot { surface, normal, point }) = *foot {
                let twin = later.iter_mut().find_map(|it| it.take_if(|it| it.normal == normal));
                visit(surface, Patch { normal, first: point, second: twin.map(|it| it.point) });
            }
            rest = later;
        }
        for (side, props) in self.shape.sides().iter().zip(self.props) {
            let patch = |first: Point, second| Patch { normal: -side.normal, first, second };
            match props {
                [Some((surface, base)), Some((_, a)), Some((_, b))]
                    if base.gap + LEVEL / 4 >= a.gap.max(b.gap) =>
                {
                    visit(surface, patch(a, Some(b)));
                }
                [Some((surface, base)), before, after] => {
                    // It rests on the hand that its centre is on.
                    let is_before = side.normal.along(self.shape.center - base.at) < 0;
                    let (near, far) = if is_before { (before, after) } else { (after, before) };
                    visit(surface, patch(base, near.map(|it| it.1)));
                    far.into_iter().for_each(|(surface, point)| visit(surface, patch(point, None)));
                }
                _ => {}
            }
        }
    }
}
