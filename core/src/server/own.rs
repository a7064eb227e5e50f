//! All the state of one body, from which a client steps on as the server will.

use crate::client::frame::FrameError;
use crate::client::frame::extension::{Builder, Bytes};
use crate::dynamics::body::contact::{CONTACTS_PER_BODY, ContactSlot, FIXED};
use crate::dynamics::body::rotor::{Impulses, MANIFOLDS_PER_BODY, Rotor};
use crate::geometry::Bounds;
use crate::persist::record::RULES;
use crate::value::slice::{SliceReader, SliceWriter};
use crate::value::wire::{Input, Visitor, Wire, wire};
use crate::world::{first, first_mut};
use crate::{Body, BodyId, Error, Normal, Scalar, Store, Surface, Vec2, Walker, World, WorldRef};

/// What a state takes at most, before its zeros are taken out.
const STATE_BYTES: usize = 384;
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
    holds: Few<Hold>,
    /// In a world with rotation: its rotor, and its manifolds with what is fixed.
    rotor: Option<Rotor>,
    manifolds: Few<Impulses>,
}

/// The warm start of a contact with what is fixed.
#[derive(Clone, Copy)]
struct Hold {
    normal: Normal,
    impulses: Vec2,
}

struct Few<T>([Option<T>; HOLDS]);

wire! {
    struct State { id, body, walker, holds, rotor, manifolds }
    struct Hold { normal, impulses }
}

impl<T: Wire> Wire for Few<T> {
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
        let (memory, index) = (&world.memory, id.index);
        let contacts = first(memory.contacts, memory.header.contacts);
        let holds = Few::of(contacts, index, |it| [it.body, it.other]).map(|it| Hold {
            normal: it.normal,
            impulses: Vec2::from_raw(it.normal_impulse, it.tangent_impulse),
        });
        let manifolds = first(memory.impulses, memory.header.impulses);
        let manifolds = Few::of(manifolds, index, |it| [it.body, it.other]);
        Some(Self {
            id,
            body: world.body(id).ok()?,
            walker: world.walker(id).ok(),
            holds,
            rotor: world.rotors().get(usize::from(index)).copied().filter(|it| *it != Rotor::EMPTY),
            manifolds: manifolds.map(|it| Impulses { body: 0, other: 0, ..it }),
        })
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
        let extent = Bounds::of_pixels(world.extent());
        if let Some(slot) = world.memory.bodies.get_mut(usize::from(id.index)) {
            let mut sent = self.body;
            sent.clamp();
            let Body { resting, blocked, teleports, lasting, velocity, .. } = sent;
            let resting = resting && velocity == Vec2::ZERO;
            // One that rotates lies a little way into a wall, and `set_body` has moved it out.
            let bounds = Bounds::around(self.body.position, slot.body.half());
            let position = if slot.body.rotates && bounds.meets(&extent) {
                self.body.position
            } else {
                slot.body.position
            };
            slot.body = Body { position, resting, blocked, teleports, lasting, ..slot.body };
            world.memory.header.listing.note_move(id.index, slot);
        }
        self.put_contacts(world, id.index);
        Ok(())
    }

    fn put_contacts(&self, world: &mut World<'_>, body: u16) {
        let (limits, memory) = (world.limits(), &mut world.memory);
        let slots = first_mut(memory.contacts, limits.bodies * CONTACTS_PER_BODY as u32);
        let holds = self.holds.map(|Hold { normal, impulses }| {
            let mut slot = ContactSlot::EMPTY;
            (slot.body, slot.other, slot.normal) = (body, FIXED, normal);
            [slot.normal_impulse, slot.tangent_impulse] = [impulses.x, impulses.y].map(Scalar::raw);
            slot
        });
        holds.replace(slots, &mut memory.header.contacts, body, |it| it.body);

        let rotors = first_mut(memory.rotors, limits.of(Store::Rotation));
        if let Some(rotor) = rotors.get_mut(usize::from(body)) {
            *rotor = self.rotor.unwrap_or(Rotor::EMPTY);
            let slots = first_mut(memory.impulses, limits.bodies * MANIFOLDS_PER_BODY as u32);
            let manifolds = self.manifolds.map(|it| Impulses { body, other: FIXED, ..it });
            manifolds.replace(slots, &mut memory.header.impulses, body, |it| it.body);
        }
    }
}

impl<T: Copy> Few<T> {
    /// Those that `body` has with what is fixed, among contacts in the order of their first bodies.
    fn of(all: &[T], body: u16, bodies: fn(&T) -> [u16; 2]) -> Self {
        let own = all.iter().skip(all.partition_point(|it| bodies(it)[0] < body));
        let mut fixed =
            own.take_while(|it| bodies(it)[0] == body).filter(|it| bodies(it)[1] == FIXED);
        Self([(); HOLDS].map(|()| fixed.next().copied()))
    }

    fn map<U>(&self, convert: impl Fn(T) -> U) -> Few<U> {
        Few(self.0.map(|it| it.map(&convert)))
    }

    /// Puts as many as fit in place of all that `body` keeps among the first `len` of such a list.
    fn replace(
        &self,
        slots: &mut [T],
        len: &mut u32,
        body: u16,
        keeper: fn(&T) -> u16,
    ) -> Option<()> {
        let used = slots.get(..*len as usize)?;
        let start = used.partition_point(|it| keeper(it) < body);
        let end = used.partition_point(|it| keeper(it) <= body);
        let (old_len, others) = (used.len(), used.len() - end.checked_sub(start)?);
        let new = self.0.iter().flatten().take(slots.len() - others);
        slots.copy_within(end..old_len, start + new.clone().count());
        *len = (others + new.clone().count()) as u32;
        slots.iter_mut().skip(start).zip(new).for_each(|(slot, it)| *slot = *it);
        Some(())
    }
}
