//! What particles move through in a step.

use super::store::{Row, Status};
use crate::dynamics::event::{Cause, Death, Event, EventQueue};
use crate::dynamics::force::{Driven, Field, MaterialSlot};
use crate::math::{Normal, Vec2};
use crate::terrain::Ground;
use crate::terrain::trace::Crossing;

/// All that particles read during a step.
#[derive(Clone, Copy)]
pub(crate) struct Flight<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) field: Field<'a>,
    pub(crate) materials: &'a [MaterialSlot],
    /// `None` in a world with no bodies or segments.
    pub(crate) obstacles: Option<&'a dyn Obstacles>,
    /// Whether resting particles can be passed over.
    pub(crate) may_sleep: bool,
    /// What the vector path knows of the ground. The scalar path does without.
    #[cfg(feature = "simd")]
    pub(crate) cache: Option<crate::terrain::cache::TerrainCache<'a>>,
}

/// Bodies and segments. They are behind a pointer, so that a firmware without any links none of
/// their code.
pub(crate) trait Obstacles: Sync {
    /// A particle's whole tick.
    fn advance(
        &self,
        flight: &Flight<'_>,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    );

    /// Whether a straight move is sure to meet none of them in this tick.
    #[cfg(any(small_cpu, test))]
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool;

    /// Whether they are only the world's edges, so that speed alone takes no particle near one.
    #[cfg(feature = "simd")]
    fn are_edges(&self) -> bool {
        false
    }

    /// Any move that is not [clear](Self::is_clear) of them reaches into this.
    #[cfg(any(small_cpu, test))]
    fn bounds(&self) -> &crate::geometry::Bounds;

    /// A bit for each of up to 64 points of the world that a body may come near in this tick.
    #[cfg(feature = "simd")]
    fn each_near_a_body(&self, x: &[i32], y: &[i32]) -> u64;
}

impl Flight<'_> {
    /// As [`Ground::trace`].
    #[inline(always)]
    pub(super) fn trace(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        #[cfg(feature = "simd")]
        if let Some(cache) = &self.cache {
            return cache.trace(&self.ground, from, path);
        }
        self.ground.trace(from, path)
    }

    /// As [`Ground::surface`].
    #[inline(always)]
    pub(super) fn surface(&self, hit: Crossing) -> Option<Normal> {
        #[cfg(feature = "simd")]
        if let Some(cache) = &self.cache {
            return cache.surface(&self.ground, hit);
        }
        self.ground.surface(hit)
    }
}

#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn die(row: &mut Row, cause: Cause, events: &mut EventQueue<'_>) {
    let (material, tag) = (row.status.material(), row.status.tag());
    events.push(Event::Death(Death { position: row.position, cause, material, tag }));
    events.deaths += 1;
    // Effects make sparks of no other deaths, which are in no place for them.
    row.status = if matches!(cause, Cause::Faded | Cause::Hit) {
        row.status.remains()
    } else {
        Status::DEAD
    };
}
