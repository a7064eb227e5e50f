//! Vortices, turbulence, and forces that act only in an area or on a material.

use bitfall::Effect::{ForceArea, ForceMaterial};
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_tests::shorthand::*;

fn sky(forces: &[Force], effects: &[Effect]) -> HeapStorage {
    let limits = Limits::new().with_particles(10_000).with_effects(4).with_bodies(2);
    let mut storage = HeapStorage::new(&Setup::new(400, 400, limits)).unwrap();
    let mut world = storage.world();
    (0..3).for_each(|_| _ = world.add_material(Material::new()).unwrap());
    forces.iter().for_each(|&force| _ = world.add_force(force).unwrap());
    effects.iter().for_each(|&effect| world.add_effect(effect).unwrap());
    storage
}

/// What the next tick gives to still particles of a material at these places.
fn pushes(world: &mut World<'_>, material: u8, places: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    world.clear_particles(Region::Rect { origin: Vec2::ZERO, size: v(400, 400) });
    places.for_each(|at| world.spawn(Particle::new(at, Vec2::ZERO, MaterialId(material))).unwrap());
    world.step().unwrap();
    world.particles().map(|particle| particle.velocity).collect()
}

/// 100 x 100 places, this far apart.
fn grid(pitch: f64) -> impl Iterator<Item = Vec2> + Clone {
    (0..10_000)
        .map(move |at| v(2.0 + f64::from(at % 100) * pitch, 2.0 + f64::from(at / 100) * pitch))
}

#[test]
fn a_vortex_pushes_round_as_its_formula_says() {
    for strength in [0.5, -0.5] {
        let mut storage = sky(&[Vortex::new(v(101, 101), s(strength), s(90)).into()], &[]);
        for (at, push) in grid(2.0).zip(pushes(&mut storage.world(), 0, grid(2.0))) {
            let [x, y] = (at - v(101, 101)).to_f64();
            let each = strength * (1.0 - x.hypot(y) / 90.0).max(0.0) / x.hypot(y);
            assert!(norm(push - v(-y * each, x * each)) < 1e-4, "{at}");
        }
    }
}

#[test]
fn turbulence_is_smooth_and_even_and_gathers_nothing() {
    let mut storage = sky(&[Turbulence::new(s(1), s(16), 50).into()], &[]);
    let mut world = storage.world();
    let wide = pushes(&mut world, 0, grid(3.9));
    let mean = wide.iter().fold(Vec2::ZERO, |sum, &push| sum + push) / s(10_000);
    let size = wide.iter().map(|&push| norm(push)).sum::<f64>() / 10_000.0;
    assert!(norm(mean) < 0.01 && (0.25..0.45).contains(&size), "{mean} {size}");
    assert!(wide.iter().all(|push| push.x.abs().max(push.y.abs()) <= s(1)));

    let fine = pushes(&mut world, 0, grid(0.5));
    let (mut divergence, mut curl) = (0.0, 0.0);
    for at in (101..9899).filter(|at| (1..99).contains(&(at % 100))) {
        let (across, down) = (fine[at + 1] - fine[at - 1], fine[at + 100] - fine[at - 100]);
        assert!(norm(across).max(norm(down)) < 0.3);
        divergence += (across.x + down.y).abs().to_f64();
        curl += (across.y - down.x).abs().to_f64();
    }
    assert!(divergence < curl / 50.0, "{divergence} {curl}");

    // It changes a little in each tick, and wholly in two periods.
    let course: Vec<_> = (0..110).map(|_| pushes(&mut world, 0, grid(3.9).step_by(37))).collect();
    let gap =
        |a: &[Vec2], b: &[Vec2]| a.iter().zip(b).map(|(&a, &b)| norm(a - b)).sum::<f64>() / 271.0;
    assert!(course.windows(2).all(|pair| gap(&pair[0], &pair[1]) < 0.03));
    assert!(gap(&course[0], &course[100]) > size);
}

#[test]
fn a_force_acts_only_in_its_areas_and_on_its_materials() {
    let forces = [
        Air::new(Share::HALF).into(),
        Gravity::DEFAULT.into(),
        Wind::new(v(4, 0), Share::HALF).into(),
    ];
    let effects = [
        ForceArea { force: 2, origin: v(10, 20), size: v(30, 40) },
        ForceArea { force: 2, origin: v(90, 0), size: v(4, 400) },
        ForceMaterial { force: 2, material: MaterialId(1) },
        ForceMaterial { force: 1, material: MaterialId(2) },
    ];
    let mut storage = sky(&forces, &effects);
    let mut world = storage.world();
    for material in 0..3 {
        for (at, push) in grid(1.0).zip(pushes(&mut world, material, grid(1.0))) {
            let (x, y) = (at.x.floor(), at.y.floor());
            let inside = (10..40).contains(&x) && (20..60).contains(&y) || (90..94).contains(&x);
            let wanted = [Vec2::ZERO, v(2 * i32::from(inside), 0), v(0, 0.25)];
            assert_eq!(push, wanted[usize::from(material)], "{at}");
        }
        // Each keeps its own effects when an earlier one goes.
        if material == 0 {
            world.remove_force(0).unwrap();
        }
    }
    let crate_at = |x| Body::new(Shape::Box(v(4, 4)), v(x, 30), MaterialId(1));
    let ids = [20, 60].map(|x| world.spawn_body(crate_at(x)).unwrap());
    world.step().unwrap();
    assert_eq!(ids.map(|id| world.body(id).unwrap().velocity), [v(2, 0), Vec2::ZERO]);
    world.remove_force(1).unwrap();
    assert_eq!(world.effects(), [ForceMaterial { force: 0, material: MaterialId(2) }]);
}

#[test]
fn a_force_confined_to_everything_is_the_plain_force() {
    let forces = [Gravity::new(v(0.1, 0.2), s(2)).into(), Air::DEFAULT.into()];
    let everywhere = [ForceArea { force: 0, origin: Vec2::ZERO, size: v(400, 400) }];
    let [plain, confined] = [&[][..], &everywhere].map(|effects| {
        let mut storage = sky(&forces, effects);
        let mut world = storage.world();
        let cloud = Spray::new(Vec2::ZERO, MaterialId(0)).with_size(v(400, 400)).with_spread(s(9));
        world.spray(cloud, 200).unwrap();
        run(&mut world, 200);
        world.particles().collect::<Vec<_>>()
    });
    assert_eq!(plain, confined);
}
