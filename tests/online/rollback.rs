//! The ring: corrections, errors and marked events.

use bitfall::rollback::{Debounce, Game, Mark, Marked, Rollback, RollbackError, Slot};
use bitfall::{
    Body, BodyId, Command, Event, Limits, Material, Setup, Shape, StaticStorage, Store, Vec2, World,
};
use bitfall_std::{HeapRollback, HeapStorage};
use bitfall_tests::script::Script;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::{s, surface, v};
use proptest::prelude::*;

use crate::arena::{Arena, Pad, clean_run, random_inputs, ring};

/// Applies a list of commands. With `true` it fails on one that is refused.
#[derive(Clone)]
pub(crate) struct Scripted(pub(crate) bool);

impl Game for Scripted {
    type Input = Vec<Command>;

    fn step(&mut self, world: &mut World<'_>, input: &Self::Input) -> Result<(), bitfall::Error> {
        for &command in input {
            world.apply(command).err().filter(|_| self.0).map_or(Ok(()), Err)?;
        }
        world.step().map(drop)
    }
}

#[test]
fn the_input_of_tick_10_is_corrected_at_tick_14() {
    let mut inputs = random_inputs(1, 14);
    let (game, mut storage) = Arena::start(1);
    let mut rollback = ring(game, &storage, 8);
    let mut world = storage.world();
    inputs.iter().for_each(|&pads| rollback.advance(&mut world, pads, |_| {}).unwrap());
    let guessed = world.digest();

    assert_eq!(rollback.correct(9, inputs[9]), Ok(false));
    inputs[10][1] = Pad { steer: v(-1, 0), action: 1 };
    assert_eq!(rollback.correct(10, inputs[10]), Ok(true));
    assert_eq!(rollback.input(10), Ok(&inputs[10]));
    assert_eq!(rollback.world_at(11).err(), Some(RollbackError::Unsettled(11)));
    assert_eq!(rollback.replay(&mut world, |_| {}), Ok(4));

    let clean = clean_run(1, &inputs);
    assert!(world.digest() == clean[14].0 && world.digest() != guessed);
    assert_eq!(rollback.ticks(), 7..14);
    for (tick, (digest, game)) in (7..=14).zip(&clean[7..]) {
        assert_eq!(rollback.world_at(tick).unwrap().digest(), *digest);
        assert_eq!(rollback.game_at(tick), Ok(game));
    }
    assert_eq!(rollback.replay(&mut world, |_| {}), Ok(0));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_commands_can_be_taken_back(seed: u64, late in 1..9usize) {
        let (right, wrong) = (Script::random(seed, 40), Script::random(!seed, 40));
        let (mut storage, mut clean) = (right.storage(), right.storage());
        let mut rollback = ring(Scripted(false), &storage, late + 1);
        let mut world = storage.world();
        for tick in 0..40 {
            rollback.advance(&mut world, wrong.ticks[tick].clone(), |_| {}).unwrap();
            if let Some(known) = (tick + 1).checked_sub(late) {
                rollback.correct(known as u32, right.ticks[known].clone()).unwrap();
                rollback.replay(&mut world, |_| {}).unwrap();
                right.play(&mut clean.world(), known + 1);
                let kept = rollback.world_at(known as u32 + 1).unwrap();
                prop_assert_eq!(kept.diff(&clean.world()), None);
                let clean = clean.world();
                prop_assert_eq!(kept.events(), clean.events());
            }
        }
    }

    #[test]
    fn new_less_undone_events_are_those_of_a_clean_run(seed: u64) {
        let (right, wrong) = (random_inputs(seed, 12), random_inputs(!seed, 12));
        let (game, mut storage) = Arena::start(seed);
        let (mut rollback, mut heard) = (ring(game, &storage, 13), [[0; 3]; 12]);
        let kind = |event: &Event| match event {
            Event::Hit(_) => 0,
            Event::Contact(_) => 1,
            _ => 2,
        };
        let mut hear = |marked: Marked| {
            let change = i32::from(marked.is_new()) - i32::from(marked.mark == Mark::Undone);
            heard[marked.tick as usize][kind(&marked.event)] += change;
        };
        let mut world = storage.world();
        wrong.iter().for_each(|&pads| rollback.advance(&mut world, pads, &mut hear).unwrap());
        for tick in [7, 2, 11, 0, 1, 5, 3, 4, 6, 10, 8, 9] {
            rollback.correct(tick, right[tick as usize]).unwrap();
            rollback.replay(&mut world, &mut hear).unwrap();
        }
        let (mut game, mut storage) = Arena::start(seed);
        let mut world = storage.world();
        for (pads, heard) in right.iter().zip(heard) {
            game.step(&mut world, pads).unwrap();
            let count = |which| world.events().iter().filter(|event| kind(event) == which).count() as i32;
            prop_assert_eq!([0, 1, 2].map(count), heard);
        }
    }
}

