//! Which rows or cards a description means. Names match whole, and every word must be accounted for.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;

use crate::page::control::{Control, Role};
use crate::page::region::{Region, RegionKind};
use crate::page::snapshot::Snapshot;
use crate::plan::prose::clause::{Word, literal, words_of};
use crate::plan::target::Subject;
use crate::words::order::Arrange;
use crate::words::reason::Reason;
use crate::words::stem::is_kin;
use crate::words::stem::{content, has_kin, has_kind, is_same_kind};
use crate::words::text::{Phrases, fold, has_phrase, is_number, singular};
use crate::words::value::kept;
use crate::words::vocabulary::chores::{ABOUT, DESCRIBING, EMPTY, PLACE_NOUN, PREPOSITION};
use crate::words::vocabulary::goals::YES;
use crate::words::vocabulary::pages::SEARCH;

const MOST_WORDS: usize = 40;
pub const MOST_CANDIDATES: usize = 6;
const ID_COLUMN: Phrases = Phrases("id|no|nr|number|ref|reference|code|key|");

#[derive(Clone, Copy, PartialEq)]
pub enum Many {
    One,
    /// All that fit, so the description need name no cell.
    All,
}

/// A text in a record that may be its name.
struct Piece<'a> {
    text: &'a str,
    column: &'a str,
    is_title: bool,
    is_link: bool,
}

/// A description, with what the page says about its words.
struct Description<'a> {
    words: Vec<Word<'a>>,
    /// Each run of its words, folded.
    spans: HashMap<String, Range<usize>>,
    text: &'a str,
    topic: Vec<String>,
    /// The words of each link that lies in no record.
    sections: Vec<Vec<String>>,
    many: Many,
}

fn signs(text: &str) -> usize {
    text.trim_start_matches('#').matches(['+', '#']).count()
}

/// The links of each record.
fn links_by_record(page: &Snapshot) -> HashMap<usize, Vec<&Control>> {
    let mut links = HashMap::<usize, Vec<_>>::new();
    for link in page.controls.iter().filter(|control| control.role == Role::Link && !control.label.is_empty()) {
        page.record_of(link).into_iter().for_each(|record| links.entry(record).or_default().push(link));
    }
    links
}

fn pieces<'a>(page: &'a Snapshot, record: &'a Region, links: &[&'a Control]) -> Vec<Piece<'a>> {
    let (columns, title) = (page.columns_of(record), record.title());
    let column = |cell: Option<usize>| cell.and_then(|cell| columns.get(cell)).map_or("", String::as_str);
    let is_named = |text: &str| text == title || links.first().is_some_and(|first| first.label == text);
    let is_link = |text: &str| links.iter().any(|link| link.label == text);
    let cells = record.cells.iter().enumerate().flat_map(|(at, cell)| {
        // An emphasised part of a card's first line is its name, where the line holds more.
        let is_first = record.kind == RegionKind::Item && cell.starts_with(title);
        cell.lines()
            .enumerate()
            .map(move |(line, text)| (text, Some(at), is_first && line == 1 && title.starts_with(text)))
    });
    let all = cells.chain(links.iter().map(|link| (link.label.as_str(), link.cell, false)));
    all.map(|(text, cell, leads)| Piece {
        text,
        column: column(cell),
        is_title: leads || is_named(text),
        is_link: is_link(text),
    })
    .collect()
}

