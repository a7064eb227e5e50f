//! Finding the bodies near a place, and the pairs that are near each other.
//!
//! Whether two areas meet is as good as random, and so is a bucket's length. So a search tests a
//! fixed run of entries without a branch, even past the end of its buckets, and visits the hits
//! afterwards. Tests are exact, so that can only find some twice.

use core::ops::{Deref, Range};

use super::{Area, Grid, UNUSED, WRAPS};
use crate::math::{list, ones};

/// How many entries are tested at once in a row of three cells, and in the rest of an entry's own two.
const ROW: usize = 8;
const AHEAD: usize = 4;

/// How many entries such a row may have in a pile.
const DENSE_ROW: usize = 20;

/// A bucket with more bodies than this is crowded.
const CROWD: usize = 12;

/// The indices of its bodies.
pub(crate) type Crowd<'a> = core::iter::Map<core::slice::Iter<'a, u64>, fn(&u64) -> usize>;

/// The hits of one entry: a bit for each of [`AHEAD`] after it, then for a [`ROW`] from `below` on.
#[derive(Clone, Copy, Default)]
struct Glance {
    hits: u16,
    below: u16,
}

/// The hits in three rows, a byte for each, and 16 bits for the rank at which each starts.
struct Around {
    hits: u32,
    rows: u64,
}

impl<W: Deref<Target = [u64]>> Grid<W> {
    /// The run that starts with three buckets, and its rank, if it holds all of them.
    #[inline(always)]
    fn row(&self, bucket: usize) -> Option<(&[u64; ROW], u16)> {
        let &[from, _, _, to] = self.starts.get(bucket..bucket + 4)?.first_chunk()?;
        let (from, end) = (from as u16, usize::from(from as u16) + ROW);
        let run = self.areas.get(from.into()..end)?.first_chunk()?;
        (to as usize <= end).then_some((run, from))
    }

    #[inline(always)]
    fn body_at(&self, rank: usize) -> usize {
        self.labels.get(rank).map_or(usize::MAX, |&label| usize::from(label as u16))
    }

    /// Shows `visit` the index of each body whose area meets `area`: in any order, and at least once.
    #[inline(always)]
    pub(crate) fn near(&self, area: Area, visit: impl FnMut(usize)) {
        cfg_select! {
            small_cpu => self.search_all(area, shared!(visit(index: usize))),
            _ => {
                let (layout, middle) = (&self.layout, self.layout.fine_middle(area));
                let bucket = middle.map(|middle| layout.bucket_at(layout.finest, middle));
                self.visit(area, bucket.and_then(|bucket| self.around(area, bucket)), usize::MAX, visit);
            }
        }
    }

    /// As [`near`](Self::near), and quicker in a pile.
    #[inline(always)]
    pub(crate) fn near_in_pile(&self, area: Area, mut visit: impl FnMut(usize)) {
        if cfg!(small_cpu) {
            return self.search_all(area, &mut visit);
        }
        let mut levels = self.coarse;
        match self.around_in_pile(area) {
            Some((hits, rows)) => ones(hits).for_each(|bit| {
                let row = (bit * (256 / DENSE_ROW + 1)) >> 8;
                visit(
                    self.body_at(usize::from((rows >> (16 * row)) as u16) + bit - row * DENSE_ROW),
                );
            }),
            None => levels |= 1 << self.layout.finest,
        }
        if levels != 0 || self.stray_count != 0 {
            self.search(area, levels, &mut visit);
        }
    }

    /// As [`around`](Self::around), with [`DENSE_ROW`] bits for each row.
    #[inline(never)]
    fn around_in_pile(&self, area: Area) -> Option<(u64, u64)> {
        let bucket = self.layout.bucket_at(self.layout.finest, self.layout.fine_middle(area)?);
        let (mut hits, mut rows) = (0, 0);
        for row in [1, 0, -1] {
            let first = self.layout.beside(bucket, -1, row);
            let &[from, _, _, to] = self.starts.get(first..first + 4)?.first_chunk()?;
            let (len, rest) = (to.wrapping_sub(from), self.areas.get(from as usize..)?);
            let found = match rest.first_chunk::<DENSE_ROW>() {
                _ if len > DENSE_ROW as u64 => return None,
                Some(run) => area.sift(run),
                None => area.sift_one_by_one(rest),
            };
            (hits, rows) = (hits << DENSE_ROW | u64::from(found) & !(!0 << len), rows << 16 | from);
        }
        Some((hits, rows))
    }

