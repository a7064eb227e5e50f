//! Bad polygons and joints get an error that names the cause, and change nothing.

use bitfall::{
    Anchor, Chain, Command, Error, Joint, JointError, JointId, JointKind, Motor, Polygon,
    PolygonError, Spring, Store,
};

use super::*;

fn polygon(points: &[(f64, f64)]) -> Result<Polygon, PolygonError> {
    Polygon::new(&points.iter().map(|&(x, y)| v(x, y)).collect::<Vec<_>>())
}

#[test]
fn bad_polygons_are_named() {
    let ring = |count: i32, step: i32| {
        (0..count)
            .map(|at| (TAU * f64::from(at * step) / f64::from(count)).sin_cos())
            .map(|(x, y)| (9.0 * x, 9.0 * y))
            .collect::<Vec<_>>()
    };
    for (points, cause) in [
        (vec![(0.0, 0.0), (1.0, 1.0)], PolygonError::Count),
        (ring(9, 1), PolygonError::Count),
        (ring(5, 2), PolygonError::Concave),
        (vec![(0.0, 0.0), (8.0, 0.0), (2.0, 2.0), (0.0, 8.0)], PolygonError::Concave),
        (vec![(0.0, 0.0), (8.0, 8.0), (8.0, 0.0), (0.0, 8.0)], PolygonError::Concave),
        (vec![(0.0, 0.0), (4.0, 4.0), (8.0, 8.0)], PolygonError::Degenerate),
        (vec![(0.0, 0.0), (40.0, 0.01), (80.0, 0.0)], PolygonError::Degenerate),
        (vec![(3.0, 3.0); 3], PolygonError::Degenerate),
        (vec![(-5000.0, 0.0), (5000.0, 0.0), (0.0, 9.0)], PolygonError::Oversize),
    ] {
        assert_eq!(polygon(&points), Err(cause), "{points:?}");
    }
}

#[test]
fn a_polygon_is_the_same_however_it_is_written() {
    let plain = polygon(&[(0.0, 0.0), (8.0, 0.0), (8.0, 4.0), (0.0, 4.0)]).unwrap();
    let backwards = [(8.0, 4.0), (8.0, 0.0), (0.0, 0.0), (0.0, 4.0)];
    let padded =
        [(0.0, 0.0), (3.0, 0.0), (8.0, 0.0), (8.0, 0.0), (8.0, 4.0), (0.0, 4.0), (0.0, 0.0)];
    assert_eq!([polygon(&backwards), polygon(&padded)], [Ok(plain); 2]);
    assert_eq!(plain.centroid(), v(4, 2));
}

#[test]
fn a_polygon_that_no_body_has_makes_room() {
    let mut storage =
        furnished(&Setup::new(64, 64, LIMITS.with_polygons(1)), Material::new(), [0.0; 2]);
    let mut world = storage.world();
    let [first, second] =
        [4.0, 5.0].map(|side| polygon(&[(0.0, 0.0), (side, 0.0), (0.0, side)]).unwrap());
    let body = Body::new(world.add_polygon(first).unwrap(), v(30, 30), STUFF);
    let id = add(&mut world, body);
    assert_eq!(
        [first, second].map(|it| world.add_polygon(it)),
        [Ok(body.shape), Err(Error::Full(Store::Polygons))]
    );
    world.despawn_body(id).unwrap();
    assert_ne!(world.add_polygon(second).unwrap(), body.shape);
    assert_eq!(world.spawn_body(body), Err(Error::Unknown(Store::Polygons)));
}

#[test]
fn bad_commands_change_nothing() {
    let mut storage = arena(100, 100, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let [a, b] = [20, 40].map(|x| add(&mut world, block(x, 50)));
    let (at, nobody) = (v(30, 50), BodyId { index: 1, generation: 1 });
    let hinge = Joint::hinge(a, Some(b), at);
    let weld = world.add_joint(Joint::weld(a, Some(b), at)).unwrap();
    let (backwards, chain) = (Some([s(2), s(1)]), Chain::new(v(10, 10), v(90, 10), 8, STUFF));
    let kind = |kind| Command::AddJoint(hinge.with_kind(kind));
    let sprite = Body::new(Shape::Sprite { width: 4, height: 4 }, at, STUFF);
    for (command, error) in [
        (Command::AddJoint(Joint::hinge(a, Some(a), at)), JointError::SameBody.into()),
        (Command::AddJoint(Joint::hinge(a, Some(nobody), at)), Error::Unknown(Store::Bodies)),
        (Command::AddJoint(Joint::hinge(a, None, v(9000, 0))), JointError::TooFar.into()),
        (Command::AddJoint(hinge.with_break_at(Some(s(-1)))), JointError::Negative.into()),
        (kind(JointKind::hinge(backwards, None)), JointError::LimitOrder.into()),
        (kind(JointKind::distance(backwards, None)), JointError::LengthOrder.into()),
        (Command::AddJoint(Joint::drag(a, at, Spring::new(s(0), s(0)))), JointError::Spring.into()),
        (Command::SetMotor(weld, Some(Motor::new(s(0), s(1)))), JointError::WrongKind.into()),
        (Command::SetTarget(weld, at), JointError::WrongKind.into()),
        (Command::RemoveJoint(JointId { index: 1, generation: 0 }), Error::Unknown(Store::Joints)),
        (Command::AddChain(Chain::new(at, at, 3, STUFF)), JointError::Links.into()),
        (Command::AddChain(Chain::new(v(0, 9), at, 40, STUFF)), Error::Full(Store::Joints)),
        (Command::AddChain(chain.with_sag(s(200))), Error::OutsideWorld),
        (Command::AddChain(chain.with_end(Anchor::Body(nobody))), Error::Unknown(Store::Bodies)),
        (Command::SpawnBody(sprite.with_rotates(true)), Error::SpriteRotates),
    ] {
        let before = world.digest();
        assert_eq!((world.apply(command), world.digest()), (Err(error), before), "{command:?}");
    }
}

#[test]
fn rotation_takes_room_for_it() {
    let mut storage =
        furnished(&Setup::new(64, 64, Limits::new().with_bodies(1)), Material::new(), [0.0; 2]);
    let refusal = storage.world().spawn_body(block(30, 30)).unwrap_err();
    assert_eq!(refusal.to_string(), "the world's limits do not allow rotation");
}
