//! Which rows or cards a description means. Every word must be accounted for, and the cells that it names make a
//! typed row.

use super::literal::unquoted;
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::plan::{Relation, Row, Test};
use crate::resolve::{Many, Piece, main_list, record, siblings};
use core::ops::Range;

use super::chore::name_and_kind;
use super::clause::{Word, literal, words_of};
use crate::prelude::*;

const MOST_WORDS: usize = 40;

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

impl<'a> Description<'a> {
    fn of(page: &Snapshot, text: &'a str, many: Many) -> Option<Self> {
        let words: Vec<Word> = words_of(text).into_iter().filter(|word| !word.is_stop() && !word.is_colon()).collect();
        (words.len() <= MOST_WORDS).then_some(())?;
        let mut spans = HashMap::new();
        for (start, end) in (0..=words.len()).tuple_combinations() {
            if !words[start..end].iter().all(|word| word.is_in(EMPTY)) {
                spans.insert(fold_signed(literal(text, &words[start..end])), start..end);
            }
        }
        // "all drafts" are the rows that say "Draft".
        for at in words.iter().positions(|word| many == Many::All && !word.is_in(EMPTY) && word.folded.ends_with('s')) {
            spans.entry(singular(&words[at].folded).into()).or_insert(at..at + 1);
        }
        spans.remove("");
        let is_apart = |link: &Control| page.record_of(link).is_none() && !page.lies_in_a(link, RegionKind::Table);
        let is_section = |link: &&Control| matches!(link.role, Role::Link | Role::Tab) && is_apart(link);
        let sections = page.controls.iter().filter(is_section).take(400).map(|link| content(&link.label)).collect();
        Some(Self { words, spans, text, topic: page.topic(), sections, many })
    }

    fn has_section(&self, noun: &str) -> bool {
        self.sections.iter().any(|label| label.len() <= 2 && label.last().is_some_and(|own| is_same_kind(own, noun)))
    }

