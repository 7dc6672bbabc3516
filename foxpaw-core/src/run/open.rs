//! Goes to an address, a section, a record, or the form for a new one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::desk::{APPEAR_MS, Scene};
use super::find::{Find, Sought};
use super::phase::{Turn, Turned};
use super::press::Pressing;
use crate::page::control::{Control, Role};
use crate::page::problem::problem_of;
use crate::page::snapshot::Snapshot;
use crate::page::wall::is_gate;
use crate::plan::target::{Subject, Target};
use crate::policy::gate::Warrant;
use crate::policy::press::is_plain_address;
use crate::proof::departure::Departure;
use crate::proof::outcome::Aftermath;
use crate::resolve::destination::{self, Destination};
use crate::resolve::focus::Focus;
use crate::resolve::{creation, record};
use crate::words::reason::{Handover, Reason};
use crate::words::text::fold;
use crate::words::vocabulary::pages::SIGN_IN;

#[derive(Clone, Serialize, Deserialize)]
pub enum Aim {
    Address(String),
    Target(Target),
    Form(Vec<String>),
    /// A record to bring into focus, without opening it.
    Record(Subject),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Open {
    aim: Aim,
    check: usize,
    has_sought: bool,
    /// The page that it has left, and whether that must be seen to change.
    left: Option<(Departure, bool)>,
    /// How many openers have been pressed, as "New" may open a menu of kinds.
    openers: u8,
}

/// Whether opening it leaves the page's form where it is, as a tab or a section does.
pub fn stays(page: &Snapshot, target: &Target) -> bool {
    matches!(destination::find(page, target), Ok(Some(Destination::Control(control)))
        if control.address().is_none() && (control.role == Role::Tab || control.expanded.is_some()))
}

impl Open {
    pub fn new(aim: Aim, check: usize) -> Self {
        Self { aim, check, has_sought: false, left: None, openers: 0 }
    }

    fn seek(&mut self, sought: Sought) -> Turned {
        if core::mem::replace(&mut self.has_sought, true) {
            Err(Reason::NoControl.into())
        } else {
            Ok(Turn::push(Find::new(sought)))
        }
    }

    fn press(&mut self, scene: &mut Scene, control: &Control) -> Turned {
        let part = scene.desk.tally.claims.get(self.check).map(|claim| claim.part.clone()).unwrap_or_default();
        let action = |warrant| Action::click(control, warrant).serving(&part);
        let is_opener =
            matches!(self.aim, Aim::Form(_)) || control.role == Role::Link || scene.page.record_of(control).is_some();
        let warrants = [Warrant::Look].into_iter().chain(is_opener.then_some(Warrant::Opener));
        let Some(action) = warrants.map(action).find(|action| scene.allows(action)) else {
            // "Open the valve" names a button that does it.
            let says_so = fold(&control.label).starts_with(&crate::plan::prose::chore::verb_of(&part));
            return if says_so {
                Ok(Turn::turn_into(Pressing::chore(&control.label, self.check)))
            } else {
                Err(Reason::Unasked(control.label.clone()).into())
            };
        };
        let is_here = control
            .address()
            .and_then(|href| scene.page.resolve(control.frame_id, href))
            .is_some_and(|url| url == scene.page.url);
        self.left = Some((Departure::new(scene.page, control, &[]), !is_here));
        Ok(action.into())
    }

    fn go(&mut self, scene: &Scene, address: &str) -> Turned {
        self.left = Some((
            Departure::new(scene.page, &Control { role: Role::Link, label: address.into(), ..Control::default() }, &[]),
            false,
        ));
        if scene.desk.terms.can_go { Ok(Turn::Go(address.into())) } else { Err(Reason::NoControl.into()) }
    }

