//! Distances between shapes, in floats and by brute force.

use bitfall::{BodyId, Mask, Shape, World};

/// The points within `radius` of a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) center: [f64; 2],
    pub(crate) half: [f64; 2],
    pub(crate) radius: f64,
}

impl Piece {
    pub(crate) fn point(center: [f64; 2]) -> Self {
        Self { center, half: [0.0; 2], radius: 0.0 }
    }

    /// Negative where they overlap.
    pub(crate) fn gap(&self, other: &Self) -> f64 {
        let [x, y] =
            [0, 1].map(|i| (self.center[i] - other.center[i]).abs() - self.half[i] - other.half[i]);
        x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - self.radius - other.radius
    }
}

pub(crate) fn pixels(mask: Mask<'_>, origin: [f64; 2]) -> Vec<Piece> {
    let all = (0..mask.width().into()).flat_map(|x| (0..mask.height().into()).map(move |y| (x, y)));
    let piece = |(x, y): (i32, i32)| {
        let center = [origin[0] + f64::from(x) + 0.5, origin[1] + f64::from(y) + 0.5];
        Piece { center, half: [0.5; 2], radius: 0.0 }
    };
    all.filter(|&(x, y)| mask.is_solid(x, y)).map(piece).collect()
}

pub(crate) fn pieces(world: &World<'_>, id: BodyId) -> Vec<Piece> {
    let body = world.body(id).unwrap();
    let (center, half) =
        (body.position.to_f64(), body.shape.size().to_f64().map(|side| side / 2.0));
    match (body.shape, world.sprite(id).unwrap()) {
        (_, Some(mask)) => pixels(mask, [center[0] - half[0], center[1] - half[1]]),
        (Shape::Disc(radius), _) => vec![Piece { radius: radius.to_f64(), ..Piece::point(center) }],
        _ => vec![Piece { center, half, radius: 0.0 }],
    }
}

pub(crate) fn gap(first: &[Piece], second: &[Piece]) -> f64 {
    first.iter().flat_map(|a| second.iter().map(|b| a.gap(b))).fold(f64::INFINITY, f64::min)
}

/// The least gap between any two bodies.
pub(crate) fn tightest(world: &World<'_>) -> f64 {
    let all: Vec<_> = world.bodies().map(|(id, _)| pieces(world, id)).collect();
    let pairs = (0..all.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let near = |&(i, j): &(usize, usize)| all[i][0].gap(&all[j][0]) < 20.0;
    pairs.filter(near).map(|(i, j)| gap(&all[i], &all[j])).fold(f64::INFINITY, f64::min)
}
