//! Events among many particles, against brute force.

use bitfall::{
    Burst, Debris, Explosion, Limits, Material, Particle, Random, Region, Segment, Spray, Vec2,
};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::shorthand::{FREE_FALL, norm, run, s, surface, v};

/// Whether the straight move between two points meets a segment.
fn crosses(from: Vec2, to: Vec2, segment: &Segment) -> bool {
    let side = |a: Vec2, b: Vec2, point: Vec2| {
        let wide = |v: Vec2| [v.x, v.y].map(|part| i128::from(part.raw()));
        let ([x, y], [px, py]) = (wide(b - a), wide(point - a));
        (x * py - y * px).signum()
    };
    let (a, b) = (segment.from, segment.to);
    side(a, b, from) * side(a, b, to) <= 0 && side(from, to, a) * side(from, to, b) <= 0
}

#[test]
fn a_buried_particle_takes_the_nearest_free_point_that_no_segment_hides() {
    let (mut freed, mut diverted, mut buried) = (0, 0, 0);
    for seed in 0..140 {
        let random = &mut Random::new(seed);
        let (rarity, floor) = ([40, 900, 9000][seed as usize % 3], 60 + random.below(60) as i32);
        let level = Drawing::new(101, 90, |_, y| y < floor && random.below(rarity) > 0);
        let mut storage = level.storage(Limits::new().with_particles(40).with_segments(3));
        let mut world = storage.world();
        let dust = world.add_material(Material::new()).unwrap();
        let mut point =
            || Vec2::from_raw(random.below(101 << 16) as i32, random.below(90 << 16) as i32);
        let lines = [
            Segment::new(v(-1, floor - 2), v(102, floor - 2)),
            Segment::new(point(), point()),
            Segment::new(point(), point()),
        ];
        let lines = &lines[..seed as usize % 4];
        lines.iter().for_each(|&line| _ = world.add_segment(line).unwrap());

        let mut expected = Vec::new();
        for tag in 0..40 {
            let from = point();
            let (x, y) = (from.x.floor(), from.y.floor());
            if !level.mask().is_solid(x, y) {
                continue;
            }
            world.spawn(Particle::new(from, Vec2::ZERO, dust).with_tag(tag)).unwrap();
            let near = |at: i32, side: i32| (at - 32).max(0)..(at + 33).min(side);
            let clamp = |raw: i32, pixel: i32| raw.clamp(pixel << 16, pixel << 16 | 0xffff);
            let mut exits: Vec<_> = near(y, 90)
                .flat_map(|y| near(x, 101).map(move |x| (x, y)))
                .filter(|&(x, y)| !level.mask().is_solid(x, y))
                .map(|(x, y)| Vec2::from_raw(clamp(from.x.raw(), x), clamp(from.y.raw(), y)))
                .collect();
            exits.sort_by(|&a, &b| norm(a - from).total_cmp(&norm(b - from)));
            let open = exits.iter().position(|&to| !lines.iter().any(|l| crosses(from, to, l)));
            expected.extend(open.map(|index| (tag, exits[index])));
            *match open {
                Some(0) => &mut freed,
                Some(_) => &mut diverted,
                None => &mut buried,
            } += 1;
        }
        world.step().unwrap();
        let mut found: Vec<_> =
            world.particles().map(|grain| (grain.tag, grain.position)).collect();
        found.sort_by_key(|&(tag, _)| tag);
        assert_eq!(found, expected, "seed {seed}");
    }
    assert!(freed.min(diverted).min(buried) > 100, "{freed}, {diverted}, {buried}");
}

#[test]
fn a_blast_pushes_and_wakes_just_those_within_its_reach() {
    let shelves = Drawing::new(2000, 128, |_, y| y % 16 == 15);
    let mut settled = shelves.storage(Limits::new().with_particles(6000));
    let mut world = settled.world();
    world.add_force(FREE_FALL).unwrap();
    let dust = world.add_material(surface(0.0, 1.0)).unwrap();
    world.spray(Spray::new(Vec2::ZERO, dust).with_size(v(2000, 128)), 5000).unwrap();
    run(&mut world, 40);
    assert!(world.particles().all(|grain| grain.resting));

    for (x, radius, reach) in [(300, 3, 40), (1000, 30, 10), (1990, 8, 400), (700, 20, 0)] {
        let (center, mut storage) = (v(x, 63), settled.clone());
        let mut world = storage.world();
        let blast = Explosion::new(center, s(radius)).with_debris(Debris::new(dust, s(0)));
        world.explode(blast.with_push(s(reach), s(4))).unwrap();
        for grain in world.particles().take(5000) {
            let pushed = norm(grain.position - center) < f64::from(reach);
            // The ground shapes a surface 12 pixels away.
            let near = |at: i32, middle: i32| (-radius - 12..radius + 12).contains(&(at - middle));
            let woken = near(grain.position.x.floor(), x) && near(grain.position.y.floor(), 63);
            assert_eq!((grain.velocity != Vec2::ZERO, grain.resting), (pushed, !pushed && !woken));
        }
        assert!(world.particles().len() > 5000);
        assert!(world.particles().skip(5000).all(|piece| piece.velocity == Vec2::ZERO));

        let mut in_parts = settled.clone();
        let mut parts = in_parts.world();
        parts.burst(Burst::new(center).with_push(s(reach), s(4))).unwrap();
        parts.carve(Region::Disc { center, radius: s(radius) }).unwrap();
        assert!(parts.particles().eq(world.particles().take(5000)));
    }
}
