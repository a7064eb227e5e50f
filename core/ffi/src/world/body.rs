//! Bodies, and the commands on them.

use bitfall::{Body, BodyId, Error, MaterialId, PolygonId, Scalar, Shape, Sides, Vec2};

use super::rotation::{bf_polygon_id, polygon_of};
use super::things::{bf_debris, material_id};
use super::{bf_world, with, with_mask};
use crate::number::{angle, bf_angle, bf_bool, bf_mask, bf_scalar, bf_vec2, narrow, unused};
use crate::pointer::{Out, read};
use crate::status::{Fault, Result, bf_status};

/// Names a body until it is removed. The low 16 bits are its index, which is its id in a frame, and
/// the high 16 its generation.
pub type bf_body_id = u32;

pub(crate) fn body_id(id: bf_body_id) -> BodyId {
    BodyId { index: id as u16, generation: (id >> 16) as u16 }
}

pub(crate) fn packed(id: BodyId) -> bf_body_id {
    u32::from(id.generation) << 16 | u32::from(id.index)
}

/// A body's outline.
pub type bf_shape = u32;
/// A box of the body's size.
pub const BF_SHAPE_BOX: bf_shape = 0;
/// A disc of the body's radius.
pub const BF_SHAPE_DISC: bf_shape = 1;
/// A mask of the body's size in whole pixels, which starts out all solid.
pub const BF_SHAPE_SPRITE: bf_shape = 2;
/// The body's polygon, about its centre of mass. It always rotates.
pub const BF_SHAPE_POLYGON: bf_shape = 3;

/// The sides on which something firm holds a body.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_sides {
    /// Towards -x.
    pub left: bf_bool,
    /// Towards +x.
    pub right: bf_bool,
    /// Towards -y.
    pub top: bf_bool,
    /// Towards +y: it is on the ground.
    pub bottom: bf_bool,
}

/// A body, as it is spawned and as it is read back.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_body {
    /// Its name. The world sets this.
    pub id: bf_body_id,
    /// Its outline.
    pub shape: bf_shape,
    /// The width and height of a box or a sprite.
    pub size: bf_vec2,
    /// Of a disc.
    pub radius: bf_scalar,
    /// Of its centre, in pixels.
    pub position: bf_vec2,
    /// In pixels a tick.
    pub velocity: bf_vec2,
    /// The id of its material.
    pub material: u32,
    /// Whether it has a mass of its own.
    pub has_mass: bf_bool,
    /// A mass in place of its material's.
    pub mass: bf_scalar,
    /// Unless it rotates, a heading that is only drawn and sent.
    pub angle: bf_angle,
    /// Added to the angle each tick.
    pub spin: bf_angle,
    /// The most that the heading turns towards the steer in a tick.
    pub turn_rate: bf_angle,
    /// Where it is told to go, in the unit disc.
    pub steer: bf_vec2,
    /// The speed that a full steer adds each tick.
    pub thrust: bf_scalar,
    /// The highest step that it climbs.
    pub step_height: bf_scalar,
    /// The layers that it is on, a bit for each of 16.
    pub layers: u32,
    /// The layers that it meets.
    pub mask: u32,
    /// Whether only you move it, by its velocity.
    pub kinematic: bf_bool,
    /// Whether it only reports what it overlaps.
    pub sensor: bf_bool,
    /// Whether it stops only what comes down on it from above.
    pub one_way: bf_bool,
    /// Whether it meets terrain and segments.
    pub hits_terrain: bf_bool,
    /// Whether particles bounce off it.
    pub hits_particles: bf_bool,
    /// Whether explosions carve its sprite.
    pub destructible: bf_bool,
    /// A byte of yours.
    pub flags: u32,
    /// Yours.
    pub user: [u8; 4],
    /// Whether it has come to rest. The world sets this.
    pub resting: bf_bool,
    /// Where something firm holds it. The world sets this.
    pub blocked: bf_sides,
    /// A wrapping count of its jumps. The world sets this.
    pub teleports: u32,
    /// Whether its shape turns with its angle, and contacts change its spin.
    pub rotates: bf_bool,
    /// Of a polygon, or else 0.
    pub polygon: bf_polygon_id,
    /// Zero.
    pub reserved: [u32; 6],
}

impl bf_body {
    fn to_core(self) -> Result<Body> {
        unused(&self.reserved)?;
        let side = |side: Scalar| u16::try_from(side.floor()).map_err(|_| Error::BadShape);
        let size = Vec2::from(self.size);
        let shape = match self.shape {
            BF_SHAPE_BOX => Shape::Box(size),
            BF_SHAPE_DISC => Shape::Disc(Scalar::from_raw(self.radius)),
            BF_SHAPE_SPRITE => Shape::Sprite { width: side(size.x)?, height: side(size.y)? },
            BF_SHAPE_POLYGON => Shape::Polygon(PolygonId::from_bits(self.polygon)),
            _ => return Err(Fault::Range("shape")),
        };
        Ok(Body::new(shape, self.position.into(), material_id(self.material)?)
            .with_velocity(self.velocity.into())
            .with_mass((self.has_mass != 0).then_some(Scalar::from_raw(self.mass)))
            .with_angle(angle(self.angle))
            .with_spin(angle(self.spin))
            .with_turn_rate(angle(self.turn_rate))
            .with_steer(self.steer.into())
            .with_thrust(Scalar::from_raw(self.thrust))
            .with_step_height(Scalar::from_raw(self.step_height))
            .with_layers(narrow(self.layers, "layers")?)
            .with_mask(narrow(self.mask, "mask")?)
            .with_kinematic(self.kinematic != 0)
            .with_sensor(self.sensor != 0)
            .with_one_way(self.one_way != 0)
            .with_hits_terrain(self.hits_terrain != 0)
            .with_hits_particles(self.hits_particles != 0)
            .with_destructible(self.destructible != 0)
            .with_rotates(self.rotates != 0)
            .with_flags(narrow(self.flags, "flags")?)
            .with_user(self.user))
    }

