//! Reading a world: its lists, its events and its queries.

use bitfall::{Cause, Event, Surface, Vec2};

use super::body::{bf_body, bf_body_id, body_id, packed};
use super::joint::{bf_joint_id, packed_joint};
use super::limits::bf_limits;
use super::things::{bf_force, bf_particle, bf_region, bf_segment};
use super::{bf_world, with};
use crate::number::{bf_bool, bf_mask, bf_scalar, bf_share, bf_vec2, narrow};
use crate::pointer::{Out, read};
use crate::status::{Result, bf_status};

/// A world's size, clock and counts.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_info {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// How many steps it has taken. It wraps.
    pub tick: u32,
    /// Live particles.
    pub particles: u32,
    /// Live bodies.
    pub bodies: u32,
    /// Events of the last step.
    pub events: u32,
    /// Segments.
    pub segments: u32,
    /// How many things it may hold.
    pub limits: bf_limits,
    /// Zero.
    pub reserved: [u32; 9],
}

/// A kind of thing that can be run into.
pub type bf_surface_kind = u32;
/// Nothing, or a kind that this version has no name for.
pub const BF_SURFACE_NONE: bf_surface_kind = 0;
/// A solid pixel.
pub const BF_SURFACE_TERRAIN: bf_surface_kind = 1;
/// One of the world's walls.
pub const BF_SURFACE_EDGE: bf_surface_kind = 2;
/// A segment.
pub const BF_SURFACE_SEGMENT: bf_surface_kind = 3;
/// A body.
pub const BF_SURFACE_BODY: bf_surface_kind = 4;

/// Something that was run into.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_surface {
    /// Which.
    pub kind: bf_surface_kind,
    /// A segment's index, or a body's id.
    pub id: u32,
}

impl From<Surface> for bf_surface {
    fn from(surface: Surface) -> Self {
        let (kind, id) = match surface {
            Surface::Terrain => (BF_SURFACE_TERRAIN, 0),
            Surface::Edge => (BF_SURFACE_EDGE, 0),
            Surface::Segment(index) => (BF_SURFACE_SEGMENT, index),
            Surface::Body(id) => (BF_SURFACE_BODY, packed(id)),
            _ => (BF_SURFACE_NONE, 0),
        };
        Self { kind, id }
    }
}

/// A kind of event. Pass over those that you do not know.
pub type bf_event_kind = u32;
/// One that this version has no name for.
pub const BF_EVENT_OTHER: bf_event_kind = 0;
/// A particle struck a surface.
pub const BF_EVENT_HIT: bf_event_kind = 1;
/// A body met something.
pub const BF_EVENT_CONTACT: bf_event_kind = 2;
/// A body left through an open edge, and was removed.
pub const BF_EVENT_BODY_LEFT: bf_event_kind = 3;
/// A particle's life ran out.
pub const BF_EVENT_FADED: bf_event_kind = 4;
/// A particle left through an open edge.
pub const BF_EVENT_LEFT: bf_event_kind = 5;
/// A particle died inside a solid, with no way out in reach.
pub const BF_EVENT_BURIED: bf_event_kind = 6;
/// A body has come to overlap the sensor that is the surface. This and the next two need a limit of overlaps.
pub const BF_EVENT_ENTERED: bf_event_kind = 7;
/// Such an overlap has ended. Either body may be gone.
pub const BF_EVENT_EXITED: bf_event_kind = 8;
/// A body with no way out was crushed by the one that is the surface.
pub const BF_EVENT_CRUSHED: bf_event_kind = 9;
/// A particle touched a surface, and its material dies of that.
pub const BF_EVENT_DIED_ON_HIT: bf_event_kind = 10;
/// A particle became a pixel.
pub const BF_EVENT_SETTLED: bf_event_kind = 11;
/// A joint bore more than its `break_at`, and was removed.
pub const BF_EVENT_BROKE: bf_event_kind = 12;

