//! Names, encodings of text, and files that refer to others.

use std::fs;
use std::path::PathBuf;

use bitfall_std::import::{self, ErrorKind, ImportError, Level, Options};
use tempfile::TempDir;

use crate::maps::every_map;
use crate::write::{self, layer, map, svg};
use crate::{assert_refused, outlines, parse, picture, with_layers};

pub(crate) struct Folder(pub TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn put(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn load(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Level, ImportError> {
        import::load(self.put(name, content), &Options::default())
    }
}

fn map_using(source: &str) -> String {
    map(1, 1, 2, &format!("<tileset firstgid='1' source='{source}'/>{}", layer("", &["1"])))
}

#[test]
fn content_decides_the_format_whatever_the_name() {
    let folder = Folder::new();
    for name in ["LEVEL.PNG", "my caves/grotte à côté.pcx", "level", "level.tmx"] {
        assert_eq!(picture(&folder.load(name, write::png(&["#."])).unwrap()), ["#."]);
    }
}

#[test]
fn text_may_be_saved_in_any_usual_way() {
    let mut texts = every_map(&[2; 24]);
    texts.push(svg("<path d='M1 2\n3 4'/>"));
    for text in texts {
        let level = parse(&text);
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(parse(&marked), level);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(parse(marked.encode_utf16().flat_map(order).collect::<Vec<_>>()), level);
        }
    }
    let text = svg("<path id='côté' d='M1 2 3 4'/>");
    let latin1: Vec<_> = text.chars().map(|c| c as u8).collect();
    let options = crate::options(|o| o.layers = vec!["côté".into()]);
    assert_eq!(import::parse(&latin1, &options).unwrap(), with_layers(&text, &["côté"]));
}

#[test]
fn references_start_from_the_file_that_holds_them() {
    let folder = Folder::new();
    folder.put("art/décor 1.png", write::png(&["#.", "##"]));
    let xml =
        "<tileset tilewidth='2' tileheight='2'><image source='../art/décor 1.png'/></tileset>";
    folder.put("my sets/a.tsx", xml);
    let json = r#"{"tilewidth": 2, "tileheight": 2, "image": "..\\art\/d\u00e9cor 1.png"}"#;
    folder.put("my sets/a.tsj", json);
    for source in ["../my sets/a.tsx", "..\\my sets\\a.tsj"] {
        let level = folder.load("maps/a.tmx", map_using(source)).unwrap();
        assert_eq!(picture(&level), ["#.", "##"]);
        assert!(level.references.len() == 2 && level.references.iter().all(|path| path.is_file()));
    }
}

#[test]
fn an_object_overrides_its_template() {
    let folder = Folder::new();
    folder.put("t/box.tx", "<template><object width='2' height='1' rotation='90'/></template>");
    let shape = "<tile id='0'><objectgroup><object template='box.tx' x='1'/></objectgroup></tile>";
    folder.put("t/a.tsx", write::tileset(2, shape));
    let tile = r#"{"tileset": {"firstgid": 7, "source": "a.tsx"}, "object": {"gid": 7}}"#;
    folder.put("t/tile.tj", tile);
    let objects = "<objectgroup><object template='t/box.tx' x='5' height='3'/>
        <object template='t/tile.tj' y='10'/></objectgroup>";
    let level = folder.load("a.tmx", map(9, 9, 2, objects)).unwrap();
    assert_eq!(outlines(&level), ["5,0 5,2 2,2 2,0 z", "1,8 1,10 0,10 0,8 z"]);
}

#[test]
fn a_bad_reference_names_each_file_and_the_cause() {
    use ErrorKind::{Invalid, Read, TooLarge};
    let folder = Folder::new();
    folder.put("no-image.tsx", write::tileset(2, "<image source='gone.png'/>"));
    folder.put("cut-image.tsx", write::tileset(2, "<image source='cut.png'/>"));
    folder.put("cut.png", &write::png(&["#."])[..40]);
    folder.put("loop.tsx", "<tileset source='sub/loop.tsx'/>");
    folder.put("sub/loop.tsx", "<tileset source='../loop.tsx'/>");
    let shape = "<tile id='0'><objectgroup><object template='self.tx'/></objectgroup></tile>";
    folder.put("shapes.tsx", write::tileset(2, shape));
    folder.put("self.tx", "<template><object template='self.tx'/></template>");
    for link in 0..9 {
        folder.put(&format!("{link}.tsx"), format!("<tileset source='{}.tsx'/>", link + 1));
    }
    for (source, kind, culprit, cause) in [
        ("gone.tsx", Read, "gone.tsx", "cannot be read"),
        ("sub", Read, "sub", "not a regular file"),
        ("no-image.tsx", Read, "gone.png", "cannot be read"),
        ("cut-image.tsx", Invalid, "cut.png", "cut short"),
        ("loop.tsx", Invalid, "loop.tsx", "form a loop"),
        ("shapes.tsx", Invalid, "self.tx", "form a loop"),
        ("cave.tmx", Invalid, "cave.tmx", "a map, where a tileset belongs"),
        ("0.tsx", TooLarge, "8.tsx", "more than 8 files deep"),
    ] {
        let error = folder.load("cave.tmx", map_using(source)).unwrap_err();
        let text = error.to_string();
        assert!(error.kind() == kind && error.path().unwrap().ends_with(culprit), "{error:?}");
        assert!(["cave.tmx: ", culprit, cause].iter().all(|part| text.contains(part)), "{text}");
    }
}

#[test]
fn an_address_is_refused_and_a_map_in_memory_opens_nothing() {
    for source in ["https://tiles.invalid/a.tsx", "//tiles.invalid/a.tsx", r"\\tiles.invalid\a"] {
        assert_refused(map_using(source), ErrorKind::Unsupported, "nothing is fetched");
    }
    assert_refused(map_using("a.tsx"), ErrorKind::Read, "not itself read from a file");
}

#[test]
fn control_characters_in_a_message_are_escaped() {
    assert_refused("{\"orientation\": \"\\u001b[2J\"}", ErrorKind::Unsupported, r"\u{1b}[2J");
}

#[test]
fn a_missing_file_matters_only_where_it_is_needed() {
    let folder = Folder::new();
    let content = write::tileset(1, "")
        + "<tileset firstgid='2' source='gone.tsx'/>
        <objectgroup visible='0'><object id='4' template='gone.tx'/></objectgroup>";
    let cells = |cells| map(2, 1, 1, &(content.clone() + &layer("", &[cells])));
    let level = folder.load("a.tmx", cells("1,0")).unwrap();
    assert_eq!(picture(&level), ["#."]);
    crate::assert_warns(&level, &["object 4", "gone.tx"]);
    assert!(folder.load("a.tmx", cells("1,2")).unwrap_err().path().unwrap().ends_with("gone.tsx"));
}

#[test]
fn a_marker_inherits_from_its_template_and_its_tile() {
    let folder = Folder::new();
    let said = |pairs: &[(&str, &str)]| write::properties(pairs);
    let tile = format!(
        "<tile id='0' type='chest'>{}</tile>",
        said(&[("a", "tile"), ("b", "tile"), ("c", "tile")])
    );
    let object = format!(
        "<object name='loot' gid='1'>{}</object>",
        said(&[("b", "template"), ("c", "template")])
    );
    folder.put("a.tx", format!("<template>{}{object}</template>", write::tileset(2, &tile)));
    let object = format!(
        "<objectgroup><object template='a.tx'>{}</object></objectgroup>",
        said(&[("c", "own")])
    );
    let marker = folder.load("a.tmx", map(2, 2, 2, &object)).unwrap().markers.remove(0);
    assert_eq!((&*marker.name, &*marker.class), ("loot", "chest"));
    let expected = ["tile", "template", "own"].map(|text| import::Property::Text(text.into()));
    assert_eq!(marker.properties.into_values().collect::<Vec<_>>(), expected);
}