impl<'a> Description<'a> {
    fn of(page: &Snapshot, text: &'a str, many: Many) -> Option<Self> {
        let words: Vec<Word> = words_of(text).into_iter().filter(|word| !word.is_stop() && !word.is_colon()).collect();
        (words.len() <= MOST_WORDS).then_some(())?;
        let mut spans = HashMap::new();
        for (start, end) in (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| (start, end))) {
            let own = &words[start..end];
            if !own.iter().all(|word| word.is_in(EMPTY)) {
                spans.insert(fold(literal(text, own)), start..end);
            }
        }
        // "all drafts" are the rows that say "Draft".
        for (at, word) in words.iter().enumerate().filter(|(_, word)| many == Many::All && !word.is_in(EMPTY)) {
            spans.entry(singular(&word.folded).into()).or_insert(at..at + 1);
        }
        spans.remove("");
        let is_section = |link: &&Control| {
            matches!(link.role, Role::Link | Role::Tab)
                && page.record_of(link).is_none()
                && !page.lies_in_a(link, RegionKind::Table)
        };
        let sections = page.controls.iter().filter(is_section).take(400).map(|link| content(&link.label)).collect();
        Some(Self { words, spans, text, topic: page.topic(), sections, many })
    }

    fn has_section(&self, noun: &str) -> bool {
        self.sections.iter().any(|label| label.len() <= 2 && label.last().is_some_and(|own| is_same_kind(own, noun)))
    }

    /// The pieces that its words name, each with those words.
    fn named<'p, 'q>(&self, pieces: &'p [Piece<'q>]) -> Vec<(&'p Piece<'q>, Range<usize>)> {
        let span = |piece: &Piece| {
            let span = self.spans.get(&fold(piece.text))?;
            (signs(piece.text) == signs(literal(self.text, &self.words[span.clone()]))).then(|| span.clone())
        };
        pieces.iter().filter_map(|piece| Some((piece, span(piece)?))).collect()
    }

    /// The noun for the record's kind: the last word of the opening phrase that names no cell.
    fn head(&self, covered: &[bool]) -> Option<usize> {
        let opening = self
            .words
            .iter()
            .zip(covered)
            .take_while(|(word, covered)| **covered || !word.is_in(PREPOSITION) && !word.is_in(ABOUT));
        opening
            .enumerate()
            .filter(|(_, (word, covered))| !**covered && !word.is_in(DESCRIBING))
            .last()
            .map(|(at, _)| at)
    }

    /// 3 for its name letter for letter, 2 for its name, and 1 for other cells. `cells` marks the words that are a
    /// cell of some record, which no record can do without.
    fn strength(&self, pieces: &[Piece], around: &[String], cells: &[bool]) -> Option<u8> {
        let (words, named) = (&self.words, self.named(pieces));
        let mut covered = vec![false; words.len()];
        named.iter().for_each(|(_, span)| covered[span.clone()].fill(true));
        let about = words.iter().position(|word| word.is_in(ABOUT)).filter(|at| !covered[*at]);
        if let Some(at) = about {
            let said: Vec<String> = pieces.iter().flat_map(|piece| content(piece.text)).collect();
            let wanted = content(literal(self.text, &words[at + 1..]));
            (!wanted.is_empty() && wanted.iter().all(|word| has_kin(&said, word))).then_some(())?;
            covered[at..].fill(true);
        }
        (covered.contains(&true) || self.many == Many::All).then_some(())?;
        // A page of results repeats what was searched for, so its topic vouches for nothing.
        let is_echo = named.iter().any(|(piece, _)| {
            !is_number(&fold(piece.text)) && content(piece.text).iter().all(|word| self.topic.contains(word))
        });
        let is_topic = |word: &Word| {
            has_kind(around, &word.folded) || (has_kind(&self.topic, &word.folded) && !(is_echo && word.is_marked()))
        };
        let names_column = |word: &Word, piece: &Piece| has_kin(&content(piece.column), &word.folded);
        let is_column = |word: &Word| {
            named.iter().any(|(piece, _)| names_column(word, piece))
                || pieces.iter().any(|piece| names_column(word, piece) && YES.has(&fold(piece.text)))
        };
        let (head, is_marked) =
            (self.head(&covered), words.iter().zip(&covered).any(|(word, own)| *own && word.is_marked()));
        let is_accounted = |at: usize| {
            let (word, next) = (&words[at], words.get(at + 1));
            let follows_place = at > 1 && next.is_none() && (covered[at - 1] || is_topic(&words[at - 1]));
            let is_free = (Some(at) == head
                && (is_marked || about.is_some() || self.many == Many::All || word.is_in(PLACE_NOUN)))
                || (follows_place && words[..at].iter().any(|before| before.is_in(PREPOSITION)))
                || next.is_some_and(|next| next.folded == "by");
            let is_source = word.folded == "from"
                && (self.many == Many::All
                    || !covered[at..].contains(&true)
                    || head.is_some_and(|head| head < at && !covered[..at].contains(&true)));
            covered[at]
                || word.is_in(DESCRIBING)
                || word.folded == "rows"
                || is_source
                || (!word.quoted
                    && !word.raw.contains(|c: char| c.is_ascii_digit())
                    && (is_column(word) || (!cells[at] && (is_topic(word) || (is_free && !word.is_marked())))))
        };
        (0..words.len()).all(is_accounted).then_some(())?;
        let head = head.map(|at| &words[at]);
        let is_elsewhere = |head: &Word| {
            let is_own = pieces.iter().any(|piece| piece.is_title && names_column(head, piece));
            !is_topic(head) && !is_own && self.has_section(&head.folded)
        };
        if head.is_some_and(is_elsewhere) {
            return None;
        }
        if let Some((piece, span)) = named.iter().filter(|(piece, _)| piece.is_title).max_by_key(|(_, span)| span.len())
        {
            return Some(2 + u8::from(piece.text == literal(self.text, &words[span.clone()])));
        }
        // A cell that names another record, or holds a bare number, names this one only where the words say how.
        let is_its_own = |(piece, span): &(&Piece, Range<usize>)| {
            let is_told =
                words.iter().any(|word| names_column(word, piece) && head.is_none_or(|head| head.span != word.span));
            let is_foreign = content(piece.column).last().is_some_and(|column| self.has_section(column))
                || (piece.is_link && head.is_none());
            let is_amount = is_number(piece.text)
                && !ID_COLUMN.has(&fold(piece.column))
                && !head.is_some_and(|head| names_column(head, piece));
            let is_related = words[..span.start].iter().any(|word| word.is_in(PREPOSITION)) || self.many == Many::All;
            is_told || (!is_amount && (is_related || !is_foreign))
        };
        named.iter().all(is_its_own).then_some(1)
    }
}

