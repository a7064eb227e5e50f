//! Polygons, joints and chains in scenes.

use crate::Folder;

const START: &str =
    "size = [200, 200]\nticks = 400\nforce = [{ type = 'air' }, { type = 'gravity' }]
[[body]]\nname = 'bob'\nbox = [20, 4]\nposition = [110, 50]\nrotates = true\n";

#[test]
fn each_kind_of_joint_holds_a_body_where_it_should() {
    let folder = Folder::new("joints");
    let (hinge, rope) = ("type = 'hinge'\nat = [100, 50]", "type = 'distance'\nto = [110, 20]");
    // A spring sags by g (period / 2 pi)^2.
    let sag = 0.25 * (40.0 / std::f64::consts::TAU).powi(2);
    for (keys, more, [x, y, angle]) in [
        (hinge, "", [100.0, 60.0, 0.25]),
        (hinge, "limits = [0, 0.125]", [107.07, 57.07, 0.125]),
        (hinge, "motor = { spin = 0, torque = 5 }", [110.0, 50.0, 0.0]),
        ("type = 'weld'\nat = [100, 50]", "", [110.0, 50.0, 0.0]),
        (rope, "", [110.0, 50.0, 0.0]),
        (rope, "length = [0, 70]", [110.0, 90.0, 0.0]),
        (rope, "spring = { period = 40, damping = 1 }", [110.0, 50.0 + sag, 0.0]),
        (rope, "break_at = 0.1", [110.0, 198.0, 0.0]),
        (rope, "name = 'j'\n[[event]]\ntick = 9\nremove_joint = 'j'", [110.0, 198.0, 0.0]),
    ] {
        let row = &folder.rows(&format!("{START}[[joint]]\na = 'bob'\n{keys}\n{more}"), "", 400)[0];
        let turn = (row[4] - angle + 0.5).rem_euclid(1.0) - 0.5;
        assert!((row[0] - x).hypot(row[1] - y) < 0.5 && turn.abs() < 0.01, "{more}: {row:?}");
    }
}

#[test]
fn a_chain_bears_a_body_and_a_polygon_lies_on_its_side() {
    let scene = format!(
        "{START}[[body]]\npolygon = [[0, 0], [12, 0], [6, -9]]\nposition = [20, 190]
         [[chain]]\nfrom = [110, 10]\nto = [110, 50]\nlinks = 5\nend = 'bob'"
    );
    let rows = Folder::new("chain").rows(&scene, "", 400);
    assert_eq!(rows.len(), 7);
    assert!((rows[0][1] - 50.0).abs() < 0.5 && (rows[1][1] - 197.0).abs() < 0.1, "{rows:?}");
}

#[test]
fn a_bad_polygon_or_joint_is_refused_by_its_cause() {
    let folder = Folder::new("bad-joints");
    let (body, hinge) = ("[[body]]\nposition = [9, 9]", "[[joint]]\ntype = 'hinge'\nat = [9, 9]");
    for (table, keys, cause) in [
        (body, "polygon = [[0, 0], [9, 0], [3, 3], [0, 9]]", "concave"),
        (body, "polygon = [[0, 0], [4, 4], [9, 9]]", "degenerate"),
        (body, "polygon = [[0, 0], [9000, 0], [0, 9]]", "8192"),
        (body, "polygon = [[0, 0], [9, 0]]", "3 to 8"),
        (hinge, "a = 'bob'\nb = 0", "itself"),
        (hinge, "a = 'bob'\nb = 'rob'", "rob"),
        (hinge, "a = 7", "7"),
        (
            hinge,
            "a = 1\nmotor = { spin = 0, torque = 1 }\n[[body]]\ndisc = 2\nposition = [9, 9]",
            "rotates = true",
        ),
        (
            body,
            "disc = 2\n[[event]]\ntick = 1\nset_torque = { body = 1, torque = 1 }",
            "rotates = true",
        ),
        (hinge, "a = 0\nlimits = [0.2, 0.1]", "order"),
        ("[[joint]]\ntype = 'distance'", "a = 0\nto = [9, 9]\nlength = [9, 2]", "order"),
    ] {
        folder.write("s.toml", format!("{START}{table}\n{keys}")).refuses("run s.toml", cause);
    }
}

#[test]
fn the_result_counts_joints_and_the_contacts_that_found_no_room() {
    let folder = Folder::new("counts");
    folder.write("s.toml", format!("{START}[[joint]]\ntype = 'weld'\na = 0\nat = [100, 50]"));
    let result = folder.ok("run s.toml --json --ticks 9");
    assert!(result.contains("\"joints\":1,") && result.contains("\"contacts_dropped\":0}"));

    // Each plank of the upper layer lies on all of the lower one, and passes through its own.
    let plank = |y, layers, mask| {
        format!(
            "[[body]]\nbox = [40, 4]\nposition = [50, {y}]\nrotates = true\nlayers = {layers}\nmask = {mask}\n"
        )
    };
    let planks = (plank(97, 1, 2) + &plank(93, 2, 1)).repeat(15);
    folder.write("s.toml", format!("size = [99, 99]\nforce = [{{ type = 'gravity' }}]\n{planks}"));
    let [result, warning] = folder.says("run s.toml --json --ticks 2");
    assert!(!result.contains("\"contacts_dropped\":0}") && warning.contains("contacts dropped"));
}
