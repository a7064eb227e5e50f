//! What scenes mean.

use crate::Folder;

#[test]
fn a_fall_follows_its_closed_form_in_about_a_second_at_any_rate() {
    let scene = "size = [64, 900]\nticks = 60\nforce = [{ type = 'gravity', terminal = 256 }]
                 particle = [{ position = [10.5, 20.5], velocity = [0.5, -2] }]";
    let folder = Folder::new("fall");
    let y = 20.5 - 2.0 * 60.0 + 0.25 * (60.0 * 61.0 / 2.0);
    assert_eq!(folder.rows(scene, "", 60), [[40.5, y, 0.5, 13.0, 0.0, 1.0]]);
    for rate in [30, 120] {
        let row = &folder.rows(scene, &format!(" --rate {rate}"), rate)[0];
        assert!((row[1] - y).abs() < 0.1, "{row:?}");
    }
    assert!(folder.ok("run s.toml --rate 120 --ticks 7").starts_with("ticks 7\n"));
}

#[test]
fn ids_follow_the_file_and_events_come_before_their_step() {
    let scene = "size = [16, 16]\nticks = 9\n[[particle]]\nposition = [1, 1]
                 [[cloud]]\ncount = 2\nposition = [2, 1]\n[[particle]]\nposition = [3, 1]
                 [[event]]\ntick = 2\nclear_particles = { area = [0, 0, 16, 16] }\nspawn.position = [4, 1]";
    let folder = Folder::new("order");
    let xs = |options, tick| -> Vec<f64> {
        folder.rows(scene, options, tick).iter().map(|row| row[0]).collect()
    };
    assert_eq!(xs("", 2), [1.0, 2.0, 2.0, 3.0]);
    assert_eq!(xs("", 3), [4.0]);
    assert_eq!((xs(" --rate 120", 4).len(), xs(" --rate 120", 5).len()), (4, 1));
}

#[test]
fn default_limits_drop_nothing_and_chosen_ones_warn() {
    let scene = "size = [16, 16]\nmaterial.m = { life = 7, fade = 6 }
                 emitter = [{ name = 'jet', rate = 2.3, material = 'm' }]
                 event = [{ tick = 40, stop_emitter = 'jet' }, { tick = 45, start_emitter = 'jet' }]";
    let folder = Folder::new("limits");
    for rate in [17, 60, 144] {
        folder.write("s.toml", scene).ok(&format!("run s.toml --rate {rate}"));
    }
    folder.write("s.toml", "size = [9, 9]\nlimits.particles = 5\ncloud = [{ count = 8 }]");
    let output = folder.command("run s.toml").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("particles dropped: 3"));
}

#[test]
fn spelling_changes_nothing_and_a_file_wins_over_a_built_in_scene() {
    let folder = Folder::new("spelling");
    folder.write("a.toml", "size = [9, 9]\n[[cloud]]\ncount = 8\nspeed = 1\n");
    folder.write("debris", "\u{feff}size = [9.0, 9]\r\n[[cloud]]\r\ncount = 8.0\r\nspeed = 1.0");
    assert_eq!(folder.ok("run a.toml"), folder.ok("run debris"));
}