fn by_cells(pieces: &[Piece], cells: &[(String, String)]) -> Option<u8> {
    let strength = |(column, value): &(String, String)| {
        let is_column = |piece: &&Piece| column.is_empty() || fold(piece.column) == fold(column);
        let is_yes = |piece: &Piece| !column.is_empty() && value == "true" && YES.has(&fold(piece.text));
        let own = pieces.iter().filter(is_column).filter(|piece| kept(value, piece.text) || is_yes(piece));
        own.map(|piece| 1 + u8::from(piece.is_title) + u8::from(piece.is_title && piece.text == value)).max()
    };
    cells.iter().try_fold(1, |best, cell| Some(strength(cell)?.max(best)))
}

/// The records that fit best. Of two that lie inside each other, the inner one is meant.
pub fn find(page: &Snapshot, subject: &Subject, many: Many) -> Vec<usize> {
    let (links, description) = (links_by_record(page), Description::of(page, &subject.words, many));
    let Some(description) = description else { return Vec::new() };
    // The label of a field in a card names that field, and not the card.
    let fields = page.controls.iter().filter(|control| control.is_field() && !control.guessed);
    let labels: hashbrown::HashSet<&str> = fields.map(|field| field.label.as_str()).collect();
    let own_pieces = |at: usize, record| {
        let mut all = pieces(page, record, links.get(&at).map_or(&[], Vec::as_slice));
        all.retain(|piece| piece.is_title || record.kind == RegionKind::Row || !labels.contains(piece.text));
        all
    };
    let all: Vec<(usize, Vec<Piece>)> = page.records().map(|(at, record)| (at, own_pieces(at, record))).collect();
    let mut cells = vec![false; description.words.len()];
    // Beside a table, the entries of a menu are no cells.
    let has_columns = |at: usize| !page.columns_of(&page.regions[at]).is_empty();
    let has_table = many == Many::All && all.iter().any(|(at, _)| has_columns(*at));
    for (_, span) in all
        .iter()
        .filter(|(at, _)| many == Many::All && (!has_table || has_columns(*at)))
        .flat_map(|(_, pieces)| description.named(pieces))
    {
        cells[span].fill(true);
    }
    let strength = |(at, pieces): &(usize, Vec<Piece>)| {
        if subject.words.is_empty() {
            return by_cells(pieces, &subject.cells);
        }
        (many == Many::All || !description.named(pieces).is_empty() || ABOUT.occur_in(&fold(&subject.words)))
            .then_some(())?;
        let names = page.around(Some(*at)).skip(1).map(|(_, region)| region.name.as_str());
        let address = links.get(at).and_then(|links| links.first()?.href.as_deref()).unwrap_or("");
        let around: Vec<String> = names
            .chain([address])
            .flat_map(content)
            .filter(|word| !description.spans.contains_key(word) || word.len() > 3)
            .collect();
        description.strength(pieces, &around, &cells)
    };
    let mut hits: Vec<(usize, u8)> = all.iter().filter_map(|own| Some((own.0, strength(own)?))).collect();
    let best = if many == Many::One { hits.iter().map(|(_, strength)| *strength).max().unwrap_or(0) } else { 0 };
    let is_used: hashbrown::HashSet<usize> =
        page.controls.iter().flat_map(|c| page.around(c.region).map(|(at, _)| at)).collect();
    // A part of a card that holds no control is not what a step can act on.
    let is_part = |at: usize| {
        let mut outer = page.around(Some(at)).skip(1).filter(|(own, _)| hits.iter().any(|hit| hit.0 == *own));
        !is_used.contains(&at)
            && outer.any(|(_, card)| {
                card.title() == page.regions[at].title()
                    && page
                        .records()
                        .filter(|(_, own)| own.parent == page.regions[at].parent)
                        .all(|(own, _)| !is_used.contains(&own))
            })
    };
    let parts: Vec<usize> = hits.iter().map(|hit| hit.0).filter(|at| many == Many::One && is_part(*at)).collect();
    hits.retain(|(at, _)| !parts.contains(at));
    let outer: hashbrown::HashSet<usize> =
        hits.iter().flat_map(|(at, _)| page.around(Some(*at)).skip(1).map(|(own, _)| own)).collect();
    hits.retain(|(at, _)| many == Many::All || !outer.contains(at));
    let best = hits.iter().map(|(_, strength)| *strength).max().unwrap_or(0).min(best);
    hits.into_iter().filter(|(_, strength)| *strength >= best).map(|(at, _)| at).collect()
}

