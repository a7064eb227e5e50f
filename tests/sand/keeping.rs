//! Nothing is lost or made, and nothing passes a wall.

use bitfall::Kind::*;
use bitfall::{Dropped, Edges, Segment};
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use bitfall_tests::soak::{GrainWatch, Tally};
use proptest::prelude::*;

use crate::sand::tilt;
use crate::*;

fn tilts() -> impl Strategy<Value = Vec<[f64; 2]>> {
    prop::collection::vec([-2.0..2.0, -2.0..2.0], 3)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn nothing_is_lost_or_made(seed in 0..1000u64, width in 1..140u16, height in 1..50u16, tilts in tilts()) {
        let mut storage = patchwork(seed, width, height, &[Free, Free, Free, Sand, Water, Solid, Rock]);
        let mut world = storage.world();
        let counts = |world: &World<'_>| [Solid, Rock, Sand, Water].map(|kind| world.kinds().count(kind));
        let (before, fixed) = (counts(&world), places(&world, Solid));
        for gravity in tilts {
            tilt(&mut world, gravity);
            for _ in 0..25 {
                world.step().unwrap();
                prop_assert_eq!(counts(&world), before);
            }
        }
        prop_assert_eq!(places(&world, Solid), fixed);
    }

    #[test]
    fn nothing_passes_a_diagonal_wall_of_one_pixel(middle in 30..100i32, tilts in tilts()) {
        let from_middle = |x: i32, y: i32| (x - middle).abs() + (y - 30).abs();
        let mut storage = field(130, 60, |x, y| match from_middle(x, y) {
            25 => Solid,
            ..18 => if x < middle { Sand } else { Water },
            _ => Free,
        });
        let mut world = storage.world();
        for gravity in tilts {
            tilt(&mut world, gravity);
            run(&mut world, 40);
        }
        let loose = [Sand, Water].map(|kind| places(&world, kind)).concat();
        prop_assert!(loose.iter().all(|&(x, y)| from_middle(x, y) < 25), "{}", picture(&world));
    }

    #[test]
    fn segments_hold_sand_and_water(corners in prop::collection::vec([0..128, 0..96], 3..7), tilts in tilts()) {
        let mut storage = patchwork(1, 64, 48, &[Free, Free, Sand, Water]);
        let mut world = storage.world();
        // On half pixels, so that many sides run through centres.
        let corners: Vec<_> = corners.iter().map(|&[x, y]| v(x, y) * s(0.5)).collect();
        Segment::polygon(&corners).for_each(|side| _ = world.add_segment(side).unwrap());
        let mut watch = GrainWatch::new(&world);
        for gravity in tilts {
            tilt(&mut world, gravity);
            for _ in 0..12 {
                let dropped = world.step().unwrap();
                prop_assert_eq!(watch.judge(&world, dropped, &mut Tally::default()), Ok(()));
            }
        }
    }
}

#[test]
fn a_bowl_of_segments_holds_until_it_is_cleared() {
    let mut storage = field(100, 80, |x, y| {
        if (40..60).contains(&x) && y < 20 { [Sand, Water][y as usize / 10] } else { Free }
    });
    let mut world = storage.world();
    Segment::polyline(&[v(10, 20), v(50, 60), v(90, 20)])
        .for_each(|side| _ = world.add_segment(side).unwrap());
    settle(&mut world, 600);
    let lowest =
        |world: &World<'_>| [Sand, Water].map(|kind| places(world, kind).last().unwrap().1);
    assert!(lowest(&world)[0] == 59 && lowest(&world)[1] < 59, "{}", picture(&world));
    world.clear_segments();
    settle(&mut world, 600);
    assert_eq!(lowest(&world), [79, 79]);
}

#[test]
fn a_circle_holds_from_both_sides() {
    let mut storage = patchwork(3, 140, 60, &[Free, Free, Sand, Water]);
    let mut world = storage.world();
    world.add_segment(Segment::circle(v(63.5, 30.5), s(25))).unwrap();
    let is_inside = |&(x, y): &(i32, i32)| (x - 63).pow(2) + (y - 30).pow(2) <= 625;
    let inside = |world: &World<'_>| {
        [Sand, Water].map(|kind| places(world, kind).into_iter().filter(is_inside).count())
    };
    let before = inside(&world);
    for gravity in [[0.0, 1.0], [1.0, -0.3], [-1.0, -1.0]] {
        tilt(&mut world, gravity);
        run(&mut world, 60);
        assert_eq!(inside(&world), before);
    }
}

#[test]
fn a_one_way_segment_holds_only_from_above() {
    let mut storage = field(20, 40, |_, y| only(Sand, y == 39));
    let mut world = storage.world();
    world.add_segment(Segment::new(v(0, 20), v(20, 20)).with_one_way(true)).unwrap();
    for (down, row) in [(-1.0, 0), (1.0, 19)] {
        tilt(&mut world, [0.0, down]);
        settle(&mut world, 100);
        assert!(places(&world, Sand).iter().all(|it| it.1 == row), "{}", picture(&world));
    }
}

#[test]
fn an_open_edge_takes_what_leaves() {
    let mut storage = field_within(Edges::Open, 70, 40, |x, y| match (x, y) {
        (20..50, 30) => Rock,
        (_, ..10) => Sand,
        _ => only(Water, y < 20),
    });
    let mut world = storage.world();
    settle(&mut world, 1000);
    // A heap on a shelf of 30 px, at a slope of 2 in 3.
    assert!((110..=150).contains(&world.kinds().count(Sand)), "{}", picture(&world));
    assert_eq!(world.kinds().count(Water), 0);
}

#[test]
fn the_soak_would_see_a_leak() {
    let verdict = |faults: &[(Region, Kind)]| {
        let mut storage =
            field(9, 9, |x, y| if x == 4 { Rock } else { only(Sand, (x, y) == (1, 8)) });
        let mut world = storage.world();
        let mut watch = GrainWatch::new(&world);
        faults.iter().for_each(|&(region, kind)| world.fill_with(region, kind).unwrap());
        watch.judge(&world, Dropped::default(), &mut Tally::default())
    };
    let (gone, to) = ((rect(1, 8, 1, 1), Free), |x| (rect(x, 8, 1, 1), Sand));
    assert_eq!(verdict(&[gone, to(2)]), Ok(()));
    assert!(verdict(&[gone]).unwrap_err().contains("gained -1 px of sand"));
    assert!(verdict(&[to(2)]).unwrap_err().contains("gained 1 px of sand"));
    assert!(verdict(&[gone, to(6)]).is_err());
}