/// Two balls, each of which hits a wall in the step from tick 3.
fn billiards() -> (HeapStorage, [BodyId; 2], HeapRollback<Scripted>) {
    let mut storage = HeapStorage::new(&Setup::new(64, 64, Limits::new().with_bodies(2))).unwrap();
    let mut world = storage.world();
    let ivory = world.add_material(surface(1.0, 0.0)).unwrap();
    let balls = [10, 40].map(|y| {
        let ball = Body::new(Shape::Disc(s(1)), v(8, y), ivory).with_velocity(v(-2, 0));
        world.spawn_body(ball).unwrap()
    });
    let rollback = ring(Scripted(true), &storage, 8);
    (storage, balls, rollback)
}

#[test]
fn events_are_marked_against_the_last_playing() {
    let (mut storage, [a, b], mut rollback) = billiards();
    let (mut world, mut heard) = (storage.world(), Vec::new());
    let mut hear = |marked: Marked| match marked.event {
        Event::Contact(contact) => heard.push((marked.tick, contact.body, marked.mark)),
        other => panic!("{other:?}"),
    };
    (0..6).for_each(|_| rollback.advance(&mut world, vec![], &mut hear).unwrap());
    // One now hits a little harder and elsewhere, and the other a tick later.
    let nudges = vec![Command::SetVelocity(a, v(-2.1, 1)), Command::SetVelocity(b, v(-1.4, 0))];
    rollback.correct(1, nudges).unwrap();
    rollback.advance(&mut world, vec![], &mut hear).unwrap();
    let first = [(3, a, Mark::Fresh), (3, b, Mark::Fresh)];
    let second = [(3, a, Mark::Repeat), (3, b, Mark::Undone), (4, b, Mark::Late)];
    assert_eq!(heard, [&first[..], &second].concat());
}

/// The ticks at which a ball sounds, when a correction at tick 5 changes its speed from the start.
fn sounds<const N: usize>(mut debounce: Debounce<N>, speed: f64) -> [Vec<u32>; 2] {
    let (mut storage, balls, mut rollback) = billiards();
    let (mut world, mut heard) = (storage.world(), [vec![], vec![]]);
    let mut hear = |marked: Marked| match marked.event {
        Event::Contact(contact) if debounce.admit(&marked) => {
            heard[usize::from(contact.body == balls[1])].push(marked.tick);
        }
        _ => {}
    };
    for tick in 0..12 {
        if tick == 5 {
            rollback.correct(0, vec![Command::SetVelocity(balls[0], v(-speed, 0))]).unwrap();
        }
        rollback.advance(&mut world, vec![], &mut hear).unwrap();
    }
    heard
}

#[test]
fn an_event_that_moves_sounds_once() {
    // The wall is 7 px away. The hit moves earlier, later, and past the present.
    for (speed, tick) in [(4.0, 1), (1.5, 4), (1.1, 6)] {
        let (apart, once, twice) = (u32::abs_diff(tick, 3), vec![3], vec![3, tick]);
        assert_eq!(sounds(Debounce::<2>::new(apart), speed), [once.clone(), once.clone()]);
        assert_eq!(sounds(Debounce::<2>::new(apart - 1), speed), [twice.clone(), once.clone()]);
        // With too little memory, it errs towards sounding.
        assert_eq!(sounds(Debounce::<1>::new(apart), speed), [twice.clone(), once.clone()]);
        assert_eq!(sounds(Debounce::<0>::new(apart), speed), [twice, once]);
    }
}

#[test]
fn it_can_advance_exactly_while_the_guess_stays_in_the_ring() {
    let (mut storage, _, mut rollback) = billiards();
    for now in 0..20 {
        let foretold: Vec<_> = (0..24).map(|tick| rollback.can_advance(tick)).collect();
        rollback.advance(&mut storage.world(), vec![], |_| {}).unwrap();
        let kept = |tick| !matches!(rollback.input(tick), Err(RollbackError::TooOld { .. }));
        assert_eq!(foretold, (0..24).map(kept).collect::<Vec<_>>(), "at tick {now}");
    }
}

