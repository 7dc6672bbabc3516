//! Signs that a press has failed: a status, a request, or the page's own words.

use alloc::format;
use alloc::string::String;

use super::Aftermath;
use crate::text::fold;
use crate::vocabulary::messages::{PENDING, SUCCESS};
use crate::{Request, site_of};

impl Aftermath<'_> {
    /// The first of them, quoted.
    pub fn trouble(&self) -> Option<String> {
        if let Some(message) = self.departure.activity.invalid.first() {
            return Some(format!("the browser says \"{message}\""));
        }
        let status = self.statuses().find(|status| *status >= 400);
        let fact = status.map(|status| format!("the server answered HTTP {status}")).or_else(|| self.failed_request());
        match (fact, self.objection().map(|line| self.says(line))) {
            (Some(fact), Some(quoted)) => Some(format!("{fact}, and {quoted}")),
            (fact, quoted) => fact.or(quoted),
        }
    }

    /// The worst HTTP status that the press met, and whether a request of the page's own site got no answer.
    pub fn answers(&self) -> (Option<u16>, bool) {
        let mut own = self.departure.activity.requests.iter().filter(|request| self.is_own(request));
        (self.statuses().chain(own.clone().map(|request| request.status)).max(), own.any(|request| request.failed))
    }

    fn statuses(&self) -> impl Iterator<Item = u16> {
        [0, self.departure.frame_id].into_iter().filter_map(|frame| self.page.frame(frame)?.status)
    }

    fn is_own(&self, request: &Request) -> bool {
        site_of(&request.url) == site_of(self.page.frame_url(self.departure.frame_id))
    }

    /// Another site's failure, such as a blocked tracker's, counts only if this site was not asked at all.
    fn failed_request(&self) -> Option<String> {
        let requests = &self.departure.activity.requests;
        let was_asked = self.has_left || requests.iter().any(|request| self.is_own(request));
        let counts = |(at, request): &(usize, &Request)| {
            (request.failed || request.status >= 400)
                && (!was_asked || self.is_own(request))
                // A request that is repeated, as after a token refresh, is judged by its last answer.
                && !requests.iter().skip(at + 1).any(|later| later.url == request.url)
        };
        let (_, Request { url, status, failed, .. }) = requests.iter().enumerate().find(counts)?;
        Some(if *failed {
            format!("a request to {url} got no answer")
        } else {
            format!("{url} answered HTTP {status}")
        })
    }

    /// The first new line or alert that says no.
    fn objection(&self) -> Option<&str> {
        let Self { departure, page, pressed, news, .. } = self;
        let is_new_page = self.has_left && !self.form_remains;
        let is_heading = |line: &str| page.headings.iter().any(|heading| heading == line);
        // Search results, prose far down a new page, or the small print under its thanks may use such words in passing.
        let reach = match () {
            () if departure.is_search => 4,
            () if is_new_page => 25,
            () => usize::MAX,
        };
        let thanks = self.thanks.filter(|_| is_new_page).unwrap_or(usize::MAX);
        let says_no = |at: usize, line: &str| {
            let complains = || pressed.is_complaint(line) && (at <= thanks || SUCCESS.occur_in(&fold(line)));
            (pressed.is_failure(line) || complains()) && !page.controls.iter().any(|control| control.label == line)
        };
        let main = news.iter().position(|line| !departure.is_search && is_heading(line));
        let written =
            news.iter().enumerate().find(|(at, line)| (*at < reach || Some(*at) == main) && says_no(*at, line));
        let toasts = departure.activity.added.iter().filter(|_| !departure.is_search);
        let passing = departure.new_among(toasts.chain(&departure.activity.alerts).map(String::as_str));
        let passing =
            passing.into_iter().find(|line| says_no(news.iter().position(|own| own == line).unwrap_or(0), line));
        let alert = departure.new_among(page.errors.iter().map(String::as_str)).into_iter().find(|alert| {
            !(pressed.is_success(alert) || PENDING.occur_in(&fold(alert)) || **alert == page.title || is_heading(alert))
        });
        written.map(|(_, line)| *line).or(passing).or(alert)
    }
}
