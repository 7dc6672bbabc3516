//! The HTTP of a model's endpoint: OpenAI's protocol, which most servers speak, or Anthropic's. The caller sends it.

use serde_json::{Value, json};
use url::{Host, Url};

use crate::planner::model::{ModelReply, Prompt};
use crate::prelude::*;

/// How often one prompt is sent, and the longest wait between two tries, in seconds.
const MOST_TRIES: u32 = 4;
const LONGEST_WAIT: i64 = 60;

/// A request to send by POST. Follow no redirect, as that would take the key along.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Post {
    /// Its address.
    pub url: String,
    /// Its headers, the key among them.
    pub headers: Vec<(&'static str, String)>,
    /// Its JSON.
    pub body: String,
}

/// What to make of an endpoint's response.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Heard {
    /// The model has answered.
    Reply(ModelReply),
    /// Send the prompt again, after this many milliseconds.
    Again(u32),
    /// Give up, for this reason. It never holds the key.
    Failed(String),
}

/// Where a model is reached. It has no `Debug`, as it holds a key.
pub struct Endpoint {
    url: Url,
    model: String,
    key: String,
    /// It has refused a schema, so it gets none.
    is_plain: bool,
    tries: u32,
}

impl Endpoint {
    /// How long one request may take, in seconds. A local model may have to be loaded first.
    pub const TIMEOUT: u32 = 180;