/// Something that happened in the last step. Fields that do not apply are zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_event {
    /// Which.
    pub kind: bf_event_kind,
    /// Where.
    pub point: bf_vec2,
    /// Out of the surface, at length 1. Zero for an overlap.
    pub normal: bf_vec2,
    /// Against the surface's, before they met.
    pub velocity: bf_vec2,
    /// The speed at which they closed.
    pub speed: bf_scalar,
    /// What was met.
    pub surface: bf_surface,
    /// The body that met it, or left.
    pub body: bf_body_id,
    /// When in the tick a contact was.
    pub time: bf_share,
    /// Whether a contact stopped the two.
    pub solid: bf_bool,
    /// The particle's.
    pub material: u32,
    /// The particle's.
    pub tag: u32,
    /// The joint that broke.
    pub joint: bf_joint_id,
    /// Zero.
    pub reserved: [u32; 4],
}

impl bf_event {
    fn of(event: &Event) -> Self {
        let blank = Self::default();
        let pair = |kind, body, other| Self {
            kind,
            body: packed(body),
            surface: Surface::Body(other).into(),
            ..blank
        };
        match event {
            Event::Hit(hit) => Self {
                kind: BF_EVENT_HIT,
                point: hit.point.into(),
                normal: hit.normal.unit().into(),
                velocity: hit.velocity.into(),
                speed: hit.speed().raw(),
                surface: hit.surface.into(),
                material: hit.material.0.into(),
                tag: hit.tag.into(),
                ..blank
            },
            Event::Contact(contact) => Self {
                kind: BF_EVENT_CONTACT,
                point: contact.point.into(),
                normal: contact.normal.unit().into(),
                velocity: contact.velocity.into(),
                speed: contact.speed().raw(),
                surface: contact.other.into(),
                body: packed(contact.body),
                time: contact.time.raw(),
                solid: contact.solid.into(),
                ..blank
            },
            Event::Death(death) => Self {
                kind: match death.cause {
                    Cause::Faded => BF_EVENT_FADED,
                    Cause::Hit => BF_EVENT_DIED_ON_HIT,
                    Cause::Left => BF_EVENT_LEFT,
                    Cause::Buried => BF_EVENT_BURIED,
                    Cause::Settled => BF_EVENT_SETTLED,
                    _ => BF_EVENT_OTHER,
                },
                point: death.position.into(),
                material: death.material.0.into(),
                tag: death.tag.into(),
                ..blank
            },
            Event::Left(id) => Self { kind: BF_EVENT_BODY_LEFT, body: packed(*id), ..blank },
            &Event::Entered { sensor, body } => pair(BF_EVENT_ENTERED, body, sensor),
            &Event::Exited { sensor, body } => pair(BF_EVENT_EXITED, body, sensor),
            &Event::Crushed { body, by } => pair(BF_EVENT_CRUSHED, body, by),
            &Event::Broke(id) => Self { kind: BF_EVENT_BROKE, joint: packed_joint(id), ..blank },
            _ => blank,
        }
    }
}

/// Where a ray met a solid.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_ray_hit {
    /// What it met: of no kind if the way is free.
    pub surface: bf_surface,
    /// The last free point of the ray.
    pub point: bf_vec2,
    /// Out of the surface, at length 1. Zero if the ray began inside a solid.
    pub normal: bf_vec2,
    /// How much of the ray lies before the hit.
    pub fraction: bf_share,
    /// Zero.
    pub reserved: [u32; 3],
}

/// Copies as much of a list as fits.
pub(super) unsafe fn copy<T>(
    list: impl Iterator<Item = T>,
    out: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { Out::required(count)?.give(Out::array(out, capacity)?.fill(list)) }
}

/// Gives a world's size, clock and counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_info(world: *mut bf_world, info: *mut bf_info) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(info)?.give(bf_info {
                width: world.size().0.into(),
                height: world.size().1.into(),
                tick: world.tick(),
                particles: world.particles().len() as u32,
                bodies: world.bodies().count() as u32,
                events: world.events().len() as u32,
                segments: world.segments().len() as u32,
                limits: world.limits().into(),
                reserved: [0; 9],
            })
        })
    }
}

