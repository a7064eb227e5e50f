//! The pixels of a level while they are painted, a plane for each kind.

use bitfall::Vec2;

use super::{Bitmap, Kind, Level, Outline, Result, fail};
use crate::memory;

/// In all that is painted, overlaps included: the largest level 16 times over.
const MAX_PAINTED_PIXELS: u64 = 1 << 32;
/// How often the sides of all filled shapes may cross a row of pixels.
const MAX_CROSSINGS: u64 = 1 << 22;

/// Where they overlap, the first wins.
const KINDS: [Kind; 4] = [Kind::Rock, Kind::Sand, Kind::Solid, Kind::Water];

/// How much there is to paint.
#[derive(Default)]
pub(super) struct Coverage(u64);

impl Coverage {
    pub(super) fn add(&mut self, width: u32, height: u32) -> Result<()> {
        self.0 += u64::from(width.next_multiple_of(8)) * u64::from(height);
        if self.0 > MAX_PAINTED_PIXELS {
            fail!(
                TooLarge,
                "its tiles and areas cover more than {MAX_PAINTED_PIXELS} pixels in all"
            );
        }
        Ok(())
    }
}

pub(super) struct Canvas {
    size: (u32, u32),
    planes: [Option<Bitmap>; 4],
}

impl Canvas {
    /// The size has been checked.
    pub(super) fn new(size: (u32, u32)) -> Self {
        Self { size, planes: Default::default() }
    }

    /// `kind` is not [`Kind::Free`].
    pub(super) fn plane(&mut self, kind: Kind) -> Result<&mut Bitmap> {
        let index = KINDS.iter().position(|&its| its == kind).expect("free is never painted");
        match &mut self.planes[index] {
            Some(plane) => Ok(plane),
            empty => Ok(empty.insert(Bitmap::new(self.size.0, self.size.1)?)),
        }
    }

    /// The level, with the closed shapes of rock, sand and water filled in. It has a mask if any
    /// plane was asked for.
    pub(super) fn finish(
        mut self,
        shapes: Vec<(Outline, Kind)>,
        mut coverage: Coverage,
        invert: bool,
    ) -> Result<Level> {
        let is_area = |(outline, kind): &(Outline, Kind)| outline.closed && *kind != Kind::Solid;
        let mut crossings = 0;
        for (outline, _) in shapes.iter().filter(|shape| is_area(shape)) {
            let rows =
                sides(&outline.points).map(|side| self.rows(side).count() as u64).sum::<u64>();
            crossings += rows;
            if crossings > MAX_CROSSINGS {
                fail!(
                    TooLarge,
                    "the sides of its areas cross more than {MAX_CROSSINGS} rows in all"
                );
            }
            let columns = || outline.points.iter().map(|point| point.x.floor());
            let width = columns().max().unwrap_or(0) - columns().min().unwrap_or(0);
            coverage.add(self.size.0.min(width as u32), self.size.1.min(rows as u32 / 2))?;
        }
        for (outline, kind) in shapes.iter().filter(|shape| is_area(shape)) {
            self.fill(&outline.points, *kind)?;
        }
        // A line holds no water.
        let lines = shapes.into_iter().filter(|shape| !is_area(shape) && shape.1 != Kind::Water);
        let outlines = memory::collect(lines.map(|(outline, _)| outline))?;
        if self.planes.iter().all(Option::is_none) {
            return Ok(Level { outlines, ..Level::new(self.size, None) });
        }
        self.plane(Kind::Solid)?;
        let mut planes: Vec<_> = KINDS
            .into_iter()
            .zip(self.planes)
            .filter_map(|(kind, plane)| Some((kind, plane?)))
            .collect();
        let (_, mut mask) =
            planes.extract_if(.., |(kind, _)| *kind == Kind::Solid).next().expect("made above");
        if invert && !planes.is_empty() {
            fail!(Invalid, "it has rock, sand or water, which `invert` cannot swap with anything");
        }
        for (_, plane) in planes.iter().filter(|(kind, _)| *kind != Kind::Water) {
            mask.stamp(plane, 0, 0);
        }
        Ok(Level { outlines, planes, ..Level::new(self.size, Some(mask.into_bytes(invert))) })
    }

    /// The rows of the level whose centres lie from a side's upper end to just above its lower one.
    fn rows(&self, [top, bottom]: [[i64; 2]; 2]) -> std::ops::Range<i64> {
        first_centre(top[1]).max(0)..first_centre(bottom[1]).min(self.size.1.into())
    }

    /// Paints the pixels whose centres lie in a polygon, by the even-odd rule.
    fn fill(&mut self, points: &[Vec2], kind: Kind) -> Result<()> {
        let crossings = sides(points).flat_map(|side @ [[x0, y0], [x1, y1]]| {
            self.rows(side).map(move |row| {
                let down = i128::from((row << 16) + HALF - y0);
                (row, first_centre(x0 + (down * i128::from(x1 - x0) / i128::from(y1 - y0)) as i64))
            })
        });
        let mut crossings = memory::collect(crossings)?;
        crossings.sort_unstable();
        let plane = self.plane(kind)?;
        for &[(row, left), (_, right)] in crossings.as_chunks().0 {
            plane.fill(row, left..right);
        }
        Ok(())
    }
}

/// Half a pixel, in Q16.16.
const HALF: i64 = 1 << 15;

/// The first pixel whose centre is at or past a coordinate in Q16.16.
fn first_centre(raw: i64) -> i64 {
    (raw + HALF - 1) >> 16
}

/// Each side of a polygon in Q16.16, upper end first.
fn sides(points: &[Vec2]) -> impl Iterator<Item = [[i64; 2]; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| {
        let ends = if a.y <= b.y { [a, b] } else { [b, a] };
        ends.map(|end| [end.x.raw().into(), end.y.raw().into()])
    })
}
