//! Reads XML into a tree. Declared entities are not expanded, so nothing grows or is fetched.

use quick_xml::errors::{Error, SyntaxError};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{self, Element};
use super::{Result, fail};

pub(super) struct Document {
    pub(super) root: Element,
    /// Empty if there is none.
    pub(super) doctype: String,
}

pub(super) fn parse(text: &str) -> Result<Document> {
    let mut reader = Reader::from_str(text);
    read(&mut reader).map_err(|error| {
        let before = text.bytes().take(reader.buffer_position() as usize);
        error.within(format_args!("line {}", 1 + before.filter(|&byte| byte == b'\n').count()))
    })
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Document> {
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut count, mut doctype) = (Vec::<Element>::new(), 0, String::new());
    loop {
        match (reader.read_event(), open.last_mut()) {
            (Ok(Event::Start(tag)), _) => {
                open.push(start(&tag, &mut count)?);
                element::check_depth(open.len())?;
            }
            (Ok(Event::End(_)), Some(last)) => {
                let mut done = std::mem::take(last);
                done.children.shrink_to_fit();
                open.pop();
                match open.last_mut() {
                    Some(parent) => parent.children.push(done),
                    None => return finish(reader, Document { root: done, doctype }),
                }
            }
            (Ok(Event::Text(text)), Some(last)) => last.text.push_str(&text),
            (Ok(Event::CData(text)), Some(last)) => last.text.push_str(&text),
            (Ok(Event::GeneralRef(reference)), Some(last)) => {
                last.text.push(reference.resolve_char_ref().ok().flatten().unwrap_or('&'));
            }
            (Ok(Event::DocType(text)), None) => doctype = text.into_inner().into(),
            (Ok(Event::Eof), _) => fail!(Invalid, "the XML is cut short"),
            // The reader found the end of the file before that of a tag, a quote or a comment.
            (Err(Error::Syntax(error)), _) if error != SyntaxError::InvalidBangMarkup => {
                fail!(Invalid, "the XML is cut short: {error}")
            }
            (Err(error), _) => {
                let state =
                    if reader.get_ref().is_empty() { "cut short or damaged" } else { "damaged" };
                let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
                fail!(Invalid, "the XML is {state}: {cause:.200}")
            }
            (Ok(_), _) => {}
        }
    }
}

fn start(tag: &BytesStart, count: &mut usize) -> Result<Element> {
    let name = tag.name().0;
    let mut element = Element::counted(name.strip_prefix("svg:").unwrap_or(name), count)?;
    for attribute in tag.attributes().with_checks(false) {
        let attribute = match attribute {
            Ok(attribute) => attribute,
            Err(error) => fail!(Invalid, "the XML is damaged in <{name:.40}>: {error}"),
        };
        // A value with a declared entity stays as written, and fails where it is needed.
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        element.set(attribute.key.0, value.as_ref().unwrap_or(&attribute.value))?;
    }
    element.attributes.shrink_to_fit();
    Ok(element)
}

fn finish(reader: &mut Reader<&[u8]>, document: Document) -> Result<Document> {
    loop {
        match reader.read_event() {
            Ok(Event::Eof) => return Ok(document),
            Ok(Event::Text(_) | Event::Comment(_) | Event::PI(_)) => {}
            _ => fail!(Invalid, "the XML goes on after </{:.40}>", document.root.name),
        }
    }
}