    /// `url` is a base such as `http://localhost:11434/v1`. The key may be empty.
    pub fn new(url: &str, model: &str, key: &str) -> Result<Self, String> {
        let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
        let mut url = Url::parse(url.trim())
            .ok()
            .filter(is_web)
            .ok_or("the model's address must begin with http:// or https://")?;
        let last = if url.host_str() == Some("api.anthropic.com") { "messages" } else { "chat/completions" };
        let path = match url.path().trim_end_matches('/') {
            "" => format!("/v1/{last}"),
            path if path.ends_with("/messages") || path.ends_with("/chat/completions") => path.into(),
            path => format!("{path}/{last}"),
        };
        url.set_path(&path);
        let own = Self { url, model: model.trim().into(), key: key.trim().into(), is_plain: false, tries: 0 };
        match () {
            () if !own.url.username().is_empty() || own.url.password().is_some() => {
                Err("give the key by itself, and not in the model's address")
            }
            () if own.model.is_empty() => Err("name the model, as its endpoint calls it"),
            () if !own.key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err("the model's key holds a character that no key has")
            }
            () if !own.key.is_empty() && own.url.scheme() == "http" && !own.is_loopback() => {
                Err("a key is sent only over https, or to this computer")
            }
            () => Ok(own),
        }
        .map_err(String::from)
    }

    /// Whether it is on this computer, so that no page's text leaves that.
    pub fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    /// Its host, with its port.
    pub fn host(&self) -> &str {
        self.url.authority()
    }

    fn is_anthropic(&self) -> bool {
        self.url.path().ends_with("/messages")
    }

    /// The request for a prompt.
    pub fn post(&self, Prompt { system, user, schema, max_tokens }: &Prompt) -> Post {
        let (mut headers, key) = (vec![("content-type", "application/json".into())], some(&self.key));
        let (mut body, said) = (json!({ "model": self.model }), json!({ "role": "user", "content": user }));
        let (member, format) = if self.is_anthropic() {
            headers.extend(key.map(|key| ("x-api-key", key)));
            headers.push(("anthropic-version", "2023-06-01".into()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
            (body["system"], body["messages"], body["max_tokens"]) = (json!(system), json!([said]), json!(max_tokens));
            ("output_config", json!({ "format": { "type": "json_schema", "schema": schema } }))
        } else {
            headers.extend(key.map(|key| ("authorization", format!("Bearer {key}"))));
            // OpenAI's newer models refuse the name that other servers know.
            let limit =
                if self.url.host_str() == Some("api.openai.com") { "max_completion_tokens" } else { "max_tokens" };
            (body["messages"], body[limit]) =
                (json!([{ "role": "system", "content": system }, said]), json!(max_tokens));
            (
                "response_format",
                json!({ "type": "json_schema", "json_schema": { "name": "reply", "strict": true, "schema": schema } }),
            )
        };
        if !self.is_plain {
            body[member] = format;
        }
        Post { url: self.url.as_str().into(), headers, body: body.to_string() }
    }

    fn reply_in(&self, prompt: &Prompt, body: &Value) -> Result<ModelReply, String> {
        let count = |names: [&str; 2]| {
            names
                .iter()
                .find_map(|name| body["usage"][name].as_u64())
                .and_then(|own| own.try_into().ok())
                .filter(|own| *own > 0)
        };
        let (choice, blocks) = (&body["choices"][0], body["content"].as_array());
        let text = blocks.map(|all| all.iter().filter_map(|own| own["text"].as_str()).join(""));
        let end = body["stop_reason"].as_str().or(choice["finish_reason"].as_str()).unwrap_or_default();
        let refusal = choice["message"]["refusal"].as_str().and_then(some);
        let reply = ModelReply {
            text: text.unwrap_or(choice["message"]["content"].as_str().unwrap_or_default().into()),
            prompt_tokens: count(["prompt_tokens", "input_tokens"]),
            reply_tokens: count(["completion_tokens", "output_tokens"]),
            cut: matches!(end, "length" | "max_tokens" | "model_context_window_exceeded"),
        };
        // Ollama cuts a prompt to its context, which is a power of two, and says nothing. No token is this long.
        let (length, read) =
            (prompt.system.len() + prompt.user.len(), reply.prompt_tokens.unwrap_or(u32::MAX) as usize);
        let is_full = read.checked_next_power_of_two().is_some_and(|size| size >= 512 && size - read <= 8);
        match () {
            () if blocks.is_none() && !choice.is_object() => {
                Err("its answer is in neither OpenAI's protocol nor Anthropic's".into())
            }
            () if refusal.is_some() || matches!(end, "refusal" | "content_filter") => {
                Err(format!("the model refused: {}", refusal.as_deref().unwrap_or(end)))
            }
            () if length / 10 > read || (is_full && length / 4 > read) => Err(format!(
                "it read only {read} tokens of a longer prompt: give the model a context of 16384 or more (for Ollama, OLLAMA_CONTEXT_LENGTH)"
            )),
            () => Ok(reply),
        }
    }

    /// Reads the response to [`Self::post`]. `retry_after` is that header, and `now` is in epoch seconds.
    pub fn hear(&mut self, prompt: &Prompt, status: u16, retry_after: &str, body: &str, now: i64) -> Heard {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let said = json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or_default();
        let by_date = || Some(chrono::DateTime::parse_from_rfc2822(retry_after).ok()?.timestamp() - now);
        let wait = retry_after.trim().parse().ok().or_else(by_date).unwrap_or(1 << self.tries).max(0);
        let is_busy =
            matches!(status, 408 | 429 | 500 | 502..=504 | 529) && json["error"]["code"] != "insufficient_quota";
        let is_schema = ["response_format", "json_schema", "output_config"].iter().any(|name| said.contains(name));
        self.tries += 1;
        let fault = match status {
            200 if said.is_empty() => match self.reply_in(prompt, &json) {
                Ok(reply) => {
                    self.tries = 0;
                    return Heard::Reply(reply);
                }
                Err(fault) => fault,
            },
            400 if is_schema && !core::mem::replace(&mut self.is_plain, true) => return Heard::Again(0),
            _ if is_busy && wait > LONGEST_WAIT => {
                format!("it answered HTTP {status}, and asks for a wait of {wait} s")
            }
            _ if is_busy && self.tries < MOST_TRIES => return Heard::Again(wait as u32 * 1000),
            403 if said.is_empty() => {
                "it answered HTTP 403: for Ollama, add moz-extension://* to OLLAMA_ORIGINS".into()
            }
            401 => "it answered HTTP 401: check the key".into(),
            _ => format!("it answered HTTP {status}{}{said}", if said.is_empty() { "" } else { ": " }),
        };
        let mut secrets = Secrets::default();
        secrets.add(&self.key);
        self.tries = 0;
        Heard::Failed(format!("{}: {}", self.host(), cut(&secrets.scrub(&fault), 400)))
    }
}
