//! Reads XML into a tree, with `roxmltree`. Nothing is fetched.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use roxmltree::{Error, Node, ParsingOptions};

use super::element::{self, Element, MAX_ATTRIBUTES, MAX_ELEMENTS};
use super::{Result, Warnings, fail};
use crate::memory;

/// How much text entities may stand for in all.
const MAX_EXPANDED_BYTES: usize = 16 << 20;
/// Tags times prefixes, or references times entities: the parser looks both up in a list.
const MAX_LOOKUPS: usize = 1 << 27;
/// How many kinds of slip are mended in one file.
const MAX_MENDS: usize = 8;

const SVG: &str = "http://www.w3.org/2000/svg";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

pub(super) struct Document {
    /// In a drawing, styles have become attributes.
    pub(super) root: Element,
    /// All that comes before the root.
    pub(super) prolog: String,
}

pub(super) fn parse(whole: &str, warnings: &mut Warnings) -> Result<Document> {
    let (start, end) = (whole.find('<').unwrap_or(0), whole.rfind('>').map_or(0, |at| at + 1));
    let skipped = whole[..start].matches('\n').count();
    let mut text = Cow::from(whole.get(start..end).unwrap_or_default());
    check_nesting(&text)?;
    check_cost(&text)?;
    for mends in 0.. {
        let nodes_limit = 4 * MAX_ELEMENTS as u32;
        let options = ParsingOptions { allow_dtd: true, nodes_limit, ..ParsingOptions::default() };
        let error = match roxmltree::Document::parse_with_options(&text, options) {
            Ok(document) => {
                let node = document.root_element();
                let mut builder = Builder { text: &text, count: 0, offset: 0, line: 1 + skipped };
                #[cfg_attr(not(feature = "import-svg"), allow(unused_mut))]
                let mut root = builder.element(node, 1)?;
                #[cfg(feature = "import-svg")]
                if root.name == "svg" {
                    super::svg::cascade(node, &mut root, warnings)?;
                }
                return Ok(Document { root, prolog: text[..node.range().start].into() });
            }
            Err(error) => error,
        };
        let (line, cause) = (error.pos().row as usize + skipped, error.to_string());
        let cause = cause.replace(&format!(" at {}", error.pos()), "");
        match (mended(&text, &error).filter(|new| mends < MAX_MENDS && *new != text), error) {
            (Some(new), Error::UnknownNamespace(..)) => text = new.into(),
            (Some(new), _) => {
                let cause =
                    format!("the XML has a slip, which is read as plain text: {cause:.200}");
                warnings.add(format_args!("line {line}"), &cause);
                text = new.into();
            }
            (_, Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream) => {
                break;
            }
            (_, Error::NodesLimitReached) => {
                fail!(TooLarge, "it has more than {nodes_limit} nodes")
            }
            _ => fail!(Invalid, "line {line}: the XML is damaged: {cause:.200}"),
        }
    }
    fail!(Invalid, "line {}: the XML is cut short", 1 + whole.matches('\n').count())
}

/// The text without a slip that people make as they type, and that leaves its meaning plain.
fn mended(text: &str, error: &Error) -> Option<String> {
    let each = |mark: &str, mend: &dyn Fn(&str) -> String| {
        let mut pieces = text.split(mark);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| text + mark + &mend(piece))
    };
    Some(match error {
        Error::UnknownNamespace(prefix, _) => {
            let roots = ["<svg:svg", "<svg", "<map", "<tileset", "<template"];
            let end = roots.iter().find_map(|root| Some(text.find(root)? + root.len()))?;
            let uri = if prefix == "svg" { SVG } else { prefix };
            format!("{} xmlns:{prefix}='{uri}'{}", &text[..end], &text[end..])
        }
        Error::UnknownEntityReference(name, _) => {
            text.replace(&format!("&{name};"), &format!("&amp;{name};"))
        }
        Error::MalformedEntityReference(_) => each("&", &|piece| match reference(piece) {
            Some(_) => piece.into(),
            None => format!("amp;{piece}"),
        }),
        Error::InvalidComment(_) => each("<!--", &|piece| match piece.split_once("-->") {
            Some((comment, rest)) => format!("{}-->{rest}", comment.replace('-', " ")),
            None => piece.into(),
        }),
        _ => return None,
    })
}

/// The name in a reference, given the text after its `&`.
fn reference(text: &str) -> Option<&str> {
    let end = text.find(|c: char| c.is_ascii() && !c.is_alphanumeric() && !"#_-.:".contains(c))?;
    (end > 0 && text[end..].starts_with(';')).then(|| &text[..end])
}

/// Refuses deep nesting before the parser makes room for it.
fn check_nesting(mut text: &str) -> Result<()> {
    let mut depth = 0_usize;
    while let Some((_, markup)) = text.split_once('<') {
        let past = |end| markup.split_once(end).map_or("", |(_, rest)| rest);
        text = markup;
        match markup.as_bytes() {
            [b'!', b'-', b'-', ..] => text = past("-->"),
            [b'!', b'[', ..] => text = past("]]>"),
            [b'!' | b'?', ..] => {}
            [b'/', ..] => depth = depth.saturating_sub(1),
            _ => depth += usize::from(scan_tag(markup).1),
        }
        element::check_depth(depth)?;
    }
    Ok(())
}

