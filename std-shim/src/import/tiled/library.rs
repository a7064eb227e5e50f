//! The files that a map refers to. Each is read once.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::object::Object;
use super::tileset::{Tileset, Tilesets};
use super::{cells, json};
use crate::import::element::{self, Element};
use crate::import::solid::Rule;
use crate::import::{self, Bitmap, Format, Result, Solid, fail, file, xml};

/// How long a chain of references may be.
const MAX_CHAIN: usize = 8;
/// In all images that are read and all distinct tiles that are cut from them.
const MAX_PIXELS: u64 = 1 << 29;

/// Where a file's references start from. A map in memory has none.
pub(super) type Folder<'a> = Option<&'a Path>;

/// An image, which is read only once a layer uses it.
pub(super) struct Image {
    source: Source,
    transparent: Option<[u8; 3]>,
    bitmap: OnceCell<Rc<Bitmap>>,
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
        Ok(Some(Self { source, transparent: transparent.transpose()?, bitmap: OnceCell::new() }))
    }
}

/// One name for a file, however it was reached. A missing file fails when it is read.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

#[derive(Default)]
pub(super) struct Library {
    /// All that were referred to, read or not.
    pub(super) files: BTreeSet<PathBuf>,
    solid: Solid,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Object>,
    images: HashMap<(Source, Option<[u8; 3]>), Rc<Bitmap>>,
    /// The files being read, outermost first.
    chain: Vec<PathBuf>,
    pixels: u64,
}

impl Library {
    pub(super) fn new(solid: Solid) -> Self {
        Self { solid, ..Self::default() }
    }

    /// The local file that a reference names.
    fn resolve(&mut self, folder: Folder, link: &str) -> Result<PathBuf> {
        let link = link.replace('\\', "/");
        // On Windows, opening //host/share would reach out to that host.
        if link.contains("://") || link.starts_with("//") || link.starts_with("/??/") {
            fail!(Unsupported, "it refers to \"{link:.200}\"; nothing is fetched from a network");
        }
        let Some(folder) = folder else {
            fail!(Read, "it refers to \"{link:.200}\", but was not itself read from a file");
        };
        let path = folder.join(link);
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
        cache: fn(&mut Self) -> &mut HashMap<PathBuf, T>,
        parse: impl FnOnce(&mut Self, &Element, Folder) -> Result<T>,
    ) -> Result<T> {
        let path = self.resolve(folder, link)?;
        let key = identity(&path);
        if let Some(known) = cache(self).get(&key) {
            return Ok(known.clone());
        }
        let read = || {
            if self.chain.contains(&key) {
                fail!(Invalid, "it leads back to itself: the references form a loop");
            }
            if self.chain.len() == MAX_CHAIN {
                fail!(TooLarge, "references lead more than {MAX_CHAIN} files deep");
            }
            let root = read_root(&file::read(&path)?, kind)?;
            self.chain.push(key.clone());
            let parsed = parse(self, &root, path.parent());
            self.chain.pop();
            parsed
        };
        let parsed = read().map_err(|error| error.in_file(&path))?;
        cache(self).insert(key, parsed.clone());
        Ok(parsed)
    }

    pub(super) fn bitmap(&mut self, image: &Image) -> Result<Rc<Bitmap>> {
        if let Some(known) = image.bitmap.get() {
            return Ok(known.clone());
        }
        let bitmap = self.read_image(image)?;
        Ok(image.bitmap.get_or_init(|| bitmap).clone())
    }

    /// Tiles that are parts of one image each name it, and share one reading.
    fn read_image(&mut self, image: &Image) -> Result<Rc<Bitmap>> {
        let rule = Rule { solid: self.solid, transparent: image.transparent };
        let source = match &image.source {
            Source::File(path) => Source::File(identity(path)),
            embedded => embedded.clone(),
        };
        let key = (source, image.transparent);
        if let Some(known) = self.images.get(&key) {
            return Ok(known.clone());
        }
        let bitmap = Rc::new(match &image.source {
            Source::Embedded(bytes) => import::image(bytes, rule)?,
            Source::File(path) => file::read(path)
                .and_then(|bytes| import::image(&bytes, rule))
                .map_err(|error| error.in_file(path))?,
        });
        self.count_pixels(bitmap.width, bitmap.height)?;
        self.images.insert(key, bitmap.clone());
        Ok(bitmap)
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

fn read_root(bytes: &[u8], kind: &str) -> Result<Element> {
    let root = match Format::of(bytes) {
        Some(Format::Xml) => xml::parse(&element::text(bytes)?)?.root,
        Some(Format::Json) => json::parse(&element::text(bytes)?, kind)?,
        _ => fail!(Invalid, "it is not a Tiled {kind}"),
    };
    if root.name != kind {
        fail!(Invalid, "it is a {:.40}, where a {kind} belongs", root.name);
    }
    Ok(root)
}
