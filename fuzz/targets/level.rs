//! Images, maps and drawings: any bytes give an error, or a level that keeps its promises.

#![no_main]

use bitfall_fuzz::seed;
use bitfall_std::import::{self, Kind, Options, Role, Solid};

/// Three by two pixels, with a palette and transparency.
const PNG: &[u8] = b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x03\0\0\0\x02\x01\x03\0\0\0\xa7\
    \xba\xf4Y\0\0\0\x06PLTE\0\xff\0\x09\x09\x09\xc8\xccF\x21\0\0\0\x01tRNS\0\x40\
    \xe6\xd8f\0\0\0\x0cIDATx\x9ccp\x60\x60\0\0\0\xc4\0A\xbd\xa4\xad\xf4\0\0\0\
    \0IEND\xaeB\x60\x82";

const TMX: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="3" tileheight="2"
infinite="1"><tileset firstgid="1" tilewidth="2" tileheight="1" margin="0" spacing="0"
tilerendersize="grid" fillmode="preserve-aspect-fit" objectalignment="top"><tileoffset x="1"/>
<image trans="ff00ff" source="data:image/x-pcx;base64,PCX"/><tile id="0"><objectgroup>
<object width="2" height="1" rotation="9"><ellipse/></object></objectgroup></tile></tileset>
<group name="a" offsetx="0.5" visible="0"><layer><data encoding="csv">
<chunk x="-1" y="0" width="2" height="1">1,2684354561</chunk></data></layer></group>
<layer width="1" height="1"><data><tile gid="1"/></data></layer>
<layer width="1" height="1"><data encoding="base64" compression="zlib">eJxjZGBgAAAACAAC</data></layer>
<layer width="1" height="1"><data encoding="base64" compression="zstd">KLUv/QAAIQAAAQAAAA==</data>
</layer><objectgroup><object gid="1" x="4" y="4"/><object><polygon points="0,0 4,1 2,3"/></object>
<object width="9" height="4"><capsule/></object></objectgroup></map>"#;

const JSON: &str = r#"{"type":"map","width":2,"height":1,"tilewidth":3,"tileheight":2,
"infinite":true,"tilesets":[{"firstgid":1,"tilewidth":3,"tileheight":3,"tiles":[{"id":0,"x":1,
"width":2,"image":"data:;base64,PCX"}]}],"layers":[{"type":"group","name":"a","layers":[
{"type":"tilelayer","chunks":[{"x":0,"y":-1,"width":2,"height":1,"data":[1,0]}]}]},
{"width":1,"height":1,"encoding":"base64","data":"AQAAAA=="},{"type":"objectgroup","objects":[
{"x":1.5,"polyline":[{"x":0,"y":0},{"x":3,"y":1}]},{"width":3,"height":2,"ellipse":true}]}]}"#;

const SVG: &str = r##"<!DOCTYPE svg><svg width="9mm" height="50%" viewBox="0 0 40 30"
preserveAspectRatio="xMaxYMin slice"><style>.h{display:none}</style><g id="a" class="h"
transform="rotate(9 1 2) skewX(4) matrix(1 0 0 1 2 3)"><path id="p" style="visibility:visible"
d="M1 2h3v4l1 1c1 2 3 4 5 6s1 2 3 4q1 2 3 4t5 6a9 4 30 1 0 5 5z"/></g><symbol id="s"><switch>
<rect width="9" height="4" rx="1"/></switch></symbol><use href="#s" x="1"/><use href="#p"/>
<circle r="3"/><ellipse rx="2" ry="1"/><line x2="4"/><polygon points="0 0 1 4 5 2"/></svg>"##;

const PROPERTIES: &str = r#"<map orientation="orthogonal" width="3" height="3" tilewidth="2"
tileheight="2"><tileset firstgid="1" name="a" tilewidth="2" tileheight="2"><tile id="0" type="b">
<properties><property name="one_way" type="bool" value="true"/></properties></tile></tileset>
<layer width="2" height="1" parallaxx="2"><data encoding="csv">1,2</data></layer><objectgroup>
<object id="1" name="n" gid="2" y="4" width="3" height="5" rotation="30"/><object type="water">
<polygon points="0,0 4,1 2,3"/><properties><property name="kind" value="sand"/><property name="c"
type="class"><properties><property name="l" type="list"><item type="int" value="1"/></property>
</properties></property></properties></object></objectgroup></map>"#;

