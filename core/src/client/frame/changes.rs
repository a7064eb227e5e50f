//! How each body differs from its baseline, and the cheapest way to say so.

use super::table::Layout;
use super::wire::{Code, Mark};
use super::{FrameBody, Name, Precision, bits};

/// About what a record takes: the price of a move that is too large for a frame's widths.
const RECORD_GUESS_BITS: u32 = 96;

/// What is sent for one id.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    /// A mark, and the moves that follow it if it is `Moved`.
    Mark(Mark, [u32; 5]),
    /// The whole body, and whether its name goes too.
    Record(&'a FrameBody, bool),
}

impl Change<'_> {
    /// What it takes, if a record's row takes `row_bits`.
    pub(super) fn bits(&self, code: Code, row_bits: usize) -> usize {
        match *self {
            Self::Mark(Mark::Moved, _) => {
                usize::from(code.codeword(Mark::Moved).1) + code.move_bits()
            }
            Self::Mark(mark, _) => code.codeword(mark).1.into(),
            Self::Record(body, named) => {
                row_bits + usize::from(named) * 8 * body.name.as_bytes().len()
            }
        }
    }
}

/// The change of every id that either list has, in ascending order.
#[derive(Clone, Copy)]
pub(super) struct Changes<'a> {
    old: &'a [FrameBody],
    new: &'a [FrameBody],
    precision: Precision,
    pub(super) code: Code,
}

impl<'a> Changes<'a> {
    pub(super) fn new(old: &'a [FrameBody], new: &'a [FrameBody], precision: Precision) -> Self {
        let widest = Code { mostly_moved: false, widths: [32, 16, 32] };
        let mut changes = Self { old, new, precision, code: widest };
        if old.is_empty() {
            changes.code = Code::default();
            return changes;
        }
        // How many moves need each width.
        let (mut needs, mut still, mut moved) = ([[0; 33]; 3], 0, 0);
        for (_, change) in changes {
            match change {
                Change::Mark(Mark::Moved, [x, y, angle, vx, vy]) => {
                    moved += 1;
                    for (needs, size) in needs.iter_mut().zip([x | y, angle, vx | vy]) {
                        if let Some(count) = needs.get_mut(usize::from(bits::width(size))) {
                            *count += 1;
                        }
                    }
                }
                Change::Mark(Mark::Still, _) => still += 1,
                _ => {}
            }
        }
        let [position, angle, velocity] = &needs;
        let widths = [cheapest(position, 2), cheapest(angle, 1), cheapest(velocity, 2)];
        changes.code = Code { mostly_moved: moved > still, widths };
        changes
    }

    /// The changes from `id` upwards, and then those below it.
    pub(super) fn cycle_from(self, id: u16) -> impl Iterator<Item = (u16, Change<'a>)> {
        let split = |bodies: &'a [FrameBody]| {
            bodies.split_at_checked(bodies.partition_point(|body| body.id < id)).unwrap_or_default()
        };
        let ((old_low, old), (new_low, new)) = (split(self.old), split(self.new));
        Self { old, new, ..self }.chain(Self { old: old_low, new: new_low, ..self })
    }

    fn compare(&self, old: &FrameBody, new: &'a FrameBody) -> Change<'a> {
        let discrete =
            |b: &FrameBody| (b.generation, b.flags, b.teleports, b.user, b.velocity.is_some());
        let renamed = old.name.differs(&new.name);
        if !renamed && discrete(old) == discrete(new) {
            let moves = self.precision.moves(old, new);
            let ([x, y, angle, vx, vy], [position, turn, velocity]) = (moves, self.code.widths);
            if x | y | angle | vx | vy == 0 {
                return Change::Mark(Mark::Still, moves);
            }
            if x | y <= bits::mask(position)
                && angle <= bits::mask(turn)
                && vx | vy <= bits::mask(velocity)
            {
                return Change::Mark(Mark::Moved, moves);
            }
        }
        Change::Record(new, renamed)
    }
}

impl<'a> Iterator for Changes<'a> {
    type Item = (u16, Change<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        match (self.old, self.new) {
            ([old, older @ ..], [new, newer @ ..]) if old.id == new.id => {
                (self.old, self.new) = (older, newer);
                Some((new.id, self.compare(old, new)))
            }
            ([old, older @ ..], new) if new.first().is_none_or(|new| old.id < new.id) => {
                self.old = older;
                Some((old.id, Change::Mark(Mark::Gone, [0; 5])))
            }
            _ => {
                let new = self.new.split_off_first()?;
                Some((new.id, Change::Record(new, new.name.differs(&Name::EMPTY))))
            }
        }
    }
}

/// The most bytes that `new` takes in a frame whose baseline has `old`.
pub(crate) fn body_bytes(old: &[FrameBody], new: &[FrameBody], precision: Precision) -> usize {
    let (changes, mut bits, mut records) = (Changes::new(old, new, precision), Code::BITS + 7, 0);
    let layout = Layout::fitting(changes.filter_map(|(_, change)| {
        bits += change.bits(changes.code, 0);
        let Change::Record(body, named) = change else { return None };
        records += 1;
        Some(precision.record_row(body, named))
    }));
    (bits + layout.overhead_bits(records) + records * layout.row_bits()).div_ceil(8)
}

/// The width at which moves of `fields` fields, and records for those too large, cost least.
fn cheapest(needs: &[u32; 33], fields: u32) -> u8 {
    let all: u32 = needs.iter().sum();
    let (mut fitting, mut best) = (0, (u32::MAX, 0));
    for (width, count) in (0u8..).zip(needs) {
        fitting += count;
        let cost = fitting * fields * u32::from(width) + (all - fitting) * RECORD_GUESS_BITS;
        best = best.min((cost, width));
    }
    best.1
}
