//! Digests. With `BITFALL_BLESS=1`, the test renews the file.

use crate::Folder;

#[test]
fn built_in_scenes_end_as_recorded() {
    let folder = Folder::new("golden");
    let runs = [
        "run debris --ticks 300",
        "run debris",
        "run feathers",
        "run feathers --rate 120",
        "run crates",
        "run fireworks --ticks 200",
    ];
    let results = runs.map(|args| format!("$ bitfall {args}\n{}", folder.ok(args))).concat();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command/golden.txt");
    if std::env::var_os("BITFALL_BLESS").is_some() {
        std::fs::write(path, &results).unwrap();
    }
    assert_eq!(results, std::fs::read_to_string(path).unwrap());
}

#[test]
fn scalar_vector_and_threads_give_one_digest() {
    let folder = Folder::new("paths");
    folder.write("cave.png", include_bytes!("../../scenes/debris.png")).write(
        "s.toml",
        "ticks = 12\nterrain.image = 'cave.png'\nforce = [{ type = 'air' }, { type = 'gravity' }]
         cloud = [{ count = 20000, speed = 4 }]",
    );
    let result = folder.ok("run s.toml");
    for options in ["--scalar", "--threads 1", "--threads 3", "--scalar --threads 2"] {
        assert_eq!(folder.ok(&format!("run s.toml {options}")), result);
    }
    assert_ne!(folder.ok("run s.toml --seed 2"), result);
    let digest = result.trim_end().rsplit_once("\ndigest ").unwrap().1;
    assert_eq!(digest.len(), 16);
    assert!(folder.ok("run s.toml --json").starts_with(&format!("{{\"digest\":\"{digest}\",")));
}
