//! Fireworks, tilted sand and fire on a serpentine matrix of 32 x 32 LEDs. Under QEMU the frames are
//! printed as text.

#![no_std]
#![no_main]

use bitfall::draw::{self, Layout, Leds, Rgb};
use bitfall::{
    Air, Angle, Cone, Edges, Effect, Emitter, Error, Gravity, Kind, Limits, Mask, Material,
};
use bitfall::{Region, Scalar, Setup, Share, Spray, Terrain, Turbulence, Vec2, World};
use bitfall_firmware::{host, println, program};

const OPEN_AIR: Setup<'_> = Setup::new(32, 32, Limits::new().with_particles(200).with_effects(4));
const SAND_BOX: Setup<'_> = OPEN_AIR.with_terrain(Terrain::Kinds(Mask::EMPTY));
const PANEL: Layout = Layout::matrix(32, 32).with_serpentine(true);

type Storage = bitfall::storage_for!(SAND_BOX);
type Chain = [[u8; 3]; PANEL.count()];

program!(run, (Storage, Chain) = (Storage::new(), [[0; 3]; _]));

fn run((storage, chain): &mut (Storage, Chain)) -> i32 {
    let shown = [fireworks, sand, fire].iter().try_for_each(|show| show(storage, chain));
    shown.inspect_err(|error| println!("{error}")).is_err().into()
}

/// In hundredths.
const fn cents(value: i32) -> Scalar {
    Scalar::from_ratio(value, 100)
}

const fn colors<const N: usize>(hex: [u32; N]) -> [Rgb; N] {
    let (mut all, mut index) = ([Rgb::BLACK; N], 0);
    while index < N {
        (all[index], index) = (Rgb::from_hex(hex[index]), index + 1);
    }
    all
}

fn fireworks(storage: &mut Storage, chain: &mut Chain) -> Result<(), Error> {
    const COLORS: [&[Rgb]; 3] =
        [&colors([0xffffff]), &colors([0xfff0a0, 0xff6000, 0x800020]), &colors([0x202030])];
    let mut world = World::create(storage, &OPEN_AIR.with_edges(Edges::Open))?;
    world.add_force(Gravity::new(Vec2::new(Scalar::ZERO, cents(1)), Scalar::ONE))?;
    let rocket = world.add_material(Material::new().with_life(30, 0))?;
    let spark = world.add_material(Material::new().with_life(5, 40))?;
    let smoke = world.add_material(Material::new().with_life(0, 40))?;
    let upwards =
        Cone::new(Angle::from_degrees(270), Angle::from_degrees(12), cents(75), cents(85));
    world.add_effect(Effect::Cone { emitter: 0, cone: upwards })?;
    world.add_effect(Effect::Trail {
        material: rocket,
        every: 2,
        speed: cents(2),
        sparks: smoke,
    })?;
    world.add_effect(Effect::OnDeath {
        material: rocket,
        count: 50,
        speed: cents(55),
        sparks: spark,
    })?;
    world.set_emitter(0, Emitter::new(Spray::new(Vec2::from_int(16, 31), rocket), cents(2)))?;
    glow(&mut world, Leds::new(PANEL, &COLORS).with_kept(150), 96, chain)?;
    show("fireworks", chain);
    Ok(())
}

fn sand(storage: &mut Storage, chain: &mut Chain) -> Result<(), Error> {
    let mut world = World::create(storage, &SAND_BOX)?;
    let disc = |y, radius| Region::Disc {
        center: Vec2::from_int(16, y),
        radius: Scalar::from_int(radius),
    };
    world.fill_with(disc(20, 3), Kind::Rock)?;
    world.fill_with(disc(7, 7), Kind::Sand)?;
    let (gravity, leds) = (world.add_force(Gravity::DEFAULT)?, <Leds<'_>>::new(PANEL, &[]));
    // In place of an accelerometer: upright, then nearly on its left side, then on its right.
    for (name, degrees) in [("sand upright", 90), ("sand left", 170), ("sand right", 10)] {
        for _ in 0..120 {
            let tilt = Vec2::from_angle(Angle::from_degrees(degrees), cents(6));
            world.set_force(gravity, Gravity::new(tilt, Scalar::from_int(2)))?;
            glow(&mut world, leds, 1, chain)?;
            for (kind, color) in [(Kind::Rock, 0x101010), (Kind::Sand, 0xc0a040)] {
                leds.paint(draw::kind(world.kinds(), kind), Rgb::from_hex(color), chain).unwrap();
            }
        }
        show(name, chain);
    }
    Ok(())
}

fn fire(storage: &mut Storage, chain: &mut Chain) -> Result<(), Error> {
    const COLORS: [&[Rgb]; 1] = [&colors([0xa08030, 0xa04000, 0x600800])];
    let mut world = World::create(storage, &OPEN_AIR.with_edges(Edges::Open))?;
    world.add_force(Air::new(Share::from_ratio(1, 12)))?;
    world.add_force(Gravity::new(Vec2::new(Scalar::ZERO, cents(-5)), Scalar::ONE))?;
    world.add_force(Turbulence::new(cents(8), Scalar::from_int(7), 20))?;
    let flame = world.add_material(Material::new().with_life(0, 36))?;
    world.add_effect(Effect::LifeSpread { material: flame, ticks: 8 })?;
    let hearth = Spray::new(Vec2::from_int(9, 30), flame).with_size(Vec2::from_int(14, 2));
    world.set_emitter(0, Emitter::new(hearth, cents(450)))?;
    glow(&mut world, Leds::new(PANEL, &COLORS).with_kept(170), 90, chain)?;
    show("fire", chain);
    Ok(())
}

/// Steps and draws for so many frames.
fn glow(
    world: &mut World<'_>,
    leds: Leds<'_>,
    frames: u32,
    chain: &mut Chain,
) -> Result<(), Error> {
    (0..frames).try_for_each(|_| world.step().map(|_| leds.draw(world, chain).unwrap()))
}

/// In place of a panel's driver.
fn show(name: &str, chain: &Chain) {
    println!("{name}");
    for y in 0..32 {
        let text: [u8; 32] = core::array::from_fn(|x| {
            let level: usize =
                chain[PANEL.index(x as i32, y).unwrap()].map(usize::from).iter().sum();
            b" .:-=+*#@"[level.div_ceil(96)]
        });
        host::print(format_args!("|{}|\n", str::from_utf8(&text).unwrap()));
    }
}
