//! Drawing for LEDs.

use bitfall::draw::{self, Layout, Leds, Rgb};
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_tests::shorthand::*;

const ORANGE: &[[Rgb; 1]] = &[[Rgb::from_hex(0xf08010)]];

fn lit(size: (u16, u16), edges: Edges, places: &[Vec2]) -> HeapStorage {
    let setup = Setup::new(size.0, size.1, Limits::new().with_particles(9)).with_edges(edges);
    let mut storage = HeapStorage::new(&setup.with_terrain(Terrain::Blank)).unwrap();
    let mut world = storage.world();
    let material = world.add_material(Material::new().with_life(0, 8)).unwrap();
    places.iter().for_each(|&at| world.spawn(Particle::new(at, Vec2::ZERO, material)).unwrap());
    storage
}

#[test]
fn each_wiring_numbers_its_leds_as_the_chain_runs() {
    let plain = Layout::matrix(3, 2);
    let snake = plain.with_serpentine(true);
    for (layout, rows) in [
        (plain, [[0, 1, 2], [3, 4, 5]]),
        (snake, [[0, 1, 2], [5, 4, 3]]),
        (snake.with_from_bottom(true), [[5, 4, 3], [0, 1, 2]]),
        (snake.with_from_right(true), [[2, 1, 0], [3, 4, 5]]),
        (plain.with_by_columns(true), [[0, 2, 4], [1, 3, 5]]),
        (snake.with_by_columns(true).with_from_bottom(true), [[1, 2, 5], [0, 3, 4]]),
    ] {
        assert_eq!([0, 1].map(|y| [0, 1, 2].map(|x| layout.index(x, y).unwrap())), rows);
        assert_eq!([(-1, 0), (3, 0), (0, 2)].map(|(x, y)| layout.index(x, y)), [None; 3]);
    }
}

#[test]
fn light_is_kept_whole_and_centred_on_the_particle() {
    let mut random = Random::new(1);
    for height in [1, 6].repeat(200) {
        let at = Vec2::new(s(8) * random.share(), s(height) * random.share());
        let mut buffer = [[0; 3]; 48];
        let leds = Leds::new(Layout::matrix(8, height), ORANGE);
        leds.draw(&lit((8, height), Edges::Wall, &[at]).world(), &mut buffer).unwrap();
        assert_eq!(
            [0, 1, 2].map(|channel| buffer.iter().map(|led| led[channel]).sum::<u8>()),
            [0xf0, 0x80, 0x10]
        );
        let middle = |of: fn(u8) -> u8| {
            (0..)
                .zip(buffer)
                .map(|(index, led)| (f64::from(of(index)) + 0.5) * f64::from(led[0]) / 240.0)
                .sum()
        };
        assert_near(middle(|index| index % 8), at.x.to_f64().clamp(0.5, 7.5), 0.015);
        assert_near(
            middle(|index| index / 8),
            at.y.to_f64().clamp(0.5, f64::from(height) - 0.5),
            0.015,
        );
    }
}

#[test]
fn light_adds_up_crosses_a_seam_and_may_be_sharp() {
    let mut storage =
        lit((4, 1), Edges::all(Edge::Wrap), &[v(0.25, 0.5), v(2.5, 0.5), v(2.5, 0.5)]);
    let (leds, mut buffer) = (Leds::new(Layout::strip(4), ORANGE), [[9; 3]; 5]);
    leds.draw(&storage.world(), &mut buffer).unwrap();
    assert_eq!(buffer, [[180, 96, 12], [0; 3], [255, 255, 32], [60, 32, 4], [9; 3]]);
    leds.with_smooth(false).with_origin((2, 0)).draw(&storage.world(), &mut buffer).unwrap();
    assert_eq!(buffer, [[255, 255, 32], [0; 3], [0; 3], [0; 3], [9; 3]]);
    assert_eq!(leds.draw(&storage.world(), &mut buffer[..3]).unwrap_err().needed, 4);
    assert_eq!(buffer[0], [255, 255, 32]);
}

#[test]
fn colour_follows_age_and_a_tag_wins() {
    let [white, red, blue] = [0xffffff, 0xff0000, 0x0000ff].map(Rgb::from_hex);
    let (materials, tags): ([&[Rgb]; 1], [&[Rgb]; 1]) = ([&[white, red]], [&[blue]]);
    let mut storage = lit((2, 1), Edges::Wall, &[v(0.5, 0.5)]);
    let (mut world, mut buffer) = (storage.world(), [[0; 3]; 2]);
    world.spawn(Particle::new(v(1.5, 0.5), Vec2::ZERO, MaterialId(0)).with_tag(1)).unwrap();
    for age in 0..8 {
        Leds::new(Layout::strip(2), &materials).with_tags(&tags).draw(&world, &mut buffer).unwrap();
        let left = 255.0 * f64::from(8 - age) / 8.0;
        let wanted = [(2.0 * left).min(255.0), (2.0 * left - 255.0).max(0.0), 0.0, left];
        let seen = [buffer[0][0], buffer[0][1], buffer[1][0], buffer[1][2]];
        seen.into_iter()
            .zip(wanted)
            .for_each(|(seen, wanted)| assert_near(seen.into(), wanted, 2.0));
        world.step().unwrap();
    }
}

#[test]
fn a_trail_fades_to_black_and_terrain_is_painted_over_it() {
    let mut storage = lit((2, 2), Edges::Wall, &[]);
    let (mut world, mut buffer) = (storage.world(), [[200; 3]; 4]);
    world.fill(Region::Rect { origin: v(0, 1), size: v(1, 1) }).unwrap();
    let leds = Leds::new(Layout::matrix(2, 2).with_serpentine(true), ORANGE);
    leds.with_kept(128).draw(&world, &mut buffer).unwrap();
    leds.paint(draw::terrain(world.terrain()), Rgb::from_hex(0x010203), &mut buffer).unwrap();
    assert_eq!(buffer, [[100; 3], [100; 3], [100; 3], [1, 2, 3]]);
    (0..100).for_each(|_| leds.with_kept(255).draw(&world, &mut buffer).unwrap());
    assert_eq!(buffer, [[0; 3]; 4]);
}
