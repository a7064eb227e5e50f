//! A heap of discs that has settled, but does not sleep.

use bitfall::{CodePath, Gravity, MAX_SPEED, Vec2};
use bitfall_benches::worlds::{self, PIT_GRAVITY};

use crate::box2d::Box2d;
use crate::race::Race;
use crate::side::{Ours, Side, Thing};

/// Our side has no switch for sleep. A change of force wakes everything, so its gravity changes by
/// one raw unit in each tick.
struct Sleepless(Ours);

impl Side for Sleepless {
    fn step(&mut self) {
        let mut world = self.0.0.world();
        let pull = PIT_GRAVITY + Vec2::from_raw(0, world.tick() as i32 % 2);
        world.set_force(0, Gravity::new(pull, MAX_SPEED)).expect("the pit has gravity");
        self.0.step();
    }

    fn things(&mut self) -> Vec<Thing> {
        self.0.things()
    }
}

pub(crate) fn vs_box2d() -> Race {
    const SETTLING_TICKS: u32 = 400;
    let mut ours = Sleepless(Ours(worlds::pit(2000), CodePath::Vector));
    let size = ours.0.0.world().size();
    let mut theirs = Box2d::pit(size, PIT_GRAVITY.y.to_f32(), &ours.things());
    (0..SETTLING_TICKS).for_each(|_| (_, _) = (ours.step(), theirs.step()));
    let race = Race::run(|| ours.time(10), || theirs.time(10));

    // A heap whose discs overlap more is lower.
    let heap = |awake: usize, things: Vec<Thing>| {
        let mean =
            |of: &dyn Fn(&Thing) -> f32| things.iter().map(of).sum::<f32>() / things.len() as f32;
        let height = mean(&|thing| f32::from(size.1) - thing[1]);
        let speed = mean(&|thing| thing[2].hypot(thing[3]));
        format!("{awake} awake, {height:.1} px up and at {speed:.3} px in the mean")
    };
    let awake = ours.0.0.world().bodies().filter(|(_, body)| !body.resting).count();
    race.with_evidence(format!(
        "ours {}, kept awake by a raw unit of gravity each tick; theirs {}",
        heap(awake, ours.things()),
        heap(theirs.awake(), theirs.things())
    ))
}
