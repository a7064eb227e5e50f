//! A TOML document in one flat list. The grammar and the decoding are `toml_parser`'s. The `toml`
//! crate's own tree takes up to a kilobyte for each table, and aborts when memory runs out.

use std::borrow::Cow;
use std::collections::HashMap;

use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{self, Event, EventKind, RecursionGuard, ValidateWhitespace};
use toml_parser::{ErrorSink, Expected, ParseError, Source};

use crate::memory::{self, Shortage};

const MAX_DEPTH: u32 = 80;
/// The parser is given whole statements, of about this many tokens in all.
const BATCH: usize = 4096;
/// So many keys of a table are searched in turn, and the rest by their hash.
const SCANNED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    /// With its radix.
    Integer(u8),
    Float,
    Flag(bool),
    Date,
    List(Made),
    Table(Made),
}

/// How a list or a table came to be, which decides what may add to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Made {
    Inline,
    ByHeader,
    /// As a part of the header of another.
    InPassing,
    ByDottedKey,
}

struct Node {
    kind: Kind,
    offset: u32,
    /// Start and end, in the source and then the decoded text.
    key: [u32; 2],
    /// A scalar's text, or the first and the last child. The root, 0, is no one's child.
    content: [u32; 2],
    next: u32,
}

pub(super) struct Tree<'a> {
    source: &'a str,
    /// The texts that are not in the source as they stand.
    decoded: String,
    nodes: Vec<Node>,
}

pub(super) enum Refusal {
    /// The cause, and its offset.
    Syntax(String, Option<usize>),
    Memory(Shortage),
    /// The key of a list, its limit, and the offset of the header that is past it.
    TooMany(&'static str, usize, usize),
}

impl From<Shortage> for Refusal {
    fn from(shortage: Shortage) -> Self {
        Self::Memory(shortage)
    }
}

impl<'a> Tree<'a> {
    pub(super) const ROOT: u32 = 0;

    /// `text` is shorter than 2 GiB. It stops once a `[[key]]` of `limits` is there too often.
    pub(super) fn parse(text: &'a str, limits: &[(&'static str, usize)]) -> Result<Self, Refusal> {
        let root = Node {
            kind: Kind::Table(Made::ByHeader),
            offset: 0,
            key: [0; 2],
            content: [0; 2],
            next: 0,
        };
        let tree = Self { source: text, decoded: String::new(), nodes: vec![root] };
        let (index, open) = Default::default();
        let counts = limits.iter().map(|&(key, most)| (key, most, 0)).collect();
        let mut builder =
            Builder { tree, index, open, counts, section: 0, table: 0, key: None, header: None };
        let (source, mut tokens, mut depth) = (Source::new(text), Vec::new(), 0);
        for token in source.lex() {
            push(&mut tokens, token, text.len() - token.span().start() + 1)?;
            match token.kind() {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
                TokenKind::Newline if depth > 0 || tokens.len() < BATCH => {}
                TokenKind::Newline | TokenKind::Eof => {
                    builder.batch(&tokens)?;
                    tokens.clear();
                }
                _ => {}
            }
        }
        Ok(builder.tree)
    }

    fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn kind(&self, node: u32) -> Kind {
        self.node(node).kind
    }

    /// Where its value or its header starts.
    pub(super) fn offset(&self, node: u32) -> usize {
        self.node(node).offset as usize
    }

    pub(super) fn key(&self, node: u32) -> &str {
        self.slice(self.node(node).key)
    }

    /// Of a scalar. A number has no prefix and no underscores.
    pub(super) fn text(&self, node: u32) -> &str {
        self.slice(self.node(node).content)
    }

    /// Of a list or a table.
    pub(super) fn children(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let link = |node| Some(node).filter(|&node| node != Self::ROOT);
        std::iter::successors(link(self.node(node).content[0]), move |&it| link(self.node(it).next))
    }

    fn slice(&self, span: [u32; 2]) -> &str {
        let ([start, end], length) = (span.map(|at| at as usize), self.source.len());
        self.source.get(start..end).unwrap_or_else(|| &self.decoded[start - length..end - length])
    }

    fn keep(&mut self, text: &str) -> Result<[u32; 2], Shortage> {
        let inside =
            text.as_bytes().first().and_then(|it| self.source.as_bytes().element_offset(it));
        let start = inside.unwrap_or(self.source.len() + self.decoded.len());
        if inside.is_none() {
            self.decoded.try_reserve(text.len()).map_err(|_| Shortage(start))?;
            self.decoded.push_str(text);
        }
        Ok([start, start + text.len()].map(|at| at as u32))
    }
}

