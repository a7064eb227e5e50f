//! Shapes, sprites, segments, joints and labels on the client, against the server's world.

use bitfall::frame::{FrameError, Name, Section};
use bitfall::looks::{JointLookKind, Looks, Outline};
use bitfall::server::{Focus, Interest, Label};
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_std::link::Conditions;
use bitfall_tests::shorthand::{s, v};

use crate::game::Game;
use crate::session::LOSSY;

fn game(conditions: Conditions, seed: u64) -> Game {
    let limits = Limits::new().with_bodies(24).with_sprite_bytes(2000).with_segments(90);
    let mut level = HeapStorage::new(&Setup::new(400, 200, limits)).unwrap();
    level.world().add_material(Material::new()).unwrap();
    Game::new(level, conditions, seed)
}

/// Any change to how things look. One that finds no room is left out.
fn meddle(game: &mut Game, random: &mut Random) {
    let mut world = game.there.world();
    let mut pick = |most: u32| random.below(most) as i32;
    let (at, size) = (v(30 + pick(340), 30 + pick(140)), v(1 + pick(40), 1 + pick(40)));
    let sprite = Shape::Sprite { width: size.x.floor() as u16, height: size.y.floor() as u16 };
    let shape = [Shape::Box(size), Shape::Disc(size.x), sprite, sprite][pick(4) as usize];
    let some = world.bodies().nth(pick(16) as usize);
    match (pick(9), some) {
        (0, Some((id, _))) => world.despawn_body(id).unwrap(),
        (1, Some((id, mut body))) => {
            body.shape = shape;
            _ = world.set_body(id, body);
        }
        (2, Some((id, _))) => {
            let label = Label::default().with_data([pick(256) as u8; 8]);
            game.roster.set_label(id, label).unwrap();
        }
        (3, Some((_, body))) => _ = world.explode(Explosion::new(body.position, s(1 + pick(8)))),
        (4, _) => (0..pick(30)).for_each(|n| _ = world.add_segment(Segment::new(at, v(n, 0)))),
        (5, _) if pick(4) == 0 => world.clear_segments(),
        (6, _) => game.session.interest = Some(Interest::new(Focus::Point(at), s(100))),
        _ => _ = world.spawn_body(Body::new(shape, at, MaterialId(0)).with_kinematic(true)),
    }
}

/// Returns how many damaged sprites it compared.
fn assert_same(game: &mut Game) -> usize {
    let (world, mut damaged) = (game.there.world(), 0);
    for body in game.playback.receiver().newest().unwrap().bodies {
        let id = BodyId { index: body.id, generation: body.generation };
        let look = game.looks.body(body).unwrap();
        let shape = match look.outline {
            Outline::Box(size) => Shape::Box(size),
            Outline::Disc(radius) => Shape::Disc(radius),
            Outline::Sprite { width, height } => Shape::Sprite { width, height },
            other => panic!("{other:?}"),
        };
        assert_eq!((shape, look.data), (world.body(id).unwrap().shape, game.roster.label(id).data));
        let mask = world.sprite(id).unwrap().map(|mask| mask.bytes());
        assert_eq!(game.looks.sprite(body, &mut [0; 200]), mask);
        damaged += usize::from(mask.is_some_and(|bytes| bytes.iter().any(|&byte| byte != 0xff)));
    }
    let lines = game.looks.segments().map(|line| (line.from, line.to));
    assert!(lines.eq(world.segments().map(|segment| (segment.from, segment.to))));
    damaged
}

#[test]
fn the_client_comes_to_have_every_look_over_a_lossy_link() {
    let mut damaged = 0;
    for seed in 0..12 {
        let (mut game, mut random) = (game(LOSSY, seed), Random::new(seed));
        game.session.connection.settings.budget = [1200, 400][seed as usize % 2];
        for _ in 0..4 {
            for _ in 0..100 {
                meddle(&mut game, &mut random);
                game.idle(1);
            }
            game.idle(150);
            assert_eq!(game.session.pending_looks(), 0, "seed {seed}");
            damaged += assert_same(&mut game);
        }
    }
    assert!(damaged > 10);
}

/// The client's joints, placed by its own frame, are the server's between the bodies in that frame.
fn assert_same_joints(game: &mut Game) -> Vec<JointLookKind> {
    let (world, frame) = (game.there.world(), game.playback.receiver().newest().unwrap());
    let find = |id: u16| frame.bodies.iter().find(|body| body.id == id);
    let place = |id: Option<u16>, point: Vec2| {
        let Some(body) = id.and_then(find) else { return point.to_f64() };
        let rotates = game.looks.body(body).unwrap().rotates;
        let turns = if rotates { f64::from(body.angle.raw()) / 65536.0 } else { 0.0 };
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        let ([x, y], center) = (point.to_f64(), body.position.to_f64());
        [center[0] + cos * x - sin * y, center[1] + sin * x + cos * y]
    };
    let mut joints: Vec<_> = world.joints().map(|(_, state)| state.joint).collect();
    joints.retain(|it| [Some(it.a), it.b].iter().flatten().all(|id| find(id.index).is_some()));
    assert_eq!(game.looks.joints().count(), joints.len());
    for (tie, joint) in game.looks.joints().zip(joints) {
        assert_eq!((tie.a, tie.b), (joint.a.index, joint.b.map(|id| id.index)));
        for (got, wanted) in
            [(place(Some(tie.a), tie.from), joint.from), (place(tie.b, tie.to), joint.to)]
        {
            let [x, y] = wanted.to_f64();
            assert!((got[0] - x).hypot(got[1] - y) < 0.5, "{got:?} is not at {wanted:?}");
        }
    }
    game.looks.joints().map(|tie| tie.kind).collect()
}

