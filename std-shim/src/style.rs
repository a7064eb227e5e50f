//! The colours of pictures.

use bitfall::draw::Rgb;

/// The colours that a particle goes through as it fades, brightest first. After the last comes the
/// background.
pub type Ramp = Vec<Rgb>;

/// The colours of a picture. Start from the default and set fields.
///
/// A particle has the colour of its tag or, if that is 0, of its material, as a body has.
/// Those that are not listed take one of eight stock colours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// Of free pixels.
    pub background: Rgb,
    /// Of solid pixels, and the inside of polygons.
    pub terrain: Rgb,
    /// Of solid pixels beside a free one, and segments.
    pub rim: Rgb,
    /// Of rock.
    pub rock: Rgb,
    /// Of sand.
    pub sand: Rgb,
    /// Of water.
    pub water: Rgb,
    /// By material id.
    pub materials: Vec<Option<Ramp>>,
    /// Of tag 1, tag 2 and so on.
    pub tags: Vec<Ramp>,
    /// Whether segments, and the normals of segments and terrain, are drawn over all else.
    pub overlay: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            background: Rgb::from_hex(0x0b0d17),
            terrain: Rgb::from_hex(0x262d47),
            rim: Rgb::from_hex(0x55648f),
            rock: Rgb::from_hex(0x6b6f80),
            sand: Rgb::from_hex(0xe6c27a),
            water: Rgb::from_hex(0x2468b8),
            materials: Vec::new(),
            tags: Vec::new(),
            overlay: false,
        }
    }
}