    /// The pieces that its words name, each with those words.
    fn named<'p, 'q>(&self, pieces: &'p [Piece<'q>]) -> Vec<(&'p Piece<'q>, Range<usize>)> {
        pieces.iter().filter_map(|piece| Some((piece, self.spans.get(&fold_signed(piece.text))?.clone()))).collect()
    }

    /// What its words say of a record's cells. Of the pieces that the same words name, the fullest counts.
    fn cells(&self, pieces: &[Piece]) -> Vec<(String, Test)> {
        let (named, mut cells) = (self.named(pieces), Vec::new());
        for (at, (piece, span)) in named.iter().enumerate() {
            let covers = |(other, (_, own)): (usize, &(_, Range<usize>))| {
                own.start <= span.start && span.end <= own.end && (own != span || other < at)
            };
            cells.extend((!named.iter().enumerate().any(covers)).then(|| (piece.column.into(), Test::is(piece.text))));
        }
        let is_named = |column: &str| self.words.iter().any(|word| has_kin(&content(column), &word.folded));
        let is_said = |piece: &&Piece| truth(piece.text) == Some(true) && is_named(piece.column);
        cells.extend(pieces.iter().filter(is_said).map(|piece| (piece.column.into(), Test::is("true"))));
        let about = self.words.iter().skip_while(|word| !word.is_in(ABOUT)).skip(1).filter(|word| !word.is_in(EMPTY));
        cells.extend(about.map(|word| (String::new(), Test { relation: Relation::Contains, ..Test::is(word.raw) })));
        cells
    }

    /// The noun for the record's kind: the last word of the opening phrase that names no cell.
    fn head(&self, covered: &[bool]) -> Option<usize> {
        let goes_on = |at: &usize| covered[*at] || !self.words[*at].is_in(PREPOSITION) && !self.words[*at].is_in(ABOUT);
        let is_noun = |at: &usize| !covered[*at] && !self.words[*at].is_in(DESCRIBING);
        (0..self.words.len()).take_while(goes_on).filter(is_noun).last()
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
        let is_sought =
            |text: &str| !is_number(&fold(text)) && content(text).iter().all(|word| self.topic.contains(word));
        let is_echo = named.iter().any(|(piece, _)| is_sought(piece.text));
        let is_topic = |word: &Word| {
            has_kind(around, &word.folded) || (has_kind(&self.topic, &word.folded) && !(is_echo && word.is_marked()))
        };
        let names_column = |word: &Word, piece: &Piece| has_kin(&content(piece.column), &word.folded);
        let told = || named.iter().map(|own| own.0).chain(pieces.iter().filter(|own| truth(own.text) == Some(true)));
        let is_column = |word: &Word| told().any(|piece| names_column(word, piece));
        let (head, is_marked) =
            (self.head(&covered), words.iter().zip(&covered).any(|(word, own)| *own && word.is_marked()));
        // "Every cat" may be some of the rows, where a column tells kinds apart.
        let is_unsaid = |piece: &Piece| named.iter().all(|(own, _)| own.column != piece.column);
        let has_kinds =
            self.many == Many::All && pieces.iter().any(|own| KIND.has(&fold(own.column)) && is_unsaid(own));
        let heads_column = |word: &Word| pieces.iter().any(|piece| piece.is_title && names_column(word, piece));
        let is_accounted = |at: usize| {
            let (word, next) = (&words[at], words.get(at + 1));
            let follows_place = at > 1 && next.is_none() && (covered[at - 1] || is_topic(&words[at - 1]));
            let is_told = is_marked || about.is_some() || self.many == Many::All || word.is_in(PLACE_NOUN);
            let is_free = (Some(at) == head && (!has_kinds || heads_column(word)) && is_told)
                || (follows_place && words[..at].iter().any(|before| before.is_in(PREPOSITION)))
                || next.is_some_and(|next| next.folded == "by");
            let is_after_noun = head.is_some_and(|head| head < at && !covered[..at].contains(&true));
            let is_source =
                word.folded == "from" && (self.many == Many::All || !covered[at..].contains(&true) || is_after_noun);
            let is_known = || is_column(word) || (!cells[at] && (is_topic(word) || (is_free && !word.is_marked())));
            let is_idle = word.is_in(DESCRIBING) || word.folded == "rows" || is_source;
            covered[at] || is_idle || (!word.quoted && !has_digit(word.raw) && is_known())
        };
        (0..words.len()).all(is_accounted).then_some(())?;
        let head = head.map(|at| &words[at]);
        let is_elsewhere = |head: &Word| !is_topic(head) && !heads_column(head) && self.has_section(&head.folded);
        (!head.is_some_and(is_elsewhere)).then_some(())?;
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
            let is_id = ID_COLUMN.has(&fold(piece.column)) || head.is_some_and(|head| names_column(head, piece));
            let is_amount = is_number(piece.text) && !is_id;
            let is_related = words[..span.start].iter().any(|word| word.is_in(PREPOSITION)) || self.many == Many::All;
            is_told || (!is_amount && (is_related || !is_foreign))
        };
        named.iter().all(is_its_own).then_some(1)
    }
}

/// The records that fit best, each with the cells that the words name.
fn named_rows(page: &Snapshot, text: &str, many: Many) -> Vec<(usize, Vec<(String, Test)>)> {
    let Some(description) = Description::of(page, text, many) else { return Vec::new() };
    let controls = record::controls_by_record(page);
    let own = |at: usize| controls.of(at);
    let all: HashMap<usize, Vec<Piece>> =
        page.records().map(|(at, row)| (at, record::pieces(page, row, own(at)))).collect();
    // Beside a table, the entries of a menu are no cells.
    let has_columns = |at: usize| !page.columns_of(&page.regions[at]).is_empty();
    let (has_table, mut cells) = (all.keys().any(|at| has_columns(*at)), vec![false; description.words.len()]);
    for (at, pieces) in all.iter().filter(|(at, _)| !has_table || has_columns(**at)) {
        let tells = |piece: &Piece| many == Many::All || (!piece.is_title && has_columns(*at));
        description.named(pieces).into_iter().filter(|own| tells(own.0)).for_each(|(_, span)| cells[span].fill(true));
    }
    let strength = |at: usize| {
        let pieces = all.get(&at)?;
        (many == Many::All || !description.named(pieces).is_empty() || ABOUT.occur_in(&fold(text))).then_some(())?;
        let names = page.around(Some(at)).skip(1).map(|(_, region)| region.name.as_str());
        let address = own(at).iter().find_map(|link| link.href.as_deref()).unwrap_or("");
        let around = names.chain([address]).flat_map(content);
        let around = around.filter(|word| !description.spans.contains_key(word) || word.len() > 3).collect_vec();
        Some((at, description.strength(pieces, &around, &cells)?))
    };
    let hits = record::best(page, page.records().filter_map(|(at, _)| strength(at)).collect(), many);
    hits.into_iter().filter_map(|at| Some((at, description.cells(all.get(&at)?)))).collect()
}

