//! A person's word on rows: that they were sent, are to be, are not to be, or should read otherwise.

use super::Batch;
use crate::sheet::{Cell, Entry, Moment, RowStatus};
use crate::{Error, refuse};

impl Batch {
    /// Says of one row, or of all that stand at `from`, that they were sent, or that they are to be.
    pub fn settle(
        &mut self,
        from: RowStatus,
        only: Option<usize>,
        was_sent: bool,
        now: Moment,
    ) -> Result<Vec<Entry>, Error> {
        if matches!(from, RowStatus::Sent | RowStatus::Earlier | RowStatus::Unchanged)
            || (from == RowStatus::Skipped && only.is_none())
        {
            refuse!("rows that were {} cannot be tried again", from.word());
        }
        let mut changed = Vec::new();
        for index in (0..self.entries.len()).filter(|index| only.is_none_or(|only| only == *index)) {
            let was_in_doubt =
                self.entries[index].sent.is_none() && from == RowStatus::Doubt && self.reopened.remove(&index);
            if self.entries[index].status == from || was_in_doubt {
                self.entries[index].insisted |= from == RowStatus::Skipped;
                if was_sent {
                    (self.entries[index].sent, self.entries[index].made) = (Some(now.clone()), None);
                }
                changed.push(match was_sent {
                    true => self.mark(index, RowStatus::Sent, "a person confirmed it".into()),
                    false => self.mark(index, RowStatus::Pending, String::new()),
                });
                self.screen(index);
            }
        }
        Ok(changed)
    }

    fn unsent(&self, index: usize) -> Result<(), Error> {
        match self.entries.get(index).map(|entry| entry.status) {
            Some(RowStatus::Pending | RowStatus::Failed | RowStatus::Rejected) => Ok(()),
            _ => refuse!("only a row that has not gone through can be changed"),
        }
    }

    /// Leaves a row out, now and whenever its file is opened again.
    pub fn skip(&mut self, index: usize) -> Result<Entry, Error> {
        self.unsent(index).map(|()| self.mark(index, RowStatus::Skipped, "a person skipped it".into()))
    }

    fn rewrite(&mut self, index: usize, column: &str, text: &str) {
        if let Some(at) = self.table.outline.columns.iter().position(|own| own.name == column && !own.sensitive) {
            self.table.rows[index].cells[at] = Cell { text: text.trim().into(), ..Cell::default() };
        }
    }

    pub(super) fn apply_corrections(&mut self) {
        for (line, column, text) in self.terms.corrections.clone() {
            if let Ok(index) = self.table.rows.binary_search_by_key(&line, |row| row.line) {
                self.rewrite(index, &column, &text);
            }
        }
    }

    /// Gives a row other values, and makes it pending. The journal then knows it both as the file has it and as it is
    /// corrected, so it goes once whether or not the file is corrected too.
    pub fn correct(&mut self, index: usize, cells: &[(String, String)]) -> Result<Entry, Error> {
        self.unsent(index)?;
        let before = self.table.rows[index].cells.clone();
        cells.iter().for_each(|(column, text)| self.rewrite(index, column, text));
        let own = self
            .namer
            .entries(
                &self.table.rows[index..=index],
                &super::parameters::first_names(self.recipe.as_ref(), &self.fields),
            )
            .remove(0);
        let is_twin =
            |(at, other): (usize, &Entry)| at != index && (other.row == own.row || other.aliases.contains(&own.row));
        let is_changed = self.table.rows[index].cells.iter().zip(&before).any(|(now, was)| now.text != was.text);
        if is_changed && (self.others.contains(&own.row) || self.entries.iter().enumerate().any(is_twin)) {
            self.table.rows[index].cells = before;
            refuse!("another row, in this file or sent before, has just these values: skip this one");
        }
        let entry = &mut self.entries[index];
        entry.aliases.extend(is_changed.then_some(own.row));
        entry.cells = own.cells;
        let entry = self.mark(index, RowStatus::Pending, String::new());
        self.screen(index);
        Ok(entry)
    }
}
