//! The `bitfall` program, run as a user runs it.

mod bodies;
#[cfg(target_os = "linux")]
mod endings;
mod files;
mod golden;
mod help;
mod joints;
mod kinds;
#[cfg(all(feature = "import-pcx", feature = "import-tiled", feature = "import-svg"))]
mod levels;
mod link;
mod recordings;
mod refusals;
mod scenes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// An empty folder to run the program in.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("command").join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.0.join(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bitfall"));
        command.args(args.split(' ')).current_dir(&self.0);
        command
    }

    /// The standard output of a run that succeeds with no warning.
    fn ok(&self, args: &str) -> String {
        let [stdout, stderr] = self.says(args);
        assert_eq!(stderr, "");
        stdout
    }

    /// The standard output and error of a run that succeeds.
    fn says(&self, args: &str) -> [String; 2] {
        let Output { status, stdout, stderr } = self.command(args).output().unwrap();
        let texts = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(0), "{texts:?}");
        texts
    }

    /// Checks that a run exits 2, with a message that holds `expected`.
    fn refuses(&self, args: &str, expected: &str) {
        let Output { status, stdout, stderr } = self.command(args).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert!(message.contains(expected), "expected `{expected}` in: {message}");
        assert_eq!((status.code(), stdout.len()), (Some(2), 0));
    }

    /// The colour at each place of a PNG file, as `0xRRGGBB`.
    fn picture(&self, name: &str) -> impl Fn(usize, usize) -> u32 + use<> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(self.read(name)));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width as usize;
        move |x, y| {
            pixels[(y * width + x) * 3..][..3]
                .iter()
                .fold(0, |all, &part| all << 8 | u32::from(part))
        }
    }

    /// A scene's trace at one tick: x, y, vx, vy, angle and alpha of each thing.
    fn rows(&self, scene: &str, options: &str, tick: u32) -> Vec<Vec<f64>> {
        self.write("s.toml", scene).ok(&format!("run s.toml --trace t.csv{options}"));
        let trace = String::from_utf8(self.read("t.csv")).unwrap();
        assert!(trace.starts_with("tick,kind,id,x,y,vx,vy,angle,alpha\n"));
        let rows = trace.lines().filter(|line| line.starts_with(&format!("{tick},")));
        rows.map(|row| row.split(',').skip(3).map(|cell| cell.parse().unwrap()).collect()).collect()
    }
}
