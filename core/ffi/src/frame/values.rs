//! A frame, and the values that it lists.

use core::ffi::c_char;

use bitfall::Share;
use bitfall::frame::{
    Exact, FrameBody, FrameError, FrameEvent, FrameParticle, Header, NAME_MAX_BYTES, Name, Omitted,
    Precision, Tile,
};

use crate::number::{angle, bf_angle, bf_bool, bf_share, bf_vec2, narrow, unused};
use crate::status::{Fault, Result};

/// The longest name, without its closing zero.
pub const BF_NAME_MAX_BYTES: usize = 31;

const _: () = assert!(BF_NAME_MAX_BYTES == NAME_MAX_BYTES);

pub(crate) fn name(text: [c_char; 32]) -> Result<Name> {
    let bytes = text.map(|byte| u8::from_ne_bytes(byte.to_ne_bytes()));
    let name = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    Ok(Name::new(str::from_utf8(name).map_err(|_| FrameError::NameNotUtf8)?)?)
}

pub(crate) fn c_name(name: &Name) -> [c_char; 32] {
    let mut text = [0; 32];
    text.iter_mut().zip(name.as_bytes()).for_each(|(to, &from)| *to = from as c_char);
    text
}

/// A value in a frame's list, in the layout of C.
pub(crate) trait Item: Copy + Default {
    type Core: Copy + Default;

    fn to_core(self) -> Result<Self::Core>;

    fn of(core: &Self::Core) -> Self;
}

/// A thing with an identity, followed from frame to frame.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_frame_body {
    /// Below 65,536, and unique within a frame.
    pub id: u32,
    /// Tells apart the bodies that use one id in turn. Below 65,536.
    pub generation: u32,
    /// In pixels.
    pub position: bf_vec2,
    /// Whether the velocity is sent.
    pub has_velocity: bf_bool,
    /// In pixels a tick. Only Hermite interpolation needs it.
    pub velocity: bf_vec2,
    /// The heading.
    pub angle: bf_angle,
    /// A byte of yours.
    pub flags: u32,
    /// A count of jumps that wraps at 256. Nothing is blended where it differs.
    pub teleports: u32,
    /// Yours.
    pub user: [u8; 4],
    /// UTF-8, up to the first zero. It may hold any character, so show it as text.
    pub name: [c_char; 32],
    /// Zero.
    pub reserved: [u32; 7],
}

impl Item for bf_frame_body {
    type Core = FrameBody;

    fn to_core(self) -> Result<FrameBody> {
        unused(&self.reserved)?;
        Ok(FrameBody::new(narrow(self.id, "id")?, self.position.into())
            .with_generation(narrow(self.generation, "generation")?)
            .with_velocity((self.has_velocity != 0).then_some(self.velocity.into()))
            .with_angle(angle(self.angle))
            .with_flags(narrow(self.flags, "flags")?)
            .with_teleports(narrow(self.teleports, "teleports")?)
            .with_user(self.user)
            .with_name(name(self.name)?))
    }

    fn of(body: &FrameBody) -> Self {
        Self {
            id: body.id.into(),
            generation: body.generation.into(),
            position: body.position.into(),
            has_velocity: body.velocity.is_some().into(),
            velocity: body.velocity.unwrap_or_default().into(),
            angle: body.angle.raw().into(),
            flags: body.flags.into(),
            teleports: body.teleports.into(),
            user: body.user,
            name: c_name(&body.name),
            reserved: [0; 7],
        }
    }
}

/// A point with no identity, which is never blended.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_frame_particle {
    /// In pixels.
    pub position: bf_vec2,
    /// Its brightness, rounded to 255ths on the wire.
    pub alpha: bf_share,
    /// A byte of yours.
    pub tag: u32,
    /// Zero.
    pub reserved: [u32; 2],
}

impl Item for bf_frame_particle {
    type Core = FrameParticle;

    fn to_core(self) -> Result<FrameParticle> {
        unused(&self.reserved)?;
        Ok(FrameParticle::new(self.position.into())
            .with_alpha(Share::from_raw(self.alpha))
            .with_tag(narrow(self.tag, "tag")?))
    }

    fn of(&FrameParticle { position, alpha, tag, .. }: &FrameParticle) -> Self {
        Self { position: position.into(), alpha: alpha.raw(), tag: tag.into(), reserved: [0; 2] }
    }
}

/// Something that happened, such as a burst.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_frame_event {
    /// When.
    pub tick: u32,
    /// Where, in pixels.
    pub position: bf_vec2,
    /// What: your own numbering, below 240.
    pub kind: u32,
    /// Yours.
    pub data: [u8; 8],
    /// Zero.
    pub reserved: [u32; 2],
}

impl Item for bf_frame_event {
    type Core = FrameEvent;

    fn to_core(self) -> Result<FrameEvent> {
        unused(&self.reserved)?;
        let Self { tick, position, kind, data, .. } = self;
        Ok(FrameEvent::new(tick, position.into(), narrow(kind, "kind")?).with_data(data))
    }

