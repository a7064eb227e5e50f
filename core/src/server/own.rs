//! All the state of one body, from which a client steps on as the server will.

use crate::client::frame::FrameError;
use crate::client::frame::extension::{Builder, Bytes};
use crate::dynamics::body::contact::{CONTACTS_PER_BODY, ContactSlot, FIXED};
use crate::persist::record::RULES;
use crate::value::slice::{SliceReader, SliceWriter};
use crate::value::wire::{Input, Visitor, Wire, wire};
use crate::world::{first, first_mut};
use crate::{Body, BodyId, Error, Normal, Scalar, Surface, Vec2, Walker, World, WorldRef};

/// What a state takes at most, before its zeros are taken out.
const STATE_BYTES: usize = 256;
/// What the extension takes at most.
pub(super) const OWN_BYTES: usize = 16 + STATE_BYTES * 9 / 8;
/// The most contacts with what is fixed that travel.
const HOLDS: usize = 4;

/// The contents of the extension.
pub(crate) struct Own {
    /// The ticks in which the server has held an input, and that later ones are counted against.
    pub(crate) guessed: u8,
    /// The fewest inputs that it had to spare since the frame before.
    pub(crate) spare: Option<i8>,
    /// `None` too if the server has other rules.
    pub(crate) state: Option<State>,
}

pub(crate) struct State {
    pub(crate) id: BodyId,
    body: Body,
    walker: Option<Walker>,
    holds: Holds,
}

/// The warm start of a contact with what is fixed.
#[derive(Clone, Copy)]
struct Hold {
    normal: Normal,
    impulses: Vec2,
}

struct Holds([Option<Hold>; HOLDS]);

wire! {
    struct State { id, body, walker, holds }
    struct Hold { normal, impulses }
}

impl Wire for Holds {
    fn put(&self, out: &mut impl Visitor) {
        self.0.iter().for_each(|hold| hold.put(out));
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        Some(Self([input.take()?, input.take()?, input.take()?, input.take()?]))
    }
}

impl Own {
    pub(super) fn write(&self, out: &mut Builder<'_>) {
        let mut bytes = [0; STATE_BYTES];
        let mut state = SliceWriter::new(&mut bytes);
        self.state.put(&mut state);
        debug_assert!(state.finish().is_some());
        let spare = self.spare.map_or(0, |spare| (i32::from(spare) + 128).max(1) as u32);
        out.varints(&[self.guessed.into(), spare]);
        out.packed(RULES, &bytes);
    }

    pub(crate) fn read(mut from: Bytes<'_>) -> Result<Self, FrameError> {
        let (guessed, spare) = (from.varint(255)? as u8, from.varint(255)?);
        let mut own = Self {
            guessed,
            spare: (spare != 0).then_some((spare as i32 - 128) as i8),
            state: None,
        };
        if from.varint(u32::MAX)? == RULES {
            let bytes: [u8; STATE_BYTES] = from.packed()?;
            own.state = SliceReader::new(&bytes).take().ok_or(FrameError::OutOfRange)?;
        }
        let walker = own.state.as_ref().and_then(|state| state.walker);
        if walker.is_some_and(|walker| !walker.is_valid()) {
            return Err(FrameError::OutOfRange);
        }
        Ok(own)
    }
}

impl State {
    pub(super) fn of(world: &WorldRef<'_>, id: BodyId) -> Option<Self> {
        let contacts = first(world.memory.contacts, world.memory.header.contacts);
        let own = contacts.iter().skip(contacts.partition_point(|it| it.body < id.index));
        let mut fixed = own.take_while(|it| it.body == id.index).filter(|it| it.other == FIXED);
        let hold = |it: &ContactSlot| Hold {
            normal: it.normal,
            impulses: Vec2::from_raw(it.normal_impulse, it.tangent_impulse),
        };
        let holds = Holds([(); HOLDS].map(|()| fixed.next().map(hold)));
        Some(Self { id, body: world.body(id).ok()?, walker: world.walker(id).ok(), holds })
    }

    /// Makes `local`, or a new body, what the server's is. Returns its id.
    pub(crate) fn put(
        &self,
        world: &mut World<'_>,
        local: Option<BodyId>,
    ) -> Result<BodyId, Error> {
        let id = match local {
            Some(id) => id,
            None => world.spawn_body(self.body)?,
        };
        let result = self.put_into(world, id);
        if result.is_err() && local.is_none() {
            world.despawn_body(id)?;
        }
        result.map(|()| id)
    }

    fn put_into(&self, world: &mut World<'_>, id: BodyId) -> Result<(), Error> {
        if self.walker.is_none() {
            world.set_walk(id, None)?;
        }
        world.set_body(id, self.body)?;
        if let Some(mut walker) = self.walker {
            // The body that it stands on is not in this world.
            if let Surface::Body(carrier) = &mut walker.surface {
                carrier.index = FIXED;
            }
            world.set_walk(id, Some(walker.walk))?;
            world.put_walker(id, walker)?;
        }
        if let Some(slot) = world.memory.bodies.get_mut(usize::from(id.index)) {
            let Body { resting, blocked, teleports, lasting, velocity, .. } = self.body.clamped();
            let resting = resting && velocity == Vec2::ZERO;
            slot.body = Body { resting, blocked, teleports, lasting, ..slot.body };
        }
        self.put_holds(world, id.index);
        Ok(())
    }

    /// Replaces the contacts that the body keeps, which lie in the order of the bodies.
    fn put_holds(&self, world: &mut World<'_>, body: u16) -> Option<()> {
        let header = &mut *world.memory.header;
        let slots =
            first_mut(world.memory.contacts, header.limits.bodies * CONTACTS_PER_BODY as u32);
        let used = slots.get(..header.contacts as usize)?;
        let (start, end) =
            (used.partition_point(|it| it.body < body), used.partition_point(|it| it.body <= body));
        let (len, others) = (used.len(), used.len() - end.checked_sub(start)?);
        let holds = self.holds.0.iter().flatten().take(slots.len() - others);
        slots.copy_within(end..len, start + holds.clone().count());
        header.contacts = (others + holds.clone().count()) as u32;
        for (slot, &Hold { normal, impulses }) in slots.iter_mut().skip(start).zip(holds) {
            *slot = ContactSlot::EMPTY;
            (slot.body, slot.other, slot.normal) = (body, FIXED, normal);
            [slot.normal_impulse, slot.tangent_impulse] = [impulses.x, impulses.y].map(Scalar::raw);
        }
        Some(())
    }
}