/// The one record that fits, if any does.
pub fn one(page: &Snapshot, subject: &Subject) -> Result<Option<usize>, Reason> {
    let hits = find(page, subject, Many::One);
    // A feed may show one record many times, always with the same link.
    let address = |at: &usize| own_link(page, *at, subject).and_then(Control::address);
    match &hits[..] {
        [first, rest @ ..] if rest.iter().all(|other| address(other).is_some() && address(other) == address(first)) => {
            Ok(Some(*first))
        }
        [] => Ok(None),
        _ => Err(Reason::Several(
            subject.text(),
            hits.iter().take(MOST_CANDIDATES).map(|at| page.regions[*at].summary()).collect(),
        )),
    }
}

/// The link that opens a record: the one that the description names, or else the one that is its title.
pub fn own_link<'a>(page: &'a Snapshot, record: usize, subject: &Subject) -> Option<&'a Control> {
    let (said, title) = (fold(&subject.text()), page.regions.get(record)?.title());
    let links: Vec<&Control> = page.controls_in(record).filter(|c| c.is_pressable() && !c.label.is_empty()).collect();
    let is_title = |link: &Control| {
        has_phrase(&fold(title), &fold(&link.label)) && (link.role == Role::Link || link.label == title)
    };
    let is_named = |link: &Control| link.role == Role::Link && has_phrase(&said, &fold(&link.label));
    let is_view = |link: &Control| Phrases("view|open|details|show|view details").has(&fold(&link.label));
    // A link may tell a screen reader more than it shows: “Oak” (Edit).
    let holds_title = |link: &Control| {
        link.address().is_some() && !fold(title).is_empty() && fold(&link.label).starts_with(&fold(title))
    };
    let tests: [&dyn Fn(&Control) -> bool; 4] =
        [&|link| is_title(link) && is_named(link), &is_title, &holds_title, &is_view];
    let by_name = || {
        links.iter().find(|link| {
            is_named(link) && links.iter().take_while(|other| other.id != link.id).all(|other| other.role != Role::Link)
        })
    };
    tests.iter().find_map(|test| links.iter().find(|link| test(link))).or_else(by_name).copied()
}

