//! A player of an online game.

use super::interest::{Interest, Key, Selection};
use super::ledger::{Entry, Ledger, LedgerState};
use super::own::{OWN_BYTES, Own, State};
use super::roster::{Index, Roster, RosterSlot};
use super::{Additions, Connection, cells};
use crate::client::frame::extension::{self, Builder};
use crate::client::frame::storage::fill;
use crate::client::frame::{self, Extra, FrameBody, FrameError, FrameStorage, Section, Sent};
use crate::client::input::{self, InputQueue};
use crate::client::looks::cell::Layout;
use crate::client::steer::{Steer, SteerError};
use crate::world::memory::Access;
use crate::{Limits, World, WorldRef};

/// The most that a frame's header, and the heads of its extensions, take.
const HEADER_BYTES: usize = 56;
/// The most bytes of looks in a frame, which pass over the stack.
const LOOKS_BYTES: usize = 768;
/// The largest cell on the wire, and the largest item of any other list.
const CELL_WIRE_BYTES: usize = 104;
const ITEM_WIRE_BYTES: usize = 48;
/// The largest square of terrain with kinds.
const SQUARE_WIRE_BYTES: usize = 152;

/// The bytes that a [`Session`] needs for a world of these limits.
pub const fn session_bytes(limits: &Limits) -> usize {
    cells::layout(limits).cells() * size_of::<Entry>() + limits.bodies as usize * size_of::<Key>()
}

/// A [`Connection`] with all that an online game needs of it: a queue of inputs, interest, looks,
/// and the state from which its client [predicts](crate::predict) the connection's body.
///
/// In each tick, apply what [`inputs`](Self::inputs) gives to the body, and step. Then, in the ticks
/// that have frames, [update](Roster::update) the roster and [`send`](Self::send).
#[derive(Clone, Debug)]
pub struct Session<S, T> {
    /// Holds the settings, the client's body, and the events.
    pub connection: Connection<S, T>,
    /// The client's inputs.
    pub inputs: InputQueue,
    /// What the client is sent. By default everything, in turns if the budget is short.
    pub interest: Option<Interest>,
    bytes: T,
    ledger: LedgerState,
    selection: Selection,
    pending_looks: usize,
}

impl<S: FrameStorage, T: AsMut<[u8]>> Session<S, T> {
    /// Over a new connection and [`session_bytes`] of bytes. Its frames are of version 2 at least.
    pub const fn new(connection: Connection<S, T>, bytes: T) -> Self {
        Self {
            connection,
            inputs: InputQueue::new(),
            interest: None,
            bytes,
            ledger: LedgerState::new(Layout::NONE),
            selection: Selection::NEW,
            pending_looks: 0,
        }
    }

    /// Takes a message of inputs, or a steer for its acknowledgement alone. One that comes late or
    /// twice is no error, so a client that causes one is at fault. Nothing has then changed.
    pub fn accept(&mut self, bytes: &[u8]) -> Result<(), SteerError> {
        let ack = match bytes {
            [input::TAG, ..] => self.inputs.accept(bytes)?,
            _ => Steer::parse(bytes)?.ack,
        };
        if self.connection.acknowledge(ack) {
            self.ledger.acknowledge(ack);
        }
        Ok(())
    }

    /// How many cells of looks were not acknowledged at the last frame. At 0, the client can draw
    /// all that the frame listed.
    pub const fn pending_looks(&self) -> usize {
        self.pending_looks
    }

    /// Writes the next frame to the start of `out`, as [`Connection::send`] does.
    pub fn send(
        &mut self,
        world: &World<'_, impl Access>,
        roster: &Roster<impl AsRef<[RosterSlot]> + AsMut<[RosterSlot]>>,
        time_ms: u32,
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        self.send_frame(&world.to_ref(), roster.index(), time_ms, out)
    }

