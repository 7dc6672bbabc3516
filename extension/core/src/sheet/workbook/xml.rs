//! Walks one XML part of a zipped workbook.

use std::io::BufReader;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::Archive;
use crate::Error;

/// Names have no namespace prefix.
pub enum Part<'a> {
    Open(&'a str, Attributes<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        let found = self.0.attributes().flatten().find(|own| own.key.local_name().as_ref() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }
}

pub fn walk(archive: &mut Archive, path: &str, mut visit: impl FnMut(Part) -> Result<(), Error>) -> Result<(), Error> {
    let damaged = |cause: &dyn std::fmt::Display| Error(format!("the workbook is damaged ({path}: {cause})"));
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name(path).map_err(|own| damaged(&own))?));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(|own| damaged(&own))? {
            Event::Start(tag) => visit(Part::Open(tag.local_name().as_ref(), Attributes(&tag)))?,
            Event::End(tag) => visit(Part::Close(tag.local_name().as_ref()))?,
            Event::Text(text) => visit(Part::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Part::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => {
                let spelled = format!("&{};", name.xml10_content());
                visit(Part::Text(&quick_xml::escape::unescape(&spelled).map_err(|own| damaged(&own))?))?
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
