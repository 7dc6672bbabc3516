//! Tells a page's own words from its controls' labels. A menu's "Inbox Sent Drafts" does not say that anything was sent.

use crate::page::{Control, Snapshot};
use crate::prelude::*;

pub struct Labels<'a> {
    /// Those of the controls that can be used, in page order.
    all: Vec<&'a str>,
    /// Places in `all`, by their first words.
    sorted: Vec<usize>,
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or(text)
}

impl<'a> Labels<'a> {
    pub fn of(page: &'a Snapshot) -> Self {
        let usable = |control: &&Control| !control.disabled && !control.label.is_empty();
        let all: Vec<&str> = page.controls.iter().filter(usable).map(|control| control.label.as_str()).collect();
        let mut sorted: Vec<usize> = (0..all.len()).collect();
        sorted.arrange_by(|a, b| first_word(all[*a]).cmp(first_word(all[*b])));
        Self { all, sorted }
    }

    /// Whether a line is one label, or several neighbours side by side.
    pub fn make_up(&self, line: &str) -> bool {
        let starts_at = |at: &usize| {
            let mut rest = line;
            for label in &self.all[*at..] {
                let Some(after) = rest.strip_prefix(label) else { break };
                rest = after.trim_start_matches([' ', '|', '·', '•', '/']);
            }
            rest.is_empty()
        };
        let from = self.sorted.partition_point(|at| first_word(self.all[*at]) < first_word(line));
        self.sorted[from..].iter().take_while(|at| first_word(self.all[**at]) == first_word(line)).any(starts_at)
    }
}
