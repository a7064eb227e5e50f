//! `--record`, `--save`, `replay`, `diff` and `bake`.

use bitfall::record::Recorder;
use bitfall::{Command, Material, StaticStorage, World};
use bitfall_std::HeapStorage;

use crate::Folder;

fn scene(radius: u32) -> String {
    format!(
        "size = [32, 32]\nticks = 20\nforce = [{{ type = 'gravity' }}]\n\
         cloud = [{{ count = 9, speed = 2 }}]\n\
         event = [{{ tick = 7, fill = {{ center = [9, 9], radius = {radius} }} }}]"
    )
}

impl Folder {
    /// Standard output and error of a run that exits 1.
    fn mismatch(&self, args: &str) -> (String, String) {
        let output = self.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_replay_gives_the_outputs_of_its_run() {
    let folder = Folder::new("replay");
    let run = folder.write("s.toml", scene(2)).ok("run s.toml --record r --save a --trace a.csv");
    assert_eq!(folder.ok("replay r --scalar --record again --save b --trace b.csv"), run);
    for (first, second) in [("r", "again"), ("a", "b"), ("a.csv", "b.csv")] {
        assert_eq!(folder.read(first), folder.read(second));
    }
    assert_eq!([folder.ok("diff r again"), folder.ok("diff a b")], ["no difference\n"; 2]);

    let mut bytes = folder.read("r");
    folder.write("cut", &bytes[..bytes.len() - 1]).refuses("replay cut", "cut short");
    bytes[99] ^= 1;
    folder.write("bad", bytes).refuses("diff r bad", "bad: the data is damaged");
    folder.refuses("replay a", "not a bitfall recording");
    folder.refuses("diff a r", "a is a saved state, but r is a recording");
    folder.refuses("diff a s.toml", "s.toml: this is not a bitfall state or recording");
    folder.refuses("replay r --record r", "it is also an input");
}

#[test]
fn diff_names_the_tick_the_thing_and_the_field() {
    let folder = Folder::new("diff");
    folder.write("s.toml", scene(1)).ok("run s.toml --record a --save a.state");
    folder.ok("run s.toml --ticks 12 --record short");
    folder.ok("run s.toml --seed 2 --save b.state");
    folder.write("s.toml", scene(2)).ok("run s.toml --record b");
    assert_eq!(
        folder.mismatch("diff a b").0,
        "tick 7: command, region.radius: 1 against 2\n\
         tick 7: terrain pixel (8, 7), solid: false against true\n"
    );
    assert_eq!(folder.mismatch("diff a short").0, "tick 12: recording, ticks: 20 against 12\n");
    let (states, _) = folder.mismatch("diff a.state b.state");
    assert!(states.starts_with("tick 20: particle 0, position.x: "), "{states}");
}

#[test]
fn a_replay_stops_at_the_first_digest_that_differs() {
    let folder = Folder::new("mismatch");
    let setup = bitfall::Setup::new(8, 8, bitfall::Limits::new().with_particles(1));
    for (name, noted) in [("honest", true), ("wrong", false)] {
        let (mut storage, mut bytes) = (HeapStorage::new(&setup).unwrap(), Vec::new());
        let mut world = storage.world();
        let write = |piece: &[u8]| std::io::Write::write_all(&mut bytes, piece);
        let mut recorder = Recorder::start(&world, write).unwrap();
        recorder.applied(Command::RemoveForce(5)).unwrap();
        world.step().unwrap();
        recorder.stepped(&world).unwrap();
        world.add_material(Material::new()).unwrap();
        if noted {
            recorder.applied(Command::AddMaterial(Material::new())).unwrap();
        }
        recorder.finish(&world).unwrap();
        folder.write(name, bytes);
    }
    folder.ok("replay honest");
    assert!(folder.mismatch("replay wrong --png p").1.contains("mismatch at tick 1"));
    assert!(folder.mismatch("diff wrong wrong").1.contains("mismatch at tick 1"));
    assert_eq!(folder.file_count(), 2);

    // Unless earlier rules explain it.
    let mut old = folder.read("wrong");
    old[12..16].copy_from_slice(&(bitfall::record::RULES - 1).to_le_bytes());
    let checksum = twox_hash::XxHash64::oneshot(0, &old[..16]);
    old[16..24].copy_from_slice(&checksum.to_le_bytes());
    let output = folder.write("old", old).command("replay old --png p").output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(
        warning.starts_with("warning: old: by tick 1 it has taken another course"),
        "{warning}"
    );
    assert_eq!(
        (output.status.code(), warning.lines().count(), folder.file_count()),
        (Some(0), 1, 4)
    );
}

#[test]
fn a_baked_scene_runs_in_the_storage_that_bake_names() {
    let folder = Folder::new("bake");
    folder.write("level.png", include_bytes!("../../scenes/debris.png"));
    folder.write("s.toml", "terrain.image = 'level.png'\ncloud = [{ count = 9, speed = 9 }]");
    let baked = folder.ok("bake s.toml --read-only -o baked");
    assert!(baked.contains("storage StaticStorage<9, 0, 0, 0, 0, 1, 0, 0>\n"), "{baked}");
    let mut storage = StaticStorage::<9, 0, 0, 0, 0, 1, 0, 0>::new();
    let mut chip = World::open(&mut storage);
    chip.restore_in_place(folder.read("baked").leak()).unwrap();
    for _ in 0..50 {
        chip.step().unwrap();
    }
    let desktop = folder.ok("run s.toml --read-only --ticks 50");
    assert!(desktop.ends_with(&format!("digest {:016x}\n", chip.digest())));
    folder.refuses("bake s.toml", "-o FILE is missing");
    folder.write("s.toml", scene(1)).refuses("bake s.toml --read-only -o x", "carve or fill");
}

#[test]
fn the_storage_that_bake_names_has_room_for_edges_that_wrap() {
    let folder = Folder::new("bake-edges");
    let baked = folder.write("s.toml", "size = [9, 9]\nedges = 'wrap'").ok("bake s.toml -o baked");
    assert!(baked.contains("storage StaticStorage<0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>\n"), "{baked}");
    let mut storage = StaticStorage::<0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>::new();
    World::open(&mut storage).restore(&folder.read("baked")).unwrap();
}