/// Whether this is the record's own page, going by its heading, its title or its form's first field.
pub fn is_page_of(page: &Snapshot, subject: &Subject) -> bool {
    let is_results =
        page.controls.iter().any(|c| c.is_search() && !c.value.is_empty()) || SEARCH.occur_in(&fold(&page.title));
    let is_card = |heading: &&String| {
        page.records().filter(|(_, record)| page.headings.iter().any(|own| own == record.title())).take(2).count() > 1
            && page.records().any(|(_, record)| record.title() == *heading)
    };
    let first =
        page.controls.iter().find(|c| c.is_field() && c.form.is_some() && !c.is_search() && c.options.is_none());
    let texts = page
        .headings
        .iter()
        .take(3)
        .filter(|heading| !is_card(heading))
        .chain([&page.title])
        .chain(first.map(|field| &field.value));
    let mut names: Vec<&str> = Vec::new();
    for text in texts.filter(|_| !is_results) {
        let parts = text
            .split(['|', '·', '•', ':', '#', '[', '(', '›', '“', '”', '"'])
            .flat_map(|part| part.split(" - "))
            .flat_map(|part| part.split(" – "));
        let parts = parts.map(|part| {
            ["Edit ", "Editing ", "Change "].iter().find_map(|verb| part.strip_prefix(verb)).unwrap_or(part).trim()
        });
        // "Milestone Spring" is called "Spring", where the address says that the first word is its kind.
        let without_kind = |part: &'_ str| {
            let (kind, _) = part.split_once(' ')?;
            page.url.split(['/', '?']).skip(3).any(|own| is_kin(own, &fold(kind))).then_some(kind.len() + 1)
        };
        names.extend(parts.flat_map(|part| [Some(part), without_kind(part).map(|at| &part[at..])]).flatten());
        names.push(text);
    }
    let pieces: Vec<Piece> =
        names.into_iter().map(|text| Piece { text, column: "", is_title: true, is_link: false }).collect();
    if subject.words.is_empty() {
        return !subject.cells.is_empty() && by_cells(&pieces, &subject.cells).is_some();
    }
    let Some(description) = Description::of(page, &subject.words, Many::One) else { return false };
    // "Products" is the page of a list, and "the product Oak" is not named by it.
    let (name, _) = crate::plan::prose::chore::name_and_kind(subject);
    let is_named = description.named(&pieces).iter().any(|(piece, _)| has_phrase(&fold(piece.text), &fold(&name)));
    (is_named || ABOUT.occur_in(&fold(&subject.words)))
        && description.strength(&pieces, &[], &vec![false; description.words.len()]).is_some()
}

/// The records whose names are most like `name`.
pub fn nearest(page: &Snapshot, name: &str) -> Vec<String> {
    let wanted = content(name);
    let likeness = |record: &Region| {
        let own = content(record.title());
        wanted
            .iter()
            .filter(|word| own.iter().any(|other| other.starts_with(*word) || is_same_kind(other, word)))
            .count()
    };
    let mut near: Vec<(usize, &Region)> =
        page.records().map(|(_, record)| (likeness(record), record)).filter(|own| own.0 > 0).collect();
    near.arrange_by_key(|(likeness, _)| usize::MAX - likeness);
    near.into_iter()
        .take(MOST_CANDIDATES)
        .map(|(_, record)| crate::words::text::cut(record.title(), 80).into())
        .collect()
}

/// A row that opens wherever it is clicked, as a link.
pub fn whole_row(page: &Snapshot, row: usize) -> Option<Control> {
    let Region { frame_id, node, opens, .. } = page.regions.get(row).filter(|own| !own.opens.is_empty())?;
    let (id, label) = (alloc::format!("{frame_id}:{node}"), page.regions[row].title().into());
    Some(Control {
        frame_id: *frame_id,
        node: *node,
        id,
        label,
        role: Role::Link,
        guard: opens.clone(),
        region: Some(row),
        ..Control::default()
    })
}
