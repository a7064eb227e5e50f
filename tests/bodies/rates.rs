//! The same commands, retimed for other tick rates.

use bitfall::time::Retime;
use bitfall::{Command, Particle};

use crate::*;

/// For 60 Hz and run at `rate` for two seconds: the height of a jump, the way of a walk, and the way of a
/// particle that slides under tilted gravity.
fn feats(rate: u32, push: fn(BodyId) -> Command) -> [f64; 3] {
    let retime = Retime::new(60, rate as _).unwrap();
    let [mut level, mut tilted] =
        [0, 1].map(|_| HeapStorage::new(&Setup::new(400, 60, LIMITS.with_rotation(true))).unwrap());
    let [mut world, mut tilted] = [level.world(), tilted.world()];
    let apply =
        |world: &mut World<'_>, command| _ = world.apply(retime.command(command, world)).unwrap();
    for (world, x) in [(&mut world, 0.0), (&mut tilted, 0.2)] {
        apply(world, Command::AddForce(Gravity::new(v(x, 0.25), s(8)).into()));
        apply(world, Command::AddMaterial(surface(0.0, 0.2)));
    }
    apply(&mut world, Command::SpawnBody(block(8, 10, 56).with_mass(Some(s(3)))));
    apply(&mut world, Command::SpawnBody(block(8, 30, 56).with_steer(v(1, 0))));
    apply(&mut tilted, Command::Spawn(Particle::new(v(1, 59.99), v(0, 0), STUFF)));
    let ids: Vec<_> = world.bodies().map(|(id, _)| id).collect();
    let mut highest = 56.0;
    for tick in 0..2 * rate {
        if tick == rate / 2 {
            apply(&mut world, push(ids[0]));
        }
        world.step().and(tilted.step()).unwrap();
        highest = get(&world, ids[0]).position.y.to_f64().min(highest);
    }
    let slid = tilted.particles().next().unwrap().position.x.to_f64() - 1.0;
    [56.0 - highest, get(&world, ids[1]).position.x.to_f64() - 30.0, slid]
}

#[test]
fn jumps_walks_and_slides_do_not_depend_on_the_rate() {
    // A pull of a against a friction of f settles at a(1/f - 1/2), and loses 4 ticks in starting.
    let way = |pull: f64| pull * 4.5 * (120.0 - 4.0);
    let pushes: [fn(BodyId) -> Command; 2] =
        [|id| Command::Impulse(id, v(0, -12)), |id| Command::ImpulseAt(id, v(0, -12), v(10, 56))];
    for (rate, push) in [30, 60, 120, 240].into_iter().flat_map(|rate| pushes.map(|it| (rate, it)))
    {
        let [jump, walk, slide] = feats(rate, push);
        assert_near(jump, 30.0, 0.15);
        assert_near(walk, way(0.25), 1.0);
        assert_near(slide, way(0.2), 1.0);
    }
}
