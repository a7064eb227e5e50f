//! What the golden recordings are made from. Each must fit `tests/firmware/src/bin/replay.rs`.

use bitfall::Command::{AddForce, AddMaterial, Carve, Fill, SetEmitter, SetForce};
use bitfall::{Air, Attractor, Burst, Command, Edges, Emitter, Gravity, Limits, Mask, MaterialId};
use bitfall::{Region, Setup, Share, Spray, Terrain, Wind};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::script::Script;
use bitfall_tests::shorthand::{FREE_FALL, s, surface, v};

const FIRST: MaterialId = MaterialId(0);

/// Add a script here for each new feature.
pub(crate) fn all() -> Vec<(&'static str, Script)> {
    vec![
        ("fountain", fountain()),
        ("caves", caves()),
        ("storm", storm()),
        ("vast", vast()),
        ("random-1", Script::random(1, 150)),
        ("random-2", Script::random(2, 150)),
        ("random-3", Script::random(3, 150)),
    ]
}

fn lasting(drawing: Drawing) -> Mask<'static> {
    Box::leak(Box::new(drawing)).mask()
}

fn cloud(side: i32, speed: i32, count: u32) -> Command {
    let spray = Spray::new(v(0, 0), FIRST).with_size(v(side, side));
    Command::Spray(spray.with_spread(s(speed)), count)
}

/// An emitter, air, fading and rest, on read-only slopes; then a tilt.
fn fountain() -> Script {
    let valley = lasting(Drawing::new(61, 64, |x, y| y >= 44 + x || 3 * y >= 210 - x));
    let setup = Setup::new(61, 64, Limits::new(128)).with_terrain(Terrain::ReadOnly(valley));
    let jet = Spray::new(v(30, 40), FIRST).with_velocity(v(0, -3)).with_spread(s(1));
    let opening = [
        AddForce(Air::new(Share::from_ratio(1, 64)).into()),
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(surface(0.7, 0.1).with_life(90, 60)),
        SetEmitter(0, Emitter::new(jet, s(0.9))),
    ];
    let tilt = SetForce(1, Gravity::new(v(0.15, 0.2), s(3)).into());
    Script::new(setup, 400).at(0, opening).at(250, [tilt])
}

/// Fast bounces in rough terrain that is carved, filled and blasted.
fn caves() -> Script {
    let caves = Terrain::Writable(lasting(Drawing::caves(7, 64)));
    let blast = Burst::new(v(20.5, 50.5)).with_sparks(28, s(6), FIRST).with_push(s(30), s(9));
    Script::new(Setup::new(64, 64, Limits::new(128)).with_terrain(caves), 400)
        .at(0, [AddForce(FREE_FALL.into()), AddMaterial(surface(0.9, 0.05)), cloud(64, 12, 100)])
        .at(100, [Carve(Region::Disc { center: v(20.5, 50.5), radius: s(11) })])
        .at(101, [Command::Burst(blast)])
        .at(200, [Fill(Region::Rect { origin: v(10, 48), size: v(40, 16) })])
}

/// Wind and an attractor, with open edges.
fn storm() -> Script {
    let opening = [
        AddForce(Wind::new(v(1.5, -0.25), Share::from_f64(0.02)).into()),
        AddForce(Attractor::new(v(100, 100), s(0.4), s(90)).into()),
        AddMaterial(surface(0.5, 0.2).with_mass(s(2.5))),
        cloud(200, 2, 128),
    ];
    Script::new(Setup::new(200, 200, Limits::new(128)).with_edges(Edges::Open), 400).at(0, opening)
}

/// The largest world at the highest speed, where a 32-bit intermediate result would overflow.
fn vast() -> Script {
    let opening = [
        AddForce(Gravity::new(v(-3, 7), s(250)).into()),
        AddForce(Attractor::new(v(8000, 8000), s(-200), s(16_000)).into()),
        AddMaterial(surface(1.0, 0.0)),
        cloud(16_384, 256, 128),
    ];
    Script::new(Setup::new(16_384, 16_384, Limits::new(128)), 200).at(0, opening)
}