    pub(super) fn of(id: BodyId, body: &Body) -> Self {
        let (shape, radius) = match body.shape {
            Shape::Disc(radius) => (BF_SHAPE_DISC, radius.raw()),
            Shape::Sprite { .. } => (BF_SHAPE_SPRITE, 0),
            Shape::Polygon(_) => (BF_SHAPE_POLYGON, 0),
            _ => (BF_SHAPE_BOX, 0),
        };
        let [left, right, top, bottom] = [Sides::LEFT, Sides::RIGHT, Sides::TOP, Sides::BOTTOM]
            .map(|side| body.blocked.contains(side).into());
        Self {
            id: packed(id),
            shape,
            size: body.shape.size().into(),
            radius,
            position: body.position.into(),
            velocity: body.velocity.into(),
            material: body.material.0.into(),
            has_mass: body.mass.is_some().into(),
            mass: body.mass.unwrap_or_default().raw(),
            angle: body.angle.raw().into(),
            spin: body.spin.raw().into(),
            turn_rate: body.turn_rate.raw().into(),
            steer: body.steer.into(),
            thrust: body.thrust.raw(),
            step_height: body.step_height.raw(),
            layers: body.layers.into(),
            mask: body.mask.into(),
            kinematic: body.kinematic.into(),
            sensor: body.sensor.into(),
            one_way: body.one_way.into(),
            hits_terrain: body.hits_terrain.into(),
            hits_particles: body.hits_particles.into(),
            destructible: body.destructible.into(),
            flags: body.flags.into(),
            user: body.user,
            resting: body.resting.into(),
            blocked: bf_sides { left, right, top, bottom },
            teleports: body.teleports.into(),
            rotates: body.rotates.into(),
            polygon: polygon_of(body.shape),
            reserved: [0; 6],
        }
    }
}

/// A still, dynamic box of material 0 that meets everything. Give it a size and a position.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_body() -> bf_body {
    bf_body::of(BodyId::default(), &Body::new(Shape::Box(Vec2::ZERO), Vec2::ZERO, MaterialId(0)))
}

/// Adds a body, whose centre must be in the world. `id` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_spawn_body(
    world: *mut bf_world,
    body: *const bf_body,
    id: *mut bf_body_id,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(id)?.give(packed(world.spawn_body(read(body)?.to_core()?)?))
        })
    }
}

/// Adds a body whose shape is a copy of `mask`, whatever `body` says. `id` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_spawn_sprite(
    world: *mut bf_world,
    body: *const bf_body,
    mask: *const bf_mask,
    id: *mut bf_body_id,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_mask(world, mask, |world, mask| {
            Out::optional(id)?.give(packed(world.spawn_sprite(read(body)?.to_core()?, mask)?))
        })
    }
}

/// Removes a body. Its id is then stale, and gives `BF_ERROR_UNKNOWN_ID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_despawn_body(world: *mut bf_world, id: bf_body_id) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.despawn_body(body_id(id))?)) }
}

/// Replaces all that you may set of a body. A new position is a teleport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_body(
    world: *mut bf_world,
    id: bf_body_id,
    body: *const bf_body,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_body(body_id(id), read(body)?.to_core()?)?)) }
}

/// Replaces a sprite's mask by one of the same size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_sprite(
    world: *mut bf_world,
    id: bf_body_id,
    mask: *const bf_mask,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with_mask(world, mask, |world, mask| Ok(world.set_sprite(body_id(id), mask)?)) }
}

/// Tells a body where to go, until it is told otherwise. The vector is clamped to the unit disc.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_steer(
    world: *mut bf_world,
    id: bf_body_id,
    steer: bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.steer(body_id(id), steer.into())?)) }
}

/// Sets a body's velocity. This is how a kinematic one is moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_velocity(
    world: *mut bf_world,
    id: bf_body_id,
    velocity: bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_velocity(body_id(id), velocity.into())?)) }
}

/// Adds `impulse / mass` to a dynamic body's velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_impulse(
    world: *mut bf_world,
    id: bf_body_id,
    impulse: bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.impulse(body_id(id), impulse.into())?)) }
}

/// Moves a body without a sweep, and keeps its velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_teleport(
    world: *mut bf_world,
    id: bf_body_id,
    position: bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.teleport(body_id(id), position.into())?)) }
}

/// Removes a body, and leaves a particle for each of its pixels. `dropped` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_shatter(
    world: *mut bf_world,
    id: bf_body_id,
    debris: *const bf_debris,
    dropped: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(dropped)?.give(world.shatter(body_id(id), read(debris)?.to_core()?)?)
        })
    }
}
