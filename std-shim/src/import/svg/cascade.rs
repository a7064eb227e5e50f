//! Turns style sheets and `style` attributes into plain attributes. Selectors, their specificity
//! and declarations are `simplecss`'s.

use std::cell::Cell;
use std::collections::HashMap;

use roxmltree::Node;
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass};
use simplecss::{Selector, SelectorToken, SelectorTokenizer};
use svgtypes::FontShorthand;

use crate::import::element::Element;
use crate::import::{Result, Warnings, fail};
use crate::memory;

/// Marks an element of which a style sheet decides whether it is shown. No XML name has a space.
pub(super) const BY_SHEET: &str = "by sheet";
/// Marks one that a property other than `transform` moves.
pub(super) const UNREAD_MOVE: &str = "unread move";

/// The properties that bear on a level.
const PROPERTIES: &str = "display visibility opacity fill fill-opacity stroke stroke-opacity \
    stroke-width font-size transform transform-origin transform-box translate rotate scale \
    clip-path mask";
/// Those that do so on rectangles, circles and ellipses.
const GEOMETRY: &str = "x y width height cx cy r rx ry";

/// Matching recurses for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 1024;
/// Selectors of the rules that bear on a level.
const MAX_RULES: usize = 1 << 17;
/// The work of matching and applying rules, about a step for each test of an element.
const MAX_STEPS: usize = 1 << 24;

/// Gives each element of `root`, which was built from `node`, the values that win the cascade.
pub(in crate::import) fn cascade(
    node: Node,
    root: &mut Element,
    warnings: &mut Warnings,
) -> Result<()> {
    let is_css = |node: &Node| {
        node.tag_name().name() == "style"
            && node.attribute("type").is_none_or(|kind| matches!(kind, "" | "text/css"))
    };
    let texts = node.descendants().filter(is_css).flat_map(|style| style.children());
    let css: String = texts.filter(Node::is_text).filter_map(|text| text.text()).collect();
    let mut sheet = Sheet::default();
    split(&css, b'}').try_for_each(|rule| sheet.add(rule, warnings))?;
    sheet.apply(Subject { node, steps: &Cell::new(0) }, root)
}

#[derive(Default)]
struct Sheet<'a> {
    /// In the order of the file, each with the index of its block.
    rules: Vec<(Selector<'a>, usize)>,
    blocks: Vec<Vec<Declaration<'a>>>,
    /// The rules by an id, class or name that their subject must have, or else by "".
    index: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Sheet<'a> {
    fn add(&mut self, rule: &'a str, warnings: &mut Warnings) -> Result<()> {
        let head = split(rule, b'{').next().unwrap_or_default();
        let Some(block) = rule.get(head.len() + 1..) else { return Ok(()) };
        // Statements such as `@import` end in a semicolon.
        let head = without_comments(split(head, b';').last().unwrap_or_default());
        let mut skip = |text: &str| {
            let cause = "not read, so what it hides or moves stays; set that on the element";
            warnings.add(format_args!("style rule `{:.40}`", text.trim()), cause);
        };
        if head.starts_with('@') {
            let is_conditional = ["@media", "@supports", "@layer"].map(|at| head.starts_with(at));
            if is_conditional.contains(&true) || head.starts_with("@container") {
                skip(head);
            }
            return Ok(());
        }
        let block = memory::collect(declarations(block))?;
        for text in split(head, b',').map(without_comments).take_while(|_| !block.is_empty()) {
            let short = Some(text).filter(|text| text.len() <= MAX_SELECTOR_BYTES);
            let Some(selector) = short.and_then(Selector::parse) else {
                skip(text);
                continue;
            };
            if self.rules.len() == MAX_RULES {
                fail!(TooLarge, "it has more than {MAX_RULES} style rules");
            }
            if self.rules.len().is_multiple_of(64) {
                memory::probe(256 * (64 * MAX_SELECTOR_BYTES / 8 + self.index.len()))?;
            }
            memory::push(self.index.entry(key(text)).or_default(), self.rules.len())?;
            memory::push(&mut self.rules, (selector, self.blocks.len()))?;
        }
        if self.rules.last().is_some_and(|rule| rule.1 == self.blocks.len()) {
            memory::push(&mut self.blocks, block)?;
        }
        Ok(())
    }

    fn apply(&self, subject: Subject, element: &mut Element) -> Result<()> {
        let node = subject.node;
        let classes = node.attribute("class").unwrap_or_default().split_ascii_whitespace();
        let keys = classes.chain(node.attribute("id")).chain([node.tag_name().name(), ""]);
        let mut matched = Vec::new();
        for &number in keys.filter_map(|key| self.index.get(key)).flatten() {
            let (selector, block) = &self.rules[number];
            if selector.matches(&subject) {
                subject.spend(self.blocks[*block].len());
                memory::push(&mut matched, (selector.specificity(), *block))?;
            }
            if !subject.spend(1) {
                fail!(TooLarge, "its style rules take more than {MAX_STEPS} steps to match");
            }
        }
        matched.sort_unstable();
        let inline = memory::collect(declarations(node.attribute("style").unwrap_or_default()))?;
        let is_shape = matches!(&*element.name, "rect" | "circle" | "ellipse");
        let mut winners = Vec::<(Declaration, bool)>::new();
        let mut was_hidden = element.get("display") == Some("none");
        for important in [false, true] {
            let sheet = matched.iter().flat_map(|&(_, block)| &self.blocks[block]);
            let all = sheet.map(|it| (*it, true)).chain(inline.iter().map(|it| (*it, false)));
            for (it, by_sheet) in all.filter(|(it, _)| it.important == important) {
                was_hidden |= it.name == "display" && it.value.eq_ignore_ascii_case("none");
                winners.retain(|(known, _)| known.name != it.name);
                winners.push((it, by_sheet));
            }
        }
        memory::probe(winners.iter().map(|(it, _)| it.value.len()).sum::<usize>() + 4096)?;
        for (Declaration { name, value, .. }, by_sheet) in winners {
            subject.spend(value.len() / 16);
            match name {
                // CSS gives units where the attribute has none.
                "transform" => element.replace(name, &value.replace("px", "").replace("deg", "")),
                "translate" | "rotate" | "scale" if value != "none" => {
                    element.replace(UNREAD_MOVE, name);
                }
                _ if is_shape || known(GEOMETRY, name).is_none() => element.replace(name, value),
                _ => {}
            }
            if by_sheet && (name == "visibility" || name == "display" && was_hidden) {
                element.replace(BY_SHEET, name);
            }
        }
        let mut pairs = node.children().filter(Node::is_element).zip(&mut element.children);
        pairs.try_for_each(|(node, child)| self.apply(Subject { node, ..subject }, child))
    }
}

