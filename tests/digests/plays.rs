//! What happens in each kind of scene. Each function is called before every tick.

use bitfall::*;

use crate::scene::{Lots, SIDE, at, hundredths};

/// A heap falls and sleeps, and is stirred once.
pub(crate) fn heap(world: &mut World<'_>, lots: &mut Lots) {
    match (world.tick(), lots.any_body(world)) {
        (0, _) => lots.scatter(world, 3, 12),
        (170, Some((id, _))) if lots.one_in(2) => world.despawn_body(id).unwrap(),
        (170, Some((id, _))) => world.impulse(id, lots.vector(300)).unwrap(),
        _ => {}
    }
}

/// Boxes or discs that start exactly on each other, and a shot into them.
pub(crate) fn stack(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        let (square, round) = (Shape::Box(at(8, 8)), Shape::Disc(Scalar::from_int(4)));
        let (shape, columns, shift) =
            (lots.pick(&[square, square, round]), lots.whole(1, 5), lots.pick(&[0, 0, 4]));
        for (row, column) in (0..4).flat_map(|row| (0..columns).map(move |it| (row, it))) {
            let place = at(28 + 8 * column + shift * row, SIDE - 4 - 8 * row);
            let mass = lots.one_in(6).then(|| lots.between(10, 5000));
            let body = Body::new(shape, place, MaterialId(0)).with_rotates(lots.rotation);
            lots.spawn(world, body.with_mass(mass));
        }
    }
    if world.tick() == 70 {
        let body = lots.body(world, at(8, 84));
        let velocity = Vec2::new(lots.between(50, 900), Scalar::ZERO);
        lots.spawn(world, body.with_velocity(velocity));
    }
}

/// A few that are thrown again and again, at any speed and spin.
pub(crate) fn shots(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        lots.scatter(world, 3, 5);
    }
    if let Some((id, _)) = lots.any_body(world).filter(|_| lots.one_in(3)) {
        let most = lots.pick(&[200, 600, 1500, 5000, 25_000]);
        world.set_velocity(id, lots.vector(most)).unwrap();
        _ = world.set_spin(id, lots.spin(20));
    }
}

/// Bodies that are put on each other and into the ground, and ground that is put on them.
pub(crate) fn overlaps(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick().is_multiple_of(50) {
        let (place, spread) = (lots.point(), lots.pick(&[0, 100, 500]));
        for _ in 0..lots.pick(&[2, 4, 15]) {
            let place = place + lots.vector(spread);
            let body = lots.body(world, place).with_kinematic(lots.one_in(12));
            lots.spawn(world, body);
        }
    }
    if let Some((id, body)) = lots.any_body(world).filter(|_| lots.one_in(12)) {
        let center = body.position + lots.vector(600);
        let region = Region::Disc { center, radius: lots.between(100, 700) };
        let commands =
            [Command::Fill(region), Command::Carve(region), Command::Teleport(id, lots.point())];
        _ = world.apply(lots.pick(&commands));
    }
}

/// Lifts, pistons and paddles among loose bodies.
pub(crate) fn pistons(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        for (place, size) in [(at(48, 70), at(50, 4)), (at(12, 84), at(6, 24))] {
            let body = Body::new(Shape::Box(size), place, MaterialId(1)).with_kinematic(true);
            let body = body.with_rotates(lots.rotation && lots.one_in(2));
            let is_one_way = size.x > size.y && lots.one_in(3);
            lots.spawn(world, body.with_one_way(is_one_way));
        }
        lots.scatter(world, 4, 8);
        let ghost = lots.body(world, at(70, 80));
        let ghost = if lots.one_in(2) { ghost.with_sensor(true) } else { ghost.with_one_way(true) };
        lots.spawn(world, ghost);
    }
    if world.tick() % 45 == 20 {
        for (id, body) in world.bodies().filter(|it| it.1.kinematic).collect::<Vec<_>>() {
            let (any, inwards) = (lots.vector(150), Vec2::new(lots.between(20, 200), Scalar::ZERO));
            let upwards = Vec2::new(Scalar::ZERO, lots.between(-100, 100));
            world.set_velocity(id, lots.pick(&[any, inwards, upwards, Vec2::ZERO])).unwrap();
            if body.rotates {
                world.set_spin(id, lots.spin(1)).unwrap();
            }
        }
    }
}

/// Bodies that are steered, that climb steps, and that walk.
pub(crate) fn drivers(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        lots.scatter(world, 5, 7);
        for x in [10, 30, 66, 86] {
            let size = lots.pick(&[at(5, 8), at(5, 8), at(10, 16)]);
            let body = Body::new(Shape::Box(size), at(x, 40), MaterialId(2));
            let step = lots.pick(&[0, 1, 4]);
            let id = lots.spawn(world, body.with_step_height(Scalar::from_int(step))).unwrap();
            let walk = lots.one_in(2).then(|| Walk::new(lots.between(50, 200)));
            world.set_walk(id, walk).unwrap();
        }
    }
    if let Some((id, _)) = lots.any_body(world).filter(|_| lots.one_in(5)) {
        let (way, torque) = (at(lots.whole(-1, 1), 0), lots.between(-100, 100));
        let (steer, jump) = (Command::Steer(id, way), Command::Jump(id, hundredths(300)));
        _ = world.apply(lots.pick(&[steer, steer, steer, jump, Command::SetTorque(id, torque)]));
    }
}

