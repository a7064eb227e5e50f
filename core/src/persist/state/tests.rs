//! The versions of the format, on types and a section that are made up for versions 2 and 3.

extern crate std;

use core::ops::RangeInclusive;
use std::string::ToString;
use std::vec::Vec;

use super::head::Head;
use super::reader::Reader;
use super::section::{Codec, Home, Lead, Load, Section, Seen};
use super::writer::{Writer, write_block};
use super::{Difference, FormatError, Kind, SliceSource, hash};
use crate::value::wire::{Input, Wire, wire};
use crate::{Limits, Setup, StaticStorage, World, WorldRef};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Hook {
    #[default]
    Bare,
    Bent,
    Barbed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Rope {
    length: u8,
    hook: Hook,
}

wire! { enum Hook { 0 => Bare, 1 => Bent, #[since(3)] 2 => Barbed } }
wire! { struct Rope { length, #[since(2)] hook } }

const STATE: Option<Kind> = Some(Kind::State);

fn written(file: Option<Kind>, contents: &dyn Fn(&mut Writer<'_>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_block(&mut |piece| bytes.extend(piece), file, 0, contents);
    bytes
}

/// A block with these very contents. A state's claims `version`.
fn forged(file: Option<Kind>, version: u8, contents: &[u8]) -> Vec<u8> {
    let mut bytes = written(file, &|out| out.bytes(contents));
    bytes.truncate(bytes.len() - 8);
    file.inspect(|_| bytes[4] = version);
    let mut hash = hash::Xxh64::new(0);
    hash.update(&bytes);
    [&bytes[..], &hash.digest().to_le_bytes()].concat()
}

fn read(file: Option<Kind>, bytes: &[u8]) -> Result<Rope, FormatError> {
    let take = |input: &mut Reader<'_>| input.take().ok_or(FormatError::invalid("rope"));
    Reader::block(&mut SliceSource::new(bytes), file, 0, take).map(|(rope, _)| rope)
}

#[test]
fn a_value_is_written_in_the_lowest_version_that_holds_it() {
    for (hook, version, in_state, in_entry) in [
        (Hook::Bare, 1, &[7][..], &[7][..]),
        (Hook::Bent, 2, &[7, 1], &[0xff, 2, 0, 7, 1]),
        (Hook::Barbed, 3, &[7, 2], &[0xff, 3, 0, 7, 2]),
    ] {
        let rope = Rope { length: 7, hook };
        for (file, contents) in [(STATE, in_state), (None, in_entry)] {
            let bytes = written(file, &|out| rope.put(out));
            assert_eq!(bytes, forged(file, version, contents));
            assert_eq!(read(file, &bytes), Ok(rope));
        }
    }
}

#[test]
fn any_other_version_is_refused() {
    let (wrong, newer) = (FormatError::invalid("version"), FormatError::Newer { version: 200 });
    for (file, version, contents, error) in [
        (STATE, 0, &[7][..], wrong),
        (STATE, 2, &[7, 0], wrong),
        (STATE, 2, &[7, 2], wrong),
        (STATE, 3, &[7, 1], wrong),
        (STATE, 1, &[7, 1], FormatError::invalid("length")),
        (STATE, 200, &[7], newer),
        (None, 0, &[0xff, 1, 0, 7], wrong),
        (None, 0, &[0xff, 2, 0, 7, 0], wrong),
        (None, 0, &[0xff, 200, 0], newer),
    ] {
        assert_eq!(read(file, &forged(file, version, contents)), Err(error), "{contents:?}");
    }
}

#[test]
fn a_difference_names_a_later_field() {
    let [bare, bent] = [Hook::Bare, Hook::Bent].map(|hook| Rope { length: 7, hook });
    let difference = Difference::between("rope", None, [&bare, &bent]).unwrap();
    assert_eq!(difference.to_string(), "rope, hook: Bare against Bent");
}

/// One item for each tick that a world has taken.
struct Knots;

impl Section for Knots {
    const TAG: u8 = 99;
    const SINCE: u16 = 2;
    const THING: &'static str = "knot";
    type Item = u8;

    fn count(world: &WorldRef<'_>) -> u32 {
        world.tick()
    }

    fn get(_: &WorldRef<'_>, _: u32) -> Option<u8> {
        Some(5)
    }

    fn counts(_: &Head) -> RangeInclusive<u32> {
        0..=1
    }

    fn store(_: &mut World<'_>, _: u32, _: u8) {}
}

#[test]
fn a_later_section_asks_for_its_version_only_while_it_has_items() {
    let (codec, mut storage) = (Codec::of::<Knots>(), StaticStorage::<0>::new());
    let mut world = World::create(&mut storage, &Setup::new(8, 8, Limits::new())).unwrap();
    let save = |world: &World<'_>| written(STATE, &|out| (codec.save)(&world.to_ref(), out));
    assert_eq!(save(&world), forged(STATE, 1, &[]));
    world.step().unwrap();
    let section = [99, 1, 0, 0, 0, 5];
    assert_eq!(save(&world), forged(STATE, 2, &section));

    let load = |version| {
        Reader::block(&mut SliceSource::new(&forged(STATE, version, &section)), STATE, 0, |input| {
            let head = Head::of(&world.to_ref());
            let (count, seen) = (Lead::default().count(input, 99), Seen::new(&head));
            (codec.load)(
                &mut Load { input, seen, world: None, home: Home::Storage },
                count.unwrap(),
            )
        })
    };
    assert_eq!(
        [1, 2].map(|version| load(version).err()),
        [Some(FormatError::invalid("version")), None]
    );
}

#[cfg(feature = "serde")]
mod with_serde {
    use serde::Deserialize;
    use serde::de::value::{Error, MapDeserializer};

    use super::wire;

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Coil(u8, u8);

    impl Coil {
        fn turns(self) -> u8 {
            self.0
        }

        fn twist(self) -> u8 {
            self.1
        }
    }

    wire! { checked Coil { turns: u8, #[since(2)] twist: u8 } = Coil(turns, twist); }

    #[test]
    fn only_a_later_field_may_be_missing() {
        let read =
            |key| Coil::deserialize(MapDeserializer::<_, Error>::new([(key, 7u8)].into_iter()));
        assert_eq!([read("turns").ok(), read("twist").ok()], [Some(Coil(7, 0)), None]);
    }
}
