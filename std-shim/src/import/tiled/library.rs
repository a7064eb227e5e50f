//! The files that a map refers to. Each is read once.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::object::Object;
use super::tileset::{Tileset, Tilesets};
use super::{cells, json};
use crate::import::element::{self, Element};
use crate::import::file::{self, Folder};
use crate::import::solid::Rule;
use crate::import::{self, Bitmap, Format, Result, Solid, Warnings, fail, xml};

/// How long a chain of references may be.
const MAX_CHAIN: usize = 8;
/// In all images that are read and all distinct tiles that are cut from them.
const MAX_PIXELS: u64 = 1 << 29;

/// An image, which is read only once a layer uses it.
pub(super) struct Image {
    source: Source,
    transparent: Option<[u8; 3]>,
    is_tileset: bool,
    bitmap: OnceCell<Result<Rc<Bitmap>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    File(PathBuf),
    Embedded(Rc<[u8]>),
}

impl Image {
    /// The image of a tileset, a tile or an image layer.
    pub(super) fn of(
        parent: &Element,
        folder: Folder,
        library: &mut Library,
    ) -> Result<Option<Self>> {
        let Some(image) = parent.child("image") else { return Ok(None) };
        let link = image.get("source").unwrap_or_default();
        let inline = link.strip_prefix("data:").and_then(|link| link.split_once(";base64,"));
        let inline = inline.map(|(_, text)| text).or(image.child("data").map(|data| &*data.text));
        let source = match inline {
            Some(text) => Source::Embedded(cells::base64(text)?.into()),
            None if link.is_empty() => return Ok(None),
            None => Source::File(library.resolve(folder, link)?),
        };
        let transparent = image.get("trans").map(|text| {
            let digits = text.trim_start_matches('#');
            match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
                Ok([_, red, green, blue]) if digits.len() >= 6 => Ok([red, green, blue]),
                _ => fail!(Invalid, "the transparent colour \"{text:.40}\" is not RRGGBB"),
            }
        });
        Ok(Some(Self {
            source,
            transparent: transparent.transpose()?,
            is_tileset: parent.name != "imagelayer",
            bitmap: OnceCell::new(),
        }))
    }
}

/// One name for a file, however it was reached. A missing file fails when it is read.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Failures are kept too, since a map may do without a file that it names many times.
type Cache<T> = HashMap<PathBuf, Result<T>>;

#[derive(Default)]
pub(super) struct Library {
    /// All that were referred to, read or not.
    pub(super) files: BTreeSet<PathBuf>,
    pub(super) warnings: Warnings,
    solid: Solid,
    tilesets: Cache<Rc<Tileset>>,
    templates: Cache<Object>,
    images: HashMap<(Source, Rule), Result<Rc<Bitmap>>>,
    /// The files being read, outermost first.
    chain: Vec<PathBuf>,
    pixels: u64,
}

impl Library {
    pub(super) fn new(solid: Solid, warnings: Warnings) -> Self {
        Self { solid, warnings, ..Self::default() }
    }

    /// The local file that a reference names.
    fn resolve(&mut self, folder: Folder, link: &str) -> Result<PathBuf> {
        let path = file::resolve(folder, link)?;
        self.files.insert(path.clone());
        Ok(path)
    }

    /// The tileset that an element holds or refers to.
    pub(super) fn tileset(&mut self, element: &Element, folder: Folder) -> Result<Rc<Tileset>> {
        let Some(link) = element.get("source") else {
            return Tileset::parse(element, folder, self).map(Rc::new);
        };
        self.follow(folder, link, "tileset", |library| &mut library.tilesets, Self::tileset)
    }

    pub(super) fn template(&mut self, link: &str, folder: Folder) -> Result<Object> {
        let parse = |library: &mut Self, root: &Element, folder: Folder| {
            let Some(object) = root.child("object") else { fail!(Invalid, "it has no object") };
            Object::parse(object, &Tilesets::parse(root, folder, library)?, folder, library)
        };
        self.follow(folder, link, "template", |library| &mut library.templates, parse)
    }