fn joint_kind(lots: &mut Lots) -> JointKind {
    let limits = lots.one_in(2).then(|| [lots.between(-30, 0), lots.between(0, 120)]);
    let motor = lots.one_in(2).then(|| Motor::new(lots.between(-4, 4), lots.between(0, 2000)));
    let range = lots.one_in(2).then(|| [lots.between(0, 800), lots.between(800, 2000)]);
    let spring = lots.one_in(2).then(|| Spring::new(lots.between(100, 5000), lots.between(0, 150)));
    let (hinge, distance) = (JointKind::hinge(limits, motor), JointKind::distance(range, spring));
    lots.pick(&[JointKind::Weld, hinge, hinge, distance, distance])
}

/// Joints of every kind, which are changed, struck and broken.
pub(crate) fn machines(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        lots.scatter(world, 4, 8);
        let all: Vec<_> = world.bodies().collect();
        for (&(a, own), &(b, other)) in all.iter().zip(&all[1..]) {
            let (kind, from) = (joint_kind(lots), own.position + lots.vector(400));
            let is_apart = matches!(kind, JointKind::Distance { .. });
            let to = if is_apart { other.position + lots.vector(200) } else { from };
            let joint = Joint::new(kind, a, from, (!lots.one_in(4)).then_some(b), to);
            let most = lots.one_in(3).then(|| lots.between(10, 1500));
            _ = world.add_joint(joint.with_break_at(most).with_collides(lots.one_in(3)));
        }
        let end = lots.pick(&[Anchor::World, Anchor::Free]);
        let chain = Chain::new(at(16, 52), at(80, 52), lots.pick(&[2, 9, 18]), MaterialId(0));
        world.add_chain(chain.with_end(end).with_sag(lots.between(0, 800))).unwrap();
    }
    let joint = JointId { index: lots.whole(0, 6) as u16, generation: 0 };
    if let Some((id, body)) = lots.any_body(world).filter(|_| world.tick() < 60 && lots.one_in(8)) {
        let motor = Motor::new(lots.between(-3, 3), lots.between(0, 900));
        let commands = [
            Command::ImpulseAt(id, lots.vector(900), body.position + lots.vector(400)),
            Command::SetMotor(joint, Some(motor)),
            Command::SetTarget(joint, lots.point()),
            Command::RemoveJoint(joint),
        ];
        _ = world.apply(lots.pick(&commands));
    }
}

/// Sand and water that are poured over bodies, under a gravity that turns.
pub(crate) fn sand(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        let (origin, size) = (at(0, lots.whole(55, 85)), at(lots.pick(&[40, SIDE]), 20));
        world.fill_with(Region::Rect { origin, size }, Kind::Water).unwrap();
        lots.scatter(world, 4, 4);
    }
    if world.tick() < 90 && lots.one_in(8) {
        let (origin, size) = (lots.point() - at(0, 20), at(lots.whole(1, 20), lots.whole(1, 24)));
        let kind = lots.pick(&[Kind::Sand, Kind::Sand, Kind::Sand, Kind::Water, Kind::Rock]);
        world.fill_with(Region::Rect { origin, size }, kind).unwrap();
    }
    if lots.one_in(60) {
        _ = world.set_force(0, lots.gravity());
    }
}

/// As many small bodies as there is room for, on a tray that is tossed.
pub(crate) fn crowds(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() == 0 {
        let tray = Body::new(Shape::Box(at(84, 3)), at(48, 44), MaterialId(0));
        lots.spawn(world, tray.with_rotates(lots.rotation).with_mass(Some(Scalar::from_int(30))));
        let (columns, size) = lots.pick(&[(39, at(2, 2)), (13, at(2, 2)), (3, at(9, 1))]);
        for nth in (0..39).map(|nth| nth * 7 % 39) {
            let place = Vec2::new(size.x * Scalar::from_int(nth % columns), Scalar::ZERO)
                + at(10, 41 - nth / columns * size.y.floor());
            let shape =
                lots.pick(&[Shape::Box(size), Shape::Box(size), Shape::Disc(size.y * Share::HALF)]);
            let rotates = lots.rotation && columns < 39;
            lots.spawn(world, Body::new(shape, place, MaterialId(1)).with_rotates(rotates));
        }
    }
    if world.tick() % 30 == 5 {
        _ = world.set_velocity(BodyId { index: 0, generation: 0 }, lots.vector(900));
    }
}

