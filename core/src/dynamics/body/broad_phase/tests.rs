//! Every search against a look at every body.

extern crate std;

use std::collections::BTreeSet;
use std::vec::Vec;

use super::*;
use crate::math::Random;
use crate::terrain::PixelBox;

fn meet(a: &PixelBox, b: &PixelBox) -> bool {
    a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom
}

#[test]
fn searches_find_exactly_the_areas_that_meet() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let (count, field) = (1 + random.below(1 << (seed % 9)) as usize, 8 << random.below(11));
        let (usual, giants, gaps) = (1 << random.below(6), seed % 3 == 0, seed % 2 == 0);
        let draw = |random: &mut Random| {
            let side = if giants && random.below(10) == 0 { field } else { usual };
            let [left, top] = [(); 2]
                .map(|()| random.below(field) as i32 - [20, 8191][usize::from(seed % 5 == 0)]);
            let [right, bottom] = [left, top].map(|at| at + random.below(side + 1) as i32);
            PixelBox { left, top, right, bottom }
        };
        let mut areas: Vec<_> =
            (0..count).map(|_| (!gaps || random.below(4) > 0).then(|| draw(random))).collect();
        let mut words = std::vec![seed.wrapping_mul(u64::MAX / 7); count * super::WORDS];
        let mut grid = Grid::new(&mut words);
        grid.fill(usual.ilog2() + 1, &mut areas, |_, area| area.map_or(Area::NOWHERE, Area::new));
        for _ in 0..3 {
            let meeting = |area: PixelBox| {
                let found = |&index: &usize| areas[index].is_some_and(|other| meet(&area, &other));
                (0..count).filter(found).collect::<Vec<_>>()
            };
            let (mut pairs, mut wanted) = (BTreeSet::new(), BTreeSet::new());
            grid.pairs(|a, b| pairs.extend((a != b).then_some((a.min(b), a.max(b)))));
            for (index, area) in areas.iter().enumerate() {
                let (area, mut found) =
                    (area.map_or_else(|| draw(random), |_| grid.area(index).pixels()), Vec::new());
                grid.near_in_order(Area::new(area), |other| found.push(other));
                assert_eq!(found, meeting(area), "seed {seed}");
                if areas[index].is_some() {
                    let mut others = BTreeSet::from([index]);
                    grid.neighbours(index, |other| {
                        assert_ne!(other, index);
                        others.insert(other);
                    });
                    assert!(others.iter().eq(&found), "seed {seed}");
                }
                let later =
                    found.into_iter().filter(|&other| other > index && areas[index].is_some());
                wanted.extend(later.map(|other| (index, other)));
            }
            assert_eq!(pairs, wanted, "seed {seed}");
            for _ in 0..random.below(count as u32) {
                let index = random.below(count as u32) as usize;
                if let Some(area) = &mut areas[index] {
                    *area = if random.below(2) == 0 { draw(random) } else { area.grown(1) };
                    grid.place(index, Area::new(*area));
                }
            }
        }
    }
}
