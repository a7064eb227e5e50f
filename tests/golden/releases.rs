//! The golden files as releases had them, in `tests/samples`.

use std::fs;
use std::path::PathBuf;

use bitfall::record::{self, Player, RULES, ReplayError};
use bitfall::state::SliceSource;
use bitfall_std::HeapStorage;
use bitfall_tests::samples;

/// The folder of a release's golden files, and the rules that made them.
pub(crate) struct Release(PathBuf, u32);

pub(crate) fn last() -> Release {
    let (version, _) = samples::releases().last().unwrap();
    let opening = samples::read(version, "made/every-command.bfr");
    let rules = u32::from_le_bytes(opening[12..16].try_into().unwrap());
    Release(samples::folder(version).join("golden"), rules)
}

impl Release {
    /// Whether a table of digests may read so under `rules`: it may always gain lines.
    pub(crate) fn allows(&self, name: &str, table: &str, rules: u32) -> Result<(), String> {
        if rules > self.1 {
            return Ok(());
        }
        let released = fs::read_to_string(self.0.join(name)).unwrap();
        let mut now = table.lines();
        match released.lines().find(|&line| !now.any(|same| same == line)) {
            Some(line) => {
                Err(format!("a release had `{line}`; to change that, raise record::RULES"))
            }
            None => Ok(()),
        }
    }
}

#[test]
fn the_commands_digests_change_only_with_the_rules() {
    last()
        .allows("command.txt", include_str!("../../std-shim/tests/command/golden.txt"), RULES)
        .unwrap();
}

#[test]
fn the_digests_of_small_scenes_change_only_with_the_rules() {
    last().allows("scenes.txt", include_str!("../digests/scenes.txt"), RULES).unwrap();
}

#[test]
fn another_digest_under_the_same_rules_is_refused() {
    let release = last();
    let table = fs::read_to_string(release.0.join("digests.txt")).unwrap();
    let allows = |table: &str, rules| release.allows("digests.txt", table, rules).is_ok();
    assert!(allows(&table, release.1) && allows(&format!("new 0\n{table}"), release.1));
    let other = table.replacen('0', "1", 1);
    assert!(!allows(&other, release.1) && allows(&other, release.1 + 1));
}

#[test]
fn recordings_of_0_1_play_to_their_end_and_stray_only_where_a_rule_changed() {
    for (name, ticks, changed_rule) in [
        ("caves", 400, None),
        ("fountain", 400, Some("emitters")),
        ("storm", 400, Some("attractors")),
        ("vast", 200, Some("attractors")),
        ("bodies", 300, Some("bodies")),
        ("random-1", 150, Some("any")),
        ("random-2", 150, Some("any")),
        ("random-3", 150, Some("any")),
    ] {
        let bytes = samples::read("0.1", &format!("golden/{name}.bfr"));
        let mut storage = HeapStorage::restore(record::inspect(&bytes).unwrap().state).unwrap();
        let mut world = storage.world();
        let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
        while !player.is_over() {
            match player.advance(&mut world) {
                Ok(_) => {}
                Err(ReplayError::Rules { version: 1 }) if changed_rule.is_some() => {}
                Err(error) => panic!("{name}: {error}"),
            }
        }
        assert_eq!(world.tick(), ticks, "{name}");
    }
}