/// Sand and water alone, under gravity of any direction, and often along an axis or a diagonal.
pub(crate) fn tilts(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick().is_multiple_of(12) {
        let (origin, size) = (lots.point(), at(lots.whole(4, 30), lots.whole(4, 30)));
        let kind = lots.pick(&[Kind::Sand, Kind::Sand, Kind::Water]);
        world.fill_with(Region::Rect { origin, size }, kind).unwrap();
        let (any, even) = (lots.vector(30), at(lots.whole(-1, 1), lots.whole(-1, 1)));
        let down = lots.pick(&[any, any, even * hundredths(20)]);
        _ = world.set_force(0, Gravity::new(down, MAX_SPEED));
    }
}

/// Short rows and columns in round numbers, as a level has them. Those meet the rules' thresholds exactly.
pub(crate) fn round(world: &mut World<'_>, lots: &mut Lots) {
    // Late enough that little is forgotten by the next digest.
    if !matches!(world.tick() % 20, 0 | 17) {
        return;
    }
    let old: Vec<_> = world.bodies().map(|(id, _)| id).collect();
    old.into_iter().for_each(|id| world.despawn_body(id).unwrap());
    let part = |lots: &mut Lots| {
        let size = lots.pick(&[0, 0, 0, 1, 1, 4, 8, 16, 16, 32, 64, 96, 128, 256, 512]);
        Scalar::from_ratio(size * lots.pick(&[-1, 1]), 256)
    };
    for line in 0..7 {
        // Three start at the left wall, and four on the floor.
        let (along, across, start) = match line {
            0..3 => (at(1, 0), at(0, 1), at(0, 8 + 14 * line)),
            _ => (at(0, -1), at(1, 0), at(20 * line - 42, SIDE)),
        };
        let (mut end, material) = (start, MaterialId(lots.whole(0, 2) as u8));
        let (square, mut last) = (Shape::Box(at(8, 8)), None);
        for _ in 0..lots.whole(2, 4) {
            let shape = lots.pick(&[square, square, square, Shape::Disc(Scalar::from_int(4))]);
            let center = end + along * (Scalar::from_int(4) + part(lots));
            let aside = lots.pick(&[0, 0, 0, 0, 128, 255, 256]);
            let place = center + across * Scalar::from_ratio(aside, 32);
            let velocity =
                along * part(lots) + across * part(lots) * lots.pick(&[Share::ZERO, Share::ONE]);
            let body = Body::new(shape, place, material)
                .with_velocity(velocity)
                .with_mass(Some(Scalar::from_int(lots.pick(&[1, 1, 2, 7]))))
                .with_kinematic(lots.one_in(8))
                .with_rotates(lots.rotation && !lots.one_in(5));
            let id = lots.spawn(world, body);
            if let Some((id, last)) = id.zip(last).filter(|_| lots.rotation && lots.one_in(4)) {
                let ends = [Scalar::ZERO, part(lots).abs()];
                let [period, damping] =
                    [lots.pick(&[1, 2, 4, 16]), lots.whole(0, 1)].map(Scalar::from_int);
                let spring = lots.one_in(2).then(|| Spring::new(period, damping));
                let kind = lots.pick(&[
                    JointKind::Weld,
                    JointKind::hinge(Some(ends), None),
                    JointKind::distance(Some(ends), spring),
                ]);
                let most = lots.one_in(2).then(|| part(lots).abs());
                _ = world.add_joint(Joint::new(kind, id, end, Some(last), end).with_break_at(most));
            }
            (end, last) = (center + along * Scalar::from_int(4), id);
        }
    }
}

/// Light bodies between heavy ones, and crowds on one spot between kinematic walls.
pub(crate) fn jams(world: &mut World<'_>, lots: &mut Lots) {
    if world.tick() != 0 {
        return;
    }
    let (count, gap, y) = (lots.whole(3, 14), lots.pick(&[0, 10, 60]), lots.pick(&[20, SIDE - 2]));
    let (heavy, speed) = (lots.pick(&[1, 2, 30, 1000]), lots.between(100, 900));
    for nth in 0..count {
        let x = Scalar::from_int(8 + 4 * nth) + hundredths(gap * nth);
        let shape = lots.pick(&[
            Shape::Box(at(4, 4)),
            Shape::Box(at(4, 4)),
            Shape::Disc(Scalar::from_int(2)),
        ]);
        let mass = if nth == 0 || nth == count - 1 || lots.one_in(9) { heavy } else { 1 };
        let body = Body::new(shape, Vec2::new(x, Scalar::from_int(y)), MaterialId(0));
        let velocity = Vec2::new(if nth == 0 { speed } else { Scalar::ZERO }, Scalar::ZERO);
        lots.spawn(world, body.with_mass(Some(Scalar::from_int(mass))).with_velocity(velocity));
    }
    for (place, size) in [(at(70, 40), at(2, 30)), (at(60, 50), at(30, 2))] {
        let wall = Body::new(Shape::Box(size), place, MaterialId(1)).with_kinematic(true);
        let velocity = lots.vector(20);
        lots.spawn(world, wall.with_velocity(velocity));
    }
    for _ in 0..lots.pick(&[0, 20]) {
        let body = Body::new(Shape::Box(at(4, 4)), at(65, 45), MaterialId(1));
        lots.spawn(world, body.with_rotates(lots.rotation));
    }
}
