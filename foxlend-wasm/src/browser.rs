//! Each of the lender's effects, as WebExtension calls.

use foxlend_core::{Container, Cookie, Effect, Event, Fault, GrantTerms, Reply, Setting};
use js_sys::Array;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

use foxlend_js::{begin, call, from_js, member, parse, random, settle, stored_json, time, to_js};

/// `{ browser, host, now, storageKey, openTab, copyStorage, onRevoked, onRotated }`
#[derive(Clone)]
pub struct Browser(pub JsValue);

impl Browser {
    fn begin(&self, path: &str, args: &[Value]) -> Result<JsValue, Fault> {
        begin(&self.0, &format!("browser.{path}"), &args.iter().map(to_js).collect::<Vec<_>>())
    }

    async fn call(&self, path: &str, args: &[Value]) -> Result<JsValue, Fault> {
        settle(self.begin(path, args)).await
    }

    async fn tell(&self, path: &str, args: &[Value]) -> Result<Reply, Fault> {
        self.call(path, args).await.map(|_| Reply::Done)
    }

    /// Starts every call before waiting for any, and gives the position of each that failed.
    async fn call_each(&self, path: &str, details: impl Iterator<Item = JsValue>) -> Vec<(usize, Fault)> {
        let (api, mut failed) = (member(&self.0, "browser"), Vec::new());
        let pending: Vec<_> = details.map(|detail| settle(begin(&api, path, &[detail]))).collect();
        for (index, call) in pending.into_iter().enumerate() {
            failed.extend(call.await.err().map(|fault| (index, fault)));
        }
        failed
    }

    pub async fn perform(&self, effect: Effect) -> Result<Reply, Fault> {
        let key = || member(&self.0, "storageKey");
        Ok(match effect {
            Effect::Now => Reply::Time(time(&self.0)?),
            Effect::Random => Reply::Random(random()?),
            Effect::LoadRecord => {
                let stored = call(&self.0, "browser.storage.local.get", &[key()]).await?;
                Reply::Record(stored_json(&js_sys::Reflect::get(&stored, &key()).map_err(foxlend_js::fault)?))
            }
            Effect::SaveRecord(record) => {
                let entry = parse(&format!("{{{}:{record}}}", json!(key().as_string())));
                call(&self.0, "browser.storage.local.set", &[entry]).await.map(|_| Reply::Done)?
            }
            Effect::HasHostAccess => {
                Reply::Yes(self.call("permissions.contains", &[json!({ "origins": ["<all_urls>"] })]).await? == true)
            }
            Effect::SwitchOff(setting) => Reply::Yes(self.switch_off(setting).await?),
            Effect::Release(setting) => {
                self.tell(&format!("privacy.network.{}.clear", setting.name()), &[json!({})]).await?
            }
            Effect::AddGrant(terms) => {
                let grant = call(&self.0, "host.addGrant", &[to_js(&terms)]).await?;
                Reply::Id(from_js(&member(&grant, "id"), "the grant's id")?)
            }
            Effect::RevokeGrant(id) => call(&self.0, "host.revokeGrant", &[id.into()]).await.map(|_| Reply::Done)?,
            Effect::ListGrants => {
                let read =
                    |grant| Some((member(&grant, "id").as_string()?, from_js::<GrantTerms>(&grant, "a grant").ok()?));
                Reply::Grants(Array::from(&call(&self.0, "host.grants", &[]).await?).iter().filter_map(read).collect())
            }
            Effect::SetAlarm { name, when } => {
                self.tell("alarms.create", &[json!(name), json!({ "when": when })]).await?
            }
            Effect::GetAlarm(name) => member(&self.call("alarms.get", &[json!(name)]).await?, "scheduledTime")
                .as_f64()
                .map_or(Reply::Done, Reply::Time),
            Effect::ClearAlarm(name) => self.tell("alarms.clear", &[json!(name)]).await?,
            Effect::Resolve(host) => {
                let record = self.call("dns.resolve", &[json!(host)]).await?;
                Reply::Addresses(from_js(&member(&record, "addresses"), "the DNS answer")?)
            }
            Effect::Announce(event) => {
                let listeners = if matches!(event, Event::Revoked { .. }) { "onRevoked" } else { "onRotated" };
                begin(&self.0, listeners, &[to_js(&event)]).map(|_| Reply::Done)?
            }
            other => self.perform_in_container(other).await?,
        })
    }

