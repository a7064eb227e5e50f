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

#[test]
fn it_does_not_climb_a_stream_of_sand_that_is_poured_into_it() {
    for (width, depth, degrees) in [
        (1, 30, 0),
        (3, 8, 0),
        (10, 30, 0),
        (24, 50, 0),
        (6, 30, 90),
        (6, 30, 190),
        (8, 30, 25),
        (8, 20, 45),
    ] {
        let (y, x) = f64::from(90 - degrees).to_radians().sin_cos();
        let turned = |(column, row): (i32, i32)| {
            let (right, down) = (f64::from(column) - 127.5, f64::from(row) - 127.5);
            [right * y - down * x, right * x + down * y].map(|it| it.floor() as i32)
        };
        // A hopper, whose outlet is 90 px above the floor of a basin.
        let mut storage = field(256, 256, |column, row| match turned((column, row)) {
            [across, down] if across.abs() > 90 || down >= 80 => Rock,
            [across, -12..-10] => only(Rock, !(0..width).contains(&across) && across.abs() < 60),
            [across, -50..-12] => only(Sand, across.abs() < 25),
            [_, down] => only(Water, down >= 80 - depth),
        });
        let mut world = storage.world();
        tilt(&mut world, [x, y]);
        let (water, mut splash) = (world.kinds().count(Water), 0);
        for _ in 0..150 {
            world.step().unwrap();
            let runs = bitfall::draw::kind(world.kinds(), Water);
            let ends =
                runs.flat_map(|it| [it.x, it.x + it.width - 1].map(|x| (x.into(), it.y.into())));
            splash = splash.max(80 - depth - ends.map(|at| turned(at)[1]).min().unwrap());
        }
        // The sand raises the pool by 11 px, and the water beside the stream stands higher.
        let most = 11 + if degrees % 90 == 0 { width / 2 } else { 2 * width };
        assert!(splash <= most, "{splash} px up a stream of {width} px, at {degrees} degrees");
        assert!(places(&world, Sand).into_iter().any(|at| turned(at)[1] == 79));
        assert_eq!(world.kinds().count(Water), water);
    }
}

/// The world after one round, from a picture as [`picture`] draws it.
fn after_a_round(rows: &[&str]) -> Vec<String> {
    let mut storage = field(rows[0].len() as u16, rows.len() as u16, |x, y| {
        Kind::ALL[".#Rs~".find(&rows[y as usize][x as usize..][..1]).unwrap()]
    });
    let mut world = storage.world();
    tilt(&mut world, [0.0, 0.25]);
    run(&mut world, 1);
    picture(&world).lines().map(String::from).collect()
}

#[test]
fn sand_pushes_it_out_on_the_lower_side() {
    let before = ["#.s.#", "##s.#", "##s.#", "##s~#", "##~~#"];
    let after = ["#...#", "##s.#", "##s~#", "##s~#", "##s~#"];
    assert_eq!(after_a_round(&before), after);
    let mirror = |rows: [&str; 5]| rows.map(|it| it.chars().rev().collect::<String>());
    assert_eq!(after_a_round(&mirror(before).each_ref().map(|it| &it[..])), mirror(after));
}

#[test]
fn sand_pushes_it_through_no_dam_and_not_while_both_fall() {
    assert_eq!(after_a_round(&["s#.", "s#.", "ss.", "~##"]), ["~#.", "s#.", "ss.", "s##"]);
    assert_eq!(after_a_round(&[".s.", ".s.", ".~.", "..."]), ["...", ".s.", ".s.", ".~."]);
}

#[test]
fn sand_pushes_it_up_to_64_px_aside() {
    // The far end of a slab of three rows falls on a puddle in a cup, with a way out at x = 0.
    for (puddle, is_pushed) in [(64, true), (65, false)] {
        let mut storage = field(puddle as u16 + 1, 12, |x, y| match y {
            ..3 => only(Sand, x > 0),
            6 if x == puddle => Water,
            6 | 7 if x >= puddle - 1 => Rock,
            _ => Free,
        });
        let mut world = storage.world();
        tilt(&mut world, [0.0, 0.25]);
        run(&mut world, 4);
        let [(x, _)] = places(&world, Water)[..] else { panic!() };
        assert_eq!(x < 4, is_pushed, "{}", picture(&world));
    }
}
