//! What a part of a level is.

use bitfall::Kind;

/// What a layer, an object or a value of a level stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A solid shape stays an outline, and a closed one of another kind is filled with pixels.
    Terrain(Kind),
    /// Outlines that stop only what comes down on them. Tiles and cells give their top edges.
    OneWay,
}

/// Names that say "this collides", in the form of [`plain`].
const WALLS: &str = "barrier block border boundary bound ceiling collidable collide collider \
    collision collisionbox collisionshape floor ground ledge obstacle platform ramp rock roof slope \
    solid static staticbody stone terrain wall";

impl Role {
    pub(super) const FREE: Self = Self::Terrain(Kind::Free);
    pub(super) const SOLID: Self = Self::Terrain(Kind::Solid);

    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("free", Self::FREE),
        ("solid", Self::SOLID),
        ("rock", Self::Terrain(Kind::Rock)),
        ("sand", Self::Terrain(Kind::Sand)),
        ("water", Self::Terrain(Kind::Water)),
        ("one_way", Self::OneWay),
    ];

    /// The one of this name, however it is spelt.
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = plain(name);
        Self::NAMES.iter().find(|(its, _)| plain(its) == name).map(|&(_, role)| role)
    }

    pub(super) fn collides(self) -> bool {
        !matches!(self, Self::Terrain(Kind::Free | Kind::Water))
    }
}

/// Whether a name, or its singular, is a usual word for what collides.
pub(super) fn means_wall(name: &str) -> bool {
    let name = plain(name);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    WALLS.split(' ').any(|word| name.strip_prefix(word).is_some_and(|end| matches!(end, "" | "s")))
}

/// In lower case, and with nothing between words. No word that counts is long.
pub(super) fn plain(name: &str) -> String {
    let letters = name.chars().take(40).filter(|c| !" _-".contains(*c));
    letters.map(|c| c.to_ascii_lowercase()).collect()
}
