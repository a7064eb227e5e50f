//! The section for walkers.

use core::ops::RangeInclusive;

use super::head::Head;
use super::section::{Section, Seen};
use super::solids::Bodies;
use crate::dynamics::body::walker::{Air, WalkerSlot};
use crate::value::wire::wire;
use crate::{Walk, Walker, World, WorldRef};

wire! {
    struct Walk { speed, acceleration, air_acceleration, max_slope, snap, jump_cut, grace }
    struct Walker {
        walk, pace, at_wall, at_ceiling, surface, normal, slip, velocity, tread, lead, grace, air,
        jump, cuts, drops,
    }
    struct Walking { body, walker }
}

wire! { enum Air { 0 => Free, 1 => Rising, 2 => Swinging } }

/// In the order of their bodies.
pub(crate) struct Walkers;

#[derive(PartialEq)]
pub(crate) struct Walking {
    body: u16,
    walker: Walker,
}

impl Section for Walkers {
    const TAG: u8 = 10;
    const SINCE: u16 = 2;
    const THING: &'static str = "walker";
    type Item = Walking;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.walkers
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Walking> {
        let WalkerSlot { body, walker, .. } = *world.walker_slots().get(index as usize)?;
        Some(Walking { body, walker })
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.walkers
    }

    fn is_valid(item: &Walking, seen: &Seen<'_>) -> bool {
        (seen.next_body..seen.count::<Bodies>()).contains(&u32::from(item.body))
            && item.walker.is_valid()
    }

    fn note(item: &Walking, seen: &mut Seen<'_>) {
        seen.next_body = u32::from(item.body) + 1;
    }

    fn store(world: &mut World<'_>, index: u32, Walking { body, walker }: Walking) {
        if let Some(slot) = world.memory.walkers.get_mut(index as usize) {
            (*slot, world.memory.header.walkers) = (WalkerSlot::new(body, walker), index + 1);
        }
        // A reading that only checks has no bodies to look at. So a walker whose body cannot walk is
        // let in, and does nothing.
        if let Some(slot) = world.memory.bodies.get_mut(usize::from(body)) {
            slot.walks = slot.live && slot.body.check_walks().is_ok();
        }
    }
}
