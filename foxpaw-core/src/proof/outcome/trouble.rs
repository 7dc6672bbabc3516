//! Signs that a press has failed: a status, a request, or the page's own words.

use crate::page::Request;
use crate::prelude::*;
use crate::proof::refusal::{is_sign_in, refusal_in};
use crate::proof::{Aftermath, Ledger};

impl Aftermath<'_> {
    /// The first of them, quoted.
    pub fn trouble(&self) -> Option<Reason> {
        if let Some(message) = self.departure.activity.invalid.first() {
            return Some(Reason::Invalid(message.clone()));
        }
        let status = self.statuses().find(|status| *status >= 400);
        let fact = status.map(Reason::Status).or_else(|| self.failed_request()).or_else(|| Some(self.refusal()?.0));
        match (fact, self.objection().map(|line| self.says(line))) {
            (Some(fact), Some(quoted)) => Some(Reason::Both(fact.into(), quoted.into())),
            (fact, quoted) => fact.or(quoted),
        }
    }

    /// The worst HTTP status that the press met, and whether a request of the page's own site got no answer.
    pub fn answers(&self) -> (Option<u16>, bool) {
        let mut own = self.departure.activity.requests.iter().filter(|request| self.is_own(request));
        (self.statuses().chain(own.clone().map(|request| request.status)).max(), own.any(|request| request.failed))
    }

    pub(super) fn refusal(&self) -> Option<(Reason, bool)> {
        let own = self.departure.activity.requests.iter().filter(|own| self.is_own(own)).cloned().collect_vec();
        match refusal_in(&own, self.departure.had_password || LEAVE.occur_in(&self.pressed.button))? {
            (Reason::Errors(text), is_whole) => Some((Reason::Errors(self.quote(&text)), is_whole)),
            other => Some(other),
        }
    }

    /// The last write has led to a sign-in. If that is its own answer, the site has refused it.
    pub fn enter_wall(&self, ledger: &mut Ledger) {
        let frame = self.page.frame(self.departure.frame_id).filter(|_| self.departure.has_loaded(self.page));
        let is_answer = frame.is_some_and(|own| own.redirected && is_sign_in(&own.url)) && !self.departure.needs_word;
        if is_answer || matches!(self.refusal(), Some((_, true))) {
            ledger.turn_down()
        }
    }

    fn statuses(&self) -> impl Iterator<Item = u16> {
        [0, self.departure.frame_id].into_iter().filter_map(|frame| self.page.frame(frame)?.status)
    }

    fn is_own(&self, request: &Request) -> bool {
        site_of(&request.url) == site_of(self.page.frame_url(self.departure.frame_id))
    }

    /// Another site's failure, such as a blocked tracker's, counts only if this site was not asked at all.
    fn failed_request(&self) -> Option<Reason> {
        let requests = &self.departure.activity.requests;
        let was_asked = self.has_left || requests.iter().any(|request| self.is_own(request));
        let counts = |(at, request): &(usize, &Request)| {
            (request.failed || request.status >= 400)
                && (!was_asked || self.is_own(request))
                // A request that is repeated, as after a token refresh, is judged by its last answer.
                && !requests.iter().skip(at + 1).any(|later| later.url == request.url)
        };
        let (_, Request { url, status, failed, .. }) = requests.iter().enumerate().find(counts)?;
        Some(if *failed { Reason::Unanswered(url.clone()) } else { Reason::RequestStatus(url.clone(), *status) })
    }

    /// The first new line or alert that says no.
    fn objection(&self) -> Option<&str> {
        let Self { departure, page, pressed, news, .. } = self;
        let is_new_page = self.has_left && !self.form_remains;
        let is_heading = |line: &str| page.headings.iter().any(|heading| heading == line);
        // Search results, prose far down a new page, or the small print under its thanks may use such words in passing.
        let reach = if is_new_page { 25 } else { usize::MAX };
        let reach = if departure.is_search { 4 } else { reach };
        let thanks = self.thanks.filter(|_| is_new_page).unwrap_or(usize::MAX);
        // A list's rows may say "Failed" of something else.
        let rows = page.records().filter(|(_, row)| page.columns_of(row).len() > 1 && !departure.is_search);
        let cells: HashSet<&str> = rows.flat_map(|(_, row)| &row.cells).flat_map(|cell| cell.lines()).collect();
        let opens_row =
            |line: &str| line.match_indices([' ', '\t']).take(12).any(|(end, _)| cells.contains(&line[..end]));
        let ends_row =
            |line: &str| line.rsplit([' ', '\t']).take(1).all(|last| cells.iter().any(|own| own.ends_with(last)));
        let is_data = |line: &str| !self.form_remains && (cells.contains(line) || (opens_row(line) && ends_row(line)));
        let says_no = |at: usize, line: &str| {
            let complains = || pressed.is_complaint(line) && (at <= thanks || SUCCESS.occur_in(&fold(line)));
            (pressed.is_failure(line) || complains()) && !page.has_label(line) && !is_data(line)
        };
        let main = news.iter().position(|line| !departure.is_search && is_heading(line));
        let mut all =
            news.iter().enumerate().filter(|(at, line)| (*at < reach || Some(*at) == main) && says_no(*at, line));
        // "Please correct the error below" only points at the reason.
        let points = |(_, line): &(usize, &&str)| POINTING.occur_in(&fold(line));
        let written =
            all.next().map(|first| if points(&first) { all.find(|own| !points(own)).unwrap_or(first) } else { first });
        let toasts = departure.activity.added.iter().filter(|_| !departure.is_search);
        let passing = departure.new_among(toasts.chain(&departure.activity.alerts).map(String::as_str));
        let passing =
            passing.into_iter().find(|line| says_no(news.iter().position(|own| own == line).unwrap_or(0), line));
        let is_objection = |alert: &&str| {
            !(pressed.is_success(alert) || PENDING.occur_in(&fold(alert)) || **alert == page.title || is_heading(alert))
        };
        let alerts = departure.new_among(page.errors.iter().map(String::as_str)).into_iter().filter(is_objection);
        // A field's own error goes before the page's other words, which may be its help.
        let is_fields = |alert: &&str| {
            alert
                .split_once(": ")
                .is_some_and(|(label, _)| page.controls.iter().any(|own| own.is_field() && own.title() == label))
        };
        let (own, alerts): (Vec<&str>, Vec<&str>) = alerts.partition(is_fields);
        let said: Vec<&str> =
            own.into_iter().chain(written.map(|(_, line)| *line)).chain(passing).chain(alerts).collect();
        let says_why = |line: &&&str| !POINTING.occur_in(&fold(line));
        let best =
            said.iter().filter(says_why).find(|line| !line.ends_with(": invalid")).or(said.iter().find(says_why));
        best.or(said.first()).copied()
    }
}
