//! How sand falls and heaps.

use bitfall::Kind::*;
use bitfall::time::Retime;
use bitfall::{Gravity, Kind, World};
use bitfall_tests::bytes::Bytes;
use bitfall_tests::shorthand::*;

use crate::*;

pub(crate) const AXES: [[i32; 2]; 4] = [[0, 1], [1, 0], [0, -1], [-1, 0]];

pub(crate) fn tilt(world: &mut World<'_>, [x, y]: [f64; 2]) {
    world.set_force(0, Gravity::new(v(x / 4.0, y / 4.0), s(4))).unwrap();
}

#[test]
fn it_equals_a_plain_loop_in_which_nothing_sleeps() {
    for seed in 0..16 {
        let (width, height) = [(150, 37), (64, 70), (9, 20), (129, 16)][seed as usize / 4];
        let mut storage = patchwork(seed, width, height, &[Free, Free, Free, Sand, Sand, Rock]);
        let (mut world, down) = (storage.world(), AXES[seed as usize % 4]);
        tilt(&mut world, down.map(f64::from));
        let mut bytes = Bytes::new(&world, down);
        let start = places(&world, Sand);
        for tick in 0..60 {
            world.step().unwrap();
            (0..2).for_each(|_| bytes.round());
            assert_eq!(
                bytes.differs(&world),
                None,
                "seed {seed}, tick {tick}\n{}",
                picture(&world)
            );
        }
        assert_ne!(places(&world, Sand), start);
    }
}

/// The slope of the line that fits some points best, in degrees.
fn degrees(points: &[[f64; 2]]) -> f64 {
    let mean =
        |of: &dyn Fn(&[f64; 2]) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(&|it| it[0]), mean(&|it| it[1]));
    (mean(&|it| (it[0] - x) * (it[1] - y)) / mean(&|it| (it[0] - x).powi(2))).atan().to_degrees()
}

#[test]
fn a_heap_has_a_believable_angle_does_not_lean_and_is_then_still() {
    for (column, height, middle) in [(1, 300, 80), (2, 300, 64), (9, 120, 75), (30, 60, 91)] {
        let is_sand = |x, y| (middle..middle + column).contains(&x) && y < height;
        let mut storage = field(200, 310, |x, y| only(Sand, is_sand(x, y)));
        let mut world = storage.world();
        settle(&mut world, 3000);
        let grains = places(&world, Sand);
        assert_eq!(grains.len() as i32, column * height);
        let mean = grains.iter().map(|it| f64::from(it.0) + 0.5).sum::<f64>() / grains.len() as f64;
        assert_near(mean, f64::from(middle) + f64::from(column) / 2.0, 1.0);
        for side in [0..middle, middle + column..200] {
            let tops = side.filter_map(|x| Some([x, top(&world, Sand, x)?].map(f64::from)));
            assert_near(degrees(&tops.collect::<Vec<_>>()).abs(), 35.0, 10.0);
        }
        // Waking it all moves nothing.
        world.set_force(0, FREE_FALL).unwrap();
        assert!(world.is_flowing() && settle(&mut world, 2) == 2);
        assert_eq!(places(&world, Sand), grains);
    }
}

#[test]
fn it_heaps_against_gravity_of_any_direction() {
    for turn in 0..24 {
        let (y, x) = (f64::from(turn) * 15f64.to_radians()).sin_cos();
        // A shelf across the gravity, and a column above its middle.
        let turned = |column: i32, row: i32| {
            let (right, down) = (f64::from(column) - 63.5, f64::from(row) - 63.5);
            [right * y - down * x, right * x + down * y]
        };
        let mut storage = field(128, 128, |column, row| match turned(column, row) {
            [_, depth] if depth >= 20.0 => Rock,
            [across, depth] => only(Sand, across.abs() < 5.0 && depth > -40.0),
        });
        let mut world = storage.world();
        tilt(&mut world, [x, y]);
        settle(&mut world, 2000);
        let heap: Vec<_> = places(&world, Sand).into_iter().map(|(x, y)| turned(x, y)).collect();
        // A triangle's height is three times that of its centre, and gives its angle with its area.
        let height = 3.0 * heap.iter().map(|it| 20.0 - it[1]).sum::<f64>() / heap.len() as f64;
        let angle = (height * height / heap.len() as f64).atan().to_degrees();
        assert!((25.0..=45.0).contains(&angle), "{angle} at turn {turn}\n{}", picture(&world));
    }
}

#[test]
fn tilting_a_board_pours_it() {
    let mut storage = field(64, 64, |_, y| only(Sand, y >= 54));
    let mut world = storage.world();
    settle(&mut world, 5);
    tilt(&mut world, [-1.0, -1.0]);
    settle(&mut world, 1000);
    // It lies in the corner, with its flanks 11 degrees off the walls.
    let is_in_the_corner = |&(x, y): &(i32, i32)| 5 * x + y < 80 || x + 5 * y < 80;
    assert!(places(&world, Sand).iter().all(is_in_the_corner), "{}", picture(&world));
}

