//! From bytes to values.

use super::bits::Reader;
use super::table::Table;
use super::wire::{self, Code, Mark, RECORD_ID, RECORD_NAME};
use super::{
    COUNT_MAX, Exact, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, Header,
    NAME_MAX_BYTES, Omitted, Precision, Section, Tiles,
};

/// The bytes of a frame, checked from end to end, so that reading them cannot fail halfway.
///
/// ```
/// use bitfall::frame::{Encoder, Frame, FrameBody, Packet};
/// use bitfall::Vec2;
///
/// let (bodies, mut bytes) = ([FrameBody::new(3, Vec2::from_int(8, 9))], [0; 64]);
/// let sent = Encoder::new().encode(&Frame::new(0, 0, &bodies), None, &[], &mut bytes)?;
///
/// let packet = Packet::parse(&bytes[..sent.len], None)?;
/// assert_eq!(packet.bodies(&mut [FrameBody::default(); 4])?, bodies);
/// # Ok::<(), bitfall::frame::FrameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Packet<'a, 'b> {
    header: Header,
    exact: Table<'a, 6>,
    events: Table<'a, 6>,
    tiles: Tiles<'a>,
    particles: Table<'a, 4>,
    records: Table<'a, 12>,
    names: &'a [u8],
    code: Code,
    marks: Reader<'a>,
    baseline: &'b [FrameBody],
    /// The bodies that the frame tells of.
    included: usize,
    /// The bodies carried over from the baseline with no news.
    carried: usize,
}

/// The fields that every frame starts with.
pub(super) struct Start {
    pub(super) header: Header,
    pub(super) baseline: Option<u32>,
    /// Whether it has a list of extensions, as all but version 1 do.
    pub(super) extended: bool,
}

impl Start {
    pub(super) fn read(from: &mut Reader<'_>) -> Result<Self, FrameError> {
        let tag = from.bits(8)? as u8;
        let place = wire::TAGS.as_flattened().iter().position(|&known| known == tag);
        let place = place.ok_or(FrameError::UnknownTag(tag))?;
        let (whole, extended) = (place % 2 == 0, place / 2 > 0);
        let mut header = Header {
            number: from.varint(u32::MAX)?,
            time_ms: from.bits(32)?,
            tick: from.varint(u32::MAX)?,
            ..Header::FIRST
        };
        if header.number == 0 {
            return Err(FrameError::BadNumber);
        }
        if whole {
            let [position, angle, velocity, _] = from.bits(24)?.to_le_bytes();
            header.precision = Precision::new(position, angle, velocity)?;
            return Ok(Self { header, baseline: None, extended });
        }
        let back = from.varint(u32::MAX)?;
        if back == 0 || back >= header.number {
            return Err(FrameError::BadNumber);
        }
        Ok(Self { header, baseline: Some(header.number - back), extended })
    }
}

/// Passes the extensions, none of whose kinds is known yet.
fn skip_extensions(from: &mut Reader<'_>) -> Result<(), FrameError> {
    let mut last = 0;
    // Kinds ascend, so there are at most 255.
    while let kind @ 1.. = from.bits(8)? {
        if kind <= core::mem::replace(&mut last, kind) {
            return Err(FrameError::OutOfRange);
        }
        let len = from.count()?;
        from.skip(len * 8)?;
    }
    Ok(())
}

