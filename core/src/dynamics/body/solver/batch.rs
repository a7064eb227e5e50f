//! Constraints in batches that share no body, for the vector path.
//!
//! Each goes into the first batch with room after those of the constraints before it that move either of
//! its bodies. So every body meets its constraints in the scalar path's order, and the bits are the same.

use fearless_simd::{Avx2, Avx512, Level};

use crate::dynamics::body::contact::FIXED;
use crate::math::lanes::LANES;

/// One field of a batch's constraints.
pub(super) type Row = [i32; LANES];

/// A batch starts with its lanes' two bodies, and their constraints' indices.
const HEAD: usize = 3;

/// With fewer lanes in use in the mean, the scalar path is as fast.
const FEWEST: usize = 4;

/// The instructions in use.
#[derive(Clone, Copy)]
pub(super) enum Width {
    Avx2(Avx2),
    Avx512(Avx512),
}

impl Width {
    fn detect() -> Option<Self> {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        level.as_avx512().map(Self::Avx512).or(level.as_avx2().map(Self::Avx2))
    }
}

/// Runs `$work` with `$simd`, compiled for the instructions of `$width`, if that is any.
macro_rules! vectorized {
    ($width:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::Simd as _;
        use $crate::dynamics::body::solver::batch::Width;
        match $width {
            Some(Width::Avx512($simd)) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            Some(Width::Avx2($simd)) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            None => {}
        }
    }};
}
pub(super) use vectorized;

/// An unused lane has two fixed bodies, and is all zero.
pub(super) struct Batch<'a, const ROWS: usize> {
    pub(super) bodies: [&'a Row; 2],
    items: &'a Row,
    pub(super) rows: &'a mut [Row; ROWS],
}

pub(super) struct Batches<'a, const ROWS: usize> {
    rows: &'a mut [Row],
    /// `None` if there are none.
    pub(super) width: Option<Width>,
}

/// The first batch with room from `at` on. A full batch's entry names a later one, and any other's is its
/// count of lanes, negated.
#[inline]
fn open_batch(ledger: &mut [i32], mut at: usize) -> Option<usize> {
    // Each turn goes forwards, and halves the path.
    while let next @ 1.. = *ledger.get(at)? {
        let after = next.max(*ledger.get(next as usize)?);
        (*ledger.get_mut(at)?, at) = (after, after as usize);
    }
    Some(at)
}

impl<'a, const ROWS: usize> Batches<'a, ROWS> {
    fn none() -> Self {
        Self { rows: &mut [], width: None }
    }

    /// Sorts at most `count` constraints, each an index and two of so many bodies. One that never `yields` is only
    /// read. It takes what it needs off the front of `scratch`, and returns the index of the first that had no room.
    #[inline]
    pub(super) fn new(
        scratch: &mut &'a mut [i32],
        (bodies, count): (usize, usize),
        pairs: impl Iterator<Item = (u32, [u16; 2])>,
        yields: impl Fn(u16) -> bool,
    ) -> (Self, Option<u32>) {
        let mut pairs = pairs.peekable();
        let none = (Self::none(), pairs.peek().map(|it| it.0));
        let (Some(width), true) = (Width::detect(), count >= LANES) else { return none };
        let Some((after, rest)) = core::mem::take(scratch).split_at_mut_checked(bodies) else {
            return none;
        };
        let room = (rest.len() / (1 + LANES * (HEAD + ROWS))).min(count);
        let Some((ledger, rest)) = rest.split_at_mut_checked(room) else { return none };
        // A row that straddles two cache lines loads more slowly.
        let skipped = rest.as_ptr().addr().wrapping_neg() % size_of::<Row>() / size_of::<i32>();
        let rows = rest.get_mut(skipped..).unwrap_or_default().as_chunks_mut::<LANES>().0;
        after.fill(0);
        ledger.fill(0);
        let (mut len, mut items) = (0, 0);
        let mut place = |(index, pair): (u32, [u16; 2])| {
            let start = |body: u16| after.get(usize::from(body)).copied().unwrap_or(0);
            let at = open_batch(ledger, start(pair[0]).max(start(pair[1])) as usize)?;
            let (first, second, indices) =
                match rows.get_mut(at * (HEAD + ROWS)..)?.get_mut(..HEAD + ROWS)? {
                    [first, second, indices, ..] => (first, second, indices),
                    _ => return None,
                };
            if at == len {
                (*first, *second, *indices, len) =
                    ([FIXED.into(); _], [FIXED.into(); _], [-1; _], len + 1);
            }
            let entry = ledger.get_mut(at)?;
            let lane = -*entry as usize;
            *entry = if lane + 1 == LANES { at as i32 + 1 } else { *entry - 1 };
            (*first.get_mut(lane)?, *second.get_mut(lane)?) = (pair[0].into(), pair[1].into());
            *indices.get_mut(lane)? = index as i32;
            for body in pair.into_iter().filter(|&body| yields(body)) {
                *after.get_mut(usize::from(body))? = at as i32 + 1;
            }
            items += 1;
            Some(())
        };
        let left = pairs.find(|&it| place(it).is_none()).map(|it| it.0);
        let len = if items >= FEWEST * len { len } else { 0 };
        let Some((rows, rest)) = rows.split_at_mut_checked(len * (HEAD + ROWS)) else {
            return none;
        };
        *scratch = rest.as_flattened_mut();
        let mut made = Self { rows, width: Some(width) };
        made.iter().filter(|it| it.items[LANES - 1] < 0).for_each(|it| *it.rows = [[0; _]; _]);
        if len > 0 { (made, left) } else { none }
    }

    #[inline(always)]
    pub(super) fn iter(&mut self) -> impl DoubleEndedIterator<Item = Batch<'_, ROWS>> {
        self.rows.chunks_exact_mut(HEAD + ROWS).filter_map(|all| {
            let ([first, second, items], rows) = all.split_first_chunk_mut()?;
            Some(Batch { bodies: [first, second], items, rows: rows.first_chunk_mut()? })
        })
    }

    /// Shows `visit` each lane in use, and the index of its constraint.
    #[inline(always)]
    pub(super) fn each_lane(&mut self, mut visit: impl FnMut(&mut [Row; ROWS], usize, usize)) {
        for Batch { items, rows, .. } in self.iter() {
            for (lane, &at) in items.iter().enumerate().filter(|it| *it.1 >= 0) {
                visit(rows, lane, at as usize);
            }
        }
    }
}
