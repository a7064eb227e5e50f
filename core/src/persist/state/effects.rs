//! The section for effects.

use core::ops::RangeInclusive;

use super::basic::{Forces, Materials};
use super::head::Head;
use super::section::{Section, Seen};
use crate::{Effect, World, WorldRef};

pub(crate) struct Effects;

impl Section for Effects {
    const TAG: u8 = 12;
    const SINCE: u16 = 2;
    const THING: &'static str = "effect";
    type Item = Effect;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.memory.header.effects
    }

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Effect> {
        world.effects().get(index as usize).copied()
    }

    fn counts(head: &Head) -> RangeInclusive<u32> {
        0..=head.limits.effects
    }

    fn is_valid(effect: &Effect, seen: &Seen<'_>) -> bool {
        let counts = [seen.count::<Materials>(), seen.head.limits.emitters, seen.count::<Forces>()];
        effect.named().lacking(counts).is_none()
    }

    fn store(world: &mut World<'_>, index: u32, effect: Effect) {
        if let Some(slot) = world.memory.effects.get_mut(index as usize) {
            (*slot, world.memory.header.effects) = (effect, index + 1);
            world.note_effect(index as usize);
        }
    }
}