/// Where the next body of a delta comes from.
enum Source<'a, 'b> {
    /// A row of the records, and the body that it replaces.
    Record(usize, Option<&'b FrameBody>),
    /// The baseline, with moves to read if it has moved.
    Kept(&'b FrameBody, Option<Reader<'a>>),
    /// The baseline, with no news.
    Omitted(&'b FrameBody),
}

impl<'a, 'b> Packet<'a, 'b> {
    /// The number of the frame that `bytes` is a delta against, or `None` if it is whole.
    pub fn baseline_number(bytes: &[u8]) -> Result<Option<u32>, FrameError> {
        Ok(Start::read(&mut Reader::new(bytes))?.baseline)
    }

    /// Checks all of `bytes`. A delta needs its baseline as it was decoded; a whole frame ignores
    /// `baseline`.
    pub fn parse(bytes: &'a [u8], baseline: Option<&Frame<'b>>) -> Result<Self, FrameError> {
        let from = &mut Reader::new(bytes);
        let Start { mut header, baseline: wanted, extended } = Start::read(from)?;
        let mut old: &[FrameBody] = &[];
        if let Some(number) = wanted {
            let baseline = baseline.filter(|frame| frame.header.number == number);
            let baseline = baseline.ok_or(FrameError::MissingBaseline { number })?;
            baseline.check()?;
            (header.precision, old) = (baseline.header.precision, baseline.bodies);
        }
        let contents = from.bits(8)?;
        let has = |section| contents & section != 0;
        if has(wire::HAS_STEER) {
            header.steer = from.varint(u32::MAX)?;
        }
        if has(wire::HAS_FIRST_EVENT) {
            header.first_event = from.varint(u32::MAX)?;
        }
        if extended {
            skip_extensions(from)?;
        }
        let mut omitted_bodies = 0;
        if has(wire::HAS_OMITTED) {
            let first = from.varint(u16::MAX.into())? as u16;
            header.omitted = Omitted { first, span: from.count()? as u32 };
            omitted_bodies = from.varint(COUNT_MAX as u32)? as usize;
        }
        let mut packet = Self {
            header,
            exact: Table::read(from, has(wire::HAS_EXACT), wire::EXACT_COLUMNS)?,
            events: Table::read(from, has(wire::HAS_EVENTS), wire::EVENT_COLUMNS)?,
            tiles: if has(wire::HAS_TILES) { Tiles::read(from)? } else { Tiles::default() },
            particles: Table::read(from, has(wire::HAS_PARTICLES), wire::PARTICLE_COLUMNS)?,
            records: Table::read(from, has(wire::HAS_RECORDS), wire::RECORD_COLUMNS)?,
            names: from.rest(),
            code: Code::default(),
            marks: Reader::default(),
            baseline: old,
            included: 0,
            carried: 0,
        };
        packet.check_records(from)?;
        if wanted.is_some() {
            packet.code = Code::read(from)?;
        }
        packet.marks = *from;
        let (mut kept, mut omitted) = (0, 0);
        let (end, _) = packet.walk(|source| match source {
            Source::Record(..) => {}
            Source::Kept(..) => kept += 1,
            Source::Omitted(_) => omitted += 1,
        })?;
        end.finish()?;
        // Carrying no more than the sender left out keeps a frame within the sender's count.
        (packet.included, packet.carried) =
            (packet.records.count + kept, omitted_bodies.min(omitted));
        Ok(packet)
    }

    /// Checks the ids and passes the names.
    fn check_records(&self, from: &mut Reader<'a>) -> Result<(), FrameError> {
        let (records, mut least) = (&self.records, 0);
        for row in 0..records.count {
            let id = records.field(row, RECORD_ID);
            if id < least {
                return Err(FrameError::Unsorted { id: id as u16 });
            } else if self.header.omitted.contains(id as u16) {
                return Err(FrameError::OutOfRange);
            }
            least = id + 1;
        }
        if records.width(RECORD_NAME) == 0 {
            return Ok(());
        }
        // The names are UTF-8 if they are so together and none starts inside a character.
        let mut end = 0;
        for row in 0..records.count {
            let len = records.field(row, RECORD_NAME).saturating_sub(1) as usize;
            if len > NAME_MAX_BYTES {
                return Err(FrameError::NameTooLong);
            } else if len > 0 && self.names.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
                return Err(FrameError::NameNotUtf8);
            }
            end += len;
        }
        let names = self.names.get(..end).ok_or(FrameError::Truncated)?;
        str::from_utf8(names).map_err(|_| FrameError::NameNotUtf8)?;
        from.skip(end * 8)
    }

    /// Visits the bodies up to the baseline's last, by id. Returns the end of the marks and the
    /// first record that was not visited.
    #[inline]
    fn walk(
        &self,
        mut visit: impl FnMut(Source<'a, 'b>),
    ) -> Result<(Reader<'a>, usize), FrameError> {
        let id_at = |row| {
            if row < self.records.count { self.records.field(row, RECORD_ID) } else { u32::MAX }
        };
        let (mut marks, mut row, mut next) = (self.marks, 0, id_at(0));
        let move_bits = self.code.move_bits();
        for old in self.baseline {
            let mut replaced = false;
            while next <= u32::from(old.id) {
                replaced = next == u32::from(old.id);
                visit(Source::Record(row, replaced.then_some(old)));
                row += 1;
                next = id_at(row);
            }
            if self.header.omitted.contains(old.id) {
                visit(Source::Omitted(old));
            } else if !replaced {
                match self.code.read_mark(&mut marks)? {
                    Mark::Gone => {}
                    Mark::Still => visit(Source::Kept(old, None)),
                    Mark::Moved => {
                        visit(Source::Kept(old, Some(marks)));
                        marks.skip(move_bits)?;
                    }
                }
            }
        }
        Ok((marks, row))
    }

    /// The frame's number and clocks.
    pub fn header(&self) -> Header {
        self.header
    }

    /// How many bodies [`bodies`](Self::bodies) writes.
    pub fn body_count(&self) -> usize {
        self.included + self.carried
    }

    /// Writes the bodies to the start of `out` and returns them. If they are too many, `out` is
    /// left as it was.
    pub fn bodies<'o>(&self, out: &'o mut [FrameBody]) -> Result<&'o [FrameBody], FrameError> {
        Section::Bodies.check(self.body_count(), out.len())?;
        let (precision, read_row) = (self.header.precision, self.records.reader());
        let (mut names, mut carried, mut places) = (self.names, self.carried, out.iter_mut());
        let mut record = |index, old: Option<&FrameBody>, body: &mut FrameBody| {
            let row @ [.., name] = read_row(index);
            *body = precision.record(row);
            if let Some(len) = name.checked_sub(1) {
                body.name.fill(names.split_off(..len as usize).unwrap_or(&[]));
            } else if let Some(old) = old {
                body.name = old.name;
            }
        };
        let (_, rest) = self.walk(|source| {
            if let Source::Omitted(_) = source {
                let Some(fewer) = carried.checked_sub(1) else { return };
                carried = fewer;
            }
            let Some(body) = places.next() else { return };
            match source {
                Source::Record(row, old) => record(row, old, body),
                Source::Omitted(old) | Source::Kept(old, None) => *body = *old,
                Source::Kept(old, Some(mut from)) => {
                    *body = *old;
                    let moves = self.code.move_widths().map(|width| from.bits(width).unwrap_or(0));
                    precision.apply_moves(body, moves);
                }
            }
        })?;
        (rest..self.records.count).zip(places).for_each(|(row, body)| record(row, None, body));
        Ok(out.get(..self.body_count()).unwrap_or(&[]))
    }

    /// The particles.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = FrameParticle> + use<'a> {
        let precision = self.header.precision;
        self.particles.rows().map(move |row| precision.particle(row))
    }

    /// The events.
    pub fn events(&self) -> impl ExactSizeIterator<Item = FrameEvent> + use<'a> {
        let header = self.header;
        self.events.rows().map(move |row| header.event(row))
    }

    /// The exact motions.
    pub fn exact(&self) -> impl ExactSizeIterator<Item = Exact> + use<'a> {
        self.exact.rows().map(Exact::from_row)
    }

    /// The terrain tiles.
    pub fn tiles(&self) -> Tiles<'a> {
        self.tiles.clone()
    }
}
