//! `bitfall link`.

use crate::Folder;

/// A body that is at x = 10 + tick.
const CRUISE: &str = "size = [4000, 64]\nticks = 3000\n\
                      [[body]]\nbox = [8, 8]\nposition = [10, 32]\nvelocity = [1, 0]\n";
const LOSSY: &str = "--send-every 6 --loss 0.1 --latency 80 --jitter 40";

fn figure(report: &str, name: &str) -> f64 {
    let line = report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    line.unwrap_or_else(|| panic!("no {name} in {report}")).parse().unwrap()
}

/// The report, and the tick, x and vx of each row from the third second on.
fn link(folder: &Folder, options: &str) -> (String, Vec<[f64; 3]>) {
    let report = folder.write("s.toml", CRUISE).ok(&format!("link s.toml --trace t.csv {options}"));
    let trace = String::from_utf8(folder.read("t.csv")).unwrap();
    assert!(trace.starts_with("tick,kind,id,x,y,vx,vy,angle,alpha\n"));
    let rows = trace.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split(',').collect();
        assert_eq!([1, 2, 4, 6, 7, 8].map(|at| cells[at]), ["body", "0", "32", "0", "0", "1"]);
        [0, 3, 5].map(|at| cells[at].parse().unwrap())
    });
    (report, rows.filter(|row| row[0] >= 120.0).collect())
}

fn behind_ms([tick, x, _]: [f64; 3]) -> f64 {
    (tick + 10.0 - x) * 1000.0 / 60.0
}

#[test]
fn a_lossy_link_plays_smoothly_and_the_report_agrees_with_the_trace() {
    let (folder, mut all) = (Folder::new("link-lossy"), Vec::new());
    for seed in 1..=20 {
        let (report, rows) = link(&folder, &format!("{LOSSY} --seed {seed}"));
        assert_eq!(rows.len(), 2881);
        assert!(rows.array_windows().all(|[a, b]| b[0] == a[0] + 1.0 && b[2] == b[1] - a[1]));
        assert!(rows.iter().all(|row| (0.0..=1.25).contains(&row[2])), "seed {seed}");
        let mut delays: Vec<_> = rows.iter().copied().map(behind_ms).collect();
        delays.sort_by(f64::total_cmp);
        assert!(delays[2852] <= 600.0, "seed {seed}");

        let stalls = rows.iter().filter(|row| row[2] < 0.5).count() as f64 / 28.81;
        assert!((figure(&report, "stalls_percent") - stalls).abs() < 0.11, "{stalls}: {report}");
        assert!((figure(&report, "delay_ms_median") - delays[1440]).abs() < 2.0, "{report}");
        assert!((figure(&report, "delay_ms_p99") - delays[2852]).abs() < 2.0, "{report}");
        assert!((figure(&report, "lag_px_worst") - delays[2880] * 0.06).abs() < 0.01, "{report}");
        assert!(figure(&report, "error_px_worst") < 0.15, "{report}");
        assert!((25.0..80.0).contains(&figure(&report, "frames_lost")), "{report}");
        all.extend(rows);
    }
    let stalls = all.iter().filter(|row| row[2] < 0.5).count() as f64 / all.len() as f64;
    let longest = all.iter().map(|row| row[2]).fold(0.0, f64::max);
    all.sort_by(|a, b| behind_ms(*a).total_cmp(&behind_ms(*b)));
    let [median, high] = [50, 99].map(|percent| behind_ms(all[all.len() * percent / 100]));
    println!("stalls {stalls:.4}, longest step {longest:.3}, behind {median:.0}, 99% {high:.0}");
    assert!(stalls <= 0.01);
}

#[test]
fn a_clean_link_is_two_intervals_behind() {
    let folder = Folder::new("link-clean");
    for (options, wanted_ms) in
        [("--loss 0", 200.0), ("--send-every 3", 100.0), ("--latency 50", 250.0)]
    {
        let (report, rows) = link(&folder, &format!("--ticks 600 {options}"));
        assert!(rows.iter().all(|&row| (behind_ms(row) - wanted_ms).abs() < 3.0), "{options}");
        assert_eq!(figure(&report, "stalls_percent"), 0.0);
        assert_eq!(figure(&report, "bytes_a_second_up"), 16.0 * 60.0);
    }
}

#[test]
fn a_seed_gives_one_run() {
    let folder = Folder::new("link-seeds");
    let run = |seed: &str| link(&folder, &format!("{LOSSY} --ticks 400{seed}"));
    assert_eq!(run(""), run(" --seed 1"));
    assert_ne!(run(""), run(" --seed 2"));
}

