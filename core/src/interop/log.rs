//! Logging by `defmt`, with no floats.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use defmt::{Display2Format, Format, Formatter, write};

use crate::client::frame::FrameError;
use crate::client::steer::SteerError;
use crate::dynamics::event::{Cause, Contact, Death, Hit};
use crate::persist::record::ReplayError;
use crate::persist::rollback::RollbackError;
use crate::persist::state::{Difference, FormatError, Value};
use crate::value::version::{VERSION, Version};
use crate::value::wire::{Visitor, Wire};
use crate::world::memory::Access;
use crate::{
    Angle, Body, BodyId, Burst, Command, Dropped, Edges, Emitter, Error, Event, Force, Limits,
    Segment, Walk, Walker,
};
use crate::{Kind, Material, MaterialId, Particle, Region, Scalar, Share, Spray, Vec2, World};

/// Five decimal places, truncated, which tell any two values apart.
impl Format for Scalar {
    fn format(&self, f: Formatter<'_>) {
        let size = self.raw().unsigned_abs();
        let (whole, places) = ((size >> 16) as u16, ((size & 0xffff) * 3125) >> 11);
        let sign = if self.raw() < 0 { "-" } else { "" };
        write!(f, "{=str}{=u16}.{=u32:05}", sign, whole, places);
    }
}

impl Format for Vec2 {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "({}, {})", self.x, self.y);
    }
}

/// Its tick, size, count of particles and digest.
impl<M: Access> Format for World<'_, M> {
    fn format(&self, f: Formatter<'_>) {
        let ((width, height), particles) = (self.size(), self.particles().len());
        write!(f, "tick {=u32}: {=u16} x {=u16} px, ", self.tick(), width, height);
        write!(f, "{=usize} particles, digest {=u64:016x}", particles, self.digest());
    }
}

impl Format for Event {
    fn format(&self, f: Formatter<'_>) {
        match *self {
            Self::Hit(Hit { point, velocity, material, tag, .. }) => {
                write!(
                    f,
                    "hit at {}, velocity {}, material {}, tag {}",
                    point, velocity, material, tag
                );
            }
            Self::Contact(Contact { body, point, velocity, .. }) => {
                write!(f, "body {} met something at {}, velocity {}", body, point, velocity);
            }
            Self::Left(body) => write!(f, "body {} left", body),
            Self::Entered { sensor, body } => write!(f, "body {} entered {}", body, sensor),
            Self::Exited { sensor, body } => write!(f, "body {} exited {}", body, sensor),
            Self::Crushed { body, by } => write!(f, "body {} was crushed by {}", body, by),
            Self::Broke(joint) => write!(f, "joint {} broke", joint.index),
            Self::Death(Death { position, cause, material, tag }) => {
                match cause {
                    Cause::Faded => write!(f, "faded"),
                    Cause::Hit => write!(f, "died on a hit"),
                    Cause::Left => write!(f, "left"),
                    Cause::Buried => write!(f, "buried"),
                    Cause::Settled => write!(f, "settled"),
                }
                write!(f, " at {}, material {}, tag {}", position, material, tag);
            }
        }
    }
}

impl Format for Dropped {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "dropped {=u32} particles, {=u32} events, ", self.particles, self.events);
        write!(f, "{=u32} contacts", self.contacts);
    }
}

/// Logs a value by the list of fields that it is saved by.
struct Fields<'a>(Formatter<'a>, Version);

impl Visitor for Fields<'_> {
    fn version(&mut self) -> &mut Version {
        &mut self.1
    }

    fn number<const N: usize>(&mut self, _: [u8; N], value: Value) {
        match value {
            Value::Whole(value) => write!(self.0, "{=i64}", value),
            Value::Bits(value) => write!(self.0, "{=u64:016x}", value),
            Value::Flag(value) => write!(self.0, "{=bool}", value),
            Value::Scalar(value) => write!(self.0, "{}", value),
            Value::Share(value) => write!(self.0, "{}", value.to_scalar()),
            Value::Name(value) => write!(self.0, "{=str} ", value),
        }
    }

    fn field(&mut self, name: &'static str, value: &impl Wire) {
        write!(self.0, "{=str}(", name);
        value.put(self);
        write!(self.0, ")");
    }
}

macro_rules! format_by {
    (|$value:ident, $f:ident| $body:expr => $($type:ty),*) => {$(
        impl Format for $type {
            fn format(&self, $f: Formatter<'_>) {
                let $value = self;
                $body
            }
        }
    )*};
}

format_by!(|value, f| value.put(&mut Fields(f, Version::new(VERSION))) => Angle, Share, MaterialId, Edges, Kind, Limits, Region,
    Force, Material, Particle, Spray, Emitter, Burst, Command, Body, BodyId, Segment, Walk, Walker, crate::Effect, crate::Cone,
    crate::Joint, crate::JointId, crate::Chain, crate::Polygon);
format_by!(|value, f| write!(f, "{}", Display2Format(value)) => Error, FormatError, ReplayError, FrameError, SteerError, RollbackError, Difference);
