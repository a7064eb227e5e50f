//! The comparisons on debris.
//!
//! Each turn starts both sides from one state, so neither drifts into other work than the other's.

use std::cell::RefCell;
use std::panic;

use bitfall::CodePath;
use bitfall_benches::{Level, worlds};

use crate::float::Float;
use crate::race::Race;
use crate::rapier::{Form, Rapier};
use crate::side::{Ours, Side, TICKS, Thing};

const COUNT: u32 = 10_000;

/// Into how many worlds rapier is offered the balls.
const WORLDS: [usize; 4] = [1, 10, 20, 50];

/// Debris that has long been bouncing.
fn stirred() -> Ours {
    let mut ours = Ours(worlds::debris(COUNT), CodePath::Vector);
    worlds::run(&mut ours.0, &mut ours.1, 200);
    ours
}

/// The time of a turn. Its first tick builds what a side keeps between ticks, and is not counted.
fn turn(side: &mut impl Side) -> f64 {
    side.step();
    side.time(TICKS)
}

/// Races us against the side that `start` makes of our particles.
fn race<S: Side>(start: impl Fn(&[Thing]) -> S) -> Race {
    let (ours, level) = (RefCell::new(stirred()), Level::draw());
    let things = RefCell::new(Vec::new());
    let race = Race::run(
        || {
            things.replace(ours.borrow_mut().things());
            turn(&mut *ours.borrow_mut())
        },
        || turn(&mut start(&things.borrow())),
    );
    let mut ours = ours.into_inner();
    let mut theirs = start(&ours.things());
    let is_free = |x: f32, y: f32| {
        (0.0..Level::WIDTH.into()).contains(&x)
            && (0.0..Level::HEIGHT.into()).contains(&y)
            && !level.mask().is_solid(x as i32, y as i32)
    };
    let [ours, theirs] = [&mut ours as &mut dyn Side, &mut theirs].map(|side| {
        side.step();
        side.evidence(worlds::GRAVITY, &is_free)
    });
    race.with_evidence(format!("ours {ours}; theirs {theirs}"))
}

pub(crate) fn vs_float() -> Race {
    let level = Level::draw();
    race(|things| Float::new(level.mask(), things.to_vec()))
}

/// Balls that never meet can be dealt to several worlds. That spares rapier's broad phase, which
/// walks over pairs of balls before their groups rule them out, in a tree that so much fast
/// movement wears out within a few ticks.
struct Dealt(Vec<Rapier>);

impl Side for Dealt {
    fn step(&mut self) {
        self.0.iter_mut().for_each(Side::step);
    }

    fn things(&mut self) -> Vec<Thing> {
        self.0.iter_mut().flat_map(Side::things).collect()
    }
}

pub(crate) fn vs_rapier() -> Race {
    let (level, things) = (Level::draw(), stirred().things());
    let deal = |(form, count): (Form, usize), things: &[Thing]| {
        let hands = things.chunks(things.len() / count);
        Dealt(hands.map(|hand| Rapier::debris(level.mask(), form, hand)).collect())
    };
    let (mut best, mut tried) = (None, Vec::new());
    // Rapier 0.36 can panic on some forms of this level. Such a form is out, and the line says so.
    panic::set_hook(Box::new(|_| {}));
    for form in [Form::Boxes, Form::Compound, Form::Voxels, Form::Polyline] {
        let times = WORLDS.map(|count| {
            let time = || turn(&mut deal((form, count), &things));
            let Ok(time) = panic::catch_unwind(|| time().min(time())) else {
                return "panics".into();
            };
            if best.is_none_or(|(least, _)| time < least) {
                best = Some((time, (form, count)));
            }
            format!("{time:.0}")
        });
        tried.push(format!("{form:?} {}", times.join("/")));
    }
    drop(panic::take_hook());
    let (_, way @ (form, count)) = best.expect("a form that rapier can run");
    let mut race = race(|things| deal(way, things));
    race.evidence += &format!(
        "; {form:?} in {count} worlds is the fastest of, in ns for {WORLDS:?} worlds, {}",
        tried.join(", ")
    );
    race
}
