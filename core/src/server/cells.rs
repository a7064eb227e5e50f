//! A world's things, as the cells of [`Looks`](crate::looks::Looks).

use crate::client::looks::cell::{self, Cell, Dressed, LINES, Layout, Lines, PAGE_BYTES};
use crate::client::looks::{self, Corners, JointLookKind, Look, Outline, SegmentLook};
use crate::dynamics::body::contact::FIXED;
use crate::dynamics::body::joint::Tie;
use crate::{BodyId, JointKind, Limits, Segment, Shape, Vec2, WorldRef};

pub(super) const fn layout(limits: &Limits) -> Layout {
    // Each sprite may end in a page that is not full.
    let pages = limits.sprite_bytes / PAGE_BYTES as u32 + limits.bodies;
    Layout {
        bodies: limits.bodies,
        ties: limits.joints,
        lines: limits.segments.div_ceil(LINES as u32),
        pages: if limits.sprite_bytes == 0 { 0 } else { pages },
    }
}

/// The bytes that a client's [`Looks`](crate::looks::Looks) needs for a world of these limits.
pub const fn looks_bytes(limits: &Limits) -> usize {
    layout(limits).cells() * looks::KEPT_BYTES
}

/// 0 only for zeros, as far as chance allows.
pub(super) fn hash(seed: u32, bytes: &[u8]) -> u32 {
    let mix =
        |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|word| u64::from_le_bytes(*word));
    let hash = words.chain(rest.iter().map(|&byte| byte.into())).fold(seed.into(), mix);
    (hash >> 32) as u32 ^ hash as u32
}

pub(super) fn dressed(world: &WorldRef<'_>, id: BodyId, data: [u8; 8]) -> Option<Dressed> {
    let slot = world.body_slots().get(usize::from(id.index));
    let slot = slot.filter(|slot| slot.live && slot.generation == id.generation)?;
    let (outline, first_page) = match slot.body.shape {
        Shape::Box(size) => (Outline::Box(size), 0),
        Shape::Disc(radius) => (Outline::Disc(radius), 0),
        Shape::Sprite { width, height } => (
            Outline::Sprite { width, height },
            slot.sprite_at / PAGE_BYTES as u32 + u32::from(id.index),
        ),
        Shape::Polygon(id) => {
            let polygon = world.outlines().polygon(id)?;
            let mut corners =
                Corners { len: polygon.polygon.points().len() as u8, points: [Vec2::ZERO; _] };
            for (corner, &point) in corners.points.iter_mut().zip(polygon.polygon.points()) {
                *corner = point - polygon.centroid;
            }
            (Outline::Polygon(corners), 0)
        }
    };
    let look = Look { outline, rotates: slot.body.rotates, material: slot.body.material.0, data };
    Some(Dressed { generation: id.generation, look, first_page })
}

pub(super) fn sprite<'a>(world: &'a WorldRef<'_>, id: BodyId) -> &'a [u8] {
    world.sprite(id).ok().flatten().map_or(&[], |mask| mask.bytes())
}

/// Of a body's cell, and of its sprite or 0.
pub(super) fn hashes(world: &WorldRef<'_>, id: BodyId, data: [u8; 8]) -> (u32, u32) {
    let (look, sprite) = (hash(0, &cell::write(dressed(world, id, data))), sprite(world, id));
    (look, if sprite.is_empty() { 0 } else { hash(look, sprite) | 1 })
}

pub(super) fn tie(&Tie { kind, bodies: [a, b], anchors: [from, to], .. }: &Tie) -> Cell {
    let kind = match kind {
        JointKind::Weld => JointLookKind::Weld,
        JointKind::Hinge { .. } => JointLookKind::Hinge,
        JointKind::Distance { spring: Some(_), .. } => JointLookKind::Spring,
        JointKind::Distance { length: Some([least, most]), .. } if least < most => {
            JointLookKind::Rope
        }
        JointKind::Distance { .. } => JointLookKind::Rod,
    };
    cell::write(Some(looks::JointLook { kind, a, b: (b != FIXED).then_some(b), from, to }))
}

pub(super) fn lines(world: &WorldRef<'_>, group: u32) -> Cell {
    let mut segments = world.segments().skip(group as usize * LINES);
    let line = |Segment { from, to, encloses, one_way, round }| SegmentLook {
        from,
        to,
        encloses,
        one_way,
        round,
    };
    let lines = [(); LINES].map(|()| segments.next().map(line));
    cell::write(lines[0].map(|_| Lines(lines)))
}
