//! A world's things, as the values that a frame lists.

use crate::client::frame::storage::fill;
use crate::client::frame::{Exact, FrameBody, FrameParticle, Sparks};
use crate::{Body, BodyId, Command, Debris, Scalar, Vec2, WorldRef};

pub(super) fn body(id: BodyId, body: &Body, with_velocity: bool) -> FrameBody {
    FrameBody {
        generation: id.generation,
        velocity: with_velocity.then_some(body.velocity),
        angle: body.angle,
        flags: body.flags,
        teleports: body.teleports,
        user: body.user,
        ..FrameBody::new(id.index, body.position)
    }
}

pub(super) fn exact(id: BodyId, Body { position, velocity, .. }: Body) -> Exact {
    Exact { id: id.index, generation: id.generation, position, velocity }
}

/// The particles within a distance of a point, or an even sample of them if `room` is too short.
pub(super) fn particles_within<'a>(
    world: &WorldRef<'_>,
    (center, reach): (Vec2, Scalar),
    room: &'a mut [FrameParticle],
) -> &'a [FrameParticle] {
    let squared = |it: Scalar| i64::from(it.raw()).pow(2) as u64;
    let is_near = |way: Vec2| squared(way.x) + squared(way.y) <= squared(reach);
    let all = if room.is_empty() { 0 } else { usize::MAX };
    let near = || world.particles().take(all).filter(|it| is_near(it.position - center));
    let sample = near().step_by(near().count().div_ceil(room.len().max(1)).max(1));
    let count = fill(
        room,
        sample.map(|it| FrameParticle { position: it.position, alpha: it.alpha, tag: it.tag }),
    );
    room.get(..count as usize).unwrap_or_default()
}

/// All particles, or an even sample of them if `room` is too short.
pub(super) fn particles<'a>(
    world: &WorldRef<'_>,
    room: &'a mut [FrameParticle],
) -> &'a [FrameParticle] {
    let rows = world.particle_columns().rows();
    let step = rows.len().div_ceil(room.len().max(1)).max(1);
    let sample = rows.step_by(step).map(|row| {
        let particle = row.view(world.material_slots());
        FrameParticle { position: particle.position, alpha: particle.alpha, tag: particle.tag }
    });
    let count = fill(room, sample);
    room.get(..count as usize).unwrap_or_default()
}

/// The sparks that `command` is about to make, if it is a burst, an explosion or a shattering.
pub(super) fn sparks(world: &WorldRef<'_>, command: &Command) -> Option<Sparks> {
    let (center, count, Debris { material, speed, tag }) = command.debris(world)?;
    Some(Sparks { material: material.0, tag, ..Sparks::new(center, count, speed) })
}
