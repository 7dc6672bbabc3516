//! A model of a site with a paged list of plots, each with its buttons and its own form.

use foxpaw_core::*;
use serde_json::{Value, json};

pub const VERBS: [&str; 2] = ["Archive", "Delete"];
const PAGE: usize = 3;
const HOME: &str = "https://a.test/plots";

/// How the site answers a write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Takes,
    Refuses,
    RefusesWith200,
    Fails,
    /// It says "Saved", and stores nothing.
    Ignores,
    /// It says so, and stores only the form's first field.
    HalfSaves,
    /// The page had changed, so nothing was pressed.
    Stale,
    /// It is taken, and the browser never says so.
    Lost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub id: usize,
    pub name: &'static str,
    pub status: &'static str,
    /// Its fee, which the list shows, and its keeper, which only its form does.
    pub fields: [String; 2],
    /// Its buttons are disabled.
    pub is_locked: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Site {
    pub plots: Vec<Plot>,
    /// Each write puts its plot at the end of the list.
    pub resorts: bool,
    pub answers: Vec<Answer>,
    /// Each write that has reached it: its button, its plot and its answer.
    pub writes: Vec<(&'static str, usize, Answer)>,
    url: String,
    loads: usize,
    status: u16,
    notice: &'static str,
    typed: [String; 2],
}

impl Site {
    pub fn new(plots: Vec<Plot>, resorts: bool, answers: Vec<Answer>) -> Self {
        Self { plots, resorts, answers, url: HOME.into(), status: 200, ..Self::default() }
    }

    fn edited(&self) -> Option<&Plot> {
        self.plots.iter().find(|plot| self.url == format!("{HOME}/{}", plot.id))
    }

    fn controls(&self) -> (Vec<Value>, Vec<Value>) {
        let button = |label: &str| json!({ "role": "button", "tag": "button", "label": label, "submit": true, "posts": true, "form": 1 });
        let link = |label: &str, href: String| json!({ "role": "link", "tag": "a", "label": label, "href": href });
        if self.edited().is_some() {
            let field =
                |(label, value)| json!({ "tag": "input", "label": label, "name": label, "value": value, "form": 1 });
            return (
                ["Fee", "Keeper"].iter().zip(&self.typed).map(field).chain([button("Save")]).collect(),
                Vec::new(),
            );
        }
        let at: usize = self.url.split_once("?page=").map_or(1, |(_, page)| page.parse().unwrap());
        let (mut controls, mut regions) =
            (Vec::new(), vec![json!({ "kind": "table", "columns": ["Name", "Gate", "Status", "Fee", ""] })]);
        for plot in self.plots.iter().skip((at - 1) * PAGE).take(PAGE) {
            for (place, mut own) in
                [link(plot.name, format!("/plots/{}", plot.id))].into_iter().chain(VERBS.map(button)).enumerate()
            {
                (own["region"], own["cell"], own["name"]) =
                    (json!(regions.len()), json!(place.min(1) * 4), json!(plot.id.to_string()));
                (own["disabled"], own["form"]) = (json!(plot.is_locked && place > 0), json!(plot.id + 2));
                controls.push(own);
            }
            let cells =
                [plot.name, &format!("G{}", plot.id), plot.status, &plot.fields[0], &VERBS.join(" ")].map(String::from);
            regions.push(json!({ "kind": "row", "parent": 0, "cells": cells }));
        }
        controls.extend((at > 1).then(|| link("Previous", format!("/plots?page={}", at - 1))));
        controls.extend((at * PAGE < self.plots.len()).then(|| link("Next", format!("/plots?page={}", at + 1))));
        (controls, regions)
    }

    fn page(&self) -> Snapshot {
        let (mut controls, regions) = self.controls();
        for (node, own) in controls.iter_mut().enumerate() {
            (own["id"], own["node"]) = (json!(format!("0:{node}")), json!(node));
        }
        let heading = self.edited().map_or("Plots", |plot| plot.name);
        let cells = |row: &Value| {
            row["cells"].as_array().map(|own| own.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "))
        };
        let lines: Vec<String> =
            [heading.into(), self.notice.into()].into_iter().chain(regions.iter().filter_map(cells)).collect();
        let frames = json!([{ "url": self.url, "documentId": self.loads.to_string(), "status": self.status }]);
        let page = json!({ "url": self.url, "title": heading, "headings": [heading], "text": lines.join("\n"), "frames": frames, "controls": controls, "regions": regions });
        serde_json::from_value(page).unwrap()
    }

    fn load(&mut self, url: String, status: u16, notice: &'static str) {
        (self.url, self.loads, self.status, self.notice) = (url, self.loads + 1, status, notice);
        self.typed = self.edited().map(|plot| plot.fields.clone()).unwrap_or_default();
    }

    fn write(&mut self, label: &str, id: usize) -> Reply {
        let answer = self.answers.pop().unwrap_or(Answer::Takes);
        if answer == Answer::Stale {
            return Reply::performed(vec![ActResult::refused(Refusal::Stale, "it has changed")]);
        }
        let (verb, at) = (
            VERBS.into_iter().find(|own| *own == label).unwrap_or("Save"),
            self.plots.iter().position(|plot| plot.id == id).unwrap(),
        );
        let bodies = [json!({ "Fee": self.typed[0], "Keeper": self.typed[1] }).to_string()];
        self.writes.push((verb, id, answer));
        match (verb, answer) {
            ("Save", Answer::HalfSaves) => self.plots[at].fields[0] = self.typed[0].clone(),
            ("Save", Answer::Takes | Answer::Lost) => self.plots[at].fields = self.typed.clone(),
            ("Archive", Answer::Takes | Answer::Lost) => self.plots[at].status = "Archived",
            ("Delete", Answer::Takes | Answer::Lost) => _ = self.plots.remove(at),
            _ => {}
        }
        if self.resorts {
            self.plots.sort_by_key(|plot| plot.id == id);
        }
        match answer {
            Answer::Refuses => self.load(HOME.into(), 422, "That is not allowed."),
            Answer::RefusesWith200 => self.load(HOME.into(), 200, "Error: that is not allowed."),
            Answer::Fails => self.load(HOME.into(), 500, "Something went wrong."),
            _ => self.load(HOME.into(), 200, "Saved."),
        }
        let observed = json!({ "results": [{ "ok": true, "submitted": true }], "posts": [HOME], "bodies": bodies });
        Reply::Observed(serde_json::from_value(if answer == Answer::Lost { json!({}) } else { observed }).unwrap())
    }

    fn act(&mut self, Targeted { node, request, .. }: &Targeted) -> Reply {
        if request.op == Op::Hover {
            return Reply::performed(vec![ActResult::done()]);
        }
        let control = self.page().controls.swap_remove(*node as usize);
        match (request.op, control.href) {
            _ if control.disabled => {
                return Reply::performed(vec![ActResult::refused(Refusal::Disabled, "it is disabled")]);
            }
            (Op::Type, _) => self.typed[*node as usize] = request.value.clone().unwrap(),
            (Op::Click, Some(href)) => self.load(format!("https://a.test{href}"), 200, ""),
            (Op::Click, None) => {
                return self.write(
                    &control.label,
                    self.edited().map_or_else(|| control.name.parse().unwrap(), |plot| plot.id),
                );
            }
            (Op::Enter, _) if let Some(id) = self.edited().map(|plot| plot.id) => return self.write("Save", id),
            (Op::Key, _) => {}
            (op, _) => panic!("{op:?} on {}", control.label),
        }
        Reply::performed(vec![ActResult::done()])
    }

    pub fn run(&mut self, goal: &Value) -> RunResult {
        let (today, order) = (Date::default(), Order::MonthFirst);
        let state = match goal.as_str() {
            Some(text) => RunState::new(text, Goal::parse(text, today, order).unwrap(), today),
            None => RunState::of_plan(Plan::from_json(&goal.to_string(), today, order).unwrap()),
        };
        run_task(state, RunOptions::default()).run(|effect| self.answer(effect))
    }

    pub fn answer(&mut self, effect: Effect) -> Reply {
        match effect {
            Effect::Read => Reply::Page(self.page()),
            Effect::Perform(batch) => self.act(&batch.actions[0]),
            Effect::Go(visit) => (self.load(visit.url().into(), 200, ""), Reply::Done).1,
            _ => Reply::Done,
        }
    }
}