    fn of(&FrameEvent { tick, position, kind, data, .. }: &FrameEvent) -> Self {
        Self { tick, position: position.into(), kind: kind.into(), data, reserved: [0; 2] }
    }
}

/// A body's motion to the last bit, from which a client can predict it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_exact {
    /// The body's id.
    pub id: u32,
    /// The body's generation.
    pub generation: u32,
    /// In pixels.
    pub position: bf_vec2,
    /// In pixels a tick.
    pub velocity: bf_vec2,
    /// Zero.
    pub reserved: [u32; 2],
}

impl Item for bf_exact {
    type Core = Exact;

    fn to_core(self) -> Result<Exact> {
        unused(&self.reserved)?;
        let (id, generation) = (narrow(self.id, "id")?, narrow(self.generation, "generation")?);
        Ok(Exact::new(id, self.position.into(), self.velocity.into()).with_generation(generation))
    }

    fn of(exact: &Exact) -> Self {
        Self {
            id: exact.id.into(),
            generation: exact.generation.into(),
            position: exact.position.into(),
            velocity: exact.velocity.into(),
            reserved: [0; 2],
        }
    }
}

/// A square of terrain, which replaces what the client has there.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_tile {
    /// The left edge, in tiles.
    pub x: u32,
    /// The top edge, in tiles.
    pub y: u32,
    /// From the top. Bit 0 is the leftmost pixel, and a set bit is solid.
    pub rows: [u16; 16],
}

impl Item for bf_tile {
    type Core = Tile;

    fn to_core(self) -> Result<Tile> {
        Ok(Tile { x: narrow(self.x, "x")?, y: narrow(self.y, "y")?, rows: self.rows })
    }

    fn of(tile: &Tile) -> Self {
        Self { x: tile.x.into(), y: tile.y.into(), rows: tile.rows }
    }
}

/// How many fraction bits the wire keeps, up to 16.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_precision {
    /// Of a pixel.
    pub position: u32,
    /// Of a turn.
    pub angle: u32,
    /// Of a pixel a tick.
    pub velocity: u32,
}

impl bf_precision {
    pub(crate) fn to_core(self) -> Result<Precision> {
        let bits = |bits| narrow(bits, "precision");
        Precision::new(bits(self.position)?, bits(self.angle)?, bits(self.velocity)?)
            .map_err(|_| Fault::Range("precision"))
    }
}

impl From<Precision> for bf_precision {
    fn from(precision: Precision) -> Self {
        let [position, angle, velocity] = precision.bits().map(u32::from);
        Self { position, angle, velocity }
    }
}

/// The state of a game at one instant.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_frame {
    /// Counts a connection's frames from 1. A sender fills it in.
    pub number: u32,
    /// The sender's clock, which may start anywhere and wraps.
    pub time_ms: u32,
    /// The simulation's tick.
    pub tick: u32,
    /// The sequence number of the last steer applied, or 0.
    pub steer: u32,
    /// How finely it is rounded on the wire.
    pub precision: bf_precision,
    /// The first id of a wrapping run of bodies that did not fit. A sender fills it in.
    pub omitted_first: u32,
    /// How many ids that run spans.
    pub omitted_span: u32,
    /// The serial number of the first event, or 0. Playback hands out a numbered event once.
    pub first_event: u32,
    /// Zero.
    pub reserved: [u32; 12],
    /// In ascending order of id.
    pub bodies: *const bf_frame_body,
    /// How many.
    pub bodies_length: usize,
    /// Points with no identity.
    pub particles: *const bf_frame_particle,
    /// How many.
    pub particles_length: usize,
    /// What happened since the last frame.
    pub events: *const bf_frame_event,
    /// How many.
    pub events_length: usize,
    /// The unrounded motion of the bodies that a client predicts.
    pub exact: *const bf_exact,
    /// How many.
    pub exact_length: usize,
    /// Terrain that changed.
    pub tiles: *const bf_tile,
    /// How many.
    pub tiles_length: usize,
}

impl bf_frame {
    pub(crate) fn header(&self) -> Result<Header> {
        unused(&self.reserved)?;
        Ok(Header::default()
            .with_number(self.number)
            .with_time_ms(self.time_ms)
            .with_tick(self.tick)
            .with_steer(self.steer)
            .with_first_event(self.first_event)
            .with_precision(self.precision.to_core()?)
            .with_omitted(Omitted {
                first: narrow(self.omitted_first, "omitted_first")?,
                span: self.omitted_span,
            }))
    }

    /// A frame with empty lists.
    pub(crate) fn of(header: &Header) -> Self {
        Self {
            number: header.number,
            time_ms: header.time_ms,
            tick: header.tick,
            steer: header.steer,
            first_event: header.first_event,
            precision: header.precision.into(),
            omitted_first: header.omitted.first.into(),
            omitted_span: header.omitted.span,
            ..Self::default()
        }
    }
}

/// An empty frame of number 1, in steps of 1/16 px, 1/256 turn and 1/256 px a tick.
#[cfg(any(feature = "world", not(feature = "module")))] // The thin client never calls it.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_frame() -> bf_frame {
    bf_frame::of(&Header::default())
}
