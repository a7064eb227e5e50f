//! Which cells of [`Looks`](crate::looks::Looks) a client still needs.
//!
//! A ledger holds a hash of what each cell should be. A cell whose hash has changed is *due* until a
//! frame that held it is acknowledged. Of bodies and sprites, only those in view are looked at.

use super::cells::{dressed, hash, lines, sprite, tie};
use super::roster::Index;
use crate::client::frame::FrameBody;
use crate::client::frame::extension::{Builder, Bytes};
use crate::client::looks;
use crate::client::looks::cell::{self, CELL_BYTES, Cell, Layout, PAGE_BYTES, Page};
use crate::dynamics::body::contact::FIXED;
use crate::{BodyId, WorldRef};

/// How many frames back an acknowledgement still tells which cells arrived.
const FRAMES: u32 = 32;

/// A cell's line in the ledger: six little-endian words.
pub(super) type Entry = [[u8; 4]; 6];

const HASH: usize = 0;
/// 0 if the client has the cell. Or else the last frame that held it, or 1 if none has.
const LAST: usize = 1;
/// Bit n is set if the frame n before that one held it.
const HELD: usize = 2;
/// For a body: the last frame that listed it.
const LISTED: usize = 3;
/// For a body: the hash of its sprite, once the client has all of that.
const SPRITE: usize = 4;
/// For a body: the last draft of a frame that listed it, in a world with joints.
const DRAFTED: usize = 5;

/// The book-keeping that has a fixed size.
#[derive(Clone, Debug)]
pub(super) struct LedgerState {
    pub(super) layout: Layout,
    /// Acknowledged frame `n` is at `n % FRAMES`.
    acknowledged: [u32; FRAMES as usize],
    /// The world's count of changes to segments when they were hashed, and whether any is due.
    lines: (Option<u32>, bool),
    /// The most slots for joints that the world has used. A rollback may leave it fewer.
    ties: u32,
    /// Counts the calls of [`Ledger::write`] from 1, and wraps.
    draft: u32,
}

impl LedgerState {
    pub(super) const fn new(layout: Layout) -> Self {
        Self { layout, acknowledged: [0; FRAMES as usize], lines: (None, false), ties: 0, draft: 0 }
    }

    pub(super) fn acknowledge(&mut self, number: u32) {
        let place = self.acknowledged.get_mut((number % FRAMES) as usize);
        place.into_iter().for_each(|place| *place = number);
    }
}

/// A [`LedgerState`] with its entries.
pub(super) struct Ledger<'a> {
    pub(super) state: &'a mut LedgerState,
    pub(super) entries: &'a mut [Entry],
    /// The number of the last frame sent.
    pub(super) frame: u32,
}

/// One pass over the cells in view.
struct Round<'a, 'b> {
    out: &'a mut Builder<'b>,
    /// Whether it takes those that have been in a frame, or those that have not.
    repeats: bool,
    /// How many more may fail to fit before none is tried.
    tries: u8,
    due: usize,
}