    fn arrive(&mut self, scene: &mut Scene, mut departure: Departure, must_change: bool) -> Turned {
        let page = scene.page;
        if let Some(refusal) = scene.desk.log.refusals.last().filter(|own| own.step == scene.desk.log.history.len()) {
            return Err(Reason::Refused(refusal.action.clone(), refusal.detail.clone().unwrap_or_default()).into());
        }
        if must_change && !departure.has_changed(page) && departure.new_controls(page).is_empty() {
            scene.wait(APPEAR_MS)?;
            return Err(Reason::Unchanged(departure.button).into());
        }
        scene.await_calm(0.0)?;
        departure.activity = scene.desk.seen.activity.clone();
        // An opened message may say anything; only its status and its alerts are the page's own word.
        let trouble = Aftermath::new(&departure, page, &[], &scene.desk.secrets).trouble();
        let is_own_word = |why: &Reason| match why {
            Reason::Says(_) => !page.errors.is_empty() && scene.next_step().is_none_or(|next| next.text.is_empty()),
            Reason::RequestStatus(..) | Reason::Unanswered(_) => {
                !departure.has_left(page) && !departure.new_controls(page).iter().any(|own| own.is_field())
            }
            _ => true,
        };
        trouble.filter(is_own_word).map_or(Ok(()), Err)?;
        if departure.has_left(page)
            && is_gate(page)
            && !SIGN_IN.occur_in(&fold(&departure.button))
            && scene.next_step().is_none_or(|next| next.text.is_empty())
        {
            return Err(Reason::Needs(Handover::SignIn).into());
        }
        if let Some(problem) = problem_of(page).filter(|problem| *problem == "error page") {
            return Err(Reason::LedTo(problem.into(), None).into());
        }
        if let Aim::Form(kinds) = &self.aim {
            let new = departure.new_controls(page);
            let items: Vec<&Control> = new.iter().copied().filter(|item| item.role == Role::Menuitem).collect();
            let item = creation::opener(page, &items, kinds)?.or(crate::resolve::control::exactly(
                page,
                &items,
                &kinds.join(" "),
            )?);
            if let Some(item) = item.filter(|_| self.openers < 2) {
                self.openers += 1;
                return self.press(scene, item);
            }
            scene.desk.focus = Some(Focus::on_new(page, &kinds.join(" "), &new))
                .filter(|_| new.iter().any(|own| own.is_field()) && !departure.has_left(page));
        }
        scene.desk.tally.prove(self.check, departure.button);
        Ok(Turn::DONE)
    }

    fn open(&mut self, scene: &mut Scene, target: &Target) -> Turned {
        let (page, subject) = (scene.page, destination::subject_of(target));
        let part = scene.desk.tally.claims.get(self.check).map(|claim| claim.part.clone()).unwrap_or_default();
        let Some(destination) = destination::find(page, target)? else {
            let all: Vec<&Control> = page.controls.iter().collect();
            return match crate::resolve::control::for_action(page, &all, &part, &page.topic())? {
                Some(control) => self.press(scene, control),
                None => self.seek(Sought::Target(target.clone())),
            };
        };
        let loose = |focus: Focus| Some(focus.opened());
        match destination {
            Destination::Control(control) => {
                if !stays(page, target) {
                    let row = record::one(page, &subject).ok().flatten().filter(|row| page.lies_in(control, *row));
                    scene.desk.focus = row.and_then(|row| loose(Focus::on_row(page, subject, row)));
                }
                if control.expanded == Some(true) || (control.role == Role::Tab && control.checked == Some(true)) {
                    scene.desk.tally.prove(self.check, control.title());
                    return Ok(Turn::DONE);
                }
                self.press(scene, control)
            }
            Destination::Record(row) => {
                let (link, whole) = (record::own_link(page, row, &subject), record::whole_row(page, row));
                let mut buttons = page.controls_in(row).filter(|own| own.is_pressable());
                let lone = buttons.next().filter(|only| {
                    buttons.next().is_none() && (only.role == Role::Link || fold(&only.label) == "edit")
                });
                let is_followed = scene.next_step().is_some_and(|next| !next.text.is_empty());
                let focus = Focus::on_row(page, subject, row);
                match link.or(whole.as_ref()).or(lone) {
                    Some(way) => {
                        scene.desk.focus = loose(focus);
                        self.press(scene, way)
                    }
                    None if is_followed => {
                        scene.desk.tally.prove(self.check, format!("the record \"{}\"", focus.title));
                        scene.desk.focus = Some(focus);
                        Ok(Turn::DONE)
                    }
                    None => Err(Reason::NotOffered("open".into(), Vec::new()).into()),
                }
            }
            Destination::Address(url) if is_plain_address(&target.said, &url) => self.go(scene, &url),
            Destination::Address(_) => Err(Reason::Unasked(target.said.clone()).into()),
            Destination::Here => {
                scene.desk.focus = loose(Focus::on_page(subject));
                scene.desk.tally.prove(self.check, page.caption());
                Ok(Turn::DONE)
            }
        }
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        if let Some((departure, must_change)) = self.left.clone() {
            return self.arrive(scene, departure, must_change);
        }
        scene.await_load()?;
        let page = scene.page;
        match self.aim.clone() {
            Aim::Address(address) => {
                scene.desk.focus = None;
                self.go(scene, &address)
            }
            Aim::Target(target) => self.open(scene, &target),
            Aim::Form(kinds) => {
                scene.desk.focus = None;
                if creation::is_open(page, &kinds) {
                    scene.desk.tally.prove(self.check, page.caption());
                    return Ok(Turn::DONE);
                }
                match creation::opener(page, &page.controls.iter().collect::<Vec<_>>(), &kinds)? {
                    Some(opener) => self.press(scene, opener),
                    None => self.seek(Sought::Form(kinds)),
                }
            }
            Aim::Record(subject) if !self.has_sought => self.seek(Sought::Records([subject].into())),
            Aim::Record(_) => {
                let title = scene.desk.focus.as_ref().map(|focus| focus.title.clone()).unwrap_or_default();
                scene.desk.tally.prove(self.check, format!("the record \"{title}\""));
                Ok(Turn::DONE)
            }
        }
    }
}
