//! The table of a world's stores. Limits, storage, snapshots and saved states all follow from it.

/// Hands every kind of thing that a world holds to the macro `$then`: its name as a `Store` and in
/// messages, then its field in `Limits` with that field's builder, if it has one, and its highest
/// count. A new kind goes last, with `#[since(version)]` before its field.
macro_rules! kinds {
    ($then:ident) => {
        $then! {
            Particles "particles" (particles, with_particles, "Live particles.") 1 << 24;
            Materials "materials" (materials, with_materials, "Materials.") 127;
            Forces "forces" () crate::dynamics::force::MAX_FORCES as u32;
            Emitters "emitters" (emitters, with_emitters, "Emitter slots.") 65_535;
            Events "events" (events, with_events, "Events kept from one step.") 1 << 24;
            Terrain "terrain bytes" () Mask::byte_len(MAX_SIDE, MAX_SIDE) as u32;
            Bodies "bodies" (bodies, with_bodies, "Live bodies.") 65_535;
            SpriteBytes "sprite bytes" (
                sprite_bytes,
                with_sprite_bytes,
                "The [bytes](crate::Shape::sprite_bytes) of all live bodies' sprites."
            ) 1 << 26;
            Segments "segments" (segments, with_segments, "Segments.") 1 << 24;
            Walkers "walkers" (#[since(2)] walkers, with_walkers, "Bodies that walk.") 65_535;
            Overlaps "overlaps" (
                #[since(2)] overlaps,
                with_overlaps,
                "Bodies in sensors, and crushed ones, at one time. With 0 there are no [events](crate::Event::Entered) for those."
            ) 1 << 20;
            Edges "set of mixed, free or wrapping edges" () 1;
            Effects "effects" (#[since(2)] effects, with_effects, "[Effects](crate::Effect).") 4096;
            Kinds "bytes of kinds" () crate::terrain::kinds::bytes(MAX_SIDE, MAX_SIDE) as u32;
            Rotation "bodies that may rotate" () 65_535;
            Joints "joints" (#[since(2)] joints, with_joints, "Live joints.") 65_535;
            Polygons "polygons" (#[since(2)] polygons, with_polygons, "Different polygons.") 65_535;
        }
    };
}
pub(super) use kinds;

/// Hands the arrays of a world to the macro `$then`, grouped by the kind whose limit sizes them:
///
/// ```text
/// Kind [PARAMETER = default, needs with_code] { name: [Slot; slots for each] = empty, role; }
/// ```
///
/// `PARAMETER` is the kind's room in a `StaticStorage`. `needs` makes it optional: only storage with
/// room for it links its sections, and the code that this method of `Links` adds. An `empty` slot is
/// all zero. In the roles, `count` is a field that the header gains, and `Section` a type in
/// `persist/state`:
///
/// | Role | A snapshot copies | Saved |
/// |---|---|---|
/// | `list(count => Section)` | the first `count` slots | yes |
/// | `custom(count => Section)` | by the method `Transfer::name`. `count` may be left out. | yes |
/// | `output(count)` | the first `count` slots | no, since it decides no result |
/// | `scratch()` | nothing: what it holds between steps is of no account | no |
macro_rules! arrays {
    ($then:ident) => { $then! {
        Particles [PARTICLES] {
            particles: [i32; slot::WORDS] = 0, custom(particles => basic::Particles);
        }
        Terrain [TERRAIN_BYTES = 0] {
            terrain: [u8; 1] = 0, custom(=> pixels::Pixels);
        }
        Bodies [BODIES = 0, needs with_solids] {
            bodies: [slot::BodySlot; 1] = slot::BodySlot::EMPTY, list(bodies => solids::Bodies);
            body_scratch: [slot::BodyScratch; 1] = [0; _], scratch();
            contacts: [slot::ContactSlot; slot::CONTACTS_PER_BODY] = slot::ContactSlot::EMPTY,
                list(contacts => solids::Contacts);
        }
        SpriteBytes [SPRITE_BYTES = 0, needs with_sprites] {
            sprites: [u8; 1] = 0, custom(=> solids::Sprites);
        }
        Segments [SEGMENTS = 0, needs with_segments] {
            segments: [slot::SegmentSlot; 1] = slot::SegmentSlot::EMPTY,
                custom(segments => solids::Segments);
        }
        Materials [MATERIALS = 4] {
            materials: [slot::MaterialSlot; 1] = slot::MaterialSlot::EMPTY,
                list(materials => basic::Materials);
        }
        Emitters [EMITTERS = 2] {
            emitters: [slot::EmitterSlot; 1] = slot::EmitterSlot::EMPTY, custom(=> basic::Emitters);
        }
        Events [EVENTS = 16] {
            events: [slot::Event; 1] = slot::Event::EMPTY, output(events);
        }
        Walkers [WALKERS = 0, needs with_walkers] {
            walkers: [slot::WalkerSlot; 1] = slot::WalkerSlot::EMPTY, list(walkers => walkers::Walkers);
        }
        Overlaps [OVERLAPS = 0, needs with_watch] {
            overlaps: [slot::Overlap; 1] = slot::Overlap::EMPTY, list(overlaps => solids::Overlaps);
        }
        Edges [EDGES = 0, needs with_edges] {}
        Effects [EFFECTS = 0, needs with_effects] {
            effects: [slot::Effect; 1] = slot::Effect::EMPTY, list(effects => effects::Effects);
        }
        Kinds [KIND_BYTES = 0, needs with_kinds] {
            kinds: [u8; 1] = 0, custom(=> kinds::Cells);
        }
        Rotation [ROTATION = 0, needs with_rotation] {
            rotors: [slot::Rotor; 1] = slot::Rotor::EMPTY, custom(=> rotation::Rotors);
            movers: [slot::Mover; 1] = slot::Mover::EMPTY, scratch();
            constraints: [slot::Constraint; slot::MANIFOLDS_PER_BODY] = slot::Constraint::EMPTY, scratch();
            impulses: [slot::Impulses; slot::MANIFOLDS_PER_BODY] = slot::Impulses::EMPTY,
                list(impulses => rotation::Manifolds);
        }
        Joints [JOINTS = 0, needs with_rotation] {
            joints: [slot::JointSlot; 1] = slot::JointSlot::EMPTY, list(joints => rotation::Joints);
            couplings: [slot::Coupling; 1] = slot::Coupling::EMPTY, scratch();
        }
        Polygons [POLYGONS = 0, needs with_rotation] {
            polygons: [slot::PolygonSlot; 1] = slot::PolygonSlot::EMPTY, list(polygons => rotation::Polygons);
        }
    } };
}
pub(crate) use arrays;

/// What the table of arrays names.
pub(crate) mod slot {
    pub(crate) use crate::dynamics::body::contact::{CONTACTS_PER_BODY, ContactSlot};
    pub(crate) use crate::dynamics::body::joint::JointSlot;
    pub(crate) use crate::dynamics::body::overlap::Overlap;
    pub(crate) use crate::dynamics::body::rotor::{Impulses, MANIFOLDS_PER_BODY, Rotor};
    pub(crate) use crate::dynamics::body::slot::{BodyScratch, BodySlot};
    pub(crate) use crate::dynamics::body::solver::rigid::{Constraint, Coupling, Mover};
    pub(crate) use crate::dynamics::body::walker::WalkerSlot;
    pub(crate) use crate::dynamics::effect::Effect;
    pub(crate) use crate::dynamics::event::Event;
    pub(crate) use crate::dynamics::force::MaterialSlot;
    pub(crate) use crate::dynamics::particle::source::EmitterSlot;
    pub(crate) use crate::dynamics::particle::store::WORDS;
    pub(crate) use crate::geometry::polygon::PolygonSlot;
    pub(crate) use crate::geometry::segment::SegmentSlot;
}