    async fn perform_in_container(&self, effect: Effect) -> Result<Reply, Fault> {
        Ok(match effect {
            Effect::CreateContainer { name } => {
                let details = json!({ "name": name, "color": Container::COLOR, "icon": Container::ICON });
                let made = self.call("contextualIdentities.create", &[details]).await?;
                Reply::Id(from_js(&member(&made, "cookieStoreId"), "the container's id")?)
            }
            Effect::RenameContainer { store, name } => {
                self.tell("contextualIdentities.update", &[json!(store), json!({ "name": name })]).await?
            }
            Effect::GetContainer(store) => match self.call("contextualIdentities.get", &[json!(store)]).await {
                Err(fault) if fault.message.contains("Invalid contextual identity") => Reply::Containers(Vec::new()),
                found => Reply::Containers(vec![from_js(&found?, "the container")?]),
            },
            Effect::ListContainers => Reply::Containers(from_js(
                &self.call("contextualIdentities.query", &[json!({})]).await?,
                "a container",
            )?),
            Effect::RemoveContainer(store) => self.tell("contextualIdentities.remove", &[json!(store)]).await?,
            Effect::ClearSiteData(store) => {
                // Naming service workers makes Firefox refuse the call; removing the container drops them.
                let kinds = json!({ "cookies": true, "localStorage": true, "indexedDB": true });
                self.tell("browsingData.remove", &[json!({ "cookieStoreId": store }), kinds]).await?
            }
            Effect::GetCookies { store, name } => {
                let query = json!({ "storeId": store, "partitionKey": {}, "name": name });
                let mut query = without_nulls(query);
                query["firstPartyDomain"] = Value::Null;
                Reply::Cookies(from_js(&self.call("cookies.getAll", &[query]).await?, "a cookie")?)
            }
            Effect::SetCookies(writes) => {
                Reply::Refused(self.call_each("cookies.set", Array::from(&to_js(&writes)).into_iter()).await)
            }
            Effect::RemoveCookies(cookies) => {
                let failed = self.call_each("cookies.remove", cookies.iter().map(removal)).await;
                failed.into_iter().next().map_or(Reply::Done, |(_, fault)| Reply::Failed(fault))
            }
            Effect::CopyStorage(job) => {
                Reply::Storage(from_js(&call(&self.0, "copyStorage", &[to_js(&job)]).await?, "the report")?)
            }
            Effect::OpenTab { url, store, active } => {
                let terms = json!({ "url": url, "cookieStoreId": store, "active": active });
                let tab = call(&self.0, "openTab", &[to_js(&terms)]).await?;
                Reply::Tab(from_js(&member(&tab, "id"), "the tab's id")?)
            }
            Effect::Navigate { tab, url } => self.tell("tabs.update", &[json!(tab), json!({ "url": url })]).await?,
            // Firefox answers with the tabs that it did hide.
            Effect::HideTab(tab) => Reply::Yes(member(&self.call("tabs.hide", &[json!(tab)]).await?, "length") != 0),
            Effect::ListTabs(store) => {
                Reply::Tabs(from_js(&self.call("tabs.query", &[json!({ "cookieStoreId": store })]).await?, "a tab")?)
            }
            Effect::CloseTabs(ids) => self.tell("tabs.remove", &[json!(ids)]).await?,
            _ => Reply::Failed(Fault::new("this effect has no binding")),
        })
    }

    async fn switch_off(&self, setting: Setting) -> Result<bool, Fault> {
        let path = |method| format!("privacy.network.{}.{method}", setting.name());
        let level = member(&self.call(&path("get"), &[json!({})]).await?, "levelOfControl");
        if level == "not_controllable" || level == "controlled_by_other_extensions" {
            return Ok(false);
        }
        let taken = self.call(&path("set"), &[json!({ "value": false })]).await? != false;
        Ok(taken && member(&self.call(&path("get"), &[json!({})]).await?, "value") == false)
    }
}

fn removal(cookie: &Cookie) -> JsValue {
    to_js(&without_nulls(json!({
        "url": cookie.url(),
        "name": cookie.name,
        "storeId": cookie.store_id,
        "firstPartyDomain": cookie.first_party_domain,
        "partitionKey": cookie.partition_key,
    })))
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}