    /// Parses a file whose root is a `kind`, unless it is in its cache.
    fn follow<T: Clone>(
        &mut self,
        folder: Folder,
        link: &str,
        kind: &str,
        cache: fn(&mut Self) -> &mut Cache<T>,
        parse: impl FnOnce(&mut Self, &Element, Folder) -> Result<T>,
    ) -> Result<T> {
        let path = self.resolve(folder, link)?;
        let key = identity(&path);
        if let Some(known) = cache(self).get(&key) {
            return known.clone();
        }
        let read = || {
            if self.chain.contains(&key) {
                fail!(Invalid, "it leads back to itself: the references form a loop");
            }
            if self.chain.len() == MAX_CHAIN {
                fail!(TooLarge, "references lead more than {MAX_CHAIN} files deep");
            }
            let mut warnings = Warnings::default();
            let root = read_root(&file::read(&path)?, kind, &mut warnings)?;
            self.warnings.adopt(link, warnings);
            self.chain.push(key.clone());
            let parsed = parse(self, &root, path.parent());
            self.chain.pop();
            parsed
        };
        let parsed = read().map_err(|error| error.in_file(&path));
        cache(self).insert(key, parsed.clone());
        parsed
    }

    pub(super) fn bitmap(&mut self, image: &Image) -> Result<Rc<Bitmap>> {
        image.bitmap.get_or_init(|| self.read_image(image)).clone()
    }

    /// Tiles that are parts of one image each name it, and share one reading.
    fn read_image(&mut self, image: &Image) -> Result<Rc<Bitmap>> {
        let Image { transparent, is_tileset, .. } = *image;
        let rule = Rule { solid: self.solid, transparent, is_tileset };
        let source = match &image.source {
            Source::File(path) => Source::File(identity(path)),
            embedded => embedded.clone(),
        };
        let key = (source, rule);
        if let Some(known) = self.images.get(&key) {
            return known.clone();
        }
        let mut warnings = Warnings::default();
        let (name, bitmap) = match &image.source {
            Source::Embedded(bytes) => {
                ("an embedded image".into(), import::image(bytes, rule, &mut warnings))
            }
            Source::File(path) => (
                path.file_name().unwrap_or_default().to_string_lossy(),
                file::read(path)
                    .and_then(|bytes| import::image(&bytes, rule, &mut warnings))
                    .map_err(|error| error.in_file(path)),
            ),
        };
        self.warnings.adopt(name, warnings);
        let bitmap = bitmap.map(Rc::new);
        if let Ok(bitmap) = &bitmap {
            self.count_pixels(bitmap.width, bitmap.height)?;
        }
        self.images.insert(key, bitmap.clone());
        bitmap
    }

    /// Accounts for a bitmap that is kept, and for its upkeep however small it is.
    pub(super) fn count_pixels(&mut self, width: u32, height: u32) -> Result<()> {
        self.pixels += (u64::from(width.next_multiple_of(8)) * u64::from(height)).max(1024);
        if self.pixels > MAX_PIXELS {
            fail!(TooLarge, "its images and distinct tiles have more than {MAX_PIXELS} pixels");
        }
        Ok(())
    }
}

fn read_root(bytes: &[u8], kind: &str, warnings: &mut Warnings) -> Result<Element> {
    let root = match Format::of(bytes) {
        Some(Format::Xml) => xml::parse(&element::text(bytes)?, warnings)?.root,
        Some(Format::Json) => json::tree(&import::json::parse(&element::text(bytes)?)?, kind)?,
        _ => fail!(Invalid, "it is not a Tiled {kind}"),
    };
    if root.name != kind {
        fail!(Invalid, "it is a {:.40}, where a {kind} belongs", root.name);
    }
    Ok(root)
}