#[test]
fn joints_come_and_go_with_their_bodies_over_a_lossy_link() {
    use JointLookKind::{Hinge, Rod, Rope, Spring as Soft, Weld};
    let limits = Limits::new().with_bodies(8).with_joints(8).with_polygons(1);
    let mut level = HeapStorage::new(&Setup::new(400, 200, limits)).unwrap();
    let material = level.world().add_material(Material::new()).unwrap();
    let mut game = Game::new(level, LOSSY, 1);
    let mut world = game.there.world();
    let wedge = world.add_polygon(Polygon::new(&[v(0, 0), v(12, 0), v(0, 9)]).unwrap()).unwrap();
    let [a, b, c, far] =
        [(Shape::Box(v(8, 4)), 30), (wedge, 60), (wedge, 90), (wedge, 300)].map(|(shape, x)| {
            let body = Body::new(shape, v(x, 50), material).with_angle(Angle::from_degrees(x));
            world.spawn_body(body).unwrap()
        });
    let unjoined = game.there.clone();
    let mut world = game.there.world();
    let [weld, .., drag] = [
        Joint::weld(a, Some(b), v(45, 52)),
        Joint::hinge(b, Some(c), v(75, 45)),
        Joint::rod(c, v(92, 50), Some(far), v(300, 51)),
        Joint::rope(a, v(28, 50), None, v(30, 5), s(90)),
        Joint::drag(far, v(301, 50), Spring::new(s(12), s(1))),
    ]
    .map(|joint| world.add_joint(joint).unwrap());
    let mut settle = |change: &dyn Fn(&mut Game), wanted: &[JointLookKind]| {
        change(&mut game);
        game.idle(200);
        assert_eq!((&*assert_same_joints(&mut game), game.session.pending_looks()), (wanted, 0));
    };
    settle(&|_| {}, &[Weld, Hinge, Rod, Rope, Soft]);
    settle(&|game| game.there.world().remove_joint(weld).unwrap(), &[Hinge, Rod, Rope, Soft]);
    let near = Some(Interest::new(Focus::Body(a), s(100)));
    settle(&|game| game.session.interest = near, &[Hinge, Rope]);
    let hidden = Label::default().with_hidden(true);
    settle(&|game| game.roster.set_label(b, hidden).unwrap(), &[Rope]);
    settle(&|game| game.session.interest = None, &[Rod, Rope, Soft]);
    settle(&|game| game.there.world().set_target(drag, v(301, 50.25)).unwrap(), &[Rod, Rope, Soft]);
    settle(&|game| game.there = unjoined.clone(), &[]);

    let frame = game.playback.receiver().newest().unwrap();
    let Outline::Polygon(corners) = game.looks.body(&frame.bodies[1]).unwrap().outline else {
        panic!("no polygon")
    };
    assert!([v(-4, -3), v(8, -3), v(-4, 6)].iter().all(|it| corners.contains(it)), "{corners:?}");
}

#[test]
fn names_and_looks_travel_once_and_end_with_their_body() {
    let mut game = game(Conditions::CLEAN, 0);
    let disc = Body::new(Shape::Disc(s(3)), v(9, 9), MaterialId(0));
    let id = game.there.world().spawn_body(disc).unwrap();
    game.roster.set_label(id, Label::new(Name::truncated("Zoë")).with_data(*b"12345678")).unwrap();
    game.idle(30);
    let body = game.playback.receiver().newest().unwrap().bodies[0];
    assert_eq!((body.name.as_str(), &game.looks.body(&body).unwrap().data), ("Zoë", b"12345678"));
    assert!(game.sent[9].len < 24, "{:?}", game.sent[9]);

    let revision = game.looks.revision(id.index);
    game.there.world().despawn_body(id).unwrap();
    game.there.world().spawn_body(disc).unwrap();
    game.idle(6);
    let heir = game.playback.receiver().newest().unwrap().bodies[0];
    assert_eq!((heir.name, game.looks.body(&heir).unwrap().data), (Name::EMPTY, [0; 8]));
    assert!(game.looks.body(&body).is_none() && game.looks.revision(id.index) != revision);
}

#[test]
fn too_few_bytes_are_refused_by_name() {
    let mut game = game(Conditions::CLEAN, 0);
    game.there.world().add_segment(Segment::new(v(0, 0), v(1, 1))).unwrap();
    game.idle(1);
    let refusal = Looks::new([0; 100]).receive(&game.down.receive(0).unwrap());
    assert!(matches!(refusal, Err(FrameError::StorageTooSmall { section: Section::Looks, .. })));
}