#[test]
fn a_gravity_with_an_area_does_not_move_it() {
    let text = "size = [1, 9]\nforce = [{ type = 'gravity' }, { type = 'gravity', strength = -1, area = [0, 0, 1, 9] }]\n\
        event = [{ tick = 0, fill = { area = [0, 4, 1, 1], kind = 'sand' } }]";
    let scene = bitfall_std::scene::Scene::parse(text).unwrap();
    let mut start = scene.start(&Default::default()).unwrap();
    let mut world = start.storage.world();
    world.apply(start.script.next_due(&world).unwrap()).unwrap();
    settle(&mut world, 20);
    assert_eq!(top(&world, Sand, 0), Some(8));
}

#[test]
fn it_sinks_through_water() {
    let mut storage = field(40, 60, |_, y| if y < 10 { Sand } else { only(Water, y >= 30) });
    let mut world = storage.world();
    settle(&mut world, 500);
    let wanted = |y| if y >= 50 { Sand } else { only(Water, y >= 20) };
    assert!(
        pixels(&world).all(|(x, y)| world.kinds().at(x, y) == wanted(y)),
        "{}",
        picture(&world)
    );
}

#[test]
fn it_falls_as_far_in_a_second_at_any_tick_rate() {
    for rate in [30, 60, 144] {
        let mut storage = field(3, 200, |x, y| only(Sand, (x, y) == (1, 0)));
        let mut world = storage.world();
        world.set_force(0, Retime::new(60, rate).unwrap().force(Gravity::DEFAULT.into())).unwrap();
        run(&mut world, rate.into());
        assert_near(top(&world, Sand, 1).unwrap(), 120.0, 1.0);
    }
}

fn assert_near(value: impl Into<f64>, wanted: f64, tolerance: f64) {
    bitfall_tests::shorthand::assert_near(value.into(), wanted, tolerance);
}

#[test]
fn fills_replace_and_carving_spares_rock() {
    let mut storage = field(5, 3, |x, _| Kind::ALL[x as usize]);
    let mut world = storage.world();
    world.carve(rect(0, 0, 5, 1)).unwrap();
    world.fill_with(rect(0, 1, 5, 1), Water).unwrap();
    world.stamp(bitfall::mask! { "#.#" }, (0, 2), Sand).unwrap();
    assert_eq!(picture(&world), "..R..\n~~~~~\ns#ss~\n");
    world.stamp(bitfall::mask! { "###" "###" }, (1, 0), Free).unwrap();
    assert_eq!(picture(&world), ".....\n~...~\ns#ss~\n");
    world.fill_with(rect(2, 0, 1, 1), Rock).unwrap();
    world.fill_with(rect(2, 0, 1, 1), Free).unwrap();
    assert_eq!(
        Kind::ALL.iter().map(|&it| world.kinds().count(it)).collect::<Vec<_>>(),
        [8, 1, 0, 3, 3]
    );
    assert!(world.terrain().is_solid(0, 2) && !world.terrain().is_solid(0, 1));
}

#[test]
fn a_lone_pixel_falls_along_its_gravity_at_the_pace_of_its_root() {
    for turn in 0..40 {
        let (y, x) = (f64::from(turn) * 9f64.to_radians()).sin_cos();
        let (strength, kind) =
            ([0.01, 0.25, 1.0, 9.0][turn as usize % 4], [Sand, Water][turn as usize / 4 % 2]);
        let mut storage = HeapStorage::new(&setup(260, 260)).unwrap();
        let mut world = storage.world();
        world.add_force(Gravity::new(v(x * strength, y * strength), s(4))).unwrap();
        world.fill_with(rect(130, 130, 1, 1), kind).unwrap();
        let pace = (4.0 * f64::sqrt(strength)).min(8.0);
        run(&mut world, (120.0 / pace).round() as u32);
        let [at] = bitfall::draw::kind(world.kinds(), kind).collect::<Vec<_>>()[..] else {
            panic!()
        };
        for (place, part) in [(at.x, x), (at.y, y)] {
            // The rounds and the drift are each cut to whole ones.
            assert_near(place, 130.0 + 120.0 * part / x.abs().max(y.abs()), 2.0);
        }
    }
}

#[test]
fn runs_and_counts_agree_with_the_pixels() {
    for width in [1, 7, 8, 9, 30, 64, 77] {
        let mut storage = patchwork(width.into(), width, 12, Kind::ALL);
        let world = storage.world();
        for &kind in Kind::ALL {
            let runs: Vec<_> = bitfall::draw::kind(world.kinds(), kind).collect();
            let each =
                runs.iter().flat_map(|it| (it.x..it.x + it.width).map(|x| (x.into(), it.y.into())));
            assert_eq!(each.collect::<Vec<_>>(), places(&world, kind));
            assert!(runs.windows(2).all(|it| it[0].y < it[1].y || it[0].x + it[0].width < it[1].x));
            assert_eq!(world.kinds().count(kind) as usize, places(&world, kind).len());
        }
    }
}