/// Refuses what would take the parser time or memory out of proportion, which it does not bound
/// itself. What looks like markup counts, even in a comment.
fn check_cost(text: &str) -> Result<()> {
    let (mut tags, mut elements, mut attributes) = (0_usize, 0, 0);
    let mut entities = HashMap::<_, &str>::new();
    let mut declared = 0_usize;
    for (at, _) in text.match_indices('<') {
        let markup = &text[at + 1..];
        tags += 1;
        if let Some(rest) = markup.strip_prefix("!ENTITY") {
            declared += 1;
            if declared.saturating_mul(declared) > MAX_LOOKUPS {
                fail!(TooLarge, "it declares more than {} entities", MAX_LOOKUPS.isqrt());
            }
            if let Some((name, rest)) = rest.trim_start().split_once([' ', '\t', '\r', '\n'])
                && let Some((quote @ ("'" | "\""), rest)) = rest.trim_start().split_at_checked(1)
            {
                let value = rest.split(quote).next().unwrap_or_default();
                entities
                    .entry(name)
                    .and_modify(|old| {
                        *old = std::cmp::max_by_key(*old, value, |v| (v.contains('&'), v.len()))
                    })
                    .or_insert(value);
            }
        } else if !markup.starts_with(['/', '!', '?']) {
            let count = scan_tag(markup).0;
            (elements, attributes) = (elements + 1, attributes + count);
            if count > MAX_ATTRIBUTES {
                fail!(TooLarge, "an element has more than {MAX_ATTRIBUTES} attributes");
            }
            if elements > MAX_ELEMENTS {
                fail!(TooLarge, "it has more than {MAX_ELEMENTS} elements");
            }
        }
    }
    // The parser lets a reference lead to 255 others.
    let longest = entities.values().map(|value| value.len()).max().unwrap_or(0);
    let nests = |value: &str| {
        value.split('&').skip(1).filter_map(reference).any(|name| entities.contains_key(name))
    };
    let costs: HashMap<_, _> = (entities.iter())
        .map(|(&name, &value)| {
            (name, if nests(value) { (256, 256 * longest) } else { (1, value.len()) })
        })
        .collect();
    let (mut references, mut expanded) = (0_usize, 0_usize);
    for (count, bytes) in text.split('&').skip(1).filter_map(|rest| costs.get(reference(rest)?)) {
        (references, expanded) = (references + count, expanded + bytes);
        if expanded > MAX_EXPANDED_BYTES || references.saturating_mul(declared) > MAX_LOOKUPS {
            fail!(
                TooLarge,
                "its entities may stand for more than {} MiB",
                MAX_EXPANDED_BYTES >> 20
            );
        }
    }
    let mut prefixes = HashSet::new();
    for rest in text.split("xmlns:").skip(1) {
        prefixes.insert(rest.split('=').next());
        if prefixes.len().saturating_mul(tags + attributes + expanded / 4) > MAX_LOOKUPS {
            fail!(TooLarge, "it has too many namespace prefixes for its size: {}", prefixes.len());
        }
    }
    // The parser's nodes, and then the tree of elements.
    let markup = entities.values().any(|value| value.contains('<'));
    let expanded = expanded * if markup { 100 } else { 4 };
    let scopes = 4 * prefixes.len() * text.matches("xmlns").count();
    Ok(memory::probe(
        3 * text.len() + 220 * tags + 160 * (elements + attributes) + expanded + scopes,
    )?)
}

/// How many quoted values a tag has, and whether it opens an element. `tag` follows its `<`.
fn scan_tag(tag: &str) -> (usize, bool) {
    let (mut count, mut quote) = (0, None);
    for (at, byte) in tag.bytes().take_while(|&byte| byte != b'<').enumerate() {
        match (quote, byte) {
            (None, b'>') => return (count, !tag[..at].ends_with('/')),
            (None, b'"' | b'\'') => (count, quote) = (count + 1, Some(byte)),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (count, false)
}

struct Builder<'a> {
    text: &'a str,
    count: usize,
    /// How far lines have been counted.
    offset: usize,
    line: usize,
}

impl Builder<'_> {
    fn element(&mut self, node: Node, depth: usize) -> Result<Element> {
        element::check_depth(depth)?;
        // A name from a foreign namespace keeps a prefix, so that it is taken for nothing known.
        let qualified = |uri: Option<&str>, name| match uri.filter(|&uri| uri != SVG) {
            Some(INKSCAPE) => Cow::from(format!("inkscape:{name}")),
            uri => match uri.and_then(|uri| node.lookup_prefix(uri)) {
                Some(prefix) => format!("{prefix:.40}:{name}").into(),
                None => Cow::Borrowed(name),
            },
        };
        let tag = node.tag_name();
        let mut element =
            Element::counted(&qualified(tag.namespace(), tag.name()), &mut self.count)?;
        if let Some(passed) = self.text.get(self.offset..node.range().start) {
            self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
            self.offset += passed.len();
        }
        element.line = self.line;
        element.attributes = (node.attributes())
            .map(|it| (qualified(it.namespace(), it.name()).into(), it.value().into()))
            .collect();
        element.children.reserve_exact(node.children().filter(Node::is_element).count());
        for child in node.children() {
            if child.is_element() {
                element.children.push(self.element(child, depth + 1)?);
            } else if child.is_text() {
                element.text.push_str(child.text().unwrap_or_default());
            }
        }
        Ok(element)
    }
}
