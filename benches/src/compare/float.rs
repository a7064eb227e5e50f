//! Debris the plain way, in `f32`: a Bresenham walk, then the hull of a 5 x 5 block at each hit.

use bitfall::{MAX_BOUNCES, Mask};
use bitfall_benches::worlds::GRAVITY;

use crate::side::{Side, Thing};

/// How far a particle stays from a face that it hits.
const SKIN: f32 = 1.0 / 1024.0;

/// In half pixels.
type Point = (i32, i32);

pub(crate) struct Float {
    things: Vec<Thing>,
    /// A byte for each pixel.
    solid: Vec<bool>,
    width: u32,
    height: u32,
}

/// The pixel entered, the face's normal, and the share of the path before it.
struct Hit([i32; 2], [f32; 2], f32);

impl Float {
    pub(crate) fn new(mask: Mask<'_>, things: Vec<Thing>) -> Self {
        let (width, height) = (u32::from(mask.width()), u32::from(mask.height()));
        let solid =
            (0..width * height).map(|at| mask.is_solid((at % width) as i32, (at / width) as i32));
        Self { things, solid: solid.collect(), width, height }
    }

    fn is_solid(&self, x: i32, y: i32) -> bool {
        x as u32 >= self.width
            || y as u32 >= self.height
            || self.solid[(y as u32 * self.width + x as u32) as usize]
    }

    fn trace(&self, from: [f32; 2], path: [f32; 2]) -> Option<Hit> {
        let mut pixel = from.map(|part| part as i32);
        let step = path.map(|part| if part < 0.0 { -1 } else { 1 });
        let pace = path.map(|part| 1.0 / part.abs());
        let mut next =
            [0, 1].map(|i| ((pixel[i] + step[i].max(0)) as f32 - from[i]).abs() * pace[i]);
        loop {
            let axis = usize::from(next[1] < next[0] || next[0].is_nan());
            if next[axis] > 1.0 || next[axis].is_nan() {
                return None;
            }
            pixel[axis] += step[axis];
            if self.is_solid(pixel[0], pixel[1]) {
                let face = [0, 1].map(|i| if i == axis { -step[i] as f32 } else { 0.0 });
                return Some(Hit(pixel, face, next[axis]));
            }
            next[axis] += pace[axis];
        }
    }

    /// The normal of the hull edge that is nearest to `point` among those that `velocity` enters.
    fn normal(&self, [x, y]: [i32; 2], point: [f32; 2], velocity: [f32; 2]) -> Option<[f32; 2]> {
        // Each solid pixel is a diamond. At each half pixel across, only the highest and the lowest
        // tip can be on the hull, and they come in order.
        let mut ends = [(i32::MAX, i32::MIN); 11];
        for (column, tips) in (-2..=2).zip((0..).step_by(2)) {
            let mut rows = (-2..=2).filter(|row| self.is_solid(x + column, y + row));
            let Some(top) = rows.next() else { continue };
            let bottom = rows.next_back().unwrap_or(top);
            for (end, reach) in ends[tips..].iter_mut().zip([0, 1, 0]) {
                *end = (end.0.min(2 * top - reach), end.1.max(2 * bottom + reach));
            }
        }
        let columns = (-5..6).zip(ends).filter(|(_, (top, bottom))| top <= bottom);
        let tops = columns.clone().map(|(x, (top, _))| (x, top));
        let bottoms = columns.rev().map(|(x, (_, bottom))| (x, bottom));
        let upper = chain(tops.clone().chain(bottoms.clone().take(1)));
        let lower = chain(bottoms.chain(tops.take(1)));
        let local = [2.0 * (point[0] - x as f32) - 1.0, 2.0 * (point[1] - y as f32) - 1.0];
        let mut best = (f32::MIN, None);
        for (chain, len) in [upper, lower] {
            for edge in chain[..len].windows(2) {
                let (dx, dy) = ((edge[1].0 - edge[0].0) as f32, (edge[1].1 - edge[0].1) as f32);
                let scale = (dx * dx + dy * dy).sqrt().recip();
                let normal = [dy * scale, -dx * scale];
                let height =
                    dot(normal, [local[0] - edge[0].0 as f32, local[1] - edge[0].1 as f32]);
                if dot(normal, velocity) < 0.0 && height > best.0 {
                    best = (height, Some(normal));
                }
            }
        }
        best.1
    }

    fn advance(&self, [x, y, vx, vy]: Thing) -> Thing {
        let (mut at, mut velocity, mut left) = ([x, y], [vx, vy + GRAVITY], 1.0);
        for _ in 0..MAX_BOUNCES {
            let path = velocity.map(|part| part * left);
            let Some(Hit(pixel, face, share)) = self.trace(at, path) else {
                at = [at[0] + path[0], at[1] + path[1]];
                break;
            };
            let free = [0, 1].map(|i| pixel[i] as f32 + face[i]);
            at = [0, 1]
                .map(|i| (at[i] + path[i] * share).clamp(free[i] + SKIN, free[i] + 1.0 - SKIN));
            left *= 1.0 - share;
            let lead = GRAVITY * (0.5 - left);
            velocity[1] += lead;
            // The world's walls are flat.
            let inside = (pixel[0] as u32) < self.width && (pixel[1] as u32) < self.height;
            let smooth = if inside { self.normal(pixel, at, velocity) } else { None };
            for normal in smooth.into_iter().chain([face]) {
                let into = dot(normal, velocity).min(0.0);
                velocity = [0, 1].map(|i| velocity[i] - 2.0 * into * normal[i]);
            }
            velocity[1] -= lead;
        }
        [at[0], at[1], velocity[0], velocity[1]]
    }
}

fn dot(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

/// One side of the hull of sorted points, and its length.
fn chain(points: impl Iterator<Item = Point>) -> ([Point; 12], usize) {
    let (mut chain, mut len) = ([(0, 0); 12], 0);
    for next in points {
        while let [.., a, b] = chain[..len]
            && (b.0 - a.0) * (next.1 - a.1) <= (b.1 - a.1) * (next.0 - a.0)
        {
            len -= 1;
        }
        chain[len] = next;
        len += 1;
    }
    (chain, len)
}

impl Side for Float {
    fn step(&mut self) {
        for index in 0..self.things.len() {
            self.things[index] = self.advance(self.things[index]);
        }
    }

    fn things(&mut self) -> Vec<Thing> {
        self.things.clone()
    }
}