impl Ledger<'_> {
    fn get<const WORD: usize>(&self, index: u32) -> u32 {
        let word = self.entries.get(index as usize).and_then(|entry| entry.get(WORD));
        word.map_or(0, |word| u32::from_le_bytes(*word))
    }

    fn set<const WORD: usize>(&mut self, index: u32, value: u32) {
        let word = self.entries.get_mut(index as usize).and_then(|entry| entry.get_mut(WORD));
        word.into_iter().for_each(|word| *word = value.to_le_bytes());
    }

    pub(super) fn was_listed(&self, id: u16) -> bool {
        self.frame != 0 && self.get::<LISTED>(id.into()) == self.frame
    }

    fn expect(&mut self, index: u32, hash: u32) {
        if self.get::<HASH>(index) != hash {
            self.set::<HASH>(index, hash);
            self.set::<LAST>(index, 1);
            self.set::<HELD>(index, 0);
        }
    }

    /// Writes a cell if it is due and of this round.
    fn offer(&mut self, round: &mut Round<'_, '_>, index: u32, cell: impl FnOnce() -> Cell) {
        let (last, held) = (self.get::<LAST>(index), self.get::<HELD>(index));
        if last == 0 {
            return;
        }
        let has =
            |&number: &u32| number != 0 && held.unbounded_shr(last.wrapping_sub(number)) & 1 != 0;
        if held != 0 && self.state.acknowledged.iter().any(has) {
            return self.set::<LAST>(index, 0);
        }
        round.due += 1;
        if round.repeats == (held != 0) && round.tries > 0 && !round.out.packed(index, &cell()) {
            round.tries -= 1;
        }
    }

    /// Writes as many of the cells that are due as fit, new ones first. Returns how many are due.
    pub(super) fn write(
        &mut self,
        world: &WorldRef<'_>,
        (roster, listed): (Index<'_>, &[FrameBody]),
        out: &mut Builder<'_>,
    ) -> usize {
        let mut round = Round { out, repeats: false, tries: 4, due: 0 };
        self.expect_ties(world, listed);
        for repeats in [false, true] {
            (round.repeats, round.due) = (repeats, 0);
            for slot in listed.iter().filter_map(|body| roster.slots.get(usize::from(body.id))) {
                let id = BodyId { index: slot.body.id, generation: slot.body.generation };
                let index = id.index.into();
                self.expect(index, slot.look);
                self.offer(&mut round, index, || cell::write(dressed(world, id, slot.data)));
                // While it was out of view, another may have taken its pages.
                if slot.sprite != 0
                    && (self.get::<SPRITE>(index) != slot.sprite || !self.was_listed(id.index))
                {
                    let is_whole = self.offer_sprite(&mut round, world, id);
                    self.set::<SPRITE>(index, if is_whole { slot.sprite } else { 0 });
                }
            }
            for number in 0..self.state.ties {
                let index = self.state.layout.bodies + number;
                let slot = world.joint_slots().get(number as usize);
                let shown = slot.filter(|_| self.get::<HASH>(index) != 0);
                self.offer(&mut round, index, || shown.map_or([0; CELL_BYTES], |it| tie(&it.tie)));
            }
            self.offer_lines(&mut round, world);
            if round.due == 0 {
                break;
            }
        }
        round.due
    }

    /// A joint's cell is empty unless all of its bodies are listed, so none gives a hidden one away.
    fn expect_ties(&mut self, world: &WorldRef<'_>, listed: &[FrameBody]) {
        let (slots, draft) = (world.joint_slots(), self.state.draft.wrapping_add(1));
        (self.state.ties, self.state.draft) = (self.state.ties.max(slots.len() as u32), draft);
        if self.state.ties == 0 {
            return;
        }
        listed.iter().for_each(|body| self.set::<DRAFTED>(body.id.into(), draft));
        for number in 0..self.state.ties {
            let is_shown = |id: &u16| *id == FIXED || self.get::<DRAFTED>((*id).into()) == draft;
            let slot = slots.get(number as usize);
            let shown = slot.filter(|slot| slot.live && slot.tie.bodies.iter().all(is_shown));
            let wanted = shown.map_or(0, |slot| hash(0, &tie(&slot.tie)) | 1);
            self.expect(self.state.layout.bodies + number, wanted);
        }
    }

    /// Returns whether the client has all of it.
    fn offer_sprite(
        &mut self,
        round: &mut Round<'_, '_>,
        world: &WorldRef<'_>,
        id: BodyId,
    ) -> bool {
        let (due, first) = (round.due, dressed(world, id, [0; 8]).map_or(0, |it| it.first_page));
        for (number, piece) in (0..).zip(sprite(world, id).chunks(PAGE_BYTES)) {
            let mut bytes = [0; PAGE_BYTES];
            bytes.iter_mut().zip(piece).for_each(|(to, from)| *to = *from);
            let cell =
                cell::write(Some(Page { id: id.index, generation: id.generation, number, bytes }));
            let index = self.state.layout.first_page() + first + number;
            self.expect(index, hash(0, &cell));
            self.offer(round, index, || cell);
        }
        round.due == due
    }

    fn offer_lines(&mut self, round: &mut Round<'_, '_>, world: &WorldRef<'_>) {
        let (layout, due) = (self.state.layout, round.due);
        let now = Some(world.memory.header.history.segments);
        let changed = self.state.lines.0 != now;
        for group in 0..if changed || self.state.lines.1 { layout.lines } else { 0 } {
            if changed {
                self.expect(layout.first_line() + group, hash(0, &lines(world, group)));
            }
            self.offer(round, layout.first_line() + group, || lines(world, group));
        }
        self.state.lines = (now, round.due > due);
    }

    /// Notes that frame `number` listed these bodies, and held what [`write`](Self::write) wrote.
    pub(super) fn mark_sent(&mut self, number: u32, listed: &[FrameBody], cells: &[u8]) {
        listed.iter().for_each(|body| self.set::<LISTED>(body.id.into(), number));
        let layout = self.state.layout;
        let read = looks::each_cell(Bytes::new(cells), &layout, |index, _| {
            let since = number.wrapping_sub(self.get::<LAST>(index));
            self.set::<HELD>(index, self.get::<HELD>(index).unbounded_shl(since) | 1);
            self.set::<LAST>(index, number);
        });
        debug_assert!(read.is_ok());
    }
}