    fn send_frame(
        &mut self,
        world: &WorldRef<'_>,
        roster: Index<'_>,
        time_ms: u32,
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        let Self { connection, selection, .. } = self;
        connection.settings.frame_version = connection.settings.frame_version.max(2);
        let (settings, body, frame) =
            (connection.settings, connection.body, connection.state.sequence.last);
        let (entries, keys) = open(self.bytes.as_mut(), &mut self.ledger, &world.limits())?;
        let mut ledger = Ledger { state: &mut self.ledger, entries, frame };

        let mut bytes = [0; OWN_BYTES];
        let (mut own, (guessed, spare)) = (Builder::new(&mut bytes), self.inputs.report());
        if body.is_some() || self.inputs.applied() > 0 {
            Own { guessed, spare, state: body.and_then(|id| State::of(world, id)) }.write(&mut own);
        }
        let free = settings.budget.min(out.len()).saturating_sub(HEADER_BYTES + own.bytes().len());

        let (stage, baseline) = connection.stage()?;
        let listed = |slot: &RosterSlot| FrameBody {
            velocity: slot.body.velocity.filter(|_| settings.velocities),
            ..slot.body
        };
        let (count, taken) = if let Some(interest) = &self.interest {
            let keys = selection.gather(interest, body, (roster, &ledger), keys);
            let by_id = |id: u16| roster.slots.get(usize::from(id)).map(listed).unwrap_or_default();
            let measure = |new: &[FrameBody]| frame::body_bytes(baseline, new, settings.precision);
            selection.choose(keys, (stage, free - free / 4), by_id, measure)
        } else {
            let is_own = |slot: &RosterSlot| body.is_some_and(|id| id.index == slot.body.id);
            let mut seen =
                roster.slots.iter().filter(|slot| slot.live && (!slot.hidden || is_own(slot)));
            let count = fill(stage, seen.by_ref().map(listed)) as usize;
            Section::Bodies.check(count + seen.count(), stage.len())?;
            (count, free / 2)
        };

        // Looks take two thirds of what is left, but no cell is kept out for good.
        let left = free.saturating_sub(taken);
        let room =
            (left * 2 / 3).max(free.saturating_sub(ITEM_WIRE_BYTES).min(CELL_WIRE_BYTES).min(left));
        let room =
            if world.has_kinds() { room.min(free.saturating_sub(SQUARE_WIRE_BYTES)) } else { room };
        let mut bytes = [0; LOOKS_BYTES];
        let mut looks = Builder::new(bytes.get_mut(..room.min(LOOKS_BYTES)).unwrap_or_default());
        let Layout { bodies, ties, lines, pages } = ledger.state.layout;
        let head =
            if looks.varints(&[bodies, ties, lines, pages]) { looks.bytes().len() } else { 0 };
        let mut none = Builder::new(&mut []);
        let shown = stage.get(..count).unwrap_or_default();
        self.pending_looks =
            ledger.write(world, (roster, shown), if head == 0 { &mut none } else { &mut looks });
        let cells = looks.bytes().get(head..).unwrap_or_default();

        let mut bytes = [0; OWN_BYTES + LOOKS_BYTES + 8];
        let mut extensions = Builder::new(&mut bytes);
        extensions.extension(extension::OWN, own.bytes());
        extensions.extension(extension::LOOKS, if cells.is_empty() { &[] } else { looks.bytes() });
        let additions = Additions {
            steer: self.inputs.applied(),
            within: self.interest.map(|interest| (selection.center, interest.reaches()[1])),
            shares_world: true,
            extra: Extra { extensions: extensions.bytes(), bodies_first: self.interest.is_some() },
        };
        let sent = connection.send_staged(world, time_ms, count, additions, out)?;
        ledger.mark_sent(
            sent.number,
            connection.stage()?.0.get(..count).unwrap_or_default(),
            cells,
        );
        Ok(sent)
    }
}

/// The ledger's entries, which start afresh for other limits, and the scratch.
fn open<'a>(
    bytes: &'a mut [u8],
    ledger: &mut LedgerState,
    limits: &Limits,
) -> Result<(&'a mut [Entry], &'a mut [Key]), FrameError> {
    Section::Looks.check(session_bytes(limits), bytes.len())?;
    let layout = cells::layout(limits);
    let (entries, keys) =
        bytes.split_at_mut_checked(layout.cells() * size_of::<Entry>()).unwrap_or_default();
    if ledger.layout != layout {
        entries.fill(0);
        *ledger = LedgerState::new(layout);
    }
    Ok((entries.as_chunks_mut().0.as_chunks_mut().0, keys.as_chunks_mut().0))
}
