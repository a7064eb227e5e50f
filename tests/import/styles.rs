//! What CSS, entities and conditions make of a drawing.

use bitfall_std::import::{ErrorKind, Level, Role};

use crate::write::svg;
use crate::{FREE, SOLID, assert_refused, assert_warns, outlines, parse, with_layers, with_roles};

/// The lengths of the level's lines, by which the tests tell them apart.
fn lengths(level: &Level) -> Vec<i32> {
    level.outlines.iter().map(|outline| outline.points[1].x.floor()).collect()
}

#[test]
fn selectors_and_the_cascade_decide_what_shows() {
    let shapes =
        "<g id='g' class='outer'><line class='a b' x2='1'/><line class='a' x2='2' data-k='v'/></g>
        <path id='p' class='b' d='M0 0h3' style='font: 9px/2 \"a;b\"; display: inline'/>
        <path d='M0 0h4' display='none'/>";
    for (css, expected) in [
        ("line { display: none }", &[3][..]),
        ("line.a.b { display: none }", &[2, 3]),
        ("#g > :first-child, svg [data-k=v] { DISPLAY: None }", &[3]),
        (".outer line + line { display: none }", &[1, 3]),
        ("/* } */ .a /* , */ { display: none } .b { display: block }", &[1, 3]),
        ("line.b { display: none } .a { display: block }", &[2, 3]),
        (".b { display: none } path { display: inline }", &[2, 3, 4]),
        (".b { display: none !important }", &[2]),
        ("@import 'x'; .a { --v: 1; margin: calc((1px)); display: none }", &[3]),
        (
            "@font-face { src: url(data:a;b) } * { visibility: hidden } #p { visibility: visible }",
            &[3],
        ),
        ("svg { visibility: hidden } g { visibility: visible } .b { visibility: collapse }", &[2]),
    ] {
        let level = parse(svg(&format!("{shapes}<style><![CDATA[{css}]]></style>")));
        assert_eq!(lengths(&level), expected, "{css}");
        assert_warns(&level, &["`display", "`roles`"]);
    }
    assert!(parse(svg(shapes)).warnings.is_empty());
    for css in ["line:not(.b) { display: none }", "@media print { line { display: none } }"] {
        let level = parse(svg(&format!("<style>{css}</style>{shapes}")));
        assert_warns(&level, &[&css[..9], "not read"]);
    }
}

#[test]
fn entities_and_the_root_can_hide() {
    let doctype = "<!DOCTYPE svg [<!ENTITY off 'display:none'><!ENTITY l '<line x2=\"2\"/>'>]>";
    let level = parse(doctype.to_owned() + &svg("<line id='a' x2='1' style='&off;'/>&l;"));
    assert_eq!(lengths(&level), [2]);
    assert_warns(&level, &["id=\"a\"", "entity"]);
    let hidden = svg("<line id='a' x2='1'/>").replace("<svg", "<svg display='none'");
    assert!(parse(&hidden).outlines.is_empty());
    assert_eq!(lengths(&with_layers(&hidden, &["a"])), [1]);
}

#[test]
fn slips_of_typing_leave_a_drawing_readable() {
    for slip in ["<!-- a -- b -->", "<title>this & that</title>", "<title>&nbsp;</title>"] {
        let level = parse(svg(&format!("{slip}<line x2='1'/>")));
        assert_eq!(lengths(&level), [1]);
        assert_warns(&level, &["line 2", "slip"]);
    }
}

