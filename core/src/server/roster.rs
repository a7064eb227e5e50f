//! What all clients share of a tick's bodies.

use super::{capture, cells};
use crate::client::frame::{FrameBody, FrameError, Name, Section};
use crate::geometry::Period;
use crate::world::memory::Access;
use crate::{BodyId, Scalar, Vec2, World};

/// The grid has this many cells a side.
const SIDE: usize = 32;
/// The list after the grid's cells holds the bodies that are larger than one.
const LARGE: usize = SIDE * SIDE;
/// No body has this index.
const END: u16 = u16::MAX;

/// What clients are told of a body beyond its physics. It is no part of the world's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label {
    /// Its name.
    pub name: Name,
    /// Yours, such as a score. It travels only when it changes, in the body's
    /// [`Look`](crate::looks::Look).
    pub data: [u8; 8],
    /// Whether it is kept from all clients but the one that steers it.
    pub hidden: bool,
}

impl Label {
    /// With no data, and not hidden.
    pub const fn new(name: Name) -> Self {
        Self { name, data: [0; 8], hidden: false }
    }

    builders! {
        with_data(data: [u8; 8]);
        with_hidden(hidden: bool);
    }
}

/// Room for one body in a [`Roster`].
#[derive(Clone, Copy, Debug, Default)]
pub struct RosterSlot {
    /// With its velocity and name. The label is of this generation.
    pub(super) body: FrameBody,
    pub(super) data: [u8; 8],
    pub(super) hidden: bool,
    pub(super) live: bool,
    /// Half the size of its bounds.
    pub(super) half: Vec2,
    /// The hashes of its look's cell, and of its sprite or 0.
    pub(super) look: u32,
    pub(super) sprite: u32,
    /// The next body in its cell of the grid.
    next: u16,
}

impl RosterSlot {
    /// Unused.
    pub const EMPTY: Self = Self {
        body: FrameBody::new(0, Vec2::ZERO),
        data: [0; 8],
        hidden: false,
        live: false,
        half: Vec2::ZERO,
        look: 0,
        sprite: 0,
        next: END,
    };
}

/// A world's bodies as every [`Session`](super::Session) needs them: labelled, in the form that
/// frames list, and sorted into a grid. It needs a slot for each of the world's limit of bodies.
#[derive(Clone, Debug)]
pub struct Roster<R> {
    slots: R,
    used: usize,
    /// The first body in each cell.
    heads: [u16; LARGE + 1],
    /// A cell's side is 2^`shift` px.
    shift: u32,
    /// The most that a body in a cell reaches from its position.
    reach: Scalar,
    period: Period,
    tick: Option<u32>,
}

impl<R: AsRef<[RosterSlot]> + AsMut<[RosterSlot]>> Roster<R> {
    /// A roster of no bodies, over [empty](RosterSlot::EMPTY) slots.
    pub const fn new(slots: R) -> Self {
        Self {
            slots,
            used: 0,
            heads: [END; LARGE + 1],
            shift: 0,
            reach: Scalar::ZERO,
            period: Period(Vec2::ZERO),
            tick: None,
        }
    }

    /// Labels a body until it is removed, from the next [`update`](Self::update) on.
    pub fn set_label(&mut self, id: BodyId, label: Label) -> Result<(), FrameError> {
        let (slots, index) = (self.slots.as_mut(), usize::from(id.index));
        Section::Bodies.check(index + 1, slots.len())?;
        if let Some(slot) = slots.get_mut(index) {
            slot.live &= slot.body.generation == id.generation;
            (slot.body.generation, slot.body.name) = (id.generation, label.name);
            (slot.data, slot.hidden, self.tick) = (label.data, label.hidden, None);
        }
        Ok(())
    }

    /// A body's label, which is empty until it is set.
    pub fn label(&self, id: BodyId) -> Label {
        let slot = self.slots.as_ref().get(usize::from(id.index));
        let slot = slot.filter(|slot| slot.body.generation == id.generation);
        slot.map_or(Label::default(), |it| Label {
            name: it.body.name,
            data: it.data,
            hidden: it.hidden,
        })
    }

