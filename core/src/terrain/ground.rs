//! A mask together with the world's edges: everything fixed that is made of pixels.

use super::trace::{Crossing, walk};
use super::{Edges, Mask};
use crate::event::Surface;
use crate::math::{Normal, Vec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<'a> {
    /// As large as the world, or empty.
    pub(crate) mask: Mask<'a>,
    pub(crate) width: u16,
    pub(crate) height: u16,
    pub(crate) edges: Edges,
}

impl Ground<'_> {
    #[inline(always)]
    pub(crate) fn contains(&self, x: i32, y: i32) -> bool {
        (x as u32) < u32::from(self.width) && (y as u32) < u32::from(self.height)
    }

    /// Whether a pixel is in the world and not solid.
    #[inline]
    pub(crate) fn is_free(&self, x: i32, y: i32) -> bool {
        self.contains(x, y) && !self.mask.is_solid(x, y)
    }

    /// The nearest place to `center` where a box of twice `half` is within the walls.
    pub(crate) fn keep_within(&self, center: Vec2, half: Vec2) -> Vec2 {
        if self.edges != Edges::Wall {
            return center;
        }
        let last = Vec2::from_int(self.width.into(), self.height.into()) - half;
        Vec2::new(center.x.min(last.x).max(half.x), center.y.min(last.y).max(half.y))
    }

    /// What a crossing that [`trace`](Self::trace) gave leads into.
    #[inline]
    pub(crate) fn kind(&self, hit: Crossing) -> Surface {
        if self.contains(hit.x, hit.y) { Surface::Terrain } else { Surface::Edge }
    }

    /// The first crossing into a solid pixel or out of the world, from a point within it.
    #[inline(always)]
    pub(crate) fn trace(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        if !self.mask.bytes().is_empty() {
            return self.obstacle(from, path);
        }
        let end = from.plus(path);
        if self.contains(end.x.floor(), end.y.floor()) { None } else { self.exit(from, path) }
    }

    #[cfg_attr(narrow, inline(never))]
    #[cfg_attr(not(narrow), inline(always))]
    fn obstacle(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        walk(from, path, |x, y| !self.is_free(x, y))
    }

    /// Walks only the paths that do leave the world.
    #[inline(never)]
    fn exit(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        self.obstacle(from, path)
    }

    /// The normal at a crossing that [`trace`](Self::trace) gave. `None` at an open edge.
    #[inline]
    pub(crate) fn surface(&self, hit: Crossing) -> Option<Normal> {
        if self.contains(hit.x, hit.y) {
            Some(self.mask.surface(hit))
        } else {
            (self.edges == Edges::Wall).then_some(hit.face)
        }
    }
}
