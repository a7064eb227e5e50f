//! SVG.

use bitfall_std::import::{ErrorKind, Level};

use crate::write::svg;
use crate::{assert_refused, outlines, parse, with_layers};

fn drawn(content: &str) -> Vec<String> {
    outlines(&parse(svg(content)))
}

fn path(data: &str) -> Level {
    parse(svg(&format!("<path d='{data}'/>")))
}

#[test]
fn subpaths_are_open_unless_they_close_or_return() {
    let level = path("m1 1 4 0v3z l0 9 M9 9 M20,20H30V30L20 20 M5 5h1z");
    assert_eq!(outlines(&level), ["1,1 5,1 5,4 z", "1,1 1,10", "20,20 30,20 30,30 z", "5,5 6,5"]);
    assert_eq!((level.width, level.height, level.mask()), (64, 48, None));
}

#[test]
fn short_forms_of_curves_equal_the_long_ones() {
    for (short, long) in [
        ("m2 2c0 9 9 9 9 0s9-9 9 0", "M2 2C2 11 11 11 11 2C11 -7 20 -7 20 2"),
        ("m2 2q6 9 12 0t12 0 12 0", "M2 2Q8 11 14 2Q20 -7 26 2Q32 11 38 2"),
        ("M0 0Q6 9 12 0S20 9 24 0", "M0 0C4 6 8 6 12 0C12 0 20 9 24 0"),
        ("M0 0C4 6 8 6 12 0T24 0", "M0 0C4 6 8 6 12 0L24 0"),
        ("M9 9a8 4 30 1010 0", "M9 9A8,4,30,1,0,19,9"),
    ] {
        assert_eq!(path(short), path(long), "{short}");
        assert!(path(short).outlines[0].points.len() > 8);
    }
}

#[test]
fn the_flags_of_an_arc_choose_its_side_and_length() {
    for (flags, low, high) in [("0 0", 0, 2), ("0 1", -2, 0), ("1 0", 0, 18), ("1 1", -18, 0)] {
        let level = path(&format!("M0 0A10 10 0 {flags} 12 0"));
        let heights = level.outlines[0].points.iter().map(|point| point.y.to_f64().round() as i32);
        assert_eq!((heights.clone().min(), heights.max()), (Some(low), Some(high)), "{flags}");
    }
}

#[test]
fn basic_shapes_equal_their_paths() {
    for (shape, data) in [
        ("<rect x='1' y='2' width='50%' height='3pt'/>", "M1 2h32v4H1z"),
        ("<line x1='1' y2='2'/>", "M1 0L0 2"),
        ("<polygon points=' 1,2 3-4 5e0 6 '/>", "M1 2 3-4 5 6z"),
        ("<svg:polyline points='1,2 3,4 5,9'/>", "M1 2 3 4 5 9"),
        ("<circle cx='9' cy='9' r='8'/>", "M17 9A8 8 0 0 1 1 9A8 8 0 0 1 17 9"),
        ("<rect width='0' height='4'/><circle r='0'/><text>a</text><path/>", ""),
    ] {
        assert_eq!(drawn(shape), outlines(&path(data)), "{shape}");
    }
}

#[test]
fn transforms_nest() {
    for (transform, expected) in [
        ("translate(1) scale(2, -1)", "103,0 101,-1"),
        ("rotate(90 1 1)", "102,1 101,0"),
        ("rotate(-30)", "100.866,-0.5 100.5,0.866"),
        ("skewX(45)", "101,0 101,1"),
        ("skewY(45)", "101,1 100,1"),
        ("matrix(1 2 3 4 5 6)", "106,8 108,10"),
    ] {
        let line = format!(
            "<g transform='translate(100)'><path transform='{transform}' d='M1 0 0 1'/></g>"
        );
        assert_eq!(drawn(&line), [expected], "{transform}");
    }
}

