//! Sharing the upright bodies' contacts between threads.

use core::ops::Range;

use super::Solver;
use super::candidates::{Candidates, MOST};
use super::collide::{Company, Kept, Warm};
use super::seating::{Seated, Sizes, follow, home, localise, portions, unite};
use crate::dynamics::body::BodyId;
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::broad_phase::Grid;
use crate::dynamics::body::contact::{ContactSlot, Contacts, FIXED};
use crate::dynamics::body::overlap::Overlaps;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::event::EventQueue;
use crate::dynamics::workers::{MOST_PARTS, Workers};
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2};

/// What a thread found, in the scratch: a [`Head`] for each body, and then its contacts.
type Record = [i32; 10];

struct Head {
    index: usize,
    /// How many contacts it had, and has.
    olds: usize,
    len: usize,
    is_alone: bool,
}

impl Head {
    fn record(&self) -> Record {
        [
            self.index as i32,
            self.olds as i32,
            self.len as i32,
            self.is_alone.into(),
            0,
            0,
            0,
            0,
            0,
            0,
        ]
    }

    fn read(&[index, olds, len, is_alone, ..]: &Record) -> Self {
        Self {
            index: index as usize,
            olds: olds as usize,
            len: len as usize,
            is_alone: is_alone != 0,
        }
    }
}

impl Kept {
    #[inline]
    fn record(&self) -> Record {
        let (it, halves) =
            (&self.contact, |low: u16, high: u16| i32::from(low) | i32::from(high) << 16);
        let surface = match self.surface {
            Surface::Segment(index) => index as i32,
            Surface::Body(id) => id.generation.into(),
            Surface::Edge => -1,
            Surface::Terrain => -2,
        };
        [
            halves(it.other, it.bias),
            halves(it.normal.x as u16, it.normal.y as u16),
            it.normal_impulse,
            it.tangent_impulse,
            it.gap,
            it.share.raw() as i32,
            surface,
            self.point.x.raw(),
            self.point.y.raw(),
            halves(self.is_inside.into(), self.pushes.into()),
        ]
    }

    #[inline]
    fn read(body: u16, record: &Record) -> Self {
        let &[other, normal, normal_impulse, tangent_impulse, gap, share, surface, x, y, flags] =
            record;
        let (other, bias) = (other as u16, (other >> 16) as u16);
        let (normal, share) =
            (Normal { x: normal as i16, y: (normal >> 16) as i16 }, Share::from_raw(share as u32));
        let surface = match surface {
            -1 => Surface::Edge,
            -2 => Surface::Terrain,
            _ if other == FIXED => Surface::Segment(surface as u32),
            _ => Surface::Body(BodyId { index: other, generation: surface as u16 }),
        };
        let contact = ContactSlot {
            body,
            other,
            normal,
            normal_impulse,
            tangent_impulse,
            gap,
            bias,
            share,
            ..ContactSlot::EMPTY
        };
        Self {
            contact,
            surface,
            point: Vec2::in_range(x, y),
            is_inside: flags & 1 != 0,
            pushes: flags >> 16 != 0,
        }
    }
}

impl Solver<'_, '_> {
    fn parts(&self, workers: &Workers<'_>) -> Option<usize> {
        (workers.parts_for(self.slots.len()) > 1).then_some(())?;
        let solved = self.slots.iter().filter(|it| it.is_solved()).count();
        Some(workers.parts_for(solved)).filter(|&parts| parts > 1)
    }

    /// Writes down the contacts of some bodies, until one is swamped or there is no room. Returns the first that it left,
    /// and how many records it wrote.
    fn look_ahead(&self, bodies: Range<usize>, old: usize, records: &mut [Record]) -> [usize; 2] {
        let before = |it: &ContactSlot| usize::from(it.body) < bodies.start;
        let mut old =
            old + self.contacts.slots.get(old..).unwrap_or_default().partition_point(before);
        let (mut candidates, mut last, mut written) =
            (Candidates::EMPTY, [Warm::default(); MOST], 0);
        for index in
            bodies.clone().filter(|&it| self.slots.get(it).is_some_and(BodySlot::is_solved))
        {
            let company =
                self.find_candidates(index, &mut candidates).filter(|&it| it != Company::Swamping);
            let (Some(company), Some([head, room @ ..])) =
                (company, records.get_mut(written..written + 1 + MOST))
            else {
                return [index, written];
            };
            let olds = self.contacts.old(&mut old, index as u16);
            let last = Warm::copy(olds, &mut last);
            let mut made =
                Head { index, olds: olds.len(), len: 0, is_alone: company == Company::Pressed };
            for candidate in candidates.list.iter().filter(|it| !candidates.hides(it)) {
                match (&self.keep(index, candidate, &candidates, last), room.get_mut(made.len)) {
                    (Some(Some(kept)), Some(record)) => {
                        (*record, made.len) = (kept.record(), made.len + 1)
                    }
                    (verdict, _) => made.is_alone &= verdict.is_none(),
                }
            }
            (*head, written) = (made.record(), written + 1 + made.len);
        }
        [bodies.end, written]
    }