/// The most telling name in the last part of a selector.
fn key(selector: &str) -> &str {
    SelectorTokenizer::from(selector).map_while(|token| token.ok()).fold("", |key, token| {
        match token {
            SelectorToken::TypeSelector(name)
            | SelectorToken::ClassSelector(name)
            | SelectorToken::IdSelector(name) => name,
            SelectorToken::DescendantCombinator
            | SelectorToken::ChildCombinator
            | SelectorToken::AdjacentCombinator => "",
            _ => key,
        }
    })
}

fn known(list: &'static str, name: &str) -> Option<&'static str> {
    list.split(' ').find(|known| known.eq_ignore_ascii_case(name))
}

/// Those of a block that bear on a level.
fn declarations(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    split(block, b';').filter_map(|text| {
        let it = DeclarationTokenizer::from(text).next()?;
        if it.name == "font" {
            let value = FontShorthand::from_str(text.split_once(':')?.1.trim()).ok()?.font_size;
            return Some(Declaration { name: "font-size", value, ..it });
        }
        Some(Declaration { name: known(PROPERTIES, it.name).or(known(GEOMETRY, it.name))?, ..it })
    })
}

/// Splits at each `mark` outside strings, comments and brackets. `simplecss` is given one piece at
/// a time: at a value that it does not know, it drops the rest of a block and rescans the sheet.
fn split(text: &str, mark: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(&byte) = text.as_bytes().get(at) {
            depth = depth.saturating_sub(usize::from(b")]}".contains(&byte)));
            if byte == mark && depth == 0 {
                rest = Some(&text[at + 1..]);
                return Some(&text[..at]);
            }
            depth += usize::from(b"([{".contains(&byte));
            let past = |from: usize, end: &str| {
                text[from..].find(end).map_or(text.len(), |found| from + found + end.len())
            };
            at = match &text.as_bytes()[at..] {
                [b'/', b'*', ..] => past(at + 2, "*/"),
                [b'"' | b'\'', ..] => past(at + 1, &text[at..=at]),
                [b'\\', ..] => at + 2,
                _ => at + 1,
            };
        }
        Some(text)
    })
}

/// Without the comments and spaces at either end.
fn without_comments(mut text: &str) -> &str {
    loop {
        text = text.trim();
        let before = text.strip_prefix("/*").and_then(|rest| Some(rest.split_once("*/")?.1));
        match before.or_else(|| Some(text.strip_suffix("*/")?.rsplit_once("/*")?.0)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// An element as selectors see it. Once the steps are spent, it has no relatives.
#[derive(Clone, Copy)]
struct Subject<'a> {
    node: Node<'a, 'a>,
    steps: &'a Cell<usize>,
}

impl Subject<'_> {
    /// Whether any are left.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() <= MAX_STEPS
    }
}

impl simplecss::Element for Subject<'_> {
    fn parent_element(&self) -> Option<Self> {
        let node = self.node.parent_element().filter(|_| self.spend(1))?;
        Some(Self { node, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let earlier = self.node.prev_siblings().skip(1);
        let node = earlier.take_while(|_| self.spend(1)).find(Node::is_element)?;
        Some(Self { node, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.spend(self.node.attributes().len() / 8);
        let value = self.node.attribute(name);
        value.is_some_and(|value| self.spend(1 + value.len() / 8) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.spend(1) && self.prev_sibling_element().is_none()
    }
}
