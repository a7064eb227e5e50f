//! The `sprite` key of a body.

use std::collections::HashMap;
use std::sync::Arc;

use bitfall::{MAX_BODY_SIDE, Mask};

use super::error::Result;
use super::level::Sources;
use super::value::Value;
use super::{Origin, level};
use crate::import::Options;

/// A mask that bodies share.
#[derive(Clone, Debug)]
pub(super) struct Sprite {
    width: u16,
    height: u16,
    bytes: Arc<Vec<u8>>,
    /// How many are solid.
    pub(super) pixels: u32,
}

impl Sprite {
    fn new(source: Value<'_>, width: usize, height: usize, bytes: Vec<u8>) -> Result<Self> {
        let pixels = bytes.iter().map(|byte| byte.count_ones()).sum();
        if width.max(height) > usize::from(MAX_BODY_SIDE) {
            let limit = format!("the limit is {MAX_BODY_SIDE} px a side");
            return Err(source.fault(format!("its size is {width} x {height} px; {limit}")));
        }
        if pixels == 0 {
            return Err(source.fault("it has no solid pixel"));
        }
        Ok(Self { width: width as u16, height: height as u16, bytes: bytes.into(), pixels })
    }

    pub(super) fn mask(&self) -> Mask<'_> {
        Mask::new(self.width, self.height, &self.bytes).expect("the bytes are of this size")
    }
}

/// Reads sprites, and each file only once.
pub(super) struct Sprites<'a> {
    origin: Origin<'a>,
    sources: &'a mut Sources,
    /// By the file's name, and the way in which it was read.
    loaded: HashMap<(String, Options), Sprite>,
}

impl<'a> Sprites<'a> {
    /// Adds the files that it reads to `sources`.
    pub(super) fn new(origin: Origin<'a>, sources: &'a mut Sources) -> Self {
        Self { origin, sources, loaded: HashMap::new() }
    }

    /// A file's name, a table like `[terrain]`, or rows of text.
    pub(super) fn read(&mut self, value: Value<'_>) -> Result<Sprite> {
        if value.as_text().is_some() {
            return self.file(value, Options::default());
        }
        if value.any_table().is_ok() {
            let table = value.table(&[&["image"], level::KEYS].concat())?;
            return self.file(table.need("image")?, level::options(&table)?);
        }
        if !value.is_list() {
            return Err(value.must_be("a file's name or a list of rows"));
        }
        drawn(value)
    }

    fn file(&mut self, name: Value<'_>, options: Options) -> Result<Sprite> {
        let key = (name.text()?.into(), options);
        if let Some(sprite) = self.loaded.get(&key) {
            return Ok(sprite.clone());
        }
        let level = level::load(name, self.origin, &key.1, self.sources)?;
        let bytes =
            level.bits.ok_or_else(|| name.fault("a drawing has no pixels; export a PNG"))?;
        let sprite = Sprite::new(name, level.width as usize, level.height as usize, bytes)?;
        self.loaded.insert(key, sprite.clone());
        Ok(sprite)
    }
}

/// Rows of `#` for solid and `.` for empty.
fn drawn(value: Value<'_>) -> Result<Sprite> {
    let rows = value.items(MAX_BODY_SIDE.into())?;
    let width = rows.first().map_or(Ok(""), |row| row.text())?.len();
    let mut bytes = Vec::new();
    for row in &rows {
        let text = row.text()?.as_bytes();
        if text.iter().any(|pixel| !b"#.".contains(pixel)) {
            return Err(row.must_be("a row of `#` and `.`"));
        }
        if text.len() != width {
            return Err(row.must_be(format!("{width} pixels wide, as the first row is")));
        }
        bytes.extend(text.chunks(8).map(|eight| {
            eight.iter().zip((0..8).rev()).map(|(&c, bit)| u8::from(c == b'#') << bit).sum::<u8>()
        }));
    }
    Sprite::new(value, width, rows.len(), bytes)
}
