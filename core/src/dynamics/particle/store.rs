//! Particles in memory: five arrays of 32-bit words.

use super::Particle;
use crate::dynamics::contact::MaterialId;
use crate::dynamics::force::MaterialSlot;
use crate::math::{MAX_SPEED, Scalar, Share, Vec2, wide};
use crate::terrain::PixelBox;

/// The words that one particle takes.
pub(crate) const WORDS: usize = 5;

/// How many particles a block has room for.
#[inline]
pub(crate) const fn capacity(words: &[i32]) -> usize {
    const { assert!(WORDS == 5) };
    wide::fifth(words.len())
}

/// All of a particle but its motion. From the top: 8 bits of tag, 1 of rest, 7 of material, and 16
/// of ticks left, where 0 never runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Status(pub(crate) i32);

impl Status {
    pub(crate) const TICKS: i32 = 0xffff;
    pub(crate) const MATERIAL: i32 = 0x7f << 16;
    pub(crate) const RESTING: i32 = 1 << 23;
    /// Marks a particle for removal, within a step or command. No world has its material.
    pub(crate) const DEAD: Self = Self(-1);

    /// Dead, with its tag and material kept for [`in_life`](Self::in_life).
    #[inline]
    pub(crate) const fn remains(self) -> Self {
        Self(self.0 >> 16 | !Self::TICKS)
    }

    /// The tag and material of [`remains`](Self::remains). Of [`DEAD`](Self::DEAD), no world's material.
    #[inline]
    pub(crate) const fn in_life(self) -> Self {
        Self(self.0 << 16)
    }

    #[inline]
    pub(crate) const fn is_dead(self) -> bool {
        self.0 >> 16 == -1
    }

    pub(crate) const fn new(material: MaterialId, tag: u8, ticks: u16) -> Self {
        debug_assert!(material.0 < 0x7f, "the last id marks the dead");
        Self((tag as i32) << 24 | (material.0 as i32) << 16 | ticks as i32)
    }

    #[inline]
    pub(crate) const fn ticks(self) -> u16 {
        (self.0 & Self::TICKS) as u16
    }

    #[inline]
    pub(crate) const fn material(self) -> MaterialId {
        MaterialId(((self.0 & Self::MATERIAL) >> 16) as u8)
    }

    pub(crate) const fn tag(self) -> u8 {
        (self.0 >> 24) as u8
    }

    #[inline]
    pub(crate) const fn is_resting(self) -> bool {
        self.0 & Self::RESTING != 0
    }

    #[inline]
    pub(crate) const fn set_resting(&mut self, resting: bool) {
        self.0 = if resting { self.0 | Self::RESTING } else { self.0 & !Self::RESTING };
    }
}

/// One particle, out of its arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) status: Status,
}

impl Row {
    /// Whether it keeps the invariants of a live particle, in a world of this extent and so many
    /// materials.
    #[inline]
    pub(crate) fn is_valid(&self, extent: PixelBox, materials: u32) -> bool {
        let fastest = if self.status.is_resting() { Scalar::ZERO } else { MAX_SPEED };
        extent.contains(self.position.x.floor(), self.position.y.floor())
            && self.velocity.max_abs() <= fastest
            && u32::from(self.status.material().0) < materials
    }

    #[inline]
    pub(crate) fn view(self, materials: &[MaterialSlot]) -> Particle {
        let Self { position, velocity, status } = self;
        let material = status.material();
        let alpha = match materials.get(usize::from(material.0)) {
            Some(slot) if status.ticks() > 0 => {
                Share::from_ratio(status.ticks().into(), slot.material.fade().into())
            }
            _ => Share::ONE,
        };
        Particle {
            position,
            velocity,
            material,
            tag: status.tag(),
            alpha,
            resting: status.is_resting(),
        }
    }
}

/// The motion of all live particles in raw Q16.16, for copying in bulk.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Columns<'a> {
    /// Positions to the right.
    pub x: &'a [i32],
    /// Positions downwards.
    pub y: &'a [i32],
    /// Velocities to the right.
    pub vx: &'a [i32],
    /// Velocities downwards.
    pub vy: &'a [i32],
    pub(crate) status: &'a [i32],
}

impl<'a> Columns<'a> {
    /// The first `len` particles of a block that holds five equal arrays.
    #[inline]
    pub(crate) fn of(words: &'a [i32], len: usize) -> Self {
        let (capacity, mut columns) = (capacity(words), [&[][..]; WORDS]);
        for (index, column) in columns.iter_mut().enumerate() {
            *column = words.get(index * capacity..index * capacity + len).unwrap_or_default();
        }
        let [x, y, vx, vy, status] = columns;
        Self { x, y, vx, vy, status }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Row> {
        Some(Row {
            position: Vec2::in_range(*self.x.get(index)?, *self.y.get(index)?),
            velocity: Vec2::in_range(*self.vx.get(index)?, *self.vy.get(index)?),
            status: Status(*self.status.get(index)?),
        })
    }

    #[inline]
    pub(crate) fn rows(self) -> impl ExactSizeIterator<Item = Row> + Clone + 'a {
        let motion = self.x.iter().zip(self.y).zip(self.vx.iter().zip(self.vy));
        motion.zip(self.status).map(|(((&x, &y), (&vx, &vy)), &status)| Row {
            position: Vec2::in_range(x, y),
            velocity: Vec2::in_range(vx, vy),
            status: Status(status),
        })
    }
}

