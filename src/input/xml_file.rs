//! XML files from other programs, read an element at a time so that neither size nor depth costs much.

use std::fmt::Display;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Flaw, Problem, SourceText, quoted};

/// How deeply elements may nest.
const LEVELS: usize = 256;

pub struct Element<'a> {
    start: BytesStart<'a>,
    /// The byte at which it opens.
    at: usize,
    /// Its own text, without that of its children.
    text: String,
}

impl Element<'_> {
    /// Without any namespace prefix.
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        let attribute = self.start.try_get_attribute(name).ok()??;
        Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
    }
}

impl SourceText {
    /// Hands over each element as it closes, with those that enclose it, outermost first. A flaw is
    /// put on the line where the element opens.
    pub fn read_xml(
        &self,
        mut each: impl FnMut(&Element, &[Element]) -> Result<(), Flaw>,
    ) -> Result<(), Problem> {
        let invalid = |at: usize, why: &dyn Display| {
            let remedy = "save it again from the program that made it, or undo any edit here";
            self.problem(at, format!("this is not valid XML: {why}"), remedy)
        };
        let mut reader = Reader::from_str(self.text());
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let mut open: Vec<Element> = Vec::new();
        loop {
            let at = reader.buffer_position() as usize;
            let mut add = |text: &str| open.last_mut().map(|inner| inner.text.push_str(text));
            match reader.read_event().map_err(|error| invalid(at, &error))? {
                Event::Text(text) => drop(add(&text)),
                Event::CData(text) => drop(add(&text)),
                Event::GeneralRef(name) => drop(match name.resolve_char_ref() {
                    Ok(Some(character)) => add(character.encode_utf8(&mut [0; 4])),
                    _ => add(resolve_predefined_entity(&name).unwrap_or(&format!("&{};", &*name))),
                }),
                Event::Start(_) if open.len() == LEVELS => {
                    return Err(invalid(
                        at,
                        &format!("it nests past the limit of {LEVELS} levels"),
                    ));
                }
                Event::Start(start) => open.push(Element { start, at, text: String::new() }),
                Event::End(_) => {
                    let Some(closed) = open.pop() else { continue };
                    each(&closed, &open)
                        .map_err(|flaw| self.problem_near(Some(closed.at), flaw))?;
                }
                Event::Eof => break,
                _ => {}
            }
        }
        open.last().map_or(Ok(()), |inner| {
            Err(invalid(inner.at, &format!("the file ends inside {}", quoted(inner.name()))))
        })
    }
}

/// The name of a document's first element.
pub(super) fn root_name(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => return Some(root.local_name().to_string()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The encoding that a document declares.
pub(super) fn declared_encoding(text: &str) -> Option<&'static encoding_rs::Encoding> {
    let Event::Decl(declared) = Reader::from_str(text).read_event().ok()? else { return None };
    encoding_rs::Encoding::for_label(declared.encoding()?.ok()?.as_bytes())
}
