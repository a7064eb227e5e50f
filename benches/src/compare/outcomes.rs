//! What a player would see of seeded random scenes, here and in Box2D.
//!
//! Such scenes are chaotic, so both are held against Box2D with eight steps for each tick.

use bitfall::{
    Angle, Body, CodePath, Error, Limits, Material, MaterialId, Polygon, Random, Scalar, Segment,
    Shape, Share, Vec2, World,
};
use bitfall_benches::worlds;

use crate::box2d::Box2d;
use crate::race::median;
use crate::side::{Ours, Side};

const SEEDS: u64 = 200;
const TICKS: u32 = 500;
const SIZE: (u16, u16) = (240, 160);
const FLOOR: f64 = SIZE.1 as f64;

/// The most that the median of a ratio may be off 1.
const SPREAD: f64 = 0.35;

struct Lots(Random);

impl Lots {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.share().to_f64()
    }
}

fn body(shape: Shape, x: f64, y: f64) -> Body {
    Body::new(shape, Vec2::from_f64(x, y), MaterialId(0)).with_rotates(true)
}

fn block(width: f64, height: f64, x: f64, y: f64) -> Body {
    body(Shape::Box(Vec2::from_f64(width, height)), x, y)
}

/// Three to six boxes, each set off the one below.
fn tower(lots: &mut Lots, world: &mut World<'_>) -> Result<(), Error> {
    let mut x = 120.0;
    (0..3 + lots.0.below(4)).try_for_each(|row| {
        x += lots.between(-3.0, 6.0);
        let y = FLOOR - 4.0 - 8.0 * f64::from(row);
        world.spawn_body(block(lots.between(10.0, 18.0), 8.0, x, y)).map(drop)
    })
}

/// Eight dominoes, the first of them tipped. Some gaps are too wide.
fn dominoes(lots: &mut Lots, world: &mut World<'_>) -> Result<(), Error> {
    let tipped = Angle::from_turns(Scalar::from_f64(0.05));
    world.spawn_body(block(3.0, 18.0, 20.0, FLOOR - 9.1).with_angle(tipped))?;
    let mut x = 18.0;
    (1..8).try_for_each(|_| {
        x += lots.between(9.0, 22.0);
        world.spawn_body(block(3.0, 18.0, x, FLOOR - 9.0)).map(drop)
    })
}

/// A box on a ramp, where it stays, slides or topples.
fn ramp(lots: &mut Lots, world: &mut World<'_>) -> Result<(), Error> {
    let slope = lots.between(0.1, 0.7);
    let (sin, cos) = slope.sin_cos();
    let along = |far: f64, up: f64| (160.0 - far * cos + up * sin, FLOOR - far * sin - up * cos);
    let [foot, top] = [along(0.0, 0.0), along(150.0, 0.0)].map(|(x, y)| Vec2::from_f64(x, y));
    world.add_segment(Segment::new(top, foot))?;
    let height = lots.between(6.0, 20.0);
    let (x, y) = along(100.0, height / 2.0);
    let angle = Angle::from_turns(Scalar::from_f64(slope / std::f64::consts::TAU));
    world.spawn_body(block(10.0, height, x, y).with_angle(angle)).map(drop)
}

/// A wall of twelve boxes, and a ball that is thrown at it.
fn shot(lots: &mut Lots, world: &mut World<'_>) -> Result<(), Error> {
    let ball = body(Shape::Disc(Scalar::from_int(4)), 100.0, FLOOR - lots.between(20.0, 45.0));
    let mass = Some(Scalar::from_f64(lots.between(-3.0, 2.5).exp()));
    let velocity = Vec2::from_f64(lots.between(2.0, 5.0), -1.0);
    world.spawn_body(ball.with_mass(mass).with_velocity(velocity))?;
    (0..12).try_for_each(|at| {
        let (x, y) = (130.0 + 10.2 * f64::from(at % 3), FLOOR - 4.0 - 8.0 * f64::from(at / 3));
        world.spawn_body(block(10.0, 8.0, x, y)).map(drop)
    })
}

