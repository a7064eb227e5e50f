//! The scene that the Cortex-M0 budgets are held on: a fountain over rough ground.

use bitfall::{Air, Emitter, Error, Force, Gravity, Limits, Mask, Material, MaterialId, Scalar};
use bitfall::{Setup, Share, Spray, Terrain, Vec2, World};

use crate::host;
use crate::measure::{cost, instructions};

/// A flat floor, a steep slope on the left, a gentle one on the right, and a round peg.
const GROUND: [u8; 512] = {
    let (mut bytes, mut pixel) = ([0; 512], 0);
    while pixel < 64 * 64 {
        let (x, y) = (pixel % 64, pixel / 64);
        let peg = (x - 40) * (x - 40) + (y - 36) * (y - 36) <= 16;
        if y >= 60 || y >= 46 + x || 3 * y >= 224 - x || peg {
            bytes[pixel as usize / 8] |= 0x80 >> (x % 8);
        }
        pixel += 1;
    }
    bytes
};

/// Room for 128 particles.
pub const SETUP: Setup<'_> = Setup::new(
    64,
    64,
    Limits::new().with_particles(128).with_materials(1).with_emitters(1).with_events(32),
)
.with_terrain(Terrain::ReadOnly(Mask::new(64, 64, &GROUND).unwrap()));
const AIR: Air = Air::new(Share::from_ratio(1, 256));
const RUBBER: Material = Material::new()
    .with_bounce(Share::from_f64(0.9))
    .with_friction(Share::from_f64(0.02))
    .with_life(88, 40);
const JET: Spray = Spray::new(Vec2::from_int(28, 20), MaterialId(0))
    .with_velocity(Vec2::from_int(0, -1))
    .with_spread(Scalar::from_f64(1.5));

/// The index of the force that follows the air.
pub const PULL: u8 = 1;

/// Starts the fountain in a world of [`SETUP`], under air and then `pull`.
#[inline]
pub fn start(world: &mut World<'_>, pull: impl Into<Force>) -> Result<(), Error> {
    world.add_force(AIR)?;
    world.add_force(pull)?;
    world.add_material(RUBBER)?;
    world.set_emitter(0, Emitter::new(JET, Scalar::ONE))
}

/// Gravity of the default strength, so many degrees from straight down.
pub const fn tilted(degrees: i32, terminal: i32) -> Gravity {
    let angle = bitfall::Angle::from_degrees(90 + degrees);
    Gravity::new(Vec2::from_angle(angle, Scalar::from_ratio(1, 4)), Scalar::from_int(terminal))
}

/// Takes a step. Returns its bytes of stack and its cycles.
#[inline]
pub fn step(world: &mut World<'_>) -> (u32, u32) {
    cost(&mut || {
        if world.step().is_err() {
            host::exit(1);
        }
    })
}

/// How many particles are not at rest.
#[inline]
pub fn awake(world: &World<'_>) -> u32 {
    world.particles().filter(|particle| !particle.resting).count() as u32
}

/// Takes so many steps, and raises `stack` to the most bytes that one takes. Returns the instructions
/// of a moving particle's tick.
pub fn flow(world: &mut World<'_>, ticks: u32, stack: &mut u32) -> u32 {
    let (mut moving, mut cycles) = (0, 0);
    for _ in 0..ticks {
        moving += awake(world);
        let (used, took) = step(world);
        (*stack, cycles) = (used.max(*stack), cycles + took);
    }
    instructions(cycles, moving)
}
