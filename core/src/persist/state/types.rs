//! The fields of saved and recorded values, in the order of their bytes. Forces and commands list
//! their own.

use crate::math::{Scalar, Share};
use crate::value::wire::{Input, Value, Visitor, Wire, numbers, wire};
use crate::{
    Body, BodyId, Burst, Debris, Emitter, Explosion, Kind, Material, MaterialId, Normal, Particle,
    Region, Segment, Shape, Sides, Spray, SpritePatch, StampPatch, Surface,
};

numbers! {
    MaterialId as u8: |id| id.0, MaterialId, Value::Whole(id.0.into());
    Sides as u8: |sides| sides.0, |raw: u8| Sides(raw & 15), Value::Whole(sides.0.into());
}

#[cfg(feature = "serde")]
crate::value::serde::by_way_of! { Sides as u8: |sides| sides.0, |raw| Sides(raw & 15); }

wire! {
    struct Spray { origin, size, velocity, spread, material, tag }
    struct Emitter { spray, rate, ticks }
    struct Burst { center, count, speed, material, tag, reach, push }
    struct Debris { material, speed, tag }
    struct Explosion { center, radius, debris, reach, push }
    struct BodyId { index, generation }
    struct Body {
        shape, position, velocity, material, mass, angle, spin, turn_rate, steer, thrust,
        step_height, layers, mask, kinematic, sensor, one_way, hits_terrain, hits_particles,
        destructible, flags, user, resting, blocked, teleports, lasting, #[since(2)] rotates,
    }
    struct Normal { x, y }
    struct SpritePatch { offset, bytes }
    struct StampPatch { x, y, kind, bytes }
    struct Segment { from, to, encloses, one_way, #[since(2)] round }
}

/// Only what spawning heeds.
impl Wire for Particle {
    fn put(&self, out: &mut impl Visitor) {
        out.field("position", &self.position);
        out.field("velocity", &self.velocity);
        out.field("material", &self.material);
        out.field("tag", &self.tag);
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        Some(Self::new(input.take()?, input.take()?, input.take()?).with_tag(input.take()?))
    }
}

wire! {
    checked Material {
        mass: Scalar, bounce: Share, friction: Share, grip: Scalar, life: Option<u16>, fade: u16,
        #[since(2)] sliding: Option<Share>, #[since(2)] settles: Option<Kind>,
        #[since(2)] own_density: Option<Scalar>, #[since(2)] own_water_drag: Option<Share>,
        #[since(2)] own_rolling: Option<Share>,
    } = {
        let surface = Material::new().with_bounce(bounce).with_friction(friction).with_grip(grip).with_sliding(sliding);
        let surface = own_density.map_or(surface, |it| surface.with_density(it)).with_settles(settles);
        let surface = own_water_drag.map_or(surface, |it| surface.with_water_drag(it));
        let surface = surface.with_rolling(own_rolling.unwrap_or(surface.rolling()));
        life.map_or(surface, |life| surface.with_life(life, fade)).with_mass(mass)
    };
}

wire! {
    enum Region {
        0 => Disc { center, radius },
        1 => Rect { origin, size },
        #[since(2)] 2 => Capsule { from, to, radius },
    }
    enum Surface { 0 => Terrain, 1 => Edge, 2 => Segment(index), 3 => Body(id) }
    enum Shape { 0 => Box(size), 1 => Disc(radius), 2 => Sprite { width, height }, #[since(2)] 3 => Polygon(id) }
}
