//! Ids, limits, the sprites' shared bytes, and saving.

use bitfall::{Error, Mask, Store};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::*;

#[test]
fn a_stale_id_never_names_the_next_body() {
    let mut storage = arena(100, 100, surface(0.0, 0.0));
    let mut world = storage.world();
    let [old, _] = [10, 30].map(|x| add(&mut world, block(8, x, 10)));
    world.despawn_body(old).unwrap();
    let (promised, new) = (world.next_body_id(), add(&mut world, block(8, 50, 10)));
    assert_eq!((promised, new), (Some(new), BodyId { index: 0, generation: 1 }));
    let digest = world.digest();
    assert_eq!(world.teleport(old, v(5, 5)), Err(Error::Unknown(Store::Bodies)));
    assert_eq!(world.despawn_body(old), Err(Error::Unknown(Store::Bodies)));
    assert_eq!(world.spawn_body(block(0, 5, 5)), Err(Error::BadShape));
    assert_eq!(world.spawn_body(block(8, -1, 5)), Err(Error::OutsideWorld));
    assert_eq!(world.set_sprite(new, Mask::EMPTY), Err(Error::SpriteSize));
    let huge = Body::new(Shape::Sprite { width: 200, height: 200 }, v(5, 5), STUFF);
    assert_eq!(world.spawn_body(huge), Err(Error::Full(Store::SpriteBytes)));
    assert_eq!(world.digest(), digest);
    (2..64).for_each(|_| _ = add(&mut world, block(1, 5, 5)));
    assert_eq!(world.spawn_body(block(1, 5, 5)), Err(Error::Full(Store::Bodies)));
}

#[test]
fn a_difference_names_the_body_and_its_field() {
    let [mut first, mut second] = [1, 2].map(|speed| {
        let mut storage = arena(100, 100, surface(0.0, 0.0));
        add(&mut storage.world(), block(8, 10, 10).with_velocity(v(0, speed)));
        storage
    });
    assert_eq!(
        first.world().diff(&second.world()).unwrap().to_string(),
        "body 0, velocity.y: 1 against 2"
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn sprites_keep_their_pixels_as_others_come_and_go(changes in prop::collection::vec((0..3, 1..20u16, 1..9u16, 0..99usize), 1..40)) {
        let mut storage = arena(100, 100, surface(0.0, 0.0));
        let mut world = storage.world();
        let mut kept: Vec<(BodyId, Drawing)> = Vec::new();
        for (change, width, height, pick) in changes {
            let drawing = Drawing::new(width, height, |x, y| (x * 7 + y * 3 + pick as i32) % 5 < 2);
            let old = (change > 0 && !kept.is_empty()).then(|| kept.swap_remove(pick % kept.len()).0);
            match old {
                None => kept.push((world.spawn_sprite(block(1, 50, 50), drawing.mask()).unwrap(), drawing)),
                Some(id) if change == 1 => world.despawn_body(id).unwrap(),
                Some(id) => {
                    world.set_body(id, Body::new(Shape::of(drawing.mask()), v(50, 50), STUFF)).unwrap();
                    bitfall::SpritePatch::split(drawing.mask()).for_each(|patch| world.patch_sprite(id, patch).unwrap());
                    kept.push((id, drawing));
                }
            }
            prop_assert!(kept.iter().all(|(id, drawing)| world.sprite(*id) == Ok(Some(drawing.mask()))));
        }
    }
}
