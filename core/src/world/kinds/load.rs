//! A body that rises lifts the sand on it. Sand is solid to bodies, so one grain would pin a raft.

use super::barriers::{Solids, holds_sand};
use crate::dynamics::body::Sides;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::force::down;
use crate::geometry::Bounds;
use crate::math::{Scalar, Vec2};
use crate::terrain::PixelBox;
use crate::terrain::kinds::{Barriers, Down, Flow, Step};
use crate::value::kind::Kind;
use crate::world::memory::Memory;
use crate::world::{World, first};

/// The thickest layer that a body lifts, in pixels.
const THICKEST: i32 = 6;

/// Soft contacts leave a body that rotates less speed than this.
const TREMOR: Scalar = Scalar::from_ratio(1, 16);

/// Moves the sand out of the way that each body is about to rise by.
pub(super) fn lift_loads(world: &mut World<'_>) {
    if world.memory.header.is_replica {
        return;
    }
    let Some(down) =
        Down::of(down(world.forces(), first(world.memory.effects, world.memory.header.effects)))
    else {
        return;
    };
    let up = -down.fall(0);
    for index in 0..world.body_slots().len() {
        if lift_load(world, index, up).is_some() {
            #[cfg(feature = "simd")]
            world.refresh_cache();
        }
    }
}

fn lift_load(world: &mut World<'_>, index: usize, up: Step) -> Option<()> {
    let slot = world.body_slots().get(index).filter(|slot| holds_sand(slot))?;
    let upward = Vec2::from_int(up.x, up.y);
    let jump = slot.walks.then(|| world.walker(slot.id(index)).ok()).flatten();
    let speed = slot.body.velocity.dot(upward).max(jump.map_or(Scalar::ZERO, |it| it.jump));
    let is_held = |side| slot.body.blocked.contains(Sides::towards(side));
    let rises = if slot.body.rotates {
        // They also push one that they clamp from both sides.
        speed > TREMOR || (!slot.body.resting && is_held(upward) && !is_held(-upward))
    } else {
        speed > Scalar::ZERO || is_held(upward)
    };
    rises.then_some(())?;

    let Memory {
        header,
        terrain,
        kinds,
        bodies,
        body_scratch,
        segments,
        sprites,
        polygons,
        links,
        ..
    } = &mut world.memory;
    let solids = Solids::new(
        header,
        bodies,
        body_scratch,
        segments,
        links.outlines(header, sprites, polygons),
    );
    let slot = bodies.get(index)?;
    let bounds = solids.figure(slot).bounds().pixels();
    let load = Load { solids: &solids, slot, bounds, up, rise: speed.floor() + 2 };
    let mut flow = header.flow(terrain, kinds);
    flow.barriers = Some(&solids);
    flow.has_sand(load.overhead()).then_some(())?;
    // All of it or none, or a body that stays pinned would stir it for ever.
    let grains = load
        .lanes()
        .filter_map(|top| load.first(&flow, top))
        .try_fold(0, |sum, first| Some(sum + load.weigh(&flow, first)?))?;
    (grains > 0).then_some(())?;
    flow.now = flow.now.wrapping_add(1);
    load.lanes().for_each(|top| _ = load.raise(&mut flow, top));
    header.count_change();
    bodies.get_mut(index)?.body.resting = false;
    Some(())
}

struct Load<'a> {
    solids: &'a Solids<'a>,
    slot: &'a BodySlot,
    bounds: PixelBox,
    up: Step,
    /// How many cells above the body are cleared.
    rise: i32,
}

impl Load<'_> {
    /// Its bounds, moved up by the rise and stretched back to its middle.
    fn overhead(&self) -> PixelBox {
        let (center, rise) = (self.slot.body.position, self.up * self.rise);
        let raised = Bounds::of_pixels(self.bounds).moved(Vec2::from_int(rise.x, rise.y));
        raised.joined(Bounds::between(center, center)).pixels()
    }

    fn size(&self) -> Step {
        let PixelBox { left, top, right, bottom } = self.bounds;
        Step { x: right + 1 - left, y: bottom + 1 - top }
    }

    /// The top cell of each line through its bounds.
    fn lanes(&self) -> impl Iterator<Item = Step> + use<> {
        let (PixelBox { left, top, right, bottom }, up) = (self.bounds, self.up);
        let corner =
            Step { x: if up.x > 0 { right } else { left }, y: if up.y > 0 { bottom } else { top } };
        let across = Step { x: up.y.abs(), y: up.x.abs() };
        (0..across.dot(self.size())).map(move |lane| corner + across * lane)
    }

    /// The first cell above the body in a lane. That may be a grain which its skin has sunk into.
    fn first(&self, flow: &Flow<'_>, top: Step) -> Option<Step> {
        let mut cells = (0..self.up.dot(self.size()).abs()).map(|depth| top + self.up * -depth);
        let is_body = |&at: &Step| {
            flow.kind(at) != Kind::Sand && self.solids.covered_by(self.slot, at, 1 << 63) != 0
        };
        Some(cells.find(is_body)? + self.up)
    }

    /// The grains to move in a lane, or `None` if they are too many or have nowhere to go.
    fn weigh(&self, flow: &Flow<'_>, first: Step) -> Option<i32> {
        let mut kinds = (0..self.rise).map(|nth| flow.kind(first + self.up * nth));
        let grains = kinds.clone().filter(|&kind| kind == Kind::Sand).count() as i32;
        let is_free = !kinds.any(|kind| matches!(kind, Kind::Solid | Kind::Rock));
        (is_free && (grains == 0 || self.room(flow, first, THICKEST + 1 - grains).is_some()))
            .then_some(grains)
    }

    /// The first cell beyond the cleared ones that can take a grain, within `reach` of them.
    fn room(&self, flow: &Flow<'_>, first: Step, reach: i32) -> Option<Step> {
        let last = (1..self.rise).try_fold(first, |at, _| Some(flow.next(at, self.up)?.0))?;
        let room = flow.beyond(last, self.up, reach, |kind| kind == Kind::Sand)?;
        (self.solids.covered(room, 1 << 63) == 0).then_some(room)
    }

    fn raise(&self, flow: &mut Flow<'_>, top: Step) -> Option<()> {
        let first = self.first(flow, top)?;
        for at in (0..self.rise).rev().map(|nth| first + self.up * nth) {
            if flow.kind(at) == Kind::Sand {
                let room = self.room(flow, first, THICKEST)?;
                flow.put(at, flow.kind(room));
                flow.put(room, Kind::Sand);
            }
        }
        Some(())
    }
}
