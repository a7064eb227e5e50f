//! The comparisons on debris.

use std::panic;

use bitfall_benches::{Level, worlds};

use crate::float::Float;
use crate::race::Race;
use crate::rapier::{Form, Rapier};
use crate::restart::{race, stirred, turn};
use crate::side::{Evidence, Side, Thing};

const COUNT: u32 = 10_000;

/// Of a turn.
const TICKS: u32 = 10;

/// Into how many worlds rapier is offered the balls.
const WORLDS: [usize; 4] = [1, 10, 20, 50];

fn in_level(side: &mut dyn Side) -> Evidence {
    let level = Level::draw();
    side.evidence(TICKS, worlds::GRAVITY, &|x, y| {
        (0.0..Level::WIDTH.into()).contains(&x)
            && (0.0..Level::HEIGHT.into()).contains(&y)
            && !level.mask().is_solid(x as i32, y as i32)
    })
}

pub(crate) fn vs_float() -> Race {
    let level = Level::draw();
    race(
        stirred(worlds::debris(COUNT)),
        TICKS,
        |things| Float::new(level.mask(), things.to_vec()),
        in_level,
    )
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
    let (level, mut ours) = (Level::draw(), stirred(worlds::debris(COUNT)));
    let things = ours.things();
    let deal = |(form, count): (Form, usize), things: &[Thing]| {
        let hands = things.chunks(things.len() / count);
        Dealt(hands.map(|hand| Rapier::debris(level.mask(), form, hand)).collect())
    };
    let (mut best, mut tried) = (None, Vec::new());
    // Rapier 0.36 can panic on some forms of this level. Such a form is out, and the line says so.
    panic::set_hook(Box::new(|_| {}));
    for form in [Form::Boxes, Form::Compound, Form::Voxels, Form::Polyline] {
        let times = WORLDS.map(|count| {
            let time = || turn(&mut deal((form, count), &things), TICKS);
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
    let mut race = race(ours, TICKS, |things| deal(way, things), in_level);
    race.evidence += &format!(
        "; {form:?} in {count} worlds is the fastest of, in ns for {WORLDS:?} worlds, {}",
        tried.join(", ")
    );
    race
}
