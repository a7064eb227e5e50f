//! Shapes, sprites, segments and labels on the client, against the server's world.

use bitfall::frame::{FrameError, Name, Section};
use bitfall::looks::{Looks, Outline};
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
    let lines = game.looks.lines().map(|line| (line.from, line.to));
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
