//! A model of the browser, which can fail any effect.

use std::collections::{BTreeMap, HashSet};

use foxlend_core::*;
use serde_json::json;

pub const PLANTED: &str = "planted-cookie-value";

#[derive(Default)]
pub struct World {
    pub now: f64,
    pub record: Option<String>,
    pub containers: Vec<Container>,
    pub cookies: Vec<Cookie>,
    pub grants: Vec<(String, GrantTerms)>,
    pub alarms: BTreeMap<String, f64>,
    pub tabs: Vec<(i64, String)>,
    pub off: HashSet<Setting>,
    /// Every effect so far, as `Debug` prints it.
    pub log: Vec<String>,
    pub serial: u8,
}

pub fn lender() -> Lender {
    Lender::new(Config::default(), |host: &str| domain_by_default_rule(host, || false).map(String::from))
}

pub fn cookie(store: &str, domain: &str, name: &str) -> Cookie {
    let fields =
        json!({ "name": name, "value": PLANTED, "domain": domain, "path": "/", "session": true, "storeId": store });
    serde_json::from_value(fields).unwrap()
}

impl World {
    /// The user has a login, a container that looks like a loan's, and a grant of their own.
    pub fn new() -> Self {
        let (name, color, icon) = ("Agent · bank.test".into(), "purple".into(), "fingerprint".into());
        let terms = serde_json::from_value(json!({ "scope": "read", "domains": ["bank.test"] })).unwrap();
        Self {
            now: 1e12,
            containers: vec![Container { cookie_store_id: "theirs".into(), name, color, icon }],
            cookies: vec![cookie("firefox-default", ".bank.test", "sid"), cookie("theirs", ".bank.test", "sid")],
            grants: vec![("theirs".into(), terms)],
            tabs: vec![(0, "theirs".into())],
            ..Self::default()
        }
    }

    pub fn run<T>(&mut self, operation: Operation<T>) -> T {
        operation.run(|effect| self.perform(effect))
    }

    fn fresh(&mut self) -> u8 {
        self.serial += 1;
        self.serial
    }

    pub fn perform(&mut self, effect: Effect) -> Reply {
        self.log.push(format!("{effect:?}"));
        match effect {
            Effect::Now => return Reply::Time(self.now),
            Effect::Random => return Reply::Random([self.fresh(); 12]),
            Effect::LoadRecord => return Reply::Record(self.record.clone()),
            Effect::HasHostAccess | Effect::HideTab(_) => return Reply::Yes(true),
            Effect::ListContainers => return Reply::Containers(self.containers.clone()),
            Effect::ListGrants => return Reply::Grants(self.grants.clone()),
            Effect::GetAlarm(name) => return self.alarms.get(&name).map_or(Reply::Done, |when| Reply::Time(*when)),
            Effect::GetContainer(store) => {
                return Reply::Containers(
                    self.containers.iter().filter(|c| c.cookie_store_id == store).cloned().collect(),
                );
            }
            Effect::GetCookies { store, .. } => {
                return Reply::Cookies(self.cookies.iter().filter(|c| c.store_id == store).cloned().collect());
            }
            Effect::ListTabs(store) => {
                let tab =
                    |(id, _): &(i64, String)| Tab { id: *id, url: String::new(), last_accessed: 0.0, discarded: false };
                return Reply::Tabs(self.tabs.iter().filter(|tab| tab.1 == store).map(tab).collect());
            }
            Effect::SwitchOff(setting) => {
                self.off.insert(setting);
                return Reply::Yes(true);
            }
            Effect::CreateContainer { name } => {
                let (id, color, icon) = (format!("c{}", self.fresh()), Container::COLOR.into(), Container::ICON.into());
                self.containers.push(Container { cookie_store_id: id.clone(), name, color, icon });
                return Reply::Id(id);
            }
            Effect::AddGrant(terms) => {
                let id = format!("g{}", self.fresh());
                self.grants.push((id.clone(), terms));
                return Reply::Id(id);
            }
            Effect::OpenTab { store, .. } => {
                let id = self.fresh().into();
                self.tabs.push((id, store));
                return Reply::Tab(id);
            }
            Effect::SaveRecord(json) => self.record = Some(json),
            Effect::Release(setting) => _ = self.off.remove(&setting),
            Effect::RenameContainer { store, name } => {
                self.containers.iter_mut().filter(|c| c.cookie_store_id == store).for_each(|c| c.name = name.clone());
            }
            Effect::RemoveContainer(store) => self.containers.retain(|c| c.cookie_store_id != store),
            Effect::ClearSiteData(store) => self.cookies.retain(|c| c.store_id != store),
            Effect::SetCookies(writes) => {
                for write in writes {
                    let mut copy = cookie(&write.store_id, ".bank.test", &write.name);
                    (copy.session, copy.expiration_date) = (false, Some(write.expiration_date));
                    self.cookies.retain(|old| (&old.store_id, &old.name) != (&copy.store_id, &copy.name));
                    self.cookies.push(copy);
                }
            }
            Effect::RevokeGrant(id) => self.grants.retain(|grant| grant.0 != id),
            Effect::SetAlarm { name, when } => _ = self.alarms.insert(name, when),
            Effect::ClearAlarm(name) => _ = self.alarms.remove(&name),
            Effect::CloseTabs(ids) => self.tabs.retain(|tab| !ids.contains(&tab.0)),
            _ => {}
        }
        Reply::Done
    }
}