/// Copies up to `capacity` particles' positions, from particle `first` on, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_positions(
    world: *mut bf_world,
    first: usize,
    positions: *mut bf_vec2,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let columns = world.particle_columns();
            let [x, y] = [columns.x, columns.y].map(|all| all.get(first..).unwrap_or_default());
            copy(x.iter().zip(y).map(|(&x, &y)| bf_vec2 { x, y }), positions, capacity, count)
        })
    }
}

/// Copies up to `capacity` particles, from `first` on, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_particles(
    world: *mut bf_world,
    first: usize,
    particles: *mut bf_particle,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            copy(world.particles().skip(first).map(bf_particle::of), particles, capacity, count)
        })
    }
}

/// Copies up to `capacity` bodies in order of index, passing over `first` of them, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_bodies(
    world: *mut bf_world,
    first: usize,
    bodies: *mut bf_body,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let list = world.bodies().skip(first).map(|(id, body)| bf_body::of(id, &body));
            copy(list, bodies, capacity, count)
        })
    }
}

/// Copies up to `capacity` segments, from `first` on, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_segments(
    world: *mut bf_world,
    first: usize,
    segments: *mut bf_segment,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            copy(world.segments().skip(first).map(bf_segment::of), segments, capacity, count)
        })
    }
}

/// Copies up to `capacity` forces, from `first` on, and counts them. A world has at most 8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_forces(
    world: *mut bf_world,
    first: usize,
    forces: *mut bf_force,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            copy(world.forces().iter().skip(first).map(bf_force::of), forces, capacity, count)
        })
    }
}

/// Copies up to `capacity` events of the last step, from `first` on, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_events(
    world: *mut bf_world,
    first: usize,
    events: *mut bf_event,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            copy(world.events().iter().skip(first).map(bf_event::of), events, capacity, count)
        })
    }
}

/// Gives one body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_body(
    world: *mut bf_world,
    id: bf_body_id,
    body: *mut bf_body,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(body)?.give(bf_body::of(body_id(id), &world.body(body_id(id))?))
        })
    }
}

/// Lends the terrain, until the world next changes. With none, the mask is of no size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_terrain(world: *mut bf_world, mask: *mut bf_mask) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(mask)?.give(world.terrain().into())) }
}

/// Lends a body's mask, until the world next changes. If it is no sprite, the mask is of no size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_sprite(
    world: *mut bf_world,
    id: bf_body_id,
    mask: *mut bf_mask,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(mask)?.give(world.sprite(body_id(id))?.unwrap_or_default().into())
        })
    }
}

/// Tells whether a point is in a solid pixel or inside a polygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_is_solid(
    world: *mut bf_world,
    point: bf_vec2,
    solid: *mut bf_bool,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(solid)?.give(world.is_solid(point.into()).into())) }
}

/// Copies the ids of up to `capacity` bodies on any of `layers` that overlap a region, and
/// counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_bodies_in(
    world: *mut bf_world,
    region: *const bf_region,
    layers: u32,
    ids: *mut bf_body_id,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let list = world.bodies_in(read(region)?.to_core()?, narrow(layers, "layers")?);
            copy(list.map(packed), ids, capacity, count)
        })
    }
}

/// Finds the first solid pixel, segment, or body on any of `layers`, on the line between two
/// points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_cast_ray(
    world: *mut bf_world,
    from: bf_vec2,
    to: bf_vec2,
    layers: u32,
    hit: *mut bf_ray_hit,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let found = world.cast_ray(Vec2::from(from), Vec2::from(to), narrow(layers, "layers")?);
            Out::required(hit)?.give(found.map_or_else(bf_ray_hit::default, |hit| bf_ray_hit {
                surface: hit.surface.into(),
                point: hit.point.into(),
                normal: hit.normal.unit().into(),
                fraction: hit.fraction.raw(),
                reserved: [0; 3],
            }))
        })
    }
}
