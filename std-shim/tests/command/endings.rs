//! Full disks, too little memory, closed pipes and signals, for every output of every command.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::Folder;

/// Commands that lack only the name of their last output. The first two write `other` too.
const OUTPUTS: &[&str] = &[
    "run s.toml --save other --trace",
    "link s.toml --gif other --trace",
    "run s.toml --png",
    "run s.toml --gif",
    "run s.toml --record",
    "run s.toml --save",
    "replay s.bfr --trace",
    "replay s.bfr --png",
    "replay s.bfr --gif",
    "replay s.bfr --record",
    "replay s.bfr --save",
    "link s.toml --gif",
    "bake s.toml -o",
];

/// A folder with a scene, its recording and an earlier output.
fn prepared(name: &str) -> Folder {
    let folder = Folder::new(name);
    let scene = "size = [330, 8]\nticks = 3\nbody = [{ disc = 2, position = [4, 4] }]";
    folder.write("s.toml", scene).write("out", "old").ok("run s.toml --record s.bfr");
    folder
}

/// The program, started by a shell that first runs `prelude`, which may `set` a wrapper.
fn after(prelude: &str, folder: &Folder, args: &str) -> Command {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("{prelude}; exec \"$@\" \"$0\" {args}"),
        env!("CARGO_BIN_EXE_bitfall"),
    ]);
    command.current_dir(&folder.0);
    command
}

fn closed_pipe() -> Stdio {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // Another test's child may hold a copy of the reader until it has started.
    while std::io::Write::write(&mut &writer, b"x").is_ok() {}
    writer.into()
}

fn full_device() -> Stdio {
    File::options().write(true).open("/dev/full").unwrap().into()
}

/// Checks that it exits 2 with one line that names `output`, and that no file has changed.
fn fails_cleanly(folder: &Folder, command: &mut Command, output: &str) {
    let result = command.env("RUST_BACKTRACE", "1").output().unwrap();
    let message = String::from_utf8(result.stderr).unwrap();
    let expected = format!("error: {output}: cannot be written: ");
    assert!(message.starts_with(&expected), "{command:?}: {message}");
    assert_eq!((result.status.code(), message.lines().count()), (Some(2), 1), "{command:?}");
    assert_eq!((folder.read("out"), folder.file_count()), (b"old".to_vec(), 3), "{command:?}");
}

#[test]
fn an_output_that_takes_no_bytes_leaves_every_file_as_it_was() {
    let folder = prepared("no-room");
    for args in OUTPUTS {
        fails_cleanly(&folder, &mut folder.command(&format!("{args} /dev/full")), "/dev/full");
        let mut piped = folder.command(&format!("{args} /dev/stdout"));
        fails_cleanly(&folder, piped.stdout(closed_pipe()), "/dev/stdout");
    }
    // A limit on the size of files fails a write to a regular one, as a full disk does.
    for args in &OUTPUTS[2..] {
        fails_cleanly(&folder, &mut after("ulimit -f 0", &folder, &format!("{args} out")), "out");
    }
}

#[test]
fn a_result_that_cannot_be_printed_is_a_failed_write() {
    let folder = prepared("no-reader");
    let runs = ["run s.toml", "replay s.bfr --json", "link s.toml", "diff s.bfr s.bfr"];
    for args in runs.into_iter().chain(["bake s.toml -o /dev/null", "--help", "--version"]) {
        for stream in [closed_pipe, full_device] {
            fails_cleanly(&folder, folder.command(args).stdout(stream()), "standard output");
            let unheard = folder.command(args).stdout(stream()).stderr(stream()).status();
            assert_eq!(unheard.unwrap().code(), Some(2), "{args}");
        }
    }
    assert!(folder.ok("run s.toml --trace /dev/stdout").starts_with("tick,kind,"));
}

/// Starts a run that would take days, and waits until it has opened its first file.
fn endless(prelude: &str, folder: &Folder, args: &str) -> Child {
    let mut command = after(prelude, folder, &format!("{args} out --ticks 4000000000"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    while folder.file_count() == 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

/// Sends these signals in turn, and returns the one that it died of.
fn end(child: Child, folder: &Folder, signals: &[i32]) -> Option<i32> {
    for signal in signals {
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
    let result = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8(result.stderr).unwrap(), "");
    assert_eq!((folder.read("out"), folder.file_count()), (b"old".to_vec(), 3));
    result.status.signal()
}

#[test]
fn a_signal_leaves_every_file_as_it_was() {
    let (folder, [hang_up, interrupt, quit, terminate]) = (prepared("signals"), [1, 2, 3, 15]);
    let long = OUTPUTS.iter().filter(|args| args.starts_with("run") || args.starts_with("link"));
    for args in long {
        assert_eq!(end(endless(":", &folder, args), &folder, &[interrupt]), Some(interrupt));
    }
    for signal in [quit, terminate] {
        let child = endless("ulimit -c 0", &folder, OUTPUTS[0]);
        assert_eq!(end(child, &folder, &[signal]), Some(signal));
    }
    // A hang-up ends it too, unless it was ignored at the start, as by `nohup`.
    let both = [hang_up, terminate];
    let child = endless("trap '' HUP", &folder, OUTPUTS[0]);
    assert_eq!(end(child, &folder, &both), Some(terminate));
    let child = endless("set -- env --default-signal=HUP", &folder, OUTPUTS[0]);
    assert_eq!(end(child, &folder, &[hang_up]), Some(hang_up));
}

/// The status and the standard error of a run with so many MiB of address space.
fn capped(mib: u32, folder: &Folder, args: &str) -> (Option<i32>, String) {
    let output = after(&format!("ulimit -v {}", mib << 10), folder, args).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_world_too_large_for_memory_is_refused_by_its_key() {
    let folder = prepared("memory");
    folder.write("s.toml", "size = [8, 8]\nticks = 1\nlimits.particles = 8000000");
    folder.ok("run s.toml --record s.bfr --threads 1");
    for command in OUTPUTS {
        let (status, said) = capped(128, &folder, &format!("{command} out"));
        assert!(said.contains("153 MiB") && said.contains("limits.particles = 8000000"), "{said}");
        assert_eq!((status, folder.read("out"), folder.file_count()), (Some(2), b"old".into(), 3));
    }
    for command in ["replay s.bfr", "diff s.bfr s.bfr"] {
        folder.refuses(&format!("{command} --max-memory 152"), "153 MiB of memory, which is over");
    }
    folder.ok("replay s.bfr --max-memory 153");
}

#[test]
fn a_long_scene_runs_or_is_refused_under_any_cap() {
    let folder = Folder::new("caps");
    let points = "[1,2],[3,9],".repeat(20_000);
    let clouds = "{count=1},".repeat(20_000);
    let shape = format!("event = [{{ tick = 0, add_shape.polyline = [{points}] }}]");
    folder.write("s.toml", format!("size = [64, 64]\nticks = 0\ncloud = [{clouds}]\n{shape}"));
    let run = |mib| capped(mib, &folder, "run s.toml --threads 1 --png out");
    let least = (4..).find(|&mib| capped(mib, &folder, "--version").0 == Some(0)).unwrap();
    let refusals = (least + 1..).step_by(3).map(run).take_while(|(status, _)| *status != Some(0));
    let check = |(status, said): &(_, String)| {
        assert!(*status == Some(2) && said.contains("MiB"), "{status:?}: {said}");
    };
    let count = refusals.inspect(check).count();
    assert!((3..20).contains(&count), "{count} refusals");
}
