//! Distances between shapes, in floats and by brute force.

use bitfall::{BodyId, Mask, Segment, Shape, World};

/// The points within `radius` of a box.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Of the box.
    pub center: [f64; 2],
    /// Half of its width and height.
    pub half: [f64; 2],
    /// 0 for a plain box.
    pub radius: f64,
}

impl Piece {
    /// A piece of no size.
    pub fn point(center: [f64; 2]) -> Self {
        Self { center, half: [0.0; 2], radius: 0.0 }
    }

    /// Negative where they overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        let [x, y] =
            [0, 1].map(|i| (self.center[i] - other.center[i]).abs() - self.half[i] - other.half[i]);
        x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - self.radius - other.radius
    }

    /// Whether their boxes overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|i| (self.center[i] - other.center[i]).abs() < self.half[i] + other.half[i])
    }

    /// Negative where a disc or a plain box overlaps a segment. For a box that does not, it may be
    /// too small.
    pub fn gap_to_line(&self, line: Segment) -> f64 {
        let (from, [dx, dy]) = (line.from.to_f64(), (line.to - line.from).to_f64());
        let ([x, y], length) = ([0, 1].map(|i| self.center[i] - from[i]), dx.hypot(dy));
        if line.round {
            let farthest = (x.abs() + self.half[0]).hypot(y.abs() + self.half[1]) + self.radius;
            return (length - farthest).max(self.gap(&Self::point(from)) - length);
        }
        if self.radius > 0.0 {
            let along = ((x * dx + y * dy) / (length * length)).clamp(0.0, 1.0);
            return (x - along * dx).hypot(y - along * dy) - self.radius;
        }
        // The widest gap along any of the three axes that can part them.
        let [width, height] = self.half;
        let across = ((x * dy - y * dx).abs() - width * dy.abs() - height * dx.abs()) / length;
        let beside = |at: f64, run: f64, half: f64| (at - run / 2.0).abs() - run.abs() / 2.0 - half;
        across.max(beside(x, dx, width)).max(beside(y, dy, height))
    }
}

/// The solid pixels of a mask whose top left corner is at `origin`.
pub fn pixels(mask: Mask<'_>, origin: [f64; 2]) -> Vec<Piece> {
    let all = (0..mask.width().into()).flat_map(|x| (0..mask.height().into()).map(move |y| (x, y)));
    let piece = |(x, y): (i32, i32)| {
        let center = [origin[0] + f64::from(x) + 0.5, origin[1] + f64::from(y) + 0.5];
        Piece { center, half: [0.5; 2], radius: 0.0 }
    };
    all.filter(|&(x, y)| mask.is_solid(x, y)).map(piece).collect()
}

/// A body's shape. For one that rotates, the largest disc about its centre that is within its skin.
pub fn pieces(world: &World<'_>, id: BodyId) -> Vec<Piece> {
    let body = world.body(id).unwrap();
    let (center, half) =
        (body.position.to_f64(), body.shape.size().to_f64().map(|side| side / 2.0));
    match (body.shape, world.sprite(id).unwrap()) {
        (_, Some(mask)) => pixels(mask, [center[0] - half[0], center[1] - half[1]]),
        _ if body.rotates => {
            let inner = match body.shape {
                Shape::Polygon(id) => inner_radius(&world.polygon(id).unwrap()),
                _ => half[0].min(half[1]),
            };
            vec![Piece { radius: inner - (inner / 4.0).min(0.5) - 0.01, ..Piece::point(center) }]
        }
        (Shape::Disc(radius), _) => vec![Piece { radius: radius.to_f64(), ..Piece::point(center) }],
        _ => vec![Piece { center, half, radius: 0.0 }],
    }
}

fn inner_radius(polygon: &bitfall::Polygon) -> f64 {
    let points = polygon.points().iter().map(|&point| (point - polygon.centroid()).to_f64());
    let sides = points.clone().zip(points.cycle().skip(1));
    sides
        .map(|([ax, ay], [bx, by])| (ax * by - ay * bx) / (bx - ax).hypot(by - ay))
        .fold(f64::INFINITY, f64::min)
}

/// The least gap between a piece of each.
pub fn gap(first: &[Piece], second: &[Piece]) -> f64 {
    first.iter().flat_map(|a| second.iter().map(|b| a.gap(b))).fold(f64::INFINITY, f64::min)
}

/// The least gap between any two bodies.
pub fn tightest(world: &World<'_>) -> f64 {
    let all: Vec<_> = world.bodies().map(|(id, _)| pieces(world, id)).collect();
    let pairs = (0..all.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let near = |&(i, j): &(usize, usize)| all[i][0].gap(&all[j][0]) < 20.0;
    pairs.filter(near).map(|(i, j)| gap(&all[i], &all[j])).fold(f64::INFINITY, f64::min)
}
