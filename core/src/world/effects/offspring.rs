//! The particles that effects make, and what they add to new ones.

use crate::dynamics::contact::MaterialId;
use crate::dynamics::effect::{Cone, Effect};
use crate::dynamics::particle::space::Space;
use crate::dynamics::particle::store::{ColumnsMut, Row};
use crate::dynamics::particle::{Burst, Spray};
use crate::math::{Angle, MAX_SPEED, Random, Scalar, Share, Vec2, wide};
use crate::world::World;

/// Lets `change` work on each particle from index `start` on, with the world's generator.
fn update_from(world: &mut World<'_>, start: u32, change: &mut dyn FnMut(&mut Row, &mut Random)) {
    let header = &mut *world.memory.header;
    let mut columns = ColumnsMut::of(world.memory.particles, header.particles as usize);
    for index in start as usize..columns.len() {
        if let Some(mut row) = columns.get(index) {
            change(&mut row, &mut header.random);
            columns.set(index, row);
        }
    }
}

pub(super) fn fan_out(world: &mut World<'_>, start: u32, cone: &Cone) {
    update_from(world, start, &mut |row, random| {
        row.velocity = (row.velocity + cone.launch(random)).clamp_axes(MAX_SPEED);
    });
}

pub(super) fn spread_lives(world: &mut World<'_>, start: u32) {
    for index in 0..world.effects().len() {
        let Some(&Effect::LifeSpread { material, ticks }) = world.effects().get(index) else {
            continue;
        };
        update_from(world, start, &mut |Row { status, .. }, random| {
            if status.material() == material && status.ticks() > 0 {
                let extra = random.below(u32::from(ticks) + 1) as u16;
                status.0 += i32::from(extra.min(u16::MAX - status.ticks()));
            }
        });
    }
}

pub(super) fn emit(world: &mut World<'_>, slot: u16, spray: &Spray, due: u32) -> u32 {
    let (mut cone, mut rides_on) = (None, None);
    for effect in world.effects() {
        match *effect {
            Effect::Cone { emitter, cone: own } if emitter == slot => cone = Some(own),
            Effect::Follow { emitter, body } if emitter == slot => rides_on = Some(body),
            _ => {}
        }
    }
    let mut spray = *spray;
    if let Some(id) = rides_on {
        let Ok(body) = world.body_slot(id).map(|slot| &slot.body) else { return 0 };
        let half = spray.size * Share::HALF;
        spray.origin = body.position + turned(spray.origin + half, body.angle) - half;
        spray.velocity = body.velocity + turned(spray.velocity, body.angle);
        cone.iter_mut().for_each(|cone| cone.angle += body.angle);
    }
    let dropped = match cone {
        Some(cone) => world.fan(spray, cone, due),
        None => world.spray(spray, due),
    };
    dropped.unwrap_or(due)
}

#[inline(never)]
fn turned(vector: Vec2, angle: Angle) -> Vec2 {
    Vec2::from_angle(angle, vector.x) + Vec2::from_angle(angle + Angle::QUARTER, vector.y)
}

/// Some materials.
#[derive(Default, PartialEq)]
struct Materials([u32; 4]);

impl Materials {
    fn add(&mut self, id: MaterialId) {
        self.0
            .get_mut(usize::from(id.0 / 32))
            .into_iter()
            .for_each(|word| *word |= 1 << (id.0 % 32));
    }

    fn has(&self, id: MaterialId) -> bool {
        self.0.get(usize::from(id.0 / 32)).is_some_and(|word| word >> (id.0 % 32) & 1 != 0)
    }
}

/// What an effect has a particle make in the step that led to `tick`: whose it is, whether at its death,
/// and the sparks.
fn brood(effect: &Effect, tick: u32) -> Option<(MaterialId, bool, Burst)> {
    let burst =
        |count, speed: Scalar, sparks| Burst::new(Vec2::ZERO).with_sparks(count, speed, sparks);
    match *effect {
        Effect::OnDeath { material, count: count @ 1.., speed, sparks } => {
            Some((material, true, burst(count.into(), speed, sparks)))
        }
        Effect::Trail { material, every, speed, sparks } => {
            let every = u32::from(every.max(1));
            let is_due = wide::div_trunc(tick.into(), every.into()) as u32 * every == tick;
            is_due.then(|| (material, false, burst(1, speed, sparks)))
        }
        _ => None,
    }
}

/// Only the particles that began the tick make others, so a chain of deaths gains one link in a tick.
pub(super) fn breed(world: &mut World<'_>, deaths: u32) -> u32 {
    let (tick, mut bursting, mut trailing) =
        (world.tick(), Materials::default(), Materials::default());
    for (material, at_death, _) in world.effects().iter().filter_map(|it| brood(it, tick)) {
        if at_death { bursting.add(material) } else { trailing.add(material) }
    }
    if (deaths == 0 || bursting == Materials::default()) && trailing == Materials::default() {
        world.sweep_particles(deaths);
        return 0;
    }
    // Those that leave nothing go first, so that all of their room is free.
    let mut columns = world.live_particles();
    world.memory.header.particles = columns.sweep_where(deaths as usize, |status| {
        status.is_dead() && !bursting.has(status.in_life().material())
    }) as u32;
    // From the end, since both new particles and those that fill a gap come from there.
    let (mut end, mut dropped) = (world.memory.header.particles as usize, 0u32);
    loop {
        let mut columns = world.live_particles();
        let Some(index) = columns.last_before(end, |status| {
            status.is_dead() || !status.is_resting() && trailing.has(status.material())
        }) else {
            return dropped;
        };
        let Some(Row { position, mut status, .. }) = columns.get(index) else { return dropped };
        let is_dead = status.is_dead();
        if is_dead {
            status = status.in_life();
            world.memory.header.particles = columns.remove(index) as u32;
        }
        for place in 0..world.effects().len() {
            if let Some((material, at_death, burst)) =
                world.effects().get(place).and_then(|effect| brood(effect, tick))
                && (material, at_death) == (status.material(), is_dead)
            {
                let mut next =
                    |_: &Space<'_>, random: &mut Random| Some((position, burst.launch(random)));
                let missing =
                    world.add_particles(burst.count, burst.material, status.tag(), &mut next);
                dropped = dropped.saturating_add(missing.unwrap_or(0));
            }
        }
        end = index;
    }
}
