//! The core's drawing, against plain versions.

use bitfall::draw::{self, Rgb};
use bitfall::{Angle, Body, Edges, Limits, Mask, Material, Scalar, Setup, Shape, Vec2};
use bitfall_std::HeapStorage;

#[test]
fn runs_cover_exactly_the_solid_pixels() {
    for width in 1..=33u16 {
        let bytes: Vec<_> = (0..Mask::byte_len(width, 64))
            .map(|index| [0, 0xff, 0xff, (index * 37) as u8, 0][index % 5])
            .collect();
        let mask = Mask::new(width, 64, &bytes).unwrap();
        let drawn =
            draw::terrain(mask).flat_map(|run| (run.x..run.x + run.width).map(move |x| (x, run.y)));
        let all = (0..64).flat_map(|y| (0..width).map(move |x| (x, y)));
        assert!(drawn.eq(all.filter(|&(x, y)| mask.is_solid(x.into(), y.into()))), "{width}");
    }
}

#[test]
fn a_blend_is_the_nearest_to_the_straight_line() {
    for (dark, lit) in [(0, 255), (255, 0), (17, 200), (255, 255)] {
        for brightness in 0..=255 {
            let exact = f64::from(dark)
                + (f64::from(lit) - f64::from(dark)) * f64::from(brightness) / 255.0;
            let blue = Rgb::from_hex(dark).blend(Rgb::from_hex(lit), brightness).blue;
            assert_eq!(f64::from(blue), exact.round());
        }
    }
}

#[test]
fn a_body_covers_the_pixels_that_a_query_finds() {
    let sprite = Mask::new(11, 3, &[0xa5, 0x60, 0xff, 0xe0, 0x18, 0x20]).unwrap();
    let limits = Limits::new().with_bodies(1).with_sprite_bytes(6);
    let mut storage =
        HeapStorage::new(&Setup::new(16, 12, limits).with_edges(Edges::Open)).unwrap();
    let mut world = storage.world();
    let material = world.add_material(Material::new()).unwrap();
    let shapes = [
        Shape::Box(Vec2::from_f64(5.3, 2.0)),
        Shape::Disc(Scalar::from_f64(3.4)),
        Shape::of(sprite),
    ];
    for (shape, step) in shapes.into_iter().flat_map(|shape| (0..40).map(move |step| (shape, step)))
    {
        let position =
            Vec2::from_f64(0.013 + 0.39 * f64::from(step), 11.907 - 0.3 * f64::from(step));
        let id = world.spawn_body(Body::new(shape, position, material)).unwrap();
        if shape == Shape::of(sprite) {
            world.set_sprite(id, sprite).unwrap();
        }
        let runs = draw::bodies(&world).flat_map(|figure| figure.runs());
        let drawn = runs.flat_map(|run| (run.x..run.x + run.width).map(move |x| (x, run.y)));
        let found = (0..12).flat_map(|y| (0..16).map(move |x| (x, y))).filter(|&(x, y)| {
            world.bodies_at(Vec2::from_f64(f64::from(x) + 0.5, f64::from(y) + 0.5), 1).count() == 1
        });
        assert!(drawn.eq(found), "{shape:?} at {position:?}");
        world.despawn_body(id).unwrap();
    }
}

#[test]
fn a_line_has_no_gaps_and_keeps_to_its_course() {
    let center = Vec2::from_f64(20.3, 19.6);
    for degrees in 0..360 {
        let heading = Vec2::from_angle(Angle::from_degrees(degrees), Scalar::from_int(16_000));
        let pixels: Vec<_> = draw::line(center - heading, center + heading, (40, 40)).collect();
        assert!(pixels.len() >= 39, "{degrees}");
        assert!(
            pixels.windows(2).all(|two| two[0]
                .x
                .abs_diff(two[1].x)
                .max(two[0].y.abs_diff(two[1].y))
                == 1)
        );
        let [right, down] = heading.to_f64().map(|part| part / 16_000.0);
        for run in pixels {
            let (x, y) = (f64::from(run.x) + 0.5 - 20.3, f64::from(run.y) + 0.5 - 19.6);
            assert!((x * down - y * right).abs() < 0.51, "{degrees}");
        }
    }
    let far = Vec2::new(Scalar::MAX, Scalar::MAX);
    assert_eq!(draw::line(-far, far, (9, 9)).count(), 9);
}
