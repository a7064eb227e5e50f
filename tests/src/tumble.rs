//! Random scenes of rotating bodies, and a watch over them in floats.

use std::f64::consts::TAU;

use bitfall::{
    Angle, Body, Gravity, Limits, MAX_SPEED, Material, MaterialId, Polygon, Random, Segment, Setup,
    Shape, Share, Vec2, World, draw,
};
use bitfall_std::HeapStorage;

use crate::drawing::Drawing;
use crate::invariants::Stalls;
use crate::shorthand::{norm, s, v};

/// Draws floats from a seed.
pub struct Lots(pub Random);

impl Lots {
    /// Evenly.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.share().to_f64()
    }

    /// A rotating box, disc or polygon at any angle, within a circle of this radius.
    pub fn body(&mut self, world: &mut World<'_>, radius: f64) -> Body {
        let shape = match self.0.below(4) {
            0 => Shape::Disc(s(self.between(0.4, 0.8) * radius)),
            1 => {
                let count = 3 + self.0.below(6);
                let points: Vec<_> = (0..count)
                    .map(|at| {
                        libm::sincos(
                            TAU * (f64::from(at) + self.between(0.0, 0.4)) / f64::from(count),
                        )
                    })
                    .map(|(sin, cos)| v(0.85 * radius * cos, 0.7 * radius * sin))
                    .collect();
                world.add_polygon(Polygon::new(&points).unwrap()).unwrap()
            }
            _ => Shape::Box(v(self.between(0.6, 1.5) * radius, self.between(0.4, 1.3) * radius)),
        };
        let angle = Angle::from_raw(self.0.next_u32() as u16);
        Body::new(shape, Vec2::ZERO, MaterialId(0)).with_rotates(true).with_angle(angle)
    }
}

/// A convex polygon, a line or a point, grown by a radius.
#[derive(Clone, Debug)]
pub struct Hull {
    points: Vec<[f64; 2]>,
    radius: f64,
}

impl Hull {
    /// Of each box, disc and polygon.
    pub fn of_bodies(world: &World<'_>) -> Vec<Self> {
        let each = draw::bodies(world).map(|figure| match figure.body.shape {
            Shape::Disc(radius) => {
                Self { points: vec![figure.body.position.to_f64()], radius: radius.to_f64() }
            }
            shape if figure.corners().is_empty() => {
                Self::upright(figure.body.position.to_f64(), shape.size().to_f64())
            }
            _ => Self {
                points: figure.corners().iter().map(|it| it.to_f64()).collect(),
                radius: 0.0,
            },
        });
        each.collect()
    }

    /// Of a disc.
    pub fn disc(center: [f64; 2], radius: f64) -> Self {
        Self { points: vec![center], radius }
    }

