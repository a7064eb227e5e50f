//! The scenes that are part of the library.

use super::{Origin, Scene, SceneError, read};

/// A scene that needs no file.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What it is asked for by.
    pub name: &'static str,
    /// What it shows, in one line.
    pub about: &'static str,
    text: &'static str,
    pub(super) image: &'static [u8],
}

macro_rules! built_in {
    ($name:literal, $about:literal) => {
        built_in!($name, $about, include_bytes!(concat!("../../scenes/", $name, ".png")))
    };
    ($name:literal, $about:literal, $image:expr) => {
        BuiltIn {
            name: $name,
            about: $about,
            text: include_str!(concat!("../../scenes/", $name, ".toml")),
            image: $image,
        }
    };
}

impl BuiltIn {
    /// All of them.
    pub const ALL: &[Self] = &[
        built_in!("cart", "a motor cart crosses hills of pixels and a rope bridge"),
        built_in!("crates", "a ball runs down a ramp into crates, and a charge goes off"),
        built_in!("dam", "a dam bursts on floating crates"),
        built_in!("debris", "sparks pour through a cave while blasts carve it"),
        built_in!("feathers", "feathers against anvils, in air and then in a vacuum"),
        built_in!("fireworks", "rockets leave smoke and burst, and their sparks crackle", &[]),
        built_in!("harbour", "a wrecking ball knocks a tower into water, beside a walker and sand"),
        built_in!("hourglass", "sand runs through an hourglass, which is then tilted"),
        built_in!("wrecker", "a wrecking ball brings down a tower", &[]),
    ];

    /// The one of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|scene| scene.name == name).copied()
    }

    /// Reads it.
    pub fn load(&self) -> Result<Scene, SceneError> {
        read::scene(self.text, Origin::BuiltIn(self))
    }
}
