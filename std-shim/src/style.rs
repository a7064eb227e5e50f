//! The colours of pictures.

use bitfall::draw::Rgb;

/// The colours that a particle goes through as it fades, brightest first. After the last comes the
/// background.
pub type Ramp = Vec<Rgb>;

/// The colours of a picture. Start from the default and set fields.
///
/// A particle has the colour of its tag or, if that is 0, of its material. Those that are not
/// listed take one of eight stock colours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// Of free pixels.
    pub background: Rgb,
    /// Of solid pixels.
    pub terrain: Rgb,
    /// Of solid pixels beside a free one.
    pub rim: Rgb,
    /// Whether each segment shows its normal, as a short line from its middle.
    pub normals: bool,
    /// By material id.
    pub materials: Vec<Option<Ramp>>,
    /// Of tag 1, tag 2 and so on.
    pub tags: Vec<Ramp>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            background: Rgb::from_hex(0x0b0d17),
            terrain: Rgb::from_hex(0x262d47),
            rim: Rgb::from_hex(0x55648f),
            normals: false,
            materials: Vec::new(),
            tags: Vec::new(),
        }
    }
}
