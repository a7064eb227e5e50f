//! A borrowed one-bit image.

/// A one-bit image, in which 1 is solid and everything outside is free.
///
/// Each row takes `ceil(width / 8)` bytes, with the leftmost pixel in the top bit, as in a PBM
/// file. Bits past the width are ignored.
///
/// ```
/// use bitfall::Mask;
///
/// const CUP: Mask = Mask::new(4, 2, &[0b1001_0000, 0b1111_0000]).unwrap();
/// assert!(CUP.is_solid(3, 0) && !CUP.is_solid(1, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mask<'a> {
    bytes: &'a [u8],
    width: u16,
    height: u16,
}

impl<'a> Mask<'a> {
    /// A mask of no pixels.
    pub const EMPTY: Self = Self { bytes: &[], width: 0, height: 0 };

    /// `None` unless there are exactly [`byte_len`](Self::byte_len) bytes.
    pub const fn new(width: u16, height: u16, bytes: &'a [u8]) -> Option<Self> {
        if bytes.len() == Self::byte_len(width, height) {
            Some(Self { bytes, width, height })
        } else {
            None
        }
    }

    /// How many bytes a mask of this size takes.
    pub const fn byte_len(width: u16, height: u16) -> usize {
        ((width as usize + 7) >> 3) * height as usize
    }

    /// In pixels.
    pub const fn width(&self) -> u16 {
        self.width
    }

    /// In pixels.
    pub const fn height(&self) -> u16 {
        self.height
    }

    /// The rows, top first.
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Whether pixel (x, y) is solid.
    #[inline]
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        let (x, y) = (x as u32, y as u32);
        x < u32::from(self.width)
            && y < u32::from(self.height)
            && (self.bytes.get(y as usize * self.stride() + x as usize / 8))
                .is_some_and(|byte| byte << (x % 8) >= 0x80)
    }

    #[inline]
    pub(crate) const fn stride(&self) -> usize {
        // `div_ceil` takes a branch on a small processor.
        (self.width as usize + 7) >> 3
    }

    /// How many pixels of row `y` are solid in a run, of at most 56 that start with `from` and go
    /// by a `step` of 1 or -1. From `most` on, the count means only that all are.
    #[inline]
    pub(crate) fn solid_run(&self, y: i32, from: i32, step: i32, most: i32) -> i32 {
        let left = if step > 0 { from } else { from + 1 - most };
        let rest = self.bytes.get((y as usize * self.stride()).wrapping_add(left as usize / 8)..);
        match rest.and_then(<[u8]>::first_chunk).filter(|_| !cfg!(small_cpu)) {
            Some(&bytes) => {
                let pixels = u64::from_be_bytes(bytes) << (left & 7);
                let from_the_right = || pixels.unbounded_shr(64 - most as u32).trailing_ones();
                (if step > 0 { pixels.leading_ones() } else { from_the_right() }) as i32
            }
            None => (0..most).take_while(|run| self.is_solid(from + step * run, y)).count() as i32,
        }
    }

    /// As [`first`](Self::first) for a free pixel, but quicker on long runs. An empty mask is free.
    pub(crate) fn first_free(&self, y: i32, left: i32, right: i32) -> Option<i32> {
        if self.bytes.is_empty() || left > right {
            return (left <= right).then_some(left);
        }
        self.first(false, y, left, right.min(left | 7)).or_else(|| {
            let (row, next) = (y as usize * self.stride(), left as usize / 8 + 1);
            let words = self.bytes.get(row + next..row + right as usize / 8 + 1)?.as_chunks().0;
            let solid = words.iter().take_while(|&&word| word == [0xff; 8]).count();
            self.first(false, y, 8 * (next + 8 * solid) as i32, right)
        })
    }

    /// The leftmost solid, or free, pixel of row `y` from `left` to `right`, both included.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn first(&self, solid: bool, y: i32, left: i32, right: i32) -> Option<i32> {
        let right = right.min(i32::from(self.width) - 1);
        let row = self.bytes.get(usize::try_from(y).ok()?.checked_mul(self.stride())?..)?;
        let mut x = left.max(0);
        while x <= right {
            let byte = *row.get(x as usize / 8)?;
            let rest = (if solid { byte } else { !byte }) << (x % 8);
            if rest != 0 {
                return Some(x + rest.leading_zeros() as i32).filter(|&x| x <= right);
            }
            x = (x | 7) + 1;
        }
        None
    }
}

/// A `Mask<'static>` from rows of `#` for solid and `.` for free, packed at compile time.
///
/// ```
/// const ARROW: bitfall::Mask = bitfall::mask! {
///     "..#.."
///     "#####"
/// };
/// assert_eq!((ARROW.width(), ARROW.bytes()), (5, &[0b0010_0000, 0b1111_1000][..]));
/// ```
///
/// Any other character, or rows of unequal width, do not compile:
///
/// ```compile_fail
/// const RAGGED: bitfall::Mask = bitfall::mask! { "##" "#" };
/// ```
#[macro_export]
macro_rules! mask {
    ($($row:literal)+) => {{
        const ROWS: &[&str] = &[$($row),+];
        const WIDTH: usize = ROWS[0].len();
        const BYTES: [u8; WIDTH.div_ceil(8) * ROWS.len()] = {
            let (mut bytes, mut x, mut y) = ([0; WIDTH.div_ceil(8) * ROWS.len()], 0, 0);
            while y < ROWS.len() {
                assert!(ROWS[y].len() == WIDTH, "the rows of a mask must be of one width");
                match ROWS[y].as_bytes()[x] {
                    b'#' => bytes[y * WIDTH.div_ceil(8) + x / 8] |= 0x80 >> (x % 8),
                    b'.' => {}
                    _ => panic!("a mask is drawn with `#` and `.`"),
                }
                (x, y) = if x + 1 < WIDTH { (x + 1, y) } else { (0, y + 1) };
            }
            bytes
        };
        const { $crate::Mask::new(WIDTH as u16, ROWS.len() as u16, &BYTES).unwrap() }
    }};
}