const LDTK: &str = r#"{"jsonVersion":"1.5.3","defs":{"layers":[{"uid":1,"intGridValues":[{"value":1,
"identifier":"one_way"},{"value":2,"identifier":"water"}]}]},"levels":[],"worlds":[{"identifier":"W",
"levels":[{"identifier":"a","pxWid":5,"pxHei":4,"layerInstances":[{"__identifier":"a","__type":
"IntGrid","layerDefUid":1,"visible":true,"__cWid":2,"__cHei":2,"__gridSize":3,"__pxTotalOffsetX":-1,
"intGridCsv":[0,1,2,3]},{"__type":"Entities","entityInstances":[{"__identifier":"E","iid":"i",
"px":[1,2],"__pivot":[0.5,1],"width":2,"height":2,"fieldInstances":[{"__identifier":"name",
"__value":[{"cx":1.5},null,"x"]}]}]}]}]}]}"#;

const STYLED: &str = r#"<!DOCTYPE svg [<!ENTITY e "fill:red">]><svg width="20" height="9"><style>
@media a{b{c:d}}/**/g>*+rect.a[x="1"],#a :first-child{font:2px/3 "a";r:1em!important;opacity:.5}
</style><g id="a" transform-origin="top 9%" style="transform:rotate(9deg);&e;"><circle/>
<rect class="a" x="1" width="2ex" height="100%" systemLanguage="en"/><path d="M0 0h4v4"/></g></svg>"#;

/// Two by one pixels in 24 bits.
fn pcx() -> Vec<u8> {
    let mut file = vec![0; 128];
    file[..9].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 1]);
    file[65..67].copy_from_slice(&[3, 2]);
    [file, vec![0xc2, 9, 1, 0, 0xc2, 0]].concat()
}

/// The same, for maps to embed.
const PCX_BASE64: &str = "CgUBCAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\
    AAAAAAAAAAAAAAAAADAgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\
    AAAAAAAAAADCCQEAwgA=";

fn seeds() -> Vec<Vec<u8>> {
    let texts = [TMX, JSON, SVG, PROPERTIES, LDTK, STYLED]
        .map(|text| text.replace("PCX", PCX_BASE64).into_bytes());
    let seeds: Vec<_> = texts.into_iter().chain([pcx(), PNG.into()]).collect();
    seeds.iter().for_each(|seed| drop(import::parse(seed, &Options::default()).unwrap()));
    seeds
}

libfuzzer_sys::fuzz_target!(init: seed(seeds()), |input: &[u8]| {
    let mut options = Options::default();
    match input.len() % 8 {
        0 => options.layers = vec!["a".into()],
        1 => (options.solid, options.invert) = (Solid::Brightness(9), true),
        2 => options.roles = [("a".into(), Role::OneWay)].into(),
        3 => options.roles = [("a".into(), Role::Terrain(Kind::Sand))].into(),
        4 => options.level = Some("a".into()),
        _ => {}
    }
    let level = match import::parse(input, &options) {
        Ok(level) => level,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert!([level.width, level.height].iter().all(|side| (1..=16_384).contains(side)));
    if let Some(mask) = level.mask().map(|mask| mask.bytes()) {
        let stride = level.width.div_ceil(8) as usize;
        assert_eq!(mask.len(), stride * level.height as usize);
        let padding = u32::from(level.width.wrapping_neg() % 8);
        assert!(mask.chunks(stride).all(|row| row[stride - 1].trailing_zeros() >= padding));
    }
    assert!(!level.warnings.concat().contains(char::is_control));
    for outline in &level.outlines {
        assert!(outline.points.len() >= 2 + usize::from(outline.closed));
        assert!(outline.points.array_windows().all(|[a, b]| a != b));
        assert!(!(outline.closed && outline.one_way));
        assert_ne!(outline.points.first(), outline.points.last());
    }
});
