//! How many particles one can lead to, by its bursts and trails.

use bitfall::{Effect, Material, MaterialId};

/// The most offspring that a scene is given room for, unless it sets its own limit.
const MOST: u64 = 1 << 22;
/// The same where a material leads back to itself, and so has no bound of its own.
const MOST_ENDLESS: u64 = 1 << 16;

/// A particle and all that comes of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Family {
    /// The most ticks that the particle itself lives.
    pub(super) own_span: Option<u64>,
    /// The most ticks until all have died.
    pub(super) span: Option<u64>,
    /// The most that are alive at once, besides the particle's own room.
    pub(super) offspring: u64,
}

/// The family of each material in a run of `ticks`, and the most offspring to make room for.
pub(super) fn of_each(
    materials: &[Material],
    effects: &[Effect],
    ticks: u32,
) -> (Vec<Family>, u64) {
    let alone = |material: &Material| {
        let span = material.life().map(|life| u64::from(life + material.fade()));
        Family { own_span: span, span, offspring: 0 }
    };
    let mut alone: Vec<_> = materials.iter().map(alone).collect();
    for effect in effects {
        if let Effect::LifeSpread { material, ticks } = *effect {
            let family = &mut alone[usize::from(material.0)];
            family.own_span = family.own_span.map(|span| span + u64::from(ticks));
            family.span = family.own_span;
        }
    }
    // Each round adds a generation. No line without a loop is longer than the list of materials.
    let mut families = alone.clone();
    for _ in 0..=materials.len() {
        let next = with_children(&alone, &families, effects, ticks.into());
        if next == families {
            return (families, MOST);
        }
        families = next;
    }
    let next = with_children(&alone, &families, effects, ticks.into());
    for (family, _) in families.iter_mut().zip(next).filter(|(family, next)| **family != *next) {
        (family.span, family.offspring) = (None, MOST_ENDLESS);
    }
    (families, MOST_ENDLESS)
}

fn with_children(
    alone: &[Family],
    known: &[Family],
    effects: &[Effect],
    ticks: u64,
) -> Vec<Family> {
    let mut families = alone.to_vec();
    let of = |id: MaterialId| known[usize::from(id.0)];
    for effect in effects {
        let (material, child, count) = match *effect {
            Effect::OnDeath { material, count, sparks, .. } => (material, of(sparks), count.into()),
            Effect::Trail { material, every, sparks, .. } => {
                let spans = [of(material).own_span, of(sparks).span];
                let window = spans.into_iter().flatten().min().unwrap_or(ticks);
                (material, of(sparks), window / u64::from(every.max(1)) + 1)
            }
            _ => continue,
        };
        let family = &mut families[usize::from(material.0)];
        let last = family.own_span.zip(child.span).map(|(own, child)| own + child);
        family.span = family.span.zip(last).map(|(span, last)| span.max(last));
        family.offspring = (family.offspring + count * (1 + child.offspring)).min(MOST);
    }
    families
}