#[test]
fn the_page_sets_size_and_scale() {
    let gimp = r#"<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 20010904//EN" "svg10.dtd">"#;
    for (prolog, page, size, expected) in [
        (gimp, "width='0.15in' height='0.1in' viewBox='0 0 45 30'", (45, 30), "0,0 10,20"),
        (gimp, "width='90' height='60' viewBox='0 0 45 30'", (90, 60), "0,0 20,40"),
        (
            "",
            "width='210mm' height='297mm' viewBox='0 0 210 297'",
            (794, 1123),
            "0,0 37.795,75.591",
        ),
        ("", "width='100%' viewBox='-5 5 40 30'", (40, 30), "5,-5 15,15"),
        ("", "height='60' viewBox='0 0 40 30'", (80, 60), "0,0 20,40"),
        ("", "width='60' height='20' viewBox='0 0 20 20'", (60, 20), "20,0 30,20"),
        (
            "",
            "width='60' height='20' viewBox='0 0 20 20' preserveAspectRatio='none'",
            (60, 20),
            "0,0 30,20",
        ),
        (
            "",
            "width='60' height='20' viewBox='0 0 20 20' preserveAspectRatio='xMinYMax slice'",
            (60, 20),
            "0,-40 30,20",
        ),
        ("", "width='100' height='100' viewBox='0 0 1e6 1e6'", (100, 100), "0,0 0.001,0.002"),
        ("", "", (11, 21), "0,0 10,20"),
    ] {
        let level = parse(format!("{prolog}<svg {page}><path d='M0 0 10 20'/></svg>"));
        assert_eq!(((level.width, level.height), outlines(&level)), (size, vec![expected.into()]));
    }
}

#[test]
fn clones_and_symbols_are_drawn_where_they_are_used() {
    let content = "<use xlink:href='#a' x='5' transform='scale(2)'/>
        <defs><path id='a' d='M0 0h1'/></defs>
        <symbol id='b' viewBox='0 0 1 1'><use href='#a' y='1'/></symbol>
        <use href='#b' x='1' width='8' height='8'/>
        <switch><g requiredExtensions='x'/><path d='M0 0v1'/><path d='M0 0v2'/></switch>";
    assert_eq!(drawn(content), ["10,0 12,0", "1,8 9,8", "0,0 0,1"]);
}

#[test]
fn hidden_layers_are_read_only_by_name() {
    let drawing = svg("<style>.a,#b { display: none }</style>
        <g inkscape:label='Ground &amp; r&#244;ck' id='layer1'><path d='M0 0h1'/>
          <path class='z a' d='M0 0h2'/><path id='b' d='M0 0h3'/></g>
        <g inkscape:label='draft' style='opacity:1;display:none'><path id='ramp' d='M0 0h4'/></g>
        <g visibility='hidden'><path d='M0 0h5'/><path visibility='visible' d='M0 0h6'/></g>
        <clipPath><path d='M0 0h7'/></clipPath>");
    assert_eq!(outlines(&parse(&drawing)), ["0,0 1,0", "0,0 6,0"]);
    assert_eq!(outlines(&with_layers(&drawing, &["Ground & rôck"])), ["0,0 1,0"]);
    assert_eq!(outlines(&with_layers(&drawing, &["ramp", "b"])), ["0,0 3,0", "0,0 4,0"]);
}

#[test]
fn a_drawing_that_cannot_be_read_says_why() {
    use ErrorKind::{Invalid, TooLarge, Unsupported};
    for (content, kind, cause) in [
        ("<path id='p' d='M0 0L5'/>", Invalid, "<path id=\"p\">: `d` is damaged"),
        ("<polygon points='1 2 3'/>", Invalid, "half a point"),
        ("<g transform='spin(3)'/>", Invalid, "`transform` is damaged"),
        ("<g style='scale:2'/>", Unsupported, "use `transform`"),
        ("<g transform='scale(2)' style='transform-box:fill-box'/>", Unsupported, "transform-box"),
        ("<circle r='2em' font-size='large'/>", Unsupported, "`font-size`"),
        ("<path d='M0 0h40000'/>", TooLarge, "reaches (40000, 0)"),
        ("<path d='M0 0h1e30'/>", TooLarge, "1e30"),
        ("<use href='other.svg#a'/>", Unsupported, "never fetched"),
        ("<g id='a'><use href='#b'/></g><use id='b' href='#a'/>", Invalid, "loop"),
    ] {
        assert_refused(svg(content), kind, cause);
    }
    let good = svg("<g><path d='M0 0h1'/>&lt;</g>");
    (1..good.len()).for_each(|length| assert_refused(&good[..length], Invalid, "cut short"));
}

/// The other tests show that these points are right. This one shows that no machine differs.
#[test]
fn trigonometry_gives_pinned_bits() {
    let level = parse(svg(
        "<path transform='rotate(17.3 4 5) skewX(11)' d='M3 4A20 9 41 1 0 30 8q9 30 -7 22z'/>",
    ));
    let points = &level.outlines[0].points;
    let bits = points.iter().flat_map(|point| [point.x.raw(), point.y.raw()]);
    let digest = bits.fold(0_u32, |sum, raw| sum.wrapping_mul(31).wrapping_add_signed(raw));
    assert_eq!((points.len(), digest), (48, 607_881_487));
}
