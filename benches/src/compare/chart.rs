//! The ratios as bars, in SVG.

/// Each row is a name, the ratio aimed at, and the one measured.
pub(crate) fn draw(rows: &[(&str, f64, f64)]) -> String {
    let x = |ratio: f64| 150.0 + (ratio.max(0.1).log10() + 1.0) * 130.0;
    let bottom = 26 * rows.len() + 8;
    let mut parts = vec![format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{}" font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>"#,
        bottom + 44
    )];
    for mark in [0.1, 1.0, 10.0, 100.0, 1000.0] {
        let (x, y) = (x(mark), bottom + 16);
        parts.push(format!(r#"<path d="M{x} 4V{bottom}" stroke="lightgray"/><text x="{x}" y="{y}" text-anchor="middle">{mark}</text>"#));
    }
    for (index, &(name, aim, ratio)) in rows.iter().enumerate() {
        let (top, line, fill) = (
            26 * index + 10,
            26 * index + 23,
            if ratio >= aim { "steelblue" } else { "darkorange" },
        );
        let (width, label) = (x(ratio) - x(0.1), x(ratio.max(aim)) + 6.0);
        parts.push(format!(r#"<text x="142" y="{line}" text-anchor="end">{name}</text><rect x="150" y="{top}" width="{width:.0}" height="17" fill="{fill}"/>"#));
        parts.push(format!(r#"<path d="M{:.0} {}v23" stroke="black" stroke-width="2"/><text x="{label:.0}" y="{line}">{ratio:.2}</text>"#, x(aim), top - 3));
    }
    parts.push(format!(r#"<text x="410" y="{}" text-anchor="middle">Their time over ours. A black line marks the aim.</text></svg>"#, bottom + 36));
    parts.join("\n") + "\n"
}
