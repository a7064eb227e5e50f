//! The forces on a block of things, in vectors.

use fearless_simd::prelude::*;

use super::{Driven, Field, MAX_SPEED, MaterialSlot};
use crate::dynamics::contact::MaterialId;
use crate::dynamics::effect::Effect;
use crate::math::lanes::{Choice, GROUPS, LANES, Lanes, Sizes, push_group, size};
use crate::math::{Scalar, Vec2, ones};

/// From this many materials on, each thing looks its own up.
const MANY: i32 = 16;

/// Sixteen things on their way through the forces.
#[derive(Clone, Copy)]
pub(crate) struct Group<S: Simd> {
    pub(crate) position: [Lanes<S>; 2],
    pub(crate) velocity: [Lanes<S>; 2],
    pub(crate) material: Lanes<S>,
    /// As [`MaterialSlot::kept`], while a drag is applied.
    pub(crate) kept: Sizes<S>,
}

pub(crate) type Groups<S> = [Group<S>; GROUPS];

impl<S: Simd> Group<S> {
    /// The size of each one's larger speed.
    #[inline(always)]
    pub(super) fn speed(&self) -> Sizes<S> {
        size(self.velocity[0]).max(size(self.velocity[1]))
    }

    #[inline(always)]
    pub(super) fn accelerate(&mut self, chosen: Choice<S>, [x, y]: [Lanes<S>; 2]) {
        let [vx, vy] = self.velocity;
        self.velocity = [chosen.select(vx + x, vx), chosen.select(vy + y, vy)];
    }

    /// Its velocities once all forces have acted.
    #[inline(always)]
    pub(crate) fn limited(&self) -> [Lanes<S>; 2] {
        let ([vx, vy], most) = (self.velocity, MAX_SPEED.raw());
        [vx.max(-most).min(most), vy.max(-most).min(most)]
    }
}

#[inline]
fn slot(slots: &[MaterialSlot], id: i32) -> &MaterialSlot {
    MaterialSlot::of(slots, MaterialId(id as u8))
}

/// Sets the share of speed that force `index` leaves to each.
#[inline(always)]
fn find_kept<S: Simd>(
    groups: &mut Groups<S>,
    slots: &[MaterialSlot],
    [first, last]: [i32; 2],
    index: usize,
) {
    let kept = |id: i32| slot(slots, id).kept.get(index).map_or(0, |share| share.raw());
    let simd = groups[0].kept.simd;
    if last - first >= MANY {
        for group in groups {
            group.kept = Sizes::load_array(simd, group.material.to_array().map(kept));
        }
        return;
    }
    let share = Sizes::splat(simd, kept(first));
    for group in &mut *groups {
        group.kept = share;
    }
    for id in first + 1..last + 1 {
        let share = Sizes::splat(simd, kept(id));
        for group in &mut *groups {
            group.kept = group.material.simd_eq(id).select(share, group.kept);
        }
    }
}

/// As [`Field::spared`]: a bit for each thing that force `index` acts on.
#[inline(always)]
fn within_scope<S: Simd>(groups: &Groups<S>, effects: &[Effect], index: usize) -> u64 {
    #[inline(always)]
    fn within<S: Simd>(at: Lanes<S>, from: Scalar, length: Scalar) -> Choice<S> {
        let beyond: Sizes<S> = (at - from.raw()).bitcast();
        at.simd_ge(from.raw()) & beyond.simd_lt(length.raw().max(0) as u32)
    }
    let (mut here, mut chosen) = (None, None);
    for effect in effects {
        let mut bits = 0;
        if let Effect::ForceArea { force, origin, size } = *effect
            && usize::from(force) == index
        {
            for &Group { position: [x, y], .. } in groups {
                let inside = within(x, origin.x, size.x) & within(y, origin.y, size.y);
                bits = push_group(bits, inside.to_bitmask());
            }
            *here.get_or_insert(0) |= bits;
        } else if let Effect::ForceMaterial { force, material } = *effect
            && usize::from(force) == index
        {
            for group in groups {
                bits = push_group(bits, group.material.simd_eq(i32::from(material.0)).to_bitmask());
            }
            *chosen.get_or_insert(0) |= bits;
        }
    }
    here.unwrap_or(u64::MAX) & chosen.unwrap_or(u64::MAX)
}

impl Field<'_> {
    /// As [`drive`](Self::drive), but for the [limit](Group::limited). All their materials are within `range`.
    #[inline(always)]
    pub(crate) fn drive_block<S: Simd>(
        &self,
        groups: &mut Groups<S>,
        slots: &[MaterialSlot],
        range: [i32; 2],
    ) {
        for (index, force) in self.forces.iter().enumerate() {
            let acts = match self.scopes {
                Some(scopes) => within_scope(groups, scopes.effects, index),
                None if force.is_effect() => 0,
                None => u64::MAX,
            };
            if acts == 0 {
                continue;
            }
            if force.drag().is_some() {
                find_kept(groups, slots, range, index);
            }
            let [a, b, c, d] = &*groups;
            let old = if acts == u64::MAX {
                None
            } else {
                Some([a.velocity, b.velocity, c.velocity, d.velocity])
            };
            let rest = force.apply_to_block(groups, self.tick) & acts;
            if let Some(old) = &old {
                for (at, (group, &[vx, vy])) in groups.iter_mut().zip(old).enumerate() {
                    let chosen = Choice::from_bitmask(vx.simd, acts >> (at * LANES));
                    group.velocity = [
                        chosen.select(group.velocity[0], vx),
                        chosen.select(group.velocity[1], vy),
                    ];
                }
            }
            if rest != 0 {
                self.apply_to_each(groups, slots, index, rest);
            }
        }
    }

    /// Applies force `index` to the things whose bits are set, one at a time.
    #[inline(never)]
    fn apply_to_each<S: Simd>(
        &self,
        groups: &mut Groups<S>,
        slots: &[MaterialSlot],
        index: usize,
        bits: u64,
    ) -> Option<()> {
        let force = self.forces.get(index)?;
        for at in ones(bits) {
            let Group { position: [x, y], velocity: [vx, vy], material, .. } =
                groups.get_mut(at / LANES)?;
            let own = |lanes: &Lanes<S>| lanes.as_slice().get(at % LANES).copied();
            let (position, slot) = (Vec2::in_range(own(x)?, own(y)?), slot(slots, own(material)?));
            let mut driven =
                Driven { velocity: Vec2::in_range(own(vx)?, own(vy)?), pull: Vec2::ZERO };
            self.apply_any(force, *slot.kept.get(index)?, position, slot, &mut driven);
            *vx.as_mut_slice().get_mut(at % LANES)? = driven.velocity.x.raw();
            *vy.as_mut_slice().get_mut(at % LANES)? = driven.velocity.y.raw();
        }
        Some(())
    }
}
