//! A progress bar, for long runs in a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A run that is shorter shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);
const BAR: usize = 20;

/// Draws on standard error, and wipes its line when it is dropped.
pub(crate) struct Progress {
    ticks: u32,
    /// `None` if there is no terminal.
    started: Option<Instant>,
    next_draw: Duration,
    /// Of the longest line so far.
    width: usize,
}

impl Progress {
    pub(crate) fn new(ticks: u32) -> Self {
        let started = io::stderr().is_terminal().then(Instant::now);
        Self { ticks, started, next_draw: PATIENCE, width: 0 }
    }

    /// `done` is from 1 to the number of ticks.
    pub(crate) fn show(&mut self, done: u32) {
        let elapsed = self.started.map(|started| started.elapsed());
        let Some(elapsed) = elapsed.filter(|&elapsed| elapsed >= self.next_draw) else { return };
        self.next_draw = elapsed + REDRAW;
        let share = f64::from(done) / f64::from(self.ticks);
        let bar = "#".repeat((share * BAR as f64) as usize);
        let left = (elapsed.as_secs_f64() * (1.0 - share) / share).ceil() as u64;
        let (percent, minutes, seconds) = ((share * 100.0) as u32, left / 60, left % 60);
        self.draw(&format!(
            "[{bar:-<BAR$}] {percent:3}%  tick {done}  {minutes}:{seconds:02} left"
        ));
    }

    fn draw(&mut self, line: &str) {
        self.width = self.width.max(line.len());
        let _ = io::stderr().write_all(format!("{line:0$}\r", self.width).as_bytes());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            self.draw("");
        }
    }
}