    /// Does what [`collide`](Self::collide) would for the first bodies, and returns how many those are. Threads look ahead, and
    /// what they found holds until a body is swamped or new contacts overwrite old ones.
    #[inline(never)]
    pub(super) fn collide_in_parts(
        &mut self,
        workers: &mut Workers<'_>,
        scratch: &mut [i32],
        old: &mut usize,
    ) -> usize {
        let Some(parts) = self.parts(workers).filter(|_| !self.has_swamped && !scratch.is_empty())
        else {
            return 0;
        };
        let (records, mut ends) = (scratch.as_chunks_mut().0, [[0; 2]; MOST_PARTS]);
        let (room, count) = ((records.len() / parts).max(1), self.slots.len());
        let bodies = |part: usize| count * part / parts..count * (part + 1) / parts;
        let shares = records.chunks_mut(room).zip(&mut ends).take(parts).enumerate();
        workers.each(shares, |(part, (records, end))| {
            *end = self.look_ahead(bodies(part), *old, records)
        });

        let mut done = 0;
        for (part, (records, [end, len])) in records.chunks(room).zip(ends).take(parts).enumerate()
        {
            let mut records = records.iter().take(len);
            while let Some(Head { index, olds, len, is_alone }) = records.next().map(Head::read) {
                let (mut after, first) = (*old, self.contacts.len as u32);
                if self.contacts.old(&mut after, index as u16).len() != olds {
                    return index;
                }
                *old = after;
                records
                    .by_ref()
                    .take(len)
                    .for_each(|it| _ = self.enter(&Kept::read(index as u16, it)));
                if let Some(slot) = self.slots.get_mut(index) {
                    (slot.node.first, slot.course.calm) = (first, is_alone);
                }
            }
            done = end;
            if end < bodies(part).end {
                break;
            }
        }
        done
    }

    /// As [`solve_islands`](Self::solve_islands). `None`, with nothing done, if that would not pay.
    #[inline(never)]
    pub(super) fn solve_in_parts(
        &mut self,
        workers: &mut Workers<'_>,
        mut lanes: &mut [u64],
        scratch: &mut [i32],
        overlaps: bool,
    ) -> Option<()> {
        let (parts, contacts) = (self.parts(workers)?, self.contacts.all_mut());
        let (seats, scratch) =
            scratch.split_at_mut_checked(3 * (self.slots.len() + contacts.len()))?;
        let (seats, places) =
            seats.as_chunks_mut::<3>().0.split_at_mut_checked(self.slots.len())?;
        for (index, (seat, slot)) in seats.iter_mut().zip(&*self.slots).enumerate() {
            follow(seat, if slot.is_solved() { slot.node.parent } else { index as u16 });
        }
        // A kinematic body is in no island, but must be in the part of those that touch it.
        contacts.iter().for_each(|it| unite(seats, [it.body, it.other]));
        let bodies =
            Sizes::deal(seats, parts, |at, _| self.slots.get(at).is_some_and(BodySlot::is_solved))?;
        let mut sizes = Sizes::EMPTY;
        for (at, (place, it)) in places.iter_mut().zip(&mut *contacts).enumerate() {
            place.sit(sizes.seat(at, localise(seats, [&mut it.body, &mut it.other])));
        }
        bodies.shuffle(seats, self.slots, false);
        sizes.shuffle(places, contacts, false);

        let Self { scenery, field, now, open, has_swamped, .. } = *self;
        let (mut slots, mut rest, mut homes) = (&mut *self.slots, &mut *contacts, &*seats);
        let need = |part: usize| sizes.of(part) + 32 + bodies.of(part) / 2;
        let shares = portions(scratch, parts, need).enumerate().filter_map(|(part, scratch)| {
            let len = bodies.of(part);
            let own =
                (slots.split_off_mut(..len)?, homes.split_off(..len)?, lanes.split_off_mut(..len)?);
            Some((own, rest.split_off_mut(..sizes.of(part))?, scratch))
        });
        workers.each(shares, |((slots, seats, lanes), contacts, scratch)| {
            for (at, contact) in contacts.iter().enumerate().rev() {
                slots
                    .get_mut(usize::from(contact.body))
                    .into_iter()
                    .for_each(|it| it.node.first = at as u32);
            }
            let mut solver = Solver {
                slots,
                seats,
                contacts: Contacts { len: contacts.len(), slots: contacts, dropped: 0 },
                scenery,
                field,
                now,
                open,
                has_swamped,
                has_pressed: true,
                // The rest is for other stages.
                grid: Grid::new(&mut []),
                agenda: Agenda::new(&mut []),
                overlaps: Overlaps { slots: &mut [], len: 0 },
                batches: &mut [],
                watch: None,
                events: &mut EventQueue::new(&mut []),
                has_ghosts: false,
            };
            solver.solve_islands(lanes, scratch, overlaps);
            for it in solver.contacts.all_mut() {
                (it.body, it.other) = (home(seats, it.body), home(seats, it.other));
            }
        });

        bodies.shuffle(seats, self.slots, true);
        sizes.shuffle(places, contacts, true);
        Some(())
    }
}