#[test]
fn a_switch_takes_its_first_child_that_applies() {
    let level = parse(svg("<switch><desc/><line systemLanguage='fr, enm' x2='1'/>
        <line systemLanguage='de, en-GB' x2='2'/><line x2='3'/></switch>
        <line systemLanguage='fr' x2='4'/>"));
    assert_eq!(lengths(&level), [2]);
    assert_warns(&level, &["<line> in line 2", "systemLanguage"]);
}

#[test]
fn what_is_not_painted_is_read_only_by_name() {
    for (group, own, shows) in [
        ("fill='none'", "", false),
        ("fill='none'", "fill='red'", true),
        ("fill='none' stroke='red'", "", true),
        ("fill='none' stroke='red'", "stroke-width='0'", false),
        ("fill-opacity='0'", "stroke='transparent'", false),
        ("fill-opacity='0'", "fill-opacity='50%'", true),
        ("style='opacity:0'", "opacity='1'", false),
    ] {
        let drawing =
            svg(&format!("<g id='g' {group}><rect id='r' {own} width='3' height='3'/></g>"));
        let level = parse(&drawing);
        assert_eq!((level.outlines.len(), level.warnings.len()), (shows.into(), (!shows).into()));
        assert_eq!(lengths(&with_roles(&drawing, &[("r", SOLID)])), [3]);
        assert_eq!(lengths(&with_layers(&drawing, &["g"])), [3]);
    }
}

#[test]
fn a_shape_that_covers_the_page_is_a_backdrop() {
    for (shape, is_backdrop) in [
        ("rect width='100%' height='100%'", true),
        ("rect x='-9' y='-9' width='99' height='99'", true),
        ("rect x='0.5' y='0.5' width='63' height='47' rx='4'", true),
        ("path d='M0 0V48H64V0H0'", true),
        ("rect y='4' width='64' height='44'", false),
        ("path d='M0 0V48H64z'", false),
        ("path d='M0 0H30V20H32V0H64V48H0z'", false),
    ] {
        let drawing = svg(&format!("<{shape} id='a'/>"));
        let level = parse(&drawing);
        assert_eq!(level.outlines.is_empty(), is_backdrop, "{shape}");
        assert_eq!(level.warnings.iter().any(|it| it.contains("covers the page")), is_backdrop);
        assert_eq!(with_roles(&drawing, &[("a", SOLID)]).outlines.len(), 1);
    }
    assert_warns(&parse(svg("<path d='M0 0V48H64V0z M9 9h9v9z'/>")), &["no holes"]);
}

#[test]
fn a_stated_fill_closes_an_open_path() {
    let level = parse(svg("<g fill='red'><path d='M0 0h4v4'/><polyline points='0 0 1 1 2 2'/>
        <path d='M0 0h5v5' fill='none' stroke='red'/></g><path d='M0 0h6v6'/>"));
    assert_eq!(outlines(&level), ["0,0 4,0 4,4 z", "0,0 1,1 2,2", "0,0 5,0 5,5", "0,0 6,0 6,6"]);
    assert_warns(&level, &["<path> in line 2:", "`fill`"]);
}

#[test]
fn relative_lengths_and_css_geometry_equal_plain_ones() {
    for (given, plain) in [
        ("<line x2='2em' y2='1ex'/>", "<line x2='32' y2='8'/>"),
        ("<g font-size='50%'><line font-size='.5em' x2='3em'/></g>", "<line x2='12'/>"),
        ("<line style='font: bold 6pt serif' x2='2em'/>", "<line x2='16'/>"),
        (
            "<svg viewBox='0 0 70 10' width='70' height='10'><circle r='10%'/></svg>",
            "<circle r='5'/>",
        ),
        ("<circle r='1' style='r: 4px; cx: 50%'/>", "<circle r='4' cx='32'/>"),
        ("<rect width='9' height='9' rx='2' ry='-1'/>", "<rect width='9' height='9' rx='2'/>"),
        ("<line x2='4' transform-origin='9px 9px'/>", "<line x2='4'/>"),
        (
            "<line x2='4' transform='rotate(180)' transform-origin='center'/>",
            "<path d='M64 48h-4'/>",
        ),
        (
            "<line x2='4' transform='scale(2)' style='transform-origin: 25% bottom'/>",
            "<path d='M-16-48h8'/>",
        ),
        (
            "<line x2='4' transform='scale(9)' style='transform: translate(1px, 2px) rotate(90deg)'/>",
            "<path d='M1 2v4'/>",
        ),
    ] {
        assert_eq!(outlines(&parse(svg(given))), outlines(&parse(svg(plain))), "{given}");
    }
}

#[test]
fn doubts_about_the_page_are_told() {
    let level =
        parse("<svg width='100%' height='60'><line x2='7' y2='100%'/><line x2='50%'/></svg>");
    assert_eq!((level.width, level.height, outlines(&level)), (8, 60, vec!["0,0 7,60".into()]));
    assert_warns(&level, &["<line>", "percentage", "`viewBox`"]);

    let page = |content| {
        parse(format!(
            "<!DOCTYPE svg PUBLIC '-//W3C//DTD SVG 20010904//EN' 'svg10.dtd'>
             <svg width='1in' height='1in' viewBox='0 0 300 300'>{content}</svg>"
        ))
    };
    let gimp = page("<path fill='none' stroke='black' stroke-width='1' d='M0 0h9'/>");
    assert_eq!((gimp.width, gimp.warnings.len()), (300, 0));
    let traced = page("<g fill='black'><path d='M0 0h9'/></g>");
    assert_eq!(traced.width, 96);
    assert_warns(&traced, &["doctype", "`width`"]);
}

#[test]
fn a_clone_of_nothing_and_a_clip_are_told() {
    let level = parse(svg("<use href='#gone'/><line id='a' clip-path='url(#c)' x2='1'/>"));
    assert_eq!(lengths(&level), [1]);
    assert_warns(&level, &["<use>", "`href`"]);
    assert_warns(&level, &["id=\"a\"", "`clip-path`"]);
}

#[test]
fn roles_reach_the_shapes_of_a_group() {
    let drawing = svg("<g id='g'><path d='M0 9l4-4h4l4 4l-6 5z'/><line id='a' x2='1'/></g>");
    let level = with_roles(&drawing, &[("g", Role::OneWay), ("a", FREE)]);
    assert_eq!(outlines(&level), ["0,9 4,5 8,5 12,9 ^"]);
}

#[test]
fn matching_is_bounded() {
    let (rule, open, close) = ("g ".repeat(30), "<g>".repeat(60), "</g>".repeat(60));
    let drawing = svg(&format!("<style>a {rule} {{ fill: red }}</style>{open}{close}"));
    assert_refused(drawing, ErrorKind::TooLarge, "steps to match");
}
