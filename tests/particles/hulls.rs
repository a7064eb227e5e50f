//! The surface at every face of random terrain, against a hull found by trying all pairs of corners.

use bitfall::{Mask, Random};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::shorthand::*;

/// How many faces to each side count.
const REACH: usize = 5;

/// Faces in a line, all of which rise by 1, -1 or 0 from the hit face's level.
#[derive(Clone, Copy)]
struct Run {
    rise: i32,
    faces: usize,
}

/// The rise of each face of the outline beside the hit one, while it is one staircase. `solid` takes
/// a pixel as steps along the hit face and out from it, the hit one being (0, 0).
fn staircase(solid: impl Fn(i32, i32) -> bool) -> Vec<i32> {
    let (mut rises, mut column, mut level) = (Vec::new(), 1, 0);
    while rises.len() < 2 * REACH {
        // The outline is at the near side of `column`, on top of the pixels of `level`.
        let last = rises.last().copied().unwrap_or(0);
        let rise: i32 = match (solid(column, level + 1), solid(column, level)) {
            _ if last == 1 && solid(column - 1, level + 1) => break,
            (true, _) if last != -1 => 1,
            (_, true) => 0,
            _ if last == -1 && !solid(column - 1, level) => break,
            _ => -1,
        };
        if rise != 0 && rises.contains(&-rise) {
            break;
        }
        (column, level) = (column + 1 - rise.abs(), level + rise);
        rises.push(rise);
    }
    rises
}

/// Treads and risers by turns, as far as they are in reach. The first may have no faces.
fn runs(rises: Vec<i32>) -> Vec<Run> {
    let mut runs = vec![Run { rise: 0, faces: 0 }];
    for (index, rise) in rises.into_iter().enumerate() {
        // The second tread is followed to its end.
        if index >= REACH && runs.len() != 3 {
            break;
        }
        match runs.last_mut() {
            Some(run) if run.rise == rise => run.faces += 1,
            _ => runs.push(Run { rise, faces: 1 }),
        }
    }
    runs
}

/// Cuts one side at its first corner. `tread` is the whole length of the hit face's.
fn cut(runs: &mut Vec<Run>, tread: usize) {
    let long = |index: usize| if index == 0 { tread > 1 } else { runs[index].faces > 1 };
    let corner = (1..runs.len()).find(|&index| long(index - 1) && long(index));
    let ramp = runs.get(2).is_some_and(|next| 2 * next.faces < tread);
    runs.truncate(if ramp { 1 } else { corner.unwrap_or(usize::MAX) });
    if tread > 1 {
        runs.pop_if(|last| last.rise != 0);
    }
}

/// The rise over run of the surface, in the frame of [`staircase`].
fn slope(solid: impl Fn(i32, i32) -> bool) -> (i32, i32) {
    let mut sides = [-1, 1].map(|side| runs(staircase(|along, out| solid(side * along, out))));
    let tread = 1 + sides[0][0].faces + sides[1][0].faces;
    sides.iter_mut().for_each(|runs| cut(runs, tread));
    let [back, front] = sides.each_ref().map(|runs| runs.get(1).map(|riser| riser.rise));
    if back == front {
        return (0, 1);
    }
    // In half pixels from the middle of the hit face.
    let [back, front] = sides.map(|runs| {
        let mut corners = vec![(1, 0)];
        for Run { rise, faces } in runs {
            let (&(away, height), length) = (corners.last().unwrap(), 2 * faces as i32);
            corners.push((away + length * (1 - rise.abs()), height + length * rise));
        }
        corners
    });
    let chords = back.iter().flat_map(|&a| front.iter().map(move |&b| (a, b)));
    let height =
        |(a, b): ((i32, i32), (i32, i32))| f64::from(a.1 * b.0 + b.1 * a.0) / f64::from(a.0 + b.0);
    let (a, b) = chords.max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap();
    (b.1 - a.1, a.0 + b.0)
}

/// Returns how many faces were found tilted.
fn check_every_face(drawing: &Drawing) -> usize {
    // Bits past the width are set, and must count for nothing.
    let (width, height) = (drawing.mask().width(), drawing.mask().height());
    let solid = |x, y| x >= i32::from(width) || drawing.mask().is_solid(x, y);
    let padded = Drawing::new(width.next_multiple_of(8), height, solid);
    let mask = Mask::new(width, height, padded.mask().bytes()).unwrap();

    let mut tilted = 0;
    for (x, y) in (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y))) {
        for (fx, fy) in [(0, -1), (0, 1), (-1, 0), (1, 0)] {
            if !mask.is_solid(x, y) || mask.is_solid(x + fx, y + fy) {
                continue;
            }
            let (rise, run) = slope(|along, out| {
                mask.is_solid(x - fy * along + fx * out, y + fx * along + fy * out)
            });
            let wanted = (fx * run + fy * rise, fy * run - fx * rise);
            let center = v(x, y) + v(0.5, 0.5);
            let normal = mask.cast_ray(center + v(fx, fy), center).unwrap().normal;
            let (nx, ny) = (i32::from(normal.x), i32::from(normal.y));
            assert!(
                nx * wanted.1 == ny * wanted.0 && nx * fx + ny * fy > 0,
                "{normal:?}, not {wanted:?}, at face ({fx}, {fy}) of ({x}, {y}){drawing:?}"
            );
            // A bounce knows level ground by this.
            assert!(rise != 0 || (nx, ny) == (fx, fy), "{normal:?} at ({x}, {y}){drawing:?}");
            tilted += usize::from(rise != 0);
        }
    }
    tilted
}

#[test]
fn hills_with_steps_of_every_length() {
    let (mut random, mut tilted) = (Random::new(1), 0);
    for longest in [2, 3, 5, 8, 12, 16].into_iter().cycle().take(48) {
        let (width, mut tops, mut top) = (33 + random.below(16) as u16, Vec::new(), 3);
        while tops.len() < usize::from(width) {
            tops.extend(vec![top; 1 + random.below(longest) as usize]);
            top =
                (top + [-3, -2, -1, -1, -1, 1, 1, 1, 2, 3][random.below(10) as usize]).clamp(0, 7);
        }
        let ceiling = random.below(2) == 0;
        let solid = |x: i32, y: i32| (if ceiling { 7 - y } else { y }) >= tops[x as usize];
        tilted += check_every_face(&Drawing::new(width, 8, solid));
    }
    assert!(tilted > 500, "{tilted}");
}

#[test]
fn caves_and_noise() {
    let (mut random, mut tilted) = (Random::new(2), 0);
    for seed in 0..6 {
        tilted += check_every_face(&Drawing::caves(seed, 29));
        tilted += check_every_face(&Drawing::new(19, 12, |_, _| random.below(5) < 3));
    }
    assert!(tilted > 500, "{tilted}");
}

#[test]
fn an_even_stair_has_exactly_its_slope() {
    for tread in 1..=4 {
        let stair = Drawing::new(60, 64, |x, y| y > x / tread);
        for x in 20..40 {
            let top = v(x, 0) + v(0.5, 0.5);
            let normal = stair.mask().cast_ray(top, top + v(0, 63)).unwrap().normal;
            assert_eq!(i32::from(normal.y), -tread * i32::from(normal.x), "x = {x}{stair:?}");
        }
    }
}
