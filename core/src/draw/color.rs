//! Colours, and fading them.

/// A colour of 8 bits a channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
#[repr(C)]
pub struct Rgb {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}

impl Rgb {
    /// All channels off.
    pub const BLACK: Self = Self::from_hex(0);

    /// From `0xRRGGBB`.
    pub const fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self { red, green, blue }
    }

    /// This colour at brightness 0, `lit` at 255, and the nearest to a straight line between.
    #[must_use]
    pub const fn blend(self, lit: Self, brightness: u8) -> Self {
        const fn mix(dark: u8, lit: u8, share: u8) -> u8 {
            let sum = dark as u32 * (255 - share as u32) + lit as u32 * share as u32 + 128;
            // Divides by 255, with no divider.
            ((sum + (sum >> 8)) >> 8) as u8
        }
        Self {
            red: mix(self.red, lit.red, brightness),
            green: mix(self.green, lit.green, brightness),
            blue: mix(self.blue, lit.blue, brightness),
        }
    }

    /// The first colour of `ramp` at brightness 255, then in even steps through the others, and
    /// this colour at 0. Only the first 256 count.
    ///
    /// ```
    /// use bitfall::draw::Rgb;
    ///
    /// const FIRE: [Rgb; 3] = [Rgb::from_hex(0xffffff), Rgb::from_hex(0xffc000), Rgb::from_hex(0xc00000)];
    /// assert_eq!(Rgb::BLACK.along(&FIRE, 255), FIRE[0]);
    /// assert_eq!(Rgb::BLACK.along(&FIRE, 85), FIRE[2]);
    /// ```
    #[must_use]
    pub fn along(self, ramp: &[Self], brightness: u8) -> Self {
        let faded = u32::from(255 - brightness) * ramp.len().min(256) as u32;
        // Divides by 255, with no divider.
        let index = (faded + 1 + (faded >> 8)) >> 8;
        let past = (faded - 255 * index) as u8;
        let stop = |index: u32| {
            ramp.get(index as usize).filter(|_| index < 256).map_or(self, |stop| *stop)
        };
        stop(index).blend(stop(index + 1), past)
    }
}
