//! A simulation that takes part in a comparison, and the evidence of the work that it does.

use std::fmt;

use bitfall::CodePath;
use bitfall::executor::Executor;
use bitfall_benches::worlds;
use bitfall_std::{HeapStorage, Threads};

use crate::race::time;

/// x, y, vx and vy, in pixels and ticks.
pub(crate) type Thing = [f32; 4];

pub(crate) trait Side {
    fn step(&mut self);

    fn things(&mut self) -> Vec<Thing>;

    /// The nanoseconds of a thing's tick, over `ticks`.
    fn time(&mut self, ticks: u32) -> f64 {
        let count = self.things().len() as u32;
        time(count * ticks, || (0..ticks).for_each(|_| self.step()))
    }

    /// Watches some ticks, in the same way for every side. `is_free` tells where things may be.
    fn evidence(
        &mut self,
        ticks: u32,
        gravity: f32,
        is_free: &dyn Fn(f32, f32) -> bool,
    ) -> Evidence {
        let (mut before, mut bounces) = (self.things(), 0);
        for _ in 0..ticks {
            self.step();
            let after = self.things();
            let turned =
                |(a, b): &(&Thing, &Thing)| (b[2] - a[2]).hypot(b[3] - a[3] - gravity) > 0.01;
            bounces += before.iter().zip(&after).filter(turned).count();
            before = after;
        }
        Evidence {
            live: before.iter().filter(|&&[x, y, ..]| is_free(x, y)).count(),
            bounces: bounces / ticks as usize,
            speed: before.iter().map(|thing| thing[2].hypot(thing[3])).sum::<f32>()
                / before.len() as f32,
        }
    }
}

pub(crate) struct Evidence {
    /// Things in the open.
    pub(crate) live: usize,
    /// Things that turned, in a tick.
    pub(crate) bounces: usize,
    pub(crate) speed: f32,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} live, {} bounces a tick, at {:.2} px", self.live, self.bounces, self.speed)
    }
}

pub(crate) fn two_threads() -> Threads {
    Threads::new(2.try_into().expect("not zero"), CodePath::Vector).expect("a second thread")
}

pub(crate) struct Ours<E = CodePath>(pub(crate) HeapStorage, pub(crate) E);

impl<E: Executor> Side for Ours<E> {
    fn step(&mut self) {
        worlds::run(&mut self.0, &mut self.1, 1);
    }

    fn things(&mut self) -> Vec<Thing> {
        let world = self.0.world();
        let bodies = world.bodies().map(|(_, body)| (body.position, body.velocity));
        let all =
            world.particles().map(|particle| (particle.position, particle.velocity)).chain(bodies);
        // Rounded down, so that what lies against a wall does not seem to be in it.
        let coarse = |part: bitfall::Scalar| (part.raw() >> 2) as f32 / 16_384.0;
        all.map(|(at, velocity)| [at.x, at.y, velocity.x, velocity.y].map(coarse)).collect()
    }

    fn time(&mut self, ticks: u32) -> f64 {
        let world = self.0.world();
        let count = (world.particles().len() + world.bodies().count()) as u32;
        time(count * ticks, || worlds::run(&mut self.0, &mut self.1, ticks))
    }
}