pub fn find(page: &Snapshot, text: &str, many: Many) -> Vec<usize> {
    named_rows(page, text, many).into_iter().map(|(at, _)| at).collect()
}

/// The name that heads the page, if that is the record's own.
pub fn page_name(page: &Snapshot, text: &str) -> Option<String> {
    let (description, pieces) = (Description::of(page, text, Many::One)?, record::page_names(page));
    // "Products" is the page of a list, and "the product Oak" is not named by it.
    let (name, named) = (fold(&name_and_kind(text).0), description.named(&pieces));
    let own = named.iter().map(|(piece, _)| piece.text).find(|own| has_phrase(&fold(own), &name));
    let own = own.or_else(|| pieces.first().map(|first| first.text).filter(|_| ABOUT.occur_in(&fold(text))))?;
    description.strength(&pieces, &[], &vec![false; description.words.len()]).map(|_| own.into())
}

pub fn is_here(page: &Snapshot, text: &str) -> bool {
    !find(page, text, Many::One).is_empty() || page_name(page, text).is_some()
}

/// The one record of this page that the words describe, by no more than they say of it. So a namesake on another
/// page fits the row as it fits the words.
pub fn one(page: &Snapshot, text: &str, calendar: Calendar) -> Result<Option<Row>, Reason> {
    if let Some(name) = page_name(page, text) {
        return Ok(Some(Row::named(&name)));
    }
    let hits = named_rows(page, text, Many::One);
    let places: Vec<usize> = hits.iter().map(|(at, _)| *at).collect();
    let Some(at) = record::only(page, &places, &unquoted(text))? else { return Ok(None) };
    let (region, cells) = (&page.regions[at], &hits[0].1);
    let lone = cells.iter().exactly_one().ok().map(|(_, test)| Row::named(&test.value));
    let columns = page.columns_of(region).iter().zip(&region.cells).filter(|(column, _)| !column.is_empty());
    let whole = Row { cells: columns.map(|(column, cell)| (column.clone(), Test::is(cell))).collect() };
    let is_described = cells.iter().any(|(_, test)| test.relation == Relation::Contains);
    let said = lone.into_iter().chain([Row { cells: cells.clone() }]).filter(|_| !is_described);
    let finds = |row: &Row| !row.cells.is_empty() && record::one(page, row, calendar) == Ok(Some(at));
    let found = said.chain([Row::named(region.title()), whole]).find(finds);
    found.map(Some).ok_or_else(|| Reason::Several(region.title().into(), vec![region.summary()]))
}

/// The cells that all of the described records have, and no other of their list.
pub fn all(page: &Snapshot, text: &str, calendar: Calendar) -> Result<Option<Row>, Reason> {
    let hits = named_rows(page, text, Many::All);
    let list = main_list(page, hits.iter().map(|(at, _)| *at), "");
    let Some((first, cells)) = hits.iter().find(|(at, _)| list.contains(at)) else { return Ok(None) };
    let anywhere = cells.iter().map(|(_, test)| (String::new(), test.clone())).collect();
    let siblings = siblings(page, *first);
    let found = |row: &Row| record::find(page, row, Many::All, calendar).into_iter().filter(|at| siblings.contains(at));
    let mut ways = [cells.clone(), anywhere].into_iter().map(|cells| Row { cells });
    ways.find(|row| found(row).eq(list.iter().copied())).map(Some).ok_or_else(|| Reason::NotUnderstood(text.into()))
}
