//! The core's drawing, against plain versions.

use bitfall::Mask;
use bitfall::draw::{self, Rgb};

#[test]
fn runs_cover_exactly_the_solid_pixels() {
    for width in 1..=33u16 {
        let bytes: Vec<_> = (0..Mask::byte_len(width, 64))
            .map(|index| [0, 0xff, 0xff, (index * 37) as u8, 0][index % 5])
            .collect();
        let mask = Mask::new(width, 64, &bytes).unwrap();
        let drawn =
            draw::terrain(mask).flat_map(|run| (run.x..run.x + run.width).map(move |x| (x, run.y)));
        let all = (0..64).flat_map(|y| (0..width).map(move |x| (x, y)));
        assert!(drawn.eq(all.filter(|&(x, y)| mask.is_solid(x.into(), y.into()))), "{width}");
    }
}

#[test]
fn a_blend_is_the_nearest_to_the_straight_line() {
    for (dark, lit) in [(0, 255), (255, 0), (17, 200), (255, 255)] {
        for brightness in 0..=255 {
            let exact = f64::from(dark)
                + (f64::from(lit) - f64::from(dark)) * f64::from(brightness) / 255.0;
            let blue = Rgb::from_hex(dark).blend(Rgb::from_hex(lit), brightness).blue;
            assert_eq!(f64::from(blue), exact.round());
        }
    }
}