/// Five arrays of one length.
#[derive(Debug, Default)]
pub(crate) struct ColumnsMut<'a> {
    pub(crate) x: &'a mut [i32],
    pub(crate) y: &'a mut [i32],
    pub(crate) vx: &'a mut [i32],
    pub(crate) vy: &'a mut [i32],
    pub(crate) status: &'a mut [i32],
}

impl<'a> ColumnsMut<'a> {
    /// As [`Columns::of`].
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn of(words: &'a mut [i32], len: usize) -> Self {
        let capacity = capacity(words);
        debug_assert!(len <= capacity);
        let column = move |words: &'a mut [i32]| {
            let (whole, rest) = words.split_at_mut_checked(capacity)?;
            Some((whole.get_mut(..len)?, rest))
        };
        let all = column(words).and_then(|(x, rest)| {
            let (y, rest) = column(rest)?;
            let (vx, rest) = column(rest)?;
            let (vy, rest) = column(rest)?;
            Some(Self { x, y, vx, vy, status: column(rest)?.0 })
        });
        all.unwrap_or_default()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.status.len()
    }

    /// Takes up to `count` particles off the front.
    #[inline]
    pub(crate) fn take_front(&mut self, count: usize) -> Self {
        let count = count.min(self.len());
        let take = |column: &mut &'a mut [i32]| column.split_off_mut(..count).unwrap_or_default();
        Self {
            x: take(&mut self.x),
            y: take(&mut self.y),
            vx: take(&mut self.vx),
            vy: take(&mut self.vy),
            status: take(&mut self.status),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Row> {
        Columns { x: self.x, y: self.y, vx: self.vx, vy: self.vy, status: self.status }.get(index)
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, row: Row) -> Option<()> {
        *self.x.get_mut(index)? = row.position.x.raw();
        *self.y.get_mut(index)? = row.position.y.raw();
        *self.vx.get_mut(index)? = row.velocity.x.raw();
        *self.vy.get_mut(index)? = row.velocity.y.raw();
        *self.status.get_mut(index)? = row.status.0;
        Some(())
    }

    /// Lets `change` work on each particle, in order.
    #[inline]
    pub(crate) fn update(&mut self, mut change: impl FnMut(&mut Row)) {
        let positions = self.x.iter_mut().zip(self.y.iter_mut());
        let velocities = self.vx.iter_mut().zip(self.vy.iter_mut());
        for (((x, y), (vx, vy)), status) in positions.zip(velocities).zip(self.status.iter_mut()) {
            let (position, velocity) = (Vec2::in_range(*x, *y), Vec2::in_range(*vx, *vy));
            let mut row = Row { position, velocity, status: Status(*status) };
            change(&mut row);
            (*x, *y) = (row.position.x.raw(), row.position.y.raw());
            (*vx, *vy, *status) = (row.velocity.x.raw(), row.velocity.y.raw(), row.status.0);
        }
    }

    /// Moves the last particles into the places of the `dead` marked ones. Returns how many live.
    #[inline]
    pub(crate) fn sweep(&mut self, dead: usize) -> usize {
        self.sweep_where(dead, Status::is_dead)
    }

    /// As [`sweep`](Self::sweep), for up to `dead` of those that `goes` picks.
    pub(crate) fn sweep_where(&mut self, dead: usize, goes: impl Fn(Status) -> bool) -> usize {
        let (mut index, mut len) = (0, self.len());
        for _ in 0..dead {
            let rest = self.status.get(index..len).unwrap_or_default();
            let Some(offset) = rest.iter().position(|&status| goes(Status(status))) else {
                break;
            };
            (index, len) = (index + offset, len - 1);
            self.copy(len, index);
        }
        len
    }

    /// Moves the last particle into the place of another. Returns how many are left.
    pub(crate) fn remove(&mut self, index: usize) -> usize {
        let len = self.len().saturating_sub(1);
        self.copy(len, index);
        len
    }

    #[inline]
    fn copy(&mut self, from: usize, to: usize) {
        for column in [&mut *self.x, self.y, self.vx, self.vy, self.status] {
            if let (Some(word), Some(place)) = (column.get(from).copied(), column.get_mut(to)) {
                *place = word;
            }
        }
    }

    /// The last index below `end` of those that `picks` is true of.
    #[inline]
    pub(crate) fn last_before(&self, end: usize, picks: impl Fn(Status) -> bool) -> Option<usize> {
        self.status.get(..end)?.iter().rposition(|&status| picks(Status(status)))
    }
}