/// Thirty boxes and triangles that fall on each other.
fn heap(lots: &mut Lots, world: &mut World<'_>) -> Result<(), Error> {
    (0..30).try_for_each(|at| {
        let [width, height] = [(); 2].map(|()| lots.between(5.0, 10.0));
        let points = [(0.0, 0.0), (width, 0.0), (2.0, height)].map(|(x, y)| Vec2::from_f64(x, y));
        let shape = match at % 4 {
            0 => world.add_polygon(Polygon::new(&points).expect("a triangle"))?,
            _ => Shape::Box(Vec2::from_f64(width, height)),
        };
        let (x, y) = (90.0 + 15.0 * f64::from(at % 5), FLOOR - 10.0 - 15.0 * f64::from(at / 5));
        let angle = Angle::from_raw(lots.0.next_u32() as u16);
        world.spawn_body(body(shape, x, y).with_angle(angle)).map(drop)
    })
}

struct Outcome {
    /// Whether the last body ends more than 3 px lower.
    falls: bool,
    /// The last tick in which a body moved by 1/16 px.
    lasts: f64,
    /// Of the bodies at the end, in the mean.
    height: f64,
}

fn play(side: &mut dyn Side) -> Outcome {
    let (start, mut lasts) = (side.things(), 0);
    let mut now = start.clone();
    for tick in 1..=TICKS {
        side.step();
        let before = std::mem::replace(&mut now, side.things());
        if before.iter().zip(&now).any(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) > 1.0 / 16.0) {
            lasts = tick;
        }
    }
    let height = now.iter().map(|it| FLOOR - f64::from(it[1])).sum::<f64>() / now.len() as f64;
    let last = now.len() - 1;
    Outcome { falls: now[last][1] > start[last][1] + 3.0, lasts: lasts.into(), height }
}

type Fill = fn(&mut Lots, &mut World<'_>) -> Result<(), Error>;

/// Ours, the reference, and Box2D at its usual rate.
fn play_all(fill: Fill, seed: u64) -> [Outcome; 3] {
    let mut lots = Lots(Random::new(seed));
    let material = Material::new()
        .with_grip(Scalar::from_f64(lots.between(0.25, 0.8)))
        .with_bounce(Share::from_f64(lots.between(0.0, 0.2)));
    let limits = Limits::new().with_bodies(32).with_polygons(8).with_segments(1);
    let mut storage = worlds::yard(SIZE, limits, material, |world| fill(&mut lots, world));
    let [mut fine, mut usual] = [(); 2].map(|()| Box2d::of(&storage.world()));
    (fine.steps, fine.substeps) = (8, 4);
    [play(&mut Ours(storage, CodePath::Vector)), play(&mut fine), play(&mut usual)]
}

/// Prints a table, and returns whether the two engines agree.
pub(crate) fn agree() -> bool {
    println!(
        "| Scene | Falls here | In the reference | Same verdict | Box2D's own | Time to rest | Last height |"
    );
    println!("|---|---|---|---|---|---|---|");
    // Each with the least percentage of the same verdicts.
    let scenes: [(&str, Fill, usize); 5] = [
        ("tower", tower, 90),
        ("dominoes", dominoes, 65),
        ("ramp", ramp, 98),
        ("shot", shot, 80),
        ("heap", heap, 100),
    ];
    let row = |(name, fill, least): (&str, Fill, usize)| {
        let all: Vec<_> = (0..SEEDS).map(|seed| play_all(fill, seed)).collect();
        let count = |is: &dyn Fn(&[Outcome; 3]) -> bool| all.iter().filter(|it| is(it)).count();
        let [ours, theirs] = [0, 1].map(|side| count(&|it| it[side].falls));
        let [same, own] =
            [0, 2].map(|side| 100 * count(&|it| it[side].falls == it[1].falls) / all.len());
        let ratio = |of: fn(&Outcome) -> f64| {
            let fallen = all.iter().filter(|it| it[0].falls && it[1].falls);
            median(fallen.map(|[ours, theirs, _]| of(ours) / of(theirs)).collect())
        };
        let (time, height) = (ratio(|it| it.lasts), ratio(|it| it.height));
        println!("| {name} | {ours} | {theirs} | {same}% | {own}% | {time:.2} | {height:.2} |");
        same >= least && [time, height].iter().all(|it| (it - 1.0).abs() <= SPREAD)
    };
    scenes.map(row) == [true; 5]
}