    /// As [`near`](Self::near) for the area of a listed body, but for that body.
    #[inline(always)]
    pub(crate) fn neighbours(&self, index: usize, visit: impl FnMut(usize)) -> Option<()> {
        let (home, rank) =
            self.homes().get(index).map(|&[home, rank]| (Area(home), rank as usize))?;
        let (area, label) = (Area(*self.areas.get(rank)?), self.labels.get(rank)?);
        // Unless it is a stray, it is still in the block of the cell that it was sorted by.
        let bucket = self.layout.fine_middle(home).map(|_| (label >> 16) as usize);
        let around = bucket
            .filter(|_| !cfg!(small_cpu))
            .and_then(
                #[inline(always)]
                |bucket| self.around(area, bucket),
            )
            .map(|Around { hits, rows }| {
                // Its own place in the order would be one more thing to guess.
                let own = rank.wrapping_sub(usize::from((rows >> 16) as u16)) % 8;
                Around { hits: hits & !(0x100 << own), rows }
            });
        self.visit(area, around, index, visit);
        Some(())
    }

    /// The usual search of the finest level: the nine cells around that of a small area.
    #[inline(always)]
    fn around(&self, area: Area, bucket: usize) -> Option<Around> {
        let mut around = Around { hits: 0, rows: 0 };
        for row in [1, 0, -1] {
            let (run, from) = self.row(self.layout.beside(bucket, -1, row))?;
            around = Around {
                hits: around.hits << 8 | area.sift(run),
                rows: around.rows << 16 | u64::from(from),
            };
        }
        Some(around)
    }

    /// Visits the hits `around`, and searches for the rest. It passes over body `but`.
    #[inline(always)]
    fn visit(&self, area: Area, around: Option<Around>, but: usize, mut visit: impl FnMut(usize)) {
        let mut levels = self.coarse;
        match around {
            Some(Around { hits, rows }) => {
                for bit in ones(hits.into()) {
                    let index =
                        self.body_at(usize::from((rows >> (bit / 8 * 16)) as u16) + bit % 8);
                    if index != but {
                        visit(index);
                    }
                }
            }
            None => levels |= 1 << self.layout.finest,
        }
        if levels != 0 || self.stray_count != 0 {
            self.search(area, levels, &mut |index| {
                if index != but {
                    visit(index)
                }
            });
        }
    }