/// Grows by doubling, but by no more than the `most` items that can still come.
fn push<T>(list: &mut Vec<T>, item: T, most: usize) -> Result<(), Shortage> {
    if list.len() == list.capacity() {
        memory::reserve(list, list.len().min(most) + 16)?;
    }
    list.push(item);
    Ok(())
}

struct Builder<'a> {
    tree: Tree<'a>,
    /// By table and key.
    index: HashMap<(u32, Cow<'a, str>), u32>,
    /// The inline lists and tables that have not ended.
    open: Vec<u32>,
    /// The lists of the root that have a limit: key, limit and length.
    counts: Vec<(&'static str, usize, usize)>,
    /// The table of the last header.
    section: u32,
    /// The last part of a key, with its offset, and the table that the parts before it lead to.
    key: Option<(Cow<'a, str>, usize)>,
    table: u32,
    /// Where the header starts, within one.
    header: Option<usize>,
}

impl<'a> Builder<'a> {
    fn batch(&mut self, tokens: &[toml_parser::lexer::Token]) -> Result<(), Refusal> {
        let first = std::cell::OnceCell::new();
        let mut sink = |error: ParseError| _ = first.get_or_init(|| explain(&error));
        let mut inner = sink;
        let source = Source::new(self.tree.source);
        let mut receive = |event: Event| {
            if first.get().is_none()
                && let Err(refusal) = self.take(event, &mut inner)
            {
                _ = first.set(refusal);
            }
        };
        let mut checked = ValidateWhitespace::new(&mut receive, source);
        parser::parse_document(
            tokens,
            &mut RecursionGuard::new(&mut checked, MAX_DEPTH),
            &mut sink,
        );
        first.into_inner().map_or(Ok(()), Err)
    }

    fn take(&mut self, event: Event, errors: &mut dyn ErrorSink) -> Result<(), Refusal> {
        let (offset, mut text) = (event.span().start(), Cow::Borrowed(""));
        let raw = || Source::new(self.tree.source).get(event).expect("events lie in the source");
        if event.span().len() > 1 << 16 {
            memory::probe(2 * event.span().len())?;
        }
        match event.kind() {
            EventKind::SimpleKey => {
                raw().decode_key(&mut text, errors);
                match self.key.replace((text, offset)) {
                    Some(part) => self.table = self.descend(part)?,
                    None if self.header.is_some() => self.table = Tree::ROOT,
                    None => self.table = *self.open.last().unwrap_or(&self.section),
                }
            }
            EventKind::Scalar => {
                let kind = match raw().decode_scalar(&mut text, errors) {
                    ScalarKind::String => Kind::Text,
                    ScalarKind::Boolean(flag) => Kind::Flag(flag),
                    ScalarKind::DateTime => Kind::Date,
                    ScalarKind::Float => Kind::Float,
                    ScalarKind::Integer(radix) => Kind::Integer(radix.value() as u8),
                };
                let node = self.value(kind, offset)?;
                self.tree.nodes[node as usize].content = self.tree.keep(&text)?;
            }
            kind @ (EventKind::ArrayOpen | EventKind::InlineTableOpen) => {
                let kind = if kind == EventKind::ArrayOpen { Kind::List } else { Kind::Table };
                let node = self.value(kind(Made::Inline), offset)?;
                self.open.push(node);
            }
            EventKind::ArrayClose | EventKind::InlineTableClose => _ = self.open.pop(),
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.header = Some(offset),
            EventKind::StdTableClose => self.end_header(false)?,
            EventKind::ArrayTableClose => self.end_header(true)?,
            _ => {}
        }
        Ok(())
    }

    fn find(&self, key: &str) -> Option<u32> {
        let mut children = self.tree.children(self.table);
        let scanned = children.by_ref().take(SCANNED).find(|&node| self.tree.key(node) == key);
        scanned.or_else(|| {
            children.next().and_then(|_| self.index.get(&(self.table, key.into())).copied())
        })
    }

    fn add(
        &mut self,
        parent: u32,
        key: Option<Cow<'a, str>>,
        kind: Kind,
        offset: usize,
    ) -> Result<u32, Shortage> {
        let node = self.tree.len() as u32;
        let span = key.as_deref().map_or(Ok([0; 2]), |key| self.tree.keep(key))?;
        if let Some(key) = key.filter(|_| self.tree.children(parent).nth(SCANNED - 1).is_some()) {
            self.index.try_reserve(1).map_err(|_| Shortage(96 * self.index.len()))?;
            self.index.insert((parent, key), node);
        }
        let Tree { source, nodes, .. } = &mut self.tree;
        let new = Node { kind, offset: offset as u32, key: span, content: [0; 2], next: 0 };
        push(nodes, new, (source.len() - offset) / 2)?;
        match std::mem::replace(&mut nodes[parent as usize].content[1], node) {
            Tree::ROOT => nodes[parent as usize].content[0] = node,
            last => nodes[last as usize].next = node,
        }
        Ok(node)
    }

    /// The table that a part of a key, other than its last, stands for.
    fn descend(&mut self, (key, offset): (Cow<'a, str>, usize)) -> Result<u32, Refusal> {
        let in_header = self.header.is_some();
        let Some(node) = self.find(&key) else {
            let made = if in_header { Made::InPassing } else { Made::ByDottedKey };
            return Ok(self.add(self.table, Some(key), Kind::Table(made), offset)?);
        };
        match self.tree.kind(node) {
            Kind::Table(Made::ByDottedKey | Made::InPassing) => Ok(node),
            Kind::Table(Made::ByHeader) if in_header => Ok(node),
            Kind::List(Made::ByHeader) if in_header => Ok(self.tree.node(node).content[1]),
            _ => Err(duplicate(offset)),
        }
    }

    fn value(&mut self, kind: Kind, offset: usize) -> Result<u32, Refusal> {
        Ok(match self.key.take() {
            Some((key, at)) if self.find(&key).is_some() => return Err(duplicate(at)),
            Some((key, _)) => self.add(self.table, Some(key), kind, offset)?,
            None => self.add(*self.open.last().unwrap_or(&self.section), None, kind, offset)?,
        })
    }

    fn end_header(&mut self, of_list: bool) -> Result<(), Refusal> {
        let (Some(offset), Some((key, at))) = (self.header.take(), self.key.take()) else {
            return Ok(());
        };
        if of_list
            && self.table == Tree::ROOT
            && let Some((key, most, count)) = self.counts.iter_mut().find(|it| it.0 == key)
        {
            *count += 1;
            if count > most {
                return Err(Refusal::TooMany(key, *most, offset));
            }
        }
        let (table, list) = (Kind::Table(Made::ByHeader), Kind::List(Made::ByHeader));
        self.section = match self.find(&key).map(|node| (node, self.tree.kind(node))) {
            None => self.add(self.table, Some(key), if of_list { list } else { table }, offset)?,
            Some((node, kind)) if of_list && kind == list => node,
            Some((node, Kind::Table(Made::InPassing))) if !of_list => {
                let known = &mut self.tree.nodes[node as usize];
                (known.kind, known.offset) = (table, offset as u32);
                node
            }
            Some(_) => return Err(duplicate(at)),
        };
        if of_list {
            self.section = self.add(self.section, None, table, offset)?;
        }
        Ok(())
    }
}

fn duplicate(offset: usize) -> Refusal {
    Refusal::Syntax("duplicate key".into(), Some(offset))
}

fn explain(error: &ParseError) -> Refusal {
    let name = |expected: &Expected| match expected {
        Expected::Literal("\n") => "newline".into(),
        Expected::Literal(text) => format!("`{text}`"),
        Expected::Description(text) => text.to_string(),
        _ => "etc".into(),
    };
    let expected = match error.expected() {
        None => String::new(),
        Some([]) => ", expected nothing".into(),
        Some(list) => {
            format!(", expected {}", list.iter().map(name).collect::<Vec<_>>().join(", "))
        }
    };
    let offset = error.unexpected().map(|span| span.start());
    Refusal::Syntax(format!("{}{expected}", error.description()), offset)
}

#[cfg(test)]
mod tests {
    use toml::de::{DeTable, DeValue};

    use super::{Kind, Tree};

    fn ours(tree: &Tree, node: u32) -> String {
        let (offset, all) = (tree.offset(node), || tree.children(node));
        match tree.kind(node) {
            Kind::Table(_) => table(all().map(|it| format!("{}={}", tree.key(it), ours(tree, it)))),
            Kind::List(_) => format!("{:?}", all().map(|it| ours(tree, it)).collect::<Vec<_>>()),
            _ => format!("{}@{offset}", tree.text(node)),
        }
    }

    fn theirs(value: &DeValue, offset: usize) -> String {
        let inner = |value: &toml::Spanned<DeValue>| theirs(value.get_ref(), value.span().start);
        match value {
            DeValue::Table(all) => {
                table(all.iter().map(|(key, it)| format!("{key}={}", inner(it))))
            }
            DeValue::Array(all) => format!("{:?}", all.iter().map(inner).collect::<Vec<_>>()),
            DeValue::Integer(number) => format!("{}@{offset}", number.as_str()),
            other => format!("{}@{offset}", other.as_str().unwrap()),
        }
    }

    fn table(entries: impl Iterator<Item = String>) -> String {
        format!("{:?}", entries.collect::<std::collections::BTreeSet<_>>())
    }

    /// Whether the text is TOML.
    fn agree(text: &str) -> bool {
        // That crate lets a dotted key reach into a list of tables, which TOML does not.
        if text == "[[a.b]]\n[a]\r\nb.c.d = 1" {
            return Tree::parse(text, &[]).is_ok();
        }
        let expected = DeTable::parse(text).map(|it| theirs(&DeValue::Table(it.into_inner()), 0));
        let found = Tree::parse(text, &[]).map(|tree| ours(&tree, Tree::ROOT));
        assert_eq!(found.ok(), expected.as_ref().ok().cloned(), "{text}");
        expected.is_ok()
    }

    #[test]
    fn any_three_lines_are_read_as_the_toml_crate_reads_them() {
        let lines = r#"[a] | [a.b] | [ a . "b" . c ] | [[a]] | [[a.b]] | a = 1_0 | b.c = '' | b.d = 1
            | a.b = "\u0041" | "\u0061" = [{ b = 1 }, [0x1f], ] | a = { b.c = 1, b.d = {} } # é
            | b = { c = 1, c = 2 } | a = | [a | = 1 | b = [1 2] | c = } | [] | b.c.d = 1"#;
        let lines: Vec<_> = lines.split('|').map(str::trim).collect();
        let mut valid = 0;
        for a in &lines {
            for b in &lines {
                valid += lines.iter().filter(|c| agree(&format!("{a}\n{b}\r\n{c}"))).count();
            }
        }
        assert!(valid > 500, "{valid}");
    }

    #[test]
    fn long_tables_span_batches_and_keep_their_keys_apart() {
        let keys: String = (0..2000).map(|i| format!("k{i}.a = [\n{i}]\n")).collect();
        assert!(agree(&format!("{keys}k1999.b = 1\n[t]\n{keys}")));
        assert!([0, 7, 8, 1999].iter().all(|i| !agree(&format!("{keys}k{i} = 1"))));
    }
}