#[test]
fn a_correction_outside_the_ring_is_an_error() {
    let (mut storage, _, mut rollback) = billiards();
    let mut world = storage.world();
    assert_eq!(rollback.correct(0, vec![]), Err(RollbackError::NotPlayed(0)));
    (0..20).for_each(|_| rollback.advance(&mut world, vec![], |_| {}).unwrap());
    let too_old = rollback.correct(12, vec![Command::ClearSegments]).unwrap_err();
    assert_eq!(too_old.to_string(), "tick 12 is older than the ring, which goes back to tick 13");
    assert_eq!(rollback.correct(20, vec![]), Err(RollbackError::NotPlayed(20)));
    assert_eq!(rollback.world_at(21).err(), Some(RollbackError::NotPlayed(21)));
    assert_eq!(rollback.replay(&mut world, |_| {}), Ok(0));
    assert_eq!(rollback.correct(13, vec![Command::ClearSegments]), Ok(true));
    assert_eq!(rollback.replay(&mut world, |_| {}), Ok(7));

    world.step().unwrap();
    let meddled = Err(RollbackError::WrongTick { expected: 20, found: 21 });
    assert_eq!(rollback.advance(&mut world, vec![], |_| {}), meddled);
    rollback.reset(Scripted(true));
    rollback.advance(&mut world, vec![], |_| {}).unwrap();
    assert_eq!(rollback.ticks(), 21..22);
}

#[test]
fn a_step_that_fails_is_not_half_applied() {
    let (mut storage, [ball, _], mut rollback) = billiards();
    let mut world = storage.world();
    (0..5).for_each(|_| rollback.advance(&mut world, vec![], |_| {}).unwrap());
    let (before, bad) = (world.digest(), vec![Command::DespawnBody(ball); 2]);
    let refused = RollbackError::World(bitfall::Error::Unknown(Store::Bodies));
    assert_eq!(rollback.advance(&mut world, bad.clone(), |_| {}), Err(refused));
    assert_eq!(world.digest(), before);

    rollback.correct(1, vec![Command::ClearSegments]).unwrap();
    rollback.correct(3, bad).unwrap();
    assert_eq!(rollback.replay(&mut world, |_| {}), Err(refused));
    assert_eq!(rollback.advance(&mut world, vec![], |_| {}), Err(refused));
    assert_eq!(world.tick(), 3);
    rollback.correct(3, vec![]).unwrap();
    assert_eq!(rollback.replay(&mut world, |_| {}), Ok(2));
    assert_eq!(world.digest(), before);
}

#[test]
fn a_ring_that_is_too_small_is_refused() {
    let (mut storage, ..) = billiards();
    let mut short = ring(Scripted(true), &storage, 1);
    assert_eq!(short.advance(&mut storage.world(), vec![], |_| {}), Err(RollbackError::ShortRing));
    let slots = [const { Slot::new(StaticStorage::<0, 0, 1>::new()) }; 2];
    let outcome =
        Rollback::new(Scripted(true), slots).advance(&mut storage.world(), vec![], |_| {});
    let cramped = bitfall::Error::StorageTooSmall { store: Store::Bodies, needed: 2, room: 1 };
    assert_eq!((outcome, storage.world().tick()), (Err(RollbackError::World(cramped)), 0));
}

#[test]
fn a_ring_takes_no_heap() {
    #[derive(Clone)]
    struct Solo(BodyId);

    impl Game for Solo {
        type Input = Vec2;

        fn step(&mut self, world: &mut World<'_>, steer: &Vec2) -> Result<(), bitfall::Error> {
            world.steer(self.0, *steer).and_then(|()| world.step()).map(drop)
        }
    }

    type Room = StaticStorage<0, 0, 1>;
    let counted = allocation_counter::measure(|| {
        let (mut storage, setup) = (Room::new(), Setup::new(64, 64, Limits::new().with_bodies(1)));
        let mut world = World::create(&mut storage, &setup).unwrap();
        let body =
            Body::new(Shape::Disc(s(1)), v(8, 8), world.add_material(Material::new()).unwrap());
        let game = Solo(world.spawn_body(body).unwrap());
        let mut rollback = Rollback::new(game, [const { Slot::new(Room::new()) }; 4]);
        rollback.set_sync_test(3);
        for tick in 0..9 {
            rollback.advance(&mut world, Vec2::ZERO, |_| {}).unwrap();
            rollback.correct(tick, v(1, 0)).unwrap();
        }
    });
    assert_eq!(counted.count_total, 0);
}