    /// Of an upright box, by its centre and its size.
    pub fn upright([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Self { points: corners.map(|(a, b)| [x + a * width, y + b * height]).into(), radius: 0.0 }
    }

    /// Of the runs of terrain, the segments and the four walls.
    pub fn of_level(world: &World<'_>) -> Vec<Self> {
        let [width, height] = [world.size().0, world.size().1].map(f64::from);
        let walls = [(-0.5, 0.5), (1.5, 0.5), (0.5, -0.5), (0.5, 1.5)]
            .map(|(x, y)| Self::upright([x * width, y * height], [width, height]));
        let runs = draw::terrain(world.terrain()).map(|run| {
            let [x, y, width] = [run.x, run.y, run.width].map(f64::from);
            Self::upright([x + width / 2.0, y + 0.5], [width, 1.0])
        });
        let lines = world
            .segments()
            .map(|it| Self { points: vec![it.from.to_f64(), it.to.to_f64()], radius: 0.0 });
        walls.into_iter().chain(runs).chain(lines).collect()
    }

    /// The widest gap along any axis. It is negative by the depth of an overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        let sides = |hull: &Self| {
            let pairs = hull.points.iter().zip(hull.points.iter().cycle().skip(1));
            pairs.map(|(a, b)| [b[1] - a[1], a[0] - b[0]]).collect::<Vec<_>>()
        };
        let mut axes = [sides(self), sides(other)].concat();
        if self.radius + other.radius > 0.0 {
            axes.extend(
                self.points
                    .iter()
                    .flat_map(|a| other.points.iter().map(|b| [b[0] - a[0], b[1] - a[1]])),
            );
        }
        let along = |[x, y]: [f64; 2]| {
            let span = |hull: &Self| {
                let all = hull.points.iter().map(|it| (it[0] * x + it[1] * y) / x.hypot(y));
                (all.clone().fold(f64::MAX, f64::min), all.fold(f64::MIN, f64::max))
            };
            (span(self).0 - span(other).1).max(span(other).0 - span(self).1)
        };
        axes.into_iter().filter(|&axis| axis != [0.0; 2]).map(along).fold(f64::MIN, f64::max)
            - self.radius
            - other.radius
    }

    /// The least gap to any of the others.
    pub fn least_gap<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> f64 {
        let range = |hull: &Self, axis: usize| {
            let all = hull.points.iter().map(|it| it[axis]);
            (
                all.clone().fold(f64::MAX, f64::min) - hull.radius,
                all.fold(f64::MIN, f64::max) + hull.radius,
            )
        };
        let own = [range(self, 0), range(self, 1)];
        let is_near = |other: &&Self| {
            (0..2).all(|axis| {
                range(other, axis).0 < own[axis].1 + 2.0 && own[axis].0 < range(other, axis).1 + 2.0
            })
        };
        others.into_iter().filter(is_near).map(|other| self.gap(other)).fold(2.0, f64::min)
    }

    /// The square of its radius of gyration about a point.
    fn gyration(&self, center: [f64; 2]) -> f64 {
        let points = self.points.iter().map(|it| [it[0] - center[0], it[1] - center[1]]);
        let (mut area, mut moment) = (0.0, 0.0);
        for ([ax, ay], [bx, by]) in points.clone().zip(points.cycle().skip(1)) {
            area += ax * by - ay * bx;
            moment +=
                (ax * by - ay * bx) * (ax * ax + ay * ay + ax * bx + ay * by + bx * bx + by * by);
        }
        if self.radius > 0.0 { self.radius * self.radius / 2.0 } else { moment / area / 6.0 }
    }
}

/// The bodies' momentum along x and y, their angular momentum about the origin, and their kinetic energy.
pub fn momenta(world: &World<'_>) -> [f64; 4] {
    let mut sums = [0.0; 4];
    for ((_, body), hull) in world.bodies().zip(Hull::of_bodies(world)) {
        let mass = body.mass.unwrap_or(world.material(body.material).unwrap().mass()).to_f64();
        let ([x, y], [vx, vy]) = (body.position.to_f64(), body.velocity.to_f64());
        let spin = if body.rotates { TAU * Angle::ZERO.turns_to(body.spin).to_f64() } else { 0.0 };
        let turning = hull.gyration([x, y]) * spin;
        let own = [vx, vy, x * vy - y * vx + turning, (vx * vx + vy * vy + turning * spin) / 2.0];
        sums = std::array::from_fn(|at| sums[at] + mass * own[at]);
    }
    sums
}

/// Their energy, with the height above the lowest corner of the world.
pub fn energy(world: &World<'_>, gravity: [f64; 2]) -> f64 {
    let size = [world.size().0, world.size().1].map(f64::from);
    let height = |body: Body| -> f64 {
        let fall = |axis: usize| if gravity[axis] > 0.0 { size[axis] } else { 0.0 } - body.position.to_f64()[axis];
        body.mass.unwrap().to_f64() * (gravity[0] * fall(0) + gravity[1] * fall(1))
    };
    momenta(world)[3] + world.bodies().map(|(_, body)| height(body)).sum::<f64>()
}

