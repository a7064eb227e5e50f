//! Bursts get through a lossy link, once each.

use bitfall::frame::{FrameError, FrameEvent, Section, Sparks};
use bitfall::{Burst, Command, Debris, Explosion, MaterialId};
use bitfall_std::link::Conditions;
use bitfall_tests::shorthand::{s, v};

use crate::session::{DEAD, LOSSY, Session, WRETCHED, blank};

fn announce(session: &mut Session, count: u32) -> Result<(), FrameError> {
    let tick = session.storage.world().tick();
    session.server.announce(Sparks::new(v(8, 9), count, s(2)).to_event(tick))
}

fn counts(events: &[FrameEvent]) -> Vec<u32> {
    events.iter().map(|event| Sparks::from_event(event).unwrap().count).collect()
}

#[test]
fn each_event_is_shown_once_and_in_order() {
    for (seed, conditions) in (0..20).zip([LOSSY, WRETCHED].into_iter().cycle()) {
        let mut session = Session::new(blank(64, 64), conditions, seed);
        session.server.settings.event_ticks = 600;
        for count in 0..150 {
            announce(&mut session, count).unwrap();
            session.run(count % 3 * 7);
        }
        session.run(300);
        assert_eq!(counts(&session.events), Vec::from_iter(0..150), "seed {seed}");
    }
}

#[test]
fn a_flood_is_spread_over_frames_and_a_full_queue_is_an_error() {
    let mut session = Session::new(blank(64, 64), Conditions::CLEAN, 0);
    (0..72).for_each(|count| announce(&mut session, count).unwrap());
    let full = FrameError::StorageTooSmall { section: Section::Events, needed: 73, room: 72 };
    assert_eq!(announce(&mut session, 72), Err(full));
    session.run(120);
    assert_eq!(counts(&session.events), Vec::from_iter(0..72));
}

#[test]
fn old_news_is_not_kept_through_a_silence() {
    let mut session = Session::new(blank(64, 64), DEAD, 0);
    announce(&mut session, 1).unwrap();
    session.run(120);
    announce(&mut session, 2).unwrap();
    session.run(30);
    session.set(LOSSY, LOSSY);
    session.run(120);
    assert_eq!(counts(&session.events), [2]);
}

#[test]
fn commands_that_throw_sparks_become_events() {
    let mut session = Session::new(blank(64, 64), LOSSY, 0);
    let (body, material) = (session.spawn(v(30, 31)), MaterialId::default());
    let debris = Debris::new(material, s(1.5)).with_tag(7);
    for command in [
        Command::Burst(Burst::new(v(5.5, 6)).with_sparks(70_000, s(3.25), material).with_tag(9)),
        Command::Burst(Burst::new(v(1, 1)).with_push(s(9), s(1))),
        Command::Explode(Explosion::new(v(20, 21), s(10)).with_debris(debris)),
        Command::Explode(Explosion::new(v(20, 21), s(10))),
        Command::Shatter(body, debris),
        Command::ClearSegments,
    ] {
        session.server.announce_command(&session.storage.world(), &command).unwrap();
    }
    session.run(90);
    let sparks = session.events.iter().filter_map(Sparks::from_event);
    assert_eq!(
        Vec::from_iter(sparks.map(|sparks| (
            sparks.center,
            sparks.count,
            sparks.speed,
            sparks.tag
        ))),
        [(v(5.5, 6), 70_000, s(3.25), 9), (v(20, 21), 150, s(1.5), 7), (v(30, 31), 16, s(1.5), 7)]
    );
}
