//! Bodies that cannot walk, and walks that are out of range.

use bitfall::{Error, Store, WalkError};
use bitfall_std::scene::Scene;

use super::*;

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let limits = LIMITS.with_walkers(1).with_sprite_bytes(8).with_rotation(true);
    let mut storage = furnished(&Setup::new(60, 60, limits));
    let (body, walk) = (block([6.0, 10.0], 20.0, 20.0), brisk(1.0));
    let Hero { mut world, id } = Hero::new(&mut storage, body, walk);
    let sprite = Body::new(Shape::Sprite { width: 4, height: 4 }, v(9, 9), STUFF);
    for (body, cause) in [
        (body.with_rotates(true), WalkError::Rotates),
        (body.with_sensor(true), WalkError::Sensor),
        (body.with_kinematic(true), WalkError::Kinematic),
        (sprite, WalkError::Shape),
    ] {
        let other = world.spawn_body(body).unwrap();
        let before = world.digest();
        assert_eq!(world.set_walk(other, Some(walk)), Err(Error::BadWalker(cause)));
        assert_eq!(world.set_body(id, body), Err(Error::BadWalker(cause)));
        assert_eq!(world.digest(), before);
    }
    let other = world.spawn_body(body).unwrap();
    let before = world.digest();
    for (walk, cause) in [
        (walk.with_speed(s(-1)), "speed must be from 0 to 256"),
        (walk.with_air_acceleration(s(300)), "acceleration must be from 0 to 256"),
        (walk.with_max_slope(s(17)), "max_slope must be from 0 to 16"),
        (walk.with_snap(s(-1)), "snap must be from 0 to 64"),
    ] {
        let error = world.set_walk(id, Some(walk)).unwrap_err();
        assert_eq!(error.to_string(), format!("a walker's {cause}"));
    }
    assert_eq!(world.jump(id, s(-1)), Err(Error::BadWalker(WalkError::Speed)));
    assert_eq!(world.jump(other, s(1)), Err(Error::Unknown(Store::Walkers)));
    assert_eq!(world.set_walk(other, Some(walk)), Err(Error::Full(Store::Walkers)));
    assert_eq!(world.digest(), before);

    // The next body of that index does not inherit the walk, and the room is free again.
    world.despawn_body(id).unwrap();
    let heir = world.spawn_body(body).unwrap();
    assert_eq!((heir.index, world.walker(heir)), (id.index, Err(Error::Unknown(Store::Walkers))));
    assert_eq!(world.set_walk(other, Some(walk)), Ok(()));
}

#[test]
fn a_scene_names_the_key_of_a_bad_walker() {
    for (keys, message) in [
        ("walk = { speed = 1 }\nsensor = true", "body[0].walk: a walker cannot be a sensor"),
        ("walk = { speed = 1 }\nrotates = true", "body[0].walk: a walker cannot rotate"),
        ("walk = { speed = -1 }", "body[0].walk.speed: "),
        ("walk = { speed = 1, max_slope = 99 }", "body[0].walk.max_slope: "),
        ("walk = {}", "speed"),
        ("[[event]]\ntick = 1\ndrop = 0", "event[0].drop: this body is no walker"),
    ] {
        let text = format!("size = [60, 60]\n[[body]]\nbox = [6, 10]\nposition = [9, 9]\n{keys}");
        let error = Scene::parse(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
