//! Casts of boxes and discs.

use bitfall::{Error, Normal, Region, Segment, Share, Surface};

use super::*;

#[test]
fn a_cast_stops_where_a_float_model_first_touches() {
    let mut kinds = [0; 4];
    for seed in 0..20 {
        let random = &mut Random::new(seed);
        let mut storage = arena(300, 300, LIMITS, Material::new());
        let world = &mut storage.world();
        let mut point = || [(); 2].map(|()| between(random, 10.0, 290.0));
        let [x, y] = point();
        world.fill(Region::Rect { origin: v(x, y), size: v(20, 9) }).unwrap();
        for [[x, y], [to_x, to_y]] in [(); 2].map(|()| [point(), point()]) {
            world
                .add_segment(Segment::new(v(x, y), v((x + to_x) / 2.0, (y + to_y) / 2.0)))
                .unwrap();
        }
        for index in 0..12 {
            let shape =
                [Shape::Box(v(14, 6)), Shape::Disc(s(7)), Shape::Sprite { width: 5, height: 4 }]
                    [index % 3];
            let ([x, y], layers) = (point(), if index % 4 == 0 { 2 } else { 1 });
            world
                .spawn_body(
                    Body::new(shape, v(x, y), STUFF).with_layers(layers).with_kinematic(true),
                )
                .unwrap();
        }
        run(world, seed as u32 % 2);
        let terrain = model::pixels(world.terrain(), [0.0; 2]);
        let bodies: Vec<_> = world
            .bodies()
            .filter(|it| it.1.layers == 1)
            .map(|it| (it.0, model::pieces(world, it.0)))
            .collect();
        for cast in 0..30 {
            let (from, to) = (point(), point());
            let (shape, half, radius) =
                [(Shape::Box(v(6, 10)), [3.0, 5.0], 0.0), (Shape::Disc(s(4)), [0.0; 2], 4.0)]
                    [cast % 2];
            let piece = |share: f64| Piece {
                center: [0, 1].map(|i| from[i] + share * (to[i] - from[i])),
                half,
                radius,
            };
            let gaps = |share: f64| {
                let lines = world
                    .segments()
                    .zip(0..)
                    .map(|(line, at)| (Surface::Segment(at), piece(share).gap_to_line(line)));
                let others = bodies
                    .iter()
                    .map(|(id, it)| (Surface::Body(*id), model::gap(&[piece(share)], it)));
                lines
                    .chain(others)
                    .chain([(Surface::Terrain, model::gap(&[piece(share)], &terrain))])
                    .collect::<Vec<_>>()
            };
            if gaps(0.0).iter().any(|it| it.1 < 0.01) {
                continue;
            }
            let hit = world.cast_shape(shape, v(from[0], from[1]), v(to[0], to[1]), 1).unwrap();
            let end = hit.map_or(1.0, |hit| hit.fraction.to_f64());
            assert!(
                (0..=100)
                    .all(|at| gaps(end * f64::from(at) / 100.0).iter().all(|it| it.1 > -0.005)),
                "seed {seed}, cast {cast}"
            );
            kinds[match hit.map(|hit| hit.surface) {
                None => 0,
                Some(Surface::Terrain) => 1,
                Some(Surface::Segment(_)) => 2,
                _ => 3,
            }] += 1;
            if let Some(hit) = hit {
                assert_near(gaps(end).iter().find(|it| it.0 == hit.surface).unwrap().1, 0.0, 0.005);
                assert_near(
                    Piece::point(hit.position.to_f64()).gap(&Piece::point(piece(end).center)),
                    0.0,
                    0.001,
                );
                assert_near(Piece::point(hit.point.to_f64()).gap(&piece(end)), 0.0, 0.01);
                assert!(hit.normal.unit().dot(v(to[0] - from[0], to[1] - from[1])) < s(0));
            }
        }
    }
    assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");
}

#[test]
fn a_cast_passes_its_own_body_sensors_and_the_underside_of_what_is_one_way() {
    let mut storage = arena(40, 100, LIMITS, Material::new());
    let world = &mut storage.world();
    let hero = block([4.0; 2], 20.0, 90.0);
    world.spawn_body(hero).unwrap();
    world.spawn_body(block([20.0, 4.0], 20.0, 70.0).with_sensor(true)).unwrap();
    let ledge = world.spawn_body(block([20.0, 4.0], 20.0, 50.0).with_one_way(true)).unwrap();
    let cast =
        |from: i32, to: i32| world.cast_shape(hero.shape, v(20, from), v(20, to), 1).unwrap();
    assert_eq!(cast(90, -20_000), None);
    let hit = cast(10, 20_000).unwrap();
    assert_eq!((hit.surface, hit.normal.unit()), (Surface::Body(ledge), v(0, -1)));
    assert_near(hit.position.y.to_f64(), 46.0, 0.001);
}

#[test]
fn a_cast_meets_a_slope_of_pixels_as_a_slope_and_says_if_it_starts_in_it() {
    let mut storage = arena(100, 100, LIMITS, Material::new());
    let world = &mut storage.world();
    for stair in 0..50 {
        world.fill(Region::Rect { origin: v(2 * stair, 99 - stair), size: v(100, 1) }).unwrap();
    }
    let cast = |shape, y: i32| world.cast_shape(shape, v(50.5, y), v(50.5, 99), 0);
    let [x, y] = cast(Shape::Box(v(6, 6)), 0).unwrap().unwrap().normal.unit().to_f64();
    assert_near(x / y, 0.5, 0.01);
    let buried = cast(Shape::Disc(s(2)), 90).unwrap().unwrap();
    assert_eq!(
        (buried.fraction, buried.normal, buried.position),
        (Share::ZERO, Normal::NONE, v(50.5, 90))
    );
    assert_eq!(cast(Shape::Sprite { width: 2, height: 2 }, 0), Err(Error::BadCast));
    assert_eq!(cast(Shape::Disc(s(-1)), 0), Err(Error::BadShape));
}