    /// Shows `visit` the bodies of each bucket that has more than [`CROWD`].
    #[inline]
    pub(crate) fn crowds(&self, mut visit: impl FnMut(Crowd<'_>)) {
        let bucket = |rank: usize| {
            self.labels.get(rank).filter(|&&label| label != UNUSED).map(|label| label >> 16)
        };
        let mut rank = 0;
        // Any such run holds two of the ranks that this steps on.
        while let Some(ahead) = bucket(rank + CROWD / 2) {
            let same = bucket(rank) == Some(ahead);
            rank += CROWD / 2;
            let run = if same {
                self.start(ahead as usize)..self.start(ahead as usize + 1)
            } else {
                0..0
            };
            if run.len() > CROWD {
                rank = rank.max(run.end);
                visit(
                    self.labels
                        .get(run)
                        .unwrap_or_default()
                        .iter()
                        .map(|&label| usize::from(label as u16)),
                );
            }
        }
    }

    /// As [`near`](Self::near), but by rising index and only once.
    pub(crate) fn near_in_order(&self, area: Area, mut visit: impl FnMut(usize)) {
        // A small processor has more time for its few bodies than stack for a list.
        let (mut sorted, mut fits) = (heapless::Vec::<u16, 64>::new(), !cfg!(small_cpu));
        if fits {
            self.near(area, |index| {
                if fits && let Err(at) = sorted.binary_search(&(index as u16)) {
                    fits = list::insert(&mut sorted, at, index as u16);
                }
            });
        }
        match fits {
            true => sorted.iter().for_each(|&index| visit(index.into())),
            false => (0..self.homes().len()).filter(|&at| self.meets(area, at)).for_each(visit),
        }
    }

    /// As [`near`](Self::near), in less code and more time.
    pub(crate) fn search_all(&self, area: Area, visit: &mut dyn FnMut(usize)) {
        self.search(area, self.coarse | 1 << self.layout.finest, visit);
    }

    /// Whether a search of an area finds a body.
    #[cfg_attr(small_cpu, inline(never))]
    fn meets(&self, area: Area, index: usize) -> bool {
        let mut meets = area.meets(self.area(index));
        if let Some(seam) = &self.seam {
            (seam.images)(seam, area, &mut |image| meets |= image.meets(self.area(index)));
        }
        meets
    }

    /// As [`search_flat`](Self::search_flat). With [`WRAPS`], it searches all levels across the seams too.
    #[inline(always)]
    fn search(&self, area: Area, levels: u32, visit: &mut dyn FnMut(usize)) {
        if levels & WRAPS != 0 {
            self.search_across(area, visit);
        }
        self.search_flat(area, levels & !WRAPS, visit);
    }

    #[inline(never)]
    fn search_across(&self, area: Area, visit: &mut dyn FnMut(usize)) {
        let levels = self.coarse & !WRAPS | 1 << self.layout.finest;
        if let Some(seam) = &self.seam {
            (seam.images)(seam, area, &mut |image| self.search_flat(image, levels, visit));
        }
    }

    /// Searches the strays, and each level that has its bit set.
    #[inline(never)]
    fn search_flat(&self, area: Area, levels: u32, visit: &mut dyn FnMut(usize)) {
        let (low, high) = area.corners();
        for level in ones(levels.into()) {
            // The first cell whose block reaches the area, and how many do.
            let cells = |low: u16, high: u16| {
                let [first, last] =
                    [low, high].map(|side| (u32::from(side) + (1 << level) / 2) >> level);
                (first.wrapping_sub(1), (last - first + 2) as usize)
            };
            let (column, columns) = cells(low as u16, high as u16);
            let (row, rows) = cells((low >> 16) as u16, (high >> 16) as u16);
            // Over many cells, looking at every body is quicker.
            if columns * rows > self.areas.len() {
                return self.scan(area, 0..self.areas.len(), visit);
            }
            for down in 0..rows as u32 {
                self.scan_buckets(
                    area,
                    self.layout.bucket(column, row.wrapping_add(down)),
                    columns,
                    visit,
                );
            }
        }
        for &rank in self.strays.iter().take(self.stray_count) {
            self.scan(area, rank as usize..rank as usize + 1, visit);
        }
    }

    /// Scans `count` buckets, which may wrap round.
    #[inline(always)]
    fn scan_buckets(&self, area: Area, first: usize, count: usize, visit: &mut dyn FnMut(usize)) {
        let buckets = self.layout.last as usize + 1;
        self.scan(area, self.start(first)..self.start((first + count).min(buckets)), visit);
        if first + count > buckets {
            self.scan(area, 0..self.start(first + count - buckets), visit);
        }
    }

    #[inline(always)]
    fn start(&self, bucket: usize) -> usize {
        self.starts.get(bucket).map_or(0, |&rank| rank as usize)
    }

    #[inline(never)]
    fn scan(&self, area: Area, ranks: Range<usize>, visit: &mut dyn FnMut(usize)) {
        if cfg!(small_cpu) {
            let meets =
                |&rank: &usize| self.areas.get(rank).is_some_and(|&it| area.meets(Area(it)));
            return ranks.filter(meets).for_each(|rank| visit(self.body_at(rank)));
        }
        for from in ranks.clone().step_by(8) {
            let rest = self.areas.get(from..).unwrap_or_default();
            let hits = rest
                .first_chunk::<8>()
                .map_or_else(|| area.sift_one_by_one(rest), |run| area.sift(run));
            ones(u64::from(hits) & !(!0 << (ranks.end - from).min(8)))
                .for_each(|bit| visit(self.body_at(from + bit)));
        }
    }

    /// Shows `visit` each two bodies whose areas meet: in any order, and at least once. It may also be
    /// shown a body with itself. It does not see across seams.
    #[inline(always)]
    pub(crate) fn pairs(&self, mut visit: impl FnMut(usize, usize)) {
        if cfg!(small_cpu) {
            return self.pair_each(&mut visit);
        }
        let (mut glances, listed) =
            ([Glance::default(); 64], self.start(self.layout.last as usize + 1));
        for first in (0..listed).step_by(glances.len()) {
            let (lucky, stuck) = self.glance_ahead(first, &mut glances);
            for at in ones(lucky) {
                let Glance { hits, below } = glances.get(at).copied().unwrap_or_default();
                let (own, next, below) = (
                    self.body_at(first + at),
                    first + at + 1,
                    usize::from(below).wrapping_sub(AHEAD),
                );
                for bit in ones(hits.into()) {
                    let run = core::hint::select_unpredictable(bit < AHEAD, next, below);
                    visit(own, self.body_at(run.wrapping_add(bit)));
                }
            }
            for rank in ones(stuck).map(|at| first + at).take_while(|&rank| rank < listed) {
                self.search_ahead(rank, &mut visit);
            }
        }
        if self.coarse != 0 || self.stray_count != 0 {
            self.pair_the_odd(&mut visit);
        }
    }

    /// As [`pairs`](Self::pairs), in less code and stack.
    fn pair_each(&self, visit: &mut dyn FnMut(usize, usize)) {
        let levels = self.coarse & !WRAPS | 1 << self.layout.finest;
        for index in (0..self.homes().len()).filter(|&index| self.area(index) != Area::NOWHERE) {
            self.search_flat(self.area(index), levels, &mut |other| {
                if other > index {
                    visit(index, other);
                }
            });
        }
    }

    /// Two on one level lie in cells that touch, so each entry looks on in its row, and in the row
    /// below. Returns a bit for each entry from `first` on that has hits, and for each that has too many
    /// neighbours for a glance.
    #[inline(never)]
    fn glance_ahead(&self, first: usize, glances: &mut [Glance; 64]) -> (u64, u64) {
        let (areas, labels) = (
            self.areas.get(first..).unwrap_or_default(),
            self.labels.get(first..).unwrap_or_default(),
        );
        let (mut lucky, mut done, mut bit, mut end) = (0, 0, 1u64, (first + 1 + AHEAD) as u64);
        for (([area, ahead @ ..], &label), glance) in
            areas.array_windows::<{ 1 + AHEAD }>().zip(labels).zip(&mut *glances)
        {
            let bucket = (label >> 16) as u32 as usize;
            if self.starts.get(bucket.saturating_add(2)).is_some_and(|&start| start <= end)
                && let Some((row, below)) = self.row(self.layout.beside(bucket, -1, 1))
            {
                let hits = (Area(*area).sift(row) << AHEAD | Area(*area).sift(ahead)) as u16;
                (*glance, done) = (Glance { hits, below }, done | bit);
                lucky |= core::hint::select_unpredictable(hits != 0, bit, 0);
            }
            (bit, end) = (bit << 1, end + 1);
        }
        (lucky, !done)
    }

    #[inline(never)]
    fn search_ahead(&self, rank: usize, visit: &mut dyn FnMut(usize, usize)) -> Option<()> {
        let (area, label) = (Area(*self.areas.get(rank)?), *self.labels.get(rank)?);
        let (bucket, visit) =
            ((label >> 16) as usize, &mut |other| visit(usize::from(label as u16), other));
        let next = self.layout.beside(bucket, 1, 0);
        self.scan(area, rank + 1..self.start(bucket.max(next) + 1), visit);
        if next == 0 {
            self.scan_buckets(area, 0, 1, visit);
        }
        self.scan_buckets(area, self.layout.beside(bucket, -1, 1), 3, visit);
        Some(())
    }

    /// The pairs of strays, and of bodies on coarse levels.
    #[inline(never)]
    fn pair_the_odd(&self, visit: &mut dyn FnMut(usize, usize)) {
        for (index, &[home, _]) in self.homes().iter().enumerate() {
            if self.layout.fine_middle(Area(home)).is_none() && self.area(index) != Area::NOWHERE {
                self.search(
                    self.area(index),
                    self.coarse | 1 << self.layout.finest,
                    &mut |other| visit(index, other),
                );
            }
        }
    }
}
