//! How water spreads and levels.

use bitfall::Kind::*;
use bitfall::Material;
use bitfall_tests::bytes::Bytes;
use bitfall_tests::shorthand::*;

use crate::sand::{AXES, tilt};
use crate::*;

#[test]
fn it_equals_a_plain_loop_while_all_is_awake() {
    for seed in 0..16 {
        let (width, height) = [(150, 37), (64, 70), (30, 20), (129, 16)][seed as usize / 4];
        let mut storage =
            patchwork(seed, width, height, &[Free, Free, Free, Water, Water, Sand, Rock]);
        let (mut world, down) = (storage.world(), AXES[seed as usize % 4]);
        tilt(&mut world, down.map(f64::from));
        let (mut bytes, any) =
            (Bytes::new(&world, down), world.add_material(Material::new()).unwrap());
        for tick in 0..40 {
            world.set_material(any, Material::new()).unwrap();
            world.step().unwrap();
            (0..2).for_each(|_| bytes.round());
            assert_eq!(
                bytes.differs(&world),
                None,
                "seed {seed}, tick {tick}\n{}",
                picture(&world)
            );
        }
    }
}

#[test]
fn a_wall_of_water_runs_out_level_and_comes_exactly_to_rest() {
    let mut storage = field(300, 80, |x, y| only(Water, x < 50 && y >= 15));
    let mut world = storage.world();
    settle(&mut world, 300);
    // 3,250 px are 10 rows and 250 over.
    let tops: Vec<_> = (0..300).map(|x| top(&world, Water, x).unwrap()).collect();
    assert!(tops.iter().all(|top| [69, 70].contains(top)), "{tops:?}");
    assert_eq!(world.kinds().count(Water), 3250);
    let still = picture(&world);
    world.set_force(0, FREE_FALL).unwrap();
    run(&mut world, 40);
    assert_eq!(picture(&world), still);
}

#[test]
fn both_arms_of_a_u_tube_level_in_seconds() {
    for (left, right, pipe, width) in
        [(10, 10, 10, 60), (40, 3, 1, 200), (1, 30, 2, 90), (100, 100, 4, 900)]
    {
        let mut storage = field(width as u16, 200, |x, y| match (x < left, x >= width - right) {
            (true, _) => only(Water, y >= 10),
            (_, false) if y < 200 - pipe => Rock,
            _ => only(Water, y >= 200 - pipe),
        });
        let mut world = storage.world();
        let water = world.kinds().count(Water);
        let ticks = settle(&mut world, 300);
        let [first, second] = [0, width - 1].map(|x| top(&world, Water, x).unwrap());
        println!("arms of {left} and {right}: {first} and {second} after {ticks} ticks");
        assert!((first - second).abs() <= 1, "{}", picture(&world));
        assert_eq!(world.kinds().count(Water), water);
    }
}

#[test]
fn a_tank_drains_through_its_middle_with_no_side_favoured() {
    let mut storage =
        field(61, 100, |x, y| if y == 40 { only(Rock, x != 30) } else { only(Water, y < 40) });
    let mut world = storage.world();
    for tick in 0..3000 {
        world.step().unwrap();
        let water = places(&world, Water);
        let lean = |keep: &dyn Fn(i32) -> bool| {
            water.iter().filter(|it| keep(it.1)).map(|it| (it.0 - 30).signum()).sum::<i32>().abs()
        };
        assert!(lean(&|y| y < 40).max(lean(&|_| true)) < 30, "tick {tick}\n{}", picture(&world));
        assert_eq!(water.len(), 2440);
        if !world.is_flowing() {
            return assert!(water.iter().all(|it| it.1 >= 60), "{}", picture(&world));
        }
    }
    panic!("it still flows");
}

#[test]
fn its_surface_lies_across_gravity_of_any_direction() {
    for turn in 0..16 {
        let (y, x) = (f64::from(turn) * 23f64.to_radians()).sin_cos();
        let mut storage = field(90, 70, |_, y| only(Water, y >= 45));
        let mut world = storage.world();
        tilt(&mut world, [x, y]);
        settle(&mut world, 600);
        let depths = |kind| {
            places(&world, kind).into_iter().map(|it| f64::from(it.0) * x + f64::from(it.1) * y)
        };
        let (surface, lowest_air) =
            (depths(Water).fold(f64::MAX, f64::min), depths(Free).fold(f64::MIN, f64::max));
        assert!(lowest_air - surface < 1.5, "turn {turn}\n{}", picture(&world));
    }
}

#[test]
fn a_pool_of_more_runs_than_one_search_takes_still_levels() {
    // Two arms, with a closed comb between them whose teeth hold 2,400 runs.
    let mut storage = field(130, 50, |x, y| match (x, y) {
        (0, _) => only(Water, y >= 10),
        (_, 49) => Water,
        (129, _) => Free,
        _ if x % 2 == 0 && y > 10 && x < 128 => Water,
        _ => Rock,
    });
    let mut world = storage.world();
    settle(&mut world, 400);
    let [first, second] = [0, 129].map(|x| top(&world, Water, x).unwrap());
    assert!((first - second).abs() <= 1, "{}", picture(&world));
}