/// A walled world whose floor is a wall, hills of pixels or a vee of segments, with `count` mixed bodies above
/// it. Returns its gravity too.
pub fn heap(seed: u64, count: u32) -> (HeapStorage, [f64; 2]) {
    let mut lots = Lots(Random::new(seed));
    let gravity = if seed.is_multiple_of(2) {
        [0.0, 0.25]
    } else {
        [lots.between(-0.15, 0.15), lots.between(0.1, 0.35)]
    };
    let (floor, height, phase) =
        (lots.0.below(3), 60 + 13 * count.div_ceil(6) as u16, lots.between(0.0, TAU));
    let hills = Drawing::new(80, height, |x, y| {
        floor == 1
            && f64::from(y)
                > f64::from(height) - 14.0 + 9.0 * libm::sin(f64::from(x) / 11.0 + phase)
    });
    let limits = Limits::new().with_bodies(count).with_polygons(count).with_segments(2);
    let setup = if floor == 1 { hills.setup(limits) } else { Setup::new(80, height, limits) };
    let mut storage = HeapStorage::new(&setup).unwrap();
    let mut world = storage.world();
    let material = Material::new().with_bounce(Share::from_f64(lots.between(0.0, 0.5)));
    world.add_material(material.with_grip(s(lots.between(0.2, 0.9)))).unwrap();
    world.add_force(Gravity::new(v(gravity[0], gravity[1]), MAX_SPEED)).unwrap();
    let vee = [v(0, height - 30), v(lots.between(20.0, 60.0), height - 3), v(80, height - 25)];
    for segment in Segment::polyline(&vee).filter(|_| floor == 2) {
        world.add_segment(segment).unwrap();
    }
    let (heaviest, has_upright) =
        ([1.0, 4.0, 20.0][lots.0.below(3) as usize], lots.0.below(3) == 0);
    for place in 0..count {
        let mut body = lots
            .body(&mut world, 6.0)
            .with_mass(Some(s(libm::pow(heaviest, lots.between(0.0, 1.0)))));
        body.position = v(7 + place % 6 * 13, 8 + place / 6 * 13);
        body.rotates = !has_upright || lots.0.below(4) > 0;
        world
            .spawn_body(body.with_velocity(v(lots.between(-1.0, 1.0), lots.between(-1.0, 1.0))))
            .unwrap();
    }
    (storage, gravity)
}

/// Drops a [`heap`]. It must gain no energy, enter nothing fixed by more than its skin, and come to rest with each
/// body on something. Returns the tick at which it does.
pub fn play(seed: u64) -> Result<u32, String> {
    let (mut storage, gravity) = heap(seed, 24);
    let mut world = storage.world();
    let (start, mut stalls, level) =
        (energy(&world, gravity), Stalls::new(&world), Hull::of_level(&world));
    for tick in 1..6000 {
        let dropped = world.step().unwrap().contacts;
        if let Some(id) = stalls.check(&world) {
            return Err(format!("tick {tick}: {id:?} has a speed and stands still"));
        }
        let rests = world.bodies().all(|(_, body)| body.resting);
        if tick > 100 && tick % 50 > 0 && !rests {
            continue;
        }
        let (gain, hulls) = (energy(&world, gravity) / start, Hull::of_bodies(&world));
        if dropped > 0 || gain > 1.02 {
            return Err(format!(
                "tick {tick}: {gain} of the energy, and {dropped} contacts dropped"
            ));
        }
        for (at, hull) in hulls.iter().enumerate() {
            let fixed = hull.least_gap(&level);
            let loose = if rests {
                hull.least_gap(hulls[..at].iter().chain(&hulls[at + 1..]))
            } else {
                0.0
            };
            // A slope of pixels is up to a pixel off them. The tip of a sharp corner sinks deeper than the skin.
            if fixed < -1.25 || loose < -0.5 || (rests && fixed > 1.0 && loose > 0.1) {
                return Err(format!(
                    "tick {tick}: body {at} has gaps of {fixed} to the level and {loose} to others"
                ));
            }
        }
        if rests {
            return Ok(tick);
        }
    }
    let fastest = world.bodies().max_by_key(|(_, body)| body.velocity.length()).unwrap();
    Err(format!("it never rests: {:?} is the fastest, at {}", fastest.0, norm(fastest.1.velocity)))
}