    /// Takes in the world as it is. Call it once before the frames of a tick are sent.
    pub fn update(&mut self, world: &World<'_, impl Access>) -> Result<(), FrameError> {
        let (world, slots) = (&world.to_ref(), self.slots.as_mut());
        Section::Bodies.check(world.body_slots().len(), slots.len())?;
        let (width, height) = world.size();
        self.shift = width.max(height).div_ceil(SIDE as u16).next_power_of_two().ilog2();
        (self.used, self.tick) = (world.body_slots().len(), Some(world.tick()));
        (self.heads, self.reach) = ([END; LARGE + 1], Scalar::ZERO);
        self.period = Period::of(&world.ground());
        for (index, (slot, from)) in slots.iter_mut().zip(world.body_slots()).enumerate() {
            if slot.body.generation != from.generation {
                *slot = RosterSlot::EMPTY;
            }
            slot.live = from.live;
            if !from.live {
                continue;
            }
            let (id, position) = (from.id(index), from.body.position);
            slot.body = FrameBody { name: slot.body.name, ..capture::body(id, &from.body, true) };
            slot.half = from.bounds(position).max - position;
            (slot.look, slot.sprite) = cells::hashes(world, id, slot.data);
            let mut cell = LARGE;
            if slot.half.max_abs().floor() < 1 << self.shift {
                cell = place(position.y, self.shift) * SIDE + place(position.x, self.shift);
                self.reach = self.reach.max(slot.half.max_abs());
            }
            let head = self.heads.get_mut(cell);
            slot.next = head.map_or(END, |head| core::mem::replace(head, id.index));
        }
        Ok(())
    }

    /// The world's tick at the last update, unless a label has been set since.
    pub const fn tick(&self) -> Option<u32> {
        self.tick
    }

    pub(super) fn index(&self) -> Index<'_> {
        let slots = self.slots.as_ref().get(..self.used).unwrap_or_default();
        Index {
            slots,
            heads: &self.heads,
            shift: self.shift,
            reach: self.reach,
            period: self.period,
        }
    }
}

fn place(at: Scalar, shift: u32) -> usize {
    ((at.floor().max(0) >> shift) as usize).min(SIDE - 1)
}

/// A roster, to read.
#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    pub(super) slots: &'a [RosterSlot],
    heads: &'a [u16; LARGE + 1],
    shift: u32,
    reach: Scalar,
    pub(super) period: Period,
}

impl<'a> Index<'a> {
    pub(super) fn get(&self, id: BodyId) -> Option<&'a RosterSlot> {
        let slot = self.slots.get(usize::from(id.index));
        slot.filter(|slot| slot.live && slot.body.generation == id.generation)
    }

    /// Shows `visit` at least the live bodies whose bounds are within `radius` of `center` on both
    /// axes, each once.
    pub(super) fn near(&self, center: Vec2, radius: Scalar, mut visit: impl FnMut(&RosterSlot)) {
        let reach = radius + self.reach;
        let (center, Period(period)) = (self.period.fold(center), self.period);
        let span = |at: Scalar, period: Scalar| match period > Scalar::ZERO
            && (at < reach || at + reach >= period)
        {
            true => 0..=SIDE - 1,
            false => place(at - reach, self.shift)..=place(at + reach, self.shift),
        };
        let cells = span(center.y, period.y)
            .flat_map(|y| span(center.x, period.x).map(move |x| y * SIDE + x));
        for cell in cells.chain([LARGE]) {
            // Indices fall along a list, so it ends.
            let mut next = self.heads.get(cell).copied().unwrap_or(END);
            while let Some(slot) = self.slots.get(usize::from(next)) {
                next = slot.next;
                if slot.live {
                    visit(slot);
                }
            }
        }
    }
}