#[test]
fn terrain_arrives_unless_the_link_is_dead() {
    let folder = Folder::new("link-terrain");
    assert_eq!(figure(&folder.ok(&format!("link crates {LOSSY}")), "terrain_px_wrong"), 0.0);
    let dead = folder.ok("link crates --loss 1");
    assert!(figure(&dead, "terrain_px_wrong") > 1000.0 && dead.contains("delay_ms_median none"));
    assert_eq!(figure(&dead, "stalls_percent"), 100.0);
    let json = folder.ok("link crates --ticks 0 --json");
    assert!(
        json.starts_with("{\"ticks\":0,\"frames\":1,") && json.contains("\"stalls_percent\":null")
    );
}

#[test]
fn the_gif_shows_the_client_behind_the_server_with_sparks_of_its_own() {
    let scene = "size = [400, 40]\nticks = 120\n\
                 [[body]]\nbox = [4, 4]\nposition = [10, 10]\nvelocity = [1, 0]\n\
                 [[event]]\ntick = 30\nburst = { center = [300.5, 30.5], count = 1, speed = 0 }\n\
                 [[event]]\ntick = 30\nfill = { center = [350, 20], radius = 5 }\n\
                 [[body]]\ndisc = 2\nposition = [240.5, 20.5]\nrotates = true\nangle = 0.25\n\
                 [[joint]]\ntype = 'distance'\na = 1\nfrom = [250.5, 20.5]\nto = [270.5, 20.5]\n";
    let folder = Folder::new("link-gif");
    folder.write("s.toml", scene).ok("link s.toml --gif l.gif");
    let bytes = folder.read("l.gif");
    let mut decoder = gif::DecodeOptions::new().read_info(bytes.as_slice()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (801, 40));
    let mut pixels = vec![0; 801 * 40];
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let band = pixels[usize::from(frame.top) * 801..].iter_mut().zip(&*frame.buffer);
        band.filter(|(_, new)| Some(**new) != frame.transparent).for_each(|(old, new)| *old = *new);
    }
    let lit = |x: usize, y: usize| [x, x + 401].map(|x| pixels[y * 801 + x] != 0);
    assert_eq!([lit(130, 10), lit(118, 10)], [[true, false], [false, true]]);
    assert_eq!([lit(300, 30), lit(350, 20), lit(200, 20)], [[true; 2], [true; 2], [false; 2]]);
    assert_eq!(
        [lit(247, 20), lit(251, 20), lit(269, 20)],
        [[false; 2], [true; 2], [true; 2]],
        "the rod"
    );
}

#[test]
fn bad_options_are_refused_and_leave_no_file() {
    let folder = Folder::new("link-refusals");
    for (options, expected) in [
        ("--loss 1.5", "--loss: must be a number from 0 to 1"),
        ("--loss NaN", "--loss"),
        ("--loss -0.1", "--loss"),
        ("--send-every 0", "--send-every: must be a whole number from 1"),
        ("--latency -1", "--latency"),
        ("--jitter 10001", "--jitter"),
        ("--budget 3", "--budget"),
        ("--png p.png", "not an option"),
        ("--trace u.csv", "given twice"),
        ("--gif t.csv", "another output"),
    ] {
        folder.refuses(&format!("link crates --trace t.csv {options}"), expected);
    }
    folder.refuses("link", "SCENE is missing");
    folder.refuses("link none.toml", "none.toml");
    assert_eq!(folder.file_count(), 0);
}

#[test]
fn a_client_that_follows_a_body_is_sent_what_is_near_it() {
    let folder = Folder::new("link-follow");
    let post = |n| format!("[[body]]\ndisc = 1\nposition = [{}, 8]\n", 100 * n);
    let posts: String = (1..=9).map(post).collect();
    folder.write("s.toml", format!("{CRUISE}name = \"ship\"\n{posts}"));
    let command = "link s.toml --ticks 1000 --trace t.csv --view 100 --follow";
    let report = folder.ok(&format!("{command} ship {LOSSY}"));
    assert_eq!(folder.ok(&format!("{command} 0 {LOSSY}")), report);
    let trace = String::from_utf8(folder.read("t.csv")).unwrap();
    let mut views = std::collections::BTreeMap::<u32, Vec<(f64, f64)>>::new();
    for cells in trace.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        let row = (cells[2].parse().unwrap(), cells[3].parse().unwrap());
        views.entry(cells[0].parse().unwrap()).or_default().push(row);
    }
    assert!(views.len() > 950);
    for (tick, view) in views {
        for id in (1..=9).map(f64::from) {
            let (distance, shown) =
                ((100.0 * id - view[0].1).hypot(24.0), view.contains(&(id, 100.0 * id)));
            assert!(if shown { distance < 145.0 } else { distance > 100.0 }, "{id} at {tick}");
        }
    }
    folder.refuses(&format!("{command} boat"), "the scene has no body \"boat\"");
    folder.refuses("link s.toml --follow ship", "--follow BODY and --view PX go together");
}
