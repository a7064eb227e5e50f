//! A run as an animated GIF.

use std::fmt;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::Picture;
use super::grid::Grid;
use super::palette::UNCHANGED;

/// The most frames a second. A delay is whole hundredths of a second, and viewers stretch those
/// below 2.
const MAX_FRAME_HZ: u64 = 30;

/// Writes a looping animation that plays in real time. It keeps one frame in memory.
pub struct Gif<W: Write> {
    encoder: Encoder<W>,
    picture: Picture,
    /// The cells of the last frame, which is empty before the first.
    shown: Vec<u8>,
    rate_hz: u64,
    ticks_per_frame: u64,
    /// How many states have been offered.
    ticks: u64,
    /// How long the frames so far last, in hundredths of a second.
    written_cs: u64,
}

impl<W: Write> fmt::Debug for Gif<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gif").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}

impl<W: Write> Gif<W> {
    /// Starts an animation of `picture`, for a run of `rate_hz` ticks a second.
    pub fn new(writer: W, picture: Picture, rate_hz: u16) -> io::Result<Self> {
        let (width, height) = picture.size();
        let mut encoder =
            Encoder::new(writer, width, height, &picture.palette.bytes()).map_err(to_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
        let rate_hz = u64::from(rate_hz.max(1));
        let ticks_per_frame = rate_hz.div_ceil(MAX_FRAME_HZ);
        let shown = Vec::new();
        Ok(Self { encoder, picture, shown, rate_hz, ticks_per_frame, ticks: 0, written_cs: 0 })
    }

    /// Call it at every tick, the first and last included. It calls `draw` if a frame is due.
    pub fn add(&mut self, draw: impl FnOnce(&mut Picture)) -> io::Result<()> {
        let tick = self.ticks;
        self.ticks += 1;
        if tick.is_multiple_of(self.ticks_per_frame) { self.frame(draw) } else { Ok(()) }
    }

    /// Ends the file. It calls `draw` if the last tick has not had a frame.
    pub fn finish(mut self, draw: impl FnOnce(&mut Picture)) -> io::Result<W> {
        if self.ticks == 0 || !(self.ticks - 1).is_multiple_of(self.ticks_per_frame) {
            self.frame(draw)?;
        }
        self.encoder.into_inner().map_err(to_io)
    }

    /// Writes the cells that have changed.
    fn frame(&mut self, draw: impl FnOnce(&mut Picture)) -> io::Result<()> {
        draw(&mut self.picture);
        let Picture { cells, grid: Grid { columns, .. }, zoom, .. } = &self.picture;
        self.shown.resize(cells.len(), UNCHANGED);
        let changed = |(row, (new, old)): (usize, (&[u8], &[u8]))| (new != old).then_some(row);
        let mut rows =
            cells.chunks(*columns).zip(self.shown.chunks(*columns)).enumerate().filter_map(changed);
        let top = rows.next().unwrap_or(0);
        let bottom = rows.next_back().unwrap_or(top);
        let band = top * columns..(bottom + 1) * columns;
        let changes: Vec<_> = (cells[band.clone()].iter().zip(&self.shown[band]))
            .map(|(&new, &old)| if new == old { UNCHANGED } else { new })
            .collect();
        self.shown.copy_from_slice(cells);

        // Rounding the frame's end, not its length, keeps the errors from adding up.
        let end = self.ticks.saturating_sub(1).next_multiple_of(self.ticks_per_frame)
            + self.ticks_per_frame;
        let end_cs = (end * 100 + self.rate_hz / 2) / self.rate_hz;
        let frame = Frame {
            delay: (end_cs - std::mem::replace(&mut self.written_cs, end_cs)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            top: (top * zoom) as u16,
            width: (columns * zoom) as u16,
            height: ((bottom + 1 - top) * zoom) as u16,
            buffer: self.picture.enlarge(&changes, *columns).into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(to_io)
    }
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
