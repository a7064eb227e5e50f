//! What `--help` says.

use bitfall_std::scene::BuiltIn;

use crate::Folder;

#[test]
fn each_command_has_an_example_and_lists_the_scenes_if_it_takes_one() {
    let folder = Folder::new("help");
    let main = folder.ok("--help");
    let lists_scenes = |help: &str| BuiltIn::ALL.iter().all(|scene| help.contains(scene.about));
    assert!(lists_scenes(&main) && main.contains("\n  bitfall run debris --gif"));
    for command in ["run", "replay", "diff", "bake", "link"] {
        let help = folder.ok(&format!("{command} --help"));
        assert_eq!(folder.ok(&format!("help {command}")), help);
        assert!(main.contains(&format!("\n  {command} ")), "{command}");
        assert!(help.contains(&format!("\n  bitfall {command} ")), "{command}");
        assert_eq!(lists_scenes(&help), help.contains(" SCENE "), "{command}");
    }
    folder.refuses("help walk", "\"walk\" is not a command");
}
