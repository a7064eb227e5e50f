//! Capsules and stamps.

use bitfall::{Command, Error, Kind, Mask, Region, Segment, StampPatch, mask};
use bitfall_std::scene::{Options, Scene};

use super::*;

fn pixels(world: &World<'_>) -> impl Iterator<Item = (i32, i32)> + use<> {
    let (width, height) = world.size();
    (0..height.into()).flat_map(move |y| (0..width.into()).map(move |x| (x, y)))
}

#[test]
fn a_capsule_covers_the_pixels_and_bodies_within_its_radius_of_its_line() {
    let (mut filled, mut found) = (0, 0);
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let mut storage = arena(48, 40, LIMITS, Material::new());
        let world = &mut storage.world();
        let reach = [60.0, 60.0, 3000.0][seed as usize % 3];
        let from = v(between(random, -9.0, 57.0), between(random, -9.0, 49.0));
        let way =
            [(); 2].map(|()| between(random, -reach, reach) * f64::from(random.below(5).min(1)));
        let (to, radius) = (from + v(way[0] + 0.001, way[1]), between(random, 0.0, 3.0).powi(2));
        let (line, capsule) =
            (Segment::new(from, to), Region::Capsule { from, to, radius: s(radius) });
        world.fill(capsule).unwrap();
        for (x, y) in pixels(world) {
            let center = [x, y].map(|it| f64::from(it) + 0.5);
            let gap = Piece { radius: radius.max(1e-9), ..Piece::point(center) }.gap_to_line(line);
            let is_solid = world.terrain().is_solid(x, y);
            assert!(gap.abs() < 1e-4 || is_solid == (gap < 0.0), "seed {seed}: {x}, {y}");
            assert_eq!(is_solid, capsule.contains(v(center[0], center[1])), "seed {seed}");
            filled += u32::from(is_solid);
        }
        world.carve(Region::Capsule { from: to, to: from, radius: s(radius) }).unwrap();
        assert!(world.terrain().bytes().iter().all(|&byte| byte == 0), "seed {seed}");

        let center = [between(random, 5.0, 43.0), between(random, 5.0, 35.0)];
        world.spawn_body(Body::new(Shape::Disc(s(5)), v(center[0], center[1]), STUFF)).unwrap();
        let gap = Piece { radius: radius + 5.0, ..Piece::point(center) }.gap_to_line(line);
        assert_eq!(world.bodies_in(capsule, 1).count(), usize::from(gap < 0.0), "seed {seed}");
        found += u32::from(gap < 0.0);
    }
    assert!(filled > 10_000 && found > 20, "{filled} {found}");
}

#[test]
fn a_stamp_changes_the_pixels_under_its_mask_and_its_commands_do_the_same() {
    let random = &mut Random::new(1);
    let mut storage = arena(70, 50, LIMITS, Material::new());
    let mut twin = storage.clone();
    let (world, twin) = (&mut storage.world(), &mut twin.world());
    let mut wanted = [[false; 70]; 50];
    for _ in 0..100 {
        let [width, height] = [(); 2].map(|()| 1 + random.below(45) as u16);
        let bytes: Vec<_> =
            (0..Mask::byte_len(width, height)).map(|_| random.next_u32() as u8).collect();
        let (mask, solid) = (Mask::new(width, height, &bytes).unwrap(), random.below(2) == 0);
        let at = (random.below(110) as i32 - 40, random.below(90) as i32 - 40);
        let kind = if solid { Kind::Solid } else { Kind::Free };
        world.stamp(mask, at, kind).unwrap();
        StampPatch::split(mask, at, kind)
            .for_each(|patch| _ = twin.apply(Command::Stamp(patch)).unwrap());
        for (x, y) in pixels(world) {
            let pixel = &mut wanted[y as usize][x as usize];
            *pixel = if mask.is_solid(x - at.0, y - at.1) { solid } else { *pixel };
            assert_eq!(world.terrain().is_solid(x, y), *pixel);
        }
        assert_eq!(world.diff(twin), None);
    }
}

#[test]
fn a_stamp_wakes_what_rested_on_it_and_needs_writable_terrain() {
    const SHELF: Mask = mask! { "########" };
    let mut storage = arena(40, 40, LIMITS, Material::new());
    let world = &mut storage.world();
    world.add_force(FREE_FALL).unwrap();
    world.stamp(SHELF, (16, 20), Kind::Solid).unwrap();
    let id = world.spawn_body(block([4.0; 2], 20.0, 18.0)).unwrap();
    run(world, 30);
    assert!(world.body(id).unwrap().resting);
    world.stamp(SHELF, (i32::MAX, i32::MIN), Kind::Free).unwrap();
    world.stamp(SHELF, (16, 20), Kind::Free).unwrap();
    run(world, 4);
    assert_eq!(world.body(id).unwrap().position, v(20, 20.5));
    world.lock_terrain();
    assert_eq!(world.stamp(Mask::EMPTY, (0, 0), Kind::Solid), Err(Error::TerrainNotWritable));
}

#[test]
fn a_scene_has_keys_for_all_of_it() {
    let scene = Scene::parse(
        r###"size = [16, 4]
        limits.overlaps = 3
        [[event]]
        tick = 0
        report_contacts = false
        fill = { from = [2, 1.5], to = [10, 1.5], radius = 0.75 }
        stamp = { mask = ["#.#"], at = [4, 1], kind = "free" }"###,
    )
    .unwrap();
    let mut start = scene.start(&Options::default()).unwrap();
    let world = &mut start.storage.world();
    while let Some(command) = start.script.next_due(world) {
        world.apply(command).unwrap();
    }
    assert_eq!(world.terrain().bytes(), [0, 0, 0b0111_0101, 0b1110_0000, 0, 0, 0, 0]);
    assert_eq!((world.reports_contacts(), world.limits().overlaps), (false, 3));
    let refusal =
        Scene::parse("size = [9, 9]\n[[event]]\ntick = 0\ncarve = { from = [1, 1], radius = 2 }");
    assert!(refusal.unwrap_err().to_string().contains("carve.to"));
}
