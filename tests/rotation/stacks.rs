//! Bodies that bear each other.

use super::*;

#[test]
fn a_pyramid_of_20_rows_stands_and_sleeps() {
    let mut storage = arena(240, 200, Material::new(), [0.0, G]);
    let (mut world, mut starts) = (storage.world(), Vec::new());
    for row in 0..20 {
        for column in 0..20 - row {
            let body = block(44 + 8 * column + 4 * row, 196 - 8 * row);
            starts.push((add(&mut world, body), body.position));
        }
    }
    let tick = settle(&mut world, 500);
    let moved = starts
        .iter()
        .map(|&(id, start)| norm(get(&world, id).position - start))
        .fold(0.0, f64::max);
    assert!(tick.is_some() && moved <= 0.7, "{tick:?}, {moved}");
    assert!(world.saved_len() <= 400 * starts.len());
    let still: Vec<_> = world.bodies().collect();
    run(&mut world, 50);
    assert!(world.bodies().eq(still));
}

#[test]
fn mass_100_on_mass_1_sinks_under_a_pixel() {
    let mut storage = arena(60, 60, Material::new(), [0.0, G]);
    let mut world = storage.world();
    add(&mut world, block(30, 56));
    let top = add(&mut world, block(30, 48).with_mass(Some(s(100))));
    let depths = (0..600).map(|_| world.step().map(|_| place(&world, top)[1] - 48.0).unwrap());
    let deepest = depths.fold(0.0, f64::max);
    assert!(deepest <= 1.0 && get(&world, top).resting, "{deepest}");
}

#[test]
fn a_column_of_10_stands() {
    let mut storage = arena(100, 200, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let ids: Vec<_> = (0..10)
        .map(|row| {
            add(&mut world, block(50.0 + 0.3 * f64::from(row % 3), 196.0 - 8.1 * f64::from(row)))
        })
        .collect();
    let tick = settle(&mut world, 1500);
    assert!(tick.is_some());
    assert_near(place(&world, ids[9])[1], 124.0, 1.0);
}
